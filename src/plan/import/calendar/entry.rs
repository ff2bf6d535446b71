//! A calendar's entries, each parsed alone so that it fails alone.

use icalendar::parser::{self, Component, Property};

use crate::kernel::prelude::*;
use crate::plan::import::room_for;

/// A calendar, an event and an alarm are three.
const MOST_DEPTH: usize = 8;
/// The parser is given no others, since programs write their own properties carelessly.
const READ: [&str; 22] = [
    "UID",
    "SUMMARY",
    "DESCRIPTION",
    "LOCATION",
    "URL",
    "CATEGORIES",
    "PRIORITY",
    "STATUS",
    "RELATED-TO",
    "CREATED",
    "COMPLETED",
    "LAST-MODIFIED",
    "DTSTART",
    "DTEND",
    "DUE",
    "DURATION",
    "RRULE",
    "RDATE",
    "EXDATE",
    "RECURRENCE-ID",
    "TRIGGER",
    "ACTION",
];

/// The text of each `VTODO` and `VEVENT` as the parser needs it: unfolded, with names in upper case.
pub(super) fn split(text: &str, most: usize) -> Result<Vec<String>> {
    let unfolded =
        parser::unfold(&text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
    let (mut entries, mut entry, mut open) = (Vec::new(), String::new(), Vec::<String>::new());
    let (mut is_calendar, mut follows_text) = (false, false);
    for line in unfolded.lines().filter(|line| !line.trim().is_empty()) {
        let (name, rest) = line.split_at(line.find([':', ';']).unwrap_or(line.len()));
        let name = name.trim().to_ascii_uppercase();
        let component = || rest.trim_start_matches(':').trim().to_ascii_uppercase();
        let is_property =
            !rest.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_property {
            // A line break that its writer did not escape.
            entry.extend(["\\n", line].into_iter().filter(|_| follows_text));
            continue;
        }
        follows_text = false;
        match name.as_str() {
            "BEGIN" if open.len() == MOST_DEPTH => {
                return Err(Error::invalid(format!("The calendar is nested over {MOST_DEPTH} deep.")));
            }
            "BEGIN" => {
                open.push(component());
                is_calendar = true;
                entry.extend(["\r\nBEGIN:", &component()].into_iter().filter(|_| is_in_entry(&open)));
            }
            "END" if open.last() == Some(&component()) => {
                entry.extend(["\r\nEND:", &component()].into_iter().filter(|_| is_in_entry(&open)));
                open.pop();
                if open.len() == 1 && !entry.is_empty() {
                    entries.push(std::mem::take(&mut entry));
                    room_for(entries.len(), most)?;
                }
            }
            "END" if !open.is_empty() => {
                return Err(Error::invalid(format!(
                    "The calendar has {:?} without its BEGIN.",
                    excerpt(line)
                )));
            }
            known if is_in_entry(&open) && (READ.contains(&known) || known.starts_with("X-DAYBOOK-")) => {
                follows_text = ["SUMMARY", "DESCRIPTION", "LOCATION"].contains(&known);
                // With bare line feeds the parser would search the whole entry for each line's end.
                entry.extend(["\r\n", known, rest]);
            }
            _ => {}
        }
    }
    match (is_calendar, open.last()) {
        (false, _) => Err(Error::invalid("The file has no BEGIN:VCALENDAR, so it is not a calendar.")),
        (_, Some(name)) => {
            Err(Error::invalid(format!("The calendar ends early: BEGIN:{} has no END.", excerpt(name))))
        }
        (_, None) => Ok(entries),
    }
}

fn is_in_entry(open: &[String]) -> bool {
    matches!(open, [_, kind, inner @ ..] if (kind == "VTODO" || kind == "VEVENT") && inner.iter().all(|it| it == "VALARM"))
}

/// Why it cannot be read, if it cannot.
pub(super) fn parse(text: &str) -> Result<Component<'_>, String> {
    let parsed = parser::read_calendar_simple(text.trim_start()).ok().and_then(|mut only| only.pop());
    let entry = parsed.ok_or("One of its lines has parameters that are not valid, such as a stray quote.")?;
    match entry.properties.iter().find(|it| parameter(it, "ENCODING").is_some_and(|it| it != "8BIT")) {
        Some(property) => Err(format!(
            "Its {} is encoded as in old vCalendar files. Export it as iCalendar.",
            property.name.as_str()
        )),
        None => Ok(entry),
    }
}

/// For the report on an entry that cannot be read.
pub(super) fn rough_title(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix("SUMMARY")?.split_once(':')).unwrap_or_default().1
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a>(pub &'a Component<'a>);

impl<'a> Entry<'a> {
    pub fn all(self, name: &'static str) -> impl Iterator<Item = &'a Property<'a>> {
        self.0
            .properties
            .iter()
            .filter(move |property| property.name == name && !property.val.as_str().trim().is_empty())
    }

    pub fn get(self, name: &'static str) -> Option<&'a Property<'a>> {
        self.all(name).next()
    }

    pub fn text(self, name: &'static str) -> Option<&'a str> {
        self.get(name).map(|property| property.val.as_str().trim())
    }

    pub fn word(self, name: &'static str) -> String {
        self.text(name).unwrap_or_default().to_ascii_uppercase()
    }
}

pub(super) fn parameter<'a>(property: &'a Property, name: &str) -> Option<&'a str> {
    let found = property.params.iter().find(|parameter| parameter.key.as_str().eq_ignore_ascii_case(name))?;
    Some(found.val.as_ref()?.as_str().trim_matches('"'))
}
