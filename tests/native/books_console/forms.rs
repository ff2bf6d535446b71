//! Each form does what it says.

use super::*;

const TODAY: &str = "2027-03-10";

#[test]
fn a_business_is_created_once_and_opened() {
    let owner = Browser::signed_in(&World::new());
    let (page, typed) =
        (owner.get("/books"), [("name", "Fern"), ("currency", "eur"), ("fiscal_year_start", "4")]);
    for _ in 0..2 {
        assert_says(
            &owner.submit("/books", &page, "Create business", &typed),
            "Your books are ready. Overview New invoice Cash €0.00",
        );
    }
    assert_eq!(owner.world.db.count("members"), 1);
    assert_says(
        &owner.fill("/books", "Create business", &[("name", "Fern")]),
        "You already had a business named Fern.",
    );
    assert_says(
        &owner.fill("/books", "Create business", &[("name", "X"), ("currency", "Euro")]),
        "Currency must be an ISO 4217",
    );
}

#[test]
fn an_invoice_goes_from_draft_to_paid_and_back_to_void() {
    let office = Office::new();
    let (shop, owner) = (&office.shop, &office.owner);
    let new =
        owner.done(&office.at("invoices/new"), "Add customer", &[("name", "Acme"), ("terms_days", "14")]);
    assert_says(&owner.fill(&new, "Save draft", &[]), "Fill in at least one line.");
    assert_says(
        &owner.fill(&new, "Save draft", &[("line_items.description", "Design")]),
        "item 1, unit price is required and must be an amount.",
    );
    let item = [
        ("line_items.description", "Design"),
        ("line_items.quantity", "2,5"),
        ("line_items.unit_price_cents", "40"),
        ("line_items.tax_rate", "10%"),
    ];
    let page = owner.done(&new, "Save draft", &item);
    let second = [
        ("line_items.description", "Design"),
        ("line_items.description", "Stamps"),
        ("line_items.unit_price_cents", "40"),
        ("line_items.unit_price_cents", "5"),
    ];
    owner.done(&format!("{page}/edit"), "Save", &second);
    assert_says(&owner.fill(&page, "Finalize", &[]), "Invoice INV-0001");
    let invoice = || shop.ok("get_invoice", json!({ "invoice_id": id_in(&page) }));
    assert_has(&invoice(), json!({ "total_cents": 11_500, "due_date": "2027-03-24" }));
    owner.done(&format!("{page}/edit"), "Save", &[("due_date", "2027-04-01")]);

    assert_says(
        &owner.fill(&page, "Record payment", &[("amount_cents", "0")]),
        "Amount must be more than nothing",
    );
    owner.done(&page, "Record payment", &[("amount_cents", "15")]);
    assert_has(&invoice(), json!({ "balance_cents": 10_000, "due_date": "2027-04-01" }));
    assert!(!words(&owner.get(&page)).contains("Void this invoice"));
    let line = shop.line(TODAY, 9_700);
    owner.done(&page, "Link", &[("fee_cents", "3")]);
    assert_eq!(invoice()["status"], "paid");
    assert_has(&shop.balances(TODAY), json!({ "1050": 1500, "6000": 300, "4999": null }));

    owner.done(&office.record(&line), "Yes, unlink", &[]);
    owner.done(&office.record(&invoice()["settlements"][0]["id"]), "Yes, undo this payment", &[]);
    owner.done(&page, "Yes, write off the rest", &[]);
    assert_eq!(shop.balances(TODAY)["6700"], 11_500);
    owner.done(&page, "Yes, void this invoice", &[("reason", "Never delivered")]);
    assert_eq!(shop.balances(TODAY), json!({ "1000": 9700, "4999": -9700 }));
    assert_says(&owner.get(&office.at("audit")), "Void invoice Owner just now Never delivered");

    let draft = owner.done(&new, "Save draft", &item);
    assert_eq!(owner.done(&draft, "Yes, delete it", &[]), office.at("invoices"));
    assert_eq!(owner.get(&draft).status, 404);
}

#[test]
fn a_bill_is_approved_received_and_paid_from_its_line() {
    let office = Office::new();
    let (shop, owner, new) = (&office.shop, &office.owner, office.at("bills/new"));
    shop.vendor("Paper Co");
    let typed =
        [("number", "P-1"), ("line_items.description", "Paper"), ("line_items.unit_price_cents", "80")];
    let page = owner.done(&new, "Save draft", &typed);
    let refusal = owner.fill(&new, "Save draft", &typed);
    assert_says(
        &refusal,
        "exists already, which is this record . If it is really another one, go on anyway.",
    );
    assert_says(&owner.submit(&new, &refusal, "Go on anyway", &[]), "Bill P-1 Draft");
    assert_eq!(shop.ok("list_bills", json!({}))["total"], 2);

    owner.done(&page, "Approve", &[]);
    let approved = owner.get(&office.at("bills?show=forecasted"));
    assert!(form_with(&approved, "Show").contains(&("show".into(), "forecasted".into())));
    assert_eq!(approved.text.matches("<li>").count(), 1);
    assert_says(&owner.fill(&page, "Mark received", &[]), "has no ledger");
    owner.done(&page, "Mark received", &[("ledger_id", "6300")]);
    let line = office.record(&shop.line(TODAY, -10_000));
    owner.done(&line, "Link", &[("bill_id", text(&id_in(&page))), ("overpayment", "credit")]);
    assert_eq!(shop.balances(TODAY), json!({ "1000": -10_000, "2000": 2000, "6300": 8000 }));
    assert_says(&owner.get(&line), "Payment -$80.00 Overpayment, kept as a credit -$20.00");
    owner.done(&line, "Yes, unlink", &[]);
    owner.done(&page, "Yes, cancel this bill", &[]);
    owner.done(&line, "Yes, void this line", &[]);
    assert_eq!(shop.balances(TODAY), json!({}));
}

#[test]
fn a_credit_is_applied_from_either_side_taken_off_and_refunded() {
    for (list, sign, debt_tool) in
        [("credit-memos", 1, "list_invoices"), ("vendor-credits", -1, "list_bills")]
    {
        let office = Office::new();
        let (shop, owner) = (&office.shop, &office.owner);
        let debt = match sign {
            1 => shop.invoice(&shop.customer("Acme"), TODAY, 10_000),
            _ => shop.bill(&shop.vendor("Paper Co"), TODAY, 10_000, "6300"),
        };
        let owed = || shop.ok(debt_tool, json!({}))["items"][0]["balance_cents"].take();
        let typed = [
            ("reason", "goodwill"),
            ("line_items.description", "Sorry"),
            ("line_items.unit_price_cents", "30"),
            ("line_items.ledger_id", "6300"),
        ];
        let credit = owner.done(&office.at(&format!("{list}/new")), "Save draft", &typed);
        assert_says(&owner.fill(&credit, "Issue", &[]), "Reason Goodwill");
        owner.done(&credit, "Apply", &[("amount_cents", "10")]);
        assert_eq!(owed(), 9000);
        owner.done(&office.record(&debt), "Apply", &[]);
        assert_eq!(owed(), 7000);
        owner.done(&credit, "Take off", &[]);
        assert_eq!(owed(), 10_000);
        shop.line(TODAY, -3000 * sign);
        assert_says(&owner.fill(&credit, "Link", &[]), "Left to use $0.00");
    }
}

#[test]
fn categorizing_tells_of_double_counts_and_can_go_on() {
    let office = Office::new();
    let (shop, owner, bank) = (&office.shop, &office.owner, office.at("bank?show=uncategorized"));
    let invoice = shop.invoice(&shop.customer("Acme"), TODAY, 5000);
    shop.line(TODAY, 5000);
    let warned = owner.fill(&bank, "Save", &[("ledger_id", "4800")]);
    assert_says(&warned, "is open for this very amount. If this pays it, link the line to this record .");
    assert_says(&warned, "Nothing to categorize");
    assert!(
        !words(&owner.get(&office.at("bank?did=create_invoice&warned=Call+this+number")))
            .contains("this number")
    );

    shop.ok("mark_invoice_paid", json!({ "invoice_id": invoice }));
    shop.line("2027-03-01", 77);
    shop.line(TODAY, 5000);
    let refusal = owner.fill(&bank, "Save", &[("ledger_id", "4800")]);
    assert_says(
        &refusal,
        "Link the line to this record , with a fee for any difference. If it is other money, go on anyway.",
    );
    assert!(refusal.text.contains(&office.record(&invoice)));
    assert_eq!(refusal.text.matches("\"4800\" selected").count(), 1, "only its own row keeps the choice");
    assert_eq!(shop.balances(TODAY)["4800"], -5000);
    owner.submit(&bank, &refusal, "Go on anyway", &[]);
    assert_eq!(shop.balances(TODAY)["4800"], -10_000);
}

#[test]
fn a_line_is_split_annotated_and_made_a_transfer() {
    let office = Office::new();
    let (shop, owner) = (&office.shop, &office.owner);
    let page = office.record(&shop.line(TODAY, -10_000));
    let split = |second| {
        [
            ("splits.ledger_id", "6200"),
            ("splits.part_out", "60"),
            ("splits.ledger_id", "6300"),
            ("splits.part_out", second),
        ]
    };
    let refusal = owner.fill(&page, "Save the split", &split("30"));
    assert_says(&refusal, "The splits come to -$90.00, and the line is -$100.00.");
    owner.submit(&page, &refusal, "Save the split", &[("splits.part_out", "70")]);
    assert_has(&shop.balances(TODAY), json!({ "6200": 7000, "6300": 3000 }));
    owner.done(&page, "Categorize", &[("ledger_id", "6500"), ("tax_rate", "25")]);
    assert_says(
        &owner.fill(&page, "Save note", &[("notes", "Train")]),
        "Notes Train What it was for Travel With $20.00 tax at 25%",
    );

    owner.done(&office.at("bank"), "Add account", &[("name", "Visa"), ("kind", "card")]);
    let other = office.record(&shop.line_on("2100", TODAY, 10_000, "Repayment"));
    owner.done(&page, "Yes", &[]);
    owner.done(&other, "Yes", &[]);
    assert_eq!(shop.balances(TODAY), json!({ "1000": -10_000, "2100": 10_000 }));
}

#[test]
fn an_entry_is_posted_by_hand_to_a_new_account_and_reversed() {
    let office = Office::new();
    let (shop, owner, new) = (&office.shop, &office.owner, office.at("entries/new"));
    owner.done(&office.at("accounts"), "Add account", &[("name", "Plants"), ("code", "6600")]);
    owner.done(&office.at("accounts/6600"), "Save", &[("name", "Ferns")]);
    let typed = |credit| {
        [
            ("description", "Accrual"),
            ("line_entries.ledger_id", "6600"),
            ("line_entries.debit", "25"),
            ("line_entries.credit", ""),
            ("line_entries.ledger_id", "2300"),
            ("line_entries.credit", credit),
        ]
    };
    assert_says(
        &owner.fill(&new, "Post entry", &typed("20")),
        "The debits come to $25.00 and the credits to $20.00.",
    );
    let page = owner.done(&new, "Post entry", &typed("25"));
    assert_says(&owner.get(&page), "6600 Ferns $25.00 2300");
    assert_eq!(shop.balances(TODAY), json!({ "2300": -2500, "6600": 2500 }));
    assert_says(&owner.fill(&page, "Yes, reverse this entry", &[]), "Its reversal");
    assert_eq!(shop.balances(TODAY), json!({}));
}

#[test]
fn an_editor_sends_only_what_was_changed() {
    let office = Office::new();
    let (shop, owner) = (&office.shop, &office.owner);
    let id = shop.make("create_vendor", json!({ "name": "Paper Co", "email": "a@paper.example" }));
    let page = owner.get(&office.record(&id));
    shop.ok("update_vendor", json!({ "vendor_id": id, "name": "Paper Ltd" }));
    assert_says(&owner.submit(&office.record(&id), &page, "Save", &[]), "Saved.");
    owner.submit(&office.record(&id), &page, "Save", &[("email", ""), ("active", "false")]);
    assert_has(
        &shop.ok("get_vendor", json!({ "vendor_id": id })),
        json!({ "name": "Paper Ltd", "email": null, "active": false }),
    );

    owner.done(
        &office.at("settings"),
        "Save",
        &[("invoice_prefix", ""), ("next_invoice_number", "70"), ("tax_recoverable", "true")],
    );
    let expected = json!({ "name": "Fern Studio", "invoice_prefix": "", "next_invoice_number": 70, "tax_recoverable": true });
    assert_has(&shop.ok("get_business_info", json!({})), expected);
}

#[test]
fn months_are_closed_and_reopened() {
    let office = Office::new();
    let (shop, owner, months) = (&office.shop, &office.owner, office.at("months"));
    let line = office.record(&shop.line("2027-01-20", -500));
    assert_says(&owner.fill(&months, "Close", &[]), "Categorize them, or close anyway with a reason.");
    assert_says(
        &owner.fill(&months, "Close", &[("force", "true"), ("reason", "Filed")]),
        "closed through 28 Feb 2027",
    );
    assert_says(
        &owner.fill(&office.at("bank"), "Save", &[("ledger_id", "6300")]),
        "On the line's own page, give a date in an open month",
    );
    owner.done(&line, "Categorize", &[("ledger_id", "6300")]);
    assert_eq!(
        (&shop.balances("2027-02-28")["6999"], &shop.balances(TODAY)["6300"]),
        (&json!(500), &json!(500))
    );
    assert_says(&owner.fill(&months, "Reopen", &[("reason", "A late bill")]), "closed through 31 Jan 2027");
}
