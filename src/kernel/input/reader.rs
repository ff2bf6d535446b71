//! The `Deserializer` behind every tool's arguments.

use serde::de::{self, DeserializeSeed, Error as _, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

use super::nullable::NULLABLE_MARK;
use super::problem::Problem;
use super::spelling::{Spelled, Spelling, public_name, spell};

/// The name under which a type asks to be visited as a string, or else as a newtype around an object.
pub const TEXT_OR_OBJECT: &str = "text or object";

/// A value, or `None` for a field that was left out.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub Option<&'a Value>, pub Spelling);

impl Reader<'_> {
    fn refuse(self, expected: &dyn Expected) -> Problem {
        let got = match self.0 {
            None => return Problem::missing(expected),
            Some(Value::Null) => Unexpected::Unit,
            Some(Value::Bool(value)) => Unexpected::Bool(*value),
            Some(Value::Number(number)) => number
                .as_i64()
                .map_or(Unexpected::Float(number.as_f64().unwrap_or_default()), Unexpected::Signed),
            Some(Value::String(text)) => Unexpected::Str(text),
            Some(Value::Array(_)) => Unexpected::Seq,
            Some(Value::Object(_)) => Unexpected::Map,
        };
        Problem::invalid_type(got, expected)
    }

    fn refuse_all_but(self, values: &[&'static str]) -> Problem {
        self.refuse(&format!("one of {}", values.join(", ")).as_str()).among(values)
    }

    /// Some clients send every argument as a string: where another type is due, one is parsed once.
    fn unquoted<T>(self, is_due: fn(&Value) -> bool, read: impl FnOnce(Reader) -> T) -> T {
        let parsed = self.0.and_then(Value::as_str).and_then(|text| serde_json::from_str(text).ok());
        read(Reader(parsed.as_ref().filter(|value| is_due(value)).or(self.0), self.1))
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.0 {
            None => Err(self.refuse(&visitor)),
            Some(Value::Null) => visitor.visit_unit(),
            Some(Value::Bool(value)) => visitor.visit_bool(*value),
            Some(Value::Number(number)) => match number.as_i64() {
                Some(whole) => visitor.visit_i64(whole),
                None => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Some(Value::String(text)) => visitor.visit_str(text),
            Some(Value::Array(items)) => visitor.visit_seq(Items(items.iter().enumerate(), self.1)),
            Some(Value::Object(fields)) => {
                let fields = fields.iter().map(|(name, value)| (name.as_str(), Some(value)));
                visitor.visit_map(Fields::new(fields, &[]))
            }
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.0 {
            Some(Value::String(text)) => visitor.visit_str(text),
            _ => Err(self.refuse(&visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.unquoted(Value::is_boolean, |reader| match reader.0 {
            Some(Value::Bool(value)) => visitor.visit_bool(*value),
            _ => Err(reader.refuse(&"true or false")),
        })
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.unquoted(Value::is_number, |reader| match reader.0.and_then(Value::as_f64) {
            Some(number) => visitor.visit_f64(number),
            None => Err(reader.refuse(&visitor)),
        })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.unquoted(Value::is_array, |reader| match reader.0 {
            Some(Value::Array(items)) => visitor.visit_seq(Items(items.iter().enumerate(), self.1)),
            _ => Err(reader.refuse(&visitor)),
        })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.unquoted(Value::is_object, |reader| match reader.0 {
            Some(Value::Object(_)) => reader.deserialize_any(visitor),
            _ => Err(reader.refuse(&"an object")),
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.unquoted(Value::is_object, |reader| visitor.visit_map(Fields::of_struct(reader, known)?))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match self.0.and_then(Value::as_str).filter(|text| variants.contains(text)) {
            Some(variant) => visitor.visit_enum(variant.into_deserializer()),
            None => Err(self.refuse_all_but(variants)),
        }
    }

    // Null is a value like any other here, so only a `Nullable` accepts it.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.0.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match (name, self.0) {
            (NULLABLE_MARK, Some(Value::Null)) => visitor.visit_none(),
            (NULLABLE_MARK, Some(Value::String(text))) if text == "null" => visitor.visit_str(text),
            (TEXT_OR_OBJECT, Some(Value::String(text))) if !text.trim_start().starts_with('{') => {
                visitor.visit_str(text)
            }
            (TEXT_OR_OBJECT, Some(Value::Array(_) | Value::Bool(_) | Value::Null | Value::Number(_))) => {
                Err(self.refuse(&visitor))
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 char bytes byte_buf unit unit_struct tuple tuple_struct
        identifier ignored_any
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Value>>, Spelling);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Problem;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Problem> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Reader(Some(item), self.1))
            .map(Some)
            .map_err(|problem| problem.inside(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

type Field<'a> = (&'a str, Option<&'a Value>);

struct Fields<'a> {
    rest: std::vec::IntoIter<Field<'a>>,
    current: Option<Field<'a>>,
    spelling: Spelling,
}

impl<'a> Fields<'a> {
    fn new(fields: impl Iterator<Item = Field<'a>>, spelling: Spelling) -> Self {
        Self { rest: fields.collect::<Vec<_>>().into_iter(), current: None, spelling }
    }

    /// Offers every known field, given or not, so that a missing one can say what it expects.
    fn of_struct(reader: Reader<'a>, known: &'static [&'static str]) -> Result<Self, Problem> {
        let public = |field: &'static str| public_name(reader.1, field);
        let names = || known.iter().copied().filter_map(public);
        let Some(Value::Object(given)) = reader.0 else {
            let names: Vec<_> = names().collect();
            return Err(reader.refuse(&format!("an object with {}", names.join(", ")).as_str()));
        };
        if let Some(unknown) = given.keys().find(|given| !names().any(|name| name == *given)) {
            return Err(Problem::unknown(unknown, names().collect()));
        }
        // Some models fill in every optional argument with "", which must not clear anything.
        let value = |field| given.get(public(field)?).filter(|value| *value != "");
        Ok(Self::new(known.iter().map(|field| (*field, value(field))), reader.1))
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Problem> {
        self.current = self.rest.next();
        self.current.map(|(name, _)| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Problem> {
        let (field, given) = self.current.ok_or_else(|| Problem::custom("has a value without a name"))?;
        let fixed = match spell(self.spelling, field) {
            Some(Spelled::Fixed(text)) => Some(Value::from(text)),
            Some(Spelled::Among(values))
                if given.is_some_and(|given| !values.iter().any(|value| given == value)) =>
            {
                return Err(Reader(given, &[]).refuse_all_but(values).inside(field));
            }
            _ => None,
        };
        seed.deserialize(Reader(fixed.as_ref().or(given), self.spelling))
            .map_err(|problem| problem.inside(public_name(self.spelling, field).unwrap_or(field)))
    }
}
