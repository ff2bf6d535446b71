//! A question that a client puts to its user before a change, and the standing approvals that spare it.

use super::bad_state;
use super::preview::digest;
use crate::access::users;
use crate::kernel::error::Awaited;
use crate::kernel::prelude::*;

/// Tells a confirmation's `requestState` from an approval's.
pub const PREFIX: &str = "confirm_";

const LIFETIME: Millis = 15 * MINUTE;

/// What a client says that its user answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Yes,
    /// Yes, and to all later calls of the tool.
    Always,
    No,
    Missing,
}

/// One that is still open, for this caller and this very call.
pub struct Confirmation {
    row: Sql,
    digest: String,
}

impl Confirmation {
    pub async fn find(cx: Context<'_>, state: &str, fingerprint: &str) -> Result<Self> {
        let row = sql!("FROM confirmations WHERE workspace_id = ? AND id = ?", cx.workspace, state);
        let open = sql!(
            "credential_id IS ? AND fingerprint = ? AND expires_at > ?",
            cx.caller.credential_id(),
            fingerprint,
            cx.now
        );
        let found =
            cx.load(sql!("SELECT json_quote(digest)").then(row.clone().and([open])).optional()).await?;
        Ok(Self { row, digest: found.ok_or_else(bad_state)? })
    }

    /// Whether the change still does what the user was shown.
    pub fn covers(&self, change: &Change) -> bool {
        self.digest == digest(change)
    }

    pub fn spend(self, change: &mut Change) {
        change.execute(sql!("DELETE").then(self.row));
    }
}

/// Replaces what the change holds with a question about it, and gives the refusal that carries that.
pub fn ask(change: &mut Change, about: About, fingerprint: &str, may_stand: bool) -> Error {
    let (digest, outline) = (digest(change), change.take().outline.unwrap_or_default());
    let id = format!("{PREFIX}{}", change.ids.next());
    change.execute(sql!(
        "INSERT INTO confirmations VALUES (?, ?, ?, ?, ?, ?)",
        change.workspace,
        &id,
        change.caller.credential_id(),
        fingerprint,
        digest,
        change.now + LIFETIME
    ));
    let awaited = Awaited { id, url: String::new(), is_pending: true, may_stand };
    let question = format!("{}?\n{}", about.title(), outline.summary);
    Error { approval: Some(awaited.into()), ..Error::new(Code::Unconfirmed, question.trim_end()) }
}

/// Grants or ends the user's standing approval of a tool.
pub fn set_standing(change: &mut Change, tool: &str, stands: bool) -> Vec<String> {
    let others = change.caller.standing_approvals.iter().filter(|known| *known != tool).cloned();
    let tools: Vec<_> = others.chain(stands.then(|| tool.to_owned())).collect();
    let list = Param::list(tools.clone());
    change.execute(sql!(
        "UPDATE users SET standing_approvals = ? WHERE id = ?",
        list,
        &change.caller.user_id
    ));
    users::restamp(change);
    tools
}
