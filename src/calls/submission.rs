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
    pub terms: Terms,
}

/// What a door may be told of a change apart from its arguments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    /// The request for approval that the call goes on from.
    pub resumes: Option<String>,
    /// The versions of its record that the change may be made to.
    pub if_match: Option<Vec<Millis>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cost: Cost,
    /// The caller as the Writer read it afresh, if the submitted one was out of date.
    pub fresh: Option<Access>,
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
pub struct Shared {
    /// Unique to this change; makes a retry safe
    pub client_id: Option<Text<1, 128>>,
    /// Preview only
    pub dry_run: Option<bool>,
    /// From approval_required, once allowed
    pub approval_id: Option<Trimmed<1, 64>>,
}

impl Shared {
    pub fn names(tool: &Tool) -> &'static [&'static str] {
        match (tool.takes_client_id(), tool.about.owner_only) {
            _ if tool.is_read_only() => &[],
            (true, false) => &["clientId", "dryRun", "approvalId"],
            (true, true) => &["clientId", "dryRun"],
            (false, false) => &["dryRun", "approvalId"],
            (false, true) => &["dryRun"],
        }
    }
}

/// A submission with its arguments read.
pub struct Request {
    pub arguments: Arguments,
    pub client_id: Option<String>,
    pub dry_run: bool,
    pub approval_id: Option<String>,
    pub terms: Terms,
    pub receipt_key: String,
    pub fingerprint: String,
}

impl Request {
    pub fn read(submission: &Submission, tool: &Tool) -> Result<Self> {
        let mut arguments = Arguments::parse(&submission.arguments)?;
        let shared: Shared = arguments.split_off(Shared::names(tool)).read()?;
        let client_id = shared.client_id.map(String::from);
        let holder = submission
            .access
            .caller
            .credential_id()
            .filter(|_| (tool.about.personal)(&arguments))
            .unwrap_or_default();
        Ok(Self {
            approval_id: submission.terms.resumes.clone().or(shared.approval_id.map(Into::into)),
            terms: submission.terms.clone(),
            receipt_key: match &client_id {
                Some(client_id) => format!("client:{client_id}"),
                None => format!("{}{}", super::commit::ANONYMOUS, submission.id),
            },
            fingerprint: secret::hash(&format!("{} {holder} {}", tool.about.name, arguments.canonical())),
            dry_run: shared.dry_run.unwrap_or(false),
            client_id,
            arguments,
        })
    }

    /// Marks the answer of a dry run as one.
    pub fn present(&self, answer: Answer, about: About) -> Answer {
        if !self.dry_run && !about.says_if_real {
            return answer;
        }
        let structured = answer.structured();
        let fields = structured.strip_suffix('}').unwrap_or(&structured);
        let comma = if fields == "{" { "" } else { "," };
        Answer { json: format!(r#"{fields}{comma}"dryRun":{}}}"#, self.dry_run), text: None }
    }
}
