//! A task's own page.

use futures_util::try_join;
use maud::{Markup, html};

use super::fields::Fields;
use super::lists::{all_projects, quick_add};
use super::rows::{LENGTH, Rows, act};
use super::{Page, View, timeline};
use crate::kernel::prelude::*;
use crate::plan::projects::Project;
use crate::plan::reference::TaskRef;
use crate::plan::task::{Brief, CheckResult, Link, Place, Priority, Proof, Status, Task};
use crate::plan::views::{self, GetTask, TaskDetail};
use crate::web::pages::words;

const REPEATS: [(&str, &str); 7] = [
    ("", "Never"),
    ("FREQ=DAILY", "Every day"),
    ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "Every weekday"),
    ("FREQ=WEEKLY", "Every week"),
    ("FREQ=WEEKLY;INTERVAL=2", "Every two weeks"),
    ("FREQ=MONTHLY", "Every month"),
    ("FREQ=YEARLY", "Every year"),
];

pub async fn page(view: &View<'_>, number: &str) -> Result<Page> {
    let task_id = TaskRef::from_text(&format!("#{number}"))
        .ok_or_else(|| Error::not_found("There is no such task."))?;
    let relatives = view.cx.load(views::relatives(view.cx.workspace, &task_id)?);
    let (detail, projects, relatives) =
        try_join!(GetTask { task_id, at: None }.run(view.cx), all_projects(view), relatives)?;
    let TaskDetail { task, history, subtasks } = detail;
    let parent = relatives.iter().find(|relative| Some(&relative.id) == task.parent_id.as_ref());
    let reference = format!("#{}", task.number);
    let this = [("taskId", reference.as_str())];
    let title = words::shortened(&task.title, 60);
    // The form holds all of the task's text again, so it is a page of its own.
    if view.visit.query.get("edit").is_some() {
        let form = view.editor("update_task", &this, |fields| editor(fields, &task, parent, &projects));
        return Page::new(title, html! { h1 { "Edit " (reference) } (form) });
    }
    let body = html! {
        header {
            @if let Some(parent) = parent { p.eyebrow { "Part of " (mention(parent)) } }
            h1.task-title { (task.title) }
            (Rows { view, projects: &projects }.facts(&task, usize::MAX))
        }
        (view.buttons(controls(&task)))
        @if let Some(reason) = &task.blocked_reason { p.notice.warning.prose { "Blocked: " (reason) } }
        (text("Next step", task.resume_note.as_deref()))
        (text("Note", task.note.as_deref()))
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
            (timeline::of_task(view, &history, &projects))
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

fn controls(task: &Task) -> Markup {
    let button = |class, tool, more: &[_], label| act(class, task, tool, more, html! { (label) });
    html! {
        @match task.place() {
            Place::Trash => p.notice.warning { "This task is in the trash." },
            Place::Archive => p.notice { "This task is archived." },
            Place::Plan => {},
        }
        div.buttons {
            @if task.place() != Place::Plan {
                (button("primary", "restore_task", &[], "Restore"))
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

fn editor(fields: &Fields, task: &Task, parent: Option<&Brief>, projects: &[Project]) -> Markup {
    fn shown(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let open =
        projects.iter().filter(|project| !project.archived || Some(&project.id) == task.project_id.as_ref());
    let projects =
        [("", "None")].into_iter().chain(open.map(|project| (project.id.as_str(), project.name.as_str())));
    let priorities =
        Priority::ALL.iter().map(|priority| (priority.as_str(), words::capitalized(priority.as_str())));
    let rule = task.rrule.as_deref().unwrap_or_default();
    let own_rule = Some((rule, rule)).filter(|_| REPEATS.iter().all(|(known, _)| *known != rule));
    let links = task.links.iter().map(|link| {
        format!("{} {}", link.url.replace(' ', "%20"), shown(link.title.as_ref())).trim().to_owned()
    });
    let checklist =
        task.checklist.iter().flatten().map(|item| (item.id.as_str(), item.title.as_str(), item.done));
    html! {
        (fields.input("text", "Title", "title", &task.title))
        (fields.area("Note", "note", &shown(task.note.as_ref())))
        div.pairs {
            (fields.input("date", "Day", "dueDate", &shown(task.due_date)))
            (fields.input("time", "Time", "dueTime", &shown(task.due_time)))
            (fields.select("Repeat", "repeat", rule, REPEATS.into_iter().chain(own_rule)))
            (fields.select("Priority", "priority", task.priority.map_or("", Priority::as_str), [("", "None".into())].into_iter().chain(priorities)))
            (fields.select("Project", "projectId", &shown(task.project_id.as_ref()), projects))
            (fields.input("text", "Subtask of, as #42", "parentId", &shown(parent.map(|parent| format!("#{}", parent.number)))))
        }
        (fields.input("text", "Labels, separated by commas", "labels", &task.labels.join(", ")))
        (fields.items("Checklist", "checklist", checklist.collect()))
        (fields.area("Next step", "resumeNote", &shown(task.resume_note.as_ref())))
        (fields.area("Plan", "plan", &shown(task.plan.as_ref())))
        (fields.area("Blocked because", "blockedReason", &shown(task.blocked_reason.as_ref())))
        (fields.area("Links, one a line, each with any title after it", "links", &links.collect::<Vec<_>>().join("\n")))
        div.buttons { button.primary { "Save" } a.button.quiet href={ "/tasks/" (task.number) } { "Cancel" } }
    }
}
