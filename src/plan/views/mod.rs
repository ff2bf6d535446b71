//! The tools that read tasks.

mod find;
mod lists;
mod numbers;
mod one;

use std::collections::BTreeMap;

use serde::Serializer;
use serde::ser::Error as _;

pub use find::{Found, ListAll};
pub use lists::{Board, CARD, Columns, ListToday, ListTrash, Today, Trash};
pub use numbers::TaskNumbers;
pub use one::{GetTask, TaskDetail, relatives};

use super::store;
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

/// `SELECT` what the view needs of a task, marked `overdue` or not if a day is given.
fn select(view: Option<View>, today: Option<Day>) -> Sql {
    match (view, today) {
        (Some(View::Brief), _) => sql!(format!("SELECT {} AS doc", store::LEAN)),
        (_, Some(today)) => store::select_with_overdue(today),
        (_, None) => sql!("SELECT doc"),
    }
}

/// `None` stands for a task that there was no room for.
type Listed = Page<Option<Stored<Task>>>;

/// The full length of each list that was cut.
#[derive(Default)]
struct Truncation(BTreeMap<String, usize>);

impl Truncation {
    /// The first tasks `from` in the given order, with their count.
    fn query(select: Sql, from: Sql, order: &'static str, limit: usize) -> Query<Listed> {
        let first = select.then(from.clone()).then(sql!(order)).limit(limit);
        store::as_many_as_fit(first).stored_page(sql!("SELECT count(*)").then(from))
    }

    fn note(&mut self, list: &str, page: Listed) -> Vec<Stored<Task>> {
        let tasks: Vec<_> = page.items.into_iter().flatten().collect();
        if page.total > tasks.len() {
            self.0.insert(list.into(), page.total);
        }
        tasks
    }

    fn finish(self) -> Option<BTreeMap<String, usize>> {
        (!self.0.is_empty()).then_some(self.0)
    }
}
