//! Prepares what the Worker embeds.

use std::error::Error;
use std::fmt::Write;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::{env, fs};

use flate2::Compression;
use flate2::read::ZlibEncoder;
use subsetter::GlyphRemapper;

/// What a PDF can draw: the Latin, Greek, Cyrillic, Armenian and Georgian alphabets, punctuation and currency signs.
const LETTERS: [RangeInclusive<char>; 9] = [
    ' '..='\u{24f}',
    '\u{259}'..='\u{259}',
    '\u{292}'..='\u{292}',
    '\u{2b9}'..='\u{328}',
    '\u{370}'..='\u{58f}',
    '\u{10a0}'..='\u{10ff}',
    '\u{1e00}'..='\u{203a}',
    '\u{20a0}'..='\u{20bf}',
    '\u{2116}'..='\u{2122}',
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=schemas");
    let out = env::var("OUT_DIR")?;
    schemas(Path::new(&out))?;
    font(Path::new(&out))
}

/// `schemas/` minified, so that `tools/list` only joins ready text.
fn schemas(out: &Path) -> Result<(), Box<dyn Error>> {
    let mut definitions = Vec::new();
    for entry in fs::read_dir("schemas")? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")) {
            let definition: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
            definitions.push((name.to_owned(), definition.to_string()));
        }
    }
    definitions.sort();
    let mut code = String::from("&[");
    for definition in definitions {
        write!(code, "{definition:?},")?;
    }
    Ok(fs::write(out.join("schemas.rs"), code + "]")?)
}

/// DejaVu Sans Condensed, cut down and compressed as a PDF holds it, and each letter's glyph and width.
fn font(out: &Path) -> Result<(), Box<dyn Error>> {
    let whole = dejavu::sans_condensed::regular();
    let (face, mut kept) = (ttf_parser::Face::parse(whole, 0)?, GlyphRemapper::new());
    let mut code = String::from("&[");
    for letter in LETTERS.into_iter().flatten().chain(['−', char::REPLACEMENT_CHARACTER]) {
        let Some(glyph) = face.glyph_index(letter) else { continue };
        let advance = u32::from(face.glyph_hor_advance(glyph).ok_or("a glyph has no width")?);
        let (number, width) = (kept.remap(glyph.0), advance * 1000 / u32::from(face.units_per_em()));
        write!(code, "('{}',{number},{width}),", letter.escape_unicode())?;
    }
    let (subset, mut compressed) = (subsetter::subset(whole, 0, &kept)?, Vec::new());
    ZlibEncoder::new(subset.as_slice(), Compression::best()).read_to_end(&mut compressed)?;
    fs::write(out.join("font.zlib"), compressed)?;
    Ok(fs::write(out.join("glyphs.rs"), code + "]")?)
}
