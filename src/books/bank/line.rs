//! A bank line. It posts on arrival, against a holding ledger, and that cash leg never changes. Each allocation is
//! a further entry that moves a part of it out of the holding ledger.

use crate::books::files::FileRef;
use crate::books::money::Rate;
use crate::books::prelude::*;
use crate::books::record::searchable;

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
