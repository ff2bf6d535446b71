//! What came of each row of an import.

use crate::kernel::prelude::*;
use crate::plan::task::Task;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ImportReport")]
pub struct Report {
    pub format: String,
    /// Created, skipped and failed together, less any project that failed.
    pub total: usize,
    pub created: usize,
    pub tasks: Vec<Task>,
    pub skipped: Vec<Skipped>,
    pub failed: Vec<Failed>,
    pub warnings: Vec<Warning>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SkippedRow")]
pub struct Skipped {
    pub path: Option<String>,
    pub title: String,
    pub reason: String,
    /// Its id in Backlog.md.
    pub id: Option<String>,
    /// These two name the task that it has already made.
    pub task_id: Option<String>,
    #[serde(rename = "ref")]
    pub number: Option<i64>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FailedRow")]
pub struct Failed {
    pub path: Option<String>,
    pub title: String,
    pub message: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    pub path: Option<String>,
    pub message: String,
}
