//! The one batch that commits a change, guarded against everything it was decided on.

use serde_json::Value;

use super::guarded::Head;
use crate::access::Access;
use crate::kernel::change::ChangeSet;
use crate::kernel::db::DatabaseError;
use crate::kernel::history;
use crate::kernel::prelude::*;

/// Receipts without a `clientId` begin with this, and go on with a time-ordered id.
pub const ANONYMOUS: &str = "change:";

pub struct NewReceipt<'a> {
    pub key: &'a str,
    pub fingerprint: &'a str,
    pub memo: &'a Value,
}

pub struct Commit<'a> {
    pub access: &'a Access,
    pub workspace: &'a str,
    pub client_id: Option<&'a str>,
    pub now: Millis,
    /// The head that the change was decided on.
    pub head: Head,
    /// Random, so that a commit whose reply was lost can be recognised.
    pub version: String,
    pub wake_at: Option<Millis>,
    pub receipt: Option<NewReceipt<'a>>,
}

impl Commit<'_> {
    /// The statements, and the head that they leave.
    pub fn prepare(self, mut set: ChangeSet) -> Result<(Vec<Sql>, Head)> {
        let Self { access, workspace, client_id, now, head, version, wake_at, receipt } = self;
        let mut counters = head.counters;
        let last_seq = counters.get(history::SEQUENCE).copied().unwrap_or_default();
        history::write(&mut set, &access.caller, client_id, now, last_seq)?;
        counters.extend(set.counters.iter().map(|(name, last)| ((*name).to_owned(), *last)));

        let guard = sql!(
            "INSERT INTO commit_guard
             SELECT 'access' WHERE NOT EXISTS (SELECT 1 FROM users WHERE id = ? AND stamp = ?)
             UNION ALL
             SELECT 'version' WHERE NOT EXISTS (SELECT 1 FROM workspaces WHERE id = ? AND version = ?)",
            &access.caller.user_id,
            &access.stamp,
            workspace,
            head.version
        );
        let mut advance = sql!(
            "UPDATE workspaces SET version = ?, counters = ?",
            &version,
            serde_json::to_string(&counters)?
        );
        // Naming the column rewrites its index entry, which D1 bills.
        if wake_at != head.wake_at {
            advance = advance.then(sql!(", wake_at = ?", wake_at));
        }
        let mut statements = vec![guard, advance.then(sql!("WHERE id = ?", workspace))];
        // The primary key refuses a second receipt, so a repeat cannot commit even unchecked.
        statements.extend(receipt.map(|NewReceipt { key, fingerprint, memo }| {
            sql!(
                "INSERT INTO receipts VALUES (?, ?, ?, ?, ?)",
                workspace,
                key,
                &version,
                fingerprint,
                memo.to_string()
            )
        }));
        statements.extend(set.into_statements(workspace));
        Ok((statements, Head { version, counters, wake_at }))
    }
}

/// Whether the commit was turned down because something else got in first.
pub fn was_overtaken(error: &DatabaseError) -> bool {
    ["stale_access", "stale_version", "receipts.key"].iter().any(|sign| error.0.contains(sign))
}
