//! A browser's two cookies: one that every visitor gets, and one for a session.

use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use http::header;

use crate::access::sessions;
use crate::calls::Network;
use crate::kernel::secret;
use crate::kernel::values::{DAY, Millis};
use crate::web::http::{Request, Response, WithHeader};

const BROWSER: &str = "daybook-browser";
const SESSION: &str = "daybook-session";

pub struct Browser {
    /// Random. Forms, passkey challenges and waiting consents are tied to it.
    pub secret: String,
    pub session: Option<String>,
    is_new: bool,
    is_secure: bool,
}

/// The prefix stops a neighbouring subdomain from setting the cookie, and needs HTTPS.
fn full_name(name: &str, is_secure: bool) -> String {
    format!("{}{name}", if is_secure { "__Host-" } else { "" })
}

impl Browser {
    pub fn of(request: &Request, host: &dyn Network) -> Self {
        let is_secure = host.config().base_url.starts_with("https:");
        let read = |name: &str| {
            let mut cookies = Cookie::split_parse(request.header(header::COOKIE)?).flatten();
            let found = cookies.find(|cookie| cookie.name() == full_name(name, is_secure))?;
            Some(found.value().to_owned()).filter(|value| !value.is_empty())
        };
        let known = read(BROWSER);
        let is_new = known.is_none();
        Self {
            secret: known.unwrap_or_else(|| secret::generate("", host.random())),
            session: read(SESSION),
            is_new,
            is_secure,
        }
    }

    pub fn csrf(&self) -> String {
        secret::hash(&format!("form {} {}", self.secret, self.session.as_deref().unwrap_or_default()))
    }

    pub(super) fn remember(&self, response: Response) -> Response {
        if self.is_new { self.set(response, BROWSER, &self.secret, 400 * DAY) } else { response }
    }

    pub fn sign_in(&self, response: Response, cookie: &str) -> Response {
        self.set(response, SESSION, cookie, sessions::LIFETIME)
    }

    pub fn sign_out(&self, response: Response) -> Response {
        self.set(response, SESSION, "", 0)
    }

    fn set(&self, response: Response, name: &str, value: &str, lifetime: Millis) -> Response {
        // Lax, because a client's redirect to the consent page must find the browser signed in.
        let cookie = Cookie::build((full_name(name, self.is_secure), value))
            .path("/")
            .http_only(true)
            .secure(self.is_secure)
            .same_site(SameSite::Lax)
            .max_age(Duration::milliseconds(lifetime));
        response.with(header::SET_COOKIE, cookie.to_string())
    }
}
