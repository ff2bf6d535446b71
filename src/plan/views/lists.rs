//! The views without paging: Today, the board and the trash.

use std::collections::BTreeMap;

use super::{MOST_LISTED, Shown, Truncation, View, select, show};
use crate::kernel::prelude::*;
use crate::plan::projects::{ProjectFilter, ProjectRef};
use crate::plan::store::{self, OPEN};
use crate::plan::task::{Place, Status, Task};

pub const CARD: &str = "ui://daybook/plan.html";

const BY_SCHEDULE: &str = "ORDER BY schedule";
const LAST_DONE_FIRST: &str = "ORDER BY completed_at DESC, ref DESC";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListToday {
    /// The console's shorter limit on each list.
    #[serde(skip)]
    pub most: Option<usize>,
    project_id: Option<ProjectRef>,
    view: Option<View>,
    at: Option<Instant>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Today {
    pub date: Day,
    pub timezone: Zone,
    pub now: Option<Shown>,
    pub overdue: Vec<Shown>,
    pub today: Vec<Shown>,
    pub done_today: Vec<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truncated: Option<BTreeMap<String, usize>>,
}

impl ReadTool for ListToday {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "list_today",
        "Today",
        "The day at a glance: today's date, the now task, and what is overdue, due today and done today.",
    )
    .with_card(CARD);
    type Output = Today;

    async fn run(self, cx: Context<'_>) -> Result<Today> {
        let (date, timezone) = (cx.at(self.at).today(), cx.caller.timezone);
        let filter = ProjectFilter { project: self.project_id.as_ref(), workspace: cx.workspace };
        let tasks =
            |which: &'static str| store::within(cx.workspace).and(filter.condition()).and([sql!(which)]);
        let first = |tasks, order| {
            Truncation::query(select(self.view, None), tasks, order, self.most.unwrap_or(MOST_LISTED))
        };
        let queries = (
            select(self.view, None).then(tasks("is_now = 1")).optional(),
            first(tasks(OPEN).and([store::due_before(date)]), BY_SCHEDULE),
            first(tasks(OPEN).and([store::due_on(date)]), BY_SCHEDULE),
            first(
                store::within(cx.workspace).and(filter.condition()).and([store::done_on(date, timezone)]),
                LAST_DONE_FIRST,
            ),
        );
        let (now, overdue, today, done_today) = filter.load(cx, queries).await?;
        let mut cuts = Truncation::default();
        let mut list = |name, page| show(cuts.note(name, page), self.view);
        Ok(Today {
            date,
            timezone,
            now: now.map(|task| Shown { task, view: self.view }),
            overdue: list("overdue", overdue),
            today: list("today", today),
            done_today: list("doneToday", done_today),
            truncated: cuts.finish(),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    /// The console's shorter limit on each column.
    #[serde(skip)]
    pub most: Option<usize>,
    /// How many done tasks to show, 0 to 500. Default 50
    done_limit: Option<f64>,
    project_id: Option<ProjectRef>,
    view: Option<View>,
    at: Option<Instant>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Columns {
    pub todo: Vec<Shown>,
    pub doing: Vec<Shown>,
    pub done: Vec<Shown>,
    pub truncated: Option<BTreeMap<String, usize>>,
}

impl ReadTool for Board {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "board",
        "Board",
        "The plan in three columns: todo, doing and lately done.",
    )
    .with_card(CARD);
    type Output = Columns;

    async fn run(self, cx: Context<'_>) -> Result<Columns> {
        let today = cx.at(self.at).today();
        let filter = ProjectFilter { project: self.project_id.as_ref(), workspace: cx.workspace };
        let column = |status: Status, order: &'static str, limit: usize| {
            let which = [store::among(&[Place::Plan], &[status])].into_iter().chain(filter.condition());
            let record = select(self.view, Some(today).filter(|_| status != Status::Done));
            let first = record.then(store::within(cx.workspace).and(which.clone())).then(sql!(order));
            store::as_many_as_fit(first.limit(limit)).stored_page(store::counted(cx.workspace).and(which))
        };
        let done_limit = self.done_limit.map_or(50, |limit| (limit as usize).min(MOST_LISTED));
        let queries = (
            column(Status::Todo, BY_SCHEDULE, self.most.unwrap_or(MOST_LISTED)),
            column(Status::Doing, BY_SCHEDULE, self.most.unwrap_or(MOST_LISTED)),
            column(Status::Done, LAST_DONE_FIRST, done_limit),
        );
        let (todo, doing, done) = filter.load(cx, queries).await?;
        let mut cuts = Truncation::default();
        let (todo, doing) = (cuts.note("todo", todo), cuts.note("doing", doing));
        // Fewer done tasks are what was asked for, so that alone does not count as a cut.
        let is_as_asked = done_limit < MOST_LISTED && done.items.iter().all(Option::is_some);
        let done = cuts.note("done", Page { total: if is_as_asked { 0 } else { done.total }, ..done });
        let [todo, doing, done] = [todo, doing, done].map(|tasks| show(tasks, self.view));
        Ok(Columns { todo, doing, done, truncated: cuts.finish() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListTrash {}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Trash {
    pub result: Vec<Stored<Task>>,
    pub truncated: Option<BTreeMap<String, usize>>,
}

impl ReadTool for ListTrash {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "list_trash",
        "Trash",
        "Trashed tasks, latest first. Each is kept for 30 days.",
    );
    type Output = Trash;

    async fn run(self, cx: Context<'_>) -> Result<Trash> {
        let trashed = store::within(cx.workspace).and([sql!("place = 'trash'")]);
        let page = cx
            .load(Truncation::query(
                select(None, None),
                trashed,
                "ORDER BY deleted_at DESC, ref DESC",
                MOST_LISTED,
            ))
            .await?;
        let mut cuts = Truncation::default();
        Ok(Trash { result: cuts.note("result", page), truncated: cuts.finish() })
    }

    fn text(trash: &Trash) -> Result<Option<String>> {
        Ok(trash.truncated.is_none().then(|| serde_json::to_string(&trash.result)).transpose()?)
    }
}
