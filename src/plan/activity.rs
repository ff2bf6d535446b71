//! The activity log: every task's history, in the order it was committed.

use chrono::DateTime;

use super::reference::TaskRef;
use super::store;
use crate::kernel::history::{Entry, TASK_LOG};
use crate::kernel::prelude::*;
use crate::text_value;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListEvents {
    /// Lets the console page backwards, from this event.
    #[serde(skip)]
    pub before: Option<EventId>,
    since: Option<Since>,
    by: Option<By>,
    task_id: Option<TaskRef>,
    /// Default 100
    limit: Option<Whole<1, 500>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub events: Vec<TaskEvent>,
    pub next_cursor: String,
    pub has_more: bool,
    /// Whether some of the latest events did not fit.
    #[serde(skip)]
    pub is_cut: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskEvent {
    /// Also the cursor that follows it.
    pub id: String,
    pub task_id: String,
    #[serde(rename = "ref")]
    pub number: i64,
    pub title: String,
    #[serde(flatten)]
    pub entry: Entry,
}

impl ReadTool for ListEvents {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "list_events",
        "Activity log",
        "Who changed which task, oldest first. Without since it gives the latest; \
         pass nextCursor as since to get only what happened after.",
    );
    type Output = Activity;

    async fn run(self, cx: Context<'_>) -> Result<Activity> {
        let limit = self.limit.map_or(100, Whole::size);
        let task = self.task_id.as_ref().map(|task| task.select_id(cx.workspace)).transpose()?;
        // With a task, the unary plus keeps the planner on the index of that task's events.
        let events = sql!(
            format!(
                "SELECT json_array(seq, subject_id, task.ref, task.doc -> 'title', json(entry)) AS doc FROM events
                 CROSS JOIN tasks task ON task.workspace_id = events.workspace_id AND task.id = subject_id
                 WHERE events.workspace_id = ? AND {}log = '{TASK_LOG}'",
                if task.is_some() { "+" } else { "" }
            ),
            cx.workspace
        );
        let events = events
            .and(task.clone().map(|task| sql!("subject_id = (").then(task).then(sql!(")"))))
            .and(self.by.map(|by| by.0))
            .and(self.before.map(|EventId(seq)| sql!("seq < ?", seq)))
            .then(match self.since {
                Some(Since(after)) => sql!("AND seq > ? ORDER BY seq", after).limit(limit + 1),
                None => sql!("ORDER BY seq DESC").limit(limit),
            });
        let head = sql!(
            "SELECT json_quote(coalesce(max(seq), 0)) FROM events WHERE workspace_id = ? AND log = ?",
            cx.workspace,
            TASK_LOG
        );
        let (rows, head, has_task) = cx
            .load((
                store::as_many_as_fit(events).all::<Option<(i64, String, i64, String, Entry)>>(),
                head.one::<i64>(),
                task.map(Sql::exists),
            ))
            .await?;
        TaskRef::confirm_filter(self.task_id.as_ref(), has_task)?;
        let selected = rows.len();
        let mut rows: Vec<_> = rows.into_iter().flatten().take(limit).collect();
        let is_cut = selected > rows.len();
        let has_more = self.since.is_some() && is_cut;
        rows.sort_by_key(|(seq, ..)| *seq);
        let next = rows
            .last()
            .filter(|_| has_more)
            .map_or(self.since.map_or(head, |Since(after)| after.max(head)), |(seq, ..)| *seq);
        let event = |(seq, task_id, number, title, entry)| TaskEvent {
            id: format!("c{seq}"),
            task_id,
            number,
            title,
            entry,
        };
        Ok(Activity {
            events: rows.into_iter().map(event).collect(),
            next_cursor: format!("c{next}"),
            has_more,
            is_cut,
        })
    }
}

fn number(digits: &str) -> Option<i64> {
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// An event's sequence number.
pub struct EventId(pub i64);

impl FromText for EventId {
    fn expected() -> String {
        "the id of an event in list_events".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        number(text.trim().strip_prefix('c')?).filter(|seq| Instant::new(seq / 1000).is_some()).map(Self)
    }
}

text_value!(EventId, { "type": "string" });

/// The last sequence number to leave out.
#[derive(Clone, Copy)]
struct Since(i64);

impl FromText for Since {
    fn expected() -> String {
        "a nextCursor, Unix milliseconds as text, or an ISO 8601 time with its zone".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(EventId(seq)) = EventId::from_text(text) {
            return Some(Self(seq));
        }
        let zoned = DateTime::parse_from_rfc3339(text)
            .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z"));
        let at = number(text).or(zoned.ok().map(|at| at.timestamp_millis().max(0)))?;
        Some(Self(Instant::new(at)?.get() * 1000 - 1))
    }
}

text_value!(Since, { "type": "string", "description": "A nextCursor, Unix ms or zoned ISO 8601. \"0\" is the start" });

/// A condition on `events`, spelled for the partial index that serves it.
struct By(Sql);

impl FromText for By {
    fn expected() -> String {
        r#"app, cli, agent or "agent: <name>""#.into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        match text.strip_prefix("agent:").map(str::trim) {
            Some(name) => {
                (1..=200).contains(&length(name)).then(|| sql!("actor = 'agent' AND actor_name = ?", name))
            }
            None if text == "agent" => Some(sql!("+actor = 'agent'")),
            None => ["app", "cli"].contains(&text).then(|| sql!("actor <> 'agent' AND actor = ?", text)),
        }
        .map(Self)
    }
}

text_value!(By, { "type": "string", "description": "app, cli, agent or \"agent: <name>\"" });
