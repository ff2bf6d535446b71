//! The uploads' tools: one family, named for each subject.

use std::collections::BTreeSet;

use super::cells::Notation;
use super::item::{Item, Source};
use super::judge::Judge;
use super::reading;
use super::start::{UploadBegun, start};
use super::subject::Subject;
use crate::books::bulk::{Batch, Rows};
use crate::books::contacts::{self, Contact};
use crate::books::files::{Base64, Content, FileKey, given_bytes};
use crate::books::formats::mapping::{DateFormat, DecimalMark};
use crate::books::formats::question::Doubt;
use crate::books::formats::table::{NamedRow, NamedRows};
use crate::books::jobs::Job;
use crate::books::prelude::*;
use crate::kernel::input::Spelled::{Absent, Fixed};
use crate::kernel::input::Spelling;

const ENTRIES: Spelling = &[("subject", Fixed("entries")), ("items", Absent)];
const INVOICES: Spelling = &[("subject", Fixed("invoices")), ("items", Absent)];
const EDITS: Spelling = &[("subject", Fixed("invoice_edits")), ("items", Absent)];
const CUSTOMERS: Spelling =
    &[("subject", Fixed("customers")), ("party", Fixed("customer")), ("date_format", Absent)];
const VENDORS: Spelling =
    &[("subject", Fixed("vendors")), ("party", Fixed("vendor")), ("date_format", Absent)];

const fn about(name: &'static str, spelling: Spelling, description: &'static str) -> About {
    About::writes(Category::Imports, name, description).spelled(spelling)
}

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    write::<Upload>(about("trigger_bulk_je_upload", ENTRIES,
        "Imports journal entries from a CSV or Excel file, as a job. Columns: reference, date, description, ledger_id \
         (code or name), debit, credit, in major units. Rows with one reference are one entry, saved once.").by_default()),
    write::<Upload>(about("trigger_bulk_invoice_upload", INVOICES,
        "Imports draft invoices from a CSV or Excel file, as a job. Columns: reference, customer_id (or name), issue_date, \
         due_date, description, quantity, unit_price in major units, tax_rate, ledger_id. Rows with one reference are \
         one invoice, saved once.").by_default()),
    write::<Upload>(about("trigger_bulk_invoice_edit", EDITS,
        "Changes many invoices from a CSV or Excel file, as a job. Columns: invoice_id (or number), and any of \
         update_invoice's fields, in major units. An empty cell changes nothing.")),
    write::<Upload>(about("bulk_create_customers", CUSTOMERS,
        "Imports a list of customers from a CSV or Excel file, as a job that skips known names. Columns: name, email, \
         address, tax_id, terms_days. Or adds `items` at once.").additive()),
    write::<Upload>(about("bulk_create_vendors", VENDORS,
        "Imports a list of vendors or suppliers from a CSV or Excel file, as a job that skips known names. Columns: name, \
         email, address, tax_id, terms_days. Or adds `items` at once.").additive()),
    write::<Retry>(about("bulk_retry_failed_invoices", &[],
        "Tries again the invoices that failed in an upload or a bulk edit, as after adding a missing customer.")),
];

/// Each is loaded whole, to try the records against.
const MOST_NAMES: usize = 5000;
const MOST_NAME_BYTES: usize = 1 << 20;
/// The records are held several times over while they are stored.
const MOST_RECORD_BYTES: usize = 5 << 20;

#[derive(Deserialize, JsonSchema)]
struct Upload {
    subject: Subject,
    s3_key: Option<FileKey>,
    /// The file's text, in place of s3_key
    content: Option<Content>,
    content_base64: Option<Base64>,
    /// In place of a file
    items: Option<Rows<contacts::Create>>,
    /// These three only if the file leaves them open
    date_format: Option<DateFormat>,
    decimal_mark: Option<DecimalMark>,
    sheet: Option<Trimmed<1, 100>>,
}

#[derive(Serialize, JsonSchema)]
struct Uploaded {
    #[serde(flatten)]
    of_file: Option<UploadBegun>,
    #[serde(flatten)]
    of_items: Option<Batch<Contact>>,
}

impl Upload {
    /// The file's records, and warnings of what is left out.
    async fn read(self, cx: Context<'_>) -> Result<(Vec<Item>, Vec<String>)> {
        let Self { subject, date_format, decimal_mark, .. } = self;
        let bytes = given_bytes(cx, self.s3_key.as_ref(), self.content, self.content_base64).await?;
        let headings: Vec<_> = subject.fields().map(|it| it.heading).collect();
        let currency = cx.business()?.currency;
        let table = NamedRows::read(&bytes, currency, &headings, self.sheet.as_deref())?;
        drop(bytes);
        let mut rows = table.rows();
        let total = rows.pop_if(|last| subject.has_lines() && last.is_total());
        let warnings = warnings(&table, total);
        let texts = rows.iter().flat_map(|row| headings.iter().filter_map(|it| row.text(it.name)));
        if texts.map(str::len).sum::<usize>() > MOST_RECORD_BYTES {
            return Err(too_large("5 MB of text in the columns that are read"));
        }
        let mut notation = Notation { currency, date_format, decimal_mark, is_1904: table.is_1904() };
        notation.settle(subject, &rows).map_err(Doubt::about_argument)?;
        Ok((reading::items(subject, rows, &notation)?, warnings))
    }
}

fn warnings(table: &NamedRows, total: Option<NamedRow>) -> Vec<String> {
    let ignored = unless_blank(Some(marked_cut(&table.ignored().join(", "), 500)));
    let all = [
        ignored.map(|columns| format!("These columns are ignored: {columns}.")),
        total.map(|row| format!("Row {} is a total, and is left out.", row.number())),
        (table.has("number") && !table.has("opening")).then(|| {
            "`number` is kept only with `opening`. Other invoices are numbered when they are finalized."
                .into()
        }),
    ];
    all.into_iter().flatten().collect()
}

fn too_large(what: &str) -> Error {
    Error::invalid(format!("The file has more than {what}, which is the limit."))
        .fix("Split it, and upload each part.")
}

impl Write for Upload {
    type Output = Uploaded;

    async fn run(mut self, change: &mut Change<'_>, mut named: Named) -> Result<Uploaded> {
        let (workspace, subject, key) = (change.workspace, self.subject, self.s3_key.clone());
        if let Some(items) = self.items.take() {
            if key.is_some() || self.content.is_some() || self.content_base64.is_some() {
                return Err(Error::invalid("Give `items` or a file, and not both."));
            }
            let (mut books, ()) = Books::load(change, named, ()).await?;
            books.does_work_of(subject.tool());
            let batch = Batch::run(&mut books, items, |books, item| item.apply(books))?;
            books.finish()?.save(change)?;
            return Ok(Uploaded { of_file: None, of_items: Some(batch) });
        }
        let (items, warnings) = self.read(change.context).await?;
        let names: BTreeSet<_> = items.iter().flat_map(|it| &it.names).map(String::as_str).collect();
        if names.len() > MOST_NAMES || names.iter().map(|it| it.len()).sum::<usize>() > MOST_NAME_BYTES {
            return Err(too_large("5,000 different contacts and invoices"));
        }
        let source = Source::of_items(&items, names.into_iter().collect());
        named.queries = source.needs(workspace, subject == Subject::InvoiceEdits);
        let (mut books, used) = Books::load(change, named, source.used(workspace)).await?;
        key.map(|key| books.upload(&key)).transpose()?;
        warnings.into_iter().for_each(|warning| books.warn(warning));
        let judge = Judge::new(&books, used);
        let begun = start(&mut books, subject, items, &judge)?;
        books.finish()?.save(change)?;
        Ok(Uploaded { of_file: Some(begun), of_items: None })
    }

    fn shortfall(output: &Uploaded) -> Option<Error> {
        output.of_items.as_ref()?.shortfall()
    }
}

#[derive(Deserialize, JsonSchema)]
struct Retry {
    job_id: Id,
}

impl Write for Retry {
    type Output = UploadBegun;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<UploadBegun> {
        let workspace = change.workspace;
        let (source, items) = Source::of_job(workspace, &self.job_id, None);
        named.queries = source.needs(workspace, true);
        let (mut books, (mut items, used)) =
            Books::load(change, named, (items, source.used(workspace))).await?;
        if !books.get::<Job>(Kind::Job, &self.job_id)?.has_ended() {
            return Err(Reason::InvalidState
                .error("That job has not ended.")
                .fix("Wait for it with get_job_status."));
        }
        let subject = items.first().map(|it| it.subject).ok_or_else(|| {
            Reason::InvalidState
                .error("That job has no failed invoices to try again.")
                .fix("If it was retried, give the retry's job_id. Rows that could not be read need a corrected file.")
        })?;
        items.sort_by_key(Item::first_row);
        // Those that fail again become the new job's.
        books.execute(Source::forget(workspace, &self.job_id, None));
        let judge = Judge::new(&books, used);
        let begun = start(&mut books, subject, items, &judge)?;
        books.finish()?.save(change)?;
        Ok(begun)
    }
}
