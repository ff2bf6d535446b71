use super::{DUE_ORDER, claimed, entangled, first, first_with, open};
use crate::access::approvals;
use crate::kernel::prelude::*;
use crate::plan::store::{self, LEAN, OPEN, UNFINISHED_DEPENDENCIES};
use crate::plan::task::{Brief, Place, Status, Task};

const LENGTH: usize = 20;

/// A task's creation time and id, as they stand in `schedule`.
const BY_CREATION: &str = "substr(schedule, 18)";

#[derive(Deserialize, JsonSchema)]
pub struct PlanHealth {
    at: Option<Instant>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    at: Millis,
    date: Day,
    timezone: Zone,
    agents_paused: bool,
    pub proposals: Count,
    pub oldest_open: Option<With<Age>>,
    pub overdue: Section<Brief>,
    pub due_today: Section<Brief>,
    pub in_progress: Section<With<Progress>>,
    pub expired_claims: Section<With<Lapse>>,
    pub blocked: Section<With<Reasons>>,
    pub awaiting_approval: Awaiting,
    pub completed_today: Completions,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Count {
    pub count: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Section<T> {
    pub count: usize,
    pub tasks: Vec<T>,
}

/// A `Brief`, and what a section adds to it.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct With<T> {
    #[serde(flatten)]
    pub task: Brief,
    #[serde(flatten)]
    pub more: T,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Age {
    created_at: Millis,
    pub age_days: i64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    is_now: bool,
    pub working_by: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Lapse {
    pub claimed_by: String,
    pub claim_expires_at: Millis,
}

impl Lapse {
    pub(super) fn of(task: &Task) -> Self {
        let claimed_by = task.claimed_by.as_ref().map(|holder| holder.name.clone()).unwrap_or_default();
        Self { claimed_by, claim_expires_at: task.claim_expires_at.unwrap_or_default() }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Reasons {
    pub reasons: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Requests {
    pub approvals: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Proven {
    pub proof: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub struct Awaiting {
    #[serde(flatten)]
    pub section: Section<With<Requests>>,
    pub pending_approvals: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub struct Completions {
    #[serde(flatten)]
    pub section: Section<With<Proven>>,
    with_proof: usize,
    pub without_proof: usize,
}

fn section<T, U>(page: Page<T>, show: impl Fn(T) -> U) -> Section<U> {
    Section { count: page.total, tasks: page.items.into_iter().map(show).collect() }
}

fn with<T>(task: &Task, more: T) -> With<T> {
    With { task: task.brief(), more }
}

fn count(from: Sql) -> Query<usize> {
    sql!("SELECT json_quote(count(*))").then(from).one()
}

impl ReadTool for PlanHealth {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "plan_health",
        "Plan health",
        "What needs attention: overdue, blocked and waiting tasks, lapsed claims, and work finished without proof.",
    );
    type Output = Health;

    async fn run(self, cx: Context<'_>) -> Result<Health> {
        const HAS_PROOF: &str = r#"coalesce(doc -> 'proof' <> '{"links":[],"checks":[]}', false)"#;
        let cx = cx.at(self.at);
        let (now, today, workspace) = (cx.now, cx.today(), cx.workspace);
        let listed = |which: Sql| first(open(cx).and([which]), DUE_ORDER, LENGTH);
        let doing = store::within(workspace).and([store::among(&[Place::Plan], &[Status::Doing])]);
        let tasks = (
            listed(store::due_before(today)),
            listed(store::due_on(today)),
            first(doing, DUE_ORDER, LENGTH),
            claimed(cx, false, LENGTH),
            sql!(format!("SELECT {LEAN} FROM tasks WHERE rowid = (SELECT rowid"))
                .then(open(cx))
                .then(sql!(format!("ORDER BY {BY_CREATION} LIMIT 1)")))
                .optional::<Task>(),
        );
        let blocked = first_with::<(Task, Vec<(i64, String)>)>(
            format!(
                "json_array({LEAN}, json((SELECT json_group_array(json_array(ref, doc -> 'title')) {UNFINISHED_DEPENDENCIES})))"
            ),
            entangled(cx).and([sql!(format!(
                "is_blocked OR (depends_on IS NOT NULL AND EXISTS (SELECT 1 {UNFINISHED_DEPENDENCIES}))"
            ))]),
            BY_CREATION,
            LENGTH,
        );
        let pending = approvals::within(cx).and([approvals::pending(now)]);
        let asked_about = sql!("id IN (SELECT subject_id").then(pending.clone()).then(sql!(")"));
        let awaiting = first(
            store::within(workspace).and([asked_about, sql!(format!("({OPEN}) IS TRUE"))]),
            BY_CREATION,
            LENGTH,
        );
        let done = store::within(workspace).and([store::done_on(today, cx.caller.timezone)]);
        let completed = first_with::<(Task, u8)>(
            format!("json_array({LEAN}, {HAS_PROOF})"),
            done.clone(),
            "completed_at DESC, ref DESC",
            LENGTH,
        );
        let counts = (
            sql!("SELECT json_quote(subject_id)").then(pending).all::<Option<String>>(),
            count(done.and([sql!(HAS_PROOF)])),
            sql!("SELECT json_quote(").then(super::proposals(cx).nested()).then(sql!(")")).one(),
        );
        let (
            (overdue, due_today, doing, lapsed, oldest),
            blocked,
            awaiting,
            completed,
            (requests, with_proof, proposals),
        ) = cx.load((tasks, blocked, awaiting, completed, counts)).await?;

        Ok(Health {
            at: now,
            date: today,
            timezone: cx.caller.timezone,
            agents_paused: cx.caller.pause.is_some(),
            proposals: Count { count: proposals },
            oldest_open: oldest.map(|task| {
                with(
                    &task,
                    Age { created_at: task.created_at, age_days: (now - task.created_at).max(0) / DAY },
                )
            }),
            overdue: section(overdue, |task| task.brief()),
            due_today: section(due_today, |task| task.brief()),
            in_progress: section(doing, |task| {
                let working_by = task.live_claim(now).map(|holder| format!("agent: {}", holder.name));
                with(&task, Progress { is_now: task.is_now, working_by })
            }),
            expired_claims: section(lapsed, |task| with(&task, Lapse::of(&task))),
            blocked: section(blocked, |(task, awaited)| {
                let waits =
                    awaited.into_iter().map(|(number, title)| format!("waiting for #{number} {title}"));
                with(
                    &task,
                    Reasons { reasons: task.blocked_reason.clone().into_iter().chain(waits).collect() },
                )
            }),
            awaiting_approval: Awaiting {
                pending_approvals: requests.len(),
                section: section(awaiting, |task| {
                    with(
                        &task,
                        Requests {
                            approvals: requests.iter().flatten().filter(|id| **id == task.id).count(),
                        },
                    )
                }),
            },
            completed_today: Completions {
                with_proof,
                without_proof: completed.total - with_proof,
                section: section(completed, |(task, proof)| with(&task, Proven { proof: proof == 1 })),
            },
        })
    }
}
