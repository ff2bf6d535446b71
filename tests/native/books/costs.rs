//! Cost follows the answer, not the books' age. It is counted in steps of SQLite's machine, never timed.

use super::catalogue::trial;
use super::examples::{Furnished, served};
use super::shop::*;
use crate::support::*;

/// Settled business, long ago and on one day, with contacts of its own.
fn pad(shop: &Shop, rounds: usize) {
    let (day, now) = ("2024-05-06", shop.world.now.replace(at("2024-05-06T12:00:00Z")));
    shop.ok("reopen_period", json!({ "period_end": "2024-05-31", "reason": "Padding" }));
    for _ in 0..rounds {
        let (customer, vendor) = (shop.customer("Past"), shop.vendor("Past"));
        shop.link(&shop.line(day, 3000), &shop.invoice(&customer, day, 3000), json!({}));
        let bill = shop.bill(&vendor, day, 3000, "6100");
        shop.ok("link_bill_payment", json!({ "bill_id": bill, "transaction_id": shop.line(day, -3000) }));
        shop.entry(day, "6800", "1590", 100);
        // Active namesakes would be an anomaly, and so a part of the answer.
        shop.ok("update_vendor", json!({ "vendor_id": vendor, "active": false }));
    }
    shop.world.now.set(now);
    shop.ok("close_period", json!({ "period_end": "2026-12-31" }));
}

#[test]
fn no_call_works_harder_in_older_books() {
    // These read everything by design.  The padding is also the latest in the audit trail.
    let scans = ["verify_books", "close_period", "export_dataset", "search_entities", "analyze_audit_log"];
    let exports = ["export_customers", "export_vendors"];
    let verifying =
        ["get_close_checklist", "get_close_score", "list_close_blockers", "trigger_month_end_close"];
    let scans = [&scans[..], &exports, &verifying].concat();
    let lists = [
        "list_invoices",
        "list_bills",
        "list_invoice_payments",
        "list_bill_payments",
        "list_transactions",
        "list_journal_entries",
    ];
    let [small, large] = [10, 40].map(|rounds| {
        let books = Furnished::new();
        pad(&books.shop, rounds);
        let limited = |name: &'static str| {
            let is_long =
                ["list_customers", "list_vendors", "get_activity_feed", "get_user_activity"].contains(&name);
            (name, books.example_with(name, if is_long { json!({ "limit": 5 }) } else { json!({}) }))
        };
        let filtered = [
            ("list_invoices", json!({ "overdue": true })),
            ("list_bills", json!({ "unpaid": true })),
            ("list_invoices", json!({ "status": "paid", "limit": 5 })),
            ("list_transactions", json!({ "uncategorized": true })),
            ("list_transactions", json!({ "start_date": "2027-01-01" })),
            ("list_journal_entries", json!({ "start_date": "2027-01-01" })),
            ("get_general_ledger", json!({ "start_date": "2027-01-01" })),
            ("get_top_expenses", json!({ "group_by": "vendor" })),
        ];
        let usual = served().map(|tool| tool.about.name).filter(|name| !scans.contains(name)).map(limited);
        let steps = |(tool, arguments): (&str, Value)| {
            books.shop.id();
            trial(&books.shop.world, || books.shop.ok(tool, arguments.clone()));
            (books.shop.world.log.borrow().last().unwrap()["rowsRead"].as_u64().unwrap(), tool.to_owned())
        };
        usual
            .chain(lists.map(|name| (name, json!({ "limit": 5 }))))
            .chain(filtered)
            .map(steps)
            .collect::<Vec<_>>()
    });
    let grown: Vec<_> = small.iter().zip(large).filter(|(small, large)| large.0 > small.0 + 80).collect();
    assert!(grown.is_empty(), "{grown:?}");
}
