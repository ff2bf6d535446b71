//! The three ways in which a call gives a file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::books::prelude::*;
use crate::kernel::files::{MOST_BYTES, too_large};
use crate::kernel::ids;
use crate::text_value;

/// A file's text.
pub type Content = Text<1, MOST_BYTES>;

/// The business's id and the file's, with a slash between.
#[derive(Clone, Debug, Serialize)]
pub struct FileKey(pub String);

impl FromText for FileKey {
    fn expected() -> String {
        "an s3_key from generate_upload_url".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let (business, file) = text.trim().split_once('/')?;
        Some(Self(crate::kernel::files::key(&ids::parse(business)?, &ids::parse(file)?)))
    }
}

text_value!(FileKey, { "type": "string", "description": "From generate_upload_url" });

impl FileKey {
    pub(super) fn unknown() -> Error {
        Error::not_found(
            "This business has no file under that s3_key. It was never uploaded, or has expired.",
        )
        .fix("Call generate_upload_url, PUT the file to its upload_url, and pass its s3_key within a day.")
    }

    pub fn id_in(&self, workspace: &str) -> Result<&str> {
        self.0.strip_prefix(workspace).and_then(|rest| rest.strip_prefix('/')).ok_or_else(Self::unknown)
    }

    pub async fn read(&self, cx: Context<'_>) -> Result<Vec<u8>> {
        cx.files.get(cx.workspace, self.id_in(cx.workspace)?).await?.ok_or_else(Self::unknown)
    }
}

/// A file's bytes.
pub struct Base64(Vec<u8>);

impl FromText for Base64 {
    fn expected() -> String {
        "a file in base64".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        STANDARD.decode(text.split_ascii_whitespace().collect::<String>()).ok().map(Self)
    }
}

text_value!(Base64, { "type": "string", "description": "The file in base64, if it is not text" });

/// The file that one of `s3_key`, `content` and `content_base64` gives.
pub async fn given_bytes(
    cx: Context<'_>,
    s3_key: Option<&FileKey>,
    content: Option<Content>,
    content_base64: Option<Base64>,
) -> Result<Vec<u8>> {
    const WAYS: &str = "one of `s3_key`, `content` and `content_base64`";
    let bytes = match (s3_key, content, content_base64) {
        (Some(key), None, None) => key.read(cx).await?,
        (None, Some(text), None) => text.0.into_bytes(),
        (None, None, Some(Base64(bytes))) => bytes,
        (None, None, None) => return Err(Reason::MissingRequiredField.error(format!("Give {WAYS}."))),
        _ => return Err(Error::invalid(format!("Give only {WAYS}."))),
    };
    if bytes.len() > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}
