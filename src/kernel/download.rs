//! A private, expiring link to a download or an upload. It holds all that it needs, encrypted, so that making one stores nothing.

use serde::de::DeserializeOwned;

use crate::kernel::caller::Principal;
use crate::kernel::prelude::*;
use crate::kernel::site::Site;

pub const DOWNLOAD: &str = "download";
pub const UPLOAD: &str = "upload";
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
pub struct Ticket<T> {
    pub workspace: String,
    /// The link works only while their key or connection does.
    pub principal: Principal,
    pub subject: T,
    expires_at: Millis,
}

impl Link {
    pub fn to(cx: Context, export: impl Serialize) -> Result<Self> {
        Self::lasting(cx, export, LIFETIME)
    }

    pub fn lasting(cx: Context, export: impl Serialize, lifetime: Millis) -> Result<Self> {
        Self::under(DOWNLOAD, cx, export, lifetime)
    }

    /// `door` is where it leads. Its ticket opens no other.
    pub fn under(door: &str, cx: Context, subject: impl Serialize, lifetime: Millis) -> Result<Self> {
        let (workspace, principal, expires_at) =
            (cx.workspace.into(), Principal::of(cx.caller), cx.now + lifetime);
        let ticket = cx.site.seal(door, &Ticket { workspace, principal, subject, expires_at })?;
        Ok(Self { url: format!("{}/{door}?ticket={ticket}", cx.base_url), expires_at })
    }
}

impl<T: DeserializeOwned> Ticket<T> {
    pub fn read(site: &Site, door: &str, sealed: &str, now: Millis) -> Option<Self> {
        site.unseal::<Self>(door, sealed).filter(|ticket| ticket.expires_at > now)
    }
}
