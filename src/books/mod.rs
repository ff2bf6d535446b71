//! The books: double-entry accounting, one workspace a business.
//!
//! A change is an `Edit` of a `Books`, which holds the records that its arguments name and is saved as a whole.

pub mod anomalies;
pub mod audit;
pub mod bank;
mod bulk;
pub mod business;
pub mod chart;
pub mod close;
pub mod contacts;
pub mod documents;
mod draft;
pub mod exports;
pub mod files;
pub mod firm;
pub mod formats;
pub mod imports;
pub mod inbox;
pub mod jobs;
pub mod journal;
pub mod likeness;
pub mod list;
pub mod matching;
pub mod money;
mod named;
pub mod periods;
pub mod receipts;
pub mod reconciliation;
pub mod record;
pub mod reports;
pub mod rules;
mod save;
pub mod search;
pub mod span;
pub mod tool;
pub mod uploads;

use crate::kernel::tool::Tool;

pub const TOOLS: &[&[Tool]] = &[
    business::TOOLS,
    search::TOOLS,
    chart::TOOLS,
    journal::TOOLS,
    periods::TOOLS,
    bank::TOOLS,
    contacts::TOOLS,
    documents::TOOLS,
    reports::TOOLS,
    audit::TOOLS,
    files::TOOLS,
    jobs::TOOLS,
    imports::TOOLS,
    uploads::TOOLS,
    exports::TOOLS,
    matching::TOOLS,
    reconciliation::TOOLS,
    rules::TOOLS,
    receipts::TOOLS,
    close::TOOLS,
    anomalies::TOOLS,
    inbox::TOOLS,
    firm::TOOLS,
];

/// What a file of the books needs.
pub(crate) mod prelude {
    pub use super::chart::{Chart, Ledger, LedgerRef, LedgerType, Purpose};
    pub use super::draft::Books;
    pub use super::list::{Cursor, Limit, Listing};
    pub use super::money::{Amount, Cents, Signed};
    pub use super::record::{Columns, Id, Kind, Record};
    pub use super::span::Span;
    pub use super::tool::{Edit, Named, Read, Write, read, write};
    pub use crate::kernel::about::Category;
    pub use crate::kernel::prelude::*;
    pub use crate::kernel::teaching::Reason;

    pub type Name = Trimmed<1, 200>;
    pub type Description = Trimmed<1, 500>;
    pub type Notes = Text<1, 4000>;
    pub type Tags = List<Trimmed<1, 60>, 20>;
    pub type Words = Trimmed<0, 200>;
}
