//! Tells a sheet's transactions from the rows around them.

use super::amounts::is_blank;
use super::columns::Columns;
use crate::books::formats::dates::WrittenDate;
use crate::books::formats::grid::{Cell, GridRow, OVERFLOW};
use crate::books::formats::mapping::Role;
use crate::books::formats::numbers::{WrittenNumber, is_unit_of, other_currency};
use crate::books::formats::statement::Reading;
use crate::books::formats::words::{BALANCE, CLOSING, NEVER_BOOKED, OPENING, PENDING, TOTAL, key};
use crate::kernel::prelude::*;

pub const MONEY: [Role; 3] = [Role::Amount, Role::Debit, Role::Credit];

#[derive(PartialEq)]
pub enum Kind {
    Transaction,
    Opening,
    Closing,
    /// In this currency.
    Foreign(String),
    Other(Reading),
}

pub fn is_sum(key: &str) -> bool {
    TOTAL.begin(key) || BALANCE.begin(key)
}

/// Whether one of the texts says that the row states a balance.
pub fn stated_balance<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Kind> {
    let mut keys = texts.filter(|it| it.starts_with(|it: char| !it.is_numeric())).map(key);
    keys.find_map(|key| {
        // "Opening balance transfer" is a transaction, and "Opening balance as of 1 May" is not.
        let words = key.split(' ').take_while(|it| !it.starts_with(char::is_numeric));
        let words =
            words.take_while(|it| !matches!(*it, "as" | "on" | "at" | "am" | "per" | "au" | "al" | "vom"));
        let phrase = words.collect::<Vec<_>>().join(" ");
        OPENING.has(&phrase).then_some(Kind::Opening).or(CLOSING.has(&phrase).then_some(Kind::Closing))
    })
}

impl<'a> Columns<'a> {
    pub fn texts(&self, row: GridRow<'a>) -> [&'a str; 3] {
        [Role::Payee, Role::Description, Role::Memo].map(|role| self.cell(row, role).text)
    }

    /// The cells that may hold its amount.
    pub fn money(&self, row: GridRow<'a>) -> impl Iterator<Item = Cell<'a>> {
        MONEY.map(|role| self.cell(row, role)).into_iter().filter(|it| !is_blank(*it))
    }

    /// `width` is how many fields a row should have.
    pub fn kind_of(&self, row: GridRow<'a>, width: usize) -> Kind {
        let skipped = |why: &str| Kind::Other(Reading::Skipped(why.into()));
        let (date, status) = (self.cell(row, Role::Date).text, key(self.cell(row, Role::Status).text));
        let is_dated = WrittenDate::of(date, false).is_some();
        let stated =
            if is_dated { stated_balance(self.texts(row).into_iter()) } else { stated_balance(row.texts()) };
        if let Some(kind) = stated {
            return kind;
        }
        if PENDING.has(&status) || !is_dated && PENDING.has(&key(date)) {
            return Kind::Other(Reading::pending());
        }
        if NEVER_BOOKED.has(&status) {
            return skipped(&format!("Its status is {status}."));
        }
        let has_figure = self.money(row).any(|it| it.text.contains(char::is_numeric));
        // A shop may be called Total, so in a description that word must stand alone.
        let is_total = |(column, cell): (usize, Cell)| match key(cell.text) {
            key if Some(column) == self.get(Role::Date) || !has_figure => is_sum(&key),
            key => date.is_empty() && (TOTAL.has(&key) || is_sum(&key) && self.is_last(row)),
        };
        match () {
            () if !is_dated && row.cells().any(is_total) => skipped("It is a total."),
            () if !is_dated && !has_figure => skipped("It has neither a date nor an amount."),
            () if row.overflows(width) => Kind::Other(Reading::Failed(OVERFLOW.into())),
            () => self.foreign_unit(row).map_or(Kind::Transaction, Kind::Foreign),
        }
    }

    fn is_last(&self, row: GridRow) -> bool {
        self.layout.rows.iter().rev().take(5).any(|it| it.number == row.number)
    }

    fn foreign_unit(&self, row: GridRow<'a>) -> Option<String> {
        let stated = self.cell(row, Role::Currency).text;
        let beside = self.money(row).filter_map(WrittenNumber::of).find(|it| it.is_foreign(self.currency));
        let is_foreign = !stated.is_empty() && is_unit_of(stated, self.currency) == Some(false);
        is_foreign.then(|| stated.into()).or(beside.map(|it| it.unit))
    }
}

impl Kind {
    /// What becomes of a row that is no transaction.
    pub fn reading(&self, currency: Currency) -> Option<Reading> {
        Some(match self {
            Self::Transaction => return None,
            Self::Opening | Self::Closing => Reading::Skipped("It states a balance.".into()),
            Self::Foreign(unit) => Reading::Failed(format!("It is {}", other_currency(unit, currency))),
            Self::Other(reading) => reading.clone(),
        })
    }
}
