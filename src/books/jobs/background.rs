//! Work that a user sets off by its kind alone.

use super::{Job, Started, Step, Work};
use crate::books::anomalies::{Findings, Severity};
use crate::books::prelude::*;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Chore {
    Anomalies,
}

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    kind: Chore,
}

impl Edit for Start {
    type Output = Started;

    fn apply(self, books: &mut Books) -> Result<Started> {
        books.start_job("Search for anomalies".into(), 1, Work::Background(self.kind))
    }
}

#[derive(Serialize)]
struct Searched {
    high: usize,
    medium: usize,
    low: usize,
    next_tool: &'static str,
}

impl Step for Chore {
    async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
        let (books, found) =
            Books::load(change, named, Findings::recent(change.workspace, change.today())).await?;
        let [high, medium, low] = [Severity::High, Severity::Medium, Severity::Low]
            .map(|severity| found.open.iter().filter(|it| it.severity == severity).count());
        job.complete(Searched { high, medium, low, next_tool: "list_anomalies" })?;
        Ok(books)
    }
}
