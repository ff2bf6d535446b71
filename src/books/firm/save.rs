use serde_json::json;

use crate::access::firms::{self, Firm};
use crate::access::members::{self, Member, NewRole, Person};
use crate::books::audit;
use crate::books::business::people::firm_deed;
use crate::books::draft::require_any;
use crate::books::prelude::*;
use crate::kernel::business::{Membership, Role, Seat};
use crate::kernel::change::Outline;

/// Firms and their clients are carried with every call of their people.
const MOST_FIRMS: usize = 20;
const MOST_CLIENTS: usize = 500;
const MOST_PEOPLE: usize = 200;
/// Of the clients in a question that is put to a person.
const MOST_NAMED: usize = 20;

type Clients = List<Id, 200>;

#[derive(Deserialize, JsonSchema)]
pub struct Save {
    /// Without it, a name creates a firm, and any other change is to your only one
    firm_id: Option<Id>,
    name: Option<Name>,
    /// A user's id, or their exact name. Needs a role
    user: Option<Id>,
    /// Their role in the firm and in each client. "none" removes them
    role: Option<NewRole>,
    /// Businesses of which you are an admin in your own right. The firm has access for as long as you are
    add_client_ids: Option<Clients>,
    remove_client_ids: Option<Clients>,
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    #[serde(flatten)]
    firm: Firm,
    client_ids: Vec<String>,
}

/// The firm's clients, by what the call does to them.
struct Clientele<'a> {
    added: Vec<&'a Membership>,
    kept: Vec<&'a Membership>,
    removed: Vec<&'a Membership>,
}

impl Write for Save {
    type Output = Saved;

    async fn run(self, change: &mut Change<'_>, _: Named) -> Result<Saved> {
        let caller = change.caller;
        let (person, seat) = (self.person()?, self.seat(caller)?);
        let clients = self.clientele(caller, seat)?;
        let loading =
            (seat.map(|seat| firms::by_id(&seat.id)), person.map(|(person, _)| person.candidates()));
        let (stored, candidates) = change.load(loading).await?;
        let mut firm = stored.clone().unwrap_or_else(|| {
            let founder =
                Member { user_id: caller.user_id.clone(), name: caller.user_name.clone(), role: Role::Admin };
            Firm { id: change.ids.next(), name: String::new(), members: vec![founder] }
        });
        firm.name = self.name.clone().map_or(firm.name, Into::into);
        if let Some(((_, role), candidates)) = person.zip(candidates) {
            members::assign(&mut firm.members, Person::pick(candidates)?, role, "firm")?;
        }
        if firm.members.len() > MOST_PEOPLE || clients.added.len() + clients.kept.len() > MOST_CLIENTS {
            let limits = format!("A firm has at most {MOST_PEOPLE} people and {MOST_CLIENTS} clients.");
            return Err(Reason::ValidationError.error(limits));
        }

        let [added, kept, removed] = [&clients.added, &clients.kept, &clients.removed]
            .map(|all| all.iter().map(|client| client.id.as_str()).collect::<Vec<_>>());
        let (before, is_edited) = (stored.as_ref().unwrap_or(&firm), stored.as_ref() != Some(&firm));
        if is_edited {
            firm.save(change);
        }
        if is_edited && !kept.is_empty() {
            audit::save_in_each(change, &kept, firm_deed("", (before, true), (&firm, true))?)?;
        }
        if !added.is_empty() {
            firm.take_on(change, &added);
            audit::save_in_each(change, &added, firm_deed("", (&firm, false), (&firm, true))?)?;
        }
        if !removed.is_empty() {
            firm.part_from(change, &removed);
            audit::save_in_each(change, &removed, firm_deed("", (before, true), (before, false))?)?;
        }
        change.set_outline(Outline {
            summary: summary(stored.as_ref(), &firm, &clients),
            terms: json!([stored, firm, added, kept, removed]),
            ..Outline::default()
        });
        Ok(Saved { client_ids: kept.into_iter().chain(added).map(Into::into).collect(), firm })
    }
}

impl Save {
    fn person(&self) -> Result<Option<(Person<'_>, Option<Role>)>> {
        match (&self.user, self.role) {
            (Some(user), Some(role)) => Ok(Some((Person(user), role.role()))),
            (None, None) => Ok(None),
            _ => Err(Reason::MissingRequiredField.error("`user` and `role` go together.")),
        }
    }

    /// The caller's place in the firm that they may change like this. `None` for a new firm.
    fn seat<'a>(&self, caller: &'a Caller) -> Result<Option<&'a Seat>> {
        if let Some(name) = self.name.as_ref().filter(|_| self.firm_id.is_none()) {
            return match caller.firms.iter().find(|seat| fold(&seat.name) == fold(name)) {
                Some(seat) => Err(Reason::ValidationError
                    .error(format!("You have a firm named {} already.", seat.name))
                    .fix("Pass its firm_id to change it.")
                    .suggesting([&seat.id])),
                None if caller.firms.len() >= MOST_FIRMS => {
                    Err(Reason::ValidationError
                        .error(format!("A user belongs to at most {MOST_FIRMS} firms.")))
                }
                None => Ok(None),
            };
        }
        let seat = caller.firm(self.firm_id.as_deref())?;
        let manages =
            self.name.is_some() || self.add_client_ids.is_some() || self.remove_client_ids.is_some();
        require_any(&[manages, self.user.is_some()])?;
        let is_leaving =
            matches!(self.person()?, Some((person, None)) if person.is(&caller.user_id, &caller.user_name));
        if manages || !is_leaving {
            seat.role.require(Role::Admin, &seat.name)?;
        }
        Ok(Some(seat))
    }

    fn clientele<'a>(&self, caller: &'a Caller, seat: Option<&Seat>) -> Result<Clientele<'a>> {
        let [adding, removing] = [&self.add_client_ids, &self.remove_client_ids]
            .map(|given| distinct(given.iter().flat_map(|ids| &ids.0).map(|id| &**id)));
        let is_client = |id: &str| seat.is_some_and(|seat| seat.clients.iter().any(|known| known == id));
        if let Some(id) = removing.iter().find(|id| !is_client(id)) {
            return Err(Error::not_found(format!("The firm has no client with the id {:?}.", excerpt(id)))
                .fix("See get_firm_client_overview."));
        }
        if adding.iter().any(|id| removing.contains(id)) {
            return Err(Reason::ValidationError.error("A client cannot be both added and removed."));
        }
        let added = adding.into_iter().filter(|id| !is_client(id)).map(|id| caller.own_business(id));
        let clients = caller.businesses.iter().filter(|business| is_client(&business.id));
        let (removed, kept) = clients.partition(|client| removing.contains(&client.id.as_str()));
        Ok(Clientele { added: added.collect::<Result<_>>()?, kept, removed })
    }
}

fn summary(before: Option<&Firm>, firm: &Firm, clients: &Clientele) -> String {
    let named = |heading: &str, all: &[&Membership]| {
        let names = all.iter().take(MOST_NAMED).map(|client| client.name.clone());
        let more = (all.len() > MOST_NAMED).then(|| format!("and {} more", all.len() - MOST_NAMED));
        (!all.is_empty()).then(|| format!("{heading}: {}", names.chain(more).collect::<Vec<_>>().join(", ")))
    };
    let contrast = |told: fn(&Firm) -> String| match before.map(told).filter(|old| *old != told(firm)) {
        Some(old) => format!("{old} → {}", told(firm)),
        None => told(firm),
    };
    let lines = [
        Some(format!(
            "{}: {}",
            if before.is_some() { "Firm" } else { "New firm" },
            contrast(|it| it.name.clone())
        )),
        named("Gains access to", &clients.added),
        named("Loses access to", &clients.removed),
        named("Keeps access to", &clients.kept),
        Some(format!("People: {}", contrast(Firm::people_in_words))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
