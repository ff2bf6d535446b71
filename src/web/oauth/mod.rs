//! The OAuth door.

mod authorize;
pub mod consent;
mod discovery;
mod endpoints;

use http::{Method, StatusCode, header};
use serde_json::{Value, json};
use url::Url;

use super::http::{Request, Response, WithHeader, empty, json, log_fault, status_of, text};
use super::pages;
use crate::access::oauth::Refusal;
use crate::calls::Network;
use crate::calls::Profile;
use crate::calls::limits;
use crate::kernel::prelude::*;

const AUTHORIZE: &str = "/oauth2/authorize";
const DECIDED: &str = "/oauth2/decided";
const REGISTER: &str = "/oauth2/register";
const TOKEN: &str = "/oauth2/mcp/token";
const REVOKE: &str = "/oauth2/revoke";
const USERINFO: &str = "/oauth2/userinfo";

/// For each address and endpoint. Generous, because hosted clients share their addresses.
const REQUESTS_PER_MINUTE: u32 = 300;

pub async fn serve(host: &dyn Network, mut request: Request) -> Response {
    let path = request.path().to_owned();
    let answer = match (path.as_str(), request.method.clone()) {
        (AUTHORIZE, _) => return pages::serve(host, request, consent::serve).await,
        (DECIDED, _) => return pages::serve(host, request, consent::is_decided).await,
        (USERINFO, Method::GET) => return pages::serve(host, request, endpoints::userinfo).await,
        (_, Method::OPTIONS) => Ok(empty(StatusCode::NO_CONTENT)
            .with(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, OPTIONS")
            .with(header::ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type, MCP-Protocol-Version")),
        (REGISTER, Method::POST) => endpoints::register(host, &mut request).await,
        (TOKEN, Method::POST) => endpoints::token(host, &mut request).await,
        (REVOKE, Method::POST) => endpoints::revoke(host, &mut request).await,
        (REGISTER | TOKEN | REVOKE, _) => {
            Ok(text(StatusCode::METHOD_NOT_ALLOWED, "Use POST.").with(header::ALLOW, "POST, OPTIONS"))
        }
        _ => Ok(discovery::document(host.config(), &path)
            .map_or(empty(StatusCode::NOT_FOUND), |it| json(StatusCode::OK, it))),
    };
    if let Err(Refusal::Refused { code, .. }) = &answer {
        host.log(&json!({ "door": "oauth", "call": path, "error": code }).to_string());
    }
    (answer.unwrap_or_else(|refusal| refused(host, refusal)))
        .with(header::CACHE_CONTROL, "no-store")
        .with(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        .with(header::ACCESS_CONTROL_EXPOSE_HEADERS, "WWW-Authenticate, Retry-After")
}

fn refused(host: &dyn Network, refusal: Refusal) -> Response {
    match refusal {
        Refusal::Refused { code: code @ "invalid_client", description } => {
            json(StatusCode::UNAUTHORIZED, problem(code, &description))
                .with(header::WWW_AUTHENTICATE, r#"Basic realm="Daybook""#)
        }
        Refusal::Refused { code, description } => json(StatusCode::BAD_REQUEST, problem(code, &description)),
        Refusal::Fault(error) => {
            log_fault(host, "oauth", &error);
            let code =
                if error.code == Code::RateLimited { "temporarily_unavailable" } else { "server_error" };
            json(status_of(&error), problem(code, &error.message)).retrying_after(error.retry_after_seconds())
        }
    }
}

fn problem(code: &str, description: &str) -> Value {
    // RFC 6749 allows a description only these characters.
    json!({ "error": code, "error_description": description.replace(|letter| !matches!(letter, ' '..='~') || "\"\\".contains(letter), "'") })
}

/// Counts a request from someone who is not yet known.
async fn admit_stranger(host: &dyn Network, request: &Request) -> Result<()> {
    let counted = limits::admit_stranger(
        host,
        &format!("{} {}", request.path(), request.network()),
        REQUESTS_PER_MINUTE,
    )
    .await;
    counted.map_err(|error| Error {
        message: "There have been too many requests from this address. Try again in a minute.".into(),
        ..error
    })
}

/// The MCP endpoint that a `resource` names.
fn endpoint(host: &dyn Network, resource: &str) -> Result<Profile, Refusal> {
    let base_url = &host.config().base_url;
    let named = Url::parse(resource).ok().and_then(|url| Profile::at(url.as_str().strip_prefix(base_url)?));
    named.ok_or_else(|| {
        Refusal::new("invalid_target", format!("resource must be an MCP address such as {base_url}/mcp."))
    })
}
