//! The OpenAPI document, from the routes and their tools. Native only: the Worker embeds the file.

use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use super::problem::{MEDIA_TYPE, Problem};
use super::routes::{self, ROUTES, Route};
use crate::calls::{catalogue, schemas};
use crate::kernel::caller::Scope;
use crate::kernel::tool::Tool;

pub fn document() -> Value {
    let mut generator = schemas::for_results();
    let mut paths = Map::new();
    for (route, tool) in ROUTES.iter().filter_map(|route| Some((route, catalogue::find(route.tool)?))) {
        let operation = operation(route, tool, schemas::success(tool, &mut generator));
        if let Value::Object(methods) = paths.entry(route.path).or_insert(json!({})) {
            methods.insert(route.method.to_lowercase(), operation);
        }
    }
    let problem = Problem::json_schema(&mut generator).to_value();
    let mut components = generator.take_definitions(false);
    components.insert("Problem".into(), problem);
    components.values_mut().for_each(schemas::tidy::output);
    let refusal = json!({ MEDIA_TYPE: { "schema": { "$ref": "#/$defs/Problem" } } });
    let document = json!({
        "openapi": "3.1.0",
        "info": { "title": "Daybook", "version": env!("CARGO_PKG_VERSION"), "description": "Each operation calls the tool in its x-mcp-tool." },
        "servers": [{ "url": "/" }],
        "security": [{ "key": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "key": { "type": "http", "scheme": "bearer", "description": "An API key" } },
            "responses": { "Problem": { "description": "Why the request failed", "content": refusal } },
            "schemas": components,
        },
    });
    serde_json::from_str(&document.to_string().replace("#/$defs/", "#/components/schemas/"))
        .unwrap_or_default()
}

fn operation(route: &Route, tool: &Tool, mut result: Value) -> Value {
    let input = schemas::input(tool);
    let mut fields = input.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    let is_required = |name: &str| {
        input.get("required").and_then(Value::as_array).is_some_and(|all| all.iter().any(|it| it == name))
    };
    route.clears.into_iter().for_each(|name| _ = fields.shift_remove(name));

    let mut parameters = Vec::new();
    for name in route.path.split('/').filter_map(routes::parameter) {
        let own = fields.shift_remove(name).filter(|_| name != "taskId");
        let schema = own.unwrap_or(
            json!({ "type": "string", "description": "A task's number or id", "examples": ["1"] }),
        );
        parameters.push(json!({ "name": name, "in": "path", "required": true, "schema": schema }));
    }
    let has_body = matches!(route.method, "POST" | "PATCH");
    let in_query = |name: &String| !has_body || name == "dryRun";
    let (query, body): (Map<_, _>, Map<_, _>) = fields.into_iter().partition(|(name, _)| in_query(name));
    parameters.extend(query.iter().map(|(name, schema)| json!({ "name": name, "in": "query", "required": is_required(name), "schema": schema })));
    let is_on_task = route.path.contains("{taskId}");
    let headers = [
        tool.takes_client_id().then_some(("Idempotency-Key", "The clientId")),
        is_on_task.then_some(if tool.is_read_only() {
            ("If-None-Match", "An ETag")
        } else {
            ("If-Match", "An ETag that the task must still have")
        }),
    ];
    parameters.extend(headers.into_iter().flatten().map(|(name, words)| json!({ "name": name, "in": "header", "description": words, "schema": { "type": "string" } })));

    schemas::tidy::output(&mut result);
    let answer = |words: &str| json!({ "description": words, "content": { "application/json": { "schema": result } } });
    let mut responses = Map::from_iter([(route.status.as_str().into(), answer("The tool's result"))]);
    responses.entry("200").or_insert(answer("A dry run's result"));
    responses.extend(
        (is_on_task && tool.is_read_only())
            .then(|| ("304".into(), json!({ "description": "The task has not changed" }))),
    );
    responses.extend(
        ["4XX", "5XX"].map(|range| (range.into(), json!({ "$ref": "#/components/responses/Problem" }))),
    );

    let required: Vec<_> = body.keys().filter(|name| is_required(name)).collect();
    let schema = json!({ "schema": { "type": "object", "properties": body, "required": required, "additionalProperties": false } });
    let media_types = ["application/json"]
        .into_iter()
        .chain((route.method == "PATCH").then_some("application/merge-patch+json"));
    let request = json!({ "required": !required.is_empty(), "content": media_types.map(|name| (name, schema.clone())).collect::<Value>() });
    let scope = match tool.about.scope {
        Scope::PlanRead | Scope::BooksRead => "read",
        Scope::PlanWrite | Scope::BooksWrite => "write",
        _ => "full",
    };
    let fields = [
        (
            "operationId",
            json!(route.clears.map_or(tool.about.name.into(), |_| tool.about.name.replace("set_", "clear_"))),
        ),
        ("summary", json!(tool.about.title())),
        ("description", json!(tool.about.description)),
        ("x-daybook-scope", json!(scope)),
        ("parameters", json!(parameters)),
        ("responses", json!(responses)),
    ];
    let mcp_tool =
        crate::calls::Profile::Default.serves(tool).then(|| ("x-mcp-tool", json!(tool.about.name)));
    fields
        .into_iter()
        .chain(mcp_tool)
        .chain((has_body && !body.is_empty()).then_some(("requestBody", request)))
        .collect()
}
