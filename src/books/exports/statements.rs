//! Each statement as a table. The figures are those that its tool gives.

use super::request::Request;
use super::sheet::Cell::{self, Empty, Money};
use super::sheet::{Sheet, Style};
use crate::books::documents::Party;
use crate::books::documents::statement::GetStatement;
use crate::books::prelude::*;
use crate::books::reports::aging::{Aged, GetAging, MOST_CONTACTS};
use crate::books::reports::cash_flow::GetCashFlow;
use crate::books::reports::layout::Line;
use crate::books::reports::profit::GetProfit;
use crate::books::reports::statements::{GetBalanceSheet, GetTrialBalance, TrialRow};
use crate::books::reports::tax::{GetTaxReport, TaxFigures};

fn laid_out(request: &Request, cx: Context, lines: Vec<Line>) -> Result<Sheet> {
    let mut sheet = request.blank(cx, &["Code", "Account", "Amount"])?;
    for line in lines {
        match line {
            Line::Heading(title) => sheet.push(Style::Heading, [title.into()]),
            Line::Ledger(row) => sheet.push(
                Style::Plain,
                [row.code.as_str().into(), row.name.as_str().into(), Money(row.amount_cents)],
            ),
            Line::Profit(name, amount) => sheet.push(Style::Plain, [Empty, name.into(), Money(amount)]),
            Line::Figure(style, name, amount) => sheet.push(style, [Empty, name.into(), Money(amount)]),
        }
    }
    Ok(sheet)
}

pub async fn profit(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    let &Request { start_date, end_date, basis, .. } = request;
    let report = GetProfit { start_date, end_date: Some(end_date), basis }.run(cx).await?;
    let mut sheet = laid_out(request, cx, report.lines())?;
    sheet.notes.extend(
        report
            .has_uncategorized
            .then(|| "These figures include bank lines that have no category yet.".into()),
    );
    Ok(sheet)
}

pub async fn balance_sheet(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    laid_out(request, cx, GetBalanceSheet { as_of: Some(request.end_date) }.run(cx).await?.lines())
}

pub async fn cash_flow(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    let report =
        GetCashFlow { start_date: request.start_date, end_date: Some(request.end_date) }.run(cx).await?;
    laid_out(request, cx, report.lines())
}

pub async fn trial_balance(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    let report = GetTrialBalance { as_of: Some(request.end_date) }.run(cx).await?;
    let mut sheet = request.blank(cx, &["Code", "Account", "Debit", "Credit"])?;
    for TrialRow { code, name, debit_cents, credit_cents, .. } in report.rows {
        sheet.push(
            Style::Plain,
            [code.into(), name.into(), Cell::money_if_any(debit_cents), Cell::money_if_any(credit_cents)],
        );
    }
    sheet.push(
        Style::Total,
        [Empty, "Total".into(), Money(report.total_debit_cents), Money(report.total_credit_cents)],
    );
    Ok(sheet)
}

pub async fn tax(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    let &Request { start_date, end_date, basis, .. } = request;
    let report = GetTaxReport { start_date, end_date: Some(end_date), basis }.run(cx).await?;
    let mut sheet = request.blank(cx, &TaxFigures::HEADS)?;
    let rates = report.rows.iter().map(|row| (Style::Plain, row.label.as_str(), &row.figures));
    for (style, label, figures) in rates.chain([(Style::Total, "Total", &report.totals)]) {
        sheet.push(style, [label.into()].into_iter().chain(figures.in_order().map(Money)));
    }
    Ok(sheet)
}

pub async fn aging(request: &Request, cx: Context<'_>, party: Party) -> Result<Sheet> {
    let report = GetAging { party, as_of: Some(request.end_date) }.run(cx).await?;
    if report.contact_count > report.contacts.len() {
        let (count, noun, documents) = (report.contact_count, party.as_str(), party.debt().as_str());
        return Err(Reason::ValidationError
            .error(format!(
                "An aging report holds at most {MOST_CONTACTS} {noun}s, and {count} have a balance."
            ))
            .fix(format!("Call export_dataset for the {documents}s, which has no limit.")));
    }
    let who = party.contact().title();
    let heads: Vec<_> = [who.as_str()]
        .into_iter()
        .chain(report.totals.by_age().map(|(age, _)| age))
        .chain(["Total"])
        .collect();
    let mut sheet = request.blank(cx, &heads)?;
    let mut add = |style, name: &str, aged: &Aged, cell: fn(Cents) -> Cell| {
        let ages = aged.by_age().map(|(_, amount)| cell(amount));
        sheet.push(style, [name.into()].into_iter().chain(ages).chain([Money(aged.total_cents)]));
    };
    report.contacts.iter().for_each(|it| add(Style::Plain, &it.name, &it.aged, Cell::money_if_any));
    add(Style::Total, "Total", &report.totals, Money);
    Ok(sheet)
}

pub async fn of_customer(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    let customer_id = Id(request.customer_id.clone().unwrap_or_default());
    let statement =
        GetStatement { customer_id, start_date: request.start_date, end_date: Some(request.end_date) }
            .run(cx)
            .await?;
    let mut sheet = request.blank(cx, &["Date", "Activity", "Amount", "Balance"])?;
    sheet.notes.push(format!("For {}", statement.customer_name));
    let balance = |name: &str, amount| [Empty, name.into(), Empty, Money(amount)];
    sheet.push(Style::Plain, balance("Opening balance", statement.opening_balance_cents));
    for line in statement.activity {
        sheet.push(
            Style::Plain,
            [line.date.into(), line.description.into(), Money(line.amount_cents), Money(line.balance_cents)],
        );
    }
    sheet.push(Style::Total, balance("Balance due", statement.closing_balance_cents));
    let ages: Vec<_> = statement.aging.by_age().into_iter().filter(|(_, amount)| *amount != 0).collect();
    if !ages.is_empty() {
        sheet.push(Style::Heading, ["By age".into()]);
    }
    ages.into_iter().for_each(|(age, amount)| sheet.push(Style::Plain, balance(age, amount)));
    Ok(sheet)
}
