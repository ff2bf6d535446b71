//! One-time links: to sign in, or to join as a new user. Looking at one does not spend it.

use super::users::{self, UserName};
use super::{Gate, sessions};
use crate::kernel::ids::Ids;
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub const PATH: &str = "/sign-in/link";

const SIGN_IN_LIFETIME: Millis = HOUR;
const INVITATION_LIFETIME: Millis = 7 * DAY;

#[derive(Deserialize)]
pub struct Link {
    user_id: String,
    /// Whom it signs in, or who sent the invitation.
    pub user_name: String,
    pub invitee: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewLink {
    pub url: String,
}

/// A link, and the statement that stores it.
pub fn issue(base_url: &str, ids: &Ids, now: Millis, user_id: &str, invitee: Option<&str>) -> (NewLink, Sql) {
    let token = secret::generate("", ids.random());
    let expires_at = now + if invitee.is_some() { INVITATION_LIFETIME } else { SIGN_IN_LIFETIME };
    let insert = sql!(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?)",
        user_id,
        ids.next(),
        secret::hash(&token),
        invitee,
        expires_at
    );
    (NewLink { url: format!("{base_url}{PATH}?token={token}") }, insert)
}

fn live(gate: &Gate, token: &str) -> Sql {
    sql!(
        "SELECT json_array(workspace_id, name, invitee) FROM links JOIN users ON users.id = workspace_id
         WHERE hash = ? AND expires_at > ?",
        secret::hash(token),
        gate.now
    )
}

fn spent() -> Error {
    Error::not_found("This link has been used or has expired. Ask for a new one.")
}

pub async fn find(gate: &Gate<'_>, token: &str) -> Result<Link> {
    gate.db.load(live(gate, token).optional()).await?.ok_or_else(spent)
}

#[derive(Deserialize)]
pub struct Newcomer {
    name: UserName,
    timezone: Option<Zone>,
}

impl Newcomer {
    pub fn create(&self, gate: &Gate) -> (String, [Sql; 2]) {
        users::create(gate, &self.name, self.timezone.unwrap_or(Zone::UTC))
    }
}

/// Spends the link and gives a session's cookie. An invitation needs its `newcomer`, and only ever signs in
/// the user that it creates.
pub async fn spend(gate: &Gate<'_>, token: &str, newcomer: Option<Newcomer>, device: &str) -> Result<String> {
    let link = find(gate, token).await?;
    let mut statements = vec![sql!("DELETE FROM links WHERE hash = ?", secret::hash(token))];
    let user_id = match (link.invitee, newcomer) {
        (None, _) => link.user_id,
        (Some(_), None) => return Err(Error::invalid("An invitation needs a name.")),
        (Some(_), Some(newcomer)) => {
            let (id, creation) = newcomer.create(gate);
            statements.extend(creation);
            id
        }
    };
    let (cookie, session) = sessions::start(gate, &user_id, device);
    statements.push(session);
    gate.commit_if(live(gate, token), statements).await?.then_some(cookie).ok_or_else(spent)
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateSignInLink {}

impl ChangeTool for CreateSignInLink {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "create_sign_in_link",
        "Create sign-in link",
        "Signs in another device, once.",
    )
    .additive();
    type Output = NewLink;

    async fn run(self, change: &mut Change<'_>) -> Result<NewLink> {
        let (link, insert) = issue(change.base_url, &change.ids, change.now, &change.caller.user_id, None);
        change.execute(insert);
        Ok(link)
    }
}

impl Replay for NewLink {
    type Memo = ();

    fn memo(&self) {}

    async fn replay((): (), _: Context<'_>) -> Result<Self> {
        Err(Error::conflict("That link has been made already, and is not shown again."))
    }
}

/// Whoever is being shut out may have made one to come back with.
pub(super) fn withdraw_sign_ins(change: &mut Change) {
    change.execute(sql!("DELETE FROM links WHERE workspace_id = ? AND invitee IS NULL", change.workspace));
}
