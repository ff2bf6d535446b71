//! The tools that read tasks.

mod cursor;
mod find;
mod lists;
mod one;

use std::collections::BTreeMap;

use serde::Serializer;
use serde::ser::Error as _;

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
#[derive(JsonSchema)]
#[schemars(with = "Form")]
pub struct Shown {
    pub task: Stored<Task>,
    view: Option<View>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Form<'a> {
    Full(&'a Stored<Task>),
    Brief(Brief),
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.view {
            Some(View::Brief) => {
                Form::Brief(self.task.read().map_err(|error| S::Error::custom(error.message))?)
            }
            _ => Form::Full(&self.task),
        }
        .serialize(serializer)
    }
}

fn show(tasks: Vec<Stored<Task>>, view: Option<View>) -> Vec<Shown> {
    tasks.into_iter().map(|task| Shown { task, view }).collect()
}

/// The full length of each list that was cut.
#[derive(Default)]
struct Truncation(BTreeMap<String, usize>);

impl Truncation {
    /// The first tasks `from` in the given order, with their count.
    fn query(from: Sql, order: &'static str) -> Query<Page<Stored<Task>>> {
        let first = sql!("SELECT doc").then(from.clone()).then(sql!(order)).limit(MOST_LISTED);
        first.page(sql!("SELECT count(*)").then(from))
    }

    fn note<T>(&mut self, list: &str, page: Page<T>) -> Vec<T> {
        if page.total > page.items.len() {
            self.0.insert(list.into(), page.total);
        }
        page.items
    }

    fn finish(self) -> Option<BTreeMap<String, usize>> {
        (!self.0.is_empty()).then_some(self.0)
    }
}
