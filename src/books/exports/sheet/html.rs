//! A page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Cell, Row, Sheet, Style, check_size};
use crate::kernel::error::Result;

const STYLE: &str = "\
:root{color-scheme:light dark}\
body{font:15px/1.4 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}\
h1{font-size:1.5rem;margin:0 0 .25rem}p{margin:0;opacity:.75}\
section+section{margin-top:3rem;break-before:page}\
table{width:100%;border-collapse:collapse;margin-top:1rem}\
th,td{padding:.25rem .5rem;text-align:left;vertical-align:top}thead th{border-bottom:1px solid}\
.figure{text-align:right;font-variant-numeric:tabular-nums}td.figure,time{white-space:nowrap}\
.heading th{padding-top:1rem}.subtotal,.total{font-weight:bold}\
.subtotal td{border-top:1px solid #8886}.total td{border-top:1px solid}";

pub fn render(title: &str, sheets: &[Sheet]) -> Result<Vec<u8>> {
    // Escaping can make text six times as long, so the rows are measured before they are put together.
    let sizes = sheets.iter().flat_map(|sheet| sheet.rows.iter().map(|it| row(sheet, it).0.len()));
    check_size("The report", sizes.sum())?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { @for sheet in sheets { section {
                h1 { (sheet.title) }
                @for note in &sheet.notes { p { (note) } }
                table {
                    thead { tr { @for (head, is_figure) in sheet.heads.iter().zip(sheet.figure_columns()) { th scope="col" class=[class(is_figure)] { (head) } } } }
                    tbody { @for it in &sheet.rows { (row(sheet, it)) } }
                }
            } } }
        }
    };
    Ok(page.into_string().into_bytes())
}

fn class(is_figure: bool) -> Option<&'static str> {
    is_figure.then_some("figure")
}

fn row(sheet: &Sheet, row: &Row) -> Markup {
    let count = sheet.heads.len();
    let content = |cell: &Cell| match cell {
        Cell::Day(day) => html! { time { (day) } },
        Cell::Text(text) => html! { bdi { (text) } },
        other => html! { (other.shown(sheet.currency)) },
    };
    html! { tr class=[row.style.class()] {
        @if row.style == Style::Heading { th colspan=(count) { @for cell in row.padded(1) { (content(cell)) } } }
        @else { @for cell in row.padded(count) { td class=[class(cell.is_figure())] { (content(cell)) } } }
    } }
}
