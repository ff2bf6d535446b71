//! Users and their credentials.

mod cache;
pub mod keys;
pub mod users;

use serde::{Deserialize, Serialize};

pub use cache::Callers;

use crate::kernel::db::Database;
use crate::kernel::prelude::*;
use crate::kernel::secret;

/// A caller, with what the call path needs to keep trusting it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    pub caller: Caller,
    /// The user's access stamp when the caller was read. It is out of date once they differ.
    pub stamp: String,
    /// The `Limiter` that counts the calls, if they are limited.
    pub limiter: Option<String>,
}

/// A secret that a request presented, by its hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Proof {
    Key(String),
}

impl Proof {
    pub fn bearer(token: &str) -> Option<Self> {
        token.starts_with(keys::PREFIX).then(|| Self::Key(secret::hash(token)))
    }

    /// `None` if the secret is unknown or revoked.
    pub async fn look_up(&self, db: &dyn Database) -> Result<Option<Access>> {
        match self {
            Self::Key(hash) => keys::authenticate(db, hash).await,
        }
    }
}
