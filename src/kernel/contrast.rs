//! A field's old and new value in words, keeping only what differs, so that no cut can hide the difference.

use serde_json::Value;

/// Letters kept on each side of a difference.
const CONTEXT: usize = 24;
const NAMING_FIELDS: [&str; 5] = ["title", "text", "summary", "url", "name"];

/// `name_of` knows what a person calls the record with an id.
pub fn contrast(
    field: &str,
    old: &Value,
    new: &Value,
    name_of: &dyn Fn(&str) -> Option<String>,
) -> [String; 2] {
    let holds_ids = field.ends_with("Id") || ["dependsOn", "mergedInto"].contains(&field);
    let told = |value: &Value| match value.as_str().filter(|_| holds_ids) {
        Some(id) => name_of(id).unwrap_or("another".into()),
        None => tell(value),
    };
    let list = |items: &mut dyn Iterator<Item = &Value>| items.map(told).collect::<Vec<_>>().join(", ");
    let only_in = |side: &Vec<Value>, other: &Vec<Value>| {
        let differing = list(&mut side.iter().filter(|item| !other.contains(item)));
        match (side.iter().filter(|item| other.contains(item)).count(), differing.is_empty()) {
            (0, _) => differing,
            (same, true) => format!("{same} unchanged"),
            (same, false) => format!("{differing}, and {same} unchanged"),
        }
    };
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => [only_in(old, new), only_in(new, old)],
        (Value::String(old), Value::String(new)) if !holds_ids => around_difference(old, new),
        _ => {
            [old, new].map(|side| side.as_array().map_or_else(|| told(side), |items| list(&mut items.iter())))
        }
    }
}

fn around_difference(old: &str, new: &str) -> [String; 2] {
    let same = |(left, right): &(char, char)| left == right;
    let start = old.chars().zip(new.chars()).take_while(same).count();
    let shorter = old.chars().count().min(new.chars().count());
    let end = old.chars().rev().zip(new.chars().rev()).take(shorter - start).take_while(same).count();
    let [before, after] = [start, end].map(|shared| if shared > 2 * CONTEXT { shared - CONTEXT } else { 0 });
    let mark = |dropped: usize| if dropped > 0 { "…" } else { "" };
    [old, new].map(|text| {
        let kept: String = text.chars().take(text.chars().count() - after).skip(before).collect();
        format!("{}{kept}{}", mark(before), mark(after))
    })
}

fn tell(value: &Value) -> String {
    let joined = |parts: Vec<String>, between| {
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
    };
    match value {
        Value::Null => String::new(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(tell).collect(), ", "),
        Value::Object(fields) => {
            let speaks_for_itself = NAMING_FIELDS.iter().any(|name| fields.contains_key(*name));
            let part = |(name, field): (&String, &Value)| match field {
                Value::Bool(is_ticked) if speaks_for_itself => if *is_ticked { "✓" } else { "" }.into(),
                _ if speaks_for_itself => tell(field),
                _ => format!("{name} {}", tell(field)),
            };
            joined(
                fields.iter().filter(|(name, _)| *name != "id" && !name.ends_with("Id")).map(part).collect(),
                " · ",
            )
        }
    }
}
