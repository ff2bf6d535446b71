//! A private, expiring link to an export. It holds all that it needs, encrypted, so that making one stores nothing.

use serde::de::DeserializeOwned;

use crate::kernel::prelude::*;
use crate::kernel::site::Site;

const SEAL: &str = "download";
const LIFETIME: Millis = 15 * MINUTE;

/// An agent's result goes into a model's context, and clients cut it near 25,000 tokens.
pub fn most_inline(caller: &Caller) -> usize {
    if caller.actor.is_owner() { 2_000_000 } else { 80_000 }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Download")]
pub struct Link {
    pub url: String,
    pub expires_at: Millis,
}

#[derive(Serialize, Deserialize)]
pub struct Ticket<Export> {
    pub workspace: String,
    pub user_id: String,
    /// The link works only while this key or connection does.
    pub credential_id: Option<String>,
    pub export: Export,
    expires_at: Millis,
}

impl Link {
    pub fn to(cx: Context, export: impl Serialize) -> Result<Self> {
        let (expires_at, credential_id) = (cx.now + LIFETIME, cx.caller.credential_id().map(Into::into));
        let ticket = Ticket {
            workspace: cx.workspace.into(),
            user_id: cx.caller.user_id.clone(),
            credential_id,
            export,
            expires_at,
        };
        Ok(Self {
            url: format!("{}/download?ticket={}", cx.base_url, cx.site.seal(SEAL, &ticket)?),
            expires_at,
        })
    }
}

impl<Export: DeserializeOwned> Ticket<Export> {
    pub fn read(site: &Site, sealed: &str, now: Millis) -> Option<Self> {
        site.unseal::<Self>(SEAL, sealed).filter(|ticket| ticket.expires_at > now)
    }
}
