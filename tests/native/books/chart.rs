//! The chart of accounts.

use super::shop::*;
use crate::support::*;

fn changing(code: &str, change: Value) -> Value {
    with(&json!({ "ledger_id": code }), change)
}

#[test]
fn a_new_business_has_the_default_chart_and_its_accounts_take_the_next_codes() {
    let shop = Shop::new();
    for kind in ["bank", "card", "card"] {
        shop.ok("create_bank_account", json!({ "name": "Another", "kind": kind }));
    }
    for (class, codes) in [
        ("asset", "1000 1001 1050 1060 1090 1100 1200 1300 1500 1590"),
        ("liability", "2000 2100 2101 2200 2300 2400 2500"),
        ("equity", "3000 3100 3800 3900"),
        ("revenue", "4000 4800 4900 4999"),
        ("expense", "5000 6000 6100 6200 6300 6400 6500 6700 6800 6900 6999"),
    ] {
        let ledgers = shop.ok("list_ledgers", json!({ "type": class }));
        assert_eq!(each(&ledgers["items"], "code"), codes.split(' ').collect::<Value>());
    }
}

#[test]
fn a_system_ledger_is_found_by_its_role_and_stays_active() {
    let shop = Shop::new();
    for code in "1050 1060 1090 1100 1300 2000 2200 3800 3900 4000 4900 4999 6000 6700 6900 6999".split(' ') {
        shop.refused("update_ledger", changing(code, json!({ "active": false })))
            .is("INVALID_STATE", "system");
    }
    shop.refused("update_ledger", changing("4000", json!({ "type": "expense" })))
        .is("INVALID_STATE", "fixed");
    shop.ok("update_ledger", changing("1100", json!({ "code": "1110", "name": "Debtors" })));
    shop.ok("update_ledger", changing("4000", json!({ "code": "1100" })));
    shop.invoice(&shop.customer("Acme"), "2027-03-02", 500);
    assert_eq!(shop.balances("2027-03-02"), json!({ "1100": -500, "1110": 500 }));
    assert_has(&shop.get("ledger", &json!("1110")), json!({ "name": "Debtors", "balance_cents": 500 }));
}

#[test]
fn a_ledger_keeps_its_type_once_used_and_takes_nothing_new_once_retired() {
    let shop = Shop::new();
    let new = json!({ "code": "6600", "name": "Insurance", "type": "asset" });
    shop.ok("create_ledger", new.clone());
    shop.refused("create_ledger", new).is("VALIDATION_ERROR", "6600");
    shop.ok("update_ledger", changing("6600", json!({ "type": "expense" })));
    let posted = shop.entry("2026-03-02", "6600", "2300", 100);
    shop.refused("update_ledger", changing("6600", json!({ "type": "asset" }))).is("INVALID_STATE", "fixed");
    shop.refused("update_ledger", changing("6600", json!({}))).is("MISSING_REQUIRED_FIELD", "no field");

    let draft = with(&items(100, None), json!({ "customer_id": shop.customer("Acme"), "ledger_id": "6600" }));
    let invoice = shop.make("create_invoice", draft);
    shop.ok("update_ledger", changing("6600", json!({ "active": false })));
    for (tool, arguments) in [
        ("create_journal_entry", entry("2026-03-02", "6600", "2300", 1)),
        (
            "categorize_transaction",
            json!({ "transaction_id": shop.line("2026-04-01", -1), "ledger_id": "6600" }),
        ),
        ("finalize_invoice", json!({ "invoice_id": invoice })),
    ] {
        shop.refused(tool, arguments).is("INVALID_STATE", "not active");
    }
    assert_eq!(shop.balances("2026-03-02"), json!({ "2300": -100, "6600": 100 }));
    shop.ok("reverse_journal_entry", json!({ "journal_entry_id": posted }));
}

#[test]
fn a_child_is_of_its_parents_type_and_classed_as_it_is() {
    let shop = Shop::new();
    let child = |class: &str| json!({ "code": "7000", "name": "Vans", "type": class, "parent_id": "1500" });
    shop.refused("create_ledger", child("expense")).is("VALIDATION_ERROR", "one type");
    assert_eq!(shop.ok("create_ledger", child("asset"))["cash_flow_class"], "investing");
    shop.refused("update_ledger", changing("1500", json!({ "type": "expense" })))
        .is("VALIDATION_ERROR", "one type");
    for parent in ["1500", "7000"] {
        shop.refused("update_ledger", changing("1500", json!({ "parent_id": parent })))
            .is("VALIDATION_ERROR", "itself");
    }
    assert_has(
        &shop.ok("update_ledger", changing("7000", json!({ "parent_id": null }))),
        json!({ "parent_id": null }),
    );
}

#[test]
fn a_name_in_place_of_a_code_is_answered_with_the_code() {
    let refusal = Shop::new().refused("get_ledger", json!({ "ledger_id": "Rent" }));
    assert_eq!((&*refusal.code, &refusal.error["did_you_mean"][0]), ("NOT_FOUND", &json!("6100 (Rent)")));
}
