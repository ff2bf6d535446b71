//! A schedule in Todoist's English, such as "every other Friday at 9am until 1 June".
//!
//! Every word must be understood, so that nothing is read as less than it says.

use chrono::NaiveDateTime;

use super::dates::{self, Dates, ordinal, weekday};
use crate::kernel::prelude::*;
use crate::plan::repeat::{Origin, Period, Repeat, WeekdayOfMonth};

pub(super) struct Schedule {
    pub day: Day,
    pub time: Option<ClockTime>,
    pub repeat: Option<Repeat>,
}

pub(super) fn read(text: &str, dates: &Dates) -> Option<Schedule> {
    let stamp = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
        .iter()
        .find_map(|form| NaiveDateTime::parse_from_str(text, form).ok());
    let text = stamp.map_or(text.to_lowercase(), |at| at.format("%Y-%m-%d %H:%M").to_string());
    let text = text
        .replace(',', " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace(" am", "am")
        .replace(" pm", "pm")
        .replace(" of the month", " monthly")
        .replace(" of month", " monthly");
    let mut words: Vec<_> =
        text.split(' ').filter(|word| !["the", "on", "of", "and"].contains(word)).collect();

    let follows_at = |index: usize| {
        index
            .checked_sub(1)
            .and_then(|before| words.get(before))
            .is_some_and(|word| ["at", "@"].contains(word))
    };
    let timed = words.iter().enumerate().find_map(|(index, word)| {
        Some((index - usize::from(follows_at(index))..=index, dates::time(word, follows_at(index))?))
    });
    // A spreadsheet adds midnight to a date that has no time.
    let is_padding = |span: &std::ops::RangeInclusive<usize>| {
        words.get(*span.start()).is_some_and(|word| ["00:00:00", "0:00"].contains(word))
    };
    let time = timed.as_ref().filter(|(span, _)| !is_padding(span)).map(|(_, time)| *time);
    timed.into_iter().for_each(|(span, _)| drop(words.drain(span)));

    let (pattern, from) = match words.as_slice() {
        [] => return time.map(|time| Schedule { day: dates.today, time: Some(time), repeat: None }),
        ["every" | "ev" | "each", rest @ ..] => (rest, None),
        ["every!" | "ev!" | "after", rest @ ..] => (rest, Some(Origin::Completion)),
        all @ ["daily" | "everyday" | "weekly" | "monthly" | "quarterly" | "yearly" | "annually", ..] => {
            (all, None)
        }
        other => return Some(Schedule { day: dates.day(other)?, time, repeat: None }),
    };
    let is_bound = |word: &&str| ["starting", "from", "until", "ending"].contains(word);
    let mut clauses = pattern.chunk_by(|_, next| !is_bound(next));
    let (mut rule, mut start) = series(clauses.next()?, dates)?;
    for clause in clauses {
        match clause {
            ["starting" | "from", day @ ..] => start = dates.day(day)?,
            [_, day @ ..] => rule.until = Some(dates.day(day)?),
            [] => {}
        }
    }
    Some(Schedule { day: rule.first_from(start)?, time, repeat: Some(Repeat { from, ..rule }) })
}

/// The rule, and the day that it counts from.
fn series(words: &[&str], dates: &Dates) -> Option<(Repeat, Day)> {
    let each = |every, interval: i64| {
        let interval = Whole::new(interval)?;
        Some(Repeat {
            every,
            interval,
            weekdays: None,
            month_day: None,
            weekday_of_month: None,
            from: None,
            until: None,
            count: None,
        })
    };
    let number = |name: &str| Whole::new(weekday(name)?.number_from_monday().into());
    let weekly = |interval, names: &[&str]| {
        let days = names
            .iter()
            .map(|name| number(name))
            .collect::<Option<Vec<_>>>()
            .filter(|days| !days.is_empty())?;
        Some(Repeat { weekdays: Some(List(distinct(days))), ..each(Period::Week, interval)? })
    };
    let period = |unit: &str, count: i64| match unit.trim_end_matches('s') {
        "day" | "daily" | "everyday" => each(Period::Day, count),
        "week" | "weekly" => each(Period::Week, count),
        "month" | "monthly" => each(Period::Month, count),
        "quarter" | "quarterly" => each(Period::Month, 3 * count),
        "year" | "yearly" | "annually" => each(Period::Year, count),
        "weekday" | "workday" if count == 1 => weekly(1, &["mon", "tue", "wed", "thu", "fri"]),
        "weekend" => weekly(count, &["sat"]),
        _ => None,
    };
    let nth = |word: &str| {
        if word == "last" { Some(-1) } else { ordinal(word).map(i64::from).filter(|nth| *nth > 0) }
    };
    let count = |word: &str| if word == "other" { Some(2) } else { word.parse::<u16>().ok().map(i64::from) };
    let monthly = |words: &[&str]| match words {
        [day] | [day, "day"] => {
            Some(Repeat { month_day: Some(Whole::new(nth(day)?)?), ..each(Period::Month, 1)? })
        }
        [place, name] => {
            let wanted = WeekdayOfMonth { nth: Whole::new(nth(place)?)?, weekday: number(name)? };
            Some(Repeat { weekday_of_month: Some(wanted), ..each(Period::Month, 1)? })
        }
        _ => None,
    };
    let rule = match words {
        [unit] => period(unit, 1),
        ["week" | "weekly", names @ ..] => weekly(1, names),
        ["month" | "monthly", rest @ ..] | [rest @ .., "monthly"] => monthly(rest),
        // Every three days, or the third day of every month.
        [place, "day"] if count(place).is_none() && nth(place) > Some(1) => return None,
        [place, unit @ ("week" | "month" | "year")] if nth(place) > Some(1) => period(unit, nth(place)?),
        [many, unit] => count(many).and_then(|count| {
            period(unit, count).or_else(|| weekly(count, &[unit]).filter(|_| *many == "other"))
        }),
        [many, "week" | "weeks", names @ ..] => weekly(count(many)?, names),
        _ => None,
    };
    let rule = rule.or_else(|| weekly(1, words)).or_else(|| monthly(words));
    let yearly = || {
        let named = dates
            .day(words)
            .filter(|_| matches!(words, [first, _] if *first != "next" && *first != "this"))?;
        let rule = each(Period::Year, 1)?;
        let start = if named < dates.today { rule.clone().step(named)? } else { named };
        Some((rule, start))
    };
    rule.map(|rule| (rule, dates.today)).or_else(yearly)
}
