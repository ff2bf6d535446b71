//! Which task is whose subtask, as far as a change needs to know.

use std::collections::HashMap;

use super::task::Task;
use crate::kernel::prelude::*;

const MOST_LEVELS: usize = 5;

/// Each known subtask's parent.
#[derive(Default)]
pub struct Family(HashMap<String, String>);

impl FromIterator<(String, String)> for Family {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl Family {
    /// The pairs of subtask and parent above the tasks of `named`, and below those of `moved`.
    pub fn query(workspace: &str, named: Sql, moved: Option<Sql>) -> Query<Vec<(String, String)>> {
        // CROSS JOIN fixes the order, so that each step is one lookup by index.
        let above =
            sql!("WITH RECURSIVE above (id, parent_id) AS (SELECT NULL, * FROM (").then(named).then(sql!(
                ") UNION SELECT task.id, task.parent_id FROM above CROSS JOIN tasks task
             ON task.workspace_id = ? AND task.id = above.parent_id),",
                workspace
            ));
        let moved = moved.unwrap_or(sql!("SELECT NULL"));
        let below = sql!("below (id, parent_id) AS (SELECT *, NULL FROM (").then(moved).then(sql!(
            ") UNION SELECT task.id, task.parent_id FROM below CROSS JOIN tasks task
             ON task.workspace_id = ? AND task.parent_id = below.id)",
            workspace
        ));
        let pairs = sql!(
            "SELECT json_array(id, parent_id) FROM (SELECT * FROM above UNION SELECT * FROM below)
             WHERE id IS NOT NULL AND parent_id IS NOT NULL"
        );
        above.then(below).then(pairs).all()
    }

    /// Puts `child` under `parent`, unless that makes a cycle or too many levels.
    pub fn attach(&mut self, child: &str, parent: &Task) -> Result<()> {
        let refuse =
            |why: &str| Err(Error::invalid(format!("`parentId` cannot be #{}: {why}.", parent.number)));
        if self.line_from(&parent.id).any(|id| id == child) {
            return refuse("a task cannot be under itself or one of its own subtasks");
        }
        let below = self.0.keys().filter_map(|id| self.line_from(id).position(|id| id == child)).max();
        if self.line_from(&parent.id).count() + 1 + below.unwrap_or(0) > MOST_LEVELS {
            return refuse(&format!("tasks nest at most {MOST_LEVELS} levels deep"));
        }
        self.0.insert(child.to_owned(), parent.id.clone());
        Ok(())
    }

    pub fn detach(&mut self, child: &str) {
        self.0.remove(child);
    }

    /// The task, its parent, and so on upwards.
    fn line_from<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(id), |id| self.0.get(*id).map(String::as_str)).take(MOST_LEVELS + 1)
    }
}
