//! Web Push: a notification, encrypted for one browser (RFC 8291) and signed as ours (RFC 8292).

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use serde_json::json;
use web_push_native::{Auth, WebPushBuilder};

use crate::kernel::prelude::*;
use crate::kernel::site::Site;

/// The purpose that a subscription is sealed for.
pub const SEAL: &str = "push";
/// How long the push service keeps a message for a device that is off.
const KEPT_FOR: Duration = Duration::from_secs(4 * 60 * 60);

named_enum! {
    pub enum Kind { Approval = "approval", Proposal = "proposal", Reminder = "reminder", Summary = "summary" }
}

#[derive(Serialize)]
pub struct Notification {
    title: String,
    body: String,
    /// The console's page that a tap opens.
    path: String,
}

impl Notification {
    /// Cut, so that in any script it stays within the 4 KB that push services take.
    pub fn new(title: &str, body: &str, path: String) -> Self {
        Self { title: cut(title, 150), body: cut(body, 400), path }
    }
}

/// Notifies the browsers that have asked for this kind.
pub fn notify(change: &mut Change, kind: Kind, notification: impl FnOnce() -> Notification) -> Result<()> {
    super::queue(change, kind.as_str(), &change.caller.listeners_to(kind.as_str()), notification).map(drop)
}

/// As a browser gives it.
#[derive(Serialize, Deserialize)]
pub struct Subscription {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
}

impl Subscription {
    pub fn keys(&self) -> Result<(p256::PublicKey, Auth)> {
        let read = || {
            let public =
                p256::PublicKey::from_sec1_bytes(&URL_SAFE_NO_PAD.decode(&self.p256dh).ok()?).ok()?;
            Some((public, Auth::from_exact_iter(URL_SAFE_NO_PAD.decode(&self.auth).ok()?)?))
        };
        read().ok_or_else(|| Error::invalid("The browser's keys for notifications cannot be read."))
    }
}

fn signing_key(site: &Site) -> Result<SigningKey> {
    SigningKey::from_slice(&site.key_for("vapid")?).map_err(Error::internal)
}

/// What a browser subscribes with.
pub fn public_key(site: &Site) -> Result<String> {
    Ok(URL_SAFE_NO_PAD.encode(signing_key(site)?.verifying_key().to_encoded_point(false)))
}

/// Our proof to a push service, good for an hour.
pub(super) fn authorization(site: &Site, base_url: &str, service: &str, now: Millis) -> Result<String> {
    // Apple refuses a contact that is neither https nor mailto, as a local address is.
    let contact = if base_url.starts_with("https:") { base_url } else { "mailto:daybook@example.com" };
    let parts = [
        json!({ "typ": "JWT", "alg": "ES256" }),
        json!({ "aud": service, "exp": (now + HOUR) / 1000, "sub": contact }),
    ];
    let claims = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature: Signature = signing_key(site)?.try_sign(claims.as_bytes()).map_err(Error::internal)?;
    Ok(format!("vapid t={claims}.{}, k={}", URL_SAFE_NO_PAD.encode(signature.to_bytes()), public_key(site)?))
}

pub(super) fn request(
    target: http::Uri,
    subscription: &Subscription,
    authorization: String,
    body: &str,
) -> Result<http::Request<Vec<u8>>> {
    let (public, auth) = subscription.keys()?;
    let mut request = WebPushBuilder::new(target, public, auth)
        .with_valid_duration(KEPT_FOR)
        .build(body)
        .map_err(Error::internal)?;
    request
        .headers_mut()
        .insert(http::header::AUTHORIZATION, authorization.try_into().map_err(Error::internal)?);
    request.headers_mut().insert("urgency", http::HeaderValue::from_static("high"));
    Ok(request)
}
