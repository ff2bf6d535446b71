//! The sections of a file's body, and the fields that they become.

use serde_json::{Value, json};

use crate::kernel::prelude::*;
use crate::plan::import::Row;

const MOST_SUMMARY_UNITS: usize = 4000;

/// Each `##` heading with its text, after the preamble. A heading between markers or in a code fence is text.
fn split(body: &str) -> Vec<(&str, String)> {
    let mut sections = vec![("", String::new())];
    let (mut marker, mut fence) = (None::<String>, None::<&str>);
    for line in body.lines() {
        let trimmed = line.trim();
        let comment = trimmed
            .strip_prefix("<!--")
            .and_then(|rest| rest.strip_suffix("-->"))
            .map(|inside| inside.trim().to_uppercase());
        match comment.as_ref().and_then(|comment| comment.rsplit_once(':')) {
            Some((name, "BEGIN")) if marker.is_none() && fence.is_none() => {
                marker = Some(name.into());
                continue;
            }
            Some((name, "END")) if marker.as_deref() == Some(name) => {
                marker = None;
                continue;
            }
            _ => {}
        }
        if marker.is_none() {
            let run = trimmed
                .get(..trimmed.len() - trimmed.trim_start_matches(['`', '~']).len())
                .filter(|run| run.len() >= 3);
            fence = match (fence, run) {
                (Some(open), Some(run)) if run.starts_with(open) && run == trimmed => None,
                (None, Some(run)) if trimmed.matches(run).count() == 1 => Some(run),
                (open, _) => open,
            };
        }
        match (line.strip_prefix("## ").filter(|_| marker.is_none() && fence.is_none()), sections.last_mut())
        {
            (None, Some((_, text))) => text.extend([line, "\n"]),
            (heading, _) => sections.push((heading.unwrap_or_default().trim(), String::new())),
        }
    }
    sections
}

pub(super) fn fill(row: &mut Row, body: &str, is_done: bool) {
    let (mut criteria, mut plan, mut summary, mut rest) = (Vec::new(), Vec::new(), None, Vec::new());
    let sections = split(body);
    for (heading, text) in
        sections.iter().map(|(heading, text)| (*heading, text.trim())).filter(|(_, text)| !text.is_empty())
    {
        match fold(heading).trim_end_matches("(optional)").trim_end_matches([' ', ':']) {
            "" | "description" => row.remark(text),
            "acceptance criteria" | "definition of done" => {
                let other = take_criteria(text, &mut criteria);
                rest.extend(
                    unless_blank(Some(other)).map(|other| format!("## {heading}\n\n{}", other.trim())),
                );
            }
            "implementation plan" => plan.push(text),
            "final summary" if is_done && summary.is_none() && length(text) <= MOST_SUMMARY_UNITS => {
                summary = Some(text)
            }
            _ => rest.push(format!("## {heading}\n\n{text}")),
        }
    }
    rest.iter().for_each(|section| row.remark(section));
    row.set(
        "acceptance",
        criteria.into_iter().map(|(met, text)| json!({ "text": text, "met": met })).collect::<Value>(),
    );
    row.set("plan", plan.join("\n\n"));
    row.carry("proof", summary.map(|summary| json!({ "summary": summary })));
}

/// Gives back the lines that are no criterion.
fn take_criteria(text: &str, criteria: &mut Vec<(bool, String)>) -> String {
    let (mut other, mut follows_one) = (String::new(), false);
    for line in text.lines() {
        let item = line
            .trim_start()
            .strip_prefix(['-', '*', '+'])
            .and_then(|rest| rest.trim_start().strip_prefix('[')?.split_once(']'));
        let item =
            item.filter(|(mark, words)| ["", "x", "X"].contains(&mark.trim()) && !words.trim().is_empty());
        let is_continuation = follows_one && line.starts_with([' ', '\t']) && !line.trim().is_empty();
        follows_one = item.is_some() || is_continuation;
        match (item, criteria.last_mut()) {
            (None, Some((_, last))) if is_continuation => last.extend([" ", line.trim()]),
            (None, _) => other.extend([line, "\n"]),
            (Some((mark, words)), _) => {
                let numbered = words
                    .trim()
                    .strip_prefix('#')
                    .and_then(|rest| rest.split_once(char::is_whitespace))
                    .filter(|(number, _)| number.parse::<u32>().is_ok());
                criteria
                    .push((!mark.trim().is_empty(), numbered.map_or(words, |(_, rest)| rest).trim().into()));
            }
        }
    }
    other
}
