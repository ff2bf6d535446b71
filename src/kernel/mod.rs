//! What every area builds on: tools, change sets, errors, checked values and the database.

pub mod about;
pub mod business;
pub mod caller;
pub mod change;
pub mod context;
pub mod contrast;
pub mod cursor;
pub mod db;
pub mod download;
pub mod error;
pub mod files;
pub mod history;
pub mod ids;
pub mod input;
pub mod outbound;
pub mod output;
pub mod oversight;
pub mod pager;
pub mod query;
pub mod secret;
pub mod site;
pub mod table;
pub mod teaching;
pub mod together;
pub mod tool;
pub mod values;

/// What a tool's file needs.
pub mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use serde_with::skip_serializing_none;

    pub use super::about::About;
    pub use super::caller::{Actor, Caller, Scope};
    pub use super::change::Change;
    pub use super::context::Context;
    pub use super::db::{Param, Sql};
    pub use super::error::{Code, Error, Result};
    pub use super::input::{Nullable, Patch, excerpt};
    pub use super::query::{Page, Queries, Query};
    pub use super::table::Table;
    pub use super::tool::{ChangeTool, ReadTool, Replay, Tool};
    pub use super::values::*;
    pub use crate::{named_enum, sql};
}
