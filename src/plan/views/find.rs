//! `list_all`: search, filters and paging.

use super::{Shown, View, select, show};
use crate::kernel::cursor;
use crate::kernel::prelude::*;
use crate::plan::fields::Labels;
use crate::plan::projects::{ProjectFilter, ProjectRef};
use crate::plan::reference::TaskRef;
use crate::plan::store;
use crate::plan::task::{Place, Priority, Status, Task};

/// The most tasks returned when no `limit` is given.
const MOST_UNPAGED: usize = 2000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListAll {
    /// Lets the console look in the archive alone, or in the trash.
    #[serde(skip)]
    pub only_in: Option<&'static [Place]>,
    /// Text in the title, note, resume note or a label
    query: Option<Trimmed<0, 200>>,
    status: Option<List<Status, 10>>,
    /// Must have all
    labels: Option<Labels>,
    priority: Option<Priority>,
    project_id: Option<ProjectRef>,
    /// Only this task's subtasks
    parent_id: Option<TaskRef>,
    /// Exclusive. YYYY-MM-DD, today or tomorrow
    due_before: Option<DayArgument>,
    /// Exclusive
    due_after: Option<DayArgument>,
    overdue: Option<bool>,
    /// Not done, not blocked and waiting for nothing
    ready: Option<bool>,
    /// Only proposals
    proposed: Option<bool>,
    /// Default true
    include_done: Option<bool>,
    include_archived: Option<bool>,
    view: Option<View>,
    limit: Option<Whole<1, 200>>,
    /// An earlier nextCursor, with the same filters
    cursor: Option<Text<1, 200>>,
    at: Option<Instant>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    pub result: Vec<Shown>,
    pub total: usize,
    pub next_cursor: Option<String>,
    #[serde(skip)]
    is_paged: bool,
}

impl ListAll {
    fn places(&self) -> &'static [Place] {
        self.only_in.unwrap_or(match (self.proposed == Some(true), self.include_archived == Some(true)) {
            (false, false) => &[Place::Plan],
            (false, true) => &[Place::Plan, Place::Archive],
            (true, false) => &[Place::Inbox],
            (true, true) => &[Place::Inbox, Place::InboxArchive],
        })
    }

    fn statuses(&self) -> Vec<Status> {
        let wanted = |status: &Status| match self.status.as_ref().filter(|given| !given.0.is_empty()) {
            Some(given) => given.0.contains(status),
            None => *status != Status::Done || self.include_done != Some(false),
        };
        Status::ALL.iter().copied().filter(wanted).collect()
    }

    /// The conditions that `task_counts` cannot answer.
    fn fine(&self, workspace: &str, today: Day) -> Result<Vec<Sql>> {
        let either = |wanted: bool, condition: Sql| {
            if wanted { condition } else { sql!("NOT (").then(condition).then(sql!(")")) }
        };
        let parent = self.parent_id.as_ref().map(|parent| parent.select_id(workspace)).transpose()?;
        let conditions = [
            parent.map(|parent| sql!("parent_id = (").then(parent).then(sql!(")"))),
            self.priority.map(|priority| sql!("priority = ?", priority.as_str())),
            self.due_before.map(|day| store::due_before(day.resolve(today))),
            self.due_after.map(|day| store::due_after(day.resolve(today))),
            self.overdue.map(|wanted| either(wanted, store::overdue(today))),
            self.query.as_deref().filter(|text| !text.is_empty()).map(store::mentions),
            self.ready.map(|wanted| either(wanted, store::ready())),
        ];
        let labels = self.labels.iter().flat_map(|labels| &labels.0);
        Ok(labels.map(|label| store::has_label(label)).chain(conditions.into_iter().flatten()).collect())
    }

    /// The filters as given, so that a cursor outlasts midnight.
    fn identity(&self, workspace: &str) -> String {
        let Self { query, status, labels, priority, project_id, parent_id, due_before, due_after, .. } = self;
        // A default counts the same whether it is given or left out.
        let labels = labels.as_ref().filter(|labels| !labels.0.is_empty());
        let switches = [self.proposed, self.include_done.map(|is_in| !is_in), self.include_archived];
        let flags = (self.overdue, self.ready, switches.map(|is_on| is_on == Some(true)));
        format!(
            "{:?}",
            (workspace, query, status, labels, priority, project_id, parent_id, due_before, due_after, flags)
        )
    }
}

impl ReadTool for ListAll {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "list_all",
        "Find tasks",
        "Searches and filters tasks, undated ones first and then by due day. All filters must hold. \
         Pass limit, and view \"brief\" unless you need every field.",
    );
    type Output = Found;

    async fn run(self, cx: Context<'_>) -> Result<Found> {
        let (workspace, today) = (cx.workspace, cx.at(self.at).today());
        let identity = self.identity(workspace);
        let after = self.cursor.as_deref().map(|given| cursor::decode(given, &identity)).transpose()?;
        let project = ProjectFilter { project: self.project_id.as_ref(), workspace };
        let (statuses, fine) = (self.statuses(), self.fine(workspace, today)?);
        let shelves = store::among(self.places(), &statuses);
        let is_filtered = !fine.is_empty();
        let total = match is_filtered {
            false => store::counted(workspace).and(project.condition()).and([shelves]),
            true => sql!("SELECT count(*) FROM matching WHERE").then(shelves),
        };
        let from = if self.parent_id.is_some() {
            store::by_index("tasks_by_parent", workspace)
        } else {
            store::within(workspace)
        };
        let matching = select(self.view, Some(today))
            .then(sql!(", place, status, schedule"))
            .then(from.and(project.condition()).and(fine));

        // The index holds each status in order, so merging them reads no more than the page.
        let run = |status: &Status| {
            sql!("SELECT doc, schedule FROM matching WHERE")
                .then(store::among(self.places(), &[*status]))
                .and(after.as_ref().map(|key| sql!("schedule > ?", key)))
        };
        let limit = self.limit.map_or(MOST_UNPAGED, Whole::size);
        let merged = Sql::union(statuses.iter().map(run)).then(sql!("ORDER BY schedule")).limit(limit + 1);
        let rows = if self.limit.is_some() {
            sql!("SELECT doc FROM").then(merged.nested())
        } else {
            store::as_many_as_fit(merged)
        };
        let page = match is_filtered && after.is_none() {
            true => rows.first_stored_page::<Task>(limit, total),
            false => rows.stored_page(total),
        };
        let page = page.with("matching", matching);
        let parent = self.parent_id.as_ref().map(|parent| parent.select_id(workspace)).transpose()?;
        let (Page { items, total }, has_parent) = project.load(cx, (page, parent.map(Sql::exists))).await?;
        TaskRef::confirm_filter(self.parent_id.as_ref(), has_parent)?;

        let has_more = items.len() > limit || items.iter().any(Option::is_none);
        if has_more && self.limit.is_none() {
            return Err(Error::invalid(format!(
                "{total} tasks match, which is more than one answer holds ({MOST_UNPAGED}, or 4 MB). \
                 Give a `limit` of 1 to 200 and page with `cursor`."
            )));
        }
        let items: Vec<_> = items.into_iter().flatten().take(limit).collect();
        let last = items.last().filter(|_| has_more).map(Stored::read).transpose()?;
        Ok(Found {
            next_cursor: last.map(|last| cursor::encode(&store::schedule(&last), &identity)),
            result: show(items, self.view),
            total,
            is_paged: self.limit.is_some() || self.cursor.is_some(),
        })
    }

    fn text(found: &Found) -> Result<Option<String>> {
        Ok((!found.is_paged).then(|| serde_json::to_string(&found.result)).transpose()?)
    }
}
