//! Small reports of progress, which need not resend anything.

use serde_json::json;

use super::TaskChange;
use crate::kernel::history;
use crate::kernel::prelude::*;
use crate::plan::draft::Draft;
use crate::plan::fields::ItemId;
use crate::plan::needs::Needs;
use crate::plan::reference::TaskRef;
use crate::plan::task::Task;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckItem {
    task_id: TaskRef,
    /// Such as c1 or a1
    item_id: ItemId,
    /// Default true
    done: Option<bool>,
}

impl TaskChange for CheckItem {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "check_item",
        "Check item",
        "Ticks or unticks one checklist item or acceptance criterion.",
    );
    type Output = Task;

    fn broader(&self) -> Option<&'static str> {
        Some("update_task")
    }

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let mut task = draft.checkout_untrashed(&self.task_id)?;
        let items = task.checklist.iter_mut().flatten().map(|item| (&item.id, &mut item.done));
        let criteria =
            task.acceptance.iter_mut().flatten().map(|criterion| (&criterion.id, &mut criterion.met));
        let mut boxes: Vec<_> = items.chain(criteria).collect();

        let Some((_, ticked)) = boxes.iter_mut().find(|(id, _)| **id == *self.item_id) else {
            let ids: Vec<_> = boxes.iter().map(|(id, _)| id.as_str()).collect();
            let known = if ids.is_empty() { "none".into() } else { ids.join(", ") };
            return Err(Error::not_found(format!(
                "#{} has no item {:?}. Its items: {known}.",
                task.number, self.item_id.0
            )));
        };
        **ticked = self.done.unwrap_or(true);
        draft.update(task, "update")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddComment {
    task_id: TaskRef,
    text: Trimmed<1, 4000>,
}

impl TaskChange for AddComment {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "add_comment",
        "Add comment",
        "Leaves a comment in a task's history, where get_task shows it. It works under anyone's claim.",
    )
    .additive();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let task = draft.find(&self.task_id)?.clone();
        task.refuse_if_trashed()?;
        draft.note(&task, "comment", history::fields(json!({ "text": self.text }))?)?;
        Ok(task)
    }
}
