use super::project::{self, Project};
use crate::kernel::prelude::*;
use crate::plan::store::{self, OPEN};
use crate::plan::task::Status;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListProjects {
    include_archived: Option<bool>,
    at: Option<Instant>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProjectList {
    pub result: Vec<CountedProject>,
    pub no_project: Unsorted,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CountedProject {
    #[serde(flatten)]
    pub project: Project,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub open: i64,
    pub overdue: i64,
    pub due_today: i64,
    pub done: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Unsorted {
    pub open: i64,
    pub overdue: i64,
}

impl ReadTool for ListProjects {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "list_projects",
        "Projects",
        "The projects in order, each with counts of its open, overdue, due and done tasks.",
    );
    type Output = ProjectList;

    async fn run(self, cx: Context<'_>) -> Result<ProjectList> {
        let today = cx.at(self.at).today();
        let totals = sql!(
            "SELECT json_array(project_id, status, tasks) FROM task_counts WHERE workspace_id = ? AND place = 'plan'",
            cx.workspace
        );
        let due = |when: Sql| {
            let from = store::by_index("tasks_by_schedule", cx.workspace);
            let tasks = from.and([sql!(OPEN), when]);
            sql!("SELECT json_array(project_id, count(*))")
                .then(tasks)
                .then(sql!("GROUP BY project_id"))
                .all()
        };
        let queries = (
            project::all(cx.workspace),
            totals.all(),
            due(store::due_before(today)),
            due(store::due_on(today)),
        );
        let (projects, totals, overdue, due_today): (_, Vec<(String, Status, i64)>, _, _) =
            cx.load(queries).await?;

        let counts = |id: &str| {
            let due = |rows: &Vec<(String, i64)>| {
                rows.iter().find(|(project, _)| project == id).map_or(0, |row| row.1)
            };
            let total = |done: bool| {
                let rows = totals
                    .iter()
                    .filter(|(project, status, _)| project == id && (*status == Status::Done) == done);
                rows.map(|(.., tasks)| tasks).sum()
            };
            Counts {
                open: total(false),
                overdue: due(&overdue),
                due_today: due(&due_today),
                done: total(true),
            }
        };
        let shown =
            projects.into_iter().filter(|project| !project.archived || self.include_archived == Some(true));
        let Counts { open, overdue, .. } = counts("");
        Ok(ProjectList {
            result: shown.map(|project| CountedProject { counts: counts(&project.id), project }).collect(),
            no_project: Unsorted { open, overdue },
        })
    }
}
