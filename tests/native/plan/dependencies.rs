use super::batches::changes;
use crate::support::*;

#[test]
fn a_task_is_ready_once_each_dependency_is_done_trashed_or_purged() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.add(json!({}));
    let awaited = owner.add(json!({ "dependsOn": ["#1", "#2", "#1"] }))["dependsOn"].take();
    assert_eq!(awaited, json!([owner.task(1)["id"], owner.task(2)["id"]]));
    let ready = || owner.find(json!({ "ready": true }));
    owner.on(1, "complete_task", json!({}));
    owner.on(2, "archive_task", json!({}));
    assert_eq!(ready(), json!([]));
    owner.on(2, "delete_task", json!({}));
    assert_eq!(ready(), json!([3]));
    owner.world.pass(32 * DAY);
    owner.on(3, "update_task", json!({ "dependsOn": awaited }));
    assert_eq!(ready(), json!([3]));
    assert_eq!(owner.on(3, "update_task", json!({ "dependsOn": [] }))["dependsOn"], Value::Null);
}

#[test]
fn no_route_makes_a_cycle() {
    let owner = World::new().owner();
    owner.add(json!({}));
    for number in 1..30 {
        owner.add(json!({ "dependsOn": [format!("#{number}")] }));
    }
    owner.on(15, "delete_task", json!({}));
    for awaited in ["#1", "#2", "#30"] {
        owner
            .refused("update_task", json!({ "taskId": "#1", "dependsOn": [awaited] }))
            .is("invalid_argument", "cycle");
    }
    let batch = changes(json!([
        ["add_task", { "title": "x", "dependsOn": ["#30"] }],
        ["update_task", { "taskId": "#1", "dependsOn": ["$1"] }],
    ]));
    owner.refused("apply_changes", batch).is("invalid_argument", "cycle");
    owner.refused("add_task", json!({ "title": "x", "dependsOn": ["#99"] })).is("not_found", "#99");
}
