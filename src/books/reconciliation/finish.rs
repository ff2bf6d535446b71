//! Completing a reconciliation, and taking one back. The account keeps its last statement's end and balance.

use super::lines::Lines;
use super::read::Detail;
use super::{Reconciliation, ReconciliationStatus, in_progress};
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Complete {
    reconciliation_id: Id,
}

impl Write for Complete {
    type Output = Detail;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Detail> {
        let of = Lines { workspace: change.workspace, reconciliation_id: &self.reconciliation_id };
        let (mut books, tally) = Books::load(change, named, of.tally()).await?;
        let completed = Reconciliation {
            status: ReconciliationStatus::Completed,
            completed_at: Some(books.timestamp()),
            completed_by: Some(books.cx.caller.user_name.clone()),
            ..books.open_reconciliation(of.reconciliation_id)?
        };
        let detail = Detail::of(completed, tally);
        let Detail { reconciliation: it, tally, .. } = &detail;
        if detail.difference_cents != 0 {
            return Err(unbalanced(&books, &detail));
        }
        if tally.unmatched_row_count > 0 {
            books.warn(format!("Statement rows without an approved match: {}.", tally.unmatched_row_count));
        }
        books.put(it)?;
        books.set_last_statement(&it.ledger_id, Some((it.end_date, it.closing_balance_cents)))?;
        books.execute(of.freeze());
        books.finish()?.save(change)?;
        Ok(detail)
    }
}

fn unbalanced(books: &Books, detail: &Detail) -> Error {
    let Detail { reconciliation: it, tally, ticked_cents, difference_cents } = detail;
    let [closing, opening, ticked, difference] =
        [it.closing_balance_cents, it.opening_balance_cents, *ticked_cents, *difference_cents]
            .map(|it| books.money(it));
    let later = match tally.ticked_later_count {
        0 => String::new(),
        count => format!(" Ticked lines that do not count, being dated after {}: {count}.", it.end_date),
    };
    Reason::InvalidState
        .error(format!(
            "The difference is {difference}: closing {closing}, less opening {opening}, less ticked lines {ticked}.{later}"
        ))
        .fix("Tick or add the lines that the statement has, and clear any that it lacks. Correct a wrong closing balance or end date with start_reconciliation and replace true.")
}

#[derive(Deserialize, JsonSchema)]
pub struct Reopen {
    reconciliation_id: Id,
    /// Deletes one that is in progress, with its matches. Ticks made by hand stay
    discard: Option<bool>,
    reason: Option<Description>,
}

#[derive(Serialize, JsonSchema)]
pub struct Reopened {
    #[serde(flatten)]
    reconciliation: Reconciliation,
    discarded: bool,
}

impl Edit for Reopen {
    type Output = Reopened;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        vec![sql!("SELECT id").then(in_progress(workspace))]
    }

    fn apply(self, books: &mut Books) -> Result<Reopened> {
        let of = Lines { workspace: books.cx.workspace, reconciliation_id: &self.reconciliation_id };
        books.note_reason(self.reason);
        if self.discard == Some(true) {
            let reconciliation = books.open_reconciliation(of.reconciliation_id)?;
            of.forget_statement(books);
            books.delete(&reconciliation);
            return Ok(Reopened { reconciliation, discarded: true });
        }
        let it: Reconciliation = books.get(Kind::Reconciliation, of.reconciliation_id)?;
        check_latest(books, &it)?;
        if !books.is_open(it.end_date) {
            books.warn(format!("The month of {} is closed, and is no longer reconciled.", it.end_date));
        }
        books.set_last_statement(
            &it.ledger_id,
            it.previous_end_date.map(|end| (end, it.opening_balance_cents)),
        )?;
        books.execute(of.thaw());
        let reconciliation = Reconciliation {
            status: ReconciliationStatus::InProgress,
            completed_at: None,
            completed_by: None,
            ..it
        };
        books.put(&reconciliation)?;
        Ok(Reopened { reconciliation, discarded: false })
    }
}

fn check_latest(books: &Books, it: &Reconciliation) -> Result<()> {
    let refuse = |why: String, fix: &str| Err(Reason::InvalidState.error(why).fix(fix));
    let last =
        books.chart.with_id(&it.ledger_id)?.account.as_ref().and_then(|account| account.last_statement_date);
    match (books.open_reconciliation_of(&it.ledger_id)?, last) {
        _ if it.is_open() => {
            refuse("This reconciliation is in progress.".into(), "To abandon it, pass discard true.")
        }
        (Some(open), _) => refuse(
            format!(
                "Only the latest reconciliation reopens, and one to {} is in progress: {}",
                open.end_date, open.id
            ),
            "Discard that one first.",
        ),
        (_, Some(last)) if last != it.end_date => refuse(
            format!("Only the latest reconciliation reopens, which is the one to {last}."),
            "Reopen and discard the later ones first.",
        ),
        _ => Ok(()),
    }
}

impl Books<'_> {
    fn set_last_statement(&mut self, ledger_id: &str, statement: Option<(Day, Cents)>) -> Result<()> {
        let mut ledger = self.chart.with_id(ledger_id)?.clone();
        if let Some(account) = &mut ledger.account {
            (account.last_statement_date, account.last_statement_balance_cents) = statement.unzip();
        }
        self.put_ledger(&ledger)
    }

    /// For a change that may have set opening balances, and that has loaded `in_progress`. A first reconciliation
    /// follows its account's until it is completed, and from then on that is fixed.
    pub fn follow_openings(&mut self, before: &Chart) -> Result<()> {
        for (ledger, was) in before.0.iter().filter_map(|ledger| Some((ledger, ledger.account.as_ref()?))) {
            let now =
                self.chart.with_id(&ledger.id)?.account.as_ref().map_or(0, |it| it.opening_balance_cents);
            if now == was.opening_balance_cents {
                continue;
            }
            if let Some(end) = was.last_statement_date {
                let opening = self.money(was.opening_balance_cents);
                return Err(Reason::InvalidState
                    .error(format!("{} is reconciled to {end}, from an opening balance of {opening}.", ledger.name))
                    .fix("Give it that balance in the rows, or undo its reconciliations with reopen_reconciliation first."));
            }
            if let Some(open) = self.open_reconciliation_of(&ledger.id)? {
                self.put(&Reconciliation { opening_balance_cents: now, ..open })?;
            }
        }
        Ok(())
    }
}
