//! The bytes of stored files: in a bucket if the installation has one, and otherwise in the database.

use std::borrow::Cow;

use async_trait::async_trait;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::db::Database;
use crate::kernel::prelude::*;

pub const MOST_BYTES: usize = 10 << 20;

/// As base64, within the 2,000,000 bytes that D1 allows a value.
const PART_BYTES: usize = 750_000;

#[async_trait(?Send)]
pub trait Bucket {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>>;

    /// False if the key is taken.
    async fn put_new(&self, key: &str, bytes: &[u8]) -> Result<bool>;

    async fn delete(&self, keys: Vec<String>) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub bucket: Option<&'a dyn Bucket>,
    pub db: &'a dyn Database,
}

pub fn key(workspace: &str, id: &str) -> String {
    format!("{workspace}/{id}")
}

pub fn too_large() -> Error {
    Error::invalid(format!("A file must be at most {} MB.", MOST_BYTES >> 20))
}

impl Files<'_> {
    pub async fn get(self, workspace: &str, id: &str) -> Result<Option<Vec<u8>>> {
        if let Some(bucket) = self.bucket
            && let Some(bytes) = bucket.get(&key(workspace, id)).await?
        {
            return Ok(Some(bytes));
        }
        // It may have been stored before there was a bucket.
        let parts = sql!(
            "SELECT base64 FROM file_parts WHERE workspace_id = ? AND id = ? ORDER BY position",
            workspace,
            id
        );
        let mut bytes = None;
        for part in self.db.batch(&[parts]).await?.results.into_iter().flatten() {
            STANDARD.decode_vec(part, bytes.get_or_insert_default()).map_err(Error::internal)?;
        }
        Ok(bytes)
    }

    /// A file is written once. False if it has been.
    pub async fn put_new(self, workspace: &str, id: &str, bytes: &[u8]) -> Result<bool> {
        if let Some(bucket) = self.bucket {
            return bucket.put_new(&key(workspace, id), bytes).await;
        }
        let insert = |(position, part): (usize, &[u8])| {
            sql!("INSERT INTO file_parts VALUES (?, ?, ?, ?)", workspace, id, position, STANDARD.encode(part))
        };
        let parts = bytes.chunks(PART_BYTES).chain(bytes.is_empty().then_some(bytes));
        match self.db.batch(&parts.enumerate().map(insert).collect::<Vec<_>>()).await {
            Err(error) if error.0.contains("file_parts.position") => Ok(false),
            sent => Ok(sent.map(|_| true)?),
        }
    }

    pub async fn delete(self, workspace: &str, ids: &[String]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        if let Some(bucket) = self.bucket {
            bucket.delete(ids.iter().map(|id| key(workspace, id)).collect()).await?;
        }
        let parts = sql!(
            "DELETE FROM file_parts WHERE workspace_id = ? AND id IN (SELECT value FROM json_each(?))",
            workspace,
            Param::list(ids.to_vec())
        );
        Ok(self.db.batch(&[parts]).await.map(drop)?)
    }
}

/// `country` is two small letters, and favours the encoding that is usual there.
pub fn text_of<'a>(bytes: &'a [u8], country: Option<&str>) -> Cow<'a, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Past the first letter that is not ASCII the detector is slow, and hundreds of pound signs sway it to Japanese.
    let mut others = bytes.iter().enumerate().filter(|it| !it.1.is_ascii()).map(|it| it.0);
    let end = others.next().map(|first| others.nth(100).unwrap_or(usize::MAX).min(first + (128 << 10)));
    let sample = end.and_then(|end| bytes.get(..end));
    detector.feed(sample.unwrap_or(bytes), sample.is_none());
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow).decode(bytes).0
}
