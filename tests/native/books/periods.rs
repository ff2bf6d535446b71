//! Closed months, and the dates that corrections take.

use super::shop::*;
use crate::support::*;

const TODAY: &str = "2027-03-10";

#[test]
fn nothing_is_posted_applied_or_unapplied_in_a_closed_month() {
    let (shop, day) = (Shop::new(), "2026-01-31");
    let (acme, line, manual) =
        (shop.customer("Acme"), shop.line(day, 100), shop.entry(day, "6100", "2300", 100));
    let [invoice, untouched] = [(); 2].map(|()| shop.invoice(&acme, day, 1000));
    let both = json!({ "credit_memo_id": shop.credit_memo(&acme, day, items(100, None)), "invoice_id": invoice, "amount_cents": 10, "date": day });
    shop.ok("apply_credit_memo", both.clone());
    let payment = shop.mark_paid(&invoice, day, 100);
    shop.close(day);
    let draft = shop
        .make("create_invoice", with(&items(100, None), json!({ "customer_id": acme, "issue_date": day })));
    for (tool, arguments) in [
        ("create_journal_entry", entry(day, "6100", "2300", 1)),
        ("reverse_journal_entry", json!({ "journal_entry_id": manual, "date": day })),
        (
            "create_bank_account",
            json!({ "name": "Savings", "opening_date": day, "opening_balance_cents": 1 }),
        ),
        ("categorize_transaction", json!({ "transaction_id": line, "ledger_id": "2500" })),
        (
            "categorize_transaction",
            json!({ "transaction_id": line, "ledger_id": "2500", "posting_date": day }),
        ),
        ("void_transaction", json!({ "transaction_id": line, "date": day })),
        ("link_invoice_payment", json!({ "transaction_id": line, "invoice_id": invoice })),
        ("finalize_invoice", json!({ "invoice_id": draft })),
        ("mark_invoice_paid", json!({ "invoice_id": invoice, "paid_on": day })),
        ("unlink_payment", json!({ "payment_id": payment, "date": day })),
        ("write_off_invoice", json!({ "invoice_id": invoice, "date": day })),
        ("void_invoice", json!({ "invoice_id": untouched, "date": day })),
        ("apply_credit_memo", both.clone()),
        ("unapply_credit_memo", both),
        ("update_business", json!({ "fiscal_year_start": 4 })),
    ] {
        shop.refused(tool, arguments).is("PERIOD_CLOSED", "closed");
    }
    let filed = shop.balances(day);
    let paid = shop.link(&line, &untouched, json!({ "posting_date": "2026-02-01" }));
    assert_eq!((&paid["settlements"][0]["date"], shop.balances(day)), (&json!("2026-02-01"), filed));
}

#[test]
fn a_correction_keeps_its_originals_date_while_that_is_open_and_else_is_dated_today() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let originals = |day| {
        let [voided, paid] = [(); 2].map(|()| shop.invoice(&acme, day, 1000));
        let credit =
            json!({ "credit_memo_id": shop.credit_memo(&acme, day, items(100, None)), "invoice_id": paid });
        shop.ok("apply_credit_memo", credit.clone());
        [
            ("void_invoice", json!({ "invoice_id": voided }), "/voided_on"),
            ("void_transaction", json!({ "transaction_id": shop.line(day, 5) }), "/voided_on"),
            (
                "reverse_journal_entry",
                json!({ "journal_entry_id": shop.entry(day, "6100", "2300", 1) }),
                "/date",
            ),
            (
                "unlink_payment",
                json!({ "payment_id": shop.mark_paid(&paid, day, 100) }),
                "/payments/0/unlinked_on",
            ),
            ("unapply_credit_memo", credit, "/settlements/0/undone_on"),
        ]
    };
    let (closed, open) = (originals("2026-01-20"), originals("2026-02-20"));
    shop.close("2026-01-31");
    for (tool, arguments, _) in &open {
        shop.refused(tool, with(arguments, json!({ "date": "2026-02-19" })))
            .is("VALIDATION_ERROR", "2026-02-20");
    }
    for (undoings, expected) in [(closed, TODAY), (open, "2026-02-20")] {
        for (tool, arguments, date) in undoings {
            assert_eq!(shop.ok(tool, arguments).pointer(date).unwrap(), expected, "{tool}");
        }
    }
}

#[test]
fn what_was_undone_on_its_own_day_does_not_push_a_void_out_of_its_quarter() {
    let shop = Shop::new();
    let invoice = shop.invoice_with(&shop.customer("Acme"), "2026-03-28", items(1000, Some(20.0)));
    shop.ok("unlink_payment", json!({ "payment_id": shop.mark_paid(&invoice, "2026-04-03", 1200) }));
    shop.ok("write_off_invoice", json!({ "invoice_id": invoice, "date": "2026-07-01" }));
    assert_eq!(shop.ok("void_invoice", json!({ "invoice_id": invoice }))["voided_on"], "2026-03-28");
    for day in ["2026-03-31", "2026-06-30", "2026-07-01"] {
        assert_eq!(shop.balances(day), json!({}));
    }
}

#[test]
fn an_invoice_is_not_voided_for_days_on_which_it_was_paid() {
    let shop = Shop::new();
    let invoice = shop.invoice(&shop.customer("Acme"), "2026-03-02", 1000);
    shop.ok(
        "unlink_payment",
        json!({ "payment_id": shop.mark_paid(&invoice, "2026-03-05", 1000), "date": "2026-03-09" }),
    );
    shop.refused("void_invoice", json!({ "invoice_id": invoice, "date": "2026-03-08" }))
        .is("VALIDATION_ERROR", "2026-03-09");
    shop.refused("mark_invoice_paid", json!({ "invoice_id": invoice, "paid_on": "2026-03-08" }))
        .is("VALIDATION_ERROR", "undone later");
    assert_eq!(shop.ok("void_invoice", json!({ "invoice_id": invoice }))["voided_on"], "2026-03-09");
}

#[test]
fn the_right_line_can_replace_a_wrong_one_of_a_closed_month() {
    let shop = Shop::new();
    let (invoice, wrong) =
        (shop.invoice(&shop.customer("Acme"), "2027-01-04", 1000), shop.line("2027-01-15", 1000));
    shop.link(&wrong, &invoice, json!({}));
    shop.close("2027-01-31");
    shop.ok("unlink_payment", json!({ "transaction_id": wrong }));
    // The wrong line pays the invoice until today, so the right one can only from then.
    let paid = shop.link(&shop.line("2027-02-05", 1000), &invoice, json!({}));
    assert_eq!((&paid["status"], &paid["settlements"][1]["date"]), (&json!("paid"), &json!(TODAY)));
    assert_eq!(shop.balances("2027-02-28"), json!({ "1000": 2000, "4000": -1000, "4999": -1000 }));
}

#[test]
fn months_close_in_order_and_reopen_with_all_later_ones() {
    let shop = Shop::new();
    let line = shop.line("2026-12-05", 100);
    let close = |end: &str| json!({ "period_end": end });
    shop.refused("close_period", close("2027-01-30")).is("VALIDATION_ERROR", "last day");
    shop.refused("close_period", close("2027-03-31")).is("INVALID_STATE", "not over");
    shop.refused("close_period", close("2027-02-28")).is("INVALID_STATE", "Uncategorized");
    shop.refused("close_period", with(&close("2027-02-28"), json!({ "force": true })))
        .is("MISSING_REQUIRED_FIELD", "reason");
    shop.file(&line, "4000");
    shop.ok("close_period", close("2027-02-28"));
    shop.refused("close_period", close("2027-01-31")).is("INVALID_STATE", "already");
    let statuses = || each(&shop.ok("list_accounting_periods", json!({}))["items"], "status");
    assert_eq!(statuses(), json!(["open", "closed", "closed", "closed"]));

    shop.refused("reopen_period", close("2027-01-31")).is("MISSING_REQUIRED_FIELD", "reason");
    assert_eq!(shop.reopen("2027-01-31")["closed_through"], "2026-12-31");
    assert_eq!(statuses(), json!(["open", "open", "open", "closed"]));
    shop.refused("reopen_period", with(&close("2027-01-31"), json!({ "reason": "Again" })))
        .is("INVALID_STATE", "open");
}

#[test]
fn an_earlier_month_stays_closed_although_nothing_was_posted_in_it() {
    let shop = Shop::new();
    shop.entry("2026-04-05", "6100", "2300", 100);
    shop.close("2026-04-30");
    shop.reopen("2026-04-30");
    shop.refused("create_journal_entry", entry("2026-03-31", "6100", "2300", 1))
        .is("PERIOD_CLOSED", "2026-03-31");
    // No closed statement has a figure that another fiscal year would change.
    shop.ok("update_business", json!({ "fiscal_year_start": 4 }));
}

#[test]
fn today_is_the_businesss_own() {
    let shop = Shop::with(json!({ "timezone": "Pacific/Kiritimati" }));
    assert_has(
        &shop.ok("get_business_info", json!({})),
        json!({ "today": "2027-03-11", "closed_through": null }),
    );
    let draft = with(&items(100, None), json!({ "customer_id": shop.customer("Acme") }));
    assert_eq!(shop.ok("create_invoice", draft)["issue_date"], "2027-03-11");
}
