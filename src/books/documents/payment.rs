//! A payment of an invoice or a bill, or the refund of a credit. One that is marked by hand waits in a clearing
//! ledger until its bank line is linked.

use super::{Document, Form, Settling};
use crate::books::bank::line::Line;
use crate::books::bulk::Repeatable;
use crate::books::journal::Source;
use crate::books::prelude::*;
use crate::books::record;

pub const KINDS: [Kind; 3] = [Kind::InvoicePayment, Kind::BillPayment, Kind::Refund];

named_enum! {
    pub enum PaymentStatus { Uncleared = "uncleared", Cleared = "cleared", Unlinked = "unlinked" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Payment {
    pub id: String,
    pub document_type: Form,
    pub document_id: String,
    pub document_number: Option<String>,
    pub contact_id: String,
    pub date: Day,
    pub amount_cents: Cents,
    pub status: PaymentStatus,
    /// The part that no bank line has shown yet.
    pub uncleared_cents: Cents,
    pub fee_cents: Cents,
    pub transaction_ids: Vec<String>,
    /// Set if it was marked by hand.
    pub entry_id: Option<String>,
    pub unlinked_on: Option<Day>,
    pub created_at: String,
}

/// Whether an amount is within 5% of the one awaited.
pub fn is_about(amount: Cents, awaited: Cents) -> bool {
    (amount - awaited).abs() * 20 <= awaited.abs()
}

/// How far from its bank line a payment may have been marked.
pub const CLEARS_WITHIN_DAYS: i64 = 10;

/// The bank line that a payment still waits for.
#[derive(Clone, Copy)]
pub struct Awaited {
    pub date: Day,
    /// Signed as the line will be.
    amount: Cents,
}

impl Awaited {
    pub fn is_like(self, line: &Line) -> bool {
        self.amount != 0
            && is_about(line.unlinked(), self.amount)
            && line.date.days_since(self.date).abs() <= CLEARS_WITHIN_DAYS
    }
}

/// `FROM` the payments that wait for a bank line.
pub fn uncleared(workspace: &str) -> Sql {
    record::among(workspace, "records_by_status", &KINDS).and([sql!("status = 'uncleared'")])
}

/// The same, for lines dated from one day to another. Each is an expression.
pub fn uncleared_around(workspace: &str, first: Sql, last: Sql) -> Sql {
    let moved = |day: Sql, days: i64| sql!("date(").then(day).then(sql!(format!(", '{days} days')")));
    let latest = sql!("coalesce(").then(moved(last, CLEARS_WITHIN_DAYS)).then(sql!(", ?)", Day::LAST));
    uncleared(workspace)
        .and([sql!("sort BETWEEN").then(moved(first, -CLEARS_WITHIN_DAYS)).then(sql!("AND")).then(latest)])
}

impl Payment {
    pub fn awaited(&self) -> Awaited {
        Awaited { date: self.date, amount: self.uncleared_cents * self.document_type.sign() }
    }

    /// Settles the document with one that no bank line has cleared yet.
    pub fn of(books: &mut Books, document: &mut Document, date: Day, amount_cents: Cents) -> Result<Self> {
        let id = books.new_id();
        document.settle(books, Settling::Payment, &id, date, amount_cents)?;
        Ok(Self {
            id,
            document_type: document.form,
            document_id: document.id.clone(),
            document_number: document.number.clone(),
            contact_id: document.contact_id().into(),
            date,
            amount_cents,
            status: PaymentStatus::Uncleared,
            uncleared_cents: amount_cents,
            fee_cents: 0,
            transaction_ids: Vec::new(),
            entry_id: None,
            unlinked_on: None,
            created_at: books.timestamp(),
        })
    }

    pub fn put(mut self, books: &mut Books) -> Result<Self> {
        self.status = match self {
            Self { unlinked_on: Some(_), .. } => PaymentStatus::Unlinked,
            Self { uncleared_cents: 0, .. } => PaymentStatus::Cleared,
            _ => PaymentStatus::Uncleared,
        };
        books.put(&self)?;
        Ok(self)
    }
}

impl Record for Payment {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        self.document_type.payment()
    }

    fn label(&self, currency: Currency) -> String {
        format!("{} of {} on {}", self.kind().title(), currency.format(self.amount_cents), self.date)
    }

    fn columns(&self) -> Columns {
        Columns {
            status: self.status.as_str(),
            sort: self.date.to_string(),
            contact_id: Some(self.contact_id.clone()),
            parent_id: Some(self.document_id.clone()),
            search: record::searchable(&self.document_number),
            links: [&self.document_id, &self.contact_id]
                .into_iter()
                .chain(&self.transaction_ids)
                .chain(&self.entry_id)
                .cloned()
                .collect(),
            ..Columns::default()
        }
    }
}

/// A document, with what has just settled it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Paid {
    #[serde(flatten)]
    pub document: Document,
    pub payment_id: String,
    /// The credit that an overpayment became.
    pub credit_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct MarkPaid {
    form: Form,
    document_id: Id,
    /// Default today
    paid_on: Option<Day>,
    /// Default the balance
    amount_cents: Option<Amount>,
}

impl Edit for MarkPaid {
    type Output = Paid;

    fn apply(self, books: &mut Books) -> Result<Paid> {
        let (party, mut document) = (self.form.party(), books.document(self.form, &self.document_id)?);
        let (date, amount) = (
            self.paid_on.unwrap_or(books.today()),
            self.amount_cents.map_or(document.balance_cents, Whole::get),
        );
        let payment = Payment::of(books, &mut document, date, amount)?;
        if date > books.today() {
            books.warn(format!(
                "The payment is dated {date}, which is in the future. Reports count it from then."
            ));
        }
        let money_in = amount * self.form.sign();
        let amounts = vec![
            (books.chart.id_for(party.clearing())?, money_in),
            (books.chart.id_for(party.control())?, -money_in),
        ];
        let entry = books.entry(Source::Payment, date, format!("Payment: {}", document.heading()), amounts);
        let entry_id = Some(books.post(entry.about(&document.id, Some(document.contact_id())))?);
        books.edits.effects.extend(self.form.paying_tools());
        let document = books.put_document(document)?;
        Ok(Paid { document, payment_id: Payment { entry_id, ..payment }.put(books)?.id, credit_id: None })
    }
}

impl Repeatable for MarkPaid {
    fn brief(paid: Paid) -> Paid {
        Paid { document: paid.document.brief(), ..paid }
    }
}
