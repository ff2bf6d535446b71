//! A line that is far larger than its merchant's are.

use super::findings::{MOST_FOUND, Scope};
use super::{Anomaly, AnomalyKind, Evidence};
use crate::books::money::share;
use crate::books::prelude::*;

/// The median is of the latest of a merchant's earlier lines in the same direction, so it follows a change of price.
const MOST_COMPARED: usize = 20;

/// One that is over 3 times at least half of the earlier amounts.
#[derive(Deserialize)]
pub struct Large {
    id: String,
    date: Day,
    amount: Cents,
    merchant: String,
    earlier: Vec<Cents>,
}

pub fn query(scope: &Scope) -> Query<Vec<Large>> {
    // Without the plus signs, SQLite seeks the day alone and walks through its lines.
    let earlier = sql!(
        format!(
            "SELECT json_group_array(size) FROM (
               SELECT abs(doc ->> 'amount_cents') AS size FROM records INDEXED BY lines_by_merchant_history
               WHERE workspace_id = ? AND kind = 'transaction' AND status <> 'void' AND doc ->> 'merchant' = line.merchant
                 AND (doc ->> 'amount_cents' > 0) = (line.amount > 0) AND (sort, id) < (+line.date, +line.id)
               ORDER BY sort DESC, id DESC LIMIT {MOST_COMPARED})
             HAVING count(*) >= 5 AND 2 * sum(3 * size < abs(line.amount)) >= count(*)"
        ),
        scope.workspace
    );
    let compared = sql!("SELECT *,").then(earlier.nested()).then(sql!("AS earlier FROM line"));
    sql!("WITH line AS MATERIALIZED")
        .then(scope.lines(scope.days()).nested())
        .then(sql!(", compared AS MATERIALIZED"))
        .then(compared.nested())
        .then(sql!(
            "SELECT json_array(id, date, amount, substr(merchant, 1, 80), json(earlier)) FROM compared
             WHERE earlier IS NOT NULL ORDER BY date DESC"
        ))
        .limit(MOST_FOUND)
        .all()
}

impl Large {
    pub fn anomaly(mut self) -> Option<Anomaly> {
        self.earlier.sort_unstable();
        let count = self.earlier.len();
        let doubled_median = self.earlier.get(count / 2)? + self.earlier.get((count - 1) / 2)?;
        let evidence = Evidence {
            count: 1,
            transaction_ids: vec![self.id.clone()],
            amount_cents: Some(self.amount),
            median_cents: Some(share(doubled_median, self.amount.signum(), 2) as Cents),
            ..Evidence::default()
        };
        let summary =
            format!("A line of {} is over 3 times the median of the {count} before it", self.merchant);
        (2 * self.amount.abs() > 3 * doubled_median)
            .then(|| Anomaly::new(AnomalyKind::UnusualAmount, Some(self.date), &self.id, summary, evidence))
    }
}
