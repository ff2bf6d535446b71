//! The businesses and the firms that a caller belongs to, and which of them a call is for.

use serde_json::json;

use super::teaching::Reason;
use crate::kernel::prelude::*;

named_enum! {
    #[derive(PartialOrd, Ord)]
    pub enum Role { Viewer = "viewer", Member = "member", Admin = "admin" }
}

impl Role {
    /// Refuses a caller who has this role in the named business or firm, unless it is enough.
    pub fn require(self, needed: Self, name: &str) -> Result<()> {
        let (has, needs) = (self.as_str(), needed.as_str());
        let refusal = || {
            Error::forbidden(format!("This needs the role {needs} in {name}, and yours is {has}."))
                .fix("Ask an admin there to do it, or to change your role.")
        };
        (self >= needed).then_some(()).ok_or_else(refusal)
    }
}

/// Enough of a business to word a query about it without reading it first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Membership {
    /// Also the id of its workspace.
    pub id: String,
    pub name: String,
    /// The stronger of `own_role` and any that a firm gives.
    pub role: Role,
    pub own_role: Option<Role>,
    pub currency: Currency,
    pub timezone: Zone,
    pub fiscal_year_start: u32,
}

impl Membership {
    /// Whether they decide who has access. An admin through a firm does not, or they could let themselves in for good.
    pub fn admits_people(&self) -> bool {
        self.own_role == Some(Role::Admin)
    }
}

/// A user's place in a firm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seat {
    pub id: String,
    pub name: String,
    pub role: Role,
    /// Their ids.
    pub clients: Vec<String>,
}

/// A kind of thing that a call names by its id, unless its caller has only one.
struct Choice {
    one: &'static str,
    several: &'static str,
    undecided: Reason,
    /// How to make one.
    first: &'static str,
}

const BUSINESS: Choice = Choice {
    one: "business",
    several: "businesses",
    undecided: Reason::BusinessSelectionRequired,
    first: "Call create_business, through call_write_tool if it is not listed.",
};

const FIRM: Choice = Choice {
    one: "firm",
    several: "firms",
    undecided: Reason::FirmSelectionRequired,
    first: "Call save_firm with a name, through call_write_tool if it is not listed.",
};

impl Choice {
    /// `title` gives the id and the name of one.
    fn among<'a, T>(&self, all: &'a [T], named: Option<&str>, title: fn(&T) -> [&str; 2]) -> Result<&'a T> {
        let found = match (named, all) {
            (Some(id), all) => {
                all.iter().find(|it| matches!(title(it), [own, _] if own.eq_ignore_ascii_case(id)))
            }
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        found.ok_or_else(|| self.refusal(all.iter().map(title).collect(), named))
    }

    fn refusal(&self, all: Vec<[&str; 2]>, named: Option<&str>) -> Error {
        let Self { one, several, undecided, first } = *self;
        let choices = all.iter().map(|[id, name]| format!("{id} ({name})"));
        let listed: Vec<_> = all.iter().map(|[id, name]| json!({ "id": id, "name": name })).collect();
        match named {
            _ if all.is_empty() => Error::not_found(format!("You belong to no {one} yet.")).fix(first),
            Some(_) => Error::not_found(format!("You belong to no {one} with that id.")).suggesting(choices),
            None => undecided
                .error(format!("You belong to several {several}."))
                .suggesting(choices)
                .with_data(json!({ several: listed })),
        }
    }
}

impl Caller {
    /// The business that was named, or else the only one, if the caller has this role there.
    pub fn business(&self, named: Option<&str>, needed: Role) -> Result<&Membership> {
        let business = BUSINESS.among(&self.businesses, named, |it| [&it.id, &it.name])?;
        business.role.require(needed, &business.name).map(|()| business)
    }

    /// A business, if the caller decides who has access to it.
    pub fn own_business(&self, id: &str) -> Result<&Membership> {
        let business = self.business(Some(id), Role::Admin)?;
        let refusal = || {
            let name = &business.name;
            Error::forbidden(format!(
                "Your role admin in {name} comes from a firm, and so cannot change who has access."
            ))
            .fix("Ask one of the business's own admins to do it.")
        };
        business.admits_people().then_some(business).ok_or_else(refusal)
    }

    /// The firm that was named, or else the only one.
    pub fn firm(&self, named: Option<&str>) -> Result<&Seat> {
        FIRM.among(&self.firms, named, |it| [&it.id, &it.name])
    }
}
