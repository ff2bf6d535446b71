//! The tool reference in `docs/`, from the same definitions that clients list.

use serde_json::Value;

use crate::calls::submission::Shared;
use crate::kernel::about::Caution;
use crate::kernel::tool::Tool;

const INTRODUCTION: &str = "# Tool reference

Generated from the tool definitions by `npm run schemas`. [The plan](plan.md) and [the books](books.md) explain
the rules that the tools share, and [`schemas/`](../schemas) holds each tool's exact input and output schema.

Required arguments are in **bold**. Each tool's marks name the shared arguments that it also takes.
";

pub fn render(definitions: &[(&Tool, Value)]) -> String {
    let index = definitions.iter().map(|(tool, _)| format!("[`{0}`](#{0})", tool.about.name));
    let sections = definitions.iter().map(|(tool, definition)| section(tool, &definition["inputSchema"]));
    format!("{INTRODUCTION}\n{}\n{}", index.collect::<Vec<_>>().join(" ·\n"), sections.collect::<String>())
}

fn section(tool: &Tool, input: &Value) -> String {
    let about = tool.about;
    let shared = Shared::names(tool);
    let marks = [
        Some(format!("Scope `{}`", about.scope.as_str())),
        about.second_scope.map(|scope| format!("also `{}`", scope.as_str())),
        about.role.map(|role| format!("role {}", role.as_str())),
        tool.is_read_only().then(|| "read-only".into()),
        (about.caution != Caution::None).then(|| "confirmed".into()),
        (about.caution == Caution::Grave).then(|| "pays or voids".into()),
        (!about.is_default).then(|| "not listed at `/mcp`".into()),
        about.destructive.then(|| "destructive".into()),
        about.owner_only.then(|| "owner only".into()),
        (!shared.is_empty()).then(|| format!("takes `{}`", shared.join("`, `"))),
    ];
    let marks = marks.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let rows: String = fields(input)
        .filter(|(name, ..)| !shared.contains(&name.as_str()))
        .map(|(name, schema, required)| {
            let bold = if required { "**" } else { "" };
            format!("| {bold}`{name}`{bold} | {} | {} |\n", shape(schema), note(schema))
        })
        .collect();
    let table = if rows.is_empty() {
        rows
    } else {
        format!("\n| Argument | Type | Notes |\n| --- | --- | --- |\n{rows}")
    };
    format!("\n## {}\n\n{}\n\n{marks}.\n{table}", about.name, about.description)
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value, bool)> {
    let is_required =
        |name: &String| object["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name));
    object["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(move |(name, schema)| (name, schema, is_required(name)))
}

fn note(schema: &Value) -> &str {
    let first_option = || schema.pointer("/anyOf/0/description")?.as_str();
    schema["description"].as_str().or_else(first_option).unwrap_or_default()
}

fn shape(schema: &Value) -> String {
    let range = |low: &str, high: &str| match (&schema[low], &schema[high]) {
        (_, Value::Null) => String::new(),
        (Value::Null, high) => format!(" (≤{high})"),
        (low, high) => format!(" ({low} to {high})"),
    };
    let join = |items: &[Value], show: fn(&Value) -> String, between| {
        items.iter().map(show).collect::<Vec<_>>().join(between)
    };
    if let Some(options) = schema["anyOf"].as_array() {
        return join(options, shape, " or ");
    }
    if let Some(values) = schema["enum"].as_array() {
        return join(values, |value| format!("`{}`", value.as_str().unwrap_or_default()), ", ");
    }
    match schema["type"].as_str().unwrap_or_default() {
        "string" => format!("text{}", range("minLength", "maxLength")),
        "number" => format!("number{}", range("minimum", "maximum")),
        "array" => format!("list{} of {}", range("minItems", "maxItems"), shape(&schema["items"])),
        "object" if schema["properties"].is_object() => {
            let names = fields(schema)
                .map(|(name, _, required)| format!("{name}{}", if required { "" } else { "?" }));
            format!("`{{{}}}`", names.collect::<Vec<_>>().join(", "))
        }
        other => other.into(),
    }
}
