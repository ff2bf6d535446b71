//! A titled table, and the formats that it is written in. It knows nothing of accounting.

pub mod csv;
mod html;
mod pdf;
mod xlsx;

use crate::books::money::Cents;
use crate::books::prelude::Reason;
use crate::kernel::files::MOST_BYTES;
use crate::kernel::prelude::*;

named_enum! {
    pub enum Format { Pdf = "pdf", Xlsx = "xlsx", Csv = "csv", Html = "html" }
}

impl Format {
    pub fn words(self) -> &'static str {
        match self {
            Self::Pdf => "PDF",
            Self::Xlsx => "Excel",
            Self::Csv => "CSV",
            Self::Html => "HTML",
        }
    }

    /// Its media type, and how its file's name ends.
    pub fn kind(self) -> (&'static str, &'static str) {
        match self {
            Self::Pdf => ("application/pdf", ".pdf"),
            Self::Xlsx => ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx"),
            Self::Csv => ("text/csv; charset=utf-8", ".csv"),
            Self::Html => ("text/html; charset=utf-8", ".html"),
        }
    }
}

pub struct Sheet {
    pub title: String,
    /// Lines under the title, such as whose figures these are. CSV has only the table.
    pub notes: Vec<String>,
    pub currency: Currency,
    pub heads: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub style: Style,
    /// It may have fewer than there are heads.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    /// Its one cell spans the table.
    Heading,
    Subtotal,
    Total,
}

impl Style {
    /// The class of its row in HTML.
    pub fn class(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Heading => Some("heading"),
            Self::Subtotal => Some("subtotal"),
            Self::Total => Some("total"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Text(String),
    Money(Cents),
    Count(i64),
    Day(Day),
}

impl Cell {
    /// Nought is left blank, as on paper.
    pub fn money_if_any(amount: Cents) -> Self {
        if amount == 0 { Self::Empty } else { Self::Money(amount) }
    }

    /// As a person reads it.
    fn shown(&self, currency: Currency) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Money(amount) => currency.grouped(*amount),
            Self::Count(count) => count.to_string(),
            Self::Day(day) => day.to_string(),
        }
    }

    fn is_figure(&self) -> bool {
        matches!(self, Self::Money(_) | Self::Count(_))
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Day> for Cell {
    fn from(day: Day) -> Self {
        Self::Day(day)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Sheet {
    pub fn new(title: impl Into<String>, currency: Currency, heads: &[&str]) -> Self {
        let heads = heads.iter().map(|head| (*head).into()).collect();
        Self { title: title.into(), notes: Vec::new(), currency, heads, rows: Vec::new() }
    }

    pub fn push(&mut self, style: Style, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(Row { style, cells: cells.into_iter().collect() });
    }

    /// The cells under one head, without the headings that span it.
    fn column(&self, index: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter(|row| row.style != Style::Heading).filter_map(move |row| row.cells.get(index))
    }

    /// For each head, whether it stands over figures, and so to the right.
    fn figure_columns(&self) -> Vec<bool> {
        (0..self.heads.len()).map(|index| self.column(index).any(Cell::is_figure)).collect()
    }
}

impl Row {
    /// One for each of so many heads.
    fn padded(&self, count: usize) -> impl Iterator<Item = &Cell> {
        (0..count).map(|index| self.cells.get(index).unwrap_or(&Cell::Empty))
    }
}

pub fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes > MOST_BYTES {
        return Err(Reason::ValidationError
            .error(format!("{name} would be larger than the {} MB that a file may be.", MOST_BYTES >> 20))
            .fix("Ask for a shorter range, or for xlsx, which is compressed."));
    }
    Ok(())
}

pub fn render(sheet: &Sheet, format: Format) -> Result<Vec<u8>> {
    render_all(&sheet.title, std::slice::from_ref(sheet), format)
}

/// One file, in which each sheet starts a page or has a tab.
pub fn render_all(title: &str, sheets: &[Sheet], format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Pdf => pdf::render(title, sheets),
        Format::Xlsx => xlsx::render(sheets),
        Format::Csv => csv::render(sheets),
        Format::Html => html::render(title, sheets),
    }
}
