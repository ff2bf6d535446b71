//! Ids are UUIDv7: random, and ordered by when they were made.

use std::cell::RefCell;
use std::collections::HashMap;

use uuid::fmt::Hyphenated;
use uuid::{Builder, Uuid};

use super::values::Millis;

/// A source of cryptographically strong random bytes.
pub trait Random {
    fn fill(&self, bytes: &mut [u8]);
}

/// Makes the ids of one call. The clock stands still during a call, so a counter keeps them in order.
pub struct Ids<'a> {
    random: &'a dyn Random,
    now: Millis,
    issued: RefCell<Vec<Uuid>>,
}

impl<'a> Ids<'a> {
    pub fn new(random: &'a dyn Random, now: Millis) -> Self {
        Self { random, now, issued: RefCell::default() }
    }

    pub fn next(&self) -> String {
        let count = self.issued.borrow().len();
        let mut bytes = [0; 10];
        self.random.fill(&mut bytes);
        // The version and the variant overwrite the top bits of the first and third bytes.
        [bytes[0], bytes[1], bytes[2]] = [(count >> 14) as u8, (count >> 6) as u8, count as u8 & 0x3f];
        let id = Builder::from_unix_timestamp_millis(self.now.unsigned_abs(), &bytes).into_uuid();
        self.issued.borrow_mut().push(id);
        id.to_string()
    }

    /// Each id so far, with its place in the order.
    pub fn minted(&self) -> HashMap<String, usize> {
        self.issued.borrow().iter().map(Uuid::to_string).zip(0..).collect()
    }

    pub fn random(&self) -> &'a dyn Random {
        self.random
    }
}

/// The id in its stored spelling, if the text is one.
pub fn parse(text: &str) -> Option<String> {
    text.parse::<Hyphenated>().ok().map(|id| id.to_string())
}

/// Sorts before every id made at or after `at`.
pub fn first_at(at: Millis) -> String {
    Builder::from_unix_timestamp_millis(at.max(0).unsigned_abs(), &[0; 10]).into_uuid().to_string()
}
