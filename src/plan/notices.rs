//! What webhooks and browsers are told of changes to tasks.

use serde_json::{Value, json};

use super::task::Task;
use crate::kernel::history::Event;
use crate::kernel::prelude::*;
use crate::outbox::push::{self, Kind, Notification};
use crate::outbox::webhook::{self, Topic};

fn topic(event: &Event) -> Option<Topic> {
    let after = |field: &str| event.after.as_ref()?.get(field);
    Some(match event.action {
        action if super::undo::is_creation(action) => Topic::Created,
        "complete" => Topic::Completed,
        "restore" => Topic::Restored,
        "delete" | "reject" | "merge" => Topic::Deleted,
        "undo" if after("deletedAt").is_some_and(Value::is_null) => Topic::Restored,
        "undo" if after("deletedAt").is_some() => Topic::Deleted,
        "comment" | "renewClaim" => return None,
        _ => Topic::Updated,
    })
}

/// `task` is as the event left it.
pub(super) fn announce(change: &mut Change, task: &Task, event: &Event) -> Result<()> {
    let previous = event.before.as_ref();
    if let Some(topic) = topic(event) {
        webhook::announce(change, topic, previous, || json!({ "task": task }))?;
    }
    if previous.map_or(task.is_now && event.action == "import", |before| before.contains_key("isNow")) {
        webhook::announce(
            change,
            Topic::NowChanged,
            previous,
            || json!({ "task": task, "isNow": task.is_now }),
        )?;
    }
    Ok(())
}

/// Tells the webhooks in the task's `returnTo` what became of it, with one more field if there is one.
pub(super) fn send_back(
    draft: &mut super::draft::Draft,
    task: &Task,
    outcome: &str,
    more: Option<(&str, Value)>,
) -> Result<()> {
    let change = &mut *draft.change;
    let listeners = change.caller.listeners.iter().map(|listener| listener.id.as_str());
    let to: Vec<_> =
        listeners.filter(|id| task.return_to.iter().flatten().any(|wanted| wanted == id)).collect();
    let previous = change
        .events()
        .iter()
        .rfind(|event| event.subject_id.as_ref() == Some(&task.id))
        .filter(|_| !to.is_empty());
    let previous = previous.and_then(|event| event.before.clone());
    webhook::announce_to(change, "task.returned", &to, previous.as_ref(), || {
        let fields = [
            ("outcome", json!(outcome)),
            ("task", json!(task)),
            ("proof", json!(task.proof)),
            ("source", json!(task.source)),
            ("requestedBy", json!(task.requested_by)),
        ];
        fields.into_iter().chain(more).collect()
    })
}

/// One notification, however many tasks an agent or scheduled work proposes at once.
pub(super) fn proposed(change: &mut Change, tasks: &[&Task]) -> Result<()> {
    let agent = change.caller.name().filter(|_| !change.caller.actor.is_owner());
    let asker = |first: &&Task| first.requested_by.clone().filter(|_| change.about.is_none());
    let Some(asker) = tasks.first().and_then(|first| agent.map(String::from).or(asker(first))) else {
        return Ok(());
    };
    push::notify(change, Kind::Proposal, || {
        let what = if tasks.len() == 1 { "a task".into() } else { format!("{} tasks", tasks.len()) };
        Notification::new(
            &format!("{asker} proposes {what}"),
            &titles(tasks.iter().copied()),
            "/inbox".into(),
        )
    })
}

pub(super) fn titles<'a>(tasks: impl Iterator<Item = &'a Task>) -> String {
    tasks.take(4).map(|task| cut(&task.title, 90)).collect::<Vec<_>>().join("\n")
}
