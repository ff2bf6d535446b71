//! Approving, posting, voiding and writing off.

use super::drafting::check_number;
use super::{Document, Form, Party, Settling, Status};
use crate::books::bank::line::{Line, Use};
use crate::books::journal::{Source, merged};
use crate::books::prelude::*;

const CREDIT_PREFIX: &str = "CM-";

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    form: Form,
    document_id: Id,
}

impl Edit for Approve {
    type Output = Document;

    fn apply(self, books: &mut Books) -> Result<Document> {
        let bill = books.document(self.form, &self.document_id)?;
        if bill.status != Status::Draft {
            return Err(bill.wrong_status("Only a draft is approved."));
        }
        books.put_document(Document { status: Status::Forecasted, ..bill })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Post {
    form: Form,
    document_id: Id,
    /// The date that it posts on. Default its issue date
    received_date: Option<Day>,
    /// Id or code, for items that name none
    posting_ledger_id: Option<LedgerRef>,
}

impl Edit for Post {
    type Output = Document;

    fn apply(self, books: &mut Books) -> Result<Document> {
        let (form, mut document) = (self.form, books.document(self.form, &self.document_id)?);
        match (form, document.status) {
            (Form::Bill, Status::Draft) => return Err(document.wrong_status("Call approve_bill first.")),
            (_, Status::Draft | Status::Forecasted) => {}
            _ => return Err(document.wrong_status("It is posted only once.")),
        }
        if document.total_cents == 0 {
            return Err(Reason::ValidationError.error("A posted document's total must be above nothing."));
        }
        if let Some(ledger) = &self.posting_ledger_id {
            if document.line_items.iter().all(|item| item.ledger_id.is_some()) {
                books.warn("Every item had a ledger already, and keeps it.".into());
            }
            document.file_rest_in(Some(books.chart.category(ledger)?.id.clone()), &books.chart)?;
        }
        for item in &document.line_items {
            let unfiled = || {
                Reason::MissingRequiredField.error(format!(
                    "`ledger_id` is required, since {:?} has no ledger.",
                    excerpt(&item.description)
                ))
            };
            books.chart.with_id(item.ledger_id.as_ref().ok_or_else(unfiled)?)?.check_active()?;
        }
        let date = self.received_date.unwrap_or(document.issue_date);
        (document.issue_date, document.posted_on) = (document.issue_date.min(date), Some(date));
        document.tax_recoverable = (form.party() == Party::Vendor).then_some(books.business.tax_recoverable);
        if form.party() == Party::Customer {
            books.number(&mut document)?;
            check_number(books, &document, None)?;
        }

        let (total, chart) = (form.sign() * document.total_cents, &books.chart);
        let tax = if document.splits_out_tax() { -form.sign() * document.tax_cents } else { 0 };
        let (counter, tallies) = match document.opening {
            true => (vec![(chart.id_for(Purpose::Opening)?, -total)], Vec::new()),
            false => (
                [document.by_ledger(), vec![(chart.id_for(form.party().tax())?, tax)]].concat(),
                document.by_rate(),
            ),
        };
        let amounts = merged([(chart.id_for(form.party().control())?, total)].into_iter().chain(counter));
        let entry = books.entry(form.source(), date, document.heading(), amounts);
        document.entry_id =
            Some(books.post(entry.about(&document.id, Some(document.contact_id())).tallying(tallies))?);
        books.put_document(document)
    }
}

impl Document {
    /// With its contact.
    pub fn heading(&self) -> String {
        self.contact_name.as_ref().map_or(self.name(), |contact| format!("{}, {contact}", self.name()))
    }
}

impl Books<'_> {
    /// Gives one of our own documents the next number of its series, unless it came with one.
    pub(super) fn number(&mut self, document: &mut Document) -> Result<()> {
        let business = &mut self.business;
        match (document.form, &document.number) {
            (Form::Invoice, None) => {
                document.number = Some(business.coming_invoice_number());
                business.next_invoice_number += 1;
            }
            (Form::CreditMemo, None) => {
                document.number = Some(format!("{CREDIT_PREFIX}{:04}", business.next_credit_memo_number));
                business.next_credit_memo_number += 1;
            }
            // No setting moves this series, so it goes on after any of its numbers that earlier books used.
            (Form::CreditMemo, Some(own)) => {
                let used =
                    own.to_uppercase().strip_prefix(CREDIT_PREFIX).and_then(|it| it.parse::<u32>().ok());
                let next = used.map_or(0, |used| i64::from(used) + 1);
                business.next_credit_memo_number = business.next_credit_memo_number.max(next);
            }
            _ => return Ok(()),
        }
        self.put_business()?;
        self.quietly();
        Ok(())
    }

    /// An overpayment's money goes back to its bank line, uncategorised.
    pub(super) fn void(&mut self, mut document: Document, date: Option<Day>) -> Result<Document> {
        if document.voided_on.is_some() {
            return Err(document.wrong_status("Nothing is left to do."));
        }
        self.edits.effects.push(document.form.voiding_tool());
        if document.posted_on.is_none() {
            return self.put_document(Document { voided_on: Some(self.today()), ..document });
        }
        if document.settlements.iter().any(|it| it.stands() && it.by != Settling::WriteOff) {
            let unapply = if document.form.party() == Party::Customer {
                "unapply_credit_memo"
            } else {
                "unapply_vendor_credit"
            };
            return Err(document.wrong_status(format!(
                "Remove its payments with unlink_payment, and credits with {unapply}, first."
            )));
        }
        let date = self.undo_date(document.steady_since(), date)?;
        for write_off in document.settlements.iter_mut().filter(|it| it.stands()) {
            self.reverse(&write_off.id, date)?;
            write_off.undone_on = Some(date.max(write_off.date));
        }
        if let Some(entry_id) = &document.entry_id {
            self.reverse(entry_id, date)?;
        }
        if let Some(line_id) = &document.transaction_id {
            let mut line: Line = self.get(Kind::Transaction, line_id)?;
            self.unallocate(&mut line, date, |it| {
                it.used_as == Use::Overpayment && it.document_id.as_ref() == Some(&document.id)
            })?;
            self.put_line(line)?;
        }
        self.put_document(Document { voided_on: Some(date), ..document })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Void {
    form: Form,
    document_id: Id,
    /// Default its own date while that is open, or else today
    date: Option<Day>,
    reason: Option<Description>,
}

impl Edit for Void {
    type Output = Document;

    fn apply(self, books: &mut Books) -> Result<Document> {
        let document = books.document(self.form, &self.document_id)?;
        if (self.form, document.status) == (Form::Invoice, Status::Draft) {
            return Err(document.wrong_status("A draft has posted nothing. Call delete_invoice."));
        }
        books.note_reason(self.reason);
        books.void(document, self.date)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct WriteOff {
    form: Form,
    document_id: Id,
    /// Default today
    date: Option<Day>,
    reason: Option<Description>,
}

impl Edit for WriteOff {
    type Output = Document;

    fn apply(self, books: &mut Books) -> Result<Document> {
        let mut invoice = books.document(self.form, &self.document_id)?;
        invoice.check_posted()?;
        let (since, balance) = (invoice.steady_since(), invoice.balance_cents);
        let date = books.undo_date(since, self.date.or(Some(books.today().max(since))))?;
        let amounts = vec![
            (books.chart.id_for(Purpose::BadDebts)?, balance),
            (books.chart.id_for(Purpose::Receivable)?, -balance),
        ];
        let entry = books.entry(Source::WriteOff, date, format!("Write-off: {}", invoice.heading()), amounts);
        invoice.settle(books, Settling::WriteOff, &entry.id, date, balance)?;
        books.post(entry.about(&invoice.id, Some(invoice.contact_id())))?;
        books.note_reason(self.reason);
        books.put_document(invoice)
    }
}
