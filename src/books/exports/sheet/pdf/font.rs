//! The one font, which `build.rs` cuts down from DejaVu Sans Condensed. Its licence is in `licenses/`.

use indexmap::IndexSet;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use unicode_normalization::UnicodeNormalization;

const PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/font.zlib"));
/// Each letter in order, with its glyph and its width in thousandths of the size. The last stands for any other.
const GLYPHS: &[(char, u16, u16)] = include!(concat!(env!("OUT_DIR"), "/glyphs.rs"));

/// A subset's name starts with six capitals.
const NAME: Name = Name(b"DAYBOK+DejaVuSansCondensed");
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

fn glyph(letter: char) -> (u16, u16) {
    let index = GLYPHS.binary_search_by_key(&letter, |(known, ..)| *known).unwrap_or(GLYPHS.len() - 1);
    GLYPHS.get(index).map_or((0, 0), |(_, glyph, width)| (*glyph, *width))
}

/// In multiples of the font's size.
pub fn width(text: &str) -> f32 {
    text.chars().map(|letter| f32::from(glyph(letter).1)).sum::<f32>() / 1000.0
}

/// Lines of at most this width. A word that is wider is broken.
pub fn wrap(text: &str, most: f32) -> Vec<String> {
    let text: String = text.nfc().collect();
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    for word in words.filter(|word| !word.is_empty()) {
        let space = (!line.is_empty()).then_some(' ');
        for letter in space.into_iter().chain(word.chars()) {
            let own = f32::from(glyph(letter).1) / 1000.0;
            let needed = if letter == ' ' { own + width(word) } else { own };
            if used + needed > most && !line.is_empty() {
                lines.push(std::mem::take(&mut line));
                used = 0.0;
            }
            if letter != ' ' || !line.is_empty() {
                line.push(letter);
                used += own;
            }
        }
    }
    lines.push(line);
    lines
}

/// The letters of one document, numbered from 1. Even one that the font cannot draw can be searched for and copied.
#[derive(Default)]
pub struct Letters(IndexSet<char>);

impl Letters {
    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        let code = |letter| u16::try_from(self.0.insert_full(letter).0 + 1).unwrap_or_default();
        text.chars().map(code).flat_map(u16::to_be_bytes).collect()
    }

    pub fn embed(self, pdf: &mut Pdf, id: Ref, next: &mut Ref) {
        let [descendant, descriptor, program, to_glyphs, to_text] = [(); 5].map(|()| next.bump());
        let used = || (1..=u16::MAX).zip(self.0.iter().copied());
        pdf.type0_font(id)
            .base_font(NAME)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(to_text);
        let mut font = pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2)
            .base_font(NAME)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_stream(to_glyphs);
        font.widths().consecutive(1, used().map(|(_, letter)| f32::from(glyph(letter).1)));
        font.finish();
        pdf.font_descriptor(descriptor)
            .name(NAME)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(-918.0, -463.0, 1614.0, 1232.0))
            .italic_angle(0.0)
            .ascent(928.0)
            .descent(-236.0)
            .cap_height(729.0)
            .stem_v(80.0)
            .font_file2(program);
        pdf.stream(program, PROGRAM).filter(Filter::FlateDecode);
        let glyphs = [0].into_iter().chain(used().map(|(_, letter)| glyph(letter).0));
        pdf.stream(to_glyphs, &glyphs.flat_map(u16::to_be_bytes).collect::<Vec<_>>());
        let mut texts = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        used().for_each(|(code, letter)| texts.pair(code, letter));
        pdf.cmap(to_text, &texts.finish());
    }
}
