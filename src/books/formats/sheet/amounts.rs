//! A row's amount, with money in positive, from however the sheet signs it.

use super::columns::Columns;
use crate::books::formats::grid::{Cell, GridRow};
use crate::books::formats::mapping::{DecimalMark, Role};
use crate::books::formats::numbers::{WrittenNumber, read_amount};
use crate::books::formats::words::direction;
use crate::books::money::{Cents, MOST};
use crate::kernel::prelude::*;

enum Signing {
    /// By a minus, which may stand for money out or for money in.
    Minus,
    /// By DR or CR. The number is the side of an amount that has neither.
    Suffix(i64),
    /// By its column or by a direction. Each number is the sign that most of that side are written with,
    /// so that one with the other sign is a reversal.
    Sides { out: i64, into: i64 },
}

pub struct Amounts<'a> {
    pub columns: &'a Columns<'a>,
    mark: Option<DecimalMark>,
    signing: Signing,
}

pub fn is_blank(cell: Cell) -> bool {
    matches!(cell.text, "" | "-" | "--" | "–" | "—")
}

impl<'a> Amounts<'a> {
    /// `rows` are the transactions.
    pub fn of(columns: &'a Columns<'a>, mark: Option<DecimalMark>, rows: &[GridRow<'a>]) -> Self {
        let mut amounts = Self { columns, mark, signing: Signing::Minus };
        if columns.get(Role::Amount).is_none() || columns.get(Role::Direction).is_some() {
            let usual = |side: i64| {
                let written = rows.iter().filter_map(|row| amounts.sides(*row).ok()).flatten();
                if written.filter(|it| it.0 == side).map(|it| it.1.signum()).sum::<i64>() < 0 {
                    -1
                } else {
                    1
                }
            };
            amounts.signing = Signing::Sides { out: usual(-1), into: usual(1) };
            return amounts;
        }
        let numbers = rows.iter().filter_map(|row| WrittenNumber::of(columns.cell(*row, Role::Amount)));
        let kinds = distinct(numbers.map(|it| it.side.or(it.has_minus.then_some(0))));
        amounts.signing = match [-1, 0, 1].map(|it| kinds.contains(&Some(it))) {
            [false, _, false] => Signing::Minus,
            [false, false, true] => Signing::Suffix(-1),
            _ => Signing::Suffix(1),
        };
        amounts
    }

    /// Whether only the user, or a balance, can say which way the amounts go.
    pub fn is_by_minus(&self) -> bool {
        matches!(self.signing, Signing::Minus)
    }

    pub fn read(&self, cell: Cell) -> Result<Cents, String> {
        read_amount(cell, self.mark, self.columns.currency)
    }

    /// What is written for each side.
    fn sides(&self, row: GridRow<'a>) -> Result<Vec<(i64, Cents)>, String> {
        let cell = |role| self.columns.cell(row, role);
        if self.columns.get(Role::Amount).is_some() {
            let (amount, word) = (self.read(cell(Role::Amount))?, cell(Role::Direction).text);
            let unknown = || format!("{:?} says neither debit nor credit.", excerpt(word));
            return Ok(vec![(direction(word).or((amount == 0).then_some(1)).ok_or_else(unknown)?, amount)]);
        }
        let filled =
            [(-1, cell(Role::Debit)), (1, cell(Role::Credit))].into_iter().filter(|it| !is_blank(it.1));
        match filled
            .map(|(side, cell)| Ok((side, self.read(cell)?)))
            .collect::<Result<Vec<_>, String>>()?
            .as_slice()
        {
            [] => Err("It has no amount.".into()),
            [(_, out), (_, into)] if *out != 0 && *into != 0 => {
                Err("It has both a debit and a credit.".into())
            }
            sides => Ok(sides.to_vec()),
        }
    }

    pub fn of_row(&self, row: GridRow<'a>) -> Result<Cents, String> {
        let cell = self.columns.cell(row, Role::Amount);
        match self.signing {
            Signing::Suffix(side) if WrittenNumber::of(cell).is_some_and(|it| it.side.is_none()) => {
                Ok(side * self.read(cell)?)
            }
            Signing::Minus | Signing::Suffix(_) => self.read(cell),
            Signing::Sides { out, into } => Ok(self
                .sides(row)?
                .iter()
                .map(|(side, it)| if *side < 0 { -out * it } else { into * it })
                .sum()),
        }
    }

    /// The amount with the fee in that column taken off.
    pub fn less_fee(&self, amount: Cents, fee: Cell) -> Result<Cents, String> {
        let rest = amount - if is_blank(fee) { 0 } else { self.read(fee)?.abs() };
        if rest < -MOST { Err("Its amount is too large.".into()) } else { Ok(rest) }
    }
}
