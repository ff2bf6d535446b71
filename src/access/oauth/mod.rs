//! Daybook as its own OAuth 2.1 server: clients, what users grant them, and their tokens.

pub mod client;
pub mod connections;
pub mod documents;
mod redirect;
mod scopes;
pub mod tokens;
pub mod waiting;

pub use redirect::Redirect;
pub use scopes::Scopes;

use crate::kernel::error::Error;

/// An error as OAuth spells it.
#[derive(Debug)]
pub enum Refusal {
    Refused { code: &'static str, description: String },
    Fault(Error),
}

impl Refusal {
    pub fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self::Refused { code, description: description.into() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}
