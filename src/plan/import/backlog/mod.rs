//! Backlog.md: a folder of Markdown files, one a task.

mod header;
mod sections;

use std::collections::{BTreeSet, HashMap, HashSet};

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use serde_json::json;

use super::{Parsed, Row, plain};
use crate::kernel::prelude::*;
use crate::plan::task::{Priority, Status};
use header::Header;

pub const FORMAT: &str = "backlog-md";
pub const MOST_FILE_UNITS: usize = 100_000;
/// Begins the identity of each of its rows.
pub(super) const IDENTITY: &str = "backlog-md ";
const MOST_LINKS: usize = 20;
const USED_KEYS: [&str; 11] = [
    "id",
    "title",
    "status",
    "labels",
    "dependencies",
    "references",
    "created_date",
    "updated_date",
    "priority",
    "parent_task_id",
    "ordinal",
];

#[derive(Deserialize, JsonSchema)]
pub struct File<const MOST: usize> {
    pub path: Trimmed<1, 500>,
    // An empty file arrives as one without content.
    content: Option<Text<0, MOST>>,
}

impl<const MOST: usize> File<MOST> {
    pub fn text(&self) -> &str {
        self.content.as_deref().unwrap_or_default()
    }

    /// Its path in lower case, from the first folder that Backlog.md knows.
    fn folders(&self) -> Vec<String> {
        let is_known = |name: &String| {
            ["tasks", "completed", "drafts", "archive", "docs", "decisions", "milestones"]
                .contains(&name.as_str())
        };
        let mut folders: Vec<_> = self.path.split(['/', '\\']).map(str::to_lowercase).collect();
        folders.pop();
        let root = folders
            .iter()
            .rposition(|name| name.trim_start_matches('.') == "backlog")
            .map_or(0, |index| index + 1);
        folders.into_iter().skip(root).skip_while(|name| !is_known(name)).collect()
    }

    fn is_config(&self) -> bool {
        let name = self.path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        ["config.yml", "backlog.config.yml"].contains(&name.as_str()) && self.folders().is_empty()
    }
}

pub(super) fn is_markdown(path: &str) -> bool {
    path.to_lowercase().ends_with(".md")
}

pub(super) fn identity(id: &str) -> String {
    format!("{IDENTITY}{}", id.trim().to_uppercase())
}

pub(super) fn parse<const MOST: usize>(files: &[File<MOST>], cx: Context) -> Parsed {
    let mut reader = Reader {
        cx,
        statuses: ["To Do", "In Progress", "Done"].map(Into::into).into(),
        unused: BTreeSet::new(),
        parsed: Parsed::default(),
    };
    for file in files.iter().filter(|file| file.is_config()) {
        match Header::statuses_in(&plain(file.text())) {
            Ok(statuses) if statuses.is_empty() => {}
            Ok(statuses) => reader.statuses = statuses,
            Err(why) => reader.warn(
                &file.path,
                format!("Its statuses cannot be read, so the usual ones were used: {why}."),
            ),
        }
    }
    let mut rows: Vec<_> =
        files.iter().map(|file| Row { path: Some(file.path.0.clone()), ..reader.row(file) }).collect();
    // Of two files with one id the first is taken, and an archived task's id may have been given out again.
    rows.sort_by_cached_key(|row| (natural(&row.identity), row.carried.contains_key("archivedAt")));
    if !reader.unused.is_empty() {
        let keys = reader.unused.into_iter().take(30).collect::<Vec<_>>().join(", ");
        reader
            .parsed
            .warnings
            .push((None, format!("These header keys have no place in Daybook, and were left out: {keys}.")));
    }
    follow_renaming(&mut rows);
    Parsed { rows: dependencies_first(rows), ..reader.parsed }
}

/// Sorts TASK-2 before TASK-10.
fn natural(identity: &str) -> (String, Vec<u64>) {
    let (word, digits) = identity.rsplit_once('-').unwrap_or((identity, ""));
    (word.into(), digits.split('.').filter_map(|part| part.parse().ok()).collect())
}

/// When a folder's prefix is changed, its files still name each other as "task-7". Backlog.md follows those too.
fn follow_renaming(rows: &mut [Row]) {
    let exact: HashSet<_> = rows.iter().map(|row| row.identity.clone()).collect();
    let mut by_digits = HashMap::<_, Vec<String>>::new();
    for identity in exact.iter().filter(|identity| !identity.contains("DRAFT-")) {
        by_digits.entry(natural(identity).1).or_default().push(identity.clone());
    }
    let links = rows.iter_mut().flat_map(|row| row.depends_on.iter_mut().chain(&mut row.parent));
    for link in links.filter(|link| !exact.contains(*link) && natural(link).0 == identity("task")) {
        if let Some([only]) = by_digits.get(&natural(link).1).map(Vec::as_slice) {
            link.clone_from(only);
        }
    }
}

fn dependencies_first(rows: Vec<Row>) -> Vec<Row> {
    let places: HashMap<_, _> =
        rows.iter().enumerate().rev().map(|(place, row)| (row.identity.clone(), place)).collect();
    let mut waiting: Vec<_> = rows.into_iter().map(Some).collect();
    let (mut ordered, mut stack) = (Vec::new(), Vec::<(Row, usize)>::new());
    for start in 0..waiting.len() {
        stack.extend(waiting.get_mut(start).and_then(Option::take).map(|row| (row, 0)));
        while let Some((row, visited)) = stack.pop() {
            let Some(awaited) = row.depends_on.get(visited) else {
                ordered.push(row);
                continue;
            };
            let next = places.get(awaited).and_then(|place| waiting.get_mut(*place)?.take());
            stack.push((row, visited + 1));
            stack.extend(next.map(|row| (row, 0)));
        }
    }
    ordered
}

struct Reader<'a> {
    cx: Context<'a>,
    statuses: Vec<String>,
    unused: BTreeSet<String>,
    parsed: Parsed,
}

impl Reader<'_> {
    fn warn(&mut self, path: &str, message: String) {
        self.parsed.warnings.push((Some(path.into()), message));
    }

    fn row<const MOST: usize>(&mut self, file: &File<MOST>) -> Row {
        let folders = file.folders();
        let (is_archived, is_draft, is_completed) =
            match folders.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
                _ if file.is_config() => return Row::skipped("", "It is the folder's configuration."),
                _ if !is_markdown(&file.path) => return Row::skipped("", "It is not a Markdown file."),
                ["archive", "tasks", ..] => (true, false, false),
                [folder @ ("archive" | "docs" | "decisions" | "milestones"), ..] => {
                    return Row::skipped("", format!("Files in this part of {folder}/ are not tasks."));
                }
                folders => (false, folders.first() == Some(&"drafts"), folders.first() == Some(&"completed")),
            };
        let text = plain(file.text());
        let (header, body) = match Header::split(&text) {
            None => return Row::skipped("", "It has no header between two lines of ---."),
            Some((Err(why), _)) => {
                return Row::failed("", format!("Its header cannot be read: {why}."));
            }
            Some((Ok(header), body)) => (header, body),
        };
        let (Some(id), Some(title)) = (header.one("id"), header.one("title")) else {
            return Row::skipped(
                header.one("title").unwrap_or_default(),
                "Its header lacks an id or a title.",
            );
        };
        let mut row = Row { identity: identity(id), ..Row::default() };
        row.set("title", title);
        row.set("source", json!({ "kind": FORMAT, "ref": id.to_uppercase() }));
        row.set("labels", header.list("labels"));
        row.depends_on =
            header.list("dependencies").iter().flat_map(|ids| ids.split(',')).map(identity).collect();
        row.parent = header.one("parent_task_id").map(identity);
        match header.one("priority").map(|given| {
            (given, Priority::ALL.iter().find(|known| known.as_str().eq_ignore_ascii_case(given)))
        }) {
            Some((given, None)) => self.warn(
                &file.path,
                format!("Its priority {:?} is not high, medium or low, and was left out.", excerpt(given)),
            ),
            known => row.set("priority", known.and_then(|(_, priority)| priority)),
        }
        self.unused.extend(header.keys().filter(|key| !USED_KEYS.contains(key)).map(excerpt));

        let status = match header.one("status") {
            _ if is_completed => Status::Done,
            Some(given) if !is_draft => self.status(&file.path, given),
            _ => Status::Todo,
        };
        row.carry("status", status);
        row.carry("archivedAt", is_archived.then_some(self.cx.now));
        row.carry("proposedAt", is_draft.then_some(self.cx.now));
        if status == Status::Done {
            row.carry(
                "completedAt",
                header
                    .one("updated_date")
                    .or(header.one("created_date"))
                    .and_then(|text| self.instant(&file.path, text)),
            );
        }
        sections::fill(&mut row, body, status == Status::Done);
        let (mut urls, mut others): (Vec<_>, Vec<_>) =
            header.list("references").iter().partition(|it| WebUrl::from_text(it).is_some());
        others.extend(urls.drain(MOST_LINKS.min(urls.len())..));
        row.set("links", urls.iter().map(|url| json!({ "url": url })).collect::<Vec<_>>());
        if !others.is_empty() {
            row.remark(&format!(
                "References:{}",
                others.iter().map(|other| format!("\n- {other}")).collect::<String>()
            ));
        }
        row
    }

    fn status(&mut self, path: &str, given: &str) -> Status {
        let squeezed = |name: &str| fold(name).replace([' ', '-', '_'], "");
        match self.statuses.iter().position(|known| squeezed(known) == squeezed(given)) {
            Some(0) => return Status::Todo,
            Some(place) => {
                return if place + 1 == self.statuses.len() { Status::Done } else { Status::Doing };
            }
            None => {}
        }
        let folded = fold(given).replace("n't", " not").replace("n’t", " not");
        let has = |words: &[&str]| {
            folded.split(|letter: char| !letter.is_alphanumeric()).any(|word| words.contains(&word))
        };
        let guess = match () {
            () if has(&["not", "no", "non", "never", "wont"]) => Status::Todo,
            () if has(&["done", "complete", "completed", "closed", "finished", "resolved", "shipped"]) => {
                Status::Done
            }
            () if has(&["progress", "doing", "review", "active", "wip", "started", "testing", "blocked"]) => {
                Status::Doing
            }
            () => Status::Todo,
        };
        self.warn(
            path,
            format!(
                "Its status {:?} is not in the configuration, and was taken as {}.",
                excerpt(given),
                guess.as_str()
            ),
        );
        guess
    }

    fn instant(&mut self, path: &str, text: &str) -> Option<Millis> {
        let plain = text.replace('T', " ").replace('/', "-");
        let timed = ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"]
            .iter()
            .find_map(|form| NaiveDateTime::parse_from_str(&plain, form).ok());
        let local = timed.or_else(|| Some(plain.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN)));
        let zoned = || DateTime::parse_from_rfc3339(text).ok().map(|at| at.timestamp_millis());
        let at = local
            .map(|local| self.cx.caller.timezone.instant(local))
            .or_else(zoned)
            .filter(|at| Instant::new(*at).is_some());
        if at.is_none() {
            self.warn(
                path,
                format!("Its date {:?} is not YYYY-MM-DD, so it counts as completed now.", excerpt(text)),
            );
        }
        at
    }
}
