//! A rule as RFC 5545 text, both ways. Only what a `Repeat` can hold is read.

use std::collections::HashMap;

use chrono::{Datelike, NaiveDate, NaiveDateTime};

use super::{Period, Repeat, Weekday, WeekdayOfMonth};
use crate::kernel::prelude::*;

const PARTS: [&str; 8] = ["FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "BYSETPOS", "UNTIL", "COUNT", "WKST"];
const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// The last day that every month has.
const SAFE_DAY: i64 = 28;

fn frequency(period: Period) -> &'static str {
    match period {
        Period::Day => "DAILY",
        Period::Week => "WEEKLY",
        Period::Month => "MONTHLY",
        Period::Year => "YEARLY",
    }
}

fn weekday_name(day: Weekday) -> &'static str {
    WEEKDAYS.get(day.size() - 1).copied().unwrap_or_default()
}

fn weekday_named(name: &str) -> Option<Weekday> {
    Whole::new(WEEKDAYS.iter().position(|known| *known == name)? as i64 + 1)
}

/// `28,…,day`. The last of these that a month has is `day`, or else the month's end.
fn days_up_to(day: i64) -> String {
    (SAFE_DAY..=day).map(|day| day.to_string()).collect::<Vec<_>>().join(",")
}

fn refusal(why: impl std::fmt::Display) -> Error {
    Error::invalid(format!("`repeat` cannot be read as an RRULE: {why}."))
}

impl Repeat {
    pub fn to_rrule(&self, due: Option<Day>) -> String {
        let is_plain_monthly = self.every == Period::Month && self.weekday_of_month.is_none();
        let late_due_day =
            due.map(|due| i64::from(due.date().day())).filter(|day| is_plain_monthly && *day > SAFE_DAY);
        let names = |days: &List<Weekday, 7, 1>| {
            days.0.iter().copied().map(weekday_name).collect::<Vec<_>>().join(",")
        };
        let parts = [
            Some(format!("FREQ={}", frequency(self.every))),
            (self.interval.get() > 1).then(|| format!("INTERVAL={}", self.interval.get())),
            self.weekdays.as_ref().map(|days| format!("BYDAY={}", names(days))),
            self.month_day.map(i64::from).or(late_due_day).map(|day| match day {
                ..=SAFE_DAY => format!("BYMONTHDAY={day}"),
                _ => format!("BYMONTHDAY={};BYSETPOS=-1", days_up_to(day)),
            }),
            self.weekday_of_month.map(|day| format!("BYDAY={}{}", day.nth.get(), weekday_name(day.weekday))),
            self.until.map(|day| format!("UNTIL={}", day.to_string().replace('-', ""))),
            self.count.map(|count| format!("COUNT={}", count.get())),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(";")
    }

    pub fn from_rrule(text: &str, zone: Zone) -> Result<Self> {
        let text = text.trim().to_ascii_uppercase();
        let parts = Parts::split(text.strip_prefix("RRULE:").unwrap_or(&text))?;
        let period = |text: &str| Period::ALL.iter().copied().find(|period| frequency(*period) == text);
        let every = parts.read("FREQ", "DAILY, WEEKLY, MONTHLY or YEARLY", period)?;
        let mut rule = Self {
            every: every.ok_or_else(|| refusal("FREQ is missing"))?,
            interval: parts.read("INTERVAL", "1 to 366", whole)?.unwrap_or(Whole::LEAST),
            until: parts
                .read("UNTIL", "a day such as 20271231, or a date and time", |text| until(text, zone))?,
            count: parts.read("COUNT", "1 to 1000", whole)?,
            weekdays: None,
            month_day: None,
            weekday_of_month: None,
            from: None,
        };
        rule.take_days(&parts).ok_or_else(|| {
            let given = ["BYDAY", "BYMONTHDAY", "BYSETPOS"].into_iter().filter(|name| parts.get(name).is_some());
            refusal(format_args!(
                "this use of {} is not supported. A weekly rule takes BYDAY=MO,TH; a monthly one takes BYDAY=2TU or \
                 BYMONTHDAY=15",
                given.collect::<Vec<_>>().join(" and ")
            ))
        })?;
        let week_start = parts.read("WKST", "a weekday such as MO", weekday_named)?;
        let skips_weeks =
            rule.interval.get() > 1 && rule.weekdays.as_ref().is_some_and(|days| days.0.len() > 1);
        if skips_weeks && week_start.is_some_and(|day| day.get() != 1) {
            return Err(refusal("WKST must be MO when several weekdays repeat less often than weekly"));
        }
        rule.checked()
    }

    fn take_days(&mut self, parts: &Parts) -> Option<()> {
        let is_weekly = self.every == Period::Week || (self.every == Period::Day && self.interval.get() == 1);
        match (self.every, parts.get("BYDAY"), parts.get("BYMONTHDAY"), parts.get("BYSETPOS")) {
            (_, None, None, None) => {}
            (_, Some(days), None, None) if is_weekly => {
                let days =
                    days.split(',').map(|day| weekday_named(day.trim())).collect::<Option<Vec<_>>>()?;
                (self.every, self.weekdays) = (Period::Week, Some(List(distinct(days))));
            }
            (Period::Month, Some(day), None, position) => {
                let (nth, name) = match position {
                    Some(nth) => (nth, day),
                    None => day.split_at_checked(day.len().checked_sub(2)?)?,
                };
                self.weekday_of_month =
                    Some(WeekdayOfMonth { nth: whole(nth)?, weekday: weekday_named(name)? });
            }
            (Period::Month, None, Some(day), None) => self.month_day = Some(whole(day)?),
            (Period::Month, None, Some(days), Some("-1")) => {
                self.month_day = Some(Whole::new((SAFE_DAY..=31).find(|day| days_up_to(*day) == days)?)?);
            }
            _ => return None,
        }
        Some(())
    }
}

struct Parts<'a>(HashMap<&'a str, &'a str>);

impl<'a> Parts<'a> {
    fn split(rule: &'a str) -> Result<Self> {
        let mut parts = HashMap::new();
        for part in rule.split(';').filter(|part| !part.trim().is_empty()) {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            let name = name.trim();
            if !PARTS.contains(&name) {
                return Err(refusal(format_args!("{:?} is not one of {}", excerpt(name), PARTS.join(", "))));
            }
            if parts.insert(name, value.trim()).is_some() {
                return Err(refusal(format_args!("{name} is given twice")));
            }
        }
        Ok(Self(parts))
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.0.get(name).copied()
    }

    fn read<T>(&self, name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let read = |text| {
            parse(text)
                .ok_or_else(|| refusal(format_args!("{name} must be {expected}; got {:?}", excerpt(text))))
        };
        self.get(name).map(read).transpose()
    }
}

fn whole<const MIN: i64, const MAX: i64>(text: &str) -> Option<Whole<MIN, MAX>> {
    Whole::new(text.parse().ok()?)
}

fn until(text: &str, zone: Zone) -> Option<Day> {
    let moment = |text| NaiveDateTime::parse_from_str(text, "%Y%m%dT%H%M%S").ok();
    Day::new(match (text.len(), text.strip_suffix('Z')) {
        (8, None) => NaiveDate::parse_from_str(text, "%Y%m%d").ok()?,
        (15, None) => moment(text)?.date(),
        // Programs write "for ever" as the last second of 9999, which east of Greenwich is in the year after.
        (16, Some(utc)) => zone
            .local(moment(utc)?.and_utc().timestamp_millis())
            .date()
            .min(NaiveDate::from_ymd_opt(9999, 12, 31)?),
        _ => return None,
    })
}
