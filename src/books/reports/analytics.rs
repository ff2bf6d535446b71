//! Profit over time, and where it goes. All of it is on the accrual basis.

use super::Row;
use crate::books::journal::balances::Movements;
use crate::books::money::percent;
use crate::books::prelude::*;
use crate::books::record;

#[derive(Serialize, JsonSchema)]
pub struct Profit {
    #[serde(flatten)]
    pub span: Span,
    pub revenue_cents: Cents,
    /// With the cost of sales.
    pub expenses_cents: Cents,
    pub net_profit_cents: Cents,
    pub margin_percent: Option<f64>,
}

impl Profit {
    fn of(span: Span, chart: &Chart, moved: &Movements) -> Self {
        let [revenue_cents, expenses_cents] = [LedgerType::Revenue, LedgerType::Expense]
            .map(|class| moved.sum(chart, |it| it.class == class) * class.sign());
        let net_profit_cents = revenue_cents - expenses_cents;
        Self {
            span,
            revenue_cents,
            expenses_cents,
            net_profit_cents,
            margin_percent: percent(net_profit_cents, revenue_cents),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetOverview {
    /// Default the start of the fiscal year
    start_date: Option<Day>,
    /// Default today
    end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    pub currency: Currency,
    #[serde(flatten)]
    pub profit: Profit,
    pub cash_cents: Cents,
    pub receivables_cents: Cents,
    pub payables_cents: Cents,
}

impl Read for GetOverview {
    type Output = Overview;

    async fn run(self, cx: Context<'_>) -> Result<Overview> {
        let span = Span::report(cx, self.start_date, self.end_date)?;
        let (chart, [during, ever]) =
            Movements::with_chart(cx, [Some(span), Some(Span::through(span.end_date))]).await?;
        Ok(Overview {
            currency: cx.business()?.currency,
            profit: Profit::of(span, &chart, &during),
            cash_cents: ever.sum(&chart, Ledger::is_cash),
            receivables_cents: ever.sum(&chart, |it| it.is(&[Purpose::Receivable])),
            payables_cents: -ever.sum(&chart, |it| it.is(&[Purpose::Payable])),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetTrends {
    /// Default 12
    months: Option<Whole<1, 60>>,
    /// The last day counted. Default today
    end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Trends {
    pub currency: Currency,
    /// Oldest first.
    pub months: Vec<Month>,
}

#[derive(Serialize, JsonSchema)]
pub struct Month {
    pub month: String,
    #[serde(flatten)]
    pub profit: Profit,
    pub closing_cash_cents: Cents,
}

impl Read for GetTrends {
    type Output = Trends;

    async fn run(self, cx: Context<'_>) -> Result<Trends> {
        let (end, count) = (self.end_date.unwrap_or(cx.today()), self.months.map_or(12, Whole::get) as i32);
        let month = |start_date: Day| Span { start_date, end_date: start_date.month_end().min(end) };
        let months: Vec<_> = (1 - count..=0).filter_map(|later| end.month_start(later)).map(month).collect();
        let before = months.first().and_then(|first| Span::before(first.start_date));
        let spans: Vec<_> = [before].into_iter().chain(months.iter().copied().map(Some)).collect();
        let (chart, moved) = cx
            .load((Chart::query(cx.workspace), Movements::query::<Vec<Movements>>(cx.workspace, &spans)))
            .await?;
        let mut cash = moved.first().map_or(0, |before| before.sum(&chart, Ledger::is_cash));
        let month = |(span, moved): (Span, &Movements)| {
            cash += moved.sum(&chart, Ledger::is_cash);
            Month {
                month: span.start_date.month(),
                profit: Profit::of(span, &chart, moved),
                closing_cash_cents: cash,
            }
        };
        Ok(Trends {
            currency: cx.business()?.currency,
            months: months.into_iter().zip(moved.iter().skip(1)).map(month).collect(),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    start_date: Day,
    end_date: Day,
    /// Default as many months or days, just before
    compare_start_date: Option<Day>,
    compare_end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    currency: Currency,
    current: Profit,
    previous: Profit,
    net_profit_change_cents: Cents,
    rows: Vec<ComparedRow>,
}

#[derive(Serialize, JsonSchema)]
struct ComparedRow {
    ledger_id: String,
    code: String,
    name: String,
    #[serde(rename = "type")]
    class: LedgerType,
    current_cents: Cents,
    previous_cents: Cents,
    change_cents: Cents,
    change_percent: Option<f64>,
}

/// As long as the span, and ending the day before it.
fn preceding(Span { start_date: start, end_date: end }: Span) -> Option<Span> {
    let start_date = match start.month_start(0) == Some(start) && end == end.month_end() {
        true => start.month_start(
            -((0..).take_while(|later| start.month_start(*later).is_some_and(|day| day <= end)).count()
                as i32),
        ),
        false => start.plus(-1 - end.days_since(start)),
    };
    Some(Span { start_date: start_date?, end_date: start.plus(-1)? })
}

impl Read for Compare {
    type Output = Comparison;

    async fn run(self, cx: Context<'_>) -> Result<Comparison> {
        let span = Span::filter(Some(self.start_date), Some(self.end_date))?;
        let other = match (self.compare_start_date, self.compare_end_date, preceding(span)) {
            (start @ Some(_), end @ Some(_), _) => Span::filter(start, end)?,
            (None, None, Some(before)) => before,
            _ => {
                return Err(Reason::MissingRequiredField
                    .error("Give both `compare_start_date` and `compare_end_date`."));
            }
        };
        let (chart, [now, then]) = Movements::with_chart(cx, [Some(span), Some(other)]).await?;
        let row = |Ledger { id, code, name, class, .. }: Ledger| {
            let [current_cents, previous_cents] =
                [&now, &then].map(|moved| moved.of(&id).accrual * class.sign());
            let change_cents = current_cents - previous_cents;
            let change_percent = percent(change_cents, previous_cents.abs());
            ComparedRow {
                ledger_id: id,
                code,
                name,
                class,
                current_cents,
                previous_cents,
                change_cents,
                change_percent,
            }
        };
        let rows = chart.0.iter().filter(|it| it.class.is_profit_or_loss()).cloned().map(row);
        let (current, previous) = (Profit::of(span, &chart, &now), Profit::of(other, &chart, &then));
        Ok(Comparison {
            currency: cx.business()?.currency,
            net_profit_change_cents: current.net_profit_cents - previous.net_profit_cents,
            current,
            previous,
            rows: rows.filter(|row| row.current_cents != 0 || row.previous_cents != 0).collect(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ranking {
    Ledger,
    Vendor,
}

#[derive(Deserialize, JsonSchema)]
pub struct GetTopExpenses {
    /// Default the start of the fiscal year
    start_date: Option<Day>,
    /// Default today
    end_date: Option<Day>,
    /// Default ledger. Bank lines without a bill count under their counterparty or merchant
    group_by: Option<Ranking>,
    /// Default 10
    limit: Option<Limit>,
}

#[derive(Serialize, JsonSchema)]
pub struct TopExpenses {
    #[serde(flatten)]
    span: Span,
    currency: Currency,
    total_expenses_cents: Cents,
    items: Vec<Expense>,
}

#[derive(Serialize, JsonSchema)]
struct Expense {
    /// Of the ledger or the vendor.
    id: Option<String>,
    name: String,
    amount_cents: Cents,
    percent: Option<f64>,
}

impl Read for GetTopExpenses {
    type Output = TopExpenses;

    async fn run(self, cx: Context<'_>) -> Result<TopExpenses> {
        let (span, limit) =
            (Span::report(cx, self.start_date, self.end_date)?, self.limit.map_or(10, Whole::size));
        let moved = Movements::query::<[Movements; 1]>(cx.workspace, &[Some(span)]);
        let by_vendor = (self.group_by == Some(Ranking::Vendor))
            .then(|| by_vendor(cx.workspace, span).limit(limit).all());
        let (chart, [moved], by_vendor) = cx.load((Chart::query(cx.workspace), moved, by_vendor)).await?;
        let mut by_ledger =
            Row::all(&chart, |it| (it.class == LedgerType::Expense).then(|| moved.of(&it.id).accrual));
        let total = Row::sum(&by_ledger);
        by_ledger.sort_by_key(|row| -row.amount_cents);
        let ranked = by_vendor.unwrap_or(
            by_ledger
                .into_iter()
                .take(limit)
                .map(|row| (Some(row.ledger_id), row.name, row.amount_cents))
                .collect::<Vec<_>>(),
        );
        let items = ranked.into_iter().map(|(id, name, amount_cents)| Expense {
            id,
            name,
            amount_cents,
            percent: percent(amount_cents, total),
        });
        Ok(TopExpenses {
            span,
            currency: cx.business()?.currency,
            total_expenses_cents: total,
            items: items.collect(),
        })
    }
}

/// A bank line's postings to the holding ledger cancel out as it is allocated, so long as both count under its name.
fn by_vendor(workspace: &str, span: Span) -> Sql {
    let expenses = sql!("SELECT id")
        .then(record::among(workspace, "records_in_order", &[Kind::Ledger]))
        .and([sql!("doc ->> 'type' = 'expense'")]);
    sql!(
        "SELECT json_array(vendor_id, name, sum(amount)) FROM (
           SELECT vendor.id AS vendor_id, postings.amount,
             coalesce(vendor.doc ->> 'name', line.doc ->> 'counterparty', nullif(line.doc ->> 'merchant', ''), 'No vendor') AS name
           FROM postings CROSS JOIN entries ON entries.workspace_id = postings.workspace_id AND entries.id = entry_id
           LEFT JOIN records line ON line.workspace_id = postings.workspace_id AND line.id = entries.doc ->> 'source_id' AND line.kind = 'transaction'
           LEFT JOIN records vendor ON vendor.workspace_id = postings.workspace_id AND vendor.id = postings.contact_id AND vendor.kind = 'vendor'
             AND line.id IS NULL
           WHERE postings.workspace_id = ? AND postings.date BETWEEN ? AND ? AND ledger_id IN",
        workspace,
        span.start_date,
        span.end_date
    )
    .then(expenses.nested())
    .then(sql!(") GROUP BY vendor_id, name HAVING sum(amount) <> 0 ORDER BY sum(amount) DESC, name"))
}
