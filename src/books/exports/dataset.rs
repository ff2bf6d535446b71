//! All records of one kind, read and written a page at a time.

use serde_json::value::RawValue;

use super::beancount::Beancount;
use super::rows;
use super::sheet::csv::{self, BYTE_ORDER_MARK};
use super::sheet::{self, Cell};
use crate::books::business::Business;
use crate::books::documents::payment;
use crate::books::prelude::*;
use crate::books::record::{self, CONTACT_NAME};
use crate::kernel::download::{Link, most_inline};
use crate::kernel::output::Output;
use crate::kernel::pager::{self, Pager};

/// The answer is also stored, for a repeat of the call.
const MOST_INLINE: usize = 500_000;

named_enum! {
    pub enum Dataset {
        Journal = "journal", Transactions = "transactions", Invoices = "invoices", Bills = "bills",
        CreditMemos = "credit_memos", VendorCredits = "vendor_credits", InvoicePayments = "invoice_payments",
        BillPayments = "bill_payments", Ledgers = "ledgers", Customers = "customers", Vendors = "vendors",
    }
}

named_enum! {
    pub enum Format { Beancount = "beancount", Csv = "csv" }
}

impl Dataset {
    pub fn kind(self) -> Kind {
        match self {
            Self::Journal => Kind::JournalEntry,
            Self::Transactions => Kind::Transaction,
            Self::Invoices => Kind::Invoice,
            Self::Bills => Kind::Bill,
            Self::CreditMemos => Kind::CreditMemo,
            Self::VendorCredits => Kind::VendorCredit,
            Self::InvoicePayments => Kind::InvoicePayment,
            Self::BillPayments => Kind::BillPayment,
            Self::Ledgers => Kind::Ledger,
            Self::Customers => Kind::Customer,
            Self::Vendors => Kind::Vendor,
        }
    }

    pub fn words(self) -> String {
        self.as_str().replace('_', " ")
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Export {
    dataset: Dataset,
    format: Format,
    start_date: Option<Day>,
    end_date: Option<Day>,
}

type FirstPage = pager::Sheet<Box<RawValue>>;

impl Export {
    pub fn media_type(self) -> &'static str {
        match self.format {
            Format::Beancount => "text/plain; charset=utf-8",
            Format::Csv => sheet::Format::Csv.kind().0,
        }
    }

    /// How its file's name ends.
    pub fn ending(self) -> String {
        match self.format {
            Format::Beancount => ".beancount".into(),
            Format::Csv => format!("-{}.csv", self.dataset.as_str()),
        }
    }

    fn pager(self, workspace: &str) -> Pager<'_> {
        let kind = self.dataset.kind();
        let (order, from) = match kind {
            Kind::JournalEntry => ("date", sql!("FROM entries WHERE workspace_id = ?", workspace)),
            _ => ("sort", record::among(workspace, "records_in_order", &[kind])),
        };
        let doc = if kind.is_document() || payment::KINDS.contains(&kind) {
            format!(
                "'[' || json_remove(doc, '$.line_items', '$.taxes', '$.settlements') || ',' || {CONTACT_NAME} || ']'"
            )
        } else {
            "doc".into()
        };
        Pager::new(move |after| {
            // A key is an id, which has 36 letters, and then what the rows are ordered by.
            let rest = after.map(|key| {
                sql!(format!("({order}, id) > (substr(?, 37), substr(?, 1, 36))"), key.clone(), key)
            });
            let start = rest.or(self.start_date.map(|start| sql!(format!("{order} >= ?"), start)));
            let end = self.end_date.map(|end| sql!(format!("{order} <= ?"), end));
            sql!(format!("SELECT id || {order} AS key, {doc} AS doc"))
                .then(from.clone().and(start).and(end))
                .then(sql!(format!("ORDER BY {order}, id")))
        })
    }

    pub async fn write(self, cx: Context<'_>, out: &mut Output) -> Result<()> {
        let first =
            (Business::query(cx.workspace), Chart::query(cx.workspace), self.pager(cx.workspace).first());
        let (business, chart, first) = cx.load(first).await?;
        if self.format == Format::Csv {
            out.write(BYTE_ORDER_MARK).await?;
        }
        self.write_from(cx, (&business, &chart), first, out).await
    }

    async fn write_from(
        self,
        cx: Context<'_>,
        (business, chart): (&Business, &Chart),
        first: FirstPage,
        out: &mut Output,
    ) -> Result<()> {
        let (pager, currency) = (self.pager(cx.workspace), business.currency);
        let beancount =
            (self.format == Format::Beancount).then(|| Beancount::begin(business, chart)).transpose()?;
        match &beancount {
            Some((_, start)) => out.write(start).await?,
            None => {
                out.write(csv::line(
                    &rows::heads(self.dataset).map(Cell::from).collect::<Vec<_>>(),
                    currency,
                )?)
                .await?
            }
        }
        let write = async |doc: Box<RawValue>| {
            if let Some((file, _)) = &beancount {
                return out.write(file.entry(serde_json::from_str(doc.get())?)?).await;
            }
            for row in rows::of(self.dataset, doc.get(), chart)? {
                out.write(csv::line(&row, currency)?).await?;
            }
            Ok(())
        };
        pager.each(cx, first, write).await
    }

    fn label(self) -> String {
        let bound =
            |word: &str, day: Option<Day>| day.map(|day| format!(" {word} {day}")).unwrap_or_default();
        let (from, through) = (bound("from", self.start_date), bound("through", self.end_date));
        let format = if self.format == Format::Csv { "CSV" } else { "Beancount" };
        format!("An export of the {}{from}{through}, as {format}", self.dataset.words())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ExportDataset {
    /// Default journal
    dataset: Option<Dataset>,
    /// Default csv, but beancount for the whole journal
    format: Option<Format>,
    start_date: Option<Day>,
    end_date: Option<Day>,
}

impl ExportDataset {
    pub fn settled(self) -> Result<Export> {
        let Self { start_date, end_date, .. } = self;
        let (dataset, has_range) =
            (self.dataset.unwrap_or(Dataset::Journal), start_date.or(end_date).is_some());
        let is_whole_journal = dataset == Dataset::Journal && !has_range;
        let format = self.format.unwrap_or(if is_whole_journal { Format::Beancount } else { Format::Csv });
        if format == Format::Beancount && !is_whole_journal {
            return Err(Reason::ValidationError
                .error("Only the whole journal can be exported as Beancount.")
                .fix("Ask for the format csv."));
        }
        if has_range && matches!(dataset, Dataset::Ledgers | Dataset::Customers | Dataset::Vendors) {
            return Err(Reason::ValidationError
                .error(format!("The {} have no dates.", dataset.words()))
                .fix("Leave out start_date and end_date."));
        }
        Span::filter(start_date, end_date)?;
        Ok(Export { dataset, format, start_date, end_date })
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Exported {
    dataset: Dataset,
    format: Format,
    content: Option<String>,
    download_url: Option<String>,
    expires_at: Option<String>,
}

impl Write for ExportDataset {
    type Output = Exported;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Exported> {
        let export @ Export { dataset, format, .. } = self.settled()?;
        // A dry run passes every rule and confirmation, and so must hand nothing out.
        let first = Some(export.pager(change.workspace).first()).filter(|_| !change.is_dry_run);
        let (mut books, first) = Books::load(change, named, first).await?;
        match dataset {
            Dataset::Customers => books.does_work_of("export_customers"),
            Dataset::Vendors => books.does_work_of("export_vendors"),
            _ => {}
        }
        let (mut content, mut link) = (None, None);
        if let Some(first) = first {
            let mut out = Output::within(most_inline(books.cx.caller).min(MOST_INLINE));
            let written = export.write_from(books.cx, (&books.business, &books.chart), first, &mut out).await;
            (content, link) = (out.into_text(written)?, Some(Link::to(books.cx, export)?));
        }
        let (download_url, expires_at) = link.map(|link| (link.url, iso(link.expires_at))).unzip();
        books.note_deed(Kind::Business, books.cx.workspace, export.label());
        books.finish()?.save(change)?;
        Ok(Exported { dataset, format, content, download_url, expires_at })
    }
}
