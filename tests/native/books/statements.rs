//! The reports at their edges.

use chrono::{NaiveDate, TimeDelta};

use super::shop::*;
use crate::support::*;

/// Counted from the tests' today.
fn day(offset: i64) -> String {
    ("2027-03-10".parse::<NaiveDate>().unwrap() + TimeDelta::days(offset)).to_string()
}

#[test]
fn earlier_fiscal_years_are_retained_earnings_without_a_closing_entry() {
    let shop = Shop::with(json!({ "fiscal_year_start": 4 }));
    shop.entry("2025-03-31", "1200", "4000", 1);
    shop.entry("2026-03-31", "1200", "4000", 20);
    shop.entry("2026-04-01", "1200", "4000", 300);
    shop.entry("2026-04-01", "3800", "2300", 5);
    assert_eq!(shop.balances("2026-03-31"), json!({ "1200": 21, "3800": -1, "4000": -20 }));
    assert_eq!(shop.balances("2026-04-01"), json!({ "1200": 321, "2300": -5, "3800": -16, "4000": -300 }));
    assert_has(
        &shop.ok("get_balance_sheet", json!({})),
        json!({ "retained_earnings_cents": 16, "current_year_profit_cents": 300, "total_equity_cents": 316 }),
    );
    assert_has(
        &shop.ok("get_pnl_report", json!({})),
        json!({ "start_date": "2026-04-01", "end_date": "2027-03-10", "net_profit_cents": 300 }),
    );
    assert_eq!(shop.report("get_pnl_report", "2025-03-31", "2026-04-01", json!({}))["net_profit_cents"], 321);
    assert_eq!(shop.ok("list_journal_entries", json!({}))["total"], 4);
}

#[test]
fn gross_profit_is_before_other_expenses_and_uncategorised_amounts_are_flagged() {
    let shop = Shop::new();
    for (amount, ledger) in [(1000, "4000"), (-300, "5000"), (-200, "6100")] {
        shop.file(&shop.line(&day(0), amount), ledger);
    }
    let report = || shop.ok("get_pnl_report", json!({}));
    assert_has(
        &report(),
        json!({ "gross_profit_cents": 700, "net_profit_cents": 500, "has_uncategorized": false }),
    );
    shop.line(&day(0), 40);
    shop.line(&day(0), -5);
    assert_has(
        &report(),
        json!({ "net_profit_cents": 535, "has_uncategorized": true, "uncategorized_income_cents": 40, "uncategorized_expense_cents": 5 }),
    );
}

#[test]
fn credits_and_write_offs_recognise_nothing_on_the_cash_basis() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let invoice = shop.invoice(&acme, &day(-9), 1000);
    shop.ok("apply_credit_memo", json!({ "credit_memo_id": shop.credit_memo(&acme, &day(-8), items(100, None)), "invoice_id": invoice }));
    shop.mark_paid(&invoice, &day(-7), 250);
    shop.ok("write_off_invoice", json!({ "invoice_id": invoice }));
    let cash = shop.ok("get_pnl_report", json!({ "basis": "cash" }));
    assert_eq!([by_code(&cash["revenue"]), by_code(&cash["expenses"])], [json!({ "4000": 250 }), json!({})]);
}

#[test]
fn aging_buckets_end_at_0_30_60_and_90_days() {
    let shop = Shop::new();
    let (acme, elm) = (shop.customer("Acme"), shop.vendor("Elm"));
    for (index, late) in [-1, 0, 1, 30, 31, 60, 61, 90, 91].into_iter().enumerate() {
        let owed = json!({ "amount_cents": 1 << index, "due_date": day(-late), "ledger_id": "6100" });
        shop.invoice_with(&acme, &day(-100), owed.clone());
        shop.bill_with(&elm, &day(-100), owed);
    }
    shop.credit_memo(&acme, &day(0), items(11, None));
    shop.vendor_credit(&elm, &day(0), items(11, None));
    let aged = json!({
        "current_cents": 1 + 2, "days_1_30_cents": 4 + 8, "days_31_60_cents": 16 + 32, "days_61_90_cents": 64 + 128,
        "days_91_plus_cents": 256, "unapplied_cents": -11, "total_cents": 500,
    });
    for tool in ["get_ar_snapshot", "get_ap_snapshot", "get_aged_payables"] {
        assert_has(&shop.ok(tool, json!({})), aged.clone());
        assert_eq!(shop.ok(tool, json!({ "as_of": "9999-12-31" }))["days_91_plus_cents"], 511);
    }
    for (noun, id) in [("customer", acme), ("vendor", elm)] {
        assert_has(
            &shop.ok(&format!("get_{noun}_balance"), json!({ format!("{noun}_id"): id })),
            json!({ "balance_cents": 500, "overdue_cents": 508, "unapplied_credits_cents": 11, "aging": aged }),
        );
    }
}

#[test]
fn a_snapshot_lists_the_ten_largest_and_aged_payables_everyone() {
    let shop = Shop::new();
    (1..=11).for_each(|amount| {
        drop(shop.bill(&shop.vendor(&format!("Vendor {amount}")), &day(0), amount, "6100"))
    });
    for (tool, least) in [("get_ap_snapshot", 2), ("get_aged_payables", 1)] {
        let aging = shop.ok(tool, json!({}));
        assert_has(&aging, json!({ "total_cents": 66, "contact_count": 11 }));
        assert_eq!(each(&aging["contacts"], "total_cents"), (least..=11).rev().collect::<Value>());
    }
}

#[test]
fn opening_entries_are_no_flow_and_a_disposal_is_investing() {
    let shop = Shop::new();
    let rows = [("1000", 5000), ("1500", 10_000), ("1590", -6000), ("2500", -2000), ("4000", -7000)]
        .map(|(code, it)| posting(code, it));
    shop.ok("set_opening_balances", json!({ "date": "2026-03-01", "rows": rows }));
    shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
    shop.entry("2026-03-10", "6800", "1590", 1000);
    let disposal = [posting("1590", 7000), posting("6900", 3000), posting("1500", -10_000)];
    shop.ok(
        "create_journal_entry",
        json!({ "date": "2026-03-11", "description": "Van sold", "line_entries": disposal }),
    );
    for (amount, ledger) in [(3500, "6900"), (-400, "2500"), (-100, "3100"), (900, "4000")] {
        shop.file(&shop.line("2026-03-12", amount), ledger);
    }
    shop.file(&shop.line_on("2100", "2026-03-13", -70, "Paper"), "6300");
    let flow = shop.report("get_cash_flow", "2026-03-01", "2026-03-31", json!({}));
    assert_has(
        &flow,
        json!({
            "opening_cash_cents": 5000, "net_profit_cents": 330, "operating_cents": 900, "investing_cents": 3500,
            "financing_cents": -500, "closing_cash_cents": 8900,
        }),
    );
    assert_eq!(by_code(&flow["operating"]), json!({ "1590": 1000, "2100": 70, "6900": -500 }));
}

#[test]
fn the_tax_report_keeps_rates_apart_and_leaves_out_the_tax_office() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let (acme, elm) = (shop.customer("Acme"), shop.vendor("Elm"));
    for (net, rate) in [(1000, Some(20.0)), (300, Some(0.0)), (50, None)] {
        shop.invoice_with(&acme, &day(-5), items(net, rate));
    }
    shop.credit_memo(&acme, &day(-4), items(100, Some(20.0)));
    shop.bill_with(&elm, &day(-4), with(&items(400, Some(20.0)), json!({ "ledger_id": "1500" })));
    shop.vendor_credit(&elm, &day(-3), items(50, Some(20.0)));
    shop.ok(
        "categorize_transaction",
        json!({ "transaction_id": shop.line(&day(-2), -105), "ledger_id": "6500", "tax_rate": 5 }),
    );
    shop.file(&shop.line(&day(-1), -999), "2200");
    let report = shop.ok("get_tax_report", json!({}));
    let fields = [
        "label",
        "net_sales_cents",
        "tax_charged_cents",
        "net_purchases_cents",
        "tax_recoverable_cents",
        "net_due_cents",
    ];
    assert_eq!(
        list(&report["rows"]).iter().map(|row| json!(fields.map(|field| &row[field]))).collect::<Value>(),
        json!([
            ["20%", 900, 180, 350, 70, 110],
            ["5%", 0, 0, 100, 5, -5],
            ["Zero-rated", 300, 0, 0, 0, 0],
            ["Untaxed", 50, 0, 0, 0, 0]
        ])
    );
    assert_eq!(report["net_due_cents"], 105);
}

#[test]
fn the_proceeds_of_a_disposal_are_a_sale_whose_tax_is_owed() {
    let shop = Shop::new();
    let proceeds = json!({ "transaction_id": shop.line(&day(0), 1200), "ledger_id": "6900", "tax_rate": 20 });
    shop.ok("categorize_transaction", proceeds);
    assert_eq!(shop.balances(&day(0)), json!({ "1000": 1200, "2200": -200, "6900": -1000 }));
    assert_has(
        &shop.ok("get_tax_report", json!({})),
        json!({ "net_sales_cents": 1000, "net_purchases_cents": 0, "net_due_cents": 200 }),
    );
}

#[test]
fn a_statement_shows_what_was_undone_on_the_day_that_it_was() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let (old, voided) = (shop.invoice(&acme, "2026-02-02", 1000), shop.invoice(&acme, "2026-03-03", 70));
    shop.ok(
        "unlink_payment",
        json!({ "payment_id": shop.mark_paid(&old, "2026-02-20", 400), "date": "2026-03-02" }),
    );
    shop.ok("void_invoice", json!({ "invoice_id": voided, "date": "2026-03-04" }));
    let credit = shop.credit_memo(&acme, "2026-03-05", items(30, None));
    shop.ok("refund_credit", json!({ "credit_id": credit, "transaction_id": shop.line("2026-03-06", -30) }));
    shop.ok("write_off_invoice", json!({ "invoice_id": old, "date": "2026-04-01" }));
    let statement =
        shop.report("get_customer_statement", "2026-03-01", "2026-03-31", json!({ "customer_id": acme }));
    assert_has(&statement, json!({ "opening_balance_cents": 600, "closing_balance_cents": 1000 }));
    assert_eq!(each(&statement["activity"], "balance_cents"), json!([1000, 1070, 1000, 970, 1000]));
    assert_eq!(statement["aging"]["days_1_30_cents"], 1000);
}

#[test]
fn bills_are_paid_by_due_date_and_then_smallest_first_while_the_funds_last() {
    let shop = Shop::new();
    let [elm, folio] = ["Elm", "Folio"].map(|name| shop.vendor(name));
    shop.line(&day(-30), 1100);
    for (vendor, due, amount) in
        [(&elm, 8, 1), (&elm, 7, 100), (&elm, 0, 900), (&elm, 0, 300), (&folio, -5, 800)]
    {
        shop.bill_with(
            vendor,
            &day(-20),
            json!({ "amount_cents": amount, "due_date": day(due), "ledger_id": "6100" }),
        );
    }
    shop.vendor_credit(&folio, &day(-10), items(200, None));
    let advice = |funds| {
        let advice = shop.ok("get_payment_priority_suggestions", funds);
        assert_eq!(each(&advice["suggestions"], "amount_cents"), json!([600, 300, 900, 100, 1]));
        json!([each(&advice["suggestions"], "action"), advice["remaining_cents"]])
    };
    assert_eq!(advice(json!({ "reserve_cents": 100 })), json!([["pay", "pay", "short", "pay", "wait"], 0]));
    assert_eq!(
        advice(json!({ "available_cents": 599 })),
        json!([["short", "pay", "short", "pay", "wait"], 199])
    );
}

#[test]
fn bank_balances_are_by_the_books_on_a_day() {
    let shop = Shop::new();
    let card =
        json!({ "name": "Card", "kind": "card", "opening_date": day(-9), "opening_balance_cents": -300 });
    let card = shop.ok("create_bank_account", card)["ledger_id"].take();
    shop.line(&day(-2), 1000);
    shop.line_on("2100", &day(-1), -50, "Paper");
    for (asked, bank, owed) in [
        (json!({}), 1000, -350),
        (json!({ "as_of": day(-2) }), 1000, -300),
        (json!({ "ledger_id": card }), 0, -350),
    ] {
        assert_has(
            &shop.ok("get_bank_balances", asked),
            json!({ "total_bank_cents": bank, "total_card_cents": owed }),
        );
    }
    shop.refused("get_bank_balances", json!({ "ledger_id": "1200" }))
        .is("VALIDATION_ERROR", "no bank account");
}
