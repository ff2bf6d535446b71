//! What a document earns or spends: all at once on the accrual basis, and as it is paid on the cash basis.

use std::collections::BTreeMap;

use super::settlement::by_day;
use super::{Document, Party, Settlement, Settling};
use crate::books::journal::balances::{Tally, UNAPPLIED, tax_keys};
use crate::books::journal::{Amounts, merged};
use crate::books::money::share;
use crate::books::prelude::*;

impl Document {
    /// Whether its tax goes to a tax ledger, and not into its items' cost.
    pub fn splits_out_tax(&self) -> bool {
        self.form.party() == Party::Customer || self.tax_recoverable == Some(true)
    }

    /// What it puts in its items' ledgers.
    pub fn by_ledger(&self) -> Amounts {
        merged(self.line_items.iter().filter_map(|item| {
            let cost = item.net_cents + if self.splits_out_tax() { 0 } else { item.tax_cents };
            Some((item.ledger_id.clone()?, -self.form.sign() * cost))
        }))
    }

    /// What it adds to the tax report.
    pub fn by_rate(&self) -> Amounts {
        merged(self.taxes.iter().flat_map(|line| {
            let amounts = [line.net_cents, if self.splits_out_tax() { line.tax_cents } else { 0 }];
            tax_keys(self.form.party() == Party::Customer, line.tax_rate)
                .into_iter()
                .zip(amounts.map(|it| -self.form.sign() * it))
        }))
    }
}

/// All that the document recognises on the cash basis. A back-dated payment can shift the rounding of later ones,
/// so it is always worked out whole.
fn cash(document: &Document) -> Vec<(Day, String, Cents)> {
    if document.transaction_id.is_some() {
        let [received, paid] = UNAPPLIED;
        let key = if document.form.party() == Party::Customer { received } else { paid };
        return document
            .moves()
            .into_iter()
            .map(|(day, amount)| (day, key.into(), amount * document.form.sign()))
            .collect();
    }
    let is_money = |it: &&Settlement| matches!(it.by, Settling::Payment | Settling::Overpayment);
    let payments = by_day(document.settlements.iter().filter(is_money).flat_map(Settlement::moves));
    let mut recognised = Vec::new();
    for (key, amount) in document.by_ledger().into_iter().chain(document.by_rate()) {
        let (mut paid, so_far) = (0, |paid| share(amount, paid, document.total_cents) as Cents);
        for (day, payment) in &payments {
            recognised.push((*day, key.clone(), so_far(paid + payment) - so_far(paid)));
            paid += payment;
        }
    }
    recognised
}

pub fn difference(before: Option<&Document>, after: &Document) -> Vec<Tally> {
    let mut sums = BTreeMap::<_, Cents>::new();
    let undone = before.into_iter().flat_map(cash).map(|(day, key, amount)| (day, key, -amount));
    cash(after)
        .into_iter()
        .chain(undone)
        .for_each(|(day, key, amount)| *sums.entry((day, key)).or_default() += amount);
    let moved = sums.into_iter().filter(|(_, cash)| *cash != 0);
    moved.map(|((date, key), cash)| Tally { date, key, accrual: 0, opening: 0, cash }).collect()
}
