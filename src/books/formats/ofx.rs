//! OFX and QFX. Version 1 leaves tags unclosed, and banks mix it with version 2's XML, so one scanner reads both.

use super::accounts::Parts;
use super::dates::read_day;
use super::grid::Cell;
use super::limits::damaged;
use super::numbers::{DecimalMark, is_unit_of, other_currency, read_amount};
use super::statement::{Balance, MOST_DESCRIBED, Reading, Wanted};
use super::xml::entity;
use crate::books::money::Cents;
use crate::kernel::prelude::*;

/// The name of the tag that the text begins with, and what follows the tag.
fn tag(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('<')?;
    let end = inside.bytes().take(200).position(|it| matches!(it, b'<' | b'>'))?;
    let (inside, rest) = inside.split_at_checked(end)?;
    let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
    let is_name = name.trim_start_matches('/').starts_with(|it: char| it.is_ascii_alphabetic())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"/._:".contains(&it))
        && (attributes.contains('=') || matches!(attributes.trim(), "" | "/"));
    rest.strip_prefix('>').filter(|_| is_name).map(|rest| (name, rest))
}

/// The text up to the next tag, and the rest. A `<` or `&` that begins nothing is itself.
fn value(mut rest: &str) -> (String, &str) {
    let mut text = String::new();
    let mut keep = |part: &str| {
        let part = if text.is_empty() { part.trim_start() } else { part };
        text.extend(part.chars().take((4 * MOST_DESCRIBED).saturating_sub(text.len())));
    };
    while !rest.is_empty() && tag(rest).is_none() {
        let named = || {
            let end = rest.strip_prefix('&')?.bytes().take(10).position(|it| it == b';')?;
            Some((entity(rest.get(1..=end)?)?, rest.get(end + 2..)?))
        };
        rest = if let Some(inside) = rest.strip_prefix("<![CDATA[") {
            let (data, rest) = inside.split_once("]]>").unwrap_or((inside, ""));
            keep(data);
            rest
        } else if let Some(inside) = rest.strip_prefix("<!--") {
            inside.split_once("-->").unwrap_or_default().1
        } else if let Some((letter, rest)) = named() {
            keep(&letter);
            rest
        } else {
            let end =
                rest.bytes().skip(1).position(|it| matches!(it, b'<' | b'&')).map_or(rest.len(), |it| it + 1);
            let (plain, rest) = rest.split_at_checked(end).unwrap_or_default();
            keep(plain);
            rest
        };
    }
    text.truncate(text.trim_end().len());
    (text, rest)
}

/// Each tag's name in capitals, with a slash if it closes, and the text after it.
fn elements(text: &str) -> impl Iterator<Item = (String, String)> {
    let mut rest = value(text).1;
    std::iter::from_fn(move || {
        let (name, after) = tag(rest)?;
        let text;
        (text, rest) = value(after);
        Some((name.to_ascii_uppercase(), text))
    })
}

#[derive(Default)]
struct Entry {
    is_pending: bool,
    date: String,
    amount: String,
    id: String,
    name: String,
    memo: String,
    kind: String,
    check: String,
    /// Set if the amount is not in the statement's currency.
    currency: Option<String>,
}

struct Values {
    currency: Currency,
    mark: Option<DecimalMark>,
}

impl Values {
    fn day(text: &str) -> Result<Day, String> {
        let digits = text.get(..8).filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()));
        read_day(digits.unwrap_or(text), Some(super::dates::DateFormat::YearFirst), false)
    }

    /// The standard has no grouping, so unless the file shows otherwise the last mark is the decimal one.
    fn amount(&self, text: &str) -> Result<Cents, String> {
        let last = if text.rfind(',') > text.rfind('.') { DecimalMark::Comma } else { DecimalMark::Point };
        read_amount(Cell { text, is_number: false }, self.mark.or(Some(last)), self.currency)
    }

    fn reading(&self, entry: &Entry) -> Result<Reading, String> {
        if entry.is_pending {
            return Ok(Reading::pending());
        }
        if let Some(other) = entry.currency.as_ref().filter(|it| is_unit_of(it, self.currency) == Some(false))
        {
            return Err(format!("It is {}", other_currency(other, self.currency)));
        }
        let is_bare = entry.name.is_empty() && entry.memo.is_empty();
        let texts: [&str; 2] = if is_bare { [&entry.kind, &entry.check] } else { [&entry.name, &entry.memo] };
        Ok(Reading::of(Self::day(&entry.date)?, self.amount(&entry.amount)?, &texts, &entry.id))
    }
}

fn decimal_mark(text: &str) -> Option<DecimalMark> {
    let amounts = elements(text).filter(|it| it.0 == "TRNAMT").take(super::MOST_ROWS);
    let amounts: Vec<_> = amounts.map(|it| cut(&it.1, 40)).collect();
    DecimalMark::of(&mut amounts.iter().map(|text| (0, Cell { text, is_number: false })), None).ok()?
}

pub fn read(text: &str, wanted: &Wanted) -> Result<Parts> {
    let values = Values { currency: wanted.currency, mark: decimal_mark(text) };
    let (mut parts, mut entry) = (Parts::default(), None::<Entry>);
    // The aggregate whose fields are being read, where their names alone do not say.
    let (mut within, mut is_open) = (String::new(), false);
    let (mut balance, mut as_of) = (None, None);
    for (name, text) in elements(text) {
        let bare = name.trim_start_matches('/');
        let is_boundary = matches!(bare, "STMTRS" | "CCSTMTRS" | "OFX");
        if (is_boundary || matches!(bare, "STMTTRN" | "STMTTRNP" | "BANKTRANLIST" | "LEDGERBAL"))
            && let Some(entry) = entry.take()
        {
            parts.add(values.reading(&entry).unwrap_or_else(Reading::Failed))?;
        }
        if is_boundary {
            if is_open {
                let closing = as_of.take().zip(balance.take());
                parts.open.closing = closing.map(|(date, amount_cents)| Balance { date, amount_cents });
                parts.end_statement()?;
            }
            is_open = name.ends_with("STMTRS") && name == bare;
        }
        match (name.as_str(), &mut entry) {
            _ if !is_open => {}
            ("STMTTRN" | "STMTTRNP", _) => {
                entry = Some(Entry { is_pending: name == "STMTTRNP", ..Entry::default() })
            }
            ("LEDGERBAL" | "/LEDGERBAL" | "AVAILBAL" | "CURRENCY" | "ORIGCURRENCY", _) => within = name,
            ("DTPOSTED", Some(entry)) => entry.date = text,
            ("TRNAMT", Some(entry)) => entry.amount = text,
            ("FITID", Some(entry)) => entry.id = text,
            ("NAME", Some(entry)) => entry.name = text,
            ("MEMO", Some(entry)) => entry.memo = text,
            ("TRNTYPE", Some(entry)) => entry.kind = text,
            ("CHECKNUM", Some(entry)) => entry.check = text,
            ("CURSYM", Some(entry)) if within == "CURRENCY" => entry.currency = Some(text),
            ("CURDEF", None) => parts.open.currency = unless_blank(Some(excerpt(&text))),
            ("ACCTID", None) if parts.open.account.is_empty() => parts.open.account = text,
            ("BALAMT", None) if within == "LEDGERBAL" => balance = values.amount(&text).ok(),
            ("DTASOF", None) if within == "LEDGERBAL" => as_of = Values::day(&text).ok(),
            _ => {}
        }
    }
    if is_open { Err(damaged("it ends in the middle of a statement")) } else { Ok(parts) }
}
