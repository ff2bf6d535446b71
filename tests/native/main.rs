//! Daybook over SQLite, through its doors: the rules, every tool, and what faults do.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod arguments;
mod calls;
mod catalogue;
mod console;
mod costs;
mod keys;
mod mcp;
mod oauth;
mod plan;
mod sign_in;
mod support;
