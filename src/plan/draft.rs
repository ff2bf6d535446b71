//! Tasks being changed in memory. One tool or a hundred edit the same draft, which is then saved once.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::dependencies::Dependencies;
use super::family::Family;
use super::needs::Needs;
use super::projects::{self, Project, ProjectRef};
use super::reference::TaskRef;
use super::store::{self, Private, Tally};
use super::task::{Source, Task};
use super::{notices, reminders};
use crate::kernel::history::{self, Event, Fields};
use crate::kernel::prelude::*;

/// The counter of task numbers.
pub const NUMBERS: &str = "task";

/// Fields that history leaves out: they never change, always change, or follow from others.
const UNRECORDED: [&str; 6] = ["id", "ref", "createdAt", "updatedAt", "clientId", "rrule"];

pub struct Draft<'a, 'b> {
    pub change: &'a mut Change<'b>,
    pub projects: Vec<Project>,
    /// Their ids.
    pub webhooks: Vec<String>,
    /// The task of each change so far, for `"$1"`.
    pub steps: Vec<Option<String>>,
    pub dependencies: Dependencies,
    slots: IndexMap<String, Slot>,
    pub family: Family,
    sources: HashMap<String, String>,
}

struct Slot {
    task: Task,
    private: Private,
    /// Where the stored row is counted. `None` for a new task.
    counted: Option<Tally>,
    changed: bool,
}

impl<'a, 'b> Draft<'a, 'b> {
    pub async fn load(change: &'a mut Change<'b>, needs: Needs) -> Result<Self> {
        Ok(Self::load_with(change, needs, ()).await?.0)
    }

    /// Runs `more` queries in the same round trip.
    pub async fn load_with<Q: Queries>(
        change: &'a mut Change<'b>,
        needs: Needs,
        more: Q,
    ) -> Result<(Self, Q::Output)> {
        let (loaded, more) = needs.load(change.context, more).await?;
        let slot = |(task, private): (Task, Private)| {
            (task.id.clone(), Slot { counted: Some(store::tally(&task)), task, private, changed: false })
        };
        let draft = Self {
            change,
            projects: loaded.projects,
            webhooks: loaded.webhooks,
            steps: Vec::new(),
            slots: loaded.tasks.into_iter().map(slot).collect(),
            sources: loaded.sources,
            family: loaded.family,
            dependencies: loaded.dependencies,
        };
        Ok((draft, more))
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.slots.values().map(|slot| &slot.task)
    }

    pub fn by_id(&self, id: &str) -> Option<&Task> {
        self.slots.get(id).map(|slot| &slot.task)
    }

    pub fn by_source(&self, source: &Source) -> Option<&Task> {
        self.by_id(self.sources.get(&source.key())?)
    }

    pub fn find(&self, task: &TaskRef) -> Result<&Task> {
        task.confirm(match task {
            TaskRef::Id(id) => self.by_id(id),
            TaskRef::Number(number) => self.tasks().find(|task| task.number == *number),
            TaskRef::Step(step) => {
                step.checked_sub(1).and_then(|index| self.by_id(self.steps.get(index)?.as_deref()?))
            }
        })
    }

    /// A copy to edit and hand to `update`, unless another agent has claimed it.
    pub fn checkout(&self, task: &TaskRef) -> Result<Task> {
        let task = self.find(task)?;
        task.refuse_if_claimed(self.change.context)?;
        Ok(task.clone())
    }

    /// The same, for the changes that a trashed task refuses.
    pub fn checkout_untrashed(&self, task: &TaskRef) -> Result<Task> {
        self.find(task)?.refuse_if_trashed()?;
        self.checkout(task)
    }

    /// To edit. It is saved even if the task is not changed.
    pub fn private(&mut self, task: &Task) -> Result<&mut Private> {
        let slot = self.slot(task)?;
        slot.changed = true;
        Ok(&mut slot.private)
    }

    fn slot(&mut self, task: &Task) -> Result<&mut Slot> {
        self.slots.get_mut(&task.id).ok_or_else(|| Error::internal("the task is not in the draft"))
    }

    /// A task with an id and nothing else, to fill in and hand to `create`.
    pub fn blank(&self) -> Task {
        let now = self.change.now;
        Task { id: self.change.ids.next(), created_at: now, updated_at: now, ..Task::default() }
    }

    /// Adds a new task, and numbers it unless it has a number. Its history shows `after`, or else its initial fields.
    pub fn create(&mut self, mut task: Task, action: &'static str, after: Option<Fields>) -> Result<Task> {
        task.settle()?;
        if task.number == 0 {
            task.number = self.change.next_number(NUMBERS)?;
        }
        if let Some(source) = &task.source {
            self.sources.insert(source.key(), task.id.clone());
            self.change.save(&store::SOURCES, (source.key(), &task.id))?;
        }
        self.note(&task, action, after.map_or_else(|| recorded(&task), Ok)?)?;
        let slot = Slot { task: task.clone(), private: Private::default(), counted: None, changed: true };
        self.slots.insert(task.id.clone(), slot);
        Ok(task)
    }

    /// Takes an edited copy back. One that differs in nothing leaves no trace.
    pub fn update(&mut self, task: Task, action: &'static str) -> Result<Task> {
        self.update_with(task, action, Fields::new())
    }

    /// The same, with `remarks` that only its history keeps.
    pub fn update_with(&mut self, mut task: Task, action: &'static str, remarks: Fields) -> Result<Task> {
        task.settle()?;
        let now = self.change.now;
        let slot = self.slot(&task)?;
        if let Some((before, after)) = history::difference(&recorded(&slot.task)?, &recorded(&task)?) {
            // It serves as the task's version, so it moves on even within one millisecond.
            task.updated_at = now.max(slot.task.updated_at + 1);
            slot.task = task.clone();
            slot.changed = true;
            self.record(&task, action, Some(before), after.into_iter().chain(remarks).collect())?;
        }
        Ok(task)
    }

    /// Adds to a task's history without changing the task.
    pub fn note(&mut self, task: &Task, action: &'static str, after: Fields) -> Result<()> {
        self.record(task, action, None, after)
    }

    fn record(
        &mut self,
        task: &Task,
        action: &'static str,
        before: Option<Fields>,
        after: Fields,
    ) -> Result<()> {
        let event =
            Event::on(&task.id, action, before, after).about(format!("#{} {}", task.number, task.title));
        notices::announce(self.change, task, &event)?;
        self.change.record(event);
        Ok(())
    }

    pub fn set_project(&self, task: &mut Task, project: Option<&ProjectRef>) -> Result<()> {
        let chosen =
            project.map(|project| projects::destination(&self.projects, project, task.project_id.as_deref()));
        task.project_id = chosen.transpose()?.flatten();
        Ok(())
    }

    pub fn set_parent(&mut self, task: &mut Task, parent: Option<&TaskRef>) -> Result<()> {
        let parent = parent.map(|parent| self.find(parent).cloned()).transpose()?;
        match &parent {
            None => self.family.detach(&task.id),
            Some(parent) if task.parent_id.as_ref() == Some(&parent.id) => {}
            Some(parent) => {
                parent.refuse_if_trashed()?;
                let refuse = |why| Error::invalid(format!("`parentId` cannot be #{}: {why}.", parent.number));
                self.family.attach(&task.id, &parent.id).map_err(refuse)?;
            }
        }
        task.parent_id = parent.map(|parent| parent.id);
        Ok(())
    }

    pub fn set_dependencies(&mut self, task: &mut Task, awaited: &[TaskRef]) -> Result<()> {
        let id = |awaited: &TaskRef| match awaited {
            // One that has been purged may stay on the list.
            TaskRef::Id(id) if task.depends_on.iter().flatten().any(|known| known == id) => Ok(id.clone()),
            other => self.find(other).map(|found| found.id.clone()),
        };
        let ids = distinct(awaited.iter().map(id).collect::<Result<Vec<_>>>()?);
        task.depends_on = (!ids.is_empty()).then_some(ids);
        self.dependencies.set(task)
    }

    /// Takes the now mark from any other task, whoever has claimed it.
    pub fn put_down_all_but(&mut self, next: Option<&Task>) -> Result<()> {
        let is_replaced = |task: &&Task| task.is_now && next.is_none_or(|next| next.id != task.id);
        let previous = self.tasks().find(is_replaced).cloned();
        match previous {
            Some(previous) => self.update(Task { is_now: false, ..previous }, "setNow").map(drop),
            None => Ok(()),
        }
    }

    /// Puts the changed rows, and what they do to the counts, into the change.
    pub fn save(self) -> Result<()> {
        self.change.name(self.slots.iter().map(|(id, slot)| (id.clone(), format!("#{}", slot.task.number))));
        self.change.name(self.projects.iter().map(|project| (project.id.clone(), project.name.clone())));
        let mut changed: Vec<_> = self.slots.into_values().filter(|slot| slot.changed).collect();
        let made = changed.iter().filter(|slot| slot.counted.is_none()).map(|slot| &slot.task);
        notices::proposed(self.change, &made.filter(|task| task.proposed_at.is_some()).collect::<Vec<_>>())?;
        if changed.iter().any(|slot| slot.task.may_ring()) {
            reminders::reconsider(self.change);
        }
        // The index that allows one now task is checked row by row, so the new one goes last.
        changed.sort_by_key(|slot| slot.task.is_now);
        let mut counts = BTreeMap::<Tally, i64>::new();
        for Slot { task, private, counted, .. } in changed {
            store::save(self.change, &task, &private)?;
            *counts.entry(store::tally(&task)).or_default() += 1;
            counted.into_iter().for_each(|tally| *counts.entry(tally).or_default() -= 1);
        }
        for ((project, place, status), difference) in
            counts.into_iter().filter(|(_, difference)| *difference != 0)
        {
            self.change.save(&store::COUNTS, (project, place, status, difference))?;
        }
        Ok(())
    }
}

fn recorded(task: &Task) -> Result<Fields> {
    let mut fields = history::fields(task)?;
    fields.retain(|name, _| !UNRECORDED.contains(&name.as_str()));
    Ok(fields)
}
