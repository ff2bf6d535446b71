//! The chart that a new business starts with.

use super::LedgerType::*;
use super::Purpose::*;
use crate::books::prelude::*;

const LEDGERS: &[(&str, &str, LedgerType, Option<Purpose>)] = &[
    ("1050", "Undeposited Funds", Asset, Some(Undeposited)),
    ("1060", "Uncleared Payments", Asset, Some(Uncleared)),
    ("1090", "Transfers in Transit", Asset, Some(Transfers)),
    ("1100", "Accounts Receivable", Asset, Some(Receivable)),
    ("1200", "Prepaid", Asset, None),
    ("1300", "Tax Receivable", Asset, Some(TaxReceivable)),
    ("1500", "Equipment", Asset, None),
    ("1590", "Accumulated Depreciation", Asset, Some(Depreciated)),
    ("2000", "Accounts Payable", Liability, Some(Payable)),
    ("2200", "Tax Payable", Liability, Some(TaxPayable)),
    ("2300", "Accruals", Liability, None),
    ("2400", "Deferred Revenue", Liability, None),
    ("2500", "Loans", Liability, None),
    ("3000", "Contributions", Equity, None),
    ("3100", "Draws", Equity, None),
    ("3800", "Retained Earnings", Equity, Some(Retained)),
    ("3900", "Opening Balances", Equity, Some(Opening)),
    ("4000", "Sales", Revenue, Some(Sales)),
    ("4800", "Other Income", Revenue, None),
    ("4900", "Returns", Revenue, Some(Returns)),
    ("4999", "Uncategorized Income", Revenue, Some(UnknownIncome)),
    ("5000", "Cost of Sales", Expense, None),
    ("6000", "Bank Fees", Expense, Some(BankFees)),
    ("6100", "Rent", Expense, None),
    ("6200", "Software", Expense, None),
    ("6300", "Office", Expense, None),
    ("6400", "Payroll", Expense, None),
    ("6500", "Travel", Expense, None),
    ("6700", "Bad Debts", Expense, Some(BadDebts)),
    ("6800", "Depreciation", Expense, None),
    ("6900", "Disposal Gain/Loss", Expense, Some(Disposal)),
    ("6999", "Uncategorized Expense", Expense, Some(UnknownExpense)),
];

pub fn furnish(books: &mut Books) -> Result<()> {
    for (code, name, class, purpose) in LEDGERS.iter().copied() {
        books.put_ledger(&Ledger { purpose, ..Ledger::new(books.new_id(), code, name, class) })?;
        books.quietly();
    }
    Ok(())
}
