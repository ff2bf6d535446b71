//! Decisions on held rows.

use std::collections::HashMap;

use serde_json::json;

use super::posting::filer_for;
use super::row::{Hold, ImportRow, Origin, Outcome};
use super::{held, summary_of};
use crate::books::bank::line::Line;
use crate::books::bulk::{Batch, Rows};
use crate::books::formats::statement::Format;
use crate::books::prelude::*;
use crate::books::rules::Filer;

const MOST_AT_ONCE: usize = 500;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Action {
    Add,
    Claim,
    Drop,
}

#[derive(Deserialize, JsonSchema)]
pub struct Resolve {
    job_id: Id,
    decisions: Option<Rows<Decision>>,
    /// In place of decisions: one for the next 500 held rows
    all: Option<Action>,
    /// With all: only the rows held for this
    hold: Option<Hold>,
}

#[derive(Deserialize, JsonSchema)]
struct Decision {
    row: Whole<1, 10_000_000>,
    action: Action,
    /// The line to claim. Default the likeliest candidate
    transaction_id: Option<Id>,
    /// To add a row of a closed month on another day
    posting_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Decided {
    row: u32,
    outcome: Outcome,
    transaction_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Resolved {
    #[serde(flatten)]
    batch: Batch<Decided>,
    /// Of this import.
    still_held: usize,
}

/// A row that has been tied to a line.
#[derive(Deserialize)]
struct Claim {
    line_id: String,
    job_id: String,
    format: Format,
}

impl Write for Resolve {
    type Output = Resolved;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Resolved> {
        let workspace = change.workspace;
        let waiting = held(workspace, Span::EVER).and([sql!("job_id = ?", &*self.job_id)]);
        let which = match (&self.decisions, self.all, self.hold) {
            (Some(decisions), None, None) => {
                let numbers = decisions.0.iter().filter_map(|row| row.peek(&[])).map(|it| it.row.get());
                Some(sql!("number IN (SELECT value FROM json_each(?))", Param::list(numbers)))
            }
            (None, Some(_), hold) => hold.map(|hold| sql!("hold = ?", hold.as_str())),
            (None, None, _) => return Err(Reason::MissingRequiredField.error("Give `decisions` or `all`.")),
            _ => return Err(Error::invalid("With `decisions`, give neither `all` nor `hold`.")),
        };
        let chosen = sql!(format!("SELECT {}", ImportRow::DOC)).then(waiting.clone().and(which));
        let counted = sql!("SELECT count(*)").then(waiting);
        let Page::<ImportRow> { items: rows, total } =
            change.load(chosen.then(sql!("ORDER BY number")).limit(MOST_AT_ONCE).page(counted)).await?;
        let named = named.and(rows.iter().flat_map(|row| row.candidate_ids.clone()).flatten());
        let claims = sql!(
            "SELECT json_array(line_id, job_id, format) FROM import_rows INDEXED BY import_rows_claimed
             WHERE workspace_id = ? AND outcome = 'claimed' AND line_id IN (SELECT value FROM json_each(?))",
            workspace,
            Param::list(named.ids.clone())
        );
        let (mut books, (claims, filer)) =
            Books::load(change, named, (claims.all(), filer_for(workspace, &rows))).await?;
        let summary = summary_of(&books.get(Kind::Job, &self.job_id)?)?;
        let decisions = match self.decisions {
            Some(decisions) => decisions,
            None if rows.is_empty() => {
                return Err(Reason::InvalidState
                    .error("No such row of this import is held.")
                    .fix("See list_import_rows."));
            }
            None => List(rows.iter().map(|it| json!({ "row": it.row, "action": self.all }).into()).collect()),
        };
        let rows = rows.into_iter().map(|row| (row.row, row)).collect();
        let mut desk = Deciding { origin: summary.origin(&self.job_id), rows, claims, filer, tally: [0; 3] };
        let batch = Batch::run(&mut books, decisions, |books, decision| desk.decide(books, decision))?;
        let [added, claimed, dropped] = desk.tally;
        let label = format!("Held rows: {added} added, {claimed} tied to existing lines, {dropped} dropped");
        books.note_deed(Kind::Job, &self.job_id, label);
        books.finish()?.save(change)?;
        Ok(Resolved { batch, still_held: total - added - claimed - dropped })
    }

    fn shortfall(resolved: &Resolved) -> Option<Error> {
        resolved.batch.shortfall()
    }
}

struct Deciding<'a> {
    origin: Origin<'a>,
    /// Those still held, by number.
    rows: HashMap<u32, ImportRow>,
    claims: Vec<Claim>,
    filer: Filer,
    /// How many have had each action.
    tally: [usize; 3],
}

impl Deciding<'_> {
    fn decide(&mut self, books: &mut Books, decision: Decision) -> Result<Decided> {
        let number = decision.row.get() as u32;
        let row = self.rows.get(&number).cloned().ok_or_else(|| {
            Reason::InvalidState
                .error(format!("Row {number} of this import is not held."))
                .fix("See list_import_rows.")
        })?;
        let (outcome, transaction_id) =
            match (decision.action, decision.transaction_id, decision.posting_date) {
                (Action::Add, None, given) => {
                    let own = row.date.unwrap_or(Day::FIRST);
                    let date = given.filter(|_| !books.is_open(own)).unwrap_or(own);
                    books.check_open(date).map_err(|error| {
                        error
                            .fix("Pass a posting_date in an open month, or have an admin call reopen_period.")
                    })?;
                    books.does_work_of("create_transactions");
                    (Outcome::Imported, Some(books.add_imported(&row, date, &self.origin, &self.filer)?.id))
                }
                (Action::Claim, given, None) => (Outcome::Claimed, Some(self.claim(books, &row, given)?)),
                (Action::Drop, None, None) => (Outcome::Dropped, None),
                _ => {
                    return Err(Error::invalid(
                        "`transaction_id` goes only with claim, and `posting_date` only with add.",
                    ));
                }
            };
        ImportRow { outcome, transaction_id: transaction_id.clone(), candidate_ids: None, ..row }
            .save(books, &self.origin)?;
        self.rows.remove(&number);
        self.tally.get_mut(decision.action as usize).into_iter().for_each(|count| *count += 1);
        Ok(Decided { row: number, outcome, transaction_id })
    }

    fn claim(&mut self, books: &Books, row: &ImportRow, given: Option<Id>) -> Result<String> {
        let line_id = match given {
            Some(id) => self.check_claim(books, row, &id).map(|()| id.0)?,
            None => {
                let free =
                    row.candidate_ids.iter().flatten().find(|id| self.check_claim(books, row, id).is_ok());
                free.cloned().ok_or_else(|| {
                    let refusal =
                        Reason::InvalidState.error(format!("No line is left that row {} may be.", row.row));
                    refusal.fix("Name one with transaction_id, or add or drop the row.")
                })?
            }
        };
        self.claims.push(Claim {
            line_id: line_id.clone(),
            job_id: self.origin.job_id.into(),
            format: self.origin.format,
        });
        Ok(line_id)
    }

    fn check_claim(&self, books: &Books, row: &ImportRow, id: &str) -> Result<()> {
        let (line, Origin { job_id, ledger_id, format }) =
            (books.get::<Line>(Kind::Transaction, id)?, &self.origin);
        // Only a bank that changes its ids has two rows of one format for one line.
        let is_renamed = matches!(row.hold, Some(Hold::Renumbered | Hold::ReusedId));
        let is_rival = |claim: &Claim| {
            claim.line_id == id && (claim.job_id == *job_id || (claim.format == *format && !is_renamed))
        };
        let why = match line {
            _ if line.ledger_id != *ledger_id => "is in another account".into(),
            _ if line.voided_on.is_some() => "is void".into(),
            _ if Some(line.amount_cents) != row.amount_cents => {
                format!("is for {}, which is not the row's amount", books.money(line.amount_cents))
            }
            _ if line.job_id.as_deref() == Some(job_id) || self.claims.iter().any(is_rival) => {
                "stands for another row already".into()
            }
            _ => return Ok(()),
        };
        Err(Reason::ValidationError
            .error(format!("That transaction {why}."))
            .fix("Choose another, or add or drop the row."))
    }
}
