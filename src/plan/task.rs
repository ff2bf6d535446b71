//! A task, as it is stored and as tools return it.

use super::repeat::Repeat;
use crate::kernel::oversight::Subject;
use crate::kernel::prelude::*;

#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: String,
    #[serde(rename = "ref")]
    pub number: i64,
    pub title: String,
    pub status: Status,
    pub is_now: bool,
    pub labels: Vec<String>,
    pub links: Vec<Link>,
    pub created_at: Millis,
    pub updated_at: Millis,
    pub note: Option<String>,
    pub resume_note: Option<String>,
    pub plan: Option<String>,
    pub blocked_reason: Option<String>,
    pub due_date: Option<Day>,
    pub due_time: Option<ClockTime>,
    pub repeat: Option<Repeat>,
    pub rrule: Option<String>,
    pub priority: Option<Priority>,
    pub project_id: Option<String>,
    pub parent_id: Option<String>,
    pub checklist: Option<Vec<ChecklistItem>>,
    pub acceptance: Option<Vec<Criterion>>,
    pub depends_on: Option<Vec<String>>,
    pub claimed_by: Option<Holder>,
    pub claim_expires_at: Option<Millis>,
    pub proposed_at: Option<Millis>,
    pub merged_into: Option<String>,
    pub reminders: Option<Vec<Reminder>>,
    pub proof: Option<Proof>,
    pub source: Option<Source>,
    pub requested_by: Option<String>,
    /// The webhooks that are told what becomes of it.
    pub return_to: Option<Vec<String>>,
    pub completed_at: Option<Millis>,
    pub archived_at: Option<Millis>,
    pub deleted_at: Option<Millis>,
    pub client_id: Option<String>,
    /// Added by some views, and never stored.
    pub overdue: Option<bool>,
}

named_enum! {
    #[derive(Default, PartialOrd, Ord)]
    pub enum Status { #[default] Todo = "todo", Doing = "doing", Done = "done" }
}

named_enum! {
    pub enum Priority { High = "high", Medium = "medium", Low = "low" }
}

named_enum! {
    /// Where a task is kept. Each view looks in its own places, by index.
    #[derive(PartialOrd, Ord)]
    pub enum Place {
        Plan = "plan", Archive = "archive", Trash = "trash", Inbox = "inbox", InboxArchive = "inbox-archive",
    }
}

named_enum! {
    pub enum CheckResult { Pass = "pass", Fail = "fail" }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub url: String,
    pub title: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChecklistItem {
    pub id: String,
    pub title: String,
    pub done: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    pub id: String,
    pub text: String,
    pub met: bool,
}

/// Who has a claim: a key or a connection, and perhaps one of the agents that share it.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Holder {
    pub key_id: Option<String>,
    pub connection_id: Option<String>,
    pub name: String,
    pub worker: Option<String>,
}

/// Either `minutesBefore`, or `time` with an optional `daysBefore`.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reminder {
    pub minutes_before: Option<MinutesBefore>,
    pub time: Option<ClockTime>,
    pub days_before: Option<Whole<0, 30>>,
}

pub type MinutesBefore = Whole<0, 10080>;

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Proof {
    pub summary: Option<String>,
    pub links: Vec<Link>,
    pub checks: Vec<Check>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub name: String,
    pub result: CheckResult,
    pub url: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub kind: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub url: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    pub id: String,
    #[serde(rename = "ref")]
    pub number: i64,
    pub title: String,
    pub status: Status,
    pub due_date: Option<Day>,
    pub due_time: Option<ClockTime>,
}

impl Source {
    /// One text for the kind and the reference. A kind holds no colon, so no two are alike.
    pub fn key(&self) -> String {
        format!("{}:{}", self.kind, serde_json::Value::from(self.reference.as_str()))
    }
}

impl Task {
    pub fn place(&self) -> Place {
        match (self.deleted_at, self.archived_at, self.proposed_at) {
            (Some(_), ..) => Place::Trash,
            (None, Some(_), None) => Place::Archive,
            (None, Some(_), Some(_)) => Place::InboxArchive,
            (None, None, Some(_)) => Place::Inbox,
            (None, None, None) => Place::Plan,
        }
    }

    pub(super) fn subject(&self) -> Subject {
        Subject {
            id: self.id.clone(),
            number: self.number,
            title: self.title.clone(),
            version: self.updated_at,
        }
    }

    pub(super) fn trashed(self, now: Millis) -> Self {
        Self { deleted_at: self.deleted_at.or(Some(now)), is_now: false, ..self }
    }

    pub fn brief(&self) -> Brief {
        let Self { number, status, due_date, due_time, .. } = *self;
        Brief { id: self.id.clone(), number, title: self.title.clone(), status, due_date, due_time }
    }

    pub(super) fn refuse_if_trashed(&self) -> Result<()> {
        match self.place() {
            Place::Trash => {
                Err(Error::invalid(format!("#{} is in the trash. Restore it first.", self.number)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn refuse_if_proposed(&self) -> Result<()> {
        match self.proposed_at {
            Some(_) => Err(Error::invalid(format!(
                "#{} is a proposal. The owner must accept it first.",
                self.number
            ))),
            None => Ok(()),
        }
    }

    /// For work that only a task in the plan can be given.
    pub(super) fn refuse_unless_in_plan(&self) -> Result<()> {
        match self.place() {
            Place::Archive => Err(Error::invalid(format!("#{} is archived. Restore it first.", self.number))),
            _ => self.refuse_if_trashed().and(self.refuse_if_proposed()),
        }
    }

    /// Checks what spans several fields, and brings the derived ones up to date.
    pub(super) fn settle(&mut self) -> Result<()> {
        if self.due_time.is_some() && self.due_date.is_none() {
            return Err(Error::invalid("`dueTime` needs a `dueDate`."));
        }
        if self.proposed_at.is_some() && self.status != Status::Todo {
            return Err(Error::invalid("A proposal's `status` must be todo."));
        }
        let is_criterion =
            |id: &String| self.acceptance.iter().flatten().any(|criterion| criterion.id == *id);
        if let Some(item) = self.checklist.iter().flatten().find(|item| is_criterion(&item.id)) {
            return Err(Error::invalid(format!(
                "`checklist` and `acceptance` both have the id {:?}. Each must be different.",
                item.id
            )));
        }
        self.rrule = self.repeat.as_ref().map(|repeat| repeat.to_rrule(self.due_date));
        Ok(())
    }
}
