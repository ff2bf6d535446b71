use super::row::{ImportRow, Outcome};
use super::{held, of_job};
use crate::books::bank::line::BriefLine;
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::record::Lookup;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ListRows {
    job_id: Option<Id>,
    /// Needs job_id
    outcome: Option<Outcome>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListedRow {
    #[serde(flatten)]
    pub row: ImportRow,
    pub ledger_id: String,
    /// Those of `candidate_ids` that still stand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<BriefLine>,
}

const CANDIDATES: &str = "(SELECT json_group_array(json(line.doc)) FROM json_each(candidates) candidate
    CROSS JOIN records line ON line.workspace_id = import_rows.workspace_id AND line.id = candidate.value
    WHERE outcome = 'held' AND line.status <> 'void')";

impl Read for ListRows {
    type Output = Listing<ListedRow>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let paging = Paging::<(String, i64)>::new(
            cx,
            &(&self.job_id, self.outcome),
            self.limit,
            self.cursor.as_ref(),
        )?;
        let (from, order) = match (&self.job_id, self.outcome) {
            (job, Some(Outcome::Held)) | (job @ None, None) => (
                held(cx.workspace, Span::EVER).and(job.as_deref().map(|id| sql!("job_id = ?", id))),
                "number",
            ),
            (Some(job), outcome) => (
                of_job(cx.workspace, job).and(outcome.map(|it| sql!("+outcome = ?", it.as_str()))),
                "position",
            ),
            (None, Some(_)) => {
                return Err(Reason::MissingRequiredField.error("`job_id` is required with that `outcome`."));
            }
        };
        let rest = paging
            .after
            .as_ref()
            .map(|(job, place)| sql!(format!("(job_id, {order}) > (?, ?)"), job, *place));
        let item = format!(
            "json_set({}, '$.ledger_id', ledger_id, '$.candidates', json({CANDIDATES}))",
            ImportRow::DOC
        );
        let rows = sql!(format!("SELECT json_array(json_array(job_id, {order}), {item})"))
            .then(from.clone().and(rest))
            .then(sql!(format!("ORDER BY job_id, {order}")));
        let page = paging.query(rows, sql!("SELECT count(*)").then(from));
        Ok(paging.listing(match &self.job_id {
            Some(id) => Lookup { kind: Kind::Job, id }.load::<(), _>(cx, "'null'", page).await?.1,
            None => cx.load(page).await?,
        }))
    }
}
