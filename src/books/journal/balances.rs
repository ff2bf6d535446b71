//! What moved in each month and on each day. Reports read these, and never the postings.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use crate::books::money::Rate;
use crate::books::prelude::*;

const BALANCES: Table = Table::new("balances", &["period", "key"], &[]).sums(&["accrual", "opening", "cash"]);

/// The depreciation that disposals took off the books.
pub const DISPOSED: &str = "disposed";

/// Overpayments that are not yet applied, on the cash basis: those received, and those made.
pub const UNAPPLIED: [&str; 2] = ["unapplied:received", "unapplied:paid"];

/// The keys of the net amount and the tax of sales or purchases at one rate, or untaxed.
pub fn tax_keys(is_sale: bool, rate: Option<Rate>) -> [String; 2] {
    let (side, rate) =
        (if is_sale { "sales" } else { "purchases" }, rate.map_or("none".into(), |it| it.0.to_string()));
    ["net", "tax"].map(|part| format!("tax:{side}:{part}:{rate}"))
}

/// The rate in such a key.
pub fn rate_in(key: &str) -> Option<Option<Rate>> {
    let (_, rate) = key.strip_prefix("tax:")?.rsplit_once(':')?;
    Some(rate.parse().ok().map(crate::books::money::Decimal))
}

pub struct Tally {
    pub date: Day,
    pub key: String,
    pub accrual: Cents,
    pub opening: Cents,
    pub cash: Cents,
}

pub fn save(change: &mut Change, tallies: Vec<Tally>) -> Result<()> {
    let mut sums = BTreeMap::<_, Figures>::new();
    for Tally { date, key, accrual, opening, cash } in &tallies {
        for period in [format!("M{}", date.month()), format!("D{date}"), "T".into()] {
            let sum = sums.entry((period, key)).or_default();
            *sum = Figures {
                accrual: sum.accrual + accrual,
                opening: sum.opening + opening,
                cash: sum.cash + cash,
            };
        }
    }
    let mut moved = sums.into_iter().filter(|(_, sum)| *sum != Figures::default());
    moved.try_for_each(|((period, key), sum)| {
        change.save(&BALANCES, (period, key, sum.accrual, sum.opening, sum.cash))
    })
}

/// A query for the balance that the ledgers of `ids` have between them. It reads their totals and takes off what is
/// dated later, so for a recent day it costs the same however old the books are.
pub fn total(workspace: &str, ids: Sql, as_of: Day) -> Sql {
    sql!("WITH counted AS")
        .then(ids.nested())
        .then(sql!(
            "SELECT (SELECT coalesce(sum(accrual), 0) FROM balances WHERE workspace_id = ? AND period = 'T' AND key IN counted)
               - (SELECT coalesce(sum(accrual), 0) FROM balances WHERE workspace_id = ? AND period > ? AND period < 'E' AND key IN counted)",
            workspace,
            workspace,
            format!("D{as_of}")
        ))
}

named_enum! {
    pub enum Basis { Accrual = "accrual", Cash = "cash" }
}

/// With debits positive.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Figures {
    pub accrual: Cents,
    pub opening: Cents,
    pub cash: Cents,
}

impl Figures {
    pub fn on(self, basis: Basis) -> Cents {
        if basis == Basis::Accrual { self.accrual } else { self.cash }
    }
}

/// What moved in one span of days, by key.
#[derive(Default, Deserialize)]
pub struct Movements(pub HashMap<String, Figures>);

impl Movements {
    pub fn of(&self, key: &str) -> Figures {
        self.0.get(key).copied().unwrap_or_default()
    }

    pub async fn with_chart<const N: usize>(
        cx: Context<'_>,
        spans: [Option<Span>; N],
    ) -> Result<(Chart, [Self; N])>
    where
        [Self; N]: serde::de::DeserializeOwned,
    {
        cx.load((Chart::query(cx.workspace), Self::query(cx.workspace, &spans))).await
    }

    /// What was posted to the ledgers that meet a condition.
    pub fn sum(&self, chart: &Chart, is_counted: impl Fn(&Ledger) -> bool) -> Cents {
        chart.0.iter().filter(|ledger| is_counted(ledger)).map(|ledger| self.of(&ledger.id).accrual).sum()
    }

    /// One for each span. `None` is a span of no days.
    pub fn query<T: serde::de::DeserializeOwned>(workspace: &str, spans: &[Option<Span>]) -> Query<T> {
        let runs =
            spans.iter().map(|span| json!(span.iter().flat_map(|span| runs(*span)).collect::<Vec<_>>()));
        sql!(
            "SELECT '[' || group_concat((SELECT json_group_object(key, json_array(accrual, opening, cash)) FROM (
               SELECT balances.key, sum(accrual) AS accrual, sum(opening) AS opening, sum(cash) AS cash
               FROM json_each(span.value) run CROSS JOIN balances
                 ON workspace_id = ? AND period BETWEEN run.value ->> 0 AND run.value ->> 1
               GROUP BY balances.key))) || ']'
             FROM json_each(?) span",
            workspace,
            Param::list(runs)
        )
        .one()
    }
}

/// The span's whole months, and the days on either side of them, each as its first and last period.
fn runs(Span { start_date: start, end_date: end }: Span) -> Vec<[String; 2]> {
    let days = |first: Day, last: Day| [format!("D{first}"), format!("D{last}")];
    let first = if start.month_start(0) == Some(start) { Some(start) } else { start.month_start(1) };
    let last = if end.month_end() == end { Some(end) } else { end.month_start(0).and_then(|it| it.plus(-1)) };
    let Some((first, last)) = first.zip(last).filter(|(first, last)| first < last) else {
        return vec![days(start, end)];
    };
    let months = [format!("M{}", first.month()), format!("M{}", last.month())];
    let before = (start < first).then(|| days(start, start.month_end()));
    let after = last.plus(1).filter(|_| last < end).map(|next| days(next, end));
    before.into_iter().chain([months]).chain(after).collect()
}
