//! Amounts as people type them give the right value or a refusal.

use super::*;

#[track_caller]
fn check(currency: &str, read: &[(&str, i64)], refused: &[&str]) {
    let Office { shop, owner, home } = Office::of(Shop::with(json!({ "currency": currency })));
    let open = |typed| {
        owner.fill(
            &format!("{home}/bank"),
            "Add account",
            &[("name", "Typed"), ("opening_balance_cents", typed)],
        )
    };
    let accounts =
        || shop.ok("list_bank_accounts", json!({ "limit": 200 }))["items"].as_array().unwrap().clone();
    for (typed, amount) in read {
        assert_says(&open(typed), "Added.");
        assert_eq!(accounts().last().unwrap()["balance_cents"], *amount, "{typed}");
    }
    for typed in refused {
        let reply = open(typed);
        assert_eq!((reply.status, accounts().len()), (422, read.len() + 1), "{typed}");
        assert_says(&reply, &format!("Write an amount in {currency} as"));
        assert!(
            form_with(&reply, "Add account").contains(&("opening_balance_cents".into(), (*typed).into()))
        );
    }
}

#[test]
fn in_a_currency_of_two_decimals() {
    let read = [
        ("1,234.50", 123_450),
        ("$12", 1200),
        ("12,5", 1250),
        ("1.234,50", 123_450),
        ("1 234,5", 123_450),
        ("1'234.50", 123_450),
        ("1,234", 123_400),
        ("1.234.567", 123_456_700),
        ("12,34,567.89", 123_456_789),
        (".5", 50),
        ("12.", 1200),
        ("0.29", 29),
        ("0.100", 10),
        ("-$4.35", -435),
        ("$-4.35", -435),
        ("(4.35)", -435),
        ("−7", -700),
        (" 12 usd ", 1200),
        ("100000000000", 10_000_000_000_000),
    ];
    let refused = [
        "1.234",
        "1.000",
        "0,125",
        "12.3456",
        "1500,000",
        "1,5000",
        "1,23,4",
        "1,2.50",
        "1.234.5",
        "1,234.567,8",
        "12 50",
        "€12",
        "12k",
        "1e3",
        "--5",
        "5-",
        "$",
        ".",
        "twelve",
        "١٢",
        "100000000000.01",
        "99999999999999999999999",
    ];
    check("USD", &read, &refused);
}

#[test]
fn in_a_currency_of_none() {
    check(
        "JPY",
        &[("1500", 1500), ("¥1,500", 1500), ("1,500,000", 1_500_000), ("12.00", 12)],
        &["12.5", "12,5", "1.500", "$12", "1500,000", "10,0000"],
    );
}

#[test]
fn in_a_currency_of_three() {
    let read =
        [("1.500", 1500), ("KWD 1,234.567", 1_234_567), ("12,5", 12_500), ("0,125", 125), ("12", 12_000)];
    check("KWD", &read, &["1,500", "1.2345"]);
}

#[test]
fn in_a_currency_whose_symbol_is_of_letters() {
    check("SEK", &[("12,50 kr", 1250), ("kr 1 200", 120_000)], &["kr.12"]);
    check("PGK", &[("K12", 1200)], &["12k"]);
}

#[test]
fn a_line_takes_its_direction_from_its_column() {
    let office = Office::new();
    let add = |money_in, money_out| {
        let typed =
            [("items.description", "Typed"), ("items.money_in", money_in), ("items.money_out", money_out)];
        office.owner.fill(&office.at("bank"), "Add line", &typed)
    };
    assert_says(&add("", "-12"), "is negative. Write it here without a sign.");
    assert_says(&add("1", "2"), "and not in both");
    assert_says(&add("0.00", "12"), "-$12.00");
    assert_says(&add("5", ""), "+$5.00");
    assert_eq!(office.shop.balances("2027-03-10")["1000"], -700);
}

#[test]
fn amounts_are_in_the_currency_that_the_business_has_now() {
    let office = Office::new();
    let page = office.owner.get(&office.at("bank"));
    office.shop.ok("update_business", json!({ "currency": "JPY" }));
    post(
        &office.owner,
        &office.at("bank"),
        &page,
        "Add line",
        &[("items.description", "Tea"), ("items.money_out", "500")],
    );
    assert_eq!(office.shop.balances("2027-03-10")["1000"], -500);
}

#[test]
fn a_draft_that_is_saved_untouched_stays_as_it_was() {
    for currency in ["JPY", "USD", "KWD"] {
        let office = Office::of(Shop::with(json!({ "currency": currency })));
        let shop = &office.shop;
        let line_items = json!([
            { "description": "A \"b\" & <c>", "quantity": 1.125, "unit_price_cents": 1234, "discount_cents": 100, "tax_rate": 8.875, "ledger_id": "6300" },
            { "description": "Rebate", "unit_price_cents": -50, "tax_rate": 0 },
        ]);
        let vendor = shop.vendor("Paper Co");
        for contents in [
            json!({ "line_items": line_items, "tax_cents": 99 }),
            json!({ "amount_cents": 5000, "tax_cents": 400 }),
        ] {
            let bill = shop
                .ok("create_bill", with(&json!({ "vendor_id": vendor, "notes": "Two\nlines" }), contents));
            office.owner.done(&format!("{}/edit", office.record(&bill["id"])), "Save", &[]);
            assert_eq!(shop.ok("get_bill", json!({ "bill_id": bill["id"] })), bill);
        }
    }
}
