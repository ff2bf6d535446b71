mod app;
mod browser;
mod client;
mod sqlite;
mod world;

pub use app::{App, CALLBACK, VERIFIER, register, sent_back};
pub use browser::{Browser, between, encode};
pub use client::Client;
pub use daybook::kernel::values::{DAY, HOUR, MINUTE};
pub use serde_json::{Value, json};
pub use sqlite::Fault;
pub use world::{BASE, Reply, World, at};

/// One field of each record in a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

/// Checks the fields that `expected` names. Null stands for absent too.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    let picked: Value =
        expected.as_object().unwrap().keys().map(|name| (name.clone(), actual[name].clone())).collect();
    assert_eq!(picked, expected, "in {actual}");
}

/// The object, with more fields.
pub fn with(object: &Value, more: Value) -> Value {
    object
        .as_object()
        .unwrap()
        .iter()
        .chain(more.as_object().unwrap())
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}
