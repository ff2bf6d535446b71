use super::prelude::*;

pub const TOOLS: &[Tool] = &[];

#[derive(Serialize, Deserialize)]
pub struct Posting {}

impl super::jobs::Step for Posting {
    async fn step<'a>(
        &mut self,
        change: &'a Change<'_>,
        named: Named,
        job: &mut super::jobs::Job,
    ) -> Result<Books<'a>> {
        job.complete(self)?;
        Ok(Books::load(change, named, ()).await?.0)
    }
}

/// `FROM` the rows that wait for a decision.
pub fn held(workspace: &str, span: Span) -> Sql {
    sql!(
        "FROM import_rows INDEXED BY import_rows_held WHERE workspace_id = ? AND outcome = 'held'",
        workspace
    )
    .and(span.condition("date"))
}
