//! The flat YAML at the top of a file. Every value is text, so that 1.10 and "no" stay as written.

use indexmap::IndexMap;
use saphyr_parser::{Event, Parser, ScalarStyle};

#[derive(Default)]
pub(super) struct Header(IndexMap<String, Vec<String>>);

impl Header {
    /// The header and what follows it, if the text has one.
    pub fn split(text: &str) -> Option<(Result<Self, String>, &str)> {
        let (first, rest) = text.trim_start().split_once('\n')?;
        let mut length = 0;
        let closing = rest.split_inclusive('\n').find(|line| {
            length += line.len();
            line.trim_end() == "---"
        });
        let (yaml, body) = (rest.get(..length - closing?.len())?, rest.get(length..)?);
        (first.trim_end() == "---").then(|| (Self::parse(yaml), body))
    }

    /// A configuration may hold nested settings, which are of no concern.
    pub fn statuses_in(config: &str) -> Result<Vec<String>, String> {
        let mut lines = config.lines().skip_while(|line| !line.to_lowercase().starts_with("statuses"));
        let entry: Vec<_> = lines
            .next()
            .into_iter()
            .chain(lines.take_while(|line| !line.starts_with(char::is_alphabetic)))
            .collect();
        Ok(Self::parse(&entry.join("\n"))?.list("statuses").into())
    }

    fn parse(yaml: &str) -> Result<Self, String> {
        let yaml: String = yaml.lines().map(|line| quoted_where_needed(line) + "\n").collect();
        let (mut header, mut key, mut depth) = (Self::default(), None::<String>, 0);
        for event in Parser::new_from_str(&yaml) {
            match (event.map_err(|error| error.to_string())?.0, depth) {
                (Event::MappingStart(0, None), 0) | (Event::SequenceStart(0, None), 1) => depth += 1,
                (Event::SequenceEnd | Event::MappingEnd, _) => (depth, key) = (depth - 1, None),
                (Event::Scalar(text, style, 0, None), 1..) => match key.take() {
                    None => key = Some(text.to_lowercase().replace([' ', '-'], "_")),
                    Some(name) => {
                        let is_unset = text.trim().is_empty()
                            || (style == ScalarStyle::Plain && ["~", "null"].contains(&&*text));
                        if !is_unset {
                            header.0.entry(name.clone()).or_default().push(text.trim().into());
                        }
                        key = (depth == 2).then_some(name);
                    }
                },
                (
                    Event::Nothing
                    | Event::StreamStart
                    | Event::StreamEnd
                    | Event::DocumentStart(_)
                    | Event::DocumentEnd,
                    _,
                ) => {}
                (Event::Scalar(..), 0) => {}
                _ => return Err("it must be flat, without anchors, tags or nested maps".into()),
            }
        }
        Ok(header)
    }

    pub fn list(&self, key: &str) -> &[String] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn one(&self, key: &str) -> Option<&str> {
        self.list(key).first().map(String::as_str)
    }

    /// Those that have a value.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// People, and older releases of Backlog.md, write `@name` and `title: Fix: this` without the quotes that YAML wants.
fn quoted_where_needed(line: &str) -> String {
    let is_key =
        |key: &str| !key.is_empty() && key.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let start = match line.split_once(": ") {
        Some((key, _)) if is_key(key) => key.len() + 2,
        _ if line.trim_start().starts_with("- @") => line.find('@').unwrap_or_default(),
        _ => return line.into(),
    };
    let (lead, value) = line.split_at(start);
    let value = value.trim();
    let is_plain = !value.starts_with(['"', '\'', '[', '{', '|', '>', '&', '!', '#']);
    let is_title = lead.eq_ignore_ascii_case("title: ");
    let is_marked_title = is_title && (value.starts_with(['[', '#']) || (is_plain && value.contains(" #")));
    let is_bare_list = is_plain && lead.eq_ignore_ascii_case("labels: ") && value.contains(',');
    let has_bare_handle =
        value.starts_with('[') && value.split(['[', ',']).any(|item| item.trim_start().starts_with('@'));
    if is_marked_title
        || (is_plain
            && !is_bare_list
            && (value.starts_with(['@', '`', '*', '%']) || value.contains(": ") || value.ends_with(':')))
    {
        format!("{lead}{}", serde_json::Value::from(value))
    } else if has_bare_handle || is_bare_list {
        let items =
            value.trim_matches(['[', ']']).split(',').map(|item| item.trim().trim_matches(['"', '\'']));
        format!("{lead}{}", items.collect::<serde_json::Value>())
    } else {
        line.into()
    }
}
