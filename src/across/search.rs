//! `search` and `fetch`, in the shapes that ChatGPT's research features require.

use serde_json::{Value, json};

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
}

impl ReadTool for Search {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "search",
        "Search",
        "Finds the newest 50 tasks that mention every word of the query. fetch reads one. To filter, use list_all.",
    );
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
        let tasks: Vec<Brief> = cx.load(newest.all()).await?;
        Ok(Results { results: tasks.iter().map(|task| Citation::of(task, cx)).collect() })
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
        About::new(Scope::PlanRead, "fetch", "Fetch", "One result of search in full, as text.");
    type Output = Document;

    async fn run(self, cx: Context<'_>) -> Result<Document> {
        let task_id =
            TaskRef::from_text(self.id.strip_prefix(TASK).unwrap_or(&self.id)).ok_or_else(|| {
                Error::invalid(format!("`id` must be an id that search gave; got {:?}.", excerpt(&self.id)))
            })?;
        let detail: TaskDetail = GetTask { task_id, at: None }.load(cx).await?;
        let Task { number, status, due_date, .. } = detail.task;
        Ok(Document {
            citation: Citation::of(&detail.task.brief(), cx),
            metadata: json!({ "type": "task", "ref": number, "status": status, "dueDate": due_date }),
            text: describe(detail),
        })
    }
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
