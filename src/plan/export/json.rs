//! Everything: settings, projects, every task and all history.

use futures_util::try_join;
use serde_json::json;

use super::Output;
use crate::kernel::history::{ACCOUNT_LOG, TASK_LOG};
use crate::kernel::pager::Pager;
use crate::kernel::prelude::*;
use crate::plan::task::Place;
use crate::plan::{projects, settings, store};

/// An entry as history shows it, less what is unset, with what it belongs to and who made it.
const EVENT: &str = "json_patch(json_remove(entry, '$.by'), json_object(
    'actorName', actor_name, 'seq', seq, 'clientId', client_id, 'taskId', iif(log = 'task', subject_id, NULL),
    iif(EXISTS (SELECT 1 FROM api_keys WHERE api_keys.workspace_id = events.workspace_id AND id = credential_id),
        'keyId', 'connectionId'), credential_id,
    iif(entry -> 'before' = 'null', 'before', 'unset'), NULL, iif(entry -> 'after' = 'null', 'after', 'unset'), NULL))";

pub(super) async fn write(cx: Context<'_>, out: &mut Output, has_past: bool) -> Result<()> {
    let untrashed = (!has_past).then(|| sql!("place <> ?", Place::Trash.as_str()));
    let tasks = Pager::by("ref", "doc", store::within(cx.workspace).and(untrashed));
    let events = Pager::new(|after| {
        let log = |log: &str| {
            let rows = sql!(
                format!("SELECT seq AS key, {EVENT} AS doc FROM events WHERE workspace_id = ? AND log = ?"),
                cx.workspace,
                log
            );
            rows.and(after.clone().map(|seq| sql!("seq > ?", seq)))
        };
        Sql::union([TASK_LOG, ACCOUNT_LOG].map(log)).then(sql!("ORDER BY key"))
    });
    let queries = (projects::all(cx.workspace), tasks.first(), has_past.then(|| events.first()));
    let (settings, (projects, first_tasks, first_events)) =
        cx.together(async |cx| try_join!(settings::load(cx), cx.load(queries))).await?;

    let head =
        json!({ "version": 1, "exportedAt": cx.now, "settings": settings, "projects": projects }).to_string();
    out.write(head.trim_end_matches('}')).await?;
    for (name, pager, first) in [("tasks", &tasks, first_tasks)]
        .into_iter()
        .chain(first_events.map(|first| ("events", &events, first)))
    {
        out.write(format!(",\"{name}\":[")).await?;
        let mut comma = "";
        let add = async |record: Stored<()>| {
            out.write(std::mem::replace(&mut comma, ",")).await?;
            out.write(record.json()).await
        };
        pager.each(cx, first, add).await?;
        out.write("]").await?;
    }
    out.write("}").await
}
