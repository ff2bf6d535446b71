//! The jobs that have not ended, and what comes of each step.

use serde_json::value::RawValue;

use super::{Job, JobStatus, Step, Work};
use crate::books::draft::Extra;
use crate::books::prelude::*;
use crate::kernel::caller::Principal;
use crate::kernel::oversight::{self, Effect, Rule};

const QUEUE: Table = Table::new("job_queue", &["id"], &["due_at", "doc"]);

/// After each fault in a row. One more ends the job.
const RETRY_WAITS: [Millis; 3] = [1000, 10_000, MINUTE];
/// A pause is looked at again after a tenth of the job's age, within these bounds.
const PAUSE_WAITS: (Millis, Millis) = (MINUTE, 15 * MINUTE);
const LATE_AFTER: Millis = 30_000;

#[derive(Serialize, Deserialize)]
struct State {
    principal: Principal,
    /// The tools whose work it does.
    effects: Vec<String>,
    /// Whether a policy had the owner approve it.
    was_approved: bool,
    started_at: Millis,
    faults: usize,
    work: Work,
}

#[derive(Deserialize)]
pub struct Queued {
    job: Job,
    state: State,
    due_at: Millis,
}

pub(super) fn enqueue(books: &mut Books, job: &Job, work: Work) -> Result<()> {
    let (caller, effects) = (books.cx.caller, distinct(books.edits.effects.iter().copied()));
    let uses: Vec<_> = effects
        .iter()
        .map(|tool| Effect::Overlap(tool))
        .chain([Effect::Use(books.tool, books.tool)])
        .collect();
    let state = State {
        principal: Principal::of(caller),
        effects: effects.into_iter().map(Into::into).collect(),
        was_approved: oversight::rule_for(&caller.policies, &uses) == Rule::Ask,
        started_at: books.cx.now,
        faults: 0,
        work,
    };
    schedule(books, job, &state, 0)
}

fn schedule(books: &mut Books, job: &Job, state: &State, wait: Millis) -> Result<()> {
    let due_at = books.cx.now + wait;
    books.edits.extras.push(Extra::Wake(due_at));
    books.save_row(&QUEUE, (&job.id, due_at, state))
}

impl Queued {
    /// Jobs take turns, a step each, so that a long one holds up no other. It comes with the workspace's version.
    pub fn next_due(workspace: &str, now: Millis) -> Query<Option<(Box<RawValue>, String)>> {
        sql!(
            "SELECT '[[' || records.doc || ',' || job_queue.doc || ',' || due_at || '],\"' || version || '\"]' FROM job_queue
             CROSS JOIN records USING (workspace_id, id) CROSS JOIN workspaces ON workspaces.id = workspace_id
             WHERE workspace_id = ? AND due_at <= ? ORDER BY due_at, job_queue.id LIMIT 1",
            workspace,
            now
        )
        .optional()
    }

    pub fn read(text: &RawValue) -> Result<Self> {
        Ok(serde_json::from_str(text.get())?)
    }

    pub fn next_at(workspace: &str) -> Query<Option<Millis>> {
        sql!("SELECT json_quote(min(due_at)) FROM job_queue WHERE workspace_id = ?", workspace).one()
    }

    pub fn principal(&self) -> &Principal {
        &self.state.principal
    }

    pub fn tool(&self) -> &str {
        &self.job.tool
    }

    pub fn effects(&self) -> &[String] {
        &self.state.effects
    }

    pub fn was_approved(&self) -> bool {
        self.state.was_approved
    }

    pub fn is_late(&self, now: Millis) -> bool {
        now - self.due_at >= LATE_AFTER
    }

    pub fn survives_a_fault(&self) -> bool {
        self.state.faults < RETRY_WAITS.len()
    }

    /// Puts its next step in the change. What is stored must still be as it was read.
    pub async fn step(mut self, change: &mut Change<'_>) -> Result<()> {
        (self.job.status, self.state.faults) = (JobStatus::Running, 0);
        let named = Named::ids([self.job.id.clone()]);
        let mut books = self.state.work.step(change, named, &mut self.job).await?;
        self.settle(&mut books, 0)?;
        books.finish()?.save(change)
    }

    /// Records what kept it from its step. It waits out a pause or a passing fault, and otherwise fails.
    pub async fn hinder(mut self, change: &mut Change<'_>, error: &Error) -> Result<()> {
        let (mut books, ()) = Books::load(change, Named::ids([self.job.id.clone()]), ()).await?;
        let wait = match (error.code, RETRY_WAITS.get(self.state.faults)) {
            (Code::AgentsPaused, _) => {
                self.job.status = JobStatus::Paused;
                ((change.now - self.state.started_at) / 10).clamp(PAUSE_WAITS.0, PAUSE_WAITS.1)
            }
            (Code::Internal, Some(wait)) => {
                self.state.faults += 1;
                *wait
            }
            _ => {
                (self.job.status, self.job.error) = (JobStatus::Failed, Some(error.taught()));
                self.state.work.abandon(&mut books, &mut self.job)?;
                0
            }
        };
        self.settle(&mut books, wait)?;
        books.finish()?.save(change)
    }

    fn settle(mut self, books: &mut Books, wait: Millis) -> Result<()> {
        books.is_unattended = true;
        if self.job.has_ended() {
            self.job.finished_at = Some(books.timestamp());
            books.execute(sql!(
                "DELETE FROM job_queue WHERE workspace_id = ? AND id = ?",
                books.cx.workspace,
                &self.job.id
            ));
        } else {
            schedule(books, &self.job, &self.state, wait)?;
        }
        books.put(&self.job)?;
        if self.job.status != JobStatus::Completed {
            books.quietly();
        }
        Ok(())
    }
}
