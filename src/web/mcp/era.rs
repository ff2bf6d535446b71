//! The two eras of MCP: which one a request speaks, and whether it speaks it well.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::StatusCode;
use serde_json::json;

use super::rpc::{Call, Failure, INVALID_PARAMS, Object};
use crate::kernel::input::excerpt;
use crate::web::http::Request;

pub const MODERN: &str = "2026-07-28";

/// Newest first.
pub const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const LAST_WITH_BATCHES: &str = "2025-03-26";

const VERSION_HEADER: &str = "mcp-protocol-version";
const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

const HEADER_MISMATCH: i32 = -32020;
const UNSUPPORTED_VERSION: i32 = -32022;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Era {
    Modern,
    Legacy,
}

pub fn is_modern(request: &Request, call: &Call) -> bool {
    call.meta.raw(VERSION).is_some() || request.header(VERSION_HEADER) == Some(MODERN)
}

pub fn allows_batches(request: &Request) -> bool {
    request
        .header(VERSION_HEADER)
        .is_none_or(|version| LEGACY.contains(&version) && version <= LAST_WITH_BATCHES)
}

pub fn check(request: &Request, call: &Call) -> Result<Era, Failure> {
    let checked =
        if is_modern(request, call) { check_modern(request, call) } else { check_legacy(request, call) };
    checked.map_err(|failure| failure.with_status(StatusCode::BAD_REQUEST))
}

fn check_legacy(request: &Request, call: &Call) -> Result<Era, Failure> {
    // `initialize` is where a version is agreed, so it may name any.
    match request
        .header(VERSION_HEADER)
        .filter(|version| call.method != "initialize" && !LEGACY.contains(version))
    {
        None => Ok(Era::Legacy),
        Some(version) => Err(Failure::refusal(
            StatusCode::BAD_REQUEST,
            format!(
                "MCP-Protocol-Version must be {MODERN} or one of {}; got {:?}.",
                LEGACY.join(", "),
                excerpt(version)
            ),
        )),
    }
}

fn check_modern(request: &Request, call: &Call) -> Result<Era, Failure> {
    let lacks =
        |name: &str, kind: &str| Failure::new(INVALID_PARAMS, format!("`_meta` needs {name}, {kind}."));
    let version = call.meta.text(VERSION).ok_or_else(|| lacks(VERSION, "a string"))?;
    call.meta.get::<Object>(CAPABILITIES).ok_or_else(|| lacks(CAPABILITIES, "an object"))?;

    let must_match = |name: &str, given: Option<&str>, in_body: &str| {
        let message =
            || format!("The {name} header must be present and equal the body's {:?}.", excerpt(in_body));
        if given == Some(in_body) { Ok(()) } else { Err(Failure::new(HEADER_MISMATCH, message())) }
    };
    must_match("MCP-Protocol-Version", request.header(VERSION_HEADER), &version)?;
    must_match("Mcp-Method", request.header("mcp-method"), &call.method)?;
    let name = match call.method.as_str() {
        "tools/call" | "prompts/get" => call.params.text("name"),
        "resources/read" => call.params.text("uri"),
        _ => None,
    };
    if let Some(name) = name {
        must_match("Mcp-Name", request.header("mcp-name").and_then(decode_name).as_deref(), &name)?;
    }
    if version != MODERN {
        let data = json!({ "supported": [MODERN], "requested": version });
        return Err(Failure::new(UNSUPPORTED_VERSION, format!("The protocol version must be {MODERN}."))
            .with_data(data));
    }
    Ok(Era::Modern)
}

fn decode_name(header: &str) -> Option<String> {
    match header.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => String::from_utf8(STANDARD.decode(encoded).ok()?).ok(),
        None => Some(header.to_owned()),
    }
}
