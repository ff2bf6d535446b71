//! Ranges of days, with both ends included.

use chrono::Datelike;

use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Span {
    pub start_date: Day,
    pub end_date: Day,
}

impl Span {
    pub const EVER: Self = Self::through(Day::LAST);

    pub const fn through(end_date: Day) -> Self {
        Self { start_date: Day::FIRST, end_date }
    }

    /// `None` if no day is earlier.
    pub fn before(day: Day) -> Option<Self> {
        day.plus(-1).map(Self::through)
    }

    pub fn month_of(day: Day) -> Self {
        Self { start_date: day.month_start(0).unwrap_or(day), end_date: day.month_end() }
    }

    /// A list's filter, which is open where it is not given.
    pub fn filter(start: Option<Day>, end: Option<Day>) -> Result<Self> {
        let (start_date, end_date) = (start.unwrap_or(Day::FIRST), end.unwrap_or(Day::LAST));
        if start_date > end_date {
            return Err(Reason::ValidationError
                .error(format!("The range starts on {start_date}, after its end, {end_date}.")));
        }
        Ok(Self { start_date, end_date })
    }

    /// A report's range, which is the fiscal year to date where it is not given.
    pub fn report(cx: Context, start: Option<Day>, end: Option<Day>) -> Result<Self> {
        let end = end.unwrap_or(cx.today());
        Self::filter(Some(start.unwrap_or(year_start(cx, end)?)), Some(end))
    }

    pub fn has(self, day: Day) -> bool {
        (self.start_date..=self.end_date).contains(&day)
    }

    /// `None` if it rules nothing out.
    pub fn condition(self, column: &str) -> Option<Sql> {
        let is_open = self.start_date == Day::FIRST && self.end_date == Day::LAST;
        (!is_open).then(|| sql!(format!("{column} BETWEEN ? AND ?"), self.start_date, self.end_date))
    }
}

/// The first day of the fiscal year that holds this one.
pub fn year_start(cx: Context, day: Day) -> Result<Day> {
    let months_in = (day.date().month() + 12 - cx.business()?.fiscal_year_start) % 12;
    Ok(day.month_start(-(months_in as i32)).unwrap_or(Day::FIRST))
}
