//! Many edits in one call. Each row is judged alone, and the good ones are saved together.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::formats::table::NamedRow;
use super::prelude::*;
use crate::kernel::input::{Arguments, Spelling};
use crate::kernel::teaching::TeachingError;

pub type Rows<T> = List<Row<T>, 200, 1>;

/// One that cannot be read fails only itself.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent, bound = "")]
#[schemars(bound = "T: JsonSchema")]
pub struct Row<T> {
    #[schemars(with = "T")]
    given: Value,
    /// Its number, if it is from a file, and why it cannot be used.
    #[serde(skip)]
    in_file: Option<(u32, Option<&'static str>)>,
    #[serde(skip)]
    read_as: PhantomData<T>,
}

impl<T> From<Value> for Row<T> {
    fn from(given: Value) -> Self {
        Self { given, in_file: None, read_as: PhantomData }
    }
}

impl<T: DeserializeOwned> Row<T> {
    pub fn in_file(row: NamedRow, given: Value) -> Self {
        Self { given, in_file: Some((row.number(), row.fault())), read_as: PhantomData }
    }

    /// A look ahead, to know what to load for it.
    pub fn peek(&self, spelling: Spelling) -> Option<T> {
        Arguments::from(self.given.clone()).spelled(spelling).read().ok()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Batch<T> {
    items: Vec<T>,
    total: usize,
    #[serde(skip)]
    failed: Vec<Failure>,
    #[serde(skip)]
    is_dry_run: bool,
}

#[derive(Serialize)]
struct Failure {
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<u32>,
    #[serde(flatten)]
    error: TeachingError,
}

impl<T: Serialize> Batch<T> {
    /// If no row is good, the call fails as its first did.
    pub fn run<R: DeserializeOwned>(
        books: &mut Books,
        rows: Rows<R>,
        mut apply: impl FnMut(&mut Books, R) -> Result<T>,
    ) -> Result<Self> {
        let (mut items, mut failed, mut first) = (Vec::new(), Vec::new(), None);
        for (index, row) in rows.0.into_iter().enumerate() {
            let (number, fault) = row.in_file.unzip();
            let read = match fault.flatten() {
                Some(fault) => Err(Reason::ValidationError.error(fault)),
                None => Arguments::from(row.given).spelled(books.spelling).read(),
            };
            match read.and_then(|row| books.attempt(|books| apply(books, row))) {
                Ok(item) => items.push(item),
                Err(fault) if fault.code == Code::Internal => return Err(fault),
                Err(error) => {
                    failed.push(Failure { index, row: number, error: error.taught() });
                    let place = number.map_or(format!("items[{index}]"), |number| format!("Row {number}"));
                    first.get_or_insert(error.within(place));
                }
            }
        }
        match first.filter(|_| items.is_empty()) {
            Some(error) => Err(error.with_data(json!({ "failed": failed }))),
            None => {
                if !failed.is_empty() {
                    books.warn(format!(
                        "Left out, because they fail: {} of {} rows.",
                        failed.len(),
                        failed.len() + items.len()
                    ));
                }
                Ok(Self { total: items.len(), items, failed, is_dry_run: books.is_dry_run })
            }
        }
    }

    /// Of too many to list, none of which failed.
    pub fn unlisted(total: usize) -> Self {
        Self { items: Vec::new(), total, failed: Vec::new(), is_dry_run: false }
    }

    pub fn shortfall(&self) -> Option<Error> {
        let share = format!("{} of {} rows", self.total, self.total + self.failed.len());
        let error = match self.is_dry_run {
            true => Reason::PartialSuccess
                .error(format!("{share} would be saved. None was, since this is a dry run."))
                .fix("Correct the rows in data.failed, and send all rows."),
            false => Reason::PartialSuccess.error(format!("{share} were saved.")),
        };
        let data = || json!({ "succeeded": self.items, "failed": self.failed });
        (!self.failed.is_empty()).then(|| error.with_data(data()))
    }
}

/// An edit that also comes in bulk.
pub trait Repeatable: Edit {
    /// Short enough to give 200 of.
    fn brief(output: Self::Output) -> Self::Output;
}

#[derive(Deserialize, JsonSchema)]
pub struct Bulk<T> {
    items: Rows<T>,
}

impl<T: Repeatable> Edit for Bulk<T> {
    type Output = Batch<T::Output>;

    fn apply(self, books: &mut Books) -> Result<Self::Output> {
        Batch::run(books, self.items, |books, row| row.apply(books).map(T::brief))
    }

    fn shortfall(batch: &Self::Output) -> Option<Error> {
        batch.shortfall()
    }
}
