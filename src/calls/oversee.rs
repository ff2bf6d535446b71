//! Holds a decided change to the owner's pause and policies, and to the version that its caller expects.

use super::submission::Request;
use crate::access::approvals::{Clearance, HeldCall};
use crate::kernel::oversight::{self, Effect, Rule};
use crate::kernel::prelude::*;
use crate::kernel::tool::Decision;

/// What comes of a call, and so what its change holds.
pub enum Ruling {
    /// The tool's own result stands. Its change is committed if it succeeded.
    Stands(Result<Decision>),
    /// The change now holds only a request for approval, to be committed before this refusal is given.
    Asks(Error),
}

/// These come before the tool's own rules, so they replace even its refusal.
pub async fn oversee(
    change: &mut Change<'_>,
    about: About,
    request: &Request,
    decided: Result<Decision>,
) -> Result<Ruling> {
    let (caller, refuse) = (change.caller, |error| Ok(Ruling::Stands(Err(error))));
    let decided = match (&request.terms.if_match, change.subject()) {
        (Some(versions), Some(subject)) if !versions.contains(&subject.version) => Err(Error::precondition(
            format!("#{} has changed since it was read. Nothing was saved.", subject.number),
        )),
        _ => decided,
    };
    if caller.actor.is_owner() {
        return Ok(Ruling::Stands(decided));
    }
    if let Some(pause) = &caller.pause {
        let reason = pause.reason.as_ref().map(|reason| format!(" The reason: {reason}")).unwrap_or_default();
        return refuse(Error::new(
            Code::AgentsPaused,
            format!("The owner has paused agents' changes. You can still read.{reason}"),
        ));
    }
    let is_resumed = request.terms.resumes.is_some();
    let mut effects = change.effects().to_vec();
    let is_itemised = effects.iter().any(|effect| matches!(effect, Effect::Use(..)));
    effects.push(if is_itemised { Effect::Overlap(about.name) } else { Effect::Use(about.name, about.name) });
    match oversight::rule_for(&caller.policies, &effects) {
        Rule::Deny => {
            return refuse(Error::forbidden(format!(
                "The owner's policy denies you what this call of {} does.",
                about.name
            )));
        }
        Rule::Ask if !request.dry_run => {}
        // The rule has been lifted since, and the state must still be a real one.
        Rule::Allow if is_resumed && !request.dry_run => {}
        Rule::Ask | Rule::Allow => return Ok(Ruling::Stands(decided)),
    }
    // A fault says nothing about the call, so the owner is not asked about it.
    if decided.as_ref().is_err_and(|error| error.code == Code::Internal) {
        return Ok(Ruling::Stands(decided));
    }
    let (arguments, approval_id) = (request.arguments.canonical(), request.approval_id.as_deref());

    let held = HeldCall {
        about,
        fingerprint: &request.fingerprint,
        arguments,
        approval_id,
        is_resumed,
        failure: decided.as_ref().err(),
    };
    match held.clearance(change).await? {
        Clearance::Granted(approval) => approval.spend(change).map(|()| Ruling::Stands(decided)),
        Clearance::Refused(error) => refuse(error),
        Clearance::Unasked => held.ask(change).map(Ruling::Asks),
    }
}
