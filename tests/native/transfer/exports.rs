use crate::plan::batches::changes;
use crate::support::*;

#[test]
fn markdown_has_each_section_in_due_order() {
    let owner = World::new().owner();
    owner.ok("add_project", json!({ "name": "My home" }));
    owner.add(json!({
        "title": "Water <b>\nplants", "dueDate": "today", "dueTime": "09:00", "projectId": "My home", "labels": ["in door"], "note": "One\nTwo", "resumeNote": "Ferns",
        "repeat": { "every": "day", "interval": 2, "from": "completion" }, "checklist": [{ "title": "Can", "done": true }], "reminders": [{ "minutesBefore": 5 }],
        "links": [{ "url": "https://example.com/a_(b)", "title": "How" }],
    }));
    owner.on(1, "set_now", json!({}));
    for (title, due, then) in [
        ("Undated done", "", "complete_task"),
        ("Dated done", "2027-03-01", "complete_task"),
        ("Late", "2027-03-09", "get_task"),
        ("Soon", "tomorrow", "get_task"),
        ("Someday", "", "get_task"),
        ("Kept", "", "archive_task"),
        ("Gone", "", "delete_task"),
    ] {
        owner.ok(then, json!({ "taskId": owner.add(json!({ "title": title, "dueDate": due }))["id"] }));
    }
    owner.add(json!({ "proposal": true }));
    let now = r"- [ ] 2027-03-10 09:00 Water \<b> plants (in progress) (repeats FREQ=DAILY;INTERVAL=2, counted from completion) +My-home #in-door
  - Next step: Ferns
  - [x] Can
  - Reminders: 5 min before
  > One
  > Two
  - [How](https://example.com/a_%28b%29)";
    let sections = [
        ("Now", now),
        ("Overdue", "- [ ] 2027-03-09 Late"),
        ("Today (2027-03-10)", now),
        ("Upcoming", "- [ ] 2027-03-11 Soon"),
        ("No date", "- [ ] Someday"),
        ("Done", "- [x] 2027-03-01 Dated done (done 2027-03-10)\n- [x] Undated done (done 2027-03-10)"),
        ("Archived", "- [ ] Kept"),
    ];
    let body: String =
        sections.iter().map(|(heading, tasks)| format!("\n## {heading}\n\n{tasks}\n")).collect();
    let text =
        owner.raw_call("export_plan", json!({ "format": "markdown" })).json["result"]["content"][0]["text"]
            .take();
    assert_eq!(text, format!("# Daybook plan\n\nExported at 12:00 on 2027-03-10 (UTC)\n{body}"));
}

#[test]
fn json_has_all_history_with_who_made_it() {
    let agent = World::new().agent("A");
    let task = agent.add(json!({ "clientId": "one" }));
    agent.on(1, "update_task", json!({ "note": "New" }));
    let events = agent.ok("export_plan", json!({ "format": "json" }))["content"]["events"].take();
    assert_eq!(each(&events, "action"), json!(["apiKey.create", "create", "update"]));
    assert_eq!(
        events[0].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["at", "actor", "action", "after", "seq"]
    );
    assert_has(
        &events[1],
        json!({ "taskId": task["id"], "keyId": agent.id(), "actorName": "A", "clientId": "one" }),
    );
    assert_eq!(events[2]["before"], json!({ "note": null }));
}

#[test]
fn a_large_export_is_a_link_that_streams_everything_and_then_expires() {
    let world = World::new();
    let agent = world.agent("A");
    // Some pages end by their number of rows, and some by their size.
    for note in ["", "", "", "", "", "", "x", &"x".repeat(19_000), &"x".repeat(19_000)] {
        agent.ok(
            "apply_changes",
            changes(json!(vec![
                json!(["add_task", { "title": "Padding", "dueDate": "2027-04-01", "note": note }]);
                100
            ])),
        );
    }
    let link = |tool: &str, arguments: Value| {
        let result = agent.ok(tool, arguments);
        assert!(result.get("content").or(result.get("files")).is_none());
        result["download"]["url"].as_str().unwrap().replace(BASE, "")
    };
    let get = |path: &str| world.request("GET", path, &[], "");
    let [json, markdown, ics] =
        ["json", "markdown", "ics"].map(|format| link("export_plan", json!({ "format": format })));
    let file = get(&json);
    assert_eq!(file.header("content-disposition"), "attachment; filename=\"daybook-2027-03-10.json\"");
    assert_eq!(
        (each(&file.json["tasks"], "ref"), file.json["events"].as_array().unwrap().len()),
        (json!(Vec::from_iter(1..=900)), 901)
    );
    let texts = [
        (markdown, "Padding"),
        (ics, "BEGIN:VEVENT"),
        (link("export_backlog", json!({})), "backlog/tasks/task-"),
    ];
    assert_eq!(texts.map(|(path, mark)| get(&path).text.matches(mark).count()), [900; 3]);

    assert_eq!(get(&format!("{json}A")).status, 404);
    world.pass(15 * MINUTE);
    let fresh = link("export_plan", json!({ "format": "json" }));
    assert_eq!([get(&json).status, get(&fresh).status], [404, 200]);
    world.admin("revoke-key", json!({ "keyId": agent.id() })).unwrap();
    assert_eq!(get(&fresh).status, 404);
    assert_eq!(Browser::signed_in(&world).get("/export/json").json["tasks"], file.json["tasks"]);
    assert_eq!(Browser::new(&world).get("/export/json").status, 303);
}
