//! Asks the user of a modern client to confirm a call or to open its approval's page,
//! and takes the call up again afterwards.

use serde_json::{Map, Value, json};

use super::Endpoint;
use super::era::CAPABILITIES;
use super::rpc::{Call, Success};
use crate::access::approvals::confirmation::{self, Reply};
use crate::access::approvals::{self, Approval, Standing};
use crate::kernel::error::Awaited;
use crate::kernel::ids;
use crate::kernel::prelude::*;

const KEY: &str = "approve";

pub enum Mode {
    Form,
    Url,
}

pub fn is_offered(call: &Call, mode: Mode) -> bool {
    let capabilities = call.meta.get::<Value>(CAPABILITIES).unwrap_or_default();
    let Some(Value::Object(modes)) = capabilities.get("elicitation") else { return false };
    let has = |name| modes.get(name).is_some_and(Value::is_object);
    match mode {
        Mode::Form => has("form") || modes.is_empty(),
        Mode::Url => has("url"),
    }
}

/// How a call that carries a `requestState` goes on.
pub enum Resumption {
    /// The user agreed to open the page. Only the stored decision says what they did there.
    Opened(String),
    Declined(String),
    Unanswered(String),
    /// From a confirmation.
    Answered(String, Reply),
}

pub fn resumption(call: &Call) -> Result<Option<Resumption>> {
    if call.params.raw("requestState").is_none() {
        return Ok(None);
    }
    let state = call.params.text("requestState").unwrap_or_default();
    let responses = call.params.get::<Value>("inputResponses").unwrap_or_default();
    let action = responses.get(KEY).and_then(|response| response.get("action")?.as_str());
    if state.starts_with(confirmation::PREFIX) {
        let is_ticked =
            |field| responses.pointer(&format!("/{KEY}/content/{field}")) == Some(&Value::Bool(true));
        let reply = match action {
            Some("accept") if is_ticked("confirm") && is_ticked("always") => Reply::Always,
            Some("accept") if is_ticked("confirm") => Reply::Yes,
            Some(_) => Reply::No,
            None => Reply::Missing,
        };
        return Ok(Some(Resumption::Answered(state, reply)));
    }
    let id = ids::parse(&state).ok_or_else(approvals::bad_state)?;
    Ok(Some(match action {
        Some("accept") => Resumption::Opened(id),
        Some(_) => Resumption::Declined(id),
        None => Resumption::Unanswered(id),
    }))
}

/// The refusal of a call that did not go on from this request.
pub async fn still_waiting(endpoint: &mut Endpoint<'_>, id: String, about: About) -> Error {
    let is_open =
        |it: &Approval| it.tool.as_deref() == Some(about.name) && !it.used && it.status != Standing::Expired;
    // Read past the catalogue, since a caller of the books may lack the plan's scope.
    match endpoint.session.read(async |cx| Approval::load(cx, &id).await).await {
        Ok(approval) if is_open(&approval) => {
            approvals::required(&endpoint.host.config().base_url, id, Standing::Pending)
        }
        Err(error) if error.code != Code::NotFound => error,
        _ => approvals::bad_state(),
    }
}

pub fn request(awaited: &Awaited, about: About) -> Success {
    let message = format!("Daybook needs its owner to approve this: {}.", about.title());
    ask(awaited, json!({ "mode": "url", "message": message, "url": awaited.url }))
}

pub fn confirm(awaited: &Awaited, about: About, question: &str) -> Success {
    let always = json!({ "type": "boolean", "title": "Do not ask again for this tool, in any app or business", "default": false });
    let fields: Map<_, _> = [("confirm".into(), json!({ "type": "boolean", "title": about.title() }))]
        .into_iter()
        .chain(awaited.may_stand.then(|| ("always".into(), always)))
        .collect();
    let form = json!({ "type": "object", "required": ["confirm"], "properties": fields });
    ask(awaited, json!({ "mode": "form", "message": question, "requestedSchema": form }))
}

fn ask(awaited: &Awaited, params: Value) -> Success {
    Success::unfinished("input_required")
        .field("requestState", awaited.id.as_str())
        .field("inputRequests", json!({ KEY: { "method": "elicitation/create", "params": params } }))
}
