use super::assert_refused;
use crate::support::*;

fn claude() -> App {
    App::registered(&World::new(), json!({}))
}

#[test]
fn a_code_is_bound_to_its_verifier_redirect_client_and_resource() {
    let app = claude();
    let other = App::registered(&app.world, json!({}));
    let code = app.code(&[("resource", &format!("{BASE}/mcp/plan"))]);
    for (change, error) in [
        (("code_verifier", &*VERIFIER.replace('a', "b")), "invalid_grant"),
        (("code_verifier", ""), "invalid_request"),
        (("redirect_uri", "https://claude.ai/other"), "invalid_grant"),
        (("client_id", &other.id), "invalid_grant"),
        (("resource", &format!("{BASE}/mcp")), "invalid_target"),
        (("resource", "https://elsewhere.example/mcp/plan"), "invalid_target"),
        (("grant_type", "password"), "unsupported_grant_type"),
    ] {
        assert_refused(app.redeem(&code, &[change]), 400, error);
    }
    let reply = app.redeem(&code, &[]);
    assert_has(
        &reply.json,
        json!({ "token_type": "Bearer", "expires_in": 3600, "scope": "tasks:read tasks:write offline_access" }),
    );
    assert_eq!(reply.header("cache-control"), "no-store");
}

#[test]
fn a_replayed_code_revokes_what_it_produced() {
    let app = claude();
    let code = app.code(&[]);
    let tokens = app.redeem(&code, &[]).json;
    assert_refused(app.redeem(&code, &[("code_verifier", &"x".repeat(43))]), 400, "invalid_grant");
    assert!(app.works(&tokens), "a replay that is not otherwise valid harms nothing");
    assert_refused(app.redeem(&code, &[]), 400, "invalid_grant");
    assert!(!app.works(&tokens));
    assert_refused(app.refresh(&tokens, &[]), 400, "invalid_grant");
}

#[test]
fn each_secret_expires_and_serves_only_its_own_purpose() {
    let app = claude();
    let (code, tokens) = (app.code(&[]), app.connect(&[]));
    assert!(!app.works(&json!({ "access_token": tokens["refresh_token"] })));
    assert_refused(
        app.refresh(&json!({ "refresh_token": tokens["access_token"] }), &[]),
        400,
        "invalid_grant",
    );
    app.world.pass(5 * MINUTE);
    assert_refused(app.redeem(&code, &[]), 400, "invalid_grant");
    app.world.pass(55 * MINUTE - 1);
    assert!(app.works(&tokens));
    app.world.pass(1);
    assert!(!app.works(&tokens));
    app.world.pass(59 * DAY);
    let renewed = app.refresh(&tokens, &[]).json;
    app.world.pass(60 * DAY);
    assert_refused(app.refresh(&renewed, &[]), 400, "invalid_grant");
}

#[test]
fn a_spent_refresh_token_works_for_a_minute_and_then_ends_the_connection() {
    let app = claude();
    let first = app.connect(&[]);
    let second = app.refresh(&first, &[]).json;
    app.world.pass(MINUTE);
    let twin = app.refresh(&first, &[]).json;
    let third = app.refresh(&second, &[]).json;
    assert!(app.works(&twin) && app.works(&third));
    app.world.pass(1);
    assert_refused(app.refresh(&first, &[]), 400, "invalid_grant");
    assert!(!app.works(&twin) && !app.works(&third));
}

#[test]
fn scope_only_shrinks_and_a_read_token_cannot_write() {
    let app = claude();
    let narrowed = app.refresh(&app.connect(&[]), &[("scope", "tasks:read")]).json;
    let refused = app.client(&narrowed).raw_call("add_task", json!({ "title": "x" }));
    assert_eq!((refused.status, app.world.db.count("tasks")), (403, 0));
    assert!(refused.header("www-authenticate").contains("tasks:write"));
    let refresh = |scope| app.refresh(&app.connect(&[("scope", "tasks:read")]), &[("scope", scope)]);
    assert_eq!(refresh("tasks:read tasks:write mcp:read").json["scope"], "tasks:read offline_access");
    for powerless in ["mcp:read", "offline_access"] {
        assert_refused(refresh(powerless), 400, "invalid_scope");
    }
    assert_eq!(app.connect(&[("scope", "tasks:write")])["scope"], "tasks:read tasks:write offline_access");
}

#[test]
fn a_token_works_only_at_its_audience_which_a_refresh_keeps() {
    let app = claude();
    let reach = |tokens: &Value| {
        ["/mcp", "/mcp/plan"].map(|path| {
            app.client(tokens).post(path, &[], r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#).status
        })
    };
    assert_eq!(reach(&app.connect(&[])), [200, 200]);
    // Codex refreshes without naming the resource.
    let plan = app.refresh(&app.connect(&[("resource", "HTTPS://Daybook.TEST/mcp/plan")]), &[]).json;
    assert_eq!(reach(&plan), [401, 200]);
}

#[test]
fn a_client_can_refresh_and_revoke_only_its_own_tokens() {
    let app = claude();
    let (other, tokens) = (App::registered(&app.world, json!({})), app.connect(&[]));
    let revoke = |app: &App, tokens: &Value, kind: &str| {
        app.post("/oauth2/revoke", &[("token", tokens[kind].as_str().unwrap_or("unknown"))], &[]).status
    };
    assert_refused(other.refresh(&tokens, &[]), 400, "invalid_grant");
    assert_eq!((revoke(&other, &tokens, "refresh_token"), revoke(&app, &tokens, "neither")), (200, 200));
    assert!(app.works(&tokens));
    revoke(&app, &tokens, "access_token");
    let renewed = app.refresh(&tokens, &[]).json;
    assert!(!app.works(&tokens) && app.works(&renewed));
    revoke(&app, &renewed, "refresh_token");
    assert!(!app.works(&renewed));
}

#[test]
fn a_confidential_client_needs_its_secret() {
    let world = World::new();
    let registration = register(&world, json!({ "token_endpoint_auth_method": null })).json;
    assert_has(
        &registration,
        json!({ "token_endpoint_auth_method": "client_secret_basic", "client_secret_expires_at": 0 }),
    );
    let app =
        App { world, id: registration["client_id"].as_str().unwrap().into(), redirect: CALLBACK.into() };
    let code = app.code(&[]);
    for change in [("client_secret", ""), ("client_secret", "wrong"), ("client_id", "nobody")] {
        assert_refused(app.redeem(&code, &[change]), 401, "invalid_client");
    }
    assert_eq!(
        app.redeem(&code, &[("client_secret", registration["client_secret"].as_str().unwrap())]).status,
        200
    );
}

#[test]
fn a_connection_has_limits_of_its_own_which_a_refresh_does_not_reset() {
    let app = App::registered(&World::with(&[("DAYBOOK_CHANGES_PER_MINUTE", "1")]), json!({}));
    let tokens = app.connect(&[]);
    app.client(&tokens).add(json!({}));
    app.client(&app.refresh(&tokens, &[]).json)
        .refused("add_task", json!({ "title": "x" }))
        .is("rate_limited", "");
    assert_eq!(app.client(&app.connect(&[])).history(1)[0]["by"], "agent: Claude");
}

#[test]
fn the_database_holds_no_usable_secret() {
    let app = claude();
    let (browser, stranger) = (Browser::signed_in(&app.world), Browser::new(&app.world));
    let (code, tokens) = (app.code(&[]), app.connect(&[]));
    let invitation =
        between(&browser.post("/people", &[("do", "invite"), ("name", "Guest")]).text, "token=", "<");
    let link = app.world.admin("sign-in-link", json!({})).unwrap();
    let short_code =
        between(&stranger.get(&app.consent_url(&[])).text, r#"class="code">"#, "<").replace('-', "");
    let mut secrets = vec![code, invitation, link, short_code, app.world.owner().token];
    secrets.extend(["access_token", "refresh_token"].map(|name| tokens[name].as_str().unwrap().into()));
    secrets.extend(browser.cookies.take().into_values().chain(stranger.cookies.take().into_values()));
    let stored = format!("{} {:?}", app.world.db.dump(), app.world.log.borrow());
    for secret in secrets {
        assert!(!stored.contains(secret.get(secret.len().saturating_sub(30)..).unwrap()), "{secret}");
    }
}
