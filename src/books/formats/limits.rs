//! What bounds the time and the memory that a file may take.

use crate::kernel::prelude::*;

pub const MOST_ROWS: usize = 20_000;
/// For a title, a header and totals.
pub const MOST_OTHER_ROWS: usize = 100;
/// In all sheets together.
pub const MOST_ROWS_IN_ALL: usize = 100_000;
pub const MOST_COLUMNS: usize = 256;
/// Filled ones, in all sheets together.
pub const MOST_CELLS: usize = 1_000_000;
pub const MOST_CELL_BYTES: usize = 128 << 10;
/// Of the file once decoded, and of all its cells together.
pub const MOST_TEXT_BYTES: usize = 12 << 20;
pub const MOST_UNZIPPED_BYTES: u64 = 50 << 20;

pub fn exceeded(what: impl std::fmt::Display) -> Error {
    Error::invalid(format!("The file has more than {what}, which is the limit."))
        .fix("Export a shorter period, or split the file, and import each part.")
}

pub fn too_many_rows() -> Error {
    exceeded("20,000 rows")
}

pub fn too_many_cells() -> Error {
    exceeded("1,000,000 filled cells")
}

pub fn too_much_text() -> Error {
    exceeded(format_args!("{} MB of text", MOST_TEXT_BYTES >> 20))
}

pub fn damaged(how: impl std::fmt::Display) -> Error {
    Error::invalid(format!("The file is damaged or incomplete: {how}.")).fix("Download or save it again.")
}
