//! Who changed what.

use super::shop::*;
use crate::support::*;

fn trail(shop: &Shop, id: &Value) -> Value {
    shop.ok("get_entity_audit_trail", json!({ "entity_id": id }))["items"].take()
}

#[test]
fn a_records_trail_has_each_change_with_its_before_and_after() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let invoice = shop.invoice(&acme, "2026-03-02", 1000);
    shop.ok("update_invoice", json!({ "invoice_id": invoice, "due_date": "2026-05-01" }));
    shop.ok("void_invoice", json!({ "invoice_id": invoice, "dry_run": true }));
    shop.ok("void_invoice", json!({ "invoice_id": invoice, "reason": "Sent twice" }));
    let events = trail(&shop, &invoice);
    assert_eq!(
        each(&events, "tool"),
        json!(["void_invoice", "update_invoice", "finalize_invoice", "create_invoice"])
    );
    assert_has(
        &events[0],
        json!({ "reason": "Sent twice", "user_name": "Owner", "client": "Books", "at": "2027-03-10T12:00:00.000Z" }),
    );
    assert_has(
        &events[1],
        json!({ "before": { "due_date": "2026-04-01" }, "after": { "due_date": "2026-05-01" } }),
    );

    let draft = shop.make("create_invoice", with(&items(5, None), json!({ "customer_id": acme })));
    shop.ok("delete_invoice", json!({ "invoice_id": draft }));
    let deleted = &trail(&shop, &draft)[0];
    assert_eq!((&deleted["before"]["total_cents"], &deleted["after"]), (&json!(5), &Value::Null));
}

#[test]
fn a_record_that_nobody_changed_has_an_empty_trail() {
    let shop = Shop::new();
    assert_eq!(trail(&shop, &shop.get("ledger", &json!("6100"))["id"]), json!([]));
    shop.refused("get_entity_audit_trail", json!({ "entity_id": "nothing" })).is("NOT_FOUND", "never");
}

#[test]
fn activity_is_found_by_person_and_by_day() {
    let shop = Shop::new();
    let user = shop.world.admin("add-user", json!({ "name": "Clerk" })).unwrap();
    let members = shop.ok("set_business_member", json!({ "user": user, "role": "member" }))["members"].take();
    assert_eq!(each(&members, "role"), json!(["admin", "member"]));
    shop.world.pass(DAY);
    let clerk = shop.world.keeper(json!({ "user": user }));
    clerk.ok("create_vendor", json!({ "name": "Elm" }));
    shop.customer("Acme");
    let tools = |client: &Client, tool, filters| each(&client.ok(tool, filters)["items"], "tool");
    assert_eq!(tools(&clerk, "get_user_activity", json!({})), json!(["create_vendor"]));
    assert_eq!(tools(&shop, "get_user_activity", json!({ "user": "clerk" })), json!(["create_vendor"]));
    assert_eq!(
        tools(&shop, "get_activity_feed", json!({ "start_date": "2027-03-11" })),
        json!(["create_customer", "create_vendor"])
    );
    assert_eq!(
        tools(&shop, "get_activity_feed", json!({ "end_date": "2027-03-10" })),
        json!(["set_business_member", "create_bank_account", "create_business"])
    );
    shop.refused("get_user_activity", json!({ "user": "Nobody" })).is("NOT_FOUND", "member");
}

#[test]
fn the_analysis_counts_calls_voids_reopenings_and_overrides() {
    let shop = Shop::new();
    shop.world.pass(DAY);
    let [voided, _] = [5, 6].map(|amount| shop.line("2026-01-05", amount));
    shop.ok("void_transaction", json!({ "transaction_id": voided }));
    let bill =
        json!({ "vendor_id": shop.vendor("Elm"), "number": "7", "amount_cents": 5, "allow_duplicate": true });
    let [twin, _] = [(); 2].map(|()| shop.make("create_bill", bill.clone()));
    shop.ok("cancel_bill", json!({ "bill_id": twin }));
    shop.close("2026-01-31");
    shop.reopen("2026-01-31");
    assert_has(
        &shop.ok("analyze_audit_log", json!({ "start_date": "2027-03-11" })),
        json!({ "changes": 9, "voids": 2, "reopenings": 1, "overrides": 2, "by_user": { "Owner": 9 } }),
    );
}
