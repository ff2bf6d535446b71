//! The page of an invoice, a bill or a credit, and that of one of its payments.

use super::document_actions::{Actions, opposite};
use super::parts::{row_link, spoken};
use super::prelude::*;
use super::{documents, paper};
use crate::books::bank;
use crate::books::bank::read::ListLines;
use crate::books::business::Business;
use crate::books::documents::payment::{Payment, PaymentStatus};
use crate::books::documents::read::{ListDocuments, ListPayments};
use crate::books::documents::{Document, Settlement, Settling};
use crate::books::span::Span;

pub async fn page(desk: &Desk<'_>, document: &Document) -> Result<Sheet> {
    let (form, party) = (document.form, document.form.party());
    let payments = document
        .settlements
        .iter()
        .filter(|it| it.by == Settling::Payment && it.stands())
        .map(|it| it.amount_cents);
    let amounts = payments.chain([document.balance_cents]).map(|amount| amount * form.sign()).collect();
    let around = Span::filter(
        document.issue_date.plus(-30),
        document.due_date.unwrap_or(document.issue_date).max(document.issue_date).plus(120),
    )?;
    let workspace = desk.cx.workspace;
    let (waiting, others, mut lines, (chart, business, alike)) = try_join!(
        desk.read::<ListPayments>(json!({ "form": form, "document_id": document.id, "payment_status": PaymentStatus::Uncleared })),
        desk.read::<ListDocuments>(json!({ "form": opposite(form), "contact_id": document.contact_id(), "unpaid": true, "limit": 200 })),
        desk.read::<ListLines>(json!({ "uncategorized": true, "limit": 100 })),
        desk.cx.load((Chart::query(workspace), Business::query(workspace), bank::categorized_near(workspace, around, amounts))),
 )?;
    lines.items.extend(alike.into_iter().filter(|line| line.check_live().is_ok()));
    let actions = Actions {
        desk,
        document,
        chart: &chart,
        waiting: &waiting.items,
        others: &others.items,
        lines: &lines.items,
        has_closed_months: business.closed_through.is_some(),
    };
    let standing: Vec<_> = document.settlements.iter().filter(|it| it.stands()).collect();
    let body = html! {
        header {
            h1.record-title { (document.name()) }
            p.facts {
                (documents::status(document))
                @if document.opening { span.tag { "From earlier books" } }
                a href=(desk.record(document.contact_id())) { bdi { (document.contact_name.as_deref().unwrap_or_default()) } }
                @if let Some(id) = &document.entry_id { a href=(desk.entry(id)) { "Journal entry" } }
                @if let Some(id) = &document.transaction_id { a href=(desk.record(id)) { "Bank line" } }
                (desk.history(&document.id))
            }
        }
        (actions.next_step())
        section.card {
            dl.details {
                (fact("Issued", Some(date(document.issue_date))))
                (fact("Due", document.due_date.map(date)))
                (fact("Reason", document.reason.map(|reason| spoken(reason.as_str()))))
                (fact("Voided", document.voided_on.map(date)))
                (fact("Tags", Some(document.tags.join(", ")).filter(|tags| !tags.is_empty())))
            }
            (paper::items(desk, document, Some(&chart)))
            @if let Some(notes) = &document.notes { p.prose.muted { (notes) } }
        }
        @if !standing.is_empty() {
            section.card { h2 { "Payments and credits" } ul.tasks { @for it in standing { (settlement(&actions, it)) } } }
        }
        div.actions { (actions.settling()) (actions.ending()) }
    };
    Sheet::new(Tab::Trade(party), document.name(), body)
}

fn settlement(actions: &Actions, settlement: &Settlement) -> Markup {
    let (desk, form) = (actions.desk, actions.document.form);
    let (title, path) = match (settlement.by, form.is_credit()) {
        (Settling::WriteOff, _) => ("Written off".into(), desk.entry(&settlement.id)),
        (Settling::Payment, false) => ("Payment".into(), desk.record(&settlement.id)),
        (Settling::Payment, true) => ("Refund".into(), desk.record(&settlement.id)),
        (_, false) => ("Credit applied".into(), desk.record(&settlement.id)),
        (_, true) => {
            (format!("Applied to this {}", form.party().debt().as_str()), desk.record(&settlement.id))
        }
    };
    let facts = html! {
        span { (date(settlement.date)) }
        @if actions.waiting.iter().any(|payment| payment.id == settlement.id) { span.tag.warning { "Waits for its bank line" } }
    };
    html! {
        li {
            (row_link(&path, &title, facts, html! { (desk.money(settlement.amount_cents)) }))
            @if matches!(settlement.by, Settling::Credit | Settling::Overpayment) { (actions.unapply(&settlement.id)) }
        }
    }
}

pub fn payment(desk: &Desk, payment: &Payment) -> Result<Sheet> {
    let (form, title) = (payment.document_type, payment.document_type.payment().title());
    let document =
        format!("{} {}", form.kind().title(), payment.document_number.as_deref().unwrap_or_default());
    let body = html! {
        header {
            h1.record-title { (title) }
            p.facts { span { (date(payment.date)) } span.tag { (spoken(payment.status.as_str())) } (desk.history(&payment.id)) }
        }
        p.headline { (desk.money(payment.amount_cents)) }
        dl.details {
            (fact("Fee", (payment.fee_cents > 0).then(|| desk.money(payment.fee_cents))))
            (fact("Not yet seen at the bank", (payment.uncleared_cents > 0).then(|| desk.money(payment.uncleared_cents))))
        }
        ul.tasks {
            (row(&desk.record(&payment.document_id), document.trim_end(), html! {}, html! {}))
            @for id in &payment.transaction_ids { (row(&desk.record(id), "Bank line", html! {}, html! {})) }
            @if let Some(id) = &payment.entry_id { (row(&desk.entry(id), "Journal entry", html! {}, html! {})) }
        }
        @if payment.unlinked_on.is_none() {
            div.actions { (desk.undoing("Undo this payment", ("unlink_payment", &[("payment_id", &payment.id)]), "The amount is owed again, and any bank line is uncategorized again.")) }
        }
    };
    Sheet::new(Tab::Trade(form.party()), title, body)
}
