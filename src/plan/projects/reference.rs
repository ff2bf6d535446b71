//! How a caller names a project, as a destination or as a filter.

use super::project::Project;
use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::text_value;

#[derive(Clone, Debug)]
pub enum ProjectRef {
    None,
    Id(String),
    Name(String),
}

impl FromText for ProjectRef {
    fn expected() -> String {
        r#"a project's id or name, or "none""#.into()
    }

    fn from_text(text: &str) -> Option<Self> {
        match text.trim() {
            text if text.is_empty() || length(text) > 200 => None,
            text if fold(text) == "none" => Some(Self::None),
            text => Some(ids::parse(text).map_or_else(|| Self::Name(text.to_owned()), Self::Id)),
        }
    }
}

impl Serialize for ProjectRef {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

text_value!(ProjectRef, { "type": "string", "description": "A project's id or name, or \"none\"" });

impl ProjectRef {
    pub fn find<'a>(&self, projects: &'a [Project]) -> Result<&'a Project> {
        let found = match self {
            Self::None => return Err(Error::invalid(r#"`projectId` must name a project here, not "none"."#)),
            Self::Id(id) => projects.iter().find(|project| project.id == *id),
            Self::Name(name) => {
                let folded = fold(name);
                projects.iter().find(|project| fold(&project.name) == folded)
            }
        };
        found.ok_or_else(|| self.unknown())
    }

    fn as_str(&self) -> &str {
        match self {
            Self::None => "none",
            Self::Id(text) | Self::Name(text) => text,
        }
    }

    pub(super) fn unknown(&self) -> Error {
        Error::not_found(format!(
            "There is no project {:?}. list_projects shows them.",
            excerpt(self.as_str())
        ))
    }

    /// A query for the `project_id` of its tasks, which yields no row for an unknown project.
    pub fn select_id(&self, workspace: &str) -> Sql {
        let from = sql!("SELECT id FROM projects WHERE workspace_id = ? AND", workspace);
        match self {
            Self::None => sql!("SELECT ''"),
            Self::Id(id) => from.then(sql!("id = ?", id)),
            Self::Name(name) => from.then(sql!("folded_name = ?", fold(name))),
        }
    }
}

/// The id of the project that a task may move to from its `current` one.
pub fn destination(
    projects: &[Project],
    wanted: &ProjectRef,
    current: Option<&str>,
) -> Result<Option<String>> {
    if let ProjectRef::None = wanted {
        return Ok(None);
    }
    let project = wanted.find(projects)?;
    if project.archived && current != Some(&project.id) {
        return Err(Error::invalid(format!(
            "The project {:?} is archived and takes no more tasks.",
            project.name
        )));
    }
    Ok(Some(project.id.clone()))
}

/// A view's `projectId`, resolved within the view's own round trip.
pub struct ProjectFilter<'a> {
    pub project: Option<&'a ProjectRef>,
    pub workspace: &'a str,
}

impl ProjectFilter<'_> {
    /// On `tasks` or `task_counts`.
    pub fn condition(&self) -> Option<Sql> {
        Some(match self.project? {
            ProjectRef::None => sql!("project_id = ''"),
            // The first half admits the indexes by project, which leave out tasks that have none.
            project => {
                sql!("project_id <> '' AND project_id =").then(project.select_id(self.workspace).nested())
            }
        })
    }

    /// Loads the queries, and refuses if the project is unknown.
    pub async fn load<Q: Queries>(&self, cx: Context<'_>, queries: Q) -> Result<Q::Output> {
        let (output, exists) = cx.load((queries, self.exists())).await?;
        self.confirm(exists).map(|()| output)
    }

    pub fn exists(&self) -> Option<Query<bool>> {
        self.project.map(|project| project.select_id(self.workspace).exists())
    }

    pub fn confirm(&self, exists: Option<bool>) -> Result<()> {
        self.project.filter(|_| exists == Some(false)).map_or(Ok(()), |project| Err(project.unknown()))
    }
}
