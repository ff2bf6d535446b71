//! Every check, as queries that travel with any others. The database sifts the lines, so only findings are loaded.

use std::collections::HashMap;
use std::vec::IntoIter;

use super::{Anomaly, Dismissal, Severity, double_counts, outliers, repeats, vendors};
use crate::books::prelude::*;
use crate::books::record;
use crate::kernel::db::Rows;

/// Of one kind, newest first.
pub(super) const MOST_FOUND: usize = 10_000;

/// The days that are searched. The first is an expression, since it may depend on the books.
pub(super) struct Scope<'a> {
    pub workspace: &'a str,
    pub first: Sql,
    pub last: Day,
}

impl<'a> Scope<'a> {
    /// Without a first day, it is the month of the latest line and the two before it.
    pub fn new(workspace: &'a str, first: Option<Day>, last: Option<Day>, today: Day) -> Self {
        let by = last.unwrap_or(today);
        let lines = record::among(workspace, "records_in_order", &[Kind::Transaction]);
        let recent = sql!("SELECT date(coalesce(max(sort), ?), 'start of month', '-2 months')", by)
            .then(lines.and([sql!("sort <= ?", by)]));
        let first = first.map_or(recent.nested(), |day| sql!("?", day));
        Self { workspace, first, last: last.unwrap_or(Day::LAST) }
    }

    /// A condition on `sort`, from the first day as SQLite's `date` modifies it.
    pub fn widened(&self, modifiers: &str, last: Day) -> Sql {
        sql!("sort BETWEEN date(").then(self.first.clone()).then(sql!(format!(", {modifiers}) AND ?"), last))
    }

    pub fn days(&self) -> Sql {
        self.widened("'+0 days'", self.last)
    }

    /// A query for the `id`, `date`, `amount` and `merchant` of the lines that have a merchant.
    pub fn lines(&self, days: Sql) -> Sql {
        sql!("SELECT id, sort AS date, doc ->> 'amount_cents' AS amount, doc ->> 'merchant' AS merchant")
            .then(crate::books::bank::standing(self.workspace, Span::EVER))
            .and([days, sql!("doc ->> 'merchant' <> ''")])
    }

    pub fn outflows(&self, days: Sql) -> Sql {
        self.lines(days).and([sql!("doc ->> 'amount_cents' < 0")])
    }
}

type Checks = (
    Option<Query<Vec<repeats::Run>>>,
    Option<double_counts::Suspects>,
    Option<Query<Vec<outliers::Large>>>,
    Option<Query<Vec<repeats::Run>>>,
    Option<Query<Vec<vendors::Vendor>>>,
    Query<Vec<(String, Dismissal)>>,
);

/// Give it to any `load`, which answers with `Found`.
pub struct Findings(Checks);

/// Gravest first, and then newest.
pub struct Found {
    pub open: Vec<Anomaly>,
    pub dismissed: Vec<Anomaly>,
    /// Whether there were too many of a kind to give the oldest.
    pub is_truncated: bool,
}

impl Findings {
    /// Those with a line in the span, and those about vendors.
    pub fn of(workspace: &str, span: Span) -> Self {
        Self::within(&Scope::new(workspace, Some(span.start_date), Some(span.end_date), span.end_date))
    }

    /// The same, from a day that the database works out.
    pub fn since(workspace: &str, first: Sql, last: Day) -> Self {
        Self::within(&Scope { workspace, first, last })
    }

    /// What `list_anomalies` gives by default.
    pub fn recent(workspace: &str, today: Day) -> Self {
        Self::within(&Scope::new(workspace, None, None, today))
    }

    pub(super) fn within(scope: &Scope) -> Self {
        let dismissed = |days: Sql| {
            sql!("SELECT json_array(id, doc -> 'dismissal')")
                .then(record::among(scope.workspace, "records_in_order", &[Kind::Anomaly]))
                .and([days])
        };
        let days = [scope.widened("'+0 days'", scope.last.month_end()), sql!("sort = ?", Day::LAST)];
        Self((
            Some(repeats::equal_charges(scope)),
            Some(double_counts::suspects(scope)),
            Some(outliers::query(scope)),
            Some(repeats::charges_in_a_day(scope)),
            Some(vendors::query(scope.workspace)),
            Sql::union(days.map(dismissed)).all(),
        ))
    }

    /// Skips the checks of any other severity.
    pub fn only(self, severity: Severity) -> Self {
        let Self((equal, suspects, large, frequent, vendors, dismissed)) = self;
        let [high, medium, low] = [Severity::High, Severity::Medium, Severity::Low].map(|it| it == severity);
        Self((
            equal.filter(|_| high),
            suspects.filter(|_| high),
            large.filter(|_| medium),
            frequent.filter(|_| low),
            vendors.filter(|_| low),
            dismissed,
        ))
    }
}

impl Queries for Findings {
    type Output = Found;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        self.0.take_statements(statements);
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Found> {
        let (equal, suspects, large, frequent, vendors, dismissals) = self.0.decode(results)?;
        let (equal, frequent) = (equal.unwrap_or_default(), frequent.unwrap_or_default());
        let ((lines, payments), large) = (suspects.unwrap_or_default(), large.unwrap_or_default());
        let is_truncated =
            [equal.len(), lines.len(), payments.len(), large.len(), frequent.len()].contains(&MOST_FOUND);
        let mut dismissals: HashMap<_, _> = dismissals.into_iter().collect();
        let mut all: Vec<_> = (equal.into_iter().map(repeats::Run::duplicate))
            .chain(double_counts::among(lines, &payments))
            .chain(large.into_iter().filter_map(outliers::Large::anomaly))
            .chain(frequent.into_iter().map(repeats::Run::frequent))
            .chain(vendors::among(&vendors.unwrap_or_default()))
            .map(|anomaly| Anomaly { dismissal: dismissals.remove(&anomaly.id), ..anomaly })
            .collect();
        all.sort_by(|left, right| (left.severity, &right.id).cmp(&(right.severity, &left.id)));
        let dismissed = all.extract_if(.., |anomaly| anomaly.dismissal.is_some()).collect();
        Ok(Found { open: all, dismissed, is_truncated })
    }
}
