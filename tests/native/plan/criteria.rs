use super::batches::changes;
use crate::support::*;

fn specified() -> (Client, Client) {
    let owner = World::new().owner();
    owner.add(json!({ "acceptance": [{ "text": "Tests pass" }, { "text": "Docs are current" }], "repeat": "FREQ=DAILY" }));
    (owner.world.agent("A"), owner)
}

#[test]
fn an_agent_needs_every_criterion_and_a_summary_and_the_owner_neither() {
    let (agent, owner) = specified();
    let proven = json!({ "taskId": "#1", "proof": { "summary": "Done", "checks": [{ "name": "Lint", "result": "fail" }] } });
    let by_status = json!({ "taskId": "#1", "status": "done" });
    agent.on(1, "check_item", json!({ "itemId": "a1" }));
    agent.refused("complete_task", proven.clone()).is("precondition_failed", "not met: a2");
    agent
        .refused("apply_changes", changes(json!([["set_status", by_status]])))
        .is("precondition_failed", "a2");
    agent.on(1, "check_item", json!({ "itemId": "a2" }));
    agent.refused("set_status", by_status).is("precondition_failed", "proof.summary");
    agent
        .refused("complete_task", json!({ "taskId": "#1", "proof": { "summary": " " } }))
        .is("precondition_failed", "proof.summary");
    assert_eq!(each(&agent.ok("complete_task", proven)["next"]["acceptance"], "met"), json!([false, false]));
    owner.on(2, "complete_task", json!({}));
}

#[test]
fn an_agent_can_remove_or_reword_only_the_criteria_that_it_wrote() {
    let (agent, owner) = specified();
    let list = |texts: &[&str]| json!({ "taskId": "#1", "acceptance": texts.iter().map(|text| json!({ "text": text })).collect::<Value>() });
    for fewer in [
        list(&[]),
        list(&["Tests pass"]),
        list(&["Tests pass", "Docs exist"]),
        json!({ "taskId": "#1", "acceptance": null }),
    ] {
        agent.refused("update_task", fewer).is("forbidden", "someone else's");
    }
    // Writing a copy of the owner's does not make it the agent's own.
    agent.ok("update_task", list(&["Docs are current", "Tests pass", "Tests pass", "Mine"]));
    agent.refused("update_task", list(&["Docs are current", "Mine"])).is("forbidden", "someone else's");
    let original = list(&["Tests pass", "Docs are current"]);
    owner.world.agent("B").refused("update_task", original.clone()).is("forbidden", "a4");
    agent.ok("update_task", original);
    owner.ok("update_task", list(&[]));

    agent.add(json!({ "acceptance": [{ "text": "Mine from the start" }] }));
    let twin = json!({ "taskId": "#2", "checklist": [{ "id": "a1", "title": "x" }] });
    agent.refused("update_task", twin).is("invalid_argument", "both have the id");
    agent.on(2, "update_task", json!({ "acceptance": null }));
}
