//! Tasks that follow something outside the plan. Each begins as one proposal. The user has the last word: what they
//! have trashed, archived, completed or edited stays as they left it.

use serde_json::{Value, json};

use super::draft::Draft;
use super::needs::Needs;
use super::task::{Criterion, Source, Status, Task};
use super::tasks::{AddComment, AddTask, ArchiveTask, CompleteTask, RestoreTask, SetStatus, TaskChange};
use crate::kernel::history;
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;

named_enum! {
    /// Whether something is to be done: now, perhaps later, no longer since it was done, or no longer at all.
    pub enum Standing { Due = "due", Waiting = "waiting", Done = "done", Dropped = "dropped" }
}

/// All of an original that its task follows.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub standing: Standing,
    pub due: Option<Day>,
    pub criteria: Vec<Criterion>,
}

/// How a task is first proposed.
pub struct Wording {
    pub title: String,
    pub note: String,
    pub requested_by: String,
}

pub struct Original {
    /// Its `url` becomes the task's link.
    pub source: Source,
    pub state: State,
    /// Why it stands as it does, for the task's history.
    pub remark: String,
    pub wording: Option<Wording>,
    /// `None` until it has been proposed.
    pub seen: Option<Seen>,
}

/// What the caller keeps of each original for next time.
#[derive(Serialize, Deserialize)]
pub struct Seen {
    task_id: String,
    pub state: State,
    /// What was done here to end the task, which only then may be undone here.
    ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Ending {
    Completed,
    /// Not trashed, since the trash is purged, and the task may be wanted again.
    Archived,
    /// A proposal that was done. It is completed in the archive, since only its owner may let it into the plan.
    Filed,
}

/// Brings the originals' tasks up to date, and gives what to keep of each.
pub async fn follow(change: &mut Change<'_>, originals: Vec<Original>) -> Result<Vec<Option<Seen>>> {
    let mut needs = Needs::default();
    originals.iter().for_each(|original| needs.source(&original.source));
    needs.successors();
    let mut draft = Draft::load(change, needs).await?;
    let seen = originals.into_iter().map(|original| original.follow(&mut draft)).collect::<Result<_>>()?;
    draft.save()?;
    Ok(seen)
}

/// Through the tool itself, with all its checks.
fn apply<T: TaskChange>(draft: &mut Draft, arguments: Value) -> Result<T::Output> {
    let mut given = history::fields(arguments)?;
    given.retain(|_, value| !value.is_null());
    Arguments::from(given).read::<T>()?.apply(draft)
}

impl Original {
    fn follow(mut self, draft: &mut Draft) -> Result<Option<Seen>> {
        let Some(seen) = self.seen.take() else { return self.propose(draft) };
        let (mut ending, has_moved) = (seen.ending, seen.state.standing != self.state.standing);
        match draft.by_source(&self.source).filter(|task| task.deleted_at.is_none()).cloned() {
            Some(task) if task.id == seen.task_id => {
                let task = self.copy_changes(draft, task, &seen.state)?;
                if has_moved {
                    ending = self.move_on(draft, task, ending)?;
                }
            }
            // It was merged into a task that may be about more.
            Some(task) if has_moved => self.comment(draft, &task)?,
            _ => {}
        }
        Ok(Some(Seen { state: self.state, ending, ..seen }))
    }

    fn propose(self, draft: &mut Draft) -> Result<Option<Seen>> {
        let Self { source, state, wording, .. } = self;
        let Some(Wording { title, note, requested_by }) = wording.filter(|_| state.standing == Standing::Due)
        else {
            return Ok(None);
        };
        let task = json!({
            "title": cut(&title, 500), "note": note, "requestedBy": cut(&requested_by, 200), "dueDate": state.due,
            "acceptance": state.criteria, "links": [{ "url": source.url }], "source": source, "proposal": true,
        });
        Ok(Some(Seen { task_id: apply::<AddTask>(draft, task)?.id, state, ending: None }))
    }

    fn copy_changes(&self, draft: &mut Draft, mut task: Task, before: &State) -> Result<Task> {
        if task.due_date == before.due {
            task.due_date = self.state.due;
        }
        for own in task.acceptance.iter_mut().flatten() {
            let met = |state: &State| state.criteria.iter().find(|it| it.text == own.text).map(|it| it.met);
            own.met = met(&self.state).filter(|now| Some(*now) != met(before)).unwrap_or(own.met);
        }
        draft.update(task, "update")
    }

    fn move_on(&self, draft: &mut Draft, mut task: Task, earlier: Option<Ending>) -> Result<Option<Ending>> {
        let now = Some(draft.change.now);
        if earlier == Some(Ending::Filed) && task.status == Status::Done && task.archived_at.is_some() {
            let open = Task { status: Status::Todo, completed_at: None, proof: None, ..task };
            task = draft.update(Task { proposed_at: now, archived_at: None, ..open }, "restore")?;
        }

        let wanted = match (self.state.standing, task.proposed_at) {
            (Standing::Due, _) | (Standing::Waiting, None) => None,
            (Standing::Done, None) => Some(Ending::Completed),
            (Standing::Done, Some(_)) => Some(Ending::Filed),
            _ => Some(Ending::Archived),
        };
        let id = task.id.clone();
        let task = match earlier {
            Some(_) if earlier == wanted => return Ok(earlier),
            Some(Ending::Archived) => apply::<RestoreTask>(draft, json!({ "taskId": id }))?,
            Some(Ending::Completed) if task.status == Status::Done && task.archived_at.is_none() => {
                apply::<SetStatus>(draft, json!({ "taskId": id, "status": Status::Todo }))?
            }
            _ => task,
        };
        let ending = wanted.filter(|_| task.status != Status::Done && task.archived_at.is_none());
        if ending == Some(Ending::Filed) {
            draft.update(Task { proposed_at: None, archived_at: now, ..task.clone() }, "archive")?;
        }
        if matches!(ending, Some(Ending::Completed | Ending::Filed)) {
            let proof = json!({ "summary": self.remark, "links": [{ "url": self.source.url }] });
            return apply::<CompleteTask>(draft, json!({ "taskId": id, "proof": proof })).map(|_| ending);
        }
        self.comment(draft, &task)?;
        ending.map(|_| apply::<ArchiveTask>(draft, json!({ "taskId": id }))).transpose()?;
        Ok(ending)
    }

    fn comment(&self, draft: &mut Draft, task: &Task) -> Result<()> {
        apply::<AddComment>(draft, json!({ "taskId": task.id, "text": self.remark })).map(drop)
    }
}
