//! An MCP client. Every result is checked against its schema, and every refusal to have saved nothing.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock, Mutex};

use daybook::calls::{catalogue, schemas};
use jsonschema::Validator;
use serde_json::{Value, json};

use super::world::{Reply, World};

#[derive(Clone)]
pub struct Client {
    pub world: Rc<World>,
    pub token: String,
}

#[derive(Debug)]
pub struct Refusal {
    pub code: String,
    pub message: String,
    pub error: Value,
}

impl Refusal {
    #[track_caller]
    pub fn is(&self, code: &str, words: &str) {
        assert!(
            self.code == code && self.message.contains(words),
            "wanted {code} with {words:?}; got {self:?}"
        );
    }
}

fn output_schema(tool: &str) -> Arc<Validator> {
    static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Validator>>>> = LazyLock::new(Mutex::default);
    let definition = || schemas::definition(catalogue::find(tool).unwrap());
    let compile = || jsonschema::validator_for(&definition()["outputSchema"]).unwrap().into();
    COMPILED.lock().unwrap().entry(tool.into()).or_insert_with(compile).clone()
}

impl Client {
    pub fn post(&self, path: &str, headers: &[(&str, &str)], body: impl ToString) -> Reply {
        let bearer = format!("Bearer {}", self.token);
        let usual = [("authorization", bearer.as_str()), ("content-type", "application/json")];
        self.world.request("POST", path, &[&usual, headers].concat(), body.to_string())
    }

    /// The id of its key or connection.
    pub fn id(&self) -> Value {
        self.ok("get_settings", json!({}));
        self.world.log.borrow().last().unwrap()["credential"].clone()
    }

    /// The id of the request that a policy holds this call for.
    #[track_caller]
    pub fn held(&self, tool: &str, arguments: Value) -> Value {
        let tasks = self.world.db.json("SELECT doc FROM tasks");
        let refusal = self.call(tool, arguments).expect_err("it should have been held");
        refusal.is("approval_required", "approvalId");
        assert_eq!(tasks, self.world.db.json("SELECT doc FROM tasks"));
        refusal.error["approvalId"].clone()
    }

    #[track_caller]
    pub fn rule(&self, agent: &Client, tool: &str, rule: &str) -> Value {
        self.ok("set_tool_policy", json!({ "apiKeyId": agent.id(), "toolName": tool, "rule": rule }))
    }

    #[track_caller]
    pub fn decide(&self, id: &Value, option: &str) -> Value {
        self.ok("decide_approval", json!({ "approvalId": id, "optionId": option }))
    }

    /// A path that begins without a slash is under `/api/v1`. Null is no body.
    pub fn rest(&self, method: &str, path: &str, body: Value, headers: &[(&str, &str)]) -> Reply {
        let path = if path.starts_with('/') { path.into() } else { format!("/api/v1/{path}") };
        let usual =
            [("authorization", &*format!("Bearer {}", self.token)), ("content-type", "application/json")];
        self.world.request(
            method,
            &path,
            &[&usual, headers].concat(),
            if body.is_null() { String::new() } else { body.to_string() },
        )
    }

    /// The same, for a request that must succeed.
    #[track_caller]
    pub fn api(&self, method: &str, path: &str, body: Value) -> Value {
        let reply = self.rest(method, path, body, &[]);
        assert!(reply.status < 300, "{method} {path}: {} {:?}", reply.text, self.world.log.borrow().last());
        reply.json
    }

    /// Imports a file twice, and checks that every row is accounted for and that the second time adds nothing.
    #[track_caller]
    pub fn import(&self, content: &str) -> Value {
        let report = self.api("POST", "import", json!({ "content": content }));
        let rows = |list: &str| {
            report[list]
                .as_array()
                .unwrap()
                .iter()
                .filter(|row| !row["title"].as_str().unwrap().starts_with("Project \""))
                .count()
        };
        assert_eq!(report["total"], rows("tasks") + rows("skipped") + rows("failed"));
        assert_eq!(self.api("POST", "import", json!({ "content": content }))["created"], 0);
        report
    }

    pub fn rpc(&self, method: &str, params: Value) -> Reply {
        self.post("/mcp", &[], json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    pub fn raw_call(&self, tool: &str, arguments: Value) -> Reply {
        self.rpc("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Value, Refusal> {
        let reply = self.raw_call(tool, arguments);
        let result = &reply.json["result"];
        let structured = &result["structuredContent"];
        assert!(output_schema(tool).is_valid(structured), "{tool} is outside its schema: {}", reply.text);
        if result["isError"] != true {
            return Ok(structured.clone());
        }
        if let Some(code) = structured["reason_code"].as_str() {
            let message = structured["error"].as_str().unwrap().to_owned();
            assert!(result["content"][0]["text"].as_str().unwrap().starts_with(&message));
            assert!(structured["how_to_fix"].as_str().unwrap().len() > 10);
            return Err(Refusal { code: code.into(), message, error: structured.clone() });
        }
        let error = structured["error"].clone();
        assert_eq!(result["content"][0]["text"], error["message"]);
        let text = |name: &str| error[name].as_str().unwrap().to_owned();
        Err(Refusal { code: text("code"), message: text("message"), error })
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        match self.call(tool, arguments) {
            Ok(result) => result,
            Err(refusal) => panic!("{tool} was refused: {refusal:?}; {:?}", self.world.log.borrow().last()),
        }
    }

    #[track_caller]
    pub fn refused(&self, tool: &str, arguments: Value) -> Refusal {
        let before = self.world.db.dump();
        let refusal = self.call(tool, arguments).expect_err("it should have been refused");
        assert!(before == self.world.db.dump(), "{tool} was refused, yet saved something");
        refusal
    }

    /// Adds a task, with a title unless the fields have one.
    #[track_caller]
    pub fn add(&self, mut fields: Value) -> Value {
        fields.as_object_mut().unwrap().entry("title").or_insert("A task".into());
        self.world.now.update(|now| now + 1);
        self.ok("add_task", fields)
    }

    /// Calls a tool on the task with this number.
    #[track_caller]
    pub fn on(&self, number: i64, tool: &str, mut arguments: Value) -> Value {
        arguments["taskId"] = format!("#{number}").into();
        self.ok(tool, arguments)
    }

    #[track_caller]
    pub fn task(&self, number: i64) -> Value {
        self.on(number, "get_task", json!({}))["task"].take()
    }

    #[track_caller]
    pub fn history(&self, number: i64) -> Value {
        self.on(number, "get_task", json!({}))["history"].take()
    }

    /// The numbers of the tasks that `list_all` finds.
    #[track_caller]
    pub fn find(&self, filters: Value) -> Value {
        super::each(&self.ok("list_all", filters)["result"], "ref")
    }
}
