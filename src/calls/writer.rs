//! Runs one workspace's changes, one at a time: load, decide, commit.
//!
//! Taking turns only saves retries. Correctness rests on the guard in each commit.

use tokio::sync::Mutex;

use super::catalogue;
use super::commit::{self, Commit, NewReceipt};
use super::guarded::{Findings, Guarded, Head, Receipt};
use super::host::{Alarm, Host};
use super::meter::Metered;
use super::oversee::{Ruling, oversee};
use super::submission::{Outcome, Request, Submission, Verdict};
use crate::access::Access;
use crate::across::matters;
use crate::kernel::change::ChangeSet;
use crate::kernel::db::{Database, DatabaseError};
use crate::kernel::ids::Ids;
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;
use crate::kernel::tool::{Answer, Decide, Handler, Repeat};

/// How often a change is decided afresh, and how many of its commits may fail for no known reason.
pub(super) const MOST_ATTEMPTS: usize = 8;
const MOST_FAILURES: usize = 3;

#[derive(Default)]
pub struct Writer {
    pub(super) memory: Mutex<Memory>,
    /// Held through a wake, so that nothing is sent twice by two of them.
    pub(super) waking: Mutex<()>,
}

/// Lost whenever the object is evicted, and never trusted beyond the guard.
#[derive(Default)]
pub(super) struct Memory {
    pub(super) head: Option<Head>,
    alarm_at: Option<Millis>,
}

impl Writer {
    pub async fn submit(&self, host: &dyn Host, alarm: &dyn Alarm, submission: &Submission) -> Outcome {
        let db = Metered::new(host.db());
        let mut memory = self.memory.lock().await;
        let Submission { access, proof, workspace, .. } = submission;
        let mut take_turn = async |access: &Access| {
            let mut turn = Turn { host, db: &db, alarm, memory: &mut memory, access, workspace };
            turn.change(submission).await.unwrap_or_else(Verdict::Unchecked)
        };
        let mut verdict = take_turn(access).await;
        let mut renewed = None;
        // Sent to the back of the queue, it could be overtaken again and again. Its scopes and its business
        // were settled before it came here, so they must not have changed.
        if matches!(verdict, Verdict::StaleAccess)
            && let Ok(Some(fresh)) = proof.look_up(&db, host.now()).await
            && fresh.caller.has_the_reach_of(&access.caller)
        {
            verdict = take_turn(&fresh).await;
            renewed = Some(fresh);
        }
        Outcome { verdict, cost: db.take(), fresh: renewed }
    }
}

/// One holder's turn at the workspace.
pub(super) struct Turn<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) db: &'a dyn Database,
    pub(super) alarm: &'a dyn Alarm,
    pub(super) memory: &'a mut Memory,
    pub(super) access: &'a Access,
    pub(super) workspace: &'a str,
}

/// The answers of this call's commits that reported failure, by version. One may have landed.
type Unconfirmed = Vec<(String, Answer)>;

impl<'a> Turn<'a> {
    async fn change(&mut self, submission: &Submission) -> Result<Verdict> {
        let Some(tool @ Tool { handler: Handler::Change { decide, replay }, .. }) =
            catalogue::find(&submission.tool)
        else {
            return Err(Error::internal("only a change can be submitted"));
        };
        let request = Request::read(submission, tool)?;
        let mut unconfirmed = Unconfirmed::new();
        let mut failures = Vec::new();
        for _ in 0..MOST_ATTEMPTS {
            let may_commit = failures.len() < MOST_FAILURES;
            match self.attempt(&request, tool.about, *decide, *replay, &mut unconfirmed, may_commit).await? {
                Attempt::Finished(verdict) => return Ok(verdict),
                Attempt::Overtaken => {}
                Attempt::Failed(error) => failures.push(error),
                Attempt::Abandoned => break,
            }
        }
        let fault =
            failures.pop().map_or_else(|| Error::internal("the workspace kept changing"), Error::from);
        Err(fault.because(Reason::CommitFailed))
    }

    async fn attempt(
        &mut self,
        request: &Request,
        about: About,
        decide: Decide,
        replay: Option<Repeat>,
        unconfirmed: &mut Unconfirmed,
        may_commit: bool,
    ) -> Result<Attempt> {
        let remembered = self.memory.head.clone();
        let source =
            Guarded::for_change(self.db, self.access, self.workspace, &request.receipt_key, remembered);
        let mut change = Change::new(self.context(&source), request.client_id.as_deref(), self.host.random());
        (change.about, change.is_dry_run) = (Some(about), request.dry_run);
        let ruling = match &request.terms.asks {
            Some(held) => {
                held.ask_once(&mut change).await.map_or_else(|error| Ruling::Stands(Err(error)), Ruling::Asks)
            }
            None => {
                let decided = decide(&request.arguments, &mut change)?.await;
                let is_malformed = source.is_unused()
                    && decided.as_ref().is_err_and(|error| error.code == Code::InvalidArgument);
                // Once a check has found something, whatever was decided is void.
                if source.is_overtaken() || is_malformed {
                    Ruling::Stands(decided)
                } else {
                    let ruling = oversee(&mut change, about, request, decided).await;
                    ruling.unwrap_or_else(|error| Ruling::Stands(Err(error)))
                }
            }
        };
        let (now, mut set) = (change.now, change.take());
        let outline = set.outline.take();
        let finished = |result: Result<Answer>, outline| {
            Ok(Attempt::Finished(Verdict::Checked(
                result.map(|answer| request.present(answer, about, outline)),
            )))
        };
        let commits = match &ruling {
            // A call that changes nothing still uses up its clientId.
            Ruling::Stands(decided) => {
                decided.is_ok() && !request.dry_run && (!set.is_empty() || request.client_id.is_some())
            }
            Ruling::Asks(_) => true,
            Ruling::Refers(_) => false,
        };

        let findings =
            if commits && source.is_unchecked() { Findings::default() } else { source.findings().await? };
        let landed = |(version, _): &&(String, Answer)| {
            findings.receipt.as_ref().is_some_and(|r| r.version == *version)
        };
        if let Some((_, answer)) = unconfirmed.iter().find(landed) {
            return finished(Ok(answer.clone()), None);
        }
        if findings.stale_access {
            return Ok(Attempt::Finished(Verdict::StaleAccess));
        }
        let head = source.head()?.clone();
        self.memory.head = Some(head.clone());
        if let Some(receipt) = findings.receipt {
            return finished(self.repeat(request, about, receipt, replay, &source).await, None);
        }
        if findings.stale_head {
            return Ok(Attempt::Overtaken);
        }
        let (result, memo) = match ruling {
            Ruling::Stands(Ok(decision)) => (Ok(decision.answer), Some(decision.memo)),
            Ruling::Stands(Err(refusal)) | Ruling::Asks(refusal) => (Err(refusal), None),
            Ruling::Refers(held) => return Ok(Attempt::Finished(Verdict::Referred(held))),
        };
        if !commits {
            return finished(result, outline.as_ref());
        }
        if !may_commit {
            return Ok(Attempt::Abandoned);
        }

        // Every change is followed by upkeep within a day, which clears its receipt and any old trash.
        let for_followers = matters::wake_after_change(&head.counters, now);
        let wake_at = [head.wake_at, set.wake_at, for_followers, Some(now + DAY)].into_iter().flatten().min();
        // A request for approval has no receipt: the clientId stays free, and a retry finds the request itself.
        let receipt = memo.as_ref().map(|memo| NewReceipt {
            key: &request.receipt_key,
            fingerprint: &request.fingerprint,
            memo,
        });
        let commit =
            Commit { client_id: request.client_id.as_deref(), receipt, ..self.commit_on(head, now, wake_at) };
        let version = commit.version.clone();
        match self.commit(commit, set).await? {
            Ok(()) => finished(result, None),
            Err(error) if commit::was_overtaken(&error) => Ok(Attempt::Overtaken),
            Err(error) => {
                unconfirmed.extend(result.ok().map(|answer| (version, answer)));
                Ok(Attempt::Failed(error))
            }
        }
    }

    async fn repeat(
        &self,
        request: &Request,
        about: About,
        receipt: Receipt,
        replay: Option<Repeat>,
        source: &Guarded<'_>,
    ) -> Result<Answer> {
        if receipt.fingerprint != request.fingerprint {
            let key = if about.is_of_books() { "idempotency_key" } else { "clientId" };
            return Err(Error::conflict(format!(
                "This `{key}` was already used with another tool or other arguments. Nothing was changed. \
                 Send a new one for each change."
            )));
        }
        let replay =
            replay.ok_or_else(|| Error::conflict("The change was saved, but its result was lost."))?;
        replay(receipt.memo, self.context(source)).await
    }

    pub(super) fn context<'b>(&self, source: &'b Guarded) -> Context<'b>
    where
        'a: 'b,
    {
        Context { workspace: self.workspace, ..self.host.context(&self.access.caller, source) }
    }

    pub(super) fn commit_on(&self, head: Head, now: Millis, wake_at: Option<Millis>) -> Commit<'a> {
        let version = Ids::new(self.host.random(), now).next();
        let (access, workspace) = (self.access, self.workspace);
        Commit { access, workspace, client_id: None, now, head, version, wake_at, receipt: None }
    }

    /// The outer error means that nothing was sent.
    pub(super) async fn commit(
        &mut self,
        commit: Commit<'_>,
        mut set: ChangeSet,
    ) -> Result<Result<(), DatabaseError>> {
        let (files, mut stored) = (self.host.files(), Vec::new());
        for (id, bytes) in std::mem::take(&mut set.files) {
            files.put_new(self.workspace, &id, &bytes).await?;
            stored.push(id);
        }
        let (statements, head) = commit.prepare(set)?;
        // The alarm comes first: waking for nothing is harmless, and work that nothing wakes for is lost.
        if let Some(at) = head.wake_at.filter(|at| self.memory.alarm_at != Some(*at)) {
            self.alarm.set(at).await?;
            self.memory.alarm_at = Some(at);
        }
        let sent = self.db.batch(&statements).await.map(drop);
        self.memory.head = sent.is_ok().then_some(head);
        // After any other failure the commit may still land, and need them.
        if sent.as_ref().is_err_and(commit::was_overtaken) {
            files.delete(self.workspace, &stored).await?;
        }
        Ok(sent)
    }
}

enum Attempt {
    Finished(Verdict),
    Overtaken,
    Failed(DatabaseError),
    /// None of the failed commits has landed, and there have been too many to try another.
    Abandoned,
}
