//! Where a sheet's table begins, and what its columns are called.

use super::headers::Header;
use crate::books::formats::dates::WrittenDate;
use crate::books::formats::grid::{Cell, Grid, GridRow};
use crate::books::formats::limits::MOST_OTHER_ROWS;
use crate::books::formats::mapping::{Mapping, NONE, Role};
use crate::books::formats::numbers::{WrittenNumber, is_unit_of};
use crate::books::formats::statement::{FileColumn, Wanted};
use crate::books::formats::words::key;
use crate::kernel::prelude::*;

const SAMPLES: usize = 3;
/// How many of a row's cells show whether it is the header.
const MOST_NAMED: usize = 64;

pub struct Layout<'a> {
    pub grid: &'a Grid,
    /// The title, and whatever else is above the table.
    pub above: Vec<GridRow<'a>>,
    pub header: Option<GridRow<'a>>,
    /// Whether the header names a date and an amount.
    pub is_known: bool,
    pub rows: Vec<GridRow<'a>>,
    /// By position. A column without a header has an empty one.
    pub headers: Vec<Header>,
    /// What a mapping calls each.
    names: Vec<String>,
}

/// Written as a date, and not just a number that could count days.
pub fn is_date(cell: Cell) -> bool {
    !matches!(WrittenDate::of(cell.text, false), None | Some(WrittenDate::Serial(_)))
}

/// How many roles the row names, if a date and an amount are among them.
fn roles_named(row: GridRow, wanted: &Wanted) -> Option<usize> {
    let headers: Vec<_> =
        row.texts().take(MOST_NAMED).map(|it| (key(it), Header::of(it, wanted.currency))).collect();
    let is_named = |role: Role| {
        let mapped = [wanted.given, wanted.saved].map(|it| it.and_then(|it| it.column(role)));
        let mapped: Vec<_> =
            mapped.into_iter().flatten().filter(|it| it.parse::<u16>().is_err()).map(key).collect();
        headers.iter().any(|(key, header)| header.rank(role).is_some() || mapped.contains(key))
    };
    let is_header = is_named(Role::Date)
        && [Role::Amount, Role::Debit, Role::Credit].into_iter().any(is_named)
        && !row.cells().any(|it| is_date(it.1));
    is_header.then(|| Role::ALL.iter().filter(|it| is_named(**it)).count())
}

/// The header, if there is one, and the first row of data, by what is in the cells alone.
fn by_content(rows: &[GridRow], currency: Currency) -> Option<(Option<usize>, usize)> {
    let is_amount = |cell: Cell| !is_date(cell) && WrittenNumber::amount(cell, currency).is_some();
    let date_column = |row: &GridRow| {
        let serial = || row.cells().find(|it| WrittenDate::of(it.1.text, false).is_some());
        let (column, _) = row.cells().find(|it| is_date(it.1)).or_else(serial)?;
        row.cells().any(|(other, cell)| other != column && is_amount(cell)).then_some(column)
    };
    let columns: Vec<_> = rows.iter().take(2 * MOST_OTHER_ROWS).map(date_column).collect();
    let usual = columns
        .iter()
        .flatten()
        .max_by_key(|it| columns.iter().filter(|other| **other == Some(**it)).count())?;
    let first = columns.iter().position(|it| *it == Some(*usual))?;
    let filled = rows.get(first)?.cells().count();
    let is_like_data = |row: &GridRow| 2 * row.cells().count() > filled && !row.get(*usual).text.is_empty();
    let is_header = |row: &GridRow| !row.cells().any(|(_, cell)| is_date(cell) || is_amount(cell));
    // A row just above may be a transaction with a fault, which must be reported.
    let faulty = rows.get(..first)?.iter().rev().take_while(|it| is_like_data(it) && !is_header(it));
    let first = first - faulty.count();
    Some((first.checked_sub(1).filter(|it| rows.get(*it).is_some_and(is_like_data)), first))
}

impl<'a> Layout<'a> {
    /// `None` if the sheet has nothing like transactions.
    pub fn of(grid: &'a Grid, wanted: &Wanted) -> Option<Self> {
        let mut above = grid.rows();
        let named = above.iter().take(MOST_OTHER_ROWS).enumerate().rev();
        let named =
            named.filter_map(|(index, row)| Some((index, roles_named(*row, wanted)?))).max_by_key(|it| it.1);
        let (header, first) = match named {
            Some((index, _)) => (Some(index), index + 1),
            None => by_content(&above, wanted.currency)?,
        };
        let rows = above.split_off(first);
        let header = header.and_then(|_| above.pop());
        let width = rows.iter().chain(&header).filter_map(|it| it.cells().last()).map(|it| it.0 + 1).max()?;
        let texts: Vec<_> = (0..width).map(|column| header.map_or("", |it| it.get(column).text)).collect();
        let keys: Vec<_> = texts.iter().map(|it| key(it)).collect();
        let name = |(column, (text, key)): (usize, (&&str, &String))| {
            let is_usable =
                !key.is_empty() && key != NONE && key.parse::<u16>().is_err() && length(text) <= 100;
            let is_first = keys.iter().position(|it| it == key) == Some(column);
            if is_usable && is_first { text.to_string() } else { (column + 1).to_string() }
        };
        let names = texts.iter().zip(&keys).enumerate().map(name).collect();
        let headers = texts.iter().map(|it| Header::of(it, wanted.currency)).collect();
        Some(Self { grid, above, header, is_known: named.is_some(), rows, headers, names })
    }

    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    /// By its header, or its position from 1.
    pub fn find(&self, name: &str) -> Option<usize> {
        match name.parse::<usize>() {
            // A column that is empty in this file may lie past the last filled one.
            Ok(position) => {
                position.checked_sub(1).filter(|it| *it < self.names.len().max(self.usual_width()))
            }
            Err(_) => self.names.iter().position(|it| key(it) == key(name)),
        }
    }

    /// The filled cells of a column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'a>> {
        self.rows.iter().map(move |row| row.get(column)).filter(|it| !it.text.is_empty())
    }

    /// How many fields a row of CSV should have.
    pub fn usual_width(&self) -> usize {
        let mut widths: Vec<_> = self.rows.iter().map(|it| it.width).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        let Some(header) = self.header else { return usual };
        // A header may lack a name for a last column of text. A number there is more likely half of an amount.
        let is_text = |cell: Cell| WrittenNumber::of(cell).is_none();
        if self.cells(header.width).all(is_text) { usual.max(header.width) } else { header.width }
    }

    /// The currency that a row above the table states, if it is not this one.
    pub fn foreign_above(&self, currency: Currency) -> Option<String> {
        self.above.iter().take(MOST_OTHER_ROWS).find_map(|row| {
            let mut parts =
                row.texts().flat_map(|it| it.split(':')).map(str::trim).filter(|it| !it.is_empty());
            Header::of(parts.next()?, currency).rank(Role::Currency)?;
            parts.next().filter(|it| is_unit_of(it, currency) == Some(false)).map(Into::into)
        })
    }

    pub fn columns(&self) -> Vec<FileColumn> {
        let column = |(index, name): (usize, &String)| {
            let samples: Vec<_> = self.cells(index).take(SAMPLES).map(|it| excerpt(it.text)).collect();
            let is_there = !samples.is_empty() || name.parse::<u16>().is_err();
            is_there.then(|| FileColumn { name: name.clone(), samples })
        };
        self.names.iter().enumerate().filter_map(column).collect()
    }

    /// Whether an earlier file's mapping suits this one: its columns are here, and hold what they did.
    pub fn fits(&self, saved: &Mapping, currency: Currency) -> bool {
        let holds = |role: Role, name: &str| {
            let Some(column) = self.find(name) else { return name == NONE };
            let mostly = |test: &dyn Fn(Cell) -> bool| {
                self.cells(column).take(50).map(|it| if test(it) { 1 } else { -1 }).sum::<i32>() >= 0
            };
            match role {
                _ if name.parse::<u16>().is_err() => true,
                _ if self.name(column) != name && self.is_known => false,
                Role::Date => mostly(&|it| WrittenDate::of(it.text, false).is_some()),
                Role::Amount | Role::Debit | Role::Credit | Role::Balance => {
                    mostly(&|it| WrittenNumber::amount(it, currency).is_some())
                }
                _ => true,
            }
        };
        let is_of_tagged_file = saved.date.is_none() && saved.account.is_some();
        !is_of_tagged_file
            && Role::ALL.iter().all(|role| saved.column(*role).is_none_or(|name| holds(*role, name)))
    }
}
