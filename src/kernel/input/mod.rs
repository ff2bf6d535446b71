//! Reads a tool's arguments into its types, forgiving what models get wrong and naming the rest.
//!
//! An optional argument is an `Option`, one that may be null a `Nullable`, and one that null clears a
//! `Patch`. Argument types use neither `#[serde(default)]` nor `#[serde(flatten)]`.

mod nullable;
mod problem;
mod reader;
mod spelling;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

pub use nullable::{NULLABLE_MARK, Nullable, Patch};
pub use problem::excerpt;
pub use reader::TEXT_OR_OBJECT;
pub use spelling::{Spelled, Spelling, public_name};

use super::error::{Error, Result};
use reader::Reader;

#[derive(Clone, Debug)]
pub struct Arguments {
    given: Value,
    /// Those that the call path has taken, which the tool accepts without seeing.
    taken: &'static [&'static str],
    spelling: Spelling,
}

impl Arguments {
    pub fn parse(json: &str) -> Result<Self> {
        // Each is parsed apart, so that an endless number or too deep a nesting can be named.
        let raw: IndexMap<String, &RawValue> =
            serde_json::from_str(json).map_err(|_| Error::invalid("The arguments must be a JSON object."))?;
        let parse = |(name, value): (String, &RawValue)| match serde_json::from_str(value.get()) {
            Ok(value) => Ok((name, value)),
            Err(error) => Err(Error::invalid(format!("`{}` cannot be read: {error}.", excerpt(&name)))),
        };
        Ok(raw.into_iter().map(parse).collect::<Result<Map<_, _>>>()?.into())
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(Reader(Some(&self.given), self.spelling))
            .map_err(|problem| problem.also_accepting(self.taken))?)
    }

    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// Each text at any depth, with the name of the field that holds it.
    pub fn texts(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        collect_texts("", &self.given, &mut found);
        found
    }

    /// Removes the named arguments, for the call path to read.
    pub fn split_off(&mut self, names: &'static [&'static str]) -> Self {
        self.taken = names;
        let Value::Object(all) = &mut self.given else { return Map::new().into() };
        names.iter().filter_map(|name| all.shift_remove_entry(*name)).collect::<Map<_, _>>().into()
    }

    /// One spelling for arguments that mean the same: keys sorted, empty strings left out.
    pub fn canonical(&self) -> String {
        let mut value = self.given.clone();
        drop_empty_fields(&mut value);
        value.sort_all_objects();
        value.to_string()
    }
}

fn collect_texts(name: &str, value: &Value, found: &mut Vec<(String, String)>) {
    match value {
        // The reader takes a list or an object that was sent as a string.
        Value::String(text) => match serde_json::from_str(text) {
            Ok(quoted @ (Value::Array(_) | Value::Object(_))) => collect_texts(name, &quoted, found),
            _ => found.push((name.into(), text.clone())),
        },
        Value::Object(fields) => fields.iter().for_each(|(name, field)| collect_texts(name, field, found)),
        Value::Array(items) => items.iter().for_each(|item| collect_texts(name, item, found)),
        _ => {}
    }
}

fn drop_empty_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| field != "");
            fields.values_mut().for_each(drop_empty_fields);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        _ => {}
    }
}

impl From<Value> for Arguments {
    fn from(given: Value) -> Self {
        Self { given, taken: &[], spelling: &[] }
    }
}

impl From<Map<String, Value>> for Arguments {
    fn from(fields: Map<String, Value>) -> Self {
        Value::Object(fields).into()
    }
}
