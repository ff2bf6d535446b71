//! A connection is one consent of one user to one client.

use super::tokens::{self, Kind, Terms};
use super::{Redirect, Scopes};
use crate::access::users::{self, Removed};
use crate::access::{Gate, forget_expired};
use crate::kernel::prelude::*;

/// What a client asks for, once its request has been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ask {
    pub client_id: String,
    pub client_name: String,
    pub redirect: Redirect,
    /// The boxes that the user is shown.
    pub scopes: Scopes,
    /// The MCP path that the tokens will be for.
    pub audience: String,
    pub challenge: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub id: String,
    pub name: String,
    pub client_id: String,
    pub destination: String,
    pub scopes: Scopes,
    pub created_at: Millis,
}

/// What a user allows.
#[derive(Default, Serialize, Deserialize)]
pub struct Consent {
    /// Without any power in them, it is a refusal.
    pub scopes: Scopes,
    /// The tools that the app must ask before using.
    pub asks_before: Vec<String>,
}

/// Those in use, newest first, each with when it was last used, and 1 if it may be sent to an approval's page.
pub fn all(cx: Context) -> Query<Vec<(Connection, Millis, u8)>> {
    sql!(
        "SELECT json_array(json(doc), last_used_at, elicits) FROM connections
         WHERE workspace_id = ? AND last_used_at IS NOT NULL AND expires_at > ? ORDER BY id DESC",
        cx.workspace,
        cx.now
    )
    .all()
}

/// An authorization code, and the statements that store it with its connection.
pub(super) fn open(gate: &Gate, user_id: &str, ask: &Ask, consent: Consent) -> (String, Vec<Sql>) {
    let Consent { scopes, asks_before } = consent;
    let connection = Connection {
        id: gate.ids.next(),
        name: ask.client_name.clone(),
        client_id: ask.client_id.clone(),
        destination: ask.redirect.destination(),
        scopes: scopes.clone(),
        created_at: gate.now,
    };
    let terms = Terms {
        scopes,
        audience: ask.audience.clone(),
        challenge: Some(ask.challenge.clone()),
        redirect: Some(ask.redirect.as_str().into()),
    };
    let (code, token) = tokens::issue(gate, user_id, &connection.id, Kind::Code, &terms);
    let insert = sql!(
        "INSERT INTO connections VALUES (?, ?, ?, NULL, ?, 1, ?)",
        user_id,
        &connection.id,
        &connection.id,
        gate.now + Kind::Code.lifetime(),
        serde_json::json!(connection).to_string()
    );
    // An app that connects again, as it must for a wider scope, is still bound by the owner's rules for it.
    let inherit = sql!(
        "INSERT INTO policies SELECT workspace_id, ?1, tool, rule, updated_at FROM policies WHERE workspace_id = ?2
           AND credential_id = (SELECT max(id) FROM connections WHERE workspace_id = ?2 AND doc ->> 'clientId' = ?3)",
        &connection.id,
        user_id,
        &ask.client_id
    );
    // A rule on one tool stands in for `*`, so none is added where that would weaken a denial.
    let ask_first = sql!(
        "INSERT INTO policies SELECT ?2, ?1, value, 'ask', ?4 FROM json_each(?3) WHERE NOT EXISTS
           (SELECT 1 FROM policies WHERE workspace_id = ?2 AND credential_id = ?1 AND tool = '*' AND rule = 'deny')
         ON CONFLICT DO UPDATE SET rule = 'ask' WHERE rule = 'allow'",
        &connection.id,
        user_id,
        Param::list(asks_before),
        gate.now
    );
    (
        code,
        [inherit, ask_first]
            .into_iter()
            .chain(forget_expired(user_id, gate.now))
            .chain([insert, token])
            .collect(),
    )
}

/// Records a consent and gives its code, unless the user's API access is off.
pub async fn grant(gate: &Gate<'_>, user_id: &str, ask: &Ask, consent: Consent) -> Result<Option<String>> {
    let (code, statements) = open(gate, user_id, ask, consent);
    let allowed = sql!("SELECT 1 FROM users WHERE id = ? AND api_access", user_id);
    Ok(gate.commit_if(allowed, statements).await?.then_some(code))
}

#[derive(Deserialize, JsonSchema)]
pub struct RevokeConnection {
    id: Text<1, 64>,
}

impl ChangeTool for RevokeConnection {
    const ABOUT: About = About::new(
        Scope::Manage,
        "revoke_connection",
        "Revoke connected app",
        "Stops all of a connection's tokens at once.",
    )
    .destructive();
    type Output = Removed;

    async fn run(self, change: &mut Change<'_>) -> Result<Removed> {
        users::remove(change, "connections", "connected app", self.id.0).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SetElicitation {
    id: Text<1, 64>,
    allowed: bool,
}

impl ChangeTool for SetElicitation {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "set_elicitation",
        "Set approval prompts",
        "Stops asking an app to open approvals' pages, for one that offers to and then hangs.",
    );
    type Output = Self;

    async fn run(self, change: &mut Change<'_>) -> Result<Self> {
        change.execute(sql!(
            "UPDATE connections SET elicits = ? WHERE workspace_id = ? AND id = ?",
            self.allowed,
            change.workspace,
            &self.id.0
        ));
        users::restamp(change);
        Ok(self)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListConnections {}

#[derive(Serialize, JsonSchema)]
pub struct Grants {
    grants: Vec<Grant>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Grant {
    #[serde(flatten)]
    connection: Connection,
    last_used_at: Millis,
}

impl ReadTool for ListConnections {
    const ABOUT: About = About::new(
        Scope::Manage,
        "list_connections",
        "Connected apps",
        "The apps that have been granted access, newest first.",
    );
    type Output = Grants;

    async fn run(self, cx: Context<'_>) -> Result<Grants> {
        let apps = cx.load(all(cx)).await?.into_iter();
        Ok(Grants {
            grants: apps.map(|(connection, last_used_at, _)| Grant { connection, last_used_at }).collect(),
        })
    }
}
