//! Works out the checklist, in queries that travel with any others.

use std::vec::IntoIter;

use super::clearing::Clearing;
use super::{Check, Checklist, Item};
use crate::books::anomalies::{Findings, Severity};
use crate::books::business::Business;
use crate::books::journal::verify::Verification;
use crate::books::prelude::*;
use crate::books::reconciliation::{self, Unreconciled};
use crate::books::{documents, imports, periods, receipts, record};
use crate::kernel::db::Rows;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Full,
    /// Without `Check::Verified`, which reads the whole books. The score is then out of 90.
    Quick,
}

type Parts = (
    Query<Business>,
    (Vec<Query<usize>>, Query<usize>),
    Query<Vec<Unreconciled>>,
    Clearing,
    Findings,
    Option<Vec<Query<Vec<String>>>>,
);

/// Give it to any `load`, which answers with the `Checklist`.
pub struct Checks {
    end: Day,
    parts: Parts,
}

const COUNTED: [Check; 4] = [Check::HeldRows, Check::Uncategorized, Check::Drafts, Check::Receipts];

pub async fn checklist(cx: Context<'_>, period_end: Day, depth: Depth) -> Result<Checklist> {
    cx.load(Checks::of(cx.workspace, cx.business()?.currency, period_end, depth)).await
}

impl Checks {
    /// For a close through `end`, which covers every open month up to it.
    pub fn of(workspace: &str, currency: Currency, end: Day, depth: Depth) -> Self {
        let count = |from: Sql| sql!("SELECT json_quote(count(*))").then(from).one();
        let covered = |from: Sql| count(from.and([periods::in_closing(workspace, "sort", end)]));
        let drafts =
            record::among(workspace, "records_by_status", &documents::KINDS).and([sql!("status = 'draft'")]);
        let counts = vec![
            // A row that is held for falling in a closed month still waits for a decision.
            count(imports::held(workspace, Span::through(end))),
            periods::uncategorized(workspace, end),
            covered(drafts),
            covered(receipts::missing(workspace, Span::EVER, currency)),
        ];
        let parts = (
            Business::query(workspace),
            (counts, imports::unposted(workspace, end)),
            reconciliation::unreconciled(workspace, end),
            Clearing::of(workspace, end),
            Findings::since(workspace, periods::first_closing(workspace, end), end).only(Severity::High),
            (depth == Depth::Full).then(|| Verification::queries(workspace)),
        );
        Self { end, parts }
    }
}

impl Queries for Checks {
    type Output = Checklist;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        self.parts.take_statements(statements);
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Checklist> {
        let (Business { closed_through, .. }, (counts, unposted), unreconciled, stale, anomalies, problems) =
            self.parts.decode(results)?;
        let broken =
            problems.map(|found| Verification::of(found).checks.into_iter().filter(|check| !check.passed));
        let items: Vec<_> = (COUNTED.into_iter().zip(counts).map(|(check, count)| match check {
            Check::HeldRows if unposted > 0 => Item::importing(unposted),
            _ => Item::counting(check, count),
        }))
        .chain([
            Item::naming(Check::Reconciled, unreconciled.into_iter().map(|account| account.name)),
            Item::naming(Check::Clearing, stale),
            // The books have no recurring templates or fixed assets for anything to be due from.
            Item::counting(Check::Adjustments, 0),
            Item::counting(Check::Anomalies, anomalies.open.len()),
        ])
        .chain(broken.map(|checks| Item::naming(Check::Verified, checks.map(|check| check.name.into()))))
        .collect();
        let first_open = closed_through.and_then(|closed| closed.plus(1));
        Ok(Checklist {
            period_start: first_open.map(|first| first.min(Span::month_of(self.end).start_date)),
            period_end: self.end,
            closed: Some(self.end) <= closed_through,
            score: items.iter().filter(|item| item.passed).map(|item| item.weight).sum(),
            ready: items.iter().all(|item| item.passed || !item.blocking),
            items,
        })
    }
}
