//! The owner's three answers to a task that an agent has proposed.

use serde_json::json;

use super::draft::Draft;
use super::fields::MOST_LABELS;
use super::needs::Needs;
use super::reference::TaskRef;
use super::task::{Place, Status, Task};
use super::tasks::TaskChange;
use super::{notices, store};
use crate::kernel::history::Fields;
use crate::kernel::prelude::*;

/// The first in the inbox, each with the name of the key or app that made it.
pub fn with_authors(cx: Context, limit: usize) -> Query<Page<(Task, Option<String>)>> {
    let which = [store::among(&[Place::Inbox], &[Status::Todo])];
    let select = sql!(
        "SELECT json_array(json(doc), (SELECT actor_name FROM events
           WHERE events.workspace_id = tasks.workspace_id AND subject_id = tasks.id ORDER BY seq LIMIT 1))"
    );
    let first = select.then(store::within(cx.workspace).and(which.clone())).then(sql!("ORDER BY schedule"));
    first.limit(limit).page(store::counted(cx.workspace).and(which))
}

fn proposal(draft: &Draft, task: &TaskRef) -> Result<Task> {
    let task = draft.checkout_untrashed(task)?;
    match task.proposed_at {
        Some(_) => Ok(task),
        None => Err(Error::invalid(format!("#{} is not a proposal.", task.number))),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AcceptProposal {
    task_id: TaskRef,
}

impl TaskChange for AcceptProposal {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "accept_proposal",
        "Accept proposal",
        "Takes a proposed task into the plan.",
    )
    .owner_only();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        draft.update(Task { proposed_at: None, ..proposal(draft, &self.task_id)? }, "accept")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RejectProposal {
    task_id: TaskRef,
    /// Cut to 1000 characters
    reason: Option<Trimmed<0, 1_000_000>>,
}

impl TaskChange for RejectProposal {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "reject_proposal",
        "Reject proposal",
        "Trashes a proposed task, with any reason in its history.",
    )
    .destructive()
    .owner_only();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let rejected = Task { deleted_at: Some(draft.change.now), ..proposal(draft, &self.task_id)? };
        let reason = unless_blank(self.reason).map(|reason| cut(&reason, 1000));
        let remarks: Fields = reason.iter().map(|reason| ("reason".into(), json!(reason))).collect();
        let task = draft.update_with(rejected, "reject", remarks)?;
        notices::send_back(draft, &task, "rejected", Some(("reason", json!(reason))))?;
        Ok(task)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MergeProposal {
    task_id: TaskRef,
    into_task_id: TaskRef,
}

#[derive(Serialize, JsonSchema)]
pub struct Merged {
    task: Task,
    /// The proposal, unless it has been purged since.
    merged: Option<Task>,
}

impl TaskChange for MergeProposal {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "merge_proposal",
        "Merge proposal",
        "Folds a proposed task's note, labels and links into an existing task, and trashes the proposal.",
    )
    .owner_only();
    type Output = Merged;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
        needs.task(&self.into_task_id);
        needs.projects();
    }

    fn apply(self, draft: &mut Draft) -> Result<Merged> {
        let (proposal, mut task) =
            (proposal(draft, &self.task_id)?, draft.checkout_untrashed(&self.into_task_id)?);
        if task.proposed_at.is_some() {
            return Err(Error::invalid("`intoTaskId` must be another task, and not a proposal."));
        }
        let heading = format!("Merged from #{}: {}", proposal.number, proposal.title);
        let parts: Vec<_> = [task.note.take(), Some(heading), proposal.note.clone()]
            .into_iter()
            .filter_map(unless_blank)
            .collect();
        task.note = Some(cut(&parts.join("\n\n"), 20_000));
        unite(&mut task.labels, &proposal.labels, |label| label);
        unite(&mut task.links, &proposal.links, |link| &link.url);
        let is_open =
            |id: &String| draft.projects.iter().any(|project| project.id == *id && !project.archived);
        task.project_id = task.project_id.or(proposal.project_id.clone().filter(is_open));
        let return_to =
            distinct([&task.return_to, &proposal.return_to].into_iter().flatten().flatten().cloned());
        task.return_to = (!return_to.is_empty()).then_some(return_to);
        task.source = task.source.or(proposal.source.clone());
        if let Some(source) = &proposal.source {
            draft.change.save(&store::SOURCES, (source.key(), &task.id))?;
        }
        let merged =
            Task { deleted_at: Some(draft.change.now), merged_into: Some(task.id.clone()), ..proposal };
        let (task, merged) = (draft.update(task, "update")?, draft.update(merged, "merge")?);
        notices::send_back(draft, &merged, "merged", Some(("mergedInto", json!(task))))?;
        Ok(Merged { task, merged: Some(merged) })
    }
}

/// Adds what the list lacks, unless it would then be too long. Links have the same limit as labels.
fn unite<T: Clone>(list: &mut Vec<T>, more: &[T], key: fn(&T) -> &String) {
    let mut united = list.clone();
    for item in more {
        if united.iter().all(|known| key(known) != key(item)) {
            united.push(item.clone());
        }
    }
    if united.len() <= MOST_LABELS {
        *list = united;
    }
}

impl Replay for Merged {
    type Memo = (String, Option<String>);

    fn memo(&self) -> Self::Memo {
        (self.task.memo(), self.merged.memo())
    }

    async fn replay((task, merged): Self::Memo, cx: Context<'_>) -> Result<Self> {
        let merged =
            sql!("SELECT doc").then(store::within(cx.workspace).and([sql!("id = ?", merged)])).optional();
        Ok(Self { task: Task::replay(task, cx).await?, merged: cx.load(merged).await? })
    }
}
