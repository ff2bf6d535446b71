//! One call of each of the plan's tools, for the tests that walk the whole catalogue.

use daybook::calls::{Profile, catalogue};
use daybook::kernel::tool::Tool;

use crate::support::*;

pub fn served() -> impl Iterator<Item = &'static Tool> {
    catalogue::tools().filter(|tool| Profile::Plan.serves(tool))
}

pub fn furnished() -> Client {
    furnish(World::new().owner())
}

/// Makes a plan in which each of this client's examples succeeds, and each that is a change changes something.
pub fn furnish(client: Client) -> Client {
    client.world.agent("Other");
    client.ok("add_project", json!({ "name": "Home" }));
    client.add(json!({ "title": "Water plants", "dueDate": "today", "checklist": [{ "title": "Ferns" }] }));
    client.add(json!({ "title": "Old idea" }));
    client.on(2, "delete_task", json!({}));
    client.add(json!({ "title": "Claimed" }));
    client.on(3, "claim_task", json!({}));
    client.add(json!({ "title": "Proposed", "proposal": true }));
    client.ok("request_approval", question());
    client
}

pub fn question() -> Value {
    json!({ "action": "Send it?", "reversible": false, "options": [{ "label": "Yes" }, { "label": "No" }] })
}

pub fn example(client: &Client, tool: &str) -> Value {
    let first = |query: &str| client.world.db.json(&format!("SELECT json_quote({query} LIMIT 1")).remove(0);
    match tool {
        "add_task" => json!({ "title": "New" }),
        "update_task" => json!({ "taskId": "#1", "title": "Renamed" }),
        "set_status" => json!({ "taskId": "#1", "status": "doing" }),
        "reschedule_task" => json!({ "taskId": "#1", "dueDate": "tomorrow" }),
        "set_now" | "complete_task" | "archive_task" | "delete_task" | "get_task" | "claim_task" => {
            json!({ "taskId": "#1" })
        }
        "restore_task" => json!({ "taskId": "#2" }),
        "renew_claim" => json!({ "taskId": "#3", "minutes": 5 }),
        "release_task" => json!({ "taskId": "#3" }),
        "accept_proposal" | "reject_proposal" => json!({ "taskId": "#4" }),
        "merge_proposal" => json!({ "taskId": "#4", "intoTaskId": "#1" }),
        "check_item" => json!({ "taskId": "#1", "itemId": "c1" }),
        "add_comment" => json!({ "taskId": "#1", "text": "Half done" }),
        "apply_changes" => json!({ "changes": [{ "tool": "add_task", "arguments": { "title": "New" } }] }),
        "undo_change" => {
            json!({ "eventId": first("'c' || seq) FROM events WHERE log = 'task' ORDER BY seq") })
        }
        "add_project" => json!({ "name": "Work" }),
        "update_project" => json!({ "projectId": "Home", "color": "teal" }),
        "delete_project" => json!({ "projectId": "Home" }),
        "update_settings" => json!({ "summaryTime": "07:30" }),
        "request_approval" => question(),
        "get_approval" => json!({ "approvalId": first("id) FROM approvals ORDER BY rowid") }),
        "decide_approval" => with(&example(client, "get_approval"), json!({ "optionId": "o1" })),
        "pause_agents" => json!({ "paused": true }),
        "set_tool_policy" => {
            json!({ "apiKeyId": first("id) FROM api_keys WHERE doc ->> 'name' = 'Other'"), "toolName": "*", "rule": "ask" })
        }
        "export_plan" => json!({ "format": "json" }),
        "import_backlog" => {
            json!({ "files": [{ "path": "tasks/a.md", "content": "---\nid: TASK-1\ntitle: Imported\n---\n" }] })
        }
        "search" => json!({ "query": "plants" }),
        "fetch" => json!({ "id": "#1" }),
        _ => json!({}),
    }
}

pub fn example_with(client: &Client, tool: &str, name: &str, value: impl Into<Value>) -> Value {
    with(&example(client, tool), json!({ name: value.into() }))
}
