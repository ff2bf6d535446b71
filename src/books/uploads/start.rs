//! Tries every record of a file, and starts the job that saves those that pass.

use serde_json::json;

use super::item::{Item, digest};
use super::judge::{Judge, Verdict};
use super::saving::{Saving, UploadSummary};
use super::subject::Subject;
use crate::books::audit::Deed;
use crate::books::draft::Note;
use crate::books::jobs::{Started, Work};
use crate::books::prelude::*;

const ROWS_PER_STEP: usize = 200;

#[derive(Serialize, JsonSchema)]
pub struct UploadBegun {
    /// Left out of a dry run.
    #[serde(flatten)]
    started: Option<Started>,
    #[serde(flatten)]
    summary: UploadSummary,
}

/// What saving it would come to. Of that the books keep only whose work it is.
fn rehearse(books: &mut Books, judge: &Judge, item: &Item) -> Result<Verdict> {
    let (verdict, effects) = books.rehearse(|books| (judge.save(books, item), books.edits.effects.clone()));
    if verdict.is_ok() {
        books.edits.effects = distinct(effects);
    }
    verdict
}

fn label(summary: &UploadSummary, currency: Currency) -> String {
    let UploadSummary { subject, saved, duplicate, failed, total_cents, .. } = summary;
    let total =
        if *total_cents > 0 { format!(" ({})", currency.format(*total_cents)) } else { String::new() };
    format!("Upload of {}: {saved} to save{total}, {duplicate} duplicate, {failed} failed", subject.words())
}

pub fn start(books: &mut Books, subject: Subject, items: Vec<Item>, judge: &Judge) -> Result<UploadBegun> {
    books.does_work_of(subject.tool());
    let (mut summary, mut said) = (UploadSummary::of(subject), String::new());
    let (mut passed, mut failed, mut rows) = (Vec::new(), Vec::new(), 0);
    for item in items {
        let verdict = rehearse(books, judge, &item);
        let (is_new, has_failed) = (matches!(verdict, Ok(Verdict::Saved { .. })), verdict.is_err());
        summary.count(&item, verdict)?;
        if is_new {
            said = digest(&(said + &item.key + item.arguments.as_ref().map_or("", |it| it.get())));
            rows += item.rows.len();
            passed.push((((rows - 1) / ROWS_PER_STEP) as i64, item));
        } else if has_failed {
            failed.push(item);
        }
    }
    if let Some(first) = summary.failures.first() {
        let (count, row) = (summary.failed, first.rows.first().copied().unwrap_or_default());
        books.warn(format!(
            "Left out, because they fail: {count}. The first is in row {row}. {}",
            first.error.error
        ));
    }
    summary.records.iter_mut().filter(|it| it.label.is_some()).for_each(|it| it.id = None);
    let batches = passed.last().map_or(0, |it| it.0 + 1);
    let work = Work::Upload(Saving { batch: 0, batches, summary: summary.unsaved() });
    let started = books.start_job(label(&summary, books.business.currency), summary.saved, work)?;
    // So that an approval covers these records and no others.
    let shown: Vec<_> = summary.records.iter().filter_map(|it| it.label.as_deref()).take(5).collect();
    let after = json!({ "file_hash": said }).as_object().cloned();
    let label = if shown.is_empty() {
        "Nothing is new".into()
    } else {
        format!("Beginning with {}", shown.join("; "))
    };
    books.note(Note::Changed(Deed {
        kind: Kind::Job,
        id: started.job_id.clone(),
        label,
        before: None,
        after,
    }));
    if books.is_dry_run {
        return Ok(UploadBegun { started: None, summary });
    }
    passed.into_iter().try_for_each(|(batch, item)| item.store(books, &started.job_id, batch))?;
    failed.into_iter().try_for_each(|item| item.store_failed(books, &started.job_id))?;
    Ok(UploadBegun { started: Some(started), summary })
}
