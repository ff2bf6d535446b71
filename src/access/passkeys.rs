//! Passkeys: adding one, and signing in with it.

use super::users::{self, Removed};
pub use super::webauthn::challenge;
use super::webauthn::{Ceremony, PublicKey, refusal};
use super::{Gate, links, sessions};
use crate::kernel::prelude::*;

const MOST_PASSKEYS: usize = 30;

/// Bytes from the browser, in base64url.
type Encoded = Text<1, 4096>;

#[derive(Deserialize)]
pub struct Passkey {
    pub id: String,
    pub credential_id: String,
    pub name: String,
    pub created_at: Millis,
    pub last_used_at: Millis,
}

pub fn all(workspace: &str) -> Query<Vec<Passkey>> {
    sql!(
        "SELECT json_array(id, credential_id, name, created_at, last_used_at) FROM passkeys WHERE workspace_id = ? ORDER BY id",
        workspace
    )
    .all()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddPasskey {
    name: Trimmed<1, 100>,
    credential_id: Encoded,
    public_key: Encoded,
    client_data: Encoded,
    authenticator_data: Encoded,
    /// What the challenge was tied to.
    browser: Encoded,
}

impl ChangeTool for AddPasskey {
    const ABOUT: About =
        About::new(Scope::InPerson, "add_passkey", "Add passkey", "Stores a passkey that a browser made.");
    type Output = ();

    async fn run(self, change: &mut Change<'_>) -> Result<()> {
        let ceremony = Ceremony {
            kind: "webauthn.create",
            origin: change.base_url,
            browser: &self.browser,
            now: change.now,
        };
        let answer = ceremony.check(&self.client_data, &self.authenticator_data)?;
        PublicKey::read(&self.public_key)?;
        let known = sql!("SELECT 1 FROM passkeys WHERE credential_id = ?", &self.credential_id.0).exists();
        match change.load((known, all(change.workspace))).await? {
            (true, _) => return Err(refusal("it has been added already")),
            (_, own) if own.len() >= MOST_PASSKEYS => {
                return Err(refusal("there are too many. Remove one first"));
            }
            _ => {}
        }
        change.execute(sql!(
            "INSERT INTO passkeys VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            change.workspace,
            change.ids.next(),
            self.credential_id.0,
            self.public_key.0,
            self.name.0,
            i64::from(answer.sign_count),
            change.now,
            answer.challenged_at
        ));
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemovePasskey {
    id: Text<1, 64>,
}

impl ChangeTool for RemovePasskey {
    const ABOUT: About =
        About::new(Scope::InPerson, "remove_passkey", "Remove passkey", "Stops a passkey from signing in.");
    type Output = Removed;

    async fn run(self, change: &mut Change<'_>) -> Result<Removed> {
        links::withdraw_sign_ins(change);
        users::remove(change, "passkeys", "passkey", self.id.0).await
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assertion {
    credential_id: Encoded,
    client_data: Encoded,
    authenticator_data: Encoded,
    signature: Encoded,
}

impl Assertion {
    /// Gives a session's cookie.
    pub async fn sign_in(self, gate: &Gate<'_>, origin: &str, browser: &str, device: &str) -> Result<String> {
        let ceremony = Ceremony { kind: "webauthn.get", origin, browser, now: gate.now };
        let answer = ceremony.check(&self.client_data, &self.authenticator_data)?;
        let this = sql!("WHERE credential_id = ?", &self.credential_id.0);
        let stored = sql!("SELECT json_array(workspace_id, public_key) FROM passkeys").then(this.clone());
        let (user_id, key): (String, String) = (gate.db.load(stored.clone().optional()).await?)
            .ok_or_else(|| refusal("this Daybook does not know it. Sign in with a link, and add it again"))?;
        PublicKey::read(&key)?.verify(&answer, &self.signature)?;

        // A synced passkey always counts 0. Any other counts upwards, unless it was copied.
        let (count, at) = (i64::from(answer.sign_count), answer.challenged_at);
        let unused = stored.and([sql!("last_used_at < ? AND (sign_count < ? OR sign_count = 0)", at, count)]);
        let used = sql!("UPDATE passkeys SET sign_count = ?, last_used_at = ?", count, at).then(this);
        let (cookie, session) = sessions::start(gate, &user_id, device);
        let signed_in = gate.commit_if(unused, [used, session]).await?;
        signed_in.then_some(cookie).ok_or_else(|| refusal("this answer has been used before"))
    }
}
