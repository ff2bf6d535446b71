//! The catalogue of tools, and the one path that every call takes.
//!
//! ```text
//! read    Session -> Limiter -> D1 (one batch)
//! change  Session -> Limiter -> Writer -> D1 (load) -> decide -> D1 (commit)
//! ```

mod aside;
pub mod catalogue;
mod commit;
pub mod config;
pub mod controls;
pub mod discovery;
mod guarded;
mod host;
pub mod limits;
mod meter;
mod oversee;
mod profile;
#[cfg(not(target_arch = "wasm32"))]
pub mod schemas;
mod session;
mod submission;
pub mod upkeep;
mod waking;
mod writer;

pub use aside::change_aside;
pub use guarded::{Unguarded, version};
pub use host::{Alarm, Caches, Host, Network};
pub use profile::Profile;
pub use session::{Session, ToolCall};
pub use submission::{Outcome, Submission, Terms};
pub use writer::Writer;
