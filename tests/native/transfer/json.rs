use fastrand::Rng;

use super::{picked, resaved};
use crate::support::*;

/// A plan that uses every field, by whichever of its random calls succeed.
fn random_plan(owner: &Client, random: &mut Rng) {
    let text = |random: &mut Rng| {
        format!(
            "{}{}",
            ["Plain", " Zoë \"q\" \\ ", "two\r\nlines", "😀\u{0}", "null", "{\"a\": 1}"][random.usize(..6)],
            random.u8(..)
        )
    };
    for name in ["Home", "Work", "Empty"] {
        owner.ok("add_project", json!({ "name": name, "color": "teal", "icon": "🌿", "note": text(random), "position": random.u8(..) }));
    }
    for _ in 0..25 {
        let other = |random: &mut Rng| format!("#{}", random.u8(1..12));
        let mut fields = json!({
            "note": text(random), "plan": text(random), "resumeNote": text(random), "blockedReason": text(random), "requestedBy": text(random),
            "dueDate": "2027-03-31", "dueTime": "09:30", "priority": "low", "labels": [text(random)], "projectId": (["Home", "Work"][random.usize(..2)]),
            "links": [{ "url": "https://example.com/a b", "title": text(random) }], "checklist": [{ "id": "x", "title": text(random), "done": random.bool() }],
            "acceptance": [{ "text": text(random), "met": random.bool() }], "parentId": other(random), "dependsOn": [other(random), other(random)],
            "repeat": { "every": "month", "interval": 2, "from": "completion", "count": 3 },
            "reminders": ([json!([]), json!([{ "time": "08:00", "daysBefore": 1 }, { "minutesBefore": 5 }])][random.usize(..2)]),
            "source": { "kind": "mail", "ref": text(random) }, "proposal": random.bool(),
        });
        fields.as_object_mut().unwrap().retain(|_, _| random.u8(..3) == 0);
        owner.world.pass(1);
        owner.call("add_task", with(&fields, json!({ "title": text(random) }))).ok();
        let proof = json!({ "summary": text(random), "checks": [{ "name": "Lint", "result": "fail" }] });
        let (tool, more) = match random.u8(..7) {
            0 => ("complete_task", json!({ "proof": proof })),
            1 => ("archive_task", json!({})),
            2 => ("set_now", json!({})),
            3 => ("claim_task", json!({})),
            4 => ("update_task", json!({ "dependsOn": [other(random)], "parentId": other(random) })),
            _ => ("update_task", json!({ "dependsOn": [other(random)] })),
        };
        owner.call(tool, with(&more, json!({ "taskId": other(random) }))).ok();
    }
    owner.ok("update_project", json!({ "projectId": "Work", "archived": true }));
}

/// The export's projects and tasks, less what is not meant to be carried, with projects by name.
fn carried(owner: &Client) -> Value {
    let mut export = owner.ok("export_plan", json!({ "format": "json" }))["content"].take();
    let projects = export["projects"].clone();
    for task in export["tasks"].as_array_mut().unwrap() {
        task["projectId"] = projects
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == task["projectId"])
            .map_or(Value::Null, |it| it["name"].clone());
        task.as_object_mut()
            .unwrap()
            .retain(|name, _| !["claimedBy", "claimExpiresAt", "clientId"].contains(&name.as_str()));
    }
    json!([picked(&projects, &["name", "color", "icon", "note", "archived"]), export["tasks"]])
}

#[test]
fn any_plan_moves_to_a_new_account_whole() {
    for seed in 0..25 {
        let owner = World::new().owner();
        random_plan(&owner, &mut Rng::with_seed(seed));
        let (export, moved) = (owner.ok("export_plan", json!({ "format": "json" })), owner.world.stranger());
        owner.world.pass(HOUR);
        let file = if seed % 2 == 0 { &export } else { &export["content"] }.to_string();
        assert_has(&moved.import(&file), json!({ "skipped": [], "failed": [], "warnings": [] }));
        assert_eq!(carried(&moved), carried(&owner), "seed {seed}");
        assert_eq!(owner.import(&file)["created"], 0);
        let totals = |client: &Client| {
            picked(&client.ok("list_projects", json!({ "includeArchived": true }))["result"], &["counts"])
        };
        assert_eq!(
            (totals(&moved), &moved.add(json!({}))["ref"]),
            (totals(&owner), &owner.add(json!({}))["ref"])
        );
    }
}

#[test]
fn a_bad_task_or_project_fails_alone_and_says_why() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.ok("add_project", json!({ "name": "HOME", "color": "red" }));
    let file = json!({
        "version": 1,
        "projects": [{ "id": "p1", "name": "Home", "color": "teal" }, { "id": "p2", "name": "none" }],
        "tasks": [
            { "id": "a", "ref": 1, "title": "Renumbered", "projectId": "p1", "dependsOn": ["b", "c"], "mood": 1 },
            { "id": "b", "ref": 7, "title": "Keeps its number", "projectId": "p9", "dependsOn": ["a"] },
            { "id": "c", "title": "Bad day", "dueDate": "2027-02-30" },
            { "id": "d", "title": "Bad project", "projectId": "p2" },
            { "id": "e", "title": "Trashed", "deletedAt": 1 },
            { "id": "a", "title": "Twin" },
            7,
        ],
    });
    let before = owner.world.db.dump();
    let preview = owner.api("POST", "import?dryRun=true", json!({ "content": file.to_string() }));
    assert!(before == owner.world.db.dump() && preview["dryRun"] == true);
    let report = owner.import(&file.to_string());
    assert_has(
        &report,
        json!({ "format": "daybook-json", "dryRun": false, "total": 7, "failed": preview["failed"] }),
    );
    assert_eq!(
        picked(&report["tasks"], &["ref", "title"]),
        json!([[8, "Renumbered"], [7, "Keeps its number"]])
    );
    assert_eq!(
        [each(&report["failed"], "title"), each(&report["skipped"], "title")],
        [json!(["Project \"none\"", "Bad day", "Bad project", ""]), json!(["Trashed", "Twin"])]
    );
    for words in ["mood", "project is not in the file", "not imported", "cycle"] {
        assert!(report["warnings"].to_string().contains(words), "{words}");
    }
    assert_eq!(
        picked(&owner.ok("list_projects", json!({}))["result"], &["name", "color"]),
        json!([["HOME", "red"]])
    );
}

#[test]
fn a_resaved_file_reads_the_same_and_an_unreadable_one_names_the_cause() {
    let clean = format!(
        "{:#}",
        json!({ "version": 1, "tasks": [{ "title": "Café", "dueDate": "2027-04-01", "status": "doing", "note": null }] })
    );
    let shouted = clean.replace("dueDate", "DUEDATE").replace("tasks", "Tasks").replace("doing", "Doing");
    for file in resaved(&clean).into_iter().chain([shouted, clean.replace("2027-04-01", "April 1, 2027")]) {
        assert_eq!(
            picked(&World::new().owner().import(&file)["tasks"], &["title", "dueDate", "status"]),
            json!([["Café", "2027-04-01", "doing"]])
        );
    }
    let (owner, many) =
        (World::new().owner(), json!({ "version": 1, "tasks": vec![json!({}); 2001] }).to_string());
    for (file, words) in [
        ("{\"version\": 1,", "not valid JSON"),
        (r#"{"version":2,"tasks":[]}"#, "`version`"),
        ("Dear diary", "Todoist"),
        (&many, "over 2000 entries"),
    ] {
        let reply = owner.rest("POST", "import", json!({ "content": file }), &[]);
        assert!(
            reply.status == 422 && reply.json["detail"].as_str().unwrap().contains(words),
            "{}",
            reply.text
        );
    }
}

#[test]
fn an_empty_deletion_time_or_a_huge_number_loses_no_task() {
    let tasks = json!([{ "title": "A", "deletedAt": "" }, { "title": "B", "deletedAt": false, "ref": 1_000_000_001 }]);
    let report = World::new().owner().import(&json!({ "version": 1, "tasks": tasks }).to_string());
    assert_eq!(each(&report["tasks"], "ref"), json!([1, 2]));
}

#[test]
fn an_import_obeys_the_rule_on_each_tool_whose_work_it_does() {
    for (tool, fields) in [
        ("complete_task", json!({ "status": "done" })),
        ("set_status", json!({ "status": "doing" })),
        ("set_now", json!({ "status": "doing", "isNow": true })),
        ("archive_task", json!({ "archivedAt": 1_700_000_000_000_i64 })),
    ] {
        let world = World::new();
        let agent = world.key(json!({ "name": "Agent", "scope": "full" }));
        world.owner().rule(&agent, tool, "deny");
        let status = |fields: &Value| {
            let file = json!({ "version": 1, "tasks": [with(fields, json!({ "title": "A" }))] });
            agent.rest("POST", "import", json!({ "content": file.to_string() }), &[]).status
        };
        assert_eq!([status(&fields), status(&json!({}))], [403, 200], "{tool}");
    }
}

#[test]
fn the_export_for_moving_leaves_out_the_trash_and_history() {
    let owner = World::new().owner();
    for title in ["Kept", "Trashed"] {
        owner.add(json!({ "title": title }));
    }
    owner.on(2, "delete_task", json!({}));
    let file = Browser::signed_in(&owner.world).get("/export/tasks").text;
    assert!(!file.contains("Trashed") && !file.contains("events"), "{file}");
    assert_eq!(each(&owner.world.stranger().import(&file)["tasks"], "title"), json!(["Kept"]));
}
