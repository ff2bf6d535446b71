//! Tasks in and out: importing with a preview, downloads, and the calendar feed.

use futures_util::try_join;
use maud::{Markup, html};
use serde_json::json;

use super::actions::{self, button};
use super::lists::all_projects;
use super::{Page, View, tool};
use crate::access::feed::GetFeed;
use crate::calls::Session;
use crate::kernel::prelude::*;
use crate::plan::export::{Export, ExportBacklog, Format};
use crate::plan::import::Report;
use crate::web::downloads;
use crate::web::http::Response;
use crate::web::pages::upload::{self, FILES};
use crate::web::pages::{Visit, layout, words};

pub const IMPORT: &str = "import_files";
/// Of each list in a report.
const MOST_SHOWN: usize = 200;

const DOWNLOADS: [(&str, &str, &str); 5] = [
    ("json", "JSON", "Everything, with the trash and history"),
    ("tasks", "JSON, to move", "Only projects and tasks, for another Daybook to import"),
    ("markdown", "Markdown", "The plan, to read or print"),
    ("ics", "Calendar", "The dated tasks, once"),
    ("backlog", "Backlog.md", "A folder for a repository, as a tar archive"),
];

pub async fn download(visit: &Visit<'_>, mut session: Session<'_>, format: &str) -> Result<Response> {
    session.confirm().await?;
    let export = match Format::ALL.iter().find(|known| known.as_str() == format) {
        Some(format) => Export::Plan(*format),
        None if format == "tasks" => Export::Tasks,
        None if format == "backlog" => {
            Export::Backlog(tool::<ExportBacklog>(json!({ "includeArchived": true }))?.into())
        }
        None => return Err(Error::not_found("There is no such export.")),
    };
    Ok(downloads::attachment(
        &visit.request,
        downloads::Download::of_plan(session.caller().clone(), export),
        visit.host.now(),
    ))
}

pub async fn page(view: &View<'_>) -> Result<Page> {
    if let Some(Ok(result)) = view.posted.filter(|posted| posted.tool == IMPORT).map(|posted| &posted.result)
    {
        return outcome(view, &Report::deserialize(result)?, result.get("dryRun").is_some());
    }
    let feed = async {
        view.read::<GetFeed>(json!({})).await.map(|state| Ok(state.feed)).or_else(|error| match error.code {
            Code::PreconditionFailed => Ok(Err(error)),
            _ => Err(error),
        })
    };
    let (projects, feed) = try_join!(all_projects(view), feed)?;
    let open = projects
        .iter()
        .filter(|project| !project.archived)
        .map(|project| (project.id.as_str(), project.name.as_str()));
    let body = html! {
        h1 { "Import and export" }
        section.card {
            h2 { "Import" }
            (uploading(view, "Reading…", &[("dryRun", "true")], html! {
                label.field { span { "A Todoist CSV, a calendar (.ics) or a Daybook JSON export" } input type="file" name="file"; }
                label.field { span { "Or a Backlog.md folder" } input type="file" name="file" multiple webkitdirectory; }
                (view.fields(IMPORT).select("Project for tasks that have none", "projectId", "", [("", "None")].into_iter().chain(open)))
                button.primary { "Preview" }
            }))
        }
        section.card {
            h2 { "Export" }
            ul.tasks { @for (format, name, about) in DOWNLOADS {
                li { a href={ "/export/" (format) } download { span.title { (name) } span.facts { (about) } } }
            } }
        }
        section.card {
            h2 { "In your calendar" }
            @match &feed {
                Ok(Some(feed)) => {
                    p.muted { "Anyone who has this address can read your dated tasks and their notes." }
                    (layout::copyable(&feed.url))
                    div.buttons { a.button href=(feed.webcal_url) { "Apple or Outlook" } a.button href=(feed.google_calendar_url) { "Google Calendar" } }
                }
                Ok(None) => p.muted { "A private address that calendar apps subscribe to, to show your dated tasks." },
                Err(error) => (layout::alert(Some(error))),
            }
            (view.buttons(html! { div.buttons {
                @if matches!(feed, Ok(None)) { (button("", "enable_feed", &[], html! { "Turn on the feed" })) } @else {
                    (button("quiet", "rotate_feed", &[], html! { "Replace the address" }))
                    (button("quiet", "revoke_feed", &[], html! { "Turn off" }))
                }
            } }))
        }
    };
    Page::new("Import and export", body)
}

/// The script shows the bar while the form is on its way.
fn uploading(view: &View, doing: &str, fixed: &[(&str, &str)], inside: Markup) -> Markup {
    html! {
        form method="post" action="/import" enctype=(upload::CONTENT_TYPE) data-upload {
            (view.visit.csrf()) (actions::purpose(IMPORT, fixed)) (inside)
            p.working role="status" hidden { progress aria-label=(doing) {} (doing) }
        }
    }
}

fn outcome(view: &View, report: &Report, is_preview: bool) -> Result<Page> {
    let tasks = words::counted(report.created, "task");
    let posted = |name| view.visit.form.as_ref().and_then(|form| form.get(name)).unwrap_or_default();
    let named = |path: &Option<String>, title: &str| {
        if title.is_empty() { path.clone().unwrap_or_default() } else { title.into() }
    };
    let body = html! {
        header { p.eyebrow { a href="/import" { "Import and export" } } h1 { @if is_preview { "Preview" } @else { "Imported" } } }
        p.notice.good[!is_preview] role="status" {
            (tasks) @if is_preview { " to add, " } @else { " added, " } (report.skipped.len()) " skipped, " (report.failed.len()) " failed."
            @if is_preview { " Nothing has been saved yet." }
        }
        @if is_preview && report.created > 0 {
            (uploading(view, &format!("Importing {tasks}…"), &[("projectId", posted("projectId"))], html! {
                input type="hidden" name=(FILES) value=(posted(FILES));
                div.buttons { button.primary { "Import " (tasks) } a.button.quiet href="/import" { "Cancel" } }
            }))
        } @else { p { a.button href="/board" { "Go to the board" } } }
        (list("Failed", report.failed.len(), report.failed.iter().map(|row| (named(&row.path, &row.title), words::plain(&row.message)))))
        (list("Warnings", report.warnings.len(), report.warnings.iter().map(|it| (it.message.clone(), it.path.clone().unwrap_or_default()))))
        (list("Tasks", report.created, report.tasks.iter().map(|task| {
            let due = [task.due_date.map(|day| words::day(day, view.cx.today())), task.due_time.map(|time| time.to_string()), task.rrule.as_ref().map(|_| "Repeats".into())];
            (task.title.clone(), due.into_iter().flatten().chain(task.labels.iter().cloned()).collect::<Vec<_>>().join(" · "))
        })))
        (list("Skipped", report.skipped.len(), report.skipped.iter().map(|row| (named(&row.path, &row.title), row.reason.clone()))))
    };
    Page::new("Import", body)
}

fn list(heading: &str, total: usize, rows: impl Iterator<Item = (String, String)>) -> Markup {
    let rows: Vec<_> = rows.take(MOST_SHOWN).collect();
    html! {
        @if total > 0 {
            h2 { (heading) " " span.count { (total) } }
            ul.tasks { @for (title, fact) in &rows { li { div { span.title { (words::shortened(title, 300)) } span.facts { (fact) } } } } }
            @if total > rows.len() { p.muted { "and " (total - rows.len()) " more" } }
        }
    }
}
