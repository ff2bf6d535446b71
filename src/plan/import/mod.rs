//! Tasks from a file. Each format becomes `Row`s, which `engine` checks as `add_task` would and adds in one commit.

pub mod backlog;
mod calendar;
mod dates;
mod engine;
mod json;
mod report;
mod schedule;
mod todoist;
mod tools;

pub use report::Report;
pub use tools::{Format, ImportBacklog, ImportFiles, ImportPlan};

use serde_json::{Map, Value};

use crate::kernel::prelude::*;

type Fields = Map<String, Value>;

/// What a file holds.
#[derive(Default)]
struct Parsed {
    rows: Vec<Row>,
    /// Each project's id in the file, and its fields.
    projects: Vec<(String, Fields)>,
    /// Each with the path that it is about, if there are several files.
    warnings: Vec<(Option<String>, String)>,
}

/// One task of a file, or something in its place that must be accounted for.
#[derive(Default)]
struct Row {
    /// What tells it from the file's other tasks, and from those of other files.
    identity: String,
    path: Option<String>,
    /// The id that it has in a Daybook.
    id: Option<String>,
    /// The arguments of `add_task`.
    fields: Fields,
    /// What an import sets and `add_task` cannot.
    carried: Fields,
    /// By its id in the file.
    project: Option<String>,
    /// These name other rows by their identities.
    parent: Option<String>,
    depends_on: Vec<String>,
    merged_into: Option<String>,
    verdict: Option<Verdict>,
}

enum Verdict {
    Skip(String),
    Fail(String),
}

impl Row {
    fn skipped(title: &str, reason: impl Into<String>) -> Self {
        Self::judged(title, Verdict::Skip(reason.into()))
    }

    fn failed(title: &str, reason: impl Into<String>) -> Self {
        Self::judged(title, Verdict::Fail(reason.into()))
    }

    fn judged(title: &str, verdict: Verdict) -> Self {
        let mut row = Self { verdict: Some(verdict), ..Self::default() };
        row.set("title", title);
        row
    }

    /// Leaves out null.
    fn set(&mut self, name: &str, value: impl Serialize) {
        self.fields.extend(entry(name, value));
    }

    fn carry(&mut self, name: &str, value: impl Serialize) {
        self.carried.extend(entry(name, value));
    }

    fn title(&self) -> String {
        cut(self.fields.get("title").and_then(Value::as_str).unwrap_or_default(), 500)
    }

    /// Adds a paragraph to the note.
    fn remark(&mut self, text: &str) {
        match (self.fields.get_mut("note"), text.trim()) {
            (_, "") => {}
            (Some(Value::String(note)), text) => note.extend(["\n\n", text]),
            (_, text) => self.set("note", text),
        }
    }
}

/// Asked while a file is read, since a row takes far more memory than its text.
fn room_for(entries: usize, most: usize) -> Result<()> {
    if entries > most {
        return Err(Error::invalid(format!(
            "The file has over {most} entries, which is the most for one import. Split it up."
        )));
    }
    Ok(())
}

fn entry(name: &str, value: impl Serialize) -> Option<(String, Value)> {
    Some((name.to_owned(), serde_json::to_value(value).ok().filter(|value| !value.is_null())?))
}

/// Without a byte-order mark, and with one kind of line end.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Makes identities out of descriptions, for a format without ids, in which two tasks may be alike.
#[derive(Default)]
struct Twins(std::collections::HashMap<String, usize>);

impl Twins {
    fn tell_apart(&mut self, parts: &[&str]) -> String {
        let alike = crate::kernel::secret::hash(&fold(&parts.join("\n")));
        let count = self.0.entry(alike.clone()).and_modify(|count| *count += 1).or_default();
        format!("{alike} {count}")
    }
}
