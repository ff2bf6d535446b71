//! The journal as a Beancount file, so that other programs can check the books.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use crate::books::business::Business;
use crate::books::journal::Entry;
use crate::books::prelude::*;

pub struct Beancount<'a> {
    currency: Currency,
    accounts: HashMap<&'a str, String>,
}

impl<'a> Beancount<'a> {
    /// With the start of the file.
    pub fn begin(business: &Business, chart: &'a Chart) -> Result<(Self, String)> {
        let (currency, title) = (business.currency, quoted(&business.name));
        let file = Self { currency, accounts: account_names(chart) };
        let mut text = format!("option \"title\" {title}\noption \"operating_currency\" \"{currency}\"\n\n");
        for Ledger { id, code, name, .. } in &chart.0 {
            let (account, code, name) = (file.account(id)?, quoted(code), quoted(name));
            writeln!(text, "{} open {account} {currency}\n  code: {code}\n  name: {name}", Day::FIRST)
                .map_err(Error::internal)?;
        }
        Ok((file, text))
    }

    pub fn entry(&self, Entry { id, date, description, line_entries, .. }: Entry) -> Result<String> {
        let (mut text, currency) =
            (format!("\n{date} * {}\n  id: \"{id}\"\n", quoted(&description)), self.currency);
        for posting in line_entries {
            let (account, amount) = (self.account(&posting.ledger_id)?, currency.plain(posting.signed()));
            writeln!(text, "  {account}  {amount} {currency}").map_err(Error::internal)?;
        }
        Ok(text)
    }

    fn account(&self, id: &str) -> Result<&String> {
        self.accounts.get(id).ok_or_else(|| Error::internal("a ledger was added during the export"))
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// By ledger id, as `Assets:1000-Checking`. The exact code and name go beside each as metadata.
fn account_names(chart: &Chart) -> HashMap<&str, String> {
    let mut taken = HashSet::new();
    let mut name = |ledger: &Ledger| {
        let root = match ledger.class {
            LedgerType::Asset => "Assets",
            LedgerType::Liability => "Liabilities",
            LedgerType::Equity => "Equity",
            LedgerType::Revenue => "Income",
            LedgerType::Expense => "Expenses",
        };
        let title = ledger.title();
        let words: Vec<_> = title
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let joined = words.join("-");
        let lead = if joined.starts_with(|first: char| first.is_ascii_digit() || first.is_ascii_uppercase()) {
            ""
        } else {
            "L"
        };
        let name = format!("{root}:{lead}{joined}");
        if taken.insert(name.clone()) { name } else { format!("{name}-{}", ledger.id) }
    };
    chart.0.iter().map(|ledger| (ledger.id.as_str(), name(ledger))).collect()
}
