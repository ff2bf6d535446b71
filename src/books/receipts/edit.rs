//! Attaching and removing receipts, and doing without one.

use crate::books::bank::categorize::{Categorize, Splits, possible_doubles};
use crate::books::bank::line::Line;
use crate::books::files::{Base64, Content, FileKey, FileName, FileRef, given_bytes};
use crate::books::prelude::*;

const MOST_RECEIPTS: usize = 20;

/// A file that a call gives, which is known to have arrived.
enum Receipt {
    Uploaded(FileKey, Option<FileName>),
    Inline(FileName, Vec<u8>),
}

impl Receipt {
    async fn given(
        cx: Context<'_>,
        (s3_key, content, content_base64): (Option<FileKey>, Option<Content>, Option<Base64>),
        filename: Option<FileName>,
    ) -> Result<Self> {
        let bytes = given_bytes(cx, s3_key.as_ref(), content, content_base64).await?;
        match (s3_key, filename) {
            _ if bytes.is_empty() => Err(Reason::ValidationError.error("The file is empty.")),
            (Some(key), filename) => Ok(Self::Uploaded(key, filename)),
            (None, Some(filename)) => Ok(Self::Inline(filename, bytes)),
            (None, None) => {
                Err(Reason::MissingRequiredField.error("Give `filename` with the file's content."))
            }
        }
    }

    /// An upload that the line has already stays as it is.
    fn attach(self, books: &mut Books, line_id: &str) -> Result<Line> {
        let mut line: Line = books.get(Kind::Transaction, line_id)?;
        line.check_standing()?;
        let file = match self {
            Self::Uploaded(key, _) if line.receipts.iter().any(|it| it.key(books.cx.workspace) == key.0) => {
                return Ok(line);
            }
            _ if line.receipts.len() >= MOST_RECEIPTS => {
                return Err(Reason::ValidationError
                    .error(format!("A transaction holds at most {MOST_RECEIPTS} receipts.")));
            }
            Self::Uploaded(key, filename) => {
                let file = books.use_upload(&key)?;
                FileRef { filename: filename.map_or(file.filename, Into::into), ..file }
            }
            Self::Inline(filename, bytes) => books.store_file(&filename, bytes)?,
        };
        books.does_work_of("attach_transaction_receipt");
        line.receipts.push(file.clone());
        put_naming(books, line, &format!("attached {}", file.filename))
    }
}

/// A confirmation shows no list of files, so the label says what became of which.
fn put_naming(books: &mut Books, line: Line, deed: &str) -> Result<Line> {
    books.put_line(line).inspect(|_| books.add_to_label(&format!(": {deed}")))
}

#[derive(Deserialize, JsonSchema)]
pub struct Attach {
    transaction_id: Id,
    s3_key: Option<FileKey>,
    /// The file, if it is text
    content: Option<Content>,
    content_base64: Option<Base64>,
    /// Required with content
    filename: Option<FileName>,
}

impl Write for Attach {
    type Output = Line;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Line> {
        let (mut books, ()) = Books::load(change, named, ()).await?;
        let receipt =
            Receipt::given(books.cx, (self.s3_key, self.content, self.content_base64), self.filename).await?;
        let line = receipt.attach(&mut books, &self.transaction_id)?;
        books.finish()?.save(change)?;
        Ok(line)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Remove {
    transaction_id: Id,
    /// Required if it has several
    file_id: Option<Id>,
}

impl Edit for Remove {
    type Output = Line;

    fn apply(self, books: &mut Books) -> Result<Line> {
        let mut line: Line = books.get(Kind::Transaction, &self.transaction_id)?;
        let all: Vec<_> =
            line.receipts.iter().map(|it| format!("{} ({})", it.file_id, it.filename)).collect();
        let is_named = |it: &mut FileRef| self.file_id.as_deref().is_none_or(|id| id == it.file_id);
        match &line.receipts.extract_if(.., is_named).collect::<Vec<_>>()[..] {
            [] => Err(Error::not_found("This transaction has no such receipt.").suggesting(all)),
            [file] => books
                .release_file(file)
                .and_then(|()| put_naming(books, line, &format!("removed {}", file.filename))),
            _ => Err(Reason::MissingRequiredField
                .error("This transaction has several receipts. Give `file_id`.")
                .suggesting(all)),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SplitByReceipt {
    transaction_id: Id,
    /// They must add up to the line
    splits: Splits,
    /// The receipt, unless it is attached already
    s3_key: Option<FileKey>,
    /// If the line's own date is closed
    posting_date: Option<Day>,
    allow_duplicate: Option<bool>,
}

impl Write for SplitByReceipt {
    type Output = Line;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<Line> {
        named.queries = possible_doubles(change.workspace, &self.transaction_id);
        let (mut books, ()) = Books::load(change, named, ()).await?;
        let split =
            Categorize::split(self.transaction_id, self.splits, self.posting_date, self.allow_duplicate);
        let mut line = split.apply(&mut books)?;
        if self.s3_key.is_some() {
            line = Receipt::given(books.cx, (self.s3_key, None, None), None)
                .await?
                .attach(&mut books, &line.id)?;
        }
        if line.receipts.is_empty() {
            books.warn("The transaction has no receipt yet. Call attach_transaction_receipt.".into());
        }
        books.finish()?.save(change)?;
        Ok(line)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Exempt {
    transaction_id: Id,
    /// Default true
    exempt: Option<bool>,
    /// Required to exempt it
    reason: Option<Description>,
}

impl Edit for Exempt {
    type Output = Line;

    fn apply(self, books: &mut Books) -> Result<Line> {
        let line: Line = books.get(Kind::Transaction, &self.transaction_id)?;
        let receipt_exemption = match (self.exempt, self.reason) {
            (Some(false), reason) => {
                books.note_reason(reason);
                None
            }
            (_, Some(reason)) => Some(reason.0),
            (_, None) => {
                return Err(Reason::MissingRequiredField.error("Give the `reason` why it needs no receipt."));
            }
        };
        books.put_line(Line { receipt_exemption, ..line })
    }
}
