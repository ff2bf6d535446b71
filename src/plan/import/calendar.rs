//! iCalendar: each `VTODO` and `VEVENT` is a task.

use std::collections::HashSet;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use icalendar::parser::{self, Component, Property};
use serde_json::{Value, json};

use super::{Parsed, Row, Twins, Verdict};
use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::plan::repeat::{Origin, Repeat};

/// A calendar, an event and an alarm are three. The parser recurses, so more is refused first.
const MOST_DEPTH: usize = 8;
const MOST_REMINDERS: usize = 5;

pub(super) fn parse(text: &str, cx: Context) -> Result<Parsed> {
    let text = regular(text)?;
    let calendars = parser::read_calendar_simple(&text).map_err(|error| {
        Error::invalid(format!(
            "The calendar cannot be read at {:?}.",
            excerpt(error.input.trim_start().lines().next().unwrap_or("its end"))
        ))
    })?;
    let entries = || {
        calendars
            .iter()
            .flat_map(|it| &it.components)
            .filter(|it| it.name == "VTODO" || it.name == "VEVENT")
            .map(Entry)
    };
    let uids: HashSet<_> = entries().filter_map(|entry| entry.text("UID")).collect();
    let mut reader = Reader { cx, parsed: Parsed::default(), twins: Twins::default() };
    for entry in entries() {
        let title = entry.text("SUMMARY").unwrap_or_default();
        // Our own export gives some series several events, whose ids begin with the first one's.
        let first = entry
            .text("UID")
            .and_then(|uid| uid.strip_suffix("@daybook")?.get(..36).filter(|_| uid.len() > 44));
        let row = match entry.word("STATUS").as_str() {
            "CANCELLED" => Row::skipped(title, "It was cancelled."),
            _ if entry.get("RECURRENCE-ID").is_some() => {
                Row::skipped(title, "It is a change to one occurrence of a series.")
            }
            _ if first.is_some_and(|id| uids.contains(format!("{id}@daybook").as_str())) => {
                Row::skipped(title, "It is a later occurrence of a series.")
            }
            _ => reader.row(entry),
        };
        reader.parsed.rows.push(row);
    }
    Ok(reader.parsed)
}

/// Unfolded, with names in upper case and without empty lines, as the parser needs it.
fn regular(text: &str) -> Result<String> {
    let (mut regular, mut depth) = (String::new(), 0_usize);
    for line in
        parser::unfold(&text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")).lines()
    {
        let (name, rest) = line.split_at(line.find([':', ';']).unwrap_or(line.len()));
        let name = name.trim().to_ascii_uppercase();
        match name.as_str() {
            "BEGIN" if depth == MOST_DEPTH => {
                return Err(Error::invalid(format!("The calendar is nested over {MOST_DEPTH} deep.")));
            }
            "BEGIN" => depth += 1,
            _ if depth == 0 || line.trim().is_empty() => continue,
            "END" => depth -= 1,
            _ => {}
        }
        let rest = if name == "BEGIN" || name == "END" {
            rest.replace(' ', "").trim().to_ascii_uppercase()
        } else {
            rest.into()
        };
        regular.extend([&name, &rest, "\n"]);
    }
    match (regular.is_empty(), depth) {
        (true, _) => Err(Error::invalid("The file has no BEGIN:VCALENDAR, so it is not a calendar.")),
        (_, 0) => Ok(regular),
        _ => Err(Error::invalid("The calendar ends early: a BEGIN has no END.")),
    }
}

#[derive(Clone, Copy)]
struct Entry<'a>(&'a Component<'a>);

impl<'a> Entry<'a> {
    fn all(self, name: &'static str) -> impl Iterator<Item = &'a Property<'a>> {
        self.0
            .properties
            .iter()
            .filter(move |property| property.name == name && !property.val.as_str().trim().is_empty())
    }

    fn get(self, name: &'static str) -> Option<&'a Property<'a>> {
        self.all(name).next()
    }

    fn text(self, name: &'static str) -> Option<&'a str> {
        self.get(name).map(|property| property.val.as_str().trim())
    }

    fn word(self, name: &'static str) -> String {
        self.text(name).unwrap_or_default().to_ascii_uppercase()
    }
}

fn parameter<'a>(property: &'a Property, name: &str) -> Option<&'a str> {
    let found = property.params.iter().find(|parameter| parameter.key.as_str().eq_ignore_ascii_case(name))?;
    Some(found.val.as_ref()?.as_str().trim_matches('"'))
}

struct Reader<'a> {
    cx: Context<'a>,
    parsed: Parsed,
    twins: Twins,
}

/// A moment on the user's clock, and how many days that is from the day in the file.
struct Moment {
    local: NaiveDateTime,
    is_timed: bool,
    shift: i64,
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
            return Some(Moment { local: day.and_time(NaiveTime::MIN), is_timed: false, shift: 0 });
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
        Some(Moment { local, is_timed: true, shift: (local.date() - given.date()).num_days() })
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
            id: uid.and_then(|uid| ids::parse(uid.strip_suffix("@daybook")?)),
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
        row.set("title", summary.strip_prefix("✓ ").unwrap_or(summary));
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
        let is_done = summary.starts_with("✓ ")
            || entry.word("STATUS") == "COMPLETED"
            || entry.get("COMPLETED").is_some();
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

        let due = when.and_then(|when| self.moment(when));
        match (&due, when) {
            (Some(due), _) => {
                row.set("dueDate", due.local.date().to_string());
                row.set("dueTime", due.is_timed.then(|| ClockTime(due.local.time())));
                self.reminders(&mut row, entry, due);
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
        self.repeat(&mut row, entry, due.as_ref());
        row
    }

    fn repeat(&mut self, row: &mut Row, entry: Entry, due: Option<&Moment>) {
        let Some(rule) = entry
            .text("RRULE")
            .or(entry.text("X-DAYBOOK-RRULE"))
            .map(|rule| rule.replace('\\', "").to_ascii_uppercase())
        else {
            return;
        };
        // Calendars spell a birthday with its month and day, which the start already gives.
        let implied = due
            .filter(|_| rule.contains("FREQ=YEARLY"))
            .map(|due| [format!("BYMONTH={}", due.local.month()), format!("BYMONTHDAY={}", due.local.day())]);
        let implied = implied.filter(|[month, _]| rule.split(';').any(|part| part == month));
        let parts: Vec<_> =
            rule.split(';').filter(|part| !implied.iter().flatten().any(|known| known == part)).collect();
        let read = Repeat::from_rrule(&parts.join(";"), self.cx.caller.timezone).ok();
        let title = excerpt(&row.title());
        match read.and_then(|read| shifted(read, due.map_or(0, |due| due.shift))) {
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

    fn reminders(&mut self, row: &mut Row, entry: Entry, due: &Moment) {
        let triggers: Vec<_> =
            entry.0.components.iter().filter_map(|alarm| Entry(alarm).get("TRIGGER")).collect();
        let mut reminder = |trigger: &&Property| {
            let at = match duration(trigger.val.as_str()) {
                Some(offset) => due.local.checked_add_signed(offset)?,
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

/// An IANA name, perhaps after a vendor's path, or Outlook's name for a zone.
fn zone_named(name: &str) -> Option<Zone> {
    let mut endings =
        [name].into_iter().chain(name.match_indices('/').filter_map(|(index, _)| name.get(index + 1..)));
    endings
        .find_map(Zone::from_text)
        .or_else(|| Zone::from_text(name.parse::<windows_timezones::WindowsTimezone>().ok()?.tzdb_id()))
}

/// The same series, for someone on whose clock it falls a day earlier or later.
fn shifted(mut rule: Repeat, days: i64) -> Option<Repeat> {
    for day in rule.weekdays.iter_mut().flat_map(|list| &mut list.0) {
        *day = Whole::new((day.get() - 1 + days).rem_euclid(7) + 1)?;
    }
    let skips_weeks = rule.interval.get() > 1 && rule.weekdays.as_ref().is_some_and(|list| list.0.len() > 1);
    (days == 0 || (rule.month_day.is_none() && rule.weekday_of_month.is_none() && !skips_weeks))
        .then_some(rule)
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
