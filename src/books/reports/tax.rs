//! Sales, purchases and their tax, by rate. Only documents and categorised bank lines count.

use std::collections::BTreeSet;

use crate::books::journal::balances::{Basis, Movements, rate_in, tax_keys};
use crate::books::money::Rate;
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct GetTaxReport {
    /// Default the start of the fiscal year
    pub start_date: Option<Day>,
    /// Default today
    pub end_date: Option<Day>,
    /// Default accrual
    pub basis: Option<Basis>,
}

#[derive(Serialize, JsonSchema)]
pub struct TaxReport {
    #[serde(flatten)]
    pub span: Span,
    pub basis: Basis,
    pub currency: Currency,
    /// The highest rate first, down to zero-rated, and then untaxed, which has no rate.
    pub rows: Vec<TaxRow>,
    #[serde(flatten)]
    pub totals: TaxFigures,
}

#[derive(Serialize, JsonSchema)]
pub struct TaxRow {
    pub tax_rate: Option<Rate>,
    pub label: String,
    #[serde(flatten)]
    pub figures: TaxFigures,
}

#[derive(Default, PartialEq, Serialize, JsonSchema)]
pub struct TaxFigures {
    pub net_sales_cents: Cents,
    pub tax_charged_cents: Cents,
    pub net_purchases_cents: Cents,
    pub tax_recoverable_cents: Cents,
    pub net_due_cents: Cents,
}

impl TaxFigures {
    pub const HEADS: [&str; 6] =
        ["Rate", "Net sales", "Tax charged", "Net purchases", "Tax recoverable", "Net due"];

    /// One under each head but the first.
    pub fn in_order(&self) -> [Cents; 5] {
        [
            self.net_sales_cents,
            self.tax_charged_cents,
            self.net_purchases_cents,
            self.tax_recoverable_cents,
            self.net_due_cents,
        ]
    }
}

impl Read for GetTaxReport {
    type Output = TaxReport;

    async fn run(self, cx: Context<'_>) -> Result<TaxReport> {
        let (span, basis) =
            (Span::report(cx, self.start_date, self.end_date)?, self.basis.unwrap_or(Basis::Accrual));
        let [moved] = cx.load(Movements::query::<[Movements; 1]>(cx.workspace, &[Some(span)])).await?;
        let figures = |rates: &[Option<Rate>]| {
            let side = |is_sale| {
                let each =
                    rates.iter().map(|rate| tax_keys(is_sale, *rate).map(|key| moved.of(&key).on(basis)));
                each.fold((0, 0), |(nets, taxes), [net, tax]| (nets + net, taxes + tax))
            };
            let ((sales, charged), (net_purchases_cents, tax_recoverable_cents)) = (side(true), side(false));
            let net_due_cents = -charged - tax_recoverable_cents;
            TaxFigures {
                net_sales_cents: -sales,
                tax_charged_cents: -charged,
                net_purchases_cents,
                tax_recoverable_cents,
                net_due_cents,
            }
        };
        let rates: Vec<_> = moved
            .0
            .keys()
            .filter_map(|key| rate_in(key))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .rev()
            .collect();
        let row = |tax_rate: &Option<Rate>| {
            let label = tax_rate.map_or("Untaxed".into(), |rate| {
                if rate.0 == 0 { "Zero-rated".into() } else { format!("{rate}%") }
            });
            TaxRow { tax_rate: *tax_rate, label, figures: figures(&[*tax_rate]) }
        };
        let rows = rates.iter().map(row).filter(|row| row.figures != TaxFigures::default()).collect();
        Ok(TaxReport { span, basis, currency: cx.business()?.currency, rows, totals: figures(&rates) })
    }
}
