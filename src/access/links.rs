//! One-time links: to sign in, to join as a new user, or to join a business. Looking at one does not spend it.

use super::members::{self, Member};
use super::users::{self, UserName};
use super::{Gate, sessions};
use crate::kernel::business::{Membership, Role};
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
    /// What an invitation to a business gives.
    pub grants: Option<Membership>,
}

pub struct Invitee<'a> {
    pub name: &'a str,
    /// A business, and their role in it.
    pub joins: Option<(&'a str, Role)>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewLink {
    pub url: String,
}

/// A link, and the statement that stores it.
pub fn issue(
    base_url: &str,
    ids: &Ids,
    now: Millis,
    user_id: &str,
    invitee: Option<Invitee>,
) -> (NewLink, Sql) {
    let token = secret::generate("", ids.random());
    let expires_at = now + if invitee.is_some() { INVITATION_LIFETIME } else { SIGN_IN_LIFETIME };
    let (business, role) = invitee.as_ref().and_then(|invitee| invitee.joins).unzip();
    let insert = sql!(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)",
        user_id,
        ids.next(),
        secret::hash(&token),
        invitee.map(|invitee| invitee.name),
        business,
        role.map(Role::as_str),
        expires_at
    );
    (NewLink { url: format!("{base_url}{PATH}?token={token}") }, insert)
}

fn live(gate: &Gate, token: &str) -> Sql {
    sql!(
        "SELECT json_array(workspace_id, name, invitee, json((SELECT json_set(doc, '$.role', links.role)
           FROM memberships WHERE user_id = users.id AND doc ->> 'id' = business_id)))
         FROM links JOIN users ON users.id = workspace_id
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

/// The statements by which a business records that someone has joined it.
pub type Witness = fn(&Gate, &str, &Member) -> Result<Vec<Sql>>;

impl Link {
    fn admitting(&self, gate: &Gate, user_id: &str, name: &str, witness: Witness) -> Result<Vec<Sql>> {
        let Some(Membership { id, role, .. }) = &self.grants else { return Ok(Vec::new()) };
        let mut statements = members::setting(id, user_id, Some(*role), gate.ids.next());
        statements.extend(witness(
            gate,
            id,
            &Member { user_id: user_id.into(), name: name.into(), role: *role },
        )?);
        Ok(statements)
    }
}

fn spending(token: &str) -> Sql {
    sql!("DELETE FROM links WHERE hash = ?", secret::hash(token))
}

/// Spends the link and gives a session's cookie. An invitation needs its `newcomer`, and only ever signs in
/// the user that it creates.
pub async fn spend(
    gate: &Gate<'_>,
    token: &str,
    newcomer: Option<Newcomer>,
    device: &str,
    witness: Witness,
) -> Result<String> {
    let link = find(gate, token).await?;
    let mut statements = vec![spending(token)];
    let user_id = match (&link.invitee, newcomer) {
        (None, _) => link.user_id,
        (Some(_), None) => return Err(Error::invalid("An invitation needs a name.")),
        (Some(_), Some(newcomer)) => {
            let (id, creation) = newcomer.create(gate);
            statements.extend(creation);
            statements.extend(link.admitting(gate, &id, &newcomer.name, witness)?);
            // Or else whoever has had their API access turned off could invite themselves back to it.
            statements.extend(link.grants.is_some().then(|| {
                sql!(
                    "UPDATE users SET api_access = (SELECT api_access FROM users WHERE id = ?) WHERE id = ?",
                    &link.user_id,
                    &id
                )
            }));
            id
        }
    };
    let (cookie, session) = sessions::start(gate, &user_id, device);
    statements.push(session);
    gate.commit_if(live(gate, token), statements).await?.then_some(cookie).ok_or_else(spent)
}

/// Spends an invitation to a business on a user who is signed in. It never changes a role that they have.
pub async fn accept(gate: &Gate<'_>, token: &str, user: &Caller, witness: Witness) -> Result<()> {
    let link = find(gate, token).await?;
    let is_new = sql!(
        "business_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM members WHERE members.workspace_id = business_id AND user_id = ?)",
        &user.user_id
    );
    let mut statements = link.admitting(gate, &user.user_id, &user.user_name, witness)?;
    statements.push(spending(token));
    gate.commit_if(live(gate, token).and([is_new]), statements).await?.then_some(()).ok_or_else(spent)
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
