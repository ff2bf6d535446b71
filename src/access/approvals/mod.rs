//! Questions that wait for the owner: an agent's own, and calls that a policy holds back.

pub mod confirmation;
mod held;
mod preview;
mod tools;

use serde_json::json;

pub use held::{Clearance, Held, HeldCall, bad_state, required};
pub use preview::Preview;

pub use tools::{ChoiceArgument, DecideApproval, GetApproval, ListApprovals, Question};

use crate::kernel::change::Outline;
use crate::kernel::history::{self, Event};
use crate::kernel::oversight::Subject;
use crate::kernel::prelude::*;
use crate::outbox::push::{self, Kind, Notification};
use crate::outbox::webhook::{self, Topic};

const KEPT_FOR: Millis = 90 * DAY;

const APPROVALS: Table = Table::new("approvals", &["id"], &["decided_at", "doc"]).fixed(&[
    "credential_id",
    "books_id",
    "fingerprint",
    "digest",
    "subject_id",
    "expires_at",
    "preview",
]);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub id: String,
    pub task_id: Option<String>,
    #[serde(rename = "ref")]
    pub number: Option<i64>,
    pub task_title: Option<String>,
    pub action: String,
    pub detail: Option<String>,
    pub options: Vec<Choice>,
    pub reversible: bool,
    pub status: Standing,
    pub expires_at: Millis,
    pub created_at: Millis,
    pub requested_by: Requester,
    pub source: Cause,
    pub tool: Option<String>,
    pub arguments: Option<String>,
    pub used: bool,
    pub decision: Option<Decision>,
    /// Set for a call of the books: its business, or the user's own id if it is in none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub books_id: Option<String>,
}

named_enum! {
    pub enum Standing { Pending = "pending", Decided = "decided", Expired = "expired" }
}

named_enum! {
    pub enum Cause { Agent = "agent", Policy = "policy" }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    pub id: String,
    pub label: String,
    pub consequence: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Requester {
    #[serde(rename = "type")]
    pub actor: Actor,
    pub name: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    #[serde(flatten)]
    pub answer: Answer,
    pub by: Actor,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub option_id: String,
    pub label: String,
    pub note: Option<String>,
    pub decided_at: Millis,
}

/// `FROM approvals` that the caller may see, ready for `.and(…)`. One about the books is only for the credential
/// that asked and for its owner, while they reach those books.
pub fn within(cx: Context) -> Sql {
    let caller = cx.caller;
    let books = caller.businesses.iter().map(|it| it.id.as_str()).chain([caller.user_id.as_str()]);
    sql!(
        "FROM approvals WHERE approvals.workspace_id = ? AND (approvals.books_id IS NULL
           OR ((? OR approvals.credential_id = ?) AND approvals.books_id IN (SELECT value FROM json_each(?))))",
        &caller.user_id,
        caller.actor.is_owner(),
        caller.credential_id(),
        Param::list(books.filter(|_| caller.has(Scope::BooksRead)))
    )
}

pub fn pending(now: Millis) -> Sql {
    sql!("decided_at IS NULL AND expires_at > ?", now)
}

/// A request, with the start of what its call would change.
#[derive(Deserialize)]
pub struct Previewed {
    pub approval: Approval,
    pub changes: Vec<Preview>,
    pub total: usize,
    /// For a change to the books.
    pub outline: Option<Outline>,
}

/// Oldest first, each with at most `most_changes`.
pub fn with_previews(cx: Context, which: Sql, limit: usize, most_changes: usize) -> Query<Page<Previewed>> {
    let from = within(cx).and([which]);
    let rows = sql!(
        "SELECT json_array(json(doc),
           json((SELECT json_group_array(json(value)) FROM json_each(preview, '$.shown') WHERE key < ?)),
           coalesce(preview ->> 'total', 0), preview -> 'outline')",
        most_changes
    );
    rows.then(from.clone())
        .then(sql!("ORDER BY +approvals.id"))
        .limit(limit)
        .page(sql!("SELECT count(*)").then(from))
}

pub fn forget_old(workspace: &str, now: Millis) -> Sql {
    sql!("DELETE FROM approvals WHERE workspace_id = ? AND expires_at < ?", workspace, now - KEPT_FOR)
}

pub fn url(base_url: &str, id: &str) -> String {
    format!("{base_url}/approvals/{id}")
}

impl Approval {
    fn new(
        change: &Change,
        subject: Option<Subject>,
        action: String,
        options: Vec<Choice>,
        lifetime: Millis,
    ) -> Self {
        Self {
            id: change.ids.next(),
            task_id: subject.as_ref().map(|subject| subject.id.clone()),
            number: subject.as_ref().map(|subject| subject.number),
            task_title: subject.map(|subject| subject.title),
            action,
            detail: None,
            options,
            reversible: true,
            status: Standing::Pending,
            expires_at: change.now + lifetime,
            created_at: change.now,
            requested_by: Requester {
                actor: change.caller.actor,
                name: change.caller.name().map(Into::into),
            },
            source: Cause::Agent,
            tool: None,
            arguments: None,
            used: false,
            decision: None,
            books_id: None,
        }
    }

    /// Expiry is never stored: it is worked out whenever one is read.
    pub fn as_of(self, now: Millis) -> Self {
        let has_lapsed = self.status == Standing::Pending && self.expires_at <= now;
        Self { status: if has_lapsed { Standing::Expired } else { self.status }, ..self }
    }

    pub async fn load(cx: Context<'_>, id: &str) -> Result<Self> {
        let found = sql!("SELECT doc").then(within(cx).and([sql!("id = ?", id)])).optional::<Self>();
        let found = cx
            .load(found)
            .await?
            .ok_or_else(|| Error::not_found("There is no approval request with that id."))?;
        Ok(found.as_of(cx.now))
    }

    /// Saves a new request, and notes it in the history.
    fn open(&self, change: &mut Change, held: Option<&Held>) -> Result<()> {
        let mut asked = history::fields(json!({ "approvalId": self.id, "action": self.action }))?;
        asked.extend(self.tool.clone().map(|tool| ("tool".into(), tool.into())));
        change.record(self.event("approvalRequest", asked));
        self.announce(change, Topic::ApprovalRequested)?;
        push::notify(change, Kind::Approval, || {
            let asker = self.requested_by.name.as_deref().unwrap_or("An agent");
            let about = self.task_title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
            Notification::new(
                &format!("{asker} needs your approval"),
                &format!("{}{about}", self.action),
                url("", &self.id),
            )
        })?;
        self.write(change, held)
    }

    /// Webhooks belong to the plan.
    fn announce(&self, change: &mut Change, topic: Topic) -> Result<()> {
        if self.books_id.is_some() {
            return Ok(());
        }
        webhook::announce(change, topic, None, || json!({ "approval": self }))
    }

    /// Saves a later state. Who asked, and for what, stay as first saved.
    fn save(&self, change: &mut Change) -> Result<()> {
        self.write(change, None)
    }

    fn write(&self, change: &mut Change, held: Option<&Held>) -> Result<()> {
        let (fingerprint, digest) = held.map(|it| (&it.fingerprint, &it.digest)).unzip();
        let preview = held.map(|it| &it.previews);
        let decided_at = self.decision.as_ref().map(|decision| decision.answer.decided_at);
        let asker = change.caller.credential_id();
        change.save(
            &APPROVALS,
            (
                &self.id,
                asker,
                &self.books_id,
                fingerprint,
                digest,
                &self.task_id,
                self.expires_at,
                preview,
                decided_at,
                self,
            ),
        )
    }

    fn event(&self, action: &'static str, after: history::Fields) -> Event {
        match &self.task_id {
            Some(id) => Event::on(id, action, None, after),
            None => Event::account(action, None, Some(after)),
        }
    }
}

impl Replay for Approval {
    type Memo = String;

    fn memo(&self) -> String {
        self.id.clone()
    }

    async fn replay(id: String, cx: Context<'_>) -> Result<Self> {
        Self::load(cx, &id).await
    }
}
