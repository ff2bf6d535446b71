//! Each user's inbox.

use super::firms::person;
use super::imports::IMPORT;
use super::shop::*;
use crate::support::*;

fn unread(client: &Client, tool: &str) -> Value {
    each(&client.ok(tool, json!({ "unread": true }))["items"], "type")
}

/// With an overdue invoice, whose id it gives, and an overdue bill.
fn behind() -> (Shop, Value) {
    let shop = Shop::new();
    let invoice = shop.invoice(&shop.customer("Acme"), "2027-01-05", 5000);
    shop.bill(&shop.vendor("Elm"), "2027-01-06", 700, "6100");
    (shop, invoice)
}

#[test]
fn it_lists_what_is_overdue_or_odd_until_that_is_dealt_with() {
    let (shop, invoice) = behind();
    shop.invoice_with(
        &shop.customer("Birch"),
        "2027-03-01",
        with(&items(100, None), json!({ "due_date": "2027-03-10" })),
    );
    (0..2).for_each(|_| drop(shop.line_on("1000", "2027-03-02", -4500, "Cloud Host")));
    let all = shop.ok("list_attention_items", json!({}));
    assert_eq!(each(&all["items"], "type"), json!(["anomaly", "overdue_invoice", "overdue_bill"]));
    assert_has(
        &all["items"][1],
        json!({ "title": "Invoice INV-0001 (Acme) is overdue", "entity_id": invoice, "date": "2027-02-04", "amount_cents": 5000, "unread": true }),
    );
    assert_eq!(shop.ok("list_attention_items", json!({ "topic": "anomalies" }))["total"], 1);
    shop.ok(
        "dismiss_anomaly",
        json!({ "anomaly_id": all["items"][0]["entity_id"], "reason": "Two servers" }),
    );
    shop.mark_paid(&invoice, "2027-03-10", 5000);
    assert_eq!(unread(&shop, "list_attention_items"), json!(["overdue_bill"]));
    shop.refused(
        "mark_attention_read",
        json!({ "item_ids": [all["items"][2]["id"], all["items"][1]["id"]] }),
    )
    .is("NOT_FOUND", "no item");
}

#[test]
fn read_marks_are_each_users_own_and_a_viewer_has_them_too() {
    let (shop, _) = behind();
    let viewer = person(&shop, "Vi");
    shop.ok("set_business_member", json!({ "user": "Vi", "role": "viewer" }));
    let first = json!({ "item_ids": [viewer.ok("list_attention_items", json!({}))["items"][0]["id"]] });
    assert_eq!(viewer.ok("mark_attention_read", first.clone()), json!({ "marked": 1, "unread_count": 1 }));
    assert_eq!(unread(&viewer, "list_attention_items"), json!(["overdue_bill"]));
    assert_eq!(shop.ok("mark_all_attention_read", json!({})), json!({ "marked": 2, "unread_count": 0 }));
    assert_has(&shop.ok("list_attention_items", json!({})), json!({ "total": 2, "unread_count": 0 }));
    assert_eq!(
        viewer.ok("mark_attention_read", with(&first, json!({ "read": false }))),
        json!({ "marked": 1, "unread_count": 2 })
    );
    assert_eq!(unread(&shop, "list_attention_items"), json!([]));
}

#[test]
fn only_something_new_makes_an_item_unread_again() {
    let (shop, invoice) = behind();
    let is_news = || {
        let found = unread(&shop, "list_attention_items") == json!(["overdue_invoice"]);
        shop.ok("mark_all_attention_read", json!({}));
        found
    };
    is_news();
    let payment = shop.mark_paid(&invoice, "2027-03-10", 1000);
    assert!(!is_news());
    shop.ok("unlink_payment", json!({ "payment_id": payment }));
    assert!(is_news());
    shop.ok("update_invoice", json!({ "invoice_id": invoice, "due_date": "2027-03-10" }));
    shop.world.pass(DAY);
    assert!(is_news());

    shop.mark_paid(&invoice, "2027-03-11", 5000);
    shop.invoice(&shop.customer("Birch"), "2027-01-05", 100);
    assert!(is_news());
    assert_eq!(shop.world.db.count("read_marks"), 2, "the paid invoice's mark is gone");
}

#[test]
fn held_rows_need_attention_and_a_finished_job_is_a_notification() {
    let shop = Shop::new();
    shop.ok("save_firm", json!({ "name": "Ours", "add_client_ids": [shop.id] }));
    shop.line("2027-01-15", -1);
    shop.close("2027-01-31");
    let file = "Date,Description,Amount\n2027-01-20,Tea,-3.50\n2027-01-21,Bus,-2.10\n";
    let started = shop.ok(IMPORT, json!({ "ledger_id": "1000", "content": file }));
    assert_eq!(unread(&shop, "list_notifications"), json!([]));
    let job = shop.awaited(&started);
    let first = |tool| shop.ok(tool, json!({}))["items"][0].take();
    assert_has(
        &first("list_notifications"),
        json!({ "type": "job_completed", "entity_id": job["id"], "date": job["finished_at"], "unread": true }),
    );
    assert_has(
        &first("list_attention_items"),
        json!({ "type": "held_rows", "title": "2 imported rows to decide in Checking", "entity_id": job["id"] }),
    );
    assert_eq!(first("get_firm_client_overview")["held_row_count"], 2);

    assert_eq!(shop.ok("mark_all_attention_read", json!({}))["marked"], 2);
    shop.ok(
        "resolve_import_rows",
        json!({ "job_id": job["id"], "decisions": [{ "row": 3, "action": "drop" }] }),
    );
    assert_has(&first("list_attention_items"), json!({ "count": 1, "unread": false }));
    shop.world.pass(MINUTE);
    shop.job(
        IMPORT,
        json!({ "ledger_id": "1000", "content": "Date,Description,Amount\n2027-02-20,Tea,-3.50\n" }),
    );
    assert_eq!(each(&shop.ok("list_notifications", json!({}))["items"], "unread"), json!([true, false]));
    shop.world.pass(30 * DAY);
    assert_eq!(shop.ok("list_notifications", json!({}))["total"], 1);
}

/// Two overdue invoices and two finished jobs, whatever else the books hold.
pub fn furnish_lists(shop: &Shop) {
    shop.world.pass(DAY);
    let (customer, today) = (shop.customer("Late"), shop.ok("get_business_info", json!({}))["today"].take());
    for _ in 0..2 {
        shop.invoice_with(&customer, text(&today), with(&items(100, None), json!({ "due_date": today })));
        shop.job("start_background_job", json!({ "kind": "anomalies" }));
    }
    shop.world.pass(DAY);
}
