//! A task's row: the columns derived from it, and the SQL that knows how they are spelled.

use std::collections::BTreeMap;

use super::reference::TaskRef;
use super::task::{Holder, Place, Priority, Status, Task};
use crate::kernel::prelude::*;

const TASKS: Table = Table::new(
    "tasks",
    &["id"],
    &[
        "place",
        "status",
        "project_id",
        "parent_id",
        "is_now",
        "is_blocked",
        "may_ring",
        "priority",
        "schedule",
        "urgency",
        "depends_on",
        "claim_expires_at",
        "completed_at",
        "deleted_at",
        "labels",
        "lacks_low",
        "lacks_high",
        "search",
        "private",
        "doc",
    ],
)
.fixed(&["ref"]);

pub(super) const COUNTS: Table =
    Table::new("task_counts", &["project_id", "place", "status"], &[]).sums(&["tasks"]);

pub(super) const SOURCES: Table = Table::new("task_sources", &["source"], &["task_id"]);

/// Tasks in the plan that are not done.
pub const OPEN: &str = "place = 'plan' AND status IN ('todo', 'doing')";

/// With `OPEN`, the tasks of the index `tasks_entangled`.
pub const ENTANGLED: &str = "is_blocked OR depends_on IS NOT NULL OR parent_id IS NOT NULL";

/// `FROM` the tasks that a row of `tasks` still waits for.
pub const UNFINISHED_DEPENDENCIES: &str = "FROM json_each(tasks.depends_on) CROSS JOIN tasks awaited
    ON awaited.workspace_id = tasks.workspace_id AND awaited.id = value
    WHERE awaited.status <> 'done' AND awaited.place <> 'trash'";

/// Tasks that can be started, whoever has claimed them.
pub fn ready() -> Sql {
    sql!(format!(
        "status <> 'done' AND NOT is_blocked AND place NOT LIKE 'inbox%'
         AND (depends_on IS NULL OR NOT EXISTS (SELECT 1 {UNFINISHED_DEPENDENCIES}))
         AND NOT EXISTS (SELECT 1 FROM tasks child INDEXED BY tasks_entangled
           WHERE child.workspace_id = tasks.workspace_id AND child.parent_id = tasks.id
             AND {OPEN} AND ({ENTANGLED}))"
    ))
}

pub fn done_on(day: Day, zone: Zone) -> Sql {
    let (start, end) = zone.span(day);
    sql!("place = 'plan' AND status = 'done' AND completed_at >= ? AND completed_at < ?", start, end)
}

pub fn held_by(holder: Option<&Holder>) -> Sql {
    let identity = "coalesce(doc ->> '$.claimedBy.keyId', doc ->> '$.claimedBy.connectionId')
        || ' ' || coalesce(doc ->> '$.claimedBy.worker', '')";
    holder.map_or(sql!("false"), |holder| sql!(format!("{identity} IS ?"), holder.identity()))
}

/// What the rules remember about a task and tools do not show.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Private {
    /// The agent that wrote each criterion, by a hash of its words.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub authors: BTreeMap<String, String>,
    /// When each holder last gave it up.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub releases: BTreeMap<String, Millis>,
    /// The next occurrence that completing this one made.
    pub successor: Option<String>,
}

/// The row of `task_counts` that a task is counted in.
pub(super) type Tally = (String, Place, Status);

pub(super) fn tally(task: &Task) -> Tally {
    (task.project_id.clone().unwrap_or_default(), task.place(), task.status)
}

/// The columns of `TASKS`, which are more than serde takes as a tuple.
#[derive(Serialize)]
#[rustfmt::skip]
struct Row<'a>(
    &'a str, i64, Place, Status, &'a str, &'a Option<String>, bool, bool, bool, Option<Priority>, String, String,
    &'a Option<Vec<String>>, Option<Millis>, Option<Millis>, Option<Millis>, String, i64, i64, String,
    &'a Private, &'a Task,
);

pub(super) fn save(change: &mut Change, task: &Task, private: &Private) -> Result<()> {
    let labels: String = task.labels.iter().map(|label| label_mark(label)).collect();
    let texts = [&task.title].into_iter().chain(&task.note).chain(&task.resume_note).chain(&task.labels);
    let search = texts.map(|text| fold(text)).collect::<Vec<_>>().join("\u{1f}");
    let [lacks_low, lacks_high] = halves(!pairs(&search));
    let row = Row(
        &task.id,
        task.number,
        task.place(),
        task.status,
        task.project_id.as_deref().unwrap_or_default(),
        &task.parent_id,
        task.is_now,
        task.blocked_reason.is_some(),
        task.may_ring(),
        task.priority,
        schedule(task),
        urgency(task),
        &task.depends_on,
        task.claim_expires_at,
        task.completed_at,
        task.deleted_at,
        labels,
        lacks_low,
        lacks_high,
        search,
        private,
        task,
    );
    change.save(&TASKS, row)
}

/// Sorts undated tasks first, and a day's timed tasks before its untimed ones.
pub(super) fn schedule(task: &Task) -> String {
    let day = task.due_date.map_or("0000-00-00".into(), |day| day.to_string());
    format!("{day}|{}|{:013}|{}", time_of(task), task.created_at, task.id)
}

/// Sorts by priority, then as `schedule` does but with undated tasks last, then by number.
fn urgency(task: &Task) -> String {
    let rank = task.priority.unwrap_or(Priority::Medium) as u8;
    let day = task.due_date.map_or("9999-99-99".into(), |day| day.to_string());
    format!("{rank}{day}{}{:013}{:010}", time_of(task), task.created_at, task.number)
}

fn time_of(task: &Task) -> String {
    task.due_time.map_or("24:00".into(), |time| time.to_string())
}

pub fn due_before(day: Day) -> Sql {
    sql!("schedule > '1' AND schedule < ?", day.to_string())
}

pub fn overdue(today: Day) -> Sql {
    sql!("place IN ('plan', 'inbox') AND status IN ('todo', 'doing')").and([due_before(today)])
}

/// SQL for a task without its long fields, which is all that a `Brief` needs read.
pub const LEAN: &str =
    "json_remove(doc, '$.note', '$.plan', '$.resumeNote', '$.checklist', '$.acceptance', '$.proof')";

/// `SELECT` the task, with its `overdue` field added.
pub fn select_with_overdue(today: Day) -> Sql {
    // As bytes, SQLite need not count the characters.
    sql!("SELECT substr(CAST(doc AS BLOB), 1, octet_length(doc) - 1) || iif(")
        .then(overdue(today))
        .then(sql!(r#", ',"overdue":true}', ',"overdue":false}') AS doc"#))
}

/// How much task text one list or one move may hold. A Worker has 128 MB, and holds it several times over.
pub const MOST_BYTES: usize = 4_000_000;

/// The `doc` of each row, or null from where they no longer fit.
pub fn as_many_as_fit(rows: Sql) -> Sql {
    rows.while_fitting("doc", MOST_BYTES)
}

pub fn due_on(day: Day) -> Sql {
    sql!("schedule > ? AND schedule < ?", day.to_string(), format!("{day}~"))
}

pub fn due_after(day: Day) -> Sql {
    sql!("schedule > ?", format!("{day}~"))
}

fn label_mark(label: &str) -> String {
    format!("\n{}", serde_json::Value::from(label))
}

pub fn has_label(label: &str) -> Sql {
    sql!("instr(labels, ?)", label_mark(label))
}

pub fn mentions(text: &str) -> Sql {
    let text = fold(text);
    let [low, high] = halves(pairs(&text));
    // The bits rule out most rows unread. As bytes, SQLite compares the rest without copying them first.
    sql!(
        "NOT lacks_low & ? AND NOT lacks_high & ? AND instr(CAST(search AS BLOB), CAST(? AS BLOB))",
        low,
        high,
        text
    )
}

/// D1 carries integers as doubles, in an export too, and this many bits survive that.
const HALF: u32 = 52;

/// A bit for the hash of each two adjacent bytes, so a text has every bit that a part of it has.
/// They are stored, so another hash would need every task saved again.
fn pairs(text: &str) -> u128 {
    let hash = |(a, b)| u32::from(u16::from_be_bytes([a, b])).wrapping_mul(0x9e37_79b1) >> 16;
    text.bytes().zip(text.bytes().skip(1)).fold(0, |bits, pair| bits | 1 << (hash(pair) % (2 * HALF)))
}

fn halves(bits: u128) -> [i64; 2] {
    [bits, bits >> HALF].map(|half| (half % (1 << HALF)) as i64)
}

/// `FROM tasks` of the workspace, ready for `.and(…)`.
pub fn within(workspace: &str) -> Sql {
    sql!("FROM tasks WHERE workspace_id = ?", workspace)
}

/// The same, where we know better than SQLite which index narrows the query most.
pub fn by_index(index: &'static str, workspace: &str) -> Sql {
    sql!(format!("FROM tasks INDEXED BY {index} WHERE workspace_id = ?"), workspace)
}

/// How many tasks there are, read from `task_counts`. Takes conditions on project, place and status.
pub fn counted(workspace: &str) -> Sql {
    sql!("SELECT coalesce(sum(tasks), 0) FROM task_counts WHERE workspace_id = ?", workspace)
}

/// Written out, because only literal values let the planner choose a partial index.
pub fn among(places: &[Place], statuses: &[Status]) -> Sql {
    let one_of = |column: &str, values: Vec<&str>| match values.as_slice() {
        [value] => format!("{column} = '{value}'"),
        values => format!("{column} IN ('{}')", values.join("', '")),
    };
    let places = one_of("place", places.iter().map(|place| place.as_str()).collect());
    sql!(format!(
        "{places} AND {}",
        one_of("status", statuses.iter().map(|status| status.as_str()).collect())
    ))
}

/// The tasks with these ids, in that order. One that was purged is `not_found`.
pub(super) async fn load_each(cx: Context<'_>, ids: &[Option<String>]) -> Result<Vec<Option<Task>>> {
    let listed = sql!("id IN (SELECT value FROM json_each(?))", Param::list(ids.iter().flatten().cloned()));
    let tasks = cx.load(sql!("SELECT doc").then(within(cx.workspace)).and([listed]).all::<Task>()).await?;
    let pick =
        |id: &String| TaskRef::Id(id.clone()).confirm(tasks.iter().find(|task| task.id == *id).cloned());
    ids.iter().map(|id| id.as_ref().map(pick).transpose()).collect()
}

impl Replay for Option<Task> {
    type Memo = Option<String>;

    fn memo(&self) -> Self::Memo {
        self.as_ref().map(|task| task.id.clone())
    }

    async fn replay(id: Self::Memo, cx: Context<'_>) -> Result<Self> {
        Ok(load_each(cx, &[id]).await?.pop().flatten())
    }
}

impl Replay for Task {
    type Memo = String;

    fn memo(&self) -> String {
        self.id.clone()
    }

    async fn replay(id: String, cx: Context<'_>) -> Result<Self> {
        let task = TaskRef::Id(id);
        let found = sql!("SELECT doc").then(within(cx.workspace)).and([task.condition()?]);
        task.confirm(cx.load(found.optional()).await?)
    }
}
