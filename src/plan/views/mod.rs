//! The tools that read tasks.

mod cursor;
mod find;
mod lists;
mod one;

use std::collections::BTreeMap;

pub use find::{Found, ListAll};
pub use lists::{Board, Columns, ListToday, ListTrash, Today, Trash};
pub use one::{GetTask, TaskDetail};

use super::task::{Brief, Task};
use crate::kernel::prelude::*;

/// The longest list that a view without paging gives.
const MOST_LISTED: usize = 500;

named_enum! {
    /// brief: only id, ref, title, status, dueDate and dueTime
    pub enum View { Full = "full", Brief = "brief" }
}

/// A task in the form that the caller asked for.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "a list holds only one of the two")]
pub enum Shown {
    Full(Task),
    Brief(Brief),
}

impl Shown {
    fn of(task: Task, view: Option<View>) -> Self {
        if view == Some(View::Brief) { Self::Brief(task.brief()) } else { Self::Full(task) }
    }
}

/// The full length of each list that was cut.
#[derive(Default)]
struct Truncation(BTreeMap<String, usize>);

impl Truncation {
    /// The first tasks `from` in the given order, with their count.
    fn query(from: Sql, order: &'static str) -> Query<Page<Task>> {
        let first =
            sql!("SELECT doc").then(from.clone()).then(sql!(order)).then(sql!("LIMIT ?", MOST_LISTED));
        first.page(sql!("SELECT count(*)").then(from))
    }

    fn note(&mut self, list: &str, page: Page<Task>) -> Vec<Task> {
        if page.total > page.items.len() {
            self.0.insert(list.into(), page.total);
        }
        page.items
    }

    fn finish(self) -> Option<BTreeMap<String, usize>> {
        (!self.0.is_empty()).then_some(self.0)
    }
}
