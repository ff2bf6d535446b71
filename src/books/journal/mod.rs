//! The journal. Entries are only ever added: a mistake is undone by a linked reversal.

pub mod balances;
pub mod general_ledger;
pub mod manual;
mod opening;
pub mod read;
pub mod verify;

use super::chart::FlowClass;
use super::prelude::*;
use balances::{DISPOSED, Tally};

pub const TOOLS: &[Tool] = &[
    read::<read::ListEntries>(About::reads(Category::Ledger, "list_journal_entries", "Journal entries with their debits and credits, newest first.")),
    read::<read::GetEntry>(About::reads(Category::Ledger, "get_journal_entry", "One journal entry, with what it was posted for and any reversal.")),
    read::<general_ledger::GeneralLedger>(About::reads(Category::Ledger, "get_general_ledger", "The postings of one ledger, or of all, with a running balance. Shows what is behind a figure in a statement.")),
    read::<verify::Verify>(About::reads(Category::Ledger, "verify_books", "Checks the integrity of the whole books: entries balance, and receivables, payables and bank accounts agree with their records.")),
    write::<manual::Create>(About::writes(Category::Ledger, "create_journal_entry", "Posts a manual entry, such as an accrual or depreciation. Debits must equal credits. It cannot touch receivables or payables.").additive()),
    write::<manual::Reverse>(About::writes(Category::Ledger, "reverse_journal_entry", "Undoes a manual entry by posting its opposite.").destructive()),
    write::<opening::SetOpening>(About::writes(Category::Ledger, "set_opening_balances", "Brings in the trial balance of earlier books, this year's revenue and expenses included, when migrating. Enter unpaid invoices and bills with opening=true. Repeating it replaces it.")),
];

const ENTRIES: Table =
    Table::new("entries", &["id"], &[]).fixed(&["date", "source", "reverses", "search", "tallies", "doc"]);
const POSTINGS: Table = Table::new("postings", &["ledger_id", "date", "entry_id", "position"], &[])
    .fixed(&["amount", "contact_id"]);

/// The counter of all debits ever, which bounds every sum to what JSON and D1 hold exactly.
const DEBITS: &str = "debits";
const MOST_DEBITS: i64 = (1 << 53) - 1;

/// SQL for an `Entry`, from a row of `entries`.
pub const DOC: &str = "json_set(entries.doc, '$.reversed_by', (SELECT later.id FROM entries later \
                       WHERE later.workspace_id = entries.workspace_id AND later.reverses = entries.id))";

named_enum! {
    /// A reversal has the source of what it reverses.
    pub enum Source {
        Manual = "manual", OpeningBalance = "opening_balance", Transaction = "transaction",
        Categorization = "categorization", Payment = "payment", Invoice = "invoice", Bill = "bill",
        CreditMemo = "credit_memo", VendorCredit = "vendor_credit", WriteOff = "write_off",
    }
}

impl Source {
    fn counts_in_cash_basis(self) -> bool {
        !matches!(self, Self::Invoice | Self::Bill | Self::CreditMemo | Self::VendorCredit | Self::WriteOff)
    }
}

named_enum! {
    pub enum Side { Debit = "debit", Credit = "credit" }
}

impl Side {
    pub fn sign(self) -> i64 {
        if self == Self::Debit { 1 } else { -1 }
    }
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Posting {
    pub ledger_id: String,
    /// These two are looked up whenever it is shown.
    pub code: Option<String>,
    pub name: Option<String>,
    pub debit_credit: Side,
    pub amount_cents: Cents,
}

impl Posting {
    /// With debits positive.
    pub fn signed(&self) -> Cents {
        self.amount_cents * self.debit_credit.sign()
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub id: String,
    pub date: Day,
    pub description: String,
    pub source: Source,
    /// The record that it was posted for.
    pub source_id: Option<String>,
    pub contact_id: Option<String>,
    pub reverses: Option<String>,
    pub reversed_by: Option<String>,
    pub line_entries: Vec<Posting>,
    /// The bank lines that a manual entry made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transaction_ids: Vec<String>,
    pub created_at: String,
    #[serde(skip)]
    tallies: Amounts,
}

/// By ledger id or other key of `balances`, with debits positive.
pub type Amounts = Vec<(String, Cents)>;

/// One amount for each key, in the order that they first come.
pub fn merged(amounts: impl IntoIterator<Item = (String, Cents)>) -> Amounts {
    let mut sums = indexmap::IndexMap::<_, Cents>::new();
    amounts.into_iter().for_each(|(key, amount)| *sums.entry(key).or_default() += amount);
    sums.into_iter().filter(|(_, amount)| *amount != 0).collect()
}

impl Entry {
    pub fn about(self, source_id: &str, contact_id: Option<&str>) -> Self {
        Self { source_id: Some(source_id.into()), contact_id: contact_id.map(Into::into), ..self }
    }

    pub fn tallying(self, tallies: Amounts) -> Self {
        Self { tallies, ..self }
    }

    pub fn debits(&self) -> Cents {
        self.line_entries.iter().map(|posting| posting.signed().max(0)).sum()
    }

    pub fn labelled(mut self, chart: &Chart) -> Self {
        for posting in &mut self.line_entries {
            let ledger = chart.with_id(&posting.ledger_id).ok();
            (posting.code, posting.name) = ledger.map(|it| (it.code.clone(), it.name.clone())).unzip();
        }
        self
    }

    pub fn label(&self, currency: Currency) -> String {
        format!("Entry of {}: {}, {}", self.date, self.description, currency.format(self.debits()))
    }

    pub fn postings_in_words(&self, currency: Currency) -> String {
        let told = |it: &Posting| {
            let side = if it.debit_credit == Side::Debit { "Dr" } else { "Cr" };
            format!(
                "{side} {} {}",
                it.name.as_ref().unwrap_or(&it.ledger_id),
                currency.format(it.amount_cents)
            )
        };
        self.line_entries.iter().map(told).collect::<Vec<_>>().join(", ")
    }
}

impl Books<'_> {
    /// One to be posted. Amounts of zero are left out.
    pub fn entry(&self, source: Source, date: Day, description: String, amounts: Amounts) -> Entry {
        let posting = |(ledger_id, amount): (String, Cents)| {
            let debit_credit = if amount > 0 { Side::Debit } else { Side::Credit };
            Posting { ledger_id, code: None, name: None, debit_credit, amount_cents: amount.abs() }
        };
        let mut line_entries: Vec<_> =
            amounts.into_iter().filter(|(_, amount)| *amount != 0).map(posting).collect();
        line_entries.sort_by_key(|posting| posting.debit_credit == Side::Credit);
        let (source_id, contact_id, reverses, reversed_by, transaction_ids, tallies) = Default::default();
        let (id, created_at) = (self.new_id(), self.timestamp());
        Entry {
            id,
            date,
            description,
            source,
            source_id,
            contact_id,
            reverses,
            reversed_by,
            line_entries,
            transaction_ids,
            created_at,
            tallies,
        }
    }

    /// Every entry comes through here. Gives its id.
    pub fn post(&mut self, entry: Entry) -> Result<String> {
        self.check_open(entry.date)?;
        let mut ledgers = Vec::new();
        for posting in &entry.line_entries {
            super::money::bounded(posting.amount_cents.into())?;
            ledgers.push((self.chart.with_id(&posting.ledger_id)?, posting.signed()));
        }
        if ledgers.len() < 2 || ledgers.iter().map(|(_, amount)| amount).sum::<Cents>() != 0 {
            return Err(Error::internal("an entry does not balance"));
        }
        let is_opening = ledgers.iter().any(|(ledger, _)| ledger.is(&[Purpose::Opening]));
        // Depreciation that leaves the books along with its asset is part of the disposal.
        let is_disposal = ledgers
            .iter()
            .any(|(it, _)| it.class == LedgerType::Asset && it.cash_flow_class == FlowClass::Investing);
        let disposed = ledgers.iter().filter(|(it, _)| is_disposal && it.is(&[Purpose::Depreciated]));
        let amounts = (ledgers.iter().map(|(ledger, amount)| (ledger.id.clone(), *amount)))
            .chain(disposed.map(|(_, amount)| (DISPOSED.to_owned(), *amount)))
            .chain(entry.tallies.iter().cloned());
        self.edits.tallies.extend(amounts.map(|(key, accrual)| Tally {
            date: entry.date,
            key,
            accrual,
            opening: if is_opening { accrual } else { 0 },
            cash: if entry.source.counts_in_cash_basis() { accrual } else { 0 },
        }));
        let id = entry.id.clone();
        self.edits.entries.push(entry);
        Ok(id)
    }

    pub fn posted(&self, id: &str) -> Result<Entry> {
        if let Some(entry) = self.edits.entries.iter().find(|entry| entry.id == id) {
            return Ok(entry.clone());
        }
        let (entry, tallies): (Entry, _) = self.get(Kind::JournalEntry, id)?;
        Ok(entry.tallying(tallies))
    }

    /// Posts an entry's opposite, on the day given or else on the entry's own if that is later.
    pub fn reverse(&mut self, id: &str, date: Day) -> Result<String> {
        let original = self.posted(id)?;
        let opposite = original.line_entries.iter().map(|it| (it.ledger_id.clone(), -it.signed())).collect();
        let description = format!("Reversal: {}", original.description);
        self.post(Entry {
            source_id: original.source_id,
            contact_id: original.contact_id,
            reverses: Some(original.id),
            tallies: original.tallies.into_iter().map(|(key, amount)| (key, -amount)).collect(),
            ..self.entry(original.source, date.max(original.date), description, opposite)
        })
    }
}

pub fn has_postings(cx: Context) -> Result<bool> {
    Ok(cx.source.counter(DEBITS)? > 0)
}

pub(super) fn save(change: &mut Change, entries: &[Entry]) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let debits = entries.iter().map(Entry::debits).fold(change.source.counter(DEBITS)?, i64::saturating_add);
    if debits > MOST_DEBITS {
        return Err(Reason::ValidationError
            .error("These books have reached the most that can ever be posted, 2^53 minor units."));
    }
    change.set_counter(DEBITS, debits);
    for entry in entries {
        let Entry { id, date, source, reverses, description, tallies, contact_id, .. } = entry;
        change.save(&ENTRIES, (id, date, source, reverses, fold(description), tallies, entry))?;
        for (position, posting) in entry.line_entries.iter().enumerate() {
            change.save(&POSTINGS, (&posting.ledger_id, date, id, position, posting.signed(), contact_id))?;
        }
    }
    Ok(())
}
