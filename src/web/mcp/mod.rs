//! The MCP door. This file is its transport: what is checked before a message is read.

mod completion;
mod elicitation;
mod era;
mod methods;
mod origins;
mod prompts;
mod resources;
mod rpc;
mod tools;

use http::{Method, StatusCode, header};
use serde_json::json;

use super::http::{Request, Response, Unreadable, WithHeader, empty, json, log_fault};
use crate::access::Proof;
use crate::access::oauth::tokens;
use crate::calls::Profile;
use crate::calls::{Network, Session};
use crate::kernel::prelude::*;
use rpc::{Failure, Message, Reply};

/// Room for 100 changes with long notes.
const MOST_BODY_BYTES: usize = 4 << 20;

/// Each member may cost a query, and the free plan allows a request 50.
const MOST_BATCHED: usize = 40;

/// What a request is answered with.
struct Endpoint<'a> {
    host: &'a dyn Network,
    session: Session<'a>,
    profile: Profile,
}

/// `address` is the profile in the URL, which differs from the one served if the operator has fixed that.
pub async fn serve(host: &dyn Network, profile: Profile, address: Profile, mut request: Request) -> Response {
    let origin = request.header(header::ORIGIN).map(str::to_owned);
    if origin.as_deref().is_some_and(|origin| !origins::is_allowed(origin, host.config())) {
        let advice = "This Origin may not call Daybook. The operator can add it to DAYBOOK_ALLOWED_ORIGINS.";
        return Failure::refusal(StatusCode::FORBIDDEN, advice).reply(None).into_response();
    }
    let response = match request.method {
        Method::OPTIONS => origins::preflight(),
        _ => match authenticated(host, profile, address, &mut request).await {
            Ok(response) if response.status() == StatusCode::FORBIDDEN => {
                challenge(response, host, address, Some("insufficient_scope"))
            }
            Ok(response) => response,
            Err(error) if error.code == Code::Unauthenticated => {
                let body = json!({ "error": "invalid_token", "error_description": error.message });
                challenge(
                    json(StatusCode::UNAUTHORIZED, body),
                    host,
                    address,
                    request.bearer().map(|_| "invalid_token"),
                )
            }
            Err(error) => {
                log_fault(host, "mcp", &error);
                Failure::from(error).with_status(StatusCode::SERVICE_UNAVAILABLE).reply(None).into_response()
            }
        },
    };
    origins::share(response, origin)
}

fn challenge(response: Response, host: &dyn Network, address: Profile, error: Option<&str>) -> Response {
    let error = error.map(|error| format!(r#"error="{error}", "#)).unwrap_or_default();
    let metadata =
        format!("{}/.well-known/oauth-protected-resource{}", host.config().base_url, address.path());
    let scopes = address.scopes().iter().map(|scope| scope.as_str()).collect::<Vec<_>>().join(" ");
    response.with(
        header::WWW_AUTHENTICATE,
        format!(r#"Bearer {error}resource_metadata="{metadata}", scope="{scopes}""#),
    )
}

async fn authenticated(
    host: &dyn Network,
    profile: Profile,
    address: Profile,
    request: &mut Request,
) -> Result<Response> {
    let proof = request.bearer().and_then(Proof::bearer).ok_or_else(Error::unauthenticated)?;
    let session = Session::open(host, "mcp", proof).await?.at(profile);
    if session.audience().is_some_and(|audience| !tokens::covers(audience, &address.path())) {
        return Err(Error::new(Code::Unauthenticated, "The token was issued for another MCP address."));
    }
    let mut endpoint = Endpoint { host, session, profile };
    let response = match read_body(request).await {
        Ok(body) => {
            endpoint.answer(request, &body).await.map_or(empty(StatusCode::ACCEPTED), Reply::into_response)
        }
        Err(failure) if failure.status == StatusCode::METHOD_NOT_ALLOWED => {
            failure.reply(None).into_response().with(header::ALLOW, "POST, OPTIONS")
        }
        Err(failure) => failure.reply(None).into_response(),
    };
    // A revoked caller is told only that. A database fault has left nothing private in the answer.
    match endpoint.session.confirm().await {
        Err(error) if error.code == Code::Unauthenticated => Err(error),
        _ => Ok(response),
    }
}

async fn read_body(request: &mut Request) -> Result<String, Failure> {
    if request.method != Method::POST {
        return Err(Failure::refusal(StatusCode::METHOD_NOT_ALLOWED, "Send MCP messages with POST."));
    }
    if !request.has_content_type("application/json") {
        return Err(Failure::refusal(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "Content-Type must be application/json.",
        ));
    }
    if !request.accepts_json() {
        return Err(Failure::refusal(StatusCode::NOT_ACCEPTABLE, "Accept must allow application/json."));
    }
    match request.body.read(MOST_BODY_BYTES).await {
        Ok(bytes) => String::from_utf8(bytes).map_err(Failure::unparsable),
        Err(Unreadable::Interrupted) => Err(Failure::unparsable("it ended early")),
        Err(Unreadable::TooLarge) => Err(Failure::refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The body must be at most {MOST_BODY_BYTES} bytes."),
        )),
    }
}

impl Endpoint<'_> {
    /// `None` if nothing in the body asks for an answer.
    async fn answer(&mut self, request: &Request, body: &str) -> Option<Reply> {
        if !body.trim_start().starts_with('[') {
            return self.answer_one(request, Message::parse(body)).await;
        }
        let members = match batch(request, body) {
            Ok(members) => members,
            Err(failure) => return Some(failure.reply(None)),
        };
        let mut replies = Vec::new();
        for member in members {
            replies.extend(self.answer_one(request, member).await);
        }
        Reply::join(replies)
    }

    async fn answer_one(&mut self, request: &Request, message: Message<'_>) -> Option<Reply> {
        match message {
            Message::Silent => None,
            Message::Invalid(id, failure) => Some(failure.reply(id)),
            Message::Call(call) => Some(match self.dispatch(request, &call).await {
                Ok(success) => success.reply(call.id),
                Err(failure) => failure.reply(Some(call.id)),
            }),
        }
    }
}

fn batch<'a>(request: &Request, body: &'a str) -> Result<Vec<Message<'a>>, Failure> {
    let members = Message::parse_batch(body)?;
    let refuse = |why: &str| Err(Failure::refusal(StatusCode::BAD_REQUEST, why));
    let mut calls =
        members.iter().filter_map(|member| if let Message::Call(call) = member { Some(call) } else { None });
    if !era::allows_batches(request) || calls.clone().any(|call| era::is_modern(request, call)) {
        return refuse("Batches were removed after protocol 2025-03-26. Send each request by itself.");
    }
    if !(1..=MOST_BATCHED).contains(&members.len()) {
        return refuse(&format!("A batch holds 1 to {MOST_BATCHED} messages."));
    }
    if calls.any(|call| call.method == "initialize") {
        return refuse("initialize cannot be part of a batch.");
    }
    Ok(members)
}
