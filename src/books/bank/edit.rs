//! Adding, annotating and voiding bank lines.

use super::line::{BriefLine, Line};
use crate::books::bulk::{Batch, Rows};
use crate::books::draft::{patch, require_any, set};

use crate::books::prelude::*;
use crate::books::rules::{Arrival, Filed, Filer};

#[derive(Deserialize, JsonSchema)]
pub struct Add {
    /// The bank account or card: its id or code
    ledger_id: LedgerRef,
    items: Rows<NewLine>,
    /// Allows lines from before the account's opening balance
    allow_duplicate: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct NewLine {
    date: Day,
    amount_cents: Signed,
    description: Description,
    counterparty: Option<Name>,
}

impl Write for Add {
    type Output = Batch<BriefLine>;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Batch<BriefLine>> {
        let rows: Vec<_> = self.items.0.iter().filter_map(|row| row.peek(&[])).collect();
        let arrivals = rows.iter().map(|it| Arrival {
            date: it.date,
            amount: it.amount_cents.get(),
            description: &it.description,
            counterparty: it.counterparty.as_deref(),
        });
        let (mut books, filer) =
            Books::load(change, named, Filer::queries(change.workspace, arrivals)).await?;
        let batch = self.add(&mut books, &filer)?;
        books.finish()?.save(change)?;
        Ok(batch)
    }

    fn shortfall(batch: &Batch<BriefLine>) -> Option<Error> {
        batch.shortfall()
    }
}

impl Add {
    fn add(self, books: &mut Books, filer: &Filer) -> Result<Batch<BriefLine>> {
        let ledger = books.chart.account(&self.ledger_id)?.clone();
        ledger.check_active()?;
        let opened =
            ledger.account.as_ref().filter(|it| it.opening_balance_cents != 0).and_then(|it| it.opening_date);
        Batch::run(books, self.items, |books, NewLine { date, amount_cents, description, counterparty }| {
            if amount_cents.get() == 0 {
                return Err(Reason::ValidationError.error("`amount_cents` must not be 0."));
            }
            books.check_open(date)?;
            let counted = |day| {
                format!(
                    "The opening balance of {} on {day} may already hold the line of {date}.",
                    ledger.name
                )
            };
            match opened {
                Some(day) if date < day => books
                    .allow_duplicate(self.allow_duplicate, Reason::PossibleDuplicate.error(counted(day)))?,
                Some(day) if date == day => books.warn(counted(day)),
                _ => {}
            }
            let line = Line::new(books, &ledger.id, date, amount_cents.get(), description.0);
            let mut line = books.receive(Line { counterparty: counterparty.map(Into::into), ..line })?;
            if let Filed::Withheld(why) = filer.file(books, &mut line)? {
                books.warn(format!("{} is left uncategorized: {why}.", line.label(books.business.currency)));
            }
            books.put_line(line).map(Line::brief)
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Annotate {
    transaction_id: Id,
    counterparty: Patch<Name>,
    notes: Patch<Notes>,
    tags: Option<Tags>,
}

impl Edit for Annotate {
    type Output = Line;

    fn apply(self, books: &mut Books) -> Result<Line> {
        let mut line: Line = books.get(Kind::Transaction, &self.transaction_id)?;
        require_any(&[
            patch(&mut line.counterparty, self.counterparty),
            patch(&mut line.notes, self.notes),
            set(&mut line.tags, self.tags.map(|tags| distinct(tags.map_into::<String>()))),
        ])?;
        books.put_line(line)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Mark {
    transaction_ids: List<Id, 200, 1>,
    /// Default true
    value: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Marked {
    transaction_ids: Vec<String>,
    value: bool,
}

impl Edit for Mark {
    type Output = Marked;

    fn apply(self, books: &mut Books) -> Result<Marked> {
        let value = self.value.unwrap_or(true);
        let transaction_ids = distinct(self.transaction_ids.0.into_iter().map(|id| id.0));
        for id in &transaction_ids {
            books.put_line(Line { reviewed: value, ..books.get(Kind::Transaction, id)? })?;
        }
        Ok(Marked { transaction_ids, value })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Void {
    transaction_id: Id,
    /// Default the line's date while that is open, or else today
    date: Option<Day>,
    reason: Option<Description>,
}

impl Edit for Void {
    type Output = Line;

    fn apply(self, books: &mut Books) -> Result<Line> {
        books.note_reason(self.reason);
        books.void_line(books.get(Kind::Transaction, &self.transaction_id)?, self.date)
    }
}
