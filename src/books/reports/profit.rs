//! The profit and loss.

use super::Row;
use crate::books::journal::balances::{Basis, Movements, UNAPPLIED};
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct GetProfit {
    /// Default the start of the fiscal year
    pub start_date: Option<Day>,
    /// Default today
    pub end_date: Option<Day>,
    /// Default accrual
    pub basis: Option<Basis>,
}

#[derive(Serialize, JsonSchema)]
pub struct ProfitAndLoss {
    #[serde(flatten)]
    pub span: Span,
    pub basis: Basis,
    pub currency: Currency,
    pub revenue: Vec<Row>,
    pub cost_of_sales: Vec<Row>,
    pub expenses: Vec<Row>,
    /// Overpayments received and made that are not yet applied. They count only on the cash basis, in the totals.
    pub unapplied_receipts_cents: Cents,
    pub unapplied_payments_cents: Cents,
    pub total_revenue_cents: Cents,
    pub total_cost_of_sales_cents: Cents,
    pub gross_profit_cents: Cents,
    /// Other than the cost of sales.
    pub total_expenses_cents: Cents,
    pub net_profit_cents: Cents,
    /// Whether the totals hold amounts that have no category yet, which are these.
    pub has_uncategorized: bool,
    pub uncategorized_income_cents: Cents,
    pub uncategorized_expense_cents: Cents,
}

impl ProfitAndLoss {
    pub fn of(span: Span, basis: Basis, currency: Currency, chart: &Chart, moved: &Movements) -> Self {
        let rows = |is_in: &dyn Fn(&Ledger) -> bool| {
            Row::all(chart, |it| is_in(it).then(|| moved.of(&it.id).on(basis) * it.class.sign()))
        };
        let revenue = rows(&|it| it.class == LedgerType::Revenue);
        let [cost_of_sales, expenses] = [true, false]
            .map(|is_cost| rows(&|it| it.class == LedgerType::Expense && it.cost_of_sales == is_cost));
        let [received, paid] = UNAPPLIED.map(|key| moved.of(key).on(basis));
        let [income, expense] = [Purpose::UnknownIncome, Purpose::UnknownExpense]
            .map(|purpose| Row::sum(&rows(&|it| it.is(&[purpose]))));
        let (earned, cost, spent) =
            (Row::sum(&revenue) - received, Row::sum(&cost_of_sales), Row::sum(&expenses) + paid);
        Self {
            span,
            basis,
            currency,
            revenue,
            cost_of_sales,
            expenses,
            unapplied_receipts_cents: -received,
            unapplied_payments_cents: paid,
            total_revenue_cents: earned,
            total_cost_of_sales_cents: cost,
            gross_profit_cents: earned - cost,
            total_expenses_cents: spent,
            net_profit_cents: earned - cost - spent,
            has_uncategorized: income != 0 || expense != 0,
            uncategorized_income_cents: income,
            uncategorized_expense_cents: expense,
        }
    }
}

impl Read for GetProfit {
    type Output = ProfitAndLoss;

    async fn run(self, cx: Context<'_>) -> Result<ProfitAndLoss> {
        let span = Span::report(cx, self.start_date, self.end_date)?;
        let (chart, [moved]) = Movements::with_chart(cx, [Some(span)]).await?;
        Ok(ProfitAndLoss::of(
            span,
            self.basis.unwrap_or(Basis::Accrual),
            cx.business()?.currency,
            &chart,
            &moved,
        ))
    }
}
