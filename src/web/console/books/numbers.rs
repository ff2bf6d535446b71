//! Amounts, quantities and rates as people type them. What could be read in two ways is refused.

use crate::books::money::{Cents, Decimal, MOST};
use crate::kernel::prelude::*;

const DECIMAL_PLACES: u32 = 4;
/// Besides the point and the comma, these may stand between thousands.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Completes a sentence that begins with what was typed.
type Complaint = String;

/// In minor units. It may have a sign, and the symbol or the code of this currency.
pub fn amount(typed: &str, currency: Currency) -> Result<Cents> {
    let text = typed.trim().to_uppercase();
    // The sign may come before the unit or after it.
    let (sign, size) = match signed(&text) {
        (1, _) => signed(without_unit(&text, currency)),
        (sign, size) => (sign, without_unit(size, currency)),
    };
    let example = currency.plain(123_450);
    let size = scaled(size, currency.exponent()).map_err(|complaint| {
        Error::invalid(format!(
            "“{}” {complaint}. Write an amount in {currency} as {example}.",
            excerpt(typed.trim())
        ))
    })?;
    Ok(sign * size)
}

/// A quantity or a percentage, as JSON writes a number.
pub fn decimal(typed: &str) -> Result<String> {
    let size =
        scaled(typed.trim().trim_end_matches('%').trim_end(), DECIMAL_PLACES).map_err(|complaint| {
            Error::invalid(format!("“{}” {complaint}. Write it as 2 or 2.5.", excerpt(typed.trim())))
        })?;
    Ok(Decimal::<MOST>(size).to_string())
}

/// The point in "kr.12" may be the symbol's, and the kwacha's K in "12K" may mean thousands, so those stay.
fn without_unit(text: &str, currency: Currency) -> &str {
    let stripped = [currency.to_string(), currency.symbol().to_uppercase()].into_iter().find_map(|unit| {
        let leading = text
            .strip_prefix(&unit)
            .filter(|rest| !(unit.ends_with(char::is_alphabetic) && rest.starts_with('.')));
        leading.or(text.strip_suffix(&unit).filter(|_| !matches!(unit.as_str(), "K" | "M")))
    });
    stripped.unwrap_or(text).trim()
}

fn signed(text: &str) -> (i64, &str) {
    let in_brackets = || text.strip_prefix('(')?.strip_suffix(')');
    match text.strip_prefix(['-', '−']).or_else(in_brackets) {
        Some(size) => (-1, size.trim()),
        None => (1, text.strip_prefix('+').unwrap_or(text).trim()),
    }
}

/// The number times ten to the power of `places`.
fn scaled(text: &str, places: u32) -> Result<i64, Complaint> {
    let (whole, fraction) = at_decimal_mark(text, places)?;
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let whole = ungrouped(whole)
        .filter(|whole| is_digits(whole) && is_digits(fraction) && whole.len() + fraction.len() > 0);
    let whole = whole.ok_or("is not a number")?;
    // Surplus zeros may be a group of thousands that was marked in the wrong place.
    let is_suspect = fraction.len() > places.max(2) as usize && !whole.trim_start_matches('0').is_empty();
    let fraction = fraction.trim_end_matches('0');
    if is_suspect || fraction.len() > places as usize {
        return Err("has too many decimal places".into());
    }
    let digits = format!("0{whole}{fraction:0<width$}", width = places as usize);
    digits.parse().ok().filter(|size| *size <= MOST).ok_or("is too large".into())
}

fn at_decimal_mark(text: &str, places: u32) -> Result<(&str, &str), Complaint> {
    let Some(mark) = text.chars().rfind(|letter| matches!(letter, '.' | ',')) else { return Ok((text, "")) };
    let (whole, fraction) = text.rsplit_once(mark).unwrap_or((text, ""));
    let may_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    // "1,234" is taken only where it cannot have three decimals, and "1.234" only where Daybook itself writes so.
    match (mark, places >= 3) {
        _ if whole.contains(mark) => Ok((text, "")),
        _ if !may_be_thousands => Ok((whole, fraction)),
        (',', false) => Ok((text, "")),
        ('.', true) if places == 3 || fraction != "000" => Ok((whole, fraction)),
        _ => Err("could mean thousands or decimals".into()),
    }
}

/// Without the marks between its groups, if they are all alike and where they belong. India groups lakhs in twos.
fn ungrouped(whole: &str) -> Option<String> {
    let Some(mark) = whole.chars().find(|letter| matches!(letter, '.' | ',') || SPACERS.contains(letter))
    else {
        return Some(whole.into());
    };
    let sizes: Vec<_> = whole.split(mark).map(str::len).collect();
    let is_regular = match sizes.as_slice() {
        [1..=3, middle @ .., 3] => {
            middle.iter().all(|size| *size == 3) || (mark == ',' && middle.iter().all(|size| *size == 2))
        }
        _ => false,
    };
    (is_regular && !whole.starts_with('0')).then(|| whole.replace(mark, ""))
}
