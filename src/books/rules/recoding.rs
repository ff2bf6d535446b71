//! Moving a merchant's existing lines to one ledger.

use std::collections::BTreeMap;

use super::Filing;
use super::doubts::{DoubtQueries, Doubts};
use super::merchant::Merchant;
use crate::books::bank::categorize::{destination, file};
use crate::books::bank::line::{Allocation, Line};
use crate::books::bank::rounds::{Begun, Chore, Round, Rounds};
use crate::books::jobs::Work;
use crate::books::matching::candidates::with_clues;
use crate::books::money::Rate;
use crate::books::prelude::*;
use crate::books::record;

const MOST_TOLD: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct Recategorize {
    counterparty: Merchant,
    /// The category, or the other account of a transfer. Id or code
    ledger_id: LedgerRef,
    /// Percent, included in the amount. Default each line's own, and null for none
    tax_rate: Patch<Rate>,
    start_date: Option<Day>,
    end_date: Option<Day>,
}

impl Write for Recategorize {
    type Output = Begun<Recoded>;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Self::Output> {
        let recoding = Recoding {
            merchant: self.counterparty,
            ledger: self.ledger_id,
            keeps_rates: self.tax_rate.is_none(),
            tax_rate: self.tax_rate.and_then(Nullable::get),
        };
        Rounds::begin(
            change,
            named,
            (recoding, Span::filter(self.start_date, self.end_date)?),
            Work::Recoding,
        )
        .await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Recoding {
    merchant: Merchant,
    ledger: LedgerRef,
    keeps_rates: bool,
    tax_rate: Option<Rate>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Recoded {
    recategorized: usize,
    /// They were in that ledger already.
    unchanged: usize,
    /// How many for each reason.
    skipped: BTreeMap<String, usize>,
    /// The first 50 that are in open months.
    skipped_transactions: Vec<Skipped>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Skipped {
    transaction_id: String,
    reason: String,
}

fn is_open(workspace: &str) -> Sql {
    sql!("sort > coalesce((SELECT doc ->> 'closed_through'")
        .then(record::with_id(workspace, workspace))
        .then(sql!("), '')"))
}

impl Chore for Recoding {
    /// The first round also counts the lines of closed months.
    type Facts = (DoubtQueries, Option<Query<usize>>);
    type Tally = Recoded;

    fn lines(&self, workspace: &str, span: Span) -> Sql {
        self.merchant.lines(workspace, span).and([is_open(workspace)])
    }

    fn needs(&self, workspace: &str, round: &Round, named: &mut Named) -> Self::Facts {
        named.queries.push(round.ids.clone());
        let sizes = sql!(
            "SELECT abs(doc ->> 'amount_cents') FROM records WHERE workspace_id = ? AND id IN",
            workspace
        )
        .then(round.ids.clone().nested());
        let closed = self.merchant.lines(workspace, round.span).and([sql!("NOT").then(is_open(workspace))]);
        let closed = round.is_first.then(|| sql!("SELECT json_quote(count(*))").then(closed).one());
        (Doubts::queries(workspace, round.span, sizes, with_clues(workspace, round.ids.clone())), closed)
    }

    fn work(
        &self,
        books: &mut Books,
        lines: Vec<Line>,
        (doubts, closed): <Self::Facts as Queries>::Output,
        tally: &mut Recoded,
    ) -> Result<()> {
        let (filing, doubts) = (Filing::new(&books.chart, &self.ledger, self.tax_rate)?, Doubts::new(doubts));
        if closed == Some(0) && lines.is_empty() {
            books.warn(self.merchant.unseen());
        }
        tally
            .skipped
            .extend(closed.filter(|count| *count > 0).map(|count| ("its month is closed".into(), count)));
        for line in lines {
            let transaction_id = line.id.clone();
            match self.recode(books, line, &filing, &doubts)? {
                Outcome::Moved => tally.recategorized += 1,
                Outcome::Unchanged => tally.unchanged += 1,
                Outcome::Skipped(reason) => {
                    *tally.skipped.entry(reason.into()).or_default() += 1;
                    tally.skipped_transactions.push(Skipped { transaction_id, reason: reason.into() });
                }
            }
        }
        tally.skipped_transactions.truncate(MOST_TOLD);
        tally.skipped.iter().for_each(|(reason, count)| books.warn(format!("Skipped {count}: {reason}.")));
        Ok(())
    }

    fn plan(&self, books: &Books, lines: usize) -> Result<(String, Vec<&'static str>)> {
        let (merchant, ledger) = (&self.merchant.key, books.chart.find(&self.ledger)?.title());
        Ok((
            format!("Moving {lines} more transactions of {merchant} to {ledger}"),
            vec!["categorize_transaction"],
        ))
    }
}

enum Outcome {
    Moved,
    Unchanged,
    Skipped(&'static str),
}

impl Recoding {
    fn recode(&self, books: &mut Books, mut line: Line, filing: &Filing, doubts: &Doubts) -> Result<Outcome> {
        let current = match line.allocations.as_slice() {
            _ if line.is_linked() => return Ok(Outcome::Skipped("it is linked to a document")),
            _ if line.check_live().is_err() => return Ok(Outcome::Skipped("a journal entry made it")),
            _ if line.ledger_id == filing.ledger_id => {
                return Ok(Outcome::Skipped("it is a line of that very account"));
            }
            [] => None,
            [whole] if line.unallocated() == 0 => Some(whole),
            _ => return Ok(Outcome::Skipped("it is split")),
        };
        let tax_rate = if self.keeps_rates { current.and_then(|it| it.tax_rate) } else { self.tax_rate };
        let is_there = |it: &Allocation| {
            it.transfer_ledger_id.as_ref().or(it.ledger_id.as_ref()) == Some(&filing.ledger_id)
                && it.tax_rate == tax_rate
        };
        if current.is_some_and(is_there) {
            return Ok(Outcome::Unchanged);
        }
        let Ok(ledger) = destination(&books.chart, &self.ledger, tax_rate) else {
            return Ok(Outcome::Skipped("it has a tax rate, and that ledger takes none"));
        };
        if let Some(doubt) = doubts.about(&line, ledger) {
            return Ok(Outcome::Skipped(doubt));
        }
        let (date, amount) = (books.posting_date(&line, None)?, line.amount_cents);
        books.unallocate(&mut line, date, Allocation::is_category)?;
        file(books, &mut line, &self.ledger, tax_rate, amount, date)?;
        books.put_line(line).map(|_| Outcome::Moved)
    }
}
