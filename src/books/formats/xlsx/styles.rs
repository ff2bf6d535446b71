//! Which numbers of a workbook are shown as dates or as percentages.

use std::collections::HashMap;

use super::package::Package;
use crate::books::formats::xml::Node;
use crate::kernel::prelude::*;

/// Excel's own limit.
const MOST_STYLES: usize = 65_536;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shown {
    #[default]
    Number,
    Date,
    Percent,
}

impl Shown {
    fn built_in(id: u32) -> Self {
        match id {
            14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 => Self::Date,
            9 | 10 => Self::Percent,
            _ => Self::Number,
        }
    }

    fn by_code(code: &str) -> Self {
        let mut letters = code.chars();
        while let Some(letter) = letters.next() {
            match letter.to_ascii_lowercase() {
                '"' => _ = letters.find(|it| *it == '"'),
                '[' => _ = letters.find(|it| *it == ']'),
                '\\' | '_' | '*' => _ = letters.next(),
                'd' | 'y' if !code.contains(['#', '?']) && !code.contains("0.0") => return Self::Date,
                '%' => return Self::Percent,
                _ => {}
            }
        }
        Self::Number
    }
}

/// By the index that a cell gives.
pub fn read(package: &mut Package, part: &str) -> Result<Vec<Shown>> {
    let (mut custom, mut styles) = (HashMap::new(), Vec::new());
    package.walk(part, &mut |path, node| {
        let Node::Open(tag) = node else { return Ok(()) };
        let id = || tag.get("numFmtId").and_then(|it| it.parse::<u32>().ok()).unwrap_or_default();
        match path {
            "/styleSheet/numFmts/numFmt" if custom.len() < MOST_STYLES => {
                custom.insert(id(), Shown::by_code(&tag.get("formatCode").unwrap_or_default()));
            }
            "/styleSheet/cellXfs/xf" if styles.len() < MOST_STYLES => styles.push(id()),
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles.into_iter().map(|id| custom.get(&id).copied().unwrap_or(Shown::built_in(id))).collect())
}
