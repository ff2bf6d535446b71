//! The lines of the statements, as the console and every exported file show them.

use super::Row;
use super::cash_flow::CashFlow;
use super::profit::ProfitAndLoss;
use super::statements::BalanceSheet;
use crate::books::exports::sheet::Style;
use crate::books::prelude::*;

pub enum Line<'a> {
    Heading(&'static str),
    Ledger(&'a Row),
    /// A figure that the profit and loss explains.
    Profit(&'static str, Cents),
    Figure(Style, String, Cents),
}

fn plain(name: &str, amount: Cents) -> Line<'static> {
    Line::Figure(Style::Plain, name.into(), amount)
}

fn total(name: &str, amount: Cents) -> Line<'static> {
    Line::Figure(Style::Total, name.into(), amount)
}

fn unless_nought(name: &str, amount: Cents) -> Option<Line<'static>> {
    (amount != 0).then(|| plain(name, amount))
}

fn ledgers(rows: &[Row]) -> impl Iterator<Item = Line<'_>> {
    rows.iter().map(Line::Ledger)
}

fn section<'a>(title: &'static str, lines: impl Iterator<Item = Line<'a>>, sum: Cents) -> Vec<Line<'a>> {
    let subtotal = Line::Figure(Style::Subtotal, format!("Total {}", title.to_lowercase()), sum);
    [Line::Heading(title)].into_iter().chain(lines).chain([subtotal]).collect()
}

impl ProfitAndLoss {
    pub fn lines(&self) -> Vec<Line<'_>> {
        let received = unless_nought("Overpayments received", self.unapplied_receipts_cents);
        let mut lines = section("Revenue", ledgers(&self.revenue).chain(received), self.total_revenue_cents);
        if !self.cost_of_sales.is_empty() {
            lines.extend(section(
                "Cost of sales",
                ledgers(&self.cost_of_sales),
                self.total_cost_of_sales_cents,
            ));
            lines.push(total("Gross profit", self.gross_profit_cents));
        }
        let made = unless_nought("Overpayments made", self.unapplied_payments_cents);
        lines.extend(section("Expenses", ledgers(&self.expenses).chain(made), self.total_expenses_cents));
        lines.push(total("Net profit", self.net_profit_cents));
        lines
    }
}

impl BalanceSheet {
    pub fn lines(&self) -> Vec<Line<'_>> {
        let profit = Line::Profit("Profit this year", self.current_year_profit_cents);
        let mut lines = section("Assets", ledgers(&self.assets), self.total_assets_cents);
        lines.extend(section("Liabilities", ledgers(&self.liabilities), self.total_liabilities_cents));
        lines.extend(section("Equity", ledgers(&self.equity).chain([profit]), self.total_equity_cents));
        lines.push(total("Liabilities and equity", self.total_liabilities_cents + self.total_equity_cents));
        lines
    }
}

impl CashFlow {
    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = vec![plain("Cash at the start", self.opening_cash_cents)];
        let operating =
            [Line::Profit("Net profit", self.net_profit_cents)].into_iter().chain(ledgers(&self.operating));
        lines.extend(section("Operating activities", operating, self.operating_cents));
        let others = [
            ("Investing activities", &self.investing, self.investing_cents),
            ("Financing activities", &self.financing, self.financing_cents),
        ];
        for (title, rows, sum) in others.into_iter().filter(|(_, rows, _)| !rows.is_empty()) {
            lines.extend(section(title, ledgers(rows), sum));
        }
        lines.push(total("Change in cash", self.net_change_cents));
        lines.push(total("Cash at the end", self.closing_cash_cents));
        lines
    }
}
