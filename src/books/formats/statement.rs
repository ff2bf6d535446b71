//! A bank's file, whatever its format, as rows.

use crate::books::money::Cents;
use crate::kernel::prelude::*;

named_enum! {
    pub enum Format { Csv = "csv", Xlsx = "xlsx", Ofx = "ofx", Camt = "camt" }
}

/// How to read a file. What is left out is worked out from the file, or asked for.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mapping {
    /// Which account of a file with several
    pub account: Option<Trimmed<1, 100>>,
}

/// What the reader is told of the account.
pub struct Wanted<'a> {
    pub currency: Currency,
    pub is_card: bool,
    /// From this call.
    pub given: Option<&'a Mapping>,
    /// From the account's last import. It is used only if it fits the file.
    pub saved: Option<&'a Mapping>,
}

pub struct Statement {
    pub format: Format,
    /// All that was given or worked out. Given again, it reads the same.
    pub mapping: Mapping,
    /// Oldest first.
    pub rows: Vec<Row>,
    pub closing: Option<Balance>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Balance {
    pub date: Day,
    /// Money owed on a card is negative.
    pub amount_cents: Cents,
}

pub struct Row {
    /// As the user's program shows it, or else its place among the file's transactions, from 1.
    pub number: u32,
    pub reading: Reading,
}

pub enum Reading {
    Line(BankLine),
    /// With why: it is pending, a total, or for nothing.
    Skipped(String),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BankLine {
    pub date: Day,
    /// Money in is positive. It is never 0.
    pub amount_cents: Cents,
    /// Of 1 to 500 characters.
    pub description: String,
    pub bank_id: Option<String>,
}
