use crate::support::*;

#[test]
fn a_new_task_is_tidied_and_has_no_null_field() {
    let owner = World::new().owner();
    let task = owner.add(json!({
        "title": "  Pack ", "labels": [" a", "", "a", "A"], "note": " as typed ",
        "checklist": [{ "title": "x" }, { "id": "c1", "title": "y", "done": true }],
        "reminders": [{ "time": "08:00", "daysBefore": 0 }, { "time": "08:00" }, { "minutesBefore": 5 }],
    }));
    let now = owner.world.now.get();
    let expected = json!({
        "id": task["id"], "ref": 1, "title": "Pack", "status": "todo", "isNow": false, "labels": ["a", "A"],
        "links": [], "createdAt": now, "updatedAt": now, "note": " as typed ",
        "checklist": [{ "id": "c2", "title": "x", "done": false }, { "id": "c1", "title": "y", "done": true }],
        "reminders": [{ "time": "08:00" }, { "minutesBefore": 5 }],
    });
    assert_eq!(task, expected);
}

#[test]
fn an_update_keeps_what_it_omits_and_records_only_what_differs() {
    let agent = World::new().agent("Claude");
    agent
        .add(json!({ "note": "n", "dueDate": "today", "dueTime": "09:00", "checklist": [{ "title": "x" }] }));
    assert_eq!(agent.on(1, "reschedule_task", json!({ "dueDate": "2027-04-01" }))["dueTime"], "09:00");
    let task = agent.on(
        1,
        "update_task",
        json!({ "dueDate": null, "checklist": [], "reminders": [], "priority": "high" }),
    );
    assert_has(&task, json!({ "note": "n", "dueTime": null, "checklist": null, "reminders": [] }));
    agent.world.pass(MINUTE);
    assert_eq!(agent.on(1, "update_task", json!({ "note": "n", "plan": null })), task);
    let history = agent.history(1);
    assert_eq!(each(&history, "action"), json!(["create", "update", "update"]));
    let moved = json!({
        "at": history[0]["at"], "actor": "agent", "actorName": "Claude", "by": "agent: Claude", "action": "update",
        "before": { "dueDate": "2027-03-10" }, "after": { "dueDate": "2027-04-01" },
    });
    assert_eq!(history[1], moved);
    assert_eq!(
        history[2]["after"],
        json!({ "dueDate": null, "dueTime": null, "checklist": null, "reminders": [], "priority": "high" })
    );
}

#[test]
fn one_task_is_now_and_the_one_before_stays_in_progress() {
    let owner = World::new().owner();
    for _ in 0..2 {
        owner.add(json!({}));
    }
    owner.on(2, "set_now", json!({}));
    owner.on(1, "complete_task", json!({}));
    let now = owner.on(1, "set_now", json!({ "resumeNote": "Page 3" }));
    assert_has(
        &now,
        json!({ "isNow": true, "status": "doing", "completedAt": null, "resumeNote": "Page 3" }),
    );
    assert_has(&owner.task(2), json!({ "isNow": false, "status": "doing", "resumeNote": null }));
    assert_has(&owner.history(2)[2], json!({ "action": "setNow", "after": { "isNow": false } }));
    owner.ok("set_now", json!({ "taskId": null, "resumeNote": "Page 4" }));
    assert_has(&owner.task(1), json!({ "isNow": false, "resumeNote": "Page 3" }));
}

#[test]
fn the_now_mark_goes_when_the_task_stops_being_worked_on() {
    let stops = [
        ("set_status", json!({ "status": "todo" })),
        ("complete_task", json!({})),
        ("archive_task", json!({})),
        ("delete_task", json!({})),
    ];
    for (tool, arguments) in stops {
        let owner = World::new().owner();
        owner.add(json!({}));
        owner.on(1, "set_now", json!({}));
        owner.on(1, tool, arguments);
        assert_eq!(owner.ok("list_today", json!({}))["now"], Value::Null, "{tool}");
    }
}

#[test]
fn completing_keeps_proof_and_happens_once() {
    let owner = World::new().owner();
    owner.add(json!({ "blockedReason": "Waiting" }));
    let done = owner.on(1, "complete_task", json!({ "proof": { "summary": " Shipped " } }));
    let proof = json!({ "summary": "Shipped", "links": [], "checks": [] });
    assert_has(
        &done["task"],
        json!({ "status": "done", "completedAt": owner.world.now.get(), "proof": proof }),
    );
    owner.world.pass(HOUR);
    assert_eq!(owner.on(1, "complete_task", json!({ "proof": { "summary": "Again" } })), done);
    assert_eq!(owner.on(1, "set_status", json!({ "status": "todo" }))["completedAt"], Value::Null);
    owner.on(1, "set_status", json!({ "status": "done" }));
    assert_eq!(each(&owner.history(1), "action"), json!(["create", "complete", "setStatus", "complete"]));
}

#[test]
fn a_source_makes_one_task_even_from_the_trash() {
    let owner = World::new().owner();
    let from =
        |reference: &str| json!({ "title": reference, "source": { "kind": "github", "ref": reference } });
    owner.add(from("12"));
    let trashed = owner.on(1, "delete_task", json!({}));
    assert_eq!(owner.add(from(" 12 ")), trashed);
    assert_eq!(owner.add(from("13"))["ref"], 2);
}

#[test]
fn an_item_is_ticked_and_a_comment_left_without_resending_anything() {
    let owner = World::new().owner();
    owner.add(json!({ "checklist": [{ "title": "a" }, { "title": "b" }] }));
    let ticked = owner.on(1, "check_item", json!({ "itemId": "c2" }));
    assert_eq!(each(&ticked["checklist"], "done"), json!([false, true]));
    owner.refused("check_item", json!({ "taskId": "#1", "itemId": "c3" })).is("not_found", "c1, c2");
    assert_eq!(owner.on(1, "add_comment", json!({ "text": "Nearly" })), ticked);
    assert_has(&owner.history(1)[2], json!({ "action": "comment", "after": { "text": "Nearly" } }));
}

#[test]
fn subtasks_nest_five_deep_without_cycles() {
    let owner = World::new().owner();
    owner.add(json!({}));
    for parent in 1..5 {
        owner.add(json!({ "parentId": format!("#{parent}") }));
    }
    owner.refused("add_task", json!({ "title": "x", "parentId": "#5" })).is("invalid_argument", "5 levels");
    for parent in ["#2", "#4"] {
        owner
            .refused("update_task", json!({ "taskId": "#2", "parentId": parent }))
            .is("invalid_argument", "itself");
    }
    owner.add(json!({}));
    owner
        .refused("update_task", json!({ "taskId": "#1", "parentId": "#6" }))
        .is("invalid_argument", "5 levels");
    owner.on(2, "update_task", json!({ "parentId": "#6" }));
    assert_eq!(each(&owner.on(6, "get_task", json!({}))["subtasks"], "ref"), json!([2]));
    assert_eq!(owner.find(json!({ "parentId": "#6" })), json!([2]));
    assert_eq!(owner.find(json!({ "ready": true })), json!([1, 5]));
    owner.on(5, "complete_task", json!({}));
    assert_eq!(owner.find(json!({ "ready": true })), json!([1, 4]));
}

#[test]
fn settings_have_defaults_and_keep_reminders_in_order() {
    let owner = World::new().owner();
    assert_eq!(
        owner.ok("get_settings", json!({})),
        json!({ "timezone": "UTC", "summaryTime": "05:00", "defaultReminderMinutes": [0] })
    );
    owner.ok("update_settings", json!({ "timezone": "asia/tokyo", "defaultReminderMinutes": [30, 5, 30] }));
    owner.ok("update_settings", json!({ "summaryTime": "06:15" }));
    let expected =
        json!({ "timezone": "Asia/Tokyo", "summaryTime": "06:15", "defaultReminderMinutes": [5, 30] });
    assert_eq!(owner.world.agent("Other").ok("get_settings", json!({})), expected);
}
