//! Customers and vendors.

use super::documents;
use super::forms::then;
use super::prelude::*;
use super::submit::NEW_ID;
use crate::books::contacts::{Contact, GetBalance, ListContacts};
use crate::books::documents::read::ListDocuments;
use crate::books::documents::{Form, Party};
use crate::books::exports::dataset::Dataset;

const DOCUMENTS_AT_A_GLANCE: usize = 10;

/// The path and the title of a party's list.
pub fn listed(party: Party) -> (&'static str, &'static str) {
    match party {
        Party::Customer => ("customers", "Customers"),
        Party::Vendor => ("vendors", "Vendors"),
    }
}

pub fn at(segment: &str) -> Option<Party> {
    Party::ALL.iter().copied().find(|party| listed(*party).0 == segment)
}

pub async fn list(desk: &Desk<'_>, party: Party) -> Result<Sheet> {
    let ((path, title), noun) = (listed(party), party.as_str());
    let filters = json!({ "party": party, "active": desk.asked("active"), "search": desk.asked("search"), "cursor": desk.asked("cursor") });
    let contacts = desk.read::<ListContacts>(filters).await?;
    let dataset = if party == Party::Customer { Dataset::Customers } else { Dataset::Vendors };
    let body = html! {
        header.spread { h1 { (title) } (desk.offer(&format!("create_{noun}"), "primary", &desk.path(&format!("{path}/new")), &format!("New {noun}"))) }
        (desk.filters(|fields| html! {
            (fields.select("Status", "active", "", [("", "All"), ("true", "Active"), ("false", "Inactive")]))
            (fields.input("search", "Containing", "search", ""))
        }))
        @if contacts.total == 0 { (empty(&format!("No {path} here"), html! { "Each one's page shows their documents and their balance." })) }
        ul.tasks { @for contact in &contacts.items {
            (row(&desk.record(&contact.id), &contact.name, html! { (contact.email.as_deref().unwrap_or_default()) }, html! { @if !contact.active { span.tag { "Inactive" } } }))
        } }
        (desk.paging(&contacts))
        p.facts.ranges { a href=(desk.csv(dataset)) { "Download all " (path) " as CSV" } }
    };
    Sheet::new(Tab::Trade(party), title, body)
}

fn particulars(fields: &Fields, contact: Option<&Contact>) -> Markup {
    let text = |field: fn(&Contact) -> Option<&String>| contact.and_then(field).map_or("", String::as_str);
    html! {
        (fields.input("text", "Name", "name", text(|it| Some(&it.name))))
        (fields.input("email", "Email", "email", text(|it| it.email.as_ref())))
        (fields.area("Address", "address", text(|it| it.address.as_ref())))
        div.pairs {
            (fields.input("text", "Tax ID", "tax_id", text(|it| it.tax_id.as_ref())))
            (fields.number("Days to pay", "terms_days", &contact.map(|it| it.terms_days.to_string()).unwrap_or_default(), "30"))
        }
    }
}

pub fn creator(desk: &Desk, party: Party, onward: &str) -> Markup {
    desk.form((&format!("create_{}", party.as_str()), &[]), |fields| {
        html! { (then(onward)) (particulars(fields, None)) button.primary { "Add " (party.as_str()) } }
    })
}

pub fn new(desk: &Desk, party: Party) -> Result<Sheet> {
    desk.require(Role::Member)?;
    let title = format!("New {}", party.as_str());
    let onward = match documents::at(desk.asked("for")) {
        Some(form) => desk.path(&format!("{}/new?contact={NEW_ID}", documents::listed(form).0)),
        None => desk.record(NEW_ID),
    };
    Sheet::new(Tab::Trade(party), &title, html! { h1 { (title) } (creator(desk, party, &onward)) })
}

pub async fn page(desk: &Desk<'_>, contact: &Contact) -> Result<Sheet> {
    let (party, id) = (contact.party, contact.id.as_str());
    let latest = |form: Form| {
        desk.read::<ListDocuments>(json!({ "form": form, "contact_id": id, "limit": DOCUMENTS_AT_A_GLANCE }))
    };
    let (balance, debts, credits) = try_join!(
        desk.read::<GetBalance>(json!({ "party": party, "contact_id": id })),
        latest(party.debt()),
        latest(party.credit()),
    )?;
    let (tool, id_name) = (format!("update_{}", party.as_str()), format!("{}_id", party.as_str()));
    let update = (tool.as_str(), &[(id_name.as_str(), id)][..]);
    let body = html! {
        header {
            h1.record-title { bdi { (contact.name) } }
            p.facts { span { (party.contact().title()) } @if !contact.active { span.tag { "Inactive" } } (desk.history(id)) }
        }
        div.buttons {
            @if contact.active { (documents::offer(desk, "primary", party.debt(), id)) (documents::offer(desk, "", party.credit(), id)) }
            @if party == Party::Customer { a.button href={ (desk.record(id)) "/statement" } { "Statement" } }
        }
        div.halves {
            section.card {
                h2 { @if party == Party::Customer { "They owe" } @else { "You owe" } }
                p.headline { (desk.money(balance.balance_cents)) }
                @if balance.balance_cents != 0 { (desk.ages("The balance by age. The figures follow.", &balance.aging.by_age())) }
            }
            dl.card.details {
                (fact("Email", contact.email.as_ref())) (fact("Address", contact.address.as_ref()))
                (fact("Tax ID", contact.tax_id.as_ref())) (fact("Days to pay", Some(contact.terms_days)))
            }
        }
        @for (form, listing) in [(party.debt(), &debts), (party.credit(), &credits)] {
            @let (path, title) = documents::listed(form);
            @if listing.total > 0 {
                h2 { (title) " " span.count { (listing.total) } }
                ul.tasks { @for document in &listing.items { (documents::line(desk, document, &document.name())) } }
                @if listing.next_cursor.is_some() { p { a href=(with_query(&desk.path(path), [("contact", id)])) { "All their " (title.to_lowercase()) } } }
            }
        }
        div.actions {
            (desk.fold("Edit their details", update, desk.editor(update, |fields| html! {
                (particulars(fields, Some(contact)))
                (fields.either("Status", "active", contact.active, ["Active", "Inactive"]))
                button.primary { "Save" }
            })))
        }
    };
    Sheet::new(Tab::Trade(party), &contact.name, body)
}
