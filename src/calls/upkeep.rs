//! Scheduled work: what a workspace's alarm does, and the sweep that backs the alarms up.

use futures_util::try_join;

use super::commit::ANONYMOUS;
use super::host::Network;
use crate::across::matters;
use crate::books::jobs::Queued;
use crate::kernel::ids;
use crate::kernel::prelude::*;
use crate::outbox::{self, Sent};
use crate::{access, books, plan};

/// Within the free plan's subrequests. The next sweep takes the rest.
const WAKES_PER_SWEEP: usize = 40;

/// Gives the other workspaces to wake once the change is committed.
pub(super) async fn run(
    change: &mut Change<'_>,
    sent: &[Sent],
    retry_waits: &[Millis],
) -> Result<Vec<String>> {
    let others = if change.is_personal() {
        tend_plan(change, sent, retry_waits).await.map(|()| Vec::new())?
    } else {
        tend_books(change).await?;
        matters::tell(change).await?
    };
    forget_old(change);
    Ok(others)
}

async fn tend_plan(change: &mut Change<'_>, sent: &[Sent], retry_waits: &[Millis]) -> Result<()> {
    let cx = change.context;
    let loading = cx.together(async |cx| {
        let lags = cx.load(matters::Lag::query(cx));
        try_join!(plan::purge::load(cx), plan::reminders::load(cx), outbox::Backlog::load(cx, sent), lags)
    });
    let (trash, day, backlog, lags) = loading.await?;
    plan::purge::step(change, &trash)?;
    day.into_iter().try_for_each(|day| day.ring(change))?;
    matters::hear(change, &lags).await?;
    if backlog.settle(change, sent, retry_waits)? {
        access::users::restamp(change);
    }
    Ok(())
}

async fn tend_books(change: &mut Change<'_>) -> Result<()> {
    books::files::purge(change).await?;
    let next_step = change.load(Queued::next_at(change.workspace)).await?;
    next_step.into_iter().for_each(|at| change.wake_by(at));
    Ok(())
}

fn forget_old(change: &mut Change) {
    access::forget_expired(change.workspace, change.now).for_each(|statement| change.execute(statement));
    change.execute(access::approvals::forget_old(change.workspace, change.now));
    // A receipt without a clientId only serves the retries of its own call, which are long over.
    let cutoff = format!("{ANONYMOUS}{}", ids::first_at(change.now - HOUR));
    let workspace = change.workspace;
    change.execute(sql!(
        "DELETE FROM receipts WHERE workspace_id = ? AND key > ? AND key < ?",
        workspace,
        ANONYMOUS,
        cutoff
    ));
}

/// Wakes the workspaces whose alarm should have fired by now.
pub async fn sweep(host: &dyn Network) -> Result<()> {
    let overdue = sql!(
        "SELECT json_quote(id) FROM workspaces WHERE wake_at < ? ORDER BY wake_at ",
        host.now() - 5 * MINUTE
    )
    .limit(WAKES_PER_SWEEP);
    let mut outcome = Ok(());
    for workspace in host.db().load(overdue.all::<String>()).await? {
        outcome = host.wake(&workspace).await.and(outcome);
    }
    outcome
}
