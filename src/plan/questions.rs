//! Approval requests as the plan sees them: any of them may be about a task.

use super::reference::TaskRef;
use super::store;
use super::task::Task;
use crate::access::approvals::{self, Approval, ChoiceArgument, Question, Standing};
use crate::kernel::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequestApproval {
    /// What you want to do, in one line
    action: Trimmed<1, 200>,
    options: List<ChoiceArgument, 4, 2>,
    /// Whether it could be undone
    reversible: bool,
    detail: Option<Text<0, 4000>>,
    /// Default 1440
    expires_in_minutes: Option<Whole<1, 10080>>,
    task_id: Option<TaskRef>,
}

impl ChangeTool for RequestApproval {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "request_approval",
        "Ask the owner",
        "Asks the owner to choose before you do something risky. Do other work meanwhile, and check get_approval.",
    );
    type Output = Approval;

    async fn run(self, change: &mut Change<'_>) -> Result<Approval> {
        let mut subject = None;
        if let Some(task) = &self.task_id {
            let found = sql!("SELECT doc").then(store::within(change.workspace)).and([task.condition()?]);
            subject = Some(task.confirm(change.load(found.optional::<Task>()).await?)?.subject());
        }
        let Self { action, options, reversible, detail, expires_in_minutes: minutes, .. } = self;
        Question { action: action.0, detail: unless_blank(detail), options: options.0, reversible, minutes }
            .ask(change, subject)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListApprovals {
    status: Option<Standing>,
    task_id: Option<TaskRef>,
    /// Default 50
    limit: Option<Whole<1, 200>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Approvals {
    pub approvals: Vec<Approval>,
}

impl ReadTool for ListApprovals {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "list_approvals",
        "Approval requests",
        "Requests to the owner, newest first.",
    );
    type Output = Approvals;

    async fn run(self, cx: Context<'_>) -> Result<Approvals> {
        let subject = self.task_id.as_ref().map(|task| task.select_id(cx.workspace)).transpose()?;
        let list = approvals::ListApprovals {
            status: self.status,
            subject: subject.clone(),
            limit: self.limit.map_or(50, Whole::size),
        };
        let (found, has_task) = cx.load((list.query(cx), subject.map(Sql::exists))).await?;
        TaskRef::confirm_filter(self.task_id.as_ref(), has_task)?;
        Ok(Approvals { approvals: found.into_iter().map(|approval| approval.as_of(cx.now)).collect() })
    }
}
