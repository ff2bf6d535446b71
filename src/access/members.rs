//! Who belongs to a business. Callers remember their businesses, so every change here replaces stamps.

use serde_json::json;

use super::users;
use crate::kernel::business::Role;
use crate::kernel::history::{self, Fields};
use crate::kernel::prelude::*;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub user_id: String,
    pub name: String,
    pub role: Role,
}

pub fn all(business: &str) -> Query<Vec<Member>> {
    sql!(
        "SELECT json_array(user_id, name, role) FROM members CROSS JOIN users ON users.id = user_id
         WHERE workspace_id = ?",
        business
    )
    .all()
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
    change.execute(sql!(
        "UPDATE users SET stamp = ? WHERE id IN (SELECT user_id FROM members WHERE workspace_id = ?)",
        change.ids.next(),
        change.workspace
    ));
}
