//! A form that carries files.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use futures_util::stream;
use serde_json::json;

use crate::kernel::prelude::*;
use crate::web::form::Form;

pub const CONTENT_TYPE: &str = "multipart/form-data";
pub const MOST_BYTES: usize = 8 << 20;
/// The field that holds every file, as a JSON list of `{path, content}`.
pub const FILES: &str = "files";

pub async fn read(content_type: &str, body: Vec<u8>) -> Result<Form> {
    let broken = |_| Error::invalid("The upload did not arrive whole. Try again.");
    let body = stream::iter([Ok::<_, std::convert::Infallible>(body)]);
    let mut parts = multer::Multipart::new(body, multer::parse_boundary(content_type).map_err(broken)?);
    let (mut form, mut files) = (Form::default(), Vec::new());
    while let Some(part) = parts.next_field().await.map_err(broken)? {
        match (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned)) {
            (name, None) => form.0.push((name, part.text().await.map_err(broken)?)),
            // A field in which no file was chosen.
            (_, Some(path)) if path.is_empty() => {}
            (_, Some(path)) => {
                files.push(json!({ "path": path, "content": decode(&part.bytes().await.map_err(broken)?) }))
            }
        }
    }
    form.0.extend((!files.is_empty()).then(|| (FILES.into(), json!(files).to_string())));
    Ok(form)
}

fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
}
