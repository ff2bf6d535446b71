//! How far a job has come. The page follows it by itself, as any page follows the books.

use super::imports;
use super::prelude::*;
use crate::books;
use crate::books::jobs::{GetJob, Job, JobStatus};

pub fn status(job: &Job) -> Markup {
    html! {
        @match job.status {
            JobStatus::Completed => span.tag.good { "Done" },
            JobStatus::Failed => span.tag.overdue { "Failed" },
            JobStatus::Paused => span.tag.warning { "Paused" },
            JobStatus::Started | JobStatus::Running => span.tag { "Running" },
        }
    }
}

pub fn progress(job: &Job) -> Markup {
    html! {
        @if let Some(error) = &job.error { p.notice.bad role="alert" { (words::plain(&error.error)) } }
        @if job.status == JobStatus::Paused { p.notice.warning { "An agent started this, so it waits while agents are paused." } }
        @if !job.has_ended() {
            p.progress role="status" data-soon {
                progress value=(job.progress.done) max=(job.progress.total.max(1)) aria-label="Progress" {}
                (job.progress.done) " of " (job.progress.total)
            }
        }
    }
}

pub async fn page(desk: &Desk<'_>, id: &str) -> Result<Sheet> {
    let (job, rows) = try_join!(desk.read::<GetJob>(json!({ "job_id": id })), imports::rows(desk, Some(id)))?;
    if job.tool == books::imports::TOOL {
        return imports::page_of(desk, &job, rows);
    }
    let body = html! {
        h1 { bdi { (words::shortened(&job.label, 120)) } }
        p { (status(&job)) }
        (progress(&job))
    };
    Sheet::new(Tab::Elsewhere, "Job", body)
}
