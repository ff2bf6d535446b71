//! The lines that a reconciliation is about, in SQL. Its own record is `it`, so one round trip needs only its id.

use crate::books::prelude::*;

/// Long enough to know a line by, and short enough to hold a large statement in memory.
pub const MOST_LETTERS: usize = 140;
pub const MOST_LOADED: usize = 30_000;

/// A statement's row or a bank line.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub id: String,
    pub date: Day,
    pub amount_cents: Cents,
    /// Its first 140 characters.
    pub description: String,
}

/// SQL for `line` as an `Item`.
pub fn item() -> String {
    format!("json_array(line.id, line.sort, {AMOUNT}, substr(line.doc ->> 'description', 1, {MOST_LETTERS}))")
}

const AMOUNT: &str = "line.doc ->> 'amount_cents'";
const IS_TICKED: &str = "line.doc ->> 'reconciled' = 1";
/// Naming both values lets the index go on to the date.
const TICKED_OR_NOT: &str = "line.doc ->> 'reconciled' IN (0, 1)";
const IS_MATCHED: &str =
    "EXISTS (SELECT 1 FROM statement_matches WHERE workspace_id = line.workspace_id AND line_id = line.id)";

#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub workspace: &'a str,
    pub reconciliation_id: &'a str,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub ticked_count: usize,
    pub ticked_in_cents: Cents,
    pub ticked_out_cents: Cents,
    /// Lines dated by its end that neither it nor an earlier one has ticked.
    pub outstanding_count: usize,
    pub outstanding_cents: Cents,
    /// Ticked lines that do not count, since they are dated after its end and match no row.
    pub ticked_later_count: usize,
    /// Statement rows without an approved match.
    pub unmatched_row_count: usize,
}

impl Lines<'_> {
    /// `FROM` the account's lines whose `reconciliation_id` is the `holder`, which is over `it` and the `joined`.
    fn held_by(self, holder: &str, joined: Sql) -> Sql {
        sql!("FROM records it").then(joined).then(sql!(
            format!(
                "CROSS JOIN records line INDEXED BY lines_by_reconciliation
                 WHERE it.workspace_id = ? AND it.id = ? AND it.kind = 'reconciliation'
                   AND line.workspace_id = it.workspace_id AND line.parent_id = it.parent_id AND line.kind = 'transaction'
                   AND line.status <> 'void' AND line.doc ->> 'reconciliation_id' IS {holder}"
            ),
            self.workspace,
            self.reconciliation_id
        ))
    }

    fn counted_among(self, holder: &str) -> Sql {
        let counts = sql!(format!("{IS_TICKED} AND (line.sort <= it.sort OR {IS_MATCHED})"));
        self.held_by(holder, Sql::default()).and([counts])
    }

    /// `FROM` those whose ticks count in it.
    pub fn ticked(self) -> Sql {
        self.counted_among("iif(it.status = 'completed', +it.id, NULL)")
    }

    /// `FROM` those dated by its end that neither it nor an earlier one has ticked.
    pub fn outstanding(self) -> Sql {
        let holders = sql!(
            "CROSS JOIN (SELECT NULL AS id UNION ALL SELECT later.id FROM records own
               CROSS JOIN records later INDEXED BY records_by_parent ON later.workspace_id = own.workspace_id
                 AND later.parent_id = own.parent_id AND later.kind = 'reconciliation' AND later.sort > own.sort
               WHERE own.workspace_id = ? AND own.id = ? AND later.status = 'completed') holder",
            self.workspace,
            self.reconciliation_id
        );
        self.held_by("+holder.id", holders).and([sql!(format!(
            "{TICKED_OR_NOT} AND line.sort <= it.sort AND (it.status = 'completed' OR NOT {IS_TICKED})"
        ))])
    }

    /// `FROM` those that a row may still match although they are not outstanding: ticked by hand, or a little later.
    pub fn also_matchable(self, within_days: i64) -> Sql {
        self.held_by("NULL", Sql::default()).and([sql!(format!(
            "it.status = 'in_progress' AND it.doc ->> 'statement' IS NOT NULL AND {TICKED_OR_NOT}
             AND line.sort <= coalesce(date(it.sort, '+{within_days} days'), it.sort)
             AND ({IS_TICKED} OR line.sort > it.sort) AND NOT {IS_MATCHED}"
        ))])
    }

    pub fn tally(self) -> Query<Tally> {
        let sum = |of: &str| format!("coalesce(sum({of}), 0)");
        let (money_in, money_out) = (sum(&format!("max({AMOUNT}, 0)")), sum(&format!("min({AMOUNT}, 0)")));
        let later = self.held_by("NULL", Sql::default()).and([sql!(format!(
            "it.status = 'in_progress' AND {IS_TICKED} AND line.sort > it.sort AND NOT {IS_MATCHED}"
        ))]);
        let parts = [
            sql!(format!("SELECT count(*) AS count, {money_in} AS money_in, {money_out} AS money_out"))
                .then(self.ticked()),
            sql!(format!("SELECT count(*) AS count, {} AS sum", sum(AMOUNT))).then(self.outstanding()),
            sql!("SELECT count(*) AS count").then(later),
            sql!("SELECT count(*) AS count").then(self.unmatched_rows()),
        ];
        let select = sql!(
            "SELECT json_array(ticked.count, money_in, money_out, outstanding.count, sum, later.count, unmatched.count) FROM"
        );
        let names = ["ticked,", "outstanding,", "later,", "unmatched"];
        parts
            .into_iter()
            .zip(names)
            .fold(select, |all, (part, name)| all.then(part.nested()).then(sql!(name)))
            .one()
    }

    /// Sets a field of the lines that a query names.
    fn update(self, field: &str, value: Sql, ids: Sql) -> Sql {
        sql!(format!("UPDATE records SET doc = json_set(doc, '$.{field}',"))
            .then(value)
            .then(sql!(") WHERE workspace_id = ? AND id IN", self.workspace))
            .then(ids.nested())
    }

    pub fn tick(self, value: bool, ids: Sql) -> Sql {
        let differs = sql!("doc ->> 'reconciled' <> ?", value);
        self.update("reconciled", sql!(format!("json('{value}')")), ids).and([differs])
    }

    pub fn freeze(self) -> Sql {
        let ids = sql!("SELECT line.id").then(self.counted_among("NULL"));
        self.update("reconciliation_id", sql!("?", self.reconciliation_id), ids)
    }

    pub fn thaw(self) -> Sql {
        let ids = sql!("SELECT line.id").then(self.held_by("+it.id", Sql::default()));
        self.update("reconciliation_id", sql!("NULL"), ids)
    }
}
