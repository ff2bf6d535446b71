use crate::access::members::{self, Member};
use crate::books::audit::Deed;
use crate::books::draft::Note;
use crate::books::prelude::*;
use crate::kernel::business::Role;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NewRole {
    Viewer,
    Member,
    Admin,
    None,
}

#[derive(Deserialize, JsonSchema)]
pub struct SetMember {
    /// A user's id, or their exact name. Newcomers are invited in the console
    user: Id,
    /// A viewer reads, a member also writes, an admin also manages. "none" removes them
    role: NewRole,
}

#[derive(Serialize, JsonSchema)]
pub struct Members {
    members: Vec<Member>,
}

impl Write for SetMember {
    type Output = Members;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Members> {
        let (caller, is_leaving) = (change.caller, self.role == NewRole::None);
        if !is_leaving || !(*self.user == caller.user_id || self.user.eq_ignore_ascii_case(&caller.user_name))
        {
            caller.business(Some(change.workspace), Role::Admin)?;
        }
        let users = sql!(
            "SELECT json_array(id, name) FROM users WHERE id = ? OR name = ? COLLATE NOCASE",
            &*self.user,
            &*self.user
        );
        let loading =
            Books::load(change, named, (members::all(change.workspace), users.all::<(String, String)>()));
        let (mut books, (mut members, users)) = loading.await?;
        let (user_id, name) = match <[_; 1]>::try_from(users) {
            Ok([user]) => user,
            Err(users) if users.is_empty() => {
                return Err(Error::not_found("No user of this Daybook has that id or name.")
                    .fix("Invite them from the business's settings in the console."));
            }
            Err(_) => {
                return Err(
                    Error::invalid("Several users have that name.").fix("Ask them for their user id.")
                );
            }
        };
        let role = match self.role {
            NewRole::Viewer => Some(Role::Viewer),
            NewRole::Member => Some(Role::Member),
            NewRole::Admin => Some(Role::Admin),
            NewRole::None => None,
        };
        let before = members.iter().find(|member| member.user_id == user_id).map(|member| member.role);
        if before == role {
            return Ok(Members { members });
        }
        members.retain(|member| member.user_id != user_id);
        members.extend(role.map(|role| Member { user_id: user_id.clone(), name: name.clone(), role }));
        if !members.iter().any(|member| member.role == Role::Admin) {
            return Err(Reason::InvalidState
                .error("A business needs an admin.")
                .fix("Make someone else admin first."));
        }
        let side = |role| members::standing(&user_id, role);
        let (id, label) = (change.workspace.into(), format!("Member {name}"));
        books.note(Note::Changed(Deed {
            kind: Kind::Business,
            id,
            label,
            before: Some(side(before)?),
            after: Some(side(role)?),
        }));
        books.finish()?.save(change)?;
        members::setting(change.workspace, &user_id, role, change.ids.next())
            .into_iter()
            .for_each(|statement| change.execute(statement));
        Ok(Members { members })
    }
}
