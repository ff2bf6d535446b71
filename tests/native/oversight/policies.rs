use crate::plan::batches::changes;
use crate::support::*;

fn pair() -> (Client, Client) {
    let owner = World::new().owner();
    owner.add(json!({ "checklist": [{ "title": "One" }], "labels": ["a"] }));
    (owner.world.agent("A"), owner)
}

#[test]
fn a_rule_follows_the_effect_by_every_route() {
    for (denied, tool, arguments) in [
        ("complete_task", "set_status", json!({ "taskId": "#1", "status": "done" })),
        ("complete_task", "complete_task", json!({ "taskId": "#1" })),
        ("update_task", "check_item", json!({ "taskId": "#1", "itemId": "c1" })),
        ("update_task", "reschedule_task", json!({ "taskId": "#1", "dueDate": "today" })),
        ("reschedule_task", "update_task", json!({ "taskId": "#1", "dueDate": "today" })),
        ("update_task", "add_project", json!({ "name": "A", "fromLabel": "a" })),
        ("claim_task", "claim_next", json!({})),
        ("update_task", "release_task", json!({ "taskId": "#1", "note": "Overwritten" })),
        ("update_task", "set_now", json!({ "taskId": "#1", "resumeNote": "Overwritten" })),
        ("set_status", "set_now", json!({ "taskId": "#1" })),
    ] {
        let (agent, owner) = pair();
        owner.rule(&agent, denied, "deny");
        agent.refused(tool, arguments.clone()).is("forbidden", "policy");
        if arguments.get("taskId").is_some() {
            let batch = changes(json!([["add_task", { "title": "Cover" }], [tool, arguments]]));
            agent.refused("apply_changes", batch).is("forbidden", "policy");
        }
        agent.on(1, "add_comment", json!({ "text": "Other tools still work" }));
    }
}

#[test]
fn a_tools_own_rule_beats_the_star_and_the_strictest_in_a_batch_wins() {
    let (agent, owner) = pair();
    let rules =
        |controls: Value| json!([each(&controls["policies"], "tool"), each(&controls["policies"], "rule")]);
    assert_eq!(rules(owner.rule(&agent, "add_task", "allow")), json!([[], []]));
    owner.rule(&agent, "*", "deny");
    owner.rule(&agent, "apply_changes", "allow");
    assert_eq!(
        rules(owner.rule(&agent, "add_task", "allow")),
        json!([["*", "add_task", "apply_changes"], ["deny", "allow", "allow"]])
    );
    agent.ok("apply_changes", changes(json!([["add_task", { "title": "x" }]])));
    let mixed = changes(json!([["add_task", { "title": "x" }], ["delete_task", { "taskId": "#1" }]]));
    agent.refused("apply_changes", mixed.clone()).is("forbidden", "policy");
    owner.rule(&agent, "delete_task", "ask");
    agent.held("apply_changes", mixed);
    assert_eq!(each(&agent.ok("agent_brief", json!({}))["policies"], "tool").as_array().unwrap().len(), 4);
}

#[test]
fn a_policy_names_a_live_agent_and_a_tool_that_agents_change_things_with() {
    let (agent, owner) = pair();
    let set = |id: Value, tool: &str| {
        owner.refused("set_tool_policy", json!({ "apiKeyId": id, "toolName": tool, "rule": "ask" }))
    };
    for tool in ["list_all", "pause_agents", "create_key", "nope"] {
        set(agent.id(), tool).is("invalid_argument", "`toolName`");
    }
    set(owner.id(), "*").is("invalid_argument", "cli key");
    set(owner.world.stranger().id(), "*").is("not_found", "no live key");
    let id = agent.id();
    owner.rule(&agent, "*", "ask");
    owner.world.admin("revoke-key", json!({ "keyId": id })).unwrap();
    set(id, "*").is("not_found", "no live key");
    assert_eq!(owner.ok("get_agent_controls", json!({}))["policies"], json!([]));
}

#[test]
fn a_connection_keeps_its_rules_when_its_app_connects_again() {
    let (_, owner) = pair();
    let app = App::registered(&owner.world, json!({}));
    owner.rule(&app.client(&app.connect(&[])), "delete_task", "deny");
    app.client(&app.connect(&[])).refused("delete_task", json!({ "taskId": "#1" })).is("forbidden", "policy");
}

#[test]
fn a_pause_keeps_its_start_spares_the_owner_and_comes_after_a_replay() {
    let (agent, owner) = pair();
    agent.add(json!({ "clientId": "before" }));
    let first = owner.ok("pause_agents", json!({ "paused": true, "reason": "One" }));
    owner.world.pass(MINUTE);
    assert_has(
        &owner.ok("pause_agents", json!({ "paused": true, "reason": "Two" })),
        json!({ "pausedAt": first["pausedAt"], "pausedBy": "cli", "reason": "Two" }),
    );
    owner.add(json!({}));
    assert_eq!(agent.add(json!({ "clientId": "before" }))["ref"], 2);
    agent.refused("complete_task", json!({ "taskId": "#99" })).is("agents_paused", "Two");
    owner.world.stranger().add(json!({}));
}

#[test]
fn claiming_is_not_a_way_to_renew_nor_an_exception_a_way_to_complete() {
    let (agent, owner) = pair();
    let this = json!({ "taskId": "#1" });
    owner.rule(&agent, "renew_claim", "deny");
    agent.ok("claim_task", this.clone());
    agent.refused("claim_task", this.clone()).is("forbidden", "policy");
    owner.rule(&agent, "renew_claim", "allow");
    owner.rule(&agent, "claim_task", "deny");
    agent.ok("renew_claim", this.clone());
    owner.world.pass(DAY);
    agent.refused("renew_claim", this).is("forbidden", "policy");

    owner.rule(&agent, "*", "deny");
    owner.rule(&agent, "set_status", "allow");
    agent.on(1, "set_status", json!({ "status": "doing" }));
    agent.refused("set_status", json!({ "taskId": "#1", "status": "done" })).is("forbidden", "policy");
}
