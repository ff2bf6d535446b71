//! A call that a policy holds until the owner allows it, once.

use serde_json::Value;

use super::{Approval, Cause, Choice, Standing, url, within};
use crate::kernel::error::Awaited;
use crate::kernel::history::{Event, Fields};
use crate::kernel::oversight::Subject;
use crate::kernel::prelude::*;

const ALLOW: &str = "allow";
const DENY: &str = "deny";

/// Enough for the largest batch, and small enough for one row.
const MOST_PREVIEWED: usize = 200;
const MOST_PREVIEWED_UNITS: usize = 300;

/// One thing that the call would do.
#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub about: Option<String>,
    pub action: String,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

impl Preview {
    fn of(event: &Event) -> Self {
        let shorten = |(name, value): (&String, &Value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
            let is_long = length(&text) > MOST_PREVIEWED_UNITS;
            (
                name.clone(),
                if is_long { (cut(&text, MOST_PREVIEWED_UNITS) + "…").into() } else { value.clone() },
            )
        };
        let [before, after] = [&event.before, &event.after]
            .map(|side| side.as_ref().map(|it| it.iter().map(shorten).collect()));
        Self { about: event.about.clone(), action: event.action.into(), before, after }
    }
}

pub struct HeldCall<'a> {
    pub about: About,
    pub fingerprint: &'a str,
    pub arguments: String,
    /// The approval that the caller presents.
    pub approval_id: Option<&'a str>,
    /// Whether that came from the protocol and not from a model, and so must be right.
    pub is_resumed: bool,
}

pub enum Clearance {
    /// To be spent in the call's own commit.
    Granted(Box<Approval>),
    Refused(Error),
    /// The owner has yet to be asked.
    Unasked,
}

impl HeldCall<'_> {
    /// Only this caller's requests for this very call are looked at, so no other can stand in for one.
    pub async fn clearance(&self, cx: Context<'_>) -> Result<Clearance> {
        let same_call = sql!(
            "fingerprint = ? AND expires_at > ? AND credential_id = ?",
            self.fingerprint,
            cx.now,
            cx.caller.credential_id()
        );
        let known: Vec<Approval> =
            cx.load(sql!("SELECT doc").then(within(cx.workspace).and([same_call])).all()).await?;
        let is_answered = |approval: &Approval, option| {
            approval.decision.as_ref().is_some_and(|it| it.answer.option_id == option)
        };
        let is_usable = |approval: &Approval| is_answered(approval, ALLOW) && !approval.used;
        Ok(match known.iter().find(|approval| Some(approval.id.as_str()) == self.approval_id) {
            Some(presented) if is_usable(presented) => Clearance::Granted(presented.clone().into()),
            Some(presented @ Approval { decision: Some(decision), .. }) if is_answered(presented, DENY) => {
                let note = decision
                    .answer
                    .note
                    .as_ref()
                    .map(|note| format!(" Their note: {note}"))
                    .unwrap_or_default();
                Clearance::Refused(Error::forbidden(format!("The owner denied this call.{note}")))
            }
            presented if self.is_resumed && presented.is_none_or(|approval| approval.used) => {
                Clearance::Refused(bad_state())
            }
            _ => (known.iter().find(|approval| approval.status == Standing::Pending || is_usable(approval)))
                .map_or(Clearance::Unasked, |approval| {
                    Clearance::Refused(required(cx.base_url, approval.id.clone(), approval.status))
                }),
        })
    }

    /// Puts the request into the change, and gives the refusal that names it. `outcome` is what the call
    /// would have done.
    pub fn ask(
        self,
        change: &mut Change,
        subject: Option<Subject>,
        outcome: Result<&[Event], &Error>,
    ) -> Result<Error> {
        let choice = |id: &str, label: &str| Choice { id: id.into(), label: label.into(), consequence: None };
        let options = vec![choice(ALLOW, "Allow once"), choice(DENY, "Deny")];
        let approval = Approval {
            detail: outcome
                .err()
                .map(|error| format!("As things stand, the call would fail: {}", error.message)),
            reversible: !self.about.destructive,
            source: Cause::Policy,
            tool: Some(self.about.name.into()),
            arguments: Some(cut(&self.arguments, 2000)),
            ..Approval::new(change, subject, self.about.title.into(), options, DAY)
        };
        let preview: Vec<_> =
            outcome.unwrap_or_default().iter().take(MOST_PREVIEWED).map(Preview::of).collect();
        approval.open(change, Some(self.fingerprint), &preview)?;
        Ok(required(change.base_url, approval.id, approval.status))
    }
}

impl Approval {
    pub fn spend(self, change: &mut Change) -> Result<()> {
        Self { used: true, ..self }.save(change)
    }
}

pub fn bad_state() -> Error {
    Error::new(
        Code::BadState,
        "`requestState` is unknown, spent, expired or another call's. Make the call without it.",
    )
}

pub fn required(base_url: &str, id: String, status: Standing) -> Error {
    let url = url(base_url, &id);
    let message = match status {
        Standing::Decided => {
            format!("The owner has allowed this call. Repeat it unchanged, adding approvalId \"{id}\".")
        }
        _ => format!(
            "This call needs the owner's approval, at {url}. Nothing was changed. Once get_approval shows that it is \
             allowed, repeat the call unchanged, adding approvalId \"{id}\"."
        ),
    };
    let awaited = Awaited { id, url, is_pending: status == Standing::Pending };
    Error { approval: Some(awaited.into()), ..Error::new(Code::ApprovalRequired, message) }
}
