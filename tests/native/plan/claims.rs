use super::batches::changes;
use crate::examples::question;
use crate::support::*;

fn rivals() -> (Client, Client, Client) {
    let owner = World::new().owner();
    owner.add(json!({ "checklist": [{ "title": "One" }] }));
    (owner.world.agent("A"), owner.world.agent("B"), owner)
}

#[test]
fn a_live_claim_keeps_other_agents_out_by_every_route() {
    let (holder, rival, owner) = rivals();
    assert_has(
        &holder.on(1, "claim_task", json!({ "minutes": 30 })),
        json!({ "status": "todo", "claimedBy": { "keyId": holder.id(), "name": "A" }, "claimExpiresAt": owner.world.now.get() + 30 * MINUTE }),
    );
    let plain = [
        "claim_task",
        "renew_claim",
        "release_task",
        "complete_task",
        "set_now",
        "archive_task",
        "delete_task",
        "restore_task",
    ];
    let others = [
        ("update_task", json!({ "title": "x" })),
        ("set_status", json!({ "status": "done" })),
        ("reschedule_task", json!({ "dueDate": "today" })),
        ("check_item", json!({ "itemId": "c1" })),
    ];
    for (tool, arguments) in plain.map(|tool| (tool, json!({}))).into_iter().chain(others) {
        let arguments = with(&arguments, json!({ "taskId": "#1" }));
        rival.refused(tool, arguments.clone()).is("conflict", "claimed by A until 2027-03-10T12:30");
        rival.refused("apply_changes", changes(json!([[tool, arguments]]))).is("conflict", "claimed by A");
    }
    rival.on(1, "add_comment", json!({ "text": "A hint" }));
    owner.refused("claim_task", json!({ "taskId": "#1" })).is("conflict", "claimed by A");
    owner.on(1, "update_task", json!({ "title": "The owner's" }));
    assert_has(
        &owner.on(1, "release_task", json!({ "note": "Stopped" })),
        json!({ "claimedBy": null, "claimExpiresAt": null, "resumeNote": "Stopped" }),
    );
}

#[test]
fn an_expired_claim_can_be_renewed_until_someone_else_takes_it() {
    let (holder, rival, owner) = rivals();
    let this = json!({ "taskId": "#1" });
    holder.on(1, "claim_task", json!({}));
    owner.world.pass(2 * HOUR);
    rival.refused("renew_claim", this.clone()).is("precondition_failed", "no claim");
    holder.on(1, "renew_claim", json!({ "minutes": 1 }));
    owner.world.pass(MINUTE);
    rival.on(1, "claim_task", json!({}));
    holder.refused("renew_claim", this.clone()).is("conflict", "claimed by B");
    assert_eq!(rival.on(1, "complete_task", json!({}))["task"]["claimedBy"], Value::Null);
    holder.refused("claim_task", this).is("invalid_argument", "done");
}

#[test]
fn workers_that_share_a_key_are_rivals_and_cannot_replay_each_others_claims() {
    let (shared, rival, _) = rivals();
    let claim = |worker: &str| json!({ "taskId": "#1", "worker": worker, "clientId": "claim-1" });
    assert_eq!(shared.ok("claim_task", claim("north"))["claimedBy"]["worker"], "north");
    shared.refused("claim_task", claim("south")).is("conflict", "`clientId`");
    rival.refused("claim_task", claim("north")).is("conflict", "`clientId`");
    shared.refused("release_task", json!({ "taskId": "#1", "worker": "south" })).is("conflict", "A (north)");
    shared.on(1, "complete_task", json!({}));
}

#[test]
fn claim_next_goes_by_priority_then_due_order_and_skips_what_is_not_free() {
    let (agent, rival, owner) = rivals();
    for fields in [
        json!({ "priority": "low", "dueDate": "2020-01-01" }),
        json!({ "dueDate": "tomorrow" }),
        json!({ "dueDate": "today", "repeat": "FREQ=DAILY", "priority": "medium" }),
        json!({ "priority": "high" }),
        json!({ "blockedReason": "Parts" }),
        json!({ "dependsOn": ["#6"] }),
        json!({ "proposal": true }),
        json!({ "dueDate": "tomorrow", "repeat": "FREQ=DAILY" }),
        json!({ "title": "A parent" }),
        json!({ "parentId": "#10", "title": "The now task" }),
        json!({ "title": "Asked about" }),
        json!({ "title": "Given up" }),
        json!({ "title": "Archived" }),
    ] {
        owner.add(fields);
    }
    owner.on(11, "set_now", json!({}));
    agent.ok("request_approval", with(&question(), json!({ "taskId": "#12" })));
    agent.on(13, "claim_task", json!({}));
    agent.on(13, "release_task", json!({}));
    owner.on(14, "archive_task", json!({}));
    let drain = |client: &Client| {
        std::iter::from_fn(|| client.ok("claim_next", json!({}))["ref"].as_i64()).collect::<Vec<_>>()
    };
    assert_eq!(drain(&agent), [5, 4, 3, 1, 2]);
    assert_eq!(drain(&rival), [13]);
    owner.world.pass(DAY);
    assert_eq!(drain(&agent), [5, 4, 3, 9, 1, 12, 13, 2]);
}

#[test]
fn claim_next_keeps_to_its_project_and_labels() {
    let (agent, _, owner) = rivals();
    owner.ok("add_project", json!({ "name": "Site" }));
    owner.add(json!({ "projectId": "Site" }));
    owner.add(json!({ "projectId": "Site", "labels": ["code"] }));
    assert_eq!(agent.ok("claim_next", json!({ "labels": ["code"] }))["ref"], 3);
    assert_eq!(agent.ok("claim_next", json!({ "projectId": "site" }))["ref"], 2);
    assert_eq!(agent.ok("claim_next", json!({ "projectId": "site" })), json!({ "result": null }));
    agent.refused("claim_next", json!({ "projectId": "Nowhere" })).is("not_found", "Nowhere");
}
