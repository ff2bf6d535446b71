//! Records that go from the database to the caller as the text they were stored as.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::kernel::error::Result;

/// The JSON of a `T`, unparsed.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Stored<T>(Box<RawValue>, #[serde(skip)] PhantomData<T>);

impl<T> Stored<T> {
    pub fn json(&self) -> &str {
        self.0.get()
    }

    /// As a `T`, or as any type with some of its fields.
    pub fn read<Part: DeserializeOwned>(&self) -> Result<Part> {
        Ok(serde_json::from_str(self.0.get())?)
    }
}

impl<T: JsonSchema> JsonSchema for Stored<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
