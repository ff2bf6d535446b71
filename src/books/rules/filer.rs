//! Categorises lines as they arrive: by the first bank rule that they meet, or else by their merchant's default.

use std::collections::{BTreeSet, HashMap};
use std::vec::IntoIter;

use super::Filing;

use super::bank_rule::{self, BankRule};
use super::counterparty::Counterparty;
use super::default::CounterpartyDefault;
use super::doubts::{DoubtQueries, Doubts};
use super::merchant::records_for;
use crate::books::bank::categorize::{destination, file};
use crate::books::bank::line::{Line, merchant_key};
use crate::books::prelude::*;

use crate::kernel::db::Rows;

/// What is known of a line before it is made.
pub struct Arrival<'a> {
    pub date: Day,
    pub amount: Cents,
    pub description: &'a str,
    pub counterparty: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filed {
    /// No rule or default is for it.
    Unknown,
    Categorized,
    /// One is, and this is why it was not followed.
    Withheld(&'static str),
}

pub struct Filer {
    /// In order, each with its text made `plain`.
    rules: Vec<(String, BankRule)>,
    /// These two are by merchant key.
    defaults: HashMap<String, CounterpartyDefault>,
    names: HashMap<String, String>,
    doubts: Doubts,
}

type All<T> = Query<Vec<T>>;

/// Give it to `Books::load`, which answers with the `Filer`.
pub struct FilerQueries((All<BankRule>, All<CounterpartyDefault>, All<Counterparty>, DoubtQueries));

impl Queries for FilerQueries {
    type Output = Filer;

    fn take_statements(&mut self, statements: &mut Vec<Sql>) {
        self.0.take_statements(statements);
    }

    fn decode(self, results: &mut IntoIter<Rows>) -> Result<Filer> {
        let (mut rules, defaults, counterparties, doubts) = self.0.decode(results)?;
        rules.retain(|rule| rule.active);
        Ok(Filer {
            rules: rules
                .into_iter()
                .map(|it| (plain(it.conditions.text.as_deref().unwrap_or_default()), it))
                .collect(),
            defaults: defaults.into_iter().map(|it| (it.counterparty.clone(), it)).collect(),
            names: counterparties.into_iter().map(|it| (it.counterparty, it.name)).collect(),
            doubts: Doubts::new(doubts),
        })
    }
}

/// Without regard to case or spacing.
fn plain(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Filer {
    /// For the one that can file these lines.
    pub fn queries<'a>(workspace: &str, arrivals: impl IntoIterator<Item = Arrival<'a>>) -> FilerQueries {
        let (mut merchants, mut sizes, mut serials) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let mut span = Span { start_date: Day::LAST, end_date: Day::FIRST };
        for Arrival { date, amount, description, counterparty } in arrivals {
            merchants.extend([description].into_iter().chain(counterparty).map(merchant_key));
            sizes.insert(amount.abs());
            serials.extend(
                description.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()),
            );
            span = Span { start_date: span.start_date.min(date), end_date: span.end_date.max(date) };
        }
        let merchants = sql!("SELECT value FROM json_each(?)", Param::list(merchants));
        let counterparties = records_for(workspace, Kind::Counterparty, merchants.clone());
        let and_names = Sql::union([merchants, sql!("SELECT sort").then(counterparties.clone())]);
        let serials = sql!(
            "WITH serials (serial) AS (SELECT value FROM json_each(?))",
            Param::list(serials.into_iter().chain([""]))
        );
        let docs = |from| sql!("SELECT doc").then(from);
        FilerQueries((
            bank_rule::all(workspace),
            docs(records_for(workspace, Kind::CounterpartyDefault, and_names)).all(),
            docs(counterparties).all(),
            Doubts::queries(
                workspace,
                span,
                sql!("SELECT value FROM json_each(?)", Param::list(sizes)),
                serials,
            ),
        ))
    }

    /// Whether it could categorise any line, and so do the work of `categorize_transaction`.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty() || !self.defaults.is_empty()
    }

    /// Names and categorises a line that has just been received. It is for the caller to put.
    pub fn file(&self, books: &mut Books, line: &mut Line) -> Result<Filed> {
        line.counterparty = line.counterparty.take().or_else(|| self.names.get(&line.merchant).cloned());
        let Some((rule_id, Filing { ledger_id, tax_rate })) = self.choose(line) else {
            return Ok(Filed::Unknown);
        };
        let given = LedgerRef::to(ledger_id);
        let Ok(ledger) = destination(&books.chart, &given, *tax_rate) else {
            return Ok(Filed::Withheld("the ledger of its rule can no longer be used"));
        };
        if let Some(doubt) = self.doubts.about(line, ledger) {
            return Ok(Filed::Withheld(doubt));
        }
        file(books, line, &given, *tax_rate, line.amount_cents, line.date)?;
        line.allocations.iter_mut().for_each(|it| it.rule_id = Some(rule_id.clone()));

        Ok(Filed::Categorized)
    }

    fn choose(&self, line: &Line) -> Option<(&String, &Filing)> {
        let text = if self.rules.is_empty() { String::new() } else { plain(&line.description) };
        let rules =
            self.rules.iter().filter(|(wanted, rule)| rule.conditions.admit(line) && text.contains(wanted));
        let defaults = line.merchants().filter_map(|merchant| self.defaults.get(&merchant));
        (rules.map(|(_, it)| (&it.id, &it.filing)))
            .chain(defaults.map(|it| (&it.id, &it.filing)))
            // A rule for transfers to an account is not for that account's own lines.
            .find(|(_, filing)| filing.ledger_id != line.ledger_id)
    }
}
