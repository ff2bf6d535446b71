//! A refusal that the user's answer would lift.

use serde_json::json;

use super::mapping::Mapping;
use super::statement::FileColumn;
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into() }
    }
}

/// An error's `data`. The answer is `mapping` with `field` set to the value of one of the `choices`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Question {
    pub field: String,
    pub choices: Vec<Choice>,
    /// Empty unless the file is CSV or xlsx.
    pub columns: Vec<FileColumn>,
    /// What is given or worked out so far.
    pub mapping: Mapping,
}

impl Question {
    pub fn of(error: &Error) -> Option<Self> {
        Self::deserialize(json!(error.taught()).get("data")?).ok()
    }
}

/// What the file leaves open.
#[derive(Debug)]
pub struct Doubt {
    pub field: &'static str,
    pub message: String,
    pub choices: Vec<Choice>,
}

impl Doubt {
    fn error(&self, argument: &str) -> Error {
        Reason::MissingRequiredField
            .error(&self.message)
            .fix(format!("Ask the user, and call again with `{argument}` set to one of did_you_mean."))
            .suggesting(self.choices.iter().map(|it| &it.value))
    }

    pub fn about_mapping(self, mapping: &Mapping, columns: &[FileColumn]) -> Error {
        let error = self.error(&format!("mapping.{}", self.field));
        let (mapping, columns) = (mapping.clone(), columns.to_vec());
        error.with_data(json!(Question { field: self.field.into(), choices: self.choices, columns, mapping }))
    }

    /// For a tool that takes the field as an argument of its own.
    pub fn about_argument(self) -> Error {
        self.error(self.field).with_data(json!({ "field": self.field, "choices": self.choices }))
    }
}
