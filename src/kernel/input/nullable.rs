//! Arguments for which null means something.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Visitor};

/// How a `Nullable` makes itself known to the reader and to the schema renderer.
pub const NULLABLE_MARK: &str = "x-nullable";

#[derive(Clone, Debug)]
pub struct Nullable<T>(pub Option<T>);

/// Left out, the field stays; null clears it.
pub type Patch<T> = Option<Nullable<T>>;

impl<T> Nullable<T> {
    pub fn get<U>(self) -> Option<U>
    where
        T: Into<U>,
    {
        self.0.map(Into::into)
    }

    /// Sets the field, or clears it.
    pub fn apply<U>(patch: Patch<T>, field: &mut Option<U>)
    where
        T: Into<U>,
    {
        if let Some(value) = patch {
            *field = value.get();
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Nullable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NULLABLE_MARK, OrNull(PhantomData)).map(Self)
    }
}

struct OrNull<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OrNull<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value or null")
    }

    fn visit_none<E: de::Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    // The word "null", from a client that quotes everything. It stays a word wherever it can be one.
    fn visit_str<E: de::Error>(self, word: &str) -> Result<Option<T>, E> {
        Ok(T::deserialize(IntoDeserializer::<E>::into_deserializer(word)).ok())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Option<T>, D::Error> {
        T::deserialize(deserializer).map(Some)
    }
}

impl<T: JsonSchema> JsonSchema for Nullable<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Nullable{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), { "type": "null" }], NULLABLE_MARK: true })
    }
}
