//! Gated tools ask through the client, and gateways never let a payment through unasked.

use super::examples::Furnished;
use crate::mcp::modern;
use crate::support::*;

/// A call from a client that can show forms. Gives the whole JSON-RPC reply.
pub fn asking(client: &Client, tool: &str, arguments: &Value, more: Value) -> Value {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": { "elicitation": {} },
    });
    modern(
        client,
        "tools/call",
        with(&json!({ "name": tool, "arguments": arguments, "_meta": meta }), more),
        &[],
    )
    .json
}

fn answer(asked: &Value, action: &str, content: Value) -> Value {
    json!({ "requestState": asked["result"]["requestState"], "inputResponses": { "approve": { "action": action, "content": content } } })
}

fn yes(asked: &Value) -> Value {
    answer(asked, "accept", json!({ "confirm": true }))
}

pub fn question(asked: &Value) -> &Value {
    assert_eq!(asked["result"]["resultType"], "input_required", "{asked}");
    &asked["result"]["inputRequests"]["approve"]["params"]
}

#[test]
fn only_a_yes_with_its_own_state_runs_the_call() {
    let books = Furnished::new();
    let (world, call) = (&books.shop.world, books.example("void_invoice"));
    let send = |more: Value| asking(&books.shop, "void_invoice", &call, more);
    let entries = world.db.count("entries");
    assert_eq!(
        question(&send(json!({})))["message"],
        "Void invoice?\nIn Secret Studio:\nInvoice INV-0001 (Secret customer) for $90.00: status open → void, balance $90.00 → $0.00, voided on 2027-02-10\n\
         2027-02-10: Dr Sales $90.00, Cr Accounts Receivable $90.00"
    );
    for (action, content) in [
        ("decline", json!({})),
        ("cancel", json!({ "confirm": true })),
        ("accept", json!({ "confirm": false })),
        ("accept", json!({ "confirm": "true" })),
    ] {
        let asked = send(json!({}));
        assert_eq!(
            send(answer(&asked, action, content))["result"]["structuredContent"],
            json!({ "approved": false })
        );
        assert_eq!(send(yes(&asked))["error"]["code"], -32602);
    }
    let asked = send(json!({}));
    question(&send(json!({ "inputResponses": yes(&asked)["inputResponses"] })));
    assert_eq!(asking(&world.keeper(json!({})), "void_invoice", &call, yes(&asked))["error"]["code"], -32602);
    assert_eq!(asking(&books.shop, "write_off_invoice", &call, yes(&asked))["error"]["code"], -32602);
    world.pass(16 * MINUTE);
    assert_eq!(send(yes(&asked))["error"]["code"], -32602);
    assert_eq!(world.db.count("entries"), entries);

    let unanswered = send(json!({ "requestState": send(json!({}))["result"]["requestState"] }));
    assert_eq!(send(yes(&unanswered))["result"]["structuredContent"]["status"], "void");
    assert_eq!(send(yes(&unanswered))["error"]["code"], -32602);
    world.pass(2 * DAY);
    assert_eq!([world.db.count("entries"), world.db.count("confirmations")], [entries + 1, 0]);
}

#[test]
fn the_pause_and_the_amounts_are_checked_again() {
    let books = Furnished::new();
    let (agent, call) = (
        books.shop.world.keeper(json!({ "name": "A", "kind": "agent" })),
        books.example("mark_invoice_paid"),
    );
    let send = |more: Value| asking(&agent, "mark_invoice_paid", &call, more);
    let asked = send(json!({}));
    books.shop.ok("pause_agents", json!({ "paused": true }));
    assert_eq!(send(yes(&asked))["result"]["structuredContent"]["reason_code"], "AGENTS_PAUSED");
    books.shop.ok("pause_agents", json!({ "paused": false }));
    books.shop.ok("apply_credit_memo", books.example("apply_credit_memo"));
    let again = send(yes(&asked));
    assert!(question(&again)["message"].as_str().unwrap().contains("Dr Undeposited Funds $70.00"));
    // A form's answer is only the client's word, and never stands in for the owner's.
    books.shop.rule(&agent, "mark_invoice_paid", "ask");
    assert_eq!(send(yes(&again))["result"]["structuredContent"]["reason_code"], "APPROVAL_REQUIRED");
}

#[test]
fn a_question_says_what_is_being_decided() {
    let books = Furnished::new();
    let many: Vec<_> =
        (1..=8).map(|n| json!({ "customer_id": books.ids["customer"], "amount_cents": n * 100 })).collect();
    let paying = "Pay to our account, quoting the invoice number, within the terms. IBAN XX00 0000 1234";
    for (tool, more, words) in [
        ("apply_credit_memo", json!({ "amount_cents": 1234 }), "balance $20.00 → $7.66"),
        (
            "update_invoice",
            json!({ "invoice_id": books.ids["draft_invoice"], "amount_cents": 900_000 }),
            "total $20.00 → $9,000.00",
        ),
        ("update_business", json!({ "payment_instructions": paying }), paying),
        ("create_business", json!({ "currency": "EUR" }), "New, with books in EUR"),
        ("bulk_create_invoices", json!({ "items": many }), "and 2 more, $36.00 in all"),
    ] {
        let asked = asking(&books.shop, tool, &books.example_with(tool, more), json!({}));
        assert!(
            question(&asked)["message"].as_str().unwrap().contains(words),
            "{}",
            question(&asked)["message"]
        );
    }
}

#[test]
fn nothing_is_asked_of_a_dry_run_a_refusal_or_an_ungated_tool() {
    let books = Furnished::new();
    for (tool, more) in [
        ("void_invoice", json!({ "dry_run": true })),
        ("void_invoice", json!({ "date": "2020-01-01" })),
        ("mark_reviewed", json!({})),
    ] {
        assert_eq!(
            asking(&books.shop, tool, &books.example_with(tool, more), json!({}))["result"]["resultType"],
            "complete"
        );
    }
}

#[test]
fn a_standing_approval_spares_one_tool_and_never_a_payment() {
    let books = Furnished::new();
    let always = |tool: &str, call: &Value| {
        let asked = asking(&books.shop, tool, call, json!({}));
        let done = asking(
            &books.shop,
            tool,
            call,
            answer(&asked, "accept", json!({ "confirm": true, "always": true })),
        );
        assert!(done["result"]["structuredContent"]["id"].is_string(), "{done}");
        question(&asked)["requestedSchema"]["properties"]["always"].is_object()
    };
    let filing = books.example("categorize_transaction");
    assert!(always("categorize_transaction", &filing));
    assert!(!always("finalize_invoice", &books.example("finalize_invoice")));
    assert!(!always("mark_bill_paid", &books.example_with("mark_bill_paid", json!({ "amount_cents": 1 }))));
    assert_eq!(
        books.shop.ok("list_auto_approvals", json!({}))["tools"],
        json!(["update_customer", "categorize_transaction"])
    );
    assert_eq!(
        asking(&books.shop, "categorize_transaction", &filing, json!({}))["result"]["resultType"],
        "complete"
    );
    let paying = json!({ "transaction_id": books.ids["deposit"], "splits": [{ "invoice_id": books.ids["invoice"], "amount_cents": 3000 }] });
    question(&asking(&books.shop, "categorize_transaction", &paying, json!({})));
    books.shop.ok("revoke_auto_approval", json!({ "tool": "categorize_transaction" }));
    question(&asking(&books.shop, "categorize_transaction", &filing, json!({})));
}

#[test]
fn through_a_gateway_a_payment_or_a_void_needs_a_form_or_an_approval() {
    let books = Furnished::new();
    let (shop, through) =
        (&books.shop, |tool: &str| json!({ "name": tool, "arguments": books.example(tool) }));
    shop.refused("call_read_tool", through("void_invoice")).is("INVALID_ARGUMENT", "changes the books");
    for name in ["call_write_tool", "call_read_tool", "add_task", "create_key"] {
        shop.refused("call_write_tool", json!({ "name": name, "arguments": {} }))
            .is("NOT_FOUND", "cannot run");
    }
    assert_eq!(shop.ok("call_write_tool", through("finalize_invoice"))["status"], "open");
    assert_eq!(
        shop.ok("call_write_tool", with(&through("void_invoice"), json!({ "dry_run": true })))["dry_run"],
        true
    );

    let held = shop.call("call_write_tool", through("void_invoice")).unwrap_err();
    held.is("APPROVAL_REQUIRED", "");
    shop.decide(&held.error["approval_id"], "allow");
    assert_eq!(
        shop.ok(
            "call_write_tool",
            with(&through("void_invoice"), json!({ "approval_id": held.error["approval_id"] }))
        )["status"],
        "void"
    );

    let asked = asking(shop, "call_write_tool", &through("mark_bill_paid"), json!({}));
    assert!(question(&asked)["message"].as_str().unwrap().starts_with("Mark bill paid?"));
    assert_eq!(
        asking(shop, "call_write_tool", &through("mark_bill_paid"), yes(&asked))["result"]["structuredContent"]
            ["status"],
        "paid"
    );
    assert_eq!(
        shop.world
            .keeper(json!({ "scope": "read" }))
            .raw_call("call_write_tool", through("create_vendor"))
            .status,
        403
    );
}

#[test]
fn the_box_at_consent_makes_an_app_ask_before_it_pays_or_voids() {
    let books = Furnished::new();
    let world = &books.shop.world;
    let (app, browser) = (App::registered(world, json!({})), Browser::signed_in(world));
    let consent = app.consent_url(&[("scope", "mcp:read mcp:write")]);
    let page = browser.get(&consent).text;
    assert!(page.contains("Ask me before it pays, voids or sends") && page.contains("Secret Studio"));
    let connect = |more: &[_]| {
        let allowed = sent_back(
            &browser.post(&consent, &[&[("decision", "allow"), ("scope", "mcp:write")], more].concat()),
        );
        app.client(&app.redeem(allowed["code"].as_str().unwrap(), &[]).json)
    };
    connect(&[]).ok("void_credit_memo", books.example("void_credit_memo"));
    let careful = connect(&[("ask_first", "on")]);
    careful.ok("create_invoice", books.example("create_invoice"));
    for tool in [
        "mark_invoice_paid",
        "link_bill_payment",
        "bulk_mark_invoices_paid",
        "void_invoice",
        "cancel_bill",
        "void_transaction",
    ] {
        careful.call(tool, books.example(tool)).unwrap_err().is("APPROVAL_REQUIRED", "");
    }
    assert_eq!(each(&browser.get("/oauth2/userinfo").json["businesses"], "name"), json!(["Secret Studio"]));
}
