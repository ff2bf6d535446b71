use super::lines::{self, Item, Lines, Tally};
use super::{Reconciliation, ReconciliationStatus};
use crate::books::list::{Paging, Records};
use crate::books::prelude::*;
use crate::books::record::Lookup;

#[derive(Deserialize, JsonSchema)]
pub struct ListReconciliations {
    /// A bank account or card: its id or code
    ledger_id: Option<LedgerRef>,
    status: Option<ReconciliationStatus>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListReconciliations {
    type Output = Listing<Reconciliation>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let records = Records {
            statuses: self.status.iter().map(|status| status.as_str()).collect(),
            parent: self.ledger_id.as_ref().map(|ledger| ledger.select(cx.workspace)),
            span: Span::filter(self.start_date, self.end_date)?,
            ..Records::of(Kind::Reconciliation)
        };
        let chart = self.ledger_id.as_ref().map(|_| Chart::query(cx.workspace));
        let (listing, chart) = records.page(cx, "doc", (self.limit, self.cursor.as_ref()), chart).await?;
        chart.zip(self.ledger_id).map(|(chart, ledger)| chart.account(&ledger).map(drop)).transpose()?;
        Ok(listing)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetReconciliation {
    pub reconciliation_id: Id,
}

#[derive(Serialize, JsonSchema)]
pub struct Detail {
    #[serde(flatten)]
    pub reconciliation: Reconciliation,
    #[serde(flatten)]
    pub tally: Tally,
    pub ticked_cents: Cents,
    /// Closing less opening less ticked. It must be 0 to complete.
    pub difference_cents: Cents,
}

impl Detail {
    pub(super) fn of(reconciliation: Reconciliation, tally: Tally) -> Self {
        let ticked_cents = tally.ticked_in_cents + tally.ticked_out_cents;
        let moved = reconciliation.closing_balance_cents - reconciliation.opening_balance_cents;
        Self { reconciliation, tally, ticked_cents, difference_cents: moved - ticked_cents }
    }
}

impl Read for GetReconciliation {
    type Output = Detail;

    async fn run(self, cx: Context<'_>) -> Result<Detail> {
        let id = &*self.reconciliation_id;
        let tally = Lines { workspace: cx.workspace, reconciliation_id: id }.tally();
        let (reconciliation, tally) =
            Lookup { kind: Kind::Reconciliation, id }.load(cx, "doc", tally).await?;
        Ok(Detail::of(reconciliation, tally))
    }
}

/// The lines whose ticks count in one, oldest first. Only the console lists them.
#[derive(Deserialize, JsonSchema)]
pub struct ListTicked {
    reconciliation_id: Id,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListTicked {
    type Output = Listing<Item>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let paging =
            Paging::<(Day, String)>::new(cx, &self.reconciliation_id, self.limit, self.cursor.as_ref())?;
        let from = Lines { workspace: cx.workspace, reconciliation_id: &self.reconciliation_id }.ticked();
        let rest = paging.after.as_ref().map(|(date, id)| sql!("(line.sort, line.id) > (?, ?)", *date, id));
        let rows = sql!(format!("SELECT json_array(json_array(line.sort, line.id), {})", lines::item()))
            .then(from.clone().and(rest))
            .then(sql!("ORDER BY line.sort, line.id"));
        Ok(paging.listing(cx.load(paging.query(rows, sql!("SELECT count(*)").then(from))).await?))
    }
}
