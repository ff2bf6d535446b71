//! Moving in from earlier books.

use super::shop::*;
use crate::support::*;

fn trial_balance(date: &str, rows: &[(&str, i64)]) -> Value {
    json!({ "date": date, "rows": rows.iter().map(|(code, amount)| posting(code, *amount)).collect::<Vec<_>>() })
}

fn opening(number: &str, contents: Value) -> Value {
    with(&contents, json!({ "opening": true, "number": number }))
}

#[test]
fn opening_documents_post_against_opening_balances_and_count_on_the_cash_basis_when_paid() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let acme = shop.customer("Acme");
    let invoice = shop.invoice_with(&acme, "2026-02-10", opening("2026/7", items(1000, Some(20.0))));
    let rent = with(&items(500, Some(20.0)), json!({ "ledger_id": "6100" }));
    let bill = shop.bill_with(&shop.vendor("Elm"), "2026-02-11", opening("E-1", rent));
    assert_eq!(shop.balances("2026-02-28"), json!({ "1100": 1200, "2000": -600, "3900": -600 }));
    assert_eq!(shop.link(&shop.line("2026-03-05", 1200), &invoice, json!({}))["number"], "2026/7");
    shop.ok("mark_bill_paid", json!({ "bill_id": bill, "paid_on": "2026-03-06" }));
    for (basis, profit, due) in [("accrual", 0, 0), ("cash", 500, 100)] {
        let report = |tool| shop.report(tool, "2026-01-01", "2026-03-31", json!({ "basis": basis }));
        assert_eq!(
            [
                cents(&report("get_pnl_report")["net_profit_cents"]),
                cents(&report("get_tax_report")["net_due_cents"])
            ],
            [profit, due]
        );
    }
    assert_eq!(shop.get("invoice", &shop.invoice(&acme, "2026-03-07", 1))["number"], "INV-0001");
    let twin = opening("2026/7", with(&items(1, None), json!({ "customer_id": acme })));
    shop.refused("create_invoice", twin).is("POSSIBLE_DUPLICATE", "2026/7");
}

#[test]
fn new_credit_memos_are_numbered_after_those_that_were_brought_in() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    shop.credit_memo(&acme, "2026-02-10", opening("CM-0002", items(100, None)));
    shop.credit_memo(&acme, "2026-02-10", opening("cm-0001", items(100, None)));
    assert_eq!(
        shop.get("credit_memo", &shop.credit_memo(&acme, "2026-03-02", items(100, None)))["number"],
        "CM-0003"
    );
}

#[test]
fn a_trial_balance_comes_in_with_this_years_profit_and_its_control_rows_are_only_compared() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
    shop.invoice_with(&shop.customer("Acme"), "2026-02-10", opening("7", items(3000, None)));
    let rows = [
        ("1000", 9000),
        ("1100", 3000),
        ("2000", -400),
        ("2100", -600),
        ("3800", -7000),
        ("4000", -5000),
        ("6100", 1000),
    ];
    let opened = shop.ok("set_opening_balances", trial_balance("2026-02-28", &rows));
    assert_eq!(each(&opened["comparisons"], "difference_cents"), json!([0, -400]));
    assert!(text(&opened["warnings"][0]).contains("Accounts Payable is $4.00"));
    shop.bill_with(
        &shop.vendor("Elm"),
        "2026-02-11",
        opening("E-1", json!({ "amount_cents": 400, "ledger_id": "6100" })),
    );
    // With every document entered, nothing is left in Opening Balances.
    assert_eq!(shop.balances("2026-02-28"), rows.into_iter().collect::<Value>());
    assert_eq!(
        shop.report("get_pnl_report", "2026-01-01", "2026-03-31", json!({}))["net_profit_cents"],
        4000
    );
    let accounts = shop.ok("list_bank_accounts", json!({}))["items"].take();
    assert_eq!(each(&accounts, "opening_balance_cents"), json!([9000, -600]));
}

#[test]
fn repeating_it_replaces_it_until_its_month_is_closed() {
    let shop = Shop::new();
    shop.ok(
        "create_bank_account",
        json!({ "name": "Savings", "opening_date": "2026-01-15", "opening_balance_cents": 50 }),
    );
    shop.ok(
        "set_opening_balances",
        trial_balance("2026-01-31", &[("1000", 900), ("1500", 100), ("3000", -1000)]),
    );
    let again = trial_balance("2026-02-28", &[("1001", 700), ("2500", -700)]);
    for _ in 0..2 {
        shop.ok("set_opening_balances", again.clone());
        assert_eq!(
            [shop.balances("2026-02-27"), shop.balances("2026-02-28")],
            [json!({}), json!({ "1001": 700, "2500": -700 })]
        );
    }
    let entry = &shop.ok("get_business_info", json!({}))["opening_balances"]["entry_id"];
    shop.refused("reverse_journal_entry", json!({ "journal_entry_id": entry }))
        .is("INVALID_STATE", "opening balances");
    shop.close("2026-02-28");
    shop.refused("set_opening_balances", with(&again, json!({ "date": "2026-03-31" })))
        .is("PERIOD_CLOSED", "2026-02-28");
}

#[test]
fn a_line_from_before_an_opening_balance_may_be_in_it_already() {
    let shop = Shop::new();
    shop.ok("set_opening_balances", trial_balance("2026-02-28", &[("1000", 900), ("3900", -900)]));
    let lines = json!({ "ledger_id": "1000", "items": [{ "date": "2026-02-27", "amount_cents": 5, "description": "Till" }] });
    shop.refused("create_transactions", lines.clone()).is("POSSIBLE_DUPLICATE", "opening balance");
    shop.ok("create_transactions", with(&lines, json!({ "allow_duplicate": true })));
}
