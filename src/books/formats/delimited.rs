//! CSV, with whichever separator it has.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::dates::WrittenDate;
use super::grid::{Cell, Grid};
use super::limits::{self, MOST_CELL_BYTES};
use crate::kernel::prelude::*;

/// Of two that fit alike, the later wins: it is less likely to be a part of the text.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLED_BYTES: usize = 32 << 10;

struct Field<'a> {
    row: u32,
    column: usize,
    text: &'a str,
    ends_row: bool,
}

/// Field by field, because a whole record of a million separators would take eight times its size.
fn each_field(text: &str, separator: u8, visit: &mut dyn FnMut(Field) -> Result<()>) -> Result<()> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut rest, mut buffer) = (text.as_bytes(), vec![0; MOST_CELL_BYTES.min(text.len() + 1)]);
    let (mut row, mut column, mut after_return) = (1, 0, false);
    loop {
        // A space before a quote would make the quote a part of the text. Empty rows count in the numbering.
        while let [first, others @ ..] = rest
            && (*first == b' ' || column == 0 && matches!(first, b'\r' | b'\n'))
        {
            row += u32::from(*first == b'\r' || *first == b'\n' && !after_return);
            (rest, after_return) = (others, *first == b'\r');
        }
        let (mut result, read, written) = reader.read_field(rest, &mut buffer);
        let (raw, others) = rest.split_at_checked(read).unwrap_or_default();
        if result == ReadFieldResult::InputEmpty {
            result = reader.read_field(&[], &mut [0]).0;
        }
        let text = str::from_utf8(buffer.get(..written).unwrap_or_default()).unwrap_or_default();
        let ends_row = match result {
            ReadFieldResult::End => return Ok(()),
            ReadFieldResult::Field { record_end } if !runs_on(raw, separator) => record_end,
            _ => {
                let message =
                    format!("Row {row} has a quote that is never closed, or a cell of over 128 KB.");
                return Err(Error::invalid(message).fix("Correct that row, or export the file again."));
            }
        };
        visit(Field { row, column, text, ends_row })?;
        (rest, after_return) = (others, raw.ends_with(b"\r"));
        (row, column) = if ends_row { (row + 1, 0) } else { (row, column + 1) };
    }
}

/// Whether a stray quote has made one field of what follows it.
fn runs_on(raw: &[u8], separator: u8) -> bool {
    let field = raw.strip_suffix(&[separator]).unwrap_or(raw).trim_ascii_end();
    let Some(inside) = field.strip_prefix(b"\"") else { return false };
    let is_doubled = |text: &[u8]| text.split(|it| *it != b'"').all(|quotes| quotes.len() % 2 == 0);
    let is_sound = inside.strip_suffix(b"\"").is_some_and(is_doubled);
    // Within one line, as in `"Joe" Ltd`, a stray quote loses nothing.
    !is_sound && (!inside.contains(&b'"') || inside.iter().any(|it| matches!(it, b'\r' | b'\n')))
}

/// The right separator splits most rows, splits them alike, and leaves a date by itself.
fn fit(sample: &str, separator: u8) -> usize {
    let (mut widths, mut dated, mut has_date) = (Vec::new(), 0, false);
    // The sample may end anywhere, and a wrong separator meets quotes in odd places.
    _ = each_field(sample, separator, &mut |field| {
        has_date |= field.text.len() > 6 && WrittenDate::of(field.text, false).is_some();
        if field.ends_row {
            dated += usize::from(std::mem::take(&mut has_date) && field.column > 0);
            widths.extend((field.column > 0).then_some(field.column));
        }
        Ok(())
    });
    widths.sort_unstable();
    widths.len() + dated + widths.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or_default()
}

pub fn read(text: &str) -> Result<Grid> {
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    // Excel obeys such a line, and does not show it as a row.
    let (text, separator) = match first_line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => {
            let rest = text.get(first_line.len()..).unwrap_or_default();
            (rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default(), *separator)
        }
        _ => {
            let sample = text.get(..text.floor_char_boundary(SAMPLED_BYTES)).unwrap_or_default();
            let (fit, best) =
                SEPARATORS.map(|it| (fit(sample, it), it)).into_iter().max_by_key(|it| it.0).unzip();
            (text, best.filter(|_| fit > Some(0)).unwrap_or(b','))
        }
    };
    if separator == b' ' {
        return Err(limits::damaged("its separator is a space"));
    }
    let mut grid = Grid::default();
    each_field(text, separator, &mut |Field { row, column, text, ends_row }| {
        // `="007"` keeps Excel from making a number of it.
        let text = text.strip_prefix("=\"").and_then(|it| it.strip_suffix('"')).unwrap_or(text);
        let is_fence = column == 0 && ends_row && text.starts_with("```");
        grid.put(row, column, Cell { text: if is_fence { "" } else { text }, is_number: false })?;
        if ends_row {
            grid.end_row(row, column + 1);
        }
        Ok(())
    })?;
    Ok(grid)
}
