//! A document, and how its balance and status follow from what has settled it.

use std::collections::BTreeMap;

use super::pricing::{Item, TaxLine};
use super::{Form, recognition};
use crate::books::contacts::Contact;
use crate::books::prelude::*;
use crate::books::record::searchable;

const MOST_SETTLEMENTS: usize = 500;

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

named_enum! {
    /// An overpayment is a credit that is money, and so counts on the cash basis when it is applied.
    pub enum Settling { Payment = "payment", Credit = "credit", Overpayment = "overpayment", WriteOff = "write_off" }
}

/// One that is undone stays, so that the balance is known for every past day.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Settlement {
    #[serde(rename = "type")]
    pub by: Settling,
    /// Of the payment, of the other document, or of the write-off's entry.
    pub id: String,
    pub date: Day,
    pub amount_cents: Cents,
    pub undone_on: Option<Day>,
}

impl Settlement {
    pub fn stands(&self) -> bool {
        self.undone_on.is_none()
    }

    /// What it adds to the settled amount, on which days.
    pub fn moves(&self) -> impl Iterator<Item = (Day, Cents)> {
        [(self.date, self.amount_cents)]
            .into_iter()
            .chain(self.undone_on.map(|day| (day, -self.amount_cents)))
    }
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

    pub fn brief(self) -> Self {
        Self { line_items: Vec::new(), taxes: Vec::new(), settlements: Vec::new(), notes: None, ..self }
    }

    /// Each change of its balance, in order. Money that came before it makes that negative for a while.
    pub fn moves(&self) -> Vec<(Day, Cents)> {
        let Some(posted_on) = self.posted_on else { return Vec::new() };
        let own = [(posted_on, self.total_cents)]
            .into_iter()
            .chain(self.voided_on.map(|day| (day, -self.total_cents)));
        by_day(
            own.chain(
                self.settlements.iter().flat_map(Settlement::moves).map(|(day, amount)| (day, -amount)),
            ),
        )
    }

    /// The most that can be settled on a day without its balance falling below nothing, then or later.
    pub fn room_on(&self, date: Day) -> Cents {
        let (mut settled, mut most) = (0, 0);
        for (day, amount) in by_day(self.settlements.iter().flat_map(Settlement::moves)) {
            settled += amount;
            most = if day <= date { settled } else { most.max(settled) };
        }
        self.total_cents - most
    }

    /// The day since which nothing of it has been undone. What was undone on its own day never counted.
    pub fn steady_since(&self) -> Day {
        self.settlements
            .iter()
            .filter_map(|it| it.undone_on.filter(|day| *day > it.date))
            .fold(self.posted_on.unwrap_or(self.issue_date), Day::max)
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

    pub fn settle(
        &mut self,
        books: &Books,
        by: Settling,
        id: &str,
        date: Day,
        amount_cents: Cents,
    ) -> Result<()> {
        self.check_posted()?;
        books.check_open(date)?;
        let (name, balance, room) = (self.name(), self.standing_balance(), self.room_on(date));
        if balance == 0 {
            return Err(self.wrong_status("Nothing is left of it to settle."));
        }
        if amount_cents > balance {
            let (amount, balance) = (books.money(amount_cents), books.money(balance));
            return Err(Reason::ValidationError
                .error(format!("{amount} is more than the {balance} that is left of {name}.")));
        }
        if amount_cents > room {
            let why = format!(
                "On {date} only {} of {name} was left, since an earlier settlement was undone later.",
                books.money(room)
            );
            return Err(Reason::ValidationError
                .error(why)
                .fix(format!("Use a date from {} on.", self.steady_since())));
        }
        if self.settlements.len() >= MOST_SETTLEMENTS {
            return Err(Reason::ValidationError
                .error(format!("A document takes at most {MOST_SETTLEMENTS} payments and credits.")));
        }
        self.settlements.push(Settlement { by, id: id.into(), date, amount_cents, undone_on: None });
        Ok(())
    }

    pub fn standing_balance(&self) -> Cents {
        self.moves().iter().map(|(_, amount)| amount).sum()
    }

    fn derive(&mut self) {
        self.balance_cents = self.standing_balance();
        let [untouched, partly, settled, undone] = self.form.statuses();
        let is_written_off = self.settlements.iter().any(|it| it.by == Settling::WriteOff && it.stands());
        self.status = match self.balance_cents {
            _ if self.voided_on.is_some() => undone,
            _ if self.posted_on.is_none() => self.status,
            0 if is_written_off => Status::Uncollectible,
            0 => settled,
            balance if balance == self.total_cents => untouched,
            _ => partly,
        };
    }
}

/// One sum for each day that has any, in order.
pub fn by_day(moves: impl Iterator<Item = (Day, Cents)>) -> Vec<(Day, Cents)> {
    let mut days = BTreeMap::<_, Cents>::new();
    moves.for_each(|(day, amount)| *days.entry(day).or_default() += amount);
    days.into_iter().collect()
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
