//! The operator's view of the other users: invitations, and the switch for API access.

use super::links::{self, Invitee, NewLink};
use super::users::{self, Removed, User, UserName};
use crate::kernel::prelude::*;

#[derive(Deserialize)]
pub struct Invitation {
    pub id: String,
    pub invitee: String,
    pub expires_at: Millis,
}

pub async fn all(cx: Context<'_>) -> Result<(Vec<User>, Vec<Invitation>)> {
    if !cx.caller.has(Scope::Operate) {
        return Err(Error::forbidden("Only the operator manages people."));
    }
    let invitations = sql!(
        "SELECT json_array(id, invitee, expires_at) FROM links
         WHERE workspace_id = ? AND invitee IS NOT NULL AND business_id IS NULL AND expires_at > ? ORDER BY id",
        cx.workspace,
        cx.now
    );
    cx.load((everyone(), invitations.all())).await
}

pub fn everyone() -> Query<Vec<User>> {
    users::select(sql!("true ORDER BY id")).all()
}

#[derive(Deserialize, JsonSchema)]
pub struct Invite {
    name: UserName,
}

impl ChangeTool for Invite {
    const ABOUT: About =
        About::new(Scope::Operate, "invite", "Invite", "Makes a link that creates one user.").additive();
    type Output = NewLink;

    async fn run(self, change: &mut Change<'_>) -> Result<NewLink> {
        let (link, insert) = links::issue(
            change.base_url,
            &change.ids,
            change.now,
            change.workspace,
            Some(Invitee { name: &self.name, joins: None }),
        );
        change.execute(insert);
        Ok(link)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct WithdrawInvitation {
    id: Text<1, 64>,
}

impl ChangeTool for WithdrawInvitation {
    const ABOUT: About = About::new(
        Scope::Operate,
        "withdraw_invitation",
        "Withdraw invitation",
        "Ends an unused invitation.",
    );
    type Output = Removed;

    async fn run(self, change: &mut Change<'_>) -> Result<Removed> {
        users::remove(change, "links", "invitation", self.id.0).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetApiAccess {
    user_id: Text<1, 64>,
    allowed: bool,
}

impl ChangeTool for SetApiAccess {
    const ABOUT: About = About::new(
        Scope::Operate,
        "set_api_access",
        "Set API access",
        "Turns a user's keys and connected apps off or on.",
    );
    type Output = Self;

    async fn run(self, change: &mut Change<'_>) -> Result<Self> {
        let user = change
            .load(users::by_id(&self.user_id))
            .await?
            .ok_or_else(|| Error::not_found("There is no such user."))?;
        change.execute(sql!("UPDATE users SET api_access = ? WHERE id = ?", self.allowed, &user.id));
        change.execute(users::restamping(&user.id, change.ids.next()));
        Ok(self)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SetName {
    name: UserName,
}

impl ChangeTool for SetName {
    const ABOUT: About = About::new(Scope::InPerson, "set_name", "Set name", "Changes the user's own name.");
    type Output = Self;

    async fn run(self, change: &mut Change<'_>) -> Result<Self> {
        change.execute(sql!("UPDATE users SET name = ? WHERE id = ?", &self.name.0, &change.caller.user_id));
        users::restamp(change);
        Ok(self)
    }
}
