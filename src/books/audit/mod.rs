//! The audit trail: who changed which record, with which client and tool, from what to what.

mod deed;
mod read;

pub use deed::Deed;
pub use read::{Activity, TOOLS, Trail, during};

use super::draft::Note;
use super::list;
use super::prelude::*;
use crate::access::Gate;
use crate::access::members::{self, Member};
use crate::kernel::history::Fields;

const AUDIT: Table = Table::new("audit", &["seq"], &[]).fixed(&["entity_id", "user_id", "doc"]);
const SEQUENCE: &str = "audit";

/// In `record_counts`, with a user's id for a status.
pub(super) const COUNTED_AS: &str = "audit";

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AuditEvent {
    /// The same for all that one call changed.
    pub change_id: i64,
    pub at: String,
    pub tool: String,
    pub entity_type: Kind,
    pub entity_id: String,
    pub label: String,
    pub user_id: String,
    pub user_name: String,
    pub actor: Actor,
    /// The key or the connected app.
    pub client: Option<String>,
    pub reason: Option<String>,
    pub overrode_check: bool,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

impl AuditEvent {
    fn of(change: &Change, Deed { kind, id, label, before, after }: Deed) -> Self {
        let caller = change.caller;
        Self {
            change_id: 0,
            at: iso(change.now),
            tool: change.about.map(|about| about.name).unwrap_or_default().into(),
            entity_type: kind,
            entity_id: id,
            label,
            user_id: caller.user_id.clone(),
            user_name: caller.user_name.clone(),
            actor: caller.actor,
            client: caller.name().map(Into::into),
            reason: None,
            overrode_check: false,
            before,
            after,
        }
    }

    /// Adds it to the trail of each business itself. That bypasses their `Writer`s, which learn of it from the new
    /// version.
    fn bypassing(&self, businesses: &[&str], version: String, now: Millis) -> Result<Vec<Sql>> {
        let (list, each) = (Param::list(businesses.to_vec()), "id IN (SELECT value FROM json_each(?))");
        let advance = format!(
            "UPDATE workspaces SET version = ?, counters = json_set(counters,
               '$.{SEQUENCE}', max(counters ->> '{SEQUENCE}' + 1, CAST(? AS INTEGER)))
             WHERE {each}"
        );
        let insert = format!(
            "INSERT INTO audit (workspace_id, seq, entity_id, user_id, doc)
             SELECT id, counters ->> '{SEQUENCE}', id, ?, json_set(?, '$.change_id', counters ->> '{SEQUENCE}', '$.entity_id', id)
             FROM workspaces WHERE {each}"
        );
        let count = format!(
            "INSERT INTO record_counts SELECT id, ?, ?, 1 FROM workspaces WHERE {each}
             ON CONFLICT DO UPDATE SET count = count + 1"
        );
        Ok(vec![
            sql!(advance, version, now * 1000, list.clone()),
            sql!(insert, &self.user_id, serde_json::to_string(self)?, list.clone()),
            sql!(count, COUNTED_AS, &self.user_id, list),
        ])
    }
}

/// Records a change of who has access to these businesses, made from a user's own workspace.
pub(super) fn save_in_each(change: &mut Change, businesses: &[&str], deed: Deed) -> Result<()> {
    let statements = AuditEvent::of(change, deed).bypassing(businesses, change.ids.next(), change.now)?;
    statements.into_iter().for_each(|statement| change.execute(statement));
    Ok(())
}

pub(super) fn save(change: &mut Change, deeds: Vec<Deed>, notes: &[Note]) -> Result<()> {
    if deeds.is_empty() {
        return Ok(());
    }
    let caller = change.caller;
    change.save(&list::COUNTS, (COUNTED_AS, &caller.user_id, deeds.len()))?;
    // Following the clock lets a range of days be a range of the key.
    let first = change.next_number(SEQUENCE)?.max(change.now * 1000);
    let reason =
        notes.iter().find_map(|note| if let Note::Reason(reason) = note { Some(reason) } else { None });
    for (seq, deed) in (first..).zip(deeds) {
        let event = AuditEvent {
            change_id: first,
            reason: reason.cloned(),
            overrode_check: notes.iter().any(|note| matches!(note, Note::Override)),
            ..AuditEvent::of(change, deed)
        };
        change.save(&AUDIT, (seq, &event.entity_id, &event.user_id, &event))?;
        change.set_counter(SEQUENCE, seq);
    }
    Ok(())
}

/// Records that someone took up an invitation. That comes before there is a caller.
pub fn joining(gate: &Gate, business: &str, member: &Member) -> Result<Vec<Sql>> {
    let event = AuditEvent {
        change_id: 0,
        at: iso(gate.now),
        tool: "accept_invitation".into(),
        entity_type: Kind::Business,
        entity_id: business.into(),
        label: format!("Member {}", member.name),
        user_id: member.user_id.clone(),
        user_name: member.name.clone(),
        actor: Actor::App,
        client: None,
        reason: None,
        overrode_check: false,
        before: Some(members::standing(&member.user_id, None)?),
        after: Some(members::standing(&member.user_id, Some(member.role))?),
    };
    event.bypassing(&[business], gate.ids.next(), gate.now)
}
