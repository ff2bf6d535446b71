//! What an agent should do next, in sentences.

use super::brief::{Briefing, Request};
use crate::kernel::prelude::*;
use crate::plan::task::Task;

/// `claims` and `pending` are the caller's own.
pub(super) fn advise(briefing: &Briefing, claims: &[Task], pending: &[Request], now: Millis) -> Vec<String> {
    if briefing.agents_paused {
        let reason = briefing.paused_reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        return vec![format!(
            "Agents are paused{reason}. Change nothing until get_agent_controls shows that the pause is over."
        )];
    }
    let decided = briefing.approvals.decided.items.iter().filter_map(|Request { id, action, decision, .. }| {
        let label = &decision.as_ref()?.label;
        Some(format!("The owner answered {action:?} with {label:?}. Act on that if you have not; get_approval {id} has the details."))
    });
    let (live, lapsed): (Vec<_>, Vec<_>) =
        claims.iter().rev().partition(|task| task.live_claim(now).is_some());
    let working = live.iter().map(|Task { number, claim_expires_at, .. }| {
        let until = iso(claim_expires_at.unwrap_or(now));
        format!("Go on with #{number}, yours until {until}. Use renew_claim for more time, and see daybook://workflow/finalization before complete_task.")
    });
    let lost = lapsed.iter().map(|Task { number, .. }| {
        format!("Your claim on #{number} has expired. Use renew_claim to go on, or release_task with a note.")
    });
    let waiting = pending.iter().map(|Request { id, action, .. }| {
        format!("{action:?} still waits for the owner. Do not do it yet; check get_approval {id} later.")
    });
    let overdue = briefing
        .day
        .truncated
        .as_ref()
        .and_then(|cut| cut.get("overdue").copied())
        .unwrap_or(briefing.day.overdue.len());
    let late = (overdue > 0)
        .then(|| format!("Overdue tasks: {overdue}. Ask the owner before you use reschedule_task on any."));
    let now_id =
        briefing.day.now.as_ref().and_then(|shown| shown.task.read::<Task>().ok()).map(|task| task.id);
    let start = live.is_empty().then(|| match briefing.ready.items.iter().find(|task| Some(&task.id) != now_id.as_ref()) {
        Some(task) => format!("#{} is ready. Take it with claim_task, or use claim_next; see daybook://workflow/execution.", task.number),
        None => "Nothing is ready. To propose work, use add_task with proposal true; see daybook://workflow/intake.".into(),
    });
    decided.chain(working).chain(lost).chain(waiting).chain(late).chain(start).collect()
}
