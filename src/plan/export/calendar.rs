//! The dated tasks as iCalendar (RFC 5545).

use chrono::{DateTime, Datelike, NaiveTime};
use futures_util::try_join;

use super::lines::{Lines, escaped};
use super::{Output, scheduled, timezone};
use crate::kernel::prelude::*;
use crate::plan::repeat::{Origin, Period, Repeat};
use crate::plan::settings::{self, Settings};
use crate::plan::store::{self, OPEN};
use crate::plan::task::{Place, Priority, Status, Task};

const DONE_SHOWN_FOR_DAYS: i64 = 90;
const EXPANDED_DAYS_AHEAD: i64 = 731;
const MOST_EXPANDED: usize = 100;

pub(super) async fn write(cx: Context<'_>, out: &mut Output) -> Result<()> {
    let today = cx.today();
    let recent = today.plus(-DONE_SHOWN_FOR_DAYS - 1).map_or(sql!("schedule > '1'"), store::due_after);
    let open = scheduled(cx, &[Place::Plan], &[Status::Todo, Status::Doing], sql!("schedule > '1'"));
    let done = scheduled(cx, &[Place::Plan], &[Status::Done], recent.clone());
    let timed = |which: Sql| {
        let tasks = store::by_index("tasks_by_schedule", cx.workspace)
            .and([which, sql!("substr(schedule, 12, 5) <> '24:00'")]);
        sql!("SELECT min(schedule) AS first").then(tasks)
    };
    let timed =
        Sql::union([timed(sql!(OPEN)), timed(store::among(&[Place::Plan], &[Status::Done]).and([recent]))]);
    let first_timed =
        sql!("SELECT json_quote(substr(min(first), 1, 10)) FROM").then(timed.nested()).one::<Option<Day>>();
    let queries = (open.first::<Task>(), done.first::<Task>(), first_timed);
    let (settings, (first_open, first_done, first_timed)) =
        cx.together(async |cx| try_join!(settings::load(cx), cx.load(queries))).await?;

    let mut head = Lines::default();
    head.add("BEGIN", "VCALENDAR").add("VERSION", "2.0").add("PRODID", "-//Daybook//Plan//EN");
    head.add("CALSCALE", "GREGORIAN").add("METHOD", "PUBLISH").add("X-WR-CALNAME", "Daybook");
    head.add("X-WR-TIMEZONE", &settings.timezone.to_string());
    head.add("REFRESH-INTERVAL;VALUE=DURATION", "PT1H").add("X-PUBLISHED-TTL", "PT1H");
    first_timed.into_iter().for_each(|first| timezone::describe(&mut head, settings.timezone, first, today));
    out.write(head.0).await?;
    for (pager, first) in [(open, first_open), (done, first_done)] {
        pager.each(cx, first, async |task| out.write(events(&task, &settings, today).0).await).await?;
    }
    out.write("END:VCALENDAR\r\n").await
}

/// One event, or several where no RRULE gives the days that completing the task would.
fn events(task: &Task, settings: &Settings, today: Day) -> Lines {
    let mut lines = Lines::default();
    let Some(due) = task.due_date else { return lines };
    let mut add =
        |suffix: &str, day: Day, rule: Option<&Repeat>| event(&mut lines, task, settings, suffix, day, rule);
    let repeat = task
        .repeat
        .clone()
        .filter(|rule| task.status != Status::Done && rule.until.is_none_or(|until| until >= due));
    match repeat {
        None => add("", due, None),
        Some(mut rule) if skips_short_months(&rule, due) => {
            add("", due, None);
            let horizon = today.plus(EXPANDED_DAYS_AHEAD).unwrap_or(today);
            let later = std::iter::successors(Some(due), |day| rule.step(*day)).skip(1);
            later
                .take_while(|day| *day <= horizon)
                .take(MOST_EXPANDED - 1)
                .for_each(|day| add(&format!("-{}", compact(day)), day, None));
        }
        Some(rule) if is_on_pattern(&rule, due) => add("", due, Some(&rule)),
        Some(mut rule) => {
            add("", due, None);
            rule.step(due).into_iter().for_each(|next| add("-next", next, Some(&rule)));
        }
    }
    lines
}

fn skips_short_months(rule: &Repeat, due: Day) -> bool {
    rule.every == Period::Month
        && rule.weekday_of_month.is_none()
        && rule.month_day.map_or(due.date().day().into(), Whole::get) > 28
}

fn is_on_pattern(rule: &Repeat, due: Day) -> bool {
    let is_leap_day = rule.every == Period::Year && (due.date().month(), due.date().day()) == (2, 29);
    !is_leap_day && rule.first_from(due) == Some(due)
}

fn compact(day: Day) -> String {
    day.to_string().replace('-', "")
}

fn utc(at: Millis) -> String {
    DateTime::from_timestamp_millis(at).unwrap_or_default().format("%Y%m%dT%H%M%SZ").to_string()
}

fn event(lines: &mut Lines, task: &Task, settings: &Settings, suffix: &str, day: Day, rule: Option<&Repeat>) {
    let (zone, is_done) = (settings.timezone, task.status == Status::Done);
    lines
        .add("BEGIN", "VEVENT")
        .add("UID", &format!("{}{suffix}@daybook", task.id))
        .add("CREATED", &utc(task.created_at));
    lines.add("DTSTAMP", &utc(task.updated_at)).add("LAST-MODIFIED", &utc(task.updated_at));
    match task.due_time {
        Some(time) => {
            let start = format!("{}T{}", compact(day), time.0.format("%H%M%S"));
            lines.add(&format!("DTSTART;TZID={zone}"), &start).add("DURATION", "PT30M")
        }
        None => lines.add("DTSTART;VALUE=DATE", &compact(day)),
    };
    if let Some(rule) = rule {
        let last_second =
            |until: Day| until.date().and_time(NaiveTime::from_hms_opt(23, 59, 59).unwrap_or_default());
        lines.add(
            "RRULE",
            &match rule.until.filter(|_| task.due_time.is_some()) {
                Some(until) => format!(
                    "{};UNTIL={}",
                    Repeat { until: None, ..rule.clone() }.to_rrule(None),
                    utc(zone.instant(last_second(until)))
                ),
                None => rule.to_rrule(None),
            },
        );
    }
    // These let an import have the task's own rule back.
    if let Some(own) = task.rrule.as_ref().filter(|_| suffix.is_empty() && rule.is_none() && !is_done) {
        lines.add("X-DAYBOOK-RRULE", own);
    }
    if task.repeat.as_ref().is_some_and(|own| own.from == Some(Origin::Completion)) {
        lines.add("X-DAYBOOK-FROM", "completion");
    }
    lines.add("SUMMARY", &format!("{}{}", if is_done { "✓ " } else { "" }, escaped(&task.title)));
    let note = task.note.as_ref().map(|note| format!("\n\n{note}")).unwrap_or_default();
    lines.add("DESCRIPTION", &escaped(&format!("Daybook #{}{note}", task.number)));
    if !task.labels.is_empty() {
        lines
            .add("CATEGORIES", &task.labels.iter().map(|label| escaped(label)).collect::<Vec<_>>().join(","));
    }
    if let Some(priority) = task.priority {
        lines.add(
            "PRIORITY",
            match priority {
                Priority::High => "1",
                Priority::Medium => "5",
                Priority::Low => "9",
            },
        );
    }
    lines.add("TRANSP", "TRANSPARENT");
    // By the wall clock, so that one occurrence's change of season does not shift every other's alarm.
    let start = task.starts_at(Zone::UTC).unwrap_or_default();
    for at in
        task.reminder_times(Zone::UTC, &settings.default_reminder_minutes).into_iter().filter(|_| !is_done)
    {
        let trigger = format!("{}PT{}M", if at < start { "-" } else { "" }, (at - start).abs() / MINUTE);
        lines
            .add("BEGIN", "VALARM")
            .add("ACTION", "DISPLAY")
            .add("DESCRIPTION", &escaped(&task.title))
            .add("TRIGGER", &trigger)
            .add("END", "VALARM");
    }
    lines.add("END", "VEVENT");
}
