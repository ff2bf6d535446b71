//! A rule that categorises the new lines that meet its conditions.

use super::Filing;
use crate::books::bank::line::Line;
use crate::books::prelude::*;
use crate::books::record::searchable;

named_enum! {
    pub enum Direction { In = "in", Out = "out" }
}

/// A line must meet all that are set.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    pub text: Option<String>,
    pub direction: Option<Direction>,
    pub min_amount_cents: Option<Cents>,
    pub max_amount_cents: Option<Cents>,
    pub account_id: Option<String>,
}

impl Conditions {
    /// All but the text.
    pub(super) fn admit(&self, line: &Line) -> bool {
        let size = line.amount_cents.abs();
        self.direction.is_none_or(|way| (way == Direction::In) == (line.amount_cents > 0))
            && self.min_amount_cents.is_none_or(|least| size >= least)
            && self.max_amount_cents.is_none_or(|most| size <= most)
            && self.account_id.as_ref().is_none_or(|id| *id == line.ledger_id)
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct BankRule {
    pub id: String,
    pub name: String,
    pub conditions: Conditions,
    #[serde(flatten)]
    pub filing: Filing,
    pub priority: i64,
    pub active: bool,
    pub created_at: String,
}

impl Record for BankRule {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::BankRule
    }

    fn label(&self, _: Currency) -> String {
        format!("Bank rule {}", self.name)
    }

    fn columns(&self) -> Columns {
        Columns {
            status: if self.active { "active" } else { "inactive" },
            sort: format!("{:04}", self.priority),
            search: searchable([&self.name].into_iter().chain(&self.conditions.text)),
            ..Columns::default()
        }
    }
}
