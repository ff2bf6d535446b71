//! OAuth clients, and their dynamic registration.
//!
//! Anyone may register, so a registration proves nothing and need not be stored: the client's id holds it.
//! Strangers therefore cannot fill the database or crowd a real client out, and no registration is ever lost.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::{Redirect, Refusal, Scopes};
use crate::kernel::ids::Random;
use crate::kernel::prelude::*;
use crate::kernel::secret;

const ID_PREFIX: &str = "client_";
const MOST_ID_BYTES: usize = 3000;
const MOST_REDIRECTS: usize = 20;

pub const AUTH_METHODS: [&str; 3] = ["none", "client_secret_basic", "client_secret_post"];
pub const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];

#[derive(Debug)]
pub struct Client {
    pub id: String,
    pub name: String,
    pub redirects: Vec<Redirect>,
    /// The most that it may be granted.
    pub scopes: Option<Scopes>,
    pub refreshes: bool,
    secret_hash: Option<String>,
}

/// The fields of RFC 7591 that matter here. Others are ignored.
#[derive(Deserialize)]
pub struct Metadata {
    pub client_name: Option<String>,
    redirect_uris: Option<Vec<String>>,
    grant_types: Option<Vec<String>>,
    response_types: Option<Vec<String>>,
    scope: Option<String>,
    pub token_endpoint_auth_method: Option<String>,
}

/// What an id holds: name, redirect URIs, scope, whether it refreshes, and a hash or else a nonce.
type Packed = (String, Vec<String>, Option<String>, bool, bool, String);

fn bad_metadata(description: impl Into<String>) -> Refusal {
    Refusal::new("invalid_client_metadata", description)
}

impl Metadata {
    pub fn parse(json: &[u8]) -> Result<Self, Refusal> {
        let object: serde_json::Map<_, _> =
            serde_json::from_slice(json).map_err(|_| bad_metadata("The metadata must be a JSON object."))?;
        Self::deserialize(Value::from(object)).map_err(|error| bad_metadata(excerpt(&error.to_string())))
    }

    /// Grant types and scopes that Daybook lacks are dropped, since real clients list them.
    pub fn into_client(self, id: String) -> Result<Client, Refusal> {
        let lacks = |list: &Option<Vec<String>>, wanted: &str| {
            list.as_ref().is_some_and(|list| !list.iter().any(|it| it == wanted))
        };
        if lacks(&self.grant_types, "authorization_code") || lacks(&self.response_types, "code") {
            return Err(bad_metadata(
                "grant_types must include authorization_code, and response_types code.",
            ));
        }
        let bad_redirect = |description| Refusal::new("invalid_redirect_uri", description);
        let given = self.redirect_uris.filter(|uris| (1..=MOST_REDIRECTS).contains(&uris.len()));
        let given = given
            .ok_or_else(|| bad_redirect(format!("redirect_uris must list 1 to {MOST_REDIRECTS} URIs.")))?;
        let redirects =
            given.into_iter().map(Redirect::try_from).collect::<Result<Vec<_>, _>>().map_err(bad_redirect)?;
        // Invisible and direction-changing characters could make one name pass for another.
        let is_visible = |letter: &char| letter.general_category_group() != GeneralCategoryGroup::Other;
        let name: String = self.client_name.unwrap_or_default().chars().filter(is_visible).collect();
        Ok(Client {
            id,
            name: Some(cut(name.trim(), 100)).filter(|name| !name.is_empty()).unwrap_or("Unnamed app".into()),
            redirects,
            scopes: self
                .scope
                .map(|scope| Scopes::among(scope.split(' ')))
                .filter(|scopes| !scopes.powers().is_empty()),
            refreshes: self.grant_types.is_some() && !lacks(&self.grant_types, "refresh_token"),
            secret_hash: None,
        })
    }

    /// The answer to a registration.
    pub fn register(self, random: &dyn Random, now: Millis) -> Result<Value, Refusal> {
        let method = self.token_endpoint_auth_method.clone().unwrap_or("client_secret_basic".into());
        if !AUTH_METHODS.contains(&method.as_str()) {
            return Err(bad_metadata(format!(
                "token_endpoint_auth_method must be one of {}.",
                AUTH_METHODS.join(", ")
            )));
        }
        let Client { name, redirects, scopes, refreshes, .. } = self.into_client(String::new())?;
        let (secret, has_secret) = (secret::generate("", random), method != "none");
        let (uris, scope): (Vec<_>, _) =
            (redirects.into_iter().map(String::from).collect(), scopes.map(|it| it.to_string()));
        let packed: Packed =
            (name.clone(), uris.clone(), scope.clone(), refreshes, has_secret, secret::hash(&secret));
        let id = format!("{ID_PREFIX}{}", URL_SAFE_NO_PAD.encode(json!(packed).to_string()));
        if id.len() > MOST_ID_BYTES {
            return Err(bad_metadata("redirect_uris must be at most 1,800 bytes together."));
        }
        let mut answer = json!({
            "client_id": id,
            "client_id_issued_at": now / 1000,
            "client_secret": has_secret.then_some(secret),
            "client_secret_expires_at": has_secret.then_some(0),
            "client_name": name,
            "redirect_uris": uris,
            "token_endpoint_auth_method": method,
            "grant_types": GRANT_TYPES.iter().take(1 + usize::from(refreshes)).collect::<Vec<_>>(),
            "response_types": ["code"],
            "scope": scope,
        });
        answer.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        Ok(answer)
    }
}

impl Client {
    /// Anyone can write such an id, so it passes every check that a registration does.
    pub fn registered(id: &str) -> Option<Self> {
        let bytes =
            URL_SAFE_NO_PAD.decode(id.strip_prefix(ID_PREFIX).filter(|_| id.len() <= MOST_ID_BYTES)?).ok()?;
        let (name, uris, scope, refreshes, has_secret, hash): Packed = serde_json::from_slice(&bytes).ok()?;
        let metadata = Metadata {
            client_name: Some(name),
            redirect_uris: Some(uris),
            scope,
            grant_types: None,
            response_types: None,
            token_endpoint_auth_method: None,
        };
        Some(Self {
            refreshes,
            secret_hash: has_secret.then_some(hash),
            ..metadata.into_client(id.into()).ok()?
        })
    }

    pub fn accepts(&self, secret: Option<&str>) -> bool {
        self.secret_hash.is_none() || self.secret_hash == secret.map(secret::hash)
    }
}
