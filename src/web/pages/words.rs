//! Days, times and errors as a person would say them.

use chrono::Datelike;

use crate::kernel::prelude::*;

/// A message written for a tool's caller, with its `argumentNames` as ordinary words.
pub fn plain(message: &str) -> String {
    let pieces = message
        .split('`')
        .enumerate()
        .map(|(index, piece)| if index % 2 == 1 { field(piece) } else { piece.into() });
    let text: String = pieces.collect();
    // Advice to call a tool is of no use in a browser.
    let is_advice = |sentence: &&str| sentence.starts_with("list_");
    capitalized(&text.split_inclusive(". ").filter(|sentence| !is_advice(sentence)).collect::<String>())
}

/// "dueDate" as "due date", "parentId" as "parent", "fee_cents" as "fee", and "links[0].url" as "links, item 1, url".
pub fn field(path: &str) -> String {
    let step = |name: &str| match name.parse::<usize>() {
        Ok(index) => format!("item {}", index.saturating_add(1)),
        Err(_) => {
            let spaced = |letter: char| {
                letter.is_ascii_uppercase().then_some(' ').into_iter().chain([letter.to_ascii_lowercase()])
            };
            let bare = ["Id", "_id", "_cents"].iter().find_map(|ending| name.strip_suffix(ending));
            bare.unwrap_or(name).replace('_', " ").chars().flat_map(spaced).collect()
        }
    };
    path.split(['.', '[', ']']).filter(|name| !name.is_empty()).map(step).collect::<Vec<_>>().join(", ")
}

pub fn shortened(text: &str, limit: usize) -> String {
    if length(text) > limit { cut(text, limit - 1) + "…" } else { text.into() }
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub fn day(day: Day, today: Day) -> String {
    match (day.date() - today.date()).num_days() {
        -1 => "Yesterday".into(),
        0 => "Today".into(),
        1 => "Tomorrow".into(),
        _ if day.date().year() == today.date().year() => day.date().format("%a %-d %b").to_string(),
        _ => day.date().format("%-d %b %Y").to_string(),
    }
}

/// An instant, past or to come, as seen from the call.
pub fn when(at: Millis, cx: Context) -> String {
    let zone = cx.caller.timezone;
    match cx.now - at {
        0..MINUTE => "just now".into(),
        ago @ MINUTE..HOUR => format!("{} min ago", ago / MINUTE),
        _ => {
            let named = day(zone.day_at(at), cx.today());
            let named = if named.contains(' ') { named } else { named.to_lowercase() };
            format!("{named} at {}", ClockTime(zone.local(at).time()))
        }
    }
}
