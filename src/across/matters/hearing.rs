//! A plan's side: it takes in what the businesses that its user follows have told it.

use super::{MATTERS_PER_STEP, Matter, SOURCE, followings};
use crate::kernel::business::Role;
use crate::kernel::prelude::*;
use crate::plan::mirror::{self, Original, Seen, Standing, State, Wording};
use crate::plan::task::Source;

const HEARD: Table = Table::new("matters_heard", &["business_id"], &["heard"]);
const TASKS: Table = Table::new("matter_tasks", &["business_id", "matter_id"], &["doc"]);

/// A business that the plan is behind.
#[derive(Deserialize)]
pub struct Lag {
    business: String,
    /// `None` once the user no longer follows it, or can no longer read it.
    told: Option<i64>,
    heard: Option<i64>,
}

impl Lag {
    /// The first two.
    pub fn query(cx: Context) -> Query<Vec<Self>> {
        let told = sql!(
            "SELECT workspace_id AS id, told FROM followers WHERE user_id = ? AND +workspace_id IN (SELECT value FROM json_each(?))",
            cx.workspace,
            Param::list(cx.caller.businesses.iter().map(|business| business.id.as_str()))
        );
        let heard =
            sql!("SELECT business_id AS id, heard FROM matters_heard WHERE workspace_id = ?", cx.workspace);
        let all = sql!("SELECT json_array(id, told, heard) FROM").then(followings(told, heard).nested());
        all.then(sql!("WHERE told IS NOT heard")).limit(2).all()
    }

    fn source(&self, matter: &str, url: Option<String>) -> Source {
        Source { kind: SOURCE.into(), reference: format!("{}/{matter}", self.business), url }
    }

    /// The next matters that have a task or call for one, with their ids. It notes how far they go.
    async fn news(&self, change: &mut Change<'_>, told: i64) -> Result<Vec<(String, Original)>> {
        let rows = sql!(
            "SELECT '[' || seq || ',' || matters.doc || ',' || coalesce(seen.doc, 'null') || ']'
             FROM matters INDEXED BY matters_in_order
             LEFT JOIN matter_tasks seen ON seen.workspace_id = ? AND business_id = matters.workspace_id AND matter_id = id
             WHERE matters.workspace_id = ? AND seq > ? AND seq <= ? AND (standing = 'due' OR seen.doc IS NOT NULL) ORDER BY seq",
            change.workspace,
            &self.business,
            self.heard.unwrap_or_default(),
            told
        );
        let rows: Vec<(i64, Matter, Option<Seen>)> = change.load(rows.limit(MATTERS_PER_STEP).all()).await?;
        let heard = rows.get(MATTERS_PER_STEP - 1).map_or(told, |(seq, ..)| *seq);
        change.save(&HEARD, (&self.business, heard))?;
        let name = &change.caller.business(Some(&self.business), Role::Viewer)?.name;
        let original = |(_, Matter { id, title, note, path, state, remark, .. }, seen)| {
            let source = self.source(&id, Some(format!("{}{path}", change.base_url)));
            let wording =
                Some(Wording { title: format!("{title} ({name})"), note, requested_by: name.clone() });
            (id, Original { source, state, remark, wording, seen })
        };
        Ok(rows.into_iter().map(original).collect())
    }

    /// The next matters that were last seen due, as no longer so. It says nothing of the books.
    async fn farewell(&self, change: &mut Change<'_>) -> Result<Vec<(String, Original)>> {
        let own = sql!("WHERE workspace_id = ? AND business_id = ?", change.workspace, &self.business);
        let due = sql!("SELECT json_array(matter_id, json(doc)) FROM matter_tasks")
            .then(own.clone().and([sql!("doc ->> '$.state.standing' = 'due'")]));
        let rows: Vec<(String, Seen)> = change.load(due.limit(MATTERS_PER_STEP).all()).await?;
        if rows.len() < MATTERS_PER_STEP {
            change.execute(sql!("DELETE FROM matters_heard").then(own));
        } else {
            // If they follow it again before the last step, the plan must still hear everything afresh.
            change.save(&HEARD, (&self.business, 0))?;
        }
        let original = |(id, seen): (String, Seen)| {
            let (source, state) =
                (self.source(&id, None), State { standing: Standing::Waiting, ..seen.state.clone() });
            let remark = "This task no longer follows the books.".into();
            (id, Original { source, state, remark, wording: None, seen: Some(seen) })
        };
        Ok(rows.into_iter().map(original).collect())
    }
}

/// Takes one step for the first business, and asks to be woken for any more.
pub async fn hear(change: &mut Change<'_>, lags: &[Lag]) -> Result<()> {
    let Some(lag) = lags.first() else { return Ok(()) };
    let matters = match lag.told {
        Some(told) => lag.news(change, told).await?,
        None => lag.farewell(change).await?,
    };
    if lags.len() > 1 || matters.len() == MATTERS_PER_STEP {
        change.wake_by(change.now);
    }
    let (ids, originals): (Vec<_>, Vec<_>) = matters.into_iter().unzip();
    for (id, seen) in ids.into_iter().zip(mirror::follow(change, originals).await?) {
        seen.map(|seen| change.save(&TASKS, (&lag.business, id, seen))).transpose()?;
    }
    Ok(())
}
