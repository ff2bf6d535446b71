//! Reads the files that people bring. Nothing here knows the books.
//!
//! CSV and xlsx become a `Grid` of cells, which `sheet` reads as a statement and `table` as named columns.

mod accounts;
mod camt;
mod content;
pub mod dates;
mod delimited;
mod grid;
mod limits;
pub mod mapping;
pub mod numbers;
mod ofx;
pub mod question;
mod sheet;
pub mod statement;
pub mod table;
pub mod words;
mod xlsx;
mod xml;

use content::Content;
pub use limits::MOST_ROWS;
use statement::{Format, Statement, Wanted};

use crate::kernel::prelude::*;

/// If it refuses for want of an answer, the error holds a `question::Question`.
pub fn read_statement(bytes: &[u8], wanted: Wanted) -> Result<Statement> {
    match Content::of(bytes, wanted.currency)? {
        Content::Sheets(format, grids) => sheet::read(format, &grids, &wanted),
        Content::Ofx(text) => ofx::read(&text, &wanted)?.choose(Format::Ofx, &wanted),
        Content::Camt(text) => camt::read(&text, wanted.currency)?.choose(Format::Camt, &wanted),
    }
}
