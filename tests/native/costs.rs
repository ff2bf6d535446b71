//! Cost follows the answer, not the table. It is counted in steps of SQLite's machine, never timed.

use daybook::calls::catalogue::{Profile, TOOLS};

use crate::catalogue::{example, furnished};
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
    let unbounded = ["search", "list_all", "board"];
    let tools =
        TOOLS.iter().filter(|tool| Profile::Default.serves(tool) && !unbounded.contains(&tool.about.name));
    let mut calls = vec![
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
    calls.extend(tools.map(|tool| (tool.about.name, example(tool.about.name))));
    let [small, large] = [2, 8].map(|rounds| {
        let owner = furnished();
        pad(&owner, rounds);
        let steps = |(tool, arguments): &(&str, Value)| {
            owner.world.db.connection.execute_batch("SAVEPOINT trial").unwrap();
            owner.world.evict_writers();
            owner.ok(tool, arguments.clone());
            owner.world.db.connection.execute_batch("ROLLBACK TO trial; RELEASE trial").unwrap();
            owner.world.log.borrow().last().unwrap()["rowsRead"].as_u64().unwrap()
        };
        calls.iter().map(steps).collect::<Vec<_>>()
    });
    let grown: Vec<_> = calls
        .iter()
        .zip(small.iter().zip(large))
        .filter(|(_, (small, large))| *large > **small + 50)
        .collect();
    assert!(grown.is_empty(), "{grown:#?}");
}
