//! How a caller names a task.

use std::fmt;

use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::text_value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TaskRef {
    Id(String),
    Number(i64),
    /// The task of an earlier change in the same `apply_changes`, counting from 1.
    Step(usize),
}

impl TaskRef {
    /// A condition on `tasks` that finds it.
    pub fn condition(&self) -> Result<Sql> {
        match self {
            Self::Id(id) => Ok(sql!("id = ?", id)),
            Self::Number(number) => Ok(sql!("ref = ?", *number)),
            Self::Step(_) => Err(self.unknown()),
        }
    }

    /// A query for its id.
    pub fn select_id(&self, workspace: &str) -> Result<Sql> {
        Ok(sql!("SELECT id FROM tasks WHERE workspace_id = ? AND", workspace).then(self.condition()?))
    }

    pub fn confirm<T>(&self, found: Option<T>) -> Result<T> {
        found.ok_or_else(|| self.unknown())
    }

    /// For a task that only filters a view, with what `Sql::exists` found.
    pub fn confirm_filter(task: Option<&Self>, exists: Option<bool>) -> Result<()> {
        task.filter(|_| exists == Some(false)).map_or(Ok(()), |task| Err(task.unknown()))
    }

    pub fn unknown(&self) -> Error {
        match self {
            Self::Step(_) => Error::invalid(format!(
                "\"{self}\" must name an earlier change in apply_changes that has a task."
            )),
            _ => Error::not_found(format!("There is no task {self}. list_all finds tasks.")),
        }
    }
}

impl FromText for TaskRef {
    fn expected() -> String {
        r##"a task's id, or its number written as "#42""##.into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = |digits: &&str| digits.len() <= 15 && digits.bytes().all(|byte| byte.is_ascii_digit());
        match text.split_at_checked(1)? {
            ("#", number) => Some(number).filter(digits)?.parse().ok().map(Self::Number),
            ("$", step) => Some(step).filter(digits)?.parse().ok().map(Self::Step),
            _ => ids::parse(text).map(Self::Id),
        }
    }
}

text_value!(TaskRef, { "type": "string", "description": "Id or \"#42\"" });

impl fmt::Display for TaskRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Id(id) => f.write_str(id),
            Self::Number(number) => write!(f, "#{number}"),
            Self::Step(step) => write!(f, "${step}"),
        }
    }
}
