//! One task as a Backlog.md file.

use std::collections::HashMap;

use serde_json::json;

use super::markdown::tick;
use crate::kernel::prelude::*;
use crate::plan::task::{CheckResult, Proof, Status, Task};

const MOST_NAME_LETTERS: usize = 80;
/// Leaves room for the id and the ending within a file name's 255.
const MOST_NAME_BYTES: usize = 200;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "BacklogFile")]
pub struct File {
    pub path: String,
    pub content: String,
    pub id: String,
    task_id: String,
    #[serde(rename = "ref")]
    number: i64,
    /// Its parts would not fit their fields if it were imported.
    #[serde(skip)]
    pub is_too_long: bool,
}

pub(super) fn render(task: &Task, ids: &HashMap<String, String>, zone: Zone) -> Option<File> {
    let id = ids.get(&task.id)?.clone();
    let checklist: Vec<_> = task
        .checklist
        .iter()
        .flatten()
        .map(|item| format!("{} {}", tick(item.done), one_line(&item.title)))
        .collect();
    let description = joined([
        task.note.clone(),
        (!checklist.is_empty()).then(|| format!("Checklist:\n{}", checklist.join("\n"))),
    ]);
    let criteria = task
        .acceptance
        .iter()
        .flatten()
        .zip(1..)
        .map(|(it, number)| format!("{} #{number} {}", tick(it.met), one_line(&it.text)));
    let notes = joined(
        [("Resume", &task.resume_note), ("Blocked", &task.blocked_reason)]
            .map(|(name, text)| Some(format!("{name}: {}", text.as_ref()?))),
    );
    let summary = task.proof.as_ref().map(outcome).unwrap_or_default();
    let is_too_long = length(&description) + length(&notes) > 19_900 || length(&summary) > 4000;
    let sections = [
        ("Description", "SECTION:DESCRIPTION", description),
        ("Acceptance Criteria", "AC", criteria.collect::<Vec<_>>().join("\n")),
        ("Implementation Plan", "SECTION:PLAN", task.plan.clone().unwrap_or_default()),
        ("Implementation Notes", "SECTION:NOTES", notes),
        ("Final Summary", "SECTION:FINAL_SUMMARY", summary),
    ];
    let section = |(heading, marker, text): (&str, &str, String)| {
        // A marker in the user's text must not end its section.
        let text = text.replace(":BEGIN -->", ":BEGIN --\\>").replace(":END -->", ":END --\\>");
        format!("\n## {heading}\n\n<!-- {marker}:BEGIN -->\n{}\n<!-- {marker}:END -->\n", text.trim())
    };
    let body: String =
        sections.into_iter().filter(|(.., text)| !text.trim().is_empty()).map(section).collect();
    let folder =
        [task.archived_at.map_or("", |_| "archive/"), task.proposed_at.map_or("tasks", |_| "drafts")]
            .concat();
    Some(File {
        path: format!("{folder}/{} - {}.md", id.to_lowercase(), file_name(&task.title)),
        content: format!("---\n{}---\n{body}", header(task, &id, ids, zone)),
        id,
        task_id: task.id.clone(),
        number: task.number,
        is_too_long,
    })
}

/// JSON is YAML, and quotes whatever needs it.
fn header(task: &Task, id: &str, ids: &HashMap<String, String>, zone: Zone) -> String {
    let local = |at: Millis| json!(zone.local(at).format("%Y-%m-%d %H:%M").to_string());
    let status = match task.status {
        Status::Todo => "To Do",
        Status::Doing => "In Progress",
        Status::Done => "Done",
    };
    let fields = [
        ("title", Some(json!(task.title))),
        ("status", Some(json!(status))),
        ("assignee", Some(json!([]))),
        ("created_date", Some(local(task.created_at))),
        ("updated_date", Some(local(task.updated_at))),
        ("labels", Some(json!(task.labels))),
        (
            "dependencies",
            Some(task.depends_on.iter().flatten().filter_map(|id| ids.get(id)).cloned().collect()),
        ),
        (
            "references",
            (!task.links.is_empty()).then(|| task.links.iter().map(|link| link.url.as_str()).collect()),
        ),
        ("parent_task_id", task.parent_id.as_ref().and_then(|id| ids.get(id)).map(|id| json!(id))),
        ("priority", task.priority.map(|priority| json!(priority))),
    ];
    let lines: String =
        fields.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", value?))).collect();
    // YAML forbids some characters that JSON lets through.
    let safe = |letter: char| match letter {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(letter))
        }
        other => other.into(),
    };
    format!("id: {id}\n{}", lines.chars().map(safe).collect::<String>())
}

fn outcome(proof: &Proof) -> String {
    let list = |lines: Vec<String>| (!lines.is_empty()).then(|| lines.join("\n"));
    let links = proof.links.iter().map(|link| {
        format!("- {}{}", link.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default(), link.url)
    });
    let checks = proof.checks.iter().map(|check| {
        let result = if check.result == CheckResult::Pass { "passed" } else { "failed" };
        format!("- {}: {result} {}", check.name, check.url.as_deref().unwrap_or_default())
            .trim_end()
            .to_owned()
    });
    joined([proof.summary.clone(), list(links.collect()), list(checks.collect())])
}

fn joined(paragraphs: impl IntoIterator<Item = Option<String>>) -> String {
    paragraphs.into_iter().filter_map(unless_blank).collect::<Vec<_>>().join("\n\n")
}

fn one_line(text: &str) -> String {
    text.replace(['\r', '\n'], " ")
}

fn file_name(title: &str) -> String {
    let words: Vec<_> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MOST_NAME_LETTERS).collect();
    let name =
        name.get(..name.floor_char_boundary(MOST_NAME_BYTES)).unwrap_or_default().trim_end_matches('-');
    if name.is_empty() { "task".into() } else { name.into() }
}
