//! Users and their credentials.

pub mod approvals;
mod cache;
pub mod devices;
pub mod feed;
pub mod firms;
pub mod invitations;
pub mod keys;
pub mod links;
pub mod members;
pub mod oauth;
pub mod passkeys;
pub mod people;
pub mod sessions;
pub mod users;
mod webauthn;
pub mod webhooks;

pub use cache::Cache;

use crate::kernel::caller::{Principal, Via};
use crate::kernel::db::Database;
use crate::kernel::ids::Ids;
use crate::kernel::oversight::Policy;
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
    /// The MCP path that an OAuth token was issued for.
    pub audience: Option<String>,
    /// Whether the client may be asked to open an approval's page.
    pub elicits: bool,
}

impl Access {
    fn lasts_past(&self, now: Millis) -> bool {
        self.caller.expires_at.is_none_or(|expiry| expiry > now)
    }

    fn bound_by(self, policies: Vec<Policy>) -> Self {
        Self { caller: Caller { policies, ..self.caller }, ..self }
    }

    fn until(self, expires_at: Option<Millis>) -> Self {
        Self { caller: Caller { expires_at, ..self.caller }, ..self }
    }
}

/// SQL for the `Policy` list of these credentials of `user`.
fn policies_of(credential_ids: &str) -> String {
    format!(
        "json((SELECT json_group_array(json_array(credential_id, tool, rule)) FROM policies
               WHERE policies.workspace_id = user.id AND credential_id IN ({credential_ids})))"
    )
}

/// A secret that a request presented, by its hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Proof {
    Key(String),
    Token(String),
    Session(String),
}

impl Proof {
    pub fn bearer(token: &str) -> Option<Self> {
        match token {
            _ if token.starts_with(keys::PREFIX) => Some(Self::Key(secret::hash(token))),
            _ if token.starts_with(oauth::tokens::ACCESS_PREFIX) => Some(Self::Token(secret::hash(token))),
            _ => None,
        }
    }

    pub fn session(cookie: &str) -> Self {
        Self::Session(secret::hash(cookie))
    }

    /// `None` if the secret is unknown, revoked or expired.
    pub async fn look_up(&self, db: &dyn Database, now: Millis) -> Result<Option<Access>> {
        let found = match self {
            Self::Key(hash) => keys::authenticate(db, sql!("key.hash = ?", hash)).await,
            Self::Token(hash) => oauth::tokens::authenticate(db, hash, now).await,
            Self::Session(hash) => sessions::authenticate(db, hash).await,
        };
        Ok(found?.filter(|access| access.lasts_past(now)))
    }
}

impl Principal {
    /// As they stand now. `None` once their key or connection has ended.
    pub async fn look_up(&self, db: &dyn Database, now: Millis) -> Result<Option<Access>> {
        let found = match &self.credential {
            None => db.load(users::by_id(&self.user_id)).await?.map(|user| user.in_person(self.actor)),
            Some((Via::Key, id)) => {
                keys::authenticate(db, sql!("key.workspace_id = ? AND key.id = ?", &self.user_id, id)).await?
            }
            Some((Via::Connection, id)) => oauth::tokens::of_connection(db, &self.user_id, id).await?,
        };
        Ok(found.filter(|access| access.lasts_past(now)))
    }
}

/// The database, for work that comes before there is a caller: signing in, and OAuth. It has no `Writer`,
/// so each of its commits states what it relies on.
pub struct Gate<'a> {
    pub db: &'a dyn Database,
    pub ids: Ids<'a>,
    pub now: Millis,
}

impl Gate<'_> {
    fn secret(&self, prefix: &str) -> String {
        secret::generate(prefix, self.ids.random())
    }

    /// Commits the statements if `premise` still yields a row, and says whether it did.
    async fn commit_if(&self, premise: Sql, statements: impl IntoIterator<Item = Sql>) -> Result<bool> {
        let guard = sql!("INSERT INTO commit_guard SELECT 'version' WHERE NOT EXISTS").then(premise.nested());
        match self.db.batch(&[guard].into_iter().chain(statements).collect::<Vec<_>>()).await {
            Ok(_) => Ok(true),
            Err(error) if error.0.contains("stale_version") => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}

/// Clears a workspace's credentials and confirmations that have expired.
pub fn forget_expired(workspace: &str, now: Millis) -> impl Iterator<Item = Sql> {
    let expired = move |table| {
        sql!(format!("DELETE FROM {table} WHERE workspace_id = ? AND expires_at <= ?"), workspace, now)
    };
    ["links", "sessions", "connections", "confirmations"].into_iter().map(expired)
}
