//! Webhooks. The receivers are entries in `World::outside`; nothing is really sent.

use crate::examples::question;
use crate::plan::batches::changes;
use crate::support::*;

const URL: &str = "https://receiver.example/hook?token=private";

/// An owner, and the path of their webhook.
fn hooked(fields: Value) -> (Client, String) {
    let owner = World::new().owner();
    owner.world.serve(URL, 204);
    let made = owner.api("POST", "webhooks", with(&json!({ "url": URL }), fields));
    (owner, format!("webhooks/{}", made["webhook"]["id"].as_str().unwrap()))
}

fn received(world: &World) -> Value {
    world.pass(1);
    world
        .posted
        .take()
        .iter()
        .map(|(_, request)| serde_json::from_slice::<Value>(request.body()).unwrap())
        .collect()
}

#[test]
fn each_change_sends_its_type_and_a_dry_run_or_refusal_nothing() {
    let (owner, _) = hooked(json!({}));
    let (agent, this) = (owner.world.agent("A"), || json!({ "taskId": "#1" }));
    for (tool, arguments, types) in [
        ("add_task", json!({ "title": "First", "dryRun": true }), json!([])),
        ("add_task", json!({ "title": "First", "repeat": "FREQ=DAILY" }), json!(["task.created"])),
        ("apply_changes", changes(json!([["delete_task", this()], ["complete_task", this()]])), json!([])),
        ("claim_task", this(), json!(["task.updated"])),
        ("renew_claim", this(), json!([])),
        ("add_comment", with(&this(), json!({ "text": "x" })), json!([])),
        ("request_approval", question(), json!([])),
        ("set_now", this(), json!(["task.updated", "now.changed"])),
        ("set_now", this(), json!([])),
        ("complete_task", this(), json!(["task.completed", "now.changed", "task.created"])),
        ("delete_task", this(), json!(["task.deleted"])),
        ("restore_task", this(), json!(["task.restored"])),
    ] {
        agent.call(tool, arguments).ok();
        assert_eq!(each(&received(&owner.world), "type"), types, "{tool}");
    }
    let (task, timestamp) = (
        agent.on(2, "update_task", json!({ "title": "Second" })),
        daybook::kernel::values::iso(owner.world.now.get()),
    );
    assert_eq!(
        received(&owner.world),
        json!([{ "type": "task.updated", "timestamp": timestamp, "data": { "task": task }, "previous": { "title": "First" }, "actor": { "type": "agent", "name": "A" } }])
    );
}

#[test]
fn a_held_call_sends_only_its_request_and_an_outcome_goes_back_to_where_it_was_asked_for() {
    let (owner, path) = hooked(json!({ "events": ["approval.requested", "approval.decided"] }));
    let (agent, id) = (owner.world.agent("A"), path.trim_start_matches("webhooks/"));
    owner
        .refused("add_task", json!({ "title": "x", "returnTo": "unknown" }))
        .is("invalid_argument", "`returnTo`");
    owner.add(json!({}));
    for _ in 0..2 {
        agent.add(json!({ "proposal": true, "returnTo": id }));
    }
    owner.on(2, "reject_proposal", json!({ "reason": "No" }));
    owner.on(3, "merge_proposal", json!({ "intoTaskId": "#1" }));
    owner.rule(&agent, "complete_task", "ask");
    let call = json!({ "taskId": "#1", "proof": { "summary": "Done" } });
    let approval = agent.held("complete_task", call.clone());
    owner.decide(&approval, "allow");
    agent.ok("complete_task", with(&call, json!({ "approvalId": approval })));

    let mut sent = each(&received(&owner.world), "data").as_array().unwrap().clone();
    sent.sort_by_key(|data| format!("{} {}", data["outcome"], data["approval"]["status"]));
    assert_eq!(each(&json!(sent), "outcome"), json!(["completed", "merged", "rejected", null, null]));
    assert_eq!(
        [
            &sent[0]["proof"]["summary"],
            &sent[1]["mergedInto"]["ref"],
            &sent[2]["reason"],
            &sent[2]["requestedBy"],
            &sent[3]["approval"]["status"]
        ],
        [&json!("Done"), &json!(1), &json!("No"), &json!("agent: A"), &json!("decided")]
    );
}

#[test]
fn a_failure_is_retried_on_schedule_under_one_id_and_five_in_a_row_disable_the_webhook() {
    let (owner, path) = hooked(json!({}));
    let (world, state) = (&owner.world, || owner.api("GET", &path, Value::Null)["webhook"].take());
    world.serve(URL, 302);
    owner.add(json!({}));
    world.pass(2 * DAY);
    let attempts = world.posted.take();
    let waits: Vec<_> = attempts.windows(2).map(|pair| (pair[1].0 - pair[0].0) / 1000).collect();
    assert_eq!(waits, [5, 300, 1800, 7200, 18_000, 36_000, 36_000]);
    assert!(
        attempts
            .iter()
            .all(|(_, request)| request.headers()["webhook-id"] == attempts[0].1.headers()["webhook-id"])
    );
    let log = owner.api("GET", &format!("{path}/deliveries"), Value::Null)["deliveries"].take();
    assert_has(&log[0], json!({ "status": "failed", "nextAttemptAt": null, "type": "task.created" }));
    assert_eq!(
        (&log[0]["attempts"][7]["responseStatus"], &state()["failureStreak"]),
        (&json!(302), &json!(1))
    );

    for _ in 0..4 {
        owner.add(json!({}));
    }
    world.pass(DAY);
    owner.add(json!({ "title": "Still queued" }));
    world.pass(3 * DAY);
    assert_has(&state(), json!({ "enabled": false, "failureStreak": 5 }));
    world.serve(URL, 200);
    world.posted.take();
    owner.add(json!({ "title": "Never queued" }));
    assert_eq!(owner.rest("POST", &format!("{path}/test"), Value::Null, &[]).status, 202);
    assert_eq!(each(&received(world), "type"), json!(["webhook.test"]));
    owner.api("POST", &format!("{path}/enable"), Value::Null);
    assert_eq!(each(&each(&each(&received(world), "data"), "task"), "title"), json!(["Still queued"]));
    world.pass(32 * DAY);
    assert_eq!(owner.api("GET", &format!("{path}/deliveries"), Value::Null)["deliveries"], json!([]));
    assert_eq!([world.db.count("deliveries"), world.db.count("messages")], [0, 0]);
    owner.add(json!({}));
    world.pass(1);
    assert_eq!([world.db.count("deliveries"), world.db.count("messages")], [1, 1]);
    owner.api("DELETE", &path, Value::Null);
    assert_eq!([world.db.count("deliveries"), world.db.count("messages")], [0, 0]);
}

#[test]
fn a_long_queue_is_sent_whole_and_once_whatever_happens_to_the_commits() {
    let (owner, _) = hooked(json!({}));
    owner.world.db.faults.replace([Fault::ReplyLost].into());
    owner.ok("apply_changes", changes(json!(vec![json!(["add_task", { "title": "x" }]); 100])));
    owner.world.evict_writers();
    let mut numbers: Vec<_> = received(&owner.world)
        .as_array()
        .unwrap()
        .iter()
        .map(|body| body["data"]["task"]["ref"].as_i64().unwrap())
        .collect();
    numbers.sort();
    assert_eq!(numbers, Vec::from_iter(1..=100));
}

#[test]
fn only_a_public_https_address_is_taken_and_no_secret_is_stored_or_exported() {
    let (owner, _) = hooked(json!({}));
    for url in [
        "http://receiver.example",
        "https://user:pass@receiver.example",
        "https://localhost",
        "https://intranet",
        "https://db.internal",
        "https://127.0.0.1",
        "https://10.0.0.1",
        "https://169.254.169.254",
        "https://100.64.0.1",
        "https://[::1]",
        "https://[::ffff:10.0.0.1]",
        "https://0x7f.1",
    ] {
        assert_eq!(owner.rest("POST", "webhooks", json!({ "url": url }), &[]).status, 422, "{url}");
    }
    let secrets: Vec<_> =
        (1..10).map(|_| owner.api("POST", "webhooks", json!({ "url": URL }))["secret"].take()).collect();
    assert_eq!(owner.rest("POST", "webhooks", json!({ "url": URL }), &[]).status, 422);
    let feed = between(
        owner.api("POST", "/calendar/feed", Value::Null)["feed"]["url"].as_str().unwrap(),
        "/cal/",
        ".ics",
    );
    let dump = owner.world.db.dump();
    assert!(
        !dump.contains(secrets[0].as_str().unwrap().trim_start_matches("whsec_")) && !dump.contains(&feed)
    );
    assert!(!owner.ok("export_plan", json!({ "format": "json" })).to_string().contains("private"));
    assert!(owner.world.fetched.borrow().is_empty());
}
