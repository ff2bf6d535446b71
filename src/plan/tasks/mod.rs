//! The tools that change a task.

mod add;
mod progress;
mod shelve;
mod status;
mod update;

use serde::de::DeserializeOwned;

pub use add::AddTask;
pub use progress::{AddComment, CheckItem};
pub use shelve::{ArchiveTask, DeleteTask, RestoreTask};
pub use status::{CompleteTask, Completed, SetNow, SetStatus};
pub use update::{RescheduleTask, UpdateTask};

use super::draft::Draft;
use super::needs::Needs;
use super::task::Task;
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;

/// A change to tasks. It is a tool by itself, and can be one step of `apply_changes`.
pub trait TaskChange: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    type Output: Serialize + JsonSchema;

    /// The tool that this call is a way of using, whose policy binds it too.
    fn broader(&self) -> Option<&'static str> {
        None
    }

    /// What else it does, where its arguments alone say so.
    fn also(&self) -> Option<Effect> {
        None
    }

    fn needs(&self, needs: &mut Needs);

    fn apply(self, draft: &mut Draft) -> Result<Self::Output>;
}

impl<T: TaskChange> ChangeTool for T {
    const ABOUT: About = <T as TaskChange>::ABOUT;
    type Output = <T as TaskChange>::Output;

    async fn run(self, change: &mut Change<'_>) -> Result<Self::Output> {
        let mut needs = Needs::default();
        announce(&self, change, &mut needs);
        let subject = needs.subject.take();
        let mut draft = Draft::load(change, needs).await?;
        if let Some(subject) = subject.and_then(|task| draft.find(&task).ok().map(Task::subject)) {
            draft.change.is_about(subject);
        }
        let output = self.apply(&mut draft)?;
        draft.save()?;
        Ok(output)
    }
}

/// Says what a change does and what it needs loaded.
pub(super) fn announce<T: TaskChange>(tool: &T, change: &mut Change, needs: &mut Needs) {
    let name = <T as TaskChange>::ABOUT.name;
    change.has_effect(Effect::Use(name, tool.broader().unwrap_or(name)));
    tool.also().into_iter().for_each(|effect| change.has_effect(effect));
    tool.needs(needs);
}

/// A result that is about one task.
pub trait Outcome {
    fn task(&self) -> Option<&Task>;
}

impl Outcome for Task {
    fn task(&self) -> Option<&Task> {
        Some(self)
    }
}

impl Outcome for Option<Task> {
    fn task(&self) -> Option<&Task> {
        self.as_ref()
    }
}
