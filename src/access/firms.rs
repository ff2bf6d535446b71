//! Firms: people who have a role in each of several businesses. Callers remember their firms, so every change here
//! replaces the stamps of all the firm's people.

use serde_json::json;

use super::members::Member;
use super::users;
use crate::kernel::business::Role;
use crate::kernel::history::{self, Fields};
use crate::kernel::prelude::*;

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Firm {
    pub id: String,
    pub name: String,
    pub members: Vec<Member>,
}

/// A firm, as one of its clients sees it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Engaged {
    #[serde(flatten)]
    pub firm: Firm,
    /// The user who let it in. Its access lasts while they are an admin of the business.
    pub granted_by: String,
}

/// SQL for the fields of a `Firm`, from a row of `firms`.
const FIELDS: &str = "'id', firms.id, 'name', firms.name, 'members', json((
    SELECT json_group_array(json_array(user_id, users.name, role))
    FROM firm_members CROSS JOIN users ON users.id = user_id WHERE firm_id = firms.id))";

pub fn by_id(id: &str) -> Query<Firm> {
    sql!(format!("SELECT json_object({FIELDS}) FROM firms WHERE id = ?"), id).one()
}

pub fn of_client(business: &str) -> Query<Vec<Engaged>> {
    let text = format!(
        "SELECT json_object({FIELDS}, 'granted_by', granted_by)
         FROM firm_clients CROSS JOIN firms ON firms.id = firm_clients.firm_id WHERE workspace_id = ?"
    );
    sql!(text, business).all()
}

/// A query for the ids of its people.
pub fn people(firm: &str) -> Sql {
    sql!("SELECT user_id FROM firm_members WHERE firm_id = ?", firm)
}

impl Firm {
    pub fn role_of(&self, user_id: &str) -> Option<Role> {
        self.members.iter().find(|member| member.user_id == user_id).map(|member| member.role)
    }

    /// As `Ann (admin), Bo (viewer)`.
    pub fn people_in_words(&self) -> String {
        let each = self.members.iter().map(|member| format!("{} ({})", member.name, member.role.as_str()));
        each.collect::<Vec<_>>().join(", ")
    }

    /// Its place in a business, for the audit trail.
    pub fn standing(&self, has_access: bool) -> Result<Fields> {
        let access = if has_access { self.people_in_words() } else { "none".into() };
        history::fields(json!({ "firm_id": self.id, "name": self.name, "access": access }))
    }

    /// Stores its name and its people, and has those whom it had and those whom it has read afresh.
    pub fn save(&self, change: &mut Change) {
        users::restamp_each(change, people(&self.id));
        change.execute(sql!("INSERT OR REPLACE INTO firms VALUES (?, ?)", &self.id, &self.name));
        change.execute(sql!("DELETE FROM firm_members WHERE firm_id = ?", &self.id));
        change.execute(sql!(
            "INSERT INTO firm_members SELECT ?, value ->> 0, value ->> 1 FROM json_each(?)",
            &self.id,
            Param::list(self.members.iter().map(|member| json!([member.user_id, member.role])))
        ));
        users::restamp_each(change, people(&self.id));
    }

    /// On the word of the caller, who must be an admin of each in their own right.
    pub fn take_on(&self, change: &mut Change, businesses: &[&str]) {
        change.execute(sql!(
            "INSERT INTO firm_clients SELECT ?, value, ? FROM json_each(?)",
            &self.id,
            &change.caller.user_id,
            Param::list(businesses.to_vec())
        ));
        users::restamp_each(change, people(&self.id));
    }

    pub fn part_from(&self, change: &mut Change, businesses: &[&str]) {
        change.execute(sql!(
            "DELETE FROM firm_clients WHERE firm_id = ? AND workspace_id IN (SELECT value FROM json_each(?))",
            &self.id,
            Param::list(businesses.to_vec())
        ));
        users::restamp_each(change, people(&self.id));
    }
}
