//! Days and times as people write them in English, and as spreadsheets respell them.

use chrono::{Datelike, Month, Months, NaiveDate, NaiveTime, Weekday};

use crate::kernel::prelude::*;

/// A day without a year is the earliest such day that is no further back than this.
const MOST_DAYS_BACK: i64 = 180;

/// Which comes first in a date such as 5/6/2027.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    DayFirst,
    MonthFirst,
}

fn numbers(word: &str) -> Option<[u32; 3]> {
    word.trim_end_matches('.')
        .split(['/', '.', '-'])
        .map(|part| part.parse().ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

impl Order {
    /// What one date shows by itself. Only those who put the day first write dots.
    fn shown_by(word: &str) -> Option<Self> {
        match numbers(word)? {
            [(1000..), ..] => None,
            [(13..), ..] => Some(Self::DayFirst),
            [_, (13..), _] => Some(Self::MonthFirst),
            _ => word.contains('.').then_some(Self::DayFirst),
        }
    }

    /// What the dates of a file show, if they agree.
    pub fn of(texts: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let shown = texts.filter_map(|text| text.as_ref().split_whitespace().find_map(Self::shown_by));
        match distinct(shown).as_slice() {
            [only] => Some(*only),
            _ => None,
        }
    }
}

pub(super) struct Dates {
    pub today: Day,
    pub order: Option<Order>,
}

impl Dates {
    pub fn is_ambiguous(&self, text: &str) -> bool {
        let is_open = |word: &str| {
            matches!(numbers(word), Some([1..=12, 1..=12, _]))
                && Order::shown_by(word).or(self.order).is_none()
        };
        text.split_whitespace().any(is_open)
    }

    /// The words are in lower case.
    pub fn day(&self, words: &[&str]) -> Option<Day> {
        let today = self.today;
        let days_to = |weekday: Weekday| i64::from(weekday.days_since(today.date().weekday()));
        let in_next_week = |weekday: Weekday| {
            7 - i64::from(today.date().weekday().num_days_from_monday())
                + i64::from(weekday.num_days_from_monday())
        };
        match words {
            ["today" | "tod"] => Some(today),
            ["tomorrow" | "tom"] => today.plus(1),
            ["yesterday"] => today.plus(-1),
            ["next", "week"] => today.plus(in_next_week(Weekday::Mon)),
            ["next", "month"] => self.day(&["in", "1", "month"]),
            ["next", name] => today.plus(in_next_week(weekday(name)?)),
            ["in", count, unit] => match (count.parse::<u16>().ok()?, unit.trim_end_matches('s')) {
                (count, "day") => today.plus(count.into()),
                (count, "week") => today.plus(7 * i64::from(count)),
                (count, "month") => Day::new(today.date().checked_add_months(Months::new(count.into()))?),
                _ => None,
            },
            [word] | ["this", word] => {
                weekday(word).map_or_else(|| self.written_short(word), |weekday| today.plus(days_to(weekday)))
            }
            [first, rest @ ..] if weekday(first).is_some() && rest.len() <= 3 => self.day(rest),
            [first, second, year @ ..] => {
                let (month, day) =
                    month(first).zip(ordinal(second)).or_else(|| month(second).zip(ordinal(first)))?;
                let on = |year| Day::new(NaiveDate::from_ymd_opt(year, month, day)?);
                match year {
                    [] => [-1, 0, 1]
                        .into_iter()
                        .filter_map(|ahead| on(today.date().year() + ahead))
                        .find(|day| day.plus(MOST_DAYS_BACK) >= Some(today)),
                    [year] => on(full_year(year.parse().ok()?)),
                    _ => None,
                }
            }
            [] => None,
        }
    }

    /// In one word: 2027-05-06, 5/6/27, 6-may-27, or 46513 as a spreadsheet counts days.
    fn written_short(&self, word: &str) -> Option<Day> {
        if let Ok(serial @ 36_526..73_051) = word.parse::<i64>() {
            return Day::new(NaiveDate::from_ymd_opt(2000, 1, 1)?)?.plus(serial - 36_526);
        }
        let Some([first, second, third]) = numbers(word) else {
            let parts: Vec<_> = word.split(['-', '/']).collect();
            return (parts.len() > 1).then(|| self.day(&parts)).flatten();
        };
        let (year, month, day) = match Order::shown_by(word).or(self.order) {
            _ if first >= 1000 => (first, second, third),
            Some(Order::MonthFirst) => (third, first, second),
            order if order.is_some() || first == second => (third, second, first),
            _ => return None,
        };
        Day::new(NaiveDate::from_ymd_opt(full_year(year), month, day)?)
    }
}

fn full_year(year: u32) -> i32 {
    i32::try_from(if year < 100 { year + 2000 } else { year }).unwrap_or_default()
}

pub(super) fn weekday(word: &str) -> Option<Weekday> {
    let is_start = |name: &&str| word.len() >= 3 && name.starts_with(word.trim_end_matches('.'));
    ["mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays"]
        .into_iter()
        .find(is_start)?
        .get(..3)?
        .parse()
        .ok()
}

fn month(word: &str) -> Option<u32> {
    let word = word.trim_end_matches('.');
    Some(if word == "sept" { Month::September } else { word.parse().ok()? }.number_from_month())
}

/// 5, 5th or fifth.
pub(super) fn ordinal(word: &str) -> Option<u32> {
    let spelled =
        ["first", "second", "third", "fourth", "fifth"].iter().zip(1..).find(|(name, _)| **name == word);
    let digits =
        ["st", "nd", "rd", "th", "."].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    spelled.map(|(_, number)| number).or_else(|| digits.parse().ok())
}

/// 18:00, 6pm, 6:30pm or noon. A bare number is a time only after "at".
pub(super) fn time(word: &str, follows_at: bool) -> Option<ClockTime> {
    let word = if word == "noon" { "12:00" } else { word };
    let (digits, half) = [("am", 0), ("pm", 12)]
        .iter()
        .find_map(|(ending, hours)| Some((word.strip_suffix(ending)?, Some(*hours))))
        .unwrap_or((word, None));
    let parts = digits.split(':').map(|part| part.parse::<u32>().ok()).collect::<Option<Vec<_>>>()?;
    let (hour, minute) = match parts.as_slice() {
        [hour] if half.is_some() || follows_at => (*hour, 0),
        [hour, minute] | [hour, minute, _] => (*hour, *minute),
        _ => return None,
    };
    let hour = half.map_or(Some(hour), |half| (1..=12).contains(&hour).then(|| hour % 12 + half))?;
    NaiveTime::from_hms_opt(hour, minute, 0).map(ClockTime)
}
