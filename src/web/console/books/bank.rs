//! Bank accounts and cards, and their lines.

use super::forms::Ledgers;
use super::parts::row_link;
use super::prelude::*;
use crate::books::bank::accounts::BankAccount;
use crate::books::bank::line::{Line, LineStatus, Use};
use crate::books::bank::read::ListLines;
use crate::books::chart::AccountKind;
use crate::books::reports::Position;

/// Each may carry a select of the whole chart.
const LINES_A_PAGE: usize = 20;

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let filters = json!({
        "ledger_id": desk.asked("account"), "status": desk.asked("show"), "search": desk.asked("search"),
        "cursor": desk.asked("cursor"), "limit": LINES_A_PAGE,
    });
    let (lines, (position, ())) =
        try_join!(desk.read::<ListLines>(filters), Position::load(desk.cx, None, ()),)?;
    let (chart, in_transit) =
        (&position.chart, position.chart.0.iter().filter(|it| it.is_cash() && !it.is_bank()));
    let accounts = &BankAccount::all(&position);
    let body = html! {
        h1 { "Bank" }
        div.figures { @for account in accounts.iter().filter(|it| it.active || it.balance_cents != 0) {
            (desk.figure(&with_query(&desk.path("bank"), [("account", account.id.as_str())]), &account.name, account.balance_cents))
        } @for ledger in in_transit.filter(|it| position.balance(it) != 0) {
            (desk.figure(&desk.record(&ledger.id), &ledger.name, position.balance(ledger)))
        } }
        @if accounts.is_empty() { (empty("No accounts yet", html! { "Each bank account and card of the business goes here, with its lines." })) }
        div.actions { @if !accounts.is_empty() { (new_line(desk, accounts)) } (new_account(desk)) }
        @if !accounts.is_empty() {
            (desk.filters(|fields| html! {
                (fields.select("Account", "account", "", [("", "All accounts")].into_iter().chain(accounts.iter().map(|it| (it.id.as_str(), it.name.as_str())))))
                (fields.select("Lines", "show", "", [("", "All lines".into())].into_iter().chain(options(LineStatus::ALL.iter().map(|it| it.as_str())))))
                (fields.input("search", "Containing", "search", ""))
            }))
            @if lines.total == 0 {
                @if desk.asked("show") == LineStatus::Uncategorized.as_str() { (empty("Nothing to categorize", html! { "Every line here has its place." })) }
                @else { (empty("No lines", html! { a href=(desk.path("imports")) { "Import a bank file" } ", or add them here." })) }
            }
            ul.tasks.lines { @for line in &lines.items { (listed(desk, chart, line)) } }
            (desk.paging(&lines))
        }
    };
    Sheet::new(Tab::Bank, "Bank", body)
}

fn new_account(desk: &Desk) -> Markup {
    desk.action("Add an account", ("create_bank_account", &[]), |fields| {
        html! {
            div.pairs {
                (fields.input("text", "Account name", "name", ""))
                (fields.select("Kind", "kind", "bank", [(AccountKind::Bank.as_str(), "Bank account"), (AccountKind::Card.as_str(), "Credit card")]))
                (fields.number("Opening balance", "opening_balance_cents", "", &desk.plain(0)))
                (fields.day("At the end of", "opening_date", None))
            }
            p.muted { "Money owed on a card is negative. Without a date, the balance is today's." }
            button.primary { "Add account" }
        }
    })
}

fn new_line(desk: &Desk, accounts: &[BankAccount]) -> Markup {
    desk.action("Add a line", ("create_transactions", &[]), |fields| {
        html! {
            (fields.input("text", "Description", "items.description", ""))
            div.pairs {
                (fields.select("To account", "ledger_id", desk.asked("account"), accounts.iter().filter(|it| it.active).map(|it| (&it.id, &it.name))))
                (fields.day("Date", "items.date", Some(desk.cx.today())))
                (fields.number("Money in", "items.money_in", "", ""))
                (fields.number("Money out", "items.money_out", "", ""))
            }
            button.primary { "Add line" }
        }
    })
}

pub fn name_of<'a>(chart: &'a Chart, ledger_id: &str) -> &'a str {
    chart.with_id(ledger_id).map_or("", |ledger| &ledger.name)
}

pub fn categories<'a>(chart: &'a Chart, line: &'a Line) -> Ledgers<'a> {
    Ledgers::categories(chart, line.amount_cents > 0, "Choose a category").and_accounts(Some(&line.ledger_id))
}

pub fn amount(desk: &Desk, amount: Cents) -> Markup {
    html! { span.inflow[amount > 0] { @if amount > 0 { "+" } (desk.money(amount)) } }
}

fn listed(desk: &Desk, chart: &Chart, line: &Line) -> Markup {
    let facts = html! {
        span { (date(line.date)) }
        span { (name_of(chart, &line.ledger_id)) }
        @match (line.status, line.allocations.as_slice()) {
            (LineStatus::Void, _) => span.tag { "Void" },
            (LineStatus::Uncategorized, []) => span.tag.warning { "Uncategorized" },
            (LineStatus::Uncategorized, _) => span.tag.warning { (desk.money(line.uncategorized_cents.abs())) " uncategorized" },
            (LineStatus::Linked, _) => span.tag.good { "Linked" },
            (_, [only]) if only.transfer_ledger_id.is_some() => span.tag { "Transfer" },
            (_, [only]) if only.used_as == Use::Category => span.tag { (name_of(chart, only.ledger_id.as_deref().unwrap_or_default())) },
            (_, [_]) => span.tag { "Journal entry" },
            _ => span.tag { "Split" },
        }
    };
    // One category would replace those of a line that has some already.
    let is_quick =
        line.status == LineStatus::Uncategorized && !line.allocations.iter().any(|it| it.is_category());
    html! {
        li {
            (row_link(&desk.record(&line.id), &line.description, facts, amount(desk, line.amount_cents)))
            @if is_quick {
                (desk.form(("categorize_transaction", &[("transaction_id", &line.id)]), |fields| html! {
                    @let named = words::shortened(&line.description, 60);
                    select name="ledger_id" required aria-label={ "Category of " (named) } { (categories(chart, line).options(fields.value("ledger_id", ""))) }
                    button.small { "Save" span.unseen { " " (named) } }
                }))
            }
        }
    }
}
