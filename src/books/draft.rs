//! The part of a business's books that one change works on.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::audit::Deed;
use super::business::Business;
use super::journal::balances::Tally;
use super::journal::{self, Entry};
use super::prelude::*;
use super::save::Finished;
use crate::kernel::ids::Ids;
use crate::kernel::input::Spelling;

/// A record or an entry as it was loaded. It is parsed only if it is used.
#[derive(Deserialize)]
pub(super) struct Loaded {
    pub kind: Kind,
    id: String,
    pub status: String,
    key: Option<String>,
    pub doc: Box<RawValue>,
}

/// A new state of a record.
pub(super) struct Version {
    pub kind: Kind,
    pub id: String,
    pub label: String,
    /// `None` once it is deleted.
    pub kept: Option<(Columns, Box<RawValue>)>,
    /// Whether it is only bookkeeping of ours, which nobody audits or approves.
    pub is_quiet: bool,
}

/// Each list only grows, so that a failed row of a bulk call is undone by cutting them back.
#[derive(Default)]
pub(super) struct Edits {
    pub versions: Vec<Version>,
    pub entries: Vec<Entry>,
    pub tallies: Vec<Tally>,
    /// The tools whose work the change does.
    pub effects: Vec<&'static str>,
    pub warnings: Vec<String>,
    /// What the audit trail is to say beside the changed fields.
    pub notes: Vec<Note>,
    pub extras: Vec<Extra>,
}

/// What a change saves apart from records and entries.
pub(super) enum Extra {
    Row(&'static Table, Box<RawValue>),
    Statement(Sql),
    File(String, Vec<u8>),
    Wake(Millis),
}

pub enum Note {
    Reason(String),
    /// A check was overruled.
    Override,
    /// Something that is no record.
    Changed(Deed),
}

impl Note {
    pub fn deed(&self) -> Option<&Deed> {
        if let Self::Changed(deed) = self { Some(deed) } else { None }
    }
}

pub struct Books<'a> {
    pub is_dry_run: bool,
    /// Set for a job's step, which nobody is asked about.
    pub(super) is_unattended: bool,
    /// The called tool's.
    pub(super) tool: &'static str,
    pub cx: Context<'a>,
    ids: &'a Ids<'a>,
    /// The called tool's.
    pub spelling: Spelling,
    pub business: Business,
    pub chart: Chart,
    loaded: HashMap<String, Loaded>,
    pub(super) edits: Edits,
}

impl<'a> Books<'a> {
    /// One round trip, which also runs `more`.
    pub async fn load<Q: Queries>(
        change: &'a Change<'_>,
        named: Named,
        more: Q,
    ) -> Result<(Self, Q::Output)> {
        let workspace = change.workspace;
        let rows = named.with_neighbours(workspace).then(sql!(
            format!(
                "SELECT '[\"' || kind || '\",\"' || records.id || '\",\"' || status || '\",' || json_quote(key) || ',' || doc || ']'
                 FROM wanted CROSS JOIN records ON workspace_id = ? AND records.id = wanted.id
                 UNION ALL
                 SELECT '[\"journal_entry\",\"' || entries.id || '\",\"\",null,[' || {} || ',' || tallies || ']]'
                 FROM wanted CROSS JOIN entries ON workspace_id = ? AND entries.id = wanted.id",
                journal::DOC
            ),
            workspace,
            workspace
        ));
        let (rows, more) = change.load((rows.all::<Loaded>(), more)).await?;
        let loaded: HashMap<_, _> = rows.into_iter().map(|row| (row.id.clone(), row)).collect();
        let parse = |row: &Loaded| serde_json::from_str(row.doc.get());
        let ledgers = loaded
            .values()
            .filter(|row| row.kind == Kind::Ledger)
            .map(parse)
            .collect::<Result<Vec<Ledger>, _>>()?;
        let business = loaded.get(workspace).ok_or_else(|| Error::internal("the business has no record"))?;
        let books = Self::new(change, serde_json::from_str(business.doc.get())?);
        Ok((Self { chart: Chart::from(ledgers), loaded, ..books }, more))
    }

    /// With nothing in them yet.
    pub fn new(change: &'a Change<'_>, business: Business) -> Self {
        let (chart, loaded, edits) = Default::default();
        let spelling = change.about.map(|about| about.spelling).unwrap_or_default();
        Self {
            is_dry_run: change.is_dry_run,
            is_unattended: false,
            tool: change.about.map_or("", |about| about.name),
            cx: change.context,
            ids: &change.ids,
            spelling,
            business,
            chart,
            loaded,
            edits,
        }
    }

    pub fn finish(self) -> Result<Finished> {
        Finished::of(self.edits, &self.loaded, &self.business, &self.chart, self.is_unattended)
    }

    pub fn new_id(&self) -> String {
        self.ids.next()
    }

    pub fn today(&self) -> Day {
        self.business.timezone.day_at(self.cx.now)
    }

    pub fn timestamp(&self) -> String {
        iso(self.cx.now)
    }

    pub fn money(&self, amount: Cents) -> String {
        self.business.currency.format(amount)
    }

    /// As it stands in this change.
    fn current(&self, id: &str) -> Option<(Kind, &RawValue)> {
        match self.edits.versions.iter().rev().find(|version| version.id == id) {
            Some(version) => version.kept.as_ref().map(|(_, doc)| (version.kind, &**doc)),
            None => self.loaded.get(id).map(|row| (row.kind, &*row.doc)),
        }
    }

    pub fn kind_of(&self, id: &str) -> Option<Kind> {
        self.current(id).map(|(kind, _)| kind)
    }

    pub fn get<T: serde::de::DeserializeOwned>(&self, kind: Kind, id: &str) -> Result<T> {
        match self.current(id) {
            Some((found, doc)) if found == kind => Ok(serde_json::from_str(doc.get())?),
            Some((other, _)) => {
                Err(kind.missing(id, None).fix(format!("That is the id of a {}.", other.words())))
            }
            None => Err(kind.missing(id, self.ids_keyed(kind, id))),
        }
    }

    /// One of whichever of these kinds it is.
    pub fn get_any<T: Record>(&self, kinds: &[Kind], id: &str) -> Result<T> {
        let kind = self.kind_of(id).filter(|kind| kinds.contains(kind)).or(kinds.first().copied());
        self.get(kind.unwrap_or(Kind::Business), id)
    }

    fn ids_where(&self, is_wanted: impl Fn(Kind, Option<&String>) -> bool) -> Vec<String> {
        let loaded =
            self.loaded.values().filter(|row| is_wanted(row.kind, row.key.as_ref())).map(|row| &row.id);
        let is_new = |it: &&Version| {
            it.kept.as_ref().is_some_and(|(columns, _)| is_wanted(it.kind, columns.key.as_ref()))
        };
        let mut ids: Vec<_> =
            loaded.chain(self.edits.versions.iter().filter(is_new).map(|it| &it.id)).cloned().collect();
        ids.sort();
        ids.dedup();
        ids
    }

    fn ids_keyed(&self, kind: Kind, key: &str) -> Vec<String> {
        let key = fold(key);
        self.ids_where(|found, known| found == kind && known == Some(&key))
    }

    /// The kind, the folded name or number and the id of each record that was loaded with one.
    pub fn keyed(&self) -> impl Iterator<Item = (Kind, &str, &str)> {
        self.loaded.values().filter_map(|row| Some((row.kind, row.key.as_deref()?, row.id.as_str())))
    }

    /// Those that have, or had when they were loaded, this name or number.
    pub fn namesakes<T: Record>(&self, kind: Kind, key: &str) -> Result<Vec<T>> {
        self.ids_keyed(kind, key).iter().map(|id| self.get(kind, id)).collect()
    }

    /// Those of these kinds that have been loaded, oldest first.
    pub fn at_hand<T: Record>(&self, kinds: &[Kind]) -> Result<Vec<T>> {
        self.ids_where(|kind, _| kinds.contains(&kind)).iter().map(|id| self.get_any(kinds, id)).collect()
    }

    pub fn put(&mut self, record: &impl Record) -> Result<()> {
        let kept = Some((record.columns(), serde_json::value::to_raw_value(record)?));
        self.add_version(record, kept);
        Ok(())
    }

    pub fn delete(&mut self, record: &impl Record) {
        self.add_version(record, None);
    }

    fn add_version(&mut self, record: &impl Record, kept: Option<(Columns, Box<RawValue>)>) {
        let (kind, id, label) = (record.kind(), record.id().into(), record.label(self.business.currency));
        self.edits.versions.push(Version { kind, id, label, kept, is_quiet: false });
    }

    pub fn put_business(&mut self) -> Result<()> {
        self.put(&self.business.clone())
    }

    /// Says more of the record that was just put, in the audit trail and in any confirmation.
    pub fn add_to_label(&mut self, words: &str) {
        self.edits.versions.last_mut().into_iter().for_each(|version| version.label += words);
    }

    /// Marks the record that was just put as bookkeeping of ours.
    pub fn quietly(&mut self) {
        self.edits.versions.last_mut().into_iter().for_each(|version| version.is_quiet = true);
    }

    /// Saves a row of a table other than `records`: a tuple of its columns.
    pub fn save_row(&mut self, table: &'static Table, row: impl Serialize) -> Result<()> {
        self.edits.extras.push(Extra::Row(table, serde_json::value::to_raw_value(&row)?));
        Ok(())
    }

    /// It runs after all rows are saved.
    pub fn execute(&mut self, statement: Sql) {
        self.edits.extras.push(Extra::Statement(statement));
    }

    /// Names a tool whose work the change does, so that the policies on that tool bind it.
    pub fn does_work_of(&mut self, tool: &'static str) {
        self.edits.effects.push(tool);
    }

    pub fn warn(&mut self, warning: String) {
        self.edits.warnings.push(warning);
    }

    pub fn note(&mut self, note: Note) {
        self.edits.notes.push(note);
    }

    /// Audits something that changes no record's fields.
    pub fn note_deed(&mut self, kind: Kind, id: &str, label: String) {
        self.note(Note::Changed(Deed { kind, id: id.into(), label, before: None, after: None }));
    }

    pub fn note_reason(&mut self, reason: Option<Description>) {
        self.edits.notes.extend(reason.map(|reason| Note::Reason(reason.0)));
    }

    /// Refuses a likely duplicate, unless the caller has said that it is none.
    pub fn allow_duplicate(&mut self, allowed: Option<bool>, refusal: Error) -> Result<()> {
        if allowed != Some(true) {
            return Err(refusal);
        }
        self.note(Note::Override);
        Ok(())
    }

    /// Leaves no trace if it fails. It must not change the chart.
    pub fn attempt<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.kept_if(Result::is_ok, edit)
    }

    /// Leaves no trace at all.
    pub fn rehearse<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        self.kept_if(|_| false, edit)
    }

    fn kept_if<T>(&mut self, is_kept: impl FnOnce(&T) -> bool, edit: impl FnOnce(&mut Self) -> T) -> T {
        let Edits { versions, entries, tallies, effects, warnings, notes, extras } = &self.edits;
        let lengths = (
            versions.len(),
            entries.len(),
            tallies.len(),
            effects.len(),
            warnings.len(),
            notes.len(),
            extras.len(),
        );
        let business = self.business.clone();
        let outcome = edit(self);
        if !is_kept(&outcome) {
            let Edits { versions, entries, tallies, effects, warnings, notes, extras } = &mut self.edits;
            versions.truncate(lengths.0);
            entries.truncate(lengths.1);
            tallies.truncate(lengths.2);
            effects.truncate(lengths.3);
            warnings.truncate(lengths.4);
            notes.truncate(lengths.5);
            extras.truncate(lengths.6);
            self.business = business;
        }
        outcome
    }
}

/// Sets a field if a value was given, and says whether one was.
pub fn set<T>(field: &mut T, given: Option<impl Into<T>>) -> bool {
    given.map(|value| *field = value.into()).is_some()
}

/// The same, for a field that null clears.
pub fn patch<T>(field: &mut Option<T>, given: Patch<impl Into<T>>) -> bool {
    given.map(|value| *field = value.get()).is_some()
}

/// Refuses an update in which no field was given.
pub fn require_any(given: &[bool]) -> Result<()> {
    let nothing = || Reason::MissingRequiredField.error("The update gives no field to change.");
    given.contains(&true).then_some(()).ok_or_else(nothing)
}
