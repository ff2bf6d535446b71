//! The endpoints that a client calls by itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{StatusCode, header};
use serde_json::json;

use super::{admit_stranger, endpoint, problem};
use crate::access::Proof;
use crate::access::oauth::client::{Client, Metadata};
use crate::access::oauth::tokens::Exchange;
use crate::access::oauth::{Refusal, Scopes, documents};
use crate::calls::Network;
use crate::kernel::prelude::*;
use crate::web::form::{self, Form};
use crate::web::http::{Request, Response, WithHeader, empty, json};
use crate::web::pages::Visit;

const MOST_BODY_BYTES: usize = 32_768;

const SINGLE: [&str; 10] = [
    "grant_type",
    "code",
    "code_verifier",
    "redirect_uri",
    "refresh_token",
    "scope",
    "resource",
    "token",
    "client_id",
    "client_secret",
];

pub fn invalid_request(description: impl Into<String>) -> Refusal {
    Refusal::new("invalid_request", description)
}

async fn body(host: &dyn Network, request: &mut Request) -> Result<Vec<u8>, Refusal> {
    admit_stranger(host, request).await?;
    request
        .body
        .read(MOST_BODY_BYTES)
        .await
        .map_err(|_| invalid_request(format!("The body must be at most {MOST_BODY_BYTES} bytes.")))
}

pub async fn register(host: &dyn Network, request: &mut Request) -> Result<Response, Refusal> {
    let metadata = Metadata::parse(&body(host, request).await?)?;
    Ok(json(StatusCode::CREATED, metadata.register(host.random(), host.now())?))
}

/// The form, and the id of the client that it proves to be from.
async fn authenticated_form(host: &dyn Network, request: &mut Request) -> Result<(Form, String), Refusal> {
    let form = Form::parse(body(host, request).await?);
    if !request.has_content_type(form::CONTENT_TYPE) {
        return Err(invalid_request(format!("Content-Type must be {}.", form::CONTENT_TYPE)));
    }
    if let Some(name) = form.repeated(&SINGLE) {
        return Err(invalid_request(format!("{name} is given more than once.")));
    }
    let basic = basic_credentials(request);
    let given = basic.as_ref().unwrap_or(&form);
    let (id, secret) = (given.get("client_id").unwrap_or_default().to_owned(), given.get("client_secret"));
    // A client with a document is public, so its code or token is all that there is to check.
    let is_genuine =
        Client::registered(&id).map_or(documents::check_id(&id).is_ok(), |client| client.accepts(secret));
    if !is_genuine || form.get("client_id").is_some_and(|named| named != id) {
        return Err(Refusal::new("invalid_client", "The client is unknown, or its secret is wrong."));
    }
    Ok((form, id))
}

/// Each half of `id:secret` is form-encoded, so they are read as a form.
fn basic_credentials(request: &Request) -> Option<Form> {
    let pair = String::from_utf8(STANDARD.decode(request.authorization("basic")?).ok()?).ok()?;
    let (id, secret) = pair.rsplit_once(':')?;
    Some(Form::parse(format!("client_id={id}&client_secret={secret}")))
}

fn required<'a>(form: &'a Form, name: &str) -> Result<&'a str, Refusal> {
    form.get(name).ok_or_else(|| invalid_request(format!("{name} is required.")))
}

pub fn scopes(form: &Form) -> Result<Option<Scopes>, Refusal> {
    let unknown =
        || Refusal::new("invalid_scope", format!("scope may hold only {}.", Scopes::SUPPORTED.join(" ")));
    form.get("scope").map(|text| Scopes::parse(text).ok_or_else(unknown)).transpose()
}

pub async fn token(host: &dyn Network, request: &mut Request) -> Result<Response, Refusal> {
    let (form, client_id) = authenticated_form(host, request).await?;
    let audience = form
        .get("resource")
        .map(|resource| endpoint(host, resource))
        .transpose()?
        .map(|profile| profile.path());
    let exchange = Exchange { gate: &host.gate(), client_id: &client_id, audience };
    let issued = match required(&form, "grant_type")? {
        "authorization_code" => {
            let verifier = required(&form, "code_verifier")?;
            if !(43..=128).contains(&verifier.len()) {
                return Err(Refusal::new("invalid_grant", "code_verifier must be 43 to 128 characters."));
            }
            exchange.redeem(required(&form, "code")?, verifier, form.get("redirect_uri")).await?
        }
        "refresh_token" => exchange.refresh(required(&form, "refresh_token")?, scopes(&form)?).await?,
        _ => {
            return Err(Refusal::new(
                "unsupported_grant_type",
                "grant_type must be authorization_code or refresh_token.",
            ));
        }
    };
    Ok(json(StatusCode::OK, json!(issued)))
}

pub async fn revoke(host: &dyn Network, request: &mut Request) -> Result<Response, Refusal> {
    let (form, client_id) = authenticated_form(host, request).await?;
    Exchange { gate: &host.gate(), client_id: &client_id, audience: None }
        .revoke(required(&form, "token")?)
        .await?;
    Ok(empty(StatusCode::OK))
}

/// Who a token, a key or the signed-in browser acts for.
pub async fn userinfo(visit: &Visit<'_>) -> Result<Response> {
    let (db, now) = (visit.host.db(), visit.host.now());
    let caller = match visit.request.bearer().and_then(Proof::bearer) {
        Some(proof) => proof.look_up(db, now).await?.map(|access| access.caller),
        None => visit.signed_in().await?,
    };
    Ok(match caller {
        Some(caller) => {
            let businesses: Vec<_> =
                caller.businesses.iter().filter(|_| caller.has(Scope::BooksRead)).collect();
            json(
                StatusCode::OK,
                json!({ "sub": caller.user_id, "name": caller.user_name, "businesses": businesses }),
            )
        }
        None => json(StatusCode::UNAUTHORIZED, problem("invalid_token", &Error::unauthenticated().message))
            .with(header::WWW_AUTHENTICATE, "Bearer"),
    })
}
