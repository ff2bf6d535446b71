//! What the call path needs from where it runs: Cloudflare in production, plain memory in tests.

use async_trait::async_trait;

use super::config::Config;
use super::limits::{Allowance, Bucket};
use super::submission::{Outcome, Submission};
use crate::access::Callers;
use crate::kernel::db::Database;
use crate::kernel::error::Result;
use crate::kernel::ids::Random;
use crate::kernel::values::Millis;

/// All that deciding and committing a change needs.
pub trait Host {
    fn db(&self) -> &dyn Database;
    fn config(&self) -> &Config;
    fn now(&self) -> Millis;
    fn random(&self) -> &dyn Random;
    fn log(&self, line: &str);
}

/// A host that serves requests, and so reaches the Durable Objects.
#[async_trait(?Send)]
pub trait Network: Host {
    fn callers(&self) -> &Callers;

    /// Counts one call in the named `Limiter`.
    async fn take(&self, limiter: &str, bucket: Bucket, limit: u32) -> Result<Allowance>;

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
