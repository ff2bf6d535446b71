use super::{picked, resaved};
use crate::support::*;

const FILE: &str = r"BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VTODO
UID:a
SUMMARY:Pay Zoë\, twice
DESCRIPTION:First line\nand a fol
 ded one
DUE;VALUE=DATE:20270401
STATUS:IN-PROCESS
PRIORITY:3
CATEGORIES:home,a\,b
URL:https://example.com/bill
BEGIN:VALARM
TRIGGER:-PT15H
END:VALARM
END:VTODO
BEGIN:VEVENT
UID:b
SUMMARY:Call Tokyo
DTSTART;TZID=Tokyo Standard Time:20270405T060000
RRULE:FREQ=WEEKLY;BYDAY=MO
BEGIN:VALARM
TRIGGER:-PT10M
END:VALARM
END:VEVENT
BEGIN:VEVENT
UID:c
SUMMARY:Birthday
DTSTART;VALUE=DATE:20270612
RRULE:FREQ=YEARLY;BYMONTH=6;BYMONTHDAY=12
END:VEVENT
BEGIN:VTODO
SUMMARY:Finished
COMPLETED:20270301T100000Z
END:VTODO
BEGIN:VEVENT
UID:b
RECURRENCE-ID:20270412T060000
SUMMARY:Moved
END:VEVENT
BEGIN:VEVENT
SUMMARY:Off
STATUS:CANCELLED
END:VEVENT
BEGIN:VEVENT
SUMMARY:Never
DTSTART:20270230
END:VEVENT
END:VCALENDAR
";
const FIELDS: [&str; 9] =
    ["title", "note", "status", "priority", "labels", "dueDate", "dueTime", "repeat", "reminders"];

#[test]
fn todos_and_events_become_tasks_however_the_file_was_saved() {
    let tasks = json!([
        ["Pay Zoë, twice", "First line\nand a folded one", "doing", "high", ["home", "a,b"], "2027-04-01", null, null, [{ "time": "09:00", "daysBefore": 1 }]],
        ["Call Tokyo", null, "todo", null, [], "2027-04-04", "21:00", { "every": "week", "interval": 1, "weekdays": [7] }, [{ "minutesBefore": 10 }]],
        ["Birthday", null, "todo", null, [], "2027-06-12", null, { "every": "year", "interval": 1 }, null],
        ["Finished", null, "done", null, [], null, null, null, null],
    ]);
    let lowered =
        ["BEGIN:VTODO", "END:VEVENT", "SUMMARY", "DESCRIPTION", "TZID", "IN-PROCESS", "FREQ=WEEKLY"]
            .iter()
            .fold(FILE.to_owned(), |file, name| file.replace(name, &name.to_lowercase()));
    for file in [FILE.into(), lowered, FILE.replace('\n', "\n\n")].into_iter().chain(resaved(FILE)) {
        let report = World::new().owner().import(&file);
        assert_eq!(picked(&report["tasks"], &FIELDS), tasks);
        assert_eq!(
            [each(&report["skipped"], "title"), each(&report["failed"], "title"), report["warnings"].clone()],
            [json!(["Moved", "Off"]), json!(["Never"]), json!([])]
        );
    }
}

#[test]
fn a_cut_or_endlessly_nested_calendar_is_refused() {
    let owner = World::new().owner();
    for (file, words) in
        [(FILE.replace("END:VCALENDAR", ""), "ends early"), ("BEGIN:VCALENDAR\n".repeat(100_000), "nested")]
    {
        assert!(owner.rest("POST", "import", json!({ "content": file }), &[]).text.contains(words));
    }
}

#[test]
fn our_own_calendar_imports_as_the_tasks_that_it_came_from() {
    let owner = World::new().owner();
    let moved = owner.world.stranger();
    for client in [&owner, &moved] {
        client.ok("update_settings", json!({ "timezone": "Europe/Paris", "defaultReminderMinutes": [] }));
    }
    for fields in [
        json!({ "title": "A; b, c\\n", "note": "Line\nEND:VEVENT\n😀".repeat(9), "labels": ["x,y", "z"], "priority": "low" }),
        json!({ "dueTime": "09:00", "repeat": "FREQ=DAILY;UNTIL=20270501", "reminders": [{ "minutesBefore": 30 }] }),
        json!({ "repeat": "FREQ=WEEKLY;BYDAY=MO;COUNT=4", "reminders": [{ "time": "08:00" }] }),
        json!({ "repeat": { "every": "month", "interval": 1, "monthDay": 31, "from": "completion" } }),
    ] {
        owner.add(with(&fields, json!({ "dueDate": "2027-03-31" })));
    }
    owner.on(1, "complete_task", json!({}));
    let calendar =
        owner.ok("export_plan", json!({ "format": "ics" }))["content"].as_str().unwrap().to_owned();
    assert!(calendar.split("\r\n").all(|line| line.len() <= 75 && !line.contains(['\r', '\n'])));
    assert_eq!(
        (moved.import(&calendar)["failed"].take(), owner.import(&calendar)["created"].take()),
        (json!([]), json!(0))
    );
    let tasks = |client: &Client| {
        picked(&client.ok("list_all", json!({}))["result"], &FIELDS)
            .as_array()
            .unwrap()
            .iter()
            .map(Value::to_string)
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(tasks(&moved), tasks(&owner));
}

#[test]
fn the_feed_is_served_at_its_address_until_that_is_replaced() {
    let owner = World::new().owner();
    for (title, due) in [
        ("Coming", "2027-04-01"),
        ("Recent", "2026-12-10"),
        ("Old", "2026-12-09"),
        ("Undated", ""),
        ("Archived", "today"),
    ] {
        owner.add(json!({ "title": title, "dueDate": due }));
    }
    owner.on(2, "complete_task", json!({}));
    owner.on(3, "complete_task", json!({}));
    owner.on(5, "archive_task", json!({}));
    let address = |method: &str, path: &str| {
        owner.api(method, &format!("/calendar/feed{path}"), Value::Null)["feed"]["url"]
            .as_str()
            .map(|url| url.replace(BASE, ""))
    };
    let get = |path: &str| owner.world.request("GET", path, &[], "");
    assert_eq!(address("GET", ""), None);
    let first = address("POST", "").unwrap();
    assert_eq!((first.len(), address("POST", "")), ("/cal/.ics".len() + 44, Some(first.clone())));
    let feed = get(&first);
    assert_eq!(
        feed.text.lines().filter(|line| line.starts_with("SUMMARY")).collect::<Vec<_>>(),
        ["SUMMARY:Coming", "SUMMARY:✓ Recent"]
    );
    assert_eq!(
        ["content-type", "cache-control", "x-robots-tag"].map(|name| feed.header(name)),
        ["text/calendar; charset=utf-8", "private, max-age=300", "noindex"]
    );
    let second = address("POST", "/rotate").unwrap();
    assert_eq!((get(&second).status, get(&first).status, get(&first).text), (200, 404, get("/cal/x").text));
    assert_eq!(
        [(); 2].map(|()| owner.api("POST", "/calendar/feed/revoke", Value::Null)["revoked"].take()),
        [true, false]
    );
    assert_eq!(get(&second).status, 404);
}
