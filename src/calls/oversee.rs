//! Holds a decided change to the owner's pause and policies, to its user's confirmation, and to the version that
//! its caller expects.

use super::catalogue;
use super::submission::Request;
use crate::access::approvals::confirmation::{self, Confirmation, Reply};
use crate::access::approvals::{Clearance, Held, HeldCall};
use crate::kernel::about::Caution;
use crate::kernel::oversight::{self, Effect, Rule};
use crate::kernel::prelude::*;
use crate::kernel::tool::Decision;

/// What comes of a call, and so what its change holds.
pub enum Ruling {
    /// The tool's own result stands. Its change is committed if it succeeded.
    Stands(Result<Decision>),
    /// The change now holds only a question or its end, to be committed before this refusal is given.
    Asks(Error),
    /// The owner is to be asked, which is done in their own workspace and not in this one.
    Refers(Box<Held>),
}

/// The pause and a denial come before the tool's own rules, so they replace even its refusal.
pub async fn oversee(
    change: &mut Change<'_>,
    about: About,
    request: &Request,
    decided: Result<Decision>,
) -> Result<Ruling> {
    let (caller, terms) = (change.caller, &request.terms);
    let decided = match (&terms.if_match, change.subject()) {
        (Some(versions), Some(subject)) if !versions.contains(&subject.version) => Err(Error::precondition(
            format!("#{} has changed since it was read. Nothing was saved.", subject.number),
        )),
        _ => decided,
    };
    let rule = rule(change, about)?;
    // A fault says nothing about the call, so nobody is asked about it.
    if request.dry_run || decided.as_ref().is_err_and(|error| error.code == Code::Internal) {
        return Ok(Ruling::Stands(decided));
    }
    let confirmation = match &terms.answers {
        Some((state, reply)) => {
            Some((Confirmation::find(change.context, state, &request.fingerprint).await?, *reply))
        }
        None => None,
    };
    if let Some((confirmation, Reply::No)) = confirmation {
        change.take();
        confirmation.spend(change);
        return Ok(Ruling::Asks(Error::new(Code::Declined, "The user declined. Nothing was changed.")));
    }
    let caution = caution(change, about)?;
    let needs_owner = rule == Rule::Ask
        || (about.always_asks && !caller.actor.is_owner())
        || (caution == Caution::Grave && terms.is_through_gateway && !terms.can_confirm);
    // A books' refusal teaches more than a request to approve a call that fails.
    let is_worth_asking = decided.is_ok() || !about.is_of_books();
    // If the rule has been lifted since, the state must still be a real one.
    if (needs_owner && is_worth_asking) || terms.resumes.is_some() {
        return ask_owner(change, about, request, decided).await;
    }
    let may_stand = caution == Caution::Confirm;
    let stands = may_stand && caller.standing_approvals.iter().any(|tool| tool == about.name);
    let is_gated = caution != Caution::None && terms.can_confirm && !stands;
    Ok(match confirmation {
        _ if decided.is_err() => Ruling::Stands(decided),
        None if !is_gated => Ruling::Stands(decided),
        Some((confirmation, reply @ (Reply::Yes | Reply::Always))) if confirmation.covers(change) => {
            confirmation.spend(change);
            if reply == Reply::Always && may_stand {
                confirmation::set_standing(change, about.name, true);
            }
            Ruling::Stands(decided)
        }
        outdated => {
            let question = confirmation::ask(change, about, &request.fingerprint, may_stand);
            outdated.into_iter().for_each(|(confirmation, _)| confirmation.spend(change));
            Ruling::Asks(question)
        }
    })
}

/// Whether the caller may go on or must ask. The error is the pause, or a denial.
pub fn rule(change: &Change, about: About) -> Result<Rule> {
    let caller = change.caller;
    if caller.actor.is_owner() {
        return Ok(Rule::Allow);
    }
    caller.refuse_if_paused()?;
    let mut effects = change.effects().to_vec();
    let is_itemised = effects.iter().any(|effect| matches!(effect, Effect::Use(..)));
    effects.push(if is_itemised {
        Effect::Overlap(about.name)
    } else {
        Effect::Use(about.name, about.broader)
    });
    match oversight::rule_for(&caller.policies, &effects) {
        Rule::Deny => Err(Error::forbidden(format!(
            "The owner's policy denies you what this call of {} does.",
            about.name
        ))),
        rule => Ok(rule),
    }
}

/// That of the gravest tool whose work the change does.
fn caution(change: &Change, about: About) -> Result<Caution> {
    change.effects().iter().filter(|_| about.is_of_books()).try_fold(about.caution, |gravest, effect| {
        let (Effect::Overlap(name) | Effect::Use(name, _)) = effect;
        // No rule could ever bind an effect under a wrong name.
        let tool =
            catalogue::find(name).ok_or_else(|| Error::internal(format_args!("there is no {name}")))?;
        Ok(gravest.max(tool.about.caution))
    })
}

async fn ask_owner(
    change: &mut Change<'_>,
    about: About,
    request: &Request,
    decided: Result<Decision>,
) -> Result<Ruling> {
    let call = HeldCall {
        about,
        fingerprint: &request.fingerprint,
        arguments: request.arguments.canonical(),
        approval_id: request.approval_id.as_deref(),
        is_resumed: request.terms.resumes.is_some(),
        failure: decided.as_ref().err(),
    };
    match call.clearance(change).await? {
        Clearance::Granted(approval) => {
            approval.spend(change);
            Ok(Ruling::Stands(decided))
        }
        Clearance::Refused(error) => Err(error),
        Clearance::Unasked if change.is_personal() => call.withhold(change).ask(change).map(Ruling::Asks),
        Clearance::Unasked => Ok(Ruling::Refers(call.withhold(change).into())),
    }
}
