//! The chart of accounts. An account is called a ledger.

mod defaults;
mod edit;
pub mod read;

use std::fmt;

use serde::Deserializer;
use serde::de::{self, Visitor};

pub use defaults::furnish;

use super::prelude::*;
use super::record::{self, searchable};
use crate::inline_schema;
use crate::kernel::teaching::nearest;

pub const TOOLS: &[Tool] = &[
    read::<read::ListLedgers>(About::reads(
        Category::Ledger,
        "list_ledgers",
        "The chart of accounts, with each ledger's id, code and balance. These are the categories for transactions.",
    )),
    read::<read::GetLedger>(About::reads(Category::Ledger, "get_ledger", "One ledger with its balance.")),
    write::<edit::Create>(
        About::writes(
            Category::Ledger,
            "create_ledger",
            "Adds an account to the chart. For a bank account or a card, use create_bank_account.",
        )
        .additive(),
    ),
    write::<edit::Update>(About::writes(
        Category::Ledger,
        "update_ledger",
        "Renames, renumbers, moves or deactivates a ledger. Its type is fixed once it has postings.",
    )),
];

named_enum! {
    pub enum LedgerType { Asset = "asset", Liability = "liability", Equity = "equity", Revenue = "revenue", Expense = "expense" }
}

impl LedgerType {
    /// Turns debits-positive amounts into the way that statements show this type, and back.
    pub fn sign(self) -> i64 {
        if matches!(self, Self::Asset | Self::Expense) { 1 } else { -1 }
    }

    pub fn is_profit_or_loss(self) -> bool {
        matches!(self, Self::Revenue | Self::Expense)
    }
}

named_enum! {
    pub enum FlowClass { Operating = "operating", Investing = "investing", Financing = "financing" }
}

named_enum! {
    /// What Daybook itself uses a ledger for.
    pub enum Purpose {
        Undeposited = "undeposited_funds", Uncleared = "uncleared_payments", Transfers = "transfers",
        Receivable = "accounts_receivable", TaxReceivable = "tax_receivable", Depreciated = "accumulated_depreciation",
        Payable = "accounts_payable", TaxPayable = "tax_payable", Retained = "retained_earnings",
        Opening = "opening_balances", Sales = "sales", Returns = "returns", UnknownIncome = "uncategorized_income",
        BankFees = "bank_fees", BadDebts = "bad_debts", Disposal = "disposal", UnknownExpense = "uncategorized_expense",
    }
}

named_enum! {
    pub enum AccountKind { Bank = "bank", Card = "card" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    pub kind: AccountKind,
    pub opening_date: Option<Day>,
    /// Money owed is negative.
    pub opening_balance_cents: Cents,
    /// The end and the closing balance of its last completed reconciliation.
    pub last_statement_date: Option<Day>,
    pub last_statement_balance_cents: Option<Cents>,
    pub opening_entry_id: Option<String>,
    /// How its last file was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<crate::books::formats::statement::Mapping>,
    /// That file's headers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapped_headers: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Ledger {
    pub id: String,
    pub code: String,
    pub name: String,
    #[serde(rename = "type")]
    pub class: LedgerType,
    pub parent_id: Option<String>,
    pub active: bool,
    pub cash_flow_class: FlowClass,
    pub cost_of_sales: bool,
    #[serde(rename = "role")]
    pub purpose: Option<Purpose>,
    /// Set for a bank account or a card.
    pub account: Option<Account>,
}

impl Ledger {
    /// Classed as its code would be in the default chart.
    pub fn new(id: String, code: &str, name: &str, class: LedgerType) -> Self {
        let cash_flow_class = match class {
            LedgerType::Asset if code.starts_with("15") && !code.starts_with("159") => FlowClass::Investing,
            LedgerType::Liability if code.starts_with("25") => FlowClass::Financing,
            LedgerType::Equity => FlowClass::Financing,
            _ => FlowClass::Operating,
        };
        let cost_of_sales = class == LedgerType::Expense && code.starts_with('5');
        let (code, name) = (code.into(), name.into());
        Self {
            id,
            code,
            name,
            class,
            parent_id: None,
            active: true,
            cash_flow_class,
            cost_of_sales,
            purpose: None,
            account: None,
        }
    }

    pub fn is(&self, purposes: &[Purpose]) -> bool {
        self.purpose.is_some_and(|purpose| purposes.contains(&purpose))
    }

    pub fn is_system(&self) -> bool {
        self.purpose.is_some_and(|purpose| purpose != Purpose::Depreciated)
    }

    pub fn is_bank(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.kind == AccountKind::Bank)
    }

    /// SQL for `is_cash`, of a row of `records`.
    pub const IS_CASH: &str = "doc ->> '$.account.kind' = 'bank' OR doc ->> 'role' IN ('undeposited_funds', 'uncleared_payments', 'transfers')";

    pub fn is_cash(&self) -> bool {
        self.is_bank() || self.is(&[Purpose::Undeposited, Purpose::Uncleared, Purpose::Transfers])
    }

    pub fn is_uncategorized(&self) -> bool {
        self.is(&[Purpose::UnknownIncome, Purpose::UnknownExpense])
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.code, self.name)
    }
}

impl Record for Ledger {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Ledger
    }

    fn label(&self, _: Currency) -> String {
        format!("Ledger {}", self.title())
    }

    fn columns(&self) -> Columns {
        let (sort, search) = (self.code.clone(), searchable([&self.code, &self.name]));
        Columns { sort, key: Some(fold(&self.code)), search, ..Columns::default() }
    }
}

/// A ledger's id or its code.
#[derive(Clone, Debug)]
pub struct LedgerRef(Id);

impl<'de> Deserialize<'de> for LedgerRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IdOrCode).map(Self)
    }
}

impl Serialize for LedgerRef {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

inline_schema!([] LedgerRef, |_| { "type": "string", "description": "Id or code" });

/// Models often send a code as a number.
struct IdOrCode;

impl Visitor<'_> for IdOrCode {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a ledger's id or code")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
        text_visitor().visit_str(text)
    }

    fn visit_i64<E: de::Error>(self, code: i64) -> Result<Id, E> {
        Ok(Id(code.to_string()))
    }
}

impl From<String> for LedgerRef {
    fn from(id_or_code: String) -> Self {
        Self(Id(id_or_code))
    }
}

impl From<LedgerRef> for String {
    fn from(LedgerRef(Id(id_or_code)): LedgerRef) -> Self {
        id_or_code
    }
}

impl LedgerRef {
    pub fn to(id: &str) -> Self {
        Self(Id(id.into()))
    }

    /// A query for its id.
    pub fn select(&self, workspace: &str) -> Sql {
        let by_code =
            record::among(workspace, "records_by_key", &[Kind::Ledger]).and([sql!("key = ?", fold(&self.0))]);
        sql!("SELECT coalesce((SELECT id").then(by_code).then(sql!("), ?)", &*self.0))
    }
}

/// In the order of their codes.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Vec<Ledger>")]
pub struct Chart(pub Vec<Ledger>);

impl From<Vec<Ledger>> for Chart {
    fn from(mut ledgers: Vec<Ledger>) -> Self {
        ledgers.sort_by(|left, right| left.code.cmp(&right.code));
        Self(ledgers)
    }
}

impl Chart {
    /// Small enough to load whole, and as one value.
    const MOST_LEDGERS: usize = 1000;

    pub fn query(workspace: &str) -> Query<Self> {
        let ledgers = record::among(workspace, "records_in_order", &[Kind::Ledger]);
        sql!("SELECT '[' || coalesce(group_concat(doc), '') || ']'").then(ledgers).one()
    }

    pub fn with_id(&self, id: &str) -> Result<&Ledger> {
        self.0.iter().find(|ledger| ledger.id == id).ok_or_else(|| Error::internal("a ledger is missing"))
    }

    pub fn with_code(&self, code: &str) -> Option<&Ledger> {
        let code = fold(code);
        self.0.iter().find(|ledger| fold(&ledger.code) == code)
    }

    pub fn id_for(&self, purpose: Purpose) -> Result<String> {
        let found = self.0.iter().find(|ledger| ledger.purpose == Some(purpose));
        found.map(|ledger| ledger.id.clone()).ok_or_else(|| Error::internal("a system ledger is missing"))
    }

    pub fn find(&self, LedgerRef(given): &LedgerRef) -> Result<&Ledger> {
        self.with_id(given).ok().or_else(|| self.with_code(given)).ok_or_else(|| {
            let options = self.0.iter().map(|it| (it.name.clone(), format!("{} ({})", it.code, it.name)));
            Kind::Ledger
                .missing(given, nearest(given, options))
                .fix("Give an id or a code from list_ledgers.")
        })
    }

    /// One that a person may choose for a posting.
    pub fn postable(&self, given: &LedgerRef) -> Result<&Ledger> {
        let ledger = self.find(given)?;
        ledger.check_active()?;
        if ledger.is(&[Purpose::Receivable, Purpose::Payable]) {
            return Err(Reason::ValidationError
                .error(format!(
                    "{} moves only with invoices, bills, credits and their payments.",
                    ledger.title()
                ))
                .fix("Create that document, or link the payment to it."));
        }
        Ok(ledger)
    }

    /// One that a document's item or a bank line may be put in.
    pub fn category(&self, given: &LedgerRef) -> Result<&Ledger> {
        let ledger = self.postable(given)?;
        if ledger.account.is_some() || ledger.is(&[Purpose::Opening]) {
            return Err(Reason::ValidationError
                .error(format!("{} cannot be used as a category.", ledger.title()))
                .fix("Choose what the money was earned or spent on, from list_ledgers."));
        }
        Ok(ledger)
    }
}

impl Ledger {
    pub fn check_active(&self) -> Result<()> {
        let inactive = || Reason::InvalidState.error(format!("{} is not active.", self.title()));
        self.active
            .then_some(())
            .ok_or_else(|| inactive().fix("Choose another, or set it active with update_ledger."))
    }
}

impl Books<'_> {
    pub fn put_ledger(&mut self, ledger: &Ledger) -> Result<()> {
        if let Some(holder) = self.chart.with_code(&ledger.code).filter(|holder| holder.id != ledger.id) {
            return Err(
                Reason::ValidationError.error(format!("The code {} is {}'s.", holder.code, holder.name))
            );
        }
        self.chart.0.retain(|known| known.id != ledger.id);
        if self.chart.0.len() >= Chart::MOST_LEDGERS {
            return Err(Reason::ValidationError
                .error(format!("A chart holds at most {} ledgers.", Chart::MOST_LEDGERS)));
        }
        self.chart.0.push(ledger.clone());
        self.put(ledger)
    }
}
