//! What the call path needs from where it runs: Cloudflare in production, plain memory in tests.

use async_trait::async_trait;

use super::config::Config;
use super::limits::{Allowance, Count};
use super::submission::{Outcome, Submission};
use crate::access::oauth::client::Client;
use crate::access::{Access, Cache, Gate, Proof};
use crate::kernel::caller::Caller;
use crate::kernel::context::{Context, Source};
use crate::kernel::db::Database;
use crate::kernel::error::Result;
use crate::kernel::files::{Bucket, Files};
use crate::kernel::ids::{Ids, Random};
use crate::kernel::outbound::Http;
use crate::kernel::values::Millis;

/// All that deciding and committing a change needs.
pub trait Host {
    fn db(&self) -> &dyn Database;
    fn config(&self) -> &Config;
    fn now(&self) -> Millis;
    fn random(&self) -> &dyn Random;
    fn log(&self, line: &str);

    fn http(&self) -> &dyn Http;
    fn bucket(&self) -> Option<&dyn Bucket>;

    fn files(&self) -> Files<'_> {
        Files { bucket: self.bucket(), db: self.db() }
    }

    /// A call in the caller's own workspace, starting now.
    fn context<'a>(&'a self, caller: &'a Caller, source: &'a dyn Source) -> Context<'a> {
        let Config { base_url, site, .. } = self.config();
        let (workspace, now, files) = (&caller.user_id, self.now(), self.files());
        Context { caller, workspace, now, base_url, profile: "", site, files, source }
    }

    fn gate(&self) -> Gate<'_> {
        let now = self.now();
        Gate { db: self.db(), ids: Ids::new(self.random(), now), now }
    }
}

/// What an isolate remembers between requests.
#[derive(Default)]
pub struct Caches {
    /// An entry is only a guess: nothing is answered until its stamp has been checked.
    pub callers: Cache<Proof, Access>,
    pub clients: Cache<String, Client>,
}

/// A host that serves requests, and so reaches the Durable Objects.
#[async_trait(?Send)]
pub trait Network: Host {
    fn caches(&self) -> &Caches;

    /// Counts one call in the named `Limiter`.
    async fn take(&self, limiter: &str, count: Count) -> Result<Allowance>;

    /// Hands a change to its workspace's `Writer`. After an error it may still have been committed.
    async fn submit(&self, submission: &Submission) -> Result<Outcome>;

    /// Has a workspace's `Writer` do whatever is due.
    async fn wake(&self, workspace: &str) -> Result<()>;
}

/// A `Writer`'s one alarm.
#[async_trait(?Send)]
pub trait Alarm {
    async fn set(&self, at: Millis) -> Result<()>;
}
