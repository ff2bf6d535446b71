//! Who takes part, and what each might do next.

use std::rc::Rc;

use fastrand::Rng;

use crate::support::*;

/// The agent that must ask before each comment.
pub const SUPERVISED: &str = "Supervised";

pub struct Crowd {
    owner: String,
    supervised: String,
    agents: [String; 3],
}

#[derive(Clone, Debug)]
pub struct Call {
    token: String,
    pub tool: &'static str,
    pub arguments: Value,
}

impl Call {
    pub fn may_be_repeated(&self) -> bool {
        self.arguments.get("clientId").or(self.arguments.get("approvalId")).is_some()
    }

    pub async fn send(self, world: &World) -> Value {
        let params = json!({ "name": self.tool, "arguments": self.arguments });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string();
        let headers =
            [("authorization", &*format!("Bearer {}", self.token)), ("content-type", "application/json")];
        let mut reply = world.send("POST", "/mcp", &headers, body).await;
        assert!(reply.json["result"].is_object(), "{}", reply.text);
        reply.json["result"]["structuredContent"].take()
    }
}

impl Crowd {
    pub fn gather(world: &Rc<World>) -> Self {
        let (owner, supervised) = (world.owner(), world.agent(SUPERVISED));
        for _ in 0..3 {
            owner.add(json!({}));
        }
        owner.rule(&supervised, "add_comment", "ask");
        owner.decide(&supervised.held("add_comment", remark()), "allow");
        Self {
            owner: owner.token,
            supervised: supervised.token,
            agents: ["A", "B", "C"].map(|name| world.agent(name).token),
        }
    }

    /// Any text that it writes is `mark-{number}`, and so can be counted.
    pub fn next_call(&self, world: &World, random: &mut Rng, number: usize) -> Call {
        let [task, other] = [(); 2].map(|()| format!("#{}", random.u8(1..5)));
        let (mark, agent) = (format!("mark-{number}"), &self.agents[random.usize(..3)]);
        let latest = |query: &str| world.db.json(query).pop().unwrap();
        let approval = || latest("SELECT json_quote(id) FROM approvals ORDER BY rowid");
        let (token, tool, mut arguments) = match random.u8(..22) {
            0..2 => (agent, "add_task", json!({ "title": mark })),
            2..5 => (agent, "claim_task", json!({ "taskId": task, "minutes": 1 })),
            5 => (agent, "claim_next", json!({ "minutes": 1 })),
            6 => (agent, "renew_claim", json!({ "taskId": task, "minutes": 1 })),
            7 => (agent, "release_task", json!({ "taskId": task })),
            8 => (agent, "complete_task", json!({ "taskId": task })),
            9..12 => (agent, "update_task", json!({ "taskId": task, "dependsOn": [other], "note": mark })),
            12 => (agent, "add_comment", json!({ "taskId": task, "text": mark })),
            13 => {
                let steps = json!([["add_task", { "title": mark, "dependsOn": [task] }], ["set_now", { "taskId": "$1" }]]);
                (agent, "apply_changes", crate::plan::batches::changes(steps))
            }
            14 => (&self.owner, "set_now", json!({ "taskId": task })),
            15 => (
                &self.owner,
                "undo_change",
                json!({ "eventId": latest("SELECT json_quote('c' || max(seq)) FROM events WHERE log = 'task'") }),
            ),
            16..19 => (&self.owner, "pause_agents", json!({ "paused": random.u8(..3) == 0 })),
            19 => (&self.owner, "decide_approval", json!({ "approvalId": approval(), "optionId": "allow" })),
            _ => (&self.supervised, "add_comment", with(&remark(), json!({ "approvalId": approval() }))),
        };
        if !["pause_agents", "decide_approval"].contains(&tool) && random.bool() {
            arguments["clientId"] = number.to_string().into();
        }
        Call { token: token.clone(), tool, arguments }
    }
}

fn remark() -> Value {
    json!({ "taskId": "#1", "text": "Approved each time" })
}
