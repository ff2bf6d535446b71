//! Who has access to a business: its own members, and firms.

use crate::access::firms::{self, Engaged, Firm};
use crate::access::members::{self, Member, NewRole, Person};
use crate::books::audit::Deed;
use crate::books::draft::Note;
use crate::books::prelude::*;
use crate::kernel::business::Role;

#[derive(Deserialize, JsonSchema)]
pub struct SetMember {
    /// A user's id, or their exact name. Newcomers are invited in the console
    user: Id,
    /// A viewer reads, a member also writes, an admin also manages. "none" removes them
    role: NewRole,
}

#[derive(Serialize, JsonSchema)]
pub struct People {
    /// Those who have a role of their own.
    pub members: Vec<Member>,
    pub firms: Vec<Engaged>,
}

impl People {
    pub fn queries(business: &str) -> (Query<Vec<Member>>, Query<Vec<Engaged>>) {
        (members::all(business), firms::of_client(business))
    }
}

impl Write for SetMember {
    type Output = People;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<People> {
        let (caller, person, role) = (change.caller, Person(&self.user), self.role.role());
        if role.is_some() || !person.is(&caller.user_id, &caller.user_name) {
            caller.own_business(change.workspace)?;
        }
        let loading = Books::load(change, named, (People::queries(change.workspace), person.candidates()));
        let (mut books, ((mut members, firms), candidates)) = loading.await?;
        let (user_id, name) = Person::pick(candidates)?;
        let before = members::assign(&mut members, (user_id.clone(), name.clone()), role, "business")?;

        // Or else whoever is being shut out could keep their access through a firm of their own.
        let rests_on_them = |it: &Engaged| {
            let runs_it = it.firm.role_of(&user_id) == Some(Role::Admin) && user_id != caller.user_id;
            role < before && (it.granted_by == user_id || runs_it)
        };
        let (ended, firms): (Vec<_>, Vec<_>) = firms.into_iter().partition(rests_on_them);
        for Engaged { firm, .. } in &firms {
            if let Some(kept) = firm.role_of(&user_id).filter(|kept| Some(*kept) > role) {
                let keeps =
                    format!("{name} keeps the role {} through the firm {}.", kept.as_str(), firm.name);
                if before.is_none() && role.is_none() {
                    return Err(Reason::InvalidState
                        .error(keeps)
                        .fix("Use remove_firm, or have the firm remove them."));
                }
                books.warn(keeps);
            }
        }
        for Engaged { firm, .. } in &ended {
            books.warn(format!("The firm {} loses its access along with {name}.", firm.name));
            books.note(Note::Changed(parting(change.workspace, firm)?));
        }
        if before != role {
            let side = |role| members::standing(&user_id, role).map(Some);
            let (id, label) = (change.workspace.into(), format!("Member {name}"));
            let deed = Deed { kind: Kind::Business, id, label, before: side(before)?, after: side(role)? };
            books.note(Note::Changed(deed));
            let setting = members::setting(change.workspace, &user_id, role, books.new_id());
            setting.into_iter().for_each(|statement| books.execute(statement));
        }
        books.finish()?.save(change)?;
        ended.iter().for_each(|it| it.firm.part_from(change, &[change.workspace]));
        Ok(People { members, firms })
    }
}

/// What a business's audit trail says of a firm. Each side is the firm as it then was, and whether it had access.
pub fn firm_deed(business: &str, before: (&Firm, bool), (firm, has_access): (&Firm, bool)) -> Result<Deed> {
    let (before, after) = (before.0.standing(before.1)?, firm.standing(has_access)?);
    let is_shown = |name: &String| name == "firm_id" || before.get(name) != after.get(name);
    let [before, after] = [&before, &after]
        .map(|side| Some(side.clone().into_iter().filter(|(name, _)| is_shown(name)).collect()));
    Ok(Deed {
        kind: Kind::Business,
        id: business.into(),
        label: format!("Firm {}", firm.name),
        before,
        after,
    })
}

fn parting(business: &str, firm: &Firm) -> Result<Deed> {
    firm_deed(business, (firm, true), (firm, false))
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveFirm {
    /// As in get_business_info. Needed only if several have access
    firm_id: Option<Id>,
}

impl Write for RemoveFirm {
    type Output = People;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<People> {
        let business = change.caller.own_business(change.workspace)?;
        let (mut books, (members, firms)) = Books::load(change, named, People::queries(&business.id)).await?;
        let choices: Vec<_> = firms.iter().map(|it| format!("{} ({})", it.firm.id, it.firm.name)).collect();
        let is_meant = |it: &Engaged| self.firm_id.as_deref().is_none_or(|id| id == it.firm.id);
        let (meant, firms): (Vec<_>, Vec<_>) = firms.into_iter().partition(is_meant);
        let [Engaged { firm, .. }] = meant.as_slice() else {
            let refusal = if meant.is_empty() {
                Error::not_found("No such firm has access to this business.").fix("See get_business_info.")
            } else {
                Reason::FirmSelectionRequired.error("Several firms have access to this business.")
            };
            return Err(refusal.suggesting(choices));
        };
        books.note(Note::Changed(parting(&business.id, firm)?));
        books.finish()?.save(change)?;
        firm.part_from(change, &[&business.id]);
        Ok(People { members, firms })
    }
}
