//! The pages that list tasks.

use futures_util::try_join;
use maud::{Markup, html};
use serde_json::json;

use super::rows::{self, LENGTH, Rows, project_mark, tick};
use super::{Page, View, frame, sign_in, tool};
use crate::access::passkeys;
use crate::kernel::prelude::*;
use crate::plan::projects::{self, Project};
use crate::plan::task::{Place, Task};
use crate::plan::views::{Board, ListAll, ListToday};
use crate::web::form::with_query;
use crate::web::pages::words;

pub async fn all_projects(view: &View<'_>) -> Result<Vec<Project>> {
    view.cx.load(projects::all(view.cx.workspace)).await
}

pub fn quick_add(view: &View, due: &str, fixed: &[(&str, &str)]) -> Markup {
    view.form("add_task", fixed, |fields| {
        html! {
            div.quick-add {
                input name="title" value=(fields.value("title", "")) placeholder="Add a task" aria-label="New task" required autocomplete="off";
                (fields.select("When", "dueDate", due, [("today", "Today"), ("tomorrow", "Tomorrow"), ("", "No date")]))
                button.primary { "Add" }
            }
        }
    })
}

pub async fn today(view: &View<'_>) -> Result<Page> {
    let mut list = ListToday::default();
    list.most = Some(LENGTH);
    let (day, projects, passkeys) =
        try_join!(list.run(view.cx), all_projects(view), view.cx.load(passkeys::all(view.cx.workspace)))?;
    let rows = Rows { view, projects: &projects };
    let now: Option<Task> = day.now.map(|shown| shown.task.read()).transpose()?;
    let (overdue, due, done) =
        (rows::read(&day.overdue)?, rows::read(&day.today)?, rows::read(&day.done_today)?);
    let totals = day.truncated.unwrap_or_default();
    let body = html! {
        header { p.eyebrow { (day.date.date().format("%A %-d %B")) } h1 { "Today" } }
        @if let Some(task) = &now { (now_card(&rows, task)) }
        (quick_add(view, "today", &[]))
        @if !overdue.is_empty() { (rows.section("Overdue", &overdue, totals.get("overdue"), &[("show", "overdue")])) }
        @if !due.is_empty() { (rows.section("Due today", &due, totals.get("today"), &[("show", "today")])) }
        @if overdue.is_empty() && due.is_empty() {
            @if done.is_empty() {
                (frame::empty("Nothing is due today", html! { "Add a task above, or " a href="/connect" { "connect an assistant" } " and ask it to plan your day." }))
            } @else {
                (frame::empty("All done for today", html! { "The " a href="/board" { "board" } " has what comes next." }))
            }
        }
        @if !done.is_empty() { (rows.section("Done", &done, totals.get("doneToday"), &[("show", "done")])) }
        @if passkeys.is_empty() {
            section.card.scripted {
                h2 { "Sign in without a link next time" }
                p.muted { "A passkey uses this device's fingerprint, face or PIN." }
                (sign_in::add_passkey_form(view, &passkeys))
            }
        }
    };
    Page::new("Today", body)
}

fn now_card(rows: &Rows, task: &Task) -> Markup {
    rows.view.buttons(html! {
        section.card.now aria-label="The now task" {
            (tick(task))
            a href={ "/tasks/" (task.number) } {
                span.title { (words::shortened(&task.title, 200)) }
                @if let Some(note) = &task.resume_note { span.resume { (words::shortened(note, 300)) } }
                (rows.facts(task, 2))
            }
            (super::actions::button("small", "set_now", &[("taskId", "null")], html! { "Put down" }))
        }
    })
}

pub async fn board(view: &View<'_>) -> Result<Page> {
    let chosen = view.visit.query.get("project").unwrap_or_default();
    let mut board: Board = tool(json!({ "projectId": chosen, "doneLimit": LENGTH / 2 }))?;
    board.most = Some(LENGTH);
    let (columns, projects) = try_join!(board.run(view.cx), all_projects(view))?;
    let rows = Rows { view, projects: &projects };
    let totals = columns.truncated.unwrap_or_default();
    let lists = [
        ("To do", "todo", &columns.todo),
        ("Doing", "doing", &columns.doing),
        ("Lately done", "done", &columns.done),
    ];
    let active = projects.iter().filter(|project| !project.archived).take(LENGTH);
    let body = html! {
        h1 { "Board" }
        @if !projects.is_empty() {
            nav.chips aria-label="Project" {
                a href="/board" aria-current=[chosen.is_empty().then_some("true")] { "All" }
                @for project in active {
                    a href={ "/board?project=" (project.id) } aria-current=[(chosen == project.id).then_some("true")] { (project_mark(project)) }
                }
            }
        }
        (quick_add(view, "", &[("projectId", chosen)]))
        @if lists.iter().all(|(.., tasks)| tasks.is_empty()) {
            (frame::empty("The board is clear", html! { "Tasks that you or your assistants add appear here, by status." }))
        } @else {
            div.columns {
                @for (heading, name, tasks) in lists {
                    (rows.section(heading, &rows::read(tasks)?, totals.get(name), &[("show", name), ("project", chosen)]))
                }
            }
        }
    };
    Page::new("Board", body)
}

const SHOWS: [(&str, &str); 6] = [
    ("", "All tasks"),
    ("todo", "To do"),
    ("doing", "Doing"),
    ("done", "Done"),
    ("overdue", "Overdue"),
    ("today", "Due today"),
];

pub async fn search(view: &View<'_>) -> Result<Page> {
    let nothing = frame::empty(
        "No task matches",
        html! { "Search looks in titles, notes and labels. Try fewer words, or " a href="/archive" { "the archive" } "." },
    );
    found(view, "Search", &[Place::Plan], html! {}, nothing).await
}

pub async fn archive(view: &View<'_>) -> Result<Page> {
    let nothing = frame::empty(
        "Nothing here",
        html! { "Archive a task to take it out of the plan without losing it." },
    );
    found(
        view,
        "Archive",
        &[Place::Archive],
        html! { p.muted { "Out of the plan, and kept for good." } },
        nothing,
    )
    .await
}

pub async fn trash(view: &View<'_>) -> Result<Page> {
    let nothing = frame::empty(
        "Nothing here",
        html! { "A task that is trashed by mistake can be restored from here." },
    );
    found(
        view,
        "Trash",
        &[Place::Trash],
        html! { p.muted { "A task is erased 30 days after it was trashed." } },
        nothing,
    )
    .await
}

async fn found(
    view: &View<'_>,
    title: &str,
    places: &'static [Place],
    about: Markup,
    nothing: Markup,
) -> Result<Page> {
    let given = |name| view.visit.query.get(name).unwrap_or_default();
    let (words, show, project) = (cut(given("q"), 200), given("show"), given("project"));
    let mut arguments = match show {
        "todo" | "doing" | "done" => json!({ "status": [show] }),
        "overdue" => json!({ "overdue": true }),
        "today" => {
            json!({ "dueAfter": view.cx.today().plus(-1), "dueBefore": "tomorrow", "includeDone": false })
        }
        _ => json!({}),
    };
    let common = [
        ("query", json!(words)),
        ("projectId", json!(project)),
        ("cursor", json!(given("after"))),
        ("limit", json!(2 * LENGTH)),
    ];
    arguments
        .as_object_mut()
        .into_iter()
        .for_each(|all| all.extend(common.clone().map(|(name, value)| (name.into(), value))));
    let mut list: ListAll = tool(arguments)?;
    list.only_in = Some(places);
    let (found, projects) = try_join!(list.run(view.cx), all_projects(view))?;
    let body = html! {
        h1 { (title) }
        (about)
        form.quick-add role="search" {
            input type="search" name="q" value=(words) placeholder="Search" aria-label="Words to find" maxlength="200";
            select name="show" aria-label="Show" { @for (value, words) in SHOWS { option value=(value) selected[value == show] { (words) } } }
            @if !project.is_empty() { input type="hidden" name="project" value=(project); }
            button { "Find" }
        }
        @if found.result.is_empty() { (nothing) } @else {
            h2 { (words::counted(found.total, "task")) }
            (Rows { view, projects: &projects }.list(&rows::read(&found.result)?))
        }
        @if let Some(cursor) = &found.next_cursor {
            @let next = [("q", words.as_str()), ("show", show), ("project", project), ("after", cursor)];
            p { a.button href=(with_query(view.visit.request.path(), next)) { "Next page" } }
        }
    };
    Page::new(title, body)
}
