//! Users. Each has a workspace of their own, under the same id.

use super::Access;
use crate::kernel::db::Database;
use crate::kernel::ids::Ids;
use crate::kernel::prelude::*;

pub type UserName = Trimmed<1, 100>;

/// SQL for a `User`, from a row of `users` named `user`.
pub const JSON: &str = "json_object('id', user.id, 'name', user.name, 'timezone', user.timezone, \
                        'stamp', user.stamp, 'isOperator', json(iif(user.is_operator, 'true', 'false')))";

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct User {
    pub id: String,
    pub name: String,
    pub timezone: Zone,
    pub stamp: String,
    pub is_operator: bool,
}

impl User {
    /// The user acting in person, with every scope and no limit.
    pub fn in_person(self, actor: Actor) -> Access {
        let scopes =
            vec![Scope::PlanRead, Scope::PlanWrite, Scope::BooksRead, Scope::BooksWrite, Scope::Manage];
        let caller = Caller {
            user_id: self.id,
            actor,
            credential: None,
            scopes,
            timezone: self.timezone,
            expires_at: None,
        };
        Access { caller, stamp: self.stamp, limiter: None }
    }
}

fn select(condition: Sql) -> Query<Option<User>> {
    sql!(format!("SELECT {JSON} FROM users user WHERE")).then(condition).optional()
}

pub fn by_id(id: &str) -> Query<Option<User>> {
    select(sql!("id = ?", id))
}

pub fn operator() -> Query<Option<User>> {
    select(sql!("is_operator = 1"))
}

/// Creates a user and their workspace. The first user is the operator.
pub async fn create(
    db: &dyn Database,
    ids: &Ids<'_>,
    now: Millis,
    name: &UserName,
    zone: Zone,
) -> Result<String> {
    let id = ids.next();
    let workspace = sql!("INSERT INTO workspaces (id, version) VALUES (?, ?)", &id, ids.next());
    let user = sql!(
        "INSERT INTO users (id, name, is_operator, timezone, stamp, created_at)
         VALUES (?, ?, NOT EXISTS (SELECT 1 FROM users), ?, ?, ?)",
        &id,
        &name.0,
        zone.to_string(),
        ids.next(),
        now
    );
    db.batch(&[workspace, user]).await?;
    Ok(id)
}

/// Makes every isolate read the caller's user afresh, from the very next request.
pub fn restamp(change: &mut Change) {
    change.execute(sql!(
        "UPDATE users SET stamp = ? WHERE id = ?",
        change.ids.next(),
        &change.caller.user_id
    ));
}

pub fn set_timezone(change: &mut Change, zone: Zone) {
    change.execute(sql!(
        "UPDATE users SET timezone = ? WHERE id = ?",
        zone.to_string(),
        &change.caller.user_id
    ));
    restamp(change);
}
