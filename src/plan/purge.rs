//! Erases what has been in the trash for over 30 days.

use super::store::{self, COUNTS};
use super::task::{Place, Status};
use crate::kernel::prelude::*;

const KEPT_FOR: Millis = 30 * DAY;
const TASKS_PER_STEP: usize = 200;

/// A task's id, project and status, and when it was trashed.
type Trashed = (String, String, Status, Millis);

pub async fn load(cx: Context<'_>) -> Result<Vec<Trashed>> {
    let oldest = sql!("SELECT json_array(id, project_id, status, deleted_at)")
        .then(store::within(cx.workspace))
        .then(sql!("AND place = 'trash' ORDER BY deleted_at"))
        .limit(TASKS_PER_STEP + 1);
    cx.load(oldest.all()).await
}

/// Erases some of what is due, and asks to be woken for the rest.
pub fn step(change: &mut Change, oldest: &[Trashed]) -> Result<()> {
    let workspace = change.workspace;
    let is_due = |(.., deleted_at): &&(_, _, _, Millis)| change.now - deleted_at > KEPT_FOR;
    let due: Vec<_> = oldest.iter().take(TASKS_PER_STEP).take_while(is_due).collect();
    if let Some((.., deleted_at)) = oldest.get(due.len()) {
        change.wake_by((deleted_at + KEPT_FOR + 1).max(change.now));
    }
    if due.is_empty() {
        return Ok(());
    }
    for (_, project, status, _) in &due {
        change.save(&COUNTS, (project, Place::Trash, status, -1))?;
    }
    let ids = Param::list(due.iter().map(|(id, ..)| id.as_str()));
    for (statement, column) in [
        ("UPDATE tasks SET parent_id = NULL, doc = json_remove(doc, '$.parentId')", "parent_id"),
        ("DELETE FROM events", "subject_id"),
        ("DELETE FROM approvals", "subject_id"),
        ("DELETE FROM task_sources", "task_id"),
        ("DELETE FROM tasks", "id"),
    ] {
        let text =
            format!("{statement} WHERE workspace_id = ? AND {column} IN (SELECT value FROM json_each(?))");
        change.execute(sql!(text, workspace, ids.clone()));
    }
    Ok(())
}
