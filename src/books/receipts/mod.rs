//! The papers behind bank lines.

use super::bank;
use super::prelude::*;

pub const TOOLS: &[Tool] = &[];

/// In major units. Spending this much or more calls for a receipt.
const THRESHOLD: Cents = 75;

const IS_ATTACHED: &str = "doc -> 'receipts' IS NOT NULL";
const IS_EXEMPT: &str = "doc -> 'receipt_exemption' IS NOT NULL";

pub fn threshold(currency: Currency) -> Cents {
    THRESHOLD * 10_i64.pow(currency.exponent())
}

/// `FROM` the outflows that call for a receipt.
fn required(workspace: &str, span: Span, currency: Currency) -> Sql {
    bank::spending(workspace, span).and([sql!("doc ->> 'amount_cents' <= ?", -threshold(currency))])
}

/// `FROM` those that have neither one nor an exemption.
pub fn missing(workspace: &str, span: Span, currency: Currency) -> Sql {
    required(workspace, span, currency).and([sql!(format!("NOT ({IS_ATTACHED} OR {IS_EXEMPT})"))])
}
