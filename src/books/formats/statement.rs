//! A bank's file, whatever its format, as rows.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

pub use super::mapping::Mapping;
use super::numbers::other_currency;
use super::words::key;
use crate::books::money::Cents;
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

named_enum! {
    pub enum Format { Csv = "csv", Xlsx = "xlsx", Ofx = "ofx", Camt = "camt" }
}

/// What the reader is told of the account.
pub struct Wanted<'a> {
    pub currency: Currency,
    pub is_card: bool,
    /// From this call.
    pub given: Option<&'a Mapping>,
    /// From the account's last import. It is used only if it fits the file.
    pub saved: Option<&'a Mapping>,
    /// The `FileColumn::headers` of that import.
    pub saved_headers: Option<&'a str>,
}

#[derive(Debug)]
pub struct Statement {
    pub format: Format,
    /// All that was given or worked out. Given again, it reads the same.
    pub mapping: Mapping,
    /// Oldest first.
    pub rows: Vec<Row>,
    pub closing: Option<Balance>,
    pub warnings: Vec<String>,
    /// Empty unless the file is CSV or xlsx.
    pub columns: Vec<FileColumn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileColumn {
    /// What a mapping calls it: its header, or else its position.
    pub name: String,
    pub samples: Vec<String>,
}

impl FileColumn {
    /// What tells one bank's layout from another's. `None` for a file without a header.
    pub fn headers(all: &[Self]) -> Option<String> {
        let named = all.iter().filter(|it| it.name.parse::<u16>().is_err());
        unless_blank(Some(cut(&named.map(|it| key(&it.name)).collect::<Vec<_>>().join(","), 500)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Balance {
    pub date: Day,
    /// Money owed on a card is negative.
    pub amount_cents: Cents,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// As the user's program shows it, or else its place among the file's transactions, from 1.
    pub number: u32,
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Line(BankLine),
    /// With why: it is pending, a total, or for nothing.
    Skipped(String),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BankLine {
    pub date: Day,
    /// Money in is positive. It is never 0.
    pub amount_cents: Cents,
    /// Of 1 to 500 characters.
    pub description: String,
    pub bank_id: Option<String>,
}

impl Reading {
    /// The description is the `texts` that say something new, in one line.
    pub(super) fn of(date: Day, amount_cents: Cents, texts: &[&str], bank_id: &str) -> Self {
        if amount_cents == 0 {
            return Self::Skipped("Its amount is zero.".into());
        }
        let mut parts: Vec<String> = Vec::new();
        for text in texts.iter().map(|it| one_line(it)).filter(|it| !it.is_empty()) {
            parts.retain(|part| !repeats(&text, part));
            if !parts.iter().any(|part| repeats(part, &text)) {
                parts.push(text);
            }
        }
        let description = if parts.is_empty() { "(no description)".into() } else { parts.join(" ") };
        let description = cut(&description, MOST_DESCRIBED).trim_end().into();
        let bank_id = unless_blank(Some(cut(bank_id.trim(), 255)));
        Self::Line(BankLine { date, amount_cents, description, bank_id })
    }

    pub(super) fn pending() -> Self {
        Self::Skipped("It is pending.".into())
    }

    pub fn line(&self) -> Option<&BankLine> {
        if let Self::Line(line) = self { Some(line) } else { None }
    }
}

/// A name is often its memo's start, or its end.
fn repeats(text: &str, part: &str) -> bool {
    text.starts_with(part) || text.strip_suffix(part).is_some_and(|it| !it.ends_with(char::is_alphanumeric))
}

pub(super) const MOST_DESCRIBED: usize = 500;

pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty());
    let letters = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let letters = letters.take(MOST_DESCRIBED);
    if text.is_ascii() { letters.collect() } else { letters.nfc().collect() }
}

/// Whether more of the days fall than rise.
pub(super) fn is_newest_first(days: impl Iterator<Item = Day>) -> bool {
    let days: Vec<_> = days.collect();
    days.iter().zip(days.iter().skip(1)).map(|(a, b)| b.days_since(*a).signum()).sum::<i64>() < 0
}

/// Keeps a day's rows in their order, and a row without a date after the one before it.
pub(super) fn sort_by_date(rows: &mut [Row]) {
    let mut last = Day::FIRST;
    let days: Vec<_> = rows
        .iter()
        .map(|row| {
            last = row.reading.line().map_or(last, |line| line.date);
            (row.number, last)
        })
        .collect();
    let days: HashMap<_, _> = days.into_iter().collect();
    rows.sort_by_key(|row| days.get(&row.number).copied());
}

pub(super) fn in_other_currency(unit: &str, currency: Currency) -> Error {
    Reason::ValidationError
        .error(format!("The file is {}", other_currency(unit, currency)))
        .fix(format!("Import a statement in {currency}. A business keeps one currency."))
}

/// Says so if the lines do not lead from the one balance to the other.
pub(super) fn mismatch(opening: Cents, lines: i128, closing: Cents, currency: Currency) -> Option<String> {
    let reached = i128::from(opening) + lines;
    let shown = |amount: i128| currency.format(amount.try_into().unwrap_or(Cents::MAX));
    (reached != closing.into()).then(|| {
        let [opening, lines, reached, closing] = [opening.into(), lines, reached, closing.into()].map(shown);
        format!(
            "The balances do not add up: the opening balance of {opening} and transactions of {lines} make \
             {reached}, but the closing balance is {closing}."
        )
    })
}
