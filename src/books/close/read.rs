//! The checklist, its score and its blockers.

use super::{Checklist, Depth, Item, checklist};
use crate::books::list::Paging;
use crate::books::periods::check_month_end;
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct GetChecklist {
    /// The last day of a month. Default that of last month
    period_end: Option<Day>,
}

impl Read for GetChecklist {
    type Output = Checklist;

    async fn run(self, cx: Context<'_>) -> Result<Checklist> {
        let last_month = || cx.today().month_start(-1).unwrap_or(Day::FIRST).month_end();
        let end = self.period_end.unwrap_or_else(last_month);
        check_month_end(end)?;
        checklist(cx, end, Depth::Full).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetScore(GetChecklist);

#[derive(Serialize, JsonSchema)]
pub struct Score {
    period_end: Day,
    closed: bool,
    /// Out of 100.
    score: u32,
    /// Whether nothing blocks.
    ready: bool,
    blocker_count: usize,
}

impl Read for GetScore {
    type Output = Score;

    async fn run(self, cx: Context<'_>) -> Result<Score> {
        let checklist = self.0.run(cx).await?;
        let Checklist { period_end, closed, score, ready, .. } = checklist;
        Ok(Score { period_end, closed, score, ready, blocker_count: checklist.blockers().count() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListBlockers {
    /// The last day of a month. Default that of last month
    period_end: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Blockers {
    period_end: Day,
    #[serde(flatten)]
    listing: Listing<Item>,
}

impl Read for ListBlockers {
    type Output = Blockers;

    async fn run(self, cx: Context<'_>) -> Result<Blockers> {
        let paging =
            Paging::<usize>::new(cx, &("blockers", self.period_end), self.limit, self.cursor.as_ref())?;
        let checklist = GetChecklist { period_end: self.period_end }.run(cx).await?;
        let blockers = checklist.blockers().map(|item| (item.name as usize, item.clone())).collect();
        Ok(Blockers { period_end: checklist.period_end, listing: paging.of_all(blockers, usize::gt) })
    }
}
