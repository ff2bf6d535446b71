//! The plan: tasks and projects that a person and their agents share.

pub mod activity;
pub mod batch;
mod draft;
mod family;
mod fields;
mod needs;
pub mod projects;
pub mod purge;
pub mod reference;
pub mod repeat;
pub mod settings;
pub mod store;
pub mod task;
pub mod tasks;
pub mod views;
