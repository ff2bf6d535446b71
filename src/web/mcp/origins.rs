//! Which web pages may call MCP from a browser.

use http::{StatusCode, Uri, header};

use crate::calls::config::Config;
use crate::kernel::outbound::LOOPBACK_HOSTS;
use crate::web::http::{Response, WithHeader, empty};

const CLIENTS: [&str; 7] = [
    "https://claude.ai",
    "https://claude.com",
    "https://chatgpt.com",
    "https://chat.openai.com",
    "https://platform.openai.com",
    "https://cursor.com",
    "https://cursor.sh",
];

pub fn is_allowed(origin: &str, config: &Config) -> bool {
    let is_local = |uri: Uri| {
        let port = uri.port_u16().map(|port| format!(":{port}")).unwrap_or_default();
        LOOPBACK_HOSTS.iter().any(|host| origin == format!("http://{host}{port}"))
    };
    origin == config.base_url
        || CLIENTS.contains(&origin)
        || config.allowed_origins.iter().any(|allowed| allowed == origin)
        || origin.parse().is_ok_and(is_local)
}

pub fn preflight() -> Response {
    empty(StatusCode::NO_CONTENT)
        .with(header::ACCESS_CONTROL_ALLOW_METHODS, "POST, OPTIONS")
        .with(
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name",
        )
        .with(header::ACCESS_CONTROL_MAX_AGE, 86_400)
}

/// Lets an allowed origin read the response.
pub fn share(response: Response, origin: Option<String>) -> Response {
    let Some(origin) = origin else { return response };
    response
        .with(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)
        .with(header::ACCESS_CONTROL_EXPOSE_HEADERS, "WWW-Authenticate, Retry-After")
        .with(header::VARY, "Origin")
}
