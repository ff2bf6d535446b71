//! The close itself. One commit checks, stores the package and locks, so the package is of the locked books, and a
//! close that is cut short has done nothing and simply runs again.

use futures_util::future::try_join_all;
use futures_util::try_join;

use super::{Checklist, Checks, Depth, Package, PackageStatus};
use crate::books::exports::request::{ReportType, Request};
use crate::books::exports::sheet::{Cell, Format, Sheet, Style, render_all};
use crate::books::exports::stored::Rendition;
use crate::books::jobs::{Job, Started, Step, Work};
use crate::books::periods::Close;
use crate::books::prelude::*;
use crate::books::reports::profit::GetProfit;
use crate::books::reports::statements::GetBalanceSheet;

const REPORTS: [ReportType; 7] = [
    ReportType::Profit,
    ReportType::BalanceSheet,
    ReportType::CashFlow,
    ReportType::TrialBalance,
    ReportType::Receivables,
    ReportType::Payables,
    ReportType::Tax,
];

async fn checked<'a>(change: &'a Change<'_>, named: Named, close: &Close) -> Result<(Books<'a>, Checklist)> {
    let checks = Checks::of(change.workspace, change.business()?.currency, close.period_end, Depth::Full);
    Books::load(change, named, checks).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Trigger(Close);

impl Write for Trigger {
    type Output = Started;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Started> {
        let Self(close) = self;
        close.check_arguments()?;
        let (mut books, checklist) = checked(change, named, &close).await?;
        books.does_work_of("close_period");
        close.check(&books, checklist.is_verified(), checklist.objection())?;
        if let Some(problems) = checklist.problems() {
            books.warn(format!("It is forced past these blockers. {problems}."));
        }
        books.note_reason(close.reason.clone());
        let label = format!("Close of the books through {}", close.period_end.in_words());
        let started = books.start_job(label, 1, Work::Close(Closing(close)))?;
        books.finish()?.save(change)?;
        Ok(started)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Closing(Close);

impl Step for Closing {
    async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
        let Self(close) = self;
        let (mut books, checklist) = checked(change, named, close).await?;
        close.lock(&mut books, checklist.is_verified(), checklist.objection())?;
        let package = packed(&mut books, close, checklist).await?;
        books.put(&package)?;
        job.complete(serde_json::json!({
            "package_id": package.id, "closed_through": package.period_end, "score": package.score,
            "forced": package.forced, "next_tool": "get_month_end_package",
        }))?;
        Ok(books)
    }
}

async fn packed(books: &mut Books<'_>, close: &Close, checklist: Checklist) -> Result<Package> {
    let (end, month) = (close.period_end, Span::month_of(close.period_end));
    let year =
        Some(Span::report(books.cx, None, Some(end))?).filter(|year| year.start_date < month.start_date);
    let mut requests = REPORTS.map(|kind| Request::of(kind, month)).to_vec();
    requests.splice(1..1, year.map(|year| Request::of(ReportType::Profit, year)));
    let reading = books.cx.together(async |cx| {
        try_join!(
            try_join_all(requests.iter().map(|request| request.sheet(cx))),
            GetProfit { start_date: Some(month.start_date), end_date: Some(end), basis: None }.run(cx),
            GetBalanceSheet { as_of: Some(end) }.run(cx),
        )
    });
    let (mut sheets, profit, position) = reading.await?;
    sheets
        .get_mut(1)
        .filter(|_| year.is_some())
        .into_iter()
        .for_each(|sheet| sheet.title += ", year to date");
    sheets.push(record_of(books, close, &checklist));
    let title = format!("{}: {}", books.business.name, end.month_in_words());
    let mut store = |format: Format| {
        let filename = format!("month-end-{}{}", end.month(), format.kind().1);
        Rendition::store(books, format, &filename, render_all(&title, &sheets, format)?)
    };
    let files = vec![store(Format::Pdf)?, store(Format::Xlsx)?];
    Ok(Package {
        id: books.new_id(),
        period_start: month.start_date,
        period_end: end,
        status: PackageStatus::Current,
        reopened_at: None,
        score: checklist.score,
        forced: !checklist.ready,
        reason: close.reason.clone().map(Into::into),
        currency: books.business.currency,
        total_revenue_cents: profit.total_revenue_cents,
        net_profit_cents: profit.net_profit_cents,
        total_assets_cents: position.total_assets_cents,
        total_liabilities_cents: position.total_liabilities_cents,
        files,
        checklist: checklist.items,
        user_id: books.cx.caller.user_id.clone(),
        created_at: books.timestamp(),
    })
}

/// The checklist, for whoever reads the package.
fn record_of(books: &Books, close: &Close, checklist: &Checklist) -> Sheet {
    let mut sheet = Sheet::new("Close checklist", books.business.currency, &["Check", "Result", "Points"]);
    let (end, today) = (close.period_end.in_words(), books.today().in_words());
    sheet.notes = vec![books.business.name.clone(), format!("Closed through {end}, on {today}")];
    let why = if checklist.ready { "Reason" } else { "Forced past its blockers" };
    sheet.notes.extend(close.reason.as_ref().map(|reason| format!("{why}: {}", reason.0)));
    for item in &checklist.items {
        let (result, points) =
            item.problem.as_deref().map_or(("Passed", item.weight), |problem| (problem, 0));
        sheet.push(Style::Plain, [item.words.as_str().into(), result.into(), Cell::Count(points.into())]);
    }
    sheet.push(Style::Total, ["Score, out of 100".into(), Cell::Empty, Cell::Count(checklist.score.into())]);
    sheet
}
