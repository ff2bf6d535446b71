//! Random choices that mostly make sense for the books as they stand, and now and then do not.

use chrono::{NaiveDate, TimeDelta};
use fastrand::Rng;

use super::stored::Stored;
use crate::books::shop::*;
use crate::support::*;

/// A tool and its arguments, in which null is absent. `None` if the books offer nothing to call it on.
pub type Call = Option<(String, Value)>;

/// With its weight.
pub type Operation = (u32, fn(&mut Chooser) -> Call);

const TEXTS: [&str; 7] = [
    "Work",
    "The \"best\" 6\" nails",
    "C:\\new\\",
    "Two\nlines\r\n\tand a tab",
    "Café 東京 🧾",
    "; not a comment",
    "\\\"",
];

pub struct Chooser<'a> {
    pub random: &'a mut Rng,
    pub books: &'a Stored,
    pub today: NaiveDate,
}

pub fn call(tool: impl Into<String>, arguments: Value) -> Call {
    Some((tool.into(), without_nulls(arguments)))
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, it)| !it.is_null())
            .map(|(name, it)| (name, without_nulls(it)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

pub fn plus(day: &str, days: i64) -> String {
    (day.parse::<NaiveDate>().unwrap() + TimeDelta::days(days)).to_string()
}

impl<'a> Chooser<'a> {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    pub fn maybe<T>(&mut self, percent: u32, value: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(percent).then(|| value(self))
    }

    pub fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    /// A record that fits, or once in a while any of these kinds.
    pub fn record(&mut self, kinds: &[&str], fits: impl Fn(&Value) -> bool) -> Option<&'a Value> {
        let (books, is_careless) = (self.books, self.chance(3));
        let all: Vec<_> =
            kinds.iter().flat_map(|kind| books.all(kind)).filter(|it| is_careless || fits(it)).collect();
        self.random.choice(all)
    }

    pub fn words(&mut self) -> &'static str {
        self.one_of(&TEXTS)
    }

    /// Small ones bring out rounding.
    pub fn amount(&mut self) -> i64 {
        let most = self.one_of(&[20, 5000, 5000, 300_000, 300_000, 4_000_000_000]);
        self.random.i64(1..most)
    }

    pub fn part_of(&mut self, whole: i64) -> i64 {
        self.random.i64(1..=whole.abs().max(1))
    }

    pub fn rate(&mut self) -> Option<f64> {
        self.one_of(&[None, None, Some(0.0), Some(5.0), Some(8.25), Some(8.875), Some(20.0), Some(33.3333)])
    }

    pub fn category(&mut self, is_income: bool) -> &'static str {
        match is_income {
            true => self.one_of(&["4000", "4000", "4800", "4900", "2400", "6500"]),
            false => self.one_of(&["5000", "6100", "6300", "6500", "1200", "1500"]),
        }
    }

    /// Any day of the books, closed or not.
    pub fn any_day(&mut self) -> String {
        plus(&self.today.to_string(), self.random.i64(-150..20))
    }

    /// Up to two months ago or a little ahead, and nearly always open.
    pub fn day(&mut self) -> String {
        let (day, closed) =
            (plus(&self.today.to_string(), self.random.i64(-60..5)), self.books.closed_through());
        if *day > *closed || self.chance(5) { day } else { plus(closed, self.random.i64(1..15)) }
    }

    pub fn day_from(&mut self, first: &Value) -> String {
        self.day().max(first.as_str().unwrap_or_default().into())
    }

    /// Often left to the default.
    pub fn undo_date(&mut self, original: &Value) -> Option<String> {
        self.maybe(40, |it| it.day_from(original))
    }

    pub fn is_open(&self, day: &Value) -> bool {
        text(day) > self.books.closed_through()
    }

    pub fn posting_date(&mut self, line: &Value) -> Option<String> {
        (!self.is_open(&line["date"])).then(|| self.day())
    }
}
