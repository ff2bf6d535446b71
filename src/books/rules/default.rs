//! The ledger that a merchant's new lines go to, unless a rule says otherwise.

use std::collections::HashMap;

use serde_json::json;

use super::Filing;
use super::merchant::{Merchant, records_for};
use crate::books::bulk::{Batch, Row, Rows};
use crate::books::draft::require_any;
use crate::books::files::{Base64, Content, FileKey, given_bytes};
use crate::books::formats::table::{Heading, NamedRow, NamedRows};
use crate::books::list::Records;
use crate::books::money::Rate;
use crate::books::prelude::*;
use crate::books::record::searchable;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct CounterpartyDefault {
    pub id: String,
    /// A merchant key.
    pub counterparty: String,
    #[serde(flatten)]
    pub filing: Filing,
    pub created_at: String,
}

impl Record for CounterpartyDefault {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::CounterpartyDefault
    }

    fn label(&self, _: Currency) -> String {
        format!("Default for {}", self.counterparty)
    }

    fn columns(&self) -> Columns {
        let (sort, search) = (self.counterparty.clone(), searchable([&self.counterparty]));
        Columns { key: Some(sort.clone()), sort, search, ..Columns::default() }
    }
}

const KIND: Kind = Kind::CounterpartyDefault;

const MOST_ROWS: usize = 1000;
const HEADINGS: [Heading; 3] = [
    Heading::required("counterparty", "merchant|payee|vendor|name"),
    Heading::required("ledger_id", "ledger|code|category|account"),
    Heading::optional("tax_rate", "tax|vat"),
];

/// The ids of those at hand, by merchant key.
fn known(books: &Books) -> Result<HashMap<String, String>> {
    Ok(books
        .at_hand::<CounterpartyDefault>(&[KIND])?
        .into_iter()
        .map(|it| (it.counterparty, it.id))
        .collect())
}

fn taken(counterparty: &str, default_id: &str) -> Error {
    Reason::InvalidState
        .error(format!("{} has a default already.", excerpt(counterparty)))
        .fix("Call update_counterparty_default to change it.")
        .suggesting([default_id])
}

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    counterparty: Merchant,
    /// The category, or the other account of a transfer. Id or code
    ledger_id: LedgerRef,
    /// Percent, included in the amount
    tax_rate: Option<Rate>,
}

impl Create {
    fn add(self, books: &mut Books, known: &mut HashMap<String, String>) -> Result<CounterpartyDefault> {
        let (filing, counterparty) =
            (Filing::new(&books.chart, &self.ledger_id, self.tax_rate)?, self.counterparty.key);
        if let Some(id) = known.get(&counterparty) {
            return Err(taken(&counterparty, id));
        }
        let default =
            CounterpartyDefault { id: books.new_id(), counterparty, filing, created_at: books.timestamp() };
        books.put_rule(&default, &default.filing)?;
        known.insert(default.counterparty.clone(), default.id.clone());
        Ok(default)
    }
}

impl Write for Create {
    type Output = CounterpartyDefault;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<CounterpartyDefault> {
        named.queries.push(self.counterparty.record(change.workspace, KIND));
        let is_seen = self.counterparty.line_rows(change.workspace, Span::EVER).exists();
        let (mut books, is_seen) = Books::load(change, named, is_seen).await?;
        if !is_seen {
            books.warn(self.counterparty.unseen());
        }
        let mut known = known(&books)?;
        let default = self.add(&mut books, &mut known)?;
        books.finish()?.save(change)?;
        Ok(default)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateMany {
    /// Give this or a file
    items: Option<Rows<Create>>,
    s3_key: Option<FileKey>,
    /// The file's text
    content: Option<Content>,
    content_base64: Option<Base64>,
    /// If the workbook has several
    sheet: Option<Name>,
}

impl CreateMany {
    async fn rows(self, cx: Context<'_>) -> Result<Rows<Create>> {
        let has_file = self.s3_key.is_some() || self.content.is_some() || self.content_base64.is_some();
        match (self.items, has_file) {
            (Some(items), false) => return Ok(items),
            (Some(_), true) => return Err(Error::invalid("Give `items` or a file, and not both.")),
            (None, false) => {
                return Err(
                    Reason::MissingRequiredField.error("Give `items`, or a file as `s3_key` or `content`.")
                );
            }
            (None, true) => {}
        }
        let bytes = given_bytes(cx, self.s3_key.as_ref(), self.content, self.content_base64).await?;
        let table = NamedRows::read(&bytes, cx.business()?.currency, &HEADINGS, self.sheet.as_deref())?;
        let rows = table.rows();
        if rows.len() > MOST_ROWS {
            return Err(Error::invalid(format!("A file holds at most {MOST_ROWS} defaults."))
                .fix("Send it in parts."));
        }
        let fields = |row: NamedRow| {
            let [counterparty, ledger, rate] =
                HEADINGS.map(|heading| row.text(heading.name).unwrap_or_default());
            // A rate is too small for its comma to group thousands.
            let rate = rate.trim_end_matches(['%', ' ']).replace(',', ".");
            Row::in_file(row, json!({ "counterparty": counterparty, "ledger_id": ledger, "tax_rate": rate }))
        };
        Ok(List(rows.into_iter().map(fields).collect()))
    }
}

impl Write for CreateMany {
    type Output = Batch<CounterpartyDefault>;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<Self::Output> {
        let rows = self.rows(change.context).await?;
        let keys = Param::list(rows.0.iter().filter_map(|row| Some(row.peek(&[])?.counterparty.key)));
        let existing = records_for(change.workspace, KIND, sql!("SELECT value FROM json_each(?)", keys));
        named.queries.push(sql!("SELECT id").then(existing));
        let (mut books, ()) = Books::load(change, named, ()).await?;
        let mut known = known(&books)?;
        let batch = Batch::run(&mut books, rows, |books, row| row.add(books, &mut known))?;
        books.finish()?.save(change)?;
        Ok(batch)
    }

    fn shortfall(batch: &Self::Output) -> Option<Error> {
        batch.shortfall()
    }
}

fn find(books: &Books, id: Option<Id>, merchant: Option<Merchant>) -> Result<CounterpartyDefault> {
    const WAYS: &str = "Give one of `default_id` and `counterparty`.";
    match (id, merchant) {
        (Some(id), None) => books.get(KIND, &id),
        (None, Some(Merchant { key, .. })) => {
            let lacking = || {
                Error::not_found(format!("{} has no default.", excerpt(&key)))
                    .fix("See list_counterparty_defaults.")
            };
            books.get(KIND, known(books)?.get(&key).ok_or_else(lacking)?)
        }
        (None, None) => Err(Reason::MissingRequiredField.error(WAYS)),
        _ => Err(Error::invalid(WAYS)),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    /// Give this or counterparty. With both, it moves to that merchant
    default_id: Option<Id>,
    counterparty: Option<Merchant>,
    ledger_id: Option<LedgerRef>,
    /// Percent, included in the amount
    tax_rate: Patch<Rate>,
}

impl Edit for Update {
    type Output = CounterpartyDefault;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        self.counterparty.iter().map(|it| it.record(workspace, KIND)).collect()
    }

    fn apply(self, books: &mut Books) -> Result<CounterpartyDefault> {
        let mut merchant = self.counterparty;
        let moved = merchant.take_if(|_| self.default_id.is_some());
        let mut default = find(books, self.default_id, merchant)?;
        require_any(&[moved.is_some(), self.ledger_id.is_some(), self.tax_rate.is_some()])?;
        if let Some(Merchant { key, .. }) = moved {
            if let Some(id) = known(books)?.get(&key).filter(|id| **id != default.id) {
                return Err(taken(&key, id));
            }
            default.counterparty = key;
        }
        default.filing = default.filing.changed(&books.chart, self.ledger_id, self.tax_rate)?;
        books.put_rule(&default, &default.filing)?;
        Ok(default)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    /// Give this or counterparty
    default_id: Option<Id>,
    counterparty: Option<Merchant>,
}

impl Edit for Delete {
    type Output = CounterpartyDefault;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        self.counterparty.iter().map(|it| it.record(workspace, KIND)).collect()
    }

    fn apply(self, books: &mut Books) -> Result<CounterpartyDefault> {
        find(books, self.default_id, self.counterparty).inspect(|default| books.delete(default))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListDefaults {
    /// Text in the merchant
    query: Option<Words>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListDefaults {
    type Output = Listing<CounterpartyDefault>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let defaults = Records { search: self.query.as_deref(), ..Records::of(KIND) };
        Ok(defaults.page(cx, "doc", (self.limit, self.cursor.as_ref()), ()).await?.0)
    }
}
