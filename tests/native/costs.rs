//! Cost follows the answer, not the table. It is counted in steps of SQLite's machine, never timed.

use crate::examples::{example, furnished, question, served};
use crate::support::*;

/// Tasks that none of the calls below has reason to look at: done long ago, archived, or due far ahead.
fn pad(owner: &Client, rounds: usize) {
    let now = owner.world.now.get();
    owner.world.now.set(now - 20 * DAY);
    for _ in 0..rounds {
        let add = json!({ "tool": "add_task", "arguments": { "title": "Padding", "dueDate": "2040-01-01" } });
        let finish = |step: usize| json!({ "tool": if step.is_multiple_of(4) { "archive_task" } else { "complete_task" }, "arguments": { "taskId": format!("${step}") } });
        let changes: Vec<_> = std::iter::repeat_n(add, 75).chain((1..=25).map(finish)).collect();
        owner.ok("apply_changes", json!({ "changes": changes }));
    }
    owner.world.now.set(now);
}

#[test]
fn no_call_works_harder_in_a_larger_plan() {
    // Text search scans by design. The rest would return more, and are given limits below.
    // plan_health looks through an index of the open tasks for the oldest.
    let unbounded = ["search", "list_all", "board", "plan_health", "export_plan", "export_backlog"];
    let tools = || served().map(|tool| tool.about.name).filter(|name| !unbounded.contains(name));
    let calls = vec![
        ("list_all", json!({ "limit": 20 })),
        ("list_all", json!({ "limit": 20, "includeArchived": true, "status": ["todo", "done"] })),
        ("list_all", json!({ "projectId": "Home" })),
        ("list_all", json!({ "parentId": "#1" })),
        ("list_all", json!({ "overdue": true })),
        ("list_all", json!({ "dueBefore": "2030-01-01" })),
        ("board", json!({ "projectId": "Home" })),
        ("list_today", json!({ "projectId": "Home" })),
        ("list_today", json!({ "projectId": "none" })),
        ("list_events", json!({ "taskId": "#1" })),
        ("list_events", json!({ "taskId": "#1", "by": "cli", "since": "0" })),
        ("list_events", json!({ "by": "app" })),
        ("list_events", json!({ "by": "agent: Nobody" })),
        ("update_task", json!({ "taskId": "#1", "parentId": "#30" })),
        ("add_task", json!({ "title": "x", "source": { "kind": "mail", "ref": "1" }, "parentId": "#1" })),
    ];
    assert_level(pad, |owner| {
        calls.iter().cloned().chain(tools().map(|name| (name, example(owner, name)))).collect()
    });
}

#[test]
fn finished_tasks_add_nothing_to_the_reports_or_to_claiming() {
    // Today's are part of the answer, and so are left out.
    let finish = |owner: &Client, rounds: usize| {
        let now = owner.world.now.replace(owner.world.now.get() - 2 * DAY);
        for round in 0..4 * rounds {
            let add = json!({ "tool": "add_task", "arguments": { "title": "Padding", "dependsOn": ["#1"], "parentId": "#1", "projectId": "Home" } });
            let on_each = |tool| {
                (1..=25)
                    .map(move |step| json!({ "tool": tool, "arguments": { "taskId": format!("${step}") } }))
            };
            let end = ["complete_task", "archive_task", "delete_task"][round % 3];
            let changes: Vec<_> =
                std::iter::repeat_n(add, 25).chain(on_each("claim_task")).chain(on_each(end)).collect();
            owner.ok("apply_changes", json!({ "changes": changes }));
            owner.ok("request_approval", question());
        }
        owner.world.now.set(now);
    };
    assert_level(finish, |_| {
        let plain = ["agent_brief", "plan_health", "claim_next"].map(|name| (name, json!({})));
        plain.into_iter().chain([("claim_next", json!({ "projectId": "Home" }))]).collect()
    });
}

/// No call may cost more after four times the padding.
fn assert_level(pad: fn(&Client, usize), calls: impl Fn(&Client) -> Vec<(&'static str, Value)>) {
    let [small, large] = [2, 8].map(|rounds| {
        let owner = furnished();
        pad(&owner, rounds);
        let steps = |(tool, arguments): (&'static str, Value)| {
            owner.world.db.connection.execute_batch("SAVEPOINT trial").unwrap();
            owner.world.evict_writers();
            // The trial before may have left its own caller in the cache.
            owner.id();
            owner.ok(tool, arguments.clone());
            owner.world.db.connection.execute_batch("ROLLBACK TO trial; RELEASE trial").unwrap();
            (
                owner.world.log.borrow().last().unwrap()["rowsRead"].as_u64().unwrap(),
                format!("{tool} {arguments}"),
            )
        };
        calls(&owner).into_iter().map(steps).collect::<Vec<_>>()
    });
    let grown: Vec<_> = small.iter().zip(large).filter(|(small, large)| large.0 > small.0 + 50).collect();
    assert!(grown.is_empty(), "{grown:?}");
}

#[test]
fn a_long_history_is_cut_to_its_newest_and_can_be_paged_whole() {
    let owner = World::new().owner();
    let items: Value = (0..100).map(|n| json!({ "id": n.to_string(), "title": "x".repeat(500) })).collect();
    owner.add(json!({ "checklist": items }));
    let tick =
        |n: i32| json!({ "tool": "check_item", "arguments": { "taskId": "#1", "itemId": n.to_string() } });
    owner.ok("apply_changes", json!({ "changes": (0..50).map(tick).collect::<Value>() }));
    owner.on(1, "add_comment", json!({ "text": "Last" }));
    let detail = owner.on(1, "get_task", json!({}));
    assert!(detail["truncated"] == true && detail.to_string().len() < 4_100_000);
    assert_eq!(detail["history"].as_array().unwrap().last().unwrap()["after"]["text"], "Last");
    let first = owner.ok("list_events", json!({ "since": "0" }));
    let second = owner.ok("list_events", json!({ "since": first["nextCursor"] }));
    assert_eq!([&first["hasMore"], &second["hasMore"]], [true, false]);
    assert_eq!(
        [first, second].iter().map(|page| page["events"].as_array().unwrap().len()).sum::<usize>(),
        52
    );
}

#[test]
fn a_cursor_holds_whether_defaults_are_given_or_not() {
    let owner = World::new().owner();
    let numbers = [(); 2].map(|()| owner.add(json!({}))["ref"].take());
    let first = owner.ok("list_all", json!({ "limit": 1 }));
    let rest =
        json!({ "cursor": first["nextCursor"], "includeDone": true, "includeArchived": false, "labels": [] });
    assert_eq!([first, owner.ok("list_all", rest)].map(|mut page| page["result"][0]["ref"].take()), numbers);
}
