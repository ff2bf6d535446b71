//! Which task waits for which, as far as a change needs to know.

use std::collections::{HashMap, HashSet};

use super::task::Task;
use crate::kernel::prelude::*;

#[derive(Default)]
pub struct Dependencies {
    lists: HashMap<String, Vec<String>>,
    /// Those that are or were on a list. No other can be in a cycle.
    awaited: HashSet<String>,
}

impl FromIterator<(String, Vec<String>)> for Dependencies {
    fn from_iter<I: IntoIterator<Item = (String, Vec<String>)>>(pairs: I) -> Self {
        let lists: HashMap<_, _> = pairs.into_iter().collect();
        Self { awaited: lists.values().flatten().cloned().collect(), lists }
    }
}

impl Dependencies {
    /// Every task that those of `named` wait for, however indirectly, with what it waits for in turn.
    pub fn query(workspace: &str, named: Sql) -> Query<Vec<(String, Vec<String>)>> {
        let task = sql!(
            "FROM reached CROSS JOIN tasks task ON task.workspace_id = ? AND task.id = reached.id",
            workspace
        );
        sql!("WITH RECURSIVE reached (id) AS (SELECT * FROM")
            .then(named.nested())
            .then(sql!("UNION SELECT value"))
            .then(task.clone())
            .then(sql!("CROSS JOIN json_each(task.depends_on)) SELECT json_array(task.id, json(depends_on))"))
            .then(task)
            .then(sql!("WHERE depends_on IS NOT NULL"))
            .all()
    }

    /// Takes the task's own list in, unless that would have it wait for itself.
    pub fn set(&mut self, task: &Task) -> Result<()> {
        self.lists.remove(&task.id);
        if task.depends_on.iter().flatten().all(|awaited| self.add(&task.id, awaited)) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "`dependsOn` would make a cycle: #{} would wait for itself.",
            task.number
        )))
    }

    /// Has one task wait for another, and says so, unless that would make a cycle.
    pub fn add(&mut self, id: &str, awaited: &str) -> bool {
        let (mut ahead, mut seen) = (vec![awaited], HashSet::new());
        while let Some(next) = ahead.pop() {
            if next == id {
                return false;
            }
            let list = self.lists.get(next).filter(|_| self.awaited.contains(id) && seen.insert(next));
            ahead.extend(list.into_iter().flatten().map(String::as_str));
        }
        self.awaited.insert(awaited.into());
        self.lists.entry(id.into()).or_default().push(awaited.into());
        true
    }
}
