//! A tool's arguments, gathered from a request's body, query, path and headers.

use http::StatusCode;
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::problem::Problem;
use super::routes::Route;
use crate::kernel::prelude::*;
use crate::web::form::Form;
use crate::web::http::{Request, Unreadable};

type Gathered = IndexMap<String, Box<RawValue>>;

pub async fn gather(request: &mut Request, route: &Route, tool: &Tool) -> Result<String, Box<Problem>> {
    // A DELETE needs no body, but one that asks for a dry run must not be ignored.
    let mut all = if route.method == "GET" { Gathered::new() } else { body(request, route).await? };
    let mut add = |name: &str, value: Value, place: &str| {
        let is_same = |known: &RawValue| {
            serde_json::from_str::<Value>(known.get())
                .is_ok_and(|known| known == value || value.as_str() == Some(&known.to_string()))
        };
        match all.insert(name.into(), to_raw_value(&value)?) {
            Some(known) if !is_same(&known) => Err(Error::invalid(format!(
                "`{}` has another value in {place}. Give it once.",
                excerpt(name)
            ))),
            _ => Ok(()),
        }
    };
    let query = Form::parse(request.uri.query().unwrap_or_default());
    for (name, value) in query.0.iter().filter(|(name, _)| !route.lists.contains(&name.as_str())) {
        let is_bare_switch = name == "dryRun" && value.is_empty();
        add(name, json!(if is_bare_switch { "true" } else { value }), "the query")?;
    }
    for name in route.lists {
        // Only a single one is split, so that repeating the name can give a label that holds a comma.
        let items = match query.all(name).collect::<Vec<_>>().as_slice() {
            [] => continue,
            [only] => only.split(',').filter(|item| !item.is_empty()).collect(),
            several => several.to_vec(),
        };
        add(name, json!(items), "the query")?;
    }
    for (name, encoded) in route.matches(request.path()).unwrap_or_default() {
        let value = percent_decode_str(encoded).decode_utf8_lossy();
        let mark = if name == "taskId" && value.bytes().all(|byte| byte.is_ascii_digit()) { "#" } else { "" };
        add(name, json!(format!("{mark}{value}")), "the path")?;
    }
    if let Some(name) = route.clears {
        add(name, Value::Null, "this route")?;
    }
    if let Some(key) = request.header("idempotency-key").filter(|_| tool.takes_client_id()) {
        add("clientId", json!(key), "the Idempotency-Key header")?;
    }
    Ok(serde_json::to_string(&all).map_err(Error::from)?)
}

async fn body(request: &mut Request, route: &Route) -> Result<Gathered, Box<Problem>> {
    let malformed = |why: String| {
        Problem::new(
            StatusCode::BAD_REQUEST,
            "invalid_argument",
            format!("The body must be a JSON object: {why}."),
        )
    };
    let limit = route.most_body_bytes();
    let bytes = request.body.read(limit).await.map_err(|why| match why {
        Unreadable::Interrupted => malformed("it ended early".into()),
        Unreadable::TooLarge => Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "payload_too_large",
            format!("The body must be at most {limit} bytes."),
        ),
    })?;
    if bytes.is_empty() {
        return Ok(Gathered::new());
    }
    let is_patch = route.method == "PATCH" && request.has_content_type("application/merge-patch+json");
    if !request.has_content_type("application/json") && !is_patch {
        return Err(Problem::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "unsupported_media_type",
            "Content-Type must be application/json.",
        ));
    }
    serde_json::from_slice(&bytes).map_err(|error| {
        malformed(if error.is_data() { "it is another kind of value".into() } else { error.to_string() })
    })
}
