//! A page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Cell, Sheet, Style};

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

pub fn render(title: &str, sheets: &[Sheet]) -> Vec<u8> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { @for sheet in sheets { (section(sheet)) } }
        }
    };
    page.into_string().into_bytes()
}

fn section(sheet: &Sheet) -> Markup {
    let (count, class) = (sheet.heads.len(), |is_figure: bool| is_figure.then_some("figure"));
    let content = |cell: &Cell| match cell {
        Cell::Day(day) => html! { time { (day) } },
        Cell::Text(text) => html! { bdi { (text) } },
        other => html! { (other.shown(sheet.currency)) },
    };
    html! {
        section {
            h1 { (sheet.title) }
            @for note in &sheet.notes { p { (note) } }
            table {
                thead { tr { @for (head, is_figure) in sheet.heads.iter().zip(sheet.figure_columns()) { th scope="col" class=[class(is_figure)] { (head) } } } }
                tbody { @for row in &sheet.rows { tr class=[row.style.class()] {
                    @if row.style == Style::Heading { th colspan=(count) { @for cell in row.padded(1) { (content(cell)) } } }
                    @else { @for cell in row.padded(count) { td class=[class(cell.is_figure())] { (content(cell)) } } }
                } } }
            }
        }
    }
}
