//! Saying what a bank line was for, without counting anything twice.

use super::line::{Allocation, Line, Use};
use crate::books::documents::payment::{self, Payment};
use crate::books::documents::{Document, Link};
use crate::books::journal::balances::tax_keys;
use crate::books::money::Rate;
use crate::books::prelude::*;
use crate::books::record;

#[derive(Deserialize, JsonSchema)]
pub struct Categorize {
    transaction_id: Id,
    /// Id or code. Give this or splits
    ledger_id: Option<LedgerRef>,
    /// Percent, included in the amount
    tax_rate: Option<Rate>,
    /// They must add up to the line
    splits: Option<Splits>,
    /// If the line's own date is closed
    posting_date: Option<Day>,
    allow_duplicate: Option<bool>,
}

pub type Splits = List<Split, 200, 1>;

impl Categorize {
    /// For another tool that splits a line.
    pub fn split(
        transaction_id: Id,
        splits: Splits,
        posting_date: Option<Day>,
        allow_duplicate: Option<bool>,
    ) -> Self {
        Self {
            transaction_id,
            ledger_id: None,
            tax_rate: None,
            splits: Some(splits),
            posting_date,
            allow_duplicate,
        }
    }
}

/// One ledger, invoice, bill or refunded credit
#[derive(Deserialize, JsonSchema)]
pub struct Split {
    /// Money in is positive
    amount_cents: Signed,
    ledger_id: Option<LedgerRef>,
    tax_rate: Option<Rate>,
    invoice_id: Option<Id>,
    bill_id: Option<Id>,
    credit_id: Option<Id>,
}

impl Edit for Categorize {
    type Output = Line;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        possible_doubles(workspace, &self.transaction_id)
    }

    fn apply(self, books: &mut Books) -> Result<Line> {
        let mut line: Line = books.get(Kind::Transaction, &self.transaction_id)?;
        line.check_live()?;
        let unlinked = line.unlinked();
        if unlinked == 0 {
            return Err(Line::linked());
        }
        let splits = match (self.ledger_id, self.splits, self.tax_rate) {
            (Some(ledger), None, tax_rate) => vec![(unlinked, Target::Ledger(ledger, tax_rate))],
            (None, Some(splits), None) => {
                splits.0.into_iter().map(|split| split.target(books)).collect::<Result<_>>()?
            }
            (None, None, _) => {
                return Err(Reason::MissingRequiredField.error("Give `ledger_id` or `splits`."));
            }
            _ => return Err(Error::invalid("With `splits`, give `ledger_id` and `tax_rate` in each split.")),
        };
        let sum: Cents = splits.iter().map(|(amount, _)| amount).sum();
        if sum != unlinked {
            let what = if unlinked == line.amount_cents { "the line" } else { "the line's unlinked part" };
            let (sum, unlinked) = (books.money(sum), books.money(unlinked));
            return Err(Reason::ValidationError.error(format!(
                "The splits come to {sum}, and {what} is {unlinked}. Money out is negative."
            )));
        }
        let date = books.posting_date(&line, self.posting_date)?;
        let counts = |(_, target): &(Cents, Target)| match target {
            Target::Ledger(given, _) => books.chart.find(given).is_ok_and(is_result),
            Target::Document(_) => false,
        };
        let pays_documents = splits.iter().any(|(_, target)| matches!(target, Target::Document(_)));
        if splits.iter().any(counts) && !pays_documents {
            look_for_double_counts(books, &line, self.allow_duplicate)?;
        }
        books.unallocate(&mut line, date, Allocation::is_category)?;
        for (amount, target) in splits {
            match target {
                Target::Ledger(ledger, rate) => file(books, &mut line, &ledger, rate, amount, date)?,
                Target::Document(id) => {
                    let document = books.get_any(&crate::books::documents::KINDS, &id)?;
                    Link { amount, fee: 0, date, payment_id: None }.make(books, &mut line, document)?;
                }
            }
        }
        books.put_line(line)
    }
}

enum Target {
    Ledger(LedgerRef, Option<Rate>),
    Document(String),
}

impl Split {
    fn target(self, books: &Books) -> Result<(Cents, Target)> {
        let document =
            |kinds: &[Kind], id: Id| books.get_any::<Document>(kinds, &id).map(|it| Target::Document(it.id));
        let target = match (self.ledger_id, self.tax_rate, self.invoice_id, self.bill_id, self.credit_id) {
            _ if self.amount_cents.get() == 0 => {
                return Err(Reason::ValidationError.error("A split's `amount_cents` must not be 0."));
            }
            (Some(ledger), rate, None, None, None) => Target::Ledger(ledger, rate),
            (None, None, Some(id), None, None) => document(&[Kind::Invoice], id)?,
            (None, None, None, Some(id), None) => document(&[Kind::Bill], id)?,
            (None, None, None, None, Some(id)) => document(&[Kind::CreditMemo, Kind::VendorCredit], id)?,
            _ => {
                return Err(Error::invalid(
                    "Each split takes one of `ledger_id` (with any `tax_rate`), `invoice_id`, `bill_id` and `credit_id`.",
                ));
            }
        };
        Ok((self.amount_cents.get(), target))
    }
}

/// Queries for the payments and the documents that the line may be for.
pub fn possible_doubles(workspace: &str, line_id: &str) -> Vec<Sql> {
    let of_line =
        |value: &str| sql!(format!("SELECT {value}")).then(record::with_id(workspace, line_id)).nested();
    let uncleared = payment::uncleared_around(workspace, of_line("sort"), of_line("sort"));
    let unlinked = of_line(
        "abs((doc ->> 'amount_cents') - (SELECT total(value ->> 'amount_cents') FROM json_each(doc, '$.allocations')
           WHERE value ->> 'type' <> 'category'))",
    );
    let is_about = sql!("abs((doc ->> 'uncleared_cents') -")
        .then(unlinked)
        .then(sql!(") * 20 <= doc ->> 'uncleared_cents'"));
    let equal = record::among(workspace, "records_open", &[Kind::Invoice, Kind::Bill]).and([sql!(
        "open_until = ? AND amount =",
        Day::LAST
    )
    .then(of_line("abs(doc ->> 'amount_cents')"))]);
    vec![
        sql!("SELECT id").then(uncleared.and([is_about])),
        sql!("SELECT * FROM").then(sql!("SELECT id").then(equal).limit(3).nested()),
    ]
}

fn look_for_double_counts(books: &mut Books, line: &Line, allowed: Option<bool>) -> Result<()> {
    let amount = line.unlinked();
    for payment in books.at_hand::<Payment>(&payment::KINDS)? {
        if payment.awaited().is_like(line) {
            let document = books.document(payment.document_type, &payment.document_id)?;
            let (label, kind) = (document.label(books.business.currency), document.kind().as_str());
            let refusal = Reason::PossibleDuplicate
                .error(format!("{label} was marked paid on {}, and this looks like that payment. Categorizing it would count it twice.", payment.date))
                .fix(format!("Call link_{kind}_payment with {kind}_id {}, and fee_cents for any difference. If it is other money, pass allow_duplicate true.", document.id));
            books.allow_duplicate(allowed, refusal)?;
        }
    }
    for document in books.at_hand::<Document>(&[Kind::Invoice, Kind::Bill])? {
        if document.balance_cents * document.form.sign() == amount {
            let document = books.document(document.form, &document.id)?;
            let (label, kind) = (document.label(books.business.currency), document.kind().as_str());
            books.warn(format!("{label} is open for this very amount. If this pays it, call link_{kind}_payment with {kind}_id {}.", document.id));
        }
    }
    Ok(())
}

/// Where money goes that is put in the ledger given. Naming an account means a transfer.
pub fn destination<'a>(chart: &'a Chart, given: &LedgerRef, tax_rate: Option<Rate>) -> Result<&'a Ledger> {
    let ledger = match chart.postable(given)?.account {
        Some(_) => chart.with_id(&chart.id_for(Purpose::Transfers)?)?,
        None => chart.category(given)?,
    };
    if tax_rate.is_some() && (ledger.is_cash() || ledger.is_uncategorized()) {
        return Err(Reason::ValidationError.error(format!("{} takes no `tax_rate`.", ledger.title())));
    }
    Ok(ledger)
}

/// Whether the payment of a document would count a second time in it.
pub fn is_result(ledger: &Ledger) -> bool {
    ledger.class.is_profit_or_loss() && !ledger.is_uncategorized()
}

/// Puts a part of the line in one ledger.
pub fn file(
    books: &mut Books,
    line: &mut Line,
    given: &LedgerRef,
    tax_rate: Option<Rate>,
    amount: Cents,
    date: Day,
) -> Result<()> {
    let other_account =
        Some(books.chart.find(given)?).filter(|it| it.account.is_some()).map(|it| it.id.clone());
    if other_account.as_ref() == Some(&line.ledger_id) {
        return Err(Reason::ValidationError.error("A transfer goes to another account than the line's own."));
    }
    books.does_work_of("categorize_transaction");
    let ledger = destination(&books.chart, given, tax_rate)?;
    if ledger.is_uncategorized() {
        return Ok(());
    }
    let is_sale = match ledger.class {
        _ if ledger.is(&[Purpose::Disposal]) => amount > 0,
        LedgerType::Revenue => true,
        LedgerType::Expense | LedgerType::Asset => false,
        LedgerType::Liability | LedgerType::Equity => amount > 0,
    };
    let tax = tax_rate.map_or(0, |rate| rate.within(amount));
    let split_out = if is_sale || books.business.tax_recoverable { tax } else { 0 };
    let tax_ledger =
        books.chart.id_for(if is_sale { Purpose::TaxPayable } else { Purpose::TaxReceivable })?;
    let targets = vec![(ledger.id.clone(), split_out - amount), (tax_ledger, -split_out)];
    let is_trade =
        tax_rate.is_some() || (ledger.class.is_profit_or_loss() && !ledger.is(&[Purpose::BadDebts]));
    let tallies = tax_keys(is_sale, tax_rate)
        .into_iter()
        .zip([tax - amount, -split_out])
        .filter(|_| is_trade)
        .collect();
    let allocation = Allocation {
        ledger_id: Some(ledger.id.clone()),
        transfer_ledger_id: other_account,
        tax_rate,
        tax_cents: tax_rate.map(|_| tax),
        ..Allocation::new(Use::Category, amount, date)
    };
    books.allocate(line, allocation, targets, |entry| entry.tallying(tallies))
}
