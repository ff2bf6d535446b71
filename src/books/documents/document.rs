//! A document, as it is stored and shown.

use super::pricing::{Item, TaxLine};
use super::{Form, Settlement, recognition};
use crate::books::contacts::Contact;
use crate::books::prelude::*;
use crate::books::record::searchable;

named_enum! {
    pub enum Status {
        Draft = "draft", Forecasted = "forecasted", Open = "open", Received = "received", Issued = "issued",
        PartiallyPaid = "partially_paid", Paid = "paid", PartiallyApplied = "partially_applied", Applied = "applied",
        Uncollectible = "uncollectible", Void = "void", Canceled = "canceled",
    }
}

named_enum! {
    pub enum CreditReason {
        ReturnedGoods = "returned_goods", PricingError = "pricing_error", Goodwill = "goodwill",
        Overpayment = "overpayment", Other = "other",
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct EarlierDue {
    /// The last day that it held for.
    pub through: Day,
    pub due_date: Day,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    pub id: String,
    #[serde(rename = "type")]
    pub form: Form,
    #[serialize_always]
    pub number: Option<String>,
    pub status: Status,
    pub customer_id: Option<String>,
    pub vendor_id: Option<String>,
    /// These two are filled in when it is shown.
    pub contact_name: Option<String>,
    pub overdue: Option<bool>,
    pub issue_date: Day,
    pub due_date: Option<Day>,
    /// Oldest first. They keep the aging of closed months as it was.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_due_dates: Vec<EarlierDue>,
    pub subtotal_cents: Cents,
    pub tax_cents: Cents,
    pub total_cents: Cents,
    /// Nothing until it is posted.
    pub balance_cents: Cents,
    /// These three are left out of lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_items: Vec<Item>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taxes: Vec<TaxLine>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settlements: Vec<Settlement>,
    pub tax_inclusive: bool,
    /// The tax as the vendor's paper gives it.
    pub stated_tax_cents: Option<Cents>,
    /// As the business had it when this was posted.
    pub tax_recoverable: Option<bool>,
    pub opening: bool,
    pub reason: Option<CreditReason>,
    pub notes: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub posted_on: Option<Day>,
    pub voided_on: Option<Day>,
    pub entry_id: Option<String>,
    /// For an overpayment, the bank line that it came with.
    pub transaction_id: Option<String>,
    pub created_at: String,
}

impl Document {
    /// SQL for one as a list shows it, from a row of `records`.
    pub const BRIEF: &str = "json_remove(doc, '$.line_items', '$.taxes', '$.settlements', '$.notes')";

    pub fn new(books: &Books, form: Form, contact_id: &str, issue_date: Day) -> Self {
        let mut document = Self {
            id: books.new_id(),
            form,
            number: None,
            status: Status::Draft,
            customer_id: None,
            vendor_id: None,
            contact_name: None,
            overdue: None,
            issue_date,
            due_date: None,
            earlier_due_dates: Vec::new(),
            subtotal_cents: 0,
            tax_cents: 0,
            total_cents: 0,
            balance_cents: 0,
            line_items: Vec::new(),
            taxes: Vec::new(),
            settlements: Vec::new(),
            tax_inclusive: false,
            stated_tax_cents: None,
            tax_recoverable: None,
            opening: false,
            reason: None,
            notes: None,
            tags: Vec::new(),
            posted_on: None,
            voided_on: None,
            entry_id: None,
            transaction_id: None,
            created_at: books.timestamp(),
        };
        document.set_contact(contact_id);
        document
    }

    pub fn contact_id(&self) -> &str {
        self.customer_id.as_ref().or(self.vendor_id.as_ref()).map_or("", String::as_str)
    }

    pub fn set_contact(&mut self, id: &str) {
        let field = if self.form.party() == super::Party::Customer {
            &mut self.customer_id
        } else {
            &mut self.vendor_id
        };
        *field = Some(id.into());
    }

    /// As `Invoice INV-0001`.
    pub fn name(&self) -> String {
        let title = self.kind().title();
        self.number.as_ref().map_or(title.clone(), |number| format!("{title} {number}"))
    }

    pub fn shown(self, contact_name: Option<String>, today: Day) -> Self {
        let overdue = self.due_date.map(|due| self.balance_cents > 0 && due < today);
        Self { contact_name, overdue, ..self }
    }

    /// Short enough to give 200 of.
    pub fn brief(self) -> Self {
        let (line_items, taxes, settlements, notes, tags) = Default::default();
        Self { line_items, taxes, settlements, notes, tags, ..self }
    }

    /// For days after `closed_through`, or for all if it was posted since.
    pub fn set_due_date(&mut self, due_date: Day, closed_through: Option<Day>) {
        let through = closed_through.filter(|closed| self.posted_on.is_some_and(|posted| posted <= *closed));
        let then = self
            .earlier_due_dates
            .iter()
            .find(|it| Some(it.through) >= through)
            .map(|it| it.due_date)
            .or(self.due_date);
        self.earlier_due_dates.retain(|it| Some(it.through) < through);
        let differing = through.zip(then).filter(|(_, then)| *then != due_date);
        self.earlier_due_dates.extend(differing.map(|(through, due_date)| EarlierDue { through, due_date }));
        self.due_date = Some(due_date);
    }

    pub fn wrong_status(&self, fix: impl Into<String>) -> Error {
        Reason::InvalidState
            .error(format!("{} is {}.", self.name(), self.status.as_str().replace('_', " ")))
            .fix(fix)
    }

    pub fn check_posted(&self) -> Result<()> {
        match self {
            Self { voided_on: Some(_), .. } => Err(self.wrong_status("Create a new one.")),
            Self { form: Form::Bill, status: Status::Draft, .. } => {
                Err(self.wrong_status("Call approve_bill and then mark_bill_received first."))
            }
            Self { posted_on: None, .. } => {
                Err(self.wrong_status(format!("Call {} first.", self.form.posting_tool())))
            }
            _ => Ok(()),
        }
    }
}

impl Record for Document {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        self.form.kind()
    }

    fn label(&self, currency: Currency) -> String {
        let contact = self.contact_name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{}{contact} for {}", self.name(), currency.format(self.total_cents))
    }

    fn columns(&self) -> Columns {
        let moves = self.moves();
        let settlements = self.settlements.iter().filter(|it| it.stands()).map(|it| &it.id);
        let descriptions = self.line_items.iter().map(|item| &item.description);
        Columns {
            status: self.status.as_str(),
            sort: self.issue_date.to_string(),
            key: self.number.as_deref().map(fold),
            contact_id: Some(self.contact_id().into()),
            parent_id: None,
            amount: self.balance_cents,
            due: self.due_date,
            earlier_dues: Some(
                self.earlier_due_dates.iter().map(|it| (it.through, it.due_date)).collect::<Vec<_>>(),
            )
            .filter(|all| !all.is_empty()),
            open_until: moves.last().map(|(last, _)| if self.balance_cents == 0 { *last } else { Day::LAST }),
            moves: self.posted_on.map(|_| moves),
            search: searchable(self.number.iter().chain(descriptions).chain(&self.notes).chain(&self.tags)),
            links: settlements
                .chain(&self.entry_id)
                .chain(&self.transaction_id)
                .cloned()
                .chain([self.contact_id().into()])
                .collect(),
        }
    }
}

impl Books<'_> {
    /// With its contact's name, if that has been loaded.
    pub fn document(&self, form: Form, id: &str) -> Result<Document> {
        Ok(self.shown(self.get(form.kind(), id)?))
    }

    fn shown(&self, document: Document) -> Document {
        let contact = self.get::<Contact>(document.form.party().contact(), document.contact_id());
        document.shown(contact.ok().map(|contact| contact.name), self.today())
    }

    /// Every change to a document comes through here, so that the cash basis follows it. Gives it as it is shown.
    pub fn put_document(&mut self, document: Document) -> Result<Document> {
        let mut stored = Document { contact_name: None, overdue: None, ..document };
        stored.derive();
        let before =
            self.kind_of(&stored.id).map(|kind| self.get::<Document>(kind, &stored.id)).transpose()?;
        self.edits.tallies.extend(recognition::difference(before.as_ref(), &stored));
        self.put(&stored)?;
        let shown = self.shown(stored);
        self.edits
            .versions
            .last_mut()
            .into_iter()
            .for_each(|version| version.label = shown.label(self.business.currency));
        Ok(shown)
    }
}
