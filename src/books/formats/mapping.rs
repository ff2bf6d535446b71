//! How a bank's file is read: a tool's argument, and what an account remembers.

pub use super::dates::DateFormat;
pub use super::numbers::DecimalMark;
use crate::kernel::prelude::*;

pub type Column = Trimmed<1, 100>;

/// As a column: the file has none for this, or it is to be ignored.
pub const NONE: &str = "none";

named_enum! {
    pub enum Sign { Negative = "negative", Positive = "positive" }
}

/// Anything left out is worked out from the file, or asked for. A column is its header, its position such as "3", or "none".
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mapping {
    pub date: Option<Column>,
    pub description: Option<Column>,
    /// Put before the description
    pub payee: Option<Column>,
    /// Put after the description
    pub memo: Option<Column>,
    /// One column for money in and out
    pub amount: Option<Column>,
    /// Money out, in place of amount
    pub debit: Option<Column>,
    /// Money in, in place of amount
    pub credit: Option<Column>,
    /// Says debit or credit for each amount
    pub direction: Option<Column>,
    /// A charge on top of the amount
    pub fee: Option<Column>,
    /// The running balance, which is checked. "none" checks no balance
    pub balance: Option<Column>,
    /// The bank's id of each transaction
    pub bank_id: Option<Column>,
    /// Says which rows are pending
    pub status: Option<Column>,
    pub currency: Option<Column>,
    /// Says which of the user's accounts a row is of
    pub account_number: Option<Column>,
    pub date_format: Option<DateFormat>,
    pub decimal_mark: Option<DecimalMark>,
    /// The sign that purchases and other money out have in the file
    pub purchases: Option<Sign>,
    /// Which account of a file with several
    pub account: Option<Trimmed<1, 100>>,
    /// Which sheet of a workbook with several
    pub sheet: Option<Trimmed<1, 100>>,
}

macro_rules! roles {
    ($($role:ident = $field:ident),+) => {
        /// What a column is for.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Role { $($role),+ }

        impl Role {
            pub const ALL: &[Self] = &[$(Self::$role),+];

            /// Its field of `Mapping`.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$role => stringify!($field)),+ }
            }
        }

        impl Mapping {
            pub fn column(&self, role: Role) -> Option<&str> {
                match role { $(Role::$role => self.$field.as_deref()),+ }
            }

            pub(super) fn set(&mut self, role: Role, column: &str) {
                match role { $(Role::$role => self.$field = Some(Trimmed(column.into()))),+ }
            }
        }
    };
}

roles!(
    Date = date,
    Description = description,
    Payee = payee,
    Memo = memo,
    Amount = amount,
    Debit = debit,
    Credit = credit,
    Direction = direction,
    Fee = fee,
    Balance = balance,
    BankId = bank_id,
    Status = status,
    Currency = currency,
    AccountNumber = account_number
);
