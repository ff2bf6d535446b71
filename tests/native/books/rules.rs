//! Bank rules, merchants and their defaults.

use daybook::books::likeness::are_similar;

use super::shop::*;
use crate::support::*;

const DAY_OF: &str = "2027-02-10";

fn rule(shop: &Shop, ledger: &str, conditions: Value) -> Value {
    shop.world.pass(1);
    shop.make("save_bank_rule", with(&conditions, json!({ "ledger_id": ledger })))
}

fn default(shop: &Shop, counterparty: &str, ledger: &str) -> Value {
    shop.ok("create_counterparty_default", json!({ "counterparty": counterparty, "ledger_id": ledger }))
}

/// The code of the line's category, or an empty text.
fn category(shop: &Shop, line: &Value) -> String {
    let ledger = shop.get("transaction", line)["allocations"][0].clone();
    if ledger.is_null() {
        String::new()
    } else {
        text(&shop.get("ledger", &ledger["ledger_id"])["code"]).into()
    }
}

fn filed(shop: &Shop, amount: i64, description: &str) -> String {
    category(shop, &shop.line_on("1000", DAY_OF, amount, description))
}

#[test]
fn texts_are_similar_when_they_share_half_the_shorter_ones_words() {
    for (left, right, expected) in [
        ("ACME*TOOLS 0042", "Acme Ltd", true),
        ("Acme Tools Ltd", "Payment from Acme", false),
        ("Joe's", "JOES PIZZA #12", true),
        ("Bank bank bank fee", "bank of the north", true),
        ("1234", "1234", false),
    ] {
        assert_eq!([are_similar(left, right), are_similar(right, left)], [expected; 2], "{left}, {right}");
    }
}

#[test]
fn a_new_line_follows_the_first_rule_that_it_meets_and_else_its_default() {
    let shop = Shop::new();
    let earlier = shop.line_on("1000", DAY_OF, -100, "AMAZON 1");
    shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
    default(&shop, "Amazon", "6300");
    rule(&shop, "6200", json!({ "text": "web  services" }));
    rule(&shop, "5000", json!({ "text": "WEB" }));
    rule(
        &shop,
        "1500",
        json!({ "text": "amazon", "direction": "out", "min_amount_cents": 50_000, "max_amount_cents": 90_000, "priority": 1 }),
    );
    rule(&shop, "6500", json!({ "account_id": "2100", "priority": 200 }));
    rule(&shop, "2100", json!({ "text": "card repayment" }));
    for (amount, description, code) in [
        (-100, "AMAZON #4471", "6300"),
        (100, "amazon", "6300"),
        (-100, "Amazon Prime", ""),
        (-100, "Amazon Web Services", "6200"),
        (-49_999, "AMAZON", "6300"),
        (-50_000, "AMAZON", "1500"),
        (-90_000, "Amazon Web Services", "1500"),
        (-90_001, "AMAZON", "6300"),
        (50_000, "AMAZON", "6300"),
        (-100, "CARD REPAYMENT", "1090"),
    ] {
        assert_eq!(filed(&shop, amount, description), code, "{amount} {description}");
    }
    assert_eq!(category(&shop, &shop.line_on("2100", DAY_OF, -100, "AMAZON")), "6500");
    assert_eq!(category(&shop, &shop.line_on("2100", DAY_OF, 100, "CARD REPAYMENT")), "6500");
    assert_eq!(category(&shop, &earlier), "");
    assert_eq!(
        each(&shop.ok("list_bank_rules", json!({}))["items"], "priority"),
        json!([1, 100, 100, 100, 200])
    );
}

#[test]
fn a_rule_splits_out_tax_and_does_the_work_of_categorizing() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let id = rule(&shop, "6200", json!({ "text": "adobe", "tax_rate": 20 }));
    let line = shop.line_on("1000", DAY_OF, -1200, "Adobe");
    assert_has(
        &shop.get("transaction", &line)["allocations"][0],
        json!({ "rule_id": id, "tax_cents": -200 }),
    );
    assert_eq!(shop.balances(DAY_OF), json!({ "1000": -1200, "1300": 200, "6200": 1000 }));

    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    shop.rule(&agent, "categorize_transaction", "deny");
    let new = |words: &str| json!({ "ledger_id": "1000", "items": [{ "date": DAY_OF, "amount_cents": -5, "description": words }] });
    agent.ok("create_transactions", new("Other"));
    for (tool, arguments) in [
        ("create_transactions", new("Adobe")),
        ("recategorize_by_counterparty", json!({ "counterparty": "Adobe", "ledger_id": "6300" })),
        (
            "split_transaction_by_receipt",
            json!({ "transaction_id": line, "splits": [{ "ledger_id": "6300", "amount_cents": -1200 }] }),
        ),
    ] {
        agent.refused(tool, arguments).is("PERMISSION_DENIED", "policy");
    }
}

#[test]
fn a_rule_leaves_alone_what_may_be_a_payment() {
    let shop = Shop::new();
    let elm = shop.vendor("Elm");
    rule(&shop, "6100", json!({ "text": "rent" }));
    shop.ok(
        "mark_bill_paid",
        json!({ "bill_id": shop.bill(&elm, "2027-01-01", 100_000, "6100"), "paid_on": "2027-01-20" }),
    );
    shop.bill(&elm, "2027-01-20", 7000, "6100");
    for (date, amount, code) in [
        ("2027-01-10", -95_000, ""),
        ("2027-01-30", -105_000, ""),
        ("2027-01-09", -100_000, "6100"),
        ("2027-01-31", -100_000, "6100"),
        ("2027-01-20", -94_999, "6100"),
        ("2027-01-20", 100_000, "6100"),
        ("2027-03-09", -7000, ""),
        ("2027-01-10", -7000, ""),
        ("2027-01-09", -7000, "6100"),
        ("2027-01-20", -7001, "6100"),
        ("2027-01-20", 7000, "6100"),
    ] {
        let items = json!([{ "date": date, "amount_cents": amount, "description": "Rent" }]);
        let added = shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": items }));
        assert_eq!(category(&shop, &added["items"][0]["id"]), code, "{date} {amount}");
        assert_eq!(added["warnings"].is_array(), code.is_empty());
    }
}

#[test]
fn a_rule_is_changed_switched_off_and_deleted_even_once_its_ledger_is_inactive() {
    let shop = Shop::new();
    let id = rule(&shop, "6500", json!({ "text": "fuel", "direction": "in" }));
    let save = |more: Value| with(&json!({ "rule_id": id }), more);
    assert_has(
        &shop.ok("save_bank_rule", save(json!({ "direction": null }))),
        json!({ "text": "fuel", "direction": null }),
    );
    shop.ok("update_ledger", json!({ "ledger_id": "6500", "active": false }));
    assert_eq!(filed(&shop, -100, "Fuel"), "");
    shop.ok("save_bank_rule", save(json!({ "active": false })));
    shop.refused("save_bank_rule", save(json!({ "active": true }))).is("INVALID_STATE", "not active");
    shop.ok("save_bank_rule", save(json!({ "ledger_id": "6300" })));
    assert_eq!(filed(&shop, -100, "Fuel"), "");
    shop.ok("save_bank_rule", save(json!({ "active": true })));
    assert_eq!(filed(&shop, -100, "Fuel"), "6300");
    for (arguments, code, words) in [
        (save(json!({})), "MISSING_REQUIRED_FIELD", "no field"),
        (save(json!({ "text": null })), "MISSING_REQUIRED_FIELD", "condition"),
        (save(json!({ "min_amount_cents": 5, "max_amount_cents": 4 })), "VALIDATION_ERROR", "least"),
        (save(json!({ "ledger_id": "1100" })), "VALIDATION_ERROR", "invoices"),
        (save(json!({ "ledger_id": "6999" })), "VALIDATION_ERROR", "no category"),
        (save(json!({ "ledger_id": "1000", "tax_rate": 5 })), "VALIDATION_ERROR", "tax_rate"),
        (save(json!({ "ledger_id": "1000", "account_id": "1000" })), "VALIDATION_ERROR", "transfer"),
        (save(json!({ "account_id": "6300" })), "VALIDATION_ERROR", "no bank account"),
        (json!({ "text": "x" }), "MISSING_REQUIRED_FIELD", "ledger_id"),
    ] {
        shop.refused("save_bank_rule", arguments).is(code, words);
    }
    shop.ok("save_bank_rule", save(json!({ "delete": true })));
    assert_eq!(
        (filed(&shop, -100, "Fuel"), &shop.ok("list_bank_rules", json!({}))["total"]),
        ("".into(), &json!(0))
    );
}

#[test]
fn a_merchant_has_one_default() {
    let shop = Shop::new();
    let made = default(&shop, "Joe's #12", "6300");
    assert!(made["counterparty"] == "JOES" && text(&made["warnings"][0]).contains("No transaction"));
    let again = json!({ "counterparty": "JOES 99", "ledger_id": "6500" });
    shop.refused("create_counterparty_default", again.clone()).is("INVALID_STATE", "already");
    shop.ok("update_counterparty_default", again.clone());
    assert_eq!(filed(&shop, -100, "joes"), "6500");
    shop.ok("delete_counterparty_default", json!({ "default_id": made["id"] }));
    assert_eq!(filed(&shop, -100, "joes"), "");
    shop.refused("update_counterparty_default", again.clone()).is("NOT_FOUND", "no default");
    assert!(shop.ok("create_counterparty_default", again)["warnings"].is_null());
    shop.refused("create_counterparty_default", json!({ "counterparty": "#12", "ledger_id": "6300" }))
        .is("INVALID_ARGUMENT", "letter");
}

#[test]
fn defaults_come_from_a_file_row_by_row() {
    let shop = Shop::new();
    let file =
        "Merchant;Ledger;Tax rate\nAdobe;6200;8,25%\nADOBE 2;6300;\nUber;9999;\nLyft;6500;\nBolt;6500;ten\n";
    let partial = shop
        .call("bulk_create_counterparty_defaults", json!({ "s3_key": shop.upload("d.csv", file) }))
        .unwrap_err();
    partial.is("PARTIAL_SUCCESS", "2 of 5");
    assert_eq!(each(&partial.error["data"]["failed"], "row"), json!([3, 4, 6]));
    let all = shop.ok("list_counterparty_defaults", json!({}))["items"].take();
    assert_eq!(
        [each(&all, "counterparty"), each(&all, "tax_rate")],
        [json!(["ADOBE", "LYFT"]), json!([8.25, null])]
    );
    shop.refused(
        "bulk_create_counterparty_defaults",
        json!({ "content": "counterparty,ledger_id\nLyft,6300" }),
    )
    .is("INVALID_STATE", "Row 2");
    shop.refused("bulk_create_counterparty_defaults", json!({ "content": "counterparty\nLyft" }))
        .is("MISSING_REQUIRED_FIELD", "ledger_id");
}

#[test]
fn merchants_of_one_name_are_renamed_and_filed_together() {
    let shop = Shop::new();
    let lines = ["AMZN MKTP 1", "AMAZON.COM"].map(|words| shop.line_on("1000", DAY_OF, -100, words));
    let rename = |from: &str, to: &str| {
        shop.ok("bulk_update_counterparty", json!({ "counterparty": from, "name": to }))["updated"].take()
    };
    assert_eq!(
        [rename("amzn mktp", "Amazn"), rename("AMAZON.COM", "Amazn"), rename("amazn", "Amazon")],
        [1, 1, 2]
    );
    default(&shop, "Amazon", "6300");
    let new = shop.line_on("1000", DAY_OF, -250, "AMZN MKTP 2");
    assert_eq!(category(&shop, &new), "6300");
    lines
        .iter()
        .chain([&new])
        .for_each(|line| assert_eq!(shop.get("transaction", line)["counterparty"], "Amazon"));

    let vendor = shop.vendor("Amazon EU Sarl");
    assert_eq!(
        shop.ok("link_counterparty", json!({ "counterparty": "AMZN MKTP", "contact_id": vendor }))["name"],
        "Amazon"
    );
    let found = shop.ok("search_counterparty_registry", json!({ "query": "amazon" }))["items"].take();
    assert_eq!(each(&found, "counterparty"), json!(["AMAZON", "AMAZONCOM", "AMZN MKTP"]));
    assert_has(
        &found[2],
        json!({ "name": "Amazon", "contact_id": vendor, "transactions": 2, "total_cents": -350, "last_date": DAY_OF }),
    );
    assert_eq!(shop.ok("search_counterparty_registry", json!({ "query": "42" }))["total"], 0);
}

#[test]
fn recategorizing_moves_what_it_may_and_says_why_it_skipped_the_rest() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let line = |date, amount| {
        shop.world.pass(1);
        shop.line_on("1000", date, amount, "STAPLES 12")
    };
    line("2027-01-10", -1);
    shop.close("2027-01-31");
    let [_, taxed, there, split, linked, owed] =
        [-10, -120, -30, -40, -50, -60].map(|amount| line(DAY_OF, amount));
    shop.line_on("1000", DAY_OF, -7, "STAPLES CENTER");
    shop.ok(
        "categorize_transaction",
        json!({ "transaction_id": taxed, "ledger_id": "6200", "tax_rate": 20 }),
    );
    shop.file(&there, "6300");
    let halves =
        json!([{ "ledger_id": "6200", "amount_cents": -20 }, { "ledger_id": "6500", "amount_cents": -20 }]);
    shop.ok("categorize_transaction", json!({ "transaction_id": split, "splits": halves }));
    let bills = [50, 60].map(|amount| shop.bill(&shop.vendor("Staples"), DAY_OF, amount, "6100"));
    shop.ok("link_bill_payment", json!({ "bill_id": bills[0], "transaction_id": linked }));

    let done =
        shop.ok("recategorize_by_counterparty", json!({ "counterparty": "Staples", "ledger_id": "6300" }));
    let skipped = json!({
        "its month is closed": 1, "it is split": 1, "it is linked to a document": 1,
        "an invoice or a bill is open for this very amount": 1,
    });
    assert_has(&done, json!({ "recategorized": 2, "unchanged": 1, "skipped": skipped }));
    assert_eq!(each(&done["skipped_transactions"], "transaction_id"), json!([split, linked, owed]));
    assert_has(&shop.balances(DAY_OF), json!({ "1300": 20, "6200": 20, "6300": 140, "6999": 68 }));

    let audit = shop.ok("export_counterparty_audit", json!({ "start_date": "2027-02-01" }))["items"].take();
    assert_has(
        &audit[0],
        json!({ "counterparty": "STAPLES", "transactions": 6, "uncategorized_cents": -60, "consistent": false }),
    );
    assert_has(&audit[0]["ledgers"][0], json!({ "code": "6300", "transactions": 3, "amount_cents": -160 }));
    assert_has(&audit[1], json!({ "counterparty": "STAPLES CENTER", "ledgers": [], "consistent": true }));
    assert_eq!(shop.ok("export_counterparty_audit", json!({ "end_date": "2027-01-31" }))["total"], 1);
    shop.refused("recategorize_by_counterparty", json!({ "counterparty": "Staples", "ledger_id": "2000" }))
        .is("VALIDATION_ERROR", "bills");
}

#[test]
fn a_job_does_the_lines_that_one_call_cannot() {
    let shop = Shop::new();
    let items = vec![json!({ "date": DAY_OF, "amount_cents": -1, "description": "Toll 7" }); 150];
    (0..3).for_each(|_| drop(shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": items }))));
    assert_eq!(
        shop.job("bulk_update_counterparty", json!({ "counterparty": "Toll", "name": "Bridge" }))["updated"],
        450
    );
    let moved =
        shop.job("recategorize_by_counterparty", json!({ "counterparty": "Bridge", "ledger_id": "6500" }));
    assert_eq!(
        (&moved["recategorized"], shop.balances(DAY_OF)),
        (&json!(450), json!({ "1000": -450, "6500": 450 }))
    );
}

#[test]
fn a_subscription_is_three_even_charges_of_about_one_amount() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Savings" }));
    rule(&shop, "1001", json!({ "text": "saving" }));
    let monthly = ["2026-12-15", "2027-01-15", "2027-02-15"];
    for (merchant, dates, amounts) in [
        ("Music", &monthly[..], &[-1000, -1090, -1200][..]),
        ("Gym", &["2026-10-01", "2026-10-29", "2026-11-26"], &[-500; 3]),
        (
            "Prime",
            &["2026-12-01", "2026-12-09", "2027-01-02", "2027-02-01", "2027-02-03"],
            &[-900, -4000, -900, -900, -150],
        ),
        ("Twice", &monthly[1..], &[-500; 2]),
        ("Uneven", &["2026-12-15", "2026-12-25", "2027-02-15"], &[-500; 3]),
        ("Varying", &monthly, &[-1000, -1100, -1300]),
        ("Salary", &monthly, &[500; 3]),
        ("Saving", &monthly, &[-500; 3]),
        ("Old", &["2026-01-15", "2026-02-15", "2026-03-15"], &[-500; 3]),
    ] {
        dates
            .iter()
            .zip(amounts)
            .for_each(|(date, amount)| drop(shop.line_on("1000", date, *amount, merchant)));
    }
    let found = shop.ok("list_subscriptions", json!({}))["items"].take();
    assert_eq!(
        ["counterparty", "amount_cents", "next_date", "active"].map(|field| each(&found, field)),
        [
            json!(["GYM", "MUSIC", "PRIME"]),
            json!([500, 1200, 900]),
            json!(["2026-12-24", "2027-03-15", "2027-03-01"]),
            json!([false, true, false])
        ]
    );
    assert_eq!(shop.ok("list_subscriptions", json!({ "months": 24 }))["total"], 4);
}

/// Two each of rules, defaults and subscriptions.
pub fn stock(shop: &Shop) {
    for merchant in ["Music", "Films"] {
        let today = chrono::DateTime::from_timestamp_millis(shop.world.now.get()).unwrap().date_naive();
        (0..3).for_each(|ago| {
            drop(shop.line_on("1000", &(today - chrono::Days::new(ago)).to_string(), -900, merchant))
        });
        rule(shop, "6200", json!({ "text": merchant }));
        default(shop, merchant, "6200");
    }
}

#[test]
fn a_rule_leaves_to_matching_a_payment_that_names_its_invoice_and_is_short_by_a_fee() {
    let shop = Shop::new();
    let invoice = shop.invoice(&shop.customer("Acme"), "2027-02-01", 50_000);
    rule(&shop, "4000", json!({ "text": "payout" }));
    for (amount, description, code) in [
        (47_500, "Payout Acme inv0001", ""),
        (52_501, "Payout Acme inv0001", "4000"),
        (-47_500, "Payout Acme inv0001", "4000"),
        (47_500, "Payout Acme inv00010", "4000"),
        (47_500, "Payout Acme 0001", "4000"),
    ] {
        assert_eq!(filed(&shop, amount, description), code, "{amount} {description}");
    }
    let moved = json!({ "counterparty": "Payout Acme inv", "ledger_id": "4800" });
    let skipped = json!({ "it has the number of a document that it could pay": 1 });
    assert_has(
        &shop.ok("recategorize_by_counterparty", moved),
        json!({ "recategorized": 3, "skipped": skipped }),
    );
    assert_eq!(shop.ok("trigger_payment_matching", json!({ "auto_match": true }))["linked"], 1);
    assert_eq!(shop.standing("invoice", &invoice), json!(["partially_paid", 2500]));
    assert_eq!(filed(&shop, 1000, "Payout Acme inv0001"), "", "a part payment");
}

#[test]
fn a_default_moves_to_another_merchant_that_has_none() {
    let shop = Shop::new();
    let id = default(&shop, "Joes", "6300")["id"].take();
    default(&shop, "Kiosk", "6500");
    let to = |merchant: &str| json!({ "default_id": id, "counterparty": merchant });
    shop.refused("update_counterparty_default", to("Kiosk")).is("INVALID_STATE", "already");
    (0..2).for_each(|_| drop(shop.ok("update_counterparty_default", to("Joe's Pizza"))));
    assert_eq!(["Joes", "JOES PIZZA 7", "Kiosk"].map(|text| filed(&shop, -100, text)), ["", "6300", "6500"]);
}
