//! Daybook over SQLite, through its doors: the rules, every tool, and what faults do.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod arguments;
mod books;
mod books_console;
mod calls;
mod catalogue;
mod console;
mod costs;
mod examples;
mod keys;
mod matters;
mod mcp;
mod notifications;
mod oauth;
mod oversight;
mod plan;
mod resources;
mod rest;
mod sign_in;
mod simulation;
mod support;
mod transfer;
mod webhooks;
