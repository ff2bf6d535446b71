//! The chart of accounts, and each ledger's postings.

use super::prelude::*;
use super::statements::titled;
use crate::books::chart::read::GetLedger;
use crate::books::exports::request::{ReportType, Request};
use crate::books::journal::general_ledger::GeneralLedger;
use crate::books::reports::Position;
use crate::books::span::{Span, year_start};

pub fn heading(class: LedgerType) -> &'static str {
    match class {
        LedgerType::Asset => "Assets",
        LedgerType::Liability => "Liabilities",
        LedgerType::Equity => "Equity",
        LedgerType::Revenue => "Revenue",
        LedgerType::Expense => "Expenses",
    }
}

fn names(fields: &Fields, ledger: Option<&Ledger>) -> Markup {
    html! {
        (fields.input("text", "Name", "name", ledger.map_or("", |it| &it.name)))
        (fields.input("text", "Code", "code", ledger.map_or("", |it| &it.code)))
        (fields.select("Type", "type", ledger.map_or(LedgerType::Expense, |it| it.class).as_str(), options(LedgerType::ALL.iter().map(|it| it.as_str()))))
    }
}

pub async fn chart(desk: &Desk<'_>) -> Result<Sheet> {
    let (position, ()) = Position::load(desk.cx, None, ()).await?;
    let general_ledger = Request::of(ReportType::GeneralLedger, Span::report(desk.cx, None, None)?);
    let body = html! {
        h1 { "Chart of accounts" }
        (desk.downloads("This year's general ledger", &general_ledger))
        div.actions {
            (desk.action("Add to the chart", ("create_ledger", &[]), |fields| html! { div.pairs { (names(fields, None)) } button.primary { "Add account" } }))
        }
        section.card {
            p.muted { "Balances today. Revenue and expenses count from the start of the fiscal year." }
            (table("Accounts", &[], html! {
                @for class in LedgerType::ALL {
                    tr.heading { th colspan="2" { (heading(*class)) } }
                    @for ledger in position.chart.0.iter().filter(|ledger| ledger.class == *class) {
                        tr {
                            th scope="row" {
                                a href=(desk.path(&format!("accounts/{}", ledger.id))) { (titled(&ledger.code, &ledger.name)) }
                                @if !ledger.active { " " span.tag { "Inactive" } }
                            }
                            td { (desk.money_if_any(position.balance(ledger) * class.sign())) }
                        }
                    }
                }
            }))
        }
    };
    Sheet::new(Tab::Reports, "Chart of accounts", body)
}

pub async fn ledger(desk: &Desk<'_>, id: &str) -> Result<Sheet> {
    let start = match desk.view.visit.query.all("start_date").next() {
        Some(asked) => asked.into(),
        None => year_start(desk.cx, desk.cx.today())?.to_string(),
    };
    let filters = json!({ "ledger_id": id, "start_date": start, "end_date": desk.asked("end_date"), "cursor": desk.asked("cursor"), "limit": 100 });
    let (found, page) =
        try_join!(desk.read::<GetLedger>(json!({ "ledger_id": id })), desk.read::<GeneralLedger>(filters))?;
    let ledger = &found.ledger;
    let [first, last] = [start.as_str(), desk.asked("end_date")].map(Day::from_text);
    let start_date = first.unwrap_or(Day::FIRST);
    let span = Span { start_date, end_date: last.unwrap_or(desk.cx.today().max(start_date)) };
    let balance = |class: &str, words: &str, amount: Option<Cents>| {
        html! { tr class=(class) { th scope="row" { (words) } td {} td {} td { (desk.money(amount.unwrap_or_default())) } } }
    };
    let update = ("update_ledger", &[("ledger_id", ledger.id.as_str())][..]);
    let body = html! {
        header {
            h1.record-title { bdi { (ledger.name) } }
            p.facts {
                span { (ledger.code) } a href=(desk.path("accounts")) { (heading(ledger.class)) }
                @if !ledger.active { span.tag { "Inactive" } } (desk.history(&ledger.id))
            }
        }
        (desk.filters(|fields| html! { (fields.input("date", "From", "start_date", &start)) (fields.day("To", "end_date", None)) }))
        (desk.downloads("Download", &Request { ledger_id: Some(ledger.id.clone()), ..Request::of(ReportType::GeneralLedger, span) }))
        section.card.general-ledger {
            dl.details { (fact("Change in this period", page.closing_balance_cents.zip(page.opening_balance_cents).map(|(closing, opening)| desk.money(closing - opening)))) }
            (table("Postings", &["Entry", "Debit", "Credit", "Balance"], html! {
                @if desk.asked("cursor").is_empty() { (balance("", "Opening balance", page.opening_balance_cents)) }
                @for row in &page.listing.items {
                    tr {
                        th scope="row" {
                            a href=(desk.entry(&row.journal_entry_id)) { bdi { (words::shortened(&row.description, 120)) } }
                            span.facts {
                                (date(row.date))
                                span.narrow { @if row.debit_cents > 0 { "Debit " } @else { "Credit " } (desk.money(row.debit_cents + row.credit_cents)) }
                            }
                        }
                        td { (desk.money_if_any(row.debit_cents)) } td { (desk.money_if_any(row.credit_cents)) } td { (desk.money(row.balance_cents)) }
                    }
                }
                @if page.listing.next_cursor.is_none() { (balance("total", "Closing balance", page.closing_balance_cents)) }
            }))
            @if ledger.is(&[Purpose::Retained]) { p.muted { "Statements add the profit of earlier years to this. No entry is posted for that." } }
        }
        (desk.paging(&page.listing))
        div.actions {
            (desk.fold("Edit this account", update, desk.editor(update, |fields| html! {
                div.pairs { (names(fields, Some(ledger))) (fields.either("Status", "active", ledger.active, ["Active", "Inactive"])) }
                button.primary { "Save" }
            })))
        }
    };
    Sheet::new(Tab::Reports, ledger.title(), body)
}
