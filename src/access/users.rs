//! Users. Each has a workspace of their own, under the same id.

use super::{Access, Gate};
use crate::kernel::business::{Membership, Seat};
use crate::kernel::caller::{Credential, Listener};
use crate::kernel::oversight::Pause;
use crate::kernel::prelude::*;

pub type UserName = Trimmed<1, 100>;

/// SQL for a `User`, from a row of `users` named `user`.
pub const JSON: &str = "json_object('id', user.id, 'name', user.name, 'timezone', user.timezone, \
                        'stamp', user.stamp, 'pause', json(user.pause), 'standingApprovals', json(user.standing_approvals), \
    'businesses', json((SELECT json_group_array(json(doc)) FROM memberships WHERE user_id = user.id)), \
    'firms', json((SELECT json_group_array(json_array(firms.id, firms.name, role, json((SELECT json_group_array(workspace_id) \
        FROM firm_clients WHERE firm_id = firms.id)))) FROM firm_members CROSS JOIN firms ON firms.id = firm_id WHERE user_id = user.id)), \
    'listeners', json((SELECT json_group_array(json_array(listeners.id, listeners.doc -> 'events')) FROM listeners \
        WHERE listeners.workspace_id = user.id AND listeners.doc ->> 'enabled')), 'isOperator', json(iif(user.is_operator, 'true', 'false')), \
                        'apiAccess', json(iif(user.api_access, 'true', 'false')))";

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct User {
    pub id: String,
    pub name: String,
    pub timezone: Zone,
    pub stamp: String,
    pub is_operator: bool,
    pub api_access: bool,
    pause: Option<Pause>,
    listeners: Vec<Listener>,
    businesses: Vec<Membership>,
    firms: Vec<Seat>,
    standing_approvals: Vec<String>,
}

impl User {
    /// The user acting in person, with every scope that they can have and no limit.
    pub fn in_person(self, actor: Actor) -> Access {
        let scopes =
            Scope::ALL.iter().copied().filter(|scope| *scope != Scope::Operate || self.is_operator).collect();
        self.access(actor, None, scopes)
    }

    /// The user through a key or a connection, unless the operator has turned those off.
    pub(super) fn through(
        self,
        credential: Credential,
        actor: Actor,
        scopes: Vec<Scope>,
        limiter: String,
    ) -> Option<Access> {
        self.api_access
            .then(|| Access { limiter: Some(limiter), ..self.access(actor, Some(credential), scopes) })
    }

    fn access(self, actor: Actor, credential: Option<Credential>, scopes: Vec<Scope>) -> Access {
        let Self { id: user_id, name: user_name, timezone, stamp, api_access, pause, listeners, .. } = self;
        let caller = Caller {
            user_id,
            user_name,
            api_access,
            actor,
            credential,
            scopes,
            timezone,
            expires_at: None,
            pause,
            policies: Vec::new(),
            listeners,
            businesses: self.businesses,
            firms: self.firms,
            standing_approvals: self.standing_approvals,
        };
        Access { caller, stamp, limiter: None, audience: None, elicits: true }
    }
}

pub(super) fn select(condition: Sql) -> Sql {
    sql!(format!("SELECT {JSON} FROM users user WHERE")).then(condition)
}

pub fn by_id(id: &str) -> Query<Option<User>> {
    select(sql!("id = ?", id)).optional()
}

/// Whom a workspace's scheduled work is done as: its user, or an admin of its business.
pub fn keeper_of(workspace: &str) -> Query<Option<User>> {
    let admin = "SELECT user_id FROM members WHERE workspace_id = ? AND role = 'admin'";
    select(sql!(format!("id = coalesce(({admin}), ?)"), workspace, workspace)).optional()
}

pub fn operator() -> Query<Option<User>> {
    select(sql!("is_operator = 1")).optional()
}

/// A new user's id, and the statements that create them and their workspace. The first is the operator.
pub fn create(gate: &Gate, name: &UserName, zone: Zone) -> (String, [Sql; 2]) {
    let id = gate.ids.next();
    let workspace = sql!("INSERT INTO workspaces (id, version) VALUES (?, ?)", &id, gate.ids.next());
    let user = sql!(
        "INSERT INTO users (id, name, is_operator, timezone, stamp, created_at)
         VALUES (?, ?, NOT EXISTS (SELECT 1 FROM users), ?, ?, ?)",
        &id,
        &name.0,
        zone.to_string(),
        gate.ids.next(),
        gate.now
    );
    (id, [workspace, user])
}

/// Makes every isolate read the user afresh, from the very next request.
pub(super) fn restamping(user_id: &str, stamp: String) -> Sql {
    sql!("UPDATE users SET stamp = ? WHERE id = ?", stamp, user_id)
}

/// The same for each user whose id a query selects.
pub fn restamp_each(change: &mut Change, ids: Sql) {
    change.execute(sql!("UPDATE users SET stamp = ? WHERE id IN", change.ids.next()).then(ids.nested()));
}

pub fn restamp(change: &mut Change) {
    change.execute(restamping(&change.caller.user_id, change.ids.next()));
}

pub fn set_timezone(change: &mut Change, zone: Zone) {
    change.execute(sql!(
        "UPDATE users SET timezone = ? WHERE id = ?",
        zone.to_string(),
        &change.caller.user_id
    ));
    restamp(change);
}

/// A record of the account, named by its id.
#[derive(Serialize, JsonSchema)]
pub struct Removed {
    pub id: String,
}

/// Deletes one of the caller's own rows, with effect from the next request.
pub(super) async fn remove(
    change: &mut Change<'_>,
    table: &'static str,
    what: &str,
    id: String,
) -> Result<Removed> {
    let row = sql!(format!("FROM {table} WHERE workspace_id = ? AND id = ?"), change.workspace, &id);
    if !change.load(sql!("SELECT 1").then(row.clone()).exists()).await? {
        return Err(Error::not_found(format!("There is no such {what}. It may have ended already.")));
    }
    change.execute(sql!("DELETE").then(row));
    restamp(change);
    Ok(Removed { id })
}
