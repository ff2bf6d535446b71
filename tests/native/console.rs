//! What must hold of every page and form.

use crate::support::*;

pub const PAGES: [&str; 24] = [
    "/import",
    "/webhooks",
    "/notifications",
    "/inbox",
    "/agents",
    "/activity",
    "/activity?by=agent",
    "/health",
    "/",
    "/board",
    "/search",
    "/archive",
    "/trash",
    "/tasks/1",
    "/tasks/1?edit=1",
    "/projects",
    "/connect",
    "/approve",
    "/apps",
    "/keys",
    "/settings",
    "/people",
    "/more",
    "/search?q=x&show=today",
];

#[test]
fn every_page_needs_a_session() {
    let stranger = Browser::new(&World::new());
    for page in PAGES {
        assert_eq!(sent_back(&stranger.get(page)), json!({ "next": page }));
    }
    assert_eq!((stranger.act("/", "add_task?title=x").status, stranger.world.db.count("tasks")), (303, 0));
}

#[test]
fn a_forged_or_cross_site_form_does_nothing() {
    let world = World::new();
    let (owner, other) = (Browser::signed_in(&world), Browser::signed_in(&world));
    let (own, others) = (owner.csrf(), other.csrf());
    let consent = App::registered(&world, json!({})).consent_url(&[]);
    let link = world.admin("sign-in-link", json!({})).unwrap();
    let before = world.db.dump();
    for (token, header) in [
        ("", ("origin", BASE)),
        (&others, ("origin", "null")),
        (&own, ("origin", "https://evil.example")),
        (&own, ("sec-fetch-site", "cross-site")),
        (&own, ("sec-fetch-site", "same-site")),
    ] {
        let body = encode(&[
            ("csrf", token),
            ("do", "add_task?title=x"),
            ("decision", "allow"),
            ("scope", "tasks:read"),
        ]);
        for page in ["/", "/sign-out", &consent, &link] {
            assert_eq!(owner.send("POST", page, &[header], body.clone()).status, 403, "{page} {header:?}");
        }
    }
    owner.get("/?do=add_task%3Ftitle%3Dx");
    assert_eq!(before, world.db.dump());
}

#[test]
fn markup_in_anyones_text_is_shown_as_text() {
    const MARKUP: &str = "\"'></textarea></title><img src=x>";
    let world = World::new();
    let app = App::registered(&world, json!({ "client_name": MARKUP }));
    let (agent, owner) = (app.client(&app.connect(&[])), Browser::signed_in(&world));
    let project = agent.ok("add_project", json!({ "name": MARKUP, "note": MARKUP }))["project"]["id"].take();
    let url = format!("https://example.com/{MARKUP}");
    for _ in 0..3 {
        agent.add(json!({
            "title": MARKUP, "note": MARKUP, "plan": MARKUP, "resumeNote": MARKUP, "blockedReason": MARKUP, "labels": [MARKUP],
            "links": [{ "url": url, "title": MARKUP }], "checklist": [{ "id": MARKUP, "title": MARKUP }], "requestedBy": MARKUP,
            "projectId": MARKUP, "dueDate": "today",
        }));
    }
    agent.on(1, "update_task", json!({ "note": "Changed" }));
    agent.on(1, "add_comment", json!({ "text": MARKUP }));
    agent.on(1, "claim_task", json!({ "worker": MARKUP }));
    agent.on(1, "update_task", json!({ "acceptance": [{ "text": MARKUP }] }));
    agent.add(json!({ "title": MARKUP, "note": MARKUP, "proposal": true }));
    let option = json!({ "label": MARKUP, "consequence": MARKUP });
    agent.ok("request_approval", json!({ "action": MARKUP, "detail": MARKUP, "options": [option, option], "reversible": true, "taskId": "#1" }));
    agent.on(2, "archive_task", json!({}));
    agent.on(3, "delete_task", json!({}));
    world.agent(MARKUP);
    world.owner().rule(&agent, "*", "ask");
    let held = agent.held("add_task", json!({ "title": MARKUP, "note": MARKUP }));
    world.owner().ok("pause_agents", json!({ "paused": true, "reason": MARKUP }));
    owner.post("/settings", &[("do", "set_name"), ("name", MARKUP)]);
    let more = [
        format!("/approvals/{}", held.as_str().unwrap()),
        format!("/projects/{}", project.as_str().unwrap()),
        app.consent_url(&[]),
        format!("/search?{}", encode(&[("q", MARKUP)])),
    ];
    let mut pages: Vec<_> =
        PAGES.into_iter().chain(more.iter().map(String::as_str)).map(|page| owner.get(page)).collect();
    pages.push(Browser::new(&world).get(&app.consent_url(&[])));
    pages.push(owner.post("/", &[("do", "add_task"), ("title", MARKUP), ("dueDate", MARKUP)]));
    assert!(pages.iter().all(|page| page.status != 500 && !page.text.contains("<img src=x")));
    assert!(pages.iter().filter(|page| page.text.contains("&lt;img src=x&gt;")).count() >= 22);
}

#[test]
fn a_page_takes_two_round_trips_and_60_kb_at_most_in_a_large_plan() {
    let world = World::new();
    let (owner, browser) = (world.owner(), Browser::signed_in(&world));
    owner.ok("add_project", json!({ "name": "A project's name" }));
    for (day, then) in [
        ("2027-01-01", "add_comment"),
        ("today", "set_status"),
        ("today", "complete_task"),
        ("", "archive_task"),
        ("", "delete_task"),
    ] {
        let fields = json!({ "title": "A fairly long title, as agents like to write them", "dueDate": day, "labels": ["one", "two", "three"], "projectId": "A project's name" });
        for _ in 0..70 {
            let number = owner.add(fields.clone())["ref"].as_i64().unwrap();
            match then {
                "add_comment" => owner.on(1, then, json!({ "text": "Some words. ".repeat(330) })),
                "set_status" => owner.on(number, then, json!({ "status": "doing" })),
                _ => owner.on(number, then, json!({})),
            };
        }
    }
    let agent = world.agent("An agent's name");
    owner.rule(&agent, "update_task", "ask");
    for number in 1..=70 {
        agent.on(number, "claim_task", json!({ "minutes": number * 2 }));
        agent.add(json!({ "title": "A proposal", "note": "Some words. ".repeat(100), "proposal": true }));
        agent.held(
            "update_task",
            json!({ "taskId": format!("#{number}"), "note": "Some words. ".repeat(100) }),
        );
    }
    let assets = ["console.css", "console.js", "device.js", "icons.svg", "icon.svg"]
        .map(|name| std::fs::read(format!("public/{name}")).unwrap().len());
    for page in PAGES {
        // The isolate has forgotten the session by now, which costs the first round trip.
        world.pass(HOUR);
        world.db.round_trips.take();
        let reply = browser.get(page);
        let bytes = reply.text.len() + assets.iter().sum::<usize>();
        assert!(
            reply.status == 200 && world.db.round_trips.get() <= 2 && bytes <= 60_000,
            "{page}: {bytes} bytes"
        );
    }
}

#[test]
fn a_form_posted_twice_adds_once_and_history_names_the_app() {
    let world = World::new();
    let browser = Browser::signed_in(&world);
    for title in ["Once", "Once", "Another from the same page"] {
        world.pass(1);
        assert_eq!(
            browser
                .post("/", &[("do", "add_task"), ("nonce", "n"), ("title", title), ("dueDate", "")])
                .status,
            303
        );
    }
    let owner = world.owner();
    assert_eq!(owner.find(json!({})), json!([1, 2]));
    assert_has(&owner.history(1)[0], json!({ "actor": "app", "actorName": null, "by": "app" }));
}

#[test]
fn reloading_after_a_secret_is_shown_makes_no_second_one() {
    let browser = Browser::signed_in(&World::new());
    for (page, tool, table) in
        [("/keys", "create_key", "api_keys"), ("/people", "invite", "links WHERE invitee = 'N'")]
    {
        let statuses =
            [(); 2].map(|()| browser.post(page, &[("do", tool), ("nonce", tool), ("name", "N")]).status);
        assert_eq!((statuses, browser.world.db.count(table)), ([200, 409], 1));
    }
}

#[test]
fn an_edited_list_keeps_what_an_agent_did_to_it_meanwhile() {
    let world = World::new();
    let (agent, browser) = (world.agent("A"), Browser::signed_in(&world));
    let items = |titles: [(&str, &str); 3]| titles.map(|(id, title)| json!({ "id": id, "title": title }));
    agent.add(json!({ "labels": ["Smith, J", "old"], "checklist": items([("c1", "One"), ("c2", "Two"), ("c3", "Three")]) }));
    agent.add(json!({}));
    let known = between(&browser.get("/tasks/1?edit=1").text, r#"name="known.items" value=""#, "\"");
    agent.on(1, "update_task", json!({ "labels": ["Smith, J", "old", "agent's"], "checklist": items([("c1", "One"), ("c2", "Two"), ("c4", "Four")]) }));
    agent.on(1, "check_item", json!({ "itemId": "c1" }));
    let mut form = vec![
        ("do", "update_task?taskId=%231"),
        ("known.items", &known),
        ("labels", "Smith, J\r\nmine"),
        ("dependsOn", "2"),
    ];
    for (id, title) in [("c1", "First"), ("c2", ""), ("c3", "Three"), ("", "Mine")] {
        form.extend([("checklist", title), ("checklist.item", id)]);
    }
    assert_eq!(browser.post("/tasks/1", &form).status, 303);
    let task = agent.task(1);
    assert_has(
        &task,
        json!({ "labels": ["Smith, J", "mine", "agent's"], "dependsOn": [agent.task(2)["id"]] }),
    );
    assert_eq!(
        [each(&task["checklist"], "title"), each(&task["checklist"], "done")],
        [json!(["First", "Mine", "Four"]), json!([true, false, false])]
    );
}

#[test]
fn a_number_finds_its_task_and_an_error_names_its_field_in_words() {
    let browser = Browser::signed_in(&World::new());
    assert_eq!(browser.get("/search?q=%237").header("location"), format!("{BASE}/tasks/7"));
    let refused = browser.post("/", &[("do", "add_task"), ("title", "x"), ("links", "nonsense")]);
    assert!(refused.text.contains("Links, item 1, url must be"));
}

#[test]
fn ending_a_session_withdraws_the_links_that_it_could_have_made() {
    let world = World::new();
    let (owner, lost) = (Browser::signed_in(&world), Browser::signed_in(&world));
    let link = between(&lost.act("/settings", "create_sign_in_link").text, "<pre>", "</pre>");
    let id = between(&owner.get("/settings").text, "end_session?id=", "\"");
    owner.act("/settings", &format!("end_session?id={id}"));
    assert_eq!((lost.is_signed_in(), lost.get(&link).status), (false, 404));
}
