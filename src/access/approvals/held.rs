//! A call that a policy holds until the owner allows it, once.

use super::preview::{Previews, digest};
use super::{Approval, Cause, Choice, Standing, pending, url, within};
use crate::kernel::error::Awaited;
use crate::kernel::oversight::Subject;
use crate::kernel::prelude::*;

const ALLOW: &str = "allow";
const DENY: &str = "deny";

const RENEWED: &str = "That approval is spent or expired, or the call would now do something else, so the owner is \
 asked afresh. Show them approval_url, and then repeat the call with the new approval_id.";

pub struct HeldCall<'a> {
    pub about: About,
    pub fingerprint: &'a str,
    pub arguments: String,
    /// The approval that the caller presents.
    pub approval_id: Option<&'a str>,
    /// Whether that came from the protocol and not from a model, and so must be right.
    pub is_resumed: bool,
    /// Why the call would fail as things stand, if it would.
    pub failure: Option<&'a Error>,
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
    pub async fn clearance(&self, change: &Change<'_>) -> Result<Clearance> {
        let (cx, digest) = (change.context, self.digest(change));
        let same_call = sql!(
            "fingerprint = ? AND expires_at > ? AND credential_id = ?",
            self.fingerprint,
            cx.now,
            cx.caller.credential_id()
        );
        let select = sql!("SELECT json_array(json(doc), digest)").then(within(cx).and([same_call]));
        let known: Vec<(Approval, String)> = cx.load(select.all()).await?;
        // An answer covers only what the owner was shown. A call that fails does nothing, so any will do for it.
        let current = || {
            known
                .iter()
                .filter(|(_, shown)| self.failure.is_some() || *shown == digest)
                .map(|(approval, _)| approval)
        };
        let is_answered = |approval: &Approval, option| {
            approval.decision.as_ref().is_some_and(|it| it.answer.option_id == option)
        };
        let is_usable = |approval: &Approval| is_answered(approval, ALLOW) && !approval.used;
        Ok(
            match known
                .iter()
                .map(|(approval, _)| approval)
                .find(|approval| Some(approval.id.as_str()) == self.approval_id)
            {
                Some(presented) if is_usable(presented) && current().any(|it| it.id == presented.id) => {
                    Clearance::Granted(presented.clone().into())
                }
                Some(presented @ Approval { decision: Some(decision), .. })
                    if is_answered(presented, DENY) =>
                {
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
                _ => (current().find(|approval| approval.status == Standing::Pending || is_usable(approval)))
                    .map_or(Clearance::Unasked, |approval| {
                        Clearance::Refused(required(cx.base_url, approval.id.clone(), approval.status))
                    }),
            },
        )
    }

    fn digest(&self, change: &Change) -> String {
        match self.failure {
            _ if self.about.open_ended => String::new(),
            Some(_) => "failed".into(),
            None => digest(change),
        }
    }

    /// Empties the change, and gives what the owner is to be asked about it.
    pub fn withhold(self, change: &mut Change) -> Held {
        let (digest, withheld) = (self.digest(change), change.take());
        let summary = withheld.outline.as_ref().map(|outline| marked_cut(&outline.summary, 4000));
        let (detail, previews) = match self.failure {
            Some(error) => (
                Some(format!("As things stand, the call would fail: {}", error.message)),
                Previews::default(),
            ),
            None if self.about.open_ended => {
                (Some("What it acts on is chosen when it runs.".into()), Previews::default())
            }
            None => (summary, Previews::of(&withheld)),
        };

        Held {
            title: self.about.title().into(),
            tool: self.about.name.into(),
            arguments: marked_cut(&self.arguments, 2000),
            detail,
            books_id: self.about.is_of_books().then(|| change.workspace.into()),
            is_renewed: self.approval_id.is_some(),
            reversible: !self.about.destructive,
            subject: withheld.subject,
            fingerprint: self.fingerprint.into(),
            digest,
            previews,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Held {
    title: String,
    tool: String,
    arguments: String,
    detail: Option<String>,
    books_id: Option<String>,
    /// Whether the call came with an approval that did not serve.
    is_renewed: bool,
    reversible: bool,
    subject: Option<Subject>,
    pub(super) fingerprint: String,
    pub(super) digest: String,
    pub(super) previews: Previews,
}

impl Held {
    /// Adds the request to a change in the user's own workspace, and gives the refusal that names it.
    pub fn ask(&self, change: &mut Change) -> Result<Error> {
        let choice = |id: &str, label: &str| Choice { id: id.into(), label: label.into(), consequence: None };
        let options = vec![choice(ALLOW, "Allow once"), choice(DENY, "Deny")];
        let approval = Approval {
            detail: self.detail.clone(),
            reversible: self.reversible,
            source: Cause::Policy,
            tool: Some(self.tool.clone()),
            arguments: Some(self.arguments.clone()),
            books_id: self.books_id.clone(),
            ..Approval::new(change, self.subject.clone(), self.title.clone(), options, DAY)
        };
        approval.open(change, Some(self))?;
        let refusal = required(change.base_url, approval.id, approval.status);
        Ok(if self.is_renewed { refusal.fix(RENEWED) } else { refusal })
    }

    /// The same for one that was referred here, which an earlier try may have asked already.
    pub async fn ask_once(&self, change: &mut Change<'_>) -> Result<Error> {
        let same = sql!(
            "fingerprint = ? AND digest = ? AND credential_id = ?",
            &self.fingerprint,
            &self.digest,
            change.caller.credential_id()
        );
        let asked =
            sql!("SELECT json_quote(id)").then(within(change.context).and([same, pending(change.now)]));
        match change.load(asked.optional()).await? {
            Some(id) => Ok(required(change.base_url, id, Standing::Pending)),
            None => self.ask(change),
        }
    }
}

impl Approval {
    /// Only its call's own workspace ever spends it, so that workspace's guard makes this happen once.
    pub fn spend(&self, change: &mut Change) {
        change.execute(sql!(
            "UPDATE approvals SET doc = json_set(doc, '$.used', json('true')) WHERE workspace_id = ? AND id = ?",
            &change.caller.user_id,
            &self.id
        ));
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
    let awaited = Awaited { id, url, is_pending: status == Standing::Pending, may_stand: false };
    let error = Error { approval: Some(awaited.into()), ..Error::new(Code::ApprovalRequired, message) };
    match status {
        Standing::Decided => error.fix("The owner has allowed it. Repeat the call with approval_id added."),
        _ => error,
    }
}
