//! Daybook: a shared plan for people and their agents, served over MCP.
//!
//! Each module imports only from those listed after it. `docs/architecture.md` has the map.

#[cfg(target_arch = "wasm32")]
mod cloudflare;

pub mod admin;

pub mod web;

pub mod calls;

pub mod across;

pub mod plan;

pub mod access;

pub mod kernel;
