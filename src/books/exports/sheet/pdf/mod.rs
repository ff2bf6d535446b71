//! Tables on numbered pages, each of which repeats the heads.

mod columns;
mod font;

use std::io::Read;

use flate2::Compression;
use flate2::read::ZlibEncoder;
use pdf_writer::types::TextRenderingMode;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::{Row, Sheet, Style};
use crate::kernel::prelude::*;
use columns::{Column, Layout, MARGIN};
use font::Letters;

const FONT: Name = Name(b"F");
const TITLE_SIZE: f32 = 16.0;
const FOOTER_SIZE: f32 = 8.0;
const BLACK: f32 = 0.0;
const GREY: f32 = 0.38;

/// These two are in multiples of the font's size.
const LINE: f32 = 1.25;
const PADDING: f32 = 0.22;

#[derive(Clone, Copy)]
struct Pen {
    size: f32,
    is_bold: bool,
    shade: f32,
}

impl Pen {
    fn write(self, content: &mut Content, letters: &mut Letters, text: &str, column: &Column, baseline: f32) {
        if text.is_empty() {
            return;
        }
        let indent = if column.has_figures { column.width - font::width(text) * self.size } else { 0.0 };
        // An outline makes it bold, which spares a second font.
        let mode = if self.is_bold { TextRenderingMode::FillStroke } else { TextRenderingMode::Fill };
        if self.is_bold {
            content.set_stroke_gray(self.shade).set_line_width(self.size / 32.0);
        }
        content
            .set_fill_gray(self.shade)
            .begin_text()
            .set_font(FONT, self.size)
            .set_text_rendering_mode(mode);
        content.next_line(column.left + indent, baseline).show(Str(&letters.encode(text))).end_text();
    }
}

struct Page {
    paper: (f32, f32),
    footer: String,
    compressed: Vec<u8>,
}

/// Sets one sheet, from the top of a page.
struct Typesetter<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    letters: &'a mut Letters,
    pages: &'a mut Vec<Page>,
    content: Content,
    /// Of what is still free.
    top: f32,
}

impl Typesetter<'_> {
    fn set(mut self) -> Result<()> {
        let (sheet, across) = (self.sheet, [self.layout.whole_width()]);
        self.lines(Pen { size: TITLE_SIZE, ..self.pen(true) }, &across, [sheet.title.clone()])?;
        for note in &sheet.notes {
            self.lines(Pen { shade: GREY, ..self.pen(false) }, &across, [note.clone()])?;
        }
        self.top -= self.layout.size;
        self.heads()?;
        sheet.rows.iter().try_for_each(|row| self.row(row))?;
        self.end_page()
    }

    fn pen(&self, is_bold: bool) -> Pen {
        Pen { size: self.layout.size, is_bold, shade: BLACK }
    }

    fn heads(&mut self) -> Result<()> {
        let layout = self.layout;
        self.lines(self.pen(true), &layout.columns, self.sheet.heads.clone())?;
        self.rule(BLACK);
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        let (layout, currency, pen) = (self.layout, self.sheet.currency, self.pen(row.style != Style::Plain));
        let texts = row.cells.iter().map(|cell| cell.shown(currency));
        match row.style {
            Style::Plain => {}
            Style::Heading => {
                // It stays with the row after it.
                self.make_room(4.0 * LINE * pen.size)?;
                self.top -= pen.size * 0.6;
                return self.lines(pen, &[layout.whole_width()], texts);
            }
            Style::Subtotal | Style::Total => {
                self.make_room(2.0 * LINE * pen.size)?;
                self.rule(if row.style == Style::Total { BLACK } else { 0.7 });
            }
        }
        self.lines(pen, &layout.columns, texts)
    }

    /// Texts side by side, each wrapped in its column. They part between pages only if no page could hold them.
    fn lines(&mut self, pen: Pen, columns: &[Column], texts: impl IntoIterator<Item = String>) -> Result<()> {
        let wrap = |(column, text): (&Column, String)| font::wrap(&text, column.width / pen.size);
        let wrapped: Vec<_> = columns.iter().zip(texts).map(wrap).collect();
        let (count, line) = (wrapped.iter().map(Vec::len).max().unwrap_or(1), LINE * pen.size);
        self.make_room((count as f32 * line).min(self.layout.paper.1 / 2.0) + PADDING * pen.size)?;
        self.top -= PADDING * pen.size;
        for index in 0..count {
            self.make_room(line)?;
            for (column, text) in
                columns.iter().zip(&wrapped).filter_map(|(it, lines)| Some((it, lines.get(index)?)))
            {
                pen.write(&mut self.content, self.letters, text, column, self.top - pen.size);
            }
            self.top -= line;
        }
        self.top -= PADDING * pen.size;
        Ok(())
    }

    fn rule(&mut self, shade: f32) {
        self.content.set_stroke_gray(shade).set_line_width(0.5);
        self.content.move_to(MARGIN, self.top).line_to(self.layout.paper.0 - MARGIN, self.top).stroke();
    }

    fn make_room(&mut self, height: f32) -> Result<()> {
        if self.top - height >= MARGIN {
            return Ok(());
        }
        self.end_page()?;
        self.heads()
    }

    fn end_page(&mut self) -> Result<()> {
        let (content, mut compressed) =
            (std::mem::replace(&mut self.content, Content::new()).finish(), Vec::new());
        ZlibEncoder::new(content.as_slice(), Compression::fast())
            .read_to_end(&mut compressed)
            .map_err(Error::internal)?;
        let footer =
            [&self.sheet.title].into_iter().chain(self.sheet.notes.first()).cloned().collect::<Vec<_>>();
        self.pages.push(Page { paper: self.layout.paper, footer: footer.join(" · "), compressed });
        self.top = self.layout.paper.1 - MARGIN;
        Ok(())
    }
}

pub fn render(title: &str, sheets: &[Sheet]) -> Result<Vec<u8>> {
    let (mut letters, mut pages) = (Letters::default(), Vec::new());
    for sheet in sheets {
        let layout = &Layout::of(sheet);
        let (content, top) = (Content::new(), layout.paper.1 - MARGIN);
        Typesetter { sheet, layout, letters: &mut letters, pages: &mut pages, content, top }.set()?;
    }
    let (mut pdf, mut next, mut kids, count) = (Pdf::new(), Ref::new(1), Vec::new(), pages.len());
    let [catalog, tree, font, info] = [(); 4].map(|()| next.bump());
    for (number, page) in (1..).zip(pages) {
        let [id, body, foot] = [(); 3].map(|()| next.bump());
        let mut written = pdf.page(id);
        written
            .parent(tree)
            .media_box(Rect::new(0.0, 0.0, page.paper.0, page.paper.1))
            .contents_array([body, foot]);
        written.resources().fonts().pair(FONT, font);
        written.finish();
        pdf.stream(body, &page.compressed).filter(Filter::FlateDecode);
        pdf.stream(foot, &footer(&page, &format!("Page {number} of {count}"), &mut letters).finish());
        kids.push(id);
    }
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).count(count as i32).kids(kids);
    pdf.document_info(info).title(TextStr(title)).producer(TextStr("Daybook"));
    letters.embed(&mut pdf, font, &mut next);
    Ok(pdf.finish())
}

fn footer(page: &Page, number: &str, letters: &mut Letters) -> Content {
    let (mut content, width) = (Content::new(), page.paper.0 - 2.0 * MARGIN);
    let lines = font::wrap(&page.footer, width / FOOTER_SIZE - font::width(number) - 3.0);
    let name = lines.first().cloned().unwrap_or_default() + if lines.len() > 1 { "…" } else { "" };
    for (text, has_figures) in [(name.as_str(), false), (number, true)] {
        let pen = Pen { size: FOOTER_SIZE, is_bold: false, shade: GREY };
        pen.write(&mut content, letters, text, &Column { left: MARGIN, width, has_figures }, MARGIN * 0.55);
    }
    content
}
