//! A bank line. It posts on arrival, against a holding ledger, and that cash leg never changes. Each allocation is
//! a further entry that moves a part of it out of the holding ledger.

use crate::books::files::FileRef;
use crate::books::journal::{Amounts, Entry, Source, merged};
use crate::books::money::Rate;
use crate::books::prelude::*;
use crate::books::record::searchable;

const MOST_ALLOCATIONS: usize = 300;

named_enum! {
    pub enum LineStatus { Uncategorized = "uncategorized", Categorized = "categorized", Linked = "linked", Void = "void" }
}

named_enum! {
    pub enum Use { Category = "category", Payment = "payment", Overpayment = "overpayment", JournalEntry = "journal_entry" }
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Allocation {
    #[serde(rename = "type")]
    pub used_as: Use,
    /// Signed as the line is.
    pub amount_cents: Cents,
    pub date: Day,
    pub entry_id: String,
    pub ledger_id: Option<String>,
    /// The other account, if a transfer named one.
    pub transfer_ledger_id: Option<String>,
    pub tax_rate: Option<Rate>,
    pub tax_cents: Option<Cents>,
    pub document_id: Option<String>,
    pub payment_id: Option<String>,
    pub fee_cents: Option<Cents>,
    /// The bank rule or the counterparty default that chose it.
    pub rule_id: Option<String>,
}

impl Allocation {
    /// Its entry is filled in when it is posted.
    pub fn new(used_as: Use, amount_cents: Cents, date: Day) -> Self {
        let (
            entry_id,
            ledger_id,
            transfer_ledger_id,
            tax_rate,
            tax_cents,
            document_id,
            payment_id,
            fee_cents,
            rule_id,
        ) = Default::default();
        Self {
            used_as,
            amount_cents,
            date,
            entry_id,
            ledger_id,
            transfer_ledger_id,
            tax_rate,
            tax_cents,
            document_id,
            payment_id,
            fee_cents,
            rule_id,
        }
    }

    pub fn is_category(&self) -> bool {
        self.used_as == Use::Category
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Transaction")]
pub struct Line {
    pub id: String,
    /// The bank account or card.
    pub ledger_id: String,
    pub date: Day,
    pub amount_cents: Cents,
    pub description: String,
    pub merchant: String,
    pub status: LineStatus,
    pub uncategorized_cents: Cents,
    pub allocations: Vec<Allocation>,
    pub counterparty: Option<String>,
    pub notes: Option<String>,
    pub tags: Vec<String>,
    pub reviewed: bool,
    pub reconciled: bool,
    /// The completed reconciliation that has frozen its tick.
    pub reconciliation_id: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receipts: Vec<FileRef>,
    /// Why it needs no receipt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt_exemption: Option<String>,
    /// The import that added it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_id: Option<String>,
    pub entry_id: String,
    /// The last day on which a category or a link of an earlier day was undone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reclassified_on: Option<Day>,
    pub voided_on: Option<Day>,
    pub created_at: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct BriefLine {
    pub id: String,
    pub ledger_id: String,
    pub date: Day,
    pub amount_cents: Cents,
    pub description: String,
    pub status: LineStatus,
}

/// A description in capitals, without digits or punctuation.
pub fn merchant_key(description: &str) -> String {
    let letters = description
        .to_uppercase()
        .replace(['\'', '’', '.'], "")
        .replace(|letter: char| !letter.is_alphabetic(), " ");
    letters.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Line {
    pub fn new(books: &Books, ledger_id: &str, date: Day, amount_cents: Cents, description: String) -> Self {
        Self {
            id: books.new_id(),
            ledger_id: ledger_id.into(),
            date,
            amount_cents,
            merchant: merchant_key(&description),
            description,
            status: LineStatus::Uncategorized,
            uncategorized_cents: amount_cents,
            allocations: Vec::new(),
            counterparty: None,
            notes: None,
            tags: Vec::new(),
            reviewed: false,
            reconciled: false,
            reconciliation_id: None,
            receipts: Vec::new(),
            receipt_exemption: None,
            job_id: None,
            entry_id: String::new(),
            reclassified_on: None,
            voided_on: None,
            created_at: books.timestamp(),
        }
    }

    fn less(&self, counts: fn(&&Allocation) -> bool) -> Cents {
        self.amount_cents - self.allocations.iter().filter(counts).map(|it| it.amount_cents).sum::<Cents>()
    }

    /// The part that is in a category or in none.
    pub fn unlinked(&self) -> Cents {
        self.less(|it| !it.is_category())
    }

    pub fn unallocated(&self) -> Cents {
        self.less(|_| true)
    }

    pub fn is_linked(&self) -> bool {
        self.allocations.iter().any(|it| matches!(it.used_as, Use::Payment | Use::Overpayment))
    }

    /// Before this day its money was in another use, and would count twice if it were put to a new one.
    pub fn steady_since(&self) -> Day {
        self.reclassified_on.unwrap_or(self.date)
    }

    /// What it is known by: its merchant key, and that of its counterparty.
    pub fn merchants(&self) -> impl Iterator<Item = String> {
        [self.merchant.clone()].into_iter().chain(self.counterparty.as_deref().map(merchant_key))
    }

    pub fn holding(&self) -> Purpose {
        if self.amount_cents > 0 { Purpose::UnknownIncome } else { Purpose::UnknownExpense }
    }

    pub fn brief(self) -> BriefLine {
        let Self { id, ledger_id, date, amount_cents, description, status, .. } = self;
        BriefLine { id, ledger_id, date, amount_cents, description, status }
    }

    /// The refusal of what cannot be done to one that is linked.
    pub fn linked() -> Error {
        Reason::InvalidState
            .error("This transaction is linked to a document already.")
            .fix("Call unlink_payment with its transaction_id first.")
    }

    pub fn check_standing(&self) -> Result<()> {
        if self.voided_on.is_some() {
            return Err(Reason::InvalidState
                .error("This transaction is void.")
                .fix("Add it again with create_transactions."));
        }
        Ok(())
    }

    pub fn check_unfrozen(&self) -> Result<()> {
        let Some(id) = &self.reconciliation_id else { return Ok(()) };
        Err(Reason::InvalidState
            .error(format!("The transaction of {} is in a completed reconciliation.", self.date))
            .fix(format!("Call reopen_reconciliation for {id} first.")))
    }

    /// Refuses one whose allocations cannot change.
    pub fn check_live(&self) -> Result<()> {
        self.check_standing()?;
        if self.allocations.iter().any(|it| it.used_as == Use::JournalEntry) {
            return Err(Reason::InvalidState
                .error("This transaction was made by a manual journal entry.")
                .fix(format!("Undo that with reverse_journal_entry, journal_entry_id {}.", self.entry_id)));
        }
        Ok(())
    }
}

impl Record for Line {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Transaction
    }

    fn label(&self, currency: Currency) -> String {
        format!("Transaction of {}: {}, {}", self.date, self.description, currency.format(self.amount_cents))
    }

    fn columns(&self) -> Columns {
        let of_allocations = self
            .allocations
            .iter()
            .flat_map(|it| [Some(&it.entry_id), it.document_id.as_ref(), it.payment_id.as_ref()]);
        Columns {
            status: self.status.as_str(),
            sort: self.date.to_string(),
            parent_id: Some(self.ledger_id.clone()),
            amount: self.uncategorized_cents,
            search: searchable(
                [&self.description]
                    .into_iter()
                    .chain(&self.counterparty)
                    .chain(&self.notes)
                    .chain(&self.tags),
            ),
            links: of_allocations
                .flatten()
                .chain([&self.entry_id])
                .chain(self.receipts.iter().map(|it| &it.file_id))
                .cloned()
                .collect(),
            ..Columns::default()
        }
    }
}

impl Books<'_> {
    /// Posts a new line against its holding ledger. It is for the caller to put.
    pub fn receive(&mut self, line: Line) -> Result<Line> {
        let amounts = vec![
            (line.ledger_id.clone(), line.amount_cents),
            (self.chart.id_for(line.holding())?, -line.amount_cents),
        ];
        let entry = self.entry(Source::Transaction, line.date, line.description.clone(), amounts);
        Ok(Line { entry_id: self.post(entry.about(&line.id, None))?, ..line })
    }

    pub fn put_line(&mut self, mut line: Line) -> Result<Line> {
        line.uncategorized_cents = if line.voided_on.is_some() { 0 } else { line.unallocated() };
        line.status = match line {
            Line { voided_on: Some(_), .. } => LineStatus::Void,
            _ if line.uncategorized_cents != 0 => LineStatus::Uncategorized,
            _ if line.is_linked() => LineStatus::Linked,
            _ => LineStatus::Categorized,
        };
        self.put(&line)?;
        Ok(line)
    }

    /// The line's own date or, if that is closed, the one given. It is later if the line was in another use then.
    pub fn posting_date(&mut self, line: &Line, given: Option<Day>) -> Result<Day> {
        let date = given.filter(|_| !self.is_open(line.date)).unwrap_or(line.date);
        self.check_open(date).map_err(|error| {
            error.fix("Pass a posting_date in an open month, or have an admin call reopen_period.")
        })?;
        Ok(self.deferred(date, line.steady_since(), "this transaction had another category or link"))
    }

    /// Posts the move of a part of the line to `targets`. `entry` completes the entry for that.
    pub fn allocate(
        &mut self,
        line: &mut Line,
        allocation: Allocation,
        targets: Amounts,
        entry: impl FnOnce(Entry) -> Entry,
    ) -> Result<()> {
        if line.allocations.len() >= MOST_ALLOCATIONS {
            return Err(Reason::ValidationError
                .error(format!("A transaction is split at most {MOST_ALLOCATIONS} ways.")));
        }
        let source = if allocation.is_category() { Source::Categorization } else { Source::Payment };
        let amounts = merged(
            [(self.chart.id_for(line.holding())?, allocation.amount_cents)].into_iter().chain(targets),
        );
        let plain =
            self.entry(source, allocation.date, line.description.clone(), amounts).about(&line.id, None);
        line.allocations.push(Allocation { entry_id: self.post(entry(plain))?, ..allocation });
        Ok(())
    }

    /// Undoes the allocations that meet a condition, and gives them.
    pub fn unallocate(
        &mut self,
        line: &mut Line,
        date: Day,
        is_undone: impl Fn(&Allocation) -> bool,
    ) -> Result<Vec<Allocation>> {
        let undone: Vec<_> = line.allocations.extract_if(.., |it| is_undone(it)).collect();
        undone.iter().try_for_each(|it| self.reverse(&it.entry_id, date).map(drop))?;
        if undone.iter().any(|it| it.date < date) {
            line.reclassified_on = line.reclassified_on.max(Some(date));
        }
        Ok(undone)
    }

    /// Makes a line for each posting of a manual entry to a bank account or a card. Gives their ids.
    pub fn add_lines_of(&mut self, entry: &Entry) -> Result<Vec<String>> {
        let ledgers = entry
            .line_entries
            .iter()
            .map(|it| self.chart.with_id(&it.ledger_id).cloned())
            .collect::<Result<Vec<_>>>()?;
        let mut ids = Vec::new();
        for (ledger, posting) in
            ledgers.iter().zip(&entry.line_entries).filter(|(ledger, _)| ledger.account.is_some())
        {
            let other = ledgers.iter().find(|other| other.id != ledger.id).filter(|_| ledgers.len() == 2);
            let allocation = Allocation {
                entry_id: entry.id.clone(),
                ledger_id: other.map(|it| it.id.clone()),
                transfer_ledger_id: other.filter(|it| it.account.is_some()).map(|it| it.id.clone()),
                ..Allocation::new(Use::JournalEntry, posting.signed(), entry.date)
            };
            self.does_work_of("create_transactions");
            let line = Line::new(self, &ledger.id, entry.date, posting.signed(), entry.description.clone());
            ids.push(
                self.put_line(Line { allocations: vec![allocation], entry_id: entry.id.clone(), ..line })?.id,
            );
        }
        Ok(ids)
    }

    pub fn void_line(&mut self, mut line: Line, date: Option<Day>) -> Result<Line> {
        line.check_live()?;
        if line.is_linked() {
            return Err(Line::linked());
        }
        let date = self.undo_date(line.steady_since(), date)?;
        self.unallocate(&mut line, date, Allocation::is_category)?;
        self.reverse(&line.entry_id, date)?;
        self.mark_void(line, date)
    }

    /// Its entries are for the caller to reverse.
    pub fn mark_void(&mut self, line: Line, date: Day) -> Result<Line> {
        line.check_unfrozen()?;
        if line.reconciled {
            return Err(Reason::InvalidState
                .error(format!("The transaction of {} is reconciled.", line.date))
                .fix("Clear that with mark_transactions_reconciled, value false."));
        }
        self.does_work_of("void_transaction");
        if !line.receipts.is_empty() {
            self.warn(format!("The receipts of the transaction {} stay on it. A line that replaces it needs them attached again.", line.id));
        }
        self.put_line(Line { voided_on: Some(date), ..line })
    }
}
