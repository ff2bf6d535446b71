//! A `VTIMEZONE`: each change of a zone's clocks, from the first timed task until well ahead.

use chrono::{DateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::{OffsetComponents, TzOffset};

use super::lines::Lines;
use crate::kernel::prelude::*;

const YEAR: Millis = 365 * DAY;
const YEARS_EACH_WAY: i64 = 20;
/// No zone changes twice in less.
const STRIDE: Millis = 5 * DAY;

pub(super) fn describe(lines: &mut Lines, zone: Zone, first: Day, today: Day) {
    let utc = |at: Millis| DateTime::from_timestamp_millis(at).unwrap_or_default().naive_utc();
    let offset = |at: Millis| zone.0.offset_from_utc_datetime(&utc(at));
    let now = zone.span(today).0;
    let start = (zone.span(first).0 - DAY).clamp(now - YEARS_EACH_WAY * YEAR, now);

    lines.add("BEGIN", "VTIMEZONE").add("TZID", &zone.to_string());
    let mut observe = |at: Millis, from: TzOffset| {
        let to = offset(at);
        let kind = if to.dst_offset() > TimeDelta::zero() { "DAYLIGHT" } else { "STANDARD" };
        let [from_text, to_text] = [from, to].map(|offset| offset.fix().to_string().replace(':', ""));
        lines.add("BEGIN", kind).add("DTSTART", &(utc(at) + from.fix()).format("%Y%m%dT%H%M%S").to_string());
        lines.add("TZOFFSETFROM", &from_text).add("TZOFFSETTO", &to_text).add("END", kind);
    };
    observe(start, offset(start));
    for stride in (start..now + YEARS_EACH_WAY * YEAR).step_by(STRIDE as usize) {
        let (before, mut early, mut late) = (offset(stride), stride, stride + STRIDE);
        if offset(late).fix() == before.fix() {
            continue;
        }
        while late - early > 1 {
            let middle = early.midpoint(late);
            *(if offset(middle).fix() == before.fix() { &mut early } else { &mut late }) = middle;
        }
        observe(late, before);
    }
    lines.add("END", "VTIMEZONE");
}
