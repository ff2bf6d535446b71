//! Scores, suggestions, and what is linked unasked.

use super::confirmations::{asking, question};
use super::shop::*;
use crate::support::*;

fn matches(shop: &Shop, line: &Value) -> Value {
    shop.ok("get_transaction_suggested_matches", json!({ "transaction_id": line }))["items"].take()
}

fn auto_match(shop: &Shop) -> Value {
    shop.ok("trigger_payment_matching", json!({ "auto_match": true }))
}

fn pending(shop: &Shop) -> Value {
    shop.ok("get_bulk_suggested_matches", json!({ "pending": true }))
}

/// With INV-0001 for 1,000.00, issued on 1 January and due on the 31st.
fn invoiced() -> (Shop, Value) {
    let shop = Shop::new();
    let invoice = shop.invoice(&shop.customer("Acme Tools Ltd"), "2027-01-01", 100_000);
    (shop, invoice)
}

#[test]
fn a_line_is_scored_by_amount_number_contact_and_date() {
    let (shop, _) = invoiced();
    for (date, amount, description, score) in [
        ("2027-01-10", 100_000, "ACME TOOLS INV-0001", Some(100)),
        ("2027-01-10", 100_000, "Ref:inv0001", Some(90)),
        ("2027-01-10", 100_000, "Transfer from Acme", Some(60)),
        ("2027-01-10", 100_000, "Acme 7731", Some(80)),
        ("2027-01-10", 100_000, "INV-00012", Some(60)),
        ("2027-01-01", 100_000, "Deposit", Some(60)),
        ("2026-12-31", 100_000, "Deposit", Some(50)),
        ("2027-03-02", 100_000, "Deposit", Some(60)),
        ("2027-03-03", 100_000, "Deposit", Some(50)),
        ("2027-01-10", 95_000, "Acme Tools", Some(55)),
        ("2027-01-10", 105_000, "Acme Tools", Some(55)),
        ("2027-01-10", 94_999, "Acme Tools", None),
        ("2027-01-10", 105_001, "Acme Tools", None),
        ("2027-03-03", 99_000, "Acme Tools", None),
        ("2027-03-03", 99_000, "Paying INV 0001.", Some(55)),
        ("2027-03-03", 20_000, "12 Acme Tools 3/4 INV-0001 5", Some(50)),
        ("2027-01-10", 20_000, "Paying INV-0001", None),
        ("2027-01-10", -100_000, "ACME TOOLS INV-0001", None),
    ] {
        let found = matches(&shop, &shop.line_on("1000", date, amount, description));
        assert_eq!(found[0]["score"], json!(score), "{date} {amount} {description}");
    }
}

#[test]
fn a_number_of_any_shape_is_found_without_the_amount() {
    let shop = Shop::new();
    let vendor = shop.vendor("Elm");
    for (index, number) in
        ["4471", "2027/015", "A-77-B", "RE 12.345", "Ü-9Ж", "SPRING"].into_iter().enumerate()
    {
        let contents = json!({ "number": number, "amount_cents": 50_000 + index, "ledger_id": "6100" });
        let bill = shop.bill_with(&vendor, "2027-01-05", contents);
        let found = matches(&shop, &shop.line_on("1000", "2027-01-10", -100, &format!("Elm {number} part")));
        assert_eq!(each(&found, "document_id"), json!([bill]), "{number}");
        assert_eq!(found[0]["reasons"], json!(["document_number", "contact", "date"]));
    }
}

#[test]
fn ties_go_to_the_oldest_due_and_a_linked_merchant_is_its_contact() {
    let shop = Shop::new();
    let (acme, birch) = (shop.customer("Acme"), shop.customer("Birch"));
    let due = |customer, day: &str| {
        shop.invoice_with(customer, "2027-01-01", with(&items(500, None), json!({ "due_date": day })))
    };
    let (late, early) = (due(&acme, "2027-02-20"), due(&birch, "2027-02-10"));
    let line = shop.line_on("1000", "2027-02-01", 500, "WILE E COYOTE 99");
    assert_eq!(each(&matches(&shop, &line), "document_id"), json!([early, late]));
    shop.ok("link_counterparty", json!({ "counterparty": "Wile E. Coyote", "contact_id": acme }));
    assert_has(
        &matches(&shop, &line)[0],
        json!({ "document_id": late, "score": 80, "contact_name": "Acme" }),
    );
    shop.ok("unlink_counterparty", json!({ "counterparty": "WILE E COYOTE" }));
    assert_eq!(each(&matches(&shop, &line), "score"), json!([60, 60]));
    shop.refused("unlink_counterparty", json!({ "counterparty": "WILE E COYOTE" }))
        .is("NOT_FOUND", "no contact");
}

#[test]
fn accepting_clears_a_marked_payment_with_its_fee_and_replaces_a_category() {
    let (shop, invoice) = invoiced();
    let line = shop.line_on("1000", "2027-01-12", 97_000, "Acme Tools");
    shop.file(&line, "4000");
    let payment = shop.mark_paid(&invoice, "2027-01-10", 100_000);
    assert_has(
        &matches(&shop, &line)[0],
        json!({ "payment_id": payment, "score": 55, "possible_fee_cents": 3000 }),
    );
    let accepted = json!({ "transaction_id": line, "document_id": invoice, "fee_cents": 3000 });
    assert_eq!(shop.ok("accept_payment_suggestion", accepted.clone())["payment_id"], payment);
    assert_eq!(shop.balances("2027-01-31"), json!({ "1000": 97_000, "4000": -100_000, "6000": 3000 }));
    shop.refused("accept_payment_suggestion", accepted).is("INVALID_STATE", "accepted already");
}

#[test]
fn a_rejection_sticks() {
    let (shop, invoice) = invoiced();
    let line = shop.line_on("1000", "2027-01-10", 100_000, "INV-0001");
    let found = shop.ok("trigger_payment_matching", json!({}));
    assert_has(&found, json!({ "examined": 1, "linked": 0, "suggested": 1, "remaining": 0 }));
    let suggestion = json!({ "suggestion_id": found["suggestions"][0]["id"] });
    assert_eq!(shop.ok("trigger_payment_matching", json!({})), found);
    assert_has(&pending(&shop)["items"][0]["matches"][0], suggestion.clone());
    assert_eq!(shop.ok("reject_payment_suggestion", suggestion.clone())["status"], "rejected");
    shop.mark_paid(&invoice, "2027-01-10", 100_000);
    assert_has(&auto_match(&shop), json!({ "linked": 0, "suggested": 0 }));
    assert_eq!((matches(&shop, &line), &pending(&shop)["total"]), (json!([]), &json!(0)));
    shop.refused("accept_payment_suggestion", suggestion).is("INVALID_STATE", "rejected");
}

#[test]
fn a_stale_suggestion_is_refused_and_then_swept() {
    let (shop, invoice) = invoiced();
    let line = shop.line_on("1000", "2027-01-10", 100_000, "Acme INV-0001");
    let trigger =
        || json!({ "suggestion_id": shop.ok("trigger_payment_matching", json!({}))["suggestions"][0]["id"] });
    let suggestion = trigger();
    shop.link(&shop.line("2027-01-11", 1000), &invoice, json!({}));
    shop.refused("accept_payment_suggestion", suggestion.clone()).is("INVALID_STATE", "changed");
    assert_has(&matches(&shop, &line)[0], json!({ "suggestion_id": null, "amount_cents": 99_000 }));
    assert_eq!(trigger(), suggestion);
    shop.ok("void_transaction", json!({ "transaction_id": line }));
    assert_eq!(pending(&shop)["total"], 0);
    shop.refused("accept_payment_suggestion", suggestion.clone()).is("INVALID_STATE", "changed");
    trigger();
    shop.refused("accept_payment_suggestion", suggestion).is("NOT_FOUND", "suggestion");
    let unlike = json!({ "transaction_id": shop.line("2027-01-11", 5), "document_id": invoice });
    shop.refused("accept_payment_suggestion", unlike).is("INVALID_STATE", "not a suggested match");
}

#[test]
fn only_a_sole_candidate_at_85_is_linked_and_only_to_one_line() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let invoices =
        [1000, 2000, 3000, 3000, 4000, 4000, 10_000].map(|amount| shop.invoice(&acme, "2027-01-01", amount));
    shop.mark_paid(&invoices[6], "2027-01-09", 10_000);
    let lines = [
        ("2027-01-11", 1000, "INV-0001", "uncategorized"),
        ("2027-01-10", 1000, "INV-0001", "linked"),
        ("2027-01-10", 2000, "Acme", "uncategorized"),
        ("2027-01-10", 3000, "INV-0003 INV-0004", "uncategorized"),
        ("2027-01-10", 4000, "Acme INV-0006", "linked"),
        ("2027-01-10", 9600, "Acme INV-0007", "linked"),
    ]
    .map(|(date, amount, words, status)| (shop.line_on("1000", date, amount, words), status));
    assert_has(&auto_match(&shop), json!({ "examined": 6, "linked": 3, "suggested": 2 }));
    lines.iter().for_each(|(line, status)| assert_eq!(shop.get("transaction", line)["status"], *status));
    let owed = invoices.each_ref().map(|it| shop.get("invoice", it)["balance_cents"].take());
    assert_eq!(json!(owed), json!([0, 2000, 3000, 3000, 4000, 0, 0]));
    assert_eq!(shop.balances("2027-01-31")["1050"], 400);

    shop.ok("unlink_payment", json!({ "transaction_id": lines[4].0 }));
    assert_eq!(auto_match(&shop)["linked"], 0, "what was unlinked is not linked again");
    shop.ok("accept_payment_suggestion", json!({ "transaction_id": lines[4].0, "document_id": invoices[5] }));
}

#[test]
fn a_line_of_a_closed_month_stays_a_suggestion() {
    let (shop, invoice) = invoiced();
    shop.line_on("1000", "2027-01-10", 100_000, "INV-0001");
    shop.close("2027-01-31");
    let suggestion = json!({ "suggestion_id": auto_match(&shop)["suggestions"][0]["id"] });
    shop.refused("accept_payment_suggestion", suggestion.clone()).is("PERIOD_CLOSED", "2027-01-31");
    shop.ok("accept_payment_suggestion", with(&suggestion, json!({ "posting_date": "2027-02-01" })));
    assert_eq!(shop.standing("invoice", &invoice), json!(["paid", 0]));
}

#[test]
fn linking_is_confirmed_and_bound_by_policy_as_paying_is() {
    let (shop, invoice) = invoiced();
    let line = shop.line_on("1000", "2027-01-10", 100_000, "INV-0001");
    assert_eq!(
        asking(&shop, "trigger_payment_matching", &json!({}), json!({}))["result"]["structuredContent"]["suggested"],
        1
    );
    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    shop.rule(&agent, "link_invoice_payment", "deny");
    for (tool, arguments) in [
        ("trigger_payment_matching", json!({ "auto_match": true })),
        ("accept_payment_suggestion", json!({ "transaction_id": line, "document_id": invoice })),
        (
            "match_transaction",
            json!({ "transaction_id": line, "allocations": [{ "invoice_id": invoice, "amount_cents": 100_000 }] }),
        ),
    ] {
        let asked = asking(&shop, tool, &arguments, json!({}));
        assert!(text(&question(&asked)["message"]).contains("open → paid"), "{asked}");
        agent.refused(tool, arguments).is("PERMISSION_DENIED", "policy");
    }
    agent.ok("trigger_payment_matching", json!({}));
    assert_eq!(shop.standing("invoice", &invoice), json!(["open", 100_000]));
}

#[test]
fn a_payout_is_linked_to_several_documents() {
    let shop = Shop::new();
    let acme = shop.customer("Acme");
    let [first, second] = [1000, 500].map(|amount| shop.invoice(&acme, "2027-01-01", amount));
    let (credit, line) =
        (shop.credit_memo(&acme, "2027-01-02", items(200, None)), shop.line("2027-01-10", 1256));
    let payout = |fee: i64| {
        json!({ "transaction_id": line, "allocations": [
            { "invoice_id": first, "amount_cents": 1000 }, { "invoice_id": second, "amount_cents": 500 },
            { "credit_id": credit, "amount_cents": -200 }, { "ledger_id": "6000", "amount_cents": -fee },
        ] })
    };
    shop.refused("match_transaction", payout(45)).is("VALIDATION_ERROR", "$12.55");
    assert_eq!(shop.ok("match_transaction", payout(44))["status"], "linked");
    assert_eq!(shop.balances("2027-01-31"), json!({ "1000": 1256, "4000": -1500, "4900": 200, "6000": 44 }));
}

#[test]
fn any_number_of_lines_are_worked_through() {
    let (shop, invoice) = invoiced();
    let other = shop.invoice(&shop.customer("Birch"), "2027-01-01", 777);
    let noise = vec![json!({ "date": "2027-01-05", "amount_cents": 1, "description": "Till" }); 200];
    (0..2).for_each(|_| drop(shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": noise }))));
    shop.world.pass(1);
    shop.line_on("1000", "2027-01-05", 100_000, "INV-0001");
    let unsure = shop.line("2027-01-06", 777);

    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    shop.rule(&agent, "link_invoice_payment", "deny");
    agent
        .refused("trigger_payment_matching", json!({ "auto_match": true }))
        .is("PERMISSION_DENIED", "policy");

    let begun = auto_match(&shop);
    assert_has(&begun, json!({ "examined": 200, "linked": 0, "remaining": 202 }));
    assert_has(&shop.awaited(&begun)["result"], json!({ "examined": 402, "linked": 1, "suggested": 1 }));
    assert_eq!(shop.standing("invoice", &invoice), json!(["paid", 0]));
    let waiting = pending(&shop);
    assert_eq!((&waiting["total"], &waiting["items"][0]["transaction"]["id"]), (&json!(1), &unsure));
    assert_eq!(each(&waiting["items"][0]["matches"], "document_id"), json!([other]));
    assert_eq!(shop.ok("get_bulk_suggested_matches", json!({}))["total"], 401);
}

#[test]
fn the_cost_is_that_of_the_lines_plus_that_of_the_documents() {
    let cost = |lines: usize, documents: i64| {
        let shop = Shop::new();
        let acme = shop.customer("Acme");
        (0..documents).for_each(|index| drop(shop.invoice(&acme, "2027-01-01", 10_000 + index)));
        let line = |index| json!({ "date": "2027-01-05", "amount_cents": 10_000 + index, "description": format!("Acme INV-{index:04}") });
        shop.ok(
            "create_transactions",
            json!({ "ledger_id": "1000", "items": (0..lines).map(line).collect::<Vec<_>>() }),
        );
        shop.ok("get_bulk_suggested_matches", json!({}));
        shop.world.log.borrow().last().unwrap()["rowsRead"].as_i64().unwrap()
    };
    let (both, apart) = (cost(40, 40), cost(40, 1) + cost(1, 40));
    assert!(both < apart * 5 / 4, "{both} against {apart}");
}
