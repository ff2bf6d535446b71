//! The trial balance and the balance sheet.

use super::{Position, Row};
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct GetTrialBalance {
    /// Default today
    pub as_of: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct TrialBalance {
    pub as_of: Day,
    pub currency: Currency,
    pub rows: Vec<TrialRow>,
    pub total_debit_cents: Cents,
    pub total_credit_cents: Cents,
}

#[derive(Serialize, JsonSchema)]
pub struct TrialRow {
    pub ledger_id: String,
    pub code: String,
    pub name: String,
    pub debit_cents: Cents,
    pub credit_cents: Cents,
}

impl Read for GetTrialBalance {
    type Output = TrialBalance;

    async fn run(self, cx: Context<'_>) -> Result<TrialBalance> {
        let (position, ()) = Position::load(cx, self.as_of, ()).await?;
        let row = |Row { ledger_id, code, name, amount_cents }| TrialRow {
            ledger_id,
            code,
            name,
            debit_cents: amount_cents.max(0),
            credit_cents: (-amount_cents).max(0),
        };
        let rows: Vec<_> =
            Row::all(&position.chart, |ledger| Some(position.balance(ledger))).into_iter().map(row).collect();
        Ok(TrialBalance {
            as_of: position.as_of,
            currency: cx.business()?.currency,
            total_debit_cents: rows.iter().map(|row| row.debit_cents).sum(),
            total_credit_cents: rows.iter().map(|row| row.credit_cents).sum(),
            rows,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetBalanceSheet {
    /// Default today
    pub as_of: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct BalanceSheet {
    pub as_of: Day,
    pub currency: Currency,
    pub assets: Vec<Row>,
    pub liabilities: Vec<Row>,
    /// With retained earnings, and without this year's profit.
    pub equity: Vec<Row>,
    pub retained_earnings_cents: Cents,
    pub current_year_profit_cents: Cents,
    pub total_assets_cents: Cents,
    pub total_liabilities_cents: Cents,
    pub total_equity_cents: Cents,
}

impl Read for GetBalanceSheet {
    type Output = BalanceSheet;

    async fn run(self, cx: Context<'_>) -> Result<BalanceSheet> {
        let (position, ()) = Position::load(cx, self.as_of, ()).await?;
        let [assets, liabilities, equity] = [LedgerType::Asset, LedgerType::Liability, LedgerType::Equity]
            .map(|class| {
                Row::all(&position.chart, |it| {
                    (it.class == class).then(|| position.balance(it) * class.sign())
                })
            });
        let profit = -position.sum(|ledger| ledger.class.is_profit_or_loss());
        Ok(BalanceSheet {
            as_of: position.as_of,
            currency: cx.business()?.currency,
            retained_earnings_cents: -position.sum(|ledger| ledger.is(&[Purpose::Retained])),
            current_year_profit_cents: profit,
            total_assets_cents: Row::sum(&assets),
            total_liabilities_cents: Row::sum(&liabilities),
            total_equity_cents: Row::sum(&equity) + profit,
            assets,
            liabilities,
            equity,
        })
    }
}
