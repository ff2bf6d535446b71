//! Bounded text, and the one way that text is compared without case.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use caseless::Caseless;
use serde::Serialize;
use serde::de::{self, Unexpected, Visitor};
use unicode_normalization::UnicodeNormalization;

use crate::text_value;

/// A value that is written as a string.
pub trait FromText: Sized {
    /// Completes the sentence "it must be …".
    fn expected() -> String;

    fn from_text(text: &str) -> Option<Self>;
}

pub fn text_visitor<'de, T: FromText>() -> impl Visitor<'de, Value = T> {
    TextVisitor(PhantomData)
}

struct TextVisitor<T>(PhantomData<T>);

impl<T: FromText> Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&T::expected())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).ok_or_else(|| match length(text) {
            ..=50 => E::invalid_value(Unexpected::Str(text), &self),
            long => E::invalid_value(Unexpected::Other(&format!("{long} characters")), &self),
        })
    }
}

/// In UTF-16 units, as JavaScript and browsers count.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The longest start of the text within `limit` units.
pub fn cut(text: &str, limit: usize) -> String {
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.len_utf16();
        used <= limit
    };
    text.chars().take_while(fits).collect()
}

/// The same, saying so if it is cut.
pub fn marked_cut(text: &str, limit: usize) -> String {
    if length(text) > limit { cut(text, limit - 10) + " […] (cut)" } else { text.into() }
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Text that is only white space counts as not given.
pub fn unless_blank(text: Option<impl Into<String>>) -> Option<String> {
    text.map(Into::into).filter(|text| !text.trim().is_empty())
}

/// The form in which two texts are equal if they differ only in case or in how accents are encoded.
pub fn fold(text: &str) -> String {
    let folded = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        // Turkish İ folds to an i with a second dot, which nobody types.
        text.nfd().default_case_fold().nfc().collect::<String>().replace("i\u{307}", "i")
    };
    // SQLite's text functions stop at a NUL, and U+001F separates the fields of a search text.
    folded.replace(['\0', '\u{1f}'], "\u{fffd}")
}

macro_rules! bounded_text {
    ($(#[$doc:meta])* $name:ident, $prepare:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        pub struct $name<const MIN: usize, const MAX: usize>(pub String);

        impl<const MIN: usize, const MAX: usize> FromText for $name<MIN, MAX> {
            fn expected() -> String {
                match MIN {
                    0 => format!("text of at most {MAX} characters"),
                    _ => format!("text of {MIN} to {MAX} characters"),
                }
            }

            fn from_text(text: &str) -> Option<Self> {
                let text: &str = $prepare(text);
                (MIN..=MAX).contains(&length(text)).then(|| Self(text.to_owned()))
            }
        }

        text_value!(
            [const MIN: usize, const MAX: usize] $name<MIN, MAX>,
            { "type": "string", "minLength": MIN, "maxLength": MAX }
        );

        impl<const MIN: usize, const MAX: usize> From<$name<MIN, MAX>> for String {
            fn from(text: $name<MIN, MAX>) -> String {
                text.0
            }
        }

        impl<const MIN: usize, const MAX: usize> Deref for $name<MIN, MAX> {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }
    };
}

bounded_text!(
    /// Kept exactly as given.
    Text,
    std::convert::identity
);
bounded_text!(
    /// Without the white space around it.
    Trimmed,
    str::trim
);

/// An http or https address, kept as it was typed.
#[derive(Clone, Debug)]
pub struct WebUrl(pub String);

impl WebUrl {
    const MAX: usize = 2048;
}

impl FromText for WebUrl {
    fn expected() -> String {
        format!("an http or https URL of at most {} characters", Self::MAX)
    }

    fn from_text(text: &str) -> Option<Self> {
        let text = text.trim();
        // The parser would quietly drop line breaks and supply missing slashes; the stored text would not.
        let (scheme, _) = text.split_once("://")?;
        let valid = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web))
            && length(text) <= Self::MAX
            && !text.contains(char::is_control)
            && url::Url::parse(text).is_ok();
        valid.then(|| Self(text.to_owned()))
    }
}

text_value!(WebUrl, { "type": "string", "maxLength": WebUrl::MAX });

impl From<WebUrl> for String {
    fn from(url: WebUrl) -> String {
        url.0
    }
}
