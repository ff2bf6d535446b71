//! Daybook: a shared plan and real books for people and their agents, served over MCP.
//!
//! Each module imports only from those listed after it. `docs/architecture.md` has the map.

#[cfg(target_arch = "wasm32")]
mod cloudflare;

pub mod admin;

pub mod web;

pub mod calls;

pub mod across;

pub mod books;
pub mod plan;

pub mod access;

pub mod outbox;

pub mod kernel;

/// Every generated file, as its path in the project and its content.
#[cfg(not(target_arch = "wasm32"))]
pub fn generated_files() -> Vec<(String, String)> {
    let openapi = ("schemas/openapi.json".into(), format!("{:#}\n", web::rest::openapi::document()));
    calls::schemas::files().into_iter().chain([openapi]).collect()
}
