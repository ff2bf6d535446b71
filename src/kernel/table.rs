//! Writes any number of rows to a table in one statement, as one JSON parameter.

use super::db::Sql;
use crate::sql;

/// D1 refuses a value over 2,000,000 bytes, so longer lists of rows are split.
const CHUNK_BYTES: usize = 1_000_000;

/// A table of a workspace. Its first column, `workspace_id`, is filled in here and not listed.
pub struct Table {
    pub name: &'static str,
    key: Columns,
    fixed: Columns,
    columns: Columns,
    sums: Columns,
}

type Columns = &'static [&'static str];

impl Table {
    /// The `key` identifies a row. Saving a row again replaces its other `columns`, or fails if it has none.
    pub const fn new(name: &'static str, key: Columns, columns: Columns) -> Self {
        Self { name, key, fixed: &[], columns, sums: &[] }
    }

    /// Columns that are set once, so that their indexes are not written again.
    pub const fn fixed(self, fixed: Columns) -> Self {
        Self { fixed, ..self }
    }

    /// Columns that are added to, rather than replaced.
    pub const fn sums(self, sums: Columns) -> Self {
        Self { sums, ..self }
    }

    /// Each row is a JSON array of the key, the fixed columns, the columns and the sums, in that order.
    pub fn save(&self, workspace: &str, rows: &[String]) -> Vec<Sql> {
        let text = self.upsert();
        let mut statements = Vec::new();
        let mut chunk = String::new();
        for (index, row) in rows.iter().enumerate() {
            chunk.push(if chunk.is_empty() { '[' } else { ',' });
            chunk.push_str(row);
            if rows.get(index + 1).is_none_or(|next| chunk.len() + next.len() > CHUNK_BYTES) {
                chunk.push(']');
                statements.push(sql!(text.clone(), workspace, std::mem::take(&mut chunk)));
            }
        }
        statements
    }

    fn upsert(&self) -> String {
        let names = [self.key, self.fixed, self.columns, self.sums].concat();
        let values: Vec<_> = (0..names.len()).map(|index| format!("value ->> {index}")).collect();
        let replaced = self.columns.iter().map(|name| format!("{name} = excluded.{name}"));
        let added = self.sums.iter().map(|name| format!("{name} = {name} + excluded.{name}"));
        let updates = replaced.chain(added).collect::<Vec<_>>().join(", ");
        let (names, values) = (names.join(", "), values.join(", "));
        // The limit keeps the subquery apart, or each row would be rendered afresh for every column.
        let insert = format!(
            "INSERT INTO {} (workspace_id, {names}) SELECT ?1, {values} FROM (SELECT value FROM json_each(?2) LIMIT -1)",
            self.name
        );
        if updates.is_empty() {
            return insert;
        }
        // `WHERE true` tells SQLite's parser that ON CONFLICT is not part of a join.
        format!(
            "{insert} WHERE true ON CONFLICT (workspace_id, {}) DO UPDATE SET {updates}",
            self.key.join(", ")
        )
    }
}
