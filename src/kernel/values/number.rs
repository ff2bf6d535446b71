//! Bounded numbers.

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::inline_schema;

/// A whole number. `5.0` counts as one, since JSON does not tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Whole<const MIN: i64, const MAX: i64>(i64);

impl<const MIN: i64, const MAX: i64> Whole<MIN, MAX> {
    pub const LEAST: Self = Self(MIN);

    pub fn new(value: i64) -> Option<Self> {
        (MIN..=MAX).contains(&value).then_some(Self(value))
    }

    pub const fn get(self) -> i64 {
        self.0
    }

    /// As a length or a limit.
    pub const fn size(self) -> usize {
        self.0 as usize
    }
}

impl<const MIN: i64, const MAX: i64> From<Whole<MIN, MAX>> for i64 {
    fn from(whole: Whole<MIN, MAX>) -> i64 {
        whole.0
    }
}

impl<'de, const MIN: i64, const MAX: i64> Deserialize<'de> for Whole<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_f64(Range { min: MIN, max: MAX, whole: true })
            .map(|value| Self(value as i64))
    }
}

inline_schema!([const MIN: i64, const MAX: i64] Whole<MIN, MAX>, |_| {
    "type": "number", "minimum": MIN, "maximum": MAX
});

/// Any number within ±10^15, where doubles still hold every whole number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

impl Number {
    pub const LIMIT: i64 = 1_000_000_000_000_000;
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Range { min: -Self::LIMIT, max: Self::LIMIT, whole: false }).map(Self)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

inline_schema!([] Number, |_| { "type": "number" });

struct Range {
    min: i64,
    max: i64,
    whole: bool,
}

impl Visitor<'_> for Range {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {}number from {} to {}", if self.whole { "whole " } else { "" }, self.min, self.max)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        let is_whole = value.fract() == 0.0;
        if (self.min as f64..=self.max as f64).contains(&value) && (is_whole || !self.whole) {
            return Ok(value);
        }
        let exact = is_whole && value.abs() <= Number::LIMIT as f64;
        Err(E::invalid_value(
            if exact { Unexpected::Signed(value as i64) } else { Unexpected::Float(value) },
            &self,
        ))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }
}
