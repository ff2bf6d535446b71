//! The columns of each dataset in CSV. They have the names of the tools' fields, and money is in major units.

use serde_json::from_str;

use super::dataset::Dataset;
use super::sheet::Cell::{self, Count, Money};
use crate::books::bank::line::{Allocation, Line};
use crate::books::contacts::Contact;
use crate::books::documents::Document;
use crate::books::documents::payment::Payment;
use crate::books::journal::Entry;
use crate::books::prelude::*;

pub fn heads(dataset: Dataset) -> impl Iterator<Item = &'static str> {
    let names = match dataset {
        Dataset::Journal => {
            "date description ledger_code ledger_name debit credit source journal_entry_id reverses"
        }
        Dataset::Transactions => {
            "date account description amount status categories uncategorized counterparty notes tags reviewed reconciled id"
        }
        Dataset::Invoices | Dataset::Bills | Dataset::CreditMemos | Dataset::VendorCredits => {
            "number contact issue_date due_date status subtotal tax total balance notes tags id contact_id"
        }
        Dataset::InvoicePayments | Dataset::BillPayments => {
            "date contact document_number amount fee status id document_id"
        }
        Dataset::Ledgers => "code name type parent_code cash_flow_class active id",
        Dataset::Customers | Dataset::Vendors => "name email address tax_id terms_days active id",
    };
    names.split(' ')
}

macro_rules! cells {
    ($($value:expr),+ $(,)?) => { vec![$(Cell::from($value)),+] };
}

/// One for a record, and for an entry one a posting.
pub fn of(dataset: Dataset, doc: &str, chart: &Chart) -> Result<Vec<Vec<Cell>>> {
    Ok(vec![match dataset {
        Dataset::Journal => return postings(&from_str(doc)?, chart),
        Dataset::Transactions => line(from_str(doc)?, chart)?,
        Dataset::Invoices | Dataset::Bills | Dataset::CreditMemos | Dataset::VendorCredits => {
            document(from_str(doc)?)
        }
        Dataset::InvoicePayments | Dataset::BillPayments => payment(from_str(doc)?),
        Dataset::Ledgers => ledger(from_str(doc)?, chart)?,
        Dataset::Customers | Dataset::Vendors => contact(from_str(doc)?),
    }])
}

#[rustfmt::skip]
fn postings(entry: &Entry, chart: &Chart) -> Result<Vec<Vec<Cell>>> {
    let rows = entry.line_entries.iter().map(|posting| {
        let (ledger, amount) = (chart.with_id(&posting.ledger_id)?, posting.signed());
        Ok(cells![
            entry.date, &*entry.description, &*ledger.code, &*ledger.name, Cell::money_if_any(amount.max(0)),
            Cell::money_if_any((-amount).max(0)), entry.source.as_str(), &*entry.id, entry.reverses.as_deref(),
        ])
    });
    rows.collect()
}

#[rustfmt::skip]
fn line(it: Line, chart: &Chart) -> Result<Vec<Cell>> {
    let category = |part: &Allocation| match &part.ledger_id {
        Some(id) => chart.with_id(id).map(Ledger::title),
        None => Ok(part.used_as.as_str().into()),
    };
    let categories = distinct(it.allocations.iter().map(category).collect::<Result<Vec<_>>>()?);
    Ok(cells![
        it.date, chart.with_id(&it.ledger_id)?.title(), it.description, Money(it.amount_cents), it.status.as_str(),
        categories.join("; "), Money(it.uncategorized_cents), it.counterparty, it.notes, it.tags.join("; "),
        it.reviewed.to_string(), it.reconciled.to_string(), it.id,
    ])
}

#[rustfmt::skip]
fn document((it, contact): (Document, String)) -> Vec<Cell> {
    cells![
        it.number, contact, it.issue_date, it.due_date, it.status.as_str(), Money(it.subtotal_cents), Money(it.tax_cents),
        Money(it.total_cents), Money(it.balance_cents), it.notes, it.tags.join("; "), it.id, it.customer_id.or(it.vendor_id),
    ]
}

#[rustfmt::skip]
fn payment((it, contact): (Payment, String)) -> Vec<Cell> {
    cells![it.date, contact, it.document_number, Money(it.amount_cents), Money(it.fee_cents), it.status.as_str(), it.id, it.document_id]
}

#[rustfmt::skip]
fn ledger(it: Ledger, chart: &Chart) -> Result<Vec<Cell>> {
    let parent = it.parent_id.map(|id| chart.with_id(&id)).transpose()?.map(|parent| &*parent.code);
    Ok(cells![it.code, it.name, it.class.as_str(), parent, it.cash_flow_class.as_str(), it.active.to_string(), it.id])
}

fn contact(it: Contact) -> Vec<Cell> {
    cells![it.name, it.email, it.address, it.tax_id, Count(it.terms_days), it.active.to_string(), it.id]
}
