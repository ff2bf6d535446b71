//! A change on its way to a `Writer`, and what comes back.

use super::meter::Cost;
use crate::access::{Access, Proof};
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;
use crate::kernel::secret;
use crate::kernel::tool::Answer;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    /// The same on every try, so that a change is applied once even without a `clientId`.
    pub id: String,
    pub access: std::rc::Rc<Access>,
    pub proof: Proof,
    pub workspace: String,
    pub tool: String,
    pub arguments: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cost: Cost,
    /// The submitted caller was out of date, and the Writer read it afresh.
    pub was_stale: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Verdict {
    /// Reached with the caller's stamp checked.
    Checked(Result<Answer>),
    /// Refused or failed before the stamp could be checked.
    Unchecked(Error),
    /// The caller must be read afresh and the call made again.
    StaleAccess,
}

/// The arguments that every change takes, which the call path acts on and no tool sees.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Controls {
    /// Makes a retry safe. Use a new one for each change.
    pub client_id: Option<Text<1, 128>>,
    /// Check and preview; save nothing.
    pub dry_run: Option<bool>,
}

impl Controls {
    pub fn names(tool: &Tool) -> &'static [&'static str] {
        match (tool.is_read_only(), tool.takes_client_id()) {
            (true, _) => &[],
            (false, true) => &["clientId", "dryRun"],
            (false, false) => &["dryRun"],
        }
    }
}

/// A submission with its arguments read.
pub struct Request {
    pub arguments: Arguments,
    pub client_id: Option<String>,
    pub dry_run: bool,
    pub receipt_key: String,
    pub fingerprint: String,
}

impl Request {
    pub fn read(submission: &Submission, tool: &Tool) -> Result<Self> {
        let mut arguments = Arguments::parse(&submission.arguments)?;
        let controls: Controls = arguments.split_off(Controls::names(tool)).read()?;
        let client_id = controls.client_id.map(String::from);
        Ok(Self {
            receipt_key: match &client_id {
                Some(client_id) => format!("client:{client_id}"),
                None => format!("{}{}", super::commit::ANONYMOUS, submission.id),
            },
            fingerprint: secret::hash(&format!("{} {}", tool.about.name, arguments.canonical())),
            dry_run: controls.dry_run.unwrap_or(false),
            client_id,
            arguments,
        })
    }

    /// Marks the answer of a dry run as one.
    pub fn present(&self, answer: Answer) -> Answer {
        if !self.dry_run {
            return answer;
        }
        let structured = answer.structured();
        let fields = structured.strip_suffix('}').unwrap_or(&structured);
        let comma = if fields == "{" { "" } else { "," };
        Answer { json: format!(r#"{fields}{comma}"dryRun":true}}"#), text: None }
    }
}
