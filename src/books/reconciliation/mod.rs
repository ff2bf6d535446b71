//! Checking an account's lines against the bank's statement.

mod standing;

pub use standing::{Unreconciled, unreconciled};

use super::prelude::*;

pub const TOOLS: &[Tool] = &[];
