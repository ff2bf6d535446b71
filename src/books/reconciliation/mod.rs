//! Checking an account's lines against the bank's statement. A statement may have 20,000 rows, so lines are ticked
//! and frozen in SQL, and the audit trail tells of the reconciliation and not of each line.

mod decisions;
mod finish;
mod lines;
mod paper;
mod proposals;
pub mod read;
pub mod review;
mod rows;
mod standing;
mod start;
mod ticks;
mod worksheet;

use serde_json::Value;

pub use lines::Item;
pub use paper::Paper;
pub use proposals::SURE;
pub use standing::{Unreconciled, unreconciled};
pub use ticks::Tick;
pub use worksheet::Worksheet;

use super::audit::Deed;
use super::draft::Note;
use super::prelude::*;
use super::record;
use crate::kernel::history;
use crate::kernel::input::Spelled::Fixed;
use crate::kernel::input::Spelling;

const HERE: Category = Category::Reconciliation;

pub const TOOLS: &[Tool] = &[
    write::<start::Start>(About::writes(HERE, "start_reconciliation", "Starts to reconcile a bank account or card with its statement. Then tick lines with mark_transactions_reconciled or, if you gave the statement's file, with bulk_approve_matches. With replace, it corrects the one in progress.")),
    write::<finish::Complete>(About::writes(HERE, "complete_reconciliation", "Finishes a reconciliation whose difference is zero, and freezes its ticks.")),
    write::<finish::Reopen>(About::writes(HERE, "reopen_reconciliation", "Puts an account's latest completed reconciliation back in progress. With discard, it abandons the one in progress.")),
    read::<read::ListReconciliations>(About::reads(HERE, "list_reconciliations", "Reconciliations of bank accounts and cards, latest statement first.")),
    read::<read::GetReconciliation>(About::reads(HERE, "get_reconciliation", "One reconciliation: its opening and closing balances, what is ticked and outstanding, and the difference.")),
    read::<review::GetMatches>(About::reads(HERE, "get_match_review", "Proposed pairs of a statement's rows and bank lines in a reconciliation, with scores and reasons; or the approved ones.")),
    read::<review::GetUnmatched>(About::reads(HERE, "get_unmatched", "A reconciliation's leftovers: statement rows that are missing from the books, and outstanding lines that are not on the statement.")),
    read::<paper::Download>(About::reads(HERE, "download_reconciliation_pdf", "A private link to a reconciliation's report as a PDF, for 24 hours.")),
    write::<decisions::Decide>(About::writes(HERE, "approve_match", "Matches a statement row with one or more bank lines that add up to it, and ticks them as reconciled.").spelled(APPROVE)),
    write::<decisions::Decide>(About::writes(HERE, "reject_match", "Says that a statement row is not these bank lines, so the pair is not proposed again. It undoes an approved match.").spelled(REJECT)),
    write::<decisions::ApproveMany>(About::writes(HERE, "bulk_approve_matches", "Approves every sure match of a reconciliation's statement in one call, or the matches in items.").spelled(APPROVE)),
    write::<decisions::DecideMany>(About::writes(HERE, "bulk_reject_matches", "Rejects many matches of statement rows at once.").spelled(REJECT)),
];

const APPROVE: Spelling = &[("verdict", Fixed("approved"))];
const REJECT: Spelling = &[("verdict", Fixed("rejected"))];

named_enum! {
    pub enum ReconciliationStatus { InProgress = "in_progress", Completed = "completed" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reconciliation {
    pub id: String,
    pub ledger_id: String,
    pub status: ReconciliationStatus,
    /// Null for the account's first, which starts from its opening balance.
    pub previous_end_date: Option<Day>,
    pub end_date: Day,
    pub opening_balance_cents: Cents,
    /// Money owed on a card is negative.
    pub closing_balance_cents: Cents,
    /// Null if no file was given.
    pub statement: Option<StatementFile>,
    pub created_at: String,
    pub completed_at: Option<String>,
    pub completed_by: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct StatementFile {
    pub rows: usize,
    /// A hash of the rows as they were read.
    pub digest: String,
}

impl Record for Reconciliation {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Reconciliation
    }

    fn label(&self, currency: Currency) -> String {
        format!("Reconciliation to {} at {}", self.end_date, currency.format(self.closing_balance_cents))
    }

    fn columns(&self) -> Columns {
        let (status, sort) = (self.status.as_str(), self.end_date.to_string());
        Columns { status, sort, parent_id: Some(self.ledger_id.clone()), ..Columns::default() }
    }
}

impl Reconciliation {
    pub fn is_open(&self) -> bool {
        self.status == ReconciliationStatus::InProgress
    }
}

/// `FROM` those in progress, of which each account has at most one.
pub fn in_progress(workspace: &str) -> Sql {
    record::among(workspace, "records_by_status", &[Kind::Reconciliation])
        .and([sql!("status = 'in_progress'")])
}

impl Books<'_> {
    fn open_reconciliation(&self, id: &str) -> Result<Reconciliation> {
        let found: Reconciliation = self.get(Kind::Reconciliation, id)?;
        if !found.is_open() {
            return Err(Reason::InvalidState
                .error(format!("The reconciliation to {} is completed.", found.end_date))
                .fix("To change it, call reopen_reconciliation first."));
        }
        Ok(found)
    }

    /// `in_progress` must have been loaded.
    fn open_reconciliation_of(&self, ledger_id: &str) -> Result<Option<Reconciliation>> {
        let all = self.at_hand::<Reconciliation>(&[Kind::Reconciliation])?;
        Ok(all.into_iter().find(|it| it.is_open() && it.ledger_id == ledger_id))
    }

    /// Audits what is done in SQL. The `terms` are what an approval of it covers.
    fn note_work(&mut self, on: &Reconciliation, words: String, terms: Value) -> Result<()> {
        let account = &self.chart.with_id(&on.ledger_id)?.name;
        let label = format!("Reconciliation of {account} to {}: {words}", on.end_date);
        let after = Some(history::fields(&terms)?);
        self.note(Note::Changed(Deed {
            kind: Kind::Reconciliation,
            id: on.id.clone(),
            label,
            before: None,
            after,
        }));
        Ok(())
    }
}
