//! A bank file's way into the books. One commit stores all its rows, each judged against those of earlier files,
//! and a job then posts the new ones.

mod list;
mod posting;
pub mod reading;
mod resolve;
pub mod row;
mod sifting;
mod undo;
mod upload;

pub use list::{ListRows, ListedRow};
pub use posting::{Posting, Summary};
pub use undo::Undoing;

use super::jobs::Job;
use super::prelude::*;

const HERE: Category = Category::Imports;
pub const TOOL: &str = "trigger_bulk_transaction_upload";

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    write::<upload::Import>(About::writes(HERE, TOOL,
        "Imports a bank or card statement: CSV, xlsx, OFX, QFX or CAMT.053. Rows imported before are left out, and doubtful ones held. A dry run shows the mapping, samples and counts.").by_default()),
    read::<ListRows>(About::reads(HERE, "list_import_rows",
        "What became of each row of a bank file, and why. Without job_id, all rows that are held for a decision.")),
    write::<resolve::Resolve>(About::writes(HERE, "resolve_import_rows",
        "Decides held rows of a bank import: add one as a new line, claim an existing line as the same, or drop it.")),
    write::<undo::Undo>(About::writes(HERE, "undo_import",
        "Takes back a bank import: voids its lines, except linked, reconciled or closed ones, so that the file can be imported afresh.").grave().destructive()),
];

/// `FROM` the rows that wait for a decision.
pub fn held(workspace: &str, span: Span) -> Sql {
    sql!(
        "FROM import_rows INDEXED BY import_rows_held WHERE workspace_id = ? AND outcome = 'held'",
        workspace
    )
    .and(span.condition("date"))
}

/// How many rows dated by the day an import has yet to post. It would hold them if their month were closed first.
pub fn unposted(workspace: &str, through: Day) -> Query<usize> {
    sql!(
        "SELECT json_quote(count(*)) FROM job_queue CROSS JOIN import_rows
         ON import_rows.workspace_id = job_queue.workspace_id AND job_id = job_queue.id
         WHERE job_queue.workspace_id = ? AND outcome = 'pending' AND date <= ?",
        workspace,
        through
    )
    .one()
}

/// `FROM` the rows of one file.
fn of_job(workspace: &str, job_id: &str) -> Sql {
    sql!("FROM import_rows WHERE workspace_id = ? AND job_id = ?", workspace, job_id)
}

/// Refuses any other kind of job.
pub fn summary_of(job: &Job) -> Result<Summary> {
    match &job.result {
        Some(result) if job.tool == TOOL => Ok(Summary::deserialize(result)?),
        _ => Err(Reason::ValidationError
            .error(format!("That job is no bank import: {} started it.", job.tool))
            .fix(format!("Find the import with list_jobs, tool {TOOL}."))),
    }
}
