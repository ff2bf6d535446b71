//! Any record by its id alone, and finding one by its words.

use super::prelude::*;
use super::{
    accounts, contacts, document, document_editor, journal, line, no_such_page, overview, paper, parts,
};
use crate::books::documents::{Document, Party};
use crate::books::record;
use crate::books::search::{Found, SearchEntities};

pub async fn page(desk: &Desk<'_>, id: &str, rest: &[&str]) -> Result<Sheet> {
    let found = desk.cx.load(Found::by_id(&[desk.cx.workspace], id)).await?;
    let found = found.ok_or_else(|| {
        Error::not_found("This business has no such record. If it was a draft, it may have been deleted.")
    })?;
    if found.kind.is_document() {
        let shown = &found.read::<Document>()?.shown(found.contact_name, desk.cx.today());
        return match rest {
            [] => document::page(desk, shown).await,
            ["edit"] if !shown.form.is_credit() => document_editor::edit(desk, shown).await,
            ["print"] if shown.form.party() == Party::Customer => paper::document(desk, shown).await,
            _ => Err(no_such_page()),
        };
    }
    match (found.kind, rest) {
        (Kind::Business, []) => overview::page(desk).await,
        (Kind::Ledger, []) => accounts::ledger(desk, id).await,
        (Kind::Reconciliation, []) => super::reconciliation::page(desk, id).await,
        (Kind::Anomaly, []) => super::anomalies::page(desk).await,
        (Kind::JournalEntry, []) => journal::entry(desk, id).await,
        (Kind::Transaction, []) => line::page(desk, found.read()?).await,
        (Kind::Customer | Kind::Vendor, []) => contacts::page(desk, &found.read()?).await,
        (Kind::BankRule, []) => super::rules::rule(desk, &found.read()?).await,
        (Kind::CounterpartyDefault, []) => super::rules::default(desk, &found.read()?).await,
        (Kind::Counterparty, []) => super::rules::page(desk).await,
        (Kind::Suggestion, []) => super::matches::page(desk).await,
        (Kind::Customer, ["statement"]) => paper::statement(desk, &found.read()?).await,
        (Kind::InvoicePayment | Kind::BillPayment | Kind::Refund, []) => {
            document::payment(desk, &found.read()?)
        }
        _ => Err(no_such_page()),
    }
}

pub async fn search(desk: &Desk<'_>) -> Result<Sheet> {
    let found = match desk.asked("query").trim() {
        "" => None,
        query => Some(
            desk.read::<SearchEntities>(json!({ "query": query, "cursor": desk.asked("cursor") })).await?,
        ),
    };
    let body = html! {
        h1 { "Find" }
        (desk.filters(|fields| fields.input("search", "A name, a number or any words", "query", "")))
        @if let Some(found) = &found {
            @if found.total == 0 { (empty("Nothing has those words", html! { "Try fewer of them." })) }
            ul.tasks { @for it in &found.items {
                (row(&record::path(&desk.business.id, it.kind, &it.id), &it.title, html! {}, html! { @if let Some(status) = &it.status { span.tag { (parts::spoken(status)) } } }))
            } }
            (desk.paging(found))
        }
    };
    Sheet::new(Tab::Elsewhere, "Find", body)
}
