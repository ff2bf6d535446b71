//! iCalendar: each `VTODO` and `VEVENT` is a task.

mod entry;

use std::collections::HashSet;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use icalendar::parser::{self, Property};
use serde_json::{Value, json};
use strum::IntoEnumIterator;
use windows_timezones::WindowsTimezone;

use super::{Parsed, Row, Twins, Verdict};
use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::plan::repeat::{Origin, Period, Repeat};
use entry::{Entry, parameter};

const MOST_REMINDERS: usize = 5;
/// Ends the ids in our own export.
const OURS: &str = "@daybook";

pub(super) fn parse(text: &str, cx: Context, most: usize) -> Result<Parsed> {
    let texts = entry::split(text, most)?;
    let entries: Vec<_> = texts.iter().map(|text| entry::parse(text)).collect();
    let uids: HashSet<_> = entries.iter().flatten().filter_map(|it| Entry(it).text("UID")).collect();
    let mut reader = Reader { cx, parsed: Parsed::default(), twins: Twins::default() };
    for (entry, text) in entries.iter().zip(&texts) {
        let row = match entry.as_ref().map(Entry) {
            Err(why) => Row::failed(entry::rough_title(text), why),
            Ok(entry) => match reason_to_skip(entry, &uids) {
                Some(reason) => Row::skipped(entry.text("SUMMARY").unwrap_or_default(), reason),
                None => reader.row(entry),
            },
        };
        reader.parsed.rows.push(row);
    }
    Ok(reader.parsed)
}

fn reason_to_skip(entry: Entry, uids: &HashSet<&str>) -> Option<&'static str> {
    // Our own export gives some series several events, whose ids begin with the first one's.
    let first =
        entry.text("UID").and_then(|uid| uid.strip_suffix(OURS)?.get(..36).filter(|_| uid.len() > 44));
    match entry.word("STATUS").as_str() {
        "CANCELLED" => Some("It was cancelled."),
        _ if entry.get("RECURRENCE-ID").is_some() => Some("It is a change to one occurrence of a series."),
        _ if uids.contains(format!("{}{OURS}", first?).as_str()) => {
            Some("It is a later occurrence of a series.")
        }
        _ => None,
    }
}

struct Reader<'a> {
    cx: Context<'a>,
    parsed: Parsed,
    twins: Twins,
}

/// A moment on the user's clock, and its day as the file has it.
#[derive(Clone, Copy)]
struct Moment {
    local: NaiveDateTime,
    is_timed: bool,
    written: NaiveDate,
}

impl Moment {
    fn after(self, length: TimeDelta) -> Option<Self> {
        let is_timed = self.is_timed || length.num_seconds() % 86_400 != 0;
        Some(Self { local: self.local.checked_add_signed(length)?, is_timed, ..self })
    }
}

/// What an entry's alarms and repeat rule count from, and when its task is due.
struct Span {
    start: Moment,
    end: Moment,
    due: Moment,
}

impl Reader<'_> {
    fn warn(&mut self, message: String) {
        if self.parsed.warnings.last().is_none_or(|(_, last)| *last != message) {
            self.parsed.warnings.push((None, message));
        }
    }

    fn moment(&mut self, property: &Property) -> Option<Moment> {
        let text = property.val.as_str().trim().to_ascii_uppercase().replace(['-', ':'], "");
        if let Ok(day) = NaiveDate::parse_from_str(&text, "%Y%m%d") {
            return Some(Moment { local: day.and_time(NaiveTime::MIN), is_timed: false, written: day });
        }
        let given = NaiveDateTime::parse_from_str(text.trim_end_matches('Z'), "%Y%m%dT%H%M%S").ok()?;
        let own = self.cx.caller.timezone;
        let zone = match parameter(property, "TZID") {
            _ if text.ends_with('Z') => Zone::UTC,
            None => own,
            Some(name) => zone_named(name).unwrap_or_else(|| {
                self.warn(format!(
                    "The time zone {:?} is unknown, so its times were taken as {own}.",
                    excerpt(name)
                ));
                own
            }),
        };
        let local = if zone == own { given } else { own.local(zone.instant(given)) };
        Some(Moment { local, is_timed: true, written: given.date() })
    }

    /// A to-do is due at its end, and an event at its start.
    fn span(&mut self, entry: Entry) -> Option<Span> {
        let [start, due, end] = ["DTSTART", "DUE", "DTEND"].map(|name| Some(self.moment(entry.get(name)?)));
        let due = due.map_or(Some(None), |read| read.map(Some))?;
        let start = start.flatten().or(due)?;
        let lasting = || start.after(duration(entry.text("DURATION")?)?);
        let end = due.or(end.flatten()).or_else(lasting).unwrap_or(start);
        Some(Span { start, end, due: if due.is_some() || entry.0.name == "VTODO" { end } else { start } })
    }

    fn instant(&mut self, entry: Entry, name: &'static str) -> Option<Millis> {
        Some(self.cx.caller.timezone.instant(self.moment(entry.get(name)?)?.local))
            .filter(|at| Instant::new(*at).is_some())
    }

    fn row(&mut self, entry: Entry) -> Row {
        let (summary, uid) = (entry.text("SUMMARY").unwrap_or_default(), entry.text("UID"));
        let when = entry.get("DUE").or(entry.get("DTSTART"));
        let mut row = Row {
            identity: match uid {
                Some(uid) => format!("ics {uid}"),
                None => self.twins.tell_apart(&[summary, when.map_or("", |it| it.val.as_str())]),
            },
            id: uid.and_then(|uid| ids::parse(uid.strip_suffix(OURS)?)),
            ..Row::default()
        };
        let is_parent = |link: &&Property| {
            parameter(link, "RELTYPE").is_none_or(|kind| kind.eq_ignore_ascii_case("PARENT"))
        };
        row.parent = entry
            .all("RELATED-TO")
            .find(is_parent)
            .filter(|_| entry.0.name == "VTODO")
            .map(|link| format!("ics {}", link.val.as_str().trim()));
        let ticked = summary.strip_prefix("✓ ").filter(|_| row.id.is_some());
        row.set("title", ticked.unwrap_or(summary));
        row.remark(without_number(entry.text("DESCRIPTION").unwrap_or_default()));
        entry.text("LOCATION").into_iter().for_each(|place| row.remark(&format!("Location: {place}")));
        match entry.text("URL") {
            Some(url) if WebUrl::from_text(url).is_some() => row.set("links", json!([{ "url": url }])),
            other => other.into_iter().for_each(|address| row.remark(address)),
        }
        row.set(
            "labels",
            entry.all("CATEGORIES").flat_map(|list| split_list(list.val.as_str())).collect::<Vec<_>>(),
        );
        let rank = entry.text("PRIORITY").and_then(|rank| rank.parse::<u8>().ok()).filter(|rank| *rank > 0);
        row.set(
            "priority",
            rank.map(|rank| ["high", "medium", "low"].get(usize::from(rank >= 5) + usize::from(rank > 5))),
        );
        let is_done =
            ticked.is_some() || entry.word("STATUS") == "COMPLETED" || entry.get("COMPLETED").is_some();
        row.carry(
            "status",
            if is_done {
                "done"
            } else if entry.word("STATUS") == "IN-PROCESS" {
                "doing"
            } else {
                "todo"
            },
        );
        row.carry("createdAt", self.instant(entry, "CREATED"));
        row.carry(
            "completedAt",
            self.instant(entry, "COMPLETED").or_else(|| self.instant(entry, "LAST-MODIFIED")),
        );

        let span = self.span(entry);
        match (&span, when) {
            (Some(span @ Span { due, .. }), _) => {
                row.set("dueDate", due.local.date().to_string());
                row.set("dueTime", due.is_timed.then(|| ClockTime(due.local.time())));
                self.reminders(&mut row, entry, span);
            }
            (None, Some(when)) => {
                row.verdict = Some(Verdict::Fail(format!(
                    "Its {} is not a date: {:?}.",
                    when.name.as_str(),
                    excerpt(when.val.as_str())
                )))
            }
            (None, None) => {}
        }
        self.repeat(&mut row, entry, span.as_ref());
        row
    }

    fn repeat(&mut self, row: &mut Row, entry: Entry, span: Option<&Span>) {
        let Some(rule) = entry
            .text("RRULE")
            .or(entry.text("X-DAYBOOK-RRULE"))
            .map(|rule| rule.replace('\\', "").to_ascii_uppercase())
        else {
            return;
        };
        // Calendars spell a birthday with its month and day, which the start already gives.
        let first = span.map(|span| span.start.written);
        let implied = first
            .filter(|_| rule.contains("FREQ=YEARLY"))
            .map(|day| [format!("BYMONTH={}", day.month()), format!("BYMONTHDAY={}", day.day())]);
        let implied = implied.filter(|[month, _]| rule.split(';').any(|part| part == month));
        let parts: Vec<_> =
            rule.split(';').filter(|part| !implied.iter().flatten().any(|known| known == part)).collect();
        let read = Repeat::from_rrule(&parts.join(";"), self.cx.caller.timezone).ok();
        let title = excerpt(&row.title());
        let moved = |read| match span {
            Some(span) => shifted(read, span.start.written, span.due.local.date()),
            None => Some(read),
        };
        match read.and_then(moved) {
            Some(read) => row.set(
                "repeat",
                Repeat {
                    from: (entry.word("X-DAYBOOK-FROM") == "COMPLETION").then_some(Origin::Completion),
                    ..read
                },
            ),
            None => {
                row.remark(&format!("Repeats: {rule}"));
                self.warn(format!(
                    "{title:?}: Daybook cannot follow its repeat rule, which was kept in the note."
                ));
            }
        }
        if entry.get("EXDATE").or(entry.get("RDATE")).is_some() {
            self.warn(format!("{title:?}: the exceptions to its repeat rule were left out."));
        }
    }

    fn reminders(&mut self, row: &mut Row, entry: Entry, &Span { start, end, due }: &Span) {
        // Apple gives an entry without alarms one that does nothing.
        let alarms = entry.0.components.iter().map(Entry).filter(|alarm| alarm.word("ACTION") != "NONE");
        let triggers: Vec<_> = alarms.filter_map(|alarm| alarm.get("TRIGGER")).collect();
        let mut reminder = |trigger: &&Property| {
            let is_from_end = parameter(trigger, "RELATED").is_some_and(|it| it.eq_ignore_ascii_case("END"));
            let at = match duration(trigger.val.as_str()) {
                Some(offset) => if is_from_end { end } else { start }.after(offset)?.local,
                None => self.moment(trigger)?.local,
            };
            match ((due.local - at).num_minutes(), (due.local.date() - at.date()).num_days()) {
                (minutes @ 0..=10080, _) if due.is_timed => Some(json!({ "minutesBefore": minutes })),
                (_, days @ 0..=30) => Some(json!({ "time": ClockTime(at.time()), "daysBefore": days })),
                _ => None,
            }
        };
        let kept: Vec<Value> = triggers.iter().filter_map(&mut reminder).take(MOST_REMINDERS).collect();
        if kept.len() < triggers.len() {
            self.warn(format!(
                "{:?}: some of its alarms do not fit as reminders, and were left out.",
                excerpt(&row.title())
            ));
        }
        row.set("reminders", Some(kept).filter(|kept| !kept.is_empty()));
    }
}

/// An IANA name, perhaps after a vendor's path, or one of Outlook's names for a zone.
fn zone_named(name: &str) -> Option<Zone> {
    let mut endings =
        [name].into_iter().chain(name.match_indices('/').filter_map(|(index, _)| name.get(index + 1..)));
    let is_it = |zone: &WindowsTimezone| [zone.name(), zone.description()].contains(&name);
    endings
        .find_map(Zone::from_text)
        .or_else(|| Zone::from_text(WindowsTimezone::iter().find(is_it)?.tzdb_id()))
}

/// The same series, falling on `to` where the file's falls on `from`.
fn shifted(mut rule: Repeat, from: NaiveDate, to: NaiveDate) -> Option<Repeat> {
    let days = (to - from).num_days();
    for day in rule.weekdays.iter_mut().flat_map(|list| &mut list.0) {
        *day = Whole::new((day.get() - 1 + days).rem_euclid(7) + 1)?;
    }
    let skips_weeks = rule.interval.get() > 1 && rule.weekdays.as_ref().is_some_and(|list| list.0.len() > 1);
    let meets_month_end = matches!(rule.every, Period::Month | Period::Year)
        && (from.month() != to.month() || from.day().max(to.day()) > 28);
    let names_day = rule.month_day.is_some() || rule.weekday_of_month.is_some();
    (days == 0 || !(skips_weeks || meets_month_end || names_day)).then_some(rule)
}

fn duration(text: &str) -> Option<TimeDelta> {
    let text = text.trim().to_ascii_uppercase();
    let length =
        TimeDelta::from_std(iso8601::duration(text.trim_start_matches(['-', '+'])).ok()?.into()).ok()?;
    Some(if text.starts_with('-') { -length } else { length })
}

/// Our own export begins each description with the task's number.
fn without_number(description: &str) -> &str {
    let (first, rest) = description.split_once('\n').unwrap_or((description, ""));
    if first.strip_prefix("Daybook #").is_some_and(|number| number.parse::<u64>().is_ok()) {
        rest
    } else {
        description
    }
}

/// The parser leaves a list as it was written.
fn split_list(list: &str) -> Vec<String> {
    let mut is_escaped = false;
    let is_separator = |letter: char| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        letter == ',' && !was_escaped
    };
    list.split(is_separator)
        .map(|item| parser::ParseString::from(item).unescape_text().as_str().to_owned())
        .collect()
}
