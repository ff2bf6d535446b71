//! The four statements. Each ledger's figure leads to its postings.

use super::prelude::*;
use crate::books::exports::request::{ReportType, Request};
use crate::books::journal::balances::Basis;
use crate::books::reports::cash_flow::GetCashFlow;
use crate::books::reports::layout::Line;
use crate::books::reports::profit::GetProfit;
use crate::books::reports::statements::{GetBalanceSheet, GetTrialBalance};
use crate::books::span::Span;

/// A statement whose figures are of these days.
fn drawn(desk: &Desk, label: &str, span: Span, lines: Vec<Line>) -> Markup {
    let linked = |name: Markup, path: String, amount: Cents| html! { tr { th scope="row" { (name) } td { a href=(path) { (desk.money(amount)) } } } };
    let row = |line: Line| match line {
        Line::Heading(title) => html! { tr.heading { th colspan="2" { (title) } } },
        Line::Ledger(row) => {
            linked(titled(&row.code, &row.name), desk.postings(&row.ledger_id, span), row.amount_cents)
        }
        Line::Profit(name, amount) => linked(html! { (name) }, desk.over("reports/profit", span), amount),
        Line::Figure(style, name, amount) => {
            html! { tr class=[style.class()] { th scope="row" { (name) } td { (desk.money(amount)) } } }
        }
    };
    table(label, &[], html! { @for line in lines { (row(line)) } })
}

pub fn titled(code: &str, name: &str) -> Markup {
    html! { span.ledger-code { (code) } " " bdi { (name) } }
}

pub async fn profit(desk: &Desk<'_>) -> Result<(Request, Markup)> {
    let report = desk.read::<GetProfit>(desk.all_asked(&["start_date", "end_date", "basis"])).await?;
    let figures = html! {
        @if report.has_uncategorized {
            p.notice.warning { "These figures include " a href=(desk.path("bank?show=uncategorized")) { "bank lines that have no category yet" } "." }
        }
        (drawn(desk, "Profit and loss", report.span, report.lines()))
        @if report.basis == Basis::Cash { p.muted { "Invoices and bills count here as they are paid. The postings behind a figure show them as they were issued, and so may differ." } }
    };
    Ok((Request { basis: Some(report.basis), ..Request::of(ReportType::Profit, report.span) }, figures))
}

pub async fn balance_sheet(desk: &Desk<'_>) -> Result<(Request, Markup)> {
    let report = desk.read::<GetBalanceSheet>(desk.all_asked(&["as_of"])).await?;
    let span = Span::report(desk.cx, None, Some(report.as_of))?;
    Ok((Request::of(ReportType::BalanceSheet, span), drawn(desk, "Balance sheet", span, report.lines())))
}

pub async fn cash_flow(desk: &Desk<'_>) -> Result<(Request, Markup)> {
    let report = desk.read::<GetCashFlow>(desk.all_asked(&["start_date", "end_date"])).await?;
    Ok((
        Request::of(ReportType::CashFlow, report.span),
        drawn(desk, "Cash flow", report.span, report.lines()),
    ))
}

pub async fn trial_balance(desk: &Desk<'_>) -> Result<(Request, Markup)> {
    let report = desk.read::<GetTrialBalance>(desk.all_asked(&["as_of"])).await?;
    let span = Span::report(desk.cx, None, Some(report.as_of))?;
    let rows = html! {
        @for row in &report.rows {
            tr {
                th scope="row" { (titled(&row.code, &row.name)) }
                @for amount in [row.debit_cents, row.credit_cents] { td { @if amount != 0 { a href=(desk.postings(&row.ledger_id, span)) { (desk.money(amount)) } } } }
            }
        }
        tr.total { th scope="row" { "Total" } td { (desk.money(report.total_debit_cents)) } td { (desk.money(report.total_credit_cents)) } }
    };
    Ok((
        Request::of(ReportType::TrialBalance, span),
        table("Trial balance", &["Account", "Debit", "Credit"], rows),
    ))
}
