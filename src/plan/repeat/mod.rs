//! Repeat rules: what one holds, and how it is given.

mod rrule;
mod step;

use std::fmt;

use serde::Deserializer;
use serde::de::{self, Unexpected, Visitor};

use crate::inline_schema;
use crate::kernel::input::TEXT_OR_OBJECT;
use crate::kernel::prelude::*;

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Repeat<Until = Day> {
    pub every: Period,
    pub interval: Whole<1, 366>,
    /// Weekly only. 1 is Monday
    pub weekdays: Option<List<Weekday, 7, 1>>,
    /// Monthly only. -1 is the last day
    pub month_day: Option<Whole<-1, 31>>,
    /// Monthly only. nth -1 is the last
    pub weekday_of_month: Option<WeekdayOfMonth>,
    pub from: Option<Origin>,
    pub until: Option<Until>,
    /// Occurrences left, this one included
    pub count: Option<Whole<1, 1000>>,
}

pub type Weekday = Whole<1, 7>;

named_enum! {
    pub enum Period { Day = "day", Week = "week", Month = "month", Year = "year" }
}

named_enum! {
    pub enum Origin { Due = "due", Completion = "completion" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeekdayOfMonth {
    pub nth: Whole<-5, 5>,
    pub weekday: Weekday,
}

impl Repeat {
    /// Refuses fields that do not go together.
    fn checked(mut self) -> Result<Self> {
        let weekdays = self.weekdays.as_mut().map(|days| &mut days.0);
        let has_twins = weekdays.is_some_and(|days| {
            days.sort();
            !days.is_sorted_by(|day, next| day < next)
        });
        let (by_day, by_weekday) = (self.month_day.is_some(), self.weekday_of_month.is_some());
        let faults = [
            (has_twins, "`repeat.weekdays` must name each day once"),
            (
                self.weekdays.is_some() && self.every != Period::Week,
                "`repeat.weekdays` needs `every` to be week",
            ),
            (by_day && self.every != Period::Month, "`repeat.monthDay` needs `every` to be month"),
            (by_weekday && self.every != Period::Month, "`repeat.weekdayOfMonth` needs `every` to be month"),
            (by_day && by_weekday, "`repeat` takes `monthDay` or `weekdayOfMonth`, not both"),
            (self.month_day.is_some_and(|day| day.get() == 0), "`repeat.monthDay` must be 1 to 31, or -1"),
            (
                self.weekday_of_month.is_some_and(|day| day.nth.get() == 0),
                "`repeat.weekdayOfMonth.nth` must be 1 to 5 or -1 to -5",
            ),
            (self.until.is_some() && self.count.is_some(), "`repeat` takes `until` or `count`, not both"),
        ];
        match faults.into_iter().find(|(applies, _)| *applies) {
            Some((_, fault)) => Err(Error::invalid(format!("{fault}."))),
            None => Ok(self),
        }
    }
}

/// Either form may name a day relative to the caller's time zone, so it waits for `resolve`.
pub enum RepeatArgument {
    Object(Repeat<DayArgument>),
    Rule(String),
}

impl<'de> Deserialize<'de> for RepeatArgument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(TEXT_OR_OBJECT, EitherForm)
    }
}

struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = RepeatArgument;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with every and interval, or an RRULE")
    }

    fn visit_str<E: de::Error>(self, rule: &str) -> Result<RepeatArgument, E> {
        if rule.contains('=') {
            Ok(RepeatArgument::Rule(rule.into()))
        } else {
            Err(E::invalid_value(Unexpected::Str(rule), &self))
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, object: D) -> Result<RepeatArgument, D::Error> {
        Repeat::deserialize(object).map(RepeatArgument::Object)
    }
}

inline_schema!([] RepeatArgument, |generator| {
    "anyOf": [generator.subschema_for::<Repeat<DayArgument>>(), { "type": "string" }],
    "description": "This object, or an RRULE such as FREQ=WEEKLY;BYDAY=MO,TH"
});

impl RepeatArgument {
    pub fn resolve(self, cx: Context) -> Result<Repeat> {
        let given = match self {
            Self::Object(given) => given,
            Self::Rule(rule) => return Repeat::from_rrule(&rule, cx.caller.timezone),
        };
        let Repeat { every, interval, weekdays, month_day, weekday_of_month, from, until, count } = given;
        let until = until.map(|day| day.resolve(cx.today()));
        Repeat { every, interval, weekdays, month_day, weekday_of_month, from, until, count }.checked()
    }
}
