//! What a business's books ask someone to do, as tasks in the plans of those who follow it.
//!
//! The business's upkeep keeps a row for each matter, and then wakes the followers who are behind. A plan's upkeep
//! takes in the rows past the last one that it heard, and saves how far it came in the same commit. So a wake that is
//! lost or repeated changes nothing.
//!
//! A plan is also read by keys and webhooks that cannot read the books. So a matter holds no amount and no contact.

mod documents;
mod hearing;
mod months;
mod switch;
mod telling;

use std::collections::BTreeMap;

pub use hearing::{Lag, hear};
pub use switch::{TOOLS, is_following};
pub use telling::tell;

use crate::kernel::prelude::*;
use crate::plan::mirror::State;

/// The `source.kind` of the tasks.
pub const SOURCE: &str = "daybook-books";

/// A counter that is 1 while anyone follows the business. It comes with every commit's head, so it costs no query.
const IS_FOLLOWED: &str = "followed";

/// In one commit. The alarm then fires again.
const MATTERS_PER_STEP: usize = 100;

/// So that a run of changes is looked at once.
const LOOKED_AT_WITHIN: Millis = 1000;

#[derive(Serialize, Deserialize)]
struct Matter {
    id: String,
    /// What is to be done.
    title: String,
    note: String,
    /// Of its page in the console.
    path: String,
    state: State,
    /// Why it stands as it does.
    remark: String,
    /// When its criteria were last worked out.
    checked_at: Millis,
}

/// When a workspace with these counters is to see what a change means for its matters.
pub fn wake_after_change(counters: &BTreeMap<String, i64>, now: Millis) -> Option<Millis> {
    (counters.get(IS_FOLLOWED) == Some(&1)).then_some(now + LOOKED_AT_WITHIN)
}

/// A query for the `id`, `told` and `heard` of the other party to each following. It is given a query
/// for each side.
fn followings(told: Sql, heard: Sql) -> Sql {
    sql!("SELECT id, max(told) AS told, max(heard) AS heard FROM (SELECT id, told, NULL AS heard FROM")
        .then(told.nested())
        .then(sql!("UNION ALL SELECT id, NULL, heard FROM"))
        .then(heard.nested())
        .then(sql!(") GROUP BY id"))
}
