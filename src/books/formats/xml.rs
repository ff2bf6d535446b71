//! Walks XML by local names, in bounded memory. A DTD is refused, so no entity can expand.

use std::io::{BufRead, Read};

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::limits::{MOST_CELL_BYTES, damaged, exceeded};
use crate::kernel::prelude::*;

const MOST_PATH_BYTES: usize = 500;

pub enum Node<'a> {
    Open(Tag<'a>),
    /// With the text since the last tag.
    Close(&'a str),
}

pub struct Tag<'a>(&'a BytesStart<'a>);

impl Tag<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut all = attributes.with_checks(false).map_while(Result::ok);
        let found = all.find(|it| it.key.local_name().as_ref() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok().map(Into::into)
    }
}

/// `visit` gets each element's path, such as `/worksheet/sheetData/row`, as it opens and as it closes.
pub fn walk(source: &mut dyn BufRead, visit: &mut dyn FnMut(&str, Node) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_reader(source.take(0));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut path, mut text) = (Vec::new(), String::new(), String::new());
    let mut starts = Vec::new();
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MOST_CELL_BYTES as u64);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 || text.len() > MOST_CELL_BYTES {
            return Err(exceeded(format_args!("{} KB in one value", MOST_CELL_BYTES >> 10)));
        }
        match event.map_err(unreadable)? {
            Event::Start(tag) => {
                if path.len() + tag.name().as_ref().len() > MOST_PATH_BYTES {
                    return Err(damaged("its XML is nested too deeply"));
                }
                starts.push(path.len());
                path.extend(["/", tag.local_name().as_ref()]);
                text.clear();
                visit(&path, Node::Open(Tag(&tag)))?;
            }
            Event::End(_) => {
                visit(&path, Node::Close(&text))?;
                path.truncate(starts.pop().unwrap_or_default());
                text.clear();
            }
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::GeneralRef(name) => {
                text.push_str(&entity(&name).unwrap_or_else(|| format!("&{};", &*name)))
            }
            Event::DocType(_) => {
                return Err(Error::invalid("The file has a DTD (<!DOCTYPE>), which is not allowed.")
                    .fix("Use the file as the bank or the spreadsheet wrote it."));
            }
            Event::Eof if path.is_empty() => return Ok(()),
            Event::Eof => return Err(damaged("it ends too early")),
            _ => {}
        }
    }
}

fn unreadable(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(_) => damaged("a part does not unzip to the size and checksum that it declares"),
        _ => damaged(excerpt(&error.to_string())),
    }
}

/// What `&name;` stands for.
pub fn entity(name: &str) -> Option<String> {
    let Some(number) = name.strip_prefix('#') else {
        return resolve_xml_entity(name).or((name == "nbsp").then_some(" ")).map(Into::into);
    };
    let code =
        number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
    char::from_u32(code.ok()?).map(Into::into)
}
