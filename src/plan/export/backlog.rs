//! The plan as a Backlog.md folder: which tasks, under which ids, and what is left behind.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::json;

use super::backlog_file::{self, File};
use super::{Export, Output};
use crate::kernel::download::{Link, most_inline};
use crate::kernel::pager::Pager;
use crate::kernel::prelude::*;
use crate::plan::import::backlog::{FORMAT, MOST_FILE_UNITS};
use crate::plan::projects::{self, ProjectFilter, ProjectRef};
use crate::plan::store;
use crate::plan::task::Task;
use crate::text_value;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExportBacklog {
    /// Of the ids. Default task
    prefix: Option<Prefix>,
    include_archived: Option<bool>,
    project_id: Option<ProjectRef>,
}

struct Prefix(String);

impl FromText for Prefix {
    fn expected() -> String {
        "1 to 16 letters and digits, starting with a letter".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let is_valid = text.len() <= 16
            && text.starts_with(|first: char| first.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_valid.then(|| Self(text.into()))
    }
}

text_value!(Prefix, { "type": "string" });

#[derive(Clone, Serialize, Deserialize)]
pub struct BacklogOptions {
    prefix: String,
    include_archived: bool,
    project: Option<ProjectRef>,
}

impl From<ExportBacklog> for BacklogOptions {
    fn from(given: ExportBacklog) -> Self {
        let prefix = given.prefix.map_or("task".into(), |prefix| prefix.0);
        Self { prefix, include_archived: given.include_archived == Some(true), project: given.project_id }
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ExportedBacklog {
    format: &'static str,
    prefix: String,
    total: usize,
    config: Option<Config>,
    files: Option<Vec<File>>,
    notes: Vec<String>,
    /// In place of the config and the files, if they are too large.
    download: Option<Link>,
}

#[derive(Serialize, JsonSchema)]
struct Config {
    path: &'static str,
    content: String,
}

impl ReadTool for ExportBacklog {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "export_backlog",
        "Export as Backlog.md",
        "The tasks as files to write into a Backlog.md folder.",
    );
    type Output = ExportedBacklog;

    async fn run(self, cx: Context<'_>) -> Result<ExportedBacklog> {
        let (options, limit) = (BacklogOptions::from(self), most_inline(cx.caller));
        let (mut files, mut bytes, mut summary) = (Vec::new(), 0, Summary::default());
        let keep = async |file: File| {
            bytes += file.content.len() + file.path.len() + 100;
            files.push(file);
            if bytes > limit { Err(Error::internal("the export is too large to hold")) } else { Ok(()) }
        };
        let written = each_file(cx, &options, &mut summary, keep).await;
        let (prefix, total) = (options.prefix.clone(), summary.total);
        let mut exported = ExportedBacklog {
            format: FORMAT,
            prefix,
            total,
            config: None,
            files: None,
            notes: Vec::new(),
            download: None,
        };
        if bytes > limit {
            exported
                .notes
                .push("The files are too large for a result. Download them as a tar archive.".into());
            exported.download = Some(Link::to(cx, Export::Backlog(options))?);
        } else {
            written?;
            (exported.config, exported.files, exported.notes) =
                (Some(summary.config(&options)), Some(files), summary.notes());
        }
        Ok(exported)
    }
}

pub(super) async fn write_archive(cx: Context<'_>, options: &BacklogOptions, out: &mut Output) -> Result<()> {
    let (mut archive, mut summary) = (tar::Builder::new(Vec::new()), Summary::default());
    let mut add = async |path: &str, content: &str| {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        header.set_mtime((cx.now / 1000).unsigned_abs());
        archive
            .append_data(&mut header, format!("backlog/{path}"), content.as_bytes())
            .map_err(|error| Error::internal(error.kind()))?;
        out.write(std::mem::take(archive.get_mut())).await
    };
    each_file(cx, options, &mut summary, async |file| add(&file.path, &file.content).await).await?;
    let config = summary.config(options);
    add(config.path, &config.content).await?;
    if !summary.notes().is_empty() {
        add("export-notes.txt", &(summary.notes().join("\n") + "\n")).await?;
    }
    out.write(archive.into_inner().map_err(Error::internal)?).await
}

async fn each_file(
    cx: Context<'_>,
    options: &BacklogOptions,
    summary: &mut Summary,
    mut visit: impl AsyncFnMut(File) -> Result<()>,
) -> Result<()> {
    let project = ProjectFilter { project: options.project.as_ref(), workspace: cx.workspace };
    let places = if options.include_archived { "place <> 'trash'" } else { "+place IN ('plan', 'inbox')" };
    let from = store::by_index("tasks_by_ref", cx.workspace).and([sql!(places)]).and(project.condition());
    let tasks = Pager::by("ref", "doc", from.clone());
    let known = sql!(format!(
        "SELECT json_array(id, ref, place LIKE 'inbox%', iif(doc ->> '$.source.kind' = '{FORMAT}', doc ->> '$.source.ref', NULL))"
    ));
    let queries = (
        known.then(from).then(sql!("ORDER BY ref")).all(),
        tasks.first::<Task>(),
        projects::all(cx.workspace),
    );
    let (known, first, projects) = project.load(cx, queries).await?;
    let ids = assign_ids(known, &options.prefix);
    summary.total = ids.len();
    summary.project = options
        .project
        .as_ref()
        .and_then(|named| named.find(&projects).ok())
        .map(|project| project.name.clone());
    let export = async |task: Task| {
        // One that was added since the export began has no id in it.
        let Some(file) = backlog_file::render(&task, &ids, cx.caller.timezone) else { return Ok(()) };
        summary.note(&task, &file, &ids);
        visit(file).await
    };
    tasks.each(cx, first, export).await
}

/// Each task's id in the export. One that came from Backlog.md keeps its own, unless an earlier one has that.
fn assign_ids(tasks: Vec<(String, i64, u8, Option<String>)>, prefix: &str) -> HashMap<String, String> {
    let split = |id: &str| {
        let (word, digits) = id.split_once('-')?;
        let is_shaped = Prefix::from_text(word).is_some()
            && digits.split('.').all(|part| part.parse::<u32>().is_ok() && !part.starts_with('+'));
        Some((word.to_owned(), digits.split('.').next()?.parse::<i64>().ok()?)).filter(|_| is_shaped)
    };
    let (mut imported, mut own) = (Vec::new(), Vec::new());
    for (id, number, is_proposal, source) in tasks {
        let word = if is_proposal == 1 { "DRAFT" } else { prefix };
        // Backlog.md looks for drafts and tasks by their words, so a draft that was accepted needs a new one.
        match source.filter(|source| {
            split(source).is_some_and(|(given, _)| given.eq_ignore_ascii_case("DRAFT") == (is_proposal == 1))
        }) {
            Some(source) => imported.push((id, source.to_uppercase())),
            None => own.push((id, format!("{}-{number}", word.to_uppercase()))),
        }
    }
    let mut highest = HashMap::<String, i64>::new();
    for (word, number) in imported.iter().chain(&own).filter_map(|(_, wanted)| split(wanted)) {
        highest.entry(word).and_modify(|known| *known = number.max(*known)).or_insert(number);
    }
    let mut taken = HashSet::new();
    let settle = |(id, wanted): (String, String)| match split(&wanted)
        .filter(|_| !taken.insert(wanted.clone()))
    {
        None => (id, wanted),
        Some((word, _)) => {
            (id, format!("{word}-{}", highest.entry(word.clone()).and_modify(|last| *last += 1).or_default()))
        }
    };
    imported.into_iter().chain(own).map(settle).collect()
}

#[derive(Default)]
struct Summary {
    total: usize,
    project: Option<String>,
    labels: BTreeSet<String>,
    /// The words that the tasks' ids begin with.
    words: BTreeSet<String>,
    dropped: [usize; 4],
    too_long: Vec<String>,
}

impl Summary {
    fn note(&mut self, task: &Task, file: &File, ids: &HashMap<String, String>) {
        self.labels.extend(task.labels.iter().cloned());
        self.words
            .extend(file.id.split('-').next().filter(|_| task.proposed_at.is_none()).map(str::to_lowercase));
        let unexported = task.depends_on.iter().flatten().filter(|id| !ids.contains_key(*id)).count();
        let lost = [
            task.due_date.is_some().into(),
            task.repeat.is_some().into(),
            task.reminders.as_ref().map_or(0, Vec::len),
            unexported,
        ];
        self.dropped.iter_mut().zip(lost).for_each(|(total, more)| *total += more);
        if file.is_too_long || length(&file.content) > MOST_FILE_UNITS {
            self.too_long.push(file.id.clone());
        }
    }

    fn config(&self, options: &BacklogOptions) -> Config {
        let (name, labels) = (json!(self.project.as_deref().unwrap_or("Daybook export")), json!(self.labels));
        // Backlog.md shows only the tasks that have its prefix, so a folder that goes back keeps its own.
        let prefix = self
            .words
            .first()
            .filter(|_| self.words.len() == 1 && options.prefix == "task")
            .unwrap_or(&options.prefix);
        let content = format!(
            "project_name: {name}\ndefault_status: \"To Do\"\nstatuses: [\"To Do\", \"In Progress\", \"Done\"]\n\
             labels: {labels}\ndate_format: yyyy-mm-dd hh:mm\ntask_prefix: \"{prefix}\"\n"
        );
        Config { path: "config.yml", content }
    }

    fn notes(&self) -> Vec<String> {
        let kinds = ["Due dates", "Repeat rules", "Reminders", "Dependencies on tasks outside the export"];
        let dropped = kinds
            .iter()
            .zip(self.dropped)
            .filter(|(_, count)| *count > 0)
            .map(|(what, count)| format!("{what} left out: {count}."));
        let too_long = (!self.too_long.is_empty())
            .then(|| format!("Too long for Daybook to import again: {}.", self.too_long.join(", ")));
        let mixed = (self.words.len() > 1).then(|| {
            let words = self.words.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            format!("The ids have several prefixes ({words}), and Backlog.md lists only its task_prefix. Export one project, or set `prefix`.")
        });
        dropped.chain(too_long).chain(mixed).collect()
    }
}
