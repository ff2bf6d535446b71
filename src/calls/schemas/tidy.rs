//! Brings derived schemas into the plain form that every client accepts.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};

use crate::kernel::input::{NULLABLE_MARK, Spelled, Spelling, public_name};

type Object = Map<String, Value>;

/// Gives the fields of a shared argument type one tool's names for them.
pub fn respell(schema: &mut Value, spelling: Spelling) {
    each(schema, |schema| {
        let public = |field: &str| public_name(spelling, field).map(str::to_owned);
        if let Some(Value::Object(fields)) = schema.get_mut("properties") {
            for (field, spelled) in spelling {
                if let (Spelled::Among(values), Some(Value::Object(options))) =
                    (spelled, fields.get_mut(*field))
                {
                    options.insert("enum".into(), json!(values));
                }
            }
            *fields =
                fields.iter().filter_map(|(field, value)| Some((public(field)?, value.clone()))).collect();
        }
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            *required =
                required.iter().filter_map(|field| public(field.as_str()?)).map(Value::from).collect();
        }
    });
}

/// Objects are closed, and only a `Nullable` admits null.
pub fn input(schema: &mut Value) {
    each(schema, |schema| {
        if schema.shift_remove(NULLABLE_MARK).is_none() {
            drop_null(schema);
            schema.shift_remove(NULLABLE_MARK);
        }
        if schema.contains_key("properties") {
            schema.insert("additionalProperties".into(), false.into());
        }
        if let Some(Value::String(description)) = schema.get_mut("description") {
            *description = description.replace('\n', " ");
        }
        drop_noise(schema);
    });
}

/// Objects stay open for later fields. A field is either optional or nullable, never both.
pub fn output(schema: &mut Value) {
    each(schema, |schema| {
        let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        for (name, field) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
        {
            if let Some(field) = field.as_object_mut().filter(|_| !required.iter().any(|known| known == name))
            {
                drop_null(field);
            }
        }
        // Gemini takes one `type` per schema.
        if schema.get("type").is_some_and(Value::is_array) {
            drop_null(schema);
            let value = std::mem::take(schema);
            schema.insert("anyOf".into(), json!([value, { "type": "null" }]));
        }
        // A result's doc comments are written for us.
        schema.shift_remove("description");
        drop_noise(schema);
    });
}

fn each(schema: &mut Value, visit: impl Fn(&mut Object) + Clone) {
    let visit = move |schema: &mut Schema| schema.as_object_mut().into_iter().for_each(&visit);
    if let Ok(schema) = <&mut Schema>::try_from(schema) {
        RecursiveTransform(visit).transform(schema);
    }
}

/// Undoes the three ways in which schemars lets an `Option` be null.
fn drop_null(schema: &mut Object) {
    if let Some(Value::Array(kinds)) = schema.get("type")
        && let Some(kind) = kinds.iter().find(|kind| *kind != "null").cloned()
    {
        schema.insert("type".into(), kind);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some([Value::Object(inner), null]) =
        schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && *null == json!({ "type": "null" })
    {
        let inner = inner.clone();
        schema.shift_remove("anyOf");
        for (keyword, value) in inner {
            schema.entry(keyword).or_insert(value);
        }
    }
}

/// Keywords that say nothing, and that a model would pay tokens for.
fn drop_noise(schema: &mut Object) {
    schema.retain(|keyword, value| match keyword.as_str() {
        "format" | "title" | "default" => false,
        "minLength" | "minItems" => *value != 0,
        "required" => *value != json!([]),
        "$defs" => *value != json!({}),
        "additionalProperties" => *value != true,
        _ => true,
    });
}
