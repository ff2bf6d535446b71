use std::cmp::Reverse;
use std::collections::HashMap;

use crate::books::anomalies::{Anomaly, Findings, Severity};
use crate::books::documents::{self, Form};
use crate::books::jobs::JobStatus;
use crate::books::prelude::*;
use crate::books::{imports, record};

const NOTIFIED_FOR: Millis = 30 * DAY;

named_enum! {
    pub enum Topic { Overdue = "overdue", HeldRows = "held_rows", Anomalies = "anomalies", Jobs = "jobs" }
}

named_enum! {
    pub enum ItemKind {
        HeldRows = "held_rows", Anomaly = "anomaly", OverdueInvoice = "overdue_invoice", OverdueBill = "overdue_bill",
        JobCompleted = "job_completed", JobFailed = "job_failed",
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Item {
    /// For mark_attention_read.
    pub id: String,
    #[serde(rename = "type")]
    pub kind: ItemKind,
    pub title: String,
    /// The id of the invoice, the bill, the anomaly or the job.
    pub entity_id: String,
    /// A due date, the day of the latest row or line, or the instant that a job ended.
    pub date: Option<String>,
    /// A document's balance.
    pub amount_cents: Option<Cents>,
    /// Of held rows.
    pub count: Option<usize>,
    pub severity: Option<Severity>,
    pub unread: bool,
    /// Grows when there is something new about it.
    #[serde(skip)]
    pub(super) edition: String,
}

impl Item {
    fn new(kind: ItemKind, entity_id: String, title: String, date: Option<String>) -> Self {
        let (id, (amount_cents, count, severity, edition)) =
            (format!("{}:{entity_id}", kind.as_str()), Default::default());
        Self { id, kind, title, entity_id, date, amount_cents, count, severity, unread: true, edition }
    }

    /// The greatest comes first: by kind and severity, and then the newest.
    pub(super) fn place(&self) -> (i32, Option<String>, String) {
        let kind = (self.kind as i32).min(ItemKind::JobCompleted as i32);
        let rank = kind * Severity::ALL.len() as i32 + self.severity.map_or(0, |severity| severity as i32);
        (-rank, self.date.clone(), self.entity_id.clone())
    }
}

#[derive(Deserialize)]
pub struct Overdue {
    id: String,
    form: Form,
    number: Option<String>,
    contact: String,
    due: Day,
    balance: Cents,
    /// How many of its payments and credits were taken back.
    undone: usize,
}

impl From<Overdue> for Item {
    fn from(Overdue { id, form, number, contact, due, balance, undone }: Overdue) -> Self {
        let kind = if form == Form::Invoice { ItemKind::OverdueInvoice } else { ItemKind::OverdueBill };
        let number = number.map(|number| format!(" {number}")).unwrap_or_default();
        let title = format!("{}{number} ({contact}) is overdue", form.kind().title());
        let edition = format!("{undone:04} {due}");
        Self { amount_cents: Some(balance), edition, ..Self::new(kind, id, title, Some(due.to_string())) }
    }
}

/// Of one import.
#[derive(Deserialize)]
pub struct Held {
    job_id: String,
    account: String,
    count: usize,
    latest: Option<String>,
    last_position: usize,
}

impl From<Held> for Item {
    fn from(Held { job_id, account, count, latest, last_position }: Held) -> Self {
        let rows = if count == 1 { "row" } else { "rows" };
        let item = Self::new(
            ItemKind::HeldRows,
            job_id,
            format!("{count} imported {rows} to decide in {account}"),
            latest,
        );
        Self { count: Some(count), edition: format!("{last_position:09}"), ..item }
    }
}

impl From<Anomaly> for Item {
    fn from(Anomaly { id, severity, date, summary, .. }: Anomaly) -> Self {
        Self {
            severity: Some(severity),
            ..Self::new(ItemKind::Anomaly, id, summary, date.map(|day| day.to_string()))
        }
    }
}

#[derive(Deserialize)]
pub struct Ended {
    id: String,
    status: JobStatus,
    label: String,
    finished_at: String,
}

impl From<Ended> for Item {
    fn from(Ended { id, status, label, finished_at }: Ended) -> Self {
        let kind = if status == JobStatus::Failed { ItemKind::JobFailed } else { ItemKind::JobCompleted };
        Self::new(kind, id, label, Some(finished_at))
    }
}

type Rows<T> = Option<Query<Vec<T>>>;
type Sources = (Rows<Overdue>, Rows<Held>, Option<Findings>, Rows<Ended>, Query<Vec<(String, String)>>);

pub struct Inbox {
    /// In order.
    pub items: Vec<Item>,
    /// The ids of the caller's marks that are for none of them.
    pub spare_marks: Vec<String>,
}

impl Inbox {
    pub fn queries(cx: Context, topics: &[Topic]) -> Sources {
        let (workspace, today) = (cx.workspace, cx.today());
        let overdue = sql!(format!(
            "SELECT json_array(id, kind, doc ->> 'number', json({}), due, amount,
               (SELECT count(value ->> 'undone_on') FROM json_each(doc, '$.settlements')))",
            record::CONTACT_NAME
        ))
        .then(documents::unpaid(workspace).and([sql!("due < ?", today)]));
        let held = sql!(
            "SELECT json_array(job_id, (SELECT doc ->> 'name' FROM records WHERE workspace_id = ? AND id = ledger_id),
               count(*), max(date), max(position))",
            workspace
        )
        .then(imports::held(workspace, Span::EVER))
        .then(sql!("GROUP BY job_id"));
        let ended = sql!("SELECT json_array(id, status, doc ->> 'label', doc ->> 'finished_at')")
            .then(record::among(workspace, "records_in_order", &[Kind::Job]))
            .and([sql!("sort >= ? AND status IN ('completed', 'failed')", iso(cx.now - NOTIFIED_FOR))]);
        let marks = sql!(
            "SELECT json_array(item_id, edition) FROM read_marks WHERE workspace_id = ? AND user_id = ?",
            workspace,
            &cx.caller.user_id
        );
        let has = |topic| topics.contains(&topic);
        (
            has(Topic::Overdue).then(|| overdue.all()),
            has(Topic::HeldRows).then(|| held.all()),
            has(Topic::Anomalies).then(|| Findings::recent(workspace, today)),
            has(Topic::Jobs).then(|| ended.all()),
            marks.all(),
        )
    }

    pub fn of((overdue, held, found, ended, marks): <Sources as Queries>::Output) -> Self {
        let mut marks: HashMap<_, _> = marks.into_iter().collect();
        let mut items: Vec<_> = (overdue.into_iter().flatten().map(Item::from))
            .chain(held.into_iter().flatten().map(Item::from))
            .chain(found.into_iter().flat_map(|found| found.open).map(Item::from))
            .chain(ended.into_iter().flatten().map(Item::from))
            .map(|item| Item {
                unread: marks.remove(&item.id).is_none_or(|read| read < item.edition),
                ..item
            })
            .collect();
        items.sort_by_cached_key(|item| Reverse(item.place()));
        Self { items, spare_marks: marks.into_keys().collect() }
    }
}
