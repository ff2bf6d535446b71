//! What must hold of every tool. A new tool is covered by being given an example.

use std::fs;

use daybook::calls::schemas;
use daybook::kernel::tool::Tool;

use crate::examples::{example, example_with, furnished, served};
use crate::support::*;

#[test]
fn generated_files_are_current() {
    let files = daybook::generated_files();
    for (path, content) in &files {
        assert!(fs::read_to_string(path).ok().as_ref() == Some(content), "{path} is stale: npm run schemas");
    }
    let wanted = files.iter().filter(|(path, _)| path.starts_with("schemas/")).count();
    assert_eq!(fs::read_dir("schemas").unwrap().count(), wanted, "schemas/ has a leftover: npm run schemas");
}

pub fn assert_suits_every_client(tool: &Tool, example: &Value) {
    fn check(schema: &Value, tool: &str) {
        assert!(schema.get("$ref").is_none() && schema.get("$schema").is_none(), "{tool}: {schema}");
        assert!(schema["type"].is_string() != schema["anyOf"].is_array(), "{tool} needs one type: {schema}");
        assert!(
            schema["type"] != "integer" && (schema["type"] == "array") == schema["items"].is_object(),
            "{tool}"
        );
        assert_eq!(schema["properties"].is_object(), schema["additionalProperties"] == false, "{tool}");
        let fields = schema["properties"].as_object().into_iter().flat_map(|fields| fields.values());
        let options = schema["anyOf"].as_array().into_iter().flatten();
        fields.chain(options).chain(schema.get("items")).for_each(|inner| check(inner, tool));
    }
    let (name, definition) = (tool.about.name, schemas::definition(tool));
    assert!(name.len() <= 40 && name.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '_')));
    assert!((10..2048).contains(&tool.about.description.len()), "{name}");
    assert_eq!(
        (&definition["inputSchema"]["type"], &definition["outputSchema"]["type"]),
        (&json!("object"), &json!("object"))
    );
    check(&definition["inputSchema"], name);
    assert!(jsonschema::is_valid(&definition["inputSchema"], example), "{name} needs an example");
}

#[test]
fn definitions_suit_every_client() {
    let owner = furnished();
    served().for_each(|tool| assert_suits_every_client(tool, &example(&owner, tool.about.name)));
}

#[test]
fn only_additive_tools_say_they_are_not_idempotent() {
    let additive: Vec<_> =
        served().filter(|tool| !tool.about.idempotent).map(|tool| tool.about.name).collect();
    assert_eq!(additive, ["add_task", "add_project", "claim_next", "add_comment", "apply_changes"]);
}

#[test]
fn a_read_saves_nothing_and_takes_one_round_trip() {
    let owner = furnished();
    let before = owner.world.db.dump();
    for tool in served().filter(|tool| tool.is_read_only()) {
        owner.ok(tool.about.name, example(&owner, tool.about.name));
        assert_has(
            owner.world.log.borrow().last().unwrap(),
            json!({ "call": tool.about.name, "roundTrips": 1 }),
        );
    }
    assert_eq!(before, owner.world.db.dump());
}

#[test]
fn a_change_can_be_previewed_and_takes_two_round_trips_at_most() {
    for name in served().filter(|tool| !tool.is_read_only()).map(|tool| tool.about.name) {
        let owner = furnished();
        let before = owner.world.db.dump();
        assert_eq!(owner.ok(name, example_with(&owner, name, "dryRun", true))["dryRun"], true, "{name}");
        assert!(before == owner.world.db.dump(), "a dry run of {name} saved something");
        owner.world.db.round_trips.take();
        owner.ok(name, example(&owner, name));
        assert!(owner.world.db.round_trips.get() <= 2, "{name}");
        assert!(before != owner.world.db.dump(), "the example of {name} changes nothing");
    }
}

#[test]
fn a_repeated_client_id_applies_nothing() {
    for name in served().filter(|tool| tool.takes_client_id()).map(|tool| tool.about.name) {
        let owner = furnished();
        let arguments = example_with(&owner, name, "clientId", "once");
        let first = owner.ok(name, arguments.clone());
        let saved = owner.world.db.dump();
        match owner.call(name, arguments) {
            Ok(again) => assert_eq!(again, first, "{name}"),
            Err(gone) => assert_eq!((name, gone.code.as_str()), ("delete_project", "not_found")),
        }
        assert!(saved == owner.world.db.dump(), "{name} was applied twice");
    }
}

#[test]
fn scope_and_ownership_bind_every_tool() {
    let owner = furnished();
    let world = &owner.world;
    let (reader, agent) =
        (world.key(json!({ "name": "R", "kind": "cli", "scope": "read" })), world.agent("A"));
    let listed = |client: &Client| each(&client.rpc("tools/list", json!({})).json["result"]["tools"], "name");
    let (for_reader, for_agent, before) = (listed(&reader), listed(&agent), world.db.dump());
    for tool in served() {
        let name = tool.about.name;
        assert_eq!(
            reader.raw_call(name, example(&owner, name)).status,
            if tool.is_read_only() { 200 } else { 403 }
        );
        assert_eq!(for_reader.as_array().unwrap().contains(&name.into()), tool.is_read_only(), "{name}");
        assert_eq!(for_agent.as_array().unwrap().contains(&name.into()), !tool.about.owner_only, "{name}");
        if tool.about.owner_only {
            agent.refused(name, example(&owner, name)).is("forbidden", "owner");
        }
    }
    assert_eq!(before, world.db.dump());
}

#[test]
fn another_account_sees_and_reaches_nothing() {
    let owner = furnished();
    let stranger = owner.world.stranger();
    let (task, plan) = (owner.task(1), owner.ok("list_all", json!({})));
    for name in served().map(|tool| tool.about.name) {
        let arguments = serde_json::from_str(
            &example(&owner, name).to_string().replace("#1", task["id"].as_str().unwrap()),
        );
        if let Ok(result) = stranger.call(name, arguments.unwrap()) {
            assert!(
                !["Water plants", "Old idea", "Home"].iter().any(|text| result.to_string().contains(text)),
                "{name}"
            );
        }
    }
    assert_eq!(owner.ok("list_all", json!({})), plan);
}

pub fn odd_values() -> Vec<Value> {
    vec![
        json!(null),
        json!(true),
        json!(-1),
        json!(0.5),
        json!(1e300),
        json!(u64::MAX),
        json!(" "),
        json!("\0"),
        json!("'; DROP TABLE tasks; --"),
        json!("é".repeat(30_000)),
        json!([]),
        json!([[null]]),
        json!({}),
        json!({ "a": {} }),
    ]
}

#[test]
fn any_value_in_any_argument_is_taken_or_briefly_refused() {
    let odd = odd_values();
    for tool in served() {
        let (name, owner) = (tool.about.name, furnished());
        let definition = schemas::definition(tool);
        for argument in definition["inputSchema"]["properties"].as_object().unwrap().keys() {
            for value in &odd {
                let Err(refusal) = owner.call(name, example_with(&owner, name, argument, value.clone()))
                else {
                    continue;
                };
                assert!(
                    refusal.code != "internal" && refusal.message.len() < 600,
                    "{name} {argument}: {refusal:?}"
                );
            }
        }
        owner
            .refused(name, example_with(&owner, name, "surprise", 1))
            .is("invalid_argument", "`surprise` is not a known");
    }
}

#[test]
fn an_agents_tools_fit_the_smallest_clients() {
    let listed = World::new().agent("A").post(
        "/mcp/plan",
        &[],
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }),
    );
    let tools = listed.json["result"]["tools"].as_array().unwrap();
    let size =
        |tool: &Value| json!([tool["name"], tool["description"], tool["inputSchema"]]).to_string().len();
    let bytes: usize = tools.iter().map(size).sum();
    println!("{} tools, {bytes} bytes", tools.len());
    assert!(tools.len() <= 40 && bytes <= 30_000);
}
