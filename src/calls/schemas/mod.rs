//! Renders `schemas/` and the tool reference from the catalogue. Native only.

mod reference;
pub mod tidy;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::submission::Shared;
use super::{Profile, catalogue};
use crate::kernel::about::Caution;
use crate::kernel::error::ToolError;
use crate::kernel::teaching::TeachingError;
use crate::kernel::tool::Tool;

/// Each file, as its path in the project and its content.
pub fn files() -> Vec<(String, String)> {
    let listed = catalogue::tools().filter(|tool| Profile::Default.serves(tool));
    let definitions: Vec<_> = listed.map(|tool| (tool, definition(tool))).collect();
    let schemas = definitions
        .iter()
        .map(|(tool, json)| (format!("schemas/{}.json", tool.about.name), format!("{json:#}\n")));
    schemas.chain([("docs/tools.md".into(), reference::render(&definitions))]).collect()
}

pub fn definition(tool: &Tool) -> Value {
    let about = tool.about;
    let mut definition = json!({
        "name": about.name,
        "title": about.title(),
        "description": about.description,
        "inputSchema": input(tool),
        "outputSchema": output(tool),
        "annotations": {
            "title": about.title(),
            "readOnlyHint": tool.is_read_only(),
            "destructiveHint": about.destructive,
            "idempotentHint": about.idempotent,
            "openWorldHint": false,
        },
    });
    if let (Some(uri), Some(fields)) = (about.card, definition.as_object_mut()) {
        // Older hosts read the flat key.
        fields.insert("_meta".into(), json!({ "ui": { "resourceUri": uri }, "ui/resourceUri": uri }));
    }
    definition
}

pub fn input(tool: &Tool) -> Value {
    // Some models' APIs refuse a `$ref` in a tool's parameters.
    let mut generator =
        SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true).into_generator();
    let [own, _] = tool.schemas;
    let [mut own, mut shared] = [own, Shared::json_schema].map(|schema| schema(&mut generator).to_value());
    tidy::respell(&mut own, tool.about.spelling);
    tidy::respell(&mut shared, Shared::spelling(tool));
    let properties = |schema: &Value| {
        schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default().into_iter()
    };
    let taken = properties(&shared).filter(|(name, _)| Shared::names(tool).contains(&name.as_str()));
    let mut schema = json!({
        "type": "object",
        "properties": properties(&own).chain(taken).collect::<Map<_, _>>(),
        "required": own.get("required").cloned().unwrap_or(json!([])),
    });
    tidy::input(&mut schema);
    schema
}

pub fn for_results() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_serialize().into_generator()
}

fn holding(name: &str, value: Value) -> Value {
    json!({ "type": "object", "properties": { name: value }, "required": [name] })
}

/// What a call that succeeds gives, untidied. The definitions that it names are left in the generator.
pub fn success(tool: &Tool, generator: &mut SchemaGenerator) -> Value {
    let [_, result] = tool.schemas;
    let result = result(generator).to_value();
    let is_object = result.get("$ref").is_some() || result.get("type").is_some_and(|kind| kind == "object");
    let mut branches = match result.get("anyOf").and_then(Value::as_array) {
        // An optional record: the record itself, or a wrapped null.
        Some(options) => {
            options.iter().take(1).cloned().chain([holding("result", json!({ "type": "null" }))]).collect()
        }
        None if is_object => vec![result],
        None => vec![holding("result", result)],
    };
    let (flag, list) =
        (json!({ "type": "boolean" }), |items| json!({ "type": "array", "items": { "type": items } }));
    let added = match (tool.is_read_only(), tool.about.is_of_books()) {
        (true, _) => json!({}),
        (false, false) => json!({ "dryRun": flag }),
        (false, true) => json!({ "dry_run": flag, "entries": list("object"), "warnings": list("string") }),
    };
    branches.extend((tool.about.caution != Caution::None).then(|| holding("approved", flag)));
    json!({ "type": "object", "properties": added, "anyOf": branches })
}

fn output(tool: &Tool) -> Value {
    let mut generator = for_results();
    let mut schema = success(tool, &mut generator);
    let error = match tool.about.is_of_books() {
        true => TeachingError::json_schema(&mut generator).to_value(),
        false => holding("error", ToolError::json_schema(&mut generator).to_value()),
    };
    if let Some(Value::Array(branches)) = schema.get_mut("anyOf") {
        branches.push(error);
    }
    if let Value::Object(fields) = &mut schema {
        fields.insert("$defs".into(), generator.take_definitions(false).into());
    }
    tidy::output(&mut schema);
    schema
}
