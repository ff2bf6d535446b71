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
use crate::kernel::prelude::*;

/// A change to tasks. It is a tool by itself, and can be one step of `apply_changes`.
pub trait TaskChange: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    type Output: Serialize + JsonSchema + Subject;

    fn needs(&self, needs: &mut Needs);

    fn apply(self, draft: &mut Draft) -> Result<Self::Output>;
}

impl<T: TaskChange> ChangeTool for T {
    const ABOUT: About = <T as TaskChange>::ABOUT;
    type Output = <T as TaskChange>::Output;

    async fn run(self, change: &mut Change<'_>) -> Result<Self::Output> {
        let mut needs = Needs::default();
        self.needs(&mut needs);
        let mut draft = Draft::load(change, needs).await?;
        let output = self.apply(&mut draft)?;
        draft.save()?;
        Ok(output)
    }
}

/// A result that is about one task.
pub trait Subject {
    fn subject(&self) -> Option<&Task>;
}

impl Subject for Task {
    fn subject(&self) -> Option<&Task> {
        Some(self)
    }
}

impl Subject for Option<Task> {
    fn subject(&self) -> Option<&Task> {
        self.as_ref()
    }
}
