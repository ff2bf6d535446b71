//! Filters, totals and paging.

use super::imports::IMPORT;
use super::random::Run;
use super::shop::*;
use super::worked_month::worked_month;
use crate::support::*;

/// One field of all that a list finds, which its total must count.
#[track_caller]
fn found(shop: &Shop, tool: &str, filters: Value, field: &str) -> Value {
    let page = shop.ok(tool, filters);
    assert_eq!(page["total"], list(&page["items"]).len());
    each(&page["items"], field)
}

fn id_of(shop: &Shop, tool: &str, words: &str) -> Value {
    shop.ok(tool, json!({ "search": words }))["items"][0]["id"].take()
}

#[test]
fn the_pages_of_every_list_hold_each_item_once() {
    let mut run = Run::new(200, World::new().keeper(json!({})));
    (0..200).for_each(|_| drop(run.step()));
    let kinds = ["invoice", "bill", "credit_memo", "vendor_credit", "invoice_payment", "bill_payment"];
    while kinds.iter().any(|kind| run.books.all(kind).len() < 2) {
        run.step();
    }
    let shop = &run.shop;
    super::inbox::furnish_lists(shop);
    // Rows are held only until the run decides them.
    shop.line("2030-01-05", -1000);
    shop.line("2030-02-05", 700);
    let held = "Date,Description,Amount\n2030-01-05,Tea,-1.000\n2030-01-06,Bus,-1.000";
    shop.job(IMPORT, json!({ "ledger_id": "1000", "content": held, "mapping": { "decimal_mark": "." } }));
    // With every month open, there are blockers too.
    shop.call("reopen_period", json!({ "period_end": "2020-01-31", "reason": "For packages" })).ok();
    for end in ["2020-01-31", "2020-02-29"] {
        shop.job("trigger_month_end_close", json!({ "period_end": end, "force": true, "reason": "Filed" }));
        shop.job("generate_report", json!({ "report_type": "tax", "format": "csv" }));
    }
    super::rules::stock(shop);
    (0..2).for_each(|_| drop(shop.invoice(&shop.customer("Late"), "2030-01-05", 1000)));
    // Active namesakes are an anomaly.
    for name in ["Oak", "Oak", "Ash", "Ash"] {
        shop.vendor(name);
    }
    (1..3).for_each(|amount| drop(shop.line("2030-01-05", amount)));
    let to_reconcile = super::reconciliation::furnish_lists(shop);
    let lists = daybook::books::TOOLS.iter().copied().flatten().map(|tool| tool.about.name);
    let lists = lists.filter(|name| name.starts_with("list_") && *name != "list_my_businesses");
    let others = [
        ("get_match_review", to_reconcile.clone()),
        ("get_unmatched", to_reconcile),
        ("get_general_ledger", json!({})),
        ("get_bulk_suggested_matches", json!({})),
        ("search_counterparty_registry", json!({})),
        ("export_counterparty_audit", json!({})),
        ("get_activity_feed", json!({})),
        ("get_user_activity", json!({})),
        ("get_entity_audit_trail", json!({ "entity_id": shop.id })),
        ("search_entities", json!({ "query": "e" })),
        ("list_journal_entries", json!({ "ledger_id": "1000" })),
        ("list_invoices", json!({ "unpaid": true })),
        ("list_transactions", json!({ "ledger_id": "1000" })),
    ];
    for (tool, filters) in lists.map(|name| (name, json!({}))).chain(others) {
        let walk = |limit: usize| {
            let (mut items, mut page) = (Vec::new(), json!({ "next_cursor": "" }));
            while let Some(cursor) = page["next_cursor"].as_str() {
                page = shop.ok(tool, with(&filters, json!({ "limit": limit, "cursor": cursor })));
                assert!((1..=limit).contains(&list(&page["items"]).len()), "{tool}");
                items.extend_from_slice(list(&page["items"]));
            }
            assert_eq!(page["total"], items.len(), "{tool}");
            items
        };
        let all = walk(200);
        assert!(all.len() > 1, "{tool} has nothing to page");
        assert_eq!(walk(1 + all.len() / 7), all, "{tool}");
    }
}

#[test]
fn a_page_holds_50_unless_asked_and_its_cursor_fits_no_other_list() {
    let shop = Shop::new();
    let lines = vec![json!({ "date": "2026-03-02", "amount_cents": 1, "description": "Till" }); 51];
    shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": lines }));
    let first = shop.ok("list_transactions", json!({}));
    assert_eq!((list(&first["items"]).len(), &first["total"]), (50, &json!(51)));
    // A newer line does not shift the next page.
    shop.line("2026-03-03", 2);
    let next = json!({ "cursor": first["next_cursor"] });
    assert_eq!(each(&shop.ok("list_transactions", next.clone())["items"], "amount_cents"), json!([1]));
    shop.refused("list_invoices", next).is("INVALID_ARGUMENT", "cursor");
    shop.refused("list_transactions", json!({ "limit": 201 })).is("INVALID_ARGUMENT", "limit");
    shop.refused("list_transactions", json!({ "start_date": "2026-03-02", "end_date": "2026-03-01" }))
        .is("VALIDATION_ERROR", "range");
}

#[test]
fn documents_and_payments_are_filtered() {
    let shop = worked_month();
    let (birch, elm) = (id_of(&shop, "list_customers", "birch"), id_of(&shop, "list_vendors", "elm"));
    for (tool, filters, totals) in [
        ("list_invoices", json!({}), json!([25_000, 40_000, 80_000, 171_395, 50_000])),
        ("list_invoices", json!({ "status": "paid" }), json!([40_000, 80_000, 171_395])),
        ("list_invoices", json!({ "customer_id": birch }), json!([25_000, 80_000])),
        ("list_invoices", json!({ "customer_id": birch, "status": "void" }), json!([25_000])),
        ("list_invoices", json!({ "overdue": true }), json!([50_000])),
        ("list_invoices", json!({ "overdue": false, "end_date": "2026-03-02" }), json!([171_395])),
        (
            "list_invoices",
            json!({ "start_date": "2026-03-05", "end_date": "2026-03-23" }),
            json!([40_000, 80_000]),
        ),
        ("list_invoices", json!({ "search": "SUPPORT" }), json!([171_395])),
        ("list_invoices", json!({ "search": "birch", "status": "paid" }), json!([80_000])),
        ("list_bills", json!({ "vendor_id": elm }), json!([120_000])),
        ("list_bills", json!({ "status": "partially_paid", "overdue": true }), json!([30_000])),
        ("list_credit_memos", json!({ "has_remaining_balance": true }), json!([5000])),
        ("list_credit_memos", json!({ "has_remaining_balance": false }), json!([10_825])),
        ("list_vendor_credits", json!({ "status": "applied" }), json!([5000])),
        ("list_vendor_credits", json!({ "vendor_id": elm }), json!([])),
    ] {
        assert_eq!(found(&shop, tool, filters.clone(), "total_cents"), totals, "{tool} {filters}");
    }
    for (tool, filters, amounts) in [
        ("list_invoice_payments", json!({}), json!([60_570, 40_000, 100_000, 80_000])),
        (
            "list_invoice_payments",
            json!({ "invoice_id": id_of(&shop, "list_invoices", "acme") }),
            json!([60_570, 100_000]),
        ),
        ("list_invoice_payments", json!({ "customer_id": birch }), json!([80_000])),
        ("list_invoice_payments", json!({ "search": "dune" }), json!([40_000])),
        ("list_invoice_payments", json!({ "start_date": "2026-04-01" }), json!([60_570])),
        ("list_bill_payments", json!({ "status": "cleared" }), json!([120_000])),
        ("list_bill_payments", json!({ "status": "uncleared" }), json!([])),
    ] {
        assert_eq!(found(&shop, tool, filters.clone(), "amount_cents"), amounts, "{tool} {filters}");
    }
    shop.refused("list_invoices", json!({ "status": "received" })).is("INVALID_ENUM", "received");
    shop.refused("list_invoices", json!({ "customer_id": elm })).is("NOT_FOUND", "customer");
}

#[test]
fn lines_are_annotated_ticked_and_filtered() {
    let shop = worked_month();
    let line = id_of(&shop, "list_transactions", "corner");
    let notes = json!({ "counterparty": "Mr Patel", "notes": "Milk", "tags": ["kitchen"] });
    assert_has(&shop.ok("update_transaction", with(&notes, json!({ "transaction_id": line }))), notes);
    shop.ok("mark_reviewed", json!({ "transaction_ids": [id_of(&shop, "list_transactions", "thank")] }));
    shop.ok("mark_transactions_reconciled", json!({ "transaction_ids": [line] }));
    let amounts = |filters| found(&shop, "list_transactions", filters, "amount_cents");
    for (filters, expected) in [
        (json!({ "ledger_id": "2100" }), json!([6000, -4500, -4500])),
        (json!({ "ledger_id": "2100", "reviewed": false }), json!([-4500, -4500])),
        (json!({ "reviewed": true }), json!([6000])),
        (json!({ "reconciled": true }), json!([-1999])),
        (json!({ "uncategorized": true }), json!([-1999])),
        (json!({ "uncategorized": false, "start_date": "2026-03-30" }), json!([60_570])),
        (json!({ "status": "linked", "end_date": "2026-03-11" }), json!([77_600, -120_000])),
        (json!({ "search": "kitchen" }), json!([-1999])),
    ] {
        assert_eq!(amounts(filters.clone()), expected, "{filters}");
    }
    shop.refused("void_transaction", json!({ "transaction_id": line })).is("INVALID_STATE", "reconciled");
    shop.ok("mark_transactions_reconciled", json!({ "transaction_ids": [line], "value": false }));
    shop.ok("void_transaction", json!({ "transaction_id": line }));
    assert_eq!(
        [amounts(json!({ "search": "corner" })), amounts(json!({ "status": "void" }))],
        [json!([]), json!([-1999])]
    );
}

#[test]
fn entries_ledgers_contacts_periods_and_businesses_are_filtered() {
    let shop = worked_month();
    shop.ok(
        "update_customer",
        json!({ "customer_id": id_of(&shop, "list_customers", "birch"), "active": false }),
    );
    shop.ok("update_ledger", json!({ "ledger_id": "6400", "active": false }));
    shop.close("2026-01-31");
    for (tool, filters, field, expected) in [
        ("list_journal_entries", json!({ "source": "manual" }), "date", json!(["2026-03-31"])),
        (
            "list_journal_entries",
            json!({ "ledger_id": "2000" }),
            "source",
            json!(["vendor_credit", "bill", "payment", "bill"]),
        ),
        (
            "list_journal_entries",
            json!({ "search": "birch", "start_date": "2026-03-27" }),
            "date",
            json!(["2026-03-28", "2026-03-27"]),
        ),
        ("list_ledgers", json!({ "search": "tax" }), "balance_cents", json!([0, 12_237])),
        (
            "list_ledgers",
            json!({ "search": "4000", "as_of": "2026-03-31" }),
            "balance_cents",
            json!([278_333]),
        ),
        ("list_ledgers", json!({ "active": false }), "name", json!(["Payroll"])),
        ("list_bank_accounts", json!({}), "balance_cents", json!([595_171, 200_000, -3000])),
        ("list_customers", json!({ "active": true }), "name", json!(["Acme", "Cedar", "Dune"])),
        ("list_vendors", json!({ "search": "SUPP" }), "name", json!(["Folio Supplies"])),
        (
            "list_accounting_periods",
            json!({ "status": "closed" }),
            "period_end",
            json!(["2026-01-31", "2025-12-31"]),
        ),
        (
            "list_accounting_periods",
            json!({ "start_date": "2026-01-15", "end_date": "2026-02-01" }),
            "status",
            json!(["open", "closed"]),
        ),
        (
            "search_entities",
            json!({ "query": "acme" }),
            "type",
            json!(["customer", "invoice", "credit_memo"]),
        ),
        (
            "search_entities",
            json!({ "query": "hand", "types": ["journal_entry"] }),
            "type",
            json!(["journal_entry"]),
        ),
        ("list_my_businesses", json!({}), "role", json!(["admin"])),
        ("find_business", json!({ "name": "fern" }), "id", json!([shop.id])),
        ("find_business", json!({ "name": "Zinc" }), "id", json!([])),
    ] {
        assert_eq!(found(&shop, tool, filters.clone(), field), expected, "{tool} {filters}");
    }
}
