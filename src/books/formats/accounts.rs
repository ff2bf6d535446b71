//! The statements in a file, and which account's are wanted.

use std::collections::BTreeSet;

use super::limits::{self, MOST_ROWS};
use super::mapping::{Mapping, Sign};
use super::numbers::is_unit_of;
use super::question::{Choice, Doubt};
use super::statement::{
    Balance, Format, Reading, Row, Statement, Wanted, in_other_currency, is_newest_first, sort_by_date,
};
use super::words::key;
use crate::kernel::prelude::*;

const MOST_STATEMENTS: usize = 5000;
const MOST_CHOICES: usize = 100;

/// One statement of one account.
#[derive(Default)]
pub struct Part {
    pub account: String,
    pub currency: Option<String>,
    pub rows: Vec<Row>,
    pub closing: Option<Balance>,
    /// It counts only if this account is the one wanted.
    pub refusal: Option<Error>,
}

#[derive(Default)]
pub struct Parts {
    pub ended: Vec<Part>,
    pub open: Part,
    rows: usize,
}

/// Which of the accounts that a file names is wanted. `None` if it names none.
pub fn wanted_account<'a>(named: BTreeSet<&'a str>, wanted: &Wanted) -> Result<Option<&'a str>, Doubt> {
    let find = |account: &str| {
        let plain = |text: &str| key(text).replace(' ', "");
        named.get(account).or_else(|| named.iter().find(|it| plain(it) == plain(account))).copied()
    };
    let [given, saved] = [wanted.given, wanted.saved].map(|it| it.and_then(|it| it.account.as_deref()));
    let message = match (given, given.or(saved).and_then(find)) {
        (_, Some(found)) => return Ok(Some(found)),
        (Some(given), _) if !named.is_empty() => format!("The file has no account {given:?}."),
        _ if named.len() <= 1 => return Ok(named.first().copied()),
        _ => format!("The file has {} accounts, and one is imported at a time.", named.len()),
    };
    let choices = named.iter().take(MOST_CHOICES).map(|it| Choice::new(*it, *it)).collect();
    Err(Doubt { field: "account", message, choices })
}

/// A file of another account is an easy mistake, and the books would take it.
pub fn warn_of_change(account: Option<&str>, wanted: &Wanted) -> Option<String> {
    let (now, before) = account.zip(wanted.saved?.account.as_deref())?;
    (now != before).then(|| format!("This file is of account {now}, but the last one here was of {before}."))
}

impl Parts {
    pub fn add(&mut self, reading: Reading) -> Result<()> {
        self.rows += 1;
        self.open.rows.push(Row { number: self.rows as u32, reading });
        if self.rows > MOST_ROWS { Err(limits::too_many_rows()) } else { Ok(()) }
    }

    pub fn end_statement(&mut self) -> Result<()> {
        let mut part = std::mem::take(&mut self.open);
        part.account = unless_blank(Some(cut(part.account.trim(), 100))).unwrap_or(UNNAMED.into());
        if is_newest_first(part.rows.iter().filter_map(|it| Some(it.reading.line()?.date))) {
            part.rows.reverse();
        }
        self.ended.push(part);
        if self.ended.len() > MOST_STATEMENTS { Err(limits::exceeded("5,000 statements")) } else { Ok(()) }
    }

    pub fn choose(self, format: Format, wanted: &Wanted) -> Result<Statement> {
        let mut mapping =
            Mapping { purchases: wanted.given.and_then(|it| it.purchases), ..Mapping::default() };
        let account = wanted_account(self.ended.iter().map(|it| it.account.as_str()).collect(), wanted)
            .map_err(|doubt| doubt.about_mapping(&mapping, &[]))?
            .ok_or_else(|| {
                Error::invalid("The file has no statement of a bank account or a card.")
                    .fix("Download the account's transactions again.")
            })?
            .to_owned();
        // One account may have a statement for each of its currencies.
        let is_ours = |part: &Part| {
            part.currency.as_ref().is_none_or(|it| is_unit_of(it, wanted.currency) == Some(true))
        };
        let (ours, others): (Vec<_>, Vec<_>) =
            self.ended.into_iter().filter(|it| it.account == account).partition(is_ours);
        mapping.account = (account != UNNAMED).then_some(Trimmed(account));
        let mut warnings = Vec::from_iter(warn_of_change(mapping.account.as_deref(), wanted));
        if let Some(other) = others.first().and_then(|it| it.currency.as_deref()) {
            if ours.is_empty() {
                return Err(in_other_currency(other, wanted.currency));
            }
            warnings.push(format!("The account's statement in {other} is left out."));
        }
        let (mut rows, mut closing) = (Vec::new(), None::<Balance>);
        for part in ours {
            part.refusal.map_or(Ok(()), Err)?;
            rows.extend(part.rows);
            closing = closing.into_iter().chain(part.closing).max_by_key(|it| it.date);
        }
        // Some cards break the standard, which has money out negative.
        let saved = wanted.saved.filter(|it| it.date.is_none() && it.account == mapping.account);
        mapping.purchases = mapping.purchases.or(saved.and_then(|it| it.purchases));
        if mapping.purchases == Some(Sign::Positive) {
            for row in &mut rows {
                if let Reading::Line(line) = &mut row.reading {
                    line.amount_cents *= -1;
                }
            }
            closing = None;
        }
        sort_by_date(&mut rows);
        Ok(Statement { format, mapping, rows, closing, warnings, columns: Vec::new() })
    }
}

const UNNAMED: &str = "unnamed";
