//! `apply_changes`: several changes to tasks in one commit.

use serde_json::{Map, Value};

use super::draft::Draft;
use super::needs::Needs;
use super::task::{Brief, Task};
use super::tasks::{self, Outcome, TaskChange};
use super::{claims, store};
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;
use crate::text_value;

const TOOLS: &[StepTool] = &[
    StepTool::of::<tasks::AddTask>(),
    StepTool::of::<tasks::UpdateTask>(),
    StepTool::of::<tasks::SetStatus>(),
    StepTool::of::<tasks::SetNow>(),
    StepTool::of::<tasks::CompleteTask>(),
    StepTool::of::<tasks::RescheduleTask>(),
    StepTool::of::<tasks::ArchiveTask>(),
    StepTool::of::<tasks::DeleteTask>(),
    StepTool::of::<tasks::RestoreTask>(),
    StepTool::of::<claims::ClaimTask>(),
    StepTool::of::<claims::RenewClaim>(),
    StepTool::of::<claims::ReleaseTask>(),
    StepTool::of::<tasks::CheckItem>(),
    StepTool::of::<tasks::AddComment>(),
];

#[derive(Deserialize, JsonSchema)]
pub struct ApplyChanges {
    changes: List<Requested, 100, 1>,
}

#[derive(Deserialize, JsonSchema)]
struct Requested {
    tool: StepTool,
    /// That tool's arguments, without clientId or dryRun
    arguments: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    /// Null for a change that has no task: clearing the now task.
    results: Vec<Option<Brief>>,
}

impl ChangeTool for ApplyChanges {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "apply_changes",
        "Apply several changes",
        "Makes up to 100 task changes in order, all or none, counted as one. \
         \"$1\" as a task id means the first change's task.",
    )
    .additive()
    .destructive()
    .personal_if(has_personal_step);
    type Output = Applied;

    async fn run(self, change: &mut Change<'_>) -> Result<Applied> {
        let mut needs = Needs::default();
        let mut steps = Vec::new();
        for (index, Requested { tool, arguments }) in self.changes.0.into_iter().enumerate() {
            let blame =
                move |error: Error| error.within(format_args!("Change {} ({})", index + 1, tool.name));
            steps.push(((tool.prepare)(&arguments.into(), change, &mut needs).map_err(blame)?, blame));
        }
        let mut draft = Draft::load(change, needs).await?;
        let mut results = Vec::new();
        for (step, blame) in steps {
            let result = step(&mut draft).map_err(blame)?;
            draft.steps.push(result.as_ref().map(|task| task.id.clone()));
            results.push(result);
        }
        draft.save()?;
        Ok(Applied { results })
    }
}

fn has_personal_step(arguments: &Arguments) -> bool {
    let is_personal = |step: Requested| (step.tool.personal)(&step.arguments.into());
    arguments.read::<ApplyChanges>().is_ok_and(|batch| batch.changes.0.into_iter().any(is_personal))
}

impl Replay for Applied {
    type Memo = Vec<Option<String>>;

    fn memo(&self) -> Self::Memo {
        self.results.iter().map(|result| result.as_ref().map(|task| task.id.clone())).collect()
    }

    async fn replay(ids: Self::Memo, cx: Context<'_>) -> Result<Self> {
        let tasks = store::load_each(cx, &ids).await?;
        Ok(Self { results: tasks.iter().map(|task| task.as_ref().map(Task::brief)).collect() })
    }
}

type Step = Box<dyn FnOnce(&mut Draft) -> Result<Option<Brief>>>;

#[derive(Clone, Copy)]
struct StepTool {
    name: &'static str,
    personal: fn(&Arguments) -> bool,
    /// Reads the arguments and says what they need.
    prepare: fn(&Arguments, &mut Change, &mut Needs) -> Result<Step>,
}

impl StepTool {
    const fn of<T: TaskChange<Output: Outcome>>() -> Self {
        let prepare = |arguments: &Arguments, change: &mut Change, needs: &mut Needs| -> Result<Step> {
            let tool: T = arguments.read()?;
            tasks::announce(&tool, change, needs);
            Ok(Box::new(|draft| Ok(tool.apply(draft)?.task().map(Task::brief))))
        };
        let About { name, personal, .. } = <T as TaskChange>::ABOUT;
        Self { name, personal, prepare }
    }

    fn names() -> Vec<&'static str> {
        TOOLS.iter().map(|tool| tool.name).collect()
    }
}

impl FromText for StepTool {
    fn expected() -> String {
        format!("one of {}", Self::names().join(", "))
    }

    fn from_text(text: &str) -> Option<Self> {
        TOOLS.iter().find(|tool| tool.name == text).copied()
    }
}

text_value!(StepTool, { "type": "string", "enum": StepTool::names() });
