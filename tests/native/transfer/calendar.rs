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
    for (file, words) in [
        (FILE.replace("END:VCALENDAR", ""), "ends early"),
        ("BEGIN:VCALENDAR\n".repeat(100_000), "nested"),
        (format!("BEGIN:VCALENDAR\n{}", "BEGIN:A\nEND:ABEGIN:A\n".repeat(20_000)), "without its BEGIN"),
        (format!("BEGIN:VCALENDAR\n{}", "BEGIN:VTODO\nEND:VTODO\n".repeat(2001)), "over 2000 entries"),
    ] {
        assert!(owner.rest("POST", "import", json!({ "content": file }), &[]).text.contains(words));
    }
}

#[test]
fn each_entry_is_read_as_its_program_meant_it_or_fails_alone() {
    let alarm = |trigger: &str| format!("BEGIN:VALARM\nTRIGGER{trigger}\nEND:VALARM");
    let monday_to_friday = "DTSTART:20270405T090000Z\nDUE:20270409T090000Z";
    let cases = [
        (
            "VTODO",
            format!("{monday_to_friday}\n{}", alarm(":-PT15M")),
            json!({ "reminders": [{ "minutesBefore": 5775 }] }),
        ),
        (
            "VTODO",
            format!("{monday_to_friday}\n{}", alarm(";RELATED=END:-PT15M")),
            json!({ "reminders": [{ "minutesBefore": 15 }] }),
        ),
        (
            "VTODO",
            format!("{monday_to_friday}\nRRULE:FREQ=WEEKLY;BYDAY=MO"),
            json!({ "rrule": "FREQ=WEEKLY;BYDAY=FR" }),
        ),
        (
            "VTODO",
            "DTSTART;VALUE=DATE:20270405\nDURATION:P7D".into(),
            json!({ "dueDate": "2027-04-12", "dueTime": null }),
        ),
        ("VEVENT", "DTSTART;VALUE=DATE:20270405\nDURATION:P7D".into(), json!({ "dueDate": "2027-04-05" })),
        (
            "VEVENT",
            "DTSTART;TZID=Asia/Tokyo:20270501T060000\nRRULE:FREQ=MONTHLY".into(),
            json!({ "rrule": null, "note": "Repeats: FREQ=MONTHLY" }),
        ),
        (
            "VEVENT",
            "DTSTART;TZID=\"(UTC-05:00) Eastern Time (US & Canada)\":20270701T090000".into(),
            json!({ "dueTime": "13:00" }),
        ),
        (
            "VEVENT",
            format!("DTSTART:20270405\n{}", alarm(":19760401T005545Z\nACTION:NONE")),
            json!({ "reminders": null }),
        ),
        (
            "VEVENT",
            "ORGANIZER;CN=\"Jo \"J\" B\":mailto:jo@example.com\nDESCRIPTION:One\nTwo".into(),
            json!({ "note": "One\nTwo" }),
        ),
        ("VTODO", "UID:theirs".into(), json!({ "title": "✓ the boxes", "status": "todo" })),
    ];
    let broken = ["DESCRIPTION;ENCODING=QUOTED-PRINTABLE:Caf=C3=A9", "LOCATION;ALTREP=\"a \"b\" c\":Here"]
        .map(|line| format!("BEGIN:VTODO\nSUMMARY:Broken\n{line}\nEND:VTODO\n"))
        .concat();
    for (kind, lines, wanted) in cases {
        let report = World::new().owner().import(&format!(
            "BEGIN:VCALENDAR\n{broken}BEGIN:{kind}\nSUMMARY:✓ the boxes\n{lines}\nEND:{kind}\nEND:VCALENDAR"
        ));
        assert_has(&report["tasks"][0], wanted);
        assert_eq!(each(&report["failed"], "title"), json!(["Broken", "Broken"]));
        assert_eq!(report["warnings"] == json!([]), !lines.contains("Tokyo"), "{lines}");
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
