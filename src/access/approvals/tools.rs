use serde_json::json;

use super::{Answer, Approval, Choice, Decision, Standing, pending, within};
use crate::kernel::history;
use crate::kernel::oversight::Subject;
use crate::kernel::prelude::*;
use crate::outbox::webhook::Topic;
use crate::text_value;

/// What an agent asks of its own accord. The area that it is about provides the tool.
pub struct Question {
    pub action: String,
    pub detail: Option<String>,
    pub options: Vec<ChoiceArgument>,
    pub reversible: bool,
    pub minutes: Option<Whole<1, 10080>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ChoiceArgument {
    label: Trimmed<1, 100>,
    consequence: Option<Trimmed<0, 500>>,
    id: Option<ChoiceId>,
}

struct ChoiceId(String);

impl FromText for ChoiceId {
    fn expected() -> String {
        "1 to 32 letters, digits, underscores or hyphens".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        ((1..=32).contains(&text.len()) && text.bytes().all(is_allowed)).then(|| Self(text.into()))
    }
}

text_value!(ChoiceId, { "type": "string", "pattern": "^[A-Za-z0-9_-]{1,32}$" });

impl Question {
    pub fn ask(self, change: &mut Change, subject: Option<Subject>) -> Result<Approval> {
        let ids = fill_ids(
            "options",
            'o',
            self.options.iter().map(|option| option.id.as_ref().map(|id| id.0.as_str())).collect(),
        )?;
        let choice = |(option, id): (ChoiceArgument, _)| Choice {
            id,
            label: option.label.0,
            consequence: unless_blank(option.consequence),
        };
        let options = self.options.into_iter().zip(ids).map(choice).collect();
        let lifetime = self.minutes.map_or(DAY, |minutes| minutes.get() * MINUTE);
        let approval = Approval {
            detail: self.detail,
            reversible: self.reversible,
            ..Approval::new(change, subject, self.action, options, lifetime)
        };
        approval.open(change, None)?;
        Ok(approval)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetApproval {
    approval_id: Trimmed<1, 64>,
}

impl ReadTool for GetApproval {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "get_approval",
        "Approval request",
        "One request, with the owner's decision once there is one.",
    );
    type Output = Approval;

    async fn run(self, cx: Context<'_>) -> Result<Approval> {
        Approval::load(cx, &self.approval_id).await
    }
}

/// A workspace's requests, newest first. The area that they are about provides the tool.
pub struct ListApprovals {
    pub status: Option<Standing>,
    /// A query for the id of the record that they are about.
    pub subject: Option<Sql>,
    pub limit: usize,
}

impl ListApprovals {
    pub fn query(self, cx: Context) -> Query<Vec<Approval>> {
        // With the unary plus, SQLite reads the few that are pending and sorts them.
        let order =
            if self.status == Some(Standing::Pending) { "ORDER BY +id DESC" } else { "ORDER BY id DESC" };
        let status = self.status.map(|status| match status {
            Standing::Pending => pending(cx.now),
            Standing::Decided => sql!("+decided_at IS NOT NULL"),
            Standing::Expired => sql!("decided_at IS NULL AND +expires_at <= ?", cx.now),
        });
        let subject = self.subject.map(|id| sql!("subject_id =").then(id.nested()));
        sql!("SELECT doc").then(within(cx).and(status).and(subject)).then(sql!(order)).limit(self.limit).all()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DecideApproval {
    approval_id: Trimmed<1, 64>,
    option_id: Trimmed<1, 64>,
    note: Option<Trimmed<0, 1000>>,
}

impl ChangeTool for DecideApproval {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "decide_approval",
        "Decide approval request",
        "Answers a pending request with one of its options.",
    )
    .owner_only();
    type Output = Approval;

    async fn run(self, change: &mut Change<'_>) -> Result<Approval> {
        let approval = Approval::load(change.context, &self.approval_id).await?;
        let Some(Choice { id, label, .. }) =
            approval.options.iter().find(|option| option.id == *self.option_id).cloned()
        else {
            let ids: Vec<_> = approval.options.iter().map(|option| option.id.as_str()).collect();
            return Err(Error::invalid(format!("`optionId` must be one of {}.", ids.join(", "))));
        };
        match (&approval.decision, approval.status) {
            (Some(earlier), _) if earlier.answer.option_id == id => return Ok(approval),
            (Some(earlier), _) => {
                return Err(Error::precondition(format!(
                    "It has been decided already: {}.",
                    earlier.answer.label
                )));
            }
            (None, Standing::Expired) => return Err(Error::precondition("The request has expired.")),
            (None, _) => {}
        }
        let decided = history::fields(json!({ "approvalId": approval.id, "optionId": id, "label": label }))?;
        change.record(approval.event("approvalDecide", decided));
        let answer = Answer { option_id: id, label, note: unless_blank(self.note), decided_at: change.now };
        let approval = Approval {
            status: Standing::Decided,
            decision: Some(Decision { answer, by: change.caller.actor }),
            ..approval
        };
        approval.save(change)?;
        approval.announce(change, Topic::ApprovalDecided)?;
        Ok(approval)
    }
}
