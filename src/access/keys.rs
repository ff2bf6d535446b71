//! API keys. No MCP tool manages them, lest a key outlive its own revocation.

use super::Access;
use super::users::{self, User};
use crate::kernel::caller::{Credential, Via};
use crate::kernel::db::Database;
use crate::kernel::history::{self, Event};
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub const PREFIX: &str = "daybook_";

/// Far more than anyone manages by hand, and few enough to list on one page.
const MOST_LIVE_KEYS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Agent,
    Cli,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum KeyScope {
    Read,
    Write,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    Plan,
    Books,
}

impl Area {
    fn scopes(self) -> (Scope, Scope) {
        match self {
            Self::Plan => (Scope::PlanRead, Scope::PlanWrite),
            Self::Books => (Scope::BooksRead, Scope::BooksWrite),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Key {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub scope: KeyScope,
    pub areas: Vec<Area>,
    pub created_at: Millis,
    pub expires_at: Option<Millis>,
    pub revoked_at: Option<Millis>,
    /// The key that made this one.
    pub created_with: Option<String>,
}

impl Key {
    pub fn is_live(&self, now: Millis) -> bool {
        self.revoked_at.is_none() && self.expires_at.is_none_or(|expiry| expiry > now)
    }

    fn scopes(&self) -> Vec<Scope> {
        let mut scopes = Vec::new();
        for (read, write) in self.areas.iter().map(|area| area.scopes()) {
            scopes.push(read);
            scopes.extend((self.scope >= KeyScope::Write).then_some(write));
        }
        scopes.extend((self.scope == KeyScope::Full).then_some(Scope::Manage));
        scopes.extend(
            (self.scope == KeyScope::Full && self.areas.contains(&Area::Plan)).then_some(Scope::ManagePlan),
        );
        scopes
    }
}

/// `which` is a condition on `key`.
pub(super) async fn authenticate(db: &dyn Database, which: Sql) -> Result<Option<Access>> {
    let query = sql!(format!(
        "SELECT json_array({}, json(key.doc), key.limiter, {}) FROM api_keys key
             JOIN users user ON user.id = key.workspace_id WHERE",
        users::JSON,
        super::policies_of("key.id, key.doc ->> 'createdWith'")
    ))
    .then(which);
    let found = db.load(query.optional::<(User, Key, String, _)>()).await?;
    Ok(found.filter(|(_, key, ..)| key.revoked_at.is_none()).and_then(|(user, key, limiter, policies)| {
        let (actor, scopes) = (if key.kind == Kind::Cli { Actor::Cli } else { Actor::Agent }, key.scopes());
        let credential = Credential { via: Via::Key, id: key.id, name: key.name };
        Some(user.through(credential, actor, scopes, limiter)?.until(key.expires_at).bound_by(policies))
    }))
}

pub fn all(workspace: &str) -> Query<Vec<Key>> {
    sql!("SELECT doc FROM api_keys WHERE workspace_id = ? ORDER BY id", workspace).all()
}

fn find<'a>(keys: &'a [Key], id: &str) -> Result<&'a Key> {
    keys.iter().find(|key| key.id == id).ok_or_else(|| Error::not_found("There is no key with that id."))
}

#[derive(Deserialize, JsonSchema)]
pub struct ListKeys {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Keys {
    pub keys: Vec<Key>,
}

impl ReadTool for ListKeys {
    const ABOUT: About =
        About::new(Scope::Manage, "list_keys", "API keys", "The account's keys, oldest first.");
    type Output = Keys;

    async fn run(self, cx: Context<'_>) -> Result<Keys> {
        Ok(Keys { keys: cx.load(all(cx.workspace)).await? })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateKey {
    name: Trimmed<1, 100>,
    kind: Option<Kind>,
    scope: Option<KeyScope>,
    areas: Option<List<Area, 2, 1>>,
    expires_at: Option<Instant>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewKey {
    #[serde(flatten)]
    pub about: Key,
    /// Shown this once.
    pub key: String,
}

impl CreateKey {
    fn describe(self, change: &Change) -> Result<Key> {
        let parent = change.caller.credential.as_ref();
        let kind = self.kind.unwrap_or(Kind::Agent);
        let scope = self.scope.unwrap_or(match (parent, kind) {
            (Some(_), _) => KeyScope::Read,
            (None, Kind::Agent) => KeyScope::Write,
            (None, Kind::Cli) => KeyScope::Full,
        });
        let areas = self.areas.map_or(vec![Area::Plan], |areas| distinct(areas.0));
        let expires_at = self.expires_at.map(Millis::from);
        if expires_at.is_some_and(|expiry| expiry <= change.now) {
            return Err(Error::invalid("`expiresAt` must be in the future."));
        }
        if parent.is_some() && scope == KeyScope::Full {
            return Err(Error::invalid("A key made by a key has the `scope` read or write."));
        }
        if kind == Kind::Cli && !change.caller.actor.is_owner() {
            return Err(Error::forbidden("An agent key cannot make a cli key."));
        }
        if !areas.iter().all(|area| change.caller.has(area.scopes().0)) {
            return Err(Error::forbidden("A key cannot reach `areas` that the key making it does not."));
        }
        Ok(Key {
            id: change.ids.next(),
            name: self.name.0,
            kind,
            scope,
            areas,
            created_at: change.now,
            expires_at: expires_at.into_iter().chain(parent.and(change.caller.expires_at)).min(),
            revoked_at: None,
            created_with: parent.map(|parent| parent.id.clone()),
        })
    }
}

impl ChangeTool for CreateKey {
    const ABOUT: About =
        About::new(Scope::Manage, "create_key", "Create API key", "Makes a key and shows it once.")
            .additive();
    type Output = NewKey;

    async fn run(self, change: &mut Change<'_>) -> Result<NewKey> {
        let keys = change.load(all(change.workspace)).await?;
        if keys.iter().filter(|key| key.is_live(change.now)).count() >= MOST_LIVE_KEYS {
            return Err(Error::invalid(format!(
                "An account has at most {MOST_LIVE_KEYS} keys. Revoke one first."
            )));
        }
        let about = self.describe(change)?;
        let key = secret::generate(PREFIX, change.ids.random());
        change.execute(sql!(
            "INSERT INTO api_keys (workspace_id, id, hash, doc, limiter) VALUES (?1, ?2, ?3, ?4,
               coalesce((SELECT limiter FROM api_keys WHERE workspace_id = ?1 AND id = ?5), ?2))",
            change.workspace,
            &about.id,
            secret::hash(&key),
            serde_json::to_string(&about)?,
            about.created_with.as_ref()
        ));
        change.record(Event::account("apiKey.create", None, Some(history::fields(&about)?)));
        Ok(NewKey { about, key })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevokeKey {
    key_id: Text<1, 64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevokedKey {
    id: String,
    revoked_at: Millis,
}

impl ChangeTool for RevokeKey {
    const ABOUT: About =
        About::new(Scope::Manage, "revoke_key", "Revoke API key", "Ends a key and the keys that it made.")
            .destructive();
    type Output = RevokedKey;

    async fn run(self, change: &mut Change<'_>) -> Result<RevokedKey> {
        let keys = change.load(all(change.workspace)).await?;
        let key = find(&keys, &self.key_id)?;
        let revoked = RevokedKey { id: key.id.clone(), revoked_at: key.revoked_at.unwrap_or(change.now) };
        if key.revoked_at.is_none() {
            // A key made by a key cannot make keys, so there is only one generation to end.
            change.execute(sql!(
                "UPDATE api_keys SET doc = json_set(doc, '$.revokedAt', CAST(?3 AS INTEGER))
                 WHERE workspace_id = ?1 AND ?2 IN (id, doc ->> 'createdWith') AND doc ->> 'revokedAt' IS NULL",
                change.workspace,
                &key.id,
                change.now
            ));
            change.record(Event::account("apiKey.revoke", None, Some(history::fields(&revoked)?)));
            users::restamp(change);
        }
        Ok(revoked)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResetLimit {
    /// A key's or a connection's.
    key_id: Text<1, 64>,
}

impl ChangeTool for ResetLimit {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "reset_limit",
        "Reset rate limit",
        "Starts a credential's counters afresh.",
    );
    type Output = ();

    async fn run(self, change: &mut Change<'_>) -> Result<()> {
        const TABLES: [&str; 2] = ["api_keys", "connections"];
        let workspace = change.workspace;
        let select = |table| {
            sql!(
                format!("SELECT json_quote(limiter) FROM {table} WHERE workspace_id = ? AND id = ?"),
                workspace,
                &self.key_id.0
            )
        };
        let limiter: Option<String> = change.load(Sql::union(TABLES.map(select)).optional()).await?;
        let limiter =
            limiter.ok_or_else(|| Error::not_found("There is no key or connection with that id."))?;
        // A new name is a new Limiter, so the old one need not be reached.
        let renamed = change.ids.next();
        for table in TABLES {
            change.execute(sql!(
                format!("UPDATE {table} SET limiter = ? WHERE workspace_id = ? AND limiter = ?"),
                &renamed,
                workspace,
                &limiter
            ));
        }
        users::restamp(change);
        Ok(())
    }
}

impl Replay for NewKey {
    type Memo = ();

    fn memo(&self) {}

    async fn replay((): (), _: Context<'_>) -> Result<Self> {
        Err(Error::conflict(
            "That key has been made already, and is not shown again. If it is lost, revoke it.",
        ))
    }
}
