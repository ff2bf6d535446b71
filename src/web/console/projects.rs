use futures_util::try_join;
use maud::{Markup, html};
use serde_json::json;

use super::actions::button;
use super::fields::Fields;
use super::lists::{all_projects, quick_add};
use super::rows::{self, LENGTH, Rows, project_mark};
use super::{Page, View, frame};
use crate::kernel::prelude::*;
use crate::plan::projects::{Color, CountedProject, ListProjects, Project, ProjectRef};
use crate::plan::views::ListAll;
use crate::web::pages::words;

pub async fn list(view: &View<'_>) -> Result<Page> {
    let listed = view.read::<ListProjects>(json!({ "includeArchived": true })).await?;
    let (archived, active): (Vec<_>, Vec<_>) =
        listed.result.iter().partition(|counted| counted.project.archived);
    let body = html! {
        h1 { "Projects" }
        @if active.is_empty() {
            (frame::empty("No projects yet", html! { "A project gathers the tasks of one piece of work or one part of life." }))
        } @else { (rows(&active)) }
        @if listed.no_project.open > 0 {
            p { a href="/board?project=none" { (words::counted(listed.no_project.open as usize, "open task")) " in no project" } }
        }
        section.card {
            h2 { "New project" }
            (view.form("add_project", &[], |fields| html! { (looks(fields, None)) button.primary { "Add project" } }))
        }
        @if !archived.is_empty() { section { h2 { "Archived" } (rows(&archived)) } }
    };
    Page::new("Projects", body)
}

fn rows(projects: &[&CountedProject]) -> Markup {
    html! {
        ul.tasks {
            @for CountedProject { project, counts } in projects {
                li { a href={ "/projects/" (project.id) } {
                    span.title { (project_mark(project)) }
                    span.facts {
                        span { (counts.open) " open" }
                        @if counts.overdue > 0 { span.late { (counts.overdue) " overdue" } }
                        @if counts.done > 0 { span { (counts.done) " done" } }
                    }
                } }
            }
        }
    }
}

fn looks(fields: &Fields, project: Option<&Project>) -> Markup {
    let colors = Color::ALL.iter().map(|color| (color.as_str(), capitalized(color.as_str())));
    let color = project.and_then(|project| project.color).map_or("", Color::as_str);
    html! {
        (fields.input("text", "Name", "name", project.map_or("", |project| &project.name)))
        div.pairs {
            (fields.select("Colour", "color", color, [("", "None".into())].into_iter().chain(colors)))
            (fields.input("text", "Emoji", "icon", project.and_then(|project| project.icon.as_deref()).unwrap_or_default()))
        }
    }
}

pub async fn one(view: &View<'_>, id: &str) -> Result<Page> {
    let open = view.read::<ListAll>(json!({ "projectId": id, "includeDone": false, "limit": LENGTH }));
    let (open, projects) = try_join!(open, all_projects(view))?;
    let project = ProjectRef::Id(id.into()).find(&projects)?;
    let this = [("projectId", id)];
    let others = projects
        .iter()
        .filter(|other| other.id != id && !other.archived)
        .map(|other| (other.id.as_str(), other.name.as_str()));
    let more = Some(&open.total).filter(|total| **total > LENGTH);
    let body = html! {
        header {
            p.eyebrow { a href="/projects" { "Projects" } }
            h1 { (project_mark(project)) }
        }
        @if let Some(note) = &project.note { p.prose { (note) } }
        @if project.archived { p.notice { "This project is archived, and takes no more tasks." } } @else { (quick_add(view, "", &this)) }
        @if open.result.is_empty() {
            (frame::empty("Nothing is open here", html! { "Its finished tasks are on " a href={ "/board?project=" (id) } { "the board" } "." }))
        } @else {
            (Rows { view, projects: &[] }.section("Open", &rows::read(&open.result)?, more, &[("project", id)]))
        }
        details.card open[view.typed("update_project").is_some()] {
            summary { "Edit project" }
            (view.editor("update_project", &this, |fields| html! {
                (looks(fields, Some(project)))
                (fields.area("Note", "note", project.note.as_deref().unwrap_or_default()))
                button.primary { "Save" }
            }))
        }
        details.card open[view.typed("delete_project").is_some()] {
            summary { "Archive or delete" }
            @let (archived, verb) = if project.archived { ("false", "Unarchive project") } else { ("true", "Archive project") };
            (view.buttons(button("", "update_project", &[("projectId", id), ("archived", archived)], html! { (verb) })))
            (view.form("delete_project", &this, |fields| html! {
                (fields.select("Or delete it, and move its tasks to", "moveTasksTo", "none", [("none", "No project")].into_iter().chain(others)))
                button.danger { "Delete project" }
            }))
        }
    };
    Page::new(&project.name, body)
}
