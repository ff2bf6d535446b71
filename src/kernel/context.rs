//! What a tool is given to read with.

use async_trait::async_trait;

use super::business::Membership;
use super::caller::Caller;
use super::db::{Rows, Sql};
use super::error::{Error, Result};
use super::files::Files;
use super::query::{Queries, load_with};
use super::site::Site;
use super::values::{Day, Millis};

/// The database as one call sees it. The call path adds its own checks to the first batch.
#[async_trait(?Send)]
pub trait Source {
    async fn load(&self, statements: Vec<Sql>) -> Result<Vec<Rows>>;

    /// The last number that one of the workspace's counters gave out. Known to changes, after a load.
    fn counter(&self, name: &str) -> Result<i64>;
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub caller: &'a Caller,
    pub workspace: &'a str,
    pub now: Millis,
    /// The public origin, without a trailing slash.
    pub base_url: &'a str,
    /// The name of the MCP profile that the call came by. Empty for `/mcp`, and for every other door.
    pub profile: &'a str,
    pub site: &'a Site,
    pub files: Files<'a>,
    pub source: &'a dyn Source,
}

impl<'a> Context<'a> {
    /// Runs the queries in one round trip.
    pub async fn load<Q: Queries>(&self, queries: Q) -> Result<Q::Output> {
        load_with(queries, async |statements| self.source.load(statements).await).await
    }

    /// In the business's time zone, or else the user's.
    pub fn today(&self) -> Day {
        self.membership().map_or(self.caller.timezone, |business| business.timezone).day_at(self.now)
    }

    /// Whether the call is in the caller's own workspace.
    pub fn is_personal(&self) -> bool {
        self.workspace == self.caller.user_id
    }

    /// The business whose workspace this is.
    pub fn business(&self) -> Result<&'a Membership> {
        self.membership().ok_or_else(|| Error::internal("the call is in no business"))
    }

    fn membership(&self) -> Option<&'a Membership> {
        self.caller.businesses.iter().find(|business| business.id == self.workspace)
    }

    /// The same call as seen at another instant, for a tool's `at` argument.
    pub fn at(self, instant: Option<impl Into<Millis>>) -> Self {
        Self { now: instant.map_or(self.now, Into::into), ..self }
    }
}
