//! The ways that the same money could be counted twice, and is not.

use super::shop::*;
use crate::support::*;

const END: &str = "2026-12-31";

fn filing(line: &Value, ledger: &str) -> Value {
    json!({ "transaction_id": line, "ledger_id": ledger })
}

#[test]
fn marked_paid_and_then_the_line_arrives() {
    for (noun, ledger, sign) in [("invoice", "4000", 1), ("bill", "6100", -1)] {
        let shop = Shop::new();
        let id = match noun {
            "invoice" => shop.invoice(&shop.customer("Acme"), "2026-03-02", 10_000),
            _ => shop.bill(&shop.vendor("Elm"), "2026-03-02", 10_000, ledger),
        };
        let document = json!({ format!("{noun}_id"): id });
        let marked =
            shop.ok(&format!("mark_{noun}_paid"), with(&document, json!({ "paid_on": "2026-03-15" })));
        let line = shop.line("2026-03-17", sign * 10_000);
        shop.refused("categorize_transaction", filing(&line, ledger)).is("POSSIBLE_DUPLICATE", "marked paid");
        let linked =
            shop.ok(&format!("link_{noun}_payment"), with(&document, json!({ "transaction_id": line })));
        assert_eq!(linked["payment_id"], marked["payment_id"]);
        let payments = || {
            let all = shop.ok(&format!("list_{noun}_payments"), document.clone());
            json!([each(&all["items"], "status"), each(&all["items"], "date")])
        };
        assert_eq!(payments(), json!([["cleared"], ["2026-03-15"]]));
        assert_eq!(shop.balances(END), json!({ "1000": sign * 10_000, ledger: -sign * 10_000 }));

        // Taking the line away leaves the payment that was marked.
        shop.ok("unlink_payment", json!({ "transaction_id": line }));
        assert_eq!(
            (payments(), shop.standing(noun, &id)),
            (json!([["uncleared"], ["2026-03-15"]]), json!(["paid", 0]))
        );
    }
}

#[test]
fn a_line_looks_like_a_marked_payment_within_five_percent_and_ten_days() {
    let shop = Shop::new();
    shop.mark_paid(&shop.invoice(&shop.customer("Acme"), "2026-03-02", 10_000), "2026-03-15", 10_000);
    for (date, amount) in [("2026-03-05", 9500), ("2026-03-25", 10_500)] {
        let line = shop.line(date, amount);
        shop.refused("categorize_transaction", filing(&line, "4000")).is("POSSIBLE_DUPLICATE", "Acme");
        shop.file(&line, "2500");
        shop.ok("categorize_transaction", with(&filing(&line, "4000"), json!({ "allow_duplicate": true })));
    }
    for (date, amount) in [
        ("2026-03-04", 10_000),
        ("2026-03-26", 10_000),
        ("2026-03-15", 9499),
        ("2026-03-15", 10_501),
        ("2026-03-15", -10_000),
    ] {
        shop.file(&shop.line(date, amount), "4000");
    }
}

#[test]
fn a_marked_payment_clears_in_parts() {
    let shop = Shop::new();
    let invoice = shop.invoice(&shop.customer("Acme"), "2026-03-02", 1000);
    let payment = shop.mark_paid(&invoice, "2026-03-03", 1000);
    let first = shop.link(&shop.line("2026-03-04", 600), &invoice, json!({}));
    assert!(text(&first["warnings"][0]).contains("$4.00"));
    assert_eq!(shop.balances(END), json!({ "1000": 600, "1050": 400, "4000": -1000 }));
    shop.link(&shop.line("2026-03-05", 400), &invoice, json!({}));
    assert_eq!(shop.balances(END), json!({ "1000": 1000, "4000": -1000 }));
    shop.ok("unlink_payment", json!({ "payment_id": payment }));
    assert_eq!(shop.balances(END), json!({ "1000": 1000, "1100": 1000, "4000": -1000, "4999": -1000 }));
}

#[test]
fn categorised_and_then_linked() {
    let shop = Shop::new();
    let (invoice, line) =
        (shop.invoice(&shop.customer("Acme"), "2026-03-02", 1200), shop.line("2026-03-05", 1200));
    let filed = shop.ok("categorize_transaction", with(&filing(&line, "4000"), json!({ "tax_rate": 20 })));
    assert!(text(&filed["warnings"][0]).contains("INV-0001"));
    shop.link(&line, &invoice, json!({}));
    assert_eq!(shop.balances(END), json!({ "1000": 1200, "4000": -1200 }));
    for basis in ["accrual", "cash"] {
        let tax = shop.report("get_tax_report", "2026-03-01", END, json!({ "basis": basis }));
        assert_has(&tax, json!({ "net_sales_cents": 1200, "net_due_cents": 0 }));
    }
    shop.refused("categorize_transaction", filing(&line, "4800")).is("INVALID_STATE", "linked");
    shop.refused("void_transaction", json!({ "transaction_id": line })).is("INVALID_STATE", "linked");
    shop.ok("unlink_payment", json!({ "transaction_id": line }));
    assert_eq!(shop.standing("invoice", &invoice), json!(["open", 1200]));
    assert_eq!(shop.file(&line, "4800")["status"], "categorized");
}

#[test]
fn transfers_and_card_repayments_are_neither_income_nor_expense() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
    shop.file(&shop.line_on("2100", "2026-03-02", -9000, "Desk"), "6300");
    shop.file(&shop.line_on("2100", "2026-03-03", 1000, "Desk, in part refunded"), "6300");
    let (out, repaid) =
        (shop.line("2026-03-10", -8000), shop.line_on("2100", "2026-03-15", 8000, "Thank you"));
    let others = [shop.line_on("2100", "2026-03-16", 8000, "Too late"), shop.line("2026-03-10", 8000)];
    assert_eq!(each(&shop.get("transaction", &out)["transfer_candidates"], "id"), json!([repaid]));
    others.iter().for_each(|line| drop(shop.ok("void_transaction", json!({ "transaction_id": line }))));

    shop.refused("categorize_transaction", filing(&out, "1000")).is("VALIDATION_ERROR", "another account");
    shop.file(&out, "2100");
    shop.file(&repaid, "1000");
    assert_eq!(
        shop.balances("2026-03-14"),
        json!({ "1000": -8000, "1090": 8000, "2100": -8000, "6300": 8000 })
    );
    assert_eq!(shop.balances(END), json!({ "1000": -8000, "6300": 8000 }));
}

#[test]
fn lines_and_invoices_are_many_to_many() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let [first, second] = [1000, 700].map(|total| shop.invoice(&acme, "2026-03-02", total));
    let [small, large] = [400, 1500].map(|amount| shop.line("2026-03-05", amount));
    let asking =
        |line, amount| json!({ "invoice_id": first, "transaction_id": line, "amount_cents": amount });
    shop.refused("link_invoice_payment", asking(&small, 401)).is("VALIDATION_ERROR", "$4.00");
    shop.refused("link_invoice_payment", asking(&large, 1001)).is("VALIDATION_ERROR", "$10.00");
    assert_eq!(shop.link(&small, &first, json!({}))["balance_cents"], 600);
    assert_eq!(shop.link(&large, &first, json!({}))["status"], "paid");
    shop.refused("link_invoice_payment", asking(&large, 1)).is("INVALID_STATE", "paid");
    assert_eq!(shop.link(&large, &second, json!({}))["status"], "paid");
    assert_has(
        &shop.get("transaction", &large),
        json!({ "status": "uncategorized", "uncategorized_cents": 200 }),
    );
    shop.file(&large, "4800");
    assert_eq!(shop.balances(END), json!({ "1000": 1900, "4000": -1700, "4800": -200 }));

    shop.ok("unlink_payment", json!({ "transaction_id": large, "invoice_id": first }));
    assert_eq!(
        [&first, &second].map(|id| shop.standing("invoice", id)),
        [json!(["partially_paid", 600]), json!(["paid", 0])]
    );
}

#[test]
fn an_overpayment_is_a_credit_that_posts_once_and_is_earned_when_applied() {
    let shop = Shop::new();
    let (acme, line) = (shop.customer("Acme"), shop.line("2026-03-05", 1550));
    let credit = shop.link(
        &line,
        &shop.invoice(&acme, "2026-03-02", 1000),
        json!({ "overpayment": "credit" }),
    )["credit_id"]
        .take();
    assert_has(
        &shop.get("credit_memo", &credit),
        json!({ "status": "issued", "balance_cents": 550, "reason": "overpayment" }),
    );
    assert_eq!(shop.balances(END), json!({ "1000": 1550, "1100": -550, "4000": -1000 }));

    let later = shop.invoice_with(&acme, "2026-04-02", items(1000, Some(10.0)));
    shop.ok("apply_credit_memo", json!({ "credit_memo_id": credit, "invoice_id": later }));
    let cash = |start, end| {
        let report = shop.report("get_pnl_report", start, end, json!({ "basis": "cash" }));
        json!([by_code(&report["revenue"])["4000"], report["unapplied_receipts_cents"]])
    };
    assert_eq!(
        [cash("2026-03-01", "2026-03-31"), cash("2026-04-01", END)],
        [json!([1000, 550]), json!([500, -550])]
    );

    let unlink = json!({ "transaction_id": line });
    shop.refused("unlink_payment", unlink.clone()).is("INVALID_STATE", "applied");
    shop.ok("unapply_credit_memo", json!({ "credit_memo_id": credit }));
    shop.ok("unlink_payment", unlink);
    assert_eq!(shop.standing("credit_memo", &credit), json!(["void", 0]));
    assert_eq!(
        shop.balances("2026-03-31"),
        json!({ "1000": 1550, "1100": 1000, "4000": -1000, "4999": -1550 })
    );
}

#[test]
fn an_overpaid_bill_leaves_a_vendor_credit() {
    let shop = Shop::new();
    let bill = shop.bill(&shop.vendor("Elm"), "2026-03-02", 1000, "6100");
    let link = json!({ "bill_id": bill, "transaction_id": shop.line("2026-03-05", -1320), "fee_cents": 20, "overpayment": "credit" });
    assert_eq!(
        shop.standing("vendor_credit", &shop.ok("link_bill_payment", link)["credit_id"]),
        json!(["issued", 300])
    );
    assert_eq!(shop.balances(END), json!({ "1000": -1320, "2000": 300, "6000": 20, "6100": 1000 }));
}

#[test]
fn money_dated_before_its_document_is_unapplied_until_then() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    shop.link(&shop.line("2026-03-05", 400), &shop.invoice(&acme, "2026-03-20", 1000), json!({}));
    let credit = shop.credit_memo(&acme, "2026-03-20", items(150, None));
    shop.ok("refund_credit", json!({ "credit_id": credit, "transaction_id": shop.line("2026-03-10", -150) }));
    for (day, current, unapplied) in
        [("2026-03-04", 0, 0), ("2026-03-09", 0, -400), ("2026-03-19", 0, -250), ("2026-03-20", 600, 0)]
    {
        assert_has(
            &shop.ok("get_ar_snapshot", json!({ "as_of": day })),
            json!({ "current_cents": current, "unapplied_cents": unapplied, "overdue_cents": 0, "total_cents": current + unapplied }),
        );
    }
}

#[test]
fn a_processors_payout_is_split_into_invoices_a_refund_and_fees() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let [first, second] = [1000, 500].map(|total| shop.invoice(&acme, "2026-03-02", total));
    shop.mark_paid(&second, "2026-03-03", 500);
    let (credit, line) =
        (shop.credit_memo(&acme, "2026-03-03", items(200, None)), shop.line("2026-03-05", 1256));
    let payout = |fees: i64| {
        json!({ "transaction_id": line, "splits": [
            { "invoice_id": first, "amount_cents": 1000 }, { "invoice_id": second, "amount_cents": 500 },
            { "credit_id": credit, "amount_cents": -200 }, { "ledger_id": "6000", "amount_cents": fees },
        ] })
    };
    shop.refused("categorize_transaction", payout(-43)).is("VALIDATION_ERROR", "$12.57");
    assert_has(
        &shop.ok("categorize_transaction", payout(-44)),
        json!({ "status": "linked", "uncategorized_cents": 0 }),
    );
    assert_eq!(shop.balances(END), json!({ "1000": 1256, "4000": -1500, "4900": 200, "6000": 44 }));
    let cash = shop.report("get_pnl_report", "2026-03-01", END, json!({ "basis": "cash" }));
    assert_eq!(
        (by_code(&cash["revenue"]), &cash["net_profit_cents"]),
        (json!({ "4000": 1500, "4900": -200 }), &json!(1256))
    );
}

#[test]
fn a_line_is_in_one_category_on_every_day_even_after_a_reopening() {
    let shop = Shop::new();
    let line = shop.line("2026-01-15", 1200);
    let file = |ledger, more| shop.ok("categorize_transaction", with(&filing(&line, ledger), more));
    file("4000", json!({ "tax_rate": 20 }));
    shop.close("2026-01-31");
    file("2500", json!({ "posting_date": "2026-02-10" }));
    shop.reopen("2026-01-31");
    assert!(text(&file("4800", json!({ "tax_rate": 20 }))["warnings"][0]).contains("posted on 2026-02-10"));
    assert_eq!(shop.balances("2026-01-31"), json!({ "1000": 1200, "2200": -200, "4000": -1000 }));
    assert_eq!(shop.balances(END), json!({ "1000": 1200, "2200": -200, "4800": -1000 }));
}

#[test]
fn a_line_is_not_used_again_for_the_days_that_it_paid_an_invoice() {
    let shop = Shop::new();
    let (invoice, line) =
        (shop.invoice(&shop.customer("Acme"), "2026-01-02", 1000), shop.line("2026-01-15", 1000));
    shop.link(&line, &invoice, json!({}));
    shop.ok("unlink_payment", json!({ "transaction_id": line, "date": "2026-02-10" }));
    shop.file(&line, "4800");
    let early = json!({ "transaction_id": line, "date": "2026-02-09" });
    shop.refused("void_transaction", early).is("VALIDATION_ERROR", "2026-02-10");
    shop.ok("void_transaction", json!({ "transaction_id": line }));
    assert_eq!(shop.balances("2026-02-09"), json!({ "1000": 1000, "4000": -1000 }));
    assert_eq!(shop.balances("2026-02-10"), json!({ "1100": 1000, "4000": -1000 }));
}
