//! What a webhook is sent, signed as Standard Webhooks says.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::kernel::history::Fields;
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub const SECRET_PREFIX: &str = "whsec_";
/// The purpose that a signing secret is sealed for.
pub const SEAL: &str = "webhook";
pub const TEST: &str = "webhook.test";

named_enum! {
    pub enum Topic {
        Created = "task.created",
        Updated = "task.updated",
        Completed = "task.completed",
        Restored = "task.restored",
        Deleted = "task.deleted",
        NowChanged = "now.changed",
        ApprovalRequested = "approval.requested",
        ApprovalDecided = "approval.decided",
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: String,
    pub url: String,
    pub events: Vec<Topic>,
    pub description: Option<String>,
    pub created_at: Millis,
    pub enabled: bool,
    pub disabled_at: Option<Millis>,
    pub disabled_reason: Option<String>,
    pub failure_streak: u32,
    pub last_success_at: Option<Millis>,
    pub last_failure_at: Option<Millis>,
}

pub fn all(workspace: &str) -> Query<Vec<Webhook>> {
    sql!("SELECT doc")
        .then(super::listeners(workspace, super::Channel::Webhook))
        .then(sql!("ORDER BY id"))
        .all()
}

/// Tells the webhooks that have asked for the topic.
pub fn announce(
    change: &mut Change,
    topic: Topic,
    previous: Option<&Fields>,
    data: impl FnOnce() -> Value,
) -> Result<()> {
    announce_to(change, topic.as_str(), &change.caller.listeners_to(topic.as_str()), previous, data)
}

pub fn announce_to(
    change: &mut Change,
    topic: &str,
    to: &[&str],
    previous: Option<&Fields>,
    data: impl FnOnce() -> Value,
) -> Result<()> {
    let Context { caller, now, .. } = change.context;
    let body = || {
        json!({
            "type": topic, "timestamp": iso(now), "data": data(), "previous": previous.unwrap_or(&Fields::new()),
            "actor": { "type": caller.actor, "name": caller.name() },
        })
    };
    super::queue(change, topic, to, body).map(drop)
}

pub(super) fn request(
    target: http::Uri,
    secret: &str,
    id: &str,
    body: &str,
    now: Millis,
) -> Result<http::Request<Vec<u8>>> {
    let key = STANDARD.decode(secret.trim_start_matches(SECRET_PREFIX)).map_err(Error::internal)?;
    let signature = secret::sign(&key, format!("{id}.{}.{body}", now / 1000).as_bytes())?;
    let request = http::Request::post(target)
        .header(http::header::CONTENT_TYPE, "application/json")
        .header(http::header::USER_AGENT, "Daybook")
        .header("webhook-id", id)
        .header("webhook-timestamp", now / 1000)
        .header("webhook-signature", format!("v1,{}", STANDARD.encode(signature)));
    request.body(body.into()).map_err(Error::internal)
}
