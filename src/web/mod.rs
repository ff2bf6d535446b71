//! HTTP: a request becomes a call, and its result a response.

mod console;
pub mod downloads;
mod form;
pub mod http;
mod mcp;
mod oauth;
mod pages;
pub mod rest;
mod tickets;

use ::http::StatusCode;

use self::http::{Request, Response};
use crate::calls::Network;
use crate::calls::Profile;
use crate::sql;

pub async fn handle(host: &dyn Network, request: Request) -> Response {
    let path = request.path();
    if path == "/healthz" {
        return health(host).await;
    }
    if !request.is_addressed_to(host.config()) {
        return http::text(
            StatusCode::FORBIDDEN,
            format!("This Daybook answers at {}.", host.config().base_url),
        );
    }
    if let Some(profile) = Profile::at(path) {
        return mcp::serve(host, host.config().forced_profile.unwrap_or(profile), profile, request).await;
    }
    match path.split('/').nth(1).unwrap_or_default() {
        "oauth2" | ".well-known" => oauth::serve(host, request).await,
        "api" | "calendar" => rest::serve(host, request).await,
        "cal" | "download" => downloads::serve(host, request).await,
        "upload" => tickets::upload(host, request).await,
        first if console::has(first) => pages::serve(host, request, console::serve).await,
        _ => {
            http::text(StatusCode::NOT_FOUND, "There is nothing here. The console is at /, and MCP at /mcp.")
        }
    }
}

async fn health(host: &dyn Network) -> Response {
    match host.db().load(sql!("SELECT 1 FROM workspaces").exists()).await {
        Ok(_) => http::text(StatusCode::OK, "ok"),
        Err(_) => http::text(StatusCode::SERVICE_UNAVAILABLE, "The database is not ready."),
    }
}
