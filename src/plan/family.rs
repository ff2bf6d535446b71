//! Which task is whose subtask, as far as a change needs to know.

use std::collections::{HashMap, HashSet};

use crate::kernel::prelude::*;

const MOST_LEVELS: usize = 5;

#[derive(Default)]
pub struct Family {
    /// Of each known subtask.
    parents: HashMap<String, String>,
    /// Those that have or had a subtask. Nothing need be looked for below any other.
    elders: HashSet<String>,
}

impl FromIterator<(String, String)> for Family {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let parents: HashMap<_, _> = pairs.into_iter().collect();
        Self { elders: parents.values().cloned().collect(), parents }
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
    pub fn attach(&mut self, child: &str, parent: &str) -> Result<(), String> {
        if self.line_from(parent).any(|id| id == child) {
            return Err("a task cannot be under itself or one of its own subtasks".into());
        }
        let subtasks = self.elders.contains(child).then(|| self.parents.keys()).into_iter().flatten();
        let below = subtasks.filter_map(|id| self.line_from(id).position(|id| id == child)).max();
        if self.line_from(parent).count() + 1 + below.unwrap_or(0) > MOST_LEVELS {
            return Err(format!("tasks nest at most {MOST_LEVELS} levels deep"));
        }
        self.elders.insert(parent.into());
        self.parents.insert(child.into(), parent.into());
        Ok(())
    }

    pub fn detach(&mut self, child: &str) {
        self.parents.remove(child);
    }

    /// The task, its parent, and so on upwards.
    fn line_from<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(id), |id| self.parents.get(*id).map(String::as_str)).take(MOST_LEVELS + 1)
    }
}
