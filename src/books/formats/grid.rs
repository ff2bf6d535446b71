//! The filled cells of a sheet, packed so that memory follows what is in them.

use super::limits::{
    self, MOST_CELLS, MOST_COLUMNS, MOST_OTHER_ROWS, MOST_ROWS, MOST_ROWS_IN_ALL, MOST_TEXT_BYTES,
};
use crate::kernel::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell<'a> {
    /// Trimmed. A workbook's date is YYYY-MM-DD.
    pub text: &'a str,
    /// A workbook holds it as a number, so its decimal mark is a point and it may be rounded.
    pub is_number: bool,
}

struct Packed {
    end: u32,
    column: u8,
    is_number: bool,
}

struct Extent {
    number: u32,
    first: usize,
    width: usize,
}

#[derive(Default)]
pub struct Grid {
    /// Empty for CSV.
    pub name: String,
    /// Whether its serial dates count from 1904.
    pub is_1904: bool,
    text: String,
    cells: Vec<Packed>,
    rows: Vec<Extent>,
    /// The rows, the cells and the bytes of the file's earlier sheets.
    taken: (usize, usize, usize),
}

/// A large text grows once more, to the limit, since each move holds two copies of it.
pub fn append(all: &mut String, text: &str) -> Result<()> {
    if all.len() + text.len() > MOST_TEXT_BYTES {
        return Err(limits::too_much_text());
    }
    if all.len() + text.len() > all.capacity().max(MOST_TEXT_BYTES / 4) {
        all.reserve_exact(MOST_TEXT_BYTES - all.len());
    }
    all.push_str(text);
    Ok(())
}

impl Grid {
    pub fn after(earlier: Option<&Self>, name: String, is_1904: bool) -> Self {
        Self { name, is_1904, taken: earlier.map(Self::size).unwrap_or_default(), ..Self::default() }
    }

    fn size(&self) -> (usize, usize, usize) {
        (self.taken.0 + self.rows.len(), self.taken.1 + self.cells.len(), self.taken.2 + self.text.len())
    }

    /// Cells come row by row, from the left.
    pub fn put(&mut self, number: u32, column: usize, Cell { text, is_number }: Cell) -> Result<()> {
        let text = text.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\0' | '\u{feff}'));
        if text.is_empty() {
            return Ok(());
        }
        let too_wide = |_| limits::exceeded(format_args!("{MOST_COLUMNS} columns"));
        let column = u8::try_from(column).map_err(too_wide)?;
        let last = self.rows.last().zip(self.cells.last()).map(|(row, cell)| (row.number, cell.column));
        if last >= Some((number, column)) {
            return Err(limits::damaged(format_args!("the cells of row {number} are out of order")));
        }
        if last.is_none_or(|(last, _)| last != number) {
            self.rows.push(Extent { number, first: self.cells.len(), width: 0 });
        }
        match self.size() {
            _ if self.rows.len() > MOST_ROWS + MOST_OTHER_ROWS => return Err(limits::too_many_rows()),
            (rows, ..) if rows > MOST_ROWS_IN_ALL => {
                return Err(limits::exceeded("100,000 rows in all its sheets"));
            }
            (_, MOST_CELLS.., _) => return Err(limits::too_many_cells()),
            (.., bytes) if bytes + text.len() > MOST_TEXT_BYTES => return Err(limits::too_much_text()),
            _ => append(&mut self.text, text)?,
        }
        self.cells.push(Packed { end: self.text.len() as u32, column, is_number });
        Ok(())
    }

    /// Notes how many fields a row of CSV had, with its empty ones.
    pub fn end_row(&mut self, number: u32, width: usize) {
        if let Some(row) = self.rows.last_mut().filter(|row| row.number == number) {
            row.width = width;
        }
    }

    /// Those with something in them.
    pub fn rows(&self) -> Vec<GridRow<'_>> {
        let ends = self.rows.iter().skip(1).map(|next| next.first).chain([self.cells.len()]);
        let rows = self.rows.iter().zip(ends);
        rows.map(|(&Extent { number, first, width }, end)| GridRow { grid: self, number, width, first, end })
            .collect()
    }

    fn cell(&self, index: usize) -> Option<(usize, Cell<'_>)> {
        let packed = self.cells.get(index)?;
        let start = index.checked_sub(1).and_then(|before| self.cells.get(before)).map_or(0, |it| it.end);
        let text = self.text.get(start as usize..packed.end as usize)?;
        Some((packed.column.into(), Cell { text, is_number: packed.is_number }))
    }
}

#[derive(Clone, Copy)]
pub struct GridRow<'a> {
    grid: &'a Grid,
    /// As a spreadsheet shows it.
    pub number: u32,
    /// 0 in a workbook, whose cells cannot slip sideways.
    pub width: usize,
    first: usize,
    end: usize,
}

impl<'a> GridRow<'a> {
    /// The filled ones, each with its column.
    pub fn cells(self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        (self.first..self.end).filter_map(move |index| self.grid.cell(index))
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.cells().map(|(_, cell)| cell.text)
    }

    pub fn get(self, column: usize) -> Cell<'a> {
        let cells = self.grid.cells.get(self.first..self.end).unwrap_or_default();
        let found = cells.binary_search_by_key(&column, |it| it.column.into()).ok();
        found.and_then(|index| self.grid.cell(self.first + index)).map(|it| it.1).unwrap_or_default()
    }

    /// Whether it has a cell past the last of `width` fields.
    pub fn overflows(self, width: usize) -> bool {
        self.width > width && self.cells().any(|(column, _)| column >= width)
    }
}

pub const OVERFLOW: &str =
    "It has more cells than there are columns. Put quotes around any cell that has the separator in it.";
