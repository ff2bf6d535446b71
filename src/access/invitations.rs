//! Invitations to a business. Each is a link of the admin who sent it. Only a person makes one, since the access
//! that it gives would outlive an agent's own.

use super::links::{self, Invitee, NewLink};
use super::users::{Removed, UserName};
use crate::kernel::business::Role;
use crate::kernel::prelude::*;

#[derive(Deserialize)]
pub struct Invitation {
    pub id: String,
    pub invitee: String,
    pub role: Role,
    pub expires_at: Millis,
}

pub fn all(business: &str, now: Millis) -> Query<Vec<Invitation>> {
    sql!(
        "SELECT json_array(id, invitee, role, expires_at) FROM links WHERE business_id = ? AND expires_at > ? ORDER BY id",
        business,
        now
    )
    .all()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InviteMember {
    business_id: Text<1, 64>,
    name: UserName,
    role: Role,
}

impl ChangeTool for InviteMember {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "invite_member",
        "Invite member",
        "Makes a link that adds one person to a business.",
    )
    .additive();
    type Output = NewLink;

    async fn run(self, change: &mut Change<'_>) -> Result<NewLink> {
        let business = change.caller.own_business(&self.business_id)?;
        let invitee = Invitee { name: &self.name, joins: Some((&business.id, self.role)) };
        let (link, insert) =
            links::issue(change.base_url, &change.ids, change.now, change.workspace, Some(invitee));
        change.execute(insert);
        Ok(link)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WithdrawMemberInvitation {
    business_id: Text<1, 64>,
    id: Text<1, 64>,
}

impl ChangeTool for WithdrawMemberInvitation {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "withdraw_member_invitation",
        "Withdraw member invitation",
        "Ends an unused invitation to a business, whichever admin sent it.",
    );
    type Output = Removed;

    async fn run(self, change: &mut Change<'_>) -> Result<Removed> {
        let business = change.caller.own_business(&self.business_id)?;
        let row = sql!("FROM links WHERE business_id = ? AND id = ?", &business.id, &self.id.0);
        if !change.load(sql!("SELECT 1").then(row.clone()).exists()).await? {
            return Err(Error::not_found("There is no such invitation. It may have been used already."));
        }
        change.execute(sql!("DELETE").then(row));
        Ok(Removed { id: self.id.0 })
    }
}
