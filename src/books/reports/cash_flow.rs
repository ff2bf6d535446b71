//! The cash flow statement, by the indirect method.

use super::Row;
use crate::books::chart::FlowClass;
use crate::books::journal::balances::{DISPOSED, Movements};
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct GetCashFlow {
    /// Default the start of the fiscal year
    pub start_date: Option<Day>,
    /// Default today
    pub end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct CashFlow {
    #[serde(flatten)]
    pub span: Span,
    pub currency: Currency,
    pub opening_cash_cents: Cents,
    /// It counts in `operating_cents`, with the rows of `operating`.
    pub net_profit_cents: Cents,
    pub operating: Vec<Row>,
    pub investing: Vec<Row>,
    pub financing: Vec<Row>,
    pub operating_cents: Cents,
    pub investing_cents: Cents,
    pub financing_cents: Cents,
    pub net_change_cents: Cents,
    pub closing_cash_cents: Cents,
}

impl Read for GetCashFlow {
    type Output = CashFlow;

    async fn run(self, cx: Context<'_>) -> Result<CashFlow> {
        let span = Span::report(cx, self.start_date, self.end_date)?;
        let (chart, [before, during]) =
            Movements::with_chart(cx, [Span::before(span.start_date), Some(span)]).await?;
        // What was posted against Opening Balances is no flow.
        let flow = |key: &str| during.of(key).opening - during.of(key).accrual;
        let in_class = |ledger: &Ledger, class: FlowClass| {
            let is_adjustment =
                !ledger.class.is_profit_or_loss() && !ledger.is_cash() && ledger.cash_flow_class == class;
            let of_disposals = match ledger.purpose {
                Some(Purpose::Disposal) => flow(&ledger.id),
                Some(Purpose::Depreciated) if ledger.cash_flow_class == FlowClass::Operating => {
                    flow(DISPOSED)
                }
                _ => 0,
            };
            let moved = match class {
                FlowClass::Operating => -of_disposals,
                FlowClass::Investing => of_disposals,
                FlowClass::Financing => 0,
            };
            moved + if is_adjustment { flow(&ledger.id) } else { 0 }
        };
        let [operating, investing, financing] =
            [FlowClass::Operating, FlowClass::Investing, FlowClass::Financing]
                .map(|class| Row::all(&chart, |it| Some(in_class(it, class))));
        let net_profit_cents =
            chart.0.iter().filter(|it| it.class.is_profit_or_loss()).map(|it| flow(&it.id)).sum();
        let brought_in: Cents =
            chart.0.iter().filter(|it| it.is_cash()).map(|it| during.of(&it.id).opening).sum();
        let (earlier, flows) = (
            before.sum(&chart, Ledger::is_cash),
            [&operating, &investing, &financing].map(|rows| Row::sum(rows)),
        );
        let [adjustments, investing_cents, financing_cents] = flows;
        Ok(CashFlow {
            span,
            currency: cx.business()?.currency,
            opening_cash_cents: earlier + brought_in,
            net_profit_cents,
            operating,
            investing,
            financing,
            operating_cents: net_profit_cents + adjustments,
            investing_cents,
            financing_cents,
            net_change_cents: net_profit_cents + flows.iter().sum::<Cents>(),
            closing_cash_cents: earlier + during.sum(&chart, Ledger::is_cash),
        })
    }
}
