//! From one occurrence to the next.

use chrono::{Datelike, Months, NaiveDate};

use super::{Origin, Period, Repeat, WeekdayOfMonth};
use crate::kernel::prelude::*;

/// How far a rule such as "every fifth Friday" is followed before the series counts as ended.
const HORIZON_MONTHS: i64 = 120;

impl Repeat {
    /// The first occurrence after today, and the rule that it carries on with. `None` ends the series.
    pub fn following(&self, due: Option<Day>, today: Day) -> Option<(Day, Self)> {
        let mut rule = self.clone();
        let mut day = due.filter(|_| self.from != Some(Origin::Completion)).unwrap_or(today);
        loop {
            day = rule.step(day)?;
            if day > today {
                return Some((day, rule));
            }
        }
    }

    /// The first day, from this one on, that fits the rule's weekdays or day of the month.
    pub fn first_from(&self, day: Day) -> Option<Day> {
        if self.weekdays.is_none() && self.month_day.is_none() && self.weekday_of_month.is_none() {
            return Some(day);
        }
        Self { interval: Whole::LEAST, until: None, count: None, ..self.clone() }.step(day.plus(-1)?)
    }

    /// Moves on by one occurrence, which the rule pays for from its `count`.
    pub fn step(&mut self, day: Day) -> Option<Day> {
        let interval = self.interval.get();
        let next = match self.every {
            Period::Day => day.plus(interval),
            Period::Week => self.step_weekly(day),
            Period::Month => self.step_monthly(day.date()).and_then(Day::new),
            Period::Year => months_on(day.date(), 12 * interval).and_then(Day::new),
        }?;
        if let Some(count) = &mut self.count {
            *count = Whole::new(count.get() - 1)?;
        }
        self.until.is_none_or(|until| next <= until).then_some(next)
    }

    fn step_weekly(&self, day: Day) -> Option<Day> {
        let current = weekday(day.date());
        let listed: Vec<_> = self.weekdays.clone().map_or(vec![current], List::map_into);
        match listed.iter().find(|listed| **listed > current) {
            Some(later) => day.plus(later - current),
            None => day.plus(7 * self.interval.get() + listed.first()? - current),
        }
    }

    fn step_monthly(&mut self, date: NaiveDate) -> Option<NaiveDate> {
        let mut months =
            (0..).step_by(self.interval.size()).map_while(|ahead| Some((ahead, months_on(date, ahead)?)));
        let is_later = |found: &NaiveDate| *found > date;
        match (self.month_day, self.weekday_of_month) {
            (Some(day), _) => months.filter_map(|(_, month)| day_of(month, day.get())).find(is_later),
            (None, Some(wanted)) => months
                .take_while(|(ahead, _)| *ahead <= HORIZON_MONTHS)
                .filter_map(|(_, month)| nth_weekday_of(month, wanted))
                .find(is_later),
            (None, None) => {
                let (_, next) = months.nth(1)?;
                // A short month must not pull every later one back with it.
                self.month_day = Whole::new(date.day().into()).filter(|_| next.day() != date.day());
                Some(next)
            }
        }
    }
}

fn weekday(date: NaiveDate) -> i64 {
    date.weekday().number_from_monday().into()
}

/// The same day, or the last of a month that is too short for it.
fn months_on(date: NaiveDate, months: i64) -> Option<NaiveDate> {
    date.checked_add_months(Months::new(months.try_into().ok()?))
}

/// -1, like any day that the month lacks, is its last.
fn day_of(month: NaiveDate, day: i64) -> Option<NaiveDate> {
    let last = month.num_days_in_month().into();
    month.with_day(u32::try_from(day).map_or(last, |day| day.min(last)))
}

fn nth_weekday_of(month: NaiveDate, wanted: WeekdayOfMonth) -> Option<NaiveDate> {
    let days = (1..=31).filter_map(|day| month.with_day(day));
    let mut matching = days.filter(|date| weekday(*date) == wanted.weekday.get());
    let skipped = usize::try_from(wanted.nth.get().abs() - 1).ok()?;
    if wanted.nth.get() > 0 { matching.nth(skipped) } else { matching.nth_back(skipped) }
}
