//! What may happen to a document in each state, its numbers, and many at once.

use super::shop::*;
use crate::support::*;

fn draft(customer: &Value, more: Value) -> Value {
    with(&with(&items(1000, None), json!({ "customer_id": customer })), more)
}

#[test]
fn an_invoice_refuses_what_its_state_does_not_allow() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let [open, part_paid, paid, void] = [(); 4].map(|()| shop.invoice(&acme, "2026-03-02", 1000));
    shop.mark_paid(&part_paid, "2026-03-03", 1);
    shop.mark_paid(&paid, "2026-03-03", 1000);
    shop.ok("void_invoice", json!({ "invoice_id": void }));
    let unposted = shop.make("create_invoice", draft(&acme, json!({})));
    for (invoice, status, tools) in [
        (&unposted, "draft", &["mark_invoice_paid", "void_invoice", "write_off_invoice"][..]),
        (&open, "open", &["finalize_invoice", "delete_invoice"]),
        (&part_paid, "partially paid", &["void_invoice", "delete_invoice"]),
        (&paid, "paid", &["void_invoice", "mark_invoice_paid", "write_off_invoice"]),
        (
            &void,
            "void",
            &["finalize_invoice", "void_invoice", "delete_invoice", "mark_invoice_paid", "write_off_invoice"],
        ),
    ] {
        tools.iter().for_each(|tool| {
            shop.refused(tool, json!({ "invoice_id": invoice })).is("INVALID_STATE", status)
        });
    }
    shop.ok("delete_invoice", json!({ "invoice_id": unposted }));
    shop.refused("get_invoice", json!({ "invoice_id": unposted })).is("NOT_FOUND", "invoice");
    let free = shop.make("create_invoice", draft(&acme, items(0, None)));
    shop.refused("finalize_invoice", json!({ "invoice_id": free })).is("VALIDATION_ERROR", "total");
}

#[test]
fn a_draft_changes_freely_and_a_posted_invoice_only_in_its_due_date_notes_and_tags() {
    let shop = Shop::new();
    let acme = shop.make("create_customer", json!({ "name": "Acme", "terms_days": 14 }));
    let first = shop.ok("create_invoice", draft(&acme, json!({})));
    assert_has(&first, json!({ "issue_date": "2027-03-10", "due_date": "2027-03-24" }));
    let change = |more| with(&json!({ "invoice_id": first["id"] }), more);
    let substance = [
        items(2000, Some(5.0)),
        json!({ "issue_date": "2027-02-01" }),
        json!({ "customer_id": shop.customer("Birch") }),
    ];
    substance.iter().for_each(|more| drop(shop.ok("update_invoice", change(more.clone()))));
    assert_has(
        &shop.ok("finalize_invoice", change(json!({}))),
        json!({ "total_cents": 2100, "due_date": "2027-02-15", "contact_name": "Birch", "overdue": true, "status": "open" }),
    );
    substance
        .into_iter()
        .for_each(|more| shop.refused("update_invoice", change(more)).is("INVALID_STATE", "open"));
    shop.refused("update_invoice", change(json!({}))).is("MISSING_REQUIRED_FIELD", "no field");
    shop.refused("update_invoice", change(json!({ "due_date": "2027-01-31" })))
        .is("VALIDATION_ERROR", "before");
    let allowed = json!({ "due_date": "2027-03-10", "notes": "Chased", "tags": ["late"] });
    assert_has(
        &shop.ok("update_invoice", change(allowed.clone())),
        with(&allowed, json!({ "overdue": false })),
    );
}

#[test]
fn a_bill_that_changes_its_total_needs_approving_again() {
    let shop = Shop::new();
    let bill = json!({ "bill_id": shop.make("create_bill", json!({ "vendor_id": shop.vendor("Elm"), "amount_cents": 500 })) });
    shop.ok("approve_bill", bill.clone());
    shop.refused("approve_bill", bill.clone()).is("INVALID_STATE", "forecasted");
    assert_eq!(shop.ok("update_bill", with(&bill, json!({ "ledger_id": "6100" })))["status"], "forecasted");
    assert_has(
        &shop.ok("update_bill", with(&bill, json!({ "amount_cents": 600 }))),
        json!({ "status": "draft", "total_cents": 600 }),
    );
    shop.ok("approve_bill", bill.clone());
    shop.ok("mark_bill_received", bill);
    assert_eq!(shop.balances("2027-03-10"), json!({ "2000": -600, "6100": 600 }));
}

#[test]
fn invoices_are_numbered_as_they_are_finalized_without_gaps() {
    let shop = Shop::with(json!({ "invoice_prefix": "F-", "next_invoice_number": 41 }));
    let acme = shop.customer("Acme");
    let [early, deleted, late] =
        [(); 3].map(|()| json!({ "invoice_id": shop.make("create_invoice", draft(&acme, json!({}))) }));
    shop.ok("delete_invoice", deleted);
    shop.ok("finalize_invoice", with(&early, json!({ "dry_run": true })));
    assert_eq!(shop.ok("finalize_invoice", late.clone())["number"], "F-0041");
    shop.ok("void_invoice", late);
    shop.ok("update_business", json!({ "next_invoice_number": 41 }));
    shop.refused("finalize_invoice", early.clone()).is("POSSIBLE_DUPLICATE", "F-0041");
    shop.ok("update_business", json!({ "next_invoice_number": 42 }));
    assert_eq!(shop.ok("finalize_invoice", early)["number"], "F-0042");
    shop.refused("create_invoice", draft(&acme, json!({ "number": "F-0099" })))
        .is("INVALID_ARGUMENT", "opening");
}

#[test]
fn the_same_number_from_the_same_vendor_is_a_possible_duplicate() {
    let shop = Shop::new();
    let [elm, folio] = ["Elm", "Folio"].map(|name| shop.vendor(name));
    let bill =
        |vendor: &Value, number: &str| json!({ "vendor_id": vendor, "number": number, "amount_cents": 500 });
    let first = shop.make("create_bill", bill(&elm, "A-17"));
    shop.refused("create_bill", bill(&elm, " a-17 ")).is("POSSIBLE_DUPLICATE", text(&first));
    let others = shop.make("create_bill", bill(&folio, "A-17"));
    shop.refused("update_bill", json!({ "bill_id": others, "vendor_id": elm }))
        .is("POSSIBLE_DUPLICATE", "A-17");
    let next = shop.make("create_bill", bill(&elm, "A-18"));
    shop.refused("update_bill", json!({ "bill_id": next, "number": "A-17" }))
        .is("POSSIBLE_DUPLICATE", "A-17");
    shop.ok("create_bill", with(&bill(&elm, "A-18"), json!({ "allow_duplicate": true })));
    shop.ok("cancel_bill", json!({ "bill_id": first }));
    shop.ok("create_bill", bill(&elm, "A-17"));
}

#[test]
fn a_credit_is_only_for_its_own_contact() {
    let shop = Shop::new();
    let credit = shop.credit_memo(&shop.customer("Acme"), "2026-03-02", items(100, None));
    let both = json!({ "credit_memo_id": credit, "invoice_id": shop.invoice(&shop.customer("Birch"), "2026-03-02", 100) });
    shop.refused("apply_credit_memo", both).is("VALIDATION_ERROR", "same customer");
}

#[test]
fn a_contact_is_changed_or_retired_and_never_deleted() {
    let shop = Shop::new();
    for (noun, creating) in [("customer", "create_invoice"), ("vendor", "create_bill")] {
        let id = shop.make(
            &format!("create_{noun}"),
            json!({ "name": "Acme", "email": "a@acme.test", "tax_id": "GB1" }),
        );
        let contact = json!({ format!("{noun}_id"): id });
        let change = json!({ "name": "Acme Ltd", "email": null, "terms_days": 7, "active": false });
        shop.ok(&format!("update_{noun}"), with(&contact, change.clone()));
        assert_has(&shop.get(noun, &id), with(&change, json!({ "tax_id": "GB1" })));
        shop.refused(creating, with(&contact, items(100, None))).is("INVALID_STATE", "not active");
    }
}

#[test]
fn the_requirements_name_what_is_missing() {
    let shop = Shop::with(json!({ "address": "1 Fern Row" }));
    let asked = || shop.ok("get_invoice_create_requirements", json!({}));
    assert_eq!(
        (&asked()["ready"], list(&asked()["missing"]).len(), list(&asked()["recommended"]).len()),
        (&json!(false), 1, 2)
    );
    shop.invoice(&shop.customer("Acme"), "2026-03-02", 100);
    shop.ok("update_business", json!({ "tax_id": "GB1", "payment_instructions": "By transfer" }));
    assert_has(
        &asked(),
        json!({ "ready": true, "missing": [], "recommended": [], "next_invoice_number": "INV-0002" }),
    );
}

/// The rows that were saved, and the index and reason of each that failed.
#[track_caller]
fn partly(shop: &Shop, tool: &str, arguments: Value) -> (Value, Value) {
    let mut refusal = shop.call(tool, arguments).unwrap_err();
    refusal.is("PARTIAL_SUCCESS", "rows were saved");
    let failed = list(&refusal.error["data"]["failed"])
        .iter()
        .map(|it| json!([it["index"], it["reason_code"]]))
        .collect();
    (refusal.error["data"]["succeeded"].take(), failed)
}

#[test]
fn bulk_rows_are_judged_singly_and_the_good_ones_are_saved() {
    let shop = Shop::new();
    let good = draft(&shop.customer("Acme"), json!({}));
    let rows = json!([
        good,
        with(&good, json!({ "customer_id": shop.id })),
        with(&good, json!({ "issue_date": "March" })),
        good
    ]);
    let (saved, failed) = partly(&shop, "bulk_create_invoices", json!({ "items": rows }));
    assert_eq!(failed, json!([[1, "NOT_FOUND"], [2, "INVALID_DATE_FORMAT"]]));
    let [first, second] = [0, 1].map(|index| json!({ "invoice_id": saved[index]["id"] }));
    shop.ok("finalize_invoice", first.clone());

    let repriced = [&first, &second].map(|invoice| with(invoice, items(700, None)));
    assert_eq!(
        partly(&shop, "bulk_update_invoices", json!({ "items": repriced })).1,
        json!([[0, "INVALID_STATE"]])
    );
    assert_eq!(each(&shop.ok("list_invoices", json!({}))["items"], "total_cents"), json!([700, 1000]));

    // Each row sees what those before it did.
    let payments = [600, 600, 400].map(|amount| with(&first, json!({ "amount_cents": amount })));
    assert_eq!(
        partly(&shop, "bulk_mark_invoices_paid", json!({ "items": payments })).1,
        json!([[1, "VALIDATION_ERROR"]])
    );
    shop.refused("bulk_mark_invoices_paid", json!({ "items": [first, second] }))
        .is("INVALID_STATE", "items[0]");
    shop.refused("bulk_create_invoices", json!({ "items": vec![good; 201] })).is("INVALID_ARGUMENT", "200");

    shop.close("2026-01-31");
    let lines = [("2026-01-31", 5), ("2026-02-01", 0), ("2026-02-01", 7)];
    let lines =
        lines.map(|(date, amount)| json!({ "date": date, "amount_cents": amount, "description": "Till" }));
    let (_, failed) = partly(&shop, "create_transactions", json!({ "ledger_id": "1000", "items": lines }));
    assert_eq!(failed, json!([[0, "PERIOD_CLOSED"], [1, "VALIDATION_ERROR"]]));
    assert_eq!(shop.balances("2027-03-10"), json!({ "1000": 7, "1050": 1000, "3800": -7, "4000": -1000 }));
}

#[test]
fn two_hundred_invoices_are_drafted_marked_paid_cleared_by_one_payout_and_unlinked() {
    let shop = Shop::new();
    let drafts = vec![draft(&shop.customer("Acme"), json!({})); 200];
    let saved = shop.ok("bulk_create_invoices", json!({ "items": drafts }))["items"].take();
    let invoices: Vec<_> =
        list(&saved).iter().map(|it| json!({ "invoice_id": it["id"], "amount_cents": 1000 })).collect();
    list(&saved).iter().for_each(|it| drop(shop.ok("finalize_invoice", json!({ "invoice_id": it["id"] }))));
    shop.ok("bulk_mark_invoices_paid", json!({ "items": invoices }));
    let line = json!({ "transaction_id": shop.line("2027-03-10", 200_000) });
    shop.ok("categorize_transaction", with(&line, json!({ "splits": invoices })));
    assert_eq!(shop.balances("2027-03-10"), json!({ "1000": 200_000, "4000": -200_000 }));
    shop.ok("unlink_payment", line);
    assert_eq!(
        shop.balances("2027-03-10"),
        json!({ "1000": 200_000, "1050": 200_000, "4000": -200_000, "4999": -200_000 })
    );
}
