//! A worksheet's cells, and the strings that they share.

use std::borrow::Cow;

use super::package::Package;
use super::styles::Shown;
use crate::books::formats::dates::from_serial;
use crate::books::formats::grid::{Cell, Grid, append};
use crate::books::formats::limits::{self, MOST_CELL_BYTES, MOST_CELLS, damaged};
use crate::books::formats::xml::Node;
use crate::kernel::prelude::*;

#[derive(Default)]
pub struct Lookups {
    pub styles: Vec<Shown>,
    pub strings: Strings,
}

#[derive(Default)]
pub struct Strings {
    text: String,
    ends: Vec<u32>,
}

/// Puts back what Excel writes as `_x000D_`.
fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("_x") {
        let code = after.split_at_checked(4).and_then(|(hex, rest)| {
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, rest.strip_prefix('_')?))
        });
        plain.push_str(before);
        plain.push_str(&code.map_or("_x".into(), |it| it.0.to_string()));
        rest = code.map_or(after, |it| it.1);
    }
    (plain + rest).into()
}

impl Strings {
    pub fn read(package: &mut Package, part: &str) -> Result<Self> {
        let mut all = Self::default();
        package.walk(part, &mut |path, node| {
            match (path, node) {
                ("/sst/si/t" | "/sst/si/r/t", Node::Close(text)) => append(&mut all.text, &unescaped(text))?,
                ("/sst/si", Node::Close(_)) => all.ends.push(all.text.len() as u32),
                _ => {}
            }
            match () {
                () if all.ends.len() > MOST_CELLS => Err(limits::too_many_cells()),
                () if all.text.len() - all.ends.last().map_or(0, |it| *it as usize) > MOST_CELL_BYTES => {
                    Err(too_long())
                }
                () => Ok(()),
            }
        })?;

        Ok(all)
    }

    fn get(&self, index: usize) -> Option<&str> {
        let start = index.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        self.text.get(*start as usize..*self.ends.get(index)? as usize)
    }
}

fn too_long() -> Error {
    limits::exceeded(format_args!("{} KB in one cell", MOST_CELL_BYTES >> 10))
}

/// From 0, of a reference such as `AB12`.
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(4);
    letters.fold(0_usize, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1).checked_sub(1)
}

/// To the 15 digits that a spreadsheet keeps. The rest is noise from its binary arithmetic.
fn significant(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

#[derive(Default)]
struct Written {
    kind: String,
    shown: Shown,
    value: String,
    has_formula: bool,
}

impl Written {
    /// Its text, and whether it is a number.
    fn read<'a>(&'a self, strings: &'a Strings, is_1904: bool) -> Option<(Cow<'a, str>, bool)> {
        let value = self.value.trim();
        let number =
            value.parse::<f64>().ok().filter(|it| it.abs() < 1e30 && (it.abs() > 1e-30 || *it == 0.0));
        let text = match (self.kind.as_str(), number, self.shown) {
            ("" | "n", ..) if value.is_empty() && self.has_formula => {
                "(a formula that was never calculated)".into()
            }
            _ if value.is_empty() => "".into(),
            ("s", ..) => strings.get(value.parse().ok()?)?.into(),
            ("b", ..) => if value == "0" { "false" } else { "true" }.into(),
            ("" | "n", Some(number), Shown::Percent) => {
                return Some(((significant(number * 100.0) + "%").into(), true));
            }
            ("" | "n", Some(number), shown) => {
                let day = from_serial(number, is_1904).filter(|_| shown == Shown::Date);
                let is_plain = value.len() < 16 && !value.contains(['e', 'E']);
                return Some(match day {
                    Some(day) => (day.to_string().into(), false),
                    None => (if is_plain { value.into() } else { significant(number).into() }, true),
                });
            }
            _ => unescaped(value),
        };
        Some((text, false))
    }
}

pub fn read(package: &mut Package, part: &str, lookups: &Lookups, grid: &mut Grid) -> Result<()> {
    let (mut row, mut column, mut cell) = (0_u32, 0, Written::default());
    package.walk(part, &mut |path, node| {
        match (path.strip_prefix("/worksheet/sheetData/row"), node) {
            (Some(""), Node::Open(tag)) => {
                (row, column) =
                    (tag.get("r").and_then(|it| it.parse().ok()).unwrap_or(row.saturating_add(1)), 0);
            }
            (Some("/c"), Node::Open(tag)) => {
                column = tag.get("r").and_then(|it| column_of(&it)).unwrap_or(column);
                let shown =
                    tag.get("s").and_then(|it| lookups.styles.get(it.parse::<usize>().ok()?).copied());
                let kind = tag.get("t").unwrap_or_default();
                cell = Written { kind, shown: shown.unwrap_or_default(), ..Written::default() };
            }
            (Some("/c/f"), Node::Open(_)) => cell.has_formula = true,
            (Some("/c/v" | "/c/is/t" | "/c/is/r/t"), Node::Close(text)) => {
                cell.value.push_str(text);
                if cell.value.len() > MOST_CELL_BYTES {
                    return Err(too_long());
                }
            }
            (Some("/c"), Node::Close(_)) => {
                let lost = || damaged(format_args!("a text of row {row} is missing"));
                let (text, is_number) = cell.read(&lookups.strings, grid.is_1904).ok_or_else(lost)?;
                grid.put(row, column, Cell { text: &text, is_number })?;
                column += 1;
            }
            _ => {}
        }
        Ok(())
    })
}
