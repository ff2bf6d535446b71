//! The four statements. Each ledger's figure leads to its postings.

use super::prelude::*;
use super::reports::Period;
use crate::books::journal::balances::Basis;
use crate::books::reports::Row;
use crate::books::reports::cash_flow::GetCashFlow;
use crate::books::reports::profit::GetProfit;
use crate::books::reports::statements::{GetBalanceSheet, GetTrialBalance};
use crate::books::span::Span;

/// Draws the rows of a statement whose figures are of these days.
struct Lines<'a> {
    desk: &'a Desk<'a>,
    span: Span,
}

impl Lines<'_> {
    fn linked(&self, name: Markup, path: &str, amount: Cents) -> Markup {
        html! { tr { th scope="row" { (name) } td { a href=(path) { (self.desk.money(amount)) } } } }
    }

    fn plain(&self, class: &str, name: &str, amount: Cents) -> Markup {
        html! { tr class=(class) { th scope="row" { (name) } td { (self.desk.money(amount)) } } }
    }

    fn unless_nought(&self, name: &str, amount: Cents) -> Markup {
        html! { @if amount != 0 { (self.plain("", name, amount)) } }
    }

    fn ledgers(&self, rows: &[Row]) -> Markup {
        html! { @for row in rows { (self.linked(titled(&row.code, &row.name), &self.desk.postings(&row.ledger_id, self.span), row.amount_cents)) } }
    }

    fn section(&self, title: &str, rows: Markup, total: Cents) -> Markup {
        html! {
            tr.heading { th colspan="2" { (title) } }
            (rows)
            (self.plain("subtotal", &format!("Total {}", title.to_lowercase()), total))
        }
    }

    fn profit(&self, name: &str, amount: Cents) -> Markup {
        self.linked(html! { (name) }, &self.desk.over("reports/profit", self.span), amount)
    }
}

pub fn titled(code: &str, name: &str) -> Markup {
    html! { span.ledger-code { (code) } " " bdi { (name) } }
}

pub async fn profit(desk: &Desk<'_>) -> Result<(Period, Markup)> {
    let report = desk.read::<GetProfit>(desk.all_asked(&["start_date", "end_date", "basis"])).await?;
    let lines = Lines { desk, span: report.span };
    let figures = html! {
        @if report.has_uncategorized {
            p.notice.warning { "These figures include " a href=(desk.path("bank?show=uncategorized")) { "bank lines that have no category yet" } "." }
        }
        (table("Profit and loss", &[], html! {
            (lines.section("Revenue", html! { (lines.ledgers(&report.revenue)) (lines.unless_nought("Overpayments received", report.unapplied_receipts_cents)) }, report.total_revenue_cents))
            @if !report.cost_of_sales.is_empty() {
                (lines.section("Cost of sales", lines.ledgers(&report.cost_of_sales), report.total_cost_of_sales_cents))
                (lines.plain("total", "Gross profit", report.gross_profit_cents))
            }
            (lines.section("Expenses", html! { (lines.ledgers(&report.expenses)) (lines.unless_nought("Overpayments made", report.unapplied_payments_cents)) }, report.total_expenses_cents))
            (lines.plain("total", "Net profit", report.net_profit_cents))
        }))
        @if report.basis == Basis::Cash { p.muted { "Invoices and bills count here as they are paid. The postings behind a figure show them as they were issued, and so may differ." } }
    };
    Ok((Period::Range(report.span, Some(report.basis)), figures))
}

pub async fn balance_sheet(desk: &Desk<'_>) -> Result<(Period, Markup)> {
    let report = desk.read::<GetBalanceSheet>(desk.all_asked(&["as_of"])).await?;
    let lines = Lines { desk, span: Span::report(desk.cx, None, Some(report.as_of))? };
    let rows = html! {
        (lines.section("Assets", lines.ledgers(&report.assets), report.total_assets_cents))
        (lines.section("Liabilities", lines.ledgers(&report.liabilities), report.total_liabilities_cents))
        (lines.section("Equity", html! { (lines.ledgers(&report.equity)) (lines.profit("Profit this year", report.current_year_profit_cents)) }, report.total_equity_cents))
        (lines.plain("total", "Liabilities and equity", report.total_liabilities_cents + report.total_equity_cents))
    };
    Ok((Period::Day(report.as_of), table("Balance sheet", &[], rows)))
}

pub async fn cash_flow(desk: &Desk<'_>) -> Result<(Period, Markup)> {
    let report = desk.read::<GetCashFlow>(desk.all_asked(&["start_date", "end_date"])).await?;
    let lines = Lines { desk, span: report.span };
    let rows = html! {
        (lines.plain("", "Cash at the start", report.opening_cash_cents))
        (lines.section("Operating activities", html! { (lines.profit("Net profit", report.net_profit_cents)) (lines.ledgers(&report.operating)) }, report.operating_cents))
        @for (title, rows, total) in [("Investing activities", &report.investing, report.investing_cents), ("Financing activities", &report.financing, report.financing_cents)] {
            @if !rows.is_empty() { (lines.section(title, lines.ledgers(rows), total)) }
        }
        (lines.plain("total", "Change in cash", report.net_change_cents))
        (lines.plain("total", "Cash at the end", report.closing_cash_cents))
    };
    Ok((Period::Range(report.span, None), table("Cash flow", &[], rows)))
}

pub async fn trial_balance(desk: &Desk<'_>) -> Result<(Period, Markup)> {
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
    Ok((Period::Day(report.as_of), table("Trial balance", &["Account", "Debit", "Credit"], rows)))
}
