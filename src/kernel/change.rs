//! A change being decided: everything it will write, gathered for one commit.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::about::About;
use super::context::Context;
use super::db::Sql;
use super::error::Result;
use super::history::Event;
use super::ids::{Ids, Random};
use super::oversight::{Effect, Subject};
use super::table::Table;
use super::values::{Currency, Millis};
use crate::sql;

#[derive(Default)]
pub struct ChangeSet {
    rows: Vec<(&'static Table, Vec<String>)>,
    statements: Vec<Sql>,
    pub events: Vec<Event>,
    /// The bytes of new files, by id. They are stored just before the commit.
    pub files: Vec<(String, Vec<u8>)>,
    pub counters: BTreeMap<&'static str, i64>,
    /// When the workspace next has scheduled work.
    pub wake_at: Option<Millis>,
    pub subject: Option<Subject>,
    /// What a person calls the records that the events mention by id.
    pub names: BTreeMap<String, String>,
    pub outline: Option<Outline>,
    effects: Vec<Effect>,
}

/// What a change to the books does, for a dry run and for whoever is asked about it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// With formatted amounts.
    pub summary: String,
    pub warnings: Vec<String>,
    /// The journal entries that it posts.
    pub entries: Vec<Value>,
    pub currency: Option<Currency>,
    /// All that an approval of it covers.
    #[serde(skip)]
    pub terms: Value,
}

impl ChangeSet {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.statements.is_empty() && self.events.is_empty()
    }

    pub fn save(&mut self, table: &'static Table, row: impl Serialize) -> Result<()> {
        let row = serde_json::to_string(&row)?;
        match self.rows.iter_mut().find(|(known, _)| known.name == table.name) {
            Some((_, rows)) => rows.push(row),
            None => self.rows.push((table, vec![row])),
        }
        Ok(())
    }

    /// The saved rows first, then the other statements in the order given.
    pub fn into_statements(self, workspace: &str) -> impl Iterator<Item = Sql> {
        let saves = self.rows.into_iter().flat_map(|(table, rows)| table.save(workspace, &rows));
        saves.chain(self.statements)
    }
}

/// What a tool is given to change with. Nothing is written until the call path commits the set.
pub struct Change<'a> {
    pub context: Context<'a>,
    /// Of the tool that was called. Scheduled work has none.
    pub about: Option<About>,
    /// A tool decides the same either way. This is for what it says, and what it hands out.
    pub is_dry_run: bool,
    pub client_id: Option<&'a str>,
    pub ids: Ids<'a>,
    set: ChangeSet,
}

impl<'a> Change<'a> {
    pub fn new(context: Context<'a>, client_id: Option<&'a str>, random: &'a dyn Random) -> Self {
        Self {
            context,
            about: None,
            is_dry_run: false,
            client_id,
            ids: Ids::new(random, context.now),
            set: ChangeSet::default(),
        }
    }

    /// Inserts or replaces a row: a tuple of the table's columns.
    pub fn save(&mut self, table: &'static Table, row: impl Serialize) -> Result<()> {
        self.set.save(table, row)
    }

    pub fn execute(&mut self, statement: Sql) {
        self.set.statements.push(statement);
    }

    pub fn store(&mut self, id: String, bytes: Vec<u8>) {
        self.set.files.push((id, bytes));
    }

    pub fn record(&mut self, event: Event) {
        self.set.events.push(event);
    }

    /// The next number of a counter that never repeats and has no gaps.
    pub fn next_number(&mut self, counter: &'static str) -> Result<i64> {
        let last = match self.set.counters.get(counter) {
            Some(last) => *last,
            None => self.context.source.counter(counter)?,
        };
        self.set.counters.insert(counter, last + 1);
        Ok(last + 1)
    }

    pub fn set_counter(&mut self, counter: &'static str, value: i64) {
        self.set.counters.insert(counter, value);
    }

    /// Asks for the workspace's upkeep to run no later than `at`.
    pub fn wake_by(&mut self, at: Millis) {
        self.set.wake_at = Some(self.set.wake_at.map_or(at, |known| known.min(at)));
    }

    /// Names something that the call does, for policies. A tool that names no use is one use of itself.
    /// Call it before anything that can refuse, since a policy comes before the tool's own rules.
    pub fn has_effect(&mut self, effect: Effect) {
        self.set.effects.push(effect);
    }

    pub fn effects(&self) -> &[Effect] {
        &self.set.effects
    }

    pub fn events(&self) -> &[Event] {
        &self.set.events
    }

    /// For a preview, which only a caller with policies can need.
    pub fn name(&mut self, records: impl Iterator<Item = (String, String)>) {
        if !self.caller.policies.is_empty() {
            self.set.names.extend(records);
        }
    }

    pub fn outline(&self) -> Option<&Outline> {
        self.set.outline.as_ref()
    }

    pub fn set_outline(&mut self, outline: Outline) {
        self.set.outline = Some(outline);
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.set.subject.as_ref()
    }

    pub fn is_about(&mut self, subject: Subject) {
        self.set.subject = Some(subject);
    }

    /// Creates a workspace, with the rows that `fill` gives it. No other commit can know of it yet.
    pub fn found_workspace(&mut self, id: &str, fill: impl FnOnce(&mut Change) -> Result<()>) -> Result<()> {
        let context = Context { workspace: id, ..self.context };
        let mut own = Change { about: self.about, ..Change::new(context, None, self.ids.random()) };
        fill(&mut own)?;
        let mut set = own.take();
        self.set.outline = set.outline.take();
        self.execute(sql!(
            "INSERT INTO workspaces (id, version, counters) VALUES (?, ?, ?)",
            id,
            self.ids.next(),
            serde_json::to_string(&set.counters)?
        ));
        self.set.statements.extend(set.into_statements(id));
        Ok(())
    }

    /// All that has been gathered, leaving the change empty.
    pub fn take(&mut self) -> ChangeSet {
        std::mem::take(&mut self.set)
    }
}

impl<'a> Deref for Change<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}
