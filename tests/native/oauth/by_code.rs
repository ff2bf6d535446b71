//! Approval from another device.

use crate::support::*;

struct Wait {
    app: App,
    laptop: Browser,
    phone: Browser,
    url: String,
    code: String,
}

fn code_shown(browser: &Browser, url: &str) -> String {
    between(&browser.get(url).text, r#"class="code">"#, "<")
}

fn wait() -> Wait {
    let world = World::new();
    let (app, laptop, phone) =
        (App::registered(&world, json!({})), Browser::new(&world), Browser::signed_in(&world));
    let url = app.consent_url(&[]);
    Wait { code: code_shown(&laptop, &url), app, laptop, phone, url }
}

#[test]
fn the_owner_grants_some_and_only_the_waiting_browser_can_go_on_once() {
    let Wait { app, laptop, phone, url, code } = wait();
    let go_on =
        |browser: &Browser| sent_back(&browser.post(&url, &[("decision", "continue")]))["code"].take();
    assert_eq!((code_shown(&laptop, &url), go_on(&laptop)), (code.clone(), Value::Null));
    let request = phone.post("/approve", &[("code", &code)]).text;
    assert!(
        ["Claude", "claude.ai", "203.0.113.7", "just now", "send you this code"]
            .iter()
            .all(|part| request.contains(part))
    );
    phone.post("/approve", &[("code", &code), ("decision", "allow"), ("scope", "tasks:read")]);
    assert!(phone.post("/approve", &[("code", &code)]).text.contains("No app is waiting"));

    assert_eq!(go_on(&Browser::new(&app.world)), Value::Null);
    assert!(laptop.get(&url).text.contains("<strong>Owner</strong> approved"));
    assert_eq!(app.redeem(go_on(&laptop).as_str().unwrap(), &[]).json["scope"], "tasks:read");
    assert!(go_on(&laptop).is_null() && !laptop.is_signed_in());
}

#[test]
fn a_denial_reaches_the_client() {
    let Wait { laptop, phone, url, code, .. } = wait();
    phone.post("/approve", &[("code", &code), ("decision", "deny"), ("scope", "tasks:read")]);
    assert_eq!(sent_back(&laptop.post(&url, &[("decision", "continue")]))["error"], "access_denied");
}

#[test]
fn a_code_lasts_ten_minutes_and_needs_a_session() {
    let Wait { app, laptop, phone, url, code } = wait();
    assert_eq!(
        laptop.post("/approve", &[("code", &code), ("decision", "allow"), ("scope", "tasks:read")]).status,
        303
    );
    assert_eq!(code_shown(&laptop, &url), code);
    app.world.pass(10 * MINUTE);
    assert!(phone.post("/approve", &[("code", &code)]).text.contains("No app is waiting"));
    assert_ne!(code_shown(&laptop, &url), code);
}

#[test]
fn ten_wrong_codes_stop_further_tries_for_ten_minutes() {
    let Wait { app, laptop, phone, url, code } = wait();
    let shows = |code: &str, words: &str| phone.post("/approve", &[("code", code)]).text.contains(words);
    for _ in 0..10 {
        assert!(shows(&code, "This request began") && shows("AAAA-AAAA", "No app is waiting"));
    }
    assert!(shows(&code, "too many wrong codes"));
    app.world.pass(10 * MINUTE);
    assert!(shows(&code_shown(&laptop, &url), "This request began"));
}

#[test]
fn strangers_can_neither_fill_the_table_nor_push_the_owner_out() {
    let Wait { app, phone, url, code, .. } = wait();
    let flood = |address: String, times| {
        for _ in 0..times {
            assert_eq!(
                Browser { address: address.clone(), ..Browser::new(&app.world) }.get(&url).status,
                200
            );
        }
    };
    flood("198.51.100.1".into(), 50);
    assert_eq!(app.world.db.count("waiting_consents"), 21);
    (0..105).for_each(|host| flood(format!("192.0.2.{host}"), 20));
    assert_eq!(app.world.db.count("waiting_consents"), 2000);
    assert!(phone.post("/approve", &[("code", &code)]).text.contains("This request began"));
    assert!(app.works(&app.connect(&[])));
}
