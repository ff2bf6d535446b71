//! Work that goes on after its call. Each step is one commit, which also stores how far the job has come, so
//! a job resumes after any failure and does nothing twice.

mod background;
mod queue;
mod read;
mod work;

use serde_json::Value;

pub use background::Chore;
pub use queue::Queued;
pub use read::{GetJob, ListJobs};
pub use work::Work;

use super::prelude::*;
use crate::kernel::teaching::TeachingError;

pub const TOOLS: &[Tool] = &[
    read::<GetJob>(
        About::reads(
            Category::Imports,
            "get_job_status",
            "How far an import, a report or a close has come, and its result once it has ended.",
        )
        .by_default(),
    ),
    read::<ListJobs>(About::reads(
        Category::Imports,
        "list_jobs",
        "Imports, reports, closes and other background jobs, newest first.",
    )),
    write::<background::Start>(
        About::writes(
            Category::Imports,
            "start_background_job",
            "Runs a search for anomalies in recent months, as a job that counts them by severity.",
        )
        .additive(),
    ),
];

named_enum! {
    pub enum JobStatus {
        Started = "started", Running = "running", Paused = "paused", Completed = "completed", Failed = "failed",
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    pub id: String,
    /// The tool that started it.
    pub tool: String,
    pub label: String,
    pub status: JobStatus,
    pub progress: Progress,
    /// What it has done so far.
    #[schemars(with = "Option<serde_json::Map<String, Value>>")]
    pub result: Option<Value>,
    pub error: Option<TeachingError>,
    pub user_id: String,
    pub created_at: String,
    pub finished_at: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Job {
    pub fn complete(&mut self, result: impl Serialize) -> Result<()> {
        (self.status, self.progress.done) = (JobStatus::Completed, self.progress.total);
        self.result = Some(serde_json::to_value(result)?);
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status, JobStatus::Completed | JobStatus::Failed)
    }
}

impl Record for Job {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Job
    }

    fn label(&self, _: Currency) -> String {
        self.label.clone()
    }

    fn columns(&self) -> Columns {
        Columns {
            status: self.status.as_str(),
            sort: self.created_at.clone(),
            search: super::record::searchable([&self.label]),
            ..Columns::default()
        }
    }
}

/// The state of one kind of job, which is stored after each step.
pub trait Step {
    /// Loads the books with `named` and whatever else it needs, and does a bounded part of the work. The last step
    /// calls `job.complete`. After an error nothing of the step is saved, and the job fails.
    fn step<'a>(
        &mut self,
        change: &'a Change<'_>,
        named: Named,
        job: &mut Job,
    ) -> impl Future<Output = Result<Books<'a>>>;

    /// Tidies up after a job that has failed, in the commit that says so.
    fn abandon(&self, _books: &mut Books, _job: &mut Job) -> Result<()> {
        Ok(())
    }
}

/// What a tool that starts a job answers.
#[derive(Serialize, JsonSchema)]
pub struct Started {
    pub job_id: String,
    status: JobStatus,
    poll_tool: &'static str,
}

impl Books<'_> {
    /// Call it after `does_work_of` for all that the steps will do. The label is what the user confirms, and
    /// `total` is how many things there are to do.
    pub fn start_job(&mut self, label: String, total: usize, work: Work) -> Result<Started> {
        self.start_job_with(label, total, work, None::<()>)
    }

    /// With a result that is known from the start.
    pub fn start_job_with(
        &mut self,
        label: String,
        total: usize,
        work: Work,
        result: Option<impl Serialize>,
    ) -> Result<Started> {
        let job = Job {
            id: self.new_id(),
            tool: self.tool.into(),
            label,
            status: JobStatus::Started,
            progress: Progress { done: 0, total },
            result: result.map(serde_json::to_value).transpose()?,
            error: None,
            user_id: self.cx.caller.user_id.clone(),
            created_at: self.timestamp(),
            finished_at: None,
        };
        self.put(&job)?;
        queue::enqueue(self, &job, work)?;
        Ok(Started { job_id: job.id, status: job.status, poll_tool: "get_job_status" })
    }
}
