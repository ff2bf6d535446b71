//! Clients whose id is the URL of their metadata document.

use std::rc::Rc;

use http::header;
use url::Url;

use super::Refusal;
use super::client::{Client, Metadata};
use crate::access::Cache;
use crate::kernel::outbound::{self, Http, Patience};
use crate::kernel::prelude::*;

const PATIENCE: Patience = Patience { timeout: 5000, most_bytes: Some(16_384) };
const KEPT_BY_DEFAULT: Millis = 5 * MINUTE;

#[derive(Deserialize)]
struct Identity {
    client_id: String,
    client_secret: Option<String>,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

/// Refuses an id that is no address at which a document may be fetched.
pub fn check_id(id: &str) -> Result<(), &'static str> {
    let url = Url::parse(id).map_err(|_| "it is neither a registered id nor a URL")?;
    outbound::check_public(&url)?;
    // Parsing removes dot segments, so an id that had any no longer equals it.
    let is_plain = url.as_str() == id && id.len() <= 512 && url.path() != "/" && url.fragment().is_none();
    if is_plain { Ok(()) } else { Err("it must have a path, and no fragment or dot segments") }
}

/// The error says what is wrong with the id or its document.
pub async fn client(
    http: &dyn Http,
    cache: &Cache<String, Client>,
    id: &str,
    now: Millis,
) -> Result<Rc<Client>, String> {
    if let Some(known) = cache.get(&id.into(), now) {
        return Ok(known);
    }
    check_id(id)?;
    let request = http::Request::get(id)
        .header(header::ACCEPT, "application/json")
        .header(header::USER_AGENT, "Daybook");
    let response = (http.send(request.body(Vec::new()).map_err(|error| error.to_string())?, PATIENCE).await)
        .map_err(|why| format!("its document could not be fetched: {why}"))?;
    if response.status() != 200 {
        return Err(format!("fetching its document gave status {}", response.status().as_u16()));
    }
    let client = Rc::new(read(id, response.body())?);
    let directives = response.headers().get(header::CACHE_CONTROL).and_then(|value| value.to_str().ok());
    cache.set(id.into(), client.clone(), now + directives.map_or(KEPT_BY_DEFAULT, freshness));
    Ok(client)
}

fn read(id: &str, document: &[u8]) -> Result<Client, String> {
    let describe = |refusal| match refusal {
        Refusal::Refused { description, .. } => {
            format!("its document is not valid. {}", description.trim_end_matches('.'))
        }
        Refusal::Fault(error) => error.message,
    };
    let metadata = Metadata::parse(document).map_err(describe)?;
    let identity =
        serde_json::from_slice::<Identity>(document).ok().filter(|identity| identity.client_id == id);
    let identity = identity
        .filter(|_| metadata.client_name.is_some())
        .ok_or("its document must have the same client_id, and a client_name")?;
    // ChatGPT prefers private_key_jwt, and says that it can do without.
    let can_be_public = metadata.token_endpoint_auth_method.as_deref().is_none_or(|method| method == "none")
        || identity.token_endpoint_auth_methods_supported.iter().any(|method| method == "none");
    if !can_be_public || identity.client_secret.is_some() {
        return Err("its document must describe a public client, without a secret".into());
    }
    metadata.into_client(id.into()).map_err(describe)
}

/// How long `Cache-Control` lets a document be kept, up to a day.
fn freshness(directives: &str) -> Millis {
    let lifetime = |directive: &str| match directive.trim().to_ascii_lowercase().as_str() {
        "no-store" | "no-cache" => Some(0),
        other => other.strip_prefix("max-age=")?.parse::<u32>().ok().map(|seconds| i64::from(seconds) * 1000),
    };
    directives.split(',').filter_map(lifetime).min().unwrap_or(KEPT_BY_DEFAULT).min(DAY)
}
