//! Which records a change loads.

use super::record::{self, Kind};
use crate::kernel::ids;
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;

/// The records that a call names, by id, or by a name or number that may be taken already.
#[derive(Default)]
pub struct Named {
    pub(super) ids: Vec<String>,
    pub(super) keys: Vec<String>,
    /// For more ids.
    pub queries: Vec<Sql>,
}

impl Named {
    pub fn among(arguments: &Arguments) -> Self {
        let mut named = Self::default();
        for (field, text) in arguments.texts() {
            let is_reference = field.ends_with("_id") || field.ends_with("_ids");
            named
                .ids
                .extend(text.trim().rsplit('/').next().filter(|_| field == "s3_key").and_then(ids::parse));
            match ids::parse(text.trim()) {
                Some(id) if is_reference => named.ids.push(id),
                _ if is_reference || field == "name" || field == "number" => {
                    named.keys.push(fold(text.trim()))
                }
                _ => {}
            }
        }
        named
    }

    pub fn ids(ids: impl IntoIterator<Item = String>) -> Self {
        Self { ids: ids.into_iter().collect(), ..Self::default() }
    }

    /// With the records of these ids too.
    pub fn and(mut self, ids: impl IntoIterator<Item = String>) -> Self {
        self.ids.extend(ids);
        self
    }

    /// With the records that have these names or numbers too.
    pub fn and_keys<'a>(mut self, keys: impl IntoIterator<Item = &'a str>) -> Self {
        self.keys.extend(keys.into_iter().map(fold));
        self
    }

    /// These, whatever shares a key with them, and two steps along their links.
    pub(super) fn with_neighbours(mut self, workspace: &str) -> Sql {
        self.ids.push(workspace.into());
        let given = sql!("SELECT value AS id FROM json_each(?)", Param::list(self.ids));
        let step = |from: &str| {
            sql!(
                format!(
                    "SELECT link.value FROM {from} CROSS JOIN records ON workspace_id = ? AND records.id = {from}.id
                     CROSS JOIN json_each(links) link"
                ),
                workspace
            )
        };
        let namesakes = sql!(
            "SELECT id FROM records INDEXED BY records_by_key WHERE workspace_id = ? AND key IN (
               SELECT value FROM json_each(?)
               UNION ALL SELECT key FROM named CROSS JOIN records ON workspace_id = ? AND records.id = named.id)",
            workspace,
            Param::list(self.keys),
            workspace
        );
        sql!("WITH named AS")
            .then(Sql::union([given].into_iter().chain(self.queries)).nested())
            .then(sql!(", near AS (SELECT id FROM named UNION"))
            .then(step("named"))
            .then(sql!("), wanted AS (SELECT id FROM near UNION"))
            .then(step("near"))
            .then(sql!("UNION"))
            .then(namesakes)
            .then(sql!("UNION SELECT id"))
            .then(record::among(workspace, "records_in_order", &[Kind::Ledger]))
            .then(sql!(")"))
    }
}
