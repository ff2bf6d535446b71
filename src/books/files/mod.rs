//! Uploads, and the files that Daybook makes. A file that no record uses is purged.

mod given;

pub use given::{Base64, Content, FileKey, given_bytes};

use super::draft::Extra;
use super::prelude::*;
use super::record;
use crate::kernel::about::Caution;
use crate::kernel::download::{Link, UPLOAD};
use crate::kernel::files::{self, MOST_BYTES};
use crate::kernel::output::Output;

pub const TOOLS: &[Tool] = &[write::<GenerateUploadUrl>(
    About::writes(
        Category::Imports,
        "generate_upload_url",
        "Gives a private address to PUT one file to, and the s3_key that names it to an importer or as a receipt. If you cannot PUT, pass those tools `content` instead.",
    )
    .caution(Caution::None)
    .additive()
    .by_default(),
)];

/// For an upload to be used, and for a link to a file.
pub const LIFETIME: Millis = DAY;
const UPLOAD_WITHIN: Millis = HOUR;
const PURGED_AT_ONCE: usize = 500;

pub type FileName = Trimmed<1, 200>;

/// What a record holds of a file that it uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileRef {
    pub file_id: String,
    pub filename: String,
}

impl FileRef {
    /// A private link, which lasts 24 hours. In the console it works only for those who are signed in.
    pub fn link(&self, cx: Context) -> Result<Link> {
        match cx.caller.credential {
            Some(_) => Link::lasting(cx, self, LIFETIME),
            None => Ok(Link {
                url: format!("{}{}", cx.base_url, self.path(cx.workspace)),
                expires_at: cx.now + LIFETIME,
            }),
        }
    }

    /// Where the console serves it.
    pub fn path(&self, business: &str) -> String {
        format!("/books/{business}/files/{}", self.file_id)
    }

    pub async fn write(&self, cx: Context<'_>, out: &mut Output) -> Result<()> {
        let bytes = cx.files.get(cx.workspace, &self.file_id).await?;
        out.write(bytes.ok_or_else(|| Error::internal("a stored file is gone"))?).await
    }

    /// The key that names it to a tool.
    pub fn key(&self, workspace: &str) -> String {
        files::key(workspace, &self.file_id)
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    id: String,
    filename: String,
    /// How many records use it.
    uses: u32,
    /// Set while none does.
    expires_at: Option<String>,
}

impl StoredFile {
    pub fn reference(&self) -> FileRef {
        FileRef { file_id: self.id.clone(), filename: self.filename.clone() }
    }
}

impl Record for StoredFile {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::File
    }

    fn label(&self, _: Currency) -> String {
        format!("File {}", self.filename)
    }

    fn columns(&self) -> Columns {
        let status = if self.expires_at.is_some() { "unused" } else { "used" };
        Columns { status, sort: self.expires_at.clone().unwrap_or_default(), ..Columns::default() }
    }
}

impl Books<'_> {
    fn put_file(&mut self, mut file: StoredFile) -> Result<FileRef> {
        let expiry = (file.uses == 0).then_some(self.cx.now + LIFETIME);
        file.expires_at = expiry.map(iso);
        self.edits.extras.extend(expiry.map(Extra::Wake));
        self.put(&file)?;
        self.quietly();
        Ok(file.reference())
    }

    /// Stores a new file, for one record to use.
    pub fn store_file(&mut self, filename: &str, bytes: Vec<u8>) -> Result<FileRef> {
        let id = self.new_id();
        self.edits.extras.push(Extra::File(id.clone(), bytes));
        self.put_file(StoredFile { id, filename: filename.into(), uses: 1, expires_at: None })
    }

    fn live_file(&self, key: &FileKey) -> Result<StoredFile> {
        let file = self.get::<StoredFile>(Kind::File, key.id_in(self.cx.workspace)?).ok();
        file.filter(|file| file.expires_at.as_ref().is_none_or(|at| *at > self.timestamp()))
            .ok_or_else(FileKey::unknown)
    }

    /// The upload that the call's `s3_key` names.
    pub fn upload(&self, key: &FileKey) -> Result<FileRef> {
        Ok(self.live_file(key)?.reference())
    }

    /// Keeps that upload for one more record.
    pub fn use_upload(&mut self, key: &FileKey) -> Result<FileRef> {
        let file = self.live_file(key)?;
        self.put_file(StoredFile { uses: file.uses + 1, ..file })
    }

    /// For a record that no longer uses a file, and that had it among its links.
    pub fn release_file(&mut self, used: &FileRef) -> Result<()> {
        let file: StoredFile = self.get(Kind::File, &used.file_id)?;
        self.put_file(StoredFile { uses: file.uses.saturating_sub(1), ..file }).map(drop)
    }
}

/// Purges the files that have expired, and asks to be woken for the next.
pub async fn purge(change: &mut Change<'_>) -> Result<()> {
    let (cx, now) = (change.context, iso(change.now));
    let unused =
        record::among(cx.workspace, "records_by_status", &[Kind::File]).and([sql!("status = 'unused'")]);
    let expired = sql!("SELECT id").then(unused.clone().and([sql!("sort <= ?", &now)])).limit(PURGED_AT_ONCE);
    let named = Named { queries: vec![sql!("SELECT * FROM").then(expired.nested())], ..Named::default() };
    let later = sql!("SELECT 1").then(unused.and([sql!("sort > ?", &now)])).exists();
    let (mut books, has_later) = Books::load(change, named, later).await?;
    let expired = books.at_hand::<StoredFile>(&[Kind::File])?;
    // No call takes an expired file, so its bytes can go ahead of the commit.
    cx.files.delete(cx.workspace, &expired.iter().map(|file| file.id.clone()).collect::<Vec<_>>()).await?;
    for file in &expired {
        books.delete(file);
        books.quietly();
    }
    books.finish()?.save(change)?;
    if expired.len() == PURGED_AT_ONCE {
        change.wake_by(cx.now + MINUTE);
    } else if has_later {
        change.wake_by(cx.now + LIFETIME);
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
struct GenerateUploadUrl {
    filename: FileName,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Upload {
    /// Null in a dry run.
    upload_url: Option<String>,
    pub s3_key: FileKey,
    expires_at: String,
    max_bytes: usize,
}

impl Edit for GenerateUploadUrl {
    type Output = Upload;

    fn apply(self, books: &mut Books) -> Result<Upload> {
        let file = StoredFile { id: books.new_id(), filename: self.filename.0, uses: 0, expires_at: None };
        let (label, id) = (format!("Upload of {}", file.filename), file.id.clone());
        let link = Link::under(UPLOAD, books.cx, &id, UPLOAD_WITHIN)?;
        let s3_key = FileKey(books.put_file(file)?.key(books.cx.workspace));
        books.note_deed(Kind::Business, books.cx.workspace, label);
        let upload_url = (!books.is_dry_run).then_some(link.url);
        Ok(Upload { upload_url, s3_key, expires_at: iso(link.expires_at), max_bytes: MOST_BYTES })
    }
}
