//! Turns rows into tasks. A row that has been imported before is skipped, and one that is not valid fails alone.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::report::{Failed, Report, Skipped, Warning};
use super::{Fields, Parsed, Row, Verdict, backlog};
use crate::kernel::input::Arguments;
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;
use crate::kernel::{ids, secret};
use crate::plan::draft::{Draft, NUMBERS};
use crate::plan::fields::ProofArgument;
use crate::plan::needs::Needs;
use crate::plan::projects::{self, AddProject, ProjectRef};
use crate::plan::store;
use crate::plan::task::{Place, Source, Status, Task};
use crate::plan::tasks::AddTask;

const MOST_DEPENDENCIES: usize = 50;
/// A task with a higher number is given the next one, which leaves room to count on.
const HIGHEST_KEPT_NUMBER: i64 = 1_000_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Carried {
    #[serde(rename = "ref")]
    number: Option<Whole<1, { 1 << 52 }>>,
    status: Option<Status>,
    is_now: Option<bool>,
    proof: Option<ProofArgument>,
    created_at: Option<Instant>,
    updated_at: Option<Instant>,
    completed_at: Option<Instant>,
    archived_at: Option<Instant>,
    proposed_at: Option<Instant>,
}

/// How `task_sources` remembers a row, less the id of the project that it went to.
fn memory_of(identity: &str) -> String {
    format!("import:{}@", secret::hash(identity))
}

/// A Backlog.md id is only unique within its project, and so is not looked up this way.
fn source_key(row: &Row) -> Option<String> {
    serde_json::from_value::<Source>(row.fields.get("source")?.clone())
        .ok()
        .filter(|it| it.kind != backlog::FORMAT)
        .map(|it| it.key())
}

/// The report lists the first `most_listed` of the new tasks.
pub(super) async fn run(
    change: &mut Change<'_>,
    format: &str,
    parsed: Parsed,
    project: Option<ProjectRef>,
    most_listed: usize,
) -> Result<Report> {
    let Parsed { rows, projects, warnings } = parsed;
    let (project, workspace) = (project.unwrap_or(ProjectRef::None), change.workspace);
    let mentioned =
        || rows.iter().flat_map(|row| [&row.identity].into_iter().chain(&row.parent).chain(&row.depends_on));
    let remembered = sql!("SELECT value ||").then(project.select_id(workspace).nested());
    let keys = remembered.then(sql!(
        "FROM json_each(?) UNION ALL SELECT value FROM json_each(?)",
        Param::list(mentioned().collect::<HashSet<_>>().into_iter().map(|identity| memory_of(identity))),
        Param::list(rows.iter().filter_map(source_key))
    ));
    let known = sql!("FROM task_sources WHERE workspace_id = ? AND source IN", workspace).then(keys.nested());
    let own_ids = rows
        .iter()
        .filter_map(|row| row.id.clone())
        .chain(mentioned().filter_map(|identity| ids::parse(identity)));
    let own_ids = Param::list(own_ids.collect::<HashSet<_>>());

    let mut needs = Needs::default();
    needs.matching(
        sql!("SELECT task_id")
            .then(known.clone())
            .then(sql!("UNION SELECT value FROM json_each(?)", own_ids)),
    );
    needs.links();
    needs.now_task();
    needs.projects();
    let (draft, known) = Draft::load_with(
        change,
        needs,
        sql!("SELECT json_array(source, task_id)").then(known).all::<(String, String)>(),
    )
    .await?;

    let warnings = warnings.into_iter().map(|(path, message)| Warning { path, message }).collect();
    let mut import = Import {
        destination: projects::destination(&draft.projects, &project, None)?,
        report: Report { format: format.into(), total: rows.len(), warnings, ..Report::default() },
        known: known.into_iter().collect(),
        projects: HashMap::new(),
        draft,
    };
    projects.into_iter().for_each(|(id, fields)| import.add_project(id, fields));
    let mut made = import.check(rows);
    import.link(&mut made);
    import.create(made, most_listed)
}

struct Import<'a, 'b> {
    draft: Draft<'a, 'b>,
    destination: Option<String>,
    /// The task that each key of `task_sources` has made.
    known: HashMap<String, String>,
    /// By its id in the file: each project's id here, or why there is none.
    projects: HashMap<String, Result<String, String>>,
    report: Report,
}

impl Import<'_, '_> {
    fn key(&self, identity: &str) -> String {
        memory_of(identity) + self.destination.as_deref().unwrap_or_default()
    }

    /// The task that is in the account already under an identity.
    fn existing(&self, identity: &str) -> Option<&Task> {
        self.draft.by_id(self.known.get(&self.key(identity)).map_or(identity, String::as_str))
    }

    fn warn(&mut self, row: &Row, message: &str) {
        self.report.warnings.push(Warning {
            path: row.path.clone(),
            message: format!("{:?}: {message}", excerpt(&row.title())),
        });
    }

    fn add_project(&mut self, id: String, mut fields: Fields) {
        let name = fields.get("name").and_then(Value::as_str).unwrap_or_default().trim().to_owned();
        let is_archived = fields.shift_remove("archived") == Some(true.into());
        let found =
            ProjectRef::Name(name.clone()).find(&self.draft.projects).map(|project| project.id.clone());
        let outcome = found.or_else(|_| {
            self.draft.change.has_effect(Effect::Overlap("add_project"));
            Ok(Arguments::from(fields).read::<AddProject>()?.create(&mut self.draft, is_archived)?.id)
        });
        let outcome = outcome.map_err(|Error { message, .. }| {
            let title = format!("Project \"{}\"", excerpt(&name));
            self.report.failed.push(Failed { path: None, title, message });
            format!("Its project {:?} could not be created.", excerpt(&name))
        });
        self.projects.insert(id, outcome);
    }

    /// The rows that will become tasks. The others go into the report.
    fn check(&mut self, rows: Vec<Row>) -> Vec<(Row, Task)> {
        let (mut made, mut seen) = (Vec::new(), HashSet::new());
        for (mut row, place) in rows.into_iter().zip(1..) {
            let by_source = || self.draft.by_id(self.known.get(&source_key(&row)?)?);
            let earlier = self
                .existing(&row.identity)
                .or_else(|| self.draft.by_id(row.id.as_ref()?))
                .or_else(by_source);
            let (task_id, number) = earlier.map(|task| (task.id.clone(), task.number)).unzip();
            let verdict = match (row.verdict.take(), earlier) {
                (Some(verdict), _) => verdict,
                (None, Some(task)) => {
                    let place = if task.place() == Place::Trash { ", in the trash" } else { "" };
                    Verdict::Skip(format!("It is here already, as #{}{place}.", task.number))
                }
                _ if !seen.insert(row.id.clone().unwrap_or(row.identity.clone())) => {
                    Verdict::Skip("An earlier task in the import has the same id.".into())
                }
                _ => match self.build(&row) {
                    Ok(task) => {
                        // Only warnings need the row's fields now, and those of a large file take tens of megabytes.
                        row.fields = Fields::from_iter(row.fields.shift_remove_entry("title"));
                        row.carried = Fields::new();
                        made.push((row, task));
                        continue;
                    }
                    Err(error) => Verdict::Fail(error.message),
                },
            };
            let (title, id) = (row.title(), row.identity.strip_prefix(backlog::IDENTITY).map(Into::into));
            match verdict {
                Verdict::Skip(reason) => {
                    self.report.skipped.push(Skipped { path: row.path, title, reason, id, task_id, number })
                }
                Verdict::Fail(message) if title.is_empty() && row.path.is_none() => {
                    self.report.failed.push(Failed {
                        path: None,
                        title,
                        message: format!("Entry {place} of the file: {message}"),
                    });
                }
                Verdict::Fail(message) => self.report.failed.push(Failed { path: row.path, title, message }),
            }
        }
        made
    }

    fn build(&mut self, row: &Row) -> Result<Task> {
        let carried: Carried = Arguments::from(row.carried.clone()).read()?;
        let task = Arguments::from(row.fields.clone()).read::<AddTask>()?.build(&mut self.draft)?;
        let project_id = match row.project.as_ref().map(|id| self.projects.get(id)) {
            Some(Some(outcome)) => Some(outcome.clone().map_err(Error::invalid)?),
            Some(None) => {
                self.warn(row, "its project is not in the file.");
                self.destination.clone()
            }
            None => self.destination.clone(),
        };
        let (status, now) = (carried.status.unwrap_or_default(), self.draft.change.now);

        let mut task = Task {
            id: row.id.clone().unwrap_or(task.id.clone()),
            number: carried
                .number
                .map(Whole::get)
                .filter(|number| *number <= HIGHEST_KEPT_NUMBER)
                .unwrap_or(0),
            status,
            is_now: carried.is_now == Some(true) && status == Status::Doing && carried.archived_at.is_none(),
            proof: carried.proof.map(Into::into),
            created_at: carried.created_at.map_or(now, Whole::get),
            updated_at: carried.updated_at.map_or(now, Whole::get),
            completed_at: (status == Status::Done).then(|| carried.completed_at.map_or(now, Whole::get)),
            archived_at: carried.archived_at.map(Whole::get),
            proposed_at: carried.proposed_at.map(Whole::get),
            client_id: Some(format!("import:{}", secret::hash(&self.key(&row.identity)))),
            project_id,
            ..task
        };
        task.settle().map(|()| task)
    }

    /// Gives each task its parent and what it waits for, less whatever is missing or would make a cycle.
    fn link(&mut self, made: &mut [(Row, Task)]) {
        let new: HashMap<_, _> =
            made.iter().map(|(row, task)| (row.identity.clone(), task.id.clone())).collect();
        for (row, task) in made {
            let id_of = |import: &Self, identity: &String| {
                new.get(identity).cloned().or_else(|| import.existing(identity).map(|it| it.id.clone()))
            };
            let name = |identity: &String| excerpt(identity.trim_start_matches(backlog::IDENTITY));
            task.merged_into = row.merged_into.as_ref().and_then(|identity| id_of(self, identity));
            if let Some(identity) = &row.parent {
                match id_of(self, identity).map(|id| self.draft.family.attach(&task.id, &id).map(|()| id)) {
                    Some(Ok(id)) => task.parent_id = Some(id),
                    Some(Err(why)) => self.warn(row, &format!("it was not made a subtask, because {why}.")),
                    None => self.warn(row, "its parent was not imported, so it stands alone."),
                }
            }
            for identity in &row.depends_on {
                let kept = task.depends_on.clone().unwrap_or_default();
                let why = match id_of(self, identity) {
                    None => "which was not imported",
                    Some(id) if kept.contains(&id) => continue,
                    Some(_) if kept.len() == MOST_DEPENDENCIES => "which is one too many",
                    Some(id) if !self.draft.dependencies.add(&task.id, &id) => "which would make a cycle",
                    Some(id) => {
                        task.depends_on.get_or_insert_default().push(id);
                        continue;
                    }
                };
                self.warn(row, &format!("it no longer waits for {}, {why}.", name(identity)));
            }
        }
    }

    fn create(mut self, made: Vec<(Row, Task)>, most_listed: usize) -> Result<Report> {
        self.report.created = made.len();
        let issued = self.draft.change.source.counter(NUMBERS)?;
        let highest = made.iter().map(|(_, task)| task.number).fold(issued, i64::max);
        if highest > issued {
            self.draft.change.set_counter(NUMBERS, highest);
        }
        let (mut numbers, mut has_now) = (HashSet::new(), self.draft.tasks().any(|task| task.is_now));
        for (row, mut task) in made {
            if task.number <= issued || !numbers.insert(task.number) {
                task.number = 0;
            }
            task.is_now = task.is_now && !std::mem::replace(&mut has_now, true);
            let as_if_by = [
                ("complete_task", task.status == Status::Done),
                ("set_status", task.status != Status::Todo),
                ("set_now", task.is_now),
                ("archive_task", task.archived_at.is_some()),
            ];
            for (tool, _) in as_if_by.into_iter().filter(|(_, applies)| *applies) {
                self.draft.change.has_effect(Effect::Overlap(tool));
            }
            self.draft.change.save(&store::SOURCES, (self.key(&row.identity), &task.id))?;
            // A task that moves here from another Daybook is still known to the folder that it first came from.
            if let Some(source) =
                task.source.as_ref().filter(|it| it.kind == backlog::FORMAT && row.path.is_none())
            {
                let key = memory_of(&backlog::identity(&source.reference))
                    + task.project_id.as_deref().unwrap_or_default();
                self.draft.change.save(&store::SOURCES, (key, &task.id))?;
            }
            let task = self.draft.create(task, "import", None)?;
            self.report.tasks.extend((self.report.tasks.len() < most_listed).then_some(task));
        }
        self.draft.save()?;
        Ok(self.report)
    }
}
