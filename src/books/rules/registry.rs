//! A business's merchants: those on its lines, and those that it has named or given a default.

use serde::de::DeserializeOwned;

use super::merchant::{lines_where, records_for};
use crate::books::bank::line::merchant_key;
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::record;

/// In a row of a page, its merchant key.
const THIS: &str = "page.merchant";

/// A query for the `merchant` of each that has the text in its key or its name.
fn merchants(workspace: &str, query: Option<&str>) -> Sql {
    // It steps from each merchant to the next in the index, past all their other lines.
    let next = sql!("SELECT doc ->> 'merchant'")
        .then(lines_where(workspace, sql!("> seen.merchant"), Span::EVER))
        .then(sql!("ORDER BY doc ->> 'merchant' LIMIT 1"));
    let recorded =
        record::among(workspace, "records_in_order", &[Kind::Counterparty, Kind::CounterpartyDefault]);
    let mentioning = query.filter(|text| !text.is_empty()).map(|text| {
        let key = Some(merchant_key(text)).filter(|key| !key.is_empty());
        let named = sql!("SELECT key").then(recorded.clone()).and([record::mentions(text)]);
        sql!("instr(merchant, ?) OR merchant IN", key).then(named.nested())
    });
    sql!("WITH RECURSIVE seen (merchant) AS (SELECT '' UNION ALL SELECT")
        .then(next.nested())
        .then(sql!("FROM seen WHERE merchant IS NOT NULL) SELECT merchant FROM (SELECT merchant FROM seen UNION SELECT key"))
        .then(recorded)
        .then(sql!(") WHERE merchant <> ''"))
        .and(mentioning)
}

/// In alphabetical order. Each row is its merchant key and the values of `fields`.
async fn page<T: DeserializeOwned, Q: Queries>(
    cx: Context<'_>,
    (merchants, fields): (Sql, Vec<Sql>),
    (limit, cursor): (Option<Limit>, Option<Cursor>),
    more: Q,
) -> Result<(Listing<T>, Q::Output)> {
    let paging = Paging::<String>::new(cx, &(&merchants, &fields), limit, cursor.as_ref())?;
    let keys = sql!(
        "SELECT merchant FROM merchants WHERE merchant > ? ORDER BY merchant",
        paging.after.clone().unwrap_or_default()
    );
    let start = sql!(format!("SELECT json_array({THIS}, json_array({THIS}"));
    let rows = (fields.into_iter().fold(start, |row, field| row.then(sql!(",")).then(field)))
        .then(sql!(")) FROM"))
        .then(keys.limit(paging.size + 1).nested())
        .then(sql!("page ORDER BY page.merchant"));
    let query = paging.query(rows, sql!("SELECT count(*) FROM merchants")).keeping("merchants", merchants);
    let (sheet, more) = cx.load((query, more)).await?;
    Ok((paging.listing(sheet), more))
}

fn of_record(workspace: &str, kind: Kind, field: &str) -> Sql {
    sql!(format!("SELECT doc ->> '{field}'")).then(records_for(workspace, kind, sql!(THIS))).nested()
}

fn own_lines(workspace: &str, span: Span) -> Sql {
    lines_where(workspace, sql!(format!("= {THIS}")), span)
}

fn of_lines(workspace: &str, span: Span, aggregate: &str) -> Sql {
    sql!(format!("SELECT {aggregate}")).then(own_lines(workspace, span)).nested()
}

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Text in the merchant or its name
    query: Option<Words>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Registered {
    /// Its merchant key.
    counterparty: String,
    name: Option<String>,
    contact_id: Option<String>,
    default_ledger_id: Option<String>,
    transactions: usize,
    /// Money in is positive.
    total_cents: Cents,
    last_date: Option<Day>,
}

impl Read for Search {
    type Output = Listing<Registered>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let workspace = cx.workspace;
        let recorded = [
            (Kind::Counterparty, "name"),
            (Kind::Counterparty, "contact_id"),
            (Kind::CounterpartyDefault, "ledger_id"),
        ];
        let summed = ["count(*)", "coalesce(sum(doc ->> 'amount_cents'), 0)", "max(sort)"];
        let fields = (recorded.into_iter().map(|(kind, field)| of_record(workspace, kind, field)))
            .chain(summed.map(|aggregate| of_lines(workspace, Span::EVER, aggregate)));
        let rows = (merchants(workspace, self.query.as_deref()), fields.collect());
        Ok(page(cx, rows, (self.limit, self.cursor), ()).await?.0)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Audit {
    /// Text in the merchant or its name
    query: Option<Words>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Audited {
    /// Its merchant key.
    counterparty: String,
    default_ledger_id: Option<String>,
    transactions: usize,
    uncategorized_cents: Cents,
    /// The most used first. What is linked to documents is in none.
    ledgers: Vec<Used>,
    /// Whether they and the default are all one ledger.
    #[serde(default)]
    consistent: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Used {
    ledger_id: String,
    transactions: usize,
    /// Money in is positive.
    amount_cents: Cents,
    #[serde(default)]
    code: String,
    #[serde(default)]
    name: String,
}

impl Read for Audit {
    type Output = Listing<Audited>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (workspace, span) = (cx.workspace, Span::filter(self.start_date, self.end_date)?);
        let has_lines = sql!("SELECT merchant FROM")
            .then(merchants(workspace, self.query.as_deref()).nested())
            .then(sql!("page WHERE EXISTS"))
            .then(of_lines(workspace, span, "1"));
        let ledgers = sql!(
            "json((SELECT json_group_array(json_array(ledger, uses, money)) FROM (
               SELECT coalesce(value ->> 'transfer_ledger_id', value ->> 'ledger_id') AS ledger,
                 count(DISTINCT line.id) AS uses, sum(value ->> 'amount_cents') AS money FROM"
        )
        .then(of_lines(workspace, span, "id, doc"))
        .then(sql!("line, json_each(line.doc, '$.allocations') WHERE ledger IS NOT NULL GROUP BY ledger ORDER BY uses DESC)))"));
        let fields = vec![
            of_record(workspace, Kind::CounterpartyDefault, "ledger_id"),
            of_lines(workspace, span, "count(*)"),
            of_lines(workspace, span, "sum(amount)"),
            ledgers,
        ];
        let (mut audit, chart) =
            page::<Audited, _>(cx, (has_lines, fields), (self.limit, self.cursor), Chart::query(workspace))
                .await?;
        for merchant in &mut audit.items {
            for used in &mut merchant.ledgers {
                let ledger = chart.with_id(&used.ledger_id)?;
                (used.code, used.name) = (ledger.code.clone(), ledger.name.clone());
            }
            let ids = merchant.ledgers.iter().map(|it| &it.ledger_id).chain(&merchant.default_ledger_id);
            merchant.consistent = distinct(ids).len() <= 1;
        }
        Ok(audit)
    }
}
