//! What is wrong with an argument: where it is, what was due, and what came.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use crate::kernel::error::Error;
use crate::kernel::teaching::{Reason, nearest_names};
use crate::kernel::values::{Day, FromText};

#[derive(Debug)]
pub struct Problem {
    /// Such as `checklist[2].title`.
    path: String,
    complaint: String,
    /// The complaint ends in the list of the tool's own arguments.
    lists_arguments: bool,
    reason: Reason,
    suggestions: Vec<&'static str>,
}

/// The start of a caller's text, short enough to quote back.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let cut = if text.chars().nth(SHOWN).is_some() { "…" } else { "" };
    text.chars().take(SHOWN).chain(cut.chars()).collect()
}

impl Problem {
    pub(super) fn missing(expected: &dyn Expected) -> Self {
        let complaint = format_args!("is required and must be {expected}");
        Self { reason: Reason::MissingRequiredField, ..de::Error::custom(complaint) }
    }

    pub(super) fn unknown(field: &str, known: Vec<&'static str>) -> Self {
        let accepted = if known.is_empty() { "none".into() } else { known.join(", ") };
        Self {
            path: excerpt(field),
            lists_arguments: true,
            suggestions: nearest_names(field, known),
            ..de::Error::custom(format_args!("is not a known argument; accepted: {accepted}"))
        }
    }

    pub(super) fn among(self, values: &[&'static str]) -> Self {
        let reason =
            if self.reason == Reason::MissingRequiredField { self.reason } else { Reason::InvalidEnum };
        Self { reason, suggestions: values.into(), ..self }
    }

    pub(super) fn also_accepting(mut self, names: &[&str]) -> Self {
        self.complaint.extend(names.iter().filter(|_| self.lists_arguments).map(|name| format!(", {name}")));
        self
    }

    pub(super) fn inside(self, step: impl Display) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{step}{dot}{}", self.path), lists_arguments: false, ..self }
    }
}

impl de::Error for Problem {
    fn custom<T: Display>(complaint: T) -> Self {
        Self {
            path: String::new(),
            complaint: complaint.to_string(),
            lists_arguments: false,
            reason: Reason::InvalidArgument,
            suggestions: Vec::new(),
        }
    }

    fn invalid_type(got: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_value(got, expected)
    }

    fn invalid_value(got: Unexpected, expected: &dyn Expected) -> Self {
        let got = match got {
            Unexpected::Str(text) => format!("{:?}", excerpt(text)),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Unit => "null".into(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "an object".into(),
            other => other.to_string(),
        };
        let reason = if expected.to_string() == Day::expected() {
            Reason::InvalidDateFormat
        } else {
            Reason::InvalidArgument
        };
        Self { reason, ..Self::custom(format_args!("must be {expected}; got {got}")) }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path.as_str() {
            "" => f.write_str(&self.complaint),
            path => write!(f, "`{path}` {}", self.complaint),
        }
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        problem.reason.error(format!("{problem}.")).suggesting(problem.suggestions)
    }
}
