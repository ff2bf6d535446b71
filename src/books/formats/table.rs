//! Any CSV or xlsx file as rows of named cells.

use super::content::{Content, unsupported};
pub use super::grid::Cell;
use super::grid::{Grid, GridRow, OVERFLOW};
use super::limits::{MOST_OTHER_ROWS, MOST_ROWS, too_many_rows};
use super::question::{Choice, Doubt};
use super::words::{TOTAL, key};
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

/// A column that is looked for. Case, accents, spaces and punctuation do not count in a header.
#[derive(Clone, Copy)]
pub struct Heading {
    pub name: &'static str,
    /// What else it may be called, in small letters with `|` between, best first.
    pub others: &'static str,
    pub is_required: bool,
}

impl Heading {
    pub const fn required(name: &'static str, others: &'static str) -> Self {
        Self { name, others, is_required: true }
    }

    pub const fn optional(name: &'static str, others: &'static str) -> Self {
        Self { name, others, is_required: false }
    }

    fn column_in(&self, keys: &[(usize, String)]) -> Option<usize> {
        let names = format!("{}|{}", key(self.name), self.others).replace(' ', "");
        let rank = |key: &str| names.split('|').position(|it| it == key);
        keys.iter()
            .filter(|it| !it.1.is_empty())
            .filter_map(|(column, key)| Some((rank(key)?, *column)))
            .min()
            .map(|it| it.1)
    }
}

/// Which of the sheets that have a table is wanted.
pub(super) fn wanted_sheet(names: &[&str], given: Option<&str>, saved: Option<&str>) -> Result<usize, Doubt> {
    let found = given.or(saved).and_then(|name| names.iter().position(|it| fold(it.trim()) == fold(name)));
    let message = match (given, found) {
        (_, Some(found)) => return Ok(found),
        (Some(given), _) if names.iter().any(|it| !it.is_empty()) => {
            format!("The workbook has no sheet {given:?} with rows to import.")
        }
        _ if names.len() <= 1 => return Ok(0),
        _ => "The workbook has several sheets with rows to import, and one is read at a time.".into(),
    };
    Err(Doubt { field: "sheet", message, choices: names.iter().map(|it| Choice::new(*it, *it)).collect() })
}

struct Header {
    index: usize,
    columns: Vec<(&'static str, usize)>,
}

impl Header {
    /// The row that has most of the headings.
    fn of(grid: &Grid, headings: &[Heading]) -> Option<Self> {
        let header = |(index, row): (usize, &GridRow)| {
            let keys: Vec<_> =
                row.cells().map(|(column, cell)| (column, key(cell.text).replace(' ', ""))).collect();
            Self {
                index,
                columns: headings.iter().filter_map(|it| Some((it.name, it.column_in(&keys)?))).collect(),
            }
        };
        grid.rows()
            .iter()
            .take(MOST_OTHER_ROWS)
            .enumerate()
            .rev()
            .map(header)
            .max_by_key(|it| it.columns.len())
    }

    fn lacks(&self, headings: &[Heading]) -> Option<&'static str> {
        let required = headings.iter().filter(|it| it.is_required);
        required.map(|it| it.name).find(|name| self.columns.iter().all(|it| it.0 != *name))
    }
}

pub struct NamedRows {
    grid: Grid,
    header: Header,
}

impl NamedRows {
    /// `sheet` is the tool's argument of that name, which is needed if several sheets have the headings.
    pub fn read(bytes: &[u8], currency: Currency, headings: &[Heading], sheet: Option<&str>) -> Result<Self> {
        let Content::Sheets(_, grids) = Content::of(bytes, currency)? else {
            return Err(unsupported("XML or OFX").fix("Give a CSV or xlsx file here."));
        };
        let tables =
            grids.into_iter().filter_map(|grid| Some(Self { header: Header::of(&grid, headings)?, grid }));
        let (whole, partial): (Vec<_>, Vec<_>) = tables.partition(|it| it.header.lacks(headings).is_none());
        let names: Vec<_> = whole.iter().map(|it| it.grid.name.as_str()).collect();
        let chosen = wanted_sheet(&names, sheet, None).map_err(Doubt::about_argument)?;
        let Some(table) = whole.into_iter().nth(chosen) else {
            let nearest = partial.iter().max_by_key(|it| it.header.columns.len());
            let lacking = nearest.and_then(|it| it.header.lacks(headings));
            let all: Vec<_> = headings.iter().map(|it| it.name).collect();
            let message =
                lacking.map_or("The file is empty.".into(), |it| format!("The file has no column `{it}`."));
            let fix =
                format!("Begin the table with a row of headers. Its columns may be: {}.", all.join(", "));
            return Err(Reason::MissingRequiredField.error(message).fix(fix));
        };
        match table.rows().len() {
            0 => Err(Error::invalid("The file has no rows below its header.")
                .fix("Add the rows, and send it again.")),
            count if count > MOST_ROWS => Err(too_many_rows()),
            _ => Ok(table),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.header.columns.iter().any(|it| it.0 == name)
    }

    /// Whether its serial dates count from 1904.
    pub fn is_1904(&self) -> bool {
        self.grid.is_1904
    }

    /// The headers that are not among the headings.
    pub fn ignored(&self) -> Vec<String> {
        let header = self.grid.rows().into_iter().nth(self.header.index);
        let cells = header.into_iter().flat_map(GridRow::cells);
        cells
            .filter(|(column, _)| self.header.columns.iter().all(|it| it.1 != *column))
            .map(|it| excerpt(it.1.text))
            .collect()
    }

    /// Without empty rows, and without the header where it is repeated.
    pub fn rows(&self) -> Vec<NamedRow<'_>> {
        let mut rows = self.grid.rows().into_iter().skip(self.header.index);
        let Some(header) = rows.next() else { return Vec::new() };
        let named = |row| NamedRow { row, columns: &self.header.columns, width: header.width };
        rows.filter(|row| !row.texts().eq(header.texts())).map(named).collect()
    }
}

#[derive(Clone, Copy)]
pub struct NamedRow<'a> {
    row: GridRow<'a>,
    columns: &'a [(&'static str, usize)],
    width: usize,
}

impl<'a> NamedRow<'a> {
    /// As a spreadsheet shows it.
    pub fn number(self) -> u32 {
        self.row.number
    }

    /// By a heading's name. It is empty if the file has no such column.
    pub fn cell(self, name: &str) -> Cell<'a> {
        self.columns.iter().find(|it| it.0 == name).map(|it| self.row.get(it.1)).unwrap_or_default()
    }

    /// `None` if the cell is empty. The apostrophe that keeps a spreadsheet from running a text is taken off.
    pub fn text(self, name: &str) -> Option<&'a str> {
        let text = self.cell(name).text;
        let unguarded = text.strip_prefix('\'').filter(|it| it.starts_with(['=', '+', '-', '@']));
        Some(unguarded.unwrap_or(text)).filter(|it| !it.is_empty())
    }

    /// Why its cells cannot be trusted to be in their columns.
    pub fn fault(self) -> Option<&'static str> {
        self.row.overflows(self.width).then_some(OVERFLOW)
    }

    /// Whether it says "Total", and has nothing else but figures.
    pub fn is_total(self) -> bool {
        let mut words = self.row.texts().filter(|it| it.contains(char::is_alphabetic));
        words.next().is_some_and(|it| TOTAL.has(&key(it))) && words.next().is_none()
    }
}
