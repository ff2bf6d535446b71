//! A workbook of ECMA-376, with only the parts that a table needs. Text is always a string, and never a formula.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use maud::{Markup, html};
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::{Cell, Sheet, Style};
use crate::kernel::prelude::*;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const MEDIA: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;

const MOST_IN_A_TAB: usize = 31;
/// In letters. Longer text wraps.
const WIDEST_COLUMN: usize = 60;

/// With a `Look`, it picks one of the workbook's cell formats.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Text,
    /// It runs on over its neighbours.
    Caption,
    FigureHead,
    Count,
    Day,
    /// Five follow, for currencies of no to four decimals.
    Money,
}

const MOST_DECIMALS: usize = 4;
/// Numbers of our own formats start here.
const DAY_FORMAT: usize = 164;
const VALUES: usize = Value::Money as usize + MOST_DECIMALS + 1;

#[derive(Clone, Copy)]
enum Look {
    Plain,
    Bold,
    Overlined,
    Underlined,
}

/// The font and the border of each.
const LOOKS: [(u8, u8); 4] = [(0, 0), (1, 0), (1, 1), (1, 2)];

pub fn render(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let numbered = || (1..).zip(sheets);
    let types = html! { Types xmlns={ (PACKAGE) "/content-types" } {
        Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml" {}
        Override PartName="/xl/workbook.xml" ContentType={ (MEDIA) ".sheet.main+xml" } {}
        Override PartName="/xl/styles.xml" ContentType={ (MEDIA) ".styles+xml" } {}
        @for (number, _) in numbered() { Override PartName={ "/xl/worksheets/sheet" (number) ".xml" } ContentType={ (MEDIA) ".worksheet+xml" } {} }
    } };
    let workbook = html! { workbook xmlns=(MAIN) xmlns:r=(RELATION) { bookViews { workbookView {} } sheets {
        @for (number, name) in (1..).zip(tab_names(sheets)) { sheet name=(name) sheetId=(number) r:id={ "rId" (number) } {} }
    } } };
    let tabs = numbered().map(|(number, _)| ("worksheet", format!("worksheets/sheet{number}.xml")));
    let parts = [
        ("[Content_Types].xml", types),
        ("_rels/.rels", relationships([("officeDocument", "xl/workbook.xml".into())].into_iter())),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", relationships(tabs.chain([("styles", "styles.xml".into())]))),
        ("xl/styles.xml", styles()),
    ];
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (name, part) in parts {
        add(&mut zip, name, &|out| out.write_all(part.0.as_bytes())).map_err(Error::internal)?;
    }
    for (number, sheet) in numbered() {
        add(&mut zip, &format!("xl/worksheets/sheet{number}.xml"), &|out| worksheet(sheet, out))
            .map_err(Error::internal)?;
    }
    zip.finish().map_err(Error::internal)
}

fn add(
    zip: &mut ZipArchiveWriter<Vec<u8>>,
    name: &str,
    xml: &dyn Fn(&mut dyn Write) -> io::Result<()>,
) -> Result<(), rawzip::Error> {
    let (mut entry, config) = zip.new_file(name).compression_method(CompressionMethod::DEFLATE).start()?;
    let mut out = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
    out.write_all(DECLARATION.as_bytes())?;
    xml(&mut out)?;
    let (encoder, descriptor) = out.finish()?;
    encoder.finish()?;
    entry.finish(descriptor).map(drop)
}

fn relationships(targets: impl Iterator<Item = (&'static str, String)>) -> Markup {
    html! { Relationships xmlns={ (PACKAGE) "/relationships" } {
        @for (number, (kind, target)) in (1..).zip(targets) { Relationship Id={ "rId" (number) } Type={ (RELATION) "/" (kind) } Target=(target) {} }
    } }
}

/// Excel refuses a name that is long, is repeated or has one of these signs.
fn tab_names(sheets: &[Sheet]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (number, sheet) in (1..).zip(sheets) {
        let name =
            sheet.title.replace(|letter: char| r"\/?*[]:'".contains(letter) || letter.is_control(), " ");
        let name = cut(name.trim(), MOST_IN_A_TAB);
        let is_usable = !name.is_empty() && names.iter().all(|taken| fold(taken) != fold(&name));
        names.push(if is_usable { escaped(&name) } else { format!("Sheet {number}") });
    }
    names
}

fn styles() -> Markup {
    let money = (0..=MOST_DECIMALS)
        .map(|places| format!("#,##0.{}", "0".repeat(places)).trim_end_matches('.').to_owned());
    let own: Vec<_> = (DAY_FORMAT..).zip(["yyyy-mm-dd".to_owned()].into_iter().chain(money)).collect();
    // 49 is text, which also keeps a cell from becoming a formula when it is edited.
    let built_in = [(49, None, 1), (0, None, 0), (49, Some("right"), 1), (1, None, 0)];
    let aligned = own.iter().map(|(id, _)| (*id, (*id == DAY_FORMAT).then_some("left"), 0));
    let values: Vec<_> = built_in.into_iter().chain(aligned).collect();
    html! { styleSheet xmlns=(MAIN) {
        numFmts count=(own.len()) { @for (id, code) in &own { numFmt numFmtId=(id) formatCode=(code) {} } }
        fonts count="2" { @for is_bold in [false, true] { font { @if is_bold { b {} } sz val="11" {} name val="Calibri" {} } } }
        fills count="2" { @for pattern in ["none", "gray125"] { fill { patternFill patternType=(pattern) {} } } }
        borders count="3" { border {} border { top style="thin" {} } border { bottom style="thin" {} } }
        cellStyleXfs count="1" { xf numFmtId="0" fontId="0" fillId="0" borderId="0" {} }
        cellXfs count=(1 + LOOKS.len() * VALUES) {
            xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" {}
            @for (font, border) in LOOKS { @for (format, side, wraps) in &values {
                xf numFmtId=(format) fontId=(font) fillId="0" borderId=(border) xfId="0" applyNumberFormat="1" applyFont="1" applyBorder="1" applyAlignment="1" {
                    alignment horizontal=[side] vertical="top" wrapText=(wraps) {}
                }
            } }
        }
        cellStyles count="1" { cellStyle name="Normal" xfId="0" builtinId="0" {} }
    } }
}

/// A row at a time, since the XML of a long table is many times its compressed size.
fn worksheet(sheet: &Sheet, out: &mut dyn Write) -> io::Result<()> {
    let (currency, count) = (sheet.currency, sheet.heads.len());
    // After the title, the notes and an empty row.
    let head_row = sheet.notes.len() + 3;
    let width = |(index, head): (usize, &String)| {
        let longest =
            sheet.column(index).map(|cell| length(&cell.shown(currency))).fold(length(head), usize::max);
        longest.min(WIDEST_COLUMN) + 3
    };
    let layout = html! {
        sheetPr { pageSetUpPr fitToPage="1" {} }
        sheetViews { sheetView workbookViewId="0" { pane ySplit=(head_row) topLeftCell={ "A" (head_row + 1) } activePane="bottomLeft" state="frozen" {} } }
        cols { @for (number, width) in (1..).zip(sheet.heads.iter().enumerate().map(width)) { col min=(number) max=(number) width=(width) customWidth="1" {} } }
    };
    write!(out, r#"<worksheet xmlns="{MAIN}">{}<sheetData>"#, layout.0)?;
    let mut write_row = |number: usize, look: Look, cells: &mut dyn Iterator<Item = (&Cell, Value)>| {
        let cells = cells
            .enumerate()
            .map(|(index, (it, as_text))| cell(it, (index, number), look, as_text, currency));
        out.write_all(html! { row r=(number) { @for cell in cells { (cell) } } }.0.as_bytes())
    };
    for (number, text) in (1..).zip([&sheet.title].into_iter().chain(&sheet.notes)) {
        let look = if number == 1 { Look::Bold } else { Look::Plain };
        write_row(number, look, &mut [(&text.as_str().into(), Value::Caption)].into_iter())?;
    }
    let heads: Vec<_> = sheet.heads.iter().cloned().map(Cell::Text).collect();
    let sides = sheet
        .figure_columns()
        .into_iter()
        .map(|is_figure| if is_figure { Value::FigureHead } else { Value::Text });
    write_row(head_row, Look::Underlined, &mut heads.iter().zip(sides))?;
    for (number, row) in (head_row + 1..).zip(&sheet.rows) {
        let (look, as_text, count) = match row.style {
            Style::Plain => (Look::Plain, Value::Text, count),
            Style::Heading => (Look::Bold, Value::Caption, 1),
            Style::Subtotal | Style::Total => (Look::Overlined, Value::Text, count),
        };
        write_row(number, look, &mut row.padded(count).map(|cell| (cell, as_text)))?;
    }
    write!(out, r#"</sheetData><pageSetup fitToHeight="0"/></worksheet>"#)
}

fn cell(
    cell: &Cell,
    (column, row): (usize, usize),
    look: Look,
    as_text: Value,
    currency: Currency,
) -> Markup {
    let (value, number) = match cell {
        Cell::Empty | Cell::Text(_) => (as_text as usize, None),
        Cell::Money(amount) => {
            (Value::Money as usize + currency.exponent() as usize, Some(currency.plain(*amount)))
        }
        Cell::Count(count) => (Value::Count as usize, Some(count.to_string())),
        Cell::Day(day) => (Value::Day as usize, Some(serial(*day).to_string())),
    };
    let (place, format) = (format!("{}{row}", column_name(column)), 1 + look as usize * VALUES + value);
    html! {
        @if let Cell::Text(text) = cell { c r=(place) s=(format) t="inlineStr" { is { t xml:space="preserve" { (escaped(text)) } } } }
        @else { c r=(place) s=(format) { @if let Some(number) = number { v { (number) } } } }
    }
}

fn column_name(index: usize) -> String {
    let before = (index / 26).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

/// Excel counts from 1 January 1900 as 1, and believes in 29 February of that year.
fn serial(day: Day) -> i64 {
    let count = day.days_since(Day::FIRST) + 1;
    count + i64::from(count > 59)
}

/// Without what XML cannot hold, and with no `_x0041_` that Excel would read as a letter's code.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let is_code = || matches!(text.as_bytes().get(at..at + 7), Some([_, b'x', digits @ .., b'_']) if digits.iter().all(u8::is_ascii_hexdigit));
        match letter {
            '_' if is_code() => safe.push_str("_x005F_"),
            '\n' | '\t' => safe.push(letter),
            ..' ' | '\u{fffe}' | '\u{ffff}' => safe.push(' '),
            _ => safe.push(letter),
        }
    }
    safe
}
