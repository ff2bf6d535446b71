//! Profiles, finding tools, and `search` and `fetch` over the books.

use daybook::calls::Profile;

use super::examples::Furnished;
use super::shop::Shop;
use crate::support::*;

fn rpc(client: &Client, path: &str, method: &str, params: Value) -> Value {
    client.post(path, &[], json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })).json
}

fn listed(client: &Client, path: &str) -> Vec<String> {
    serde_json::from_value(each(&rpc(client, path, "tools/list", json!({}))["result"]["tools"], "name"))
        .unwrap()
}

#[test]
fn a_profile_lists_and_runs_only_its_own_tools() {
    let books = Furnished::new();
    let agent = books.shop.world.keeper(json!({ "kind": "agent" }));
    for (path, has, lacks) in [
        ("/mcp/plan", "add_task", "get_daily_brief"),
        ("/mcp/core", "get_uncategorized_summary", "list_invoices"),
        ("/mcp/ar", "list_credit_memos", "list_vendors"),
        ("/mcp/ap", "list_vendor_credits", "list_customers"),
        ("/mcp/reports", "get_general_ledger", "mark_reviewed"),
        ("/mcp/writes", "mark_reviewed", "list_invoices"),
        ("/mcp/all", "verify_books", "create_key"),
    ] {
        let names = listed(&agent, path);
        assert!(names.contains(&has.into()) && !names.contains(&lacks.into()), "{path}");
        assert_eq!(
            rpc(&agent, path, "tools/call", json!({ "name": lacks }))["error"]["code"],
            -32602,
            "{path}"
        );
    }
    for profile in
        Profile::ALL.iter().filter(|it| !matches!(it, Profile::Default | Profile::All | Profile::Writes))
    {
        assert!(listed(&agent, &profile.path()).len() <= 40, "{profile:?}");
    }
    let passed = rpc(
        &agent,
        "/mcp/core",
        "tools/call",
        json!({ "name": "call_read_tool", "arguments": { "name": "list_invoices" } }),
    );
    assert_eq!(passed["result"]["structuredContent"]["reason_code"], "NOT_FOUND");

    let found = rpc(
        &agent,
        "/mcp/core",
        "tools/call",
        json!({ "name": "search_tools", "arguments": { "query": "list_invoices" } }),
    );
    assert!(found["result"]["structuredContent"]["tools"][0]["run_with"].as_str().unwrap().contains("/mcp"));

    let usual = listed(&agent, "/mcp");
    assert!(
        ["add_task", "create_invoice", "call_write_tool"].iter().all(|name| usual.contains(&(*name).into()))
    );
    assert!(!usual.contains(&"verify_books".into()) && agent.ok("verify_books", json!({}))["ok"] == true);
    let instructions = |path| {
        rpc(&agent, path, "initialize", json!({}))["result"]["instructions"].as_str().unwrap().to_owned()
    };
    assert!(instructions("/mcp").len() < 2048 && instructions("/mcp").contains("search_tools"));
    assert!(
        !instructions("/mcp/plan").contains("search_tools")
            && !instructions("/mcp/ar").contains("list_today")
    );
}

#[test]
fn tools_are_found_by_plain_words_among_those_permitted() {
    let shop = Shop::new();
    let found = |client: &Client, query: &str| {
        each(&client.ok("search_tools", json!({ "query": query, "limit": 3 }))["tools"], "name")
    };
    for (query, tool) in [
        ("who owes us money?", "get_ar_snapshot"),
        ("write off this invoice", "write_off_invoice"),
        ("P&L for last quarter", "get_pnl_report"),
        ("add a supplier", "create_vendor"),
        ("import journal entries from a spreadsheet", "trigger_bulk_je_upload"),
        ("import invoices from excel", "trigger_bulk_invoice_upload"),
        ("import my customer list", "bulk_create_customers"),
        ("lock March", "close_period"),
        ("reconcile my bank statement", "start_reconciliation"),
        ("which cheques are outstanding", "get_unmatched"),
        ("was I charged twice", "list_anomalies"),
        ("VAT return", "get_tax_report"),
        ("finalise invoice", "finalize_invoice"),
        ("get_bill", "get_bill"),
        ("the customer's cheque bounced", "unlink_payment"),
        ("record an expense I paid by card", "create_transactions"),
        ("move money from checking to savings", "categorize_transaction"),
        ("send the invoice", "finalize_invoice"),
        ("who changed this invoice", "get_entity_audit_trail"),
        ("give a customer their money back", "refund_credit"),
        ("delete a duplicate bank transaction", "void_transaction"),
        ("cancel an invoice", "void_invoice"),
        ("how much do I owe suppliers", "get_ap_snapshot"),
        ("this year versus last year", "compare_periods"),
        ("match payments to invoices", "trigger_payment_matching"),
        ("which invoice is this deposit for", "get_transaction_suggested_matches"),
        ("one payment for several invoices", "match_transaction"),
        ("automatically categorize transactions", "save_bank_rule"),
        ("recurring charges", "list_subscriptions"),
        ("rename a merchant", "bulk_update_counterparty"),
        ("upload a receipt", "attach_transaction_receipt"),
        ("missing receipts", "get_receipt_coverage"),
        ("download the balance sheet as a PDF", "generate_report"),
        ("export my customers to a spreadsheet", "export_customers"),
        ("what is left before I can close the month", "get_close_checklist"),
        ("do the month-end close", "trigger_month_end_close"),
    ] {
        assert!(
            found(&shop, query).as_array().unwrap().contains(&tool.into()),
            "{query}: {}",
            found(&shop, query)
        );
    }
    let first = shop.ok("search_tools", json!({ "query": "void_invoice" }))["tools"][0].take();
    assert_eq!(
        (&first["run_with"], &first["inputSchema"]["required"]),
        (&json!("call_write_tool"), &json!(["invoice_id"]))
    );
    let reader = shop.world.keeper(json!({ "scope": "read" }));
    assert!(!found(&reader, "void invoice").to_string().contains("void"));
    assert_eq!(
        reader.ok("list_mcp_capabilities", json!({}))["categories"]["credits"],
        json!(["list_credit_memos", "get_credit_memo", "list_vendor_credits", "get_vendor_credit"])
    );
}

#[test]
fn search_and_fetch_span_the_halves_that_are_reached() {
    let books = Furnished::new();
    let (shop, world) = (&books.shop, &books.shop.world);
    shop.add(json!({ "title": "Call the secret customer" }));
    let query = json!({ "query": "SECRET customer" });
    let results = shop.ok("search", query.clone())["results"].take();
    assert_eq!(
        each(&results, "title").as_array().unwrap()[..2],
        ["#1 Call the secret customer", "Customer Secret customer"]
    );
    assert_eq!(results.as_array().unwrap().len(), 8);
    for result in results.as_array().unwrap() {
        assert_has(&shop.ok("fetch", json!({ "id": result["id"] })), result.clone());
    }
    assert_eq!(shop.ok("fetch", json!({ "id": books.ids["customer"] }))["id"], results[1]["id"]);
    assert_eq!(shop.ok("fetch", json!({ "id": shop.task(1)["id"] }))["id"], results[0]["id"]);
    assert_eq!(
        shop.ok("search", with(&query, json!({ "business_id": "another" })))["results"],
        json!([results[0]])
    );
    let only_plan = rpc(shop, "/mcp/plan", "tools/call", json!({ "name": "search", "arguments": query }));
    assert_eq!(only_plan["result"]["structuredContent"]["results"], json!([results[0]]));
    assert_eq!(world.owner().ok("search", query)["results"], json!([results[0]]));
    world.owner().refused("fetch", json!({ "id": results[1]["id"] })).is("not_found", "");

    let (mut titles, mut cursor) = (Vec::new(), json!(""));
    while !cursor.is_null() {
        let mut page = shop.ok("search_entities", json!({ "query": "secret customer", "types": ["invoice", "customer"], "limit": 3, "cursor": cursor }));
        assert_eq!(page["total"], 4);
        titles.append(each(&page["items"], "type").as_array_mut().unwrap());
        cursor = page["next_cursor"].take();
    }
    assert_eq!(titles, ["customer", "invoice", "invoice", "invoice"]);
    assert_eq!(
        each(&shop.ok("search_entities", json!({ "query": "by hand" }))["items"], "id"),
        json!([books.ids["entry"]])
    );
}
