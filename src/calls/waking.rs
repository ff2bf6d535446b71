//! What a Writer does when its alarm fires: it sends what is due, advances a job, and sees to the upkeep.

use futures_util::future::join_all;

use super::config::Config;
use super::guarded::Guarded;
use super::host::{Alarm, Host, Network};
use super::writer::{MOST_ATTEMPTS, Memory, Turn, Writer};
use super::{catalogue, commit, oversee, upkeep};
use crate::access::users;
use crate::books::jobs::Queued;
use crate::kernel::oversight::{Effect, Rule};
use crate::kernel::prelude::*;
use crate::outbox::{Courier, Sent};

impl Writer {
    /// After an error the alarm fires again.
    pub async fn wake(&self, host: &dyn Network, alarm: &dyn Alarm, workspace: &str) -> Result<()> {
        let (_waking, db) = (self.waking.lock().await, host.db());
        *self.memory.lock().await = Memory::default();
        // Other servers may be slow, so changes go on meanwhile.
        let Config { base_url, site, .. } = host.config();
        let courier = Courier { db, http: host.http(), site, base_url, clock: &|| host.now() };
        let sent = courier.send_due(workspace).await?;
        // One step, and the alarm fires again for the next, so that calls are answered in between.
        advance(host, alarm, &mut *self.memory.lock().await, workspace).await?;
        let others = tend(host, alarm, &mut *self.memory.lock().await, workspace, &sent).await?;
        // The upkeep has set the alarm to try these again.
        for error in
            join_all(others.iter().map(|other| host.wake(other))).await.into_iter().filter_map(Result::err)
        {
            host.log(
                &serde_json::json!({ "door": "wake", "error": error.code, "cause": error.cause }).to_string(),
            );
        }
        Ok(())
    }
}

/// Commits the upkeep, and gives the other workspaces that it has left work for.
async fn tend(
    host: &dyn Host,
    alarm: &dyn Alarm,
    memory: &mut Memory,
    workspace: &str,
    sent: &[Sent],
) -> Result<Vec<String>> {
    let (db, mut others) = (host.db(), Vec::new());
    for _ in 0..MOST_ATTEMPTS {
        let Some(user) = db.load(users::keeper_of(workspace)).await? else { return Ok(Vec::new()) };
        let mut turn = Turn { host, db, alarm, memory, access: &user.in_person(Actor::App), workspace };
        let tending = async |change: &mut Change<'_>| {
            others = upkeep::run(change, sent, &host.config().retry_waits).await?;
            Ok(())
        };
        if turn.unattended(None, tending).await? {
            return Ok(others);
        }
    }
    Err(Error::internal("the workspace kept changing"))
}

/// Takes one step of a job, as whoever started it.
async fn advance(host: &dyn Host, alarm: &dyn Alarm, memory: &mut Memory, workspace: &str) -> Result<()> {
    let (db, now) = (host.db(), host.now());
    let Some((text, mut version)) = db.load(Queued::next_due(workspace, now)).await? else { return Ok(()) };
    let queued = Queued::read(&text)?;
    // A step that runs out of time or memory records nothing. So a late job's fault is counted before its step.
    if queued.is_late(now) {
        let late = Error::internal("the step is late, and may have been cut short");
        let is_counted =
            hinder(host, alarm, memory, (workspace, &version), Queued::read(&text)?, &late).await?;
        match memory.head.as_ref().filter(|_| is_counted && queued.survives_a_fault()) {
            Some(head) => version.clone_from(&head.version),
            None => return Ok(()),
        }
    }
    let stepped = match queued.principal().look_up(db, now).await? {
        None => Err(Error::forbidden("The key or the app that started this job no longer has access.")),
        Some(access) => {
            let stepping = async |change: &mut Change<'_>| {
                let (about, was_approved) = (admit(change, &queued)?, queued.was_approved());
                check_policies(change, about, was_approved)?;
                queued.step(change).await?;
                // The step may do more than was foreseen.
                check_policies(change, about, was_approved)
            };
            Turn { host, db, alarm, memory, access: &access, workspace }
                .unattended(Some(&version), stepping)
                .await
        }
    };
    let Err(error) = stepped else { return Ok(()) };
    hinder(host, alarm, memory, (workspace, &version), Queued::read(&text)?, &error).await.map(drop)
}

/// Commits what kept a job from its step. False if the workspace is no longer at that version.
async fn hinder(
    host: &dyn Host,
    alarm: &dyn Alarm,
    memory: &mut Memory,
    (workspace, version): (&str, &str),
    queued: Queued,
    error: &Error,
) -> Result<bool> {
    let db = host.db();
    if let Some(cause) = &error.cause {
        host.log(
            &serde_json::json!({ "door": "job", "call": queued.tool(), "error": error.code, "cause": cause })
                .to_string(),
        );
    }
    let Some(keeper) = db.load(users::keeper_of(workspace)).await? else { return Ok(false) };
    let hindering = async |change: &mut Change<'_>| {
        change.about = catalogue::find(queued.tool()).map(|tool| tool.about);
        queued.hinder(change, error).await
    };
    let mut turn = Turn { host, db, alarm, memory, access: &keeper.in_person(Actor::App), workspace };
    turn.unattended(Some(version), hindering).await
}

/// Holds a step to the role that its caller has now, and gives the tool that started the job.
fn admit(change: &mut Change, queued: &Queued) -> Result<About> {
    let about = |name: &str| {
        catalogue::find(name).map(|tool| tool.about).ok_or_else(|| Error::internal("a job names no tool"))
    };
    let started_by = about(queued.tool())?;
    change.about = Some(started_by);
    if let Some(role) = started_by.role {
        let lost = |_| Error::forbidden("Whoever started this job no longer has the role that it needs.");
        change.caller.business(Some(change.workspace), role).map_err(lost)?;
    }
    for name in queued.effects() {
        change.has_effect(Effect::Overlap(about(name)?.name));
    }
    Ok(started_by)
}

fn check_policies(change: &Change, about: About, was_approved: bool) -> Result<()> {
    match oversee::rule(change, about)? {
        Rule::Ask if !was_approved => {
            Err(Error::forbidden("The owner now wants to be asked about what this job does.")
                .fix("Start it again."))
        }
        _ => Ok(()),
    }
}

impl Turn<'_> {
    /// Decides and commits work that no call waits for. False if it was overtaken. A job's step gives the version
    /// that its state was read at, and leaves the next wake for the upkeep to settle.
    async fn unattended(
        &mut self,
        read_at: Option<&str>,
        decide: impl AsyncFnOnce(&mut Change<'_>) -> Result<()>,
    ) -> Result<bool> {
        let source = Guarded::for_change(self.db, self.access, self.workspace, "", None);
        let mut change = Change::new(self.context(&source), None, self.host.random());
        let decided = decide(&mut change).await;
        if source.is_overtaken() {
            return Ok(false);
        }
        decided?;
        let (now, set, head) = (change.now, change.take(), source.head()?.clone());
        if read_at.is_some_and(|version| version != head.version) {
            return Ok(false);
        }
        let wake_at =
            if read_at.is_some() { head.wake_at.into_iter().chain(set.wake_at).min() } else { set.wake_at };
        match self.commit(self.commit_on(head, now, wake_at), set).await? {
            Err(error) if commit::was_overtaken(&error) => Ok(false),
            sent => Ok(sent.map(|()| true)?),
        }
    }
}
