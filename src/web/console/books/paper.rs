//! What is sent to a customer: an invoice or a credit memo, and a statement of account.

use super::bank::name_of;
use super::parts::print_button;
use super::prelude::*;
use super::reports;
use crate::books::business::Business;
use crate::books::contacts::{Contact, GetContact};
use crate::books::documents::statement::GetStatement;
use crate::books::documents::{Document, Settling};
use crate::books::exports::request::{ReportType, Request};

/// A document's items and totals. With a chart, each item names its category.
pub fn items(desk: &Desk, document: &Document, chart: Option<&Chart>) -> Markup {
    let sum =
        |label: &str, amount: Cents| html! { div.spread { dt { (label) } dd { (desk.money(amount)) } } };
    let is_taxed = document.tax_cents != 0 || document.taxes.iter().any(|line| line.tax_rate.is_some());
    let is_standing = document.posted_on.is_some() && document.voided_on.is_none();
    let write_offs = document.settlements.iter().filter(|it| it.by == Settling::WriteOff && it.stands());
    let written_off: Cents = write_offs.map(|it| it.amount_cents).sum();
    let settled = document.total_cents - document.balance_cents - written_off;
    html! {
        (table("Items", &["Item", if document.tax_inclusive && is_taxed { "Amount, with tax" } else { "Amount" }], html! {
            @for item in &document.line_items {
                tr {
                    th scope="row" {
                        span.prose { bdi { (item.description) } }
                        span.facts {
                            span { (item.quantity) " × " (desk.money(item.unit_price_cents)) }
                            @if item.discount_cents > 0 { span { "less " (desk.money(item.discount_cents)) } }
                            @if let Some(rate) = item.tax_rate { span { "Tax " (rate) "%" } }
                            @if let Some(chart) = chart { span.tag { (item.ledger_id.as_ref().map_or("No category", |id| name_of(chart, id))) } }
                        }
                    }
                    td { (desk.money(item.net_cents + if document.tax_inclusive { item.tax_cents } else { 0 })) }
                }
            }
        }))
        dl.sums {
            @if is_taxed {
                (sum("Before tax", document.subtotal_cents))
                @for line in &document.taxes {
                    @let rate = line.tax_rate.map_or(if line.tax_cents == 0 { "No tax" } else { "Tax" }.into(), |rate| format!("Tax at {rate}%"));
                    (sum(&format!("{rate} on {}", desk.money(line.net_cents)), line.tax_cents))
                }
            }
            div.spread.total { dt { "Total, " (desk.business.currency) } dd { (desk.money(document.total_cents)) } }
            @if is_standing && document.balance_cents != document.total_cents {
                @if settled != 0 { (sum("Settled", -settled)) }
                @if written_off != 0 { (sum("Written off", -written_off)) }
                div.spread.total { dt { @if document.form.is_credit() { "Left to use" } @else { "Balance due" } } dd { (desk.money(document.balance_cents)) } }
            }
        }
    }
}

fn party(name: &str, address: Option<&String>, tax_id: Option<&String>) -> Markup {
    html! {
        strong { bdi { (name) } }
        @if let Some(address) = address { span.prose { (address) } }
        @if let Some(id) = tax_id { span { "Tax ID " (id) } }
    }
}

fn letter(business: &Business, contact: &Contact, title: Markup, facts: Markup, body: Markup) -> Markup {
    html! {
        article.card.paper {
            header { h1 { (title) } address { (party(&business.name, business.address.as_ref(), business.tax_id.as_ref())) } }
            div.addressed {
                address { span.muted { "To" } (party(&contact.name, contact.address.as_ref(), contact.tax_id.as_ref())) }
                dl.details { (facts) }
            }
            (body)
        }
    }
}

fn how_to_pay(business: &Business) -> Markup {
    html! { @if let Some(instructions) = &business.payment_instructions { h2 { "How to pay" } p.prose { (instructions) } } }
}

pub async fn document(desk: &Desk<'_>, document: &Document) -> Result<Sheet> {
    let (form, party) = (document.form, document.form.party());
    let (contact, business) = try_join!(
        desk.read::<GetContact>(json!({ "party": party, "contact_id": document.contact_id() })),
        desk.cx.load(Business::query(desk.cx.workspace)),
    )?;
    let title = html! { (form.kind().title()) @if document.voided_on.is_some() { " (void)" } @else if document.posted_on.is_none() { " (draft)" } };
    let facts = html! {
        (fact("Number", document.number.as_ref())) (fact("Issued", Some(date(document.issue_date)))) (fact("Due", document.due_date.filter(|_| document.voided_on.is_none()).map(date)))
    };
    let body = html! {
        div.buttons { (print_button()) a.button.quiet href=(desk.record(&document.id)) { "Back" } }
        @if business.address.is_none() && desk.may("update_business") {
            p.notice.warning { "Your address is missing. Add it in " a href=(desk.path("settings")) { "the settings" } "." }
        }
        (letter(&business, &contact, title, facts, html! {
            (items(desk, document, None))
            @if let Some(notes) = &document.notes { h2 { "Notes" } p.prose { (notes) } }
            @if !form.is_credit() && document.voided_on.is_none() { (how_to_pay(&business)) }
        }))
    };
    Sheet::new(Tab::Trade(party), document.name(), body)
}

pub async fn statement(desk: &Desk<'_>, customer: &Contact) -> Result<Sheet> {
    let range = json!({ "customer_id": customer.id, "start_date": desk.asked("start_date"), "end_date": desk.asked("end_date") });
    let (statement, business) =
        try_join!(desk.read::<GetStatement>(range), desk.cx.load(Business::query(desk.cx.workspace)))?;
    let facts = html! { (fact("From", Some(date(statement.span.start_date)))) (fact("To", Some(date(statement.span.end_date)))) };
    let body = html! {
        div.buttons { (print_button()) a.button.quiet href=(desk.record(&customer.id)) { "Back" } }
        (desk.filters(|fields| reports::range(fields, statement.span)))
        (desk.downloads("Download", &Request { customer_id: Some(customer.id.clone()), ..Request::of(ReportType::Statement, statement.span) }))
        (letter(&business, customer, html! { "Statement" }, facts, html! {
            (table("Activity", &["Activity", "Amount", "Balance"], html! {
                tr { th scope="row" { "Opening balance" } td {} td { (desk.money(statement.opening_balance_cents)) } }
                @for line in &statement.activity {
                    tr {
                        th scope="row" { a href=(desk.record(&line.document_id)) { (line.description) } span.facts { (date(line.date)) } }
                        td { (desk.money(line.amount_cents)) } td { (desk.money(line.balance_cents)) }
                    }
                }
                tr.total { th scope="row" { "Balance due" } td {} td { (desk.money(statement.closing_balance_cents)) } }
            }))
            dl.details { @for (age, amount) in statement.aging.by_age() { (fact(age, (amount != 0).then(|| desk.money(amount)))) } }
            (how_to_pay(&business))
        }))
    };
    Sheet::new(Tab::Trade(customer.party), format!("Statement for {}", customer.name), body)
}
