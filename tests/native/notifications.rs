//! Web Push, to a push service that is an entry in `World::outside`.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use daybook::kernel::values::iso;
use p256::elliptic_curve::sec1::ToEncodedPoint;

use crate::examples::question;
use crate::plan::batches::changes;
use crate::support::*;

const SERVICE: &str = "https://push.example/device";
const AUTH: [u8; 16] = [2; 16];

fn key() -> p256::SecretKey {
    p256::SecretKey::from_slice(&[1; 32]).unwrap()
}

fn subscribed(world: &Rc<World>) -> Browser {
    let browser = Browser::signed_in(world);
    let [public, auth] = [key().public_key().to_encoded_point(false).as_bytes(), &AUTH]
        .map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
    world.serve(SERVICE, 201);
    assert_eq!(
        browser
            .post(
                "/notifications",
                &[("do", "add_device"), ("endpoint", SERVICE), ("p256dh", &public), ("auth", &auth)]
            )
            .status,
        303
    );
    assert_eq!(rung(world, 1).len(), 1);
    browser
}

/// Lets time pass, and gives when each notification came, to the minute in UTC, with its title.
fn rung(world: &World, wait: i64) -> Vec<String> {
    world.pass(wait);
    let read = |(at, request): (i64, http::Request<Vec<u8>>)| {
        let plain = web_push_native::decrypt(request.into_body(), &key(), &AUTH.into()).unwrap();
        format!(
            "{} {}",
            iso(at).get(5..16).unwrap(),
            serde_json::from_slice::<Value>(&plain).unwrap()["title"].as_str().unwrap()
        )
    };
    world.posted.take().into_iter().map(read).collect()
}

#[test]
fn reminders_and_the_summary_ring_at_local_time_across_a_change_of_clocks() {
    let world = World::new();
    let owner = world.owner();
    subscribed(&world);
    world.pass(30 * MINUTE);
    owner.ok(
        "update_settings",
        json!({ "timezone": "America/New_York", "summaryTime": "07:10", "defaultReminderMinutes": [10] }),
    );
    // The clocks go forward on 14 March.
    owner.add(json!({ "title": "Timed", "dueDate": "2027-03-13", "dueTime": "09:00" }));
    owner.add(json!({ "title": "Own", "dueDate": "2027-03-15", "reminders": [{ "time": "18:00", "daysBefore": 1 }, { "minutesBefore": 5 }] }));
    owner.add(json!({ "title": "Silenced", "dueDate": "2027-03-13", "dueTime": "09:00", "reminders": [] }));
    owner.add(json!({ "title": "Finished", "dueDate": "2027-03-13", "dueTime": "10:00" }));
    owner.add(json!({ "title": "Already past", "dueDate": "today", "dueTime": "07:20" }));
    owner.on(4, "complete_task", json!({}));
    assert_eq!(rung(&world, 1), ["03-10T12:30 Today: 1 due"]);
    owner.on(5, "complete_task", json!({}));
    assert_eq!(
        rung(&world, 5 * DAY),
        [
            "03-13T12:10 Today: 2 due",
            "03-13T13:50 Timed",
            "03-14T11:10 Today: 0 due, 2 overdue",
            "03-14T22:00 Own",
            "03-15T11:10 Today: 1 due, 2 overdue"
        ]
    );
}

#[test]
fn each_kind_can_be_turned_off_and_many_proposals_make_one() {
    let world = World::new();
    let (agent, browser) = (world.agent("A"), subscribed(&world));
    let device = world.db.json("SELECT doc -> 'id' FROM listeners").remove(0);
    let titles = || {
        agent.ok("request_approval", question());
        agent.ok(
            "apply_changes",
            changes(json!(vec![json!(["add_task", { "title": "x", "proposal": true }]); 3])),
        );
        agent.add(json!({ "title": "Call", "dueDate": "tomorrow", "dueTime": "06:00" }));
        let mut kinds: Vec<_> =
            rung(&world, DAY).iter().map(|line| line.get(12..16).unwrap().to_owned()).collect();
        kinds.sort();
        kinds.join(",")
    };
    assert_eq!(titles(), "A ne,A pr,Call,Toda");
    for (kind, left) in
        [("approval", "A pr,Call,Toda"), ("summary", "A pr,Call"), ("reminder", "A pr"), ("proposal", "")]
    {
        browser.act(
            "/notifications",
            &format!("set_notification?id={}&kind={kind}&wanted=false", device.as_str().unwrap()),
        );
        assert_eq!(titles(), left);
    }
}

#[test]
fn a_device_that_signs_out_or_is_gone_gets_nothing_more() {
    for end in [
        |browser: &Browser| _ = browser.post("/sign-out", &[]),
        |browser: &Browser| browser.world.serve(SERVICE, 410),
    ] {
        let world = World::new();
        let agent = world.agent("A");
        end(&subscribed(&world));
        agent.ok("request_approval", question());
        assert!(rung(&world, DAY).len() <= 1);
        agent.ok("request_approval", question());
        assert_eq!((rung(&world, DAY).len(), world.db.count("listeners")), (0, 0));
    }
}

#[test]
fn the_books_proposals_ring_once_for_all_that_come_together() {
    let shop = crate::books::shop::Shop::new();
    subscribed(&shop.world);
    shop.invoice(&shop.customer("Acme"), "2027-01-05", 5000);
    shop.ok("set_plan_proposals", json!({ "enabled": true }));
    assert_eq!(rung(&shop.world, HOUR), ["03-10T12:00 Fern Studio proposes 2 tasks"]);
}
