//! JSON-RPC 2.0: messages in, replies out. Large values pass through as text, unparsed.

use std::collections::BTreeMap;
use std::fmt::Display;

use http::StatusCode;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::kernel::prelude::*;
use crate::web::http::{Response, WithHeader, content};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;

/// A JSON object whose values are read only when asked for.
#[derive(Default, Deserialize)]
pub struct Object<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    pub fn raw(&self, name: &str) -> Option<&'a str> {
        self.0.get(name).map(|value| value.get())
    }

    /// `None` if it is missing or of another type.
    pub fn get<T: Deserialize<'a>>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.raw(name)?).ok()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name)
    }
}

pub enum Message<'a> {
    Call(Call<'a>),
    /// A notification, or a client's response.
    Silent,
    Invalid(Option<&'a str>, Failure),
}

pub struct Call<'a> {
    /// As JSON, so that it is echoed with its type.
    pub id: &'a str,
    pub method: String,
    pub params: Object<'a>,
    pub meta: Object<'a>,
}

impl<'a> Message<'a> {
    pub fn parse_batch(json: &'a str) -> Result<Vec<Self>, Failure> {
        let members: Vec<&RawValue> = serde_json::from_str(json).map_err(Failure::unparsable)?;
        Ok(members.into_iter().map(|member| Self::parse(member.get())).collect())
    }

    pub fn parse(json: &'a str) -> Self {
        let invalid = |id, why: &str| Self::Invalid(id, Failure::refusal(StatusCode::BAD_REQUEST, why));
        let Ok(message) = serde_json::from_str::<Object>(json) else {
            return match serde_json::from_str::<&RawValue>(json) {
                Ok(_) => invalid(None, "A message must be a JSON-RPC 2.0 object."),
                Err(error) => Self::Invalid(None, Failure::unparsable(error)),
            };
        };
        let is_integer = |id: &str| id.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let id = message.raw("id").filter(|id| id.starts_with('"') || is_integer(id));
        if message.text("jsonrpc").is_none_or(|version| version != "2.0") {
            return invalid(id, r#"`jsonrpc` must be "2.0"."#);
        }
        let Some(method) = message.text("method") else {
            let is_response =
                message.raw("method").is_none() && message.raw("result").or(message.raw("error")).is_some();
            return if is_response { Self::Silent } else { invalid(id, "`method` must be a string.") };
        };
        let Some(id) = id else {
            return message
                .raw("id")
                .map_or(Self::Silent, |_| invalid(None, "`id` must be a string or an integer."));
        };
        let params: Object = match message.raw("params").map_or(Ok(None), serde_json::from_str::<Option<_>>) {
            Ok(params) => params.unwrap_or_default(),
            Err(_) => return invalid(Some(id), "`params` must be an object."),
        };
        Self::Call(Call { id, method, meta: params.get("_meta").unwrap_or_default(), params })
    }
}

/// A result under construction: the fields of a JSON object, as text.
#[derive(Default)]
pub struct Success {
    fields: String,
    pub retry_after_seconds: Option<u64>,
    /// Its `resultType`, unless it is complete.
    pub awaits: Option<&'static str>,
}

impl Success {
    pub fn unfinished(kind: &'static str) -> Self {
        Self { awaits: Some(kind), ..Self::default() }
    }

    /// Adds a field whose value is the pieces joined.
    pub fn raw(mut self, name: &str, pieces: &[&str]) -> Self {
        let comma = if self.fields.is_empty() { "" } else { "," };
        // With room for the short fields that follow, so that a long one is not moved for them.
        self.fields.reserve(pieces.iter().map(|piece| piece.len()).sum::<usize>() + 256);
        self.fields.extend([comma, "\"", name, "\":"].iter().chain(pieces).copied());
        self
    }

    pub fn field(self, name: &str, value: impl Into<Value>) -> Self {
        self.raw(name, &[&value.into().to_string()])
    }

    pub fn reply(self, id: &str) -> Reply {
        let body = [r#"{"jsonrpc":"2.0","id":"#, id, r#","result":{"#, &self.fields, "}}"].concat();
        Reply { status: StatusCode::OK, body, retry_after_seconds: self.retry_after_seconds }
    }
}

pub struct Failure {
    pub status: StatusCode,
    code: i32,
    message: String,
    data: Option<Box<Value>>,
    retry_after_seconds: Option<u64>,
}

impl Failure {
    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { status: StatusCode::OK, code, message: message.into(), data: None, retry_after_seconds: None }
    }

    /// A request that was not fit to be run.
    pub fn refusal(status: StatusCode, message: impl Into<String>) -> Self {
        Self::new(INVALID_REQUEST, message).with_status(status)
    }

    pub fn unparsable(why: impl Display) -> Self {
        Self::new(PARSE_ERROR, format!("The body is not valid JSON: {why}."))
            .with_status(StatusCode::BAD_REQUEST)
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn with_data(self, data: Value) -> Self {
        Self { data: Some(data.into()), ..self }
    }

    pub fn reply(self, id: Option<&str>) -> Reply {
        let error = Success::default().field("code", self.code).field("message", self.message);
        let error = self.data.into_iter().fold(error, |error, data| error.field("data", *data));
        let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
        let body = format!(r#"{{"jsonrpc":"2.0",{id}"error":{{{}}}}}"#, error.fields);
        Reply { status: self.status, body, retry_after_seconds: self.retry_after_seconds }
    }
}

/// For errors outside a tool's result. Those that HTTP must signal use its status as their code.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let retry_after_seconds = error.retry_after_seconds();
        let over_http =
            |status: StatusCode| Self::new(status.as_u16().into(), &error.message).with_status(status);
        let failure = match error.code {
            Code::Unauthenticated => over_http(StatusCode::UNAUTHORIZED),
            Code::InsufficientScope => over_http(StatusCode::FORBIDDEN).with_data(json!(error.taught())),
            Code::RateLimited => over_http(StatusCode::TOO_MANY_REQUESTS)
                .with_data(json!({ "retryAfterMs": error.retry_after_ms })),
            Code::Internal => Self::new(INTERNAL_ERROR, error.message),
            _ => Self::new(INVALID_PARAMS, error.message),
        };
        Self { retry_after_seconds, ..failure }
    }
}

pub struct Reply {
    status: StatusCode,
    body: String,
    retry_after_seconds: Option<u64>,
}

impl Reply {
    /// A batch is 200 whatever its members are, unless one needs a scope: only a 403 can ask for it.
    pub fn join(replies: Vec<Self>) -> Option<Self> {
        let bodies: Vec<_> = replies.iter().map(|reply| reply.body.as_str()).collect();
        let needs_scope = replies.iter().any(|reply| reply.status == StatusCode::FORBIDDEN);
        (!replies.is_empty()).then(|| Self {
            status: if needs_scope { StatusCode::FORBIDDEN } else { StatusCode::OK },
            body: format!("[{}]", bodies.join(",")),
            retry_after_seconds: replies.iter().filter_map(|reply| reply.retry_after_seconds).max(),
        })
    }

    pub fn into_response(self) -> Response {
        content(self.status, "application/json", self.body).retrying_after(self.retry_after_seconds)
    }
}

/// The text as a JSON string. It is usually JSON itself, and serde_json is slow with so many quotes.
pub fn quoted(text: &str) -> Result<String> {
    // A byte is escaped by leaving the backslash before it in place.
    let mut bytes = vec![b'\\'; 2 * text.len() + 1];
    let mut end = 0;
    for byte in text.bytes() {
        end += 1 + usize::from(matches!(byte, b'"' | b'\\'));
        match bytes.get_mut(end) {
            Some(slot) if byte >= b' ' => *slot = byte,
            _ => return Ok(serde_json::to_string(text)?),
        }
    }
    bytes.splice(end + 1.., [b'"']);
    bytes.splice(..1, [b'"']);
    String::from_utf8(bytes).map_err(Error::internal)
}
