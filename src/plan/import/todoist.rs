//! Todoist's CSV template: rows of tasks, with sections above them and notes below.

use csv::{ReaderBuilder, StringRecord};

use super::dates::{Dates, Order};
use super::{Parsed, Row, Twins, Verdict, schedule};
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

pub(super) fn parse(text: &str, cx: Context) -> Result<Parsed> {
    let (text, separator) = header(text)
        .ok_or_else(|| Error::invalid("The file has no header with the columns TYPE and CONTENT."))?;
    let mut all = records(text, separator);
    let header = all.next().unwrap_or_default();
    let all: Vec<_> =
        all.filter(|record| record.iter().any(|cell| !cell.is_empty()) && !is_header(record)).collect();
    let cells = |record| Cells { header: &header, record };
    let order = Order::of(all.iter().map(cells).flat_map(|cells| [cells.get("DATE"), cells.get("DEADLINE")]));

    let mut reader = Reader {
        cx,
        dates: Dates { today: cx.today(), order },
        parsed: Parsed::default(),
        twins: Twins::default(),
        section: "",
        above: Vec::new(),
    };
    let mut last_task = None;
    for cells in all.iter().map(cells) {
        let content = cells.get("CONTENT");
        match (
            cells.get("TYPE").to_lowercase().as_str(),
            last_task.and_then(|index| reader.parsed.rows.get_mut(index)),
        ) {
            ("task", _) => {
                let row = reader.task(cells);
                last_task = Some(reader.parsed.rows.len());
                reader.parsed.rows.push(row);
            }
            ("section", _) => (reader.section, reader.above, last_task) = (content, Vec::new(), None),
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

    /// A spreadsheet may have made 2 into 2.0 or 2,0.
    fn number(self, name: &str) -> Option<usize> {
        self.get(name).trim_start_matches(['p', 'P']).split(['.', ',']).next()?.parse().ok()
    }
}

struct Reader<'a> {
    cx: Context<'a>,
    dates: Dates,
    parsed: Parsed,
    twins: Twins,
    section: &'a str,
    /// The indent and identity of each task that a later one could be under.
    above: Vec<(usize, String)>,
}

impl Reader<'_> {
    fn warn(&mut self, row: &Row, message: &str) {
        self.parsed.warnings.push((None, format!("{:?}: {message}", excerpt(&row.title()))));
    }

    fn task(&mut self, cells: Cells) -> Row {
        let mut row = Row::default();
        let is_label = |word: &&str| word.len() > 1 && word.starts_with('@');
        let (labels, words): (Vec<_>, Vec<_>) = cells.get("CONTENT").split_whitespace().partition(is_label);
        row.set("title", words.join(" "));
        let section = cut(self.section, 50);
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
        row.identity =
            self.twins.tell_apart(&[self.section, parent, &words.join(" "), cells.get("DESCRIPTION"), &when]);
        self.above.push((indent, row.identity.clone()));
        if cells.record.iter().skip(cells.header.len()).any(|cell| !cell.is_empty()) {
            row.verdict = Some(Verdict::Fail(
                "Its row has more cells than the header. Text that holds the separator needs quotes.".into(),
            ));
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
        let language = cells.get(&format!("{column}_LANG")).to_lowercase();
        let is_understood = language.is_empty()
            || language.starts_with("en")
            || !text.contains(|letter: char| letter.is_alphabetic() && letter != 'T');
        let Some(read) = schedule::read(text, &self.dates).filter(|_| is_understood) else {
            row.remark(&format!("Due: {text}"));
            let why = if self.dates.is_ambiguous(text) {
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
        let is_fixed = read.repeat.is_none() && text.contains(&read.day.date().format("%Y").to_string());
        if is_fixed { format!("{} {:?}", read.day, read.time) } else { text.into() }
    }
}
