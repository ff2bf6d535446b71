//! Takes an import back. A call does the first rows itself, and leaves any more to a job.

use super::{of_job, summary_of};
use crate::books::bank::line::Line;
use crate::books::jobs::{Job, Started, Step, Work};
use crate::books::prelude::*;

const ROWS_AT_ONCE: usize = 300;
const MOST_TOLD: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    job_id: Id,
    reason: Option<Description>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    voided: usize,
    kept_total: usize,
    /// The first of the lines that stay.
    kept: Vec<Kept>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Kept {
    transaction_id: String,
    date: Day,
    amount_cents: Cents,
    reason: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Undone {
    /// So far.
    #[serde(flatten)]
    outcome: Outcome,
    /// For a large import, the job that does the rest.
    #[serde(flatten)]
    started: Option<Started>,
}

#[derive(Serialize, Deserialize)]
pub struct Undoing {
    import_id: String,
    /// Of the next row to look at.
    position: usize,
    outcome: Outcome,
}

impl Undoing {
    /// Gives the books, and how many lines are left to look at.
    async fn advance<'a>(&mut self, change: &'a Change<'_>, mut named: Named) -> Result<(Books<'a>, usize)> {
        let (workspace, import) = (change.workspace, self.import_id.clone());
        let remaining =
            of_job(workspace, &import).and([sql!("position >= ? AND +outcome = 'imported'", self.position)]);
        let next = |columns: &str| {
            sql!(format!("SELECT {columns}"))
                .then(remaining.clone())
                .then(sql!("ORDER BY position"))
                .limit(ROWS_AT_ONCE)
        };
        named.queries = vec![sql!("SELECT * FROM").then(next("line_id").nested())];
        let rows = next("json_array(position, line_id)")
            .page::<(usize, String)>(sql!("SELECT count(*)").then(remaining.clone()));
        let (mut books, Page { items, total }) = Books::load(change, named, rows).await?;
        let (left, start, mut gone) = (total - items.len(), self.position, Vec::new());
        for (position, id) in items {
            self.position = position + 1;
            let line: Line = books.get(Kind::Transaction, &id)?;
            let reason = match line {
                _ if line.voided_on.is_some() => None,
                _ if line.is_linked() => Some("It is linked to a document."),
                _ if line.reconciled => Some("It is reconciled."),
                _ if !books.is_open(line.date) => Some("Its month is closed."),
                _ => {
                    books.void_line(line.clone(), None)?;
                    self.outcome.voided += 1;
                    None
                }
            };
            match reason {
                Some(reason) => self.outcome.keep(&line, reason),
                None => gone.push(id),
            }
        }
        let gone = sql!("line_id IN (SELECT value FROM json_each(?))", Param::list(gone));
        let own = sql!("job_id = ? AND position BETWEEN ? AND ?", &import, start, self.position);
        books.execute(forgetting(workspace, "").and([own, sql!("+outcome = 'imported'"), gone.clone()]));
        // A row of another file that was tied to such a line no longer has one.
        books.execute(
            forgetting(workspace, "INDEXED BY import_rows_claimed").and([sql!("outcome = 'claimed'"), gone]),
        );
        Ok((books, left))
    }
}

fn forgetting(workspace: &str, index: &str) -> Sql {
    sql!(
        format!(
            "UPDATE import_rows {index} SET outcome = 'undone', is_seen = 0, candidates = NULL WHERE workspace_id = ?"
        ),
        workspace
    )
}

impl Outcome {
    fn keep(&mut self, line: &Line, reason: &str) {
        self.kept_total += 1;
        let kept = Kept {
            transaction_id: line.id.clone(),
            date: line.date,
            amount_cents: line.amount_cents,
            reason: reason.into(),
        };
        self.kept.extend((self.kept.len() < MOST_TOLD).then_some(kept));
    }
}

impl Write for Undo {
    type Output = Undone;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Undone> {
        let mut undoing =
            Undoing { import_id: self.job_id.0.clone(), position: 0, outcome: Outcome::default() };
        let (mut books, left) = undoing.advance(change, named).await?;
        let import: Job = books.get(Kind::Job, &self.job_id)?;
        let summary = summary_of(&import)?;
        if !import.has_ended() {
            return Err(Reason::InvalidState
                .error("The import is still running.")
                .fix("Wait until get_job_status says that it has ended."));
        }
        let mut ledger = books.chart.with_id(&summary.ledger_id)?.clone();
        ledger
            .account
            .iter_mut()
            .for_each(|account| (account.mapping, account.mapped_headers) = (None, None));
        books.put_ledger(&ledger)?;
        books.quietly();
        let undecided = sql!("job_id = ? AND +outcome IN ('held', 'claimed', 'dropped')", &import.id);
        books.execute(forgetting(books.cx.workspace, "").and([undecided]));
        books.does_work_of("void_transaction");
        books.note_reason(self.reason);
        let (label, outcome) = (format!("Undoing: {}", import.label), undoing.outcome.clone());
        books.note_deed(Kind::Job, &import.id, label.clone());
        if left > 0 {
            books.warn(format!("A job goes on to void up to {left} more lines."));
        }
        let started =
            (left > 0).then(|| books.start_job(label, left, Work::UndoImport(undoing))).transpose()?;
        books.finish()?.save(change)?;
        Ok(Undone { outcome, started })
    }
}

impl Step for Undoing {
    async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
        let (books, left) = self.advance(change, named).await?;
        job.progress.done = job.progress.total.saturating_sub(left);
        if left == 0 {
            job.complete(&self.outcome)?;
        }
        Ok(books)
    }
}
