//! API keys: what each reaches, and when it stops.

use crate::support::*;

pub fn id_of(world: &World, name: &str) -> Value {
    let keys: Vec<Value> = serde_json::from_str(&world.admin("keys", json!({})).unwrap()).unwrap();
    keys.iter().find(|key| key["name"] == name).unwrap()["id"].clone()
}

#[test]
fn a_key_is_random_and_never_stored() {
    let agent = World::new().agent("A");
    let secret = agent.token.strip_prefix("daybook_").unwrap();
    assert_eq!(secret.len(), 43);
    assert!(!agent.world.db.dump().contains(secret));
}

#[test]
fn a_revoked_key_fails_on_its_very_next_request_of_any_kind() {
    let requests: [fn(&Client) -> Reply; 8] = [
        |agent| agent.raw_call("add_task", json!({ "title": "x" })),
        |agent| agent.raw_call("add_task", json!({ "title": "x", "dryRun": true })),
        |agent| agent.raw_call("add_task", json!({})),
        |agent| agent.raw_call("list_today", json!({})),
        |agent| agent.raw_call("no_such_tool", json!({})),
        |agent| agent.rpc("tools/list", json!({})),
        |agent| agent.post("/mcp", &[], "{"),
        |agent| agent.post("/mcp", &[], r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#),
    ];
    for request in requests {
        let agent = World::new().agent("A");
        agent.add(json!({}));
        agent.world.admin("revoke-key", json!({ "keyId": id_of(&agent.world, "A") })).unwrap();
        assert_eq!(request(&agent).status, 401);
        assert_eq!(agent.world.db.count("tasks"), 1);
    }
}

#[test]
fn a_key_stops_when_it_expires() {
    let world = World::new();
    let agent = world.key(json!({ "name": "A", "expiresAt": world.now.get() + HOUR }));
    world.pass(HOUR - 1);
    agent.ok("list_today", json!({}));
    world.pass(1);
    assert_eq!(agent.raw_call("list_today", json!({})).status, 401);
    let past = world.admin("key", json!({ "name": "B", "expiresAt": world.now.get() }));
    assert_eq!(past.unwrap_err().message, "`expiresAt` must be in the future.");
}

#[test]
fn a_key_for_the_books_does_not_reach_the_plan() {
    let books = World::new().key(json!({ "name": "B", "areas": ["books"] }));
    let listed = each(&books.rpc("tools/list", json!({})).json["result"]["tools"], "name");
    assert!(listed.as_array().unwrap().contains(&"search".into()) && !listed.to_string().contains("task"));
    books.world.owner().add(json!({ "title": "Private" }));
    assert_eq!(books.ok("search", json!({ "query": "private" }))["results"], json!([]));
    books.refused("fetch", json!({ "id": "#1" })).is("not_found", "");
    let reply = books.raw_call("list_today", json!({}));
    assert_eq!(reply.status, 403);
    assert!(reply.header("www-authenticate").starts_with(r#"Bearer error="insufficient_scope""#));
}

#[test]
fn no_key_is_managed_over_mcp() {
    let owner = World::new().owner();
    assert_eq!(owner.raw_call("create_key", json!({ "name": "x" })).json["error"]["code"], -32602);
}

#[test]
fn the_operator_can_reset_a_limit() {
    let agent = World::with(&[("DAYBOOK_CHANGES_PER_MINUTE", "1")]).agent("A");
    agent.add(json!({}));
    agent.refused("add_task", json!({ "title": "x" })).is("rate_limited", "");
    agent.world.admin("reset-limit", json!({ "keyId": id_of(&agent.world, "A") })).unwrap();
    agent.add(json!({}));
}
