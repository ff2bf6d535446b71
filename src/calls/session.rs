//! One request's caller, and the path that each of its calls takes.

use std::rc::Rc;

use super::guarded::Guarded;
use super::host::Network;
use super::limits::{self, Allowance, Bucket, Count};
use super::meter::{Cost, Metered};
use super::profile::Profile;
use super::submission::{Shared, Submission, Terms, Verdict};
use crate::access::{Access, Proof};
use crate::kernel::ids::Ids;

use crate::kernel::prelude::*;
use crate::kernel::tool::{Answer, Handler};

/// How often one call starts over because its user's access changed under it.
const MOST_RESTARTS: usize = 5;

/// Looking a connection up notes its use, so this is also how exact that note is.
const REMEMBERED_FOR: Millis = 10 * MINUTE;

pub struct ToolCall<'a> {
    pub tool: &'static Tool,
    /// A JSON object.
    pub arguments: &'a str,
    pub terms: Terms,
}

impl<'a> ToolCall<'a> {
    pub fn new(tool: &'static Tool, arguments: &'a str) -> Self {
        Self { tool, arguments, terms: Terms::default() }
    }
}

pub struct Session<'a> {
    host: &'a dyn Network,
    door: &'static str,
    proof: Proof,
    db: Metered<'a>,
    access: Rc<Access>,
    /// Whether the database has vouched for `access` during this request.
    confirmed: bool,
    /// What the `Limiter` last said.
    allowance: Option<Allowance>,
    profile: Profile,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LogLine<'a> {
    door: &'a str,
    call: &'a str,
    user: &'a str,
    credential: Option<&'a str>,
    error: Option<Code>,
    cause: Option<&'a str>,
    ms: Millis,
    #[serde(flatten)]
    cost: Cost,
}

impl<'a> Session<'a> {
    /// The caller may come from the cache, so nothing is to be answered before `call` or `confirm`.
    pub async fn open(host: &'a dyn Network, door: &'static str, proof: Proof) -> Result<Self> {
        let db = Metered::new(host.db());
        let cached = host.caches().callers.get(&proof, host.now());
        let confirmed = cached.is_none();
        let access = match cached {
            Some(access) => access,
            None => look_up(host, &db, &proof).await?,
        };
        Ok(Self { host, door, proof, db, access, confirmed, allowance: None, profile: Profile::Default })
    }

    pub fn at(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    pub fn caller(&self) -> &Caller {
        &self.access.caller
    }

    /// The MCP path that an OAuth token was issued for.
    pub fn audience(&self) -> Option<&str> {
        self.access.audience.as_deref()
    }

    /// Makes sure that the caller is still who the cache says. Free once a call has done so.
    pub async fn confirm(&mut self) -> Result<()> {
        self.confirmed = self.confirmed || !self.checked(async |_| ()).await?.1;
        self.renew().await
    }

    /// The same in one round trip, for a caller that is likely to be stale.
    async fn renew(&mut self) -> Result<()> {
        if !self.confirmed {
            self.access = look_up(self.host, &self.db, &self.proof).await?;
            self.confirmed = true;
        }
        Ok(())
    }

    pub async fn call(&mut self, call: ToolCall<'_>) -> Result<Answer> {
        let started = self.host.now();
        let result = match self.run(&call).await {
            // A revoked caller learns nothing, not even why its call would have been refused.
            Err(error) if !matches!(error.code, Code::Internal | Code::Unauthenticated) => {
                self.confirm().await.and(Err(error))
            }
            result => result,
        };
        self.log(call.tool.about.name, started, result.as_ref().err());
        result
    }

    /// Reads for a console page, whose user has every scope and no limit. What `read` loads together is
    /// one round trip.
    pub async fn read<T>(&mut self, read: impl AsyncFn(Context<'_>) -> Result<T>) -> Result<T> {
        for _ in 0..MOST_RESTARTS {
            let (result, is_stale) = self.checked(async |cx| cx.together(&read).await).await?;
            self.confirmed = !is_stale;
            if !is_stale {
                return result;
            }
            self.renew().await?;
        }
        Err(kept_changing())
    }

    /// Runs a read, and says whether its caller turned out to be stale.
    async fn checked<T>(&self, read: impl AsyncFnOnce(Context<'_>) -> T) -> Result<(T, bool)> {
        let source = Guarded::for_read(&self.db, &self.access);
        let result = read(self.host.context(self.caller(), &source)).await;
        Ok((result, source.findings().await?.stale_access))
    }

    /// What is left of the caller's limit. If no call has been counted, it looks without counting.
    pub async fn allowance(&self, bucket: Bucket) -> Option<Allowance> {
        let look = Count { is_free: true, ..self.count(bucket) };
        match self.allowance {
            None => self.host.take(self.access.limiter.as_ref()?, look).await.ok(),
            known => known,
        }
    }

    fn count(&self, bucket: Bucket) -> Count {
        Count { bucket, limit: self.host.config().limit(bucket), is_saved: true, is_free: false }
    }

    /// Whether the client may be asked to open an approval's page.
    pub fn elicits(&self) -> bool {
        self.access.elicits
    }

    /// One line, without secrets or the user's text. `name` must be ours, never the caller's.
    pub fn log(&self, name: &str, started: Millis, error: Option<&Error>) {
        let line = LogLine {
            door: self.door,
            call: name,
            user: &self.caller().user_id,
            credential: self.caller().credential_id(),
            error: error.map(|error| error.code),
            cause: error.and_then(|error| error.cause.as_deref()),
            ms: self.host.now() - started,
            cost: self.db.take(),
        };
        self.host.log(&serde_json::to_string(&line).unwrap_or_default());
    }

    async fn run(&mut self, call: &ToolCall<'_>) -> Result<Answer> {
        let id = Ids::new(self.host.random(), self.host.now()).next();
        let mut counted = false;
        for _ in 0..MOST_RESTARTS {
            let verdict = match self.admit(call, &mut counted).await {
                Ok(admitted) => self.dispatch(call, admitted, &id).await.unwrap_or_else(Verdict::Unchecked),
                // The refusal may rest on a scope, a role or a counter that has since been replaced.
                Err(refusal) => {
                    let stamp = self.access.stamp.clone();
                    self.confirm().await?;
                    if stamp == self.access.stamp {
                        return Err(refusal);
                    }
                    continue;
                }
            };
            match verdict {
                Verdict::Checked(result) => {
                    self.confirmed = true;
                    return result;
                }
                Verdict::Unchecked(error) => return Err(error),
                Verdict::Referred(_) => {
                    return Err(Error::internal("a request for approval was referred twice"));
                }
                Verdict::StaleAccess => {
                    self.confirmed = false;
                    self.renew().await?;
                }
            }
        }
        Err(kept_changing())
    }

    /// Gives the workspace that the call acts in.
    async fn admit(&mut self, call: &ToolCall<'_>, counted: &mut bool) -> Result<String> {
        let (tool, About { name, owner_only, role, .. }) = (call.tool, call.tool.about);
        if let Some(scope) = tool.about.lacking(self.caller()) {
            self.caller().require(scope, name)?;
        }
        if let Some(limiter) = self.access.limiter.as_ref().filter(|_| !*counted) {
            let count = self.count(if tool.is_read_only() { Bucket::Reads } else { Bucket::Changes });
            let taken = self.host.take(limiter, count).await;
            self.allowance = taken.as_ref().ok().copied();
            limits::judge(taken, count)?;
            *counted = true;
        }
        if owner_only && !self.caller().actor.is_owner() {
            return Err(Error::forbidden(format!("Only the owner can use {name}.")));
        }
        let Some(role) = role else { return Ok(self.caller().user_id.clone()) };
        let named = Shared::split(tool, call.arguments)?.0.business_id;
        Ok(self.caller().business(named.as_deref(), role)?.id.clone())
    }

    async fn dispatch(&mut self, call: &ToolCall<'_>, workspace: String, id: &str) -> Result<Verdict> {
        match call.tool.handler {
            Handler::Read(read) => {
                let (shared, arguments) = Shared::split(call.tool, call.arguments)?;
                let narrowed =
                    call.tool.about.is_across.then(|| self.narrowed(shared.business_id.as_deref()));
                let reading = self.checked(async |cx| {
                    let caller = narrowed.as_ref().unwrap_or(cx.caller);
                    read(
                        &arguments,
                        Context { caller, workspace: &workspace, profile: self.profile.as_str(), ..cx },
                    )?
                    .await
                });
                let (result, is_stale) = reading.await?;
                Ok(if is_stale { Verdict::StaleAccess } else { Verdict::Checked(result) })
            }
            Handler::Change { .. } => match self.submit(call, workspace, call.terms.clone(), id).await? {
                Verdict::Referred(held) => {
                    let terms = Terms { asks: Some(held), ..Terms::default() };
                    self.submit(call, self.caller().user_id.clone(), terms, id).await
                }
                verdict => Ok(verdict),
            },
            Handler::Gateway { .. } => Err(Error::invalid("A gateway runs only over MCP.")),
        }
    }

    /// For a tool that spans both halves: only what this address serves, and any one business that is named.
    fn narrowed(&self, business: Option<&str>) -> Caller {
        let mut caller = self.caller().clone();
        caller.scopes.retain(|scope| self.profile.scopes().contains(scope));
        caller.businesses.retain(|it| business.is_none_or(|id| it.id.eq_ignore_ascii_case(id)));
        caller
    }

    async fn submit(
        &mut self,
        call: &ToolCall<'_>,
        workspace: String,
        terms: Terms,
        id: &str,
    ) -> Result<Verdict> {
        let submission = Submission {
            id: id.to_owned(),
            access: self.access.clone(),
            proof: self.proof.clone(),
            workspace,
            tool: call.tool.about.name.to_owned(),
            arguments: call.arguments.to_owned(),
            terms,
        };
        // A deployment resets the Writer. Its receipt makes the second try safe.
        let outcome = match self.host.submit(&submission).await {
            Ok(outcome) => outcome,
            Err(_) => self.host.submit(&submission).await?,
        };
        self.db.add(outcome.cost);
        if let Some(fresh) = outcome.fresh {
            self.access = remember(self.host, &self.proof, fresh);
        }
        Ok(outcome.verdict)
    }
}

fn kept_changing() -> Error {
    Error::internal("the caller's access kept changing")
}

async fn look_up(host: &dyn Network, db: &Metered<'_>, proof: &Proof) -> Result<Rc<Access>> {
    let Some(access) = proof.look_up(db, host.now()).await? else {
        host.caches().callers.remove(proof);
        return Err(Error::unauthenticated());
    };
    Ok(remember(host, proof, access))
}

fn remember(host: &dyn Network, proof: &Proof, access: Access) -> Rc<Access> {
    let until = access.caller.expires_at.unwrap_or(Millis::MAX).min(host.now() + REMEMBERED_FOR);
    let access = Rc::new(access);
    host.caches().callers.set(proof.clone(), access.clone(), until);
    access
}
