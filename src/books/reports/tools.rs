use super::{aging, analytics, cash_flow, payment_priority, profit, snapshots, statements, tax, turnover};
use crate::books::contacts::{CUSTOMER, VENDOR};
use crate::books::prelude::*;
use crate::kernel::about::Category::{Analytics, Snapshots, Statements};
use crate::kernel::input::Spelled::Fixed;

/// One for each snapshot, in their order.
pub const CARDS: [&str; 6] = [
    "ui://daybook/brief.html",
    "ui://daybook/receivables.html",
    "ui://daybook/payables.html",
    "ui://daybook/aged-payables.html",
    "ui://daybook/uncategorized.html",
    "ui://daybook/payment-priority.html",
];

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    read::<statements::GetTrialBalance>(About::reads(Statements, "get_trial_balance",
        "Each ledger's net debit or credit on a day.")),
    read::<statements::GetBalanceSheet>(About::reads(Statements, "get_balance_sheet",
        "Assets, liabilities and equity on a day: what the business owns and owes, and its net worth.")),
    read::<profit::GetProfit>(About::reads(Statements, "get_pnl_report",
        "The profit and loss, or income statement: revenue, expenses and net profit, on the accrual or cash basis.")),
    read::<cash_flow::GetCashFlow>(About::reads(Statements, "get_cash_flow",
        "The cash flow statement, from profit to the change in cash: operating, investing and financing.")),
    read::<tax::GetTaxReport>(About::reads(Statements, "get_tax_report",
        "Sales tax or VAT for a return: sales, purchases and tax at each rate, and the net due.")),

    read::<snapshots::GetBrief>(About::reads(Snapshots, "get_daily_brief",
        "The books at a glance: cash, overdue invoices, bills due within 7 days, and uncategorized transactions.")
        .with_card(CARDS[0]).by_default()),
    read::<aging::GetSnapshot>(About::reads(Snapshots, "get_ar_snapshot",
        "Who owes us money: receivables aging by days overdue, with the ten largest customers.")
        .spelled(CUSTOMER).with_card(CARDS[1]).by_default()),
    read::<aging::GetSnapshot>(About::reads(Snapshots, "get_ap_snapshot",
        "What we owe: payables aging by days overdue, with the ten largest vendors.")
        .spelled(VENDOR).with_card(CARDS[2]).by_default()),
    read::<aging::GetAging>(About::reads(Snapshots, "get_aged_payables",
        "What we owe each vendor, by days overdue.")
        .spelled(&[("party", Fixed("vendor"))]).with_card(CARDS[3]).by_default()),
    read::<snapshots::GetUncategorized>(About::reads(Snapshots, "get_uncategorized_summary",
        "Bank lines that still need a category, counted and summed by merchant.").with_card(CARDS[4])),
    read::<payment_priority::GetPriority>(About::reads(Snapshots, "get_payment_priority_suggestions",
        "Which bills to pay first with the cash at hand, which we cannot afford, and which can wait.").with_card(CARDS[5])),

    read::<analytics::GetOverview>(About::reads(Analytics, "get_financial_overview",
        "How the business is doing: revenue, expenses and profit, with closing cash, receivables and payables.")),
    read::<analytics::GetTrends>(About::reads(Analytics, "get_profit_trends",
        "Revenue, expenses, profit, margin and closing cash for each recent month.")),
    read::<analytics::Compare>(About::reads(Analytics, "compare_periods",
        "Revenue and expenses in one range of dates against another, with the change in each ledger.")),
    read::<analytics::GetTopExpenses>(About::reads(Analytics, "get_top_expenses",
        "Where we spend the most: the biggest expenses, ranked by ledger or by vendor.")),
    read::<turnover::GetCashTotals>(About::reads(Analytics, "get_cash_flow_totals",
        "Money into and out of the bank accounts, leaving out transfers between them.")),
    read::<turnover::GetSummary>(About::reads(Analytics, "get_transaction_summary",
        "Counts and sums of bank and card lines, by month, account, merchant or status.")),
];
