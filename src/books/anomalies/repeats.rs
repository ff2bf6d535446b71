//! Charges that one merchant repeats. However many there are, they make one finding and not one a pair.

use super::findings::{MOST_FOUND, Scope};
use super::{Anomaly, AnomalyKind, Evidence, MOST_NAMED};
use crate::books::prelude::*;

#[derive(Deserialize)]
pub struct Run {
    merchant: String,
    last_date: Day,
    count: usize,
    sum: Cents,
    newest_id: String,
    /// The line that the first of them repeats.
    original_id: Option<String>,
    first_ids: Vec<String>,
}

/// Groups the `lines`, which have a `prior` too, by the `key`.
fn runs(lines: Sql, key: &str, having: Sql) -> Query<Vec<Run>> {
    let placed =
        sql!(format!("SELECT *, row_number() OVER (PARTITION BY {key} ORDER BY date, id) AS place FROM"))
            .then(lines);
    sql!(format!(
        "SELECT json_array(substr(merchant, 1, 80), max(date), count(*), sum(amount), max(id),
           max(prior) FILTER (WHERE place = 1), json_group_array(id) FILTER (WHERE place <= {MOST_NAMED})) FROM"
    ))
    .then(placed.nested())
    .then(sql!(format!("GROUP BY {key} HAVING")))
    .then(having)
    .then(sql!("ORDER BY max(date) DESC"))
    .limit(MOST_FOUND)
    .all()
}

/// Outflows that each repeat the one before within 3 days. A run is cut at each month's end, and whole months are
/// read, so that it has the same fingerprint in any range.
pub fn equal_charges(scope: &Scope) -> Query<Vec<Run>> {
    const ALIKE: &str = "WINDOW alike AS (PARTITION BY merchant, amount ORDER BY date, id)";
    let days = scope.widened("'start of month', '-3 days'", scope.last.month_end());
    let paired = sql!(
        "SELECT *, lag(id) OVER alike AS prior, julianday(date) - julianday(lag(date) OVER alike) <= 3 AS repeats FROM"
    )
    .then(scope.outflows(days).nested())
    .then(sql!(ALIKE));
    let numbered = sql!("SELECT *, sum(repeats IS NOT 1) OVER alike AS run FROM")
        .then(paired.nested())
        .then(sql!(ALIKE));
    let overlaps = sql!("min(date) <= ? AND max(date) >=", scope.last).then(scope.first.clone());
    runs(numbered.nested().then(sql!("WHERE repeats")), "merchant, amount, run, substr(date, 1, 7)", overlaps)
}

pub fn charges_in_a_day(scope: &Scope) -> Query<Vec<Run>> {
    let charges = sql!("SELECT *, NULL AS prior FROM").then(scope.outflows(scope.days()).nested());
    runs(charges.nested(), "merchant, date", sql!("count(*) >= 3"))
}

impl Run {
    pub fn duplicate(self) -> Anomaly {
        let (count, each) = (self.count + 1, self.sum.checked_div(self.count as i64).unwrap_or_default());
        let summary = format!("{count} equal charges by {}, each within 3 days of another", self.merchant);
        self.anomaly(AnomalyKind::DuplicateCharge, summary, count, each)
    }

    pub fn frequent(self) -> Anomaly {
        let (count, sum) = (self.count, self.sum);
        let summary = format!("{count} charges by {} in one day", self.merchant);
        self.anomaly(AnomalyKind::FrequentCharges, summary, count, sum)
    }

    fn anomaly(self, kind: AnomalyKind, summary: String, count: usize, amount: Cents) -> Anomaly {
        let mut transaction_ids: Vec<_> = self.original_id.into_iter().chain(self.first_ids).collect();
        transaction_ids.sort();
        transaction_ids.truncate(MOST_NAMED);
        let subject = format!("{count} {} {}", self.newest_id, transaction_ids.concat());
        let evidence = Evidence { count, transaction_ids, amount_cents: Some(amount), ..Evidence::default() };
        Anomaly::new(kind, Some(self.last_date), &subject, summary, evidence)
    }
}
