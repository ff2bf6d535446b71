//! CSV that a spreadsheet opens safely.

use super::{Cell, Sheet};
use crate::kernel::prelude::*;

/// Without it, Excel takes UTF-8 for the system's own encoding.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn line<'a>(cells: impl IntoIterator<Item = &'a Cell>, currency: Currency) -> Result<Vec<u8>> {
    let field = |cell: &Cell| match cell {
        // A spreadsheet would run it as a formula.
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Cell::Money(amount) => currency.plain(*amount),
        other => other.shown(currency),
    };
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .buffer_capacity(256)
        .from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(field)).map_err(Error::internal)?;
    writer.into_inner().map_err(Error::internal)
}

pub(super) fn render(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut bytes = Vec::from(BYTE_ORDER_MARK);
    for Sheet { heads, rows, currency, .. } in sheets {
        bytes.extend(line(&heads.iter().cloned().map(Cell::Text).collect::<Vec<_>>(), *currency)?);
        for row in rows {
            bytes.extend(line(row.padded(heads.len()), *currency)?);
        }
    }
    Ok(bytes)
}
