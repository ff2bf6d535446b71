//! Todoist's CSV template: rows of tasks, with sections above them and notes below.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};

use super::dates::{Dates, Order};
use super::{Parsed, Row, Twins, Verdict, room_for, schedule};
use crate::kernel::prelude::*;

/// How far down the header may be, under a title or a spreadsheet's own lines.
const MOST_LINES_ABOVE: usize = 30;

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Text in memory can be neither unreadable nor other than UTF-8.
    reader.into_records().flatten()
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|cell| cell.replace([' ', '-'], "_").eq_ignore_ascii_case(name))
}

fn is_header(record: &StringRecord) -> bool {
    column(record, "TYPE").is_some() && column(record, "CONTENT").is_some()
}

/// The text from the header on, and its separator.
pub(super) fn header(text: &str) -> Option<(&str, u8)> {
    let starts =
        [0].into_iter().chain(text.match_indices('\n').map(|(index, _)| index + 1)).take(MOST_LINES_ABOVE);
    starts.filter_map(|start| text.get(start..)).find_map(|rest| {
        let line = rest.lines().next()?;
        Some((
            rest,
            b",;\t|".iter().copied().find(|separator| records(line, *separator).any(|it| is_header(&it)))?,
        ))
    })
}

/// People type a space before a quoted cell, which would make the quote a part of its text.
fn without_space_before_quotes(text: &str, separator: char) -> String {
    let spaced = format!("{separator} \"");
    let mut parts = text.split(&spaced);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        all + &if part.starts_with('"') { spaced.clone() } else { spaced.replace(' ', "") } + part
    })
}

pub(super) fn parse(text: &str, cx: Context, most: usize) -> Result<Parsed> {
    let (text, separator) = header(text)
        .ok_or_else(|| Error::invalid("The file has no header with the columns TYPE and CONTENT."))?;
    let text = without_space_before_quotes(text, separator.into());
    let header = records(&text, separator).next().unwrap_or_default();
    let filled = || {
        records(&text, separator)
            .filter(|record| record.iter().any(|cell| !cell.is_empty()) && !is_header(record))
    };
    let mut written = HashMap::<String, Vec<String>>::new();
    for record in filled() {
        let cells = Cells { header: &header, record: &record };
        for column in ["DATE", "DEADLINE"].into_iter().filter(|column| !cells.get(column).is_empty()) {
            written.entry(cells.language(column)).or_default().push(cells.get(column).into());
        }
    }
    let mut reader = Reader {
        cx,
        orders: written.into_iter().map(|(language, dates)| (language, Order::of(dates.iter()))).collect(),
        row_start: format!("\ntask{}", char::from(separator)),
        parsed: Parsed::default(),
        twins: Twins::default(),
        section: String::new(),
        above: Vec::new(),
    };
    let mut last_task = None;
    for record in filled() {
        let cells = Cells { header: &header, record: &record };
        let content = cells.get("CONTENT");
        reader.check_quotes(cells)?;
        match (
            cells.get("TYPE").to_lowercase().as_str(),
            last_task.and_then(|index| reader.parsed.rows.get_mut(index)),
        ) {
            ("task", _) => {
                let row = reader.task(cells);
                last_task = Some(reader.parsed.rows.len());
                reader.parsed.rows.push(row);
            }
            ("section", _) => (reader.section, reader.above, last_task) = (content.into(), Vec::new(), None),
            ("note", Some(task)) => Row::remark(task, content),
            ("meta", _) => {}
            ("note" | "project_note", _) => {
                reader.parsed.rows.push(Row::skipped(content, "It is a note that belongs to no task."))
            }
            (other, _) => reader.parsed.rows.push(Row::skipped(
                content,
                format!("Its TYPE is {:?}, not task, section or note.", excerpt(other)),
            )),
        }
        room_for(reader.parsed.rows.len(), most)?;
    }
    Ok(reader.parsed)
}

#[derive(Clone, Copy)]
struct Cells<'a> {
    header: &'a StringRecord,
    record: &'a StringRecord,
}

impl<'a> Cells<'a> {
    fn get(self, name: &str) -> &'a str {
        column(self.header, name).and_then(|index| self.record.get(index)).unwrap_or_default()
    }

    /// Of the text in a column of dates.
    fn language(self, column: &str) -> String {
        unless_blank(Some(self.get(&format!("{column}_LANG"))))
            .map_or("en".into(), |it| cut(&it.to_lowercase(), 2))
    }

    /// A spreadsheet may have made 2 into 2.0 or 2,0.
    fn number(self, name: &str) -> Option<usize> {
        self.get(name).trim_start_matches(['p', 'P']).split(['.', ',']).next()?.parse().ok()
    }
}

struct Reader<'a> {
    cx: Context<'a>,
    /// For each language.
    orders: HashMap<String, Option<Order>>,
    row_start: String,
    parsed: Parsed,
    twins: Twins,
    section: String,
    /// The indent and identity of each task that a later one could be under.
    above: Vec<(usize, String)>,
}

impl Reader<'_> {
    fn warn(&mut self, row: &Row, message: &str) {
        self.parsed.warnings.push((None, format!("{:?}: {message}", excerpt(&row.title()))));
    }

    /// A quote that is never closed takes in the rows below it.
    fn check_quotes(&mut self, cells: Cells) -> Result<()> {
        let Some(cell) = cells.record.iter().find(|cell| cell.to_lowercase().contains(&self.row_start))
        else {
            return Ok(());
        };
        let start = excerpt(cell.lines().next().unwrap_or_default());
        if cells.record.len() != cells.header.len() {
            return Err(Error::invalid(format!("The quote before {start:?} is not closed.")));
        }
        self.parsed
            .warnings
            .push((None, format!("The text {start:?} holds lines like rows. Is its quote closed?")));
        Ok(())
    }

    fn task(&mut self, cells: Cells) -> Row {
        let mut row = Row::default();
        let is_label = |word: &&str| word.len() > 1 && word.starts_with('@');
        let (labels, words): (Vec<_>, Vec<_>) = cells.get("CONTENT").split_whitespace().partition(is_label);
        row.set("title", words.join(" "));
        let section = cut(&self.section, 50);
        row.set(
            "labels",
            labels
                .iter()
                .map(|label| label.trim_start_matches('@'))
                .chain([section.as_str()])
                .collect::<Vec<_>>(),
        );
        row.remark(cells.get("DESCRIPTION"));
        match (cells.number("PRIORITY"), cells.get("PRIORITY")) {
            (Some(rank @ 1..=4), _) => row.set("priority", ["high", "medium", "low"].get(rank - 1)),
            (_, "") => {}
            (_, other) => self
                .warn(&row, &format!("its PRIORITY {:?} is not 1 to 4, and was left out.", excerpt(other))),
        }
        let indent = cells.number("INDENT").unwrap_or(1);
        self.above.retain(|(level, _)| *level < indent);
        row.parent = self.above.last().map(|(_, identity)| identity.clone());
        let when = self.schedule(&mut row, cells);
        let parent = row.parent.as_deref().unwrap_or_default();
        row.identity = self.twins.tell_apart(&[
            &self.section,
            parent,
            &words.join(" "),
            cells.get("DESCRIPTION"),
            &when,
        ]);
        self.above.push((indent, row.identity.clone()));
        let why = "row has more cells than the header. Text that holds the separator needs quotes.";
        if cells.record.iter().skip(cells.header.len()).any(|cell| !cell.is_empty()) {
            row.verdict = Some(Verdict::Fail(format!("Its {why}")));
        } else if cells.record.len() > cells.header.len() {
            self.warn(&row, &format!("its {why}"));
        }
        row
    }

    /// Gives what tells this schedule from another, however its date was spelled and whenever it is read.
    fn schedule(&mut self, row: &mut Row, cells: Cells) -> String {
        let (column, text) = match (cells.get("DATE"), cells.get("DEADLINE")) {
            ("", "") => return String::new(),
            ("", deadline) => ("DEADLINE", deadline),
            (date, deadline) => {
                row.remark(
                    &unless_blank(Some(deadline)).map(|day| format!("Deadline: {day}")).unwrap_or_default(),
                );
                ("DATE", date)
            }
        };
        let language = cells.language(column);
        let dates = Dates { today: self.cx.today(), order: self.orders.get(&language).copied().flatten() };
        let is_understood =
            language == "en" || !text.contains(|letter: char| letter.is_alphabetic() && letter != 'T');
        let Some(read) = schedule::read(text, &dates).filter(|_| is_understood) else {
            row.remark(&format!("Due: {text}"));
            let why = if dates.is_ambiguous(text) {
                "could have the day or the month first. Write it as YYYY-MM-DD"
            } else {
                "was not understood"
            };
            self.warn(row, &format!("its {column} {:?} {why}. It was kept in the note.", excerpt(text)));
            return text.into();
        };
        let own = self.cx.caller.timezone;
        if let Some(zone) = Zone::from_text(cells.get("TIMEZONE"))
            .filter(|zone| read.time.is_some() && zone.local(self.cx.now) != own.local(self.cx.now))
        {
            self.warn(row, &format!("its time was in {zone}, and was kept as written for {own}."));
        }
        row.set("dueDate", read.day);
        row.set("dueTime", read.time);
        row.set("repeat", &read.repeat);
        // Read on another day, a date stays whole, one without a year keeps its month and day, and "tomorrow" neither.
        let later = dates.today.plus(800).and_then(|today| schedule::read(text, &Dates { today, ..dates }));
        let as_then = |form: &&str| {
            later.as_ref().is_some_and(|later| {
                later.day.date().format(form).to_string() == read.day.date().format(form).to_string()
            })
        };
        match ["%F", "%m-%d"].into_iter().find(as_then).filter(|_| read.repeat.is_none()) {
            Some(form) => format!("{} {:?}", read.day.date().format(form), read.time),
            None => text.into(),
        }
    }
}
