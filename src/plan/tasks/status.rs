//! A task's way from to do to done, and the one task that is being done now.

use serde_json::json;

use super::{Outcome, TaskChange};
use crate::kernel::history;
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;
use crate::plan::draft::Draft;
use crate::plan::fields::{ProofArgument, ShortText};
use crate::plan::needs::Needs;
use crate::plan::reference::TaskRef;
use crate::plan::task::{ChecklistItem, Criterion, Proof, Status, Task};
use crate::plan::{criteria, notices, store};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetStatus {
    task_id: TaskRef,
    status: Status,
}

impl TaskChange for SetStatus {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "set_status",
        "Set task status",
        "Starts or reopens a task. Setting done is complete_task without proof.",
    );
    type Output = Task;

    fn broader(&self) -> Option<&'static str> {
        (self.status == Status::Done).then_some("complete_task")
    }

    // An exception for starting tasks must not become one for completing them.
    fn also(&self) -> Option<Effect> {
        self.broader().map(|tool| Effect::Use(tool, tool))
    }

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let mut task = draft.checkout_untrashed(&self.task_id)?;
        if self.status == Status::Done {
            return Ok(complete(draft, task, None)?.task);
        }
        task.refuse_if_proposed()?;
        task.status = self.status;
        task.completed_at = None;
        task.is_now &= self.status == Status::Doing;
        draft.update(task, "setStatus")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetNow {
    task_id: Nullable<TaskRef>,
    /// Where to pick up the task that is set
    resume_note: Option<ShortText>,
}

impl TaskChange for SetNow {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "set_now",
        "Set the now task",
        "Marks the one task that the owner is on right now, and starts it. A null taskId clears the mark.",
    );
    type Output = Option<Task>;

    fn also(&self) -> Option<Effect> {
        self.resume_note.as_ref().map(|_| Effect::Overlap("update_task"))
    }

    fn needs(&self, needs: &mut Needs) {
        needs.now_task();
        self.task_id.0.iter().for_each(|task| needs.subject(task));
    }

    fn apply(self, draft: &mut Draft) -> Result<Option<Task>> {
        let next = self.task_id.0.map(|task| draft.checkout(&task)).transpose()?;
        next.iter().try_for_each(Task::refuse_unless_in_plan)?;
        draft.put_down_all_but(next.as_ref())?;
        let Some(next) = next else { return Ok(None) };
        if next.status != Status::Doing {
            draft.change.has_effect(Effect::Overlap("set_status"));
        }
        let resume_note = self.resume_note.map(Into::into).or(next.resume_note);
        let started = Task { is_now: true, status: Status::Doing, completed_at: None, resume_note, ..next };
        draft.update(started, "setNow").map(Some)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CompleteTask {
    task_id: TaskRef,
    /// What was done and how it was checked
    proof: Option<ProofArgument>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Completed {
    pub task: Task,
    pub next: Option<Task>,
}

impl TaskChange for CompleteTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "complete_task",
        "Complete task",
        "Marks a task done. One with acceptance criteria needs them all met and a proof.summary. For a repeating task, \
         next is the occurrence that this creates.",
    );
    type Output = Completed;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
        needs.successors();
    }

    fn apply(self, draft: &mut Draft) -> Result<Completed> {
        let task = draft.checkout_untrashed(&self.task_id)?;
        complete(draft, task, self.proof.map(Into::into))
    }
}

fn complete(draft: &mut Draft, task: Task, proof: Option<Proof>) -> Result<Completed> {
    task.refuse_if_proposed()?;
    if task.status == Status::Done {
        return Ok(Completed { task, next: None });
    }
    criteria::refuse_unless_met(&task, proof.as_ref(), draft.change.caller)?;
    let (completed_at, proof) = (Some(draft.change.now), proof.or(task.proof.clone()));
    let task = draft.update(
        Task { status: Status::Done, completed_at, is_now: false, proof, ..task.unclaimed() },
        "complete",
    )?;
    notices::send_back(draft, &task, "completed", None)?;
    let next = match draft.private(&task)?.successor.clone() {
        Some(successor) => draft.by_id(&successor).cloned(),
        None => spawn_successor(draft, &task)?,
    };
    Ok(Completed { task, next })
}

fn spawn_successor(draft: &mut Draft, task: &Task) -> Result<Option<Task>> {
    let following =
        task.repeat.as_ref().and_then(|repeat| repeat.following(task.due_date, draft.change.today()));
    let Some((due, repeat)) = following else { return Ok(None) };
    let Task {
        title, note, due_time, labels, links, project_id, priority, reminders, plan, checklist, ..
    } = task.clone();
    let unticked =
        |items: Vec<_>| items.into_iter().map(|item| ChecklistItem { done: false, ..item }).collect();
    let next = Task {
        due_date: Some(due),
        repeat: Some(repeat),
        checklist: checklist.map(unticked),
        acceptance: task
            .acceptance
            .clone()
            .map(|all| all.into_iter().map(|it| Criterion { met: false, ..it }).collect()),
        title,
        note,
        due_time,
        labels,
        links,
        project_id,
        priority,
        reminders,
        plan,
        ..draft.blank()
    };
    draft.private(task)?.successor = Some(next.id.clone());
    let origin = history::fields(json!({ "dueDate": due, "repeatedFrom": task.id }))?;
    draft.create(next, "repeat", Some(origin)).map(Some)
}

impl Outcome for Completed {
    fn task(&self) -> Option<&Task> {
        Some(&self.task)
    }
}

impl Replay for Completed {
    type Memo = [Option<String>; 2];

    fn memo(&self) -> Self::Memo {
        [Some(self.task.memo()), self.next.memo()]
    }

    async fn replay(ids: Self::Memo, cx: Context<'_>) -> Result<Self> {
        let mut tasks = store::load_each(cx, &ids).await?.into_iter().flatten();
        Ok(Self {
            task: tasks.next().ok_or_else(|| Error::internal("the receipt names no task"))?,
            next: tasks.next(),
        })
    }
}
