//! Journal entries, invoices and contacts from CSV or xlsx. Each record of a file becomes the arguments of the tool
//! that makes one, so that a file is held to the same rules.

mod cells;
mod item;
mod judge;
mod reading;
mod saving;
mod start;
mod subject;
mod tools;

pub use saving::Saving;
pub use subject::Subject;
pub use tools::TOOLS;
