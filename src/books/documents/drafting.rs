//! Creating, changing and deleting documents.

use super::document::CreditReason;
use super::pricing::{Item, ItemArgument};
use super::{Document, Form, Party, Status};
use crate::books::bulk::Repeatable;
use crate::books::contacts::Contact;
use crate::books::draft::{patch, require_any, set};
use crate::books::money::Unsigned;
use crate::books::prelude::*;

type Items = List<ItemArgument, 200>;
type Number = Trimmed<1, 60>;

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    form: Form,
    contact_id: Id,
    line_items: Option<Items>,
    /// The total, in place of line_items
    amount_cents: Option<Amount>,
    /// Id or code, for items that name none
    ledger_id: Option<LedgerRef>,
    /// Default today
    issue_date: Option<Day>,
    /// Default after the contact's terms
    due_date: Option<Day>,
    /// The vendor's number, or ours from earlier books
    number: Option<Number>,
    /// Whether prices include tax
    tax_inclusive: Option<bool>,
    /// The tax as the paper states it
    tax_cents: Option<Unsigned>,
    credit_reason: Option<CreditReason>,
    notes: Option<Notes>,
    tags: Option<Tags>,
    /// Unpaid when the books were migrated; posts against Opening Balances
    opening: Option<bool>,
    allow_duplicate: Option<bool>,
}

impl Edit for Create {
    type Output = Document;

    fn apply(self, books: &mut Books) -> Result<Document> {
        let contact = active_contact(books, self.form, &self.contact_id)?;
        let issue_date = self.issue_date.unwrap_or(books.today());
        let usual_due_date = issue_date.plus(contact.terms_days).unwrap_or(Day::LAST);
        let mut document = Document {
            number: self.number.map(Into::into),
            due_date: (!self.form.is_credit()).then_some(self.due_date.unwrap_or(usual_due_date)),
            reason: self.form.is_credit().then_some(self.credit_reason.unwrap_or(CreditReason::Other)),
            notes: self.notes.map(Into::into),
            tags: self.tags.map(|tags| distinct(tags.map_into())).unwrap_or_default(),
            opening: self.opening.unwrap_or(false),
            ..Document::new(books, self.form, &contact.id, issue_date)
        };
        // A bill that is entered late is often given only its due date.
        if self.issue_date.is_some() || self.form != Form::Bill {
            check_dates(&document)?;
        }
        let Self { line_items, amount_cents, ledger_id, tax_inclusive, tax_cents, .. } = self;
        Contents { line_items, amount_cents, ledger_id, tax_inclusive, tax_cents }
            .fill(books, &mut document)?;
        check_number(books, &document, self.allow_duplicate)?;
        books.put_document(document)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    form: Form,
    document_id: Id,
    contact_id: Option<Id>,
    /// Replaces all items
    line_items: Option<Items>,
    amount_cents: Option<Amount>,
    /// Id or code, for items that name none; alone, for all
    ledger_id: Option<LedgerRef>,
    issue_date: Option<Day>,
    due_date: Option<Day>,
    number: Patch<Number>,
    tax_inclusive: Option<bool>,
    tax_cents: Option<Unsigned>,
    notes: Patch<Notes>,
    tags: Option<Tags>,
    opening: Option<bool>,
    allow_duplicate: Option<bool>,
}

impl Edit for Update {
    type Output = Document;

    fn apply(self, books: &mut Books) -> Result<Document> {
        let before = books.document(self.form, &self.document_id)?;
        let mut document = before.clone();
        let Self { line_items, amount_cents, ledger_id, tax_inclusive, tax_cents, .. } = self;
        let contents = Contents { line_items, amount_cents, ledger_id, tax_inclusive, tax_cents };
        let contact = self.contact_id.map(|id| active_contact(books, self.form, &id)).transpose()?;
        let identity = [
            contact.map(|contact| document.set_contact(&contact.id)).is_some(),
            patch(&mut document.number, self.number),
            set(&mut document.opening, self.opening),
        ];
        let is_substance = identity.contains(&true) || self.issue_date.is_some() || contents.is_given();
        document.issue_date = self.issue_date.unwrap_or(document.issue_date);
        // A draft keeps its terms when it is dated anew.
        let shifted =
            document.due_date.and_then(|due| due.plus(document.issue_date.days_since(before.issue_date)));
        match self.due_date {
            Some(due_date) => document.set_due_date(due_date, books.business.closed_through),
            None => document.due_date = shifted,
        }
        require_any(&[
            is_substance,
            self.due_date.is_some(),
            patch(&mut document.notes, self.notes),
            set(&mut document.tags, self.tags.map(|tags| distinct(tags.map_into::<String>()))),
        ])?;
        if is_substance && !matches!(document.status, Status::Draft | Status::Forecasted) {
            let fix = format!(
                "Only its due date, notes and tags can change. Issue a credit, or call {} and create it anew.",
                self.form.voiding_tool()
            );
            return Err(before.wrong_status(fix));
        }
        if self.due_date.is_some() {
            check_dates(&document)?;
        }
        if contents.is_given() {
            contents.fill(books, &mut document)?;
        }
        if identity.contains(&true) {
            check_number(books, &document, self.allow_duplicate)?;
        }
        // An approval was of what the bill said then.
        if document.status == Status::Forecasted
            && (document.total_cents, document.contact_id()) != (before.total_cents, before.contact_id())
        {
            document.status = Status::Draft;
            books.warn("The bill's total or vendor changed, so it needs approve_bill again.".into());
        }
        books.put_document(document)
    }
}

impl Repeatable for Create {
    fn brief(document: Document) -> Document {
        document.brief()
    }
}

impl Repeatable for Update {
    fn brief(document: Document) -> Document {
        document.brief()
    }
}

/// What a document is for.
struct Contents {
    line_items: Option<Items>,
    amount_cents: Option<Amount>,
    ledger_id: Option<LedgerRef>,
    tax_inclusive: Option<bool>,
    tax_cents: Option<Unsigned>,
}

impl Contents {
    fn is_given(&self) -> bool {
        !matches!(
            self,
            Self {
                line_items: None,
                amount_cents: None,
                ledger_id: None,
                tax_inclusive: None,
                tax_cents: None
            }
        )
    }

    fn fill(self, books: &Books, document: &mut Document) -> Result<()> {
        let mut ledger_id =
            self.ledger_id.map(|ledger| books.chart.category(&ledger).map(|it| it.id.clone())).transpose()?;
        let was_total =
            matches!(document.line_items.as_slice(), [only] if only.description == document.kind().title());
        // Some models send an empty list for one that they mean to leave out.
        match (self.line_items.filter(|items| !items.0.is_empty()), self.amount_cents) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid("Give `line_items` or `amount_cents`, and not both."));
            }
            (None, None) if document.line_items.is_empty() => {
                return Err(
                    Reason::MissingRequiredField.error("`line_items` is required, or else `amount_cents`.")
                );
            }
            (None, None) => document
                .line_items
                .iter_mut()
                .filter(|_| ledger_id.is_some())
                .for_each(|item| item.ledger_id = None),
            (Some(items), None) => {
                document.line_items =
                    items.0.into_iter().map(|item| Item::of(item, &books.chart)).collect::<Result<_>>()?;
                (document.tax_inclusive, document.stated_tax_cents) =
                    (document.tax_inclusive && !was_total, None);
            }
            (None, Some(total)) => {
                ledger_id = ledger_id.or(document
                    .line_items
                    .first()
                    .filter(|_| was_total)
                    .and_then(|item| item.ledger_id.clone()));
                document.line_items = vec![Item::single(document.kind().title(), total.get())];
                (document.tax_inclusive, document.stated_tax_cents) = (true, None);
            }
        }
        set(&mut document.tax_inclusive, self.tax_inclusive);
        set(&mut document.stated_tax_cents, self.tax_cents.map(|tax| Some(tax.get())));
        let usual = document.form.usual_ledger().map(|purpose| books.chart.id_for(purpose)).transpose()?;
        document.file_rest_in(ledger_id.or(usual), &books.chart)?;
        document.price()
    }
}

impl Document {
    /// Gives a ledger to the items that have none, and checks them all.
    pub(super) fn file_rest_in(&mut self, ledger_id: Option<String>, chart: &Chart) -> Result<()> {
        for item in &mut self.line_items {
            item.ledger_id = item.ledger_id.take().or(ledger_id.clone());
            let ledger = item.ledger_id.as_ref().map(|id| chart.with_id(id)).transpose()?;
            if let Some(ledger) =
                ledger.filter(|it| self.form == Form::Bill && it.class == LedgerType::Revenue)
            {
                return Err(Reason::ValidationError
                    .error(format!(
                        "{} is revenue, and a bill is for an expense or an asset.",
                        ledger.title()
                    ))
                    .fix("Choose another ledger. To give a customer money back, create a credit memo."));
            }
        }
        Ok(())
    }
}

fn active_contact(books: &Books, form: Form, id: &str) -> Result<Contact> {
    let party = form.party().as_str();
    let contact: Contact = books.get(form.party().contact(), id)?;
    if !contact.active {
        return Err(Reason::InvalidState
            .error(format!("{} is not active.", contact.name))
            .fix(format!("Set active with update_{party}.")));
    }
    Ok(contact)
}

fn check_dates(document: &Document) -> Result<()> {
    match document.due_date.filter(|due| *due < document.issue_date) {
        Some(due) => Err(Reason::ValidationError
            .error(format!("It would be due on {due}, before it is issued on {}.", document.issue_date))),
        None => Ok(()),
    }
}

/// Ours are all different. A vendor's may be anything, but the same one twice is likely the same paper.
pub(super) fn check_number(
    books: &mut Books,
    document: &Document,
    allow_duplicate: Option<bool>,
) -> Result<()> {
    let (Some(number), is_ours) = (&document.number, document.form.party() == Party::Customer) else {
        return Ok(());
    };
    if is_ours && !document.opening && document.posted_on.is_none() {
        return Err(Error::invalid(
            "`number` is only for a document from earlier books, with `opening`. Any other is numbered when it is posted.",
        ));
    }
    let is_twin = |other: &Document| {
        let counts = if is_ours {
            other.posted_on.is_some() || other.voided_on.is_none()
        } else {
            other.voided_on.is_none() && other.contact_id() == document.contact_id()
        };
        counts && other.id != document.id && other.number.as_deref().map(fold) == Some(fold(number))
    };
    match books.namesakes(document.kind(), number)?.into_iter().find(is_twin) {
        None => Ok(()),
        Some(twin) => {
            let refusal = Reason::PossibleDuplicate.error(format!(
                "{} exists already, with the id {}.",
                twin.label(books.business.currency),
                twin.id
            ));
            match is_ours {
                true if document.opening => Err(refusal.fix("Give another number.")),
                true => {
                    Err(refusal.fix("Have an admin set next_invoice_number past it, with update_business."))
                }
                false => books.allow_duplicate(allow_duplicate, refusal),
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    form: Form,
    document_id: Id,
}

#[derive(Serialize, JsonSchema)]
pub struct Deleted {
    id: String,
    deleted: bool,
}

impl Edit for Delete {
    type Output = Deleted;

    fn apply(self, books: &mut Books) -> Result<Deleted> {
        let document = books.document(self.form, &self.document_id)?;
        if document.status != Status::Draft {
            return Err(
                document.wrong_status(format!("Only a draft is deleted. Call {}.", self.form.voiding_tool()))
            );
        }
        books.delete(&document);
        Ok(Deleted { id: document.id, deleted: true })
    }
}
