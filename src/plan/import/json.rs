//! Daybook's own JSON export.

use std::cell::LazyCell;

use serde_json::Value;
use serde_json::value::RawValue;

use super::dates::{Dates, Order};
use super::{Fields, Parsed, Row, Twins, Verdict, room_for};
use crate::kernel::ids;
use crate::kernel::prelude::*;

const ADDED: [&str; 16] = [
    "title",
    "note",
    "dueDate",
    "dueTime",
    "priority",
    "labels",
    "links",
    "checklist",
    "acceptance",
    "repeat",
    "reminders",
    "resumeNote",
    "plan",
    "blockedReason",
    "source",
    "requestedBy",
];
const CARRIED: [&str; 9] =
    ["ref", "status", "isNow", "proof", "createdAt", "updatedAt", "completedAt", "archivedAt", "proposedAt"];
const LINKING: [&str; 7] = ["id", "projectId", "parentId", "dependsOn", "mergedInto", "deletedAt", "rrule"];
/// These mean nothing in another account.
const LEFT_BEHIND: [&str; 5] = ["claimedBy", "claimExpiresAt", "returnTo", "clientId", "overdue"];
const OF_A_PROJECT: [&str; 5] = ["name", "color", "icon", "note", "archived"];
/// The inner names that are not all in lower case.
const INNER: [&str; 4] = ["minutesBefore", "daysBefore", "monthDay", "weekdayOfMonth"];
const CHOSEN_FROM_A_LIST: [&str; 6] = ["status", "priority", "every", "from", "result", "color"];

pub(super) fn parse(text: &str, cx: Context, most: usize) -> Result<Parsed> {
    // History is most of an export, and is left unparsed.
    let read = |json| serde_json::from_str::<indexmap::IndexMap<String, &RawValue>>(json);
    let unreadable =
        |error: serde_json::Error| Error::invalid(format!("The file is not valid JSON: {error}."));
    let mut document = read(text).map_err(unreadable)?;
    let part = |document: &indexmap::IndexMap<String, &'_ RawValue>, name: &str| {
        document.keys().position(|key| key.eq_ignore_ascii_case(name))
    };
    if let Some((_, inner)) = part(&document, "content").and_then(|index| document.get_index(index)) {
        document =
            read(inner.get()).map_err(|_| Error::invalid("The file's `content` is not a JSON export."))?;
    }
    let get = |name: &str| Some(*document.get_index(part(&document, name)?)?.1);
    let list = |name: &str| Vec::<&RawValue>::deserialize(get(name)?).ok();
    let value = |raw: &RawValue| Value::deserialize(raw).map(respelled).map_err(unreadable);
    let (version, projects) =
        (get("version").map_or(Ok(Value::Null), value)?, list("projects").unwrap_or_default());
    let Some(tasks) = list("tasks") else {
        return Err(Error::invalid("The file has no list of `tasks`, so it is not a Daybook export."));
    };
    if version.as_f64() != Some(1.0) && version != "1" {
        return Err(Error::invalid(format!(
            "The file's `version` must be 1; it is {}.",
            excerpt(&version.to_string())
        )));
    }
    room_for(tasks.len().max(projects.len()), most)?;
    let (mut parsed, mut twins, mut unknown) =
        (Parsed::default(), Twins::default(), std::collections::BTreeSet::new());
    for project in projects {
        let Value::Object(mut project) = value(project)? else { continue };
        let id = project.get("id").or(project.get("name")).map(name_of).unwrap_or_default();
        project.retain(|name, _| OF_A_PROJECT.contains(&name.as_str()));
        parsed.projects.push((id, project));
    }
    let dates = LazyCell::new(|| {
        let written =
            tasks.iter().filter_map(|task| Some(value(task).ok()?.get("dueDate")?.as_str()?.to_owned()));
        Dates { today: cx.today(), order: Order::of(written) }
    });
    for task in &tasks {
        let Value::Object(mut fields) = value(task)? else {
            parsed.rows.push(Row::failed("", "A task must be an object."));
            continue;
        };
        unknown.extend(
            fields.keys().filter(|name| !task_fields().any(|known| known == *name)).map(|name| excerpt(name)),
        );
        if let Some(Value::String(due)) =
            fields.get_mut("dueDate").filter(|due| due.as_str().and_then(Day::from_text).is_none())
        {
            let words = due.to_lowercase().replace(',', " ");
            *due = dates
                .day(&words.split_whitespace().collect::<Vec<_>>())
                .map_or(due.clone(), |day| day.to_string());
        }
        parsed.rows.push(row(fields, &mut twins));
    }
    if !unknown.is_empty() {
        let names = unknown.into_iter().take(20).collect::<Vec<_>>().join(", ");
        parsed.warnings.push((None, format!("Fields that Daybook does not have were left out: {names}.")));
    }
    Ok(parsed)
}

fn task_fields() -> impl Iterator<Item = &'static str> {
    ADDED.into_iter().chain(CARRIED).chain(LINKING).chain(LEFT_BEHIND)
}

/// With names and choices in our letter case, and without nulls.
fn respelled(value: Value) -> Value {
    let field = |(name, value): (String, Value)| {
        let name = task_fields()
            .chain(INNER)
            .find(|known| known.eq_ignore_ascii_case(&name))
            .map_or_else(|| name.to_lowercase(), Into::into);
        match value {
            Value::String(choice) if CHOSEN_FROM_A_LIST.contains(&name.as_str()) => {
                (name, choice.trim().to_lowercase().into())
            }
            other => (name, respelled(other)),
        }
    };
    match value {
        Value::Array(items) => items.into_iter().map(respelled).collect(),
        Value::Object(fields) => {
            fields.into_iter().filter(|(_, value)| !value.is_null()).map(field).collect()
        }
        other => other,
    }
}

fn name_of(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), |text| ids::parse(text).unwrap_or(text.into()))
}

fn row(task: Fields, twins: &mut Twins) -> Row {
    let link = |name: &str| task.get(name).map(name_of).filter(|id| !id.is_empty());
    let some = |names: &[&str]| {
        task.iter()
            .filter(|(name, _)| names.contains(&name.as_str()))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    };
    let is_trashed = task.get("deletedAt").is_some_and(|at| *at != "" && *at != false);
    let own_id = link("id").filter(|id| ids::parse(id).is_some());
    let mut row = Row {
        identity: link("id").unwrap_or_else(|| twins.tell_apart(&[&Value::Object(some(&ADDED)).to_string()])),
        id: own_id,
        fields: some(&ADDED),
        carried: some(&CARRIED),
        project: link("projectId"),
        parent: link("parentId"),
        depends_on: task
            .get("dependsOn")
            .map(|ids| {
                ids.as_array().map_or_else(|| vec![name_of(ids)], |ids| ids.iter().map(name_of).collect())
            })
            .unwrap_or_default(),
        merged_into: link("mergedInto"),
        verdict: is_trashed.then(|| Verdict::Skip("It was in the trash.".into())),
        path: None,
    };
    if !task.contains_key("repeat") {
        row.set("repeat", task.get("rrule"));
    }
    row
}
