//! The database as the rest of Daybook sees it: batches of statements, each batch one transaction.

use std::borrow::Cow;

use async_trait::async_trait;

use super::error::Error;
use super::values::Day;

/// A statement yields at most one column, of JSON text, so a row crosses into wasm as one string.
pub type Rows = Vec<String>;

#[async_trait(?Send)]
pub trait Database {
    /// Runs the statements in order, all or none. After an error they may still have been committed.
    async fn batch(&self, statements: &[Sql]) -> Result<Batch, DatabaseError>;
}

pub struct Batch {
    pub results: Vec<Rows>,
    pub rows_read: u64,
}

#[derive(Debug)]
pub struct DatabaseError(pub String);

impl From<DatabaseError> for Error {
    fn from(error: DatabaseError) -> Self {
        Self::internal(error.0)
    }
}

/// SQL text with its parameters. Text is only ever ours; a user's values travel as parameters.
#[derive(Clone, Debug, Default)]
pub struct Sql {
    pub text: Cow<'static, str>,
    pub params: Vec<Param>,
}

/// `sql!("… WHERE id = ?", id)`.
#[macro_export]
macro_rules! sql {
    ($text:expr $(, $param:expr)* $(,)?) => {
        $crate::kernel::db::Sql { text: $text.into(), params: vec![$($param.into()),*] }
    };
}

impl Sql {
    /// Appends a fragment. Fragments that are joined use `?`, never `?1`.
    pub fn then(mut self, fragment: Sql) -> Self {
        let text = self.text.to_mut();
        text.push(' ');
        text.push_str(&fragment.text);
        self.params.extend(fragment.params);
        self
    }

    /// In parentheses, as a subquery.
    pub fn nested(self) -> Self {
        sql!("(").then(self).then(sql!(")"))
    }

    /// The rows of each query in turn. D1 takes at most five.
    pub fn union(queries: impl IntoIterator<Item = Sql>) -> Self {
        queries.into_iter().reduce(|all, one| all.then(sql!("UNION ALL")).then(one)).unwrap_or_default()
    }

    /// Written out, because SQLite compiles a statement again whenever a bound limit is set.
    pub fn limit(self, rows: usize) -> Self {
        self.then(sql!(format!("LIMIT {rows}")))
    }

    /// `shown` for each of these rows, or null from where their column `doc` passes `bytes` in all. The first always fits.
    pub fn while_fitting(self, shown: &str, bytes: usize) -> Self {
        let size = "sum(octet_length(doc)) OVER (ROWS UNBOUNDED PRECEDING)";
        sql!(format!("SELECT iif({size} > max({bytes}, octet_length(doc)), 'null', {shown}) FROM"))
            .then(self.nested())
    }

    /// With a column of an outer query wherever `stand_in` was a parameter, so that a query written for one value
    /// can run for each of that query's rows.
    pub fn for_each(self, stand_in: &str, column: &str) -> Self {
        let mut pieces = self.text.split('?');
        let (mut text, mut params) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
        for (param, piece) in self.params.into_iter().zip(pieces) {
            let is_replaced = matches!(&param, Param::Text(given) if given == stand_in);
            text.extend([if is_replaced { column } else { "?" }, piece]);
            params.extend((!is_replaced).then_some(param));
        }
        Self { text: text.into(), params }
    }

    /// Appends `AND (condition)` for each condition; takes an `Option` as well as a list.
    pub fn and(self, conditions: impl IntoIterator<Item = Sql>) -> Self {
        conditions.into_iter().fold(self, |all, one| all.then(sql!("AND (")).then(one).then(sql!(")")))
    }
}

#[derive(Clone, Debug)]
pub enum Param {
    Null,
    /// D1 carries integers as doubles, so they must stay within 2^53.
    Integer(i64),
    Text(String),
}

impl Param {
    /// A whole list as one parameter, for `json_each`.
    pub fn list<T: Into<serde_json::Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Text(items.into_iter().collect::<serde_json::Value>().to_string())
    }
}

impl From<i64> for Param {
    fn from(value: i64) -> Self {
        Self::Integer(value)
    }
}

impl From<usize> for Param {
    fn from(value: usize) -> Self {
        Self::Integer(value as i64)
    }
}

impl From<bool> for Param {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

impl From<Day> for Param {
    fn from(day: Day) -> Self {
        Self::Text(day.to_string())
    }
}

impl From<String> for Param {
    fn from(value: String) -> Self {
        Self::Text(value)
    }
}

impl From<&String> for Param {
    fn from(value: &String) -> Self {
        Self::Text(value.clone())
    }
}

impl From<&str> for Param {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

impl<T: Into<Param>> From<Option<T>> for Param {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
