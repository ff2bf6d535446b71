//! Finding the invoices, bills and credits that bank lines pay.

pub mod candidates;
mod decide;
pub mod read;
pub mod score;
mod suggestion;
mod trigger;

pub use suggestion::Suggestion;
pub use trigger::Matching;

use super::prelude::*;
use crate::kernel::about::Caution;

const HERE: Category = Category::Matching;

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    read::<read::OfLine>(About::reads(HERE, "get_transaction_suggested_matches",
        "Which invoice, bill or marked payment one bank line may be for, best first, with a score and reasons.")),
    read::<read::OfLines>(About::reads(HERE, "get_bulk_suggested_matches",
        "Suggested matches for many bank lines, newest first. pending true gives only the lines with suggestions to review.")),
    write::<trigger::Trigger>(About::writes(HERE, "trigger_payment_matching",
        "Matches payments: scores uncategorized bank lines against what is unpaid, and stores suggestions. auto_match \
         also links each line that has a sole candidate at 85 or more. Lines past 200 go to a job.").caution(Caution::None)),
    write::<decide::Accept>(About::writes(HERE, "accept_payment_suggestion",
        "Accepts a suggested match, which links the bank line to its document.").additive()),
    write::<decide::Reject>(About::writes(HERE, "reject_payment_suggestion",
        "Rejects a wrong suggested match, so that it is never suggested again.")),
    write::<decide::Allocate>(About::writes(HERE, "match_transaction",
        "Links one bank line to several invoices, bills or credit refunds, with any fees, as for a batch payment or a \
         processor's payout.").additive()),
];
