//! A merchant's name, and the contact that it is.

use crate::books::bank::line::merchant_key;
use crate::books::prelude::*;
use crate::books::record::searchable;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Counterparty {
    pub id: String,
    /// A merchant key.
    pub counterparty: String,
    /// What its new lines get as their counterparty.
    pub name: String,
    pub contact_id: Option<String>,
}

impl Record for Counterparty {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Counterparty
    }

    fn label(&self, _: Currency) -> String {
        format!("Counterparty {}", self.counterparty)
    }

    fn columns(&self) -> Columns {
        Columns {
            // So that a default for its name is found with it.
            sort: merchant_key(&self.name),
            key: Some(self.counterparty.clone()),
            contact_id: self.contact_id.clone(),
            search: searchable([&self.counterparty, &self.name]),
            links: self.contact_id.iter().cloned().collect(),
            ..Columns::default()
        }
    }
}
