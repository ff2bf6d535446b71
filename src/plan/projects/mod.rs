//! Projects: a flat list that tasks are sorted into.

mod edit;
mod list;
mod project;
mod reference;

pub use edit::{AddProject, DeleteProject, UpdateProject};
pub use list::{CountedProject, ListProjects, ProjectList};
pub use project::{Color, Project, all};
pub use reference::{ProjectFilter, ProjectRef, destination};
