//! One row of a bank file, and what became of it.

use crate::books::formats::statement::{BankLine, Format};
use crate::books::prelude::*;

const ROWS: Table = Table::new(
    "import_rows",
    &["job_id", "position"],
    &["outcome", "line_id", "hold", "reason", "candidates"],
)
.fixed(&["number", "ledger_id", "format", "date", "amount", "description", "bank_id", "is_seen"]);

named_enum! {
    #[derive(PartialOrd, Ord)]
    pub enum Outcome {
        Pending = "pending", Imported = "imported", Duplicate = "duplicate", Held = "held", Skipped = "skipped",
        Failed = "failed", Claimed = "claimed", Dropped = "dropped", Undone = "undone",
    }
}

named_enum! {
    pub enum Hold {
        ReusedId = "reused_id", Renumbered = "renumbered", PossibleMatch = "possible_match",
        ClosedMonth = "closed_month", BeforeOpening = "before_opening", Interrupted = "interrupted",
    }
}

impl Hold {
    pub fn why(self) -> &'static str {
        match self {
            Self::ReusedId => "The bank gave its id to another line before.",
            Self::Renumbered => "An earlier file had the same line under another id.",
            Self::PossibleMatch => {
                "A line entered by hand, or from another kind of file, has this amount within 3 days."
            }
            Self::ClosedMonth => "It falls in a closed month.",
            Self::BeforeOpening => {
                "It is not after the account's opening date, so the opening balance may hold it."
            }
            Self::Interrupted => "The import stopped before it came to this row.",
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ImportRow {
    pub job_id: Option<String>,
    /// Where it is in the file.
    pub row: u32,
    pub outcome: Outcome,
    pub date: Option<Day>,
    pub amount_cents: Option<Cents>,
    pub description: Option<String>,
    pub bank_id: Option<String>,
    /// The line that it made, repeats or was tied to.
    pub transaction_id: Option<String>,
    pub hold: Option<Hold>,
    pub reason: Option<String>,
    /// The lines that a held row may be, likeliest first.
    pub candidate_ids: Option<Vec<String>>,
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub position: usize,
}

/// What all rows of a file share.
pub struct Origin<'a> {
    pub job_id: &'a str,
    pub ledger_id: &'a str,
    pub format: Format,
}

impl ImportRow {
    /// SQL for one, from a row of `import_rows`.
    pub const DOC: &str = "json_object('job_id', job_id, 'row', number, 'outcome', outcome, 'date', date, 'amount_cents', amount,
        'description', description, 'bank_id', bank_id, 'transaction_id', line_id, 'hold', hold, 'reason', reason,
        'candidate_ids', json(candidates), 'position', position)";

    pub fn new(position: usize, row: u32, outcome: Outcome, reason: Option<String>) -> Self {
        let (job_id, date, amount_cents, description, bank_id, transaction_id, hold, candidate_ids) =
            Default::default();
        Self {
            job_id,
            row,
            outcome,
            date,
            amount_cents,
            description,
            bank_id,
            transaction_id,
            hold,
            reason,
            candidate_ids,
            position,
        }
    }

    pub fn of_line(
        position: usize,
        row: u32,
        BankLine { date, amount_cents, description, bank_id }: BankLine,
    ) -> Self {
        let (date, amount_cents, description) = (Some(date), Some(amount_cents), Some(description));
        Self { date, amount_cents, description, bank_id, ..Self::new(position, row, Outcome::Pending, None) }
    }

    /// Its date, amount and description, if it is a line.
    pub fn line(&self) -> Option<(Day, Cents, &str)> {
        Some((self.date?, self.amount_cents?, self.description.as_deref()?))
    }

    pub fn hold(&mut self, hold: Hold, candidates: Vec<String>) {
        (self.outcome, self.hold, self.reason) = (Outcome::Held, Some(hold), Some(hold.why().into()));
        (self.transaction_id, self.candidate_ids) = (None, Some(candidates).filter(|all| !all.is_empty()));
    }

    pub fn save(&self, books: &mut Books, Origin { job_id, ledger_id, format }: &Origin) -> Result<()> {
        let is_seen = !matches!(self.outcome, Outcome::Duplicate | Outcome::Skipped | Outcome::Failed);
        #[rustfmt::skip]
        let row = (
            job_id, self.position, self.row, ledger_id, format, self.date, self.amount_cents, &self.description,
            &self.bank_id, is_seen, self.outcome, &self.transaction_id, self.hold, &self.reason, &self.candidate_ids,
        );
        books.save_row(&ROWS, row)
    }
}
