//! What a held call would do: in words for the owner, and as a digest that ties their answer to it.

use serde_json::{Value, json};

use crate::kernel::change::ChangeSet;
use crate::kernel::contrast::contrast;
use crate::kernel::history::{Event, Fields};
use crate::kernel::prelude::*;
use crate::kernel::secret;

/// Enough for the largest batch, and small enough for one row.
const MOST_BYTES: usize = 300_000;
const MOST_UNITS_A_FIELD: usize = 4000;

#[derive(Default, Serialize)]
pub struct Previews {
    shown: Vec<Preview>,
    total: usize,
}

/// One thing that the call would do. Its longer values have been put in words.
#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub about: Option<String>,
    pub action: String,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

impl Previews {
    pub fn of(set: &ChangeSet) -> Self {
        let mut bytes = 0;
        let fits = |preview: &Preview| {
            bytes += json!(preview).to_string().len();
            bytes <= MOST_BYTES
        };
        Self {
            shown: set.events.iter().map(|event| Preview::of(event, set)).take_while(fits).collect(),
            total: set.events.len(),
        }
    }
}

impl Preview {
    fn of(event: &Event, set: &ChangeSet) -> Self {
        let field = |(name, new): (&String, &Value)| {
            let old = event.before.as_ref().and_then(|before| before.get(name)).unwrap_or(&Value::Null);
            let [old_words, new_words] = contrast(name, old, new, &|id| set.names.get(id).cloned());
            let side = |value: &Value, words: String| match value {
                Value::Null | Value::Bool(_) | Value::Number(_) => (name.clone(), value.clone()),
                _ => (name.clone(), marked_cut(&words, MOST_UNITS_A_FIELD).into()),
            };
            (side(old, old_words), side(new, new_words))
        };
        let (before, after): (Fields, Fields) = event.after.iter().flatten().map(field).unzip();
        Self {
            about: event.about.clone(),
            action: event.action.into(),
            before: event.before.as_ref().map(|_| before),
            after: Some(after),
        }
    }
}

pub fn marked_cut(text: &str, limit: usize) -> String {
    if length(text) > limit { cut(text, limit - 10) + " […] (cut)" } else { text.into() }
}

/// The same for two runs of a call that do the same to the same records. Instants and new ids differ on every
/// run, and are left out.
pub fn digest(change: &Change) -> String {
    let minted = change.ids.minted();
    let id = |value: &Value| {
        value
            .as_str()
            .and_then(|text| minted.get(text))
            .map_or_else(|| value.clone(), |order| (*order).into())
    };
    let lasting = |fields: &Option<Fields>| -> Vec<Value> {
        let kept = fields.iter().flatten().filter(|(name, _)| !name.ends_with("At") && *name != "clientId");
        kept.map(|(name, value)| {
            json!([name, value.as_array().map_or_else(|| id(value), |items| items.iter().map(id).collect())])
        })
        .collect()
    };
    let deed = |event: &Event| {
        json!([event.action, id(&json!(event.subject_id)), lasting(&event.before), lasting(&event.after)])
    };
    secret::hash(&change.events().iter().map(deed).collect::<Value>().to_string())
}
