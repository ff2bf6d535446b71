use crate::support::*;

/// The due days that completing a task on time gives, up to three.
fn series(repeat: Value, first: &str) -> String {
    let owner = World::new().owner();
    let mut task = owner.add(json!({ "repeat": repeat, "dueDate": first }));
    let mut days = Vec::new();
    while days.len() < 3 {
        task = owner.ok("complete_task", json!({ "taskId": task["id"] }))["next"].take();
        let Some(day) = task["dueDate"].as_str() else { break };
        days.push(day.to_owned());
    }
    days.join(" ")
}

#[test]
fn rules_step_as_documented() {
    for (repeat, first, following) in [
        (json!("FREQ=MONTHLY"), "2028-01-31", "2028-02-29 2028-03-31 2028-04-30"),
        (json!("FREQ=MONTHLY;BYMONTHDAY=30"), "2028-01-05", "2028-01-30 2028-02-29 2028-03-30"),
        (json!("FREQ=MONTHLY;INTERVAL=2;BYMONTHDAY=-1"), "2027-12-31", "2028-02-29 2028-04-30 2028-06-30"),
        (json!("FREQ=MONTHLY;BYDAY=5FR"), "2027-04-30", "2027-07-30 2027-10-29 2027-12-31"),
        (json!("FREQ=MONTHLY;INTERVAL=12;BYDAY=5MO"), "2028-02-01", ""),
        (json!("FREQ=YEARLY;INTERVAL=2"), "2028-02-29", "2030-02-28 2032-02-28 2034-02-28"),
        (json!("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH"), "2027-03-10", "2027-03-11 2027-03-22 2027-03-25"),
        (json!("FREQ=DAILY;COUNT=3"), "2027-03-10", "2027-03-11 2027-03-12"),
        (json!("FREQ=DAILY;UNTIL=20270311"), "2027-03-10", "2027-03-11"),
        (json!("FREQ=DAILY"), "9999-12-31", ""),
        // Missed occurrences are skipped, and paid for.
        (json!("FREQ=WEEKLY;COUNT=4"), "2027-02-24", "2027-03-17"),
        (json!("FREQ=WEEKLY"), "", "2027-03-17 2027-03-24 2027-03-31"),
        (
            json!({ "every": "day", "interval": 3, "from": "completion", "count": 2 }),
            "2027-01-01",
            "2027-03-13",
        ),
    ] {
        assert_eq!(series(repeat.clone(), first), following, "{repeat} from {first}");
    }
}

#[test]
fn an_rrule_is_read_in_any_spelling_and_written_in_one() {
    let owner = World::new().owner();
    owner.ok("update_settings", json!({ "timezone": "Asia/Tokyo" }));
    for (given, written) in [
        ("rrule:freq=weekly;byday=th,mo;interval=1;wkst=su;", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("FREQ=DAILY;BYDAY=MO,TU", "FREQ=WEEKLY;BYDAY=MO,TU"),
        ("FREQ=MONTHLY;BYDAY=TU;BYSETPOS=2", "FREQ=MONTHLY;BYDAY=2TU"),
        ("FREQ=MONTHLY;BYDAY=+1FR;COUNT=5", "FREQ=MONTHLY;BYDAY=1FR;COUNT=5"),
        ("FREQ=MONTHLY;BYMONTHDAY=30", "FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1"),
        ("FREQ=MONTHLY;BYMONTHDAY=28,29;BYSETPOS=-1", "FREQ=MONTHLY;BYMONTHDAY=28,29;BYSETPOS=-1"),
        ("FREQ=YEARLY;UNTIL=20301231T200000Z", "FREQ=YEARLY;UNTIL=20310101"),
        ("FREQ=YEARLY;UNTIL=20301231T200000", "FREQ=YEARLY;UNTIL=20301231"),
    ] {
        assert_eq!(owner.add(json!({ "repeat": given }))["rrule"], written);
    }
    let task = owner.add(json!({ "repeat": { "every": "month", "interval": 1 }, "dueDate": "2027-03-29" }));
    assert_eq!(task["rrule"], "FREQ=MONTHLY;BYMONTHDAY=28,29;BYSETPOS=-1");
    assert_eq!(
        owner.ok("reschedule_task", json!({ "taskId": task["id"], "dueDate": "2027-04-02" }))["rrule"],
        "FREQ=MONTHLY"
    );
}

#[test]
fn a_rule_that_cannot_be_kept_is_refused_by_its_part() {
    let owner = World::new().owner();
    for (repeat, words) in [
        (json!("FREQ=HOURLY"), "FREQ must be"),
        (json!("every day"), "or an RRULE"),
        (json!("FREQ=YEARLY;BYMONTH=3"), "BYMONTH"),
        (json!("FREQ=DAILY;COUNT=1;COUNT=2"), "COUNT is given twice"),
        (json!("FREQ=DAILY;INTERVAL=0"), "INTERVAL must be 1 to 366"),
        (json!("FREQ=DAILY;INTERVAL=2;BYDAY=MO"), "BYDAY"),
        (json!("FREQ=MONTHLY;BYDAY=MO"), "BYDAY"),
        (json!("FREQ=MONTHLY;BYMONTHDAY=1,15"), "BYMONTHDAY"),
        (json!("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,SU;WKST=SU"), "WKST"),
        (json!("FREQ=DAILY;UNTIL=20270230"), "UNTIL"),
        (json!("FREQ=DAILY;UNTIL=20280101;COUNT=2"), "not both"),
        (json!({ "every": "week", "interval": 1, "weekdays": [1, 1] }), "each day once"),
        (json!({ "every": "day", "interval": 1, "monthDay": 3 }), "`repeat.monthDay`"),
    ] {
        owner.refused("add_task", json!({ "title": "x", "repeat": repeat })).is("invalid_argument", words);
    }
}

#[test]
fn an_occurrence_spawns_one_successor_which_inherits_only_what_repeats() {
    let owner = World::new().owner();
    let kept = json!({ "title": "Bins", "note": "n", "plan": "p", "dueTime": "07:00", "labels": ["a"], "priority": "low", "reminders": [] });
    let mut fields = json!({ "dueDate": "today", "repeat": "FREQ=WEEKLY;COUNT=3", "checklist": [{ "title": "x", "done": true }], "resumeNote": "r", "clientId": "c" });
    fields.as_object_mut().unwrap().extend(kept.as_object().unwrap().clone());
    let first = owner.add(fields);
    let next = owner.on(1, "complete_task", json!({}))["next"].take();
    assert_has(&next, kept);
    assert_has(
        &next,
        json!({ "ref": 2, "status": "todo", "rrule": "FREQ=WEEKLY;COUNT=2", "resumeNote": null, "clientId": null }),
    );
    assert_eq!(next["checklist"][0]["done"], false);
    assert_has(
        &owner.history(2)[0],
        json!({ "action": "repeat", "after": { "dueDate": "2027-03-17", "repeatedFrom": first["id"] } }),
    );
    owner.on(1, "set_status", json!({ "status": "todo" }));
    owner.on(1, "set_status", json!({ "status": "done" }));
    owner.on(1, "set_status", json!({ "status": "todo" }));
    assert_eq!(owner.on(1, "complete_task", json!({}))["next"], next);
    assert_eq!(owner.find(json!({})), json!([1, 2]));
}

#[test]
fn the_last_second_of_9999_is_an_end_in_any_zone() {
    let owner = World::new().owner();
    owner.ok("update_settings", json!({ "timezone": "Europe/Paris" }));
    let task = owner.add(json!({ "dueDate": "today", "repeat": "FREQ=DAILY;UNTIL=99991231T235959Z" }));
    assert_eq!(task["repeat"]["until"], "9999-12-31");
}
