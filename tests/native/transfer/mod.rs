mod backlog;
mod calendar;
mod exports;
mod json;
mod todoist;

use crate::support::*;

/// Some fields of each task, with null for what is unset.
fn picked(tasks: &Value, fields: &[&str]) -> Value {
    tasks
        .as_array()
        .unwrap()
        .iter()
        .map(|task| fields.iter().map(|field| task[field].clone()).collect::<Value>())
        .collect()
}

/// The same file as other programs save it.
fn resaved(text: &str) -> [String; 4] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        format!("\n\n{text}\n\n"),
    ]
}
