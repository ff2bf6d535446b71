//! The general ledger as a table: each ledger's opening balance, postings and closing balance.

use std::collections::BTreeMap;

use super::request::Request;
use super::sheet::Cell::{self, Empty, Money};
use super::sheet::{Sheet, Style};
use crate::books::journal::general_ledger::{GeneralLedger, LedgerPage, LedgerRow};
use crate::books::prelude::*;

/// A report is laid out in memory. The pages that it is read in end at 2 MB, which bounds its text too.
const MOST_POSTINGS: usize = 20_000;
const MOST_PAGES: usize = 3;

#[derive(Default)]
struct Account {
    opening: Cents,
    postings: Vec<LedgerRow>,
}

pub async fn sheet(request: &Request, cx: Context<'_>) -> Result<Sheet> {
    let mut sheet = request.blank(cx, &["Date", "Description", "Debit", "Credit", "Balance"])?;
    for ((code, name), Account { opening, postings }) in accounts(request, cx).await? {
        sheet.push(Style::Heading, [format!("{code} {name}").into()]);
        sheet.push(Style::Plain, [Empty, "Opening balance".into(), Empty, Empty, Money(opening)]);
        let (mut debits, mut credits, mut balance) = (0, 0, opening);
        for it in postings {
            (debits, credits, balance) =
                (debits + it.debit_cents, credits + it.credit_cents, it.balance_cents);
            let [debit, credit] = [it.debit_cents, it.credit_cents].map(Cell::money_if_any);
            sheet.push(Style::Plain, [it.date.into(), it.description.into(), debit, credit, Money(balance)]);
        }
        sheet.push(
            Style::Subtotal,
            [Empty, "Closing balance".into(), Money(debits), Money(credits), Money(balance)],
        );
    }
    Ok(sheet)
}

/// By code and name.
async fn accounts(request: &Request, cx: Context<'_>) -> Result<BTreeMap<(String, String), Account>> {
    let too_large = |why: String| {
        let fix = "Ask for a shorter range or one ledger, or export the journal as CSV, which has no limit.";
        Err(Reason::ValidationError.error(why).fix(fix))
    };
    let (mut accounts, mut cursor) = (BTreeMap::<_, Account>::new(), None);
    for _ in 0..MOST_PAGES {
        let wanted = GeneralLedger::of(request.ledger_id.clone().map(Into::into), request.span(), cursor);
        let LedgerPage { listing, openings, .. } = wanted.page(cx, Some(MOST_POSTINGS / 2)).await?;
        if listing.total > MOST_POSTINGS {
            return too_large(format!(
                "A general ledger holds at most {MOST_POSTINGS} postings, and these days have {}.",
                listing.total
            ));
        }
        for row in openings {
            accounts.entry((row.code, row.name)).or_default().opening = row.amount_cents;
        }
        for mut row in listing.items {
            let title = (std::mem::take(&mut row.code), std::mem::take(&mut row.name));
            accounts.entry(title).or_default().postings.push(row);
        }
        let Some(next) = listing.next_cursor else { return Ok(accounts) };
        cursor = Some(Text(next));
    }
    too_large("The postings of these days have more text than one general ledger holds.".into())
}
