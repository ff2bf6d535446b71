//! The job that saves a file's records, and what it tells of them.

use super::item::{Item, Source};
use super::judge::{Judge, Verdict};
use super::subject::Subject;
use crate::books::jobs::{Job, Step};
use crate::books::prelude::*;
use crate::kernel::teaching::TeachingError;

const MOST_FAILURES_TOLD: usize = 100;
const MOST_OTHERS_TOLD: usize = 20;

/// Counts of records, each of which may have several rows.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct UploadSummary {
    pub subject: Subject,
    /// Before the job has run, those that it is to save.
    pub saved: usize,
    /// Those that the books have already.
    pub duplicate: usize,
    pub failed: usize,
    /// Of the saved entries' debits, or the saved invoices' totals.
    pub total_cents: Cents,
    /// The first 100.
    pub failures: Vec<FailedRecord>,
    /// The first 20.
    pub records: Vec<SavedRecord>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FailedRecord {
    pub rows: Vec<u32>,
    reference: Option<String>,
    #[serde(flatten)]
    pub error: TeachingError,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedRecord {
    rows: Vec<u32>,
    reference: Option<String>,
    /// Null until a new one is saved.
    pub id: Option<String>,
    /// Null for a duplicate.
    pub label: Option<String>,
}

impl UploadSummary {
    pub fn of(subject: Subject) -> Self {
        Self {
            subject,
            saved: 0,
            duplicate: 0,
            failed: 0,
            total_cents: 0,
            failures: Vec::new(),
            records: Vec::new(),
        }
    }

    /// A fault of ours is no verdict on the record, and ends the call.
    pub fn count(&mut self, item: &Item, verdict: Result<Verdict>) -> Result<()> {
        let (rows, reference) = (item.rows.clone(), item.reference.clone());
        let (id, label) = match verdict {
            Err(fault) if fault.code == Code::Internal => return Err(fault),
            Err(error) => {
                self.failed += 1;
                if self.failures.len() < MOST_FAILURES_TOLD {
                    self.failures.push(FailedRecord { rows, reference, error: error.taught() });
                }
                return Ok(());
            }
            Ok(Verdict::Duplicate(id)) => {
                self.duplicate += 1;
                (id, None)
            }
            Ok(Verdict::Saved { id, label, amount }) => {
                (self.saved, self.total_cents) = (self.saved + 1, self.total_cents.saturating_add(amount));
                (id, Some(marked_cut(&label, 300)))
            }
        };
        if self.records.len() < MOST_OTHERS_TOLD {
            self.records.push(SavedRecord { rows, reference, id: Some(id), label });
        }
        Ok(())
    }

    /// What a job starts from: all but the records that it is to save.
    pub fn unsaved(&self) -> Self {
        let records = self.records.iter().filter(|it| it.label.is_none()).cloned().collect();
        Self { saved: 0, total_cents: 0, records, ..self.clone() }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Saving {
    pub(super) batch: i64,
    pub(super) batches: i64,
    pub(super) summary: UploadSummary,
}

impl Step for Saving {
    /// Each record is judged anew, since the books may have changed.
    async fn step<'a>(
        &mut self,
        change: &'a Change<'_>,
        mut named: Named,
        job: &mut Job,
    ) -> Result<Books<'a>> {
        let (workspace, batch) = (change.workspace, Some(self.batch));
        let (source, items) = Source::of_job(workspace, &job.id, batch);
        named.queries = source.needs(workspace, self.summary.subject == Subject::InvoiceEdits);
        let (mut books, (items, used)) = Books::load(change, named, (items, source.used(workspace))).await?;
        let judge = Judge::new(&books, used);
        for item in &items {
            let verdict = books.attempt(|books| judge.save(books, item));
            if verdict.is_err() {
                item.store_failed(&mut books, &job.id)?;
            }
            self.summary.count(item, verdict)?;
        }
        books.execute(Source::forget(workspace, &job.id, batch));
        (self.batch, job.progress.done) = (self.batch + 1, job.progress.done + items.len());
        job.result = Some(serde_json::to_value(&self.summary)?);
        if self.batch >= self.batches {
            job.complete(&self.summary)?;
        }
        Ok(books)
    }

    /// Invoices that it never reached are kept for a retry.
    fn abandon(&self, books: &mut Books, job: &mut Job) -> Result<()> {
        if self.summary.subject.kind() != Kind::Invoice {
            books.execute(Source::forget(books.cx.workspace, &job.id, None));
        }
        Ok(())
    }
}
