//! Statements, snapshots and analytics. Each takes one round trip.

pub mod aging;
pub mod analytics;
pub mod cash_flow;
pub mod layout;
mod payment_priority;
pub mod profit;
pub mod snapshots;
pub mod statements;
pub mod tax;
mod tools;
mod turnover;

pub use tools::{CARDS, TOOLS};

use super::journal::balances::Movements;
use super::prelude::*;

/// Every ledger's balance at the end of a day.
pub struct Position {
    pub as_of: Day,
    pub chart: Chart,
    earlier_years: Movements,
    this_year: Movements,
}

impl Position {
    /// Today's, unless a day is given.
    pub async fn load<Q: Queries>(cx: Context<'_>, as_of: Option<Day>, more: Q) -> Result<(Self, Q::Output)> {
        let year = Span::report(cx, None, as_of)?;
        let movements = Movements::query(cx.workspace, &[Span::before(year.start_date), Some(year)]);
        let (chart, (earlier_years, this_year), more) =
            cx.load((Chart::query(cx.workspace), movements, more)).await?;
        Ok((Self { as_of: year.end_date, chart, earlier_years, this_year }, more))
    }

    /// With debits positive. No closing entries are posted: earlier years' profit is counted into Retained Earnings.
    pub fn balance(&self, ledger: &Ledger) -> Cents {
        let earlier = |ledger: &Ledger| self.earlier_years.of(&ledger.id).accrual;
        let carried = match ledger {
            _ if ledger.class.is_profit_or_loss() => 0,
            _ if ledger.is(&[Purpose::Retained]) => {
                earlier(ledger)
                    + self
                        .chart
                        .0
                        .iter()
                        .filter(|it| it.class.is_profit_or_loss())
                        .map(earlier)
                        .sum::<Cents>()
            }
            _ => earlier(ledger),
        };
        carried + self.this_year.of(&ledger.id).accrual
    }

    pub fn sum(&self, is_counted: impl Fn(&Ledger) -> bool) -> Cents {
        self.chart.0.iter().filter(|ledger| is_counted(ledger)).map(|ledger| self.balance(ledger)).sum()
    }
}

/// What a card needs to link a result and to write its amounts.
#[derive(Serialize, JsonSchema)]
pub struct Heading {
    business_id: String,
    business_name: String,
    currency_exponent: u32,
}

impl Heading {
    pub fn of(cx: Context) -> Result<Self> {
        let business = cx.business()?;
        Ok(Self {
            business_id: business.id.clone(),
            business_name: business.name.clone(),
            currency_exponent: business.currency.exponent(),
        })
    }
}

/// One ledger in a statement.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Row {
    pub ledger_id: String,
    pub code: String,
    pub name: String,
    pub amount_cents: Cents,
}

impl Row {
    /// Those of the chart's ledgers for which there is an amount other than nothing.
    pub fn all(chart: &Chart, amount: impl Fn(&Ledger) -> Option<Cents>) -> Vec<Self> {
        let row = |ledger: &Ledger| {
            let amount_cents = amount(ledger).filter(|amount| *amount != 0)?;
            Some(Self {
                ledger_id: ledger.id.clone(),
                code: ledger.code.clone(),
                name: ledger.name.clone(),
                amount_cents,
            })
        };
        chart.0.iter().filter_map(row).collect()
    }

    pub fn sum(rows: &[Self]) -> Cents {
        rows.iter().map(|row| row.amount_cents).sum()
    }
}
