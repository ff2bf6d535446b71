//! Browsers that are signed in.

use super::users::{self, Removed, User};
use super::{Access, Gate, links};
use crate::kernel::db::Database;
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub const LIFETIME: Millis = 60 * DAY;

#[derive(Deserialize)]
pub struct SignedIn {
    pub id: String,
    pub device: String,
    pub created_at: Millis,
    hash: String,
}

impl SignedIn {
    pub fn has_cookie(&self, cookie: &str) -> bool {
        self.hash == secret::hash(cookie)
    }
}

pub fn all(cx: Context) -> Query<Vec<SignedIn>> {
    sql!(
        "SELECT json_array(id, device, created_at, hash) FROM sessions
         WHERE workspace_id = ? AND expires_at > ? ORDER BY id DESC LIMIT 50",
        cx.workspace,
        cx.now
    )
    .all()
}

/// A new session's cookie, and the statement that stores it.
pub(super) fn start(gate: &Gate, user_id: &str, device: &str) -> (String, Sql) {
    let cookie = gate.secret("");
    let (id, hash) = (gate.ids.next(), secret::hash(&cookie));
    (
        cookie,
        sql!(
            "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?)",
            user_id,
            id,
            hash,
            device,
            gate.now,
            gate.now + LIFETIME
        ),
    )
}

/// Ends the session that has this cookie, if any has.
pub async fn sign_out(gate: &Gate<'_>, cookie: &str) -> Result<()> {
    let hash = secret::hash(cookie);
    let restamp = sql!(
        "UPDATE users SET stamp = ? WHERE id = (SELECT workspace_id FROM sessions WHERE hash = ?)",
        gate.ids.next(),
        &hash
    );
    gate.db.batch(&[restamp, sql!("DELETE FROM sessions WHERE hash = ?", hash)]).await?;
    Ok(())
}

pub(super) async fn authenticate(db: &dyn Database, hash: &str) -> Result<Option<Access>> {
    let query = sql!(
        format!(
            "SELECT json_array({}, expires_at) FROM sessions JOIN users user ON user.id = workspace_id WHERE hash = ?",
            users::JSON
        ),
        hash
    );
    let found = db.load(query.optional::<(User, Millis)>()).await?;
    Ok(found.map(|(user, expires_at)| user.in_person(Actor::App).until(Some(expires_at))))
}

#[derive(Deserialize, JsonSchema)]
pub struct EndSession {
    id: Text<1, 64>,
}

impl ChangeTool for EndSession {
    const ABOUT: About = About::new(Scope::InPerson, "end_session", "End session", "Signs a browser out.");
    type Output = Removed;

    async fn run(self, change: &mut Change<'_>) -> Result<Removed> {
        links::withdraw_sign_ins(change);
        users::remove(change, "sessions", "session", self.id.0).await
    }
}
