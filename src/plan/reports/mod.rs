//! Reports on the whole plan. Each takes one round trip, and looks at no finished task but today's.

mod brief;
mod health;
mod next_steps;

pub use brief::AgentBrief;
pub use health::{Health, PlanHealth, Section, With};

use super::store::{self, LEAN, OPEN};
use super::task::Task;
use crate::access::approvals;
use crate::kernel::prelude::*;

/// Schedule order with undated tasks last, and ties by number. It follows the priority in `urgency`.
const DUE_ORDER: &str = "substr(urgency, 2)";

fn open(cx: Context) -> Sql {
    store::by_index("tasks_by_schedule", cx.workspace).and([sql!(OPEN)])
}

fn entangled(cx: Context) -> Sql {
    store::by_index("tasks_entangled", cx.workspace).and([sql!(OPEN), sql!(store::ENTANGLED)])
}

/// The first open tasks that are ready and `is_free`. They are counted by the few that are not.
fn available(cx: Context, is_free: Sql, limit: usize) -> Query<Page<Task>> {
    let wanted = store::ready().and([is_free]);
    let of_priority = |rank: u8| {
        let run = sql!(format!("urgency > '{rank}' AND urgency < '{}'", rank + 1));
        let from = store::by_index("tasks_by_urgency", cx.workspace).and([sql!(OPEN), run, wanted.clone()]);
        let first = sql!("SELECT doc, urgency").then(from).then(sql!("ORDER BY urgency")).limit(limit);
        sql!("SELECT * FROM").then(first.nested())
    };
    let merged = sql!(format!("SELECT {LEAN} FROM")).then(Sql::union((0..3).map(of_priority)).nested());
    let suspects = Sql::union([
        sql!("SELECT id").then(entangled(cx)),
        sql!("SELECT parent_id").then(entangled(cx)),
        sql!("SELECT id")
            .then(store::by_index("tasks_claimed", cx.workspace))
            .and([sql!(OPEN), sql!("claim_expires_at > ?", cx.now)]),
    ]);
    let unavailable = sql!("SELECT count(*)").then(store::within(cx.workspace)).and([
        sql!("id IN").then(suspects.nested()),
        sql!(format!("({OPEN}) IS TRUE AND NOT")).then(wanted.clone().nested()),
    ]);
    let total = sql!("SELECT")
        .then(store::counted(cx.workspace).and([sql!(OPEN)]).nested())
        .then(sql!("-"))
        .then(unavailable.nested());
    merged.then(sql!(format!("ORDER BY {DUE_ORDER}"))).limit(limit).page(total)
}

/// Open tasks that have a claim, live or lapsed.
pub fn claimed(cx: Context, is_live: bool, limit: usize) -> Query<Page<Task>> {
    let which = sql!(if is_live { "claim_expires_at > ?" } else { "claim_expires_at <= ?" }, cx.now);
    first(
        store::by_index("tasks_claimed", cx.workspace).and([sql!(OPEN), which]),
        "claim_expires_at, ref",
        limit,
    )
}

/// The first tasks `from`, without their long fields, and how many there are.
fn first(from: Sql, order: &str, limit: usize) -> Query<Page<Task>> {
    first_with(LEAN.into(), from, order, limit)
}

/// `columns` is worked out only for the tasks that are shown.
fn first_with<T: serde::de::DeserializeOwned>(
    columns: String,
    from: Sql,
    order: &str,
    limit: usize,
) -> Query<Page<T>> {
    let chosen =
        sql!("SELECT tasks.rowid").then(from.clone()).then(sql!(format!("ORDER BY {order}"))).limit(limit);
    let shown = sql!(format!("SELECT {columns} FROM tasks WHERE rowid IN"))
        .then(chosen.nested())
        .then(sql!(format!("ORDER BY {order}")));
    shown.page(sql!("SELECT count(*)").then(from))
}

/// How many requests and proposals wait for the owner.
pub fn waiting(cx: Context) -> Query<usize> {
    let requests = sql!("SELECT count(*)").then(approvals::within(cx).and([approvals::pending(cx.now)]));
    sql!("SELECT json_quote(")
        .then(requests.nested())
        .then(sql!("+"))
        .then(proposals(cx).nested())
        .then(sql!(")"))
        .one()
}

fn proposals(cx: Context) -> Sql {
    store::counted(cx.workspace).and([sql!("place = 'inbox'")])
}
