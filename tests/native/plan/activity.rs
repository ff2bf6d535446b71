use crate::support::*;

#[test]
fn the_log_pages_from_a_cursor_or_a_time() {
    let owner = World::new().owner();
    assert_eq!(
        owner.ok("list_events", json!({})),
        json!({ "events": [], "nextCursor": "c0", "hasMore": false })
    );
    for _ in 0..3 {
        owner.world.pass(HOUR);
        owner.ok("add_task", json!({ "title": "Old title" }));
    }
    owner.on(1, "update_task", json!({ "title": "New title" }));
    owner.ok("add_project", json!({ "name": "Not a task event" }));
    let first = owner.ok("list_events", json!({ "since": "0", "limit": 2 }));
    assert_has(
        &first["events"][0],
        json!({ "id": format!("c{}", at("2027-03-10T13:00:00Z") * 1000), "ref": 1, "title": "New title", "action": "create" }),
    );
    assert_has(&first, json!({ "hasMore": true, "nextCursor": first["events"][1]["id"] }));
    let rest = owner.ok("list_events", json!({ "since": first["nextCursor"], "limit": 2 }));
    assert_eq!((each(&rest["events"], "ref"), &rest["hasMore"]), (json!([3, 1]), &json!(false)));
    assert_eq!(owner.ok("list_events", json!({ "limit": 2 })), rest);
    for since in [
        "2027-03-10T16:00:00+01:00".into(),
        "2027-03-10T15:00Z".into(),
        at("2027-03-10T15:00:00Z").to_string(),
    ] {
        assert_eq!(owner.ok("list_events", json!({ "since": since })), rest);
    }
    assert_has(
        &owner.ok("list_events", json!({ "since": rest["nextCursor"] })),
        json!({ "events": [], "nextCursor": rest["nextCursor"] }),
    );
    for since in ["2027-03-10T15:00:00", "c-1", "c99999999999999999999", "soon"] {
        owner.refused("list_events", json!({ "since": since })).is("invalid_argument", "`since`");
    }
}

#[test]
fn the_log_is_filtered_by_who_and_by_task() {
    let world = World::new();
    let owner = world.owner();
    for client in [&owner, &world.agent("Claude"), &world.agent("Codex")] {
        client.add(json!({}));
    }
    for (filter, found) in [
        (json!({ "by": "cli" }), json!([1])),
        (json!({ "by": "agent" }), json!([2, 3])),
        (json!({ "by": "agent: Codex" }), json!([3])),
        (json!({ "by": "app" }), json!([])),
        (json!({ "taskId": "#2" }), json!([2])),
    ] {
        assert_eq!(each(&owner.ok("list_events", filter)["events"], "ref"), found);
    }
    owner.refused("list_events", json!({ "taskId": "#9" })).is("not_found", "#9");
}
