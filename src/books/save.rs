//! Turns what a change did to the books into rows, an audit trail and an outline.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::audit::{self, Deed};
use super::business::Business;
use super::draft::{Edits, Loaded, Note, Version};
use super::journal::{self, Entry, Source};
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
        "open_until",
        "moves",
        "search",
        "links",
        "doc",
    ],
)
.fixed(&["kind"]);
const COUNTS: Table = Table::new("record_counts", &["kind", "status"], &[]).sums(&["count"]);

/// Of records, and of entries, in a question that is put to a person.
const MOST_TOLD: usize = 6;

pub struct Finished {
    /// With only the last version of each record.
    edits: Edits,
    counts: BTreeMap<(Kind, String), i64>,
    deeds: Vec<Deed>,
    outline: Outline,
}

impl Finished {
    pub(super) fn of(
        mut edits: Edits,
        loaded: &HashMap<String, Loaded>,
        business: &Business,
        chart: &Chart,
    ) -> Result<Self> {
        let last: IndexMap<_, _> =
            edits.versions.drain(..).map(|version| (version.id.clone(), version)).collect();
        let (mut counts, mut deeds) = (BTreeMap::new(), Vec::new());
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
                deeds.push(deed(&version, docs)?);
            }
            edits.versions.push(version);
        }
        *counts.entry((Kind::JournalEntry, String::new())).or_default() += edits.entries.len() as i64;
        let shown: Vec<_> = edits.entries.iter().map(|entry| entry.clone().labelled(chart)).collect();
        // Any other entry is told of by the record that it was posted for.
        for entry in
            shown.iter().filter(|entry| matches!(entry.source, Source::Manual | Source::OpeningBalance))
        {
            let (id, label) = (entry.id.clone(), entry.label(business.currency));
            deeds.push(Deed {
                kind: Kind::JournalEntry,
                id,
                label,
                before: None,
                after: Some(history::fields(entry)?),
            });
        }
        deeds.extend(edits.notes.iter().filter_map(|note| match note {
            Note::Changed(deed) => Some(deed.clone()),
            Note::Reason(_) | Note::Override => None,
        }));
        let outline = Outline {
            summary: summary(business, &deeds, &shown, &edits.warnings),
            warnings: std::mem::take(&mut edits.warnings),
            entries: shown.iter().map(|entry| json!(entry)).collect(),
            currency: Some(business.currency),
            terms: terms(&deeds, &edits.entries),
        };
        Ok(Self { edits, counts, deeds, outline })
    }

    pub fn save(self, change: &mut Change) -> Result<()> {
        let Self { edits, counts, deeds, outline } = self;
        for Version { kind, id, kept, .. } in edits.versions {
            let Some((columns, doc)) = kept else {
                change.execute(sql!("DELETE").then(super::record::with_id(change.workspace, &id)));
                continue;
            };
            let Columns {
                status,
                sort,
                key,
                contact_id,
                parent_id,
                amount,
                due,
                open_until,
                moves,
                search,
                links,
            } = columns;
            let row = (
                id, kind, status, sort, key, contact_id, parent_id, amount, due, open_until, moves, search,
                links, doc,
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
        change.set_outline(outline);
        Ok(())
    }
}

fn deed(version: &Version, docs: [Option<&str>; 2]) -> Result<Deed> {
    let [before, after] = docs.map(|doc| doc.map(serde_json::from_str::<Fields>).transpose());
    let (before, after) = match (before?, after?) {
        (Some(before), Some(after)) => history::difference(&before, &after).unzip(),
        whole => whole,
    };
    Ok(Deed { kind: version.kind, id: version.id.clone(), label: version.label.clone(), before, after })
}

fn summary(business: &Business, deeds: &[Deed], entries: &[Entry], warnings: &[String]) -> String {
    fn some(all: Vec<String>) -> impl Iterator<Item = String> {
        let more =
            all.len().checked_sub(MOST_TOLD).filter(|more| *more > 0).map(|more| format!("and {more} more"));
        all.into_iter().take(MOST_TOLD).chain(more)
    }
    let told = |entry: &Entry| format!("{}: {}", entry.date, entry.postings_in_words(business.currency));
    let lines = [format!("In {}:", business.name)]
        .into_iter()
        .chain(some(deeds.iter().map(Deed::told).collect()))
        .chain(some(entries.iter().map(told).collect()))
        .chain(some(warnings.to_vec()));
    lines.map(|line| cut(&line, 600)).collect::<Vec<_>>().join("\n")
}

/// A document's number is left out, with the descriptions that hold it: it depends on what is finalized first.
fn terms(deeds: &[Deed], entries: &[Entry]) -> Value {
    let unnumbered = |fields: &Option<Fields>| -> Fields {
        fields
            .iter()
            .flatten()
            .filter(|(name, _)| *name != "number")
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    };
    let deeds = deeds.iter().map(|deed| json!([deed.id, unnumbered(&deed.before), unnumbered(&deed.after)]));
    let entries =
        entries.iter().map(|entry| json!([entry.date, entry.contact_id, entry.reverses, entry.line_entries]));
    deeds.chain(entries).collect()
}
