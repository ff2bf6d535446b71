use crate::examples::{example, furnished, served};
use crate::support::*;

fn last_event(owner: &Client) -> Value {
    json!({ "eventId": owner.ok("list_events", json!({ "limit": 1 }))["events"][0]["id"] })
}

#[test]
fn undoing_any_tools_edit_puts_its_task_back() {
    let tasks = |owner: &Client| owner.world.db.json("SELECT json_remove(doc, '$.updatedAt') FROM tasks");
    for name in served().filter(|tool| !tool.is_read_only()).map(|tool| tool.about.name) {
        let owner = furnished();
        let (before, since) = (tasks(&owner), last_event(&owner)["eventId"].take());
        owner.ok(name, example(&owner, name));
        let events = owner.ok("list_events", json!({ "since": since }))["events"].take();
        for event in events.as_array().unwrap().iter().rev().filter(|event| event["before"].is_object()) {
            owner.ok("undo_change", json!({ "eventId": event["id"] }));
        }
        assert_eq!(tasks(&owner)[..before.len()], before, "{name}");
    }
}

#[test]
fn undo_leaves_later_work_alone_and_refuses_to_overwrite_it() {
    let owner = World::new().owner();
    owner.add(json!({ "title": "First" }));
    let creation = last_event(&owner);
    owner.on(1, "update_task", json!({ "title": "Second" }));
    let renaming = last_event(&owner);
    owner.on(1, "update_task", json!({ "note": "Kept" }));
    assert_has(&owner.ok("undo_change", renaming.clone()), json!({ "title": "First", "note": "Kept" }));
    owner.refused("undo_change", renaming).is("conflict", "`title`");
    owner.on(1, "add_comment", json!({ "text": "x" }));
    owner.refused("undo_change", last_event(&owner)).is("invalid_argument", "nothing to undo");
    assert!(owner.ok("undo_change", creation)["deletedAt"].is_number());
    assert_eq!(owner.history(1)[5]["action"], "undo");
}

#[test]
fn undo_keeps_the_plans_rules() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.add(json!({ "dependsOn": ["#1"], "parentId": "#1" }));
    for (cleared, reversed) in [
        (json!({ "dependsOn": [] }), json!({ "dependsOn": ["#2"] })),
        (json!({ "parentId": null }), json!({ "parentId": "#2" })),
    ] {
        owner.on(2, "update_task", cleared);
        let clearing = last_event(&owner);
        owner.on(1, "update_task", reversed);
        owner.refused("undo_change", clearing).is("conflict", "itself");
    }
    owner.on(1, "set_now", json!({}));
    owner.on(1, "complete_task", json!({}));
    let completion = last_event(&owner);
    owner.on(2, "set_now", json!({}));
    assert_eq!([&owner.ok("undo_change", completion)["isNow"], &owner.task(2)["isNow"]], [true, false]);
}

#[test]
fn a_series_and_a_source_go_on_after_an_undo() {
    let owner = World::new().owner();
    let undo_last_two = || {
        for id in each(&owner.ok("list_events", json!({ "limit": 2 }))["events"], "id")
            .as_array()
            .unwrap()
            .iter()
            .rev()
        {
            owner.ok("undo_change", json!({ "eventId": id }));
        }
    };
    owner.add(json!({ "repeat": "FREQ=DAILY" }));
    owner.on(1, "complete_task", json!({}));
    undo_last_two();
    assert_has(&owner.on(1, "complete_task", json!({}))["next"], json!({ "ref": 3, "deletedAt": null }));

    let proposal = json!({ "proposal": true, "source": { "kind": "mail", "ref": "7" } });
    owner.add(proposal.clone());
    owner.on(4, "merge_proposal", json!({ "intoTaskId": "#3" }));
    undo_last_two();
    assert_has(&owner.add(proposal), json!({ "ref": 4, "mergedInto": null }));
}
