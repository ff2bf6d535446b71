//! A tool takes a list whole, and agents may have changed it since the form was drawn. So what was typed is
//! applied to the list as it is now.

use serde_json::{Map, Value};

use super::fields::fingerprint;
use crate::calls::{Session, ToolCall, catalogue};
use crate::kernel::prelude::*;

/// The hidden field that names each item that the form was drawn with.
pub const KNOWN: &str = "known.items";
const LISTS: [&str; 5] = ["labels", "links", "checklist", "acceptance", "dependsOn"];

fn items<'a>(task: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    task.get(list).and_then(Value::as_array).into_iter().flatten()
}

fn key(list: &str, item: &Value) -> String {
    let name = item.get("id").or(item.get("url")).unwrap_or(item).as_str().unwrap_or_default();
    fingerprint(&[list.into(), name.replace(' ', "%20")])
}

pub fn known(task: &Value) -> String {
    LISTS.iter().flat_map(|list| items(task, list).map(|item| key(list, item))).collect::<Vec<_>>().join(" ")
}

/// Gives the version of the task that the lists now fit, if any was edited.
pub async fn lists(
    session: &mut Session<'_>,
    known: &str,
    arguments: &mut Map<String, Value>,
) -> Result<Option<Millis>> {
    let Some(get_task) =
        catalogue::find("get_task").filter(|_| LISTS.iter().any(|list| arguments.contains_key(*list)))
    else {
        return Ok(None);
    };
    let this = serde_json::json!({ "taskId": arguments.get("taskId") }).to_string();
    let detail: Value = session.call(ToolCall::new(get_task, &this)).await?.parse()?;
    let task = detail.get("task").unwrap_or(&Value::Null);
    for list in LISTS {
        let Some(Value::Array(typed)) = arguments.get_mut(list) else { continue };
        let was_shown = |item: &Value| known.split(' ').any(|shown| shown == key(list, item));
        typed.retain_mut(|item| {
            let current = items(task, list).find(|current| key(list, current) == key(list, item));
            let ticks = ["done", "met"]
                .into_iter()
                .filter_map(|tick| Some((tick.to_owned(), current?.get(tick)?.clone())));
            item.as_object_mut().into_iter().for_each(|fields| fields.extend(ticks.clone()));
            current.is_some() || !was_shown(item)
        });
        typed.extend(items(task, list).filter(|item| !was_shown(item)).cloned());
    }
    Ok(task.get("updatedAt").and_then(Value::as_i64))
}
