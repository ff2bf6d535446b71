//! What a held call would do: in words for the owner, and as a digest that ties their answer to it.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::kernel::change::{ChangeSet, Outline};
use crate::kernel::contrast::contrast;
use crate::kernel::history::{Event, Fields};
use crate::kernel::prelude::*;
use crate::kernel::secret;

/// Enough for the largest batch, and small enough for one row.
const MOST_BYTES: usize = 300_000;
const MOST_UNITS_A_FIELD: usize = 4000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Previews {
    shown: Vec<Preview>,
    total: usize,
    outline: Option<Outline>,
}

/// One thing that the call would do. Its longer values have been put in words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    pub about: Option<String>,
    pub action: String,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

impl Previews {
    pub fn of(set: &ChangeSet) -> Self {
        let outline = set.outline.as_ref().map(|outline| Outline {
            summary: outline.summary.clone(),
            entries: as_many_as_fit(outline.entries.iter().cloned()),
            currency: outline.currency,
            ..Outline::default()
        });
        let shown = as_many_as_fit(set.events.iter().map(|event| Preview::of(event, set)));
        Self { shown, total: set.events.len(), outline }
    }
}

fn as_many_as_fit<T: Serialize>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut bytes = 0;
    let fits = |item: &T| {
        bytes += json!(item).to_string().len();
        bytes <= MOST_BYTES
    };
    items.take_while(fits).collect()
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

/// The same for two runs of a call that do the same to the same records. Instants and new ids differ on every
/// run, and are left out.
pub fn digest(change: &Change) -> String {
    let deed = |event: &Event| json!([event.action, event.subject_id, event.before, event.after]);
    let mut deeds = match change.outline() {
        Some(outline) => outline.terms.clone(),
        None => change.events().iter().map(deed).collect(),
    };
    keep_what_lasts(&mut deeds, &change.ids.minted());
    secret::hash(&deeds.to_string())
}

fn keep_what_lasts(value: &mut Value, minted: &HashMap<String, usize>) {
    match value {
        Value::String(text) => {
            if let Some(order) = minted.get(text) {
                *value = (*order).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| keep_what_lasts(item, minted)),
        Value::Object(fields) => {
            fields.retain(|name, _| !name.ends_with("At") && !name.ends_with("_at") && name != "clientId");
            fields.values_mut().for_each(|field| keep_what_lasts(field, minted));
        }
        _ => {}
    }
}
