//! The tools that change projects, and move tasks as they do.

use super::project::{self, Color, Icon, Name, Project};
use super::reference::{ProjectFilter, ProjectRef, destination};
use crate::kernel::history::{self, Event};
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;
use crate::plan::draft::Draft;
use crate::plan::fields::ShortText;
use crate::plan::needs::Needs;
use crate::plan::store;
use crate::plan::task::Task;

const MOST_PROJECTS: usize = 200;
const MOST_MOVED: usize = 1000;

/// Leaves room to put projects between two others.
const POSITION_GAP: f64 = 1024.0;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddProject {
    name: Name,
    color: Option<Color>,
    icon: Option<Icon>,
    note: Option<ShortText>,
    /// Lower comes first. Default: last
    position: Option<Number>,
    /// Moves every task with this label and no project into it
    from_label: Option<Trimmed<1, 50>>,
    /// Takes fromLabel off the moved tasks
    remove_label: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct AddedProject {
    project: Project,
    moved: Vec<Moved>,
    skipped: Vec<Skipped>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Moved {
    id: String,
    #[serde(rename = "ref")]
    number: i64,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Skipped {
    #[serde(flatten)]
    task: Moved,
    reason: String,
    project_id: Option<String>,
}

impl ChangeTool for AddProject {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "add_project",
        "Add project",
        "Adds a project. A task is in at most one project, and can have many labels.",
    )
    .additive();
    type Output = AddedProject;

    async fn run(self, change: &mut Change<'_>) -> Result<AddedProject> {
        let from_label = self.from_label.clone();
        let label = from_label.as_deref();
        if label.is_some() {
            change.has_effect(Effect::Overlap("update_task"));
        }
        let dropped_label = match (self.remove_label, label) {
            (Some(true), None) => return Err(Error::invalid("`removeLabel` needs `fromLabel`.")),
            (remove, label) => label.filter(|_| remove == Some(true)),
        };
        let labelled = |which: &'static str| {
            label.map(|label| store::within(change.workspace).and([store::has_label(label), sql!(which)]))
        };
        let elsewhere = labelled("project_id <> ''").map(|tasks| {
            sql!("SELECT json_array(id, ref, project_id)").then(tasks).then(sql!("ORDER BY ref")).all()
        });
        let (mut draft, elsewhere) = load_movable(change, labelled("project_id = ''"), elsewhere).await?;
        let project = self.create(&mut draft, false)?;
        let cx = draft.change.context;
        let (tasks, claimed): (_, Vec<_>) =
            draft.tasks().cloned().partition(|task| task.refuse_if_claimed(cx).is_ok());
        let moved = move_tasks(&mut draft, tasks, Some(&project.id), dropped_label)?;
        draft.save()?;
        let skip = |reason: &str, (id, number, project_id)| Skipped {
            task: Moved { id, number },
            reason: reason.into(),
            project_id,
        };
        let mut skipped: Vec<_> =
            elsewhere.into_iter().flatten().map(|task| skip("It is already in a project.", task)).collect();
        skipped.extend(
            claimed
                .into_iter()
                .map(|task| skip("Another agent has claimed it.", (task.id, task.number, None))),
        );
        skipped.sort_by_key(|skipped| skipped.task.number);
        Ok(AddedProject { project, moved, skipped })
    }
}

impl AddProject {
    pub(in crate::plan) fn create(self, draft: &mut Draft, archived: bool) -> Result<Project> {
        if draft.projects.len() >= MOST_PROJECTS {
            return Err(Error::invalid(format!(
                "There are already {MOST_PROJECTS} projects, archived ones included."
            )));
        }
        let last = draft.projects.last().map_or(0.0, |project| project.position.0);
        let now = draft.change.now;
        let project = Project {
            id: draft.change.ids.next(),
            name: self.name.0,
            position: self.position.unwrap_or(Number((last + POSITION_GAP).min(Number::LIMIT as f64))),
            archived,
            created_at: now,
            updated_at: now,
            color: self.color,
            icon: self.icon.map(Into::into),
            note: self.note.map(Into::into),
            archived_at: archived.then_some(now),
            client_id: draft.change.client_id.map(Into::into),
        };
        project.save(draft.change, &draft.projects)?;
        let added = Event::account("projectAdd", None, Some(history::fields(&project)?));
        draft.change.record(added.about(format!("the project {}", project.name)));
        draft.projects.push(project.clone());
        Ok(project)
    }
}

impl Replay for AddedProject {
    type Memo = (String, Vec<Moved>);

    fn memo(&self) -> Self::Memo {
        (self.project.memo(), self.moved.clone())
    }

    async fn replay((id, moved): Self::Memo, cx: Context<'_>) -> Result<Self> {
        Ok(Self { project: Project::replay(id, cx).await?, moved, skipped: Vec::new() })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateProject {
    /// Id or name
    project_id: ProjectRef,
    name: Option<Name>,
    color: Patch<Color>,
    icon: Patch<Icon>,
    note: Patch<ShortText>,
    position: Option<Number>,
    archived: Option<bool>,
}

impl ChangeTool for UpdateProject {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "update_project",
        "Update project",
        "Renames, restyles, reorders or archives a project. Its tasks stay as they are.",
    );
    type Output = Project;

    async fn run(self, change: &mut Change<'_>) -> Result<Project> {
        let projects = change.load(project::all(change.workspace)).await?;
        let before = self.project_id.find(&projects)?;
        let mut project = before.clone();
        project.name = self.name.map_or(project.name, |name| name.0);
        project.position = self.position.unwrap_or(project.position);
        project.archived = self.archived.unwrap_or(project.archived);
        project.archived_at = project.archived.then(|| project.archived_at.unwrap_or(change.now));
        Nullable::apply(self.color, &mut project.color);
        Nullable::apply(self.icon, &mut project.icon);
        Nullable::apply(self.note, &mut project.note);
        if let Some(event) = Event::account_edit("projectUpdate", before, &project)? {
            project.updated_at = change.now.max(before.updated_at + 1);
            project.save(change, &projects)?;
            change.record(Event {
                subject_id: Some(project.id.clone()),
                ..event.about(format!("the project {}", before.name))
            });
        }
        Ok(project)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteProject {
    /// Id or name
    project_id: ProjectRef,
    /// Another project, or "none". Needed if it has any task
    move_tasks_to: Option<ProjectRef>,
}

#[derive(Serialize, JsonSchema)]
pub struct DeletedProject {
    project: Project,
    moved: Vec<Moved>,
}

impl ChangeTool for DeleteProject {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "delete_project",
        "Delete project",
        "Deletes a project and moves its tasks.",
    )
    .destructive()
    .owner_only();
    type Output = DeletedProject;

    async fn run(self, change: &mut Change<'_>) -> Result<DeletedProject> {
        let workspace = change.workspace;
        let members = ProjectFilter { project: Some(&self.project_id), workspace }.condition();
        let (mut draft, ()) = load_movable(change, Some(store::within(workspace).and(members)), ()).await?;
        let project = self.project_id.find(&draft.projects)?.clone();
        let tasks: Vec<_> = draft.tasks().cloned().collect();
        let target = match &self.move_tasks_to {
            Some(target) => destination(&draft.projects, target, None)?,
            None if tasks.is_empty() => None,
            None => {
                return Err(Error::precondition(format!(
                    "{:?} still has tasks, archived and trashed ones included. Give `moveTasksTo`: a project, or \"none\".",
                    project.name
                )));
            }
        };
        if target.as_ref() == Some(&project.id) {
            return Err(Error::invalid("`moveTasksTo` must be another project, or \"none\"."));
        }
        let moved = move_tasks(&mut draft, tasks, target.as_deref(), None)?;
        draft.save()?;
        change.execute(sql!(
            "DELETE FROM task_counts WHERE workspace_id = ? AND project_id = ?",
            workspace,
            &project.id
        ));
        change.execute(sql!(
            "DELETE FROM projects WHERE workspace_id = ? AND id = ?",
            workspace,
            &project.id
        ));
        change.record(Event::account("projectDelete", Some(history::fields(&project)?), None));
        Ok(DeletedProject { project, moved })
    }
}

impl Replay for DeletedProject {
    type Memo = ();

    fn memo(&self) {}

    async fn replay((): (), _: Context<'_>) -> Result<Self> {
        Err(Error::not_found("The project was deleted by the first call with this `clientId`."))
    }
}

/// A draft with the projects and the `tasks`, unless those are more than one call may move.
async fn load_movable<'a, 'b, Q: Queries>(
    change: &'a mut Change<'b>,
    tasks: Option<Sql>,
    more: Q,
) -> Result<(Draft<'a, 'b>, Q::Output)> {
    let mut needs = Needs::default();
    needs.projects();
    let excess = tasks.map(|tasks| {
        let sizes = sql!("SELECT octet_length(doc) AS bytes").then(tasks.clone()).limit(MOST_MOVED + 1);
        let excess = sql!("SELECT count(*) FROM").then(sizes.nested()).then(sql!(
            "HAVING count(*) > ? OR sum(bytes) > ?",
            MOST_MOVED,
            store::MOST_BYTES
        ));
        needs.matching(sql!("SELECT id").then(tasks).and([sql!("NOT EXISTS").then(excess.clone().nested())]));
        excess.exists()
    });
    match Draft::load_with(change, needs, (excess, more)).await? {
        (_, (Some(true), _)) => Err(Error::invalid(format!(
            "That would move over {MOST_MOVED} tasks, or over 4 MB of them. Move some with apply_changes first."
        ))),
        (draft, (_, more)) => Ok((draft, more)),
    }
}

fn move_tasks(
    draft: &mut Draft,
    mut tasks: Vec<Task>,
    to: Option<&str>,
    dropped_label: Option<&str>,
) -> Result<Vec<Moved>> {
    tasks.sort_by_key(|task| task.number);
    let move_one = |mut task: Task| {
        task.project_id = to.map(Into::into);
        task.labels.retain(|label| Some(label.as_str()) != dropped_label);
        draft.update(task, "update").map(|task| Moved { id: task.id, number: task.number })
    };
    tasks.into_iter().map(move_one).collect()
}
