use super::prelude::*;

pub const TOOLS: &[Tool] = &[];
