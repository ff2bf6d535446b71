//! The reports: their names and dates, and those of tax and aging.

use serde_json::Value;

use super::parts::print_button;
use super::prelude::*;
use super::{no_such_page, statements};
use crate::books::documents::Party;
use crate::books::exports::request::{ReportType, Request};
use crate::books::journal::balances::Basis;
use crate::books::reports::aging::{Aged, GetAging};
use crate::books::reports::tax::{GetTaxReport, TaxFigures};
use crate::books::span::{Span, year_start};
use crate::web::console::actions::back_here;

pub const ALL: [(&str, &str); 7] = [
    ("profit", "Profit and loss"),
    ("balance-sheet", "Balance sheet"),
    ("cash-flow", "Cash flow"),
    ("trial-balance", "Trial balance"),
    ("tax", "Tax"),
    ("receivables", "Receivables"),
    ("payables", "Payables"),
];

pub async fn page(desk: &Desk<'_>, name: &str) -> Result<Sheet> {
    let (_, title) = ALL.iter().find(|(known, _)| *known == name).ok_or_else(no_such_page)?;
    let (request, figures) = match name {
        "profit" => statements::profit(desk).await,
        "balance-sheet" => statements::balance_sheet(desk).await,
        "cash-flow" => statements::cash_flow(desk).await,
        "trial-balance" => statements::trial_balance(desk).await,
        "tax" => tax(desk).await,
        "receivables" => aging(desk, Party::Customer).await,
        _ => aging(desk, Party::Vendor).await,
    }?;
    let filters = match request.start_date {
        None => desk.filters(|fields| fields.day("As of", "as_of", Some(request.end_date))),
        Some(_) => html! {
            (desk.filters(|fields| html! {
                (range(fields, request.span()))
                @if let Some(basis) = request.basis { (fields.select("Basis", "basis", basis.as_str(), options(Basis::ALL.iter().map(|it| it.as_str())))) }
            }))
            (usual_ranges(desk)?)
        },
    };
    let body = html! {
        header.spread { h1 { (title) } (print_button()) }
        (filters)
        (desk.downloads("Download", &request))
        section.card { p.muted { bdi { (desk.business.name) } " · " (request.period()) " · " (desk.business.currency) } (figures) }
    };
    Sheet::new(Tab::Reports, *title, body)
}

pub fn range(fields: &Fields, span: Span) -> Markup {
    html! { (fields.day("From", "start_date", Some(span.start_date))) (fields.day("To", "end_date", Some(span.end_date))) }
}

fn usual_ranges(desk: &Desk) -> Result<Markup> {
    let today = desk.cx.today();
    let year = |end_date| Ok::<_, Error>(Span { start_date: year_start(desk.cx, end_date)?, end_date });
    let this_year = year(today)?;
    let ranges = [
        ("This month", Some(Span::month_of(today))),
        ("Last month", today.month_start(-1).map(Span::month_of)),
        ("This year", Some(this_year)),
        ("Last year", this_year.start_date.plus(-1).map(year).transpose()?),
    ];
    Ok(html! {
        p.facts.ranges { @for (words, span) in ranges { @if let Some(Span { start_date, end_date }) = span {
            a href=(back_here(desk.view.visit, &[("start_date", &start_date.to_string()), ("end_date", &end_date.to_string())])) { (words) }
        } } }
    })
}

impl Desk<'_> {
    /// A page of the business, for these days.
    pub fn over(&self, page: &str, span: Span) -> String {
        format!("{}?start_date={}&end_date={}", self.path(page), span.start_date, span.end_date)
    }

    pub fn postings(&self, ledger_id: &str, span: Span) -> String {
        self.over(&format!("accounts/{ledger_id}"), span)
    }

    /// The named parameters of the address, as a tool's arguments.
    pub fn all_asked(&self, names: &[&str]) -> Value {
        names.iter().map(|name| (*name, self.asked(name))).collect()
    }
}

async fn tax(desk: &Desk<'_>) -> Result<(Request, Markup)> {
    let (report, chart) = try_join!(
        desk.read::<GetTaxReport>(desk.all_asked(&["start_date", "end_date", "basis"])),
        desk.cx.load(Chart::query(desk.cx.workspace)),
    )?;
    let [charged, recoverable] = [Purpose::TaxPayable, Purpose::TaxReceivable]
        .map(|it| chart.id_for(it).map(|id| desk.postings(&id, report.span)));
    let cells = |it: &TaxFigures, paths: [Option<&str>; 2]| {
        let [charged, recoverable] = paths;
        let figures = it.in_order().into_iter().zip([None, charged, None, recoverable, None]);
        html! { @for (amount, path) in figures { td { @if let Some(path) = path { a href=(path) { (desk.money(amount)) } } @else { (desk.money(amount)) } } } }
    };
    let figures = html! {
        p.headline { (desk.money(report.totals.net_due_cents.abs())) " " span.muted { @if report.totals.net_due_cents < 0 { "to claim back" } @else { "due" } } }
        (table("Tax by rate", &TaxFigures::HEADS, html! {
            @for row in &report.rows { tr { th scope="row" { (row.label) } (cells(&row.figures, [None, None])) } }
            tr.total { th scope="row" { "Total" } (cells(&report.totals, [Some(&charged?), Some(&recoverable?)])) }
        }))
    };
    Ok((Request { basis: Some(report.basis), ..Request::of(ReportType::Tax, report.span) }, figures))
}

async fn aging(desk: &Desk<'_>, party: Party) -> Result<(Request, Markup)> {
    let (aging, chart) = try_join!(
        desk.read::<GetAging>(json!({ "party": party, "as_of": desk.asked("as_of") })),
        desk.cx.load(Chart::query(desk.cx.workspace)),
    )?;
    let (totals, who) = (aging.totals.by_age(), party.contact().title());
    let control =
        desk.postings(&chart.id_for(party.control())?, Span::report(desk.cx, None, Some(aging.as_of))?);
    // An age at which nothing is owed has no column, which keeps the table narrow.
    let used = |aged: &Aged| {
        aged.by_age().into_iter().zip(totals).filter(|(_, (_, total))| *total != 0).map(|(own, _)| own)
    };
    let heads: Vec<_> =
        [who.as_str(), "Total"].into_iter().chain(used(&aging.totals).map(|(age, _)| age)).collect();
    let line = |name: &str, path: &str, aged: &Aged| {
        html! {
            th scope="row" { a href=(path) { bdi { (name) } } }
            td { (desk.money(aged.total_cents)) }
            @for (_, amount) in used(aged) { td { (desk.money_if_any(amount)) } }
        }
    };
    let figures = html! {
        @if aging.contact_count == 0 { (empty("Nothing is owed", html! {})) } @else {
            (desk.ages("The total by age. The figures follow.", &totals))
            (table("Aging", &heads, html! {
                @for contact in &aging.contacts { tr { (line(&contact.name, &desk.record(&contact.id), &contact.aged)) } }
                tr.total { (line("Total", &control, &aging.totals)) }
            }))
        }
    };
    let kind = if party == Party::Customer { ReportType::Receivables } else { ReportType::Payables };
    Ok((Request::of(kind, Span::through(aging.as_of)), figures))
}
