//! `search` and `fetch`, in the shapes that ChatGPT's research features require.

use futures_util::join;
use serde_json::{Value, json};

use crate::books::record::Kind;
use crate::books::search::{Found, Matches};
use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::plan::reference::TaskRef;
use crate::plan::store;
use crate::plan::task::{Brief, Task};
use crate::plan::views::{GetTask, TaskDetail};

const MOST_RESULTS: usize = 50;
const MOST_WORDS: usize = 30;
const TASK: &str = "task:";

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    query: Trimmed<1, 500>,
}

#[derive(Serialize, JsonSchema)]
pub struct Results {
    results: Vec<Citation>,
}

#[derive(Serialize, JsonSchema)]
struct Citation {
    id: String,
    title: String,
    url: String,
}

impl Citation {
    fn of(task: &Brief, cx: Context) -> Self {
        Self {
            id: format!("{TASK}{}", task.id),
            title: format!("#{} {}", task.number, task.title),
            url: format!("{}/tasks/{}", cx.base_url, task.number),
        }
    }

    fn in_books(found: &Found, cx: Context) -> Result<Self> {
        let several = cx
            .caller
            .businesses
            .iter()
            .find(|it| it.id == found.business_id)
            .filter(|_| cx.caller.businesses.len() > 1);
        let place = several.map(|business| format!(", in {}", business.name)).unwrap_or_default();
        let id = format!("{}:{}", found.kind.as_str(), found.id);
        Ok(Self { id, title: found.title(cx.caller)? + &place, url: found.url(cx.base_url) })
    }
}

/// Those that the caller may read.
fn businesses(cx: Context<'_>) -> Vec<&str> {
    cx.caller.businesses.iter().filter(|_| cx.caller.has(Scope::BooksRead)).map(|it| it.id.as_str()).collect()
}

impl ReadTool for Search {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "search",
        "Search",
        "Finds up to 50 tasks, and 50 records in the books, that mention every word of the query. fetch reads one.",
 ).across();
    type Output = Results;

    async fn run(self, cx: Context<'_>) -> Result<Results> {
        let words = distinct(self.query.split_whitespace());
        if words.len() > MOST_WORDS {
            return Err(Error::invalid(format!("`query` must have at most {MOST_WORDS} words.")));
        }
        let conditions = match TaskRef::from_text(&self.query) {
            Some(task @ TaskRef::Number(_)) => vec![task.condition()?],
            _ => words.into_iter().map(store::mentions).collect(),
        };
        let matching = store::within(cx.workspace).and([sql!("place <> 'trash'")]).and(conditions);
        let newest = sql!(format!("SELECT {}", store::LEAN))
            .then(matching)
            .then(sql!("ORDER BY ref DESC"))
            .limit(MOST_RESULTS);
        let businesses = businesses(cx);
        let records =
            (!businesses.is_empty()).then(|| Matches::of(&businesses, &self.query, &[]).best(MOST_RESULTS));
        let (tasks, records) =
            cx.load((cx.caller.has(Scope::PlanRead).then(|| newest.all::<Brief>()), records)).await?;
        let tasks = tasks.iter().flatten().map(|task| Ok(Citation::of(task, cx)));
        let records = records.iter().flatten().map(|(_, found)| Citation::in_books(found, cx));
        Ok(Results { results: tasks.chain(records).collect::<Result<_>>()? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Fetch {
    /// An id from search
    id: Trimmed<1, 200>,
}

#[derive(Serialize, JsonSchema)]
pub struct Document {
    #[serde(flatten)]
    citation: Citation,
    text: String,
    #[schemars(with = "serde_json::Map<String, Value>")]
    metadata: Value,
}

impl ReadTool for Fetch {
    const ABOUT: About =
        About::new(Scope::PlanRead, "fetch", "Fetch", "One result of search in full, as text.").across();
    type Output = Document;

    async fn run(self, cx: Context<'_>) -> Result<Document> {
        let (prefix, bare) = self.id.split_once(':').unwrap_or(("", &self.id));
        let is_of_books = Kind::ALL.iter().any(|kind| kind.as_str() == prefix);
        if is_of_books || !cx.caller.has(Scope::PlanRead) {
            return from_books(cx, bare).await;
        }
        // A bare id may be either half's.
        if ids::parse(&self.id).is_some() && !businesses(cx).is_empty() {
            let (record, task) =
                cx.together(async |cx| join!(from_books(cx, bare), from_plan(cx, &self.id))).await;
            return task.or(record);
        }
        from_plan(cx, &self.id).await
    }
}

async fn from_plan(cx: Context<'_>, id: &str) -> Result<Document> {
    let task_id = TaskRef::from_text(id.strip_prefix(TASK).unwrap_or(id)).ok_or_else(|| {
        Error::invalid(format!("`id` must be an id that search gave; got {:?}.", excerpt(id)))
    })?;

    let detail: TaskDetail = GetTask { task_id, at: None }.load(cx).await?;
    let Task { number, status, due_date, .. } = detail.task;
    Ok(Document {
        citation: Citation::of(&detail.task.brief(), cx),
        metadata: json!({ "type": "task", "ref": number, "status": status, "dueDate": due_date }),
        text: describe(detail),
    })
}

async fn from_books(cx: Context<'_>, id: &str) -> Result<Document> {
    let found = cx.load(Found::by_id(&businesses(cx), &ids::parse(id).unwrap_or_default())).await?;
    let found = found.ok_or_else(|| Error::not_found("No record that you can read has that id."))?;
    let citation = Citation::in_books(&found, cx)?;
    Ok(Document {
        text: format!("{}\n\nAmounts are in minor units.\n{:#}", citation.title, found.doc),
        metadata: json!({ "type": found.kind, "id": found.id, "business_id": found.business_id }),
        citation,
    })
}

fn describe(TaskDetail { task, history, subtasks, .. }: TaskDetail) -> String {
    fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> Option<String> {
        Some(items.into_iter().map(|item| format!("\n- {}", line(item))).collect::<String>())
            .filter(|all| !all.is_empty())
    }
    let comments =
        history.iter().filter_map(|entry| Some((entry, entry.after.as_ref()?.get("text")?.as_str()?)));
    let fields = [
        ("Status", Some(format!("{}, in the {}", task.status.as_str(), task.place().as_str()))),
        (
            "Due",
            task.due_date.map(|day| task.due_time.map_or(day.to_string(), |time| format!("{day} {time}"))),
        ),
        ("Repeats", task.rrule),
        ("Priority", task.priority.map(|priority| priority.as_str().into())),
        ("Labels", (!task.labels.is_empty()).then(|| task.labels.join(", "))),
        ("Blocked", task.blocked_reason),
        ("Next step", task.resume_note),
        ("Note", task.note),
        ("Plan", task.plan),
        (
            "Acceptance criteria",
            lines(task.acceptance.iter().flatten(), |it| {
                format!("[{}] {}", if it.met { 'x' } else { ' ' }, it.text)
            }),
        ),
        (
            "Checklist",
            lines(task.checklist.iter().flatten(), |item| {
                format!("[{}] {}", if item.done { 'x' } else { ' ' }, item.title)
            }),
        ),
        (
            "Subtasks",
            lines(subtasks, |subtask| {
                format!("#{} {} ({})", subtask.number, subtask.title, subtask.status.as_str())
            }),
        ),
        ("Links", lines(task.links, |link| link.url)),
        ("Outcome", task.proof.and_then(|proof| proof.summary)),
        ("Comments", lines(comments, |(entry, text)| format!("{} at {}: {text}", entry.by, iso(entry.at)))),
    ];
    let given = fields.into_iter().filter_map(|(name, value)| Some(format!("\n{name}: {}", value?)));
    format!("#{} {}\n{}", task.number, task.title, given.collect::<String>())
}
