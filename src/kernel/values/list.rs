//! Bounded lists.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::inline_schema;
use crate::kernel::error;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct List<T, const MAX: usize, const MIN: usize = 0>(pub Vec<T>);

impl<T, const MAX: usize, const MIN: usize> List<T, MAX, MIN> {
    pub fn map_into<U>(self) -> Vec<U>
    where
        T: Into<U>,
    {
        self.0.into_iter().map(Into::into).collect()
    }
}

/// The first of each value, in order. For short lists.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The ids of a list's items. One that has none gets the prefix and the lowest number still free.
pub fn fill_ids(list: &str, prefix: char, given: Vec<Option<&str>>) -> error::Result<Vec<String>> {
    let taken: Vec<_> = given.iter().flatten().copied().collect();
    if let Some(id) = taken.iter().find(|id| taken.iter().filter(|other| other == id).count() > 1) {
        return Err(error::Error::invalid(format!(
            "`{list}` has the id {id:?} twice. Each must be different."
        )));
    }
    let mut free = (1..).map(|number| format!("{prefix}{number}")).filter(|id| !taken.contains(&id.as_str()));
    Ok(given.iter().filter_map(|id| id.map(str::to_owned).or_else(|| free.next())).collect())
}

impl<'de, T: Deserialize<'de>, const MAX: usize, const MIN: usize> Deserialize<'de> for List<T, MAX, MIN> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::with_room(deserializer, MAX).map(Self)
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize, const MIN: usize> List<T, MAX, MIN> {
    /// Takes up to `room` items, for a list whose limit holds only once it has been tidied.
    pub fn with_room<D: Deserializer<'de>>(deserializer: D, room: usize) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_seq(Bounds { min: MIN, max: MAX, room, item: PhantomData })
    }
}

inline_schema!([T: JsonSchema, const MAX: usize, const MIN: usize] List<T, MAX, MIN>, |generator| {
    "type": "array", "items": generator.subschema_for::<T>(), "minItems": MIN, "maxItems": MAX
});

struct Bounds<T> {
    min: usize,
    max: usize,
    room: usize,
    item: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounds<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.min {
            0 => write!(f, "a list of at most {} items", self.max),
            min => write!(f, "a list of {min} to {} items", self.max),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while items.len() <= self.room
            && let Some(item) = seq.next_element()?
        {
            items.push(item);
        }
        if (self.min..=self.room).contains(&items.len()) {
            return Ok(items);
        }
        let count = items.len() + seq.size_hint().unwrap_or_default();
        Err(Error::invalid_value(Unexpected::Other(&count.to_string()), &self))
    }
}
