//! Customers and vendors, which are one kind of record on two sides.

use super::documents::Party;
use super::draft::{patch, require_any, set};
use super::list::Records;
use super::prelude::*;
use super::record::{Lookup, searchable};
use super::reports::aging::{self, Aged};
use crate::kernel::input::Spelled::{As, Fixed};
use crate::kernel::input::Spelling;
use crate::text_value;

pub const CUSTOMER: Spelling = &[("party", Fixed("customer")), ("contact_id", As("customer_id"))];
pub const VENDOR: Spelling = &[("party", Fixed("vendor")), ("contact_id", As("vendor_id"))];

const HERE: Category = Category::Contacts;

pub const TOOLS: &[Tool] = &[
    read::<ListContacts>(About::reads(HERE, "list_customers", "Customers by name.").spelled(CUSTOMER)),
    read::<GetContact>(About::reads(HERE, "get_customer", "One customer's details.").spelled(CUSTOMER)),
    read::<GetBalance>(
        About::reads(
            HERE,
            "get_customer_balance",
            "What one customer owes us, by age, and their unapplied credits.",
        )
        .spelled(CUSTOMER),
    ),
    read::<ListContacts>(About::reads(HERE, "list_vendors", "Vendors by name.").spelled(VENDOR)),
    read::<GetContact>(About::reads(HERE, "get_vendor", "One vendor's details.").spelled(VENDOR)),
    read::<GetBalance>(
        About::reads(
            HERE,
            "get_vendor_balance",
            "What we owe one vendor, by age, and our unapplied credits with them.",
        )
        .spelled(VENDOR),
    ),
    write::<Create>(
        About::writes(HERE, "create_customer", "Adds a customer to invoice.").spelled(CUSTOMER).additive(),
    ),
    write::<Update>(
        About::writes(
            HERE,
            "update_customer",
            "Changes a customer's name, email, address or terms. None is ever deleted: set active false.",
        )
        .spelled(CUSTOMER),
    ),
    write::<Create>(
        About::writes(HERE, "create_vendor", "Adds a vendor whose bills we pay.").spelled(VENDOR).additive(),
    ),
    write::<Update>(
        About::writes(
            HERE,
            "update_vendor",
            "Changes a vendor's name, email, address or terms. None is ever deleted: set active false.",
        )
        .spelled(VENDOR),
    ),
];

const USUAL_TERMS_DAYS: i64 = 30;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Contact {
    pub id: String,
    #[serde(rename = "type")]
    pub party: Party,
    pub name: String,
    pub email: Option<String>,
    pub address: Option<String>,
    pub tax_id: Option<String>,
    pub terms_days: i64,
    pub active: bool,
    pub created_at: String,
}

fn status(active: bool) -> &'static str {
    if active { "active" } else { "inactive" }
}

impl Record for Contact {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        self.party.contact()
    }

    fn label(&self, _: Currency) -> String {
        format!("{} {}", self.kind().title(), self.name)
    }

    fn columns(&self) -> Columns {
        let search = searchable([&self.name].into_iter().chain(&self.email).chain(&self.tax_id));
        Columns {
            status: status(self.active),
            sort: fold(&self.name),
            key: Some(fold(&self.name)),
            search,
            ..Columns::default()
        }
    }
}

struct Email(String);

impl FromText for Email {
    fn expected() -> String {
        "an email address".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        let (user, host) = text.split_once('@')?;
        let is_odd = |letter: char| letter.is_whitespace() || letter.is_control() || "<>,;".contains(letter);
        (!user.is_empty()
            && !host.is_empty()
            && !host.contains('@')
            && text.len() <= 254
            && !text.contains(is_odd))
        .then(|| Self(text.into()))
    }
}

text_value!(Email, { "type": "string" });

impl From<Email> for String {
    fn from(email: Email) -> String {
        email.0
    }
}

type TermsDays = Whole<0, 3650>;

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    party: Party,
    name: Name,
    email: Option<Email>,
    address: Option<Notes>,
    tax_id: Option<Name>,
    /// Days until due. Default 30
    terms_days: Option<TermsDays>,
    active: Option<bool>,
}

impl Edit for Create {
    type Output = Contact;

    fn apply(self, books: &mut Books) -> Result<Contact> {
        if let Some(namesake) = books.namesakes::<Contact>(self.party.contact(), &self.name)?.first() {
            books.warn(format!(
                "There already was a {} named {}, with the id {}.",
                self.party.as_str(),
                namesake.name,
                namesake.id
            ));
        }
        let contact = Contact {
            id: books.new_id(),
            party: self.party,
            name: self.name.0,
            email: self.email.map(Into::into),
            address: self.address.map(Into::into),
            tax_id: self.tax_id.map(Into::into),
            terms_days: self.terms_days.map_or(USUAL_TERMS_DAYS, Whole::get),
            active: self.active.unwrap_or(true),
            created_at: books.timestamp(),
        };
        books.put(&contact)?;
        Ok(contact)
    }
}

#[derive(Deserialize, JsonSchema)]
struct Update {
    party: Party,
    contact_id: Id,
    name: Option<Name>,
    email: Patch<Email>,
    address: Patch<Notes>,
    tax_id: Patch<Name>,
    terms_days: Option<TermsDays>,
    active: Option<bool>,
}

impl Edit for Update {
    type Output = Contact;

    fn apply(self, books: &mut Books) -> Result<Contact> {
        let mut contact: Contact = books.get(self.party.contact(), &self.contact_id)?;
        require_any(&[
            set(&mut contact.name, self.name),
            patch(&mut contact.email, self.email),
            patch(&mut contact.address, self.address),
            patch(&mut contact.tax_id, self.tax_id),
            set(&mut contact.terms_days, self.terms_days),
            set(&mut contact.active, self.active),
        ])?;
        books.put(&contact)?;
        Ok(contact)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListContacts {
    party: Party,
    active: Option<bool>,
    /// Text in the name, email or tax id
    search: Option<Words>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListContacts {
    type Output = Listing<Contact>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let statuses = self.active.map(status).into_iter().collect();
        let contacts =
            Records { statuses, search: self.search.as_deref(), ..Records::of(self.party.contact()) };
        Ok(contacts.page(cx, "doc", (self.limit, self.cursor.as_ref()), ()).await?.0)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetContact {
    party: Party,
    contact_id: Id,
}

impl Read for GetContact {
    type Output = Contact;

    async fn run(self, cx: Context<'_>) -> Result<Contact> {
        Ok(Lookup { kind: self.party.contact(), id: &self.contact_id }.load(cx, "doc", ()).await?.0)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetBalance {
    party: Party,
    contact_id: Id,
    /// Default today
    as_of: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct ContactBalance {
    pub id: String,
    pub name: String,
    pub as_of: Day,
    pub currency: Currency,
    /// Open documents less unapplied credits.
    pub balance_cents: Cents,
    pub overdue_cents: Cents,
    pub unapplied_credits_cents: Cents,
    pub aging: Aged,
}

impl Read for GetBalance {
    type Output = ContactBalance;

    async fn run(self, cx: Context<'_>) -> Result<ContactBalance> {
        let (as_of, currency) = (self.as_of.unwrap_or(cx.today()), cx.business()?.currency);
        let aging = aging::of_contact(cx.workspace, self.party, &self.contact_id, as_of);
        let (Contact { id, name, .. }, aging) =
            Lookup { kind: self.party.contact(), id: &self.contact_id }.load(cx, "doc", aging).await?;
        let (balance_cents, overdue_cents, unapplied_credits_cents) =
            (aging.total_cents, aging.overdue(), -aging.unapplied_cents);
        Ok(ContactBalance {
            id,
            name,
            as_of,
            currency,
            balance_cents,
            overdue_cents,
            unapplied_credits_cents,
            aging,
        })
    }
}
