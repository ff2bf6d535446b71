//! Turns what a change did to the books into rows, an audit trail and an outline.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::audit::{self, Deed};
use super::business::Business;
use super::draft::{Edits, Extra, Loaded, Note, Version};
use super::journal::{self, Entry, Source};
use super::list::COUNTS;
use super::prelude::*;
use crate::kernel::change::Outline;
use crate::kernel::history::{self, Fields};
use crate::kernel::oversight::Effect;

const RECORDS: Table = Table::new(
    "records",
    &["id"],
    &[
        "status",
        "sort",
        "key",
        "contact_id",
        "parent_id",
        "amount",
        "due",
        "earlier_dues",
        "open_until",
        "moves",
        "search",
        "links",
        "doc",
    ],
)
.fixed(&["kind"]);

/// Of records, and of entries, in a question that is put to a person.
const MOST_TOLD: usize = 6;
const MOST_UNITS_A_LINE: usize = 5000;

pub struct Finished {
    /// With only the last version of each record.
    edits: Edits,
    counts: BTreeMap<(Kind, String), i64>,
    deeds: Vec<Deed>,
    outline: Option<Outline>,
}

impl Finished {
    pub(super) fn of(
        mut edits: Edits,
        loaded: &HashMap<String, Loaded>,
        business: &Business,
        chart: &Chart,
        is_unattended: bool,
    ) -> Result<Self> {
        let last: IndexMap<_, _> =
            edits.versions.drain(..).map(|version| (version.id.clone(), version)).collect();
        let (mut counts, mut deeds, mut states) = (BTreeMap::new(), Vec::new(), Vec::new());
        for version in last.into_values() {
            let (before, after) = (loaded.get(&version.id), version.kept.as_ref());
            let docs = [before.map(|row| row.doc.get()), after.map(|(_, doc)| doc.get())];
            if docs[0] == docs[1] {
                continue;
            }
            let statuses =
                [(before.map(|row| row.status.as_str()), -1), (after.map(|(columns, _)| columns.status), 1)];
            for (status, step) in statuses.into_iter().filter_map(|(status, step)| Some((status?, step))) {
                *counts.entry((version.kind, status.to_owned())).or_default() += step;
            }
            if !version.is_quiet {
                let [before, after] = docs.map(|doc| doc.map(serde_json::from_str::<Fields>).transpose());
                let (before, after) = (before?, after?);
                states.push(after.clone().or(before.clone()));
                deeds.push(Deed::between(&version, before, after));
            }
            edits.versions.push(version);
        }
        *counts.entry((Kind::JournalEntry, String::new())).or_default() += edits.entries.len() as i64;
        let is_told = |entry: &&Entry| matches!(entry.source, Source::Manual | Source::OpeningBalance);
        let wanted = edits.entries.iter().filter(|entry| !is_unattended || is_told(entry));
        let shown: Vec<_> = wanted.map(|entry| entry.clone().labelled(chart)).collect();
        // Any other entry is told of by the record that it was posted for.
        for entry in shown.iter().filter(is_told) {
            let (id, label) = (entry.id.clone(), entry.label(business.currency));
            deeds.push(Deed {
                kind: Kind::JournalEntry,
                id,
                label,
                before: None,
                after: Some(history::fields(entry)?),
            });
        }
        deeds.extend(edits.notes.iter().filter_map(Note::deed).cloned());
        let outline = (!is_unattended).then(|| Outline {
            summary: summary(business, &deeds, &shown, &edits.warnings),
            warnings: std::mem::take(&mut edits.warnings),
            entries: shown.iter().map(|entry| json!(entry)).collect(),
            currency: Some(business.currency),
            terms: terms(states, &edits.notes, &edits.entries),
        });
        Ok(Self { edits, counts, deeds, outline })
    }

    pub fn save(self, change: &mut Change) -> Result<()> {
        let Self { edits, counts, deeds, outline } = self;
        for Version { kind, id, kept, .. } in edits.versions {
            let Some((it, doc)) = kept else {
                change.execute(sql!("DELETE").then(super::record::with_id(change.workspace, &id)));
                continue;
            };
            #[rustfmt::skip]
            let row = (
                id, kind, it.status, it.sort, it.key, it.contact_id, it.parent_id, it.amount, it.due, it.earlier_dues,
                it.open_until, it.moves, it.search, it.links, doc,
            );
            change.save(&RECORDS, row)?;
        }
        for ((kind, status), count) in counts.into_iter().filter(|(_, count)| *count != 0) {
            change.save(&COUNTS, (kind, status, count))?;
        }
        journal::save(change, &edits.entries)?;
        journal::balances::save(change, edits.tallies)?;
        audit::save(change, deeds, &edits.notes)?;
        distinct(edits.effects).into_iter().for_each(|tool| change.has_effect(Effect::Overlap(tool)));
        outline.into_iter().for_each(|outline| change.set_outline(outline));
        for extra in edits.extras {
            match extra {
                Extra::Row(table, row) => change.save(table, row)?,
                Extra::Statement(statement) => change.execute(statement),
                Extra::File(id, bytes) => change.store(id, bytes),
                Extra::Wake(at) => change.wake_by(at),
            }
        }
        Ok(())
    }
}

fn summary(business: &Business, deeds: &[Deed], entries: &[Entry], warnings: &[String]) -> String {
    let currency = business.currency;
    let some = |all: Vec<String>, total: Cents| {
        let sum = if total > 0 { format!(", {} in all", currency.format(total)) } else { String::new() };
        let more = (all.len() > MOST_TOLD).then(|| format!("and {} more{sum}", all.len() - MOST_TOLD));
        all.into_iter().take(MOST_TOLD).chain(more)
    };
    let told = |entry: &Entry| format!("{}: {}", entry.date, entry.postings_in_words(currency));
    let totals = deeds.iter().filter_map(|deed| deed.after.as_ref()?.get("total_cents")?.as_i64());
    let lines = [format!("In {}:", business.name)]
        .into_iter()
        .chain(some(deeds.iter().map(|deed| deed.told(currency)).collect(), totals.sum()))
        .chain(some(entries.iter().map(told).collect(), entries.iter().map(Entry::debits).sum()))
        .chain(some(warnings.to_vec(), 0));
    lines.map(|line| marked_cut(&line, MOST_UNITS_A_LINE)).collect::<Vec<_>>().join("\n")
}

/// Each record whole, as the change leaves it. A number that Daybook gives is left out, with the descriptions that
/// hold it, since it depends on what is finalized first.
fn terms(mut states: Vec<Option<Fields>>, notes: &[Note], entries: &[Entry]) -> Value {
    let is_ours = |state: &&mut Fields| {
        state.contains_key("customer_id") && state.get("opening") == Some(&false.into())
    };
    states.iter_mut().flatten().filter(is_ours).for_each(|state| drop(state.shift_remove("number")));
    let others = notes.iter().filter_map(Note::deed).map(|deed| json!([deed.before, deed.after]));
    let deeds = states.into_iter().map(|state| json!(state)).chain(others);
    let entries =
        entries.iter().map(|entry| json!([entry.date, entry.contact_id, entry.reverses, entry.line_entries]));
    deeds.chain(entries).collect()
}
