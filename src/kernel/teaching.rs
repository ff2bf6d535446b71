//! Errors as the books spell them: a finer reason, what to do next, and what may have been meant.

use serde_json::Value;

use crate::kernel::prelude::*;

const MOST_SUGGESTIONS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Reason {
    BusinessSelectionRequired,
    FirmSelectionRequired,
    NotFound,
    InvalidArgument,
    ValidationError,
    InvalidEnum,
    InvalidDateFormat,
    MissingRequiredField,
    PermissionDenied,
    MissingScopeRead,
    MissingScopeWrite,
    PartialSuccess,
    CommitFailed,
    RateLimited,
    UnknownError,
    PeriodClosed,
    InvalidState,
    PossibleDuplicate,
    AgentsPaused,
    ApprovalRequired,
}

impl Reason {
    pub fn error(self, message: impl Into<String>) -> Error {
        let code = match self {
            Self::PeriodClosed | Self::InvalidState => Code::PreconditionFailed,
            Self::PossibleDuplicate => Code::Conflict,
            _ => Code::InvalidArgument,
        };
        Error::new(code, message).because(self)
    }

    fn of(code: Code) -> Self {
        match code {
            Code::InvalidArgument | Code::BadState | Code::Conflict => Self::InvalidArgument,
            Code::NotFound => Self::NotFound,
            Code::PreconditionFailed => Self::InvalidState,
            Code::AgentsPaused => Self::AgentsPaused,
            Code::Forbidden | Code::InsufficientScope | Code::Unauthenticated => Self::PermissionDenied,
            Code::ApprovalRequired | Code::Unconfirmed | Code::Declined => Self::ApprovalRequired,
            Code::RateLimited => Self::RateLimited,
            Code::Internal => Self::UnknownError,
        }
    }

    fn usual_fix(self) -> &'static str {
        match self {
            Self::BusinessSelectionRequired => "Ask the user which one is meant, and pass its business_id.",
            Self::FirmSelectionRequired => "Ask the user which one is meant, and pass its firm_id.",
            Self::NotFound => "Look the id up with a list tool or search_entities.",
            Self::InvalidArgument | Self::ValidationError => "Correct the argument and call again.",
            Self::InvalidEnum => "Use one of the values in did_you_mean.",
            Self::InvalidDateFormat => "Write the date as YYYY-MM-DD, such as 2026-03-31.",
            Self::MissingRequiredField => "Add the argument and call again.",
            Self::PermissionDenied | Self::AgentsPaused => "Stop, and tell the user.",
            Self::MissingScopeRead | Self::MissingScopeWrite => "Connect again, and allow that scope.",
            Self::PartialSuccess => "Correct the rows in data.failed, and send only those again.",
            Self::CommitFailed => {
                "Call again with the same idempotency_key. If it had none, first read the record, in case it lands late."
            }
            Self::RateLimited => "Wait for retry_after_ms, and call again.",
            Self::UnknownError => "Read the record to see whether it changed before you call again.",
            Self::PeriodClosed => "Use a later date, or have an admin call reopen_period.",
            Self::InvalidState => "Read the record to see its status.",
            Self::PossibleDuplicate => "If it is really another one, call again with allow_duplicate true.",
            Self::ApprovalRequired => {
                "Show the user approval_url. Once they allow it, repeat the call with approval_id added."
            }
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Teaching {
    reason: Option<Reason>,
    how_to_fix: Option<String>,
    did_you_mean: Vec<String>,
    data: Option<Value>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct TeachingError {
    pub error: String,
    // Open-ended, because a later release may add codes.
    #[schemars(with = "String")]
    pub reason_code: Reason,
    pub how_to_fix: String,
    retryable: bool,
    did_you_mean: Vec<String>,
    #[schemars(with = "Option<serde_json::Map<String, Value>>")]
    data: Option<Value>,
    retry_after_ms: Option<i64>,
    approval_id: Option<String>,
    approval_url: Option<String>,
}

impl Error {
    fn teaching(mut self, add: impl FnOnce(&mut Teaching)) -> Self {
        add(self.teaching.get_or_insert_default());
        self
    }

    pub fn because(self, reason: Reason) -> Self {
        self.teaching(|it| it.reason = Some(reason))
    }

    pub fn fix(self, how: impl Into<String>) -> Self {
        self.teaching(|it| it.how_to_fix = Some(how.into()))
    }

    pub fn suggesting(self, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.teaching(|it| {
            it.did_you_mean = options.into_iter().take(MOST_SUGGESTIONS).map(Into::into).collect()
        })
    }

    pub fn with_data(self, data: Value) -> Self {
        self.teaching(|it| it.data = Some(data))
    }

    pub fn taught(&self) -> TeachingError {
        let Teaching { reason, how_to_fix, did_you_mean, data } =
            self.teaching.as_deref().cloned().unwrap_or_default();
        let reason_code = reason.unwrap_or(Reason::of(self.code));
        let (approval_id, approval_url) = self.approval.clone().map(|it| (it.id, it.url)).unzip();
        TeachingError {
            error: match reason_code {
                Reason::UnknownError => "The tool failed.".into(),
                Reason::CommitFailed => {
                    "The database did not take the change, and none of it is saved as yet.".into()
                }
                Reason::ApprovalRequired => {
                    "This call needs the owner's approval. Nothing was changed.".into()
                }
                _ => self.message.clone(),
            },
            reason_code,
            how_to_fix: how_to_fix.unwrap_or(reason_code.usual_fix().into()),
            retryable: matches!(reason_code, Reason::CommitFailed | Reason::RateLimited),
            did_you_mean,
            data,
            retry_after_ms: self.retry_after_ms,
            approval_id,
            approval_url,
        }
    }
}

impl TeachingError {
    /// All of it, for a client that shows its model only text.
    pub fn text(&self) -> String {
        let more = [
            (!self.did_you_mean.is_empty())
                .then(|| format!("did_you_mean: {}", self.did_you_mean.join("; "))),
            self.approval_id.as_ref().map(|id| format!("approval_id: {id}")),
            self.approval_url.as_ref().map(|url| format!("approval_url: {url}")),
            self.data.as_ref().map(|data| format!("data: {data}")),
        ];
        let more: String = more.into_iter().flatten().map(|line| format!("\n{line}")).collect();
        format!("{} {}{more}", self.error, self.how_to_fix)
    }
}

/// The few options whose words are most like what was typed, best first.
pub fn nearest<T>(typed: &str, options: impl IntoIterator<Item = (String, T)>) -> Vec<T> {
    let typed = fold(&excerpt(typed));
    let likeness = |words: &str| match fold(words) {
        words if words.contains(&typed) => 1.0,
        words => strsim::jaro_winkler(&typed, &words),
    };
    let mut alike: Vec<_> = options
        .into_iter()
        .map(|(words, option)| (likeness(&words), option))
        .filter(|it| it.0 > 0.8)
        .collect();
    alike.sort_by(|left, right| right.0.total_cmp(&left.0));
    alike.into_iter().take(3).map(|(_, option)| option).collect()
}

pub fn nearest_names<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    nearest(typed, names.into_iter().map(|name| (name.to_owned(), name)))
}
