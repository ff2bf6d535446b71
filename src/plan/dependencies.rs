//! Which task waits for which, as far as a change needs to know.

use std::collections::{HashMap, HashSet};

use super::task::Task;
use crate::kernel::prelude::*;

#[derive(Default)]
pub struct Dependencies(HashMap<String, Vec<String>>);

impl FromIterator<(String, Vec<String>)> for Dependencies {
    fn from_iter<I: IntoIterator<Item = (String, Vec<String>)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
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
        let own = task.depends_on.clone().unwrap_or_default();
        let (mut ahead, mut seen): (Vec<_>, HashSet<_>) = (own.iter().collect(), HashSet::new());
        while let Some(id) = ahead.pop() {
            if *id == task.id {
                return Err(Error::invalid(format!(
                    "`dependsOn` would make a cycle: #{} would wait for itself.",
                    task.number
                )));
            }
            ahead.extend(self.0.get(id).filter(|_| seen.insert(id)).into_iter().flatten());
        }
        self.0.insert(task.id.clone(), own);
        Ok(())
    }
}
