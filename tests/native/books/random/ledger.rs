//! Random calls on the journal, the lock, the chart and the settings.

use chrono::Datelike;

use super::banking::account;
use super::chooser::{Call, Chooser, Operation, call, plus};
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[
    (5, post),
    (3, reverse),
    (2, open),
    (4, close),
    (2, reopen),
    (4, add_ledger),
    (2, change_ledger),
    (2, configure),
    (5, contact),
];

/// With more than one for each bank account.
fn postings(c: &mut Chooser, others: &[&str]) -> Option<Vec<Value>> {
    let mut amounts: Vec<_> = (0..c.random.u8(1..4)).map(|_| c.amount() * c.one_of(&[1, -1])).collect();
    amounts.push(-amounts.iter().sum::<i64>());
    let row = |amount| {
        let code = match c.random.u8(..4) {
            0 => text(account(c)?),
            1 => text(&c.record(&["ledger"], |it| it["role"].is_null() && it["active"] == true)?["code"]),
            _ => c.one_of(others),
        };
        Some(posting(code, amount))
    };
    amounts.into_iter().map(row).collect()
}

fn post(c: &mut Chooser) -> Call {
    let rows =
        postings(c, &["1050", "1500", "1590", "2200", "2500", "3800", "3900", "4000", "6800", "6900"])?;
    call("create_journal_entry", json!({ "date": c.day(), "description": c.words(), "line_entries": rows }))
}

fn reverse(c: &mut Chooser) -> Call {
    let (entries, is_careless) = (&c.books.entries, c.chance(5));
    let is_reversed = |it: &Value| entries.iter().any(|later| later["reverses"] == it["id"]);
    let fits = |it: &&Value| {
        is_careless || (it["source"] == "manual" && it["reverses"].is_null() && !is_reversed(it))
    };
    let entry = c.random.choice(entries.iter().filter(fits).collect::<Vec<_>>())?;
    call(
        "reverse_journal_entry",
        json!({ "journal_entry_id": entry["id"], "date": c.undo_date(&entry["date"]) }),
    )
}

fn open(c: &mut Chooser) -> Call {
    let rows = postings(c, &["1100", "1500", "1590", "2000", "2500", "3800", "3900", "4000", "6100"])?;
    call("set_opening_balances", json!({ "date": c.day(), "rows": rows }))
}

fn close(c: &mut Chooser) -> Call {
    let end = c
        .today
        .checked_sub_days(chrono::Days::new(c.random.u64(0..40)))?
        .with_day(1)?
        .pred_opt()?
        .to_string();
    call(
        c.one_of(&["close_period", "trigger_month_end_close"]),
        json!({ "period_end": end, "force": c.chance(90), "reason": "Filed" }),
    )
    .filter(|_| c.is_open(&json!(end)))
}

fn reopen(c: &mut Chooser) -> Call {
    let last = c.books.business()["closed_through"].as_str()?;
    let earlier = plus(last, -i64::from(last.parse::<chrono::NaiveDate>().ok()?.day()));
    call("reopen_period", json!({ "period_end": c.one_of(&[last, &earlier]), "reason": c.words() }))
}

/// Some differ from others only in what an account's name in an export cannot hold.
fn add_ledger(c: &mut Chooser) -> Call {
    let code = format!("{}{}", c.one_of(&["15", "a:", "\"", "\\", "é", "-", "Ä "]), c.random.u8(..30));
    if c.chance(50) {
        let account = json!({
            "name": c.words(), "kind": c.one_of(&["bank", "card"]), "code": c.chance(30).then_some(code),
            "opening_date": c.day(), "opening_balance_cents": c.amount() * c.one_of(&[1, 0, -1]),
        });
        return call("create_bank_account", account);
    }
    let class = c.one_of(&["asset", "liability", "equity", "revenue", "expense"]);
    call("create_ledger", json!({ "code": code, "name": c.words(), "type": class }))
}

fn change_ledger(c: &mut Chooser) -> Call {
    call("update_ledger", json!({ "ledger_id": c.one_of(&["6400", "2300", "6500"]), "active": c.chance(80) }))
}

fn configure(c: &mut Chooser) -> Call {
    let year = c.maybe(20, |c| c.random.u8(1..=12));
    call("update_business", json!({ "tax_recoverable": c.chance(50), "fiscal_year_start": year }))
}

fn contact(c: &mut Chooser) -> Call {
    let (kind, terms) = (c.one_of(&["customer", "vendor"]), c.one_of(&[0, 7, 30, 45]));
    if c.books.all(kind).len() < 2 && c.chance(70) {
        return call(format!("create_{kind}"), json!({ "name": c.words(), "terms_days": terms }));
    }
    call(
        format!("update_{kind}"),
        json!({ format!("{kind}_id"): c.record(&[kind], |_| true)?["id"], "terms_days": terms }),
    )
}
