//! What reaches across the areas of Daybook.

pub mod matters;
pub mod search;
