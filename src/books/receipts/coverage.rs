//! How much of the spending that calls for a receipt has one.

use super::{IS_ATTACHED, IS_EXEMPT, missing, required, threshold};
use crate::books::bank::line::BriefLine;
use crate::books::list::Paging;
use crate::books::money::percent;
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct GetCoverage {
    /// Default the fiscal year to date
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Coverage {
    #[serde(flatten)]
    span: Span,
    threshold_cents: Cents,
    /// Outflows of at least that, other than transfers and card repayments.
    required: usize,
    with_receipt: usize,
    exempt: usize,
    /// With a receipt or exempt. Null if none is required.
    coverage_percent: Option<f64>,
    missing_cents: Cents,
    /// The rest, newest first.
    missing: Listing<BriefLine>,
}

impl Read for GetCoverage {
    type Output = Coverage;

    async fn run(self, cx: Context<'_>) -> Result<Coverage> {
        let (span, currency) = (Span::report(cx, self.start_date, self.end_date)?, cx.business()?.currency);
        let paging =
            Paging::<(String, String)>::new(cx, &("receipts", span), self.limit, self.cursor.as_ref())?;
        let rows = sql!("SELECT '[' || json_array(sort, id) || ',' || doc || ']'")
            .then(missing(cx.workspace, span, currency))
            .and(paging.after.as_ref().map(|(sort, id)| sql!("(sort, id) < (?, ?)", sort, id)))
            .then(sql!("ORDER BY sort DESC, id DESC"));
        let sums = sql!(format!(
            "SELECT json_array(count(*), count(*) FILTER (WHERE {IS_ATTACHED}),
             count(*) FILTER (WHERE {IS_EXEMPT} AND NOT ({IS_ATTACHED})),
             -coalesce(sum(doc ->> 'amount_cents') FILTER (WHERE NOT ({IS_ATTACHED} OR {IS_EXEMPT})), 0))"
        ))
        .then(required(cx.workspace, span, currency));
        let (page, sums) = cx.load((paging.query(rows, sql!("SELECT 0")), sums.one())).await?;
        let (required, with_receipt, exempt, missing_cents): (usize, usize, usize, Cents) = sums;
        let covered = with_receipt + exempt;
        Ok(Coverage {
            span,
            threshold_cents: threshold(currency),
            required,
            with_receipt,
            exempt,
            coverage_percent: percent(covered as i64, required as i64),
            missing_cents,
            missing: Listing { total: required - covered, ..paging.listing(page) },
        })
    }
}
