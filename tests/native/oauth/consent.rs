use crate::support::*;

fn setting() -> (App, Browser) {
    let world = World::new();
    (App::registered(&world, json!({})), Browser::signed_in(&world))
}

fn boxes(page: &Reply) -> Vec<String> {
    page.text
        .split(r#"name="scope""#)
        .skip(1)
        .map(|rest| between(rest, r#"value=""#, r#"" checked"#))
        .collect()
}

#[test]
fn an_unknown_client_or_altered_redirect_gets_a_page_and_no_redirect() {
    let (app, owner) = setting();
    for change in [
        ("client_id", "nobody"),
        ("redirect_uri", "https://evil.example/cb"),
        ("redirect_uri", &format!("{CALLBACK}/")),
    ] {
        for reply in [
            owner.get(&app.consent_url(&[change])),
            owner.post(&app.consent_url(&[change]), &[("decision", "allow")]),
        ] {
            assert!(
                reply.status == 400
                    && reply.header("location").is_empty()
                    && reply.text.contains("reconnect"),
                "{change:?}"
            );
        }
    }
}

#[test]
fn other_errors_go_back_to_the_client_with_state_and_issuer() {
    let (app, owner) = setting();
    for (change, error) in [
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("scope", "tasks:read mcp:admin"), "invalid_scope"),
        (("resource", "https://daybook.test.evil.example/mcp"), "invalid_target"),
    ] {
        assert_has(
            &sent_back(&owner.get(&app.consent_url(&[change]))),
            json!({ "error": error, "state": "s t&e", "iss": BASE }),
        );
    }
}

#[test]
fn the_page_has_the_headers_that_clients_need_and_no_others() {
    let (app, owner) = setting();
    // ChatGPT adds parameters of its own.
    let page = owner.get(&app.consent_url(&[("ui_locales", "en-US")]));
    let policy = page.header("content-security-policy");
    assert!(policy.contains("script-src 'nonce-") && !policy.contains("form-action"));
    let headers =
        ["x-frame-options", "referrer-policy", "cross-origin-opener-policy"].map(|name| page.header(name));
    assert_eq!((page.status, headers), (200, ["DENY", "no-referrer", ""]));
    assert!(page.text.contains("claude.ai") && !page.text.contains("not a website"));
}

#[test]
fn the_boxes_follow_the_request_and_the_registration() {
    let (app, owner) = setting();
    // Staying connected is offered to a client that registered for it, asked or not.
    assert_eq!(boxes(&owner.get(&app.consent_url(&[]))), ["tasks:read", "tasks:write", "offline_access"]);
    assert_eq!(
        boxes(&owner.get(&app.consent_url(&[("scope", "")]))),
        ["tasks:read", "mcp:read", "offline_access"]
    );
    let reader =
        App::registered(&app.world, json!({ "scope": "tasks:read", "grant_types": ["authorization_code"] }));
    assert_eq!(boxes(&owner.get(&reader.consent_url(&[]))), ["tasks:read"]);
    assert_has(&reader.connect(&[]), json!({ "scope": "tasks:read", "refresh_token": null }));
}

#[test]
fn only_what_is_ticked_is_granted() {
    let (app, owner) = setting();
    let answer = |fields: &[_]| sent_back(&owner.post(&app.consent_url(&[]), fields));
    assert_eq!(answer(&[("decision", "deny"), ("scope", "tasks:read")])["error"], "access_denied");
    assert_eq!(answer(&[("decision", "allow"), ("scope", "offline_access")])["error"], "access_denied");
    let allowed = answer(&[("decision", "allow"), ("scope", "tasks:read"), ("scope", "full")]);
    assert_has(&allowed, json!({ "state": "s t&e", "iss": BASE }));
    assert_eq!(app.redeem(allowed["code"].as_str().unwrap(), &[]).json["scope"], "tasks:read");
}

#[test]
fn turning_off_api_access_stops_keys_tokens_and_consent_until_it_is_back() {
    let (app, operator) = setting();
    let (tokens, key) = (app.connect(&[]), app.world.agent("A"));
    let user = operator.get("/oauth2/userinfo").json["sub"].take();
    let switch = |allowed| {
        operator
            .act("/people", &format!("set_api_access?userId={}&allowed={allowed}", user.as_str().unwrap()))
    };
    let reached = || [app.works(&tokens), key.raw_call("list_today", json!({})).status == 200];
    assert_eq!(reached(), [true, true]);
    switch(false);
    assert_eq!((reached(), app.refresh(&tokens, &[]).status), ([false, false], 400));
    assert_eq!(sent_back(&operator.get(&app.consent_url(&[])))["error"], "access_denied");
    switch(true);
    assert_eq!(reached(), [true, true]);
}

#[test]
fn the_console_shows_when_an_app_was_last_used() {
    let (app, owner) = setting();
    app.code(&[]);
    assert!(owner.get("/apps").text.contains("No app is connected"));
    let tokens = app.connect(&[]);
    app.world.pass(30 * MINUTE);
    assert!(owner.get("/apps").text.contains("Last used 30 min ago"));
    app.works(&tokens);
    assert!(owner.get("/apps").text.contains("Last used just now"));
}
