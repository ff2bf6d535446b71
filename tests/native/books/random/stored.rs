//! The rows of the one business, read straight from the database.

use std::collections::{HashMap, HashSet};

use crate::books::shop::*;
use crate::support::*;

pub const FORMS: [&str; 4] = ["invoice", "bill", "credit_memo", "vendor_credit"];

#[derive(Default)]
pub struct Stored {
    records: HashMap<String, Vec<Value>>,
    /// In the order that they were posted.
    pub entries: Vec<Value>,
    /// Each allocation that a line has ever had, by its entry, and whether tax was recoverable then.
    allocations: HashMap<String, (Value, bool)>,
    /// The lines that have ever been split into money going both ways.
    pub mixed: HashSet<String>,
    pub imports_with_held_rows: Vec<Value>,
    /// Each one's id, amount and account.
    pub statement_rows: Vec<Value>,
}

impl Stored {
    pub fn refresh(&mut self, world: &World) {
        self.records.clear();
        for mut row in
            world.db.json("SELECT '[\"' || kind || '\",' || doc || ']' FROM records ORDER BY rowid")
        {
            self.records.entry(text(&row[0]).into()).or_default().push(row[1].take());
        }
        self.imports_with_held_rows =
            world.db.json("SELECT DISTINCT json_quote(job_id) FROM import_rows WHERE outcome = 'held'");
        self.statement_rows = world.db.json(
            "SELECT json_array(reconciliation_id || ':' || position, stated.amount, parent_id)
             FROM statement_rows stated JOIN records ON id = reconciliation_id WHERE status = 'in_progress'",
        );
        let newer = format!("SELECT doc FROM entries ORDER BY rowid LIMIT -1 OFFSET {}", self.entries.len());
        self.entries.extend(world.db.json(&newer));
        let is_recoverable = self.business()["tax_recoverable"] == true;
        for line in self.records.get("transaction").into_iter().flatten() {
            let opposes = |part: &Value| cents(part).signum() == -cents(&line["amount_cents"]).signum();
            for it in list(&line["allocations"]) {
                self.allocations.entry(text(&it["entry_id"]).into()).or_insert((it.clone(), is_recoverable));
                if opposes(&it["amount_cents"]) || opposes(&line["uncategorized_cents"]) {
                    self.mixed.insert(text(&line["id"]).into());
                }
            }
        }
    }

    pub fn all(&self, kind: &str) -> &[Value] {
        self.records.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn business(&self) -> &Value {
        &self.all("business")[0]
    }

    /// Empty if nothing is closed.
    pub fn closed_through(&self) -> &str {
        self.business()["closed_through"].as_str().unwrap_or_default()
    }

    pub fn ledger(&self, id: &Value) -> &Value {
        self.all("ledger").iter().find(|ledger| ledger["id"] == *id).unwrap()
    }

    pub fn posted(&self) -> impl Iterator<Item = &Value> {
        FORMS.iter().flat_map(|form| self.all(form)).filter(|it| it["posted_on"].is_string())
    }

    /// The allocation that an entry posts or reverses: itself, 1 or -1, and whether tax was recoverable.
    pub fn allocation_of(&self, entry: &Value) -> Option<(&Value, i64, bool)> {
        let (id, sign) = entry["reverses"].as_str().map_or((text(&entry["id"]), 1), |id| (id, -1));
        self.allocations.get(id).map(|(allocation, is_recoverable)| (allocation, sign, *is_recoverable))
    }

    /// Each entry through the day, with the ledger and the amount of each of its postings.
    pub fn postings<'a>(&'a self, through: &'a str) -> impl Iterator<Item = (&'a Value, &'a Value, i64)> {
        let ledgers: HashMap<_, _> = self.all("ledger").iter().map(|it| (text(&it["id"]), it)).collect();
        let entries = self.entries.iter().filter(move |entry| text(&entry["date"]) <= through);
        let postings =
            entries.flat_map(|entry| list(&entry["line_entries"]).iter().map(move |it| (entry, it)));
        postings.map(move |(entry, it)| (entry, ledgers[text(&it["ledger_id"])], signed(it)))
    }
}

pub fn is_sale(form: &str) -> bool {
    matches!(form, "invoice" | "credit_memo")
}

pub fn contact_field(form: &str) -> &'static str {
    if is_sale(form) { "customer_id" } else { "vendor_id" }
}

/// 1 if money that comes in settles it.
pub fn direction(form: &Value) -> i64 {
    if form == "invoice" || form == "vendor_credit" { 1 } else { -1 }
}
