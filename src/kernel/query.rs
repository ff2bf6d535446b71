//! Typed queries, and tuples of them that travel in one round trip.

use std::vec::IntoIter;

use serde::de::DeserializeOwned;

use super::db::{Database, Rows, Sql};
use super::error::{Error, Result};
use super::values::Stored;
use crate::sql;

/// What D1 allows one statement.
const MOST_UNITED: usize = 5;
const MOST_PARAMS: usize = 100;

/// Its SQL is joined with other queries', so its parameters are `?`, never `?1`.
pub struct Query<T> {
    sql: Sql,
    decode: fn(Rows) -> Result<T>,
}

/// Some of a list's records, and how many there are in all.
pub struct Page<T> {
    pub items: Vec<T>,
    pub total: usize,
}

fn decode_all<T: DeserializeOwned>(rows: Rows) -> Result<Vec<T>> {
    rows.into_iter().map(|row| Ok(serde_json::from_str(&row)?)).collect()
}

fn decode_page<T>(mut rows: Rows, decode: impl Fn(Rows) -> Result<Vec<T>>) -> Result<Page<T>> {
    let total = serde_json::from_str(&rows.pop().unwrap_or_default())?;
    Ok(Page { items: decode(rows)?, total })
}

impl Sql {
    pub fn all<T: DeserializeOwned>(self) -> Query<Vec<T>> {
        Query { sql: self, decode: decode_all }
    }

    /// The records, and the number that `total` selects, in one statement.
    pub fn page<T: DeserializeOwned>(self, total: Sql) -> Query<Page<T>> {
        Query { sql: self.totalled(total), decode: |rows| decode_page(rows, decode_all) }
    }

    /// The same, with each record left as its text, or `None` for a null.
    pub fn stored_page<T>(self, total: Sql) -> Query<Page<Option<Stored<T>>>> {
        let decode = |rows| {
            let keep = |row: String| (row != "null").then(|| Stored::unchecked(row));
            decode_page(rows, |rows| Ok(rows.into_iter().map(keep).collect()))
        };
        Query { sql: self.totalled(total), decode }
    }

    /// The same for the start of a list that is dear to count. If it has at most `limit` records, they are all.
    pub fn first_stored_page<T>(self, limit: usize, total: Sql) -> Query<Page<Option<Stored<T>>>> {
        let total = sql!(format!("SELECT iif(count(*) <= {limit}, count(*),")).then(total.nested());
        let Query { sql, decode } = sql!("SELECT * FROM page").stored_page(total.then(sql!(") FROM page")));
        let sql = sql!("WITH page AS MATERIALIZED").then(self.nested()).then(sql);
        Query { sql: sql!("SELECT * FROM").then(sql.nested()), decode }
    }

    fn totalled(self, total: Sql) -> Sql {
        let total = sql!("UNION ALL SELECT json_quote").then(total.nested().nested());
        sql!("SELECT * FROM").then(self.nested()).then(total)
    }

    pub fn optional<T: DeserializeOwned>(self) -> Query<Option<T>> {
        Query { sql: self, decode: |rows| Ok(rows.first().map(|row| serde_json::from_str(row)).transpose()?) }
    }

    /// Whether the query yields a row.
    pub fn exists(self) -> Query<bool> {
        Query {
            sql: sql!("SELECT '1' WHERE EXISTS (").then(self).then(sql!(")")),
            decode: |rows| Ok(!rows.is_empty()),
        }
    }

    pub fn one<T: DeserializeOwned>(self) -> Query<T> {
        let decode = |rows: Rows| {
            Ok(serde_json::from_str(rows.first().ok_or_else(|| Error::internal("a row was expected"))?)?)
        };
        Query { sql: self, decode }
    }
}

impl<T> Query<T> {
    /// Lets the query use `rows` under a name, worked out once.
    pub fn keeping(self, name: &'static str, rows: Sql) -> Self {
        Self { sql: sql!(format!("WITH {name} AS MATERIALIZED")).then(rows.nested()).then(self.sql), ..self }
    }

    /// Lets the query use `rows` under a name, as if written out each time.
    pub fn with(self, name: &'static str, rows: Sql) -> Self {
        Self {
            sql: sql!(format!("WITH {name} AS NOT MATERIALIZED")).then(rows.nested()).then(self.sql),
            ..self
        }
    }
}

/// A query, an optional query, or a tuple of those.
pub trait Queries {
    type Output;
    fn take_statements(&mut self, statements: &mut Vec<Sql>);
    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Self::Output>;
}

impl<T> Queries for Query<T> {
    type Output = T;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        statements.push(std::mem::take(&mut self.sql));
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<T> {
        (self.decode)(results.next().ok_or_else(|| Error::internal("a result is missing from the batch"))?)
    }
}

impl<Q: Queries> Queries for Option<Q> {
    type Output = Option<Q::Output>;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        if let Some(queries) = self {
            queries.take_statements(statements);
        }
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Self::Output> {
        self.map(|queries| queries.decode(results)).transpose()
    }
}

impl<Q: Queries> Queries for Vec<Q> {
    type Output = Vec<Q::Output>;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        self.iter_mut().for_each(|queries| queries.take_statements(statements));
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Self::Output> {
        self.into_iter().map(|queries| queries.decode(results)).collect()
    }
}

impl Queries for () {
    type Output = ();

    fn take_statements(&mut self, _: &mut Vec<Sql>) {}

    fn decode(self, _: &mut IntoIter<Rows>) -> Result<()> {
        Ok(())
    }
}

macro_rules! tuples {
    ($(($($name:ident $index:tt),+))+) => {$(
        impl<$($name: Queries),+> Queries for ($($name,)+) {
            type Output = ($($name::Output,)+);

            fn take_statements(&mut self, statements: &mut Vec<Sql>) {
                $(self.$index.take_statements(statements);)+
            }

            fn decode(self, results: &mut IntoIter<Rows>) -> Result<Self::Output> {
                Ok(($(self.$index.decode(results)?,)+))
            }
        }
    )+};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// Sends the queries as one batch through `run` and decodes its results.
pub async fn load_with<Q: Queries>(
    mut queries: Q,
    run: impl AsyncFnOnce(Vec<Sql>) -> Result<Vec<Rows>>,
) -> Result<Q::Output> {
    let mut statements = Vec::new();
    queries.take_statements(&mut statements);
    queries.decode(&mut run(statements).await?.into_iter())
}

impl dyn Database + '_ {
    /// For work that has no caller yet, such as finding one. Tools use `Context::load`.
    pub async fn load<Q: Queries>(&self, queries: Q) -> Result<Q::Output> {
        load_with(queries, async |statements| self.select(statements).await).await
    }

    /// Each query's rows, in one round trip. A statement costs D1 more than a small query does, so the
    /// queries are joined into as few as it allows, with an empty row after each.
    pub async fn select(&self, queries: Vec<Sql>) -> Result<Vec<Rows>> {
        let mut groups: Vec<Vec<Sql>> = Vec::new();
        for query in queries {
            let params = |group: &[Sql]| group.iter().map(|part| part.params.len()).sum::<usize>();
            // A bare parameter can sway the choice of a partial index, and SQLite then plans every run anew.
            let text = format!(
                "SELECT * FROM (SELECT * FROM ({}) UNION ALL SELECT '')",
                query.text.replace('?', "+?")
            );
            let part = Sql { text: text.into(), ..query };
            match groups.last_mut() {
                Some(group)
                    if group.len() < MOST_UNITED && params(group) + part.params.len() <= MOST_PARAMS =>
                {
                    group.push(part)
                }
                _ => groups.push(vec![part]),
            }
        }
        let statements: Vec<_> = groups.into_iter().map(Sql::union).collect();
        let mut rows = self.batch(&statements).await?.results.into_iter().flatten().peekable();
        let next_result =
            || rows.peek().is_some().then(|| rows.by_ref().take_while(|row| !row.is_empty()).collect());
        Ok(std::iter::from_fn(next_result).collect())
    }
}
