//! The REST door.

use std::fs;

use daybook::calls::{catalogue, schemas};

use crate::examples::{example, furnished, served};
use crate::support::*;

const NONE: Value = Value::Null;

fn problem(reply: Reply) -> (u16, String) {
    assert_eq!(
        (reply.header("content-type"), &reply.json["status"]),
        ("application/problem+json", &json!(reply.status))
    );
    let code = reply.json["code"].as_str().unwrap();
    assert_eq!(reply.json["type"], format!("urn:daybook:problem:{code}"));
    (reply.status, code.into())
}

#[test]
fn every_tool_has_a_route_that_gives_what_mcp_gives() {
    let document: Value = serde_json::from_str(&fs::read_to_string("schemas/openapi.json").unwrap()).unwrap();
    for name in served().map(|tool| tool.about.name) {
        let routes =
            document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
                methods.as_object().unwrap().iter().map(move |route| (path, route))
            });
        let (path, (method, _)) =
            routes.into_iter().find(|(_, (_, operation))| operation["x-mcp-tool"] == name).expect(name);
        // Two worlds with the same seed make the same ids.
        let (by_rest, by_mcp) = (furnished(), furnished());
        let text = |value: &Value| value.as_str().unwrap().trim_start_matches('#').to_owned();
        let mut arguments = example(&by_rest, name).as_object().unwrap().clone();
        let mut path = path.clone();
        arguments.retain(|name, value| {
            let is_in_path = path.contains(&format!("{{{name}}}"));
            path = if is_in_path { path.replace(&format!("{{{name}}}"), &text(value)) } else { path.clone() };
            !is_in_path
        });
        let answer = match method.as_str() {
            "get" | "delete" => {
                let query: Vec<_> =
                    arguments.iter().map(|(name, value)| (name.as_str(), value.as_str().unwrap())).collect();
                by_rest.api(&method.to_uppercase(), &format!("{path}?{}", encode(&query)), NONE)
            }
            _ => by_rest.api(&method.to_uppercase(), &path, arguments.into()),
        };
        assert_eq!(answer, by_mcp.ok(name, example(&by_mcp, name)), "{name}");
    }
}

#[test]
fn only_the_lists_of_tasks_take_lists_in_their_query() {
    let reads = catalogue::tools().filter(|tool| tool.is_read_only() && !tool.about.is_of_books());
    let takes_list = |tool: &&_| {
        schemas::input(tool)["properties"].as_object().unwrap().values().any(|field| field["type"] == "array")
    };
    assert_eq!(reads.filter(takes_list).map(|tool| tool.about.name).collect::<Vec<_>>(), ["list_all"]);
    let owner = World::new().owner();
    owner.add(json!({ "labels": ["a", "b"] }));
    owner.add(json!({ "labels": ["a,b", "c"], "status": "doing" }));
    for (query, found) in [
        ("labels=a,b", json!([1])),
        ("labels=a,b&labels=c", json!([2])),
        ("status=todo,doing&includeDone=false", json!([1, 2])),
    ] {
        assert_eq!(each(&owner.api("GET", &format!("tasks?{query}"), NONE)["result"], "ref"), found);
    }
    let next = between(
        owner.rest("GET", "tasks?limit=1&status=todo&status=doing", NONE, &[]).header("link"),
        &format!("<{BASE}"),
        ">; rel=\"next\"",
    );
    let last = owner.rest("GET", &next, NONE, &[]);
    assert_eq!((each(&last.json["result"], "ref"), last.header("link")), (json!([2]), ""));
}

#[test]
fn a_task_is_created_once_and_changed_only_from_the_version_that_was_read() {
    let owner = World::new().owner();
    let (key, task) = ([("idempotency-key", "7")], json!({ "title": "New" }));
    let preview = owner.rest("POST", "tasks?dryRun=true", task.clone(), &key);
    assert_eq!((preview.status, preview.header("location"), owner.world.db.count("tasks")), (200, "", 0));
    let [first, again] = [(); 2].map(|()| owner.rest("POST", "tasks", task.clone(), &key));
    assert_eq!(
        (first.status, first.header("location"), &first.json),
        (201, &*format!("{BASE}/api/v1/tasks/1"), &again.json)
    );
    assert_eq!(
        problem(owner.rest("POST", "tasks", with(&task, json!({ "clientId": "other" })), &key)).0,
        422
    );

    let tag = first.header("etag");
    assert_eq!(owner.rest("GET", "tasks/1", NONE, &[("if-none-match", &format!("W/{tag}"))]).status, 304);
    let edit = |title: &str, tag: &str| {
        let headers =
            [("if-match", tag), ("idempotency-key", title), ("content-type", "application/merge-patch+json")];
        owner.rest("PATCH", "tasks/1", json!({ "title": title }), &headers).status
    };
    assert_eq!(
        [edit("A", tag), edit("A", tag), edit("B", tag), edit("B", "nonsense"), edit("C", "*")],
        [200, 200, 412, 412, 200]
    );
    assert_eq!(owner.rest("GET", "tasks/1", NONE, &[("if-none-match", tag)]).json["task"]["title"], "C");
    owner.api("POST", "tasks/1/now", NONE);
    assert_eq!(
        (owner.api("DELETE", "now", NONE), &owner.task(1)["isNow"]),
        (json!({ "result": null }), &json!(false))
    );
}

#[test]
fn each_refusal_is_a_problem_with_its_status_and_the_limits() {
    let world = World::with(&[("DAYBOOK_CHANGES_PER_MINUTE", "3")]);
    let (owner, agent, reader) =
        (world.owner(), world.agent("A"), world.key(json!({ "name": "R", "scope": "read" })));
    let task = || json!({ "title": "x" });
    owner.rule(&agent, "add_task", "ask");
    let held = agent.rest("POST", "tasks", task(), &[]);
    assert!(held.json["approvalId"].is_string());
    for (reply, status, code) in [
        (held, 403, "approval_required"),
        (owner.rest("POST", "tasks", json!([]), &[]), 400, "invalid_argument"),
        (
            owner.rest("POST", "tasks", task(), &[("content-type", "text/plain")]),
            415,
            "unsupported_media_type",
        ),
        (owner.rest("POST", "tasks", json!({ "note": "x".repeat(300_000) }), &[]), 413, "payload_too_large"),
        (owner.rest("PUT", "tasks", task(), &[]), 405, "method_not_allowed"),
        (owner.rest("GET", "nope", NONE, &[]), 404, "not_found"),
        (owner.rest("GET", "tasks/9", NONE, &[]), 404, "not_found"),
        (owner.rest("GET", "tasks?limit=0", NONE, &[]), 422, "invalid_argument"),
        (owner.rest("GET", "tasks?limit=1&limit=2", NONE, &[]), 422, "invalid_argument"),
        (reader.rest("POST", "tasks", task(), &[]), 403, "insufficient_scope"),
        (agent.rest("GET", "keys", NONE, &[]), 403, "insufficient_scope"),
        (agent.rest("POST", "agents/pause", json!({ "paused": false }), &[]), 403, "forbidden"),
    ] {
        assert!(!reply.header("x-ratelimit-remaining").is_empty(), "{code}");
        assert_eq!(problem(reply), (status, code.into()));
    }
    owner.add(json!({}));
    let [last, refused] = [(); 2].map(|()| owner.rest("POST", "tasks", task(), &[]));
    let reset = (world.now.get() + MINUTE).unsigned_abs().div_ceil(1000).to_string();
    assert_eq!(["limit", "remaining"].map(|name| last.header(&format!("x-ratelimit-{name}"))), ["3", "0"]);
    assert!(last.header("x-ratelimit-reset") <= &*reset && !refused.header("retry-after").is_empty());
    assert_eq!(problem(refused), (429, "rate_limited".into()));
}

#[test]
fn only_a_key_gets_in_and_a_session_only_to_the_grants() {
    let world = World::new();
    let (app, owner, browser) =
        (App::registered(&world, json!({})), world.owner(), Browser::signed_in(&world));
    let tokens = app.connect(&[]);
    assert_eq!(problem(app.client(&tokens).rest("GET", "today", NONE, &[])), (401, "unauthenticated".into()));
    assert_eq!(
        [browser.get("/api/v1/today").status, Browser::new(&world).get("/api/v1/openapi.json").status],
        [401, 200]
    );
    let grants = browser.get("/api/v1/oauth/grants").json;
    assert_eq!(
        (each(&grants["grants"], "name"), &grants),
        (json!(["Claude"]), &owner.api("GET", "oauth/grants", NONE))
    );
    owner.api("DELETE", &format!("oauth/grants/{}", grants["grants"][0]["id"].as_str().unwrap()), NONE);
    assert!(!app.works(&tokens));
}

#[test]
fn a_key_made_by_a_key_is_bound_by_its_parent() {
    let world = World::new();
    let (owner, parent) = (world.owner(), world.key(json!({ "name": "Parent", "scope": "full" })));
    let made = parent.api("POST", "keys", json!({ "name": "Child", "scope": "write" }));
    let child = Client { world: world.clone(), token: made["key"].as_str().unwrap().into() };
    assert_eq!(parent.rest("POST", "keys", json!({ "name": "x", "kind": "cli" }), &[]).status, 403);
    owner.rule(&parent, "add_task", "deny");
    child.refused("add_task", json!({ "title": "x" })).is("forbidden", "policy");
    assert_eq!(parent.rest("POST", "import", json!({ "content": "TYPE,CONTENT\ntask,x" }), &[]).status, 403);
    owner.ok("pause_agents", json!({ "paused": true }));
    assert_eq!(problem(parent.rest("POST", "/calendar/feed", NONE, &[])).1, "agents_paused");
    owner.api("DELETE", &format!("keys/{}", made["createdWith"].as_str().unwrap()), NONE);
    assert_eq!(child.rest("GET", "today", NONE, &[]).status, 401);

    let books = world.key(json!({ "name": "Books", "kind": "cli", "areas": ["books"] }));
    assert_eq!(
        ["webhooks", "/calendar/feed"].map(|path| books.rest("GET", path, NONE, &[]).status),
        [403; 2]
    );
}

#[test]
fn a_dry_run_saves_nothing_wherever_it_is_asked_for() {
    let owner = World::new().owner();
    let before = owner.add(json!({}));
    for (path, body) in [
        ("tasks/1", json!({ "dryRun": true })),
        ("tasks/1?dryRun", Value::Null),
        ("tasks/1?dryRun=", Value::Null),
    ] {
        assert_eq!(owner.api("DELETE", path, body)["dryRun"], true);
    }
    assert_has(&owner.task(1), json!({ "updatedAt": before["updatedAt"], "deletedAt": null }));
}
