//! Instants, days, clock times and time zones.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta, Timelike};
use chrono_tz::Tz;
use serde::{Serialize, Serializer};

use super::number::Whole;
use super::text::FromText;
use crate::text_value;

/// Unix milliseconds.
pub type Millis = i64;

pub const MINUTE: Millis = 60_000;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;

/// An instant as an argument, up to the year 2200: far enough, and exact as a history cursor.
pub type Instant = Whole<0, 7_258_118_400_000>;

/// ISO 8601 in UTC.
pub fn iso(at: Millis) -> String {
    DateTime::from_timestamp_millis(at).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// A calendar day from 1900 to 9999, so that its text sorts as the day does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(NaiveDate);

impl Day {
    pub const FIRST: Self = Self::of(1900, 1, 1);
    pub const LAST: Self = Self::of(9999, 12, 31);

    const fn of(year: i32, month: u32, day: u32) -> Self {
        match NaiveDate::from_ymd_opt(year, month, day) {
            Some(date) => Self(date),
            None => Self(NaiveDate::MIN),
        }
    }

    pub fn new(date: NaiveDate) -> Option<Self> {
        (1900..=9999).contains(&date.year()).then_some(Self(date))
    }

    pub fn date(self) -> NaiveDate {
        self.0
    }

    pub fn plus(self, days: i64) -> Option<Self> {
        Self::new(self.0.checked_add_signed(TimeDelta::try_days(days)?)?)
    }

    /// Negative if this day is the earlier.
    pub fn days_since(self, other: Self) -> i64 {
        (self.0 - other.0).num_days()
    }

    /// The first day of the month that is so many after this one's.
    pub fn month_start(self, later: i32) -> Option<Self> {
        let months = self.0.year() * 12 + self.0.month0() as i32 + later;
        Self::new(NaiveDate::from_ymd_opt(months / 12, (months % 12) as u32 + 1, 1)?)
    }

    pub fn month_end(self) -> Self {
        self.month_start(1).and_then(|next| next.plus(-1)).unwrap_or(Self::LAST)
    }

    /// As 5 Mar 2026.
    pub fn in_words(self) -> String {
        self.0.format("%-d %b %Y").to_string()
    }

    /// As March 2026.
    pub fn month_in_words(self) -> String {
        self.0.format("%B %Y").to_string()
    }

    /// As YYYY-MM.
    pub fn month(self) -> String {
        format!("{}-{:02}", self.0.year(), self.0.month())
    }
}

impl FromText for Day {
    fn expected() -> String {
        "a real day as YYYY-MM-DD, from 1900 on".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        // chrono alone would also take "2027-1-2" and spaces.
        let shaped = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _])
            && !text.contains(char::is_whitespace);
        Self::new(text.parse().ok().filter(|_| shaped)?)
    }
}

text_value!(Day, { "type": "string" });

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A day as a caller may give it.
#[derive(Clone, Copy, Debug)]
pub enum DayArgument {
    Today,
    Tomorrow,
    On(Day),
}

impl DayArgument {
    pub fn resolve(self, today: Day) -> Day {
        match self {
            Self::Today => today,
            Self::Tomorrow => today.plus(1).unwrap_or(today),
            Self::On(day) => day,
        }
    }
}

impl FromText for DayArgument {
    fn expected() -> String {
        format!(r#"{}, "today" or "tomorrow""#, Day::expected())
    }

    fn from_text(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "today" => Some(Self::Today),
            "tomorrow" => Some(Self::Tomorrow),
            day => Day::from_text(day).map(Self::On),
        }
    }
}

text_value!(DayArgument, { "type": "string", "description": "YYYY-MM-DD, today or tomorrow" });

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClockTime(pub NaiveTime);

impl FromText for ClockTime {
    fn expected() -> String {
        "a time as HH:MM, from 00:00 to 23:59".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let shaped = matches!(text.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']);
        text.parse().ok().filter(|_| shaped).map(Self)
    }
}

text_value!(ClockTime, { "type": "string", "description": "HH:MM" });

impl fmt::Display for ClockTime {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0.hour(), self.0.minute())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone(pub Tz);

impl Zone {
    pub const UTC: Self = Self(Tz::UTC);

    pub fn local(self, at: Millis) -> NaiveDateTime {
        DateTime::from_timestamp_millis(at).unwrap_or_default().with_timezone(&self.0).naive_local()
    }

    pub fn day_at(self, at: Millis) -> Day {
        Day(self.local(at).date())
    }

    /// When the clocks first show this time or, if they skip it, when they land past it.
    pub fn instant(self, local: NaiveDateTime) -> Millis {
        let shown = local.and_local_timezone(self.0).earliest();
        let after_gap = || chrono_tz::GapInfo::new(&local, &self.0)?.end;
        shown.or_else(after_gap).map_or(local.and_utc().timestamp_millis(), |at| at.timestamp_millis())
    }

    /// The day's first instant, and that of the day after.
    pub fn span(self, day: Day) -> (Millis, Millis) {
        let start = |date: NaiveDate| self.instant(date.and_time(NaiveTime::MIN));
        (start(day.0), start(day.0.succ_opt().unwrap_or(day.0)))
    }
}

impl FromText for Zone {
    fn expected() -> String {
        "an IANA time zone such as Europe/Paris".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        Tz::from_str_insensitive(text.trim()).ok().map(Self)
    }
}

text_value!(Zone, { "type": "string", "description": "IANA name, such as Europe/Paris" });

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

macro_rules! serialize_as_displayed {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )+};
}

serialize_as_displayed!(Day, ClockTime, Zone);
