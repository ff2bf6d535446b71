use serde::de::DeserializeOwned;

use crate::kernel::history::Entry;
use crate::kernel::prelude::*;
use crate::plan::reference::TaskRef;
use crate::plan::store;
use crate::plan::task::{Brief, Task};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetTask {
    pub task_id: TaskRef,
    pub at: Option<Instant>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TaskDetail<T = Task, E = Entry> {
    pub task: T,
    pub history: Vec<E>,
    pub subtasks: Vec<Brief>,
    /// Set if the oldest entries of `history` did not fit.
    pub truncated: Option<bool>,
}

impl ReadTool for GetTask {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "get_task",
        "Task with history",
        "One task with its subtasks, comments and history. Finds archived and trashed tasks too.",
    );
    type Output = TaskDetail<Stored<Task>, Stored<Entry>>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        self.load(cx).await
    }
}

impl GetTask {
    /// With the task and its history either parsed or left as they are stored.
    pub async fn load<T: DeserializeOwned, E: DeserializeOwned>(
        self,
        cx: Context<'_>,
    ) -> Result<TaskDetail<T, E>> {
        let (workspace, id) = (cx.workspace, self.task_id.select_id(cx.workspace)?);
        let history =
            sql!("SELECT entry AS doc FROM events WHERE workspace_id = ? AND subject_id = (", workspace)
                .then(id.clone())
                .then(sql!(") ORDER BY seq DESC"));
        let subtasks = sql!(
            format!("SELECT {} FROM tasks WHERE workspace_id = ? AND parent_id = (", store::LEAN),
            workspace
        )
        .then(id)
        .then(sql!(") AND place <> 'trash' ORDER BY ref"));
        let task = store::select_with_overdue(cx.at(self.at).today())
            .then(store::within(workspace))
            .and([self.task_id.condition()?]);
        let history = store::as_many_as_fit(history).all::<Option<E>>();
        let (task, history, subtasks) = cx.load((task.optional(), history, subtasks.all())).await?;
        let truncated = history.iter().any(Option::is_none).then_some(true);
        let history = history.into_iter().flatten().rev().collect();
        Ok(TaskDetail { task: self.task_id.confirm(task)?, history, subtasks, truncated })
    }
}

/// The tasks that a task names by id.
pub fn relatives(workspace: &str, task: &TaskRef) -> Result<Query<Vec<Brief>>> {
    let select = sql!(
        "SELECT named.value FROM tasks CROSS JOIN json_each(json_insert(coalesce(depends_on, '[]'), '$[#]', parent_id, '$[#]', doc ->> 'mergedInto')) named"
    );
    let ids = select.then(sql!("WHERE workspace_id = ? AND tasks.", workspace)).then(task.condition()?);
    let named = store::within(workspace).and([sql!("id IN").then(ids.nested())]);
    Ok(sql!(format!("SELECT {}", store::LEAN)).then(named).all())
}
