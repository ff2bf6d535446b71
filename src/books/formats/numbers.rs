//! Amounts as files write them. The decimal mark is chosen once for a file, and no float is involved.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::grid::Cell;
use super::question::{Choice, Doubt};
use super::words::decomposed;
use crate::books::money::{Cents, MOST};
use crate::kernel::prelude::*;

named_enum! {
    pub enum DecimalMark { Point = ".", Comma = "," }
}

use DecimalMark::{Comma, Point};

/// Signs in common use that the ISO list lacks, or that several currencies share.
const LOCAL_SIGNS: &[(&str, &str)] = &[
    ("kr", "DKK ISK NOK SEK"),
    ("fr", "CHF"),
    ("sfr", "CHF"),
    ("zł", "PLN"),
    ("kč", "CZK"),
    ("ft", "HUF"),
    ("lei", "RON"),
    ("rs", "INR LKR NPR PKR"),
    ("r", "ZAR"),
    ("r$", "BRL"),
    ("円", "JPY"),
    ("元", "CNY TWD"),
    ("euro", "EUR"),
    ("euros", "EUR"),
];

/// Whether a code or a sign is this currency's. `None` if it is no currency's.
pub fn is_unit_of(unit: &str, currency: Currency) -> Option<bool> {
    let (unit, code) = (fold(&cut(unit.trim_end_matches('.'), 10)), currency.to_string());
    if let Some(named) = Currency::from_text(&unit) {
        return Some(named == currency);
    }
    let symbol = fold(currency.symbol().trim_end_matches('.'));
    if let Some((_, codes)) = LOCAL_SIGNS.iter().find(|it| it.0 == unit) {
        return Some(codes.contains(&code));
    }
    let is_sign = |it: &char| it.general_category() == GeneralCategory::CurrencySymbol;
    let Some(sign) = unit.chars().find(is_sign) else { return (unit == symbol).then_some(true) };
    // As in US$, or $ with USD after the number.
    let letters = unit.replace(sign, "").to_uppercase();
    let is_ours = unit == symbol || symbol.contains(sign) && code.starts_with(&letters);
    (letters.len() <= 3).then_some(is_ours)
}

pub fn other_currency(unit: &str, currency: Currency) -> String {
    format!("in {}, but these books are in {currency}.", excerpt(unit))
}

/// A number with its sign and its unit taken off.
#[derive(Debug, Default)]
pub struct WrittenNumber {
    /// With the marks between them. Any mark that can only group is a space.
    digits: String,
    power: i32,
    is_float: bool,
    pub has_minus: bool,
    /// -1 for DR and 1 for CR.
    pub side: Option<i64>,
    pub unit: String,
}

impl WrittenNumber {
    pub fn of(cell: Cell) -> Option<Self> {
        if cell.text.len() > 70 || !cell.text.contains(char::is_numeric) {
            return None;
        }
        let plain = |letter| match letter {
            '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
            '\'' | '’' | 'ʼ' => Some(' '),
            '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => None,
            _ => Some(letter),
        };
        let text: String = decomposed(cell.text).chars().filter_map(plain).collect();
        let is_digit = |it: char| it.is_ascii_digit();
        let (before, rest) = text.split_at_checked(text.find(is_digit)?)?;
        let (digits, after) = rest.split_at_checked(rest.rfind(is_digit)? + 1)?;
        // The point of "Fr.5" ends a word, and that of "-.5" begins the number.
        let stem = before.strip_suffix(['.', ',']).filter(|it| !it.ends_with(char::is_alphabetic));
        let digits =
            stem.map_or(digits.into(), |stem| format!("0{}{digits}", before.trim_start_matches(stem)));
        // 12.- and 12,- are whole amounts.
        let after =
            [".--", ",--", ".-", ",-", "."].iter().find_map(|it| after.strip_prefix(it)).unwrap_or(after);
        let (digits, power) = match digits.split_once(['e', 'E']) {
            Some((digits, power)) => (digits.into(), power.parse::<i8>().ok()?.into()),
            None => (digits, 0),
        };
        let around = format!("{} {after}", stem.unwrap_or(before));
        let count = |sign: char| around.matches(sign).count();
        let mut number = Self { digits, power, is_float: cell.is_number, ..Self::default() };
        number.has_minus = count('-') + count('(') > 0;
        for word in around.split([' ', '-', '+', '(', ')']).filter(|it| !it.is_empty()) {
            match word.trim_end_matches('.').to_ascii_uppercase().as_str() {
                "DR" | "DB" | "D" | "S" | "OD" | "DEBIT" if number.side.is_none() => number.side = Some(-1),
                "CR" | "C" | "H" | "CREDIT" if number.side.is_none() => number.side = Some(1),
                _ => number.unit.push_str(word),
            }
        }
        let is_sound = count('(') == count(')')
            && count('-') + count('+') <= 1
            && !(number.has_minus && number.side == Some(1))
            && DecimalMark::ALL.iter().any(|it| number.parts(*it).is_some());
        is_sound.then_some(number)
    }

    /// One that has no unit but a currency's.
    pub fn amount(cell: Cell, currency: Currency) -> Option<Self> {
        Self::of(cell).filter(|it| it.unit.is_empty() || is_unit_of(&it.unit, currency).is_some())
    }

    pub fn is_foreign(&self, currency: Currency) -> bool {
        !self.unit.is_empty() && is_unit_of(&self.unit, currency) == Some(false)
    }

    /// The digits before and after the mark, if the rest are grouped as numbers are.
    fn parts(&self, mark: DecimalMark) -> Option<(String, &str)> {
        let mark = if self.is_float { Point } else { mark };
        let (whole, fraction) = self.digits.split_once(mark.as_str()).unwrap_or((&self.digits, ""));
        let groups: Vec<_> = whole.split([' ', '.', ',']).collect();
        let is_grouped = match groups.as_slice() {
            // India groups by twos above the thousands.
            [first, middle @ .., last] => {
                matches!(first.len(), 1..=3)
                    && !first.starts_with('0')
                    && last.len() == 3
                    && [2, 3].iter().any(|size| middle.iter().all(|it| it.len() == *size))
                    && whole.matches([' ', '.', ',']).min() == whole.matches([' ', '.', ',']).max()
                    && self.power == 0
            }
            _ => true,
        };
        let whole = groups.concat();
        (is_grouped && whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit()))
            .then_some((whole, fraction))
    }

    /// In units of so many decimal places. Only a workbook's float is rounded. The error completes "The number …".
    pub fn scaled(&self, mark: Option<DecimalMark>, places: u32) -> Result<i64, String> {
        let mark = mark.unwrap_or(Point);
        let wrong_mark = || format!("is not a number with the decimal mark {:?}", mark.as_str());
        let (whole, fraction) = self.parts(mark).ok_or_else(wrong_mark)?;
        let kept = whole.len() as i32 + self.power + places as i32;
        let padding = std::iter::repeat_n(b'0', kept.min(0).unsigned_abs() as usize);
        let mut digits = padding.chain(whole.bytes()).chain(fraction.bytes()).map(|it| i64::from(it - b'0'));
        let size =
            (0..kept).fold(0_i64, |sum, _| sum.saturating_mul(10).saturating_add(digits.next().unwrap_or(0)));
        let size = match self.is_float {
            true => size.saturating_add((digits.next() >= Some(5)).into()),
            false if digits.all(|it| it == 0) => size,
            false => return Err(format!("has more than {places} decimal places")),
        };
        if size > MOST {
            return Err("is too large".into());
        }
        Ok(if self.has_minus || self.side == Some(-1) { -size } else { size })
    }

    /// What it says of the decimal mark: nothing, which it is, or that it matters and may be either.
    fn shows(&self) -> Option<Option<DecimalMark>> {
        match (self.parts(Point), self.parts(Comma)) {
            (point, comma) if point == comma => None,
            (Some(_), Some(_)) => Some(None),
            (point, _) => Some(Some(if point.is_some() { Point } else { Comma })),
        }
    }
}

/// Or else why it is no amount in that currency.
pub fn read_amount(cell: Cell, mark: Option<DecimalMark>, currency: Currency) -> Result<Cents, String> {
    let said = |problem: String| format!("{:?} {problem}.", excerpt(cell.text));
    match WrittenNumber::amount(cell, currency) {
        None if cell.text.is_empty() => Err("It has no amount.".into()),
        None => Err(said("is not an amount".into())),
        Some(number) if number.is_foreign(currency) => {
            Err(format!("It is {}", other_currency(&number.unit, currency)))
        }
        Some(number) => number.scaled(mark, currency.exponent()).map_err(said),
    }
}

impl DecimalMark {
    /// The one that all the numbers allow, with `None` if they read alike in both. Each comes with its row.
    pub fn of(
        cells: &mut dyn Iterator<Item = (u32, Cell)>,
        saved: Option<Self>,
    ) -> Result<Option<Self>, Doubt> {
        let (mut point, mut comma, mut either) = (None, None, None);
        for (row, cell) in cells {
            let first = match WrittenNumber::of(cell).and_then(|it| it.shows()) {
                Some(Some(Point)) => &mut point,
                Some(Some(Comma)) => &mut comma,
                Some(None) => &mut either,
                None => continue,
            };
            first.get_or_insert_with(|| format!("{:?} in row {row}", cell.text));
        }
        let message = match (point, comma, either) {
            (Some(point), Some(comma), _) => format!("The file has two decimal marks: {point} and {comma}."),
            (Some(_), ..) => return Ok(Some(Point)),
            (_, Some(_), _) => return Ok(Some(Comma)),
            (.., Some(either)) if saved.is_none() => {
                format!("The decimal mark cannot be told from the file's numbers, such as {either}.")
            }
            _ => return Ok(saved),
        };
        let choices =
            vec![Choice::new(".", "A point, as in 1,234.56"), Choice::new(",", "A comma, as in 1.234,56")];
        Err(Doubt { field: "decimal_mark", message, choices })
    }
}
