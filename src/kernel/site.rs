//! What a tool may know of the installation.

use aes_gcm::aead::{Aead, KeyInit};
use aes_gcm::{Aes256Gcm, Nonce};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::error::{Error, Result};
use super::{outbound, secret};

const NONCE_BYTES: usize = 12;

#[derive(Clone)]
pub struct Site {
    /// The Worker's one secret. The scripts run without it.
    pub sealing_key: Option<String>,
    /// Origins that may be sent webhooks and pushes although they are not public.
    pub trusted_targets: Vec<String>,
}

impl Site {
    /// A key for one purpose, which says nothing of those for others.
    pub fn key_for(&self, purpose: &str) -> Result<[u8; 32]> {
        let key =
            self.sealing_key.as_ref().ok_or_else(|| Error::internal("the Worker has no SEALING_KEY"))?;
        secret::sign(key.as_bytes(), purpose.as_bytes())
    }

    /// Encrypts a value, as base64url. The nonce follows from the value, so none is ever used for two.
    pub fn seal(&self, purpose: &str, value: &impl Serialize) -> Result<String> {
        let plain = serde_json::to_vec(value)?;
        let digest = secret::sign(&self.key_for(&format!("nonce for {purpose}"))?, &plain)?;
        let (nonce, _) = digest.split_at(NONCE_BYTES);
        let sealed = self
            .cipher(purpose)?
            .encrypt(Nonce::from_slice(nonce), plain.as_slice())
            .map_err(Error::internal)?;
        Ok(URL_SAFE_NO_PAD.encode([nonce, &sealed].concat()))
    }

    /// `None` if it was altered, or sealed for another purpose or under another key.
    pub fn unseal<T: DeserializeOwned>(&self, purpose: &str, sealed: &str) -> Option<T> {
        let bytes = URL_SAFE_NO_PAD.decode(sealed).ok()?;
        let (nonce, rest) = bytes.split_at_checked(NONCE_BYTES)?;
        serde_json::from_slice(&self.cipher(purpose).ok()?.decrypt(Nonce::from_slice(nonce), rest).ok()?).ok()
    }

    fn cipher(&self, purpose: &str) -> Result<Aes256Gcm> {
        Ok(Aes256Gcm::new(&self.key_for(purpose)?.into()))
    }

    /// The address as it is to be requested, or why nothing may be sent there.
    pub fn target(&self, address: &str) -> Result<http::Uri, &'static str> {
        let url = Url::parse(address).map_err(|_| "it is not a URL")?;
        if !self.trusted_targets.contains(&url.origin().ascii_serialization()) {
            outbound::check_public(&url)?;
        }
        url.as_str().parse().map_err(|_| "it has characters that must be percent-encoded")
    }
}
