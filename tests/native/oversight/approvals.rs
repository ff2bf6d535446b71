use crate::examples::question;
use crate::mcp::modern;
use crate::plan::batches::changes;
use crate::support::*;

/// An agent that must ask before it trashes anything, its owner, and a call.
fn asking() -> (Client, Client, Value) {
    let owner = World::new().owner();
    let agent = owner.world.agent("A");
    owner.add(json!({ "title": "First" }));
    owner.add(json!({}));
    owner.rule(&agent, "delete_task", "ask");
    (agent, owner, json!({ "taskId": "#1" }))
}

#[test]
fn a_question_is_answered_once_and_only_in_time() {
    let (agent, owner, _) = asking();
    let options = json!([{ "label": "Yes" }, { "id": "o1", "label": "No", "consequence": "It stays" }]);
    let asked =
        agent.ok("request_approval", with(&question(), json!({ "taskId": "#1", "options": options })));
    assert_has(
        &asked,
        json!({ "ref": 1, "taskTitle": "First", "status": "pending", "source": "agent", "requestedBy": { "type": "agent", "name": "A" } }),
    );
    assert_eq!(each(&asked["options"], "id"), json!(["o2", "o1"]));
    let choose = |id: &Value, option: &str| json!({ "approvalId": id, "optionId": option });
    owner.refused("decide_approval", choose(&asked["id"], "o3")).is("invalid_argument", "o2, o1");
    let decided = owner.decide(&asked["id"], "o1");
    assert_has(&decided["decision"], json!({ "label": "No", "by": "cli" }));
    assert_eq!(owner.decide(&asked["id"], "o1"), decided);
    owner.refused("decide_approval", choose(&asked["id"], "o2")).is("precondition_failed", "decided already");
    assert_eq!(each(&owner.history(1), "action"), json!(["create", "approvalRequest", "approvalDecide"]));

    owner.world.pass(1);
    let late = agent.ok("request_approval", with(&question(), json!({ "expiresInMinutes": 1 })))["id"].take();
    owner.world.pass(MINUTE);
    owner.refused("decide_approval", choose(&late, "o1")).is("precondition_failed", "expired");
    let listed = |filter: Value| each(&agent.ok("list_approvals", filter)["approvals"], "status");
    assert_eq!(listed(json!({})), json!(["expired", "decided"]));
    assert_eq!(
        [listed(json!({ "status": "pending" })), listed(json!({ "taskId": "#1" }))],
        [json!([]), json!(["decided"])]
    );
}

#[test]
fn the_same_call_waits_on_one_request_which_has_a_page() {
    let (agent, owner, call) = asking();
    let id = agent.held("delete_task", with(&call, json!({ "clientId": "one" })));
    let again = agent.refused("delete_task", with(&call, json!({ "clientId": "two" })));
    assert_has(
        &again.error,
        json!({ "approvalId": id, "approvalUrl": format!("{BASE}/approvals/{}", id.as_str().unwrap()) }),
    );
    assert_has(
        &owner.decide(&id, "allow"),
        json!({ "source": "policy", "tool": "delete_task", "arguments": r##"{"taskId":"#1"}"##, "reversible": false, "ref": 1 }),
    );
    assert_eq!(agent.held("delete_task", call.clone()), id);
    let approved = with(&call, json!({ "clientId": "one", "approvalId": id }));
    assert_eq!(agent.ok("delete_task", approved.clone()), agent.ok("delete_task", approved));
}

#[test]
fn an_approval_serves_only_its_own_key_tool_arguments_and_day() {
    let (agent, owner, call) = asking();
    let other = owner.world.agent("A");
    owner.rule(&other, "*", "ask");
    owner.rule(&agent, "archive_task", "ask");
    let id = agent.held("delete_task", call.clone());
    owner.decide(&id, "allow");
    let approved = with(&call, json!({ "approvalId": id }));
    assert_ne!(other.held("delete_task", approved.clone()), id);
    assert_ne!(agent.held("archive_task", approved.clone()), id);
    assert_ne!(agent.held("delete_task", with(&approved, json!({ "taskId": "#2" }))), id);

    // An agent's own question looks like a policy's if it chooses the same words.
    let options = json!([{ "id": "allow", "label": "Allow once" }, { "id": "deny", "label": "Deny" }]);
    let forged = agent.ok("request_approval", with(&question(), json!({ "options": options })))["id"].take();
    owner.decide(&forged, "allow");
    agent.held("delete_task", with(&call, json!({ "approvalId": forged })));

    owner.world.pass(DAY);
    assert_ne!(agent.held("delete_task", approved), id);
}

#[test]
fn a_denial_is_final_and_a_failing_call_leaves_its_approval_unused() {
    let (agent, owner, call) = asking();
    let id = agent.held("delete_task", call.clone());
    owner.ok("decide_approval", json!({ "approvalId": id, "optionId": "deny", "note": "Keep it" }));
    agent.refused("delete_task", with(&call, json!({ "approvalId": id }))).is("forbidden", "Keep it");

    let id = agent.held("delete_task", call.clone());
    owner.decide(&id, "allow");
    let approved = with(&call, json!({ "approvalId": id }));
    owner.on(1, "claim_task", json!({}));
    agent.refused("delete_task", approved.clone()).is("conflict", "claimed");
    owner.on(1, "release_task", json!({}));
    owner.ok("pause_agents", json!({ "paused": true }));
    agent.refused("delete_task", approved.clone()).is("agents_paused", "paused");
    owner.ok("pause_agents", json!({ "paused": false }));
    agent.ok("delete_task", approved);
}

fn eliciting(client: &Client, modes: Value, more: Value) -> Value {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": { "elicitation": modes },
    });
    let params = json!({ "name": "delete_task", "arguments": { "taskId": "#1" }, "_meta": meta });
    modern(client, "tools/call", with(&params, more), &[]).json
}

#[test]
fn a_client_that_opens_links_is_sent_to_the_page_and_only_the_stored_decision_counts() {
    let (agent, owner, _) = asking();
    let send = |more: Value| eliciting(&agent, json!({ "url": {} }), more);
    let code = |reply: Value| reply["result"]["structuredContent"]["error"]["code"].clone();
    assert_eq!(code(eliciting(&agent, json!({}), json!({}))), "approval_required");
    let asked = send(json!({}))["result"].take();
    let state = &asked["requestState"];
    assert_eq!(asked["resultType"], "input_required");
    assert_has(
        &asked["inputRequests"]["approve"]["params"],
        json!({ "mode": "url", "url": format!("{BASE}/approvals/{}", state.as_str().unwrap()) }),
    );

    let answer = |action: &str| json!({ "requestState": state, "inputResponses": { "approve": { "action": action } } });
    assert_eq!(send(json!({ "requestState": state }))["result"], asked);
    assert_eq!(code(send(answer("accept"))), "approval_required");
    owner.decide(state, "allow");
    assert_eq!(code(send(answer("decline"))), "approval_required");
    let before = owner.world.db.dump();
    for wrong in [
        json!({ "requestState": "x" }),
        json!({ "requestState": agent.id() }),
        json!({ "arguments": { "taskId": "#2" } }),
    ] {
        assert_eq!(send(with(&answer("accept"), wrong))["error"]["code"], -32602);
    }
    assert!(before == owner.world.db.dump());
    assert!(send(answer("accept"))["result"]["structuredContent"]["deletedAt"].is_number());
    assert_eq!(send(answer("accept"))["error"]["code"], -32602);
}

#[test]
fn the_owner_can_stop_an_app_from_being_sent_to_pages() {
    let (_, owner, _) = asking();
    let app = App::registered(&owner.world, json!({}));
    let agent = app.client(&app.connect(&[]));
    owner.rule(&agent, "*", "ask");
    let kind = || eliciting(&agent, json!({ "url": {} }), json!({}))["result"]["resultType"].take();
    assert_eq!(kind(), "input_required");
    Browser::signed_in(&owner.world)
        .act("/apps", &format!("set_elicitation?id={}&allowed=false", agent.id().as_str().unwrap()));
    assert_eq!(kind(), "complete");
}

#[test]
fn an_approval_covers_only_what_the_owner_was_shown() {
    let (agent, owner, _) = asking();
    let batch = |number: &str| {
        changes(
            json!([["add_task", { "title": "Scratch", "dependsOn": ["#1"] }], ["delete_task", { "taskId": number }]]),
        )
    };
    // Its own new task, a task that does not exist yet, and its own task again by a name that cannot slip.
    let calls = ["#3", "#4", "$1"]
        .map(batch)
        .map(|call| with(&call, json!({ "approvalId": agent.held("apply_changes", call.clone()) })));
    for call in &calls {
        owner.decide(&call["approvalId"], "allow");
    }
    owner.world.pass(MINUTE);
    owner.add(json!({ "title": "The owner's" }));
    for call in &calls[..2] {
        assert_ne!(agent.held("apply_changes", call.clone()), call["approvalId"]);
    }
    agent.ok("apply_changes", calls[2].clone());

    owner.rule(&agent, "*", "ask");
    let id = agent.held("claim_next", json!({}));
    owner.decide(&id, "allow");
    owner.on(1, "complete_task", json!({}));
    assert_eq!(agent.ok("claim_next", json!({ "approvalId": id }))["ref"], 2);
    agent
        .refused("apply_changes", changes(json!([["add_task", { "nope": 1 }]])))
        .is("invalid_argument", "`nope`");
}

#[test]
fn a_made_up_state_is_refused_whatever_the_answer_and_the_rule() {
    let (agent, owner, _) = asking();
    owner.rule(&agent, "delete_task", "allow");
    for answer in [
        json!({}),
        json!({ "approve": { "action": "accept" } }),
        json!({ "approve": { "action": "cancel" } }),
    ] {
        let resumed = json!({ "requestState": agent.id(), "inputResponses": answer });
        assert_eq!(eliciting(&agent, json!({ "url": {} }), resumed)["error"]["code"], -32602);
    }
}
