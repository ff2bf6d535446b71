//! Where a client may be sent back to.

use url::Url;

use crate::kernel::outbound::LOOPBACK_HOSTS;
use crate::kernel::prelude::*;

const MOST_BYTES: usize = 512;

/// Schemes that a browser, or the system, acts on itself.
const NOT_APPS: [&str; 24] = [
    "about",
    "blob",
    "browser",
    "chrome",
    "chrome-extension",
    "content",
    "data",
    "devtools",
    "edge",
    "file",
    "filesystem",
    "ftp",
    "intent",
    "jar",
    "javascript",
    "mailto",
    "moz-extension",
    "resource",
    "sms",
    "tel",
    "vbscript",
    "view-source",
    "ws",
    "wss",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Redirect {
    given: String,
    url: Url,
}

impl TryFrom<String> for Redirect {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        let is_allowed = |url: &Url| match url.scheme() {
            "http" => is_loopback(url),
            scheme => !NOT_APPS.contains(&scheme),
        };
        let is_plain =
            |url: &Url| url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
        let is_tidy = given.len() <= MOST_BYTES
            && !given.contains(|letter: char| letter.is_whitespace() || letter.is_control());
        match Url::parse(&given) {
            Ok(url) if is_tidy && is_allowed(&url) && is_plain(&url) => Ok(Self { given, url }),
            _ => Err(format!(
                "A redirect URI must be https, loopback http or an app's own scheme, without a fragment or credentials, \
                 and at most {MOST_BYTES} bytes; got {}",
                excerpt(&given)
            )),
        }
    }
}

impl From<Redirect> for String {
    fn from(redirect: Redirect) -> String {
        redirect.given
    }
}

fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(|host| LOOPBACK_HOSTS.contains(&host))
}

impl Redirect {
    pub fn as_str(&self) -> &str {
        &self.given
    }

    /// Exactly, except that an app on the user's machine listens on whatever port is free.
    pub fn admits(&self, asked: &Self) -> bool {
        let portless = |redirect: &Self| {
            let rest = redirect.given.strip_prefix("http://")?.strip_prefix(redirect.url.host_str()?)?;
            let path = rest
                .strip_prefix(':')
                .map_or(rest, |port| port.trim_start_matches(|digit: char| digit.is_ascii_digit()));
            Some((redirect.url.host_str()?.to_owned(), path.to_owned()))
        };
        self.given == asked.given || portless(self).is_some_and(|own| Some(own) == portless(asked))
    }

    /// Any program on the user's device could be listening at such an address.
    pub fn is_on_device(&self) -> bool {
        self.url.scheme() != "https" || is_loopback(&self.url)
    }

    /// What to show a person: the host, or an app's scheme with it.
    pub fn destination(&self) -> String {
        let host = self.url.host_str().unwrap_or_default();
        match self.url.scheme() {
            "http" | "https" => host.into(),
            scheme => format!("{scheme}://{host}"),
        }
    }

    pub fn with<'a>(&self, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
        let mut url = self.url.clone();
        url.query_pairs_mut().extend_pairs(parameters);
        url.into()
    }
}
