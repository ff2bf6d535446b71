//! `tools/list` and `tools/call`.

use serde_json::{Value, json};

use super::Endpoint;
use super::elicitation::{self, Resumption};
use super::era::Era;
use super::rpc::{Call, Failure, INVALID_PARAMS, Success, quoted};
use crate::calls::{Terms, ToolCall, catalogue};
use crate::kernel::prelude::*;
use crate::kernel::tool::Answer;

pub fn definitions(endpoint: &Endpoint) -> Result<Vec<&'static str>> {
    endpoint.profile.listed(endpoint.session.caller()).map(catalogue::definition).collect()
}

pub async fn call(endpoint: &mut Endpoint<'_>, era: Era, call: &Call<'_>) -> Result<Success, Failure> {
    let name = call.params.text("name").unwrap_or_default();
    let tool = catalogue::find(&name).filter(|tool| endpoint.profile.serves(tool)).ok_or_else(|| {
        endpoint.log_unknown();
        Failure::new(
            INVALID_PARAMS,
            format!("There is no tool {:?} here. tools/list shows them.", excerpt(&name)),
        )
    })?;
    let arguments = call.params.raw("arguments").filter(|json| *json != "null").unwrap_or("{}");
    let is_modern = era == Era::Modern;
    let resumption = if is_modern { elicitation::resumption(call)? } else { None };
    // A user who has been asked once is not asked again, lest the client loop.
    let may_ask = matches!(resumption, None | Some(Resumption::Unanswered(_)));
    let mut run = async |resumes| {
        endpoint.session.call(ToolCall { tool, arguments, terms: Terms { resumes, if_match: None } }).await
    };
    let outcome = match resumption {
        None => run(None).await,
        Some(Resumption::Opened(id)) => run(Some(id)).await,
        Some(Resumption::Declined(id) | Resumption::Unanswered(id)) => {
            Err(elicitation::still_waiting(endpoint, id, tool.about).await)
        }
    };
    let error = match outcome {
        Ok(answer) => return Ok(result(answer.as_text(), &answer.structured())?),
        Err(error) => error,
    };
    if matches!(error.code, Code::Unauthenticated | Code::InsufficientScope | Code::BadState) {
        return Err(error.into());
    }
    if let Some(awaited) = error.approval.as_deref().filter(|awaited| awaited.is_pending)
        && is_modern
        && may_ask
        && endpoint.session.elicits()
        && elicitation::is_offered(call)
    {
        return Ok(elicitation::request(awaited, tool.about));
    }
    let mut refusal = result(&error.message, &json!({ "error": error.public() }).to_string())?;
    refusal.retry_after_seconds = error.retry_after_seconds();
    Ok(refusal.field("isError", true))
}

impl Endpoint<'_> {
    /// Runs a tool for a resource, a prompt or a completion, which count as that tool's call.
    pub(super) async fn read(&mut self, tool: &str, arguments: Value) -> Result<Answer> {
        let tool =
            catalogue::find(tool).ok_or_else(|| Error::internal(format_args!("there is no {tool}")))?;
        self.session.call(ToolCall::new(tool, &arguments.to_string())).await
    }
}

fn result(text: &str, structured: &str) -> Result<Success> {
    let content = [r#"[{"type":"text","text":"#, &quoted(text)?, "}]"];
    Ok(Success::default().raw("content", &content).raw("structuredContent", &[structured]))
}
