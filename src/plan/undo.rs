//! `undo_change`: sets back what one event did to a task.

use serde_json::Value;

use super::activity::EventId;
use super::draft::Draft;
use super::needs::Needs;
use super::reference::TaskRef;
use super::store;
use super::task::{Place, Status, Task};
use crate::kernel::history::{self, Entry, Fields, TASK_LOG};
use crate::kernel::prelude::*;

const ACTION: &str = "undo";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UndoChange {
    event_id: EventId,
}

pub fn is_creation(action: &str) -> bool {
    matches!(action, "create" | "repeat" | "import")
}

pub fn can_undo(entry: &Entry) -> bool {
    entry.before.is_some() || is_creation(&entry.action)
}

impl ChangeTool for UndoChange {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "undo_change",
        "Undo a change",
        "Sets back the fields that one event of list_events changed. Undoing a creation trashes the task.",
    )
    .destructive()
    .owner_only();
    type Output = Task;

    async fn run(self, change: &mut Change<'_>) -> Result<Task> {
        let from = sql!(
            "FROM events WHERE workspace_id = ? AND log = ? AND seq = ?",
            change.workspace,
            TASK_LOG,
            self.event_id.0
        );
        // The task, and those that it would be put back under or behind.
        let named = sql!(
            "SELECT named.value FROM (SELECT json_insert(coalesce(nullif(entry -> '$.before.dependsOn', 'null'), '[]'),
               '$[#]', subject_id, '$[#]', entry ->> '$.before.parentId', '$[#]', entry ->> '$.after.repeatedFrom') AS ids"
        );
        let mut needs = Needs::default();
        needs.matching(named.then(from.clone()).then(sql!(") CROSS JOIN json_each(ids) named")));
        needs.everything_related();
        let event =
            sql!("SELECT json_array(subject_id, json(entry))").then(from).optional::<(String, Entry)>();
        let (mut draft, event) = Draft::load_with(change, needs, event).await?;
        let (id, entry) = event
            .ok_or_else(|| Error::not_found("There is no event with that id. list_events shows them."))?;
        let task = draft.checkout(&TaskRef::Id(id))?;
        let undone = match (&entry.before, &entry.after) {
            (Some(before), Some(after)) => set_back(&mut draft, &task, before, after)?,
            _ if is_creation(&entry.action) => task.trashed(draft.change.now),
            _ => return Err(Error::invalid("That event changed no field, so there is nothing to undo.")),
        };
        // The occurrence before it may now make another.
        let origin = entry.after.as_ref().and_then(|after| draft.by_id(after.get("repeatedFrom")?.as_str()?));
        if let Some(origin) = origin.cloned() {
            draft.private(&origin)?.successor = None;
        }
        if let Some(source) = undone.source.as_ref().filter(|_| entry.action == "merge") {
            draft.change.save(&store::SOURCES, (source.key(), &undone.id))?;
        }
        let task = draft.update(undone, ACTION)?;
        draft.save()?;
        Ok(task)
    }
}

fn set_back(draft: &mut Draft, task: &Task, before: &Fields, after: &Fields) -> Result<Task> {
    let refuse = |why: &str| Error::conflict(format!("That cannot be undone: {why}."));
    let mut fields = history::fields(task)?;
    for (name, old) in before {
        if fields.get(name).unwrap_or(&Value::Null) != after.get(name).unwrap_or(&Value::Null) {
            return Err(refuse(&format!("the `{name}` of #{} has changed since", task.number)));
        }
        fields.insert(name.clone(), old.clone());
    }
    let undone: Task = serde_json::from_value(fields.into())?;

    // Each field is as the event left it, yet others may have moved on in ways that rule the old value out.
    let fits = (!undone.is_now || (undone.status == Status::Doing && undone.place() == Place::Plan))
        && (undone.claimed_by.is_none() || (undone.status != Status::Done && undone.proposed_at.is_none()))
        && undone.claimed_by.is_some() == undone.claim_expires_at.is_some()
        && undone.completed_at.is_some() == (undone.status == Status::Done)
        && (undone.proposed_at.is_none() || undone.status == Status::Todo)
        && (undone.due_time.is_none() || undone.due_date.is_some());
    if !fits {
        return Err(refuse(&format!("#{} has moved on since", task.number)));
    }
    if undone.project_id.as_ref().is_some_and(|id| draft.projects.iter().all(|project| project.id != *id)) {
        return Err(refuse("its earlier project has been deleted"));
    }
    let parent = undone.parent_id.clone().map(TaskRef::Id);
    let linked =
        draft.set_parent(&mut task.clone(), parent.as_ref()).and_then(|()| draft.dependencies.set(&undone));
    linked.map_err(|error| refuse(error.message.trim_end_matches('.')))?;
    if undone.is_now {
        draft.put_down_all_but(Some(&undone))?;
    }
    Ok(undone)
}
