//! Tells a file's format from what is in it.

use std::borrow::Cow;

use super::grid::Grid;
use super::statement::Format;
use super::{delimited, limits, xlsx};
use crate::kernel::files;
use crate::kernel::prelude::*;

pub enum Content<'a> {
    Sheets(Format, Vec<Grid>),
    Ofx(Cow<'a, str>),
    Camt(Cow<'a, str>),
}

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF", "a PDF"),
    (b"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or one with a password"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"GIF8", "a picture"),
    (b"\x1F\x8B", "a compressed archive"),
    (b"7z\xBC\xAF", "a compressed archive"),
    (b"Rar!\x1A", "a compressed archive"),
    (b"{\\rtf", "a text document"),
];

pub fn unsupported(what: &str) -> Error {
    Error::invalid(format!("The file is {what}, which Daybook does not read.")).fix(
        "Save a spreadsheet as .xlsx or CSV, without a password. Unpack an archive. From a bank, download CSV, \
         xlsx, OFX, QFX or CAMT.053.",
    )
}

impl<'a> Content<'a> {
    pub fn of(bytes: &'a [u8], currency: Currency) -> Result<Self> {
        if bytes.len() > files::MOST_BYTES {
            return Err(files::too_large());
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Ok(Self::Sheets(Format::Xlsx, xlsx::read(bytes)?));
        }
        if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            return Err(unsupported(what));
        }
        // A currency's code begins with its country's. Without that, the only £ of a file is taken for Ł.
        let mut text = files::text_of(bytes, currency.to_string().to_ascii_lowercase().get(..2));
        if text.len() > limits::MOST_TEXT_BYTES {
            return Err(limits::too_much_text());
        }
        if let Cow::Owned(text) = &mut text {
            text.shrink_to_fit();
        }
        let start = cut(text.trim_start(), 4000).to_ascii_lowercase();
        let is_markup = start.starts_with('<');
        let has_line = |mark: &str| start.lines().any(|line| line.starts_with(mark));
        let other = match () {
            () if start.is_empty() => {
                return Err(Error::invalid("The file is empty.").fix("Export it again."));
            }
            () if has_line("ofxheader") || has_line("<ofx>") || is_markup && start.contains("<ofx") => {
                return Ok(Self::Ofx(text));
            }
            () if is_markup && (start.contains("<html") || start.contains("<table")) => {
                "a web page or an XML spreadsheet, whatever its name says"
            }
            () if is_markup => return Ok(Self::Camt(text)),
            () if start.starts_with("!type:") || start.starts_with("!account") => "in the QIF format",
            () if has_line(":20:") && has_line(":25:") => "in the MT940 format",
            () if start.starts_with('{') || start.starts_with("[{") => "JSON",
            () if start.matches(|it| it < '\t').count() * 8 > start.len() => {
                "not text, or is UTF-16 without a byte order mark"
            }
            () => return Ok(Self::Sheets(Format::Csv, vec![delimited::read(&text)?])),
        };
        Err(unsupported(other))
    }
}
