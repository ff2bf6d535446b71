//! The ledger that a merchant's new lines go to, unless a rule says otherwise.

use super::Filing;
use crate::books::prelude::*;
use crate::books::record::searchable;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct CounterpartyDefault {
    pub id: String,
    /// A merchant key.
    pub counterparty: String,
    #[serde(flatten)]
    pub filing: Filing,
    pub created_at: String,
}

impl Record for CounterpartyDefault {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::CounterpartyDefault
    }

    fn label(&self, _: Currency) -> String {
        format!("Default for {}", self.counterparty)
    }

    fn columns(&self) -> Columns {
        let (sort, search) = (self.counterparty.clone(), searchable([&self.counterparty]));
        Columns { key: Some(sort.clone()), sort, search, ..Columns::default() }
    }
}
