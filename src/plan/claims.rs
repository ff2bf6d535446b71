//! Claims: an agent's time-limited hold on a task, so that others leave it alone.

use super::draft::Draft;
use super::fields::{Labels, ShortText};
use super::needs::Needs;
use super::projects::{ProjectFilter, ProjectRef};
use super::reference::TaskRef;
use super::store::{self, OPEN};
use super::task::{Holder, Status, Task};
use super::tasks::TaskChange;
use crate::access::approvals;
use crate::kernel::caller::Via;
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;

pub type Worker = Trimmed<1, 50>;
type Minutes = Whole<1, 1440>;

const DEFAULT_LENGTH: Millis = 2 * HOUR;

/// How long `claim_next` keeps from handing a holder a task that it gave up.
const AVOIDED_FOR: Millis = DAY;

impl Holder {
    /// `None` for the console, which cannot hold a claim.
    pub fn of(caller: &Caller, worker: Option<Worker>) -> Option<Self> {
        let credential = caller.credential.clone()?;
        let id = |via| (credential.via == via).then(|| credential.id.clone());
        Some(Self {
            key_id: id(Via::Key),
            connection_id: id(Via::Connection),
            name: credential.name,
            worker: worker.map(Into::into),
        })
    }

    pub fn credential_id(&self) -> Option<&str> {
        self.key_id.as_deref().or(self.connection_id.as_deref())
    }

    /// One text for the credential and the worker.
    pub(super) fn identity(&self) -> String {
        format!("{} {}", self.credential_id().unwrap_or_default(), self.worker.as_deref().unwrap_or_default())
    }

    pub fn is(&self, other: Option<&Self>) -> bool {
        other.is_some_and(|other| other.identity() == self.identity())
    }

    /// The name, with any worker.
    pub fn title(&self) -> String {
        self.worker.as_ref().map_or(self.name.clone(), |worker| format!("{} ({worker})", self.name))
    }
}

impl Task {
    pub fn live_claim(&self, now: Millis) -> Option<&Holder> {
        self.claimed_by.as_ref().filter(|_| self.claim_expires_at.is_some_and(|expiry| expiry > now))
    }

    /// Refuses while a holder that is not `is_own` has a live claim.
    fn refuse_rival(&self, now: Millis, is_own: impl Fn(&Holder) -> bool) -> Result<()> {
        let Some(rival) = self.live_claim(now).filter(|holder| !is_own(holder)) else { return Ok(()) };
        let until = iso(self.claim_expires_at.unwrap_or(now));
        Err(Error::conflict(format!(
            "#{} is claimed by {} until {until}. Leave it, or use add_comment.",
            self.number,
            rival.title()
        )))
    }

    /// The owner's changes always pass, and so do those of any worker that shares the holder's credential.
    pub(super) fn refuse_if_claimed(&self, cx: Context) -> Result<()> {
        self.refuse_rival(cx.now, |holder| {
            cx.caller.actor.is_owner() || holder.credential_id() == cx.caller.credential_id()
        })
    }

    pub(super) fn unclaimed(self) -> Self {
        Self { claimed_by: None, claim_expires_at: None, ..self }
    }
}

fn holder(cx: Context, worker: Option<Worker>) -> Result<Holder> {
    Holder::of(cx.caller, worker)
        .ok_or_else(|| Error::invalid("Only a key or a connected app can hold a claim."))
}

/// A task that this holder could claim.
fn claimable(draft: &Draft, task: &TaskRef, holder: &Holder) -> Result<Task> {
    let task = draft.find(task)?.clone();
    task.refuse_unless_in_plan()?;
    if task.status == Status::Done {
        return Err(Error::invalid(format!("#{} is done, so there is nothing to claim.", task.number)));
    }
    task.refuse_rival(draft.change.now, |other| holder.is(Some(other)))?;
    Ok(task)
}

fn hold(
    draft: &mut Draft,
    task: Task,
    holder: Holder,
    minutes: Option<Minutes>,
    action: &'static str,
) -> Result<Task> {
    // Claiming what one holds renews it, and renewing what has lapsed claims it.
    let done_as = if task.live_claim(draft.change.now).is_some() { "renew_claim" } else { "claim_task" };
    draft.change.has_effect(Effect::Overlap(done_as));
    let expiry = draft.change.now + minutes.map_or(DEFAULT_LENGTH, |minutes| minutes.get() * MINUTE);
    draft.update(Task { claimed_by: Some(holder), claim_expires_at: Some(expiry), ..task }, action)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimTask {
    task_id: TaskRef,
    /// Default 120
    minutes: Option<Minutes>,
    /// Your own name, if agents share this key
    worker: Option<Worker>,
}

impl TaskChange for ClaimTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "claim_task",
        "Claim task",
        "Reserves a task before you work on it. Other agents cannot change it until you finish, release or let it expire.",
    )
    .personal();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let holder = holder(draft.change.context, self.worker)?;
        hold(draft, claimable(draft, &self.task_id, &holder)?, holder, self.minutes, "claim")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RenewClaim(ClaimTask);

impl TaskChange for RenewClaim {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "renew_claim",
        "Renew claim",
        "Extends your claim from now, even if it has just expired.",
    )
    .personal();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        self.0.needs(needs);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let holder = holder(draft.change.context, self.0.worker)?;
        let task = claimable(draft, &self.0.task_id, &holder)?;
        if !holder.is(task.claimed_by.as_ref()) {
            return Err(Error::precondition(format!(
                "You have no claim on #{}. Use claim_task.",
                task.number
            )));
        }
        hold(draft, task, holder, self.0.minutes, "renewClaim")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseTask {
    task_id: TaskRef,
    /// Where the next one should pick up. Becomes the resumeNote
    note: Option<ShortText>,
    worker: Option<Worker>,
}

impl TaskChange for ReleaseTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "release_task",
        "Release task",
        "Gives up your claim on an unfinished task.",
    )
    .personal();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let (cx, task) = (draft.change.context, draft.find(&self.task_id)?.clone());
        let own = Holder::of(cx.caller, self.worker);
        task.refuse_rival(cx.now, |holder| cx.caller.actor.is_owner() || holder.is(own.as_ref()))?;
        let (note, held) =
            (unless_blank(self.note), task.claimed_by.as_ref().filter(|holder| holder.is(own.as_ref())));
        if note.is_some() && held.is_none() {
            draft.change.has_effect(Effect::Overlap("update_task"));
            task.refuse_if_trashed()?;
        }
        if let Some(holder) = held {
            let releases = &mut draft.private(&task)?.releases;
            releases.retain(|_, at| cx.now - *at < AVOIDED_FOR);
            releases.insert(holder.identity(), cx.now);
        }
        let resume_note = note.or(task.resume_note.clone());
        draft.update(Task { resume_note, ..task.unclaimed() }, "release")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimNext {
    project_id: Option<ProjectRef>,
    /// Must have all
    labels: Option<Labels>,
    minutes: Option<Minutes>,
    worker: Option<Worker>,
}

impl ClaimNext {
    /// A query for the id of the best task that is free to be worked on.
    fn best(&self, cx: Context, holder: &Holder) -> Sql {
        let waiting = approvals::within(cx).and([sql!("subject_id = tasks.id"), approvals::pending(cx.now)]);
        let conditions = [
            sql!(OPEN),
            sql!("NOT is_now AND coalesce(claim_expires_at, 0) <= ?", cx.now),
            store::ready(),
            sql!("NOT").then(store::due_after(cx.today()).nested()).then(sql!("OR doc -> 'repeat' IS NULL")),
            sql!("NOT EXISTS (SELECT 1").then(waiting).then(sql!(")")),
            sql!(
                "NOT EXISTS (SELECT 1 FROM json_each(private, '$.releases') WHERE key = ? AND value > ?)",
                holder.identity(),
                cx.now - AVOIDED_FOR
            ),
        ];
        let project =
            ProjectFilter { project: self.project_id.as_ref(), workspace: cx.workspace }.condition();
        let labels = self.labels.iter().flat_map(|labels| &labels.0).map(|label| store::has_label(label));
        let from = match self.project_id {
            Some(ProjectRef::Id(_) | ProjectRef::Name(_)) => store::within(cx.workspace),
            _ => store::by_index("tasks_by_urgency", cx.workspace),
        };
        sql!("SELECT id")
            .then(from.and(project).and(labels).and(conditions))
            .then(sql!("ORDER BY urgency LIMIT 1"))
    }
}

impl ChangeTool for ClaimNext {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "claim_next",
        "Claim the next task",
        "Picks and claims the most urgent task that is ready and unclaimed, or returns null. \
         Pass projectId or labels, so that you get only work that is meant for you.",
    )
    .additive()
    .personal()
    .open_ended();
    type Output = Option<Task>;

    async fn run(self, change: &mut Change<'_>) -> Result<Option<Task>> {
        change.has_effect(Effect::Use(Self::ABOUT.name, "claim_task"));
        let holder = holder(change.context, self.worker.clone())?;
        let mut needs = Needs::default();
        needs.matching(self.best(change.context, &holder));
        let project = ProjectFilter { project: self.project_id.as_ref(), workspace: change.workspace };
        let (mut draft, is_known) = Draft::load_with(change, needs, project.exists()).await?;
        project.confirm(is_known)?;
        let best = draft.tasks().next().cloned();
        let claimed = best.map(|task| hold(&mut draft, task, holder, self.minutes, "claim")).transpose()?;
        draft.save()?;
        Ok(claimed)
    }
}
