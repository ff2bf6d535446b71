//! MCP's transport and its two eras.

use crate::support::*;

const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
const VERSION: &str = "mcp-protocol-version";

pub fn modern(client: &Client, method: &str, mut params: Value, headers: &[(&str, &str)]) -> Reply {
    let name = params["name"].as_str().or(params["uri"].as_str()).unwrap_or_default().to_owned();
    params.as_object_mut().unwrap().entry("_meta").or_insert(json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {},
    }));
    let usual = [(VERSION, "2026-07-28"), ("mcp-method", method), ("mcp-name", &name)];
    client.post(
        "/mcp",
        &[&usual, headers].concat(),
        json!({ "jsonrpc": "2.0", "id": "a", "method": method, "params": params }),
    )
}

fn outcome(reply: Reply) -> (u16, Value) {
    (reply.status, reply.json["error"]["code"].clone())
}

#[test]
fn the_transport_refuses_in_order() {
    let agent = World::new().agent("A");
    let mut headers = vec![
        ("accept", "text/event-stream"),
        ("content-type", "text/plain"),
        ("authorization", "Bearer daybook_wrong"),
        ("origin", "https://evil.example"),
        ("host", "evil.example"),
    ];
    for status in [403, 403, 401, 415, 406, 200] {
        assert_eq!(agent.post("/mcp", &headers, PING).status, status, "{headers:?}");
        headers.pop();
    }
    let get =
        agent.world.request("GET", "/mcp", &[("authorization", &format!("bearer {}", agent.token))], "");
    assert_eq!((get.status, get.header("allow")), (405, "POST, OPTIONS"));
    assert_eq!(agent.post("/mcp", &[], " ".repeat(5 << 20)).status, 413);
    for (accept, status) in
        [("*/*", 200), ("text/html, application/*;q=0.2", 200), ("application/json;q=0, */*", 406)]
    {
        assert_eq!(
            agent
                .post(
                    "/mcp",
                    &[("accept", accept), ("content-type", "Application/JSON; charset=utf-8")],
                    PING
                )
                .status,
            status
        );
    }
    for (path, status) in [("/mcp/plan", 200), ("/mcp/", 404), ("/mcp/mcp", 404), ("/mcpplan", 404)] {
        assert_eq!(agent.post(path, &[], PING).status, status, "{path}");
    }
}

#[test]
fn the_challenge_names_the_endpoints_metadata_and_scopes() {
    let world = World::new();
    let rest = format!(
        r#"resource_metadata="{BASE}/.well-known/oauth-protected-resource/mcp/plan", scope="tasks:read tasks:write""#
    );
    assert_eq!(
        world.request("POST", "/mcp/plan", &[], "").header("www-authenticate"),
        format!("Bearer {rest}")
    );
    let wrong = world.request("POST", "/mcp/plan", &[("authorization", "Bearer x")], "");
    assert_eq!(wrong.header("www-authenticate"), format!(r#"Bearer error="invalid_token", {rest}"#));
}

#[test]
fn only_listed_origins_are_let_in() {
    let world = World::with(&[("DAYBOOK_ALLOWED_ORIGINS", "https://a.example, https://b.example/")]);
    for origin in
        [BASE, "https://claude.ai", "http://localhost:6274", "http://127.0.0.1", "https://b.example"]
    {
        for (method, status) in [("OPTIONS", 204), ("POST", 401)] {
            let reply = world.request(method, "/mcp", &[("origin", origin)], "");
            assert_eq!(
                (reply.status, reply.header("access-control-allow-origin"), reply.header("vary")),
                (status, origin, "Origin")
            );
        }
    }
    for origin in [
        "null",
        "http://claude.ai",
        "https://claude.ai.evil.example",
        "http://localhost.evil.example",
        "http://localhost:1@evil.example",
    ] {
        let reply = world.request("OPTIONS", "/mcp", &[("origin", origin)], "");
        assert_eq!((reply.status, reply.header("access-control-allow-origin")), (403, ""), "{origin}");
    }
}

#[test]
fn malformed_messages_get_their_codes() {
    let agent = World::new().agent("A");
    for (body, status, code, id) in [
        ("", 400, json!(-32700), None),
        (r#"{"jsonrpc":"2.0","id":1,"#, 400, json!(-32700), None),
        ("7", 400, json!(-32600), None),
        (r#"{"id":"x","method":"ping"}"#, 400, json!(-32600), Some(json!("x"))),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, 400, json!(-32600), None),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, 400, json!(-32600), None),
        (r#"{"jsonrpc":"2.0","id":-1,"method":"ping","params":3}"#, 400, json!(-32600), Some(json!(-1))),
        (r#"{"jsonrpc":"2.0","id":0,"method":"nope"}"#, 200, json!(-32601), Some(json!(0))),
        (
            r#"{"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"cursor":"x"}}"#,
            200,
            json!(-32602),
            Some(json!(0)),
        ),
        (r#"{"jsonrpc":"2.0","method":"nope"}"#, 202, json!(null), None),
        (r#"{"jsonrpc":"2.0","id":4,"result":{}}"#, 202, json!(null), None),
    ] {
        let reply = agent.post("/mcp", &[], body);
        assert_eq!(reply.json.get("id"), id.as_ref(), "{body}");
        assert_eq!(outcome(reply), (status, code), "{body}");
    }
}

#[test]
fn a_legacy_client_agrees_a_version_and_gets_plain_results() {
    let agent = World::new().agent("A");
    for (asked, agreed) in
        [("2024-11-05", "2024-11-05"), ("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")]
    {
        let result = agent.rpc("initialize", json!({ "protocolVersion": asked })).json["result"].take();
        assert_has(&result, json!({ "protocolVersion": agreed, "resultType": null }));
        assert!(result["instructions"].as_str().unwrap().len() < 2048);
    }
    assert_eq!(agent.post("/mcp", &[], PING).json["result"], json!({}));
    assert_eq!(agent.post("/mcp", &[(VERSION, "1999-01-01")], PING).status, 400);
    assert_has(
        &agent.rpc("tools/list", json!({})).json["result"],
        json!({ "ttlMs": null, "nextCursor": null }),
    );
}

#[test]
fn a_modern_request_is_validated_in_order() {
    let agent = World::new().agent("A");
    let today = || json!({ "name": "list_today" });
    let future = json!({ "_meta": { "io.modelcontextprotocol/protocolVersion": "2030-01-01", "io.modelcontextprotocol/clientCapabilities": {} } });
    assert_eq!(
        outcome(modern(&agent, "tools/list", json!({ "_meta": {} }), &[("mcp-method", "")])),
        (400, json!(-32602))
    );
    assert_eq!(outcome(modern(&agent, "tools/list", future.clone(), &[])), (400, json!(-32020)));
    assert_eq!(
        outcome(modern(&agent, "tools/list", json!({}), &[("mcp-method", "Tools/List")])),
        (400, json!(-32020))
    );
    assert_eq!(outcome(modern(&agent, "tools/call", today(), &[("mcp-name", "")])), (400, json!(-32020)));
    let unsupported = modern(&agent, "nope", future, &[(VERSION, "2030-01-01")]);
    assert_has(
        &unsupported.json["error"],
        json!({ "code": -32022, "data": { "supported": ["2026-07-28"], "requested": "2030-01-01" } }),
    );
    for method in ["initialize", "ping", "subscriptions/listen"] {
        assert_eq!(outcome(modern(&agent, method, json!({}), &[])), (404, json!(-32601)));
    }
    let call = modern(&agent, "tools/call", today(), &[("mcp-name", "=?base64?bGlzdF90b2RheQ==?=")]);
    assert_has(&call.json["result"], json!({ "resultType": "complete", "ttlMs": null, "isError": null }));
    let list = modern(&agent, "tools/list", json!({}), &[]);
    assert_has(&list.json["result"], json!({ "ttlMs": 300_000, "cacheScope": "private" }));
    assert_eq!(list.json["result"]["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "daybook");
}

#[test]
fn a_batch_is_answered_and_counted_member_by_member() {
    let agent = World::with(&[("DAYBOOK_CHANGES_PER_MINUTE", "1")]).agent("A");
    let add = |id: i64| json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": "add_task", "arguments": { "title": "x" } } });
    let note = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let replies = agent.post("/mcp", &[], json!([add(1), note, add(2), 7])).json;
    assert_eq!(each(&replies, "id"), json!([1, 2, null]));
    assert_eq!(replies[1]["result"]["structuredContent"]["error"]["code"], "rate_limited");
    assert_eq!(agent.post("/mcp", &[], json!([note])).status, 202);
    for (batch, version) in [
        (json!([]), ""),
        (json!(vec![add(1); 41]), ""),
        (json!([{ "jsonrpc": "2.0", "id": 1, "method": "initialize" }]), ""),
        (json!([add(1)]), "2025-06-18"),
    ] {
        assert_eq!(outcome(agent.post("/mcp", &[(VERSION, version)], batch)), (400, json!(-32600)));
    }
}

#[test]
fn the_text_block_holds_the_unwrapped_result() {
    let agent = World::new().agent("A");
    let forms = |tool: &str, arguments: Value| {
        let mut result = agent.raw_call(tool, arguments).json["result"].take();
        let text: Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        (text, result["structuredContent"].take())
    };
    assert_eq!(forms("set_now", json!({ "taskId": null })), (json!(null), json!({ "result": null })));
    assert_eq!(forms("list_trash", json!({})), (json!([]), json!({ "result": [] })));
    let page = json!({ "result": [], "total": 0, "nextCursor": null });
    assert_eq!(forms("list_all", json!({})), (json!([]), page.clone()));
    assert_eq!(forms("list_all", json!({ "limit": 1 })), (page.clone(), page));
    let preview = json!({ "result": null, "dryRun": true });
    assert_eq!(forms("set_now", json!({ "taskId": null, "dryRun": true })), (preview.clone(), preview));
}
