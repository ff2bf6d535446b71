//! Which accounts are still to be reconciled.

use chrono::NaiveTime;

use crate::books::prelude::*;
use crate::books::record;
use crate::kernel::ids;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Unreconciled {
    pub ledger_id: String,
    pub code: String,
    pub name: String,
    pub last_statement_date: Option<Day>,
}

/// The accounts that were open or had a line by the day, and whose last completed statement ends before it. One
/// that is inactive counts only while it has such lines that no statement holds.
pub fn unreconciled(workspace: &str, through: Day) -> Query<Vec<Unreconciled>> {
    let midnight = through.date().and_time(NaiveTime::MIN).and_utc().timestamp_millis() + DAY;
    let was_in_use = sql!(
        "(doc ->> 'active' AND coalesce(doc ->> '$.account.opening_date' <= ?, id < ?)) OR EXISTS (
           SELECT 1 FROM records line INDEXED BY lines_by_reconciliation
           WHERE line.workspace_id = records.workspace_id AND line.parent_id = records.id AND line.kind = 'transaction'
             AND line.status <> 'void' AND line.doc ->> 'reconciliation_id' IS NULL
             AND line.doc ->> 'reconciled' IN (0, 1) AND line.sort <= ?)",
        through,
        ids::first_at(midnight),
        through
    );
    let is_behind = sql!("coalesce(doc ->> '$.account.last_statement_date', '') < ?", through);
    sql!("SELECT json_array(id, doc -> 'code', doc -> 'name', doc -> '$.account.last_statement_date')")
        .then(record::among(workspace, "records_in_order", &[Kind::Ledger]))
        .and([sql!("doc ->> 'account' IS NOT NULL"), is_behind, was_in_use])
        .then(sql!("ORDER BY sort"))
        .all()
}
