//! Whether two texts speak of the same thing.

use super::bank::line::merchant_key;

/// The distinct words of a text's merchant key, in order, for a text that is compared many times.
#[derive(Default)]
pub struct Wording(Vec<String>);

impl Wording {
    pub fn of(text: &str) -> Self {
        let mut words: Vec<_> = merchant_key(text).split_whitespace().map(String::from).collect();
        words.sort();
        words.dedup();
        Self(words)
    }

    /// They share half the words of the shorter one. A text without words is like no other.
    pub fn is_similar(&self, other: &Self) -> bool {
        let shared = self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count();
        shared > 0 && shared * 2 >= self.0.len().min(other.0.len())
    }
}

pub fn are_similar(left: &str, right: &str) -> bool {
    Wording::of(left).is_similar(&Wording::of(right))
}
