//! The plan: tasks and projects that a person and their agents share.

pub mod activity;
pub mod batch;
pub mod claims;
mod criteria;
mod dependencies;
mod draft;
pub mod export;
mod family;
mod fields;
pub mod import;
pub mod mirror;
mod needs;
mod notices;
pub mod projects;
pub mod proposals;
pub mod purge;
pub mod questions;
pub mod reference;
pub mod reminders;
pub mod repeat;
pub mod reports;
pub mod settings;
pub mod store;
pub mod task;
pub mod tasks;
pub mod undo;
pub mod views;
