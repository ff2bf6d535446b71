//! Reads a list of any length a page at a time, so that memory stays level.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::kernel::prelude::*;

/// About the least that a record takes, which turns a size into a number of rows to ask for.
const LEAST_ROW_BYTES: usize = 400;
const PAGE_BYTES: usize = 2_000_000;
const PEEK_BYTES: usize = 200_000;

/// Each row's key and record, or `None` from where they no longer fit.
pub type Sheet<T> = Vec<Option<(Value, T)>>;

/// Makes the query for the rows after a key: the columns `key` and `doc`, ordered by `key`.
pub struct Pager<'a>(Box<dyn Fn(Option<Param>) -> Sql + 'a>);

impl<'a> Pager<'a> {
    pub fn new(rows_after: impl Fn(Option<Param>) -> Sql + 'a) -> Self {
        Self(Box::new(rows_after))
    }

    /// For the rows `from`, which ends in a condition, by one indexed column.
    pub fn by(column: &'static str, record: &'a str, from: Sql) -> Self {
        Self::new(move |after| {
            let rest = from.clone().and(after.map(|key| sql!(format!("{column} > ?"), key)));
            sql!(format!("SELECT {column} AS key, {record} AS doc"))
                .then(rest)
                .then(sql!(format!("ORDER BY {column}")))
        })
    }

    /// To be loaded along with whatever else is needed, and handed to `each`.
    pub fn first<T: DeserializeOwned>(&self) -> Query<Sheet<T>> {
        self.page(None, PAGE_BYTES)
    }

    /// A short first page, for one of many lists that are loaded together.
    pub fn peek<T: DeserializeOwned>(&self) -> Query<Sheet<T>> {
        self.page(None, PEEK_BYTES)
    }

    fn page<T: DeserializeOwned>(&self, after: Option<Param>, bytes: usize) -> Query<Sheet<T>> {
        let rows = (self.0)(after).limit(bytes / LEAST_ROW_BYTES);
        rows.while_fitting("'[' || json_quote(key) || ',' || doc || ']'", bytes).all()
    }

    pub async fn each<T: DeserializeOwned>(
        &self,
        cx: Context<'_>,
        mut sheet: Sheet<T>,
        mut visit: impl AsyncFnMut(T) -> Result<()>,
    ) -> Result<()> {
        loop {
            let is_full = [PAGE_BYTES, PEEK_BYTES].contains(&(sheet.len() * LEAST_ROW_BYTES));
            let has_more = is_full || sheet.last().is_some_and(Option::is_none);
            let mut last = Value::Null;
            for (key, record) in sheet.into_iter().flatten() {
                last = key;
                visit(record).await?;
            }
            if !has_more {
                return Ok(());
            }
            sheet = cx
                .load(self.page(Some(last.as_i64().map_or(last.as_str().into(), Param::from)), PAGE_BYTES))
                .await?;
        }
    }
}
