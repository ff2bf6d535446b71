//! Months to close. They close in order, so only the first open one that has ended becomes a matter.

use super::Matter;
use crate::books::business::Business;
use crate::books::close::{self, Depth};
use crate::books::periods;
use crate::books::record::{self, Kind};
use crate::kernel::prelude::*;
use crate::plan::mirror::{Standing, State};
use crate::plan::task::Criterion;

const PREFIX: &str = "month:";

/// The checklist reads the whole month, so it is not worked out after every change.
const CHECKED_AT_MOST_EVERY: Millis = MINUTE;

type Books = (Query<Business>, Query<Option<Day>>, Query<Vec<(Day, Matter)>>);

/// The business, its first posting, and the months that are a matter and are open or were until now.
pub(super) fn queries(workspace: &str) -> Books {
    let known = sql!(
        format!(
            "SELECT json_array(substr(id, -10), json(doc)) FROM matters WHERE workspace_id = ? AND id GLOB '{PREFIX}*'
               AND (standing = 'due' OR substr(id, -10) > coalesce((SELECT doc ->> 'closed_through'"
        ),
        workspace
    );
    let known = known.then(record::with_id(workspace, workspace)).then(sql!("), '')) ORDER BY id"));
    (Business::query(workspace), periods::first_posting(workspace), known.all())
}

/// Those that have changed, and one that was only checked again.
pub(super) async fn changed(
    change: &mut Change<'_>,
    (business, first_posting, known): <Books as Queries>::Output,
) -> Result<(Vec<Matter>, Option<Matter>)> {
    let (cx, closed_through) = (change.context, business.closed_through);
    let first_open = first_posting
        .map(|first| closed_through.and_then(|day| day.plus(1)).map_or(first, |day| day.max(first)));
    let next = first_open.map(Day::month_end).filter(|end| *end < cx.today());
    let unknown = next.filter(|next| known.iter().all(|(end, _)| end != next));
    let (mut changed, mut rechecked) = (Vec::new(), None);
    if let Some(end) = unknown {
        changed.push(matter(cx, end, Standing::Due, checklist(cx, end, Depth::Full).await?));
    }
    for (index, (end, before)) in known.into_iter().enumerate() {
        let standing = if Some(end) <= closed_through { Standing::Done } else { Standing::Due };
        let (has_moved, stale_at) =
            (standing != before.state.standing, before.checked_at + CHECKED_AT_MOST_EVERY);
        if has_moved {
            // Years may be closed or reopened at once, and only the first month was being worked on.
            let criteria =
                if index == 0 { checklist(cx, end, Depth::Full).await? } else { before.state.criteria };
            changed.push(matter(cx, end, standing, criteria));
        } else if Some(end) == next && stale_at > cx.now {
            change.wake_by(stale_at);
        } else if Some(end) == next {
            // Verifying reads the whole books, so its tick stays as it was.
            let (quick, mut criteria) =
                (checklist(cx, end, Depth::Quick).await?, before.state.criteria.clone());
            for own in &mut criteria {
                own.met = quick.iter().find(|it| it.id == own.id).map_or(own.met, |it| it.met);
            }
            let fresh = matter(cx, end, standing, criteria);
            let ticks = |matter: &Matter| matter.state.criteria.iter().map(|it| it.met).collect::<Vec<_>>();
            if ticks(&fresh) == ticks(&before) { rechecked = Some(fresh) } else { changed.push(fresh) }
        }
    }
    Ok((changed, rechecked))
}

async fn checklist(cx: Context<'_>, end: Day, depth: Depth) -> Result<Vec<Criterion>> {
    let criterion =
        |item: close::Item| Criterion { id: item.name.as_str().into(), text: item.words, met: item.passed };
    Ok(close::checklist(cx, end, depth).await?.items.into_iter().map(criterion).collect())
}

fn matter(cx: Context, end: Day, standing: Standing, criteria: Vec<Criterion>) -> Matter {
    let month = end.date().format("%B %Y");
    Matter {
        id: format!("{PREFIX}{end}"),
        title: format!("Close {month}"),
        note: "The criteria follow the month's checklist. This task completes by itself when the month is closed.".into(),
        path: format!("{}/close?period_end={end}", record::path(cx.workspace, Kind::Business, cx.workspace)),
        state: State { standing, due: None, criteria },
        remark: format!("{month} is {}.", if standing == Standing::Done { "closed" } else { "open" }),
        checked_at: cx.now,
    }
}
