//! Which of the three clearing ledgers hold money that should have arrived by now. What has cleared since the
//! month's end does not count, since nothing is left to do about it.

use std::vec::IntoIter;

use crate::books::documents::Party;
use crate::books::journal::balances::Movements;
use crate::books::prelude::*;
use crate::books::record;
use crate::kernel::db::Rows;

const MOST_DAYS: i64 = 14;

/// A ledger, and the debits and the credits since that may have cleared what it held.
type Later = (Ledger, Cents, Cents);

/// The old balances, what came later, and the kinds of old payment that are uncleared.
type Parts = (Query<[Movements; 1]>, Query<Vec<Later>>, Query<Vec<Kind>>);

/// Give it to any `load`, which answers with those ledgers' names.
pub struct Clearing(Parts);

impl Clearing {
    pub fn of(workspace: &str, end: Day) -> Self {
        let first_recent = end.plus(-MOST_DAYS).unwrap_or(Day::FIRST);
        // Later postings clear the oldest first. But the two halves of a later transfer clear only each other.
        let later = sql!(
            "SELECT '[' || doc || ',' || (SELECT coalesce(sum(max(net, 0)), 0) || ',' || coalesce(sum(min(net, 0)), 0) FROM (
               SELECT sum(postings.amount) AS net FROM (SELECT records.doc ->> 'role' = 'transfers' AS is_paired) CROSS JOIN postings
               WHERE postings.workspace_id = records.workspace_id AND ledger_id = records.id AND date >= ?
               GROUP BY iif(is_paired, abs(postings.amount), postings.amount > 0))) || ']'",
            first_recent
        )
        .then(record::among(workspace, "records_in_order", &[Kind::Ledger]))
        .and([sql!("doc ->> 'role' IN ('undeposited_funds', 'uncleared_payments', 'transfers')")]);
        let waiting = sql!("SELECT DISTINCT json_quote(kind)")
            .then(record::among(workspace, "records_by_status", &[Kind::InvoicePayment, Kind::BillPayment]))
            .and([sql!("status = 'uncleared' AND sort < ?", first_recent)]);
        Self((Movements::query(workspace, &[Span::before(first_recent)]), later.all(), waiting.all()))
    }
}

impl Queries for Clearing {
    type Output = Vec<String>;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        self.0.take_statements(statements);
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Vec<String>> {
        let ([old], ledgers, waiting) = self.0.decode(results)?;
        let is_stale = |(ledger, debits, credits): &Later| {
            let held = old.of(&ledger.id).accrual;
            let has_old_payment =
                |party: &Party| ledger.is(&[party.clearing()]) && waiting.contains(&party.debt().payment());
            held + credits > 0 || held + debits < 0 || Party::ALL.iter().any(has_old_payment)
        };
        Ok(ledgers.into_iter().filter(is_stale).map(|(ledger, ..)| ledger.name).collect())
    }
}
