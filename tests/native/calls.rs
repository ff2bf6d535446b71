//! The path of a call: repeats, previews, faults, limits and the log.

use crate::support::*;

#[test]
fn a_replay_gives_the_current_state_and_a_reused_id_is_a_conflict() {
    let owner = World::new().owner();
    owner.ok("add_task", json!({ "title": "First", "labels": ["a"], "clientId": "one" }));
    owner.on(1, "update_task", json!({ "title": "Renamed" }));
    let again =
        owner.ok("add_task", json!({ "clientId": "one", "labels": ["a"], "note": "", "title": "First" }));
    assert_has(&again, json!({ "ref": 1, "title": "Renamed", "clientId": "one" }));
    owner.refused("add_task", json!({ "title": "Other", "clientId": "one" })).is("conflict", "`clientId`");
    owner.refused("archive_task", json!({ "taskId": "#1", "clientId": "one" })).is("conflict", "`clientId`");
    assert_eq!(owner.world.stranger().add(json!({ "clientId": "one" }))["title"], "A task");
}

#[test]
fn a_call_that_changes_nothing_uses_its_id_and_a_preview_or_refusal_does_not() {
    let owner = World::new().owner();
    owner.add(json!({}));
    let reopen = json!({ "status": "todo", "clientId": "reopen" });
    owner.on(1, "set_status", reopen.clone());
    owner.on(1, "complete_task", json!({}));
    assert_eq!(owner.on(1, "set_status", reopen)["status"], "done");

    assert_eq!(owner.add(json!({ "clientId": "new", "dryRun": true }))["ref"], 2);
    owner.refused("add_task", json!({ "title": "x", "projectId": "Nowhere", "clientId": "new" }));
    assert_eq!(owner.add(json!({ "title": "Real", "clientId": "new" }))["ref"], 2);
}

#[test]
fn a_change_lands_once_whatever_happens_to_its_commit() {
    use Fault::*;
    let one_or_two = [Dropped, ReplyLost, Delayed]
        .into_iter()
        .flat_map(|first| [vec![first], vec![first, Dropped], vec![first, ReplyLost], vec![first, Delayed]]);
    for faults in one_or_two {
        let owner = World::new().owner();
        owner.add(json!({}));
        owner.world.db.faults.replace(faults.clone().into());
        let task = owner.add(json!({ "title": "Once" }));
        owner.world.db.faults.take();
        owner.add(json!({}));
        assert_eq!(owner.find(json!({})), json!([1, 2, 3]), "{faults:?}");
        assert_eq!(owner.task(2)["id"], task["id"], "{faults:?}");
    }
}

#[test]
fn a_change_lands_once_when_the_writers_reply_is_lost() {
    let owner = World::new().owner();
    owner.world.lost_replies.set(1);
    assert_eq!(owner.add(json!({}))["ref"], 1);
    assert_eq!(owner.find(json!({})), json!([1]));
}

#[test]
fn a_database_that_keeps_failing_gives_an_error_that_reveals_nothing() {
    let owner = World::new().owner();
    owner.world.db.faults.replace([Fault::Dropped; 20].into());
    let refusal = owner.refused("add_task", json!({ "title": "x" }));
    refusal.is("internal", "clientId");
    assert!(!refusal.message.contains("Network"));
    assert_eq!(owner.world.log.borrow().last().unwrap()["cause"], "Network connection lost.");
}

#[test]
fn a_writer_that_remembers_an_old_head_decides_afresh() {
    let owner = World::new().owner();
    owner.add(json!({}));
    owner.world.db.connection.execute_batch("UPDATE workspaces SET version = 'moved on'").unwrap();
    assert_eq!(owner.add(json!({}))["ref"], 2);
    owner.world.evict_writers();
    assert_eq!(owner.add(json!({}))["ref"], 3);
}

#[test]
fn reads_and_changes_are_limited_apart_for_each_key() {
    let world = World::with(&[]);
    let (agent, other) = (world.agent("A"), world.agent("B"));
    for made in 0..60 {
        agent.ok("add_task", json!({ "title": "x", "dryRun": made % 2 == 0 }));
    }
    world.pass(20_500);
    assert_eq!(agent.refused("add_task", json!({ "title": "x" })).error["retryAfterMs"], 39_500);
    let reply = agent.raw_call("add_task", json!({}));
    assert_eq!((reply.status, reply.header("retry-after")), (200, "40"));
    other.ok("add_task", json!({ "title": "x" }));
    for _ in 0..120 {
        agent.ok("get_settings", json!({}));
    }
    agent.refused("get_settings", json!({})).is("rate_limited", "120 reads");
    assert!(agent.rpc("tools/list", json!({})).json["result"]["tools"].is_array());
    world.pass(39_500);
    agent.ok("add_task", json!({ "title": "x" }));
    agent.refused("get_settings", json!({})).is("rate_limited", "21 s");
}

#[test]
fn a_call_that_cannot_be_counted_does_not_run() {
    let owner = World::new().owner();
    owner.world.limiter_is_down.set(true);
    assert_has(
        &owner.refused("add_task", json!({ "title": "x" })).error,
        json!({ "code": "rate_limited", "retryAfterMs": 1000 }),
    );
}

#[test]
fn each_call_logs_one_line_without_secrets_or_text() {
    let agent = World::new().agent("Confidential name");
    agent.add(json!({ "title": "Confidential title", "clientId": "Confidential id" }));
    agent.refused("add_task", json!({ "Confidential field": 1 }));
    agent.ok("search", json!({ "query": "Confidential" }));
    let log = Value::from(agent.world.log.take());
    assert_eq!(each(&log, "call"), json!(["add_task", "add_task", "search"]));
    assert_eq!(each(&log, "error"), json!([null, "invalid_argument", null]));
    assert!(!log.to_string().contains("Confidential") && !log.to_string().contains(&agent.token));
}

#[test]
fn a_batch_is_repeated_by_any_key_in_any_spelling_unless_it_claims() {
    let world = World::new();
    let (first, second) = (world.agent("First"), world.agent("Second"));
    let batch = |id: &str, tool: &str, arguments: Value| json!({ "clientId": id, "changes": [{ "tool": tool, "arguments": arguments }] });
    let added = first.ok("apply_changes", batch("add", "add_task", json!({ "title": "A" })));
    assert_eq!(
        second.ok("apply_changes", batch("add", "add_task", json!({ "title": "A", "note": "" }))),
        added
    );
    let claim = batch("claim", "claim_task", json!({ "taskId": "#1" }));
    first.ok("apply_changes", claim.clone());
    second.refused("apply_changes", claim).is("conflict", "clientId");
}
