//! Who is calling, as far as a tool may know.

use serde::{Deserialize, Serialize};

use super::business::{Membership, Seat};
use super::error::{Code, Error, Result};
use super::oversight::{Pause, Policy};
use super::teaching::Reason;
use super::values::{Millis, Zone};
use crate::named_enum;

named_enum! {
    /// The owner's console, the owner's own scripts, or an agent.
    pub enum Actor { App = "app", Cli = "cli", Agent = "agent" }
}

impl Actor {
    pub fn is_owner(self) -> bool {
        self != Self::Agent
    }
}

named_enum! {
    /// `Manage` covers keys and connected apps, and `ManagePlan` webhooks, the feed and imports.
    /// No key or token has the last two: signing in, and other users.
    pub enum Scope {
        PlanRead = "tasks:read", PlanWrite = "tasks:write", BooksRead = "mcp:read", BooksWrite = "mcp:write",
        Manage = "full", ManagePlan = "full, with the area plan", InPerson = "console", Operate = "operator",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caller {
    /// Also the id of the user's own workspace.
    pub user_id: String,
    pub user_name: String,
    /// Whether the operator lets this user have keys and connections.
    pub api_access: bool,
    pub actor: Actor,
    /// Absent for the console, the admin script and scheduled work.
    pub credential: Option<Credential>,
    pub scopes: Vec<Scope>,
    pub timezone: Zone,
    pub expires_at: Option<Millis>,
    /// Set while the user's agents are paused.
    pub pause: Option<Pause>,
    pub policies: Vec<Policy>,
    /// Those of the user's that are enabled.
    pub listeners: Vec<Listener>,
    pub businesses: Vec<Membership>,
    pub firms: Vec<Seat>,
    /// The tools that the user no longer wants to confirm.
    pub standing_approvals: Vec<String>,
}

/// A webhook or a browser, and the kinds of message that it takes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listener {
    pub id: String,
    pub topics: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credential {
    pub via: Via,
    pub id: String,
    pub name: String,
}

named_enum! {
    pub enum Via { Key = "key", Connection = "connection" }
}

/// Who made a call, for work that goes on after it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Principal {
    pub user_id: String,
    pub actor: Actor,
    pub credential: Option<(Via, String)>,
}

impl Principal {
    pub fn of(caller: &Caller) -> Self {
        let credential = caller.credential.as_ref().map(|it| (it.via, it.id.clone()));
        Self { user_id: caller.user_id.clone(), actor: caller.actor, credential }
    }
}

impl Caller {
    pub fn refuse_if_paused(&self) -> Result<()> {
        let Some(pause) = self.pause.as_ref().filter(|_| !self.actor.is_owner()) else { return Ok(()) };
        let reason = pause.reason.as_ref().map(|reason| format!(" The reason: {reason}")).unwrap_or_default();
        Err(Error::new(
            Code::AgentsPaused,
            format!("The owner has paused agents' changes. You can still read.{reason}"),
        ))
    }

    pub fn has(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }

    pub fn require(&self, scope: Scope, what: &str) -> Result<()> {
        let lacking = || {
            let is_write = matches!(scope, Scope::PlanWrite | Scope::BooksWrite);
            Error::new(Code::InsufficientScope, format!("{what} needs the scope {}.", scope.as_str()))
                .because(if is_write { Reason::MissingScopeWrite } else { Reason::MissingScopeRead })
        };
        self.has(scope).then_some(()).ok_or_else(lacking)
    }

    /// Whether the two have the same scopes, and the same roles in the same businesses.
    pub fn has_the_reach_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|caller| caller.businesses.iter().map(|it| (&it.id, it.role)));
        self.scopes == other.scopes && own.eq(others)
    }

    pub fn credential_id(&self) -> Option<&str> {
        self.credential.as_ref().map(|credential| credential.id.as_str())
    }

    pub fn name(&self) -> Option<&str> {
        self.credential.as_ref().map(|credential| credential.name.as_str())
    }

    pub fn listeners_to(&self, topic: &str) -> Vec<&str> {
        let listening =
            self.listeners.iter().filter(|listener| listener.topics.iter().any(|known| known == topic));
        listening.map(|listener| listener.id.as_str()).collect()
    }

    /// `app`, `cli` or `agent: <name>`.
    pub fn by(&self) -> String {
        match (self.actor, self.name()) {
            (Actor::Agent, Some(name)) => format!("agent: {name}"),
            (actor, _) => actor.as_str().to_owned(),
        }
    }
}
