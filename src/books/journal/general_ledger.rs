//! Postings by ledger, with a running balance.

use std::collections::HashMap;

use super::Source;
use super::balances::Movements;
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::reports::Row;
use crate::books::span::year_start;

#[derive(Deserialize, JsonSchema)]
pub struct GeneralLedger {
    /// Id or code. Default every ledger
    ledger_id: Option<LedgerRef>,
    /// Default the first posting
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct LedgerPage {
    #[serde(flatten)]
    pub listing: Listing<LedgerRow>,
    /// These two are given for one ledger.
    pub opening_balance_cents: Option<Cents>,
    pub closing_balance_cents: Option<Cents>,
    /// Of each ledger that has one.
    #[serde(skip)]
    pub openings: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
pub struct LedgerRow {
    pub ledger_id: String,
    pub code: String,
    pub name: String,
    pub date: Day,
    pub journal_entry_id: String,
    pub description: String,
    pub source: Source,
    pub debit_cents: Cents,
    pub credit_cents: Cents,
    /// Positive on the ledger's usual side.
    pub balance_cents: Cents,
}

/// A posting's ledger, day, entry and position.
type Key = (String, Day, String, i64);

impl Read for GeneralLedger {
    type Output = LedgerPage;

    async fn run(self, cx: Context<'_>) -> Result<LedgerPage> {
        let size = self.limit.map(Whole::size);
        self.page(cx, size).await
    }
}

impl GeneralLedger {
    pub fn of(ledger_id: Option<LedgerRef>, span: Span, cursor: Option<Cursor>) -> Self {
        Self {
            ledger_id,
            start_date: Some(span.start_date),
            end_date: Some(span.end_date),
            limit: None,
            cursor,
        }
    }

    pub async fn page(self, cx: Context<'_>, size: Option<usize>) -> Result<LedgerPage> {
        let (span, workspace) = (Span::filter(self.start_date, self.end_date)?, cx.workspace);
        let mut paging = Paging::<Key>::new(cx, &(&self.ledger_id, span), None, self.cursor.as_ref())?;
        paging.size = size.unwrap_or(paging.size);
        let ledgers = match &self.ledger_id {
            Some(ledger) => ledger.select(workspace),
            None => sql!("SELECT id").then(crate::books::record::among(
                workspace,
                "records_in_order",
                &[Kind::Ledger],
            )),
        };
        let within = sql!(
            "postings.workspace_id = ? AND postings.date BETWEEN ? AND ?",
            workspace,
            span.start_date,
            span.end_date
        )
        .and([sql!("ledger_id IN").then(ledgers.nested())]);
        let place = |comparison: &str, (ledger, date, entry, position): &Key| {
            sql!(
                format!("ledger_id = ? AND (postings.date, entry_id, position) {comparison} (?, ?, ?)"),
                ledger,
                *date,
                entry,
                *position
            )
        };
        let run = |which: Sql| {
            sql!(
                "SELECT ledger_id, postings.date, entry_id, position, amount, source, doc -> 'description' AS description
                 FROM postings CROSS JOIN entries ON entries.workspace_id = postings.workspace_id AND id = entry_id WHERE"
            )
            .then(which)
        };
        // The rest of the cursor's ledger, and then the later ledgers, are each one run of the key.
        let runs = match &paging.after {
            Some(key) => vec![
                run(sql!("postings.workspace_id = ? AND postings.date <= ?", workspace, span.end_date)
                    .and([place(">", key)])),
                run(within.clone().and([sql!("+ledger_id > ?", &key.0)])),
            ],
            None => vec![run(within.clone())],
        };
        let rows = sql!("SELECT json_array(json_array(ledger_id, date, entry_id, position), json_array(amount, source, json(description))) FROM")
            .then(Sql::union(runs).then(sql!("ORDER BY 1, 2, 3, 4")).limit(paging.size + 1).nested());
        let page = paging
            .query::<(Cents, Source, String)>(rows, sql!("SELECT count(*) FROM postings WHERE").then(within));
        let same_day = paging.after.as_ref().map(|key| {
            let day = sql!("SELECT json_quote(coalesce(sum(amount), 0)) FROM postings WHERE workspace_id = ? AND date = ?", workspace, key.1);
            day.and([place("<=", key)]).one::<Cents>()
        });
        let spans = [
            Span::before(year_start(cx, span.start_date)?),
            Span::before(span.start_date),
            Some(span),
            paging.after.as_ref().and_then(|key| Span::before(key.1)),
        ];
        let movements = Movements::query::<[Movements; 4]>(workspace, &spans);
        let (page, same_day, [earlier_years, before, during, before_cursor], chart) =
            cx.load((page, same_day, movements, Chart::query(workspace))).await?;

        // Revenue and expenses start each fiscal year at nothing.
        let carried = |ledger: &Ledger, up_to: &Movements| {
            up_to.of(&ledger.id).accrual
                - if ledger.class.is_profit_or_loss() { earlier_years.of(&ledger.id).accrual } else { 0 }
        };
        let mut balances = HashMap::new();
        if let Some((ledger, same_day)) =
            paging.after.as_ref().and_then(|key| chart.with_id(&key.0).ok()).zip(same_day)
        {
            balances.insert(&ledger.id, carried(ledger, &before_cursor) + same_day);
        }
        let mut items = Vec::new();
        for row in page.items {
            let Some((key, (amount, source, description))) = row else {
                items.push(None);
                break;
            };
            let ledger = chart.with_id(&key.0)?;
            let balance = balances.entry(&ledger.id).or_insert(carried(ledger, &before));
            *balance += amount;
            let row = LedgerRow {
                ledger_id: ledger.id.clone(),
                code: ledger.code.clone(),
                name: ledger.name.clone(),
                date: key.1,
                journal_entry_id: key.2.clone(),
                description,
                source,
                debit_cents: amount.max(0),
                credit_cents: (-amount).max(0),
                balance_cents: *balance * ledger.class.sign(),
            };
            items.push(Some((key, row)));
        }
        let ledger = self.ledger_id.map(|ledger| chart.find(&ledger)).transpose()?;
        let opening = |it: &Ledger| carried(it, &before) * it.class.sign();
        Ok(LedgerPage {
            openings: Row::all(&chart, |it| {
                ledger.is_none_or(|asked| asked.id == it.id).then(|| opening(it))
            }),
            listing: paging.listing(Page { items, total: page.total }),
            opening_balance_cents: ledger.map(opening),
            closing_balance_cents: ledger
                .map(|it| (carried(it, &before) + during.of(&it.id).accrual) * it.class.sign()),
        })
    }
}
