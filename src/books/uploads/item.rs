//! One record of a file, and how it is kept until it is saved.

use serde_json::value::RawValue;

use super::subject::Subject;
use crate::books::prelude::*;
use crate::kernel::secret;

pub const ITEMS: Table = Table::new("upload_items", &["job_id", "batch", "first_row"], &["doc"]);
pub const KEYS: Table = Table::new("upload_keys", &["key"], &["digest", "record_id"]);

/// In place of a batch.
pub const FAILED: i64 = -1;

#[derive(Serialize, Deserialize)]
pub struct Item {
    pub subject: Subject,
    /// As a spreadsheet numbers them.
    pub rows: Vec<u32>,
    pub reference: Option<String>,
    /// What it is known by among the business's uploads.
    pub key: String,
    /// The ids, and the folded names and numbers, of the records that it may need.
    pub names: Vec<String>,
    /// The arguments of the subject's tool, with ledgers and contacts as the file calls them.
    pub arguments: Result<Box<RawValue>, Unread>,
}

/// Why a record's rows could not be read.
#[derive(Serialize, Deserialize)]
pub struct Unread(pub Reason, pub String);

pub fn digest(text: &str) -> String {
    cut(&secret::hash(text), 32)
}

/// Where a query's items come from: `FROM`, with each one's `key` and `names`.
pub struct Source(Sql);

#[derive(Deserialize)]
pub struct Used {
    pub key: String,
    pub digest: String,
    pub record_id: String,
}

impl Source {
    fn stored(workspace: &str, job_id: &str, batch: Option<i64>) -> Sql {
        sql!("FROM upload_items WHERE workspace_id = ? AND job_id = ?", workspace, job_id)
            .and(batch.map(|batch| sql!("batch = ?", batch)))
    }

    /// A job's items in one batch, or all that are left.
    pub fn of_job(workspace: &str, job_id: &str, batch: Option<i64>) -> (Self, Query<Vec<Item>>) {
        let stored = Self::stored(workspace, job_id, batch);
        let source = sql!("SELECT doc ->> 'key' AS key, doc -> 'names' AS names").then(stored.clone());
        (Self(source), sql!("SELECT doc").then(stored).all())
    }

    pub fn of_items(items: &[Item], names: Vec<&str>) -> Self {
        let keys = Param::list(items.iter().map(|it| it.key.as_str()));
        Self(sql!(
            "SELECT value AS key, '[]' AS names FROM json_each(?) UNION ALL SELECT '', ?",
            keys,
            Param::list(names)
        ))
    }

    pub fn forget(workspace: &str, job_id: &str, batch: Option<i64>) -> Sql {
        sql!("DELETE").then(Self::stored(workspace, job_id, batch))
    }

    fn joined(&self, select: &str, rest: Sql) -> Sql {
        sql!(format!("SELECT {select} FROM")).then(self.0.clone().nested()).then(sql!("item")).then(rest)
    }

    fn keys(&self, workspace: &str, select: &str) -> Sql {
        self.joined(
            select,
            sql!("CROSS JOIN upload_keys used ON used.workspace_id = ? AND used.key = item.key", workspace),
        )
    }

    /// For the ids of the records that the items name. An edit may name an invoice by its upload's reference.
    pub fn needs(&self, workspace: &str, with_uploaded: bool) -> Vec<Sql> {
        let each_name = || sql!("CROSS JOIN json_each(item.names) name");
        let keyed = sql!(
            "CROSS JOIN records INDEXED BY records_by_key ON records.workspace_id = ? AND records.key = name.value",
            workspace
        );
        let named =
            [self.joined("name.value", each_name()), self.joined("records.id", each_name().then(keyed))];
        named.into_iter().chain(with_uploaded.then(|| self.keys(workspace, "record_id"))).collect()
    }

    /// The keys that earlier uploads used. A draft that was deleted gives its own up.
    pub fn used(&self, workspace: &str) -> Query<Vec<Used>> {
        self.keys(workspace, "json_array(used.key, digest, record_id)")
            .then(sql!(
                "WHERE EXISTS (SELECT 1 FROM records WHERE records.workspace_id = used.workspace_id AND id = record_id)
                 OR EXISTS (SELECT 1 FROM entries WHERE entries.workspace_id = used.workspace_id AND id = record_id)"
            ))
            .all()
    }
}

impl Item {
    pub fn first_row(&self) -> u32 {
        self.rows.first().copied().unwrap_or_default()
    }

    pub fn store(&self, books: &mut Books, job_id: &str, batch: i64) -> Result<()> {
        books.save_row(&ITEMS, (job_id, batch, self.first_row(), self))
    }

    /// Keeps it for a retry if that could help: it is an invoice, and was read.
    pub fn store_failed(&self, books: &mut Books, job_id: &str) -> Result<()> {
        let may_be_retried = self.subject.kind() == Kind::Invoice && self.arguments.is_ok();
        if may_be_retried { self.store(books, job_id, FAILED) } else { Ok(()) }
    }
}
