//! Discovery, registration and metadata documents, with requests shaped as real clients send them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use daybook::access::oauth::documents::check_id;

use super::assert_refused;
use crate::support::*;

const DOCUMENT: &str = "https://app.example.com/client.json";

fn publish(world: &World, status: u16, cache_control: &str, changes: Value) {
    let mut document =
        json!({ "client_id": DOCUMENT, "client_name": "Documented", "redirect_uris": [CALLBACK] });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let response = http::Response::builder().status(status).header("cache-control", cache_control);
    world.outside.borrow_mut().insert(DOCUMENT.into(), response.body(document.to_string().into()).unwrap());
}

fn documented() -> App {
    App { world: World::new(), id: DOCUMENT.into(), redirect: CALLBACK.into() }
}

#[test]
fn each_endpoint_is_described_by_its_full_url_for_gemini() {
    let world = World::new();
    for (suffix, resource, scopes) in [("", "/mcp", 4), ("/mcp", "/mcp", 4), ("/mcp/plan", "/mcp/plan", 2)] {
        let reply = world.request("GET", &format!("/.well-known/oauth-protected-resource{suffix}"), &[], "");
        assert_has(
            &reply.json,
            json!({ "resource": format!("{BASE}{resource}"), "authorization_servers": [BASE] }),
        );
        assert_eq!(
            (
                reply.json["scopes_supported"].as_array().unwrap().len(),
                reply.header("access-control-allow-origin")
            ),
            (scopes, "*")
        );
    }
    assert_eq!(world.request("GET", "/.well-known/openid-configuration", &[], "").status, 404);
}

#[test]
fn the_operator_can_stop_offering_documents_when_claudes_cannot_be_fetched() {
    for (setting, offered) in [("", true), ("off", false)] {
        let reply = World::with(&[("DAYBOOK_CLIENT_DOCUMENTS", setting)]).request(
            "GET",
            "/.well-known/oauth-authorization-server",
            &[],
            "",
        );
        assert_has(&reply.json, json!({ "issuer": BASE, "client_id_metadata_document_supported": offered }));
    }
}

#[test]
fn cursor_registers_and_authorizes_with_its_own_scheme() {
    let uris = [
        "cursor://anysphere.cursor-mcp/oauth/callback",
        "https://www.cursor.com/agents/mcp/oauth/callback",
        "http://localhost:8787/callback",
    ];
    let cursor = App::registered(&World::new(), json!({ "client_name": "Cursor", "redirect_uris": uris }));
    let page = Browser::signed_in(&cursor.world).get(&cursor.consent_url(&[]));
    assert!(page.text.contains("cursor://anysphere.cursor-mcp") && page.text.contains("not a website"));
    assert!(cursor.works(&cursor.connect(&[])));
}

#[test]
fn claude_code_returns_to_any_port_of_localhost() {
    let mut app = App::registered(
        &World::new(),
        json!({ "redirect_uris": ["http://localhost/callback", "http://[::1]:1/cb"] }),
    );
    for redirect in ["http://localhost:53682/callback", "http://[::1]:9/cb"] {
        app.redirect = redirect.into();
        assert!(app.works(&app.connect(&[])));
    }
    for redirect in [
        "http://localhost:53682/other",
        "http://127.0.0.1/callback",
        "http://localhost.evil.example/callback",
    ] {
        assert_eq!(Browser::new(&app.world).get(&app.consent_url(&[("redirect_uri", redirect)])).status, 400);
    }
}

#[test]
fn vs_codes_extra_grant_is_dropped_and_empty_fields_are_left_out() {
    let grants = ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"];
    let answer = register(
        &World::new(),
        json!({ "grant_types": grants, "logo_uri": "", "scope": "", "application_type": "native" }),
    )
    .json;
    assert_eq!(answer["grant_types"], json!(["authorization_code", "refresh_token"]));
    assert!(answer.as_object().unwrap().values().all(|value| !value.is_null() && value != ""), "{answer}");
}

#[test]
fn mcp_remotes_registration_never_lapses_and_stores_nothing() {
    let world = World::new();
    let before = world.db.dump();
    let app = App::registered(&world, json!({ "redirect_uris": ["http://localhost:3334/oauth/callback"] }));
    assert_eq!(before, world.db.dump());
    world.pass(400 * DAY);
    assert!(app.works(&app.connect(&[])));
}

#[test]
fn a_dangerous_redirect_is_refused_even_inside_a_handmade_id() {
    let world = World::new();
    for uri in [
        "javascript:alert(1)",
        "JavaScript://%0Aalert(1)",
        "data:text/html,x",
        "file:///x",
        "http://example.com/cb",
        "https://a.example/#x",
        "https://a@b.example/",
        "/cb",
    ] {
        assert_refused(
            register(&world, json!({ "redirect_uris": [CALLBACK, uri] })),
            400,
            "invalid_redirect_uri",
        );
        let id = format!(
            "client_{}",
            URL_SAFE_NO_PAD.encode(json!(["x", [uri], null, false, false, ""]).to_string())
        );
        let app = App { world: world.clone(), id, redirect: uri.into() };
        assert_eq!(Browser::new(&world).get(&app.consent_url(&[])).status, 400);
    }
    for metadata in [
        json!({ "grant_types": ["client_credentials"] }),
        json!({ "token_endpoint_auth_method": "private_key_jwt" }),
        json!({ "client_name": 7 }),
    ] {
        assert_refused(register(&world, metadata), 400, "invalid_client_metadata");
    }
}

#[test]
fn claudes_and_chatgpts_documents_are_accepted() {
    for changes in [
        json!({ "grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:jwt-bearer"], "token_endpoint_auth_method": "none" }),
        json!({ "token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"] }),
    ] {
        let app = documented();
        publish(&app.world, 200, "", changes);
        assert!(app.works(&app.connect(&[])));
    }
}

#[test]
fn a_bad_document_gets_a_page_and_a_good_one_is_kept_as_its_headers_say() {
    let app = documented();
    let visit = || Browser::new(&app.world).get(&app.consent_url(&[])).status;
    for (status, changes) in [
        (302, json!({})),
        (200, json!({ "client_id": "https://other.example.com/client.json" })),
        (200, json!({ "client_secret": "shared" })),
        (200, json!({ "token_endpoint_auth_method": "private_key_jwt" })),
    ] {
        publish(&app.world, status, "max-age=600", changes);
        assert_eq!(visit(), 400);
    }
    for (cache_control, fetches) in [("no-store", 3), ("public, max-age=600", 2)] {
        publish(&app.world, 200, cache_control, json!({}));
        app.world.fetched.take();
        for wait in [0, 599_000, 1000] {
            app.world.pass(wait);
            assert_eq!(visit(), 200);
        }
        assert_eq!(app.world.fetched.borrow().len(), fetches);
    }
}

#[test]
fn only_a_public_https_address_can_name_a_document() {
    for id in [DOCUMENT, "https://8.8.8.8/c", "https://[2606:4700::1]/c"] {
        assert_eq!(check_id(id), Ok(()), "{id}");
    }
    let hosts = "localhost intranet a.local a.internal. a.home.arpa 127.0.0.1 2130706433 10.0.0.1 172.16.0.1 192.168.0.1 169.254.169.254 \
                 100.64.0.1 0.0.0.0 224.0.0.1 [::1] [::ffff:7f00:1] [fd00::1] [fe80::1] [2002:a00:1::] [64:ff9b::a00:1] me@example.com";
    let shapes = [
        "http://example.com/c",
        "https://example.com/",
        "https://example.com/a/../c",
        "https://example.com/c#x",
    ];
    for id in hosts.split(' ').map(|host| format!("https://{host}/c")).chain(shapes.map(Into::into)) {
        assert!(check_id(&id).is_err(), "{id}");
    }
}

#[test]
fn an_address_that_floods_is_limited_and_others_are_not() {
    let world = World::new();
    let from =
        |address: &str| world.request("POST", "/oauth2/mcp/token", &[("cf-connecting-ip", address)], "");
    for host in 0..300 {
        assert_eq!(from(&format!("2001:db8::{host:x}")).status, 400);
    }
    let refused = from("2001:db8::ffff");
    assert_eq!((refused.status, refused.header("retry-after")), (429, "60"));
    assert_eq!(from("2001:db8:0:1::1").status, 400);
}
