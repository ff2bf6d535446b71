//! The lists of invoices, bills and credits.

use super::parts::spoken;
use super::prelude::*;
use crate::books::documents::read::ListDocuments;
use crate::books::documents::{Document, Form, Status};
use crate::kernel::input::Spelled;

/// The path and the title of a form's list.
pub fn listed(form: Form) -> (&'static str, &'static str) {
    match form {
        Form::Invoice => ("invoices", "Invoices"),
        Form::Bill => ("bills", "Bills"),
        Form::CreditMemo => ("credit-memos", "Credit memos"),
        Form::VendorCredit => ("vendor-credits", "Vendor credits"),
    }
}

pub fn at(segment: &str) -> Option<Form> {
    Form::ALL.iter().copied().find(|form| listed(*form).0 == segment)
}

/// A button that leads to a blank one, for any contact.
pub fn offer(desk: &Desk, class: &str, form: Form, contact: &str) -> Markup {
    let path = with_query(&desk.path(&format!("{}/new", listed(form).0)), [("contact", contact)]);
    desk.offer(&format!("create_{}", form.as_str()), class, &path, &format!("New {}", form.kind().words()))
}

/// Those that its list takes.
fn statuses(form: Form) -> &'static [&'static str] {
    match form.spelling().iter().find(|(field, _)| *field == "status") {
        Some((_, Spelled::Among(statuses))) => statuses,
        _ => &[],
    }
}

fn status_words(status: &str) -> String {
    if status == Status::Forecasted.as_str() { "Approved".into() } else { spoken(status) }
}

pub fn status(document: &Document) -> Markup {
    let is_settled = matches!(document.status, Status::Paid | Status::Applied);
    html! {
        @if document.overdue == Some(true) { span.tag.overdue { "Overdue" } }
        @else { span.tag.good[is_settled].warning[document.posted_on.or(document.voided_on).is_none()] { (status_words(document.status.as_str())) } }
    }
}

/// As an option of a select.
pub fn choice(desk: &Desk, document: &Document) -> String {
    let (contact, balance) =
        (document.contact_name.as_deref().unwrap_or_default(), desk.money(document.balance_cents));
    format!(
        "{balance} · {} · {}",
        words::shortened(contact, 40),
        document.number.clone().unwrap_or(date(document.issue_date))
    )
}

pub fn line(desk: &Desk, document: &Document, title: &str) -> Markup {
    let is_partly_settled = (1..document.total_cents).contains(&document.balance_cents);
    let facts = html! {
        (status(document))
        @if let Some(number) = document.number.as_ref().filter(|number| !title.ends_with(*number)) { span { (number) } }
        @match document.due_date.filter(|_| document.balance_cents > 0) {
            Some(due) => span { "Due " (date(due)) },
            None => span { (date(document.issue_date)) },
        }
    };
    let amounts = html! { (desk.money(document.total_cents)) @if is_partly_settled { small { (desk.money(document.balance_cents)) " left" } } };
    row(&desk.record(&document.id), title, facts, amounts)
}

pub async fn list(desk: &Desk<'_>, form: Form) -> Result<Sheet> {
    let (title, show) = (listed(form).1, desk.asked("show"));
    let is = |wanted: &str| if show == wanted { "true" } else { "" };
    let filters = json!({
        "form": form, "unpaid": is("unpaid"), "overdue": is("overdue"),
        "status": if matches!(show, "unpaid" | "overdue") { "" } else { show },
        "contact_id": desk.asked("contact"), "search": desk.asked("search"), "cursor": desk.asked("cursor"),
    });
    let documents = desk.read::<ListDocuments>(filters).await?;
    let is_filtered = ["show", "search", "contact"].iter().any(|name| !desk.asked(name).is_empty());
    let standing: &[_] = if form.is_credit() {
        &[("", "All"), ("unpaid", "Not used up")]
    } else {
        &[("", "All"), ("unpaid", "Unpaid"), ("overdue", "Overdue")]
    };
    let statuses = statuses(form).iter().map(|status| (*status, status_words(status)));
    let body = html! {
        header.spread { h1 { (title) } (offer(desk, "primary", form, desk.asked("contact"))) }
        @if is_filtered || documents.total > 0 {
            (desk.filters(|fields| html! {
                (fields.hidden("contact", ""))
                (fields.select("Status", "show", "", standing.iter().map(|(value, words)| (*value, (*words).to_owned())).chain(statuses)))
                (fields.input("search", "Containing", "search", ""))
            }))
        }
        @if documents.total == 0 {
            @if is_filtered { (empty("None like that", html! { a href=(desk.path(listed(form).0)) { "Show them all" } })) }
            @else { (empty(&format!("No {} yet", title.to_lowercase()), html! { "Each begins as a draft, and counts once it is posted." })) }
        }
        ul.tasks { @for document in &documents.items { (line(desk, document, document.contact_name.as_deref().unwrap_or_default())) } }
        (desk.paging(&documents))
    };
    Sheet::new(Tab::Trade(form.party()), title, body)
}
