//! What a business knows of its merchants, and the rules that categorise their new lines.

pub mod bank_rule;
mod counterparty;
pub mod default;
mod doubts;
mod filer;
mod merchant;
mod recoding;
mod registry;
mod subscriptions;

pub use counterparty::Renaming;
pub use filer::{Arrival, Filed, Filer};
pub use recoding::Recoding;

use super::bank::categorize::destination;
use super::money::Rate;
use super::prelude::*;

const HERE: Category = Category::Rules;

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    read::<registry::Search>(About::reads(HERE, "search_counterparty_registry",
        "The merchants and payees on the bank lines, each with its totals, name, contact and default ledger.")),
    read::<default::ListDefaults>(About::reads(HERE, "list_counterparty_defaults", "The default ledger of each merchant that has one.")),
    read::<bank_rule::ListRules>(About::reads(HERE, "list_bank_rules", "The rules that categorize new bank lines, in the order that they are tried.")),
    read::<registry::Audit>(About::reads(HERE, "export_counterparty_audit",
        "The ledgers that each merchant's lines were put in, to find inconsistent categories.")),
    read::<subscriptions::ListSubscriptions>(About::reads(HERE, "list_subscriptions",
        "Subscriptions and other recurring charges found in the bank lines, with the date of the next.")),
    write::<counterparty::Link>(About::writes(HERE, "link_counterparty",
        "Ties a merchant on bank lines to a customer or a vendor, so that matching knows them under that text.")),
    write::<counterparty::Unlink>(About::writes(HERE, "unlink_counterparty", "Unties a merchant from its customer or vendor.")),
    write::<Renaming>(About::writes(HERE, "bulk_update_counterparty",
        "Renames a merchant: sets the counterparty of all its bank lines, and of new ones. Lines past 200 go to a job.")),
    write::<recoding::Recategorize>(About::writes(HERE, "recategorize_by_counterparty",
        "Moves all of a merchant's existing lines in open months to one ledger. It skips linked and split lines, and \
         says why. Lines past 200 go to a job.")),
    write::<default::Create>(About::writes(HERE, "create_counterparty_default",
        "Always categorizes a merchant's new lines in one ledger. For existing lines, use recategorize_by_counterparty.")),
    write::<default::Update>(About::writes(HERE, "update_counterparty_default", "Changes a merchant's default ledger or tax rate, for new lines.")),
    write::<default::Delete>(About::writes(HERE, "delete_counterparty_default", "Stops categorizing a merchant's new lines by default.").destructive()),
    write::<default::CreateMany>(About::writes(HERE, "bulk_create_counterparty_defaults",
        "Sets default ledgers for many merchants, from items or from a CSV or xlsx file with their fields as columns.")
        .form_of("create_counterparty_default")),
    write::<bank_rule::Save>(About::writes(HERE, "save_bank_rule",
        "Adds, changes, switches off or deletes a rule that automatically categorizes new bank lines by their text, \
         direction, amount or account.").additive()),
];

/// Where a rule puts a line.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Filing {
    /// A category, or the other account of a transfer.
    pub ledger_id: String,
    pub tax_rate: Option<Rate>,
}

impl Filing {
    fn new(chart: &Chart, given: &LedgerRef, tax_rate: Option<Rate>) -> Result<Self> {
        if destination(chart, given, tax_rate)?.is_uncategorized() {
            return Err(Reason::ValidationError
                .error("That ledger is for lines that have no category.")
                .fix("Choose what the money is earned or spent on, from list_ledgers."));
        }
        Ok(Self { ledger_id: chart.find(given)?.id.clone(), tax_rate })
    }

    fn ledger(&self) -> LedgerRef {
        LedgerRef::to(&self.ledger_id)
    }

    fn changed(&self, chart: &Chart, ledger: Option<LedgerRef>, tax_rate: Patch<Rate>) -> Result<Self> {
        Self::new(chart, &ledger.unwrap_or(self.ledger()), tax_rate.map_or(self.tax_rate, Nullable::get))
    }
}

impl Books<'_> {
    /// Its ledger is named in the audit trail and in any confirmation, which leave ids out.
    fn put_rule(&mut self, rule: &impl Record, filing: &Filing) -> Result<()> {
        let ledger = self.chart.with_id(&filing.ledger_id)?.title();
        self.put(rule)?;
        self.add_to_label(&format!(" → {ledger}"));
        Ok(())
    }
}
