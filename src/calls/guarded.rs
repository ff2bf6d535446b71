//! The database as a tool sees it: its first batch also carries the call path's own checks.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::BTreeMap;

use async_trait::async_trait;
use serde_json::Value;

use crate::access::Access;
use crate::kernel::context::Source;
use crate::kernel::db::{Database, Rows};
use crate::kernel::prelude::*;

/// What a commit needs to know of its workspace.
#[derive(Clone, Debug, Deserialize)]
pub struct Head {
    pub version: String,
    pub counters: BTreeMap<String, i64>,
    pub wake_at: Option<Millis>,
}

/// What an earlier commit left under the same key.
#[derive(Clone, Debug, Deserialize)]
pub struct Receipt {
    pub version: String,
    pub fingerprint: String,
    pub memo: Value,
}

#[derive(Deserialize)]
struct Checks {
    stamp: Option<String>,
    head: Option<Head>,
    receipt: Option<Receipt>,
}

/// What the checks found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The caller was read before a revocation or the like.
    pub stale_access: bool,
    /// The tool decided on a remembered head, and the workspace has moved on.
    pub stale_head: bool,
    pub receipt: Option<Receipt>,
}

pub struct Guarded<'a> {
    db: &'a dyn Database,
    access: &'a Access,
    /// For a change: its workspace, and the key of its receipt.
    target: Option<(&'a str, &'a str)>,
    head: RefCell<Option<Head>>,
    head_assumed: Cell<bool>,
    findings: OnceCell<Findings>,
}

impl<'a> Guarded<'a> {
    pub fn for_read(db: &'a dyn Database, access: &'a Access) -> Self {
        let (head, head_assumed, findings) = Default::default();
        Self { db, access, target: None, head, head_assumed, findings }
    }

    /// With a `remembered` head, a change that needs nothing else loads nothing, and leaves every
    /// check to its commit.
    pub fn for_change(
        db: &'a dyn Database,
        access: &'a Access,
        workspace: &'a str,
        receipt_key: &'a str,
        remembered: Option<Head>,
    ) -> Self {
        Self { target: Some((workspace, receipt_key)), head: remembered.into(), ..Self::for_read(db, access) }
    }

    pub fn head(&self) -> Result<Ref<'_, Head>> {
        Ref::filter_map(self.head.borrow(), Option::as_ref).map_err(|_| Error::internal("no head is loaded"))
    }

    /// Whether a commit can go ahead on the remembered head alone.
    pub fn is_unchecked(&self) -> bool {
        self.findings.get().is_none() && self.head.borrow().is_some()
    }

    /// Whether the tool has yet to look at anything but its arguments.
    pub fn is_unused(&self) -> bool {
        self.findings.get().is_none() && !self.head_assumed.get()
    }

    pub fn is_overtaken(&self) -> bool {
        self.findings
            .get()
            .is_some_and(|found| found.stale_access || found.stale_head || found.receipt.is_some())
    }

    /// Runs the checks, unless a load already has.
    pub async fn findings(&self) -> Result<Findings> {
        if self.findings.get().is_none() {
            self.check_with(Vec::new()).await?;
        }
        Ok(self.findings.get().cloned().unwrap_or_default())
    }

    fn checks(&self) -> Sql {
        let user = &self.access.caller.user_id;
        match self.target {
            None => sql!("SELECT json_object('stamp', (SELECT stamp FROM users WHERE id = ?))", user),
            Some((workspace, key)) => sql!(
                "SELECT json_object(
                   'stamp', (SELECT stamp FROM users WHERE id = ?),
                   'head', json((SELECT json_object('version', version, 'counters', json(counters), 'wake_at', wake_at)
                                 FROM workspaces WHERE id = ?)),
                   'receipt', json((SELECT json_object('version', version, 'fingerprint', fingerprint, 'memo', json(memo))
                                    FROM receipts WHERE workspace_id = ? AND key = ?)))",
                user,
                workspace,
                workspace,
                key
            ),
        }
    }

    async fn check_with(&self, mut statements: Vec<Sql>) -> Result<Vec<Rows>> {
        statements.push(self.checks());
        let mut results = self.db.select(statements).await?;
        let row = results.pop().and_then(|mut rows| rows.pop()).unwrap_or_default();
        let Checks { stamp, head, receipt } = serde_json::from_str(&row)?;
        let version = head.as_ref().map(|head| head.version.clone());
        let remembered = self.head.replace(head).map(|head| head.version);
        self.findings.get_or_init(|| Findings {
            stale_access: stamp.as_ref() != Some(&self.access.stamp),
            stale_head: self.head_assumed.get() && remembered != version,
            receipt,
        });
        Ok(results)
    }
}

#[async_trait(?Send)]
impl Source for Guarded<'_> {
    async fn load(&self, statements: Vec<Sql>) -> Result<Vec<Rows>> {
        if statements.is_empty() && self.head.borrow().is_some() {
            self.head_assumed.set(true);
            return Ok(Vec::new());
        }
        if self.findings.get().is_some() {
            return self.db.select(statements).await;
        }
        let results = self.check_with(statements).await?;
        // This only stops the tool. The call path looks at the findings before the tool's result.
        if self.is_overtaken() { Err(Error::internal("the call was overtaken")) } else { Ok(results) }
    }

    fn counter(&self, name: &str) -> Result<i64> {
        self.head_assumed.set(true);
        Ok(self.head()?.counters.get(name).copied().unwrap_or_default())
    }
}

/// Differs after every commit.
pub fn version(workspace: &str) -> Query<String> {
    sql!("SELECT json_quote(version) FROM workspaces WHERE id = ?", workspace).one()
}

/// The database as it is, for work whose caller has been checked already.
pub struct Unguarded<'a>(pub &'a dyn Database);

#[async_trait(?Send)]
impl Source for Unguarded<'_> {
    async fn load(&self, statements: Vec<Sql>) -> Result<Vec<Rows>> {
        self.0.select(statements).await
    }

    fn counter(&self, _: &str) -> Result<i64> {
        Err(Error::internal("only a change has counters"))
    }
}
