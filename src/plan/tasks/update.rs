use super::TaskChange;
use crate::kernel::oversight::Effect;
use crate::kernel::prelude::*;
use crate::plan::criteria::{self, Criteria};
use crate::plan::draft::Draft;
use crate::plan::fields::{self, Checklist, DependsOn, Labels, Links, LongText, Reminders, ShortText, Title};
use crate::plan::needs::Needs;
use crate::plan::projects::ProjectRef;
use crate::plan::reference::TaskRef;
use crate::plan::repeat::RepeatArgument;
use crate::plan::task::{Priority, Task};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateTask {
    task_id: TaskRef,
    title: Option<Title>,
    note: Patch<LongText>,
    due_date: Patch<DayArgument>,
    due_time: Patch<ClockTime>,
    priority: Patch<Priority>,
    project_id: Patch<ProjectRef>,
    parent_id: Patch<TaskRef>,
    labels: Option<Labels>,
    links: Option<Links>,
    checklist: Patch<Checklist>,
    acceptance: Patch<Criteria>,
    depends_on: Option<DependsOn>,
    repeat: Patch<RepeatArgument>,
    /// null returns to the defaults; [] means none
    reminders: Patch<Reminders>,
    resume_note: Patch<ShortText>,
    plan: Patch<LongText>,
    blocked_reason: Patch<ShortText>,
}

impl TaskChange for UpdateTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "update_task",
        "Update task",
        "Edits a task. Fields left out stay, null clears one, and a list replaces the whole list.",
    );
    type Output = Task;

    fn also(&self) -> Option<Effect> {
        (self.due_date.is_some() || self.due_time.is_some()).then_some(Effect::Overlap("reschedule_task"))
    }

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
        if let Some(awaited) = &self.depends_on {
            needs.dependencies(&awaited.0);
        }
        if let Some(Nullable(Some(parent))) = &self.parent_id {
            needs.parent(parent, Some(&self.task_id));
        }
        if self.project_id.is_some() {
            needs.projects();
        }
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let cx = draft.change.context;
        let mut task = draft.checkout_untrashed(&self.task_id)?;
        task.title = self.title.map_or(task.title, Into::into);
        task.labels = self.labels.map_or(task.labels, |labels| labels.0);
        task.links = self.links.map_or(task.links, List::map_into);
        Nullable::apply(self.note, &mut task.note);
        Nullable::apply(self.priority, &mut task.priority);
        Nullable::apply(self.resume_note, &mut task.resume_note);
        Nullable::apply(self.plan, &mut task.plan);
        Nullable::apply(self.blocked_reason, &mut task.blocked_reason);
        schedule(&mut task, self.due_date, self.due_time, cx.today());
        if let Some(Nullable(checklist)) = self.checklist {
            task.checklist = checklist.map(fields::checklist).transpose()?.flatten();
        }
        if let Some(Nullable(given)) = self.acceptance {
            let old =
                std::mem::replace(&mut task.acceptance, given.map(criteria::read).transpose()?.flatten());
            criteria::track(draft, &task, &old.unwrap_or_default())?;
        }
        if let Some(awaited) = self.depends_on {
            draft.set_dependencies(&mut task, &awaited.0)?;
        }
        if let Some(Nullable(repeat)) = self.repeat {
            task.repeat = repeat.map(|repeat| repeat.resolve(cx)).transpose()?;
        }
        if let Some(Nullable(reminders)) = self.reminders {
            task.reminders = reminders.map(fields::reminders).transpose()?;
        }
        if let Some(Nullable(project)) = self.project_id {
            draft.set_project(&mut task, project.as_ref())?;
        }
        if let Some(Nullable(parent)) = self.parent_id {
            draft.set_parent(&mut task, parent.as_ref())?;
        }
        draft.update(task, "update")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RescheduleTask {
    task_id: TaskRef,
    due_date: Nullable<DayArgument>,
    due_time: Patch<ClockTime>,
}

impl TaskChange for RescheduleTask {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "reschedule_task",
        "Reschedule task",
        "Moves a task to another day, keeping its time unless dueTime is given. A null dueDate clears both.",
    );
    type Output = Task;

    fn broader(&self) -> Option<&'static str> {
        Some("update_task")
    }

    fn needs(&self, needs: &mut Needs) {
        needs.subject(&self.task_id);
    }

    fn apply(self, draft: &mut Draft) -> Result<Task> {
        let mut task = draft.checkout_untrashed(&self.task_id)?;
        schedule(&mut task, Some(self.due_date), self.due_time, draft.change.today());
        draft.update(task, "update")
    }
}

fn schedule(task: &mut Task, date: Patch<DayArgument>, time: Patch<ClockTime>, today: Day) {
    if let Some(Nullable(date)) = date {
        task.due_date = date.map(|day| day.resolve(today));
        task.due_time = task.due_time.filter(|_| date.is_some());
    }
    Nullable::apply(time, &mut task.due_time);
}
