//! A job under faults, and under its owner's controls.

use daybook::calls::Network;
use futures::FutureExt;
use futures::executor::block_on;

use super::*;

/// Two steps.
const ROWS: i64 = 501;

#[test]
fn whatever_becomes_of_a_commit_each_row_is_posted_once() {
    for faults in
        [[Fault::Dropped; 2], [Fault::ReplyLost; 2], [Fault::Delayed; 2], [Fault::Delayed, Fault::ReplyLost]]
    {
        let shop = Shop::new();
        let started = shop.ok(IMPORT, into_checking(long_csv(ROWS)));
        shop.world.db.faults.borrow_mut().extend(faults);
        // An alarm that fails is fired again.
        while block_on(shop.world.wake(text(&shop.id))).is_err() {}
        shop.world.pass(MINUTE);
        let job = shop.awaited(&started);
        assert_has(&job, json!({ "status": "completed", "progress": { "done": ROWS, "total": ROWS } }));
        assert_eq!((counts(&job), shop.lines().len()), ([ROWS, 0, 0], ROWS as usize), "{faults:?}");
        assert_eq!(shop.balances("2027-01-31")["1000"], -ROWS * (ROWS + 1) / 2);
    }
}

#[test]
fn two_writers_at_once_post_each_row_once() {
    let shop = Shop::new();
    let started = shop.ok(IMPORT, into_checking(long_csv(ROWS)));
    let (world, writers) = (&shop.world, [(); 2].map(|()| daybook::calls::Writer::default()));
    world.db.is_slow.set(true);
    let alarm = world.alarm_of(text(&shop.id));
    let wakes = writers.iter().map(|writer| writer.wake(&**world, &alarm, text(&shop.id)));
    block_on(futures::future::try_join_all(wakes)).unwrap();
    assert_eq!((counts(&shop.awaited(&started)), shop.lines().len()), ([ROWS, 0, 0], ROWS as usize));
}

#[test]
fn a_pause_holds_an_agents_job_until_it_is_lifted() {
    let shop = Shop::new();
    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    let started = agent.ok(IMPORT, into_checking(long_csv(3)));
    shop.ok("pause_agents", json!({ "paused": true }));
    shop.world.pass(10 * MINUTE);
    assert_eq!((shop.awaited(&started)["status"].take(), shop.lines().len()), (json!("paused"), 0));
    shop.ok("pause_agents", json!({ "paused": false }));
    shop.world.pass(MINUTE);
    assert_eq!(counts(&shop.awaited(&started)), [3, 0, 0]);
    assert_has(
        &shop.ok("get_activity_feed", json!({}))["items"][0],
        json!({ "tool": IMPORT, "client": "A" }),
    );
}

#[test]
fn losing_access_ends_a_job_and_holds_the_rows_that_it_left() {
    type Loss = fn(&Shop, &Client, &Client);
    let losses: [(&str, Loss); 4] = [
        ("no longer has access", |_, own, agent| {
            drop(own.api("DELETE", &format!("keys/{}", text(&agent.id())), Value::Null))
        }),
        ("role", |shop, _, _| {
            drop(shop.ok("set_business_member", json!({ "user": "Clerk", "role": "viewer" })))
        }),
        ("denies", |_, own, agent| drop(own.rule(agent, "create_transactions", "deny"))),
        ("asked", |_, own, agent| drop(own.rule(agent, "create_transactions", "ask"))),
    ];
    for (words, lose) in losses {
        let shop = Shop::new();
        let user = shop.world.admin("add-user", json!({ "name": "Clerk" })).unwrap();
        shop.ok("set_business_member", json!({ "user": "Clerk", "role": "member" }));
        let [own, agent] = ["cli", "agent"]
            .map(|kind| shop.world.keeper(json!({ "user": user, "name": kind, "kind": kind })));
        let started = agent.ok(IMPORT, into_checking(long_csv(3)));
        lose(&shop, &own, &agent);
        let job = shop.awaited(&started);
        assert_eq!((&job["status"], counts(&job)), (&json!("failed"), [0, 0, 3]), "{words}");
        assert!(text(&job["error"]["error"]).contains(words), "{job}");
        assert_eq!(shop.rows_of(&job, "hold"), json!(vec!["interrupted"; 3]));
        shop.ok("resolve_import_rows", json!({ "job_id": job["id"], "all": "add" }));
        assert_eq!(shop.lines().len(), 3);
    }
}

#[test]
fn a_job_that_the_owner_approved_runs_and_one_of_an_app_outlives_its_access_token() {
    let shop = Shop::new();
    let app = App::registered(&shop.world, json!({}));
    let scopes = ["mcp:read", "mcp:write", "tasks:read", "offline_access"];
    let ticked: Vec<_> =
        scopes.iter().map(|scope| ("scope", *scope)).chain([("decision", "allow")]).collect();
    let consented =
        Browser::signed_in(&shop.world).post(&app.consent_url(&[("scope", &scopes.join(" "))]), &ticked);
    let agent = app.client(&app.redeem(text(&sent_back(&consented)["code"]), &[]).json);
    shop.rule(&agent, "create_transactions", "ask");
    let call = into_checking(long_csv(3));
    let approval = agent.call(IMPORT, call.clone()).unwrap_err().error["approval_id"].take();
    shop.decide(&approval, "allow");
    let started = agent.ok(IMPORT, with(&call, json!({ "approval_id": approval })));
    shop.world.now.update(|now| now + 2 * HOUR);
    assert_eq!(counts(&shop.awaited(&started)), [3, 0, 0]);
    assert_eq!(
        each(&shop.ok("list_jobs", json!({ "status": "completed", "tool": IMPORT }))["items"], "id"),
        json!([started["job_id"]])
    );
}

#[test]
fn a_long_pause_is_looked_at_four_times_an_hour() {
    let shop = Shop::new();
    let started = shop.world.keeper(json!({ "kind": "agent" })).ok(IMPORT, into_checking(long_csv(3)));
    shop.ok("pause_agents", json!({ "paused": true }));
    shop.world.pass(2 * DAY);
    assert_eq!(shop.world.idle(DAY).0, 96);
    shop.ok("pause_agents", json!({ "paused": false }));
    shop.world.pass(15 * MINUTE);
    assert_eq!(counts(&shop.awaited(&started)), [3, 0, 0]);
}

#[test]
fn a_job_whose_step_never_ends_fails_and_holds_up_no_other() {
    let shop = Shop::new();
    let report = shop.ok("generate_report", json!({ "report_type": "trial_balance" }));
    let import = shop.ok(IMPORT, into_checking(long_csv(ROWS)));
    shop.world.bucket_hangs.set(true);
    for _ in 0..8 {
        shop.world.now.update(|now| now + 2 * MINUTE);
        // The object is reset wherever it stands.
        drop(shop.world.wake(text(&shop.id)).now_or_never());
        shop.world.evict_writers();
    }
    let status = [report, import]
        .map(|it| shop.ok("get_job_status", json!({ "job_id": it["job_id"] }))["status"].take());
    assert_eq!((status, shop.lines().len()), (["failed", "completed"].map(Value::from), ROWS as usize));
}

#[test]
fn a_business_sleeps_once_its_job_has_ended_and_its_upload_is_purged() {
    let shop = Shop::new();
    shop.job(IMPORT, json!({ "ledger_id": "1000", "s3_key": shop.upload("a.csv", long_csv(3)) }));
    shop.world.pass(DAY);
    assert_eq!((shop.world.db.count("records WHERE kind = 'file'"), shop.world.idle(7 * DAY)), (0, (0, 0)));
}
