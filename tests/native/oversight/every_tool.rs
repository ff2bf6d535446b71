//! The owner's controls bind every tool that an agent can change anything with.

use crate::examples::{example, example_with, furnish, served};
use crate::support::*;

/// Each such tool, with an agent and its owner in a fresh plan.
fn each_tool() -> impl Iterator<Item = (&'static str, Client, Client)> {
    served().filter(|tool| !tool.is_read_only() && !tool.about.owner_only).map(|tool| {
        let agent = furnish(World::new().agent("A"));
        (tool.about.name, agent.world.owner(), agent)
    })
}

#[test]
fn a_pause_refuses_changes_and_dry_runs_until_it_ends() {
    for (name, owner, agent) in each_tool() {
        owner.ok("pause_agents", json!({ "paused": true, "reason": "Lunch" }));
        for dry_run in [false, true] {
            agent.refused(name, example_with(&agent, name, "dryRun", dry_run)).is("agents_paused", "Lunch");
        }
        agent.ok("list_today", json!({}));
        owner.ok("pause_agents", json!({ "paused": false }));
        agent.ok(name, example(&agent, name));
    }
}

#[test]
fn deny_refuses_changes_and_dry_runs() {
    for (name, owner, agent) in each_tool() {
        for named in [name, "*"] {
            owner.rule(&agent, named, "deny");
            for dry_run in [false, true] {
                agent.refused(name, example_with(&agent, name, "dryRun", dry_run)).is("forbidden", "policy");
            }
            owner.rule(&agent, named, "allow");
        }
        agent.ok(name, example(&agent, name));
    }
}

#[test]
fn ask_holds_a_change_until_it_is_allowed_and_then_runs_it_once() {
    let plan = |agent: &Client| {
        let dump = agent.world.db.dump();
        let is_plan = |table: &&str| {
            !["approvals", "events", "workspaces"]
                .iter()
                .any(|name| table.starts_with(&format!("SELECT * FROM {name}:")))
        };
        dump.lines().filter(is_plan).collect::<String>()
    };
    for (name, owner, agent) in each_tool() {
        owner.rule(&agent, name, "ask");
        let (call, before) = (example(&agent, name), agent.world.db.dump());
        agent.ok(name, with(&call, json!({ "dryRun": true })));
        assert!(before == agent.world.db.dump(), "a dry run of {name} saved something");

        let before = plan(&agent);
        let id = agent.held(name, call.clone());
        assert!(before == plan(&agent), "{name} ran unasked");
        let approved = with(&call, json!({ "approvalId": id }));
        assert_eq!(agent.refused(name, approved.clone()).error["approvalId"], id);
        owner.decide(&id, "allow");
        agent.ok(name, with(&approved, json!({ "dryRun": true })));
        agent.ok(name, approved.clone());
        assert_eq!(agent.ok("get_approval", json!({ "approvalId": id }))["used"], true, "{name}");
        assert_ne!(agent.held(name, approved), id, "{name}");
    }
}
