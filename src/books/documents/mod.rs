//! Invoices, bills, credit memos and vendor credits: one kind of document, in four forms.

mod credits;
mod document;
pub mod drafting;
mod form;
mod lifecycle;
mod linking;
pub mod payment;
pub mod pricing;
pub mod read;
mod recognition;
mod settlement;
pub mod statement;
mod tools;
mod unlinking;

pub use document::{CreditReason, Document, Status};
pub use form::{Form, KINDS, Party};
pub use linking::{Excess, Link, LinkPayment};
pub use settlement::{Settlement, Settling};
pub use tools::TOOLS;

use super::prelude::*;

/// `FROM` the invoices and bills that have a balance.
pub fn unpaid(workspace: &str) -> Sql {
    super::record::among(workspace, "records_open", &[Kind::Invoice, Kind::Bill])
        .and([sql!("open_until = ?", Day::LAST)])
}
