//! An installation's settings, from its `DAYBOOK_*` variables.

use url::Url;

use super::Profile;
use super::limits::Bucket;
use crate::kernel::site::Site;
use crate::kernel::values::Millis;

const RETRY_SECONDS: &str = "5,300,1800,7200,18000,36000,36000";

#[derive(Clone)]
pub struct Config {
    /// The public origin, without a trailing slash.
    pub base_url: String,
    /// The host name in `base_url`.
    pub host: String,
    /// Browser origins that may call MCP, beyond the well-known clients.
    pub allowed_origins: Vec<String>,
    /// Serves this profile at every MCP address.
    pub forced_profile: Option<Profile>,
    /// Whether clients are told that they may be known by a metadata document.
    pub offers_client_documents: bool,
    pub site: Site,
    /// How long a failed delivery waits before each further attempt.
    pub retry_waits: Vec<Millis>,
    reads_per_minute: u32,
    changes_per_minute: u32,
}

impl Config {
    /// The error names the variable and what it should hold.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let set = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let per_minute = |name: &str, default: u32| match set(name) {
            None => Ok(default),
            Some(value) => value
                .trim()
                .parse()
                .ok()
                .filter(|limit| *limit > 0)
                .ok_or_else(|| format!("{name} must be a whole number above 0; it is {value:?}.")),
        };
        let profile = |name: String| {
            Profile::named(name.trim()).ok_or_else(|| {
                format!("DAYBOOK_PROFILE must be one of {}; it is {name:?}.", Profile::names())
            })
        };
        let origins = |name: &str| -> Result<Vec<_>, _> {
            set(name)
                .unwrap_or_default()
                .split([',', ' '])
                .filter(|text| !text.is_empty())
                .map(|text| origin(name, text))
                .collect()
        };
        let waits = set("DAYBOOK_RETRY_SECONDS").unwrap_or(RETRY_SECONDS.into());
        let retry_waits =
            waits.split(',').map(|wait| wait.trim().parse::<u32>().map(|seconds| i64::from(seconds) * 1000));
        let base_url = origin("DAYBOOK_URL", &set("DAYBOOK_URL").unwrap_or_default())?;
        Ok(Self {
            host: Url::parse(&base_url)
                .ok()
                .and_then(|url| url.host_str().map(Into::into))
                .unwrap_or_default(),
            base_url,
            allowed_origins: origins("DAYBOOK_ALLOWED_ORIGINS")?,
            site: Site {
                sealing_key: set("SEALING_KEY"),
                trusted_targets: origins("DAYBOOK_TRUSTED_TARGETS")?,
            },
            retry_waits: retry_waits.collect::<Result<_, _>>().map_err(|_| {
                format!("DAYBOOK_RETRY_SECONDS must be whole numbers with commas between; it is {waits:?}.")
            })?,
            forced_profile: set("DAYBOOK_PROFILE").map(profile).transpose()?,
            offers_client_documents: match set("DAYBOOK_CLIENT_DOCUMENTS").as_deref() {
                None | Some("on") => true,
                Some("off") => false,
                Some(other) => {
                    return Err(format!("DAYBOOK_CLIENT_DOCUMENTS must be on or off; it is {other:?}."));
                }
            },
            reads_per_minute: per_minute("DAYBOOK_READS_PER_MINUTE", 120)?,
            changes_per_minute: per_minute("DAYBOOK_CHANGES_PER_MINUTE", 60)?,
        })
    }

    pub fn limit(&self, bucket: Bucket) -> u32 {
        match bucket {
            Bucket::Reads => self.reads_per_minute,
            Bucket::Changes => self.changes_per_minute,
        }
    }
}

fn origin(name: &str, text: &str) -> Result<String, String> {
    Url::parse(text)
        .ok()
        .filter(|url| url.origin().is_tuple() && url.path() == "/")
        .map(|url| url.origin().ascii_serialization())
        .ok_or_else(|| {
            format!("{name} must hold an origin such as https://daybook.example.com; it has {text:?}.")
        })
}
