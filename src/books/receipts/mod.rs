//! The papers behind bank lines.

mod coverage;
mod edit;

use super::bank;
use super::files::FileRef;
use super::prelude::*;
use crate::kernel::about::Caution;

const HERE: Category = Category::Receipts;

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    write::<edit::Attach>(About::writes(HERE, "attach_transaction_receipt",
        "Attaches a receipt, such as a photo or a PDF, to a bank line. get_transaction gives a link to download it.").additive()),
    write::<edit::Remove>(About::writes(HERE, "remove_transaction_receipt", "Removes a receipt from a bank line, and deletes its file.").destructive()),
    write::<edit::SplitByReceipt>(About::writes(HERE, "split_transaction_by_receipt",
        "Splits a bank line into the items that you read on its receipt, and attaches that if it is given.")),
    write::<edit::Exempt>(About::writes(HERE, "set_receipt_exempt",
        "Says why a bank line needs no receipt, or takes that back.").caution(Caution::None)),
    read::<coverage::GetCoverage>(About::reads(HERE, "get_receipt_coverage",
        "The share of spending of 75 or more that has a receipt or an exemption, and the lines that are missing receipts.")),
];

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

#[derive(Serialize, JsonSchema)]
pub struct ReceiptLink {
    file_id: String,
    /// Private, and good for 24 hours.
    download_url: String,
}

pub fn links(cx: Context, receipts: &[FileRef]) -> Result<Vec<ReceiptLink>> {
    receipts
        .iter()
        .map(|it| Ok(ReceiptLink { file_id: it.file_id.clone(), download_url: it.link(cx)?.url }))
        .collect()
}
