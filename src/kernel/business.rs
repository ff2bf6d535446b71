//! The businesses that a caller belongs to, and which of them a call is for.

use serde_json::json;

use super::teaching::Reason;
use crate::kernel::prelude::*;

named_enum! {
    #[derive(PartialOrd, Ord)]
    pub enum Role { Viewer = "viewer", Member = "member", Admin = "admin" }
}

/// Enough of a business to word a query about it without reading it first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Membership {
    /// Also the id of its workspace.
    pub id: String,
    pub name: String,
    pub role: Role,
    pub currency: Currency,
    pub timezone: Zone,
    pub fiscal_year_start: u32,
}

impl Caller {
    /// The business that was named, or else the only one, if the caller has this role there.
    pub fn business(&self, named: Option<&str>, needed: Role) -> Result<&Membership> {
        let found = match (named, self.businesses.as_slice()) {
            (Some(id), all) => all.iter().find(|business| business.id.eq_ignore_ascii_case(id)),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let business = found.ok_or_else(|| self.no_business(named))?;
        if business.role < needed {
            let (has, needs) = (business.role.as_str(), needed.as_str());
            return Err(Error::forbidden(format!(
                "This needs the role {needs} in {}, and yours is {has}.",
                business.name
            ))
            .fix("Ask an admin of the business to do it, or to change your role."));
        }
        Ok(business)
    }

    fn no_business(&self, named: Option<&str>) -> Error {
        let choices = self.businesses.iter().map(|it| format!("{} ({})", it.id, it.name));
        let listed: Vec<_> =
            self.businesses.iter().map(|it| json!({ "id": it.id, "name": it.name })).collect();
        match named {
            _ if listed.is_empty() => Error::not_found("You belong to no business yet.")
                .fix("Call create_business, through call_write_tool if it is not listed."),
            Some(_) => Error::not_found("You belong to no business with that id.").suggesting(choices),
            None => Reason::BusinessSelectionRequired
                .error("You belong to several businesses.")
                .suggesting(choices)
                .with_data(json!({ "businesses": listed })),
        }
    }
}
