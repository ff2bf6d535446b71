//! When reminders and the morning summary ring. The workspace's upkeep sends those whose time has come.

use chrono::NaiveTime;
use futures_util::try_join;

use super::notices;
use super::settings::{self, Settings};
use super::store::{self, LEAN, OPEN};
use super::task::{MinutesBefore, Reminder, Task};
use crate::kernel::prelude::*;
use crate::outbox::push::{self, Kind, Notification};

/// The counter that holds the instant up to which everything has rung.
const RUNG_UNTIL: &str = "rung";
/// What was missed by more than this, as while a laptop slept, stays silent.
const LATEST: Millis = HOUR;
/// The earliest that a reminder can be, and the day until the next upkeep.
const DAYS_AHEAD: i64 = 32;

impl Task {
    pub(super) fn may_ring(&self) -> bool {
        self.due_date.is_some() && (self.due_time.is_some() || self.reminders.is_some())
    }

    /// When it is due, or the start of its day.
    pub(super) fn starts_at(&self, zone: Zone) -> Option<Millis> {
        Some(
            zone.instant(self.due_date?.date().and_time(self.due_time.map_or(NaiveTime::MIN, |time| time.0))),
        )
    }

    pub(super) fn reminder_times(&self, zone: Zone, defaults: &[MinutesBefore]) -> Vec<Millis> {
        let before =
            |minutes: MinutesBefore| Some(self.due_time.and(self.starts_at(zone))? - minutes.get() * MINUTE);
        let own = |reminder: &Reminder| match reminder.time {
            Some(time) => Some(zone.instant(
                self.due_date?.plus(-reminder.days_before.map_or(0, Whole::get))?.date().and_time(time.0),
            )),
            None => before(reminder.minutes_before?),
        };
        distinct(match &self.reminders {
            Some(reminders) => reminders.iter().filter_map(own).collect::<Vec<_>>(),
            None => defaults.iter().copied().filter_map(before).collect(),
        })
    }
}

fn is_wanted(caller: &Caller) -> bool {
    [Kind::Reminder, Kind::Summary].iter().any(|kind| !caller.listeners_to(kind.as_str()).is_empty())
}

/// Has the upkeep work out anew when the next one is.
pub(super) fn reconsider(change: &mut Change) {
    if is_wanted(change.caller) {
        change.wake_by(change.now);
    }
}

pub struct Agenda {
    settings: Settings,
    ringing: Vec<Task>,
    due: Page<Task>,
    overdue: usize,
}

/// `None` if no browser is listening.
pub async fn load(cx: Context<'_>) -> Result<Option<Agenda>> {
    if !is_wanted(cx.caller) {
        return Ok(None);
    }
    let (today, select) = (cx.today(), || sql!(format!("SELECT {LEAN}")));
    let soon = [today.plus(-2).map(store::due_after), today.plus(DAYS_AHEAD + 1).map(store::due_before)];
    let ringing = store::by_index("tasks_ringing", cx.workspace)
        .and([sql!("may_ring"), sql!(OPEN)])
        .and(soon.into_iter().flatten());
    let open = |when: Sql| store::by_index("tasks_by_schedule", cx.workspace).and([sql!(OPEN), when]);
    let due = open(store::due_on(today));
    let queries = (
        select().then(ringing).all(),
        select()
            .then(due.clone())
            .then(sql!("ORDER BY schedule LIMIT 4"))
            .page(sql!("SELECT count(*)").then(due)),
        sql!("SELECT json_quote(count(*))").then(open(store::due_before(today))).one(),
    );
    let (settings, (ringing, due, overdue)) = try_join!(settings::load(cx), cx.load(queries))?;
    Ok(Some(Agenda { settings, ringing, due, overdue }))
}

impl Agenda {
    pub fn ring(self, change: &mut Change) -> Result<()> {
        let (now, zone, today) = (change.now, self.settings.timezone, change.today());
        let since = change.source.counter(RUNG_UNTIL)?.max(now - LATEST);
        change.set_counter(RUNG_UNTIL, now);
        let is_due = |at: Millis| since < at && at <= now;
        // An empty stretch must end in a wake too, since only the coming month has been looked at.
        let mut next = now + DAY;
        for task in &self.ringing {
            let times = task.reminder_times(zone, &self.settings.default_reminder_minutes);
            next = times.iter().copied().filter(|at| *at > now).fold(next, Millis::min);
            // A task that was given a time already past has nothing to remind of.
            if times.into_iter().any(|at| is_due(at) && at + MINUTE > task.updated_at) {
                push::notify(change, Kind::Reminder, || reminder(task, today))?;
            }
        }
        let summary_on = |day: Day| zone.instant(day.date().and_time(self.settings.summary_time.0));
        if is_due(summary_on(today)) && self.due.total + self.overdue > 0 {
            push::notify(change, Kind::Summary, || self.summary())?;
        }
        let summaries = [Some(today), today.plus(1)].into_iter().flatten().map(summary_on);
        change.wake_by(summaries.filter(|at| *at > now).fold(next, Millis::min));
        Ok(())
    }

    fn summary(&self) -> Notification {
        let late = if self.overdue > 0 { format!(", {} overdue", self.overdue) } else { String::new() };
        Notification::new(
            &format!("Today: {} due{late}", self.due.total),
            &notices::titles(self.due.items.iter()),
            "/".into(),
        )
    }
}

fn reminder(task: &Task, today: Day) -> Notification {
    let day = task
        .due_date
        .filter(|day| *day != today)
        .map_or("today".into(), |day| day.date().format("%a %-d %b").to_string());
    let time = task.due_time.map(|time| format!(" at {time}")).unwrap_or_default();
    Notification::new(&task.title, &format!("Due {day}{time}"), format!("/tasks/{}", task.number))
}
