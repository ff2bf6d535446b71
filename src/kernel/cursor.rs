//! A place in a list: the last sort key, and a checksum that ties it to the list it came from.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::kernel::prelude::*;
use crate::kernel::secret;

const CHECKSUM_LENGTH: usize = 8;

/// `list` is any text that tells this list from others.
pub fn encode(key: &str, list: &str) -> String {
    let checksum: String = secret::hash(&format!("{key} {list}")).chars().take(CHECKSUM_LENGTH).collect();
    checksum + &URL_SAFE_NO_PAD.encode(key)
}

pub fn decode(cursor: &str, list: &str) -> Result<String> {
    let bytes = cursor.get(CHECKSUM_LENGTH..).and_then(|key| URL_SAFE_NO_PAD.decode(key).ok());
    let key = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    key.filter(|key| encode(key, list) == cursor).ok_or_else(foreign)
}

/// For a key that is JSON.
pub fn decode_as<K: serde::de::DeserializeOwned>(cursor: &str, list: &str) -> Result<K> {
    serde_json::from_str(&decode(cursor, list)?).map_err(|_| foreign())
}

fn foreign() -> Error {
    Error::invalid(
        "`cursor` must be one that an earlier call gave, with the same filters. Leave it out to start again.",
    )
}
