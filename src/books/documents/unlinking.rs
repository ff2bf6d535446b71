//! Undoing a payment, or only a bank line's link to it.

use super::payment::{self, Payment};
use super::{Document, Settling};
use crate::books::bank::line::{Allocation, Line, Use};
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Unlink {
    /// Undoes this whole payment or refund
    payment_id: Option<Id>,
    /// Undoes this line's links. A payment that was marked by hand stays, uncleared
    transaction_id: Option<Id>,
    /// With transaction_id, only its link to this invoice
    invoice_id: Option<Id>,
    /// The same for a bill
    bill_id: Option<Id>,
    /// Default the payment's date while that is open, or else today
    date: Option<Day>,
    reason: Option<Description>,
}

#[derive(Serialize, JsonSchema)]
pub struct Unlinked {
    payments: Vec<Payment>,
    documents: Vec<Document>,
}

impl Edit for Unlink {
    type Output = Unlinked;

    fn apply(self, books: &mut Books) -> Result<Unlinked> {
        let named = self.invoice_id.map(|id| (Kind::Invoice, id)).or(self.bill_id.map(|id| (Kind::Bill, id)));
        let document = named.map(|(kind, id)| books.get::<Document>(kind, &id)).transpose()?;
        let line = self.transaction_id.map(|id| books.get::<Line>(Kind::Transaction, &id)).transpose()?;
        let ids = match (self.payment_id, &line, &document) {
            (Some(id), ..) => vec![id.0],
            (None, Some(line), _) => distinct(line.allocations.iter().filter_map(|it| it.payment_id.clone())),
            (None, None, document) => {
                let standing = document
                    .iter()
                    .flat_map(|it| &it.settlements)
                    .filter(|it| it.by == Settling::Payment && it.stands());
                return Err(Reason::MissingRequiredField
                    .error("Give `payment_id` or `transaction_id`.")
                    .suggesting(standing.map(|it| &it.id)));
            }
        };
        let mut payments =
            ids.iter().map(|id| books.get_any(&payment::KINDS, id)).collect::<Result<Vec<Payment>>>()?;
        payments.retain(|payment| {
            payment.unlinked_on.is_none()
                && document.as_ref().is_none_or(|document| document.id == payment.document_id)
                && line.as_ref().is_none_or(|line| payment.transaction_ids.contains(&line.id))
        });
        if payments.is_empty() {
            return Err(Reason::InvalidState
                .error("No such payment stands.")
                .fix("It may have been unlinked already. Read the document or the transaction."));
        }
        books.note_reason(self.reason);
        let only = line.map(|line| line.id);
        let payments = payments
            .into_iter()
            .map(|payment| undo(books, payment, only.as_deref(), self.date))
            .collect::<Result<Vec<_>>>()?;
        let documents =
            distinct(payments.iter().map(|payment| (payment.document_type, &payment.document_id)));
        let documents = documents
            .into_iter()
            .map(|(form, id)| books.document(form, id).map(Document::brief))
            .collect::<Result<_>>()?;
        Ok(Unlinked { payments, documents })
    }
}

fn undo(
    books: &mut Books,
    mut payment: Payment,
    only_line: Option<&str>,
    given: Option<Day>,
) -> Result<Payment> {
    let lines: Vec<_> =
        payment.transaction_ids.extract_if(.., |id| only_line.is_none_or(|only| only == id)).collect();
    for line_id in lines {
        let is_own = |it: &Allocation, used_as: Use| {
            it.used_as == used_as && it.payment_id.as_ref() == Some(&payment.id)
        };
        // An overpayment came of this link, and goes with it.
        let allocations = books.get::<Line>(Kind::Transaction, &line_id)?.allocations;
        for credit_id in
            allocations.iter().filter(|it| is_own(it, Use::Overpayment)).flat_map(|it| &it.document_id)
        {
            books.void(books.document(payment.document_type.party().credit(), credit_id)?, given)?;
        }
        let mut line: Line = books.get(Kind::Transaction, &line_id)?;
        let linked_on = line.allocations.iter().filter(|it| is_own(it, Use::Payment)).map(|it| it.date).max();
        let date = books.undo_date(linked_on.unwrap_or(payment.date), given)?;
        for allocation in books.unallocate(&mut line, date, |it| is_own(it, Use::Payment))? {
            let fee = allocation.fee_cents.unwrap_or(0);
            payment.uncleared_cents += (allocation.amount_cents + fee) * payment.document_type.sign();
            payment.fee_cents -= fee;
        }
        books.put_line(line)?;
    }
    if only_line.is_some() && payment.entry_id.is_some() {
        return payment.put(books);
    }
    let date = books.undo_date(payment.date, given)?;
    payment.entry_id.as_ref().map(|id| books.reverse(id, date)).transpose()?;
    let mut document = books.document(payment.document_type, &payment.document_id)?;
    document.settlements.iter_mut().filter(|it| it.id == payment.id).for_each(|it| it.undone_on = Some(date));
    books.put_document(document)?;
    Payment { unlinked_on: Some(date), uncleared_cents: 0, ..payment }.put(books)
}
