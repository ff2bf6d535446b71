//! Records what came of each attempt, and says when to try next.

use serde_json::json;

use super::courier::Sent;
use super::webhook::{self, Webhook};
use super::{Channel, DELIVERIES, Progress, forget_listener, oldest_kept, reschedule, save_listener};
use crate::kernel::history::{self, Event};

use crate::kernel::prelude::*;

const MOST_FAILURES_IN_A_ROW: u32 = 5;
/// A notification that is hours late is of no use.
const PUSH_RETRIES: usize = 3;

/// The queue as it is after the attempts, during which it may have changed.
pub struct Backlog {
    webhooks: Vec<Webhook>,
    /// When the first delivery that was not attempted is due.
    next: Option<Millis>,
    /// Whether the log holds something that a later wake must clear.
    has_log: bool,
}

impl Backlog {
    pub async fn load(cx: Context<'_>, sent: &[Sent]) -> Result<Self> {
        let next = sql!(
            "SELECT json_quote(min((SELECT due_at FROM deliveries INDEXED BY deliveries_due
               WHERE workspace_id = listener.workspace_id AND listener_id = listener.id AND due_at IS NOT NULL
                 AND listener_id || message_id NOT IN (SELECT value FROM json_each(?)) ORDER BY due_at LIMIT 1)))
             FROM listeners listener WHERE workspace_id = ?",
            Param::list(sent.iter().map(|it| format!("{}{}", it.due.listener_id, it.due.message_id))),
            cx.workspace
        );

        let log = sql!(
            "SELECT 1 FROM messages WHERE workspace_id = ? AND id >= ?",
            cx.workspace,
            oldest_kept(cx.now)
        );
        let (webhooks, next, has_log) =
            cx.load((webhook::all(cx.workspace), next.one(), log.exists())).await?;
        Ok(Self { webhooks, next, has_log })
    }

    /// Says whether any listener has stopped listening.
    pub fn settle(mut self, change: &mut Change, sent: &[Sent], waits: &[Millis]) -> Result<bool> {
        let mut has_lost_one = false;
        let tomorrow = self.has_log.then_some(change.now + DAY);
        self.next.into_iter().chain(tomorrow).for_each(|at| change.wake_by(at));
        for Sent { due, attempt } in sent {
            let hook = self.webhooks.iter_mut().find(|hook| hook.id == due.listener_id);
            let is_gone = matches!(attempt.response_status, Some(404 | 410));
            let retries = match due.channel {
                Channel::Push
                    if is_gone || !change.caller.listeners.iter().any(|it| it.id == due.listener_id) =>
                {
                    forget_listener(change, &due.listener_id);
                    has_lost_one = true;
                    continue;
                }
                Channel::Push => PUSH_RETRIES,
                Channel::Webhook if hook.is_none() => continue,
                Channel::Webhook => waits.len(),
            };
            let mut delivery = due.delivery.clone();
            let wait = waits.get(delivery.attempts.len()).filter(|_| delivery.attempts.len() < retries);
            (delivery.status, delivery.next_attempt_at) = match (&attempt.error, wait) {
                (None, _) => (Progress::Succeeded, None),
                (Some(_), None) => (Progress::Failed, None),
                (Some(_), Some(wait)) => (Progress::Pending, Some(change.now + wait)),
            };
            delivery.finished_at = (delivery.status != Progress::Pending).then_some(change.now);
            delivery.attempts.push(attempt.clone());
            delivery.next_attempt_at.into_iter().for_each(|at| change.wake_by(at));
            change.save(
                &DELIVERIES,
                (&due.listener_id, &due.message_id, delivery.next_attempt_at, &delivery),
            )?;
            if let Some(hook) = hook {
                hook.note(delivery.status, delivery.topic == webhook::TEST, attempt.at);
            }
        }
        for hook in
            self.webhooks.iter_mut().filter(|hook| sent.iter().any(|it| it.due.listener_id == hook.id))
        {
            if hook.enabled && hook.failure_streak >= MOST_FAILURES_IN_A_ROW {
                hook.disable(change)?;
                has_lost_one = true;
            }
            save_listener(change, &hook.id, hook)?;
        }
        let (workspace, cutoff) = (change.workspace, oldest_kept(change.now));
        change.execute(sql!(
            "DELETE FROM deliveries WHERE workspace_id = ? AND message_id < ?",
            workspace,
            &cutoff
        ));
        change.execute(sql!("DELETE FROM messages WHERE workspace_id = ? AND id < ?", workspace, cutoff));
        Ok(has_lost_one)
    }
}

impl Webhook {
    fn note(&mut self, status: Progress, is_test: bool, at: Millis) {
        if status == Progress::Succeeded {
            (self.last_success_at, self.failure_streak) = (Some(at), 0);
        } else {
            self.last_failure_at = Some(at);
            self.failure_streak += u32::from(status == Progress::Failed && !is_test);
        }
    }

    fn disable(&mut self, change: &mut Change) -> Result<()> {
        let reason = format!("{MOST_FAILURES_IN_A_ROW} deliveries in a row failed on every attempt.");
        change.record(Event::account(
            "webhook.disable",
            None,
            Some(history::fields(json!({ "id": self.id, "reason": reason }))?),
        ));
        (self.enabled, self.disabled_at, self.disabled_reason) = (false, Some(change.now), Some(reason));
        reschedule(change, &self.id, None);
        Ok(())
    }
}
