//! Errors as RFC 9457 spells them.

use http::StatusCode;
use serde_json::json;

use crate::kernel::prelude::*;
use crate::web::http::{Response, WithHeader, content, status_of};

pub const MEDIA_TYPE: &str = "application/problem+json";

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    #[serde(rename = "type")]
    kind: String,
    title: &'static str,
    status: u16,
    detail: String,
    code: String,
    retry_after_ms: Option<i64>,
    approval_id: Option<String>,
    approval_url: Option<String>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &str, detail: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind: format!("urn:daybook:problem:{code}"),
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: detail.into(),
            code: code.into(),
            retry_after_ms: None,
            approval_id: None,
            approval_url: None,
        })
    }

    pub fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let response = content(status, MEDIA_TYPE, json!(self).to_string());
        match status {
            StatusCode::UNAUTHORIZED => response.with(http::header::WWW_AUTHENTICATE, "Bearer"),
            _ => response.retrying_after(self.retry_after_ms.map(|ms| ms.unsigned_abs().div_ceil(1000))),
        }
    }
}

impl From<Error> for Box<Problem> {
    fn from(error: Error) -> Self {
        let mut problem =
            Problem::new(status_of(&error), json!(error.code).as_str().unwrap_or_default(), error.message);
        (problem.approval_id, problem.approval_url) =
            error.approval.map(|awaited| (awaited.id, awaited.url)).unzip();
        problem.retry_after_ms = error.retry_after_ms;
        problem
    }
}
