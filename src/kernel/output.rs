//! Where an export goes: into memory up to a limit, or piece by piece to a download.

use tokio::sync::mpsc::Sender;

use crate::kernel::prelude::*;

const PIECE_BYTES: usize = 256 * 1024;

pub struct Output {
    buffer: Vec<u8>,
    limit: usize,
    download: Option<Sender<Vec<u8>>>,
}

impl Output {
    pub fn within(limit: usize) -> Self {
        Self { buffer: Vec::new(), limit, download: None }
    }

    pub fn to(download: Sender<Vec<u8>>) -> Self {
        Self { download: Some(download), ..Self::within(PIECE_BYTES) }
    }

    /// Waits while the reader is behind. An error stops the export.
    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.buffer.extend(bytes.as_ref());
        if self.buffer.len() > self.limit { self.flush().await } else { Ok(()) }
    }

    pub async fn flush(&mut self) -> Result<()> {
        let download =
            self.download.as_ref().ok_or_else(|| Error::internal("the export is too large to hold"))?;
        download
            .send(std::mem::take(&mut self.buffer))
            .await
            .map_err(|_| Error::internal("the download was abandoned"))
    }

    /// `None` if the writing stopped because it did not fit.
    pub fn into_text(self, written: Result<()>) -> Result<Option<String>> {
        if self.buffer.len() > self.limit {
            return Ok(None);
        }
        written.and_then(|()| String::from_utf8(self.buffer).map(Some).map_err(Error::internal))
    }
}
