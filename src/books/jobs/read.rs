use super::{Job, JobStatus};
use crate::books::list::Records;
use crate::books::prelude::*;
use crate::books::record::Lookup;

#[derive(Deserialize, JsonSchema)]
pub struct GetJob {
    job_id: Id,
}

impl Read for GetJob {
    type Output = Job;

    async fn run(self, cx: Context<'_>) -> Result<Job> {
        Ok(Lookup { kind: Kind::Job, id: &self.job_id }.load(cx, "doc", ()).await?.0)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListJobs {
    status: Option<JobStatus>,
    /// The tool that started it
    tool: Option<Name>,
    search: Option<Words>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListJobs {
    type Output = Listing<Job>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let jobs = Records {
            statuses: self.status.map(JobStatus::as_str).into_iter().collect(),
            search: self.search.as_deref(),
            conditions: self.tool.iter().map(|tool| sql!("doc ->> 'tool' = ?", &tool.0)).collect(),
            ..Records::of(Kind::Job)
        };
        Ok(jobs.page(cx, "doc", (self.limit, self.cursor.as_ref()), ()).await?.0)
    }
}
