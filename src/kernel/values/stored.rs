//! Records that go from the database to the caller as the text they were stored as.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::kernel::error::Result;

/// The JSON of a `T`, unparsed.
pub struct Stored<T>(String, PhantomData<T>);

impl<T> Stored<T> {
    /// For JSON that Daybook itself stored, which is not checked again.
    pub(crate) fn unchecked(json: String) -> Self {
        Self(json, PhantomData)
    }

    pub fn json(&self) -> &str {
        &self.0
    }

    /// As a `T`, or as any type with some of its fields.
    pub fn read<Part: DeserializeOwned>(&self) -> Result<Part> {
        Ok(serde_json::from_str(&self.0)?)
    }
}

impl<'de, T> Deserialize<'de> for Stored<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(|json| Self::unchecked(Box::<str>::from(json).into()))
    }
}

/// As a `RawValue` does it. Making one would mean parsing the text.
impl<T> Serialize for Stored<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const RAW: &str = "$serde_json::private::RawValue";
        let mut raw = serializer.serialize_struct(RAW, 1)?;
        raw.serialize_field(RAW, &self.0)?;
        raw.end()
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
