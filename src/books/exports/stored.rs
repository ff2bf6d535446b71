//! Reports that a job has made into files, which are kept as they then were.

use super::request::{ReportType, Request, Wanted};
use super::sheet::{Format, check_size, render};
use crate::books::contacts::Contact;
use crate::books::files::FileRef;
use crate::books::jobs::{Job, Started, Step, Work};
use crate::books::list::Records;
use crate::books::prelude::*;
use crate::books::record::{Lookup, searchable};

/// A file that Daybook has made.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rendition {
    pub format: Format,
    #[serde(flatten)]
    pub file: FileRef,
    pub size_bytes: usize,
    /// These two are left out of lists.
    pub download_url: Option<String>,
    pub expires_at: Option<String>,
}

impl Rendition {
    pub fn store(books: &mut Books, format: Format, filename: &str, bytes: Vec<u8>) -> Result<Self> {
        let size_bytes = bytes.len();
        check_size(filename, size_bytes)?;
        Ok(Self {
            format,
            file: books.store_file(filename, bytes)?,
            size_bytes,
            download_url: None,
            expires_at: None,
        })
    }

    pub fn add_link(&mut self, cx: Context) -> Result<()> {
        let link = self.file.link(cx)?;
        (self.download_url, self.expires_at) = (Some(link.url), Some(iso(link.expires_at)));
        Ok(())
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Report {
    id: String,
    title: String,
    #[serde(flatten)]
    request: Request,
    #[serde(flatten)]
    rendition: Rendition,
    user_id: String,
    created_at: String,
}

impl Record for Report {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Report
    }

    fn label(&self, _: Currency) -> String {
        format!("Report {}", self.rendition.file.filename)
    }

    fn columns(&self) -> Columns {
        Columns {
            status: self.request.report_type.as_str(),
            sort: self.created_at.clone(),
            search: searchable([&self.title, &self.rendition.file.filename]),
            links: vec![self.rendition.file.file_id.clone()],
            ..Columns::default()
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Generate(Wanted);

impl Edit for Generate {
    type Output = Started;

    fn apply(self, books: &mut Books) -> Result<Started> {
        let (mut request, format) = self.0.settled(books.cx)?;
        let customer =
            request.customer_id.as_ref().map(|id| books.get::<Contact>(Kind::Customer, id)).transpose()?;
        let ledger = request.ledger_id.take().map(|given| books.chart.find(&given.into())).transpose()?;
        request.ledger_id = ledger.map(|ledger| ledger.id.clone());
        let subject =
            customer.map(|it| it.name).or(ledger.map(Ledger::title)).map(|name| format!(" of {name}"));
        let title =
            format!("{}{}: {}", request.report_type.title(), subject.unwrap_or_default(), request.period());
        books.start_job(
            format!("{title}, as {}", format.words()),
            1,
            Work::Report(Rendering { title, request, format }),
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct Rendering {
    title: String,
    request: Request,
    format: Format,
}

impl Step for Rendering {
    async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
        let (mut books, ()) = Books::load(change, named, ()).await?;
        let bytes = render(&self.request.sheet(books.cx).await?, self.format)?;
        let report = Report {
            id: books.new_id(),
            title: self.title.clone(),
            request: self.request.clone(),
            rendition: Rendition::store(&mut books, self.format, &self.request.filename(self.format), bytes)?,
            user_id: job.user_id.clone(),
            created_at: books.timestamp(),
        };
        books.put(&report)?;
        job.complete(serde_json::json!({ "report_id": report.id, "next_tool": "get_report" }))?;
        Ok(books)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetReport {
    report_id: Id,
}

impl Read for GetReport {
    type Output = Report;

    async fn run(self, cx: Context<'_>) -> Result<Report> {
        let (mut report, ()): (Report, _) =
            Lookup { kind: Kind::Report, id: &self.report_id }.load(cx, "doc", ()).await?;
        report.rendition.add_link(cx)?;
        Ok(report)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListReports {
    report_type: Option<ReportType>,
    search: Option<Words>,
    /// Only those whose last day is this or later
    start_date: Option<Day>,
    /// Only those whose last day is this or earlier
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListReports {
    type Output = Listing<Report>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let reports = Records {
            statuses: self.report_type.map(ReportType::as_str).into_iter().collect(),
            search: self.search.as_deref(),
            conditions: Span::filter(self.start_date, self.end_date)?
                .condition("doc ->> 'end_date'")
                .into_iter()
                .collect(),
            ..Records::of(Kind::Report)
        };
        Ok(reports.page(cx, "doc", (self.limit, self.cursor.as_ref()), ()).await?.0)
    }
}
