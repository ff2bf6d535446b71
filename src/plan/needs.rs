//! What changes to tasks need loaded, gathered so that one round trip serves them all.

use std::collections::{BTreeSet, HashMap};

use super::dependencies::Dependencies;
use super::family::Family;
use super::projects::{self, Project};
use super::reference::TaskRef;
use super::store::Private;
use super::task::{Source, Task};
use crate::kernel::prelude::*;
use crate::outbox::webhook;

#[derive(Default)]
pub struct Needs {
    named: Selection,
    /// Tasks that get another parent, and so need their subtasks known.
    moved: Selection,
    /// The task that the change is about.
    pub(super) subject: Option<TaskRef>,
    ancestors: bool,
    dependencies: bool,
    successors: bool,
    projects: bool,
    webhooks: bool,
}

pub(super) struct Loaded {
    pub tasks: Vec<(Task, Private)>,
    pub sources: HashMap<String, String>,
    pub projects: Vec<Project>,
    pub webhooks: Vec<String>,
    pub family: Family,
    pub dependencies: Dependencies,
}

impl Needs {
    pub fn task(&mut self, task: &TaskRef) {
        self.named.add(task);
    }

    pub fn subject(&mut self, task: &TaskRef) {
        self.task(task);
        self.subject = Some(task.clone());
    }

    /// What it takes to have an existing task wait for these.
    pub fn dependencies(&mut self, awaited: &[TaskRef]) {
        awaited.iter().for_each(|task| self.task(task));
        self.dependencies = true;
    }

    /// What it takes to put new tasks under or behind any of the named ones.
    pub fn links(&mut self) {
        [self.ancestors, self.dependencies] = [true; 2];
    }

    /// For a change that may put back any field of any of the named tasks.
    pub fn everything_related(&mut self) {
        self.now_task();
        [self.projects, self.ancestors, self.dependencies, self.moved.includes_any] = [true; 4];
    }

    pub fn source(&mut self, source: &Source) {
        self.named.sources.push(source.key());
    }

    pub fn now_task(&mut self) {
        self.named.now = true;
    }

    /// The tasks whose ids the query selects.
    pub fn matching(&mut self, ids: Sql) {
        self.named.query = Some(ids);
    }

    /// The next occurrences that the named tasks have made.
    pub fn successors(&mut self) {
        self.successors = true;
    }

    pub fn projects(&mut self) {
        self.projects = true;
    }

    pub fn webhooks(&mut self) {
        self.webhooks = true;
    }

    /// What it takes to put `child`, or a new task, under `parent`.
    pub fn parent(&mut self, parent: &TaskRef, child: Option<&TaskRef>) {
        self.task(parent);
        self.ancestors = true;
        child.into_iter().for_each(|child| self.moved.add(child));
    }

    pub(super) async fn load<Q: Queries>(self, cx: Context<'_>, more: Q) -> Result<(Loaded, Q::Output)> {
        let workspace = cx.workspace;
        let named = self.named.ids(workspace);
        // "$1" may turn out to be any of the named tasks.
        let moved = if self.moved.includes_any { named.clone() } else { self.moved.ids(workspace) };
        let family =
            named.clone().filter(|_| self.ancestors).map(|named| Family::query(workspace, named, moved));
        let sources = (!self.named.sources.is_empty()).then(|| {
            self.named.select_sources("json_array(source, task_id)", workspace).all::<(String, String)>()
        });
        let awaited =
            named.clone().filter(|_| self.dependencies).map(|named| Dependencies::query(workspace, named));
        let tasks = named.map(|named| self.select_tasks(named, workspace));
        let webhooks = self.webhooks.then(|| webhook::all(workspace));
        let (tasks, sources, projects, family, awaited, (webhooks, more)) = cx
            .load((
                tasks,
                sources,
                self.projects.then(|| projects::all(workspace)),
                family,
                awaited,
                (webhooks, more),
            ))
            .await?;
        let loaded = Loaded {
            tasks: tasks.unwrap_or_default(),
            sources: sources.into_iter().flatten().collect(),
            projects: projects.unwrap_or_default(),
            webhooks: webhooks.into_iter().flatten().map(|webhook| webhook.id).collect(),
            family: family.into_iter().flatten().collect(),
            dependencies: awaited.into_iter().flatten().collect(),
        };
        Ok((loaded, more))
    }

    fn select_tasks(&self, named: Sql, workspace: &str) -> Query<Vec<(Task, Private)>> {
        // Joins, because each `IN` would have SQLite build a table first.
        let select = |alias: &str, more: &str| {
            let join = "CROSS JOIN tasks task ON task.workspace_id = ? AND task.id = named.id";
            sql!(
                format!(
                    "SELECT '[' || {alias}.doc || ',' || {alias}.private || ']' FROM named {join} {more}"
                ),
                workspace
            )
        };
        let successors = "CROSS JOIN tasks next ON next.workspace_id = task.workspace_id AND next.id = task.private ->> 'successor'";
        let selects = [Some(select("task", "")), self.successors.then(|| select("next", successors))];
        Sql::union(selects.into_iter().flatten()).all().with("named (id)", named)
    }
}

#[derive(Default)]
struct Selection {
    ids: BTreeSet<String>,
    numbers: BTreeSet<i64>,
    sources: Vec<String>,
    now: bool,
    query: Option<Sql>,
    includes_any: bool,
}

impl Selection {
    fn add(&mut self, task: &TaskRef) {
        match task {
            TaskRef::Id(id) => self.ids.extend([id.clone()]),
            TaskRef::Number(number) => self.numbers.extend([*number]),
            TaskRef::Step(_) => self.includes_any = true,
        }
    }

    fn select_sources(&self, columns: &str, workspace: &str) -> Sql {
        sql!(
            format!(
                "SELECT {columns} FROM task_sources WHERE workspace_id = ? AND source IN (SELECT value FROM json_each(?))"
            ),
            workspace,
            Param::list(self.sources.clone())
        )
    }

    /// A query for the ids, unless nothing is selected.
    fn ids(&self, workspace: &str) -> Option<Sql> {
        let by_number =
            "SELECT tasks.id FROM json_each(?) CROSS JOIN tasks ON workspace_id = ? AND ref = value";
        let parts = [
            (!self.ids.is_empty())
                .then(|| sql!("SELECT value FROM json_each(?)", Param::list(self.ids.clone()))),
            (!self.numbers.is_empty()).then(|| sql!(by_number, Param::list(self.numbers.clone()), workspace)),
            (!self.sources.is_empty()).then(|| self.select_sources("task_id", workspace)),
            self.now.then(|| sql!("SELECT id FROM tasks WHERE workspace_id = ? AND is_now = 1", workspace)),
            self.query.clone().map(|query| sql!("SELECT * FROM").then(query.nested())),
        ];
        parts.iter().any(Option::is_some).then(|| Sql::union(parts.into_iter().flatten()))
    }
}
