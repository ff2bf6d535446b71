//! Stores a bank file's rows, and starts the job that posts the new ones.

use super::posting::Posting;
use super::reading::{BankFile, Judged, Preview};
use super::row::Outcome;
use crate::books::files::{Base64, Content, FileKey, given_bytes};
use crate::books::formats::statement::{FileColumn, Mapping};
use crate::books::jobs::{Started, Work};
use crate::books::prelude::*;
use crate::books::record;

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// The bank account or card: its id or code
    ledger_id: LedgerRef,
    s3_key: Option<FileKey>,
    /// The file's text, in place of s3_key
    content: Option<Content>,
    content_base64: Option<Base64>,
    /// Only what the file leaves open. It is remembered for the account
    mapping: Option<Mapping>,
}

#[derive(Serialize, JsonSchema)]
pub struct Begun {
    /// Left out of a dry run.
    #[serde(flatten)]
    started: Option<Started>,
    #[serde(flatten)]
    preview: Preview,
}

impl Write for Import {
    type Output = Begun;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Begun> {
        let rules =
            record::among(change.workspace, "records_in_order", &[Kind::BankRule, Kind::CounterpartyDefault]);
        let (mut books, has_rules) =
            Books::load(change, named, sql!("SELECT 1").then(rules).exists()).await?;
        books.does_work_of("create_transactions");
        if has_rules {
            books.does_work_of("categorize_transaction");
        }
        let mut ledger = books.chart.account(&self.ledger_id)?.clone();
        let filename =
            self.s3_key.as_ref().map(|key| books.upload(key)).transpose()?.map(|file| file.filename);
        let bytes = given_bytes(books.cx, self.s3_key.as_ref(), self.content, self.content_base64).await?;
        let file = BankFile { bytes, filename, mapping: self.mapping.as_ref() };
        let Judged { preview, rows, warnings } = file.judge(books.cx, &books.business, &ledger).await?;
        warnings.into_iter().for_each(|warning| books.warn(warning));
        if preview.mapping != Mapping::default() {
            if let Some(account) = &mut ledger.account {
                account.mapping = Some(preview.mapping.clone());
                account.mapped_headers = FileColumn::headers(&preview.columns);
            }
            books.put_ledger(&ledger)?;
            books.quietly();
        }
        let (summary, work) = (&preview.summary, Work::BankImport(Posting::default()));
        let label = summary.label(&ledger, books.business.currency);
        let started = books.start_job_with(label, summary.imported, work, Some(summary))?;
        let is_real = !books.is_dry_run;
        for mut row in rows.into_iter().filter(|_| is_real) {
            // Known from now on, so that a file which comes before it is posted can name the line.
            if row.outcome == Outcome::Pending {
                row.transaction_id = Some(books.new_id());
            }
            row.save(&mut books, &summary.origin(&started.job_id))?;
        }
        books.finish()?.save(change)?;
        Ok(Begun { started: is_real.then_some(started), preview })
    }
}
