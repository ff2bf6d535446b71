use crate::examples::question;
use crate::support::*;

/// A plan with something in every section, its agent, and its owner.
fn busy() -> (Client, Client) {
    let owner = World::new().owner();
    let (agent, other) = (owner.world.agent("A"), owner.world.agent("B"));
    owner.add(json!({ "title": "Oldest", "dueDate": "2027-03-01", "status": "doing" }));
    owner.world.pass(2 * DAY);
    for fields in [
        json!({ "dueDate": "today" }),
        json!({ "blockedReason": "Parts", "dependsOn": ["#1"] }),
        json!({}),
        json!({}),
        json!({ "proposal": true }),
        json!({ "dueDate": "tomorrow" }),
    ] {
        owner.add(fields);
    }
    agent.on(4, "complete_task", json!({ "proof": { "summary": "Checked" } }));
    owner.on(5, "complete_task", json!({ "proof": {} }));
    agent.on(2, "claim_task", json!({ "minutes": 1 }));
    other.on(1, "claim_task", json!({}));
    other.ok("request_approval", with(&question(), json!({ "taskId": "#1" })));
    agent.ok("request_approval", with(&question(), json!({ "expiresInMinutes": 60 })));
    owner.decide(&agent.ok("request_approval", question())["id"], "o1");
    owner.world.pass(MINUTE);
    (agent, owner)
}

#[test]
fn plan_health_has_each_problem_in_its_section() {
    let (agent, _) = busy();
    let health = agent.ok("plan_health", json!({}));
    assert_has(&health, json!({ "date": "2027-03-12", "agentsPaused": false, "proposals": { "count": 1 } }));
    assert_has(&health["oldestOpen"], json!({ "ref": 1, "ageDays": 2 }));
    for (section, numbers, first) in [
        ("overdue", json!([1]), json!({ "dueTime": null })),
        ("dueToday", json!([2]), json!({})),
        ("inProgress", json!([1]), json!({ "workingBy": "agent: B", "isNow": false })),
        ("expiredClaims", json!([2]), json!({ "claimedBy": "A" })),
        ("blocked", json!([3]), json!({ "reasons": ["Parts", "waiting for #1 Oldest"] })),
        ("awaitingApproval", json!([1]), json!({ "approvals": 1 })),
        ("completedToday", json!([5, 4]), json!({ "proof": false })),
    ] {
        assert_eq!(each(&health[section]["tasks"], "ref"), numbers, "{section}");
        assert_eq!(health[section]["count"], numbers.as_array().unwrap().len(), "{section}");
        assert_has(&health[section]["tasks"][0], first);
    }
    assert_eq!(health["awaitingApproval"]["pendingApprovals"], 2);
    assert_has(&health["completedToday"], json!({ "withProof": 1, "withoutProof": 1 }));
}

#[test]
fn agent_brief_tells_the_caller_what_is_theirs_and_what_to_do() {
    let (agent, owner) = busy();
    let brief = agent.ok("agent_brief", json!({}));
    let listed = |pointer: &str, field| each(&brief.pointer(pointer).unwrap()["items"], field);
    assert_eq!(each(&brief["overdue"], "ref"), json!([1]));
    assert_eq!(
        [listed("/claims/active", "mine"), listed("/claims/expired", "mine")],
        [json!([false]), json!([true])]
    );
    assert_eq!(listed("/approvals/pending", "mine"), json!([true, false]));
    assert_has(&listed("/approvals/decided", "decision")[0], json!({ "label": "Yes", "by": null }));
    assert_eq!(listed("/ready", "ref"), json!([2, 7]));
    let steps = brief["nextSteps"].as_array().unwrap();
    let wanted = ["answered", "#2 has expired", "still waits", "Overdue tasks: 1", "#2 is ready"];
    assert!(
        steps.len() == wanted.len()
            && steps.iter().zip(wanted).all(|(step, words)| step.as_str().unwrap().contains(words)),
        "{steps:?}"
    );

    owner.ok("pause_agents", json!({ "paused": true, "reason": "Lunch" }));
    let paused = agent.ok("agent_brief", json!({}));
    assert_eq!(
        (&paused["pausedReason"], paused["nextSteps"].as_array().unwrap().len()),
        (&json!("Lunch"), 1)
    );
}

#[test]
fn a_section_is_cut_and_keeps_its_full_count() {
    let owner = World::new().owner();
    for _ in 0..25 {
        owner.add(json!({ "dueDate": "today" }));
    }
    let size =
        |section: &Value, list: &str| (section["count"].clone(), section[list].as_array().unwrap().len());
    assert_eq!(size(&owner.ok("plan_health", json!({}))["dueToday"], "tasks"), (json!(25), 20));
    owner.add(json!({ "parentId": "#1", "blockedReason": "Parts" }));
    owner.add(json!({ "parentId": "#1", "dependsOn": ["#2"] }));
    owner.add(json!({ "parentId": "#3", "dueDate": "2020-01-01", "priority": "low" }));
    owner.world.agent("A").on(4, "claim_task", json!({}));
    let ready = owner.ok("agent_brief", json!({}))["ready"].take();
    assert_eq!(
        (&ready["count"], each(&ready["items"], "ref")),
        (&json!(23), json!([28, 2, 5, 6, 7, 8, 9, 10, 11, 12]))
    );
}
