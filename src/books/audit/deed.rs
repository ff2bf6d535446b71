use serde_json::Value;

use crate::books::draft::Version;
use crate::books::prelude::*;
use crate::kernel::contrast::contrast;
use crate::kernel::history::{self, Fields};

/// What a call did to one record.
#[derive(Clone)]
pub struct Deed {
    pub kind: Kind,
    pub id: String,
    pub label: String,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

impl Deed {
    /// With only the fields that differ, if it had a state both before and after.
    pub(in crate::books) fn between(
        version: &Version,
        before: Option<Fields>,
        after: Option<Fields>,
    ) -> Self {
        let (before, after) = match (before, after) {
            (Some(before), Some(after)) => history::difference(&before, &after).unzip(),
            whole => whole,
        };
        Self { kind: version.kind, id: version.id.clone(), label: version.label.clone(), before, after }
    }

    /// Its label, with what changed in each field that a person would know.
    pub fn told(&self, currency: Currency) -> String {
        let field = |(name, new): (&String, &Value)| {
            let old = self.before.as_ref()?.get(name).unwrap_or(&Value::Null);
            let amounts = [old, new].map(|side| currency.format(side.as_i64().unwrap_or_default()));
            let (name, [old, new]) = match name.strip_suffix("_cents") {
                Some(name) => (name, amounts),
                None if name.ends_with("_id") || name.ends_with("_ids") || new.is_object() => return None,
                None if [old, new].iter().any(|side| side.get(0).is_some_and(Value::is_object)) => {
                    return (name == "line_items").then(|| "other items".into());
                }
                None => (name.as_str(), contrast(name, old, new, &|_| None)),
            };
            let (name, new) = (name.replace('_', " "), if new.is_empty() { "none".into() } else { new });
            Some(if old.is_empty() { format!("{name} {new}") } else { format!("{name} {old} → {new}") })
        };
        let changed: Vec<_> = self.after.iter().flatten().filter_map(field).collect();
        match (&self.before, &self.after) {
            (Some(_), None) => format!("{}: deleted", self.label),
            _ if changed.is_empty() => self.label.clone(),
            _ => format!("{}: {}", self.label, changed.join(", ")),
        }
    }
}
