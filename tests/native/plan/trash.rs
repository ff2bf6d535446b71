use daybook::calls::upkeep;
use futures::executor::block_on;

use crate::examples::example;
use crate::support::*;

#[test]
fn a_trashed_task_refuses_changes_and_an_archived_one_only_now() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.on(1, "archive_task", json!({}));
    owner.refused("set_now", example(&owner, "set_now")).is("invalid_argument", "archived");
    owner.on(1, "update_task", json!({ "note": "Still editable" }));
    owner.on(1, "delete_task", json!({}));
    for tool in [
        "update_task",
        "reschedule_task",
        "set_status",
        "set_now",
        "complete_task",
        "archive_task",
        "check_item",
    ] {
        owner.refused(tool, example(&owner, tool)).is("invalid_argument", "trash");
    }
    assert!(owner.on(1, "restore_task", json!({}))["archivedAt"].is_number());
    assert_eq!(
        (owner.find(json!({})), owner.find(json!({ "includeArchived": true }))),
        (json!([]), json!([1]))
    );
    owner.on(1, "restore_task", json!({}));
    assert_eq!(owner.find(json!({})), json!([1]));
}

#[test]
fn the_trash_is_erased_after_thirty_days_and_its_numbers_stay_used() {
    let owner = World::new().owner();
    let secret = json!({ "title": "Secret", "source": { "kind": "mail", "ref": "1" }, "clientId": "first" });
    owner.add(secret.clone());
    owner.add(json!({ "parentId": "#1" }));
    owner.add(json!({}));
    owner.on(1, "delete_task", json!({}));
    owner.world.pass(5 * DAY);
    owner.on(3, "delete_task", json!({}));
    owner.world.pass(25 * DAY);
    assert_eq!(each(&owner.ok("list_trash", json!({}))["result"], "ref"), json!([3, 1]));
    owner.world.pass(1);
    assert_eq!(each(&owner.ok("list_trash", json!({}))["result"], "ref"), json!([3]));
    assert!(!owner.world.db.dump().contains("Secret"));
    assert_eq!(owner.task(2)["parentId"], Value::Null);
    owner.refused("add_task", secret).is("not_found", "no task");
    owner.world.pass(5 * DAY);
    assert!(owner.world.alarms.borrow().is_empty(), "an idle plan should not keep waking");
    assert_eq!(owner.add(json!({ "source": { "kind": "mail", "ref": "1" } }))["ref"], 4);
}

#[test]
fn the_sweep_empties_a_large_trash_whose_alarm_was_lost() {
    let owner = World::new().owner();
    for _ in 0..11 {
        let add = json!({ "tool": "add_task", "arguments": { "title": "x" } });
        let delete = |step| json!({ "tool": "delete_task", "arguments": { "taskId": format!("${step}") } });
        let changes: Vec<_> = std::iter::repeat_n(add, 50).chain((1..=50).map(delete)).collect();
        owner.ok("apply_changes", json!({ "changes": changes }));
    }
    assert_eq!(owner.ok("list_trash", json!({}))["truncated"], json!({ "result": 550 }));
    owner.world.alarms.take();
    owner.world.pass(31 * DAY);
    block_on(upkeep::sweep(&*owner.world)).unwrap();
    owner.world.pass(1);
    for table in ["tasks", "events WHERE log = 'task'", "receipts", "task_counts WHERE tasks <> 0"] {
        assert_eq!(owner.world.db.count(table), 0, "{table}");
    }
}
