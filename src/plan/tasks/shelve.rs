//! The archive and the trash, and the way back from each.

use super::TaskChange;
use crate::kernel::prelude::*;
use crate::plan::draft::Draft;
use crate::plan::needs::Needs;
use crate::plan::reference::TaskRef;
use crate::plan::task::Task;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArchiveTask {
    task_id: TaskRef,
}

impl TaskChange for ArchiveTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "archive_task",
        "Archive task",
        "Takes a task out of the plan and keeps it for good. restore_task brings it back.",
    );
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let task = draft.checkout_untrashed(&self.task_id)?;
        let archived_at = task.archived_at.or(Some(draft.change.now));
        draft.update(Task { archived_at, is_now: false, ..task }, "archive")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteTask {
    task_id: TaskRef,
}

impl TaskChange for DeleteTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "delete_task",
        "Move task to trash",
        "Moves a task to the trash. It is erased after 30 days unless restore_task brings it back.",
    )
    .destructive();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let task = draft.checkout(&self.task_id)?;
        draft.update(task.trashed(draft.change.now), "delete")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RestoreTask {
    task_id: TaskRef,
}

impl TaskChange for RestoreTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "restore_task",
        "Restore task",
        "Takes a task out of the trash or, if it is not there, out of the archive.",
    );
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let mut task = draft.checkout(&self.task_id)?;
        if task.deleted_at.take().is_none() {
            task.archived_at = None;
        }
        draft.update(Task { merged_into: None, ..task }, "restore")
    }
}
