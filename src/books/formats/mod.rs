//! Reads the files that people bring. Nothing here knows the books.

pub mod statement;
