use crate::support::*;

pub fn changes(steps: Value) -> Value {
    let step = |pair: &Value| json!({ "tool": pair[0], "arguments": pair[1] });
    json!({ "changes": steps.as_array().unwrap().iter().map(step).collect::<Value>() })
}

#[test]
fn changes_apply_in_order_and_see_each_other() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.on(1, "set_now", json!({}));
    let applied = owner.ok(
        "apply_changes",
        changes(json!([
            ["add_task", { "title": "Parent", "source": { "kind": "mail", "ref": "7" } }],
            ["add_task", { "title": "Child", "parentId": "$1" }],
            ["set_now", { "taskId": "$2" }],
            ["add_task", { "title": "Twin", "source": { "kind": "mail", "ref": "7" } }],
            ["complete_task", { "taskId": "#2" }],
        ])),
    );
    assert_eq!(each(&applied["results"], "ref"), json!([2, 3, 3, 2, 2]));
    assert_eq!(each(&applied["results"], "status"), json!(["todo", "todo", "doing", "todo", "done"]));
    assert_has(&owner.task(3), json!({ "isNow": true, "parentId": owner.task(2)["id"] }));
    assert_eq!(owner.ok("list_all", json!({ "status": ["doing"] }))["total"], 2);
}

#[test]
fn one_failure_saves_nothing_and_is_named() {
    let owner = World::new().owner();
    for (second, code, words) in [
        (
            json!(["complete_task", { "taskId": "#9" }]),
            "not_found",
            "Change 2 (complete_task): There is no task #9",
        ),
        (
            json!(["update_task", { "taskId": "$1", "title": 1 }]),
            "invalid_argument",
            "Change 2 (update_task): `title`",
        ),
        (json!(["update_task", { "taskId": "$2" }]), "invalid_argument", "earlier change"),
        (json!(["update_task", { "taskId": "$1", "dryRun": true }]), "invalid_argument", "`dryRun`"),
        (json!(["apply_changes", {}]), "invalid_argument", "`changes[1].tool` must be one of add_task"),
    ] {
        owner
            .refused("apply_changes", changes(json!([["add_task", { "title": "x" }], second])))
            .is(code, words);
    }
}

#[test]
fn a_batch_cannot_nest_tasks_in_a_way_that_single_calls_could_not() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.add(json!({ "parentId": "#1" }));
    owner.add(json!({ "parentId": "#2" }));
    let cycle = changes(
        json!([["update_task", { "taskId": "#3" }], ["update_task", { "taskId": "#1", "parentId": "$1" }]]),
    );
    owner.refused("apply_changes", cycle).is("invalid_argument", "itself");
    let deep = changes(json!([
        ["add_task", { "title": "a" }], ["add_task", { "title": "b", "parentId": "$1" }], ["add_task", { "title": "c", "parentId": "$2" }],
        ["update_task", { "taskId": "#1" }], ["update_task", { "taskId": "$4", "parentId": "$3" }],
    ]));
    owner.refused("apply_changes", deep).is("invalid_argument", "5 levels");
}
