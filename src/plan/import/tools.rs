//! The three ways in: an agent's Backlog.md files, a script's one file, and whatever the console is given.

use super::backlog::{self, File, MOST_FILE_UNITS};
use super::report::{Failed, Report, Skipped, Warning};
use super::{Parsed, calendar, engine, json, plain, todoist};
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;
use crate::plan::projects::ProjectRef;
use crate::plan::task::Task;

const MOST_TASKS: usize = 2000;
const MOST_TASKS_IN_PERSON: usize = 5000;
/// How many of the new tasks the console is shown.
const SAMPLE: usize = 20;

named_enum! {
    pub enum Format { Auto = "auto", Json = "daybook-json", Ics = "ics", Todoist = "todoist-csv" }
}

fn parse(cx: Context, content: &str, format: Format, most: usize) -> Result<(&'static str, Parsed)> {
    let text = plain(content);
    let begins_calendar = |line: &str| line.trim().eq_ignore_ascii_case("BEGIN:VCALENDAR");
    let format = match format {
        Format::Auto if text.trim_start().starts_with('{') => Format::Json,
        Format::Auto if text.lines().take(10).any(begins_calendar) => Format::Ics,
        Format::Auto if todoist::header(&text).is_some() => Format::Todoist,
        given => given,
    };
    let parsed = match format {
        Format::Json => json::parse(&text, cx, most),
        Format::Ics => calendar::parse(&text, cx, most),
        Format::Todoist => todoist::parse(&text, cx, most),
        Format::Auto => Err(Error::invalid(
            "The file is not a Daybook JSON export, an iCalendar file, or a Todoist CSV with the columns TYPE and CONTENT.",
        )),
    };
    Ok((format.as_str(), parsed?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportPlan {
    /// The file's text
    content: Text<1, 2_100_000>,
    format: Option<Format>,
    /// For tasks that the file leaves without one
    project_id: Option<ProjectRef>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    format: String,
    total: usize,
    created: usize,
    tasks: Vec<Task>,
    skipped: Vec<Skipped>,
    failed: Vec<Failed>,
    warnings: Vec<String>,
}

impl ChangeTool for ImportPlan {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "import_plan",
        "Import",
        "Adds the tasks of a JSON, iCalendar or Todoist file.",
    )
    .says_if_real();
    type Output = Imported;

    async fn run(self, change: &mut Change<'_>) -> Result<Imported> {
        change.has_effect(Effect::Use("import_backlog", "add_task"));
        let (format, parsed) =
            parse(change.context, &self.content, self.format.unwrap_or(Format::Auto), MOST_TASKS)?;
        let Report { format, total, created, tasks, skipped, failed, warnings } =
            engine::run(change, format, parsed, self.project_id, MOST_TASKS).await?;
        Ok(Imported {
            format,
            total,
            created,
            tasks,
            skipped,
            failed,
            warnings: warnings.into_iter().map(|it| it.message).collect(),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportBacklog {
    /// Paths are relative to the backlog folder. Include config.yml
    files: List<File<MOST_FILE_UNITS>, 200>,
    project_id: Option<ProjectRef>,
    /// Ignored
    #[serde(rename = "clientId")]
    _client_id: Option<Text<1, 128>>,
}

#[derive(Serialize, JsonSchema)]
pub struct ImportedBacklog {
    format: String,
    files: usize,
    created: usize,
    tasks: Vec<Task>,
    skipped: Vec<Skipped>,
    failed: Vec<Failed>,
    warnings: Vec<Warning>,
}

impl ChangeTool for ImportBacklog {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "import_backlog",
        "Import Backlog.md tasks",
        "Copies in Backlog.md files, once each. Give each repository its own project.",
    )
    .says_if_real();
    type Output = ImportedBacklog;

    async fn run(self, change: &mut Change<'_>) -> Result<ImportedBacklog> {
        change.has_effect(Effect::Use(Self::ABOUT.name, "add_task"));
        let parsed = backlog::parse(&self.files.0, change.context);
        let Report { format, total, created, tasks, skipped, failed, warnings } =
            engine::run(change, backlog::FORMAT, parsed, self.project_id, MOST_TASKS).await?;
        Ok(ImportedBacklog { format, files: total, created, tasks, skipped, failed, warnings })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportFiles {
    files: List<File<{ usize::MAX }>, MOST_TASKS_IN_PERSON, 1>,
    project_id: Option<ProjectRef>,
}

impl ChangeTool for ImportFiles {
    const ABOUT: About = About::new(
        Scope::InPerson,
        "import_files",
        "Import files",
        "Imports one file of any format, or a Backlog.md folder.",
    );
    type Output = Report;

    async fn run(self, change: &mut Change<'_>) -> Result<Report> {
        let (format, parsed) = match self.files.0.as_slice() {
            [file] if !backlog::is_markdown(&file.path) => {
                parse(change.context, file.text(), Format::Auto, MOST_TASKS_IN_PERSON)?
            }
            files => (backlog::FORMAT, backlog::parse(files, change.context)),
        };
        drop(self.files);
        engine::run(change, format, parsed, self.project_id, SAMPLE).await
    }
}
