use crate::support::*;

#[test]
fn names_are_unique_in_any_case_and_positions_give_the_order() {
    let owner = World::new().owner();
    let add = |fields: Value| owner.ok("add_project", fields)["project"].take();
    assert_has(
        &add(json!({ "name": " Cafe\u{301} ", "icon": "👩‍🍳" })),
        json!({ "name": "Café", "position": 1024 }),
    );
    assert_eq!(add(json!({ "name": "Last", "icon": "🇫🇷" }))["position"], 2048);
    add(json!({ "name": "First", "position": -0.5, "icon": "1️⃣" }));
    assert_eq!(
        each(&owner.ok("list_projects", json!({}))["result"], "name"),
        json!(["First", "Café", "Last"])
    );
    for name in ["CAFÉ", "None", "a\nb"] {
        owner.refused("add_project", json!({ "name": name })).is("invalid_argument", "`name`");
        owner
            .refused("update_project", json!({ "projectId": "last", "name": name }))
            .is("invalid_argument", "`name`");
    }
    for icon in ["a", "1", "😀😀"] {
        owner
            .refused("add_project", json!({ "name": "x", "icon": icon }))
            .is("invalid_argument", "one emoji");
    }
    assert_eq!(owner.ok("update_project", json!({ "projectId": "café", "name": "CAFÉ" }))["name"], "CAFÉ");
}

#[test]
fn views_filter_and_count_by_project() {
    let owner = World::new().owner();
    let home = owner.ok("add_project", json!({ "name": "Home" }))["project"]["id"].take();
    for (project, day) in
        [("home", "2027-03-01"), ("home", "today"), ("home", "today"), ("none", "2027-03-01"), ("home", "")]
    {
        owner.add(json!({ "projectId": project, "dueDate": day }));
    }
    owner.on(3, "complete_task", json!({}));
    owner.on(4, "set_now", json!({}));
    owner.on(5, "archive_task", json!({}));
    let list = owner.ok("list_projects", json!({}));
    assert_eq!(list["result"][0]["counts"], json!({ "open": 2, "overdue": 1, "dueToday": 1, "done": 1 }));
    assert_eq!(list["noProject"], json!({ "open": 1, "overdue": 1 }));
    assert_eq!(owner.ok("list_today", json!({ "projectId": home }))["now"], Value::Null);
    assert_eq!(
        (owner.find(json!({ "projectId": "HOME" })), owner.find(json!({ "projectId": "none" }))),
        (json!([1, 2, 3]), json!([4]))
    );
    for view in ["list_today", "list_all", "board"] {
        owner.refused(view, json!({ "projectId": "Away" })).is("not_found", "Away");
    }
}

#[test]
fn an_archived_project_keeps_its_tasks_and_takes_no_more() {
    let owner = World::new().owner();
    owner.ok("add_project", json!({ "name": "Old" }));
    owner.add(json!({ "projectId": "Old" }));
    assert!(
        owner.ok("update_project", json!({ "projectId": "Old", "archived": true }))["archivedAt"].is_number()
    );
    owner.refused("add_task", json!({ "title": "x", "projectId": "Old" })).is("invalid_argument", "archived");
    owner.on(1, "update_task", json!({ "projectId": "Old", "title": "Still here" }));
    assert_eq!(owner.ok("list_projects", json!({}))["result"], json!([]));
    assert_eq!(
        owner.ok("list_projects", json!({ "includeArchived": true }))["result"][0]["counts"]["open"],
        1
    );
}

#[test]
fn a_label_becomes_a_project() {
    let owner = World::new().owner();
    let other = owner.ok("add_project", json!({ "name": "Other" }))["project"]["id"].take();
    for fields in [
        json!({ "labels": ["trip", "x"] }),
        json!({ "labels": ["trip"], "projectId": "Other" }),
        json!({ "labels": ["trips"] }),
        json!({ "labels": ["trip"] }),
    ] {
        owner.add(fields);
    }
    owner.on(4, "delete_task", json!({}));
    owner
        .refused("add_project", json!({ "name": "Trip", "removeLabel": true }))
        .is("invalid_argument", "`fromLabel`");
    let arguments = json!({ "name": "Trip", "fromLabel": "trip", "removeLabel": true, "clientId": "trip" });
    let added = owner.ok("add_project", arguments.clone());
    assert_eq!(each(&added["moved"], "ref"), json!([1, 4]));
    assert_has(&added["skipped"][0], json!({ "ref": 2, "projectId": other }));
    assert_has(
        &owner.history(1)[1],
        json!({ "action": "update", "after": { "labels": ["x"], "projectId": added["project"]["id"] } }),
    );
    assert_has(&owner.ok("add_project", arguments), json!({ "moved": added["moved"], "skipped": [] }));
}

#[test]
fn deleting_a_project_moves_every_task_it_had() {
    let owner = World::new().owner();
    for name in ["From", "To"] {
        owner.ok("add_project", json!({ "name": name }));
    }
    owner.add(json!({ "projectId": "From" }));
    owner.on(1, "delete_task", json!({}));
    owner
        .refused("delete_project", json!({ "projectId": "From" }))
        .is("precondition_failed", "`moveTasksTo`");
    owner
        .refused("delete_project", json!({ "projectId": "From", "moveTasksTo": "from" }))
        .is("invalid_argument", "another");
    let deleted = owner.ok("delete_project", json!({ "projectId": "From", "moveTasksTo": "To" }));
    assert_eq!((&deleted["project"]["name"], each(&deleted["moved"], "ref")), (&json!("From"), json!([1])));
    owner.on(1, "restore_task", json!({}));
    assert_eq!(owner.ok("list_all", json!({ "projectId": "To" }))["total"], 1);
}

#[test]
fn projects_and_moves_are_bounded() {
    let owner = World::new().owner();
    let add = json!({ "tool": "add_task", "arguments": { "title": "x", "labels": ["many"] } });
    for _ in 0..11 {
        owner.ok("apply_changes", json!({ "changes": vec![&add; 91] }));
    }
    owner
        .refused("add_project", json!({ "name": "x", "fromLabel": "many" }))
        .is("invalid_argument", "over 1000");
    for name in 0..200 {
        owner.ok("add_project", json!({ "name": format!("P{name}") }));
    }
    owner.refused("add_project", json!({ "name": "x" })).is("invalid_argument", "200 projects");
}
