//! The form that drafts or changes an invoice, a bill or a credit.

use super::arguments::{self, Cells};
use super::document_actions::id_name;
use super::forms::{Ledgers, then};
use super::prelude::*;
use super::submit::NEW_ID;
use super::{contacts, documents};
use crate::books::contacts::{Contact, GetContact, ListContacts};
use crate::books::documents::pricing::Item;
use crate::books::documents::{CreditReason, Document, Form, Party, Status};
use crate::web::console::fields::CHOOSE;

struct Editor<'a> {
    desk: &'a Desk<'a>,
    form: Form,
    chart: Chart,
    contacts: Vec<Contact>,
    has_more_contacts: bool,
    /// The id of the contact that it is for, if that is known.
    chosen: &'a str,
}

pub async fn new(desk: &Desk<'_>, form: Form) -> Result<Sheet> {
    let editor = Editor::load(desk, form, desk.asked("contact")).await?;
    let (title, party) = (format!("New {}", form.kind().words()), form.party());
    let body = html! {
        h1 { (title) }
        @if editor.contacts.is_empty() {
            p { "First, who is it " (if party == Party::Customer { "for" } else { "from" }) "?" }
            (contacts::creator(desk, party, &format!("{}?contact={NEW_ID}", desk.view.visit.request.path())))
        } @else {
            (desk.form((&format!("create_{}", form.as_str()), &[]), |fields| html! {
                (then(&desk.record(NEW_ID)))
                (editor.substance(fields, None))
                (notes(fields, form, None))
                button.primary { "Save draft" }
            }))
        }
    };
    Sheet::new(Tab::Trade(party), title, body)
}

pub async fn edit(desk: &Desk<'_>, document: &Document) -> Result<Sheet> {
    let (form, page) = (document.form, desk.record(&document.id));
    let editor = Editor::load(desk, form, document.contact_id()).await?;
    let (title, id_name) =
        (format!("Edit {}", document.name().replacen(&form.kind().title(), form.as_str(), 1)), id_name(form));
    let body = html! {
        h1 { (title) }
        (desk.editor((&format!("update_{}", form.as_str()), &[(&id_name, &document.id)]), |fields| html! {
            (then(&page))
            @if matches!(document.status, Status::Draft | Status::Forecasted) {
                (editor.substance(fields, Some(document)))
            } @else {
                p.muted { "It is posted, so only these can change." }
                (fields.day("Due date", "due_date", document.due_date))
            }
            (notes(fields, form, Some(document)))
            div.buttons { button.primary { "Save" } a.button.quiet href=(page) { "Cancel" } }
        }))
    };
    Sheet::new(Tab::Trade(form.party()), title, body)
}

fn notes(fields: &Fields, form: Form, document: Option<&Document>) -> Markup {
    let label = if form.party() == Party::Customer { "Notes, printed on it" } else { "Notes" };
    fields.area(label, "notes", document.and_then(|it| it.notes.as_deref()).unwrap_or_default())
}

impl<'a> Editor<'a> {
    async fn load(desk: &'a Desk<'a>, form: Form, chosen: &'a str) -> Result<Self> {
        desk.require(Role::Member)?;
        let party = form.party();
        // The list has an end, and the one that is meant may lie past it.
        let meant = async {
            if chosen.is_empty() {
                Ok(None)
            } else {
                desk.read::<GetContact>(json!({ "party": party, "contact_id": chosen })).await.map(Some)
            }
        };
        let (listing, meant, chart) = try_join!(
            desk.read::<ListContacts>(json!({ "party": party, "active": true, "limit": 200 })),
            meant,
            desk.cx.load(Chart::query(desk.cx.workspace)),
        )?;
        let others = listing.items.into_iter().filter(|contact| contact.id != chosen);
        Ok(Self {
            desk,
            form,
            chart,
            has_more_contacts: listing.next_cursor.is_some(),
            contacts: meant.into_iter().chain(others).collect(),
            chosen,
        })
    }

    fn cells(&self, item: &Item) -> Cells {
        let ledger = item.ledger_id.as_ref().and_then(|id| self.chart.with_id(id).ok());
        let cells = [
            ("description", Some(item.description.clone())),
            ("quantity", Some(item.quantity.to_string())),
            ("unit_price_cents", Some(self.desk.plain(item.unit_price_cents))),
            ("discount_cents", (item.discount_cents > 0).then(|| self.desk.plain(item.discount_cents))),
            ("tax_rate", item.tax_rate.map(|rate| rate.to_string())),
            ("ledger_id", ledger.map(|ledger| ledger.code.clone())),
        ];
        cells.into_iter().map(|(name, text)| (name.into(), text.unwrap_or_default())).collect()
    }

    /// All that is fixed once it is posted.
    fn substance(&self, fields: &Fields, document: Option<&Document>) -> Markup {
        let (desk, form, party) = (self.desk, self.form, self.form.party());
        // The tool works out some of these from others if they are left out, so they are sent as they are shown.
        let whole = Fields { is_edit: false, ..*fields };
        let usual = form.usual_ledger().and_then(|purpose| self.chart.0.iter().find(|it| it.is(&[purpose])));
        let ledgers = Ledgers::categories(
            &self.chart,
            party == Party::Customer,
            usual.map_or("Choose later", |it| &it.name),
        );
        let items: Vec<_> =
            document.iter().flat_map(|it| &it.line_items).map(|item| self.cells(item)).collect();
        let is_inclusive = document.is_some_and(|it| it.tax_inclusive);
        let stated =
            document.and_then(|it| it.stated_tax_cents).map(|tax| desk.plain(tax)).unwrap_or_default();
        let blank = (self.chosen.is_empty() && self.contacts.len() > 1).then_some(("", CHOOSE));
        let names =
            blank.into_iter().chain(self.contacts.iter().map(|it| (it.id.as_str(), it.name.as_str())));
        let another = with_query(
            &desk.path(&format!("{}/new", contacts::listed(party).0)),
            [("for", documents::listed(form).0)],
        );
        html! {
            div.pairs {
                (fields.select(&party.contact().title(), &format!("{}_id", party.as_str()), self.chosen, names))
                @if party == Party::Vendor { (fields.input("text", "Their number for it", "number", document.and_then(|it| it.number.as_deref()).unwrap_or_default())) }
            }
            @if self.has_more_contacts {
                p.muted { "The list is cut short. " a href=(desk.path(contacts::listed(party).0)) { "Find any other " (party.as_str()) } ", and start from their page." }
            }
            @if document.is_none() { p.muted { a href=(another) { "Add a new " (party.as_str()) } } }
            div.pairs {
                (fields.day("Issue date", "issue_date", Some(document.map_or(desk.cx.today(), |it| it.issue_date))))
                @if form.is_credit() { (fields.select("Reason", "reason", CreditReason::Other.as_str(), options(CreditReason::ALL.iter().map(|it| it.as_str())))) }
                @else { (fields.day(if document.is_some() { "Due date" } else { "Due date, if not by terms" }, "due_date", document.and_then(|it| it.due_date))) }
            }
            h2 { "Items" }
            (fields.shown("line_items", &arguments::pricing(&items, &is_inclusive.to_string(), &stated)))
            @if document.is_some() { p.muted { "To remove an item, empty its fields." } }
            (fields.rows("line_items", items, 1, |row| html! {
                (row.text("Description", "description"))
                (row.number("Quantity", "quantity", "1"))
                (row.number("Price", "unit_price_cents", ""))
                (row.number("Tax, %", "tax_rate", "None"))
                (row.number("Discount", "discount_cents", "None"))
                (row.ledger("Category", ledgers))
            }))
            div.pairs {
                (whole.either("Prices are", "tax_inclusive", is_inclusive, ["With tax", "Before tax"]))
                @if party == Party::Vendor {
                    (whole.number("Tax, as their paper has it", "tax_cents", &stated, "By the rates"))
                }
            }
        }
    }
}
