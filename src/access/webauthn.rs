//! The checks of WebAuthn's two ceremonies, for passkeys with attestation `none`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use p256::ecdsa::signature::Verifier;
use p256::pkcs8::DecodePublicKey;
use rsa::traits::PublicKeyParts;
use sha2::{Digest, Sha256};

use crate::kernel::prelude::*;
use crate::kernel::secret;

const CHALLENGE_LIFETIME: Millis = 5 * MINUTE;
const USER_PRESENT_AND_VERIFIED: u8 = 0b101;
const LEAST_RSA_BYTES: usize = 256;

/// Its time and a hash that ties it to one browser, so that handing one out stores nothing.
pub fn challenge(browser: &str, at: Millis) -> String {
    format!("{at}.{}", secret::hash(&format!("passkey {browser} {at}")))
}

pub fn refusal(why: &str) -> Error {
    Error::invalid(format!("The passkey was not accepted: {why}."))
}

fn decode(base64url: &str) -> Result<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(base64url).map_err(|_| refusal("its answer cannot be read"))
}

pub struct Ceremony<'a> {
    /// `webauthn.create` or `webauthn.get`.
    pub kind: &'a str,
    pub origin: &'a str,
    pub browser: &'a str,
    pub now: Millis,
}

pub struct Checked {
    pub challenged_at: Millis,
    pub sign_count: u32,
    /// What a signature covers.
    signed: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientData {
    r#type: String,
    challenge: String,
    origin: String,
    cross_origin: Option<bool>,
}

impl Ceremony<'_> {
    pub fn check(&self, client_data: &str, authenticator_data: &str) -> Result<Checked> {
        let (client_json, authenticator) = (decode(client_data)?, decode(authenticator_data)?);
        let client: ClientData =
            serde_json::from_slice(&client_json).map_err(|_| refusal("its answer cannot be read"))?;
        let Some((site, [flags, a, b, c, d, ..])) = authenticator.split_at_checked(32) else {
            return Err(refusal("its answer cannot be read"));
        };
        let host = url::Url::parse(self.origin).ok().and_then(|url| url.host_str().map(Sha256::digest));
        if client.origin != self.origin || client.cross_origin == Some(true) || host.as_deref() != Some(site)
        {
            return Err(refusal("it answered for another site"));
        }
        let answered = String::from_utf8(decode(&client.challenge)?).unwrap_or_default();
        let challenged_at = (answered.split('.').next().and_then(|at| at.parse().ok()))
            .filter(|at| client.r#type == self.kind && challenge(self.browser, *at) == answered)
            // Two machines' clocks may differ by a moment.
            .filter(|at| (self.now - CHALLENGE_LIFETIME..self.now + 5000).contains(at))
            .ok_or_else(|| refusal("it answered another or an old challenge"))?;
        if flags & USER_PRESENT_AND_VERIFIED != USER_PRESENT_AND_VERIFIED {
            return Err(refusal("the device did not verify you"));
        }
        let signed = [authenticator.as_slice(), &Sha256::digest(client_json)].concat();
        Ok(Checked { challenged_at, sign_count: u32::from_be_bytes([*a, *b, *c, *d]), signed })
    }
}

pub enum PublicKey {
    Es256(p256::ecdsa::VerifyingKey),
    Rs256(rsa::pkcs1v15::VerifyingKey<Sha256>),
}

impl PublicKey {
    /// From SubjectPublicKeyInfo in base64url.
    pub fn read(encoded: &str) -> Result<Self> {
        let der = decode(encoded)?;
        let rsa =
            || rsa::RsaPublicKey::from_public_key_der(&der).ok().filter(|key| key.size() >= LEAST_RSA_BYTES);
        (p256::ecdsa::VerifyingKey::from_public_key_der(&der).ok().map(Self::Es256))
            .or_else(|| rsa().map(|key| Self::Rs256(rsa::pkcs1v15::VerifyingKey::new(key))))
            .ok_or_else(|| refusal("its key is neither ES256 nor RS256"))
    }

    pub fn verify(&self, answer: &Checked, signature: &str) -> Result<()> {
        let bytes = decode(signature)?;
        match self {
            Self::Es256(key) => {
                p256::ecdsa::Signature::from_der(&bytes).and_then(|it| key.verify(&answer.signed, &it))
            }
            Self::Rs256(key) => {
                rsa::pkcs1v15::Signature::try_from(&*bytes).and_then(|it| key.verify(&answer.signed, &it))
            }
        }
        .map_err(|_| refusal("its signature is wrong"))
    }
}
