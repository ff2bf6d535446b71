//! Linking a bank line to the document that it settles.

use super::document::CreditReason;
use super::payment::{Paid, Payment, is_about};
use super::pricing::Item;
use super::{Document, Form, Settling};
use crate::books::bank::line::{Allocation, Line, Use};
use crate::books::journal::Entry;
use crate::books::journal::balances::tax_keys;
use crate::books::money::Unsigned;
use crate::books::prelude::*;

pub struct Link<'a> {
    /// What it settles of the document, signed as money is on the line.
    pub amount: Cents,
    pub fee: Cents,
    pub date: Day,
    /// The payment marked by hand that it is to clear.
    pub payment_id: Option<&'a str>,
}

/// The document's payments that still wait for a bank line.
fn uncleared(books: &Books, document: &Document, only: Option<&str>) -> Result<Vec<Payment>> {
    let standing = document.settlements.iter().filter(|it| it.by == Settling::Payment && it.stands());
    let mut payments =
        standing.map(|it| books.get(document.form.payment(), &it.id)).collect::<Result<Vec<Payment>>>()?;
    payments.retain(|payment| payment.uncleared_cents > 0);
    if let Some(id) = only {
        let all: Vec<_> = payments.iter().map(|payment| payment.id.clone()).collect();
        payments.retain(|payment| payment.id == id);
        if payments.is_empty() {
            return Err(Error::not_found(format!(
                "{} has no uncleared payment with that id.",
                document.name()
            ))
            .suggesting(all));
        }
    }
    Ok(payments)
}

impl Link<'_> {
    /// Clears what was marked paid before it makes a new payment, so that no money is counted twice. Gives the
    /// document and the payment's id. The line is for the caller to put.
    pub fn make(
        self,
        books: &mut Books,
        line: &mut Line,
        mut document: Document,
    ) -> Result<(Document, String)> {
        let (form, mut left) = (document.form, self.amount * document.form.sign());
        document.check_posted()?;
        check_direction(&document, self.amount)?;
        let mut waiting = uncleared(books, &document, self.payment_id)?;
        waiting.sort_by_key(|payment| (payment.uncleared_cents - left).abs());
        // Money for exactly what is still owed, and like nothing that was marked, is the rest arriving.
        if self.payment_id.is_none()
            && left == document.standing_balance()
            && !waiting.iter().any(|it| is_about(left, it.uncleared_cents))
        {
            waiting.clear();
        }
        let mut parts = Vec::new();
        for payment in waiting {
            let part = left.min(payment.uncleared_cents);
            left -= part;
            parts.extend((part > 0).then_some((payment, part, form.party().clearing(), self.date)));
        }
        if left > 0 {
            let earliest =
                if left > document.room_on(self.date) { document.steady_since() } else { self.date };
            let date = books.deferred(self.date, earliest, "something else settled the document");
            parts.push((Payment::of(books, &mut document, date, left)?, left, form.party().control(), date));
        }
        books.edits.effects.extend(form.paying_tools());
        let document = books.put_document(document)?;
        let (mut fee, mut first) = (self.fee, None);
        for (mut payment, part, from, date) in parts {
            let (money_in, fee) = (part * form.sign(), std::mem::take(&mut fee));
            let allocation = Allocation {
                document_id: Some(document.id.clone()),
                payment_id: Some(payment.id.clone()),
                fee_cents: (fee > 0).then_some(fee),
                ..Allocation::new(Use::Payment, money_in - fee, date)
            };
            let targets =
                vec![(books.chart.id_for(Purpose::BankFees)?, fee), (books.chart.id_for(from)?, -money_in)];
            let tallies = tax_keys(false, None).into_iter().zip([fee]).filter(|_| fee > 0).collect();
            books.allocate(line, allocation, targets, |entry| {
                for_document(entry, "Payment", &document).tallying(tallies)
            })?;
            payment.uncleared_cents -= part;
            payment.fee_cents += fee;
            payment.transaction_ids = distinct(payment.transaction_ids.into_iter().chain([line.id.clone()]));
            if payment.uncleared_cents > 0 {
                let rest = books.money(payment.uncleared_cents);
                books.warn(format!("{rest} of the payment of {} is still uncleared. If that is a fee, unlink it and link it with fee_cents.", payment.date));
            }
            first.get_or_insert(payment.put(books)?.id);
        }
        Ok((document, first.unwrap_or_default()))
    }
}

fn for_document(mut entry: Entry, what: &str, document: &Document) -> Entry {
    entry.contact_id = Some(document.contact_id().into());
    entry.description = format!("{what}: {}", document.heading());
    entry
}

fn check_direction(document: &Document, money_in: Cents) -> Result<()> {
    let way = if document.form.sign() > 0 { "in, which is positive" } else { "out, which is negative" };
    let refusal =
        || Reason::ValidationError.error(format!("{} is settled by money going {way}.", document.name()));
    (money_in.signum() == document.form.sign()).then_some(()).ok_or_else(refusal)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Excess {
    Uncategorized,
    Credit,
}

#[derive(Deserialize, JsonSchema)]
pub struct LinkPayment {
    pub form: Form,
    pub document_id: Id,
    pub transaction_id: Id,
    /// What it settles. Default all that the line and the balance allow
    pub amount_cents: Option<Amount>,
    /// What the bank or processor kept
    pub fee_cents: Option<Unsigned>,
    /// Where any excess goes. Default uncategorized
    pub overpayment: Option<Excess>,
    /// Which marked payment it clears, if several wait
    pub payment_id: Option<Id>,
    /// If the line's own date is closed
    pub posting_date: Option<Day>,
}

impl Edit for LinkPayment {
    type Output = Paid;

    fn apply(self, books: &mut Books) -> Result<Paid> {
        let (document, sign) = (books.document(self.form, &self.document_id)?, self.form.sign());
        let mut line: Line = books.get(Kind::Transaction, &self.transaction_id)?;
        document.check_posted()?;
        line.check_live()?;
        if line.unlinked() == 0 {
            return Err(Line::linked());
        }
        check_direction(&document, line.unlinked())?;
        let (date, fee) =
            (books.posting_date(&line, self.posting_date)?, self.fee_cents.map_or(0, Whole::get));
        let waiting: Cents = uncleared(books, &document, self.payment_id.as_deref())?
            .iter()
            .map(|it| it.uncleared_cents)
            .sum();
        let (in_line, owed) = ((line.unlinked() + fee) * sign, waiting + document.balance_cents);
        if owed == 0 {
            return Err(document.wrong_status("Nothing is left of it to settle."));
        }
        let keeps_excess = self.overpayment == Some(Excess::Credit);
        let asked = self.amount_cents.map_or(in_line.min(owed), Whole::get);
        let amount = if keeps_excess { asked.min(owed) } else { asked };
        if asked > in_line {
            let (asked, in_line) = (books.money(asked), books.money(in_line));
            return Err(Reason::ValidationError
                .error(format!("{asked} is more than the {in_line} that this transaction can settle.")));
        }
        let taken = amount * sign - fee;
        if amount <= 0 || taken.signum() != sign {
            return Err(Reason::ValidationError.error("The fee leaves nothing of the payment."));
        }
        // A link replaces the line's categories, unless its uncategorised part is enough.
        if keeps_excess || taken * sign > line.unallocated() * sign {
            books.unallocate(&mut line, date, Allocation::is_category)?;
        }
        let link = Link { amount: amount * sign, fee, date, payment_id: self.payment_id.as_deref() };
        let (document, payment_id) = link.make(books, &mut line, document)?;
        let is_over = keeps_excess && line.unlinked() != 0;
        let credit_id =
            is_over.then(|| keep_as_credit(books, &mut line, &document, &payment_id, date)).transpose()?;
        books.put_line(line)?;
        Ok(Paid { document, payment_id, credit_id })
    }
}

/// The rest of the line goes to the control ledger, as a credit that is issued already.
fn keep_as_credit(
    books: &mut Books,
    line: &mut Line,
    paid: &Document,
    payment_id: &str,
    date: Day,
) -> Result<String> {
    let (party, excess) = (paid.form.party(), line.unlinked());
    let mut credit = Document {
        line_items: vec![Item::single(format!("Overpayment of {}", paid.name()), excess.abs())],
        reason: Some(CreditReason::Overpayment),
        posted_on: Some(date),
        transaction_id: Some(line.id.clone()),
        ..Document::new(books, party.credit(), paid.contact_id(), date)
    };
    credit.price()?;
    books.number(&mut credit)?;
    let credit = books.put_document(credit)?;
    let allocation = Allocation {
        document_id: Some(credit.id.clone()),
        payment_id: Some(payment_id.into()),
        ..Allocation::new(Use::Overpayment, excess, date)
    };
    let targets = vec![(books.chart.id_for(party.control())?, -excess)];
    books.allocate(line, allocation, targets, |entry| for_document(entry, "Overpayment", &credit))?;
    Ok(credit.id)
}

#[derive(Deserialize, JsonSchema)]
pub struct Refund {
    /// A credit memo's or a vendor credit's
    credit_id: Id,
    /// The bank line of the refund
    transaction_id: Id,
    /// Default all that the line and the credit allow
    amount_cents: Option<Amount>,
    /// If the line's own date is closed
    date: Option<Day>,
}

impl Edit for Refund {
    type Output = Paid;

    fn apply(self, books: &mut Books) -> Result<Paid> {
        let Self { credit_id: document_id, transaction_id, amount_cents, date: posting_date } = self;
        let form = books.get_any::<Document>(&[Kind::CreditMemo, Kind::VendorCredit], &document_id)?.form;
        let (fee_cents, overpayment, payment_id) = Default::default();
        LinkPayment {
            form,
            document_id,
            transaction_id,
            amount_cents,
            fee_cents,
            overpayment,
            payment_id,
            posting_date,
        }
        .apply(books)
    }
}
