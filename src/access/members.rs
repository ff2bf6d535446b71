//! Who belongs to a business. Callers remember their businesses, so every change here replaces stamps.

use serde_json::json;

use super::users;
use crate::kernel::business::Role;
use crate::kernel::history::{self, Fields};
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub user_id: String,
    pub name: String,
    pub role: Role,
}

/// Those who have a role of their own there.
pub fn all(business: &str) -> Query<Vec<Member>> {
    sql!(
        "SELECT json_array(user_id, name, role) FROM members CROSS JOIN users ON users.id = user_id
         WHERE workspace_id = ?",
        business
    )
    .all()
}

/// A query for the `user_id` of all who reach a business, through a firm too.
pub fn everyone(business: &str) -> Sql {
    sql!(
        "SELECT user_id FROM members WHERE workspace_id = ?
         UNION SELECT user_id FROM firm_clients CROSS JOIN firm_members USING (firm_id) WHERE workspace_id = ?",
        business,
        business
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NewRole {
    Viewer,
    Member,
    Admin,
    None,
}

impl NewRole {
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Viewer => Some(Role::Viewer),
            Self::Member => Some(Role::Member),
            Self::Admin => Some(Role::Admin),
            Self::None => None,
        }
    }
}

/// A user, as a call names them: by id, or by their exact name.
#[derive(Clone, Copy)]
pub struct Person<'a>(pub &'a str);

impl Person<'_> {
    pub fn is(self, id: &str, name: &str) -> bool {
        self.0 == id || self.0.eq_ignore_ascii_case(name)
    }

    /// The id and the name of each user who may be meant.
    pub fn candidates(self) -> Query<Vec<(String, String)>> {
        sql!("SELECT json_array(id, name) FROM users WHERE id = ? OR name = ? COLLATE NOCASE", self.0, self.0)
            .all()
    }

    pub fn pick(candidates: Vec<(String, String)>) -> Result<(String, String)> {
        match <[_; 1]>::try_from(candidates) {
            Ok([user]) => Ok(user),
            Err(users) if users.is_empty() => {
                Err(Error::not_found("No user of this Daybook has that id or name.")
                    .fix("Invite them from a business's settings in the console."))
            }
            Err(_) => Err(Error::invalid("Several users have that name.").fix("Ask them for their user id.")),
        }
    }

    /// SQL for their id: that of a user of this name among those whose ids are selected, or else what was given.
    pub fn id_among(self, ids: Sql) -> Sql {
        sql!("coalesce((SELECT id FROM users WHERE name = ? COLLATE NOCASE AND id IN", self.0)
            .then(ids.nested())
            .then(sql!("), ?)", self.0))
    }
}

/// Gives a user a role among the people of a business or a firm, or removes them. Says what role they had.
pub fn assign(
    members: &mut Vec<Member>,
    (user_id, name): (String, String),
    role: Option<Role>,
    place: &str,
) -> Result<Option<Role>> {
    let before = members.iter().find(|member| member.user_id == user_id).map(|member| member.role);
    if before != role {
        members.retain(|member| member.user_id != user_id);
        members.extend(role.map(|role| Member { user_id, name, role }));
    }
    if !members.iter().any(|member| member.role == Role::Admin) {
        let refusal = Reason::InvalidState.error(format!("A {place} needs an admin."));
        return Err(refusal.fix("Make someone else admin first."));
    }
    Ok(before)
}

/// Without a role, the user leaves the business. Only an admin's invitations stand.
pub fn setting(business: &str, user_id: &str, role: Option<Role>, stamp: String) -> Vec<Sql> {
    let membership = match role {
        Some(role) => {
            sql!("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", business, user_id, role.as_str())
        }
        None => sql!("DELETE FROM members WHERE workspace_id = ? AND user_id = ?", business, user_id),
    };
    let invitations = (role != Some(Role::Admin))
        .then(|| sql!("DELETE FROM links WHERE workspace_id = ? AND business_id = ?", user_id, business));
    [membership, users::restamping(user_id, stamp)].into_iter().chain(invitations).collect()
}

/// A user's place in a business, for its audit trail.
pub fn standing(user_id: &str, role: Option<Role>) -> Result<Fields> {
    history::fields(json!({ "user_id": user_id, "role": role.map_or("none", Role::as_str) }))
}

/// For a change to anything in a `Membership`.
pub fn restamp_all(change: &mut Change) {
    users::restamp_each(change, everyone(change.workspace));
}
