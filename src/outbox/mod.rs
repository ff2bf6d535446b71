//! Work that follows a commit: messages are queued with their cause, and the Writer's alarm sends them.

mod courier;
pub mod push;
mod settle;
pub mod webhook;

pub use courier::{Courier, Sent};
pub use settle::Backlog;

use crate::kernel::ids;
use crate::kernel::prelude::*;

const MESSAGES: Table = Table::new("messages", &["id"], &["body"]);
const DELIVERIES: Table = Table::new("deliveries", &["listener_id", "message_id"], &["due_at", "doc"]);

/// Messages with lower ids have left the log.
pub fn oldest_kept(now: Millis) -> String {
    ids::first_at(now - 30 * DAY)
}

named_enum! {
    pub enum Channel { Webhook = "webhook", Push = "push" }
}

named_enum! {
    pub enum Progress { Pending = "pending", Succeeded = "succeeded", Failed = "failed" }
}

/// One message on its way to one listener.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub id: String,
    pub event_id: String,
    #[serde(rename = "type")]
    pub topic: String,
    pub status: Progress,
    pub created_at: Millis,
    pub next_attempt_at: Option<Millis>,
    pub finished_at: Option<Millis>,
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub at: Millis,
    pub duration_ms: Millis,
    pub response_status: Option<u16>,
    pub error: Option<String>,
}

/// Queues a message for the listeners with these ids. The body is made only if there are any.
pub fn queue<T: Serialize>(
    change: &mut Change,
    topic: &str,
    to: &[&str],
    body: impl FnOnce() -> T,
) -> Result<Vec<Delivery>> {
    if to.is_empty() {
        return Ok(Vec::new());
    }
    let (message_id, now) = (change.ids.next(), change.now);
    change.save(&MESSAGES, (&message_id, body()))?;
    change.wake_by(now);
    let queue_for = |listener: &&str| {
        let delivery = Delivery {
            id: change.ids.next(),
            event_id: format!("msg_{message_id}"),
            topic: topic.into(),
            status: Progress::Pending,
            created_at: now,
            next_attempt_at: Some(now),
            finished_at: None,
            attempts: Vec::new(),
        };
        change.save(&DELIVERIES, (listener, &message_id, now, &delivery)).map(|()| delivery)
    };
    to.iter().map(queue_for).collect()
}

/// `FROM` the workspace's listeners of one kind, ready for `.and(…)`.
pub fn listeners(workspace: &str, channel: Channel) -> Sql {
    sql!("FROM listeners WHERE workspace_id = ? AND channel = ?", workspace, channel.as_str())
}

/// A browser's goes when the session with this hash does.
pub fn add_listener(
    change: &mut Change,
    id: &str,
    channel: Channel,
    session: Option<&str>,
    sealed: String,
    doc: &impl Serialize,
) -> Result<()> {
    let doc = serde_json::to_string(doc)?;
    change.execute(sql!(
        "INSERT INTO listeners VALUES (?, ?, ?, ?, ?, ?)",
        change.workspace,
        id,
        channel.as_str(),
        session,
        sealed,
        doc
    ));
    Ok(())
}

pub fn save_listener(change: &mut Change, id: &str, doc: &impl Serialize) -> Result<()> {
    let doc = serde_json::to_string(doc)?;
    change.execute(sql!(
        "UPDATE listeners SET doc = ? WHERE workspace_id = ? AND id = ?",
        doc,
        change.workspace,
        id
    ));
    Ok(())
}

/// Removes a listener with its queue and its log.
pub fn forget_listener(change: &mut Change, id: &str) {
    let workspace = change.workspace;
    change.execute(sql!(
        "DELETE FROM messages WHERE workspace_id = ?1
           AND id IN (SELECT message_id FROM deliveries WHERE workspace_id = ?1 AND listener_id = ?2)
           AND NOT EXISTS (SELECT 1 FROM deliveries WHERE workspace_id = ?1 AND message_id = messages.id AND listener_id <> ?2)",
        workspace,
        id
    ));
    change.execute(sql!("DELETE FROM deliveries WHERE workspace_id = ? AND listener_id = ?", workspace, id));
    change.execute(sql!("DELETE FROM listeners WHERE workspace_id = ? AND id = ?", workspace, id));
}

/// Holds back a listener's pending deliveries, or makes them due at an instant.
pub fn reschedule(change: &mut Change, listener_id: &str, due_at: Option<Millis>) {
    change.execute(sql!(
        "UPDATE deliveries SET due_at = ?1, doc = json_set(doc, '$.nextAttemptAt', CAST(?1 AS INTEGER))
         WHERE workspace_id = ?2 AND listener_id = ?3 AND doc ->> 'status' = 'pending'",
        due_at,
        change.workspace,
        listener_id
    ));
    due_at.into_iter().for_each(|at| change.wake_by(at));
}
