//! `tools/list` and `tools/call`.

use serde_json::{Value, json};

use super::Endpoint;
use super::elicitation::{self, Mode, Resumption};
use super::era::Era;
use super::rpc::{Call, Failure, INVALID_PARAMS, Success, quoted};
use crate::calls::{Terms, ToolCall, catalogue, discovery};
use crate::kernel::prelude::*;
use crate::kernel::tool::{Answer, Handler};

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
    let is_through_gateway = matches!(tool.handler, Handler::Gateway { .. });
    let passed =
        match is_through_gateway.then(|| discovery::pass(tool, arguments, endpoint.profile)).transpose() {
            Ok(passed) => passed,
            Err(error) => {
                endpoint.session.log(tool.about.name, endpoint.host.now(), Some(&error));
                return Ok(refusal(tool, &error)?);
            }
        };
    let (tool, arguments) = passed.as_ref().map_or((tool, arguments), |(tool, own)| (*tool, own.as_str()));
    let is_modern = era == Era::Modern;
    let offers = |mode| is_modern && elicitation::is_offered(call, mode);
    let can_confirm = tool.about.is_of_books() && endpoint.session.elicits() && offers(Mode::Form);
    let resumption = if is_modern { elicitation::resumption(call)? } else { None };
    // A user who has been asked once is not asked again, lest the client loop.
    let may_ask = !matches!(resumption, Some(Resumption::Opened(_) | Resumption::Declined(_)));
    let terms = Terms { can_confirm, is_through_gateway, ..Terms::default() };
    let mut run = async |terms| endpoint.session.call(ToolCall { tool, arguments, terms }).await;
    let outcome = match resumption {
        None => run(terms).await,
        Some(Resumption::Answered(state, reply)) => {
            run(Terms { answers: Some((state, reply)), ..terms }).await
        }
        Some(Resumption::Opened(id)) => run(Terms { resumes: Some(id), ..terms }).await,

        Some(Resumption::Declined(id) | Resumption::Unanswered(id)) => {
            Err(elicitation::still_waiting(endpoint, id, tool.about).await)
        }
    };
    let error = match outcome {
        Ok(answer) if answer.is_partial => return Ok(answered(&answer)?.field("isError", true)),
        Ok(answer) => return Ok(answered(&answer)?),
        Err(error) => error,
    };
    match (error.code, error.approval.as_deref()) {
        (Code::Unauthenticated | Code::InsufficientScope | Code::BadState, _) => Err(error.into()),
        (Code::Declined, _) => Ok(answered(&Answer::of(&json!({ "approved": false }))?)?),
        (Code::Unconfirmed, Some(awaited)) => Ok(elicitation::confirm(awaited, tool.about, &error.message)),
        (_, Some(awaited))
            if awaited.is_pending && may_ask && endpoint.session.elicits() && offers(Mode::Url) =>
        {
            Ok(elicitation::request(awaited, tool.about))
        }
        _ => Ok(refusal(tool, &error)?),
    }
}

fn answered(answer: &Answer) -> Result<Success> {
    result(answer.as_text(), &answer.structured())
}

fn refusal(tool: &Tool, error: &Error) -> Result<Success> {
    let mut refusal = match tool.about.is_of_books().then(|| error.taught()) {
        Some(taught) => result(&taught.text(), &json!(taught).to_string())?,
        None => result(&error.message, &json!({ "error": error.public() }).to_string())?,
    };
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
