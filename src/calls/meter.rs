//! Counts what a call costs the database, for its log line.

use std::cell::Cell;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::kernel::db::{Batch, Database, DatabaseError, Sql};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub round_trips: u32,
    pub rows_read: u64,
}

pub struct Metered<'a> {
    db: &'a dyn Database,
    cost: Cell<Cost>,
}

impl<'a> Metered<'a> {
    pub fn new(db: &'a dyn Database) -> Self {
        Self { db, cost: Cell::default() }
    }

    pub fn add(&self, more: Cost) {
        self.cost.update(|cost| Cost {
            round_trips: cost.round_trips + more.round_trips,
            rows_read: cost.rows_read + more.rows_read,
        });
    }

    /// The cost since it was last taken.
    pub fn take(&self) -> Cost {
        self.cost.take()
    }
}

#[async_trait(?Send)]
impl Database for Metered<'_> {
    async fn batch(&self, statements: &[Sql]) -> Result<Batch, DatabaseError> {
        let batch = self.db.batch(statements).await;
        self.add(Cost { round_trips: 1, rows_read: batch.as_ref().map_or(0, |batch| batch.rows_read) });
        batch
    }
}
