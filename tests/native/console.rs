//! What must hold of every page and form.

use crate::support::*;

pub const PAGES: [&str; 16] = [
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
    agent.on(2, "archive_task", json!({}));
    agent.on(3, "delete_task", json!({}));
    world.agent(MARKUP);
    owner.post("/settings", &[("do", "set_name"), ("name", MARKUP)]);
    let more = [
        format!("/projects/{}", project.as_str().unwrap()),
        app.consent_url(&[]),
        format!("/search?{}", encode(&[("q", MARKUP)])),
    ];
    let mut pages: Vec<_> =
        PAGES.into_iter().chain(more.iter().map(String::as_str)).map(|page| owner.get(page)).collect();
    pages.push(Browser::new(&world).get(&app.consent_url(&[])));
    pages.push(owner.post("/", &[("do", "add_task"), ("title", MARKUP), ("dueDate", MARKUP)]));
    assert!(pages.iter().all(|page| page.status != 500 && !page.text.contains("<img src=x")));
    assert!(pages.iter().filter(|page| page.text.contains("&lt;img src=x&gt;")).count() >= 16);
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
                "add_comment" => owner.on(1, then, json!({ "text": "Some words. ".repeat(20) })),
                "set_status" => owner.on(number, then, json!({ "status": "doing" })),
                _ => owner.on(number, then, json!({})),
            };
        }
    }
    let assets = ["console.css", "console.js", "icons.svg", "icon.svg"]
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
