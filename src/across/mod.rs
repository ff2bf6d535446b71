//! What reaches across the areas of Daybook.

pub mod search;
