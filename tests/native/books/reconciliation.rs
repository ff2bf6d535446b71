//! Reconciling by hand: the arithmetic, what completing freezes, and the ways back.

use daybook::books::reconciliation::unreconciled;
use daybook::kernel::db::Database;
use daybook::kernel::values::{Day, FromText};

use super::readers::pdf_pages;
use super::shop::*;
use crate::support::*;

pub const TICK: &str = "mark_transactions_reconciled";

/// Gives the argument that names it.
#[track_caller]
pub fn start(shop: &Shop, end: &str, closing: i64, more: Value) -> Value {
    let arguments = json!({ "ledger_id": "1000", "end_date": end, "closing_balance_cents": closing });
    json!({ "reconciliation_id": shop.make("start_reconciliation", with(&arguments, more)) })
}

#[track_caller]
pub fn assert_stands(shop: &Shop, this: &Value, expected: Value) {
    assert_has(&shop.ok("get_reconciliation", this.clone()), expected);
}

#[track_caller]
fn reconcile(shop: &Shop, end: &str, closing: i64) -> Value {
    let this = start(shop, end, closing, json!({}));
    shop.ok(TICK, this.clone());
    shop.ok("complete_reconciliation", this.clone());
    this
}

/// Several each of anomalies, reconciliations, pairs and leftovers. Gives the argument that names the one in progress.
pub fn furnish_lists(shop: &Shop) -> Value {
    let on = json!({ "ledger_id": shop.make("create_bank_account", json!({ "name": "Paged" })) });
    shop.ok("complete_reconciliation", start(shop, "2030-01-01", 0, on.clone()));
    let items = [-1, -1, -2, -2, -3]
        .map(|it| json!({ "date": "2030-01-05", "amount_cents": it * 1000, "description": "Kiosk" }));
    shop.ok("create_transactions", with(&on, json!({ "items": items })));
    let rows =
        ["-1.000", "-2.000", "4.000", "5.000"].map(|amount| format!("2030-01-05,Kiosk,{amount}\n")).concat();
    let file =
        json!({ "content": format!("Date,Description,Amount\n{rows}"), "mapping": { "decimal_mark": "." } });
    start(shop, "2030-01-31", 0, with(&on, file))
}

fn open_at(amount: i64) -> Value {
    json!({ "date": "2026-02-28", "rows": [posting("1000", amount), posting("3000", -amount)] })
}

fn last_statement(shop: &Shop) -> Value {
    let account = shop.ok("get_bank_balances", json!({}))["accounts"][0].take();
    assert_eq!(shop.ok("list_bank_accounts", json!({}))["items"][0], account);
    json!([account["last_statement_date"], account["last_statement_balance_cents"]])
}

#[test]
fn a_month_completes_at_no_difference_and_its_outstanding_line_clears_in_the_next() {
    let shop = Shop::new();
    shop.ok("set_opening_balances", open_at(10_000));
    let [sale, rent, cheque, april] = [("03-02", 5000), ("03-05", -1200), ("03-30", -700), ("04-02", 90)]
        .map(|(day, amount)| shop.line(&format!("2026-{day}"), amount));
    let march = start(&shop, "2026-03-31", 13_800, json!({}));
    shop.ok(TICK, json!({ "transaction_ids": [sale, april] }));
    assert_stands(
        &shop,
        &march,
        json!({
            "opening_balance_cents": 10_000, "ticked_cents": 5000, "difference_cents": -1200,
            "outstanding_count": 2, "outstanding_cents": -1900, "ticked_later_count": 1,
        }),
    );
    shop.refused("complete_reconciliation", march.clone()).is("INVALID_STATE", "difference is -$12.00");
    assert_eq!(last_statement(&shop), json!([null, null]));
    shop.ok(TICK, json!({ "transaction_ids": [rent] }));
    shop.ok("complete_reconciliation", march.clone());
    assert_eq!(last_statement(&shop), json!(["2026-03-31", 13_800]));

    let next = start(&shop, "2026-04-30", 13_190, json!({}));
    assert_stands(
        &shop,
        &next,
        json!({ "opening_balance_cents": 13_800, "ticked_cents": 90, "difference_cents": -700 }),
    );
    assert_eq!(each(&shop.ok("get_unmatched", next.clone())["items"], "id"), json!([cheque]));
    assert_eq!(shop.ok(TICK, next.clone())["count"], 1);
    shop.ok("complete_reconciliation", next.clone());
    assert_stands(
        &shop,
        &march,
        json!({
            "status": "completed", "ticked_in_cents": 5000, "ticked_out_cents": -1200, "difference_cents": 0, "outstanding_cents": -700,
        }),
    );
    assert_stands(&shop, &next, json!({ "ticked_count": 2, "outstanding_count": 0 }));
    assert_eq!(
        each(&shop.ok("list_reconciliations", json!({}))["items"], "end_date"),
        json!(["2026-04-30", "2026-03-31"])
    );
}

#[test]
fn completing_freezes_ticks_until_the_latest_is_reopened() {
    let shop = Shop::new();
    let (line, entry) = (shop.line("2026-03-02", 500), shop.entry("2026-04-02", "1000", "4000", 100));
    let (march, april) = (reconcile(&shop, "2026-03-31", 500), reconcile(&shop, "2026-04-30", 600));
    let untick = json!({ "transaction_ids": [line], "value": false });
    for (tool, arguments) in [
        (TICK, untick.clone()),
        (TICK, with(&april, json!({ "value": false }))),
        ("void_transaction", json!({ "transaction_id": line })),
        ("reverse_journal_entry", json!({ "journal_entry_id": entry })),
        ("complete_reconciliation", april.clone()),
        ("reopen_reconciliation", with(&april, json!({ "discard": true }))),
    ] {
        let refusal = shop.refused(tool, arguments);
        refusal.is("INVALID_STATE", "completed");
        assert!(text(&refusal.error["how_to_fix"]).contains("reopen_reconciliation"), "{tool}");
    }
    assert_eq!(shop.file(&line, "4000")["reconciliation_id"], march["reconciliation_id"]);

    shop.refused("reopen_reconciliation", march.clone()).is("INVALID_STATE", "the one to 2026-04-30");
    shop.ok("reopen_reconciliation", april.clone());
    assert_eq!(last_statement(&shop), json!(["2026-03-31", 500]));
    assert_stands(&shop, &april, json!({ "status": "in_progress", "ticked_cents": 100 }));
    shop.refused("reopen_reconciliation", april.clone()).is("INVALID_STATE", "is in progress");
    shop.refused("reopen_reconciliation", march.clone()).is("INVALID_STATE", "2026-04-30 is in progress");
    shop.ok("reopen_reconciliation", with(&april, json!({ "discard": true })));
    shop.refused("get_reconciliation", april).is("NOT_FOUND", "reconciliation");
    shop.ok("reopen_reconciliation", march);
    assert_eq!(last_statement(&shop), json!([null, null]));
    shop.ok(TICK, untick);
    shop.ok("void_transaction", json!({ "transaction_id": line }));
    shop.refused(TICK, json!({ "transaction_ids": [line] })).is("INVALID_STATE", "void");
}

#[test]
fn an_account_has_one_in_progress_which_can_be_corrected() {
    let shop = Shop::new();
    shop.ok("set_opening_balances", open_at(100));
    let refused = |more: Value| {
        let usual = json!({ "ledger_id": "1000", "end_date": "2026-03-31", "closing_balance_cents": 1 });
        shop.refused("start_reconciliation", with(&usual, more))
    };
    refused(json!({ "replace": true })).is("INVALID_STATE", "no reconciliation in progress");
    refused(json!({ "end_date": "2026-02-27" })).is("VALIDATION_ERROR", "2026-02-28 or later");
    refused(json!({ "ledger_id": "4000" })).is("VALIDATION_ERROR", "no bank account");
    refused(json!({ "mapping": {} })).is("INVALID_ARGUMENT", "mapping");
    shop.refused("start_reconciliation", json!({ "ledger_id": "1000", "end_date": "2026-03-31" }))
        .is("MISSING_REQUIRED_FIELD", "closing_balance_cents");

    shop.ok(TICK, json!({ "transaction_ids": [shop.line("2026-03-20", 50)] }));
    let this = start(&shop, "2026-03-13", 510, json!({}));
    refused(json!({})).is("INVALID_STATE", "in progress, to 2026-03-13");
    assert_eq!(start(&shop, "2026-03-31", 150, json!({ "replace": true })), this);
    shop.ok("complete_reconciliation", this);
    refused(json!({})).is("VALIDATION_ERROR", "after 2026-03-31");
}

#[test]
fn an_opening_balance_moves_the_first_reconciliation_until_that_is_completed() {
    let shop = Shop::new();
    let this = start(&shop, "2026-03-31", 900, json!({}));
    shop.ok("set_opening_balances", open_at(900));
    shop.ok("complete_reconciliation", this);
    shop.ok("set_opening_balances", open_at(900));
    let without = json!({ "date": "2026-02-28", "rows": [posting("1500", 5), posting("3000", -5)] });
    for changed in [open_at(901), without] {
        shop.refused("set_opening_balances", changed).is("INVALID_STATE", "reconciled to 2026-03-31");
    }
}

#[test]
fn a_card_owes_a_negative_balance_and_a_closed_month_can_be_reconciled() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card", "opening_date": "2026-02-28", "opening_balance_cents": -1000 }));
    shop.line_on("2100", "2026-03-14", -4500, "Software");
    shop.line("2026-03-14", 77);
    shop.close("2026-03-31");
    let mistaken = json!({ "ledger_id": "2100", "end_date": "2026-03-31", "closing_balance_cents": 5500 });
    assert!(text(&shop.ok("start_reconciliation", mistaken)["warnings"][0]).contains("owed is negative"));
    let this = start(&shop, "2026-03-31", -5500, json!({ "ledger_id": "2100", "replace": true }));
    shop.ok(TICK, this.clone());
    shop.ok("complete_reconciliation", this.clone());
    assert!(text(&shop.ok("reopen_reconciliation", this)["warnings"][0]).contains("closed"));
}

#[test]
fn an_account_is_unreconciled_from_its_opening_or_its_first_line() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Savings", "opening_date": "2026-04-10" }));
    shop.line("2026-03-02", 500);
    let behind = |day: &str| {
        let (database, day): (&dyn Database, _) = (&shop.world.db, Day::from_text(day).unwrap());
        let accounts = futures::executor::block_on(database.load(unreconciled(text(&shop.id), day))).unwrap();
        accounts.into_iter().map(|account| account.name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(["2026-03-01", "2026-03-31", "2026-04-30"].map(behind), ["", "Checking", "Checking Savings"]);
    reconcile(&shop, "2026-04-15", 500);
    shop.ok("update_ledger", json!({ "ledger_id": "1001", "active": false }));
    shop.ok("create_bank_account", json!({ "name": "New" }));
    assert_eq!(["2026-03-31", "2026-04-30", "2027-03-31"].map(behind), ["", "", "Checking New"]);
}

#[test]
fn the_report_is_a_pdf_behind_a_link_that_expires() {
    let shop = Shop::new();
    shop.ok("set_opening_balances", open_at(10_000));
    shop.line_on("1000", "2026-03-02", 500, "Żabka");
    let march = reconcile(&shop, "2026-03-31", 10_500);
    shop.line_on("1000", "2026-03-30", -70, "Cheque");
    reconcile(&shop, "2026-04-30", 10_430);
    let link = shop.ok("download_reconciliation_pdf", march);
    let reply = shop.download(&link["download_url"]);
    assert_eq!(reply.header("content-type"), "application/pdf");
    assert!(reply.header("content-disposition").contains("reconciliation-2026-03-31.pdf"));
    let page = pdf_pages(&reply.bytes).concat().join("\n");
    let expected = "Opening balance 100.00\nTicked money in 5.00\nTicked money out 0.00\nDifference 0.00\n\
        Closing balance on the statement 2026-03-31 105.00\nOutstanding lines -0.70\nBalance in the books 2026-03-31 104.30\n\
        Outstanding lines (1)\nCheque 2026-03-30 -0.70\nTotal -0.70\nTicked lines (1)\nŻabka 2026-03-02 5.00";
    assert!(page.contains(expected), "{page}");
    shop.world.pass(DAY);
    assert_ne!(shop.download(&link["download_url"]).status, 200);
}
