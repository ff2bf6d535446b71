//! The one error type. Each door spells it in its own envelope.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::teaching::Teaching;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    NotFound,
    PreconditionFailed,
    Conflict,
    AgentsPaused,
    Forbidden,
    ApprovalRequired,
    InsufficientScope,
    RateLimited,
    Unauthenticated,
    /// A call was resumed with a request for approval that is not its own, or is spent.
    BadState,
    /// The client is to put the message to its user, and call again with their answer.
    Unconfirmed,
    /// The user said no.
    Declined,
    Internal,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub retry_after_ms: Option<i64>,
    pub approval: Option<Box<Awaited>>,
    pub teaching: Option<Box<Teaching>>,
    /// Why an internal error happened. It is logged and never shown to the caller.
    pub cause: Option<String>,
}

/// The request for approval that a call waits on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Awaited {
    pub id: String,
    pub url: String,
    pub is_pending: bool,
    /// Whether the user may answer for all later calls of the tool too.
    pub may_stand: bool,
}

/// An error as the plan's tools return it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolError<'a> {
    // Open-ended, because a later release may add codes.
    #[schemars(with = "String")]
    code: Code,
    message: &'a str,
    retry_after_ms: Option<i64>,
    approval_id: Option<&'a String>,
    approval_url: Option<&'a String>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            retry_after_ms: None,
            approval: None,
            teaching: None,
            cause: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn precondition(message: impl Into<String>) -> Self {
        Self::new(Code::PreconditionFailed, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(Code::Conflict, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(Code::Forbidden, message)
    }

    pub fn unauthenticated() -> Self {
        Self::new(Code::Unauthenticated, "The credential is missing, unknown, expired or revoked.")
    }

    pub fn internal(cause: impl Display) -> Self {
        let message = "Daybook could not finish the call. Try again; a change repeated with the same \
                       clientId is applied only once.";
        Self::new(Code::Internal, message).caused_by(cause)
    }

    pub fn caused_by(self, cause: impl Display) -> Self {
        Self { cause: Some(cause.to_string()), ..self }
    }

    pub fn retry_after(self, ms: i64) -> Self {
        Self { retry_after_ms: Some(ms), ..self }
    }

    /// Whole seconds to wait, for a `Retry-After` header.
    pub fn retry_after_seconds(&self) -> Option<u64> {
        self.retry_after_ms.map(|ms| ms.unsigned_abs().div_ceil(1000))
    }

    /// Says which part of a larger call failed.
    pub fn within(self, part: impl Display) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self }
    }

    pub fn public(&self) -> ToolError<'_> {
        let (approval_id, approval_url) = self.approval.as_deref().map(|it| (&it.id, &it.url)).unzip();
        ToolError {
            code: self.code,
            message: &self.message,
            retry_after_ms: self.retry_after_ms,
            approval_id,
            approval_url,
        }
    }
}

impl From<serde_json::Error> for Error {
    // serde's own message quotes the value, which may be a user's text and must stay out of the log.
    fn from(error: serde_json::Error) -> Self {
        Self::internal(format_args!("JSON {:?} error at column {}", error.classify(), error.column()))
    }
}
