//! Excel workbooks, streamed. The libraries that read them keep every shared string with no bound on memory.

mod package;
mod sheet;
mod styles;

use package::Package;
use sheet::{Lookups, Strings};

use super::content::unsupported;
use super::grid::Grid;
use super::limits::{damaged, exceeded};
use super::xml::Node;
use crate::kernel::prelude::*;

const MOST_SHEETS: usize = 50;
const MOST_LINKS: usize = 1000;

/// From one part to another.
struct Link {
    id: String,
    kind: String,
    part: String,
}

fn links(package: &mut Package, from: &str) -> Result<Vec<Link>> {
    let (folder, file) = from.split_at_checked(from.rfind('/').map_or(0, |at| at + 1)).unwrap_or_default();
    let (part, mut links) = (format!("{folder}_rels/{file}.rels"), Vec::new());
    if !package.has(&part) {
        return Ok(links);
    }
    package.walk(&part, &mut |path, node| {
        if let ("/Relationships/Relationship", Node::Open(tag), ..MOST_LINKS) = (path, node, links.len()) {
            let [id, kind, target] =
                ["Id", "Type", "Target"].map(|it| cut(&tag.get(it).unwrap_or_default(), 200));
            let part = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), Into::into);
            links.push(Link { id, kind: kind.rsplit('/').next().unwrap_or_default().into(), part });
        }
        Ok(())
    })?;
    Ok(links)
}

fn workbook_part(package: &mut Package) -> Result<String> {
    let main = links(package, "")?.into_iter().find(|it| it.kind == "officeDocument").map(|it| it.part);
    match main.unwrap_or("xl/workbook.xml".into()) {
        part if part.ends_with(".bin") => Err(unsupported("a binary workbook (.xlsb)")),
        part if part.starts_with("word/") || part.starts_with("ppt/") => {
            Err(unsupported("a Word or PowerPoint file"))
        }
        part if package.has(&part) => Ok(part),
        _ if package.has("content.xml") => Err(unsupported("an OpenDocument file (.ods)")),
        _ if package.has("Index/Document.iwa") => Err(unsupported("a Numbers file")),
        _ => Err(unsupported("a zip archive")),
    }
}

/// The sheets that are not hidden.
pub fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut package = Package::open(bytes)?;
    let workbook = workbook_part(&mut package)?;
    let (mut sheets, mut is_1904) = (Vec::new(), false);
    package.walk(&workbook, &mut |path, node| {
        match (path, node) {
            ("/workbook/workbookPr", Node::Open(tag)) => {
                is_1904 |= matches!(tag.get("date1904").as_deref(), Some("1" | "true"));
            }
            ("/workbook/sheets/sheet", Node::Open(tag))
                if tag.get("state").is_none_or(|it| it == "visible") =>
            {
                sheets.push(["name", "id"].map(|it| cut(&tag.get(it).unwrap_or_default(), 100)));
            }
            _ => {}
        }
        if sheets.len() > MOST_SHEETS { Err(exceeded(format_args!("{MOST_SHEETS} sheets"))) } else { Ok(()) }
    })?;
    let links = links(&mut package, &workbook)?;
    let mut lookups = Lookups::default();
    let linked = |kind: &str| links.iter().find(|it| it.kind == kind).map(|it| it.part.as_str());
    if let Some(part) = linked("styles").filter(|it| package.has(it)) {
        lookups.styles = styles::read(&mut package, part)?;
    }
    if let Some(part) = linked("sharedStrings").filter(|it| package.has(it)) {
        lookups.strings = Strings::read(&mut package, part)?;
    }
    let mut grids = Vec::new();
    for [name, id] in sheets {
        let link = links.iter().find(|it| it.id == id).ok_or_else(|| damaged("a sheet is missing"))?;
        if link.kind == "worksheet" {
            let mut grid = Grid::after(grids.last(), name, is_1904);
            sheet::read(&mut package, &link.part, &lookups, &mut grid)?;
            grids.push(grid);
        }
    }
    Ok(grids)
}
