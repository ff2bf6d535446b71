//! `tools/list` and `tools/call`.

use serde_json::json;

use super::Endpoint;
use super::rpc::{Call, Failure, INVALID_PARAMS, Success};
use crate::calls::{ToolCall, catalogue};
use crate::kernel::prelude::*;

pub fn definitions(endpoint: &Endpoint) -> Result<Vec<&'static str>> {
    endpoint.profile.listed(endpoint.session.caller()).map(catalogue::definition).collect()
}

pub async fn call(endpoint: &mut Endpoint<'_>, call: &Call<'_>) -> Result<Success, Failure> {
    let name = call.params.text("name").unwrap_or_default();
    let tool = catalogue::find(&name).filter(|tool| endpoint.profile.serves(tool)).ok_or_else(|| {
        endpoint.log_unknown();
        Failure::new(
            INVALID_PARAMS,
            format!("There is no tool {:?} here. tools/list shows them.", excerpt(&name)),
        )
    })?;
    let arguments = call.params.raw("arguments").filter(|json| *json != "null").unwrap_or("{}");
    match endpoint.session.call(ToolCall { tool, arguments }).await {
        Ok(answer) => Ok(result(answer.text.as_ref().unwrap_or(&answer.json), &answer.structured())?),
        Err(error) if matches!(error.code, Code::Unauthenticated | Code::InsufficientScope) => {
            Err(error.into())
        }
        Err(error) => {
            let mut refusal = result(&error.message, &json!({ "error": error.public() }).to_string())?;
            refusal.retry_after_seconds = error.retry_after_seconds();
            Ok(refusal.field("isError", true))
        }
    }
}

fn result(text: &str, structured: &str) -> Result<Success> {
    let content = [r#"[{"type":"text","text":"#, &serde_json::to_string(text)?, "}]"];
    Ok(Success::default().raw("content", &content).raw("structuredContent", &[structured]))
}
