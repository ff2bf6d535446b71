//! What must hold after every step, worked out from the stored rows alone.

use std::collections::HashMap;

use super::crowd::{Call, SUPERVISED};
use crate::support::*;

type Tasks = HashMap<String, Value>;

macro_rules! ensure {
    ($condition:expr, $($why:tt)+) => {
        if !$condition {
            return Err(format!($($why)+));
        }
    };
}

pub fn check(world: &World, acknowledged: &[Call]) -> Result<(), String> {
    let db = &world.db;
    let tasks = db.json("SELECT doc FROM tasks ORDER BY ref");
    let events = db.json(
        "SELECT json_set(entry, '$.task', subject_id, '$.credential', credential_id, '$.clientId', client_id) FROM events ORDER BY seq",
    );
    ensure!(
        tasks.iter().zip(1..).all(|(task, number)| task["ref"] == number),
        "numbers repeat or have a gap"
    );
    ensure!(tasks.iter().filter(|task| task["isNow"] == true).count() <= 1, "there are two now tasks");
    ensure!(db.json("SELECT json_quote(sum(tasks)) FROM task_counts") == [tasks.len()], "the counts are off");
    let commented = events
        .iter()
        .filter(|event| event["action"] == "comment" && event["actorName"] == SUPERVISED)
        .count();
    ensure!(commented as i64 == db.count("approvals WHERE doc ->> 'used'"), "an approval was used twice");
    applied_once(&events, acknowledged)?;
    obeys_pauses(&events)?;

    let replayed = replay(&events)?;
    ensure!(replayed.len() == tasks.len(), "history has other tasks than the table");
    for task in &tasks {
        let (id, unrecorded) =
            (task["id"].as_str().unwrap(), ["id", "ref", "createdAt", "updatedAt", "clientId"]);
        let told = replayed.get(id).ok_or("a task has no history")?;
        let mut names = [task, told].into_iter().flat_map(|side| side.as_object().unwrap().keys());
        ensure!(
            names.all(|name| unrecorded.contains(&name.as_str()) || task[name] == told[name]),
            "history gives {told}, not {task}"
        );
        ensure!(!waits_for(&replayed, id, id, tasks.len()), "#{} is in a cycle", task["ref"]);
    }
    Ok(())
}

fn applied_once(events: &[Value], acknowledged: &[Call]) -> Result<(), String> {
    let edits = events.iter().filter(|event| event["action"] != "undo");
    let marks: Vec<_> = edits
        .flat_map(|event| ["title", "note", "text"].map(|name| event["after"][name].as_str()))
        .flatten()
        .filter(|text| text.starts_with("mark-"))
        .collect();
    let times = |mark: &str| marks.iter().filter(|known| **known == mark).count();
    ensure!(marks.iter().all(|mark| times(mark) == 1), "a change was applied twice: {marks:?}");
    for Call { tool, arguments, .. } in acknowledged {
        let written = ["/title", "/note", "/text", "/changes/0/arguments/title"]
            .iter()
            .find_map(|pointer| arguments.pointer(pointer)?.as_str());
        ensure!(
            written.is_none_or(|text| !text.starts_with("mark-") || times(text) == 1),
            "{tool} {arguments} was lost"
        );
    }
    let claims: Vec<_> = events
        .iter()
        .filter(|event| event["action"] == "claim")
        .filter_map(|event| event["clientId"].as_str())
        .collect();
    ensure!(
        claims.iter().enumerate().all(|(index, id)| !claims[..index].contains(id)),
        "one call claimed twice"
    );
    Ok(())
}

fn obeys_pauses(events: &[Value]) -> Result<(), String> {
    let mut is_paused = false;
    for event in events {
        is_paused = event["action"] == "agents.pause" || (is_paused && event["action"] != "agents.resume");
        ensure!(!(is_paused && event["actor"] == "agent"), "an agent made a change during a pause: {event}");
    }
    Ok(())
}

/// Each change must follow from the state before it, and respect the claim that was then live.
fn replay(events: &[Value]) -> Result<Tasks, String> {
    let mut tasks = Tasks::new();
    for event in events {
        let Some(id) = event["task"].as_str() else { continue };
        if event["action"] == "create" {
            tasks.insert(id.into(), event["after"].clone());
        }
        let task = tasks.get_mut(id).ok_or("a task changed before it was made")?;
        let Some(before) = event["before"].as_object() else { continue };
        let is_rivals = task["claimExpiresAt"].as_i64() > event["at"].as_i64()
            && task["claimedBy"]["keyId"] != event["credential"];
        let is_put_down = event["after"] == json!({ "isNow": false });
        ensure!(
            !is_rivals || event["actor"] != "agent" || is_put_down,
            "a live claim was overridden: {event}"
        );
        for (name, old) in before {
            ensure!(task[name] == *old, "a change was decided on stale data: {event}");
            task[name] = event["after"][name].clone();
        }
    }
    Ok(tasks)
}

fn waits_for(tasks: &Tasks, id: &str, target: &str, depth: usize) -> bool {
    let mut awaited = tasks[id]["dependsOn"].as_array().into_iter().flatten().filter_map(Value::as_str);
    depth > 0 && awaited.any(|next| next == target || waits_for(tasks, next, target, depth - 1))
}
