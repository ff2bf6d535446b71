//! Who is calling, as far as a tool may know.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::{Millis, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Actor {
    /// The owner's console.
    App,
    /// The owner's own scripts.
    Cli,
    Agent,
}

impl Actor {
    pub fn is_owner(self) -> bool {
        self != Self::Agent
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::App => "app",
            Self::Cli => "cli",
            Self::Agent => "agent",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    PlanRead,
    PlanWrite,
    BooksRead,
    BooksWrite,
    /// Keys and the rest of the account.
    Manage,
}

impl Scope {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::PlanRead => "tasks:read",
            Self::PlanWrite => "tasks:write",
            Self::BooksRead => "mcp:read",
            Self::BooksWrite => "mcp:write",
            Self::Manage => "full",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caller {
    /// Also the id of the user's own workspace.
    pub user_id: String,
    pub actor: Actor,
    /// Absent for the console, the admin script and scheduled work.
    pub credential: Option<Credential>,
    pub scopes: Vec<Scope>,
    pub timezone: Zone,
    pub expires_at: Option<Millis>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credential {
    pub id: String,
    pub name: String,
}

impl Caller {
    pub fn has(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }

    pub fn name(&self) -> Option<&str> {
        self.credential.as_ref().map(|credential| credential.name.as_str())
    }

    /// `app`, `cli` or `agent: <name>`.
    pub fn by(&self) -> String {
        match (self.actor, self.name()) {
            (Actor::Agent, Some(name)) => format!("agent: {name}"),
            (actor, _) => actor.as_str().to_owned(),
        }
    }
}
