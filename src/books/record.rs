//! What all of a business's records have in common, and how one is found.

use serde::de::DeserializeOwned;

use super::money::Cents;
use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::text_value;

named_enum! {
    #[derive(PartialOrd, Ord)]
    pub enum Kind {
        Business = "business", Ledger = "ledger", Transaction = "transaction", Customer = "customer",
        Vendor = "vendor", Invoice = "invoice", Bill = "bill", CreditMemo = "credit_memo",
        VendorCredit = "vendor_credit", InvoicePayment = "invoice_payment", BillPayment = "bill_payment",
        Refund = "refund", JournalEntry = "journal_entry", File = "file", Job = "job", Report = "report",
        Package = "month_end_package", Reconciliation = "reconciliation", Counterparty = "counterparty",
        CounterpartyDefault = "counterparty_default", BankRule = "bank_rule", Suggestion = "payment_suggestion",
        Anomaly = "anomaly",
    }
}

impl Kind {
    pub fn words(self) -> String {
        self.as_str().replace('_', " ")
    }

    pub fn title(self) -> String {
        capitalized(&self.words())
    }

    pub fn is_document(self) -> bool {
        matches!(self, Self::Invoice | Self::Bill | Self::CreditMemo | Self::VendorCredit)
    }

    /// `alike` are the records whose name or number was given in place of an id.
    pub fn missing(self, id: &str, alike: impl IntoIterator<Item = String>) -> Error {
        let (kind, words) = (self.as_str(), self.words());
        let error = Error::not_found(format!("This business has no {words} with the id {:?}.", excerpt(id)))
            .suggesting(alike);
        match self {
            Self::Customer | Self::Vendor => {
                error.fix(format!("Find the {kind} with search_entities, or add them with create_{kind}."))
            }
            _ => error,
        }
    }
}

/// Any short text, so that a name given in place of an id can be answered with the id.
#[derive(Clone, Debug)]
pub struct Id(pub String);

impl FromText for Id {
    fn expected() -> String {
        "an id".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        (1..=200).contains(&length(text)).then(|| Self(ids::parse(text).unwrap_or(text.into())))
    }
}

text_value!(Id, { "type": "string" });

impl std::ops::Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub trait Record: Serialize + DeserializeOwned {
    fn id(&self) -> &str;
    fn kind(&self) -> Kind;
    fn columns(&self) -> Columns;

    /// What a person would call it.
    fn label(&self, currency: Currency) -> String;
}

/// The columns of `records` that are derived from one. The migration says what each holds.
#[derive(Default)]
pub struct Columns {
    pub status: &'static str,
    pub sort: String,
    pub key: Option<String>,
    pub contact_id: Option<String>,
    pub parent_id: Option<String>,
    pub amount: Cents,
    pub due: Option<Day>,
    pub earlier_dues: Option<Vec<(Day, Day)>>,
    pub open_until: Option<Day>,
    pub moves: Option<Vec<(Day, Cents)>>,
    pub search: String,
    pub links: Vec<String>,
}

pub fn searchable<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| fold(text)).collect::<Vec<_>>().join("\u{1f}")
}

pub fn mentions(text: &str) -> Sql {
    sql!("instr(search, ?)", fold(text))
}

/// The record or its contact mentions the text.
pub fn concerns(workspace: &str, text: &str) -> Sql {
    let contacts =
        among(workspace, "records_in_order", &[Kind::Customer, Kind::Vendor]).and([mentions(text)]);
    mentions(text).then(sql!("OR contact_id IN")).then(sql!("SELECT id").then(contacts).nested())
}

pub fn is_any(column: &str, kinds: &[Kind]) -> Sql {
    let names: Vec<_> = kinds.iter().map(|kind| format!("'{}'", kind.as_str())).collect();
    sql!(format!("{column} IN ({})", names.join(", ")))
}

/// `FROM records` of these kinds, ready for `.and(…)`.
pub fn among(workspace: &str, index: &str, kinds: &[Kind]) -> Sql {
    sql!(format!("FROM records INDEXED BY {index} WHERE workspace_id = ?"), workspace)
        .and([is_any("kind", kinds)])
}

/// `FROM records`, for the one with this id.
pub fn with_id(workspace: &str, id: &str) -> Sql {
    sql!("FROM records WHERE workspace_id = ? AND id = ?", workspace, id)
}

/// SQL for the name of the contact of a row of `records`, as JSON.
pub const CONTACT_NAME: &str = "(SELECT contact.doc -> 'name' FROM records contact \
                                WHERE contact.workspace_id = records.workspace_id AND contact.id = records.contact_id)";

/// Finds a record by its id, and fails to with the ids of any that have that text as their name or number.
pub struct Lookup<'a> {
    pub kind: Kind,
    pub id: &'a str,
}

pub type Candidates<T> = Vec<(String, T)>;

impl Lookup<'_> {
    /// `select` is an expression over the row.
    pub fn query<T: DeserializeOwned>(&self, workspace: &str, select: &str) -> Query<Candidates<T>> {
        let from = match ids::parse(self.id) {
            Some(id) => with_id(workspace, &id).and([is_any("+kind", &[self.kind])]),
            None => among(workspace, "records_by_key", &[self.kind]).and([sql!("key = ?", fold(self.id))]),
        };
        sql!(format!("SELECT '[\"' || id || '\",' || {select} || ']'")).then(from).limit(5).all()
    }

    pub fn pick<T>(&self, mut found: Candidates<T>) -> Result<T> {
        match found.iter().position(|(id, _)| id == self.id) {
            Some(index) => Ok(found.swap_remove(index).1),
            None => Err(self.kind.missing(self.id, found.into_iter().map(|(id, _)| id))),
        }
    }

    /// The record, along with whatever else is wanted in the same round trip.
    pub async fn load<T: DeserializeOwned, Q: Queries>(
        &self,
        cx: Context<'_>,
        select: &str,
        more: Q,
    ) -> Result<(T, Q::Output)> {
        let (found, more) = cx.load((self.query(cx.workspace, select), more)).await?;
        Ok((self.pick(found)?, more))
    }
}

/// Where the console shows a record or an entry.
pub fn path(business: &str, kind: Kind, id: &str) -> String {
    match kind {
        Kind::Business => format!("/books/{business}"),
        Kind::JournalEntry => format!("/books/{business}/entries/{id}"),
        _ => format!("/books/{business}/records/{id}"),
    }
}
