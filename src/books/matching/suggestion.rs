//! A match that is stored: until it is decided, and then so that the decision sticks.

use super::score::{Match, Matcher};
use crate::books::bank::line::Line;
use crate::books::documents::LinkPayment;
use crate::books::prelude::*;
use crate::books::record;

named_enum! {
    pub enum SuggestionStatus { Pending = "pending", Accepted = "accepted", Rejected = "rejected" }
}

/// A line has at most one for each document.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Suggestion {
    pub id: String,
    pub status: SuggestionStatus,
    pub transaction_id: String,
    pub transaction_date: Day,
    /// What was unlinked of the line.
    pub transaction_cents: Cents,
    #[serde(flatten)]
    pub matched: Match,
}

impl Suggestion {
    /// In the place of any that is stored for the same line and document.
    pub fn of(
        books: &Books,
        matcher: &Matcher,
        line: &Line,
        matched: Match,
        status: SuggestionStatus,
    ) -> Self {
        Self {
            id: matcher.stored(line, &matched.document_id).map_or_else(|| books.new_id(), |it| it.id.clone()),
            status,
            transaction_id: line.id.clone(),
            transaction_date: line.date,
            transaction_cents: line.unlinked(),
            matched,
        }
    }

    /// Whether accepting it would still do what it says.
    pub fn is_fresh(&self, line: &Line, now: &Match) -> bool {
        let then = &self.matched;
        (self.transaction_cents, then.amount_cents, &then.payment_id)
            == (line.unlinked(), now.amount_cents, &now.payment_id)
    }

    /// For all that the line and the document allow.
    pub fn link(&self) -> LinkPayment {
        LinkPayment {
            form: self.matched.document_type,
            document_id: Id(self.matched.document_id.clone()),
            transaction_id: Id(self.transaction_id.clone()),
            amount_cents: None,
            fee_cents: None,
            overpayment: None,
            payment_id: self.matched.payment_id.clone().map(Id),
            posting_date: None,
        }
    }
}

impl Record for Suggestion {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Suggestion
    }

    fn label(&self, currency: Currency) -> String {
        let amount = currency.format(self.transaction_cents);
        format!("Match of {amount} on {} with {}", self.transaction_date, self.matched.name())
    }

    fn columns(&self) -> Columns {
        Columns {
            status: self.status.as_str(),
            sort: self.transaction_date.to_string(),
            parent_id: Some(self.transaction_id.clone()),
            ..Columns::default()
        }
    }
}

/// `FROM` those of the lines whose ids the query gives.
pub fn of_lines(workspace: &str, line_ids: Sql) -> Sql {
    record::among(workspace, "records_by_parent", &[Kind::Suggestion])
        .and([sql!("parent_id IN").then(line_ids.nested())])
}

/// `FROM` the pending ones whose line and document are both still free, or else from the other pending ones.
pub fn pending(workspace: &str, are_free: bool) -> Sql {
    let is_free = sql!(
        "(EXISTS (SELECT 1 FROM records line WHERE line.workspace_id = records.workspace_id AND line.id = records.parent_id
            AND line.status IN ('uncategorized', 'categorized'))
          AND EXISTS (SELECT 1 FROM records owed WHERE owed.workspace_id = records.workspace_id
            AND owed.id = coalesce(records.doc ->> 'payment_id', records.doc ->> 'document_id')
            AND (owed.amount > 0 OR owed.status = 'uncleared'))) = ?",
        are_free
    );
    record::among(workspace, "records_by_status", &[Kind::Suggestion])
        .and([sql!("status = 'pending'"), is_free])
}
