//! Requests and responses, as every door sees them.

use std::net::{IpAddr, Ipv6Addr};

use async_trait::async_trait;
use http::header::{self, AsHeaderName, IntoHeaderName};
use http::uri::Authority;
use http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};

use crate::calls::Network;
use crate::calls::config::Config;
use crate::kernel::error::{Code, Error};
use crate::kernel::outbound::LOOPBACK_HOSTS;

pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Box<dyn Body>,
}

/// Read only once the request has earned it.
#[async_trait(?Send)]
pub trait Body {
    /// Stops reading as soon as there are more than `limit` bytes.
    async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Unreadable>;
}

#[derive(Debug)]
pub enum Unreadable {
    TooLarge,
    Interrupted,
}

pub type Response = http::Response<String>;

impl Request {
    pub fn path(&self) -> &str {
        self.uri.path()
    }

    /// Trimmed. A value that is not UTF-8 is present, and equal to nothing.
    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get(name).map(|value| str::from_utf8(value.as_bytes()).unwrap_or("\u{fffd}").trim())
    }

    pub fn bearer(&self) -> Option<&str> {
        self.authorization("bearer")
    }

    pub fn authorization(&self, wanted: &str) -> Option<&str> {
        let (scheme, token) = self.header(header::AUTHORIZATION)?.split_once(' ')?;
        scheme.eq_ignore_ascii_case(wanted).then(|| token.trim())
    }

    pub fn has_content_type(&self, wanted: &str) -> bool {
        self.header(header::CONTENT_TYPE).is_some_and(|given| media_type(given).eq_ignore_ascii_case(wanted))
    }

    pub fn accepts_json(&self) -> bool {
        let Some(ranges) = self.header(header::ACCEPT).filter(|ranges| !ranges.is_empty()) else {
            return true;
        };
        let find = |wanted| ranges.split(',').find(|range| media_type(range).eq_ignore_ascii_case(wanted));
        let is_refusal =
            |parameter: &str| parameter.trim().strip_prefix("q=").and_then(|q| q.parse().ok()) == Some(0.0);
        // The most specific range decides.
        let range = ["application/json", "application/*", "*/*"].into_iter().find_map(find);
        range.is_some_and(|range| !range.split(';').any(is_refusal))
    }

    /// The sender's IP address, which Cloudflare sets.
    pub fn address(&self) -> &str {
        self.header("cf-connecting-ip").unwrap_or("unknown")
    }

    /// What limits are counted by. One IPv6 subscriber has a whole /64.
    pub fn network(&self) -> String {
        match self.address().parse() {
            Ok(IpAddr::V6(address)) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string(),
            _ => self.address().into(),
        }
    }

    /// Such as "Safari on iPhone", for a person to recognise.
    pub fn device(&self) -> String {
        let agent = self.header(header::USER_AGENT).unwrap_or_default();
        let first = |names: &[(&str, &'static str)]| {
            names.iter().find(|(mark, _)| agent.contains(mark)).map(|(_, name)| *name)
        };
        let browser = first(&[
            ("Edg", "Edge"),
            ("Firefox", "Firefox"),
            ("FxiOS", "Firefox"),
            ("Chrom", "Chrome"),
            ("CriOS", "Chrome"),
            ("Safari", "Safari"),
        ]);
        let system = first(&[
            ("iPhone", "iPhone"),
            ("iPad", "iPad"),
            ("Android", "Android"),
            ("Mac OS", "Mac"),
            ("Windows", "Windows"),
            ("CrOS", "ChromeOS"),
            ("Linux", "Linux"),
        ]);
        format!("{} on {}", browser.unwrap_or("A browser"), system.unwrap_or("an unknown system"))
    }

    /// Whether the request names our host. A page that rebinds its own name to this machine does not.
    pub fn is_addressed_to(&self, config: &Config) -> bool {
        let named = self
            .header(header::HOST)
            .map_or(self.uri.authority().cloned(), |host| host.parse::<Authority>().ok());
        let is_loopback = |host: &str| LOOPBACK_HOSTS.contains(&host);
        named.is_some_and(|named| {
            named.host().eq_ignore_ascii_case(&config.host)
                || (is_loopback(named.host()) && is_loopback(&config.host))
        })
    }
}

fn media_type(value: &str) -> &str {
    value.split(';').next().unwrap_or_default().trim()
}

pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

pub fn content(status: StatusCode, content_type: &'static str, body: String) -> Response {
    empty(status).map(|_| body).with(header::CONTENT_TYPE, content_type)
}

pub fn text(status: StatusCode, body: impl Into<String>) -> Response {
    content(status, "text/plain; charset=utf-8", body.into() + "\n")
}

pub fn json(status: StatusCode, body: impl ToString) -> Response {
    content(status, "application/json", body.to_string())
}

/// Never 307, which would have the browser post the form again at the other end.
pub fn see_other(location: String) -> Response {
    empty(StatusCode::SEE_OTHER).with(header::LOCATION, location)
}

pub fn status_of(error: &Error) -> StatusCode {
    match error.code {
        Code::InvalidArgument | Code::BadState => StatusCode::UNPROCESSABLE_ENTITY,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::PreconditionFailed => StatusCode::PRECONDITION_FAILED,
        Code::Conflict => StatusCode::CONFLICT,
        Code::Forbidden | Code::InsufficientScope | Code::AgentsPaused => StatusCode::FORBIDDEN,
        Code::ApprovalRequired | Code::Unconfirmed | Code::Declined => StatusCode::FORBIDDEN,
        Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

/// Logs a fault that happened outside any call.
pub fn log_fault(host: &dyn Network, door: &str, error: &Error) {
    if error.code == Code::Internal {
        host.log(&serde_json::json!({ "door": door, "error": error.code, "cause": error.cause }).to_string());
    }
}

pub trait WithHeader {
    fn retrying_after(self, seconds: Option<u64>) -> Self;

    /// A value that could break out of its header is left out.
    fn with(self, name: impl IntoHeaderName, value: impl TryInto<HeaderValue>) -> Self;
}

impl WithHeader for Response {
    fn retrying_after(self, seconds: Option<u64>) -> Self {
        seconds.into_iter().fold(self, |response, wait| response.with(header::RETRY_AFTER, wait))
    }

    fn with(mut self, name: impl IntoHeaderName, value: impl TryInto<HeaderValue>) -> Self {
        if let Ok(value) = value.try_into() {
            self.headers_mut().append(name, value);
        }
        self
    }
}
