//! Random secrets, and the hashes under which they are stored.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};

use super::error::{Error, Result};
use super::ids::Random;

/// The prefix, then 32 random bytes in base64url.
pub fn generate(prefix: &str, random: &dyn Random) -> String {
    let mut bytes = [0; 32];
    random.fill(&mut bytes);
    format!("{prefix}{}", URL_SAFE_NO_PAD.encode(bytes))
}

/// SHA-256 in base64url. Our secrets are random, so they need no salt or stretching.
pub fn hash(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

/// HMAC-SHA256.
pub fn sign(key: &[u8], message: &[u8]) -> Result<[u8; 32]> {
    Ok(Hmac::<Sha256>::new_from_slice(key)
        .map_err(Error::internal)?
        .chain_update(message)
        .finalize()
        .into_bytes()
        .into())
}
