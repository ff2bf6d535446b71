//! Dates as files write them. The order of day and month is chosen once for a file.

use chrono::{NaiveDate, Weekday};
use serde::Serializer;

use super::question::{Choice, Doubt};
use super::words::{MONTHS, key};
use crate::kernel::prelude::*;
use crate::text_value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateFormat {
    DayFirst,
    MonthFirst,
    YearFirst,
}

use DateFormat::{DayFirst, MonthFirst, YearFirst};

impl DateFormat {
    pub const ALL: [Self; 3] = [DayFirst, MonthFirst, YearFirst];

    pub fn as_str(self) -> &'static str {
        match self {
            DayFirst => "DD/MM/YYYY",
            MonthFirst => "MM/DD/YYYY",
            YearFirst => "YYYY-MM-DD",
        }
    }

    /// The one that all the dates allow, with `None` if they read alike in any. Each comes with its row and text.
    pub fn of(dates: &[(u32, &str, WrittenDate)], saved: Option<Self>) -> Result<Option<Self>, Doubt> {
        let open: Vec<_> = dates.iter().filter(|it| matches!(it.2, WrittenDate::Numbers(..))).collect();
        let readings = |format| open.iter().map(move |it| it.2.day(Some(format)));
        let span = |format| {
            let (first, last) = readings(format).flatten().min().zip(readings(format).flatten().max())?;
            Some(last.days_since(first)).filter(|_| readings(format).all(|it| it.is_some()))
        };
        // 15/01/27 and 20/01/27 could be five years apart, but no file means that.
        let shortest = [DayFirst, MonthFirst].into_iter().filter_map(span).min().unwrap_or(i64::MAX);
        let fits = |format| span(format).is_some_and(|days| format != YearFirst || days <= shortest.max(360));
        let fitting: Vec<_> = Self::ALL.into_iter().filter(|it| fits(*it)).collect();
        let splits = |formats: &[Self]| {
            let differs =
                |date: WrittenDate| distinct(formats.iter().map(|it| date.day(Some(*it)))).len() > 1;
            open.iter().find(|it| differs(it.2))
        };
        let saved = saved.filter(|it| open.is_empty() || span(*it).is_some());
        let (formats, problem) = match fitting.as_slice() {
            _ if open.is_empty() || saved.is_some() => return Ok(saved),
            [] => (&Self::ALL[..], "No one order of day and month fits all of the file's dates"),
            several => (several, "The order of day and month cannot be told from the file's dates"),
        };
        let Some((row, text, date)) = splits(formats) else {
            return Ok(fitting.first().copied().filter(|_| fitting.len() == 1));
        };
        let choice = |format: &Self| {
            let read = date.day(Some(*format)).map(|day| format!(": {} is {day}", excerpt(text)));
            Choice::new(format.as_str(), format!("{}{}", format.as_str(), read.unwrap_or_default()))
        };
        let message = format!("{problem}, such as {:?} in row {row}.", excerpt(text));
        Err(Doubt { field: "date_format", message, choices: formats.iter().map(choice).collect() })
    }
}

impl FromText for DateFormat {
    fn expected() -> String {
        "DD/MM/YYYY, MM/DD/YYYY or YYYY-MM-DD".into()
    }

    /// Only the order counts, so `dmy` and `%d.%m.%y` will do.
    fn from_text(text: &str) -> Option<Self> {
        let letters = distinct(cut(text, 20).to_ascii_lowercase().chars().filter(char::is_ascii_alphabetic));
        match letters.as_slice() {
            ['d', 'm', 'y'] => Some(DayFirst),
            ['m', 'd', 'y'] => Some(MonthFirst),
            ['y', 'm', 'd'] => Some(YearFirst),
            _ => None,
        }
    }
}

text_value!(DateFormat, { "type": "string", "description": "DD/MM/YYYY, MM/DD/YYYY or YYYY-MM-DD. Only the order counts" });

impl Serialize for DateFormat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A date in at least one order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrittenDate {
    Certain(Day),
    /// A bare number, which is a date only in a column of dates.
    Serial(Day),
    Numbers([u32; 3]),
}

fn day_of(year: u32, month: u32, day: u32) -> Option<Day> {
    let year = match year {
        ..70 => year + 2000,
        70..100 => year + 1900,
        2200.. => return None,
        _ => year,
    };
    Day::new(NaiveDate::from_ymd_opt(year as i32, month, day)?)
}

/// A spreadsheet's count of days. Its fraction is the time.
pub(super) fn from_serial(serial: f64, is_1904: bool) -> Option<Day> {
    let base = if is_1904 { 1462 } else { 0 };
    // Serial 61 is 1 March 1900, the first that Excel has right. Half a second makes up for a float's error.
    let days = ((serial + 0.5 / 86_400.0).floor() as i64).checked_add(base - 61).filter(|it| *it >= 0)?;
    day_of(1900, 3, 1)?.plus(days)
}

fn month_named(word: &str) -> Option<u32> {
    let months = MONTHS.iter().zip(1..).filter(|it| it.0.0.split('|').any(|name| name.starts_with(word)));
    match months.map(|it| it.1).collect::<Vec<_>>().as_slice() {
        [only] if word.len() >= 3 => Some(*only),
        _ => None,
    }
}

fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    let date = before.trim_end_matches(|it: char| it.is_ascii_digit());
    // In 2027-01-04+01:00 it is a zone.
    date.strip_suffix([' ', 'T', '+', '-', '\u{a0}']).unwrap_or_default()
}

impl WrittenDate {
    /// Any time of day is dropped, and no zone is applied.
    pub fn of(text: &str, is_1904: bool) -> Option<Self> {
        if text.len() > 60 || text.starts_with(['-', '+', '(']) || !text.contains(char::is_numeric) {
            return None;
        }
        let text = without_time(text).trim_start_matches('\'');
        if let (Ok(serial @ 20_000.0..80_000.0), Some(5)) =
            (text.parse(), text.split('.').next().map(str::len))
        {
            return from_serial(serial, is_1904).map(Self::Serial);
        }
        let key = key(text);
        let (mut numbers, mut month) = (Vec::new(), None);
        let runs = key.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        for word in runs.filter_map(|it| str::from_utf8(it).ok()).flat_map(str::split_whitespace) {
            match word {
                _ if word.starts_with(|it: char| it.is_ascii_digit()) => numbers.push(word),
                "st" | "nd" | "rd" | "th" | "er" | "de" | "of" | "at" | "z" | "年" | "月" | "日" => {}
                _ if word.parse::<Weekday>().is_ok() => {}
                _ if month.is_none() => month = Some(month_named(word)?),
                _ => return None,
            }
        }
        let number = |digits: &str| digits.parse::<u32>().ok();
        let date = match (numbers.as_slice(), month) {
            ([year, day], Some(month)) if year.len() == 4 => {
                Self::Certain(day_of(number(year)?, month, number(day)?)?)
            }
            ([day, year], Some(month)) => Self::Certain(day_of(number(year)?, month, number(day)?)?),
            ([all], None) if matches!(all.len(), 8 | 14) => {
                let all = number(all.get(..8)?)?;
                let year_first =
                    day_of(all / 10_000, all / 100 % 100, all % 100).filter(|_| all >= 19_000_000);
                year_first
                    .map_or(Self::Numbers([all / 1_000_000, all / 10_000 % 100, all % 10_000]), Self::Certain)
            }
            ([year, month, day], None) if year.len() == 4 && day.len() <= 2 => {
                Self::Certain(day_of(number(year)?, number(month)?, number(day)?)?)
            }
            // 1,001.05 is an amount.
            ([a, b, c], None) if a.len() <= 2 && b.len() <= 2 && matches!(c.len(), 2 | 4) => {
                Self::Numbers([number(a)?, number(b)?, number(c)?])
            }
            _ => return None,
        };
        DateFormat::ALL.into_iter().any(|it| date.day(Some(it)).is_some()).then_some(date)
    }

    /// With no format, it is the first reading that is a day.
    pub fn day(self, format: Option<DateFormat>) -> Option<Day> {
        match (self, format) {
            (Self::Certain(day) | Self::Serial(day), _) => Some(day),
            (Self::Numbers([day, month, year]), Some(DayFirst))
            | (Self::Numbers([month, day, year]), Some(MonthFirst))
            | (Self::Numbers([year, month, day]), Some(YearFirst)) => day_of(year, month, day),
            (_, None) => DateFormat::ALL.into_iter().find_map(|it| self.day(Some(it))),
        }
    }
}

/// Or else why it is no date.
pub fn read_day(text: &str, format: Option<DateFormat>, is_1904: bool) -> Result<Day, String> {
    WrittenDate::of(text, is_1904).and_then(|it| it.day(format)).ok_or_else(|| match format {
        _ if text.is_empty() => "It has no date.".into(),
        Some(format) => format!("{:?} is not a date as {}.", excerpt(text), format.as_str()),
        None => format!("{:?} is not a date.", excerpt(text)),
    })
}
