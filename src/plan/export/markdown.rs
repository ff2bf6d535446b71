//! The plan for a person to read.

use super::{Output, scheduled};
use crate::kernel::pager::Pager;
use crate::kernel::prelude::*;
use crate::plan::projects::{self, Project};
use crate::plan::repeat::Origin;
use crate::plan::store;
use crate::plan::task::{Place, Reminder, Status, Task};

const OPEN: &[Status] = &[Status::Todo, Status::Doing];

pub(super) async fn write(cx: Context<'_>, out: &mut Output) -> Result<()> {
    let (today, zone) = (cx.today(), cx.caller.timezone);
    let (dated, undated, due_today) =
        (sql!("schedule > '1'"), sql!("schedule < '1'"), format!("Today ({today})"));
    let open = |which| scheduled(cx, &[Place::Plan], OPEN, which);
    // Due order has the undated last, so some sections are read in two parts.
    let parts = [
        (
            "Now",
            Pager::by("id", "doc", store::by_index("one_now_task", cx.workspace).and([sql!("is_now = 1")])),
        ),
        ("Overdue", open(store::due_before(today))),
        (&due_today, open(store::due_on(today))),
        ("Upcoming", open(store::due_after(today))),
        ("No date", open(undated.clone())),
        ("Done", scheduled(cx, &[Place::Plan], &[Status::Done], dated.clone())),
        ("Done", scheduled(cx, &[Place::Plan], &[Status::Done], undated.clone())),
        ("Archived", scheduled(cx, &[Place::Archive], Status::ALL, dated)),
        ("Archived", scheduled(cx, &[Place::Archive], Status::ALL, undated)),
    ];
    let firsts: Vec<_> = parts.iter().map(|(_, pager)| pager.peek::<Task>()).collect();
    let (projects, firsts) = cx.load((projects::all(cx.workspace), firsts)).await?;

    let time = ClockTime(zone.local(cx.now).time());
    out.write(format!("# Daybook plan\n\nExported at {time} on {today} ({zone})\n")).await?;
    let mut section = "";
    for ((heading, pager), first) in parts.iter().zip(firsts) {
        if !first.is_empty() && std::mem::replace(&mut section, heading) != *heading {
            out.write(format!("\n## {heading}\n\n")).await?;
        }
        pager.each(cx, first, async |task| out.write(entry(&task, &projects, zone)).await).await?;
    }
    Ok(())
}

/// On one line, and unable to open a link or a tag.
fn inline(text: &str) -> String {
    text.replace('\\', r"\\")
        .replace('[', r"\[")
        .replace(']', r"\]")
        .replace('<', r"\<")
        .replace(['\r', '\n'], " ")
}

pub(super) fn tick(is_ticked: bool) -> &'static str {
    if is_ticked { "- [x]" } else { "- [ ]" }
}

fn entry(task: &Task, projects: &[Project], zone: Zone) -> String {
    let tag = |mark: char, name: &str| {
        format!("{mark}{}", inline(name).split_whitespace().collect::<Vec<_>>().join("-"))
    };
    let project = projects.iter().find(|project| Some(&project.id) == task.project_id.as_ref());
    let from_completion = task.repeat.as_ref().is_some_and(|repeat| repeat.from == Some(Origin::Completion));
    let words = [
        Some(tick(task.status == Status::Done).into()),
        task.due_date.map(|day| day.to_string()),
        task.due_time.map(|time| time.to_string()),
        Some(inline(&task.title)),
        (task.status == Status::Doing).then(|| "(in progress)".into()),
        task.completed_at.map(|at| format!("(done {})", zone.day_at(at))),
        task.rrule.as_ref().map(|rule| {
            format!("(repeats {rule}{})", if from_completion { ", counted from completion" } else { "" })
        }),
        project.map(|project| tag('+', &project.name)),
    ];
    let words: Vec<_> =
        words.into_iter().flatten().chain(task.labels.iter().map(|label| tag('#', label))).collect();

    let mut lines =
        Vec::from_iter(task.resume_note.iter().map(|note| format!("- Next step: {}", inline(note))));
    lines.extend(
        task.checklist.iter().flatten().map(|item| format!("{} {}", tick(item.done), inline(&item.title))),
    );
    let reminders: Vec<_> = task.reminders.iter().flatten().map(reminder).collect();
    lines.extend((!reminders.is_empty()).then(|| format!("- Reminders: {}", reminders.join(", "))));
    let note = task.note.as_deref().unwrap_or_default().replace("\r\n", "\n").replace('\r', "\n");
    lines.extend(note.lines().map(|line| format!("> {}", line.replace('<', r"\<"))));
    lines.extend(task.links.iter().map(|link| {
        let url = link.url.replace(' ', "%20").replace('(', "%28").replace(')', "%29").replace('<', "%3C");
        format!("- [{}]({url})", inline(link.title.as_ref().unwrap_or(&link.url)))
    }));
    format!("{}\n{}", words.join(" "), lines.iter().map(|line| format!("  {line}\n")).collect::<String>())
}

fn reminder(reminder: &Reminder) -> String {
    match (reminder.time, reminder.days_before) {
        (Some(time), Some(days)) => format!("at {time}, {} d before", days.get()),
        (Some(time), None) => format!("at {time}"),
        (None, _) => format!("{} min before", reminder.minutes_before.map_or(0, Whole::get)),
    }
}
