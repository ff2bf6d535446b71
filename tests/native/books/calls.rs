//! Choosing a business, teaching errors, repeats, faults and the owner's rules, as the books spell them.

use super::examples::{DAY_OF, Furnished};
use super::shop::*;
use crate::support::*;

#[test]
fn the_only_business_is_chosen_and_several_must_be_told_apart() {
    let owner = World::new().keeper(json!({}));
    assert!(
        owner.refused("get_daily_brief", json!({})).error["how_to_fix"]
            .as_str()
            .unwrap()
            .contains("create_business")
    );
    let first = Shop::of(owner.clone(), json!({ "timezone": "Pacific/Kiritimati" }));
    assert_has(
        &owner.ok("get_business_info", json!({})),
        json!({ "id": first.id, "role": "admin", "today": "2027-03-11" }),
    );
    // Another key, which has cached the one business, learns of the second at once.
    let other_key = owner.world.keeper(json!({}));
    other_key.ok("get_daily_brief", json!({}));
    let second = Shop::of(owner.clone(), json!({ "name": "Oak Bakery", "currency": "jpy" }));
    for (tool, arguments) in [("create_customer", json!({ "name": "Acme" })), ("get_daily_brief", json!({}))]
    {
        let refusal = other_key.refused(tool, arguments);
        refusal.is("BUSINESS_SELECTION_REQUIRED", "several");
        assert_eq!(refusal.error["data"]["businesses"].as_array().unwrap().len(), 2);
    }
    assert_has(
        &owner.ok("get_business_info", json!({ "business_id": second.id })),
        json!({ "currency": "JPY", "currency_exponent": 0 }),
    );
    assert_eq!(
        each(&owner.ok("find_business", json!({ "name": "oak bakry" }))["items"], "id"),
        json!([second.id])
    );
    assert_eq!(
        each(&owner.ok("list_my_businesses", json!({}))["items"], "name"),
        json!(["Fern Studio", "Oak Bakery"])
    );
}

#[test]
fn a_change_of_role_or_settings_holds_from_the_next_call() {
    let books = Furnished::new();
    let (admin, user) = (&books.shop, &books.ids["colleague"]);
    let colleague = admin.world.keeper(json!({ "user": user }));
    let set =
        |role: &str| admin.ok("set_business_member", json!({ "user": "secret COLLEAGUE", "role": role }));
    let add = json!({ "name": "Acme", "idempotency_key": "k" });
    set("member");
    colleague.ok("create_customer", add.clone());
    admin.ok("update_business", json!({ "name": "Renamed" }));
    assert_eq!(colleague.ok("get_daily_brief", json!({}))["business_name"], "Renamed");
    set("viewer");
    colleague.refused("create_customer", add).is("PERMISSION_DENIED", "viewer");
    set("none");
    colleague.refused("list_customers", json!({ "business_id": admin.id })).is("NOT_FOUND", "business");
    set("viewer");
    colleague
        .refused("set_business_member", json!({ "user": "Owner", "role": "none" }))
        .is("PERMISSION_DENIED", "admin");
    colleague.ok("set_business_member", json!({ "user": user, "role": "none" }));
    admin
        .refused("set_business_member", json!({ "user": "Owner", "role": "member" }))
        .is("INVALID_STATE", "needs an admin");
    let trail = admin.ok("get_entity_audit_trail", json!({ "entity_id": admin.id }));
    assert_has(
        &trail["items"][0],
        json!({ "tool": "set_business_member", "after": { "user_id": user, "role": "none" } }),
    );
}

#[test]
fn errors_teach() {
    let books = Furnished::new();
    let (customer, ids) = (&books.ids["customer"], &books.ids);
    let cases = [
        ("list_invoices", json!({ "status": "late" }), "INVALID_ENUM", Some("draft")),
        ("list_bills", json!({ "status": "open" }), "INVALID_ENUM", Some("draft")),
        ("list_invoices", json!({ "customerid": customer }), "INVALID_ARGUMENT", Some("customer_id")),
        ("list_invoices", json!({ "start_date": "3/1/2026" }), "INVALID_DATE_FORMAT", None),
        ("list_invoices", json!({ "cursor": "made up" }), "INVALID_ARGUMENT", None),
        ("get_invoice", json!({}), "MISSING_REQUIRED_FIELD", None),
        ("get_invoice", json!({ "invoice_id": "inv-0001" }), "NOT_FOUND", ids["invoice"].as_str()),
        ("get_ledger", json!({ "ledger_id": "Sofware" }), "NOT_FOUND", Some("6200 (Software)")),
        ("update_customer", json!({ "customer_id": customer }), "MISSING_REQUIRED_FIELD", None),
        (
            "create_invoice",
            json!({ "customer_id": "Secret Customer", "amount_cents": 1 }),
            "NOT_FOUND",
            customer.as_str(),
        ),
        (
            "create_invoice",
            json!({ "customer_id": customer, "amount_cents": 12.5 }),
            "INVALID_ARGUMENT",
            None,
        ),
        ("create_invoice", json!({ "vendor_id": customer }), "INVALID_ARGUMENT", None),
        ("create_journal_entry", entry("2026-12-31", "6100", "2300", 1), "PERIOD_CLOSED", None),
        ("call_read_tool", json!({ "name": "get_trail_balance" }), "NOT_FOUND", Some("get_trial_balance")),
    ];
    for (tool, arguments, code, meant) in cases {
        let refusal = books.shop.refused(tool, arguments);
        refusal.is(code, "");
        assert_eq!(
            (refusal.error["did_you_mean"][0].as_str(), &refusal.error["retryable"]),
            (meant, &json!(false)),
            "{refusal:?}"
        );
    }
    books
        .shop
        .refused("void_credit_memo", json!({}))
        .is("MISSING_REQUIRED_FIELD", "`credit_memo_id` is required");
}

#[test]
fn a_key_belongs_to_one_user_and_business_and_repeats_the_first_result() {
    let books = Furnished::new();
    let (shop, call) = (&books.shop, books.example_with("create_invoice", json!({ "idempotency_key": "k" })));
    let first = shop.ok("create_invoice", call.clone());
    shop.ok("finalize_invoice", json!({ "invoice_id": first["id"] }));
    assert_eq!(shop.world.keeper(json!({})).ok("create_invoice", call.clone()), first);
    shop.refused("create_invoice", with(&call, json!({ "notes": "Other" })))
        .is("INVALID_ARGUMENT", "idempotency_key");
    shop.ok("set_business_member", json!({ "user": books.ids["colleague"], "role": "member" }));
    assert_ne!(
        shop.world.keeper(json!({ "user": books.ids["colleague"] })).ok("create_invoice", call)["id"],
        first["id"]
    );
    let second = shop.make("create_business", json!({ "name": "Second", "idempotency_key": "k" }));
    shop.ok("create_customer", json!({ "name": "Acme", "business_id": second, "idempotency_key": "k" }));
}

#[test]
fn a_partial_success_is_told_as_an_error_and_repeats_as_one() {
    let books = Furnished::new();
    let good = books.example("create_invoice");
    let call = json!({ "items": [good, with(&good, json!({ "issue_date": "soon" })), good], "idempotency_key": "k" });
    let preview = books.shop.refused("bulk_create_invoices", with(&call, json!({ "dry_run": true })));
    preview.is("PARTIAL_SUCCESS", "None was");
    let [first, again] = [(); 2].map(|()| books.shop.call("bulk_create_invoices", call.clone()).unwrap_err());
    first.is("PARTIAL_SUCCESS", "2 of 3");
    assert_has(
        &first.error["data"]["failed"][0],
        json!({ "index": 1, "reason_code": "INVALID_DATE_FORMAT" }),
    );
    assert_eq!(first.error, again.error);
    assert_eq!(books.shop.ok("list_invoices", json!({ "status": "draft" }))["total"], 3);
}

#[test]
fn a_lost_reply_pays_once_and_a_lost_commit_says_so() {
    let books = Furnished::new();
    let (shop, call) =
        (&books.shop, books.example_with("mark_invoice_paid", json!({ "amount_cents": 1000 })));
    for (faults, left) in
        [(vec![Fault::ReplyLost], 8000), (vec![Fault::Delayed], 7000), (vec![Fault::Dropped], 6000)]
    {
        shop.world.db.faults.replace(faults.into());
        assert_eq!(shop.ok("mark_invoice_paid", call.clone())["balance_cents"], left);
    }
    shop.world.db.faults.replace([Fault::Dropped; 3].into());
    assert_has(
        &shop.refused("mark_invoice_paid", call).error,
        json!({ "reason_code": "COMMIT_FAILED", "retryable": true }),
    );
    assert_eq!(shop.ok("get_invoice", books.example("get_invoice"))["balance_cents"], 6000);
}

#[test]
fn the_limit_is_told_in_the_books_words() {
    let owner = World::with(&[("DAYBOOK_CHANGES_PER_MINUTE", "1")]).keeper(json!({}));
    owner.ok("create_business", json!({ "name": "Fern Studio" }));
    let reply = owner
        .raw_call("call_write_tool", json!({ "name": "create_customer", "arguments": { "name": "Acme" } }));
    assert_has(
        &reply.json["result"]["structuredContent"],
        json!({ "reason_code": "RATE_LIMITED", "retryable": true, "retry_after_ms": 60_000 }),
    );
    assert_eq!(reply.header("retry-after"), "60");
    owner.ok("call_read_tool", json!({ "name": "list_customers" }));
}

#[test]
fn a_rule_follows_the_effect() {
    let books = Furnished::new();
    let (owner, ids) = (&books.shop, &books.ids);
    let agent = owner.world.keeper(json!({ "name": "A", "kind": "agent" }));
    let by_split = json!({ "transaction_id": ids["deposit"], "splits": [{ "invoice_id": ids["invoice"], "amount_cents": 3000 }] });
    let by_hand = owner.entry(DAY_OF, "6100", "1000", 100);
    for (denied, tool, arguments) in [
        ("mark_invoice_paid", "bulk_mark_invoices_paid", books.example("bulk_mark_invoices_paid")),
        ("mark_invoice_paid", "link_invoice_payment", books.example("link_invoice_payment")),
        ("link_invoice_payment", "categorize_transaction", by_split),
        ("create_invoice", "bulk_create_invoices", books.example("bulk_create_invoices")),
        ("void_transaction", "reverse_journal_entry", json!({ "journal_entry_id": by_hand })),
        ("create_transactions", "create_journal_entry", entry(DAY_OF, "6100", "1000", 100)),
        (
            "create_customer",
            "call_write_tool",
            json!({ "name": "create_customer", "arguments": { "name": "Acme" } }),
        ),
    ] {
        owner.rule(&agent, denied, "deny");
        agent.refused(tool, arguments).is("PERMISSION_DENIED", "policy");
        agent.ok(
            "categorize_transaction",
            books.example_with("categorize_transaction", json!({ "dry_run": true })),
        );
        owner.rule(&agent, denied, "allow");
    }
}

#[test]
fn an_approval_covers_only_what_was_shown() {
    let books = Furnished::new();
    let owner = &books.shop;
    let agent = owner.world.keeper(json!({ "name": "A", "kind": "agent" }));
    let allowed = |tool: &str, call: Value| {
        owner.rule(&agent, tool, "ask");
        let id = agent.call(tool, call.clone()).unwrap_err().error["approval_id"].take();
        owner.decide(&id, "allow");
        with(&call, json!({ "approval_id": id }))
    };
    let payment = allowed("mark_invoice_paid", books.example("mark_invoice_paid"));
    let shown =
        owner.world.db.json("SELECT preview -> '$.outline.entries[0].line_entries' FROM approvals").remove(0);
    assert_eq!(
        (each(&shown, "code"), each(&shown, "amount_cents")),
        (json!(["1050", "1100"]), json!([9000, 9000]))
    );

    owner.ok("apply_credit_memo", books.example("apply_credit_memo"));
    let asked_again = agent.call("mark_invoice_paid", payment.clone()).unwrap_err();
    assert!(
        asked_again.code == "APPROVAL_REQUIRED" && asked_again.error["approval_id"] != payment["approval_id"]
    );

    // The call's arguments and its own effect are the same here, and the bill is not.
    let approving = allowed("approve_bill", books.example("approve_bill"));
    agent.ok("update_bill", json!({ "bill_id": books.ids["draft_bill"], "amount_cents": 99_999_900 }));
    assert!(
        agent.call("approve_bill", approving).unwrap_err().error["how_to_fix"]
            .as_str()
            .unwrap()
            .contains("afresh")
    );

    // Which number an invoice gets is no part of what is approved.
    let finalizing = allowed("finalize_invoice", books.example("finalize_invoice"));
    owner.invoice(&books.ids["customer"], DAY_OF, 100);
    assert_eq!(agent.ok("finalize_invoice", finalizing)["number"], "INV-0004");
}

#[test]
fn an_agent_always_needs_approval_to_give_access() {
    let books = Furnished::new();
    let (agent, call) = (
        books.shop.world.keeper(json!({ "name": "A", "kind": "agent" })),
        books.example("set_business_member"),
    );
    books.shop.rule(&agent, "*", "deny");
    books.shop.rule(&agent, "set_business_member", "allow");
    let id = agent.call("set_business_member", call.clone()).unwrap_err().error["approval_id"].take();
    assert_eq!(books.shop.world.db.count("members"), 1);
    books.shop.decide(&id, "allow");
    agent.ok("set_business_member", with(&call, json!({ "approval_id": id })));
    assert_eq!(books.shop.world.db.count("members"), 2);
}

#[test]
fn a_business_clears_its_own_leftovers() {
    let shop = Shop::new();
    shop.ok("create_customer", json!({ "name": "Acme", "idempotency_key": "kept" }));
    shop.world.pass(2 * DAY);
    assert_eq!(
        [shop.world.db.count("receipts"), shop.world.db.count("workspaces WHERE wake_at IS NOT NULL")],
        [1, 0]
    );
}

#[test]
fn a_download_link_ends_with_the_membership() {
    let books = Furnished::new();
    let set = |role: &str| {
        books.shop.ok("set_business_member", json!({ "user": books.ids["colleague"], "role": role }))
    };
    set("member");
    let exported =
        books.shop.world.keeper(json!({ "user": books.ids["colleague"] })).ok("export_dataset", json!({}));
    let fetch = || {
        books.shop.world.request(
            "GET",
            &exported["download_url"].as_str().unwrap()[BASE.len()..],
            &[],
            String::new(),
        )
    };
    assert_eq!(fetch().text, exported["content"]);
    assert_has(
        &books.shop.ok("export_dataset", json!({ "dry_run": true })),
        json!({ "content": null, "download_url": null }),
    );
    set("none");
    assert_eq!(fetch().status, 404);
}

#[test]
fn a_request_about_the_books_is_only_for_its_asker_and_their_owner() {
    let books = Furnished::new();
    let (world, user) = (&books.shop.world, &books.ids["colleague"]);
    let set = |role: &str| books.shop.ok("set_business_member", json!({ "user": user, "role": role }));
    set("member");
    let key = |more: Value| world.keeper(with(&json!({ "user": user }), more));
    let (owner, planner) = (key(json!({})), key(json!({ "areas": ["plan"] })));
    let [asker, other] = [(); 2].map(|()| key(json!({ "kind": "agent" })));
    owner.api(
        "POST",
        "webhooks",
        json!({ "url": "https://receiver.example", "events": ["approval.requested"] }),
    );
    owner.rule(&asker, "void_invoice", "ask");
    world.db.faults.replace([Fault::ReplyLost].into());
    let id =
        asker.call("void_invoice", books.example("void_invoice")).unwrap_err().error["approval_id"].take();
    assert_eq!([world.db.count("approvals"), world.db.count("deliveries")], [1, 0]);

    let sees = |client: &Client| {
        let listed = ["list_approvals", "agent_brief", "plan_health"].map(|tool| client.ok(tool, json!({})));
        let is_found = client.call("get_approval", json!({ "approvalId": id })).is_ok();
        assert_eq!(json!(listed).to_string().contains(id.as_str().unwrap()), is_found);
        is_found
    };
    assert_eq!([&asker, &owner, &other, &planner, &books.shop].map(sees), [true, true, false, false, false]);
    assert!(
        owner.ok("get_approval", json!({ "approvalId": id }))["detail"]
            .as_str()
            .unwrap()
            .contains("Dr Sales $90.00")
    );
    planner.refused("decide_approval", json!({ "approvalId": id, "optionId": "allow" })).is("not_found", "");
    assert_eq!(
        planner
            .raw_call(
                "set_tool_policy",
                json!({ "apiKeyId": asker.id(), "toolName": "void_invoice", "rule": "allow" })
            )
            .status,
        403
    );
    set("none");
    assert_eq!([&asker, &owner].map(sees), [false, false]);
}

#[test]
fn a_page_of_very_large_records_ends_early() {
    let shop = Shop::new();
    let item = json!({ "description": "語".repeat(500), "unit_price_cents": 1, "ledger_id": 4000 });
    let invoice = json!({ "customer_id": shop.customer("Acme"), "line_items": vec![item; 200] });
    shop.ok("bulk_create_invoices", json!({ "items": vec![invoice; 10] }));
    let first = shop.ok("get_activity_feed", json!({}));
    let rest = shop.ok("get_activity_feed", json!({ "cursor": first["next_cursor"] }));
    assert!(first.to_string().len() < 2_500_000 && rest["next_cursor"].is_null());
    assert_eq!(
        first["total"],
        [&first, &rest].map(|page| page["items"].as_array().unwrap().len()).iter().sum::<usize>()
    );
}
