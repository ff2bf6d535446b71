use futures_util::try_join;

use super::health::{Lapse, With};
use super::{available, claimed, first, next_steps};
use crate::access::approvals::{self, Answer, Approval, Requester};
use crate::kernel::oversight::Rule;
use crate::kernel::prelude::*;
use crate::plan::claims::Worker;
use crate::plan::projects::{CountedProject, ListProjects};
use crate::plan::store;
use crate::plan::task::{Brief, Holder, Task};
use crate::plan::views::{ListToday, Today};

const LENGTH: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct AgentBrief {
    /// Your own name, if agents share this key
    worker: Option<Worker>,
    at: Option<Instant>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Briefing {
    #[serde(flatten)]
    pub(super) day: Today,
    at: Millis,
    caller: Requester,
    pub(super) agents_paused: bool,
    pub(super) paused_reason: Option<String>,
    policies: Vec<OwnPolicy>,
    claims: Claims,
    pub(super) approvals: Requests,
    pub(super) ready: Items<Brief>,
    projects: Items<CountedProject>,
    next_steps: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Items<T> {
    pub count: usize,
    pub items: Vec<T>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct OwnPolicy {
    tool: String,
    rule: Rule,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct Claims {
    active: Items<With<Claim>>,
    expired: Items<With<Claim>>,
}

#[derive(Serialize, JsonSchema)]
struct Claim {
    #[serde(flatten)]
    held: Lapse,
    mine: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Requests {
    pending: Items<Request>,
    pub decided: Items<Request>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    pub id: String,
    pub action: String,
    task_id: Option<String>,
    #[serde(rename = "ref")]
    number: Option<i64>,
    expires_at: Millis,
    requested_by: Option<String>,
    mine: bool,
    pub decision: Option<Answer>,
}

fn items<T, U>(page: Page<T>, show: impl Fn(T) -> U) -> Items<U> {
    Items { count: page.total, items: page.items.into_iter().map(show).collect() }
}

/// Each with whether the caller made it.
fn requests(cx: Context, which: Sql, order: &'static str) -> Query<Page<(Approval, u8)>> {
    let from = approvals::within(cx).and([which]);
    let rows = sql!("SELECT json_array(json(doc), credential_id IS ?)", cx.caller.credential_id())
        .then(from.clone());
    rows.then(sql!(order)).limit(LENGTH).page(sql!("SELECT count(*)").then(from))
}

fn request((approval, mine): (Approval, u8)) -> Request {
    let Approval { id, action, task_id, number, expires_at, requested_by, decision, .. } = approval;
    let decision = decision.map(|decision| decision.answer);
    Request {
        id,
        action,
        task_id,
        number,
        expires_at,
        requested_by: requested_by.name,
        mine: mine == 1,
        decision,
    }
}

impl ReadTool for AgentBrief {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "agent_brief",
        "Agent brief",
        "Call this first when you work through tasks: today, your claims and requests, what is ready, and what to do next.",
    );
    type Output = Briefing;

    async fn run(self, cx: Context<'_>) -> Result<Briefing> {
        let cx = cx.at(self.at);
        let (caller, holder) = (cx.caller, Holder::of(cx.caller, self.worker));
        let is_mine = store::held_by(holder.as_ref());
        let is_free = sql!("coalesce(claim_expires_at, 0) <= ? OR", cx.now).then(is_mine.clone());
        let own = sql!("credential_id IS ?", caller.credential_id());
        let shared = (
            claimed(cx, true, LENGTH),
            claimed(cx, false, LENGTH),
            requests(cx, approvals::pending(cx.now), "ORDER BY expires_at, id"),
            requests(
                cx,
                sql!("decided_at > ?", cx.now - DAY).and([own.clone()]),
                "ORDER BY decided_at DESC, id DESC",
            ),
            available(cx, is_free, LENGTH),
        );
        // The caller's own are read apart, since other agents' may fill the lists above.
        let own_claims = store::by_index("tasks_claimed", cx.workspace).and([
            sql!("claim_expires_at IS NOT NULL"),
            sql!(store::OPEN),
            is_mine,
        ]);
        let personal = (
            first(own_claims, "claim_expires_at DESC", LENGTH),
            requests(cx, approvals::pending(cx.now).and([own]), "ORDER BY expires_at, id"),
        );
        let loading = cx.together(async |cx| {
            try_join!(
                ListToday::default().run(cx),
                ListProjects::default().run(cx),
                cx.load((shared, personal))
            )
        });
        let (day, projects, ((active, expired, pending, decided, ready), (own_claims, own_pending))) =
            loading.await?;

        let claim = |task: Task| {
            let mine = task.claimed_by.as_ref().is_some_and(|other| other.is(holder.as_ref()));
            With { task: task.brief(), more: Claim { held: Lapse::of(&task), mine } }
        };
        let policies = caller
            .policies
            .iter()
            .filter(|policy| Some(policy.credential_id.as_str()) == caller.credential_id());
        let briefing = Briefing {
            day,
            at: cx.now,
            caller: Requester { actor: caller.actor, name: caller.name().map(Into::into) },
            agents_paused: caller.pause.is_some(),
            paused_reason: caller.pause.clone().and_then(|pause| pause.reason),
            policies: policies
                .map(|policy| OwnPolicy { tool: policy.tool.clone(), rule: policy.rule })
                .collect(),
            claims: Claims { active: items(active, claim), expired: items(expired, claim) },
            approvals: Requests { pending: items(pending, request), decided: items(decided, request) },
            ready: items(ready, |task| task.brief()),
            projects: Items {
                count: projects.result.len(),
                items: projects.result.into_iter().take(LENGTH).collect(),
            },
            next_steps: Vec::new(),
        };
        let own_pending = items(own_pending, request).items;
        Ok(Briefing {
            next_steps: next_steps::advise(&briefing, &own_claims.items, &own_pending, cx.now),
            ..briefing
        })
    }
}
