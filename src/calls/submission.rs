//! A change on its way to a `Writer`, and what comes back.

use super::meter::Cost;
use crate::access::approvals::Held;
use crate::access::approvals::confirmation::Reply;
use crate::access::{Access, Proof};
use crate::kernel::change::Outline;
use crate::kernel::input::{Arguments, Spelled, Spelling};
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
    /// Whether the client can put a question to its user.
    pub can_confirm: bool,
    /// The confirmation that the call goes on from, and what the user said.
    pub answers: Option<(String, Reply)>,
    pub is_through_gateway: bool,
    /// In place of the call, the owner is to be asked about this.
    pub asks: Option<Box<Held>>,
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
    /// The call needs an approval, which the Writer of the user's own workspace must ask for.
    Referred(Box<Held>),
}

/// The arguments that the call path acts on, and no tool sees.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Shared {
    /// Needed only if you have several
    pub business_id: Option<Trimmed<1, 100>>,

    /// Unique to this change; makes a retry safe
    pub client_id: Option<Text<1, 128>>,
    /// Preview only
    pub dry_run: Option<bool>,
    /// Once the owner has allowed it
    pub approval_id: Option<Trimmed<1, 64>>,
}

impl Shared {
    pub fn spelling(tool: &Tool) -> Spelling {
        const OF_BOOKS: Spelling = &[
            ("businessId", Spelled::As("business_id")),
            ("clientId", Spelled::As("idempotency_key")),
            ("dryRun", Spelled::As("dry_run")),
            ("approvalId", Spelled::As("approval_id")),
        ];
        if tool.about.takes_business_id() { OF_BOOKS } else { &[] }
    }

    /// Parses a call's arguments into these and the tool's own.
    pub fn split(tool: &Tool, arguments: &str) -> Result<(Self, Arguments)> {
        let mut own = Arguments::parse(arguments)?.spelled(tool.about.spelling);
        Ok((own.split_off(Self::names(tool)).spelled(Self::spelling(tool)).read()?, own))
    }

    pub fn names(tool: &Tool) -> &'static [&'static str] {
        let is_of_books = tool.about.takes_business_id();
        match (tool.takes_client_id(), tool.about.owner_only) {
            _ if is_of_books && tool.is_read_only() => &["business_id"],
            _ if is_of_books => &["business_id", "idempotency_key", "dry_run", "approval_id"],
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
        let (shared, arguments) = Shared::split(tool, &submission.arguments)?;
        let (client_id, caller) = (shared.client_id.map(String::from), &submission.access.caller);
        let holder = match tool.about.role {
            Some(_) => &submission.workspace,
            None => caller.credential_id().filter(|_| (tool.about.personal)(&arguments)).unwrap_or_default(),
        };
        Ok(Self {
            approval_id: submission.terms.resumes.clone().or(shared.approval_id.map(Into::into)),
            terms: submission.terms.clone(),
            // A request for approval is made in another workspace, where the key may be in use.
            receipt_key: match client_id.as_ref().filter(|_| submission.terms.asks.is_none()) {
                Some(key) if tool.about.is_of_books() => format!("user:{}:{key}", caller.user_id),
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
    pub fn present(&self, answer: Answer, about: About, outline: Option<&Outline>) -> Answer {
        match self.dry_run {
            true if about.is_of_books() => {
                let entries = outline.map(|outline| outline.entries.clone()).unwrap_or_default();
                answer.with("dry_run", true).with("entries", serde_json::Value::Array(entries))
            }
            false if !about.says_if_real => answer,
            is_dry => answer.with("dryRun", is_dry),
        }
    }
}
