//! History: who changed what, stored with the change itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::caller::{Actor, Caller};
use super::change::ChangeSet;
use super::error::{Error, Result};
use super::table::Table;
use super::values::Millis;

pub type Fields = Map<String, Value>;

/// The counter that orders a workspace's events.
pub const SEQUENCE: &str = "event";

pub const TASK_LOG: &str = "task";

/// The log of changes to settings, keys and everything else that belongs to no one record.
pub const ACCOUNT_LOG: &str = "account";

const EVENTS: Table = Table::new(
    "events",
    &["log", "seq"],
    &["subject_id", "actor", "actor_name", "credential_id", "client_id", "entry"],
);

/// What happened. The call path adds who did it and when.
pub struct Event {
    pub log: &'static str,
    pub subject_id: Option<String>,
    /// What a person would call the subject, for a preview. It is not stored.
    pub about: Option<String>,
    pub action: &'static str,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "HistoryEntry")]
pub struct Entry {
    pub at: Millis,
    pub actor: Actor,
    pub actor_name: Option<String>,
    pub by: String,
    pub action: String,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

impl Event {
    pub fn account(action: &'static str, before: Option<Fields>, after: Option<Fields>) -> Self {
        Self { log: ACCOUNT_LOG, subject_id: None, about: None, action, before, after }
    }

    pub fn on(task_id: &str, action: &'static str, before: Option<Fields>, after: Fields) -> Self {
        Self {
            log: TASK_LOG,
            subject_id: Some(task_id.into()),
            about: None,
            action,
            before,
            after: Some(after),
        }
    }

    pub fn about(self, name: impl Into<String>) -> Self {
        Self { about: Some(name.into()), ..self }
    }

    /// An edit outside any task, with the fields that differ. `None` if none does.
    pub fn account_edit<T: Serialize>(action: &'static str, before: &T, after: &T) -> Result<Option<Self>> {
        let changed = difference(&fields(before)?, &fields(after)?);
        Ok(changed.map(|(before, after)| Self::account(action, Some(before), Some(after))))
    }
}

/// A record's fields, by their public names.
pub fn fields(record: impl Serialize) -> Result<Fields> {
    match serde_json::to_value(record)? {
        Value::Object(fields) => Ok(fields),
        _ => Err(Error::internal("a record must be an object")),
    }
}

/// The fields that differ, before and after, with null for unset. `None` if nothing differs.
pub fn difference(before: &Fields, after: &Fields) -> Option<(Fields, Fields)> {
    let changed = before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name));
    let pick = |side: &Fields, name: &String| (name.clone(), side.get(name).cloned().unwrap_or_default());
    let (old, new): (Fields, Fields) = changed.map(|name| (pick(before, name), pick(after, name))).unzip();
    (!new.is_empty()).then_some((old, new))
}

/// Turns the set's events into rows, numbered after `last_seq`.
pub fn write(
    set: &mut ChangeSet,
    caller: &Caller,
    client_id: Option<&str>,
    now: Millis,
    last_seq: i64,
) -> Result<()> {
    let mut seq = last_seq;
    let credential_id = caller.credential_id();
    for Event { log, subject_id, action, before, after, .. } in std::mem::take(&mut set.events) {
        // Following the clock lets a time serve as a cursor.
        seq = (seq + 1).max(now * 1000);
        let (actor, actor_name) = (caller.actor, caller.name().map(str::to_owned));
        let entry =
            Entry { at: now, actor, actor_name, by: caller.by(), action: action.into(), before, after };
        set.save(&EVENTS, (log, seq, subject_id, actor, caller.name(), credential_id, client_id, entry))?;
    }
    set.counters.insert(SEQUENCE, seq);
    Ok(())
}
