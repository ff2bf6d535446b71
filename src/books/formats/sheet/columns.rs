//! Which column is for what: as it is mapped, else by its header, else by what is in it.

use std::collections::HashSet;

use super::layout::{Layout, is_date};
use super::rows::MONEY;
use crate::books::formats::dates::WrittenDate;
use crate::books::formats::grid::{Cell, GridRow};
use crate::books::formats::mapping::{DecimalMark, Mapping, NONE, Role};
use crate::books::formats::numbers::{WrittenNumber, is_unit_of, read_amount};
use crate::books::formats::question::{Choice, Doubt};
use crate::books::formats::statement::FileColumn;
use crate::books::formats::words::direction;
use crate::kernel::prelude::*;

/// How many rows show what a column holds.
const SAMPLED: usize = 200;

pub struct Columns<'a> {
    pub layout: &'a Layout<'a>,
    pub currency: Currency,
    /// With `None` for a role that is to have no column.
    chosen: Vec<(Role, Option<usize>)>,
}

impl<'a> Columns<'a> {
    pub fn new(layout: &'a Layout<'a>, currency: Currency) -> Self {
        Self { layout, currency, chosen: Vec::new() }
    }

    pub fn get(&self, role: Role) -> Option<usize> {
        self.chosen.iter().find(|it| it.0 == role)?.1
    }

    pub fn cell(&self, row: GridRow<'a>, role: Role) -> Cell<'a> {
        self.get(role).map(|column| row.get(column)).unwrap_or_default()
    }

    pub fn is_settled(&self, role: Role) -> bool {
        self.chosen.iter().any(|it| it.0 == role)
    }

    pub fn set(&mut self, role: Role, column: Option<usize>) {
        self.chosen.retain(|it| it.0 != role);
        self.chosen.push((role, column));
    }

    /// Whether the role may still be given a column. An amount excludes debit and credit, and they it.
    fn is_open(&self, role: Role) -> bool {
        let rivals: &[Role] = match role {
            Role::Amount => &[Role::Debit, Role::Credit],
            Role::Debit | Role::Credit => &[Role::Amount],
            _ => &[],
        };
        !self.is_settled(role) && rivals.iter().all(|it| self.get(*it).is_none())
    }

    fn free(&self) -> Vec<usize> {
        (0..self.layout.headers.len())
            .filter(|column| self.chosen.iter().all(|it| it.1 != Some(*column)))
            .collect()
    }

    pub fn note_in(&self, mapping: &mut Mapping) {
        for (role, column) in &self.chosen {
            let position = column.map(|it| (it + 1).to_string());
            let name = column.map(|it| self.layout.name(it)).filter(|it| !it.is_empty());
            mapping.set(*role, name.or(position.as_deref()).unwrap_or(NONE));
        }
    }

    fn doubt(&self, role: Role, message: String) -> Doubt {
        let choice =
            |it: FileColumn| Choice::new(&it.name, format!("{}: {}", it.name, it.samples.join(", ")));
        Doubt {
            field: role.as_str(),
            message,
            choices: self.layout.columns().into_iter().map(choice).collect(),
        }
    }

    pub fn take_given(&mut self, given: &Mapping) -> Result<(), Doubt> {
        for (role, name) in Role::ALL.iter().filter_map(|role| Some((*role, given.column(*role)?))) {
            let column = self.layout.find(name);
            let problem = match column {
                None if !name.eq_ignore_ascii_case(NONE) => format!("The file has no column {name:?}."),
                Some(_) if !self.is_open(role) => "Map either `amount`, or `debit` and `credit`.".into(),
                Some(_) if MONEY.contains(&role) && self.chosen.iter().any(|it| it.1 == column) => {
                    format!("The column {name:?} is mapped twice.")
                }
                _ => {
                    self.set(role, column);
                    continue;
                }
            };
            return Err(self.doubt(role, problem));
        }
        Ok(())
    }

    pub fn take_saved(&mut self, saved: &Mapping) {
        for (role, name) in Role::ALL.iter().filter_map(|role| Some((*role, saved.column(*role)?))) {
            let column = self.layout.find(name);
            // One file's broken balances are no reason to leave the next unchecked.
            let is_kept = column.map_or(role != Role::Balance, |it| self.free().contains(&it));
            if self.is_open(role) && is_kept {
                self.set(role, column);
            }
        }
    }

    /// The free column whose header suits the role best.
    pub fn headed(&self, role: Role) -> Option<usize> {
        let suits = |column: usize| {
            let header = self.layout.headers.get(column)?;
            let (is_foreign, rank) = header.rank(role)?;
            let mut cells = self.layout.cells(column).take(SAMPLED).peekable();
            let is_empty = cells.peek().is_none() && role != Role::Debit && role != Role::Credit;
            let is_apt = match role {
                // "Valuta" is a currency in some countries, and a date in others.
                Role::Currency => cells.any(|it| is_unit_of(it.text, self.currency).is_some()),
                // Net of a fee is what reached the account, and net of tax is not.
                Role::Amount if header.is_net() => {
                    self.layout.headers.iter().any(|it| it.rank(Role::Fee).is_some())
                }
                _ => true,
            };
            is_apt.then_some((is_empty, is_foreign, rank, column))
        };
        self.free().into_iter().filter_map(suits).min().map(|it| it.3)
    }

    pub fn infer(&mut self) -> Result<(), Doubt> {
        // A file with all three often leaves the amount unsigned.
        let sides = [Role::Debit, Role::Credit].map(|role| self.headed(role).filter(|_| self.is_open(role)));
        if let [Some(debit), Some(credit)] = sides {
            self.chosen.extend([(Role::Debit, Some(debit)), (Role::Credit, Some(credit))]);
        }
        for role in Role::ALL.iter().copied().filter(|it| !matches!(it, Role::Direction | Role::Fee)) {
            if let Some(column) = self.headed(role).filter(|_| self.is_open(role)) {
                self.set(role, Some(column));
            }
        }
        if self.get(Role::Date).is_none() {
            self.infer_date()?;
        }
        if MONEY.iter().all(|it| self.get(*it).is_none()) {
            self.infer_amount()?;
        }
        for (side, other) in [(Role::Debit, Role::Credit), (Role::Credit, Role::Debit)] {
            if self.get(side).is_some() && !self.is_settled(other) {
                let message = format!(
                    "The file has a column for `{}`. Which is for `{}`?",
                    side.as_str(),
                    other.as_str()
                );
                let mut doubt = self.doubt(other, message);
                doubt.choices.push(Choice::new(NONE, "There is none"));
                return Err(doubt);
            }
        }
        if let (Some(amount), false) = (self.get(Role::Amount), self.is_settled(Role::Direction)) {
            let found = self.free().into_iter().find(|it| self.tells_direction(*it, amount));
            self.chosen.extend(found.map(|column| (Role::Direction, Some(column))));
        }
        match (self.is_settled(Role::Description), self.get(Role::Payee)) {
            (true, _) => {}
            (_, None) => self.infer_description(),
            // Beside a name, it is what the payer wrote, such as an invoice's number.
            (_, Some(_)) => {
                let found = self.layout.find("reference").filter(|it| self.free().contains(it));
                self.chosen.extend(found.map(|column| (Role::Description, Some(column))));
            }
        }
        Ok(())
    }

    /// Of the first rows, those with a date.
    fn sample(&self) -> Vec<GridRow<'a>> {
        let is_dated = |row: &GridRow<'a>| match self.get(Role::Date) {
            Some(column) => WrittenDate::of(row.get(column).text, false).is_some(),
            None => row.cells().any(|it| WrittenDate::of(it.1.text, false).is_some()),
        };
        self.layout.rows.iter().copied().take(SAMPLED).filter(is_dated).collect()
    }

    fn infer_date(&mut self) -> Result<(), Doubt> {
        let sample = self.sample();
        let holding = |test: &dyn Fn(Cell) -> bool| -> Vec<usize> {
            let holds = |column: &usize| {
                2 * sample.iter().filter(|row| test(row.get(*column))).count() > sample.len()
            };
            self.free().into_iter().filter(holds).collect()
        };
        // Columns that say the same leave nothing to choose.
        let mut found = holding(&is_date);
        found.dedup_by(|a, b| self.layout.rows.iter().all(|row| row.get(*a) == row.get(*b)));
        match found.as_slice() {
            [only] => self.set(Role::Date, Some(*only)),
            _ => {
                return Err(
                    self.doubt(Role::Date, "Which column has the date cannot be told from the file.".into())
                );
            }
        }
        Ok(())
    }

    fn infer_amount(&mut self) -> Result<(), Doubt> {
        let sample = self.sample();
        let filled =
            |column: usize| sample.iter().map(move |row| row.get(column)).filter(|it| !it.text.is_empty());
        let is_numeric = |column: &usize| {
            let is_amount = |it: &Cell| !is_date(*it) && WrittenNumber::amount(*it, self.currency).is_some();
            2 * filled(*column).filter(is_amount).count() > filled(*column).count()
        };
        // Such as the numbers of cheques, or of the account.
        let is_label = |column: &usize| {
            let lengths = distinct(filled(*column).map(|it| it.text.len()));
            filled(*column).all(|it| it.text.bytes().all(|byte| byte.is_ascii_digit()))
                && matches!(lengths.as_slice(), [length] if *length >= 3)
        };
        let is_full = |column: usize| 10 * filled(column).count() >= 9 * sample.len();
        let numeric: Vec<_> = self.free().into_iter().filter(is_numeric).collect();
        let unlabelled: Vec<_> = numeric.iter().copied().filter(|it| !is_label(it)).collect();
        let is_signed = |column: usize| filled(column).filter_map(WrittenNumber::of).any(|it| it.has_minus);
        let pairs = numeric.iter().take(8).flat_map(|a| numeric.iter().take(8).map(move |b| (*a, *b)));
        let proven: Vec<_> =
            pairs.filter(|(a, b)| a != b && self.is_running_total(&sample, *a, *b)).collect();
        match (proven.as_slice(), unlabelled.as_slice()) {
            ([(amount, balance)], _) if self.is_open(Role::Amount) => {
                self.set(Role::Amount, Some(*amount));
                self.chosen
                    .extend((!self.is_settled(Role::Balance)).then_some((Role::Balance, Some(*balance))));
            }
            (_, [only])
                if is_full(*only)
                    && (numeric.len() == 1 || is_signed(*only))
                    && self.is_open(Role::Amount) =>
            {
                self.set(Role::Amount, Some(*only));
            }
            _ => {
                let message = "Which column has the amount cannot be told from the file. If money out and money in \
                               have a column each, map `debit` and `credit` instead.";
                return Err(self.doubt(Role::Amount, message.into()));
            }
        }
        Ok(())
    }

    /// Whether each change in the one column is the other's amount, from the top or from the bottom.
    fn is_running_total(&self, sample: &[GridRow], amount: usize, balance: usize) -> bool {
        DecimalMark::ALL.iter().any(|mark| {
            let read = |row: &GridRow, column| read_amount(row.get(column), Some(*mark), self.currency).ok();
            let pairs: Vec<_> =
                sample.iter().filter_map(|row| read(row, amount).zip(read(row, balance))).collect();
            let steps = || pairs.iter().zip(pairs.iter().skip(1));
            pairs.len() > 1
                && pairs.len() + 2 >= sample.len()
                && (steps().all(|(a, b)| (b.1 - a.1).abs() == b.0.abs())
                    || steps().all(|(a, b)| (b.1 - a.1).abs() == a.0.abs()))
        })
    }

    fn tells_direction(&self, column: usize, amount: usize) -> bool {
        let is_headed = self.layout.headers.get(column).is_some_and(|it| it.rank(Role::Direction).is_some());
        if self.layout.cells(column).take(SAMPLED).all(|it| direction(it.text).is_none()) {
            return false;
        }
        let amounts =
            self.layout.rows.iter().filter_map(|row| Some((row, WrittenNumber::of(row.get(amount))?)));
        let (mut outs, mut ins, mut others, mut is_signed) = (0, 0, 0, false);
        for (row, number) in amounts.filter(|(row, _)| !row.get(column).text.is_empty()) {
            is_signed |= number.has_minus;
            match direction(row.get(column).text) {
                Some(-1) => outs += 1,
                Some(_) => ins += 1,
                None => others += 1,
            }
        }
        let has_both = outs > 0 && ins > 0;
        if is_signed { has_both && others == 0 } else { (has_both || is_headed) && outs + ins > others }
    }

    /// The column with the most to say.
    fn infer_description(&mut self) {
        let sample = self.sample();
        let letters = |column: usize| {
            let texts: HashSet<_> = sample
                .iter()
                .map(|row| row.get(column))
                .filter(|it| !is_date(*it))
                .map(|it| it.text)
                .collect();
            texts.iter().map(|it| it.chars().filter(|it| it.is_alphabetic()).count()).sum::<usize>()
        };
        let best = self.free().into_iter().rev().map(|it| (letters(it), it)).max_by_key(|it| it.0);
        self.chosen.extend(best.filter(|it| it.0 > 0).map(|it| (Role::Description, Some(it.1))));
    }
}
