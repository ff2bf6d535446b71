//! Codes and tokens: exchanging, rotating and revoking them.

use super::connections::Connection;
use super::{Refusal, Scopes};
use crate::access::users::{self, User};
use crate::access::{Access, Gate};
use crate::kernel::caller::{Credential, Via};
use crate::kernel::db::Database;
use crate::kernel::oversight::Policy;
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub const ACCESS_PREFIX: &str = "dbat_";

/// How long a spent refresh token goes on working, for a client's processes that refresh together.
const GRACE: Millis = MINUTE;

named_enum! {
    pub enum Kind { Code = "code", Access = "access", Refresh = "refresh" }
}

impl Kind {
    pub const fn lifetime(self) -> Millis {
        match self {
            Self::Code => 5 * MINUTE,
            Self::Access => HOUR,
            Self::Refresh => 60 * DAY,
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Code => "dbac_",
            Self::Access => ACCESS_PREFIX,
            Self::Refresh => "dbrt_",
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Terms {
    pub scopes: Scopes,
    pub audience: String,
    /// These two are a code's.
    pub challenge: Option<String>,
    pub redirect: Option<String>,
}

/// A secret, and the statement that stores it.
pub(super) fn issue(
    gate: &Gate,
    user_id: &str,
    connection_id: &str,
    kind: Kind,
    terms: &Terms,
) -> (String, Sql) {
    let token = gate.secret(kind.prefix());
    let insert = sql!(
        "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, NULL)",
        secret::hash(&token),
        user_id,
        connection_id,
        kind.as_str(),
        serde_json::json!(terms).to_string(),
        gate.now + kind.lifetime()
    );
    (token, insert)
}

#[derive(Deserialize)]
struct Held {
    hash: String,
    kind: Kind,
    terms: Terms,
    expires_at: Millis,
    spent_at: Option<Millis>,
    connection: Connection,
    limiter: String,
    user: User,
    elicits: u8,
    policies: Vec<Policy>,
}

fn select(hash: &str) -> Sql {
    select_where(sql!("hash = ?", hash))
}

fn select_where(which: Sql) -> Sql {
    sql!(
        format!(
            "SELECT json_array(hash, kind, json(token.doc), token.expires_at, spent_at, json(app.doc), limiter, {}, elicits, {})
             FROM tokens token JOIN connections app ON app.workspace_id = token.workspace_id AND app.id = connection_id
             JOIN users user ON user.id = token.workspace_id WHERE",
            users::JSON,
            crate::access::policies_of("app.id")
        )
    )
    .then(which)
}

/// Also notes the connection's use, at most once a minute.
pub(in crate::access) async fn authenticate(
    db: &dyn Database,
    hash: &str,
    now: Millis,
) -> Result<Option<Access>> {
    let used = sql!(
        "UPDATE connections SET last_used_at = ?1 WHERE last_used_at < ?2
           AND (workspace_id, id) = (SELECT workspace_id, connection_id FROM tokens WHERE hash = ?3 AND expires_at > ?1)",
        now,
        now - MINUTE,
        hash
    );
    let row = db.batch(&[used, select(hash)]).await?.results.into_iter().flatten().next();
    let held = row.map(|row| serde_json::from_str::<Held>(&row)).transpose()?;
    Ok(held.filter(|held| held.kind == Kind::Access).and_then(Held::access))
}

/// A connection, by the token of it that lasts longest.
pub(in crate::access) async fn of_connection(
    db: &dyn Database,
    user_id: &str,
    id: &str,
) -> Result<Option<Access>> {
    let last = sql!(
        "token.workspace_id = ? AND connection_id = ? AND spent_at IS NULL ORDER BY token.expires_at DESC",
        user_id,
        id
    );
    Ok(db.load(select_where(last).limit(1).optional()).await?.and_then(Held::access))
}

impl Held {
    fn access(self) -> Option<Access> {
        let credential =
            Credential { via: Via::Connection, id: self.connection.id, name: self.connection.name };
        let access = self.user.through(credential, Actor::Agent, self.terms.scopes.powers(), self.limiter)?;
        Some(Access {
            audience: Some(self.terms.audience),
            elicits: self.elicits == 1,
            ..access.until(Some(self.expires_at)).bound_by(self.policies)
        })
    }
}

/// Whether a token for one MCP path works at another. The one for `/mcp` covers every profile.
pub fn covers(audience: &str, path: &str) -> bool {
    audience == path || audience == "/mcp"
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Issued {
    access_token: String,
    token_type: &'static str,
    expires_in: i64,
    scope: String,
    refresh_token: Option<String>,
}

/// A request at the token endpoint, from a client that has been authenticated.
pub struct Exchange<'a> {
    pub gate: &'a Gate<'a>,
    pub client_id: &'a str,
    /// The MCP path that it names as its resource.
    pub audience: Option<String>,
}

fn invalid_grant(description: &str) -> Refusal {
    Refusal::new("invalid_grant", description)
}

impl Exchange<'_> {
    pub async fn redeem(
        &self,
        code: &str,
        verifier: &str,
        redirect: Option<&str>,
    ) -> Result<Issued, Refusal> {
        let held = self.find(code, Kind::Code).await?;
        if held.terms.challenge != Some(secret::hash(verifier)) {
            return Err(invalid_grant("code_verifier does not match the code_challenge."));
        }
        // OAuth 2.1 lets a client leave it out, since PKCE already binds the code.
        if redirect.is_some_and(|uri| Some(uri) != held.terms.redirect.as_deref()) {
            return Err(invalid_grant("redirect_uri is not the one that the code was issued for."));
        }
        self.spend(held, None, sql!("spent_at IS NULL")).await
    }

    pub async fn refresh(&self, token: &str, scopes: Option<Scopes>) -> Result<Issued, Refusal> {
        let held = self.find(token, Kind::Refresh).await?;
        // Clients repeat what they first asked for, some of which may never have been granted.
        let scopes =
            scopes.map(|asked| held.terms.scopes.keeping(|name| asked.has(name) || name == Scopes::OFFLINE));
        if scopes.as_ref().is_some_and(|kept| kept.powers().is_empty()) {
            return Err(Refusal::new(
                "invalid_scope",
                format!("scope must name some of {}.", held.terms.scopes),
            ));
        }
        self.spend(held, scopes, sql!("spent_at IS NULL OR spent_at >= ?", self.gate.now - GRACE)).await
    }

    async fn find(&self, secret: &str, kind: Kind) -> Result<Held, Refusal> {
        let held = self.gate.db.load(select(&secret::hash(secret)).optional::<Held>()).await?;
        // A spent one stays recognisable after it expires, so that its replay is still answered.
        let is_usable = |held: &Held| held.expires_at > self.gate.now || held.spent_at.is_some();
        match held.filter(|held| {
            held.kind == kind && held.connection.client_id == self.client_id && is_usable(held)
        }) {
            None => Err(invalid_grant("It is unknown, expired, revoked or another client's. Connect again.")),
            Some(held) if !held.user.api_access => {
                Err(invalid_grant("This account's API access is turned off."))
            }
            Some(held) => Ok(held),
        }
    }

    /// Issues the next tokens if the held one is `unspent`. If not, someone has a copy, and the connection ends.
    async fn spend(&self, held: Held, scopes: Option<Scopes>, unspent: Sql) -> Result<Issued, Refusal> {
        let (gate, user_id, connection_id) = (self.gate, &held.user.id, &held.connection.id);
        let granted = Terms { challenge: None, redirect: None, ..held.terms.clone() };
        let audience = self.audience.clone().unwrap_or(granted.audience.clone());
        if !covers(&granted.audience, &audience) {
            return Err(Refusal::new("invalid_target", "resource is not the one that was authorized."));
        }
        let terms = Terms { scopes: scopes.unwrap_or(granted.scopes.clone()), audience, ..granted.clone() };
        let (access_token, access) = issue(gate, user_id, connection_id, Kind::Access, &terms);
        let stays = granted.scopes.has(Scopes::OFFLINE);
        let (refresh_token, refresh) =
            stays.then(|| issue(gate, user_id, connection_id, Kind::Refresh, &granted)).unzip();
        let lasts_until = gate.now + if stays { Kind::Refresh } else { Kind::Access }.lifetime();
        let statements = [
            sql!(
                "DELETE FROM tokens WHERE workspace_id = ? AND connection_id = ? AND expires_at <= ?",
                user_id,
                connection_id,
                gate.now
            ),
            sql!("UPDATE tokens SET spent_at = ? WHERE hash = ? AND spent_at IS NULL", gate.now, &held.hash),
            sql!(
                "UPDATE connections SET last_used_at = ?, expires_at = ? WHERE workspace_id = ? AND id = ?",
                gate.now,
                lasts_until,
                user_id,
                connection_id
            ),
            access,
        ];
        let premise = sql!("SELECT 1 FROM tokens WHERE hash = ?", &held.hash).and([unspent]);
        if !gate.commit_if(premise, statements.into_iter().chain(refresh)).await? {
            held.end_connection(gate).await?;
            return Err(invalid_grant(
                "It has been used before, so the connection was ended. Connect again.",
            ));
        }
        let (expires_in, scope) = (Kind::Access.lifetime() / 1000, terms.scopes.to_string());
        Ok(Issued { access_token, token_type: "Bearer", expires_in, scope, refresh_token })
    }

    /// A refresh token takes its connection with it. Another client's token is left alone.
    pub async fn revoke(&self, token: &str) -> Result<()> {
        let held = self.gate.db.load(select(&secret::hash(token)).optional::<Held>()).await?;
        match held.filter(|held| held.connection.client_id == self.client_id) {
            Some(held) if held.kind == Kind::Access => {
                held.end(self.gate, sql!("DELETE FROM tokens WHERE hash = ?", &held.hash)).await
            }
            Some(held) => held.end_connection(self.gate).await,
            None => Ok(()),
        }
    }
}

impl Held {
    async fn end_connection(&self, gate: &Gate<'_>) -> Result<()> {
        self.end(
            gate,
            sql!(
                "DELETE FROM connections WHERE workspace_id = ? AND id = ?",
                &self.user.id,
                &self.connection.id
            ),
        )
        .await
    }

    async fn end(&self, gate: &Gate<'_>, deletion: Sql) -> Result<()> {
        gate.db.batch(&[deletion, users::restamping(&self.user.id, gate.ids.next())]).await?;
        Ok(())
    }
}
