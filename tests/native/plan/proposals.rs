use crate::support::*;

#[test]
fn a_proposal_stays_out_of_the_plan_until_it_is_accepted() {
    let owner = World::new().owner();
    let agent = owner.world.agent("A");
    assert_eq!(agent.add(json!({ "proposal": true, "dueDate": "today" }))["requestedBy"], "agent: A");
    let shown = || {
        [
            owner.find(json!({})),
            each(&owner.ok("list_today", json!({}))["today"], "ref"),
            each(&owner.ok("board", json!({}))["todo"], "ref"),
        ]
    };
    assert_eq!((json!(shown()), owner.find(json!({ "proposed": true }))), (json!([[], [], []]), json!([1])));
    for tool in ["complete_task", "set_now", "claim_task"] {
        agent.refused(tool, json!({ "taskId": "#1" })).is("invalid_argument", "proposal");
    }
    agent
        .refused("set_status", json!({ "taskId": "#1", "status": "doing" }))
        .is("invalid_argument", "proposal");
    for tool in ["archive_task", "delete_task", "restore_task", "restore_task"] {
        agent.on(1, tool, json!({}));
    }
    assert_eq!(
        owner.on(1, "reject_proposal", json!({ "reason": "No ".repeat(500) }))["proposedAt"],
        owner.task(1)["createdAt"]
    );
    assert_eq!(owner.history(1)[5]["after"]["reason"].as_str().unwrap().len(), 1000);
    owner.refused("accept_proposal", json!({ "taskId": "#1" })).is("invalid_argument", "trash");
    owner.on(1, "restore_task", json!({}));
    owner.on(1, "accept_proposal", json!({}));
    assert_eq!(json!(shown()), json!([[1], [1], [1]]));
    owner.refused("reject_proposal", json!({ "taskId": "#1" })).is("invalid_argument", "not a proposal");
}

#[test]
fn merging_moves_what_the_target_lacks_and_the_source_follows() {
    let owner = World::new().owner();
    let project = owner.ok("add_project", json!({ "name": "Site" }))["project"]["id"].take();
    let (source, link) = (
        json!({ "kind": "mail", "ref": "7" }),
        |name: &str| json!({ "url": format!("https://{name}.example") }),
    );
    let labels: Vec<_> = (0..20).map(|count| count.to_string()).collect();
    let target = owner.add(json!({ "note": "Old", "labels": labels, "links": [link("a")] }))["id"].take();
    owner.add(json!({ "title": "Idea", "proposal": true, "note": "New", "labels": ["more"], "links": [link("a"), link("b")], "source": source, "projectId": "Site" }));
    owner
        .refused("merge_proposal", json!({ "taskId": "#2", "intoTaskId": "#2" }))
        .is("invalid_argument", "`intoTaskId`");
    let merged = owner.on(2, "merge_proposal", json!({ "intoTaskId": "#1" }));
    assert_has(
        &merged["task"],
        json!({ "note": "Old\n\nMerged from #2: Idea\n\nNew", "labels": labels, "links": [link("a"), link("b")], "source": source, "projectId": project }),
    );
    assert_has(&merged["merged"], json!({ "mergedInto": target, "deletedAt": owner.world.now.get() }));
    owner.world.pass(32 * DAY);
    assert_eq!(owner.add(json!({ "source": source }))["ref"], 1);
}
