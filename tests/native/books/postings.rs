//! What each event debits and credits, and the states that it moves its document through.

use super::shop::*;
use crate::support::*;

/// Makes a call, and checks all that it posts: by ledger code, with debits positive.
#[track_caller]
fn posts(shop: &Shop, tool: &str, arguments: Value, expected: Value) -> Value {
    let known = shop.world.db.count("entries");
    let result = shop.ok(tool, arguments);
    let moved = format!(
        "SELECT json_group_object(code, amount) FROM (
           SELECT sort AS code, sum(postings.amount) AS amount FROM postings JOIN records ON records.id = ledger_id
           WHERE entry_id IN (SELECT id FROM entries WHERE rowid > {known}) GROUP BY 1)"
    );
    assert_eq!(shop.world.db.json(&moved), [expected]);
    result
}

#[test]
fn an_invoice_from_draft_to_bad_debt() {
    let shop = Shop::new();
    let lines = json!([
        { "description": "Design", "unit_price_cents": 80_000, "tax_rate": 10 },
        { "description": "Retainer", "unit_price_cents": 20_000, "ledger_id": "2400" },
    ]);
    let draft =
        json!({ "customer_id": shop.customer("Acme"), "issue_date": "2026-03-02", "line_items": lines });
    let draft = posts(&shop, "create_invoice", draft, json!({}));
    assert_has(&draft, json!({ "status": "draft", "number": null, "due_date": "2026-04-01" }));
    let (id, invoice) = (&draft["id"], json!({ "invoice_id": draft["id"] }));
    let sale = json!({ "1100": 108_000, "2200": -8000, "2400": -20_000, "4000": -80_000 });
    assert_has(
        &posts(&shop, "finalize_invoice", invoice.clone(), sale),
        json!({ "status": "open", "number": "INV-0001", "posted_on": "2026-03-02" }),
    );

    let deposit = json!({ "transaction_id": shop.line("2026-03-05", 29_000), "fee_cents": 1000 });
    posts(
        &shop,
        "link_invoice_payment",
        with(&invoice, deposit),
        json!({ "1100": -30_000, "4999": 29_000, "6000": 1000 }),
    );
    assert_eq!(shop.standing("invoice", id), json!(["partially_paid", 78_000]));
    let cheque = json!({ "paid_on": "2026-03-09", "amount_cents": 50_000 });
    posts(&shop, "mark_invoice_paid", with(&invoice, cheque), json!({ "1050": 50_000, "1100": -50_000 }));
    let cleared = json!({ "transaction_id": shop.line("2026-03-11", 49_500), "fee_cents": 500 });
    posts(
        &shop,
        "link_invoice_payment",
        with(&invoice, cleared),
        json!({ "1050": -50_000, "4999": 49_500, "6000": 500 }),
    );
    assert_eq!(shop.standing("invoice", id), json!(["partially_paid", 28_000]));

    posts(&shop, "write_off_invoice", invoice, json!({ "1100": -28_000, "6700": 28_000 }));
    assert_has(
        &shop.get("invoice", id),
        json!({ "status": "uncollectible", "balance_cents": 0, "overdue": false }),
    );
    let recovered = json!({ "transaction_id": shop.line("2027-03-10", 8000), "ledger_id": "6700" });
    posts(&shop, "categorize_transaction", recovered, json!({ "4999": 8000, "6700": -8000 }));
}

#[test]
fn a_bill_from_draft_to_paid_with_its_tax_recovered_or_not() {
    let recovered = json!({ "1300": 20_000, "1500": 100_000, "2000": -120_000 });
    for (is_recoverable, cost) in [(true, recovered), (false, json!({ "1500": 120_000, "2000": -120_000 }))] {
        let shop = Shop::with(json!({ "tax_recoverable": is_recoverable }));
        let draft = with(
            &items(100_000, Some(20.0)),
            json!({ "vendor_id": shop.vendor("Elm"), "issue_date": "2026-03-02" }),
        );
        let id = shop.make("create_bill", draft);
        let bill = json!({ "bill_id": id });
        shop.refused("mark_bill_received", bill.clone()).is("INVALID_STATE", "draft");
        assert_eq!(posts(&shop, "approve_bill", bill.clone(), json!({}))["status"], "forecasted");
        shop.refused("mark_bill_paid", bill.clone()).is("INVALID_STATE", "forecasted");
        shop.refused("mark_bill_received", bill.clone()).is("MISSING_REQUIRED_FIELD", "ledger_id");
        let received = with(&bill, json!({ "ledger_id": "1500", "received_date": "2026-03-04" }));
        assert_has(
            &posts(&shop, "mark_bill_received", received, cost),
            json!({ "status": "received", "posted_on": "2026-03-04" }),
        );

        let withdrawal = |date, amount| with(&bill, json!({ "transaction_id": shop.line(date, amount) }));
        posts(
            &shop,
            "link_bill_payment",
            withdrawal("2026-03-05", -20_000),
            json!({ "2000": 20_000, "6999": -20_000 }),
        );
        assert_eq!(shop.standing("bill", &id), json!(["partially_paid", 100_000]));
        posts(
            &shop,
            "mark_bill_paid",
            with(&bill, json!({ "paid_on": "2026-03-09" })),
            json!({ "1060": -100_000, "2000": 100_000 }),
        );
        posts(
            &shop,
            "link_bill_payment",
            withdrawal("2026-03-12", -100_000),
            json!({ "1060": 100_000, "6999": -100_000 }),
        );
        assert_eq!(shop.standing("bill", &id), json!(["paid", 0]));
    }
}

#[test]
fn a_credit_of_either_side_is_issued_applied_unapplied_refunded_and_voided() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let (acme, elm) = (shop.customer("Acme"), shop.vendor("Elm"));
    let sides = [
        (
            ("credit_memo", json!({ "customer_id": acme })),
            ("invoice", shop.invoice(&acme, "2026-03-01", 50_000)),
            json!({ "1100": -11_000, "2200": 1000, "4900": 10_000 }),
            (-7000, json!({ "1100": 7000, "6999": -7000 })),
        ),
        (
            ("vendor_credit", json!({ "vendor_id": elm, "ledger_id": "6300" })),
            ("bill", shop.bill(&elm, "2026-03-01", 50_000, "6300")),
            json!({ "1300": -1000, "2000": 11_000, "6300": -10_000 }),
            (7000, json!({ "2000": -7000, "4999": 7000 })),
        ),
    ];
    for ((noun, contact), (debt_noun, debt), issued, (refund, refunded)) in sides {
        let draft = with(
            &with(&contact, items(10_000, Some(10.0))),
            json!({ "issue_date": "2026-03-02", "reason": "goodwill" }),
        );
        let id = shop.make(&format!("create_{noun}"), draft);
        let (credit, tool) = (json!({ format!("{noun}_id"): id }), |verb| format!("{verb}_{noun}"));
        let both = with(&credit, json!({ format!("{debt_noun}_id"): debt }));
        let standings = || json!([shop.standing(noun, &id), shop.standing(debt_noun, &debt)[1]]);
        shop.refused(&tool("apply"), both.clone()).is("INVALID_STATE", "draft");
        assert_has(
            &posts(&shop, &tool("issue"), credit.clone(), issued.clone()),
            json!({ "status": "issued", "reason": "goodwill" }),
        );

        shop.refused(&tool("apply"), with(&both, json!({ "amount_cents": 11_001 })))
            .is("VALIDATION_ERROR", "$110.00");
        shop.refused(&tool("apply"), with(&both, json!({ "date": "2026-03-01" })))
            .is("VALIDATION_ERROR", "2026-03-02");
        posts(&shop, &tool("apply"), both.clone(), json!({}));
        assert_eq!(standings(), json!([["applied", 0], 39_000]));
        shop.refused(&tool("void"), credit.clone()).is("INVALID_STATE", "applied");
        posts(&shop, &tool("unapply"), with(&both, json!({ "amount_cents": 7000 })), json!({}));
        assert_eq!(standings(), json!([["partially_applied", 7000], 46_000]));

        let wrong_way = json!({ "credit_id": id, "transaction_id": shop.line("2026-03-09", -refund) });
        shop.refused("refund_credit", wrong_way).is("VALIDATION_ERROR", "money going");
        let line = json!({ "transaction_id": shop.line("2026-03-09", refund) });
        posts(&shop, "refund_credit", with(&line, json!({ "credit_id": id })), refunded);
        assert_eq!(standings(), json!([["applied", 0], 46_000]));

        shop.ok("unlink_payment", line);
        shop.ok(&tool("unapply"), credit.clone());
        assert_eq!(standings(), json!([["issued", 11_000], 50_000]));
        shop.refused(&tool("unapply"), both).is("INVALID_STATE", "not applied");
        let reversed =
            issued.as_object().unwrap().iter().map(|(code, amount)| (code, -cents(amount))).collect();
        assert_eq!(posts(&shop, &tool("void"), credit, reversed)["status"], "void");
    }
}

#[test]
fn voiding_reverses_only_what_was_posted() {
    let shop = Shop::new();
    let (invoice, elm) = (shop.invoice(&shop.customer("Acme"), "2026-03-02", 500), shop.vendor("Elm"));
    let voided =
        posts(&shop, "void_invoice", json!({ "invoice_id": invoice }), json!({ "1100": -500, "4000": 500 }));
    assert_has(&voided, json!({ "status": "void", "number": "INV-0001", "balance_cents": 0 }));
    let unposted = shop.make("create_bill", json!({ "vendor_id": elm, "amount_cents": 700 }));
    for (bill, moved) in [
        (shop.bill(&elm, "2026-03-02", 700, "6100"), json!({ "2000": 700, "6100": -700 })),
        (unposted, json!({})),
    ] {
        assert_eq!(posts(&shop, "cancel_bill", json!({ "bill_id": bill }), moved)["status"], "canceled");
    }
}

#[test]
fn a_line_posts_on_arrival_and_only_its_other_leg_ever_moves() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let arrival = |amount: i64, moved| {
        let lines = json!({ "ledger_id": "1000", "items": [{ "date": "2026-03-02", "amount_cents": amount, "description": "Till" }] });
        json!({ "transaction_id": posts(&shop, "create_transactions", lines, moved)["items"][0]["id"] })
    };
    let file = |line: &Value, more, moved| posts(&shop, "categorize_transaction", with(line, more), moved);
    let sale = arrival(1200, json!({ "1000": 1200, "4999": -1200 }));
    file(
        &sale,
        json!({ "ledger_id": "4000", "tax_rate": 20 }),
        json!({ "2200": -200, "4000": -1000, "4999": 1200 }),
    );
    file(
        &sale,
        json!({ "ledger_id": "4800" }),
        json!({ "2200": 200, "4000": 1000, "4800": -1200, "4999": 0 }),
    );
    let purchase = arrival(-600, json!({ "1000": -600, "6999": 600 }));
    file(
        &purchase,
        json!({ "ledger_id": "6300", "tax_rate": 20 }),
        json!({ "1300": 100, "6300": 500, "6999": -600 }),
    );
    let reversed = json!({ "1000": 600, "1300": -100, "6300": -500, "6999": 0 });
    assert_eq!(posts(&shop, "void_transaction", purchase.clone(), reversed)["status"], "void");
    shop.refused("void_transaction", purchase.clone()).is("INVALID_STATE", "void");
    shop.refused("categorize_transaction", with(&purchase, json!({ "ledger_id": "6300" })))
        .is("INVALID_STATE", "void");
}

#[test]
fn a_manual_entry_on_a_bank_account_makes_a_line_and_is_reversed_once() {
    let shop = Shop::new();
    let id = posts(
        &shop,
        "create_journal_entry",
        entry("2026-03-02", "1000", "3000", 900),
        json!({ "1000": 900, "3000": -900 }),
    )["id"]
        .take();
    let line = shop.ok("list_transactions", json!({}))["items"][0].take();
    assert_has(&line, json!({ "amount_cents": 900, "date": "2026-03-02", "status": "categorized" }));
    shop.refused("void_transaction", json!({ "transaction_id": line["id"] })).is("INVALID_STATE", "manual");

    let reverse = |id: &Value| json!({ "journal_entry_id": id });
    let reversal = posts(&shop, "reverse_journal_entry", reverse(&id), json!({ "1000": -900, "3000": 900 }));
    assert_has(&reversal, json!({ "reverses": id, "date": "2026-03-02" }));
    assert_eq!(shop.get("journal_entry", &id)["reversed_by"], reversal["id"]);
    assert_eq!(shop.get("transaction", &line["id"])["status"], "void");
    let invoice = shop.get("invoice", &shop.invoice(&shop.customer("Acme"), "2026-03-02", 500));
    for (id, why) in [(&id, "already"), (&reversal["id"], "itself"), (&invoice["entry_id"], "only through")] {
        shop.refused("reverse_journal_entry", reverse(id)).is("INVALID_STATE", why);
    }
}

#[test]
fn nothing_is_plugged_and_only_documents_move_the_control_ledgers() {
    let shop = Shop::new();
    let uneven =
        json!({ "description": "Off by one", "line_entries": [posting("6100", 100), posting("2300", -99)] });
    shop.refused("create_journal_entry", uneven).is("VALIDATION_ERROR", "$0.99");
    let line = shop.line("2026-03-02", 100);
    for control in ["1100", "2000"] {
        shop.refused("create_journal_entry", entry("2026-03-02", control, "4000", 100))
            .is("VALIDATION_ERROR", "only with invoices");
        let filed = json!({ "transaction_id": line, "ledger_id": control });
        shop.refused("categorize_transaction", filed).is("VALIDATION_ERROR", "only with invoices");
    }
}
