//! Consent given on another device: the page shows a short code, and the owner types it into the console.

use sha2::{Digest, Sha256};

use super::connections::{self, Ask, Consent};
use crate::access::Gate;
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub const LIFETIME: Millis = 10 * MINUTE;
const MOST_GUESSES: i64 = 10;

/// An address that asks for more loses its own oldest. With the table full, a page has no code, and
/// signing in on it still works.
const MOST_PER_ADDRESS: usize = 20;
const MOST_IN_ALL: usize = 2000;

/// 32 characters, without the four that look like others.
const ALPHABET: &str = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_LENGTH: usize = 8;

/// Where a request began.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub address: String,
    pub country: Option<String>,
    pub device: String,
}

#[derive(Deserialize)]
pub struct Waiting {
    pub id: String,
    pub started_at: Millis,
    pub asked: (Ask, Origin),
    pub decision: Option<Decision>,
}

#[derive(Serialize, Deserialize)]
pub struct Decision {
    pub user_id: String,
    pub user_name: String,
    pub consent: Consent,
}

fn select(gate: &Gate, condition: Sql) -> Sql {
    sql!("SELECT json_array(id, started_at, json(doc), json(decision)) FROM waiting_consents WHERE started_at > ?", gate.now - LIFETIME)
        .and([condition])
}

/// One browser's wait for one request. It is known by a secret of that browser's, which is not stored.
pub struct Ticket(pub String);

impl Ticket {
    fn id(&self) -> String {
        secret::hash(&self.0)
    }

    /// Derived rather than stored, so that a reload shows the same one.
    pub fn code(&self, started_at: Millis) -> String {
        let digest = Sha256::digest(format!("code {started_at} {}", self.0));
        digest
            .iter()
            .take(CODE_LENGTH)
            .filter_map(|byte| ALPHABET.chars().nth(usize::from(byte % 32)))
            .collect()
    }

    pub async fn find(&self, gate: &Gate<'_>) -> Result<Option<Waiting>> {
        gate.db.load(select(gate, sql!("id = ?", self.id())).optional()).await
    }

    /// Finds the wait, or begins it if there is room.
    pub async fn begin(
        &self,
        gate: &Gate<'_>,
        ask: &Ask,
        origin: &Origin,
        network: &str,
    ) -> Result<Option<Waiting>> {
        let statements = [
            sql!("DELETE FROM waiting_consents WHERE started_at <= ?", gate.now - LIFETIME),
            sql!(
                "INSERT OR IGNORE INTO waiting_consents SELECT ?, ?, ?, ?, ?, NULL WHERE (SELECT count(*) FROM waiting_consents) < ?",
                self.id(),
                secret::hash(&self.code(gate.now)),
                network,
                gate.now,
                serde_json::to_string(&(ask, origin))?,
                MOST_IN_ALL
            ),
            sql!(
                "DELETE FROM waiting_consents WHERE id IN (SELECT id FROM waiting_consents WHERE address = ? AND id <> ?
                   ORDER BY started_at DESC LIMIT -1 OFFSET ?)",
                network,
                self.id(),
                MOST_PER_ADDRESS - 1
            ),
            select(gate, sql!("id = ?", self.id())),
        ];
        let row = gate.db.batch(&statements).await?.results.into_iter().flatten().next();
        Ok(row.map(|row| serde_json::from_str(&row)).transpose()?)
    }
}

fn gone() -> Error {
    Error::not_found("No app is waiting with that code. Check it, or reload the page that showed it.")
}

/// The undecided request with the code that a user typed.
pub async fn by_code(gate: &Gate<'_>, user_id: &str, typed: &str) -> Result<Waiting> {
    let code: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
    let found = select(gate, sql!("hash = ? AND decision IS NULL", secret::hash(&code.to_ascii_uppercase())));
    // The count is kept in the same batch, so that guesses made at once are all counted.
    let statements = [
        sql!("UPDATE users SET guesses = 0 WHERE id = ? AND guessing_since <= ?", user_id, gate.now - LIFETIME),
        sql!("SELECT json_quote(guesses) FROM users WHERE id = ?", user_id),
        sql!("UPDATE users SET guessing_since = iif(guesses, guessing_since, ?), guesses = guesses + 1 WHERE id = ? AND NOT EXISTS", gate.now, user_id)
            .then(found.clone().nested()),
        found,
    ];
    let mut rows = gate.db.batch(&statements).await?.results.into_iter().flatten();
    if serde_json::from_str::<i64>(&rows.next().unwrap_or_default())? >= MOST_GUESSES {
        return Err(Error::new(
            Code::RateLimited,
            "That was too many wrong codes. Try again in ten minutes.",
        ));
    }
    Ok(serde_json::from_str(&rows.next().ok_or_else(gone)?)?)
}

impl Waiting {
    /// The first decision stands.
    pub async fn decide(&self, gate: &Gate<'_>, decision: &Decision) -> Result<()> {
        let record = sql!(
            "UPDATE waiting_consents SET decision = ? WHERE id = ?",
            serde_json::to_string(decision)?,
            &self.id
        );
        let undecided = select(gate, sql!("id = ? AND decision IS NULL", &self.id));
        gate.commit_if(undecided, [record]).await?.then_some(()).ok_or_else(gone)
    }

    /// Ends the wait, and gives the authorization code if anything was granted.
    pub async fn finish(self, gate: &Gate<'_>) -> Result<Option<String>> {
        let granted = self.decision.filter(|decision| !decision.consent.scopes.powers().is_empty());
        let (code, statements) =
            granted.map(|it| connections::open(gate, &it.user_id, &self.asked.0, it.consent)).unzip();
        let end = sql!("DELETE FROM waiting_consents WHERE id = ?", &self.id);
        let finished = gate
            .commit_if(select(gate, sql!("id = ?", &self.id)), statements.into_iter().flatten().chain([end]))
            .await?;
        Ok(code.filter(|_| finished))
    }
}
