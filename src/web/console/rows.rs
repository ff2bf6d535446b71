//! Tasks in a list.

use maud::{Markup, html};

use super::View;
use super::actions::button;
use crate::kernel::prelude::*;
use crate::plan::projects::Project;
use crate::plan::task::{Place, Priority, Status, Task};
use crate::plan::views::Shown;
use crate::web::form::with_query;
use crate::web::pages::words;

/// The most tasks in one list of a page, which keeps a page light.
pub const LENGTH: usize = 24;

pub struct Rows<'a> {
    pub view: &'a View<'a>,
    pub projects: &'a [Project],
}

pub fn read(shown: &[Shown]) -> Result<Vec<Task>> {
    shown.iter().map(|shown| shown.task.read()).collect()
}

/// A button that calls a tool on a task.
pub fn act(class: &str, task: &Task, tool: &str, more: &[(&str, &str)], label: Markup) -> Markup {
    button(class, tool, &[&[("taskId", format!("#{}", task.number).as_str())], more].concat(), label)
}

pub fn tick(task: &Task) -> Markup {
    let label = |verb| html! { span.unseen { (verb) " #" (task.number) } };
    match task.status {
        Status::Done => act("tick on", task, "set_status", &[("status", "todo")], label("Reopen")),
        _ => act("tick", task, "complete_task", &[], label("Complete")),
    }
}

pub fn project_mark(project: &Project) -> Markup {
    html! {
        @if let Some(icon) = &project.icon { span aria-hidden="true" { (icon) " " } }
        @else { span.dot.(project.color.map_or("gray", |color| color.as_str())) {} }
        (project.name)
    }
}

impl Rows<'_> {
    pub fn list(&self, tasks: &[Task]) -> Markup {
        self.view.buttons(html! { ul.tasks { @for task in tasks { (self.row(task)) } } })
    }

    /// A list under its heading. If there is a `total` beyond it, a search with `filters` shows the rest.
    pub fn section(
        &self,
        heading: &str,
        tasks: &[Task],
        total: Option<&usize>,
        filters: &[(&str, &str)],
    ) -> Markup {
        html! {
            section {
                h2 { (heading) " " span.count { (total.unwrap_or(&tasks.len())) } }
                (self.list(tasks))
                @if total.is_some() { p { a href=(with_query("/search", filters.iter().copied())) { "Show more" } } }
            }
        }
    }

    fn row(&self, task: &Task) -> Markup {
        html! {
            li class=[(task.status == Status::Done).then_some("done")] {
                @if task.place() == Place::Plan { (tick(task)) }
                a href={ "/tasks/" (task.number) } { span.title { (words::shortened(&task.title, 120)) } (self.facts(task, 2)) }
                @if task.place() != Place::Plan {
                    (act("small", task, "restore_task", &[], html! { "Restore" span.unseen { " #" (task.number) } }))
                }
            }
        }
    }

    /// The line under a title.
    pub fn facts(&self, task: &Task, most_labels: usize) -> Markup {
        let today = self.view.cx.today();
        let is_open = task.status != Status::Done && task.place() == Place::Plan;
        let project = self.projects.iter().find(|project| Some(&project.id) == task.project_id.as_ref());
        html! {
            span.facts {
                span { "#" (task.number) }
                @if task.is_now { span.tag.now { "Now" } } @else if task.status == Status::Doing { span.tag { "Doing" } }
                @if let Some(due) = task.due_date {
                    span class=[(is_open && due < today).then_some("late")] {
                        (words::day(due, today))
                        @if let Some(time) = task.due_time { " " (time) }
                    }
                }
                @if task.repeat.is_some() { span { "Repeats" } }
                @if is_open && task.priority == Some(Priority::High) { span.late { "High priority" } }
                @if is_open && task.blocked_reason.is_some() { span.tag.warning { "Blocked" } }
                @if let Some(holder) = task.live_claim(self.view.cx.now).filter(|_| is_open) { span.tag.good { bdi { (words::shortened(&holder.title(), 30)) } } }
                @if let Some(items) = &task.checklist { span { (items.iter().filter(|item| item.done).count()) " of " (items.len()) } }
                @if let Some(project) = project { span { (project_mark(project)) } }
                @for label in task.labels.iter().take(most_labels) { span.tag { (label) } }
            }
        }
    }
}
