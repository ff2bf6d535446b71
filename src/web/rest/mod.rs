//! The REST door: each route calls a tool, and answers with its result.

mod arguments;
#[cfg(not(target_arch = "wasm32"))]
pub mod openapi;
mod problem;
mod routes;

use http::{Method, StatusCode, header};

use super::form::{Form, with_query};
use super::http::{Request, Response, WithHeader, empty, json, log_fault};
use super::pages::Browser;
use crate::access::Proof;
use crate::calls::limits::Bucket;
use crate::calls::{Network, Session, Terms, ToolCall, catalogue};
use crate::kernel::prelude::*;
use crate::kernel::tool::Answer;
use problem::Problem;
use routes::{GRANTS, OPENAPI, ROUTES, Route};

pub async fn serve(host: &dyn Network, mut request: Request) -> Response {
    let answered = if request.path() == OPENAPI && request.method == Method::GET {
        catalogue::embedded("openapi").map(|document| json(StatusCode::OK, document))
    } else {
        authenticated(host, &mut request).await
    };
    let response = answered.unwrap_or_else(|error| {
        log_fault(host, "rest", &error);
        Box::<Problem>::from(error).into_response()
    });
    response.with(header::CACHE_CONTROL, "no-store").with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
}

fn proof(host: &dyn Network, request: &Request) -> Result<Proof> {
    match request.bearer().map(Proof::bearer) {
        Some(Some(key @ Proof::Key(_))) => Ok(key),
        Some(Some(_)) => Err(Error::new(
            Code::Unauthenticated,
            "The REST API takes an API key. An OAuth token works only for MCP.",
        )),
        // Another site can neither read the list nor send a DELETE, since there is no CORS.
        None if request.path().starts_with(GRANTS) => Browser::of(request, host)
            .session
            .as_deref()
            .map(Proof::session)
            .ok_or_else(Error::unauthenticated),
        _ => Err(Error::unauthenticated()),
    }
}

async fn authenticated(host: &dyn Network, request: &mut Request) -> Result<Response> {
    let mut session = Session::open(host, "rest", proof(host, request)?).await?;
    let here: Vec<_> = ROUTES.iter().filter(|route| route.matches(request.path()).is_some()).collect();
    let allowed: Vec<_> = here.iter().map(|route| route.method).collect();
    let response = match here.iter().find(|route| route.method == request.method) {
        Some(route) => {
            call(host, &mut session, request, route).await.unwrap_or_else(|problem| problem.into_response())
        }
        None if allowed.is_empty() => Problem::new(
            StatusCode::NOT_FOUND,
            "not_found",
            format!("There is no such route. {OPENAPI} lists them."),
        )
        .into_response(),
        None => Problem::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "method_not_allowed",
            format!("Use {}.", allowed.join(" or ")),
        )
        .into_response()
        .with(header::ALLOW, allowed.join(", ")),
    };
    // A revoked caller is told only that.
    if let Err(error @ Error { code: Code::Unauthenticated, .. }) = session.confirm().await {
        return Err(error);
    }
    let allowance =
        session.allowance(if request.method == Method::GET { Bucket::Reads } else { Bucket::Changes }).await;
    Ok(allowance.into_iter().fold(response, |response, left| {
        (response.with("x-ratelimit-limit", left.limit).with("x-ratelimit-remaining", left.remaining))
            .with("x-ratelimit-reset", (host.now() + left.resets_in).unsigned_abs().div_ceil(1000))
    }))
}

async fn call(
    host: &dyn Network,
    session: &mut Session<'_>,
    request: &mut Request,
    route: &Route,
) -> Result<Response, Box<Problem>> {
    let tool = catalogue::find(route.tool).ok_or_else(|| Error::internal("a route names no tool"))?;
    let arguments = arguments::gather(request, route, tool).await?;
    let terms = Terms {
        if_match: versions(request, header::IF_MATCH)
            .filter(|_| request.header(header::IF_MATCH) != Some("*")),
        ..Terms::default()
    };
    let answer = session.call(ToolCall { tool, arguments: &arguments, terms }).await?;
    Ok(respond(&host.config().base_url, request, route, &answer)?)
}

/// The versions that a header's entity tags name.
fn versions(request: &Request, name: header::HeaderName) -> Option<Vec<Millis>> {
    // Cloudflare marks a tag as weak when it compresses the answer.
    let version = |tag: &str| tag.trim().trim_start_matches("W/").trim_matches('"').parse().ok();
    Some(request.header(name)?.split(',').filter_map(version).collect())
}

/// What the headers need of a result.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline {
    #[serde(rename = "ref")]
    number: Option<i64>,
    updated_at: Option<Millis>,
    task: Option<Box<Outline>>,
    dry_run: Option<bool>,
    next_cursor: Option<String>,
}

fn respond(base_url: &str, request: &Request, route: &Route, answer: &Answer) -> Result<Response> {
    let body = answer.structured();
    let is_of_tasks =
        route.path.starts_with("/api/v1/tasks") || matches!(route.tool, "claim_next" | "undo_change");
    let outline: Outline = if is_of_tasks || route.status != StatusCode::OK {
        serde_json::from_str(&body)?
    } else {
        Outline::default()
    };
    let (task, is_real) = (outline.task.as_deref().unwrap_or(&outline), outline.dry_run != Some(true));
    let version = task.updated_at.filter(|_| is_of_tasks && is_real);
    let is_known = |version: Millis| {
        request.header(header::IF_NONE_MATCH) == Some("*")
            || versions(request, header::IF_NONE_MATCH).is_some_and(|known| known.contains(&version))
    };
    let mut response = match version {
        Some(version) if route.method == "GET" && is_known(version) => empty(StatusCode::NOT_MODIFIED),
        _ => json(if is_real { route.status } else { StatusCode::OK }, body),
    };
    if let Some(version) = version {
        response = response.with(header::ETAG, format!("\"{version}\""));
    }
    if let Some(number) = task.number.filter(|_| route.tool == "add_task" && is_real) {
        response = response.with(header::LOCATION, format!("{base_url}{}/{number}", route.path));
    }
    if let Some(cursor) = &outline.next_cursor {
        let query = Form::parse(request.uri.query().unwrap_or_default());
        let kept = query
            .0
            .iter()
            .filter(|(name, _)| name != "cursor")
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let next = with_query(route.path, kept.chain([("cursor", cursor.as_str())]));
        response = response.with(header::LINK, format!("<{base_url}{next}>; rel=\"next\""));
    }
    Ok(response)
}
