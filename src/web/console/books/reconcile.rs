//! How far each account is reconciled, and the way to start.

use super::arguments::MAPPING;
use super::bank::name_of;
use super::forms::{file_field, then};
use super::import_preview::SETTINGS;
use super::prelude::*;
use super::submit::NEW_ID;
use crate::books::bank::accounts::BankAccount;
use crate::books::reconciliation::Reconciliation;
use crate::books::reconciliation::read::ListReconciliations;
use crate::books::reports::Position;

pub const START: &str = "start_reconciliation";

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (open, completed, (position, ())) = try_join!(
        desk.read::<ListReconciliations>(json!({ "status": "in_progress", "limit": 200 })),
        desk.read::<ListReconciliations>(
            json!({ "status": "completed", "cursor": desk.asked("cursor"), "limit": 20 })
        ),
        Position::load(desk.cx, None, ()),
    )?;
    let accounts = BankAccount::all(&position);
    let body = html! {
        h1 { "Reconcile" }
        @if accounts.is_empty() { (empty("No accounts yet", html! { "Add one under " a href=(desk.path("bank")) { "Bank" } "." })) }
        @for account in &accounts {
            @let open = open.items.iter().find(|it| it.ledger_id == account.id);
            @if account.active || account.balance_cents != 0 || open.is_some() { (standing(desk, account, open)) }
        }
        @if completed.total > 0 {
            h2 { "Completed" }
            ul.tasks { @for it in &completed.items {
                (row(&path(desk, &it.id), name_of(&position.chart, &it.ledger_id), html! { "To " (date(it.end_date)) }, html! { (desk.money(it.closing_balance_cents)) }))
            } }
            (desk.paging(&completed))
        }
    };
    Sheet::new(Tab::Bank, "Reconcile", body)
}

pub fn path(desk: &Desk, id: &str) -> String {
    desk.path(&format!("reconcile/{id}"))
}

fn standing(desk: &Desk, it: &BankAccount, open: Option<&Reconciliation>) -> Markup {
    let last = it.account.last_statement_date;
    let next_end =
        last.and_then(|end| end.month_start(1).filter(|_| end == end.month_end())).map(Day::month_end);
    let call = (START, [("ledger_id", it.id.as_str())]);
    html! {
        section.card {
            h2 { bdi { (it.name) } }
            dl.details {
                (fact("Reconciled to", Some(last.map_or("Never".into(), date))))
                (fact("Statement balance", it.account.last_statement_balance_cents.map(|amount| desk.money(amount))))
                (fact("In the books today", Some(desk.money(it.balance_cents))))
            }
            @match open {
                Some(open) => a.button.primary href=(path(desk, &open.id)) { "In progress, to " (date(open.end_date)) },
                None => (desk.fold("Reconcile a statement", (call.0, &call.1), desk.upload_form((call.0, &call.1), |fields| html! {
                    (statement_fields(fields, next_end, ""))
                    (then(&path(desk, NEW_ID)))
                    button.primary { "Start" }
                }))),
            }
        }
    }
}

pub fn statement_fields(fields: &Fields, end: Option<Day>, closing: &str) -> Markup {
    html! {
        div.pairs {
            (fields.day("Statement ends", "end_date", end))
            (fields.number("Closing balance", "closing_balance_cents", closing, ""))
        }
        (file_field("The statement's file, if you have it", false))
        p.muted { "Money owed on a card is negative. If the file states the balance, you may leave that blank." }
        details.action open[fields.typed.is_some()] {
            summary { "How the file is read" }
            div.pairs { @for (name, label, choices) in SETTINGS {
                (fields.select(label, &format!("{MAPPING}.{name}"), "", [("", "Work it out")].iter().chain(choices).copied()))
            } }
        }
    }
}
