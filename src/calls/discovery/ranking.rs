//! Orders tools by how well their names and descriptions answer a request in plain words.

use crate::kernel::prelude::*;

/// What people say, and the word that the tools use for it.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("create", &["add", "new", "make", "enter", "record", "raise", "set", "start"]),
    ("update", &["change", "edit", "rename", "fix", "correct"]),
    ("list", &["show", "which", "find"]),
    ("get", &["show", "what", "how"]),
    ("void", &["cancel"]),
    ("delete", &["remove"]),
    ("reverse", &["undo"]),
    ("customer", &["client"]),
    ("vendor", &["supplier"]),
    ("business", &["company"]),
    ("ledger", &["account", "category"]),
    ("transaction", &["line", "deposit", "withdrawal", "charge"]),
    ("paid", &["pay", "payment"]),
    ("pnl", &["profit", "profitable", "income", "loss"]),
    ("tax", &["vat", "gst"]),
    ("period", &["month", "year"]),
    ("close", &["lock"]),
    ("member", &["invite", "user", "accountant"]),
];

const FILLERS: [&str; 14] =
    ["a", "an", "the", "of", "to", "for", "this", "that", "is", "are", "my", "our", "and", "i"];

/// Rough, but the same for a request and a tool.
fn stem(word: &str) -> String {
    let word = word.replace("ise", "ize");
    let bare = ["ing", "ies", "ed", "es", "s"]
        .iter()
        .find_map(|end| word.strip_suffix(end).filter(|it| it.len() > 2));
    bare.unwrap_or(&word).trim_end_matches(['e', 'y', 's']).to_owned()
}

fn stems(text: &str) -> Vec<String> {
    let text = fold(text).replace("p&l", "pnl");
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    distinct(words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(stem))
}

pub fn rank(query: &str, tools: Vec<&'static Tool>) -> Vec<&'static Tool> {
    let said = stems(query);
    let meant = SYNONYMS.iter().filter(|(_, others)| others.iter().any(|other| said.contains(&stem(other))));
    let meant: Vec<_> =
        meant.map(|(word, _)| (stem(word), 0.7)).filter(|(word, _)| !said.contains(word)).collect();
    let texts: Vec<_> =
        tools.iter().map(|tool| (stems(tool.about.name), stems(tool.about.description))).collect();
    let mut scores: Vec<_> =
        tools.iter().map(|tool| if tool.about.name == fold(query) { f64::INFINITY } else { 0.0 }).collect();
    for (word, weight) in said.into_iter().map(|word| (word, 1.0)).chain(meant) {
        // A word says more in a short name than in a long one, and the less the more tools have it.
        let presence = |(name, description): &(Vec<String>, Vec<String>)| {
            let in_name = if name.contains(&word) { 1.0 + 3.0 / name.len() as f64 } else { 0.0 };
            in_name + if description.contains(&word) { 1.0 } else { 0.0 }
        };
        let holders = texts.iter().filter(|text| presence(text) > 0.0).count().max(1);
        let rarity = (1.0 + tools.len() as f64 / holders as f64).ln();
        scores.iter_mut().zip(&texts).for_each(|(score, text)| *score += weight * rarity * presence(text));
    }
    let mut ranked: Vec<_> = scores.into_iter().zip(tools).filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
    ranked.into_iter().map(|(_, tool)| tool).collect()
}
