//! Sends the user of a modern client to an approval's page, and takes the call up again afterwards.

use serde_json::{Value, json};

use super::Endpoint;
use super::era::CAPABILITIES;
use super::rpc::{Call, Success};
use crate::access::approvals::{self, Approval, Standing};
use crate::kernel::error::Awaited;
use crate::kernel::ids;
use crate::kernel::prelude::*;

const KEY: &str = "approve";

pub fn is_offered(call: &Call) -> bool {
    call.meta
        .get::<Value>(CAPABILITIES)
        .is_some_and(|all| all.pointer("/elicitation/url").is_some_and(Value::is_object))
}

/// How a call that carries a `requestState` goes on.
pub enum Resumption {
    /// The user agreed to open the page. Only the stored decision says what they did there.
    Opened(String),
    Declined(String),
    Unanswered(String),
}

pub fn resumption(call: &Call) -> Result<Option<Resumption>> {
    if call.params.raw("requestState").is_none() {
        return Ok(None);
    }
    let id = call
        .params
        .text("requestState")
        .and_then(|state| ids::parse(&state))
        .ok_or_else(approvals::bad_state)?;
    let responses = call.params.get::<Value>("inputResponses").unwrap_or_default();

    Ok(Some(match responses.get(KEY).and_then(|response| response.get("action")?.as_str()) {
        Some("accept") => Resumption::Opened(id),
        Some(_) => Resumption::Declined(id),
        None => Resumption::Unanswered(id),
    }))
}

/// The refusal of a call that did not go on from this request.
pub async fn still_waiting(endpoint: &mut Endpoint<'_>, id: String, about: About) -> Error {
    let is_open =
        |it: &Approval| it.tool.as_deref() == Some(about.name) && !it.used && it.status != Standing::Expired;
    match endpoint.read("get_approval", json!({ "approvalId": id })).await.and_then(|answer| answer.parse()) {
        Ok(approval) if is_open(&approval) => {
            approvals::required(&endpoint.host.config().base_url, id, Standing::Pending)
        }
        Err(error) if error.code != Code::NotFound => error,
        _ => approvals::bad_state(),
    }
}

pub fn request(awaited: &Awaited, about: About) -> Success {
    let message = format!("Daybook needs its owner to approve this: {}.", about.title);
    let params = json!({ "mode": "url", "message": message, "url": awaited.url });
    Success::unfinished("input_required")
        .field("requestState", awaited.id.as_str())
        .field("inputRequests", json!({ KEY: { "method": "elicitation/create", "params": params } }))
}
