//! A business's side: it brings its matters up to date, and finds the followers who have yet to hear of them.

use super::{IS_FOLLOWED, MATTERS_PER_STEP, documents, followings, months};
use crate::access::members;
use crate::kernel::prelude::*;

const MATTERS: Table = Table::new("matters", &["id"], &["seq", "standing", "doc"]);
const SEQUENCE: &str = "matter";

/// Within an invocation's subrequests. The rest are woken next time.
const MOST_WOKEN: usize = 20;
const WOKEN_AGAIN_AFTER: Millis = MINUTE;

/// Gives the users whose plans to wake once the change is committed. The change must have loaded something.
pub async fn tell(change: &mut Change<'_>) -> Result<Vec<String>> {
    let cx = change.context;
    if cx.source.counter(IS_FOLLOWED)? == 0 {
        return Ok(Vec::new());
    }
    let (workspace, everyone) = (cx.workspace, members::everyone(cx.workspace).nested());
    let told =
        sql!("SELECT user_id AS id, told FROM followers WHERE workspace_id = ? AND user_id IN", workspace);
    let heard = sql!("SELECT workspace_id AS id, heard FROM matters_heard WHERE business_id = ?", workspace);
    let users = sql!("SELECT json_array(id, told, heard) FROM")
        .then(followings(told.then(everyone.clone()), heard).nested())
        .all::<(String, Option<i64>, Option<i64>)>();
    let (users, documents, books) =
        cx.load((users, documents::changed(cx), months::queries(workspace))).await?;
    change.execute(
        sql!("DELETE FROM followers WHERE workspace_id = ? AND user_id NOT IN", workspace).then(everyone),
    );
    change.set_counter(IS_FOLLOWED, (!users.is_empty()).into());

    let mut latest = cx.source.counter(SEQUENCE)?;
    let mut is_up_to_date = true;
    if users.iter().any(|(_, told, _)| told.is_some()) {
        is_up_to_date = documents.len() < MATTERS_PER_STEP;
        let (months, rechecked) = months::changed(change, books).await?;
        if let Some(month) = rechecked {
            let text = "UPDATE matters SET doc = ? WHERE workspace_id = ? AND id = ?";
            change.execute(sql!(text, serde_json::to_string(&month)?, workspace, month.id));
        }
        for matter in documents.into_iter().map(|document| document.matter(workspace)).chain(months) {
            latest = change.next_number(SEQUENCE)?;
            change.save(&MATTERS, (&matter.id, latest, matter.state.standing, &matter))?;
        }
        let (_, midnight) = cx.business()?.timezone.span(cx.today());
        change.wake_by(if is_up_to_date { midnight } else { cx.now });
    }
    // Until then, some rows may still be as they were when the last follower left.
    if !is_up_to_date {
        return Ok(Vec::new());
    }
    change.execute(sql!(
        "UPDATE followers SET told = ? WHERE workspace_id = ? AND told <> ?",
        latest,
        workspace,
        latest
    ));
    let behind = users.into_iter().filter(|(_, told, heard)| told.map(|_| latest) != *heard);
    let behind: Vec<_> = behind.map(|(user, ..)| user).take(MOST_WOKEN).collect();
    if !behind.is_empty() {
        change.wake_by(cx.now + WOKEN_AGAIN_AFTER);
    }
    Ok(behind)
}
