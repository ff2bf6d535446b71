//! Resources, prompts and completions.

use daybook::calls::catalogue;

use crate::examples::furnished;
use crate::mcp::modern;
use crate::support::*;

fn read(client: &Client, uri: &str) -> Reply {
    client.rpc("resources/read", json!({ "uri": uri }))
}

fn text(reply: Reply) -> String {
    reply.json["result"]["contents"][0]["text"].as_str().unwrap_or_else(|| panic!("{}", reply.text)).into()
}

#[test]
fn a_resource_is_its_tools_result() {
    let owner = furnished();
    for (path, tool, arguments) in [
        ("today", "list_today", json!({})),
        ("projects", "list_projects", json!({})),
        ("activity", "list_events", json!({})),
        (
            "activity?since=2027-03-10T13%3A00%3A00.002+01:00",
            "list_events",
            json!({ "since": "2027-03-10T12:00:00.002Z" }),
        ),
        ("tasks/1", "get_task", json!({ "taskId": "#1" })),
    ] {
        assert_eq!(text(read(&owner, &format!("daybook://{path}"))), owner.ok(tool, arguments).to_string());
    }
    for uri in
        ["daybook://tasks/99", "daybook://tasks/x", "daybook://activity?since=x", "daybook://nope", "today"]
    {
        let modern = modern(&owner, "resources/read", json!({ "uri": uri }), &[]);
        assert_has(&modern.json["error"], json!({ "code": -32602, "data": { "uri": uri } }));
        assert_has(&read(&owner, uri).json["error"], json!({ "code": -32002, "data": { "uri": uri } }));
    }
    let kept = |uri: &str| {
        modern(&owner, "resources/read", json!({ "uri": uri }), &[]).json["result"]["ttlMs"].take()
    };
    assert_eq!([kept("daybook://today"), kept("daybook://guide")], [0, 300_000]);
}

#[test]
fn the_guides_and_prompts_name_only_tools_that_exist() {
    let owner = furnished();
    let listed = |method: &str, list: &str, field| {
        each(&owner.rpc(method, json!({})).json["result"][list], field).as_array().unwrap().clone()
    };
    let (uris, prompts) =
        (listed("resources/list", "resources", "uri"), listed("prompts/list", "prompts", "name"));
    assert_eq!(
        (uris.len(), prompts.len(), listed("resources/templates/list", "resourceTemplates", "name").len()),
        (7, 4, 2)
    );
    let guides = uris.iter().map(|uri| text(read(&owner, uri.as_str().unwrap())));
    let requests = prompts.iter().map(|name| {
        owner.rpc("prompts/get", json!({ "name": name })).json["result"]["messages"][0]["content"]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    for words in guides.chain(requests) {
        let names = words
            .split(|letter: char| !letter.is_ascii_lowercase() && letter != '_')
            .filter(|word| word.contains('_'));
        for name in
            names.filter(|name| !["rate_limited", "agents_paused", "approval_required"].contains(name))
        {
            assert!(catalogue::find(name).is_some(), "{name}");
        }
    }
}

#[test]
fn a_prompt_carries_its_data_and_refuses_an_unknown_argument() {
    let owner = furnished();
    owner.add(json!({ "title": "Late", "dueDate": "2020-01-01" }));
    let get = |name: &str, arguments: Value| {
        owner.rpc("prompts/get", json!({ "name": name, "arguments": arguments })).json
    };
    let contents = |name, arguments| each(&get(name, arguments)["result"]["messages"], "content");
    let day = contents("plan_day", json!({ "focus": "the garden" }));
    assert!(day[0]["text"].as_str().unwrap().contains("the garden"));
    assert_eq!(day[1]["resource"]["uri"], "daybook://today");
    assert_eq!(
        contents("triage_overdue", json!({}))[1]["text"],
        owner.ok("list_all", json!({ "overdue": true }))["result"].to_string()
    );
    assert_eq!(contents("weekly_review", json!({})).as_array().unwrap().len(), 1);
    for (name, arguments) in
        [("nope", json!({})), ("plan_health", json!({ "focus": "x" })), ("plan_day", json!({ "focus": 1 }))]
    {
        assert_eq!(get(name, arguments)["error"]["code"], -32602);
    }
}

#[test]
fn the_accounts_data_is_counted_and_scoped_and_the_guides_are_free() {
    let world = World::with(&[("DAYBOOK_READS_PER_MINUTE", "1")]);
    let (agent, books) = (world.agent("A"), world.key(json!({ "name": "B", "areas": ["books"] })));
    let review = |client: &Client| client.rpc("prompts/get", json!({ "name": "weekly_review" }));
    assert_eq!(review(&agent).status, 200);
    for reply in [review(&agent), read(&agent, "daybook://today")] {
        assert_eq!((reply.status, reply.header("retry-after")), (429, "60"));
        assert_has(&reply.json["error"], json!({ "code": 429, "data": { "retryAfterMs": 60_000 } }));
    }
    assert_eq!(read(&agent, "daybook://guide").status, 200);
    assert_eq!(
        [review(&books), read(&books, "daybook://today"), read(&books, "daybook://guide")]
            .map(|reply| reply.status),
        [403; 3]
    );
}

#[test]
fn arguments_are_completed_from_the_plan() {
    let owner = furnished();
    for _ in 0..110 {
        owner.add(json!({}));
    }
    let complete = |target: Value, name: &str, value: &str| {
        owner
            .rpc(
                "completion/complete",
                json!({ "ref": target, "argument": { "name": name, "value": value } }),
            )
            .json["result"]["completion"]
            .take()
    };
    let template = |uri: &str| json!({ "type": "ref/resource", "uri": uri });
    let numbers = |typed| complete(template("daybook://tasks/{ref}"), "ref", typed);
    assert_eq!(
        numbers("11"),
        json!({ "values": ["11", "110", "111", "112", "113", "114"], "hasMore": false })
    );
    assert_eq!(
        [&numbers("")["values"][0], &numbers("")["hasMore"], &numbers("x")["values"]],
        [&json!("114"), &json!(true), &json!([])]
    );
    assert_eq!(
        complete(json!({ "type": "ref/prompt", "name": "plan_day" }), "focus", "hO")["values"],
        json!(["Home"])
    );
    assert_eq!(
        complete(template("daybook://activity{?since}"), "since", "2027-03-1")["values"],
        json!(["2027-03-10T00:00:00.000Z"])
    );
    assert_eq!(complete(template("daybook://nope"), "x", ""), Value::Null);
}
