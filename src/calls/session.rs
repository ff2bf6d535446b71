//! One request's caller, and the path that each of its calls takes.

use std::rc::Rc;

use super::guarded::Guarded;
use super::host::Network;
use super::limits::{self, Allowance, Bucket, Count};
use super::meter::{Cost, Metered};
use super::submission::{Submission, Terms, Verdict};
use crate::access::{Access, Proof};
use crate::kernel::ids::Ids;
use crate::kernel::input::Arguments;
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
        Ok(Self { host, door, proof, db, access, confirmed, allowance: None })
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
            let verdict = match self.admit(call.tool, &mut counted).await {
                Ok(()) => self.dispatch(call, &id).await.unwrap_or_else(Verdict::Unchecked),
                // The refusal may rest on a scope or a counter that has since been replaced.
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
                Verdict::StaleAccess => {
                    self.confirmed = false;
                    self.renew().await?;
                }
            }
        }
        Err(kept_changing())
    }

    async fn admit(&mut self, tool: &Tool, counted: &mut bool) -> Result<()> {
        let About { name, scope, owner_only, .. } = tool.about;
        self.caller().require(scope, name)?;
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
        Ok(())
    }

    async fn dispatch(&mut self, call: &ToolCall<'_>, id: &str) -> Result<Verdict> {
        match call.tool.handler {
            Handler::Read(read) => {
                let arguments = Arguments::parse(call.arguments)?;
                let (result, is_stale) = self.checked(async |cx| read(&arguments, cx)?.await).await?;
                Ok(if is_stale { Verdict::StaleAccess } else { Verdict::Checked(result) })
            }
            Handler::Change { .. } => {
                let submission = Submission {
                    id: id.to_owned(),
                    access: self.access.clone(),
                    proof: self.proof.clone(),
                    workspace: self.caller().user_id.clone(),
                    tool: call.tool.about.name.to_owned(),
                    arguments: call.arguments.to_owned(),
                    terms: call.terms.clone(),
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
