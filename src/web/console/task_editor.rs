//! The form that edits a task.

use maud::{Markup, html};
use serde_json::json;

use super::fields::Fields;
use super::merge;
use crate::kernel::values::capitalized;
use crate::plan::projects::Project;
use crate::plan::task::{Brief, Priority, Task};

const REPEATS: [(&str, &str); 7] = [
    ("", "Never"),
    ("FREQ=DAILY", "Every day"),
    ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "Every weekday"),
    ("FREQ=WEEKLY", "Every week"),
    ("FREQ=WEEKLY;INTERVAL=2", "Every two weeks"),
    ("FREQ=MONTHLY", "Every month"),
    ("FREQ=YEARLY", "Every year"),
];

pub fn editor(fields: &Fields, task: &Task, relatives: &[Brief], projects: &[Project]) -> Markup {
    fn shown(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let numbers = |ids: &[String]| {
        let named = ids.iter().filter_map(|id| relatives.iter().find(|relative| relative.id == *id));
        named.map(|task| format!("#{}", task.number)).collect::<Vec<_>>().join(", ")
    };
    let criteria = task.acceptance.iter().flatten().map(|it| (it.id.as_str(), it.text.as_str()));
    let open =
        projects.iter().filter(|project| !project.archived || Some(&project.id) == task.project_id.as_ref());
    let projects =
        [("", "None")].into_iter().chain(open.map(|project| (project.id.as_str(), project.name.as_str())));
    let priorities = Priority::ALL.iter().map(|priority| (priority.as_str(), capitalized(priority.as_str())));
    let rule = task.rrule.as_deref().unwrap_or_default();
    let own_rule = Some((rule, rule)).filter(|_| REPEATS.iter().all(|(known, _)| *known != rule));
    let links = task.links.iter().map(|link| {
        format!("{} {}", link.url.replace(' ', "%20"), shown(link.title.as_ref())).trim().to_owned()
    });
    let checklist = task.checklist.iter().flatten().map(|item| (item.id.as_str(), item.title.as_str()));
    html! {
        (fields.input("text", "Title", "title", &task.title))
        (fields.area("Note", "note", &shown(task.note.as_ref())))
        div.pairs {
            (fields.input("date", "Day", "dueDate", &shown(task.due_date)))
            (fields.input("time", "Time", "dueTime", &shown(task.due_time)))
            (fields.select("Repeat", "repeat", rule, REPEATS.into_iter().chain(own_rule)))
            (fields.select("Priority", "priority", task.priority.map_or("", Priority::as_str), [("", "None".into())].into_iter().chain(priorities)))
            (fields.select("Project", "projectId", &shown(task.project_id.as_ref()), projects))
            (fields.input("text", "Subtask of, as #42", "parentId", &numbers(task.parent_id.as_slice())))
        }
        (fields.input("text", "Waits for, as #42, #43", "dependsOn", &numbers(task.depends_on.as_deref().unwrap_or_default())))
        (fields.area("Labels, one a line", "labels", &task.labels.join("\n")))
        (fields.items("Checklist", "checklist", checklist.collect()))
        (fields.items("Acceptance criteria", "acceptance", criteria.collect()))
        (fields.hidden(merge::KNOWN, &merge::known(&json!(task))))
        (fields.area("Next step", "resumeNote", &shown(task.resume_note.as_ref())))
        (fields.area("Plan", "plan", &shown(task.plan.as_ref())))
        (fields.area("Blocked because", "blockedReason", &shown(task.blocked_reason.as_ref())))
        (fields.area("Links, one a line, each with any title after it", "links", &links.collect::<Vec<_>>().join("\n")))
        div.buttons { button.primary { "Save" } a.button.quiet href={ "/tasks/" (task.number) } { "Cancel" } }
    }
}
