//! History, and changes yet to be made, told in words.

use maud::{Markup, html};
use serde_json::Value;

use super::View;
use crate::access::approvals::Preview;
use crate::kernel::contrast::contrast;
use crate::kernel::history::{Entry, Fields};

use crate::kernel::prelude::*;
use crate::plan::projects::Project;
use crate::plan::task::Brief;
use crate::web::pages::words;

const ENTRIES_PER_PAGE: usize = 15;
const BYTES_PER_PAGE: usize = 16_000;
const AT_A_GLANCE: usize = 90;
/// Fields that only repeat what the action's own words say.
const IMPLIED: [&str; 9] = [
    "isNow",
    "completedAt",
    "archivedAt",
    "deletedAt",
    "claimExpiresAt",
    "proposedAt",
    "position",
    "createdAt",
    "updatedAt",
];

/// Knows the names behind the ids in a change.
pub struct Teller<'a> {
    pub cx: Context<'a>,
    pub projects: &'a [Project],
    pub tasks: &'a [Brief],
}

/// At least one, and no more than keep a page light.
pub fn as_many_as_fit(entries: impl Iterator<Item = Markup>) -> Vec<Markup> {
    let mut used = 0;
    entries
        .take_while(|entry| {
            let size = used + entry.0.len();
            std::mem::replace(&mut used, size) < BYTES_PER_PAGE
        })
        .collect()
}

/// Newest first, a page at a time.
pub fn of_task(view: &View, history: &[Entry], teller: &Teller) -> Markup {
    let skipped =
        view.visit.query.get("skip").and_then(|count| count.parse().ok()).unwrap_or(0).min(history.len());
    let entries = history.iter().rev().skip(skipped).take(ENTRIES_PER_PAGE);
    let shown = as_many_as_fit(entries.map(|entry| html! { li { (teller.entry(entry, html! { "it" })) } }));
    html! {
        ol.timeline #history { @for entry in &shown { (entry) } }
        @if history.len() > skipped + shown.len() { p { a href={ "?skip=" (skipped + shown.len()) "#history" } { "Earlier" } } }
    }
}

/// The verb as done and as yet to be done, and what follows the name of its subject.
fn deed(action: &str, after: Option<&Fields>) -> (&'static str, &'static str, &'static str) {
    let field = |name: &str| after.and_then(|after| after.get(name)).unwrap_or(&Value::Null);
    match action {
        "create" if !field("proposedAt").is_null() => ("proposed", "Propose", ""),
        "create" | "projectAdd" => ("added", "Add", ""),
        "import" => ("imported", "Import", ""),
        "repeat" => ("added", "Add", " as the next occurrence"),
        "complete" => ("completed", "Complete", ""),
        "setStatus" if field("status") == "doing" => ("started", "Start", ""),
        "setStatus" => ("put", "Put", " back to do"),
        "setNow" if field("isNow") == false => ("put", "Put", " down"),
        "setNow" => ("made", "Make", " the now task"),
        "archive" => ("archived", "Archive", ""),
        "delete" => ("trashed", "Trash", ""),
        "restore" => ("restored", "Restore", ""),
        "comment" => ("commented on", "Comment on", ""),
        "claim" => ("claimed", "Claim", ""),
        "renewClaim" => ("renewed the claim on", "Renew the claim on", ""),
        "release" => ("released", "Release", ""),
        "accept" => ("accepted", "Accept", ""),
        "reject" => ("rejected", "Reject", ""),
        "merge" => ("merged", "Merge", " into another task"),
        "approvalRequest" => ("asked about", "Ask about", ""),
        "approvalDecide" => ("answered a request about", "Answer a request about", ""),
        "undo" => ("undid a change to", "Undo a change to", ""),
        _ => ("changed", "Change", ""),
    }
}

impl Teller<'_> {
    pub fn entry(&self, entry: &Entry, subject: Markup) -> Markup {
        let (verb, _, rest) = deed(&entry.action, entry.after.as_ref());
        let said = ["text", "action", "label", "reason"]
            .iter()
            .find_map(|name| entry.after.as_ref()?.get(*name)?.as_str());
        html! {
            p {
                strong { bdi { (entry.actor_name.as_deref().unwrap_or("You")) } } " " (verb) " " (subject) (rest) " "
                span.muted { (words::when(entry.at, self.cx)) }
            }
            @if let Some(said) = said { blockquote.prose { (said) } }
            @if matches!(entry.action.as_str(), "update" | "undo" | "release") {
                (self.changes(entry.before.as_ref(), entry.after.as_ref(), AT_A_GLANCE, entry.action == "undo", &|id| self.name(id)))
            }
        }
    }

    pub fn preview(&self, Preview { about, action, before, after }: &Preview, is_whole: bool) -> Markup {
        let (_, verb, rest) = deed(action, after.as_ref());
        html! {
            p { strong { (verb) } " " (words::shortened(about.as_deref().unwrap_or_default(), 200)) (rest) }
            (self.changes(before.as_ref(), after.as_ref(), if is_whole { usize::MAX } else { AT_A_GLANCE }, false, &|name| Some(name.into())))
        }
    }

    fn changes(
        &self,
        before: Option<&Fields>,
        after: Option<&Fields>,
        limit: usize,
        tells_all: bool,
        name_of: &dyn Fn(&str) -> Option<String>,
    ) -> Markup {
        let told = |name: &str, new: &Value| {
            let old = before.and_then(|before| before.get(name)).unwrap_or(&Value::Null);
            let time = |side: &Value| side.as_i64().map(|at| words::when(at, self.cx)).unwrap_or_default();
            let sides =
                if name.ends_with("At") { [old, new].map(time) } else { contrast(name, old, new, name_of) };
            sides.map(|text| unless_blank(Some(words::shortened(&text, limit))))
        };
        let is_news = |name: &str| match before {
            Some(_) => tells_all || !IMPLIED.contains(&name),
            None => {
                !IMPLIED.contains(&name)
                    && !["id", "title", "name", "status", "archived", "clientId"].contains(&name)
            }
        };
        html! { ul.changes {
            @for (name, new) in after.into_iter().flatten().filter(|(name, _)| is_news(name)) {
                @let [old, new] = told(name, new);
                @if old.is_some() || new.is_some() {
                    li {
                        (capitalized(&words::field(name))) ": "
                        @if let Some(old) = old { del { (old) } " → " }
                        (new.as_deref().unwrap_or("none"))
                    }
                }
            }
        } }
    }

    fn name(&self, id: &str) -> Option<String> {
        let project =
            self.projects.iter().find(|project| project.id == id).map(|project| project.name.clone());
        project
            .or_else(|| self.tasks.iter().find(|task| task.id == id).map(|task| format!("#{}", task.number)))
    }
}
