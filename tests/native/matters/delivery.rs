//! Who is told, at what cost, and that it is once whatever fails.

use daybook::calls::Network;
use futures::executor::block_on;
use futures::future::join_all;

use super::*;

#[test]
fn it_is_off_by_default_and_then_costs_nothing() {
    let shop = Shop::new();
    let invoice = overdue(&shop);
    let costs = || {
        shop.world.pass(2 * DAY);
        shop.id();
        shop.world.db.round_trips.take();
        shop.mark_paid(&invoice, "2027-03-10", 1);
        let of_call = shop.world.db.round_trips.take();
        shop.world.pass(HOUR);
        let afterwards = shop.world.db.round_trips.take();
        block_on(shop.world.wake(text(&shop.id))).unwrap();
        [of_call, afterwards, shop.world.db.round_trips.take()]
    };
    let never_on = costs();
    assert_eq!((&never_on[..2], tasks(&shop)), (&[2, 0][..], json!([])));
    switch(&shop, true);
    assert_eq!(costs()[0], 2);
    switch(&shop, false);
    assert_eq!(costs(), never_on);
}

#[test]
fn it_needs_the_scopes_of_both_halves() {
    let shop = Shop::new();
    for area in ["plan", "books"] {
        let reply = shop
            .world
            .keeper(json!({ "areas": [area] }))
            .raw_call("set_plan_proposals", json!({ "enabled": true }));
        assert_eq!(
            (reply.status, &reply.json["error"]["data"]["reason_code"]),
            (403, &json!("MISSING_SCOPE_WRITE"))
        );
    }
    assert_eq!(shop.world.db.count("followers"), 0);
}

#[test]
fn each_follower_has_their_own_task_and_nobody_else_has_any() {
    let (shop, _) = chasing();
    let (follower, other) = (colleague(&shop, "Vi"), colleague(&shop, "Mo"));
    shop.on(1, "reject_proposal", json!({}));
    switch(&follower, true);
    assert_eq!(
        [&*shop, &follower, &other].map(|it| it.find(json!({ "proposed": true }))),
        [json!([]), json!([1]), json!([])]
    );
}

#[test]
fn turning_it_off_withdraws_proposals_and_turning_it_on_catches_up() {
    let (shop, first) = chasing();
    accept(&shop, 1);
    overdue(&shop);
    assert_eq!(tasks(&shop), json!(["plan todo", "inbox todo"]));
    switch(&shop, false);
    shop.mark_paid(&first, "2027-03-10", 5000);
    overdue(&shop);
    assert_eq!(tasks(&shop), json!(["plan todo", "inbox-archive todo"]));
    switch(&shop, true);
    assert_eq!(tasks(&shop), json!(["plan done", "inbox todo", "inbox todo"]));
}

#[test]
fn someone_who_loses_access_hears_nothing_more_even_of_what_was_on_its_way() {
    let shop = Shop::new();
    let (viewer, first) = (colleague(&shop, "Vi"), overdue(&shop));
    switch(&viewer, true);
    viewer.on(1, "accept_proposal", json!({}));
    shop.mark_paid(&first, "2027-03-10", 5000);
    overdue(&shop);
    // The business commits its news, and fails before it wakes the plan.
    shop.world.db.faults.replace([Fault::ReplyLost].into());
    assert!(block_on(shop.world.wake(text(&shop.id))).is_err());
    shop.ok("set_business_member", json!({ "user": "Vi", "role": "none" }));
    block_on(shop.world.wake(text(&shop.world.db.json("SELECT json_quote(user_id) FROM followers")[0])))
        .unwrap();
    assert_eq!(tasks(&shop), json!(["plan todo"]));
    shop.ok("set_business_member", json!({ "user": "Vi", "role": "viewer" }));
    shop.world.pass(DAY);
    assert_eq!(tasks(&shop), json!(["plan todo"]), "it is off until they turn it on again");
}

#[test]
fn five_hundred_invoices_at_once_make_five_hundred_proposals() {
    let shop = Shop::new();
    let customer = shop.customer("Acme");
    (0..500).for_each(|_| {
        drop(shop.invoice_with(
            &customer,
            "2027-03-01",
            json!({ "amount_cents": 100, "due_date": "2027-03-10" }),
        ))
    });
    switch(&shop, true);
    shop.world.pass(12 * HOUR);
    let count = |place: &str| {
        shop.world.db.count(&format!("(SELECT DISTINCT doc ->> 'title' FROM tasks WHERE place = '{place}')"))
    };
    assert_eq!((count("inbox"), shop.world.db.count("tasks")), (500, 500));
    switch(&shop, false);
    assert_eq!(count("inbox-archive"), 500);
}

#[test]
fn webhooks_hear_of_the_tasks() {
    let shop = Shop::new();
    let (invoice, url) = (overdue(&shop), "https://hooks.example.com/daybook");
    shop.world.serve(url, 200);
    shop.api("POST", "webhooks", json!({ "url": url, "events": ["task.created", "task.completed"] }));
    switch(&shop, true);
    accept(&shop, 1);
    shop.mark_paid(&invoice, "2027-03-10", 5000);
    tasks(&shop);
    let posted = shop.world.posted.take();
    let topics = posted
        .iter()
        .map(|(_, request)| serde_json::from_slice::<Value>(request.body()).unwrap()["type"].take());
    assert_eq!(topics.collect::<Value>(), json!(["task.created", "task.completed"]));
}

#[test]
fn each_thing_happens_once_with_two_writers_lost_commits_and_crashes() {
    for seed in 0..25 {
        let (shop, mut random) = (Shop::new(), fastrand::Rng::with_seed(seed));
        let (world, invoice) = (&shop.world, overdue(&shop));
        world.writers_each.set(2);
        let mut storm = || {
            let faults = (0..random.usize(1..5))
                .map(|_| [Fault::Dropped, Fault::ReplyLost, Fault::Delayed][random.usize(..3)]);
            let faults: Vec<_> = faults.collect();
            world.db.is_slow.set(true);
            for fault in faults {
                let all = world.db.json("SELECT json_quote(id) FROM workspaces");
                world.db.faults.borrow_mut().push_back(fault);
                let wakes =
                    (0..random.usize(1..4)).map(|_| world.wake(text(&all[random.usize(..all.len())])));
                block_on(join_all(wakes.collect::<Vec<_>>()));
                world.evict_writers();
            }
            world.db.is_slow.set(false);
            world.db.faults.take();
            world.pass(10 * MINUTE);
            block_on(daybook::calls::upkeep::sweep(&**world)).unwrap();
        };
        shop.ok("set_plan_proposals", json!({ "enabled": true }));
        storm();
        accept(&shop, 1);
        let payment = shop.mark_paid(&invoice, "2027-03-10", 5000);
        storm();
        assert_eq!(tasks(&shop), json!(["plan done"]), "seed {seed}");
        shop.ok("unlink_payment", json!({ "payment_id": payment }));
        storm();
        let actions = world.db.json("SELECT entry -> 'action' FROM events WHERE log = 'task' ORDER BY seq");
        assert_eq!(actions, ["create", "accept", "complete", "setStatus", "comment"], "seed {seed}");
    }
}

#[test]
fn an_idle_business_wakes_once_a_day_and_its_follower_not_at_all() {
    let (shop, _) = chasing();
    shop.line("2027-01-12", -900);
    shop.world.pass(2 * DAY);
    // Each day's rows are the workspace's version, and when the month was last checked.
    assert_eq!(shop.world.idle(7 * DAY), (7, 14));
}
