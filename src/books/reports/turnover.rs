//! Totals of bank lines.

use crate::books::bank::{self, IS_OPPOSITE};
use crate::books::prelude::*;
use crate::books::record;

const MOST_GROUPS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Grouping {
    Month,
    Day,
    Account,
    Merchant,
    Status,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Flow {
    count: i64,
    inflow_cents: Cents,
    /// Positive.
    outflow_cents: Cents,
    net_cents: Cents,
}

#[derive(Serialize, JsonSchema)]
struct Group {
    key: String,
    #[serde(flatten)]
    flow: Flow,
}

#[derive(Serialize, JsonSchema)]
pub struct Turnover {
    #[serde(flatten)]
    span: Span,
    currency: Currency,
    #[serde(flatten)]
    total: Flow,
    group_by: Grouping,
    groups: Vec<Group>,
    /// Whether there are more groups than these.
    truncated: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSummary {
    /// Default the start of the fiscal year
    start_date: Option<Day>,
    /// Default today
    end_date: Option<Day>,
    /// Default month
    group_by: Option<Grouping>,
}

impl GetSummary {
    /// `lines` makes a query for the lines of a span as rows of `records`, each with the `money` that counts.
    async fn total(self, cx: Context<'_>, lines: impl FnOnce(Sql) -> Sql) -> Result<Turnover> {
        let (span, group_by) =
            (Span::report(cx, self.start_date, self.end_date)?, self.group_by.unwrap_or(Grouping::Month));
        let (key, order) = match group_by {
            Grouping::Month => ("substr(sort, 1, 7)", "1"),
            Grouping::Day => ("sort", "1"),
            Grouping::Status => ("status", "1"),
            Grouping::Account => ("parent_id", "1"),
            Grouping::Merchant => ("doc ->> 'merchant'", "sum(abs(money)) DESC"),
        };
        let flow = |over| {
            let sums = ["count(*)", "sum(max(money, 0))", "sum(max(-money, 0))", "sum(money)"];
            format!(
                "json_array({})",
                sums.map(|sum| if over { format!("sum({sum}) OVER ()") } else { sum.into() }).join(", ")
            )
        };
        let groups =
            sql!(format!("SELECT {key} AS name, {} AS own, {} AS whole FROM", flow(false), flow(true)))
                .then(lines(bank::standing(cx.workspace, span)).nested())
                .then(sql!(format!("WHERE money <> 0 GROUP BY 1 ORDER BY {order}")));
        let rows = sql!("SELECT json_array(name, json(own), json(whole)) FROM")
            .then(groups.limit(MOST_GROUPS + 1).nested());
        let (mut rows, chart) =
            cx.load((rows.all::<(String, Flow, Flow)>(), Chart::query(cx.workspace))).await?;
        let (total, truncated) = (
            rows.first_mut().map(|row| std::mem::take(&mut row.2)).unwrap_or_default(),
            rows.len() > MOST_GROUPS,
        );
        let group = |(key, flow, _): (String, _, _)| Group {
            key: chart.with_id(&key).map_or(key, Ledger::title),
            flow,
        };
        let mut groups: Vec<_> = rows.into_iter().take(MOST_GROUPS).map(group).collect();
        if group_by != Grouping::Merchant {
            groups.sort_by(|left, right| left.key.cmp(&right.key));
        }
        Ok(Turnover { span, currency: cx.business()?.currency, total, group_by, groups, truncated })
    }
}

impl Read for GetSummary {
    type Output = Turnover;

    async fn run(self, cx: Context<'_>) -> Result<Turnover> {
        self.total(cx, |from| {
            sql!("SELECT sort, status, parent_id, doc, doc ->> 'amount_cents' AS money").then(from)
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetCashTotals(GetSummary);

impl Read for GetCashTotals {
    type Output = Turnover;

    async fn run(self, cx: Context<'_>) -> Result<Turnover> {
        let ledgers = |which: &'static str| {
            sql!("SELECT id")
                .then(record::among(cx.workspace, "records_in_order", &[Kind::Ledger]).and([sql!(which)]))
                .nested()
        };
        // A transfer that names no account is between banks, unless a card has its other half.
        let money = format!(
            "SELECT sort, status, parent_id, doc, (doc ->> 'amount_cents') - (
               SELECT coalesce(sum(value ->> 'amount_cents'), 0) FROM json_each(line.doc, '$.allocations')
               WHERE coalesce(value ->> 'transfer_ledger_id' IN banks, false) OR (value ->> 'transfer_ledger_id' IS NULL AND value ->> 'ledger_id' IN transit
                 AND NOT EXISTS (SELECT 1 FROM records other INDEXED BY records_in_order WHERE {IS_OPPOSITE}
                   AND other.status <> 'void' AND other.parent_id NOT IN banks))) AS money FROM"
        );
        let lines = |from: Sql| {
            sql!("WITH banks AS")
                .then(ledgers("doc ->> '$.account.kind' = 'bank'"))
                .then(sql!(", transit AS"))
                .then(ledgers("doc ->> 'role' = 'transfers'"))
                .then(sql!(money))
                .then(sql!("SELECT *").then(from.and([sql!("parent_id IN banks")])).nested())
                .then(sql!("line LIMIT -1 OFFSET 0"))
        };
        self.0.total(cx, lines).await
    }
}
