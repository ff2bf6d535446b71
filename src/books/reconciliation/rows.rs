//! A statement's rows, and the lines that they are matched with.

use std::fmt;

use super::lines::{Item, Lines, MOST_LETTERS};
use crate::books::prelude::*;
use crate::kernel::ids;
use crate::text_value;

pub const ROWS: Table = Table::new("statement_rows", &["reconciliation_id", "position"], &["rejected"])
    .fixed(&["date", "amount", "description"]);
pub const MATCHES: Table =
    Table::new("statement_matches", &["line_id"], &[]).fixed(&["reconciliation_id", "position"]);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowId {
    pub reconciliation_id: String,
    pub position: u32,
}

impl fmt::Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.reconciliation_id, self.position)
    }
}

impl FromText for RowId {
    fn expected() -> String {
        "the id of a statement row, from get_match_review or get_unmatched".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let (id, position) = text.trim().split_once(':')?;
        Some(Self { reconciliation_id: ids::parse(id)?, position: position.parse().ok()? })
    }
}

text_value!(RowId, { "type": "string", "description": "From get_match_review or get_unmatched" });

#[derive(Deserialize)]
pub struct Row {
    pub position: u32,
    pub item: Item,
    /// The lines that it is not.
    pub rejected: Vec<String>,
}

/// SQL for the row `stated` as a `Row`.
pub fn row() -> String {
    format!(
        "json_array(stated.position, json_array(stated.reconciliation_id || ':' || stated.position, stated.date, stated.amount,
           substr(stated.description, 1, {MOST_LETTERS})), json(stated.rejected))"
    )
}

/// SQL for whether `matched` is a match of the row `stated`.
pub const IS_OF_ROW: &str = "matched.workspace_id = stated.workspace_id
    AND matched.reconciliation_id = stated.reconciliation_id AND matched.position = stated.position";

impl Lines<'_> {
    /// `FROM` its rows. Those after its end are kept in case that is corrected, and are no part of it.
    fn rows(self, are_matched: bool) -> Sql {
        let not = if are_matched { "" } else { "NOT" };
        sql!(
            format!(
                "FROM records it CROSS JOIN statement_rows stated WHERE it.workspace_id = ? AND it.id = ?
                 AND stated.workspace_id = it.workspace_id AND stated.reconciliation_id = it.id AND stated.date <= it.sort
                 AND {not} EXISTS (SELECT 1 FROM statement_matches matched INDEXED BY statement_matches_by_row WHERE {IS_OF_ROW})"
            ),
            self.workspace,
            self.reconciliation_id
        )
    }

    pub fn unmatched_rows(self) -> Sql {
        self.rows(false)
    }

    pub fn matched_rows(self) -> Sql {
        self.rows(true)
    }

    /// `FROM` one of the two tables, for what is its own.
    fn own(self, table: &Table) -> Sql {
        let from = format!("FROM {} WHERE workspace_id = ? AND reconciliation_id = ?", table.name);
        sql!(from, self.workspace, self.reconciliation_id)
    }

    pub fn tick_matched(self) -> Sql {
        self.tick(true, sql!("SELECT line_id").then(self.own(&MATCHES)))
    }

    /// Undoes its matches, or those that meet a condition, and clears their ticks.
    pub fn unmatch(self, books: &mut Books, condition: Option<Sql>) {
        let matches = self.own(&MATCHES).and(condition);
        books.execute(self.tick(false, sql!("SELECT line_id").then(matches.clone())));
        books.execute(sql!("DELETE").then(matches));
    }

    pub fn unmatch_after(self, books: &mut Books, day: Day) {
        let later = sql!("SELECT position").then(self.own(&ROWS)).and([sql!("date > ?", day)]);
        self.unmatch(books, Some(sql!("position IN").then(later.nested())));
    }

    pub fn forget_statement(self, books: &mut Books) {
        self.unmatch(books, None);
        books.execute(sql!("DELETE").then(self.own(&ROWS)));
    }
}

/// Undoes the whole match of any row that one of these lines is in, since the rest no longer add up to it.
pub fn dissolve(workspace: &str, line_ids: &[String]) -> Sql {
    sql!(
        format!("DELETE FROM statement_matches WHERE workspace_id = ?1 AND line_id IN (
           SELECT matched.line_id FROM json_each(?2) CROSS JOIN statement_matches stated ON stated.workspace_id = ?1 AND stated.line_id = value
           CROSS JOIN statement_matches matched INDEXED BY statement_matches_by_row ON {IS_OF_ROW})"),
        workspace,
        Param::list(line_ids.to_vec())
    )
}
