use super::TaskChange;
use crate::kernel::prelude::*;
use crate::plan::criteria::{self, Criteria};
use crate::plan::draft::Draft;
use crate::plan::fields::{
    self, Checklist, DependsOn, Labels, Links, LongText, Reminders, ShortText, SourceArgument, Title,
};
use crate::plan::needs::Needs;
use crate::plan::projects::ProjectRef;
use crate::plan::reference::TaskRef;
use crate::plan::repeat::RepeatArgument;
use crate::plan::task::{Priority, Source, Status, Task};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddTask {
    title: Title,
    note: Option<LongText>,
    due_date: Option<DayArgument>,
    due_time: Option<ClockTime>,
    status: Option<OpenStatus>,
    priority: Option<Priority>,
    project_id: Option<ProjectRef>,
    /// Makes it a subtask. Id or "#42"
    parent_id: Option<TaskRef>,
    labels: Option<Labels>,
    links: Option<Links>,
    checklist: Option<Checklist>,
    /// What must hold before an agent may complete it
    acceptance: Option<Criteria>,
    /// Tasks to finish first
    depends_on: Option<DependsOn>,
    repeat: Option<RepeatArgument>,
    /// Left out, the defaults in settings apply; [] means none
    reminders: Option<Reminders>,
    /// Where to pick up
    resume_note: Option<ShortText>,
    /// How the work will be done
    plan: Option<LongText>,
    blocked_reason: Option<ShortText>,
    /// The outside record that this comes from. The same kind and ref never make a second task
    source: Option<SourceArgument>,
    requested_by: Option<Trimmed<0, 200>>,
    /// Puts it in the owner's inbox, not yet in the plan
    proposal: Option<bool>,
    /// A webhook's id, to be told the outcome
    return_to: Option<Trimmed<1, 64>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum OpenStatus {
    Todo,
    Doing,
}

impl TaskChange for AddTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "add_task",
        "Add task",
        "Adds a task. Only the title is needed. The result's ref is its permanent number, written \"#42\".",
    )
    .additive();
    type Output = Task;

    fn needs(&self, needs: &mut Needs) {
        if let Some(source) = self.source.clone() {
            needs.source(&source.into());
        }
        if let Some(parent) = &self.parent_id {
            needs.parent(parent, None);
        }
        self.depends_on.iter().flat_map(|awaited| &awaited.0).for_each(|task| needs.task(task));
        if self.project_id.is_some() {
            needs.projects();
        }
        if self.return_to.is_some() {
            needs.webhooks();
        }
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        if let Some(known) = self.source.clone().and_then(|source| draft.by_source(&source.into())) {
            return Ok(known.clone());
        }
        let task = self.build(draft)?;
        let task = draft.create(task, "create", None)?;
        criteria::track(draft, &task, &[])?;
        Ok(task)
    }
}

impl AddTask {
    /// The task, checked and yet to be created.
    pub(in crate::plan) fn build(self, draft: &mut Draft) -> Result<Task> {
        if self.return_to.as_ref().is_some_and(|id| !draft.webhooks.contains(&id.0)) {
            return Err(Error::invalid("`returnTo` must be the id of one of the account's webhooks."));
        }
        let cx = draft.change.context;
        let is_proposal = self.proposal == Some(true);

        let proposer = (is_proposal && !cx.caller.actor.is_owner()).then(|| cx.caller.by());
        let mut task = Task {
            proposed_at: is_proposal.then_some(cx.now),
            acceptance: self.acceptance.map(criteria::read).transpose()?.flatten(),
            title: self.title.0,
            note: self.note.map(Into::into),
            due_date: self.due_date.map(|day| day.resolve(cx.today())),
            due_time: self.due_time,
            status: if let Some(OpenStatus::Doing) = self.status { Status::Doing } else { Status::Todo },
            priority: self.priority,
            labels: self.labels.map(|labels| labels.0).unwrap_or_default(),
            links: self.links.map(List::map_into).unwrap_or_default(),
            checklist: self.checklist.map(fields::checklist).transpose()?.flatten(),
            repeat: self.repeat.map(|repeat| repeat.resolve(cx)).transpose()?,
            reminders: self.reminders.map(fields::reminders).transpose()?,
            resume_note: self.resume_note.map(Into::into),
            plan: self.plan.map(Into::into),
            blocked_reason: self.blocked_reason.map(Into::into),
            source: self.source.map(Source::from),
            return_to: self.return_to.map(|id| vec![id.0]),
            requested_by: unless_blank(self.requested_by).or(proposer),
            client_id: draft.change.client_id.map(Into::into),
            ..draft.blank()
        };
        draft.set_project(&mut task, self.project_id.as_ref())?;
        draft.set_parent(&mut task, self.parent_id.as_ref())?;
        draft.set_dependencies(&mut task, &self.depends_on.map(|awaited| awaited.0).unwrap_or_default())?;
        Ok(task)
    }
}
