//! A task's own page.

use futures_util::try_join;
use maud::{Markup, html};

use super::lists::{all_projects, quick_add};
use super::rows::{LENGTH, Rows, act};
use super::task_editor::editor;
use super::timeline::{self, Teller};
use super::{Page, View, agents, inbox};
use crate::kernel::prelude::*;

use crate::plan::reference::TaskRef;
use crate::plan::task::{Brief, CheckResult, Link, Place, Proof, Status, Task};
use crate::plan::views::{self, GetTask, TaskDetail};
use crate::web::pages::words;

pub async fn page(view: &View<'_>, number: &str) -> Result<Page> {
    let task_id = TaskRef::from_text(&format!("#{number}"))
        .ok_or_else(|| Error::not_found("There is no such task."))?;
    let relatives = view.cx.load(views::relatives(view.cx.workspace, &task_id)?);
    let (detail, projects, relatives) =
        try_join!(GetTask { task_id, at: None }.load(view.cx), all_projects(view), relatives)?;
    let TaskDetail { task, history, subtasks, .. }: TaskDetail = detail;
    let named = |ids: &[String]| {
        relatives.iter().filter(|relative| ids.contains(&relative.id)).collect::<Vec<_>>().into_iter()
    };
    let parent = named(task.parent_id.as_slice()).next();
    let reference = format!("#{}", task.number);
    let this = [("taskId", reference.as_str())];
    let title = words::shortened(&task.title, 60);
    // The form holds all of the task's text again, so it is a page of its own.
    if view.visit.query.get("edit").is_some() {
        let form = view.editor("update_task", &this, |fields| editor(fields, &task, &relatives, &projects));
        return Page::new(title, html! { h1 { "Edit " (reference) } (form) });
    }
    let body = html! {
        header {
            @if let Some(parent) = parent { p.eyebrow { "Part of " (mention(parent)) } }
            h1.task-title { (task.title) }
            (Rows { view, projects: &projects }.facts(&task, usize::MAX))
        }
        @if task.place() == Place::Inbox {
            section.card { h2 { "This is a proposal" } (inbox::verdicts(view, &task)) }
        }
        (view.buttons(controls(&task, view.cx)))
        @if let Some(target) = named(task.merged_into.as_slice()).next() { p.notice { "Merged into " (mention(target)) } }
        @if let Some(reason) = &task.blocked_reason { p.notice.warning.prose { "Blocked: " (reason) } }
        (text("Next step", task.resume_note.as_deref()))
        (text("Note", task.note.as_deref()))
        @if let Some(criteria) = &task.acceptance {
            (ticks(view, &task, "Acceptance criteria", criteria.iter().map(|it| (&it.id, &it.text, it.met))))
        }
        @if let Some(awaited) = &task.depends_on {
            section { h2 { "Waits for" } ul.plain { @for other in named(awaited) { li { (mention(other)) } } } }
        }
        @if let Some(items) = &task.checklist {
            (ticks(view, &task, "Checklist", items.iter().map(|item| (&item.id, &item.title, item.done))))
        }
        (text("Plan", task.plan.as_deref()))
        @if !task.links.is_empty() { section { h2 { "Links" } (links(&task.links)) } }
        @if let Some(proof) = &task.proof { (outcome(proof)) }
        (origin(&task))
        @if task.place() != Place::Trash {
            section {
                h2 { "Subtasks" }
                ul.plain { @for subtask in subtasks.iter().take(LENGTH) { li { (mention(subtask)) } } }
                @if subtasks.len() > LENGTH { p.muted { "and " (subtasks.len() - LENGTH) " more" } }
                (quick_add(view, "", &[("parentId", &reference)]))
            }
        }
        section {
            h2 { "History" }
            @if task.place() != Place::Trash {
                (view.form("add_comment", &this, |fields| html! { (fields.area("Comment", "text", "")) button { "Add comment" } }))
            }
            (timeline::of_task(view, &history, &Teller { cx: view.cx, projects: &projects, tasks: &relatives }))
        }
    };
    Page::new(title, body)
}

pub fn mention(task: &Brief) -> Markup {
    html! {
        a href={ "/tasks/" (task.number) } { "#" (task.number) " " (words::shortened(&task.title, 120)) }
        @if task.status == Status::Done { " " span.tag { "Done" } }
    }
}

fn controls(task: &Task, cx: Context) -> Markup {
    let button = |class, tool, more: &[_], label| act(class, task, tool, more, html! { (label) });
    html! {
        @match task.place() {
            Place::Trash => p.notice.warning { "This task is in the trash." },
            Place::Inbox => {},
            Place::Archive | Place::InboxArchive => p.notice { "This task is archived." },
            Place::Plan => {},
        }
        @if task.claimed_by.is_some() { div.notice.spread { (agents::claim(task, cx)) (agents::release(task)) } }
        div.buttons {
            @if task.place() != Place::Plan {
                @if task.place() != Place::Inbox { (button("primary", "restore_task", &[], "Restore")) }
            } @else if task.status == Status::Done {
                (button("", "set_status", &[("status", "todo")], "Reopen"))
            } @else {
                (button("primary", "complete_task", &[], "Complete"))
                @if !task.is_now { (button("", "set_now", &[], "Do now")) }
                @if task.status == Status::Todo { (button("", "set_status", &[("status", "doing")], "Start")) }
                @else { (button("", "set_status", &[("status", "todo")], "Stop")) }
                (button("", "reschedule_task", &[("dueDate", "tomorrow")], "Tomorrow"))
            }
            @if task.place() != Place::Trash {
                a.button href={ "/tasks/" (task.number) "?edit=1" } { "Edit" }
                @if task.place() == Place::Plan { (button("quiet", "archive_task", &[], "Archive")) }
                (button("quiet", "delete_task", &[], "Trash"))
            }
        }
    }
}

fn text(heading: &str, text: Option<&str>) -> Markup {
    html! { @if let Some(text) = text { section { h2 { (heading) } p.prose { (text) } } } }
}

fn ticks<'a>(
    view: &View,
    task: &Task,
    heading: &str,
    items: impl Iterator<Item = (&'a String, &'a String, bool)>,
) -> Markup {
    let list = html! {
        ul.tasks {
            @for (id, text, is_ticked) in items {
                @let (class, verb, wanted) = if is_ticked { ("tick on", "Untick ", "false") } else { ("tick", "Tick ", "true") };
                li class=[is_ticked.then_some("done")] {
                    (act(class, task, "check_item", &[("itemId", id), ("done", wanted)], html! { span.unseen { (verb) (words::shortened(text, 40)) } }))
                    span.title { (text) }
                }
            }
        }
    };
    html! { section { h2 { (heading) } (view.buttons(list)) } }
}

fn outside(url: &str, words: &str) -> Markup {
    html! { a href=(url) rel="noopener noreferrer" { (words) } }
}

fn links(links: &[Link]) -> Markup {
    html! { ul.plain { @for link in links { li { (outside(&link.url, link.title.as_ref().unwrap_or(&link.url))) } } } }
}

fn outcome(proof: &Proof) -> Markup {
    html! {
        section {
            h2 { "Proof" }
            @if let Some(summary) = &proof.summary { p.prose { (summary) } }
            ul.plain {
                @for check in &proof.checks {
                    li {
                        @if check.result == CheckResult::Pass { span.tag.now { "Passed" } } @else { span.tag.warning { "Failed" } }
                        " " @if let Some(url) = &check.url { (outside(url, &check.name)) } @else { (check.name) }
                    }
                }
            }
            (links(&proof.links))
        }
    }
}

fn origin(task: &Task) -> Markup {
    html! {
        @if let Some(who) = &task.requested_by { p.muted { "Requested by " (who) } }
        @if let Some(source) = &task.source {
            @let name = format!("{} {}", source.kind, source.reference);
            p.muted { "From " @if let Some(url) = &source.url { (outside(url, &name)) } @else { (name) } }
        }
    }
}
