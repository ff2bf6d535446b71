//! A form that carries files.

use futures_util::stream;
use serde_json::{Value, json};

use crate::kernel::files;
use crate::kernel::prelude::*;
use crate::web::form::Form;

pub const CONTENT_TYPE: &str = "multipart/form-data";
/// The files come back as JSON after a preview, and may then be twice as large.
pub const MOST_BYTES: usize = 2 * MOST_FILE_BYTES;
/// Importing takes some twenty times this in memory, of which a Worker has 128 MB.
const MOST_FILE_BYTES: usize = 3 << 20;
/// The field that holds every file, as a JSON list of `{path, content}`.
pub const FILES: &str = "files";

/// A form of the books has one file, and a few fields.
pub const MOST_BYTES_WITH_ONE: usize = files::MOST_BYTES + (64 << 10);

pub struct Chosen {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The fields, and the files.
pub async fn read(content_type: &str, body: Vec<u8>) -> Result<(Form, Vec<Chosen>)> {
    let broken = |_| Error::invalid("The upload did not arrive whole. Try again.");
    let body = stream::iter([Ok::<_, std::convert::Infallible>(body)]);
    let mut parts = multer::Multipart::new(body, multer::parse_boundary(content_type).map_err(broken)?);
    let (mut form, mut files) = (Form::default(), Vec::new());
    while let Some(part) = parts.next_field().await.map_err(broken)? {
        match (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned)) {
            (name, None) => form.0.push((name, part.text().await.map_err(broken)?)),
            // A field in which no file was chosen.
            (_, Some(name)) if name.is_empty() => {}
            (_, Some(name)) => files.push(Chosen { name, bytes: part.bytes().await.map_err(broken)?.into() }),
        }
    }
    Ok((form, files))
}

/// Puts the files in the form, as text. `languages` is the `Accept-Language` header.
pub fn inline(form: &mut Form, chosen: Vec<Chosen>, languages: &str) -> Result<()> {
    let (mut files, mut size) = (Vec::new(), 0);
    for Chosen { name, bytes } in chosen {
        let bytes = wanted(&name.to_lowercase(), &bytes);
        size += bytes.len();
        if size > MOST_FILE_BYTES {
            return Err(too_large());
        }
        files.push(json!({ "path": name, "content": decode(&bytes, languages) }));
    }
    form.0.extend((!files.is_empty()).then(|| (FILES.into(), Value::Array(files).to_string())));
    Ok(())
}

pub fn too_large() -> Error {
    Error::invalid(format!(
        "An upload must arrive whole, and its files be at most {} MB together.",
        MOST_FILE_BYTES >> 20
    ))
}

/// The bytes of a file that are to be read as text.
fn wanted(path: &str, bytes: &[u8]) -> Vec<u8> {
    // A folder brings its pictures too, of which the report needs only the names.
    if path.contains('/') && !path.ends_with(".md") && !path.ends_with(".yml") {
        return Vec::new();
    }
    // A calendar's lines may be folded in the middle of a letter.
    let mut whole = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match line {
            [b' ' | b'\t', rest @ ..] if path.ends_with(".ics") && matches!(rest, [0x80..0xC0, ..]) => {
                whole.truncate(whole.trim_ascii_end().len());
                whole.extend(rest);
            }
            _ => whole.extend(line),
        }
    }
    whole
}

/// A few letters cannot tell the older encodings apart, and a spreadsheet saves in that of its country.
fn decode(bytes: &[u8], languages: &str) -> String {
    let country = languages
        .split([',', ';'])
        .next()
        .and_then(|tag| tag.split_once('-'))
        .map(|(_, it)| it.to_lowercase());
    let country = country.filter(|it| it.len() == 2 && it.bytes().all(|byte| byte.is_ascii_lowercase()));
    files::text_of(bytes, country.as_deref()).into_owned()
}
