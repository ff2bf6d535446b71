//! History, told in words.

use maud::{Markup, html};
use serde_json::Value;

use super::View;
use crate::kernel::history::Entry;
use crate::plan::projects::Project;
use crate::web::pages::words;

const ENTRIES_PER_PAGE: usize = 15;

/// Newest first, a page at a time.
pub fn of_task(view: &View, history: &[Entry], projects: &[Project]) -> Markup {
    let skipped =
        view.visit.query.get("skip").and_then(|count| count.parse().ok()).unwrap_or(0).min(history.len());
    html! {
        ol.timeline #history {
            @for entry in history.iter().rev().skip(skipped).take(ENTRIES_PER_PAGE) {
                li {
                    p { strong { (who(entry)) } " " (deed(entry).replace("{}", "it")) " " span.muted { (words::when(entry.at, view.cx)) } }
                    (details(entry, projects))
                }
            }
        }
        @if history.len() > skipped + ENTRIES_PER_PAGE { p { a href={ "?skip=" (skipped + ENTRIES_PER_PAGE) "#history" } { "Earlier" } } }
    }
}

pub fn who(entry: &Entry) -> &str {
    entry.actor_name.as_deref().unwrap_or("You")
}

/// What was done, with `{}` where the task is named.
pub fn deed(entry: &Entry) -> &str {
    let after = |field: &str| entry.after.as_ref().and_then(|after| after.get(field));
    match entry.action.as_str() {
        "create" => "added {}",
        "repeat" => "added {} as the next occurrence",
        "complete" => "completed {}",
        "setStatus" if after("status").is_some_and(|status| status == "doing") => "started {}",
        "setStatus" => "put {} back to do",
        "setNow" if after("isNow").is_some_and(|is_now| is_now == false) => "put {} down",
        "setNow" => "made {} the now task",
        "archive" => "archived {}",
        "delete" => "trashed {}",
        "restore" => "restored {}",
        "comment" => "commented on {}",
        _ => "changed {}",
    }
}

pub fn details(entry: &Entry, projects: &[Project]) -> Markup {
    let (before, after) = (entry.before.as_ref(), entry.after.iter().flatten());
    html! {
        @match entry.action.as_str() {
            "comment" => @for (_, text) in after { blockquote.prose { (text.as_str().unwrap_or_default()) } },
            "update" => ul.changes { @for (name, new) in after { li { (change(name, before.and_then(|before| before.get(name)), new, projects)) } } },
            _ => {},
        }
    }
}

pub fn change(name: &str, old: Option<&Value>, new: &Value, projects: &[Project]) -> Markup {
    let told = |value| Some(words::shortened(&tell(value, projects), 90)).filter(|text| !text.is_empty());
    html! {
        (words::capitalized(&words::field(name))) ": "
        @if let Some(old) = old.and_then(told) { del { (old) } " → " }
        (told(new).unwrap_or("none".into()))
    }
}

/// A field's value in few words. A list's items are told by what a person would call them.
fn tell(value: &Value, projects: &[Project]) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => {
            projects.iter().find(|project| project.id == *text).map_or(text, |project| &project.name).clone()
        }
        Value::Array(items) => items.iter().map(|item| tell(item, projects)).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            match ["title", "text", "summary", "url", "name"].iter().find_map(|name| fields.get(*name)) {
                Some(name) => {
                    let is_ticked = fields.values().any(|field| field == true);
                    format!("{}{}", if is_ticked { "✓ " } else { "" }, tell(name, projects))
                }
                None => fields
                    .iter()
                    .map(|(name, field)| format!("{} {}", words::field(name), tell(field, projects)))
                    .collect::<Vec<_>>()
                    .join(", "),
            }
        }
        other => other.to_string(),
    }
}
