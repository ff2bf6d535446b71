//! Lets kindred tools share one argument type, each under its own names.

/// By the names of the type's fields, at any depth.
pub type Spelling = &'static [(&'static str, Spelled)];

#[derive(Clone, Copy, Debug)]
pub enum Spelled {
    As(&'static str),
    /// The tool takes only some of its values.
    Among(&'static [&'static str]),
    /// The tool does not take it.
    Absent,
    /// The tool does not take it, and reads it as this text.
    Fixed(&'static str),
}

pub fn spell(spelling: Spelling, field: &str) -> Option<Spelled> {
    spelling.iter().find(|(known, _)| *known == field).map(|(_, spelled)| *spelled)
}

/// What callers call the field, if they may give it.
pub fn public_name(spelling: Spelling, field: &str) -> Option<&str> {
    match spell(spelling, field) {
        None | Some(Spelled::Among(_)) => Some(field),
        Some(Spelled::As(name)) => Some(name),
        Some(Spelled::Absent | Spelled::Fixed(_)) => None,
    }
}
