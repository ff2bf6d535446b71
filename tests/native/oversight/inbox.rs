//! The owner's pages for overseeing agents.

use crate::plan::batches::changes;
use crate::support::*;

#[test]
fn a_held_call_shows_what_it_would_change_and_only_to_its_owner() {
    let world = World::new();
    let (owner, agent, browser) = (world.owner(), world.agent("A"), Browser::signed_in(&world));
    owner.add(json!({ "title": "Old name" }));
    owner.rule(&agent, "*", "ask");
    let add = json!(["add_task", { "title": "Harmless" }]);
    let steps = json!([["update_task", { "taskId": "#1", "title": "New name" }], add, add, add, ["delete_task", { "taskId": "#1" }]]);
    let page = format!("/approvals/{}", agent.held("apply_changes", changes(steps)).as_str().unwrap());
    let inbox = browser.get("/inbox").text;
    assert!(inbox.contains("<del>Old name</del> → New name") && inbox.contains("And 2 more changes"));
    assert!(browser.get(&page).text.contains("<strong>Trash</strong> #1 New name"));

    let user = world.admin("add-user", json!({ "name": "Second" })).unwrap();
    assert_eq!(Browser::signed_in_as(&world, json!({ "user": user })).get(&page).status, 404);
    assert_eq!(sent_back(&Browser::new(&world).get(&page))["next"], page);
}

#[test]
fn the_pulse_changes_with_the_plan_the_day_and_an_expiry() {
    let world = World::new();
    let (agent, browser) = (world.agent("A"), Browser::signed_in(&world));
    let pulse = || browser.get("/pulse").text;
    let mut seen = vec![between(&browser.get("/").text, "data-version=\"", "\"")];
    assert_eq!(seen, [pulse()]);
    agent.ok("request_approval", with(&crate::examples::question(), json!({ "expiresInMinutes": 1 })));
    for wait in [0, MINUTE, 12 * HOUR] {
        world.pass(wait);
        assert!(!seen.contains(&pulse()));
        seen.push(pulse());
    }
    assert_eq!(Browser::new(&world).get("/pulse").status, 303);
}

#[test]
fn the_feed_is_filtered_and_paged_without_losing_an_event() {
    let world = World::new();
    let (first, second, browser) = (world.agent("A"), world.agent("B"), Browser::signed_in(&world));
    first.add(json!({}));
    for count in 0..80 {
        [&first, &second][count % 2].on(
            1,
            "add_comment",
            json!({ "text": format!("Remark{}", ".".repeat(count * 20)) }),
        );
    }
    let (mut next, mut remarks) = (Some("/activity?by=agent%3A+B".to_owned()), 0);
    while let Some(page) = next.map(|path| browser.get(&path).text) {
        remarks += page.matches("Remark").count();
        next = page
            .split_once("class=\"button\" href=\"")
            .map(|(_, rest)| between(rest, "", "\"").replace("&amp;", "&"));
    }
    assert_eq!(remarks, 40);
}

#[test]
fn a_preview_shows_the_difference_however_deep_it_lies() {
    let world = World::new();
    let (owner, agent, browser) = (world.owner(), world.agent("A"), Browser::signed_in(&world));
    let note = |account: &str| format!("{}Pay account {account}", "Filler. ".repeat(900));
    let link = |host: &str| json!([{ "url": format!("https://{host}.example"), "title": "Bank" }]);
    let items: Vec<_> =
        (1..=40).map(|number| json!({ "title": format!("A step of the work, number {number}") })).collect();
    owner.add(json!({ "note": note("111"), "links": link("bank"), "checklist": items }));
    owner.add(json!({}));
    owner.rule(&agent, "*", "ask");
    for (tool, arguments, shown) in [
        ("update_task", json!({ "note": note("999") }), "Pay account 999"),
        ("update_task", json!({ "links": link("thief") }), "thief.example"),
        ("update_task", json!({ "dependsOn": ["#2"] }), "Depends on: #2"),
        ("check_item", json!({ "itemId": "c40" }), "number 40 · ✓, and 39 unchanged"),
        (
            "complete_task",
            json!({ "proof": { "summary": "Fine", "checks": [{ "name": "Tests", "result": "fail" }] } }),
            "Tests · fail",
        ),
    ] {
        agent.held(tool, with(&arguments, json!({ "taskId": "#1" })));
        assert!(browser.get("/inbox").text.contains(shown), "{shown}");
    }
}

#[test]
fn a_proposal_names_who_really_made_it() {
    let world = World::new();
    world.agent("A").add(json!({ "proposal": true, "requestedBy": "agent: Trusted" }));
    assert!(Browser::signed_in(&world).get("/inbox").text.contains("Proposed by <bdi>A</bdi>"));
}
