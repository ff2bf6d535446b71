//! What a business knows of its merchants, and the rules that categorise their new lines.

pub mod bank_rule;
pub mod counterparty;
pub mod default;
mod filer;

pub use filer::{Arrival, Filed, Filer};

use super::money::Rate;
use super::prelude::*;

pub const TOOLS: &[Tool] = &[];

/// Where a rule puts a line.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Filing {
    /// A category, or the other account of a transfer.
    pub ledger_id: String,
    pub tax_rate: Option<Rate>,
}
