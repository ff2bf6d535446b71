//! Every cent is placed by a fixed rule, and no amount outgrows what JSON holds.

use super::shop::*;
use crate::support::*;

const MOST: i64 = 10_000_000_000_000;

fn item(quantity: f64, price: i64, rate: Option<f64>) -> Value {
    with(&items(price, rate)["line_items"][0], json!({ "quantity": quantity }))
}

fn bill_of(shop: &Shop, items: &[Value], more: Value) -> Value {
    with(&json!({ "vendor_id": shop.vendor("Elm"), "line_items": items }), more)
}

/// Each item's net, each item's tax, and the total.
fn priced(items: &[Value], more: Value) -> Value {
    let shop = Shop::new();
    let bill = shop.ok("create_bill", bill_of(&shop, items, more));
    json!([
        each(&bill["line_items"], "net_cents"),
        each(&bill["line_items"], "tax_cents"),
        bill["total_cents"]
    ])
}

#[test]
fn halves_round_away_from_zero() {
    // A double holds 1.005 as a little less.
    let items = [item(0.5, 5, None), item(0.5, -5, None), item(0.4999, 5, None), item(1.005, 100, None)];
    assert_eq!(priced(&items, json!({})), json!([[3, -3, 2, 101], [0, 0, 0, 0], 103]));
    let items = [item(1.0, 1000, None), item(1.0, 50, Some(5.0)), item(1.0, -25, Some(10.0))];
    assert_eq!(priced(&items, json!({})), json!([[1000, 50, -25], [0, 3, -3], 1025]));
}

#[test]
fn the_discount_comes_off_the_rounded_price_before_tax() {
    let discounted = with(&item(2.5, 3333, Some(10.0)), json!({ "discount_cents": 333 }));
    assert_eq!(priced(&[discounted], json!({})), json!([[8000], [800], 8800]));
}

#[test]
fn tax_is_rounded_once_a_rate_and_spread_by_largest_remainder_with_ties_to_the_first() {
    let at_ten = |prices: [i64; 3]| priced(&prices.map(|price| item(1.0, price, Some(10.0))), json!({}));
    assert_eq!(at_ten([105, 105, 105]), json!([[105, 105, 105], [11, 11, 10], 347]));
    assert_eq!(at_ten([104, 104, 104]), json!([[104, 104, 104], [11, 10, 10], 343]));
    assert_eq!(at_ten([101, 102, 107]), json!([[101, 102, 107], [10, 10, 11], 341]));
}

#[test]
fn with_inclusive_prices_it_is_the_net_that_is_rounded() {
    let inclusive = |items: &[Value]| priced(items, json!({ "tax_inclusive": true }));
    // 999 ÷ 1.2 is 832.5.
    assert_eq!(inclusive(&[item(1.0, 999, Some(20.0))]), json!([[833], [166], 999]));
    assert_eq!(inclusive(&vec![item(1.0, 100, Some(20.0)); 3]), json!([[83, 83, 84], [17, 17, 16], 300]));
}

#[test]
fn a_bill_may_state_its_tax() {
    let items = [item(1.0, 1000, Some(20.0)), item(1.0, 1000, Some(5.0)), item(1.0, 1000, Some(0.0))];
    assert_eq!(priced(&items, json!({ "tax_cents": 251 })), json!([[1000, 1000, 1000], [201, 50, 0], 3251]));
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    shop.bill_with(
        &shop.vendor("Elm"),
        "2026-03-02",
        json!({ "amount_cents": 1200, "tax_cents": 199, "ledger_id": "6300" }),
    );
    assert_eq!(shop.balances("2026-03-02"), json!({ "1300": 199, "2000": -1200, "6300": 1001 }));
}

#[test]
fn the_cash_basis_rounds_what_is_paid_so_far_and_so_ends_exact() {
    let shop = Shop::new();
    let invoice = shop.invoice_with(&shop.customer("Acme"), "2026-03-01", items(100, Some(20.0)));
    let days = ["2026-03-02", "2026-03-03", "2026-03-04"];
    days.iter().rev().for_each(|day| drop(shop.mark_paid(&invoice, day, 40)));
    let on = |tool, field: &str| {
        days.map(|day| cents(&shop.report(tool, day, day, json!({ "basis": "cash" }))[field]))
    };
    assert_eq!(
        (on("get_pnl_report", "net_profit_cents"), on("get_tax_report", "net_due_cents")),
        ([33, 34, 33], [7, 6, 7])
    );
}

#[test]
fn prices_that_make_no_sense_are_refused() {
    let shop = Shop::new();
    let one = item(1.0, 100, None);
    for (item, code, words) in [
        (with(&one, json!({ "unit_price_cents": 10.5 })), "INVALID_ARGUMENT", "unit_price_cents"),
        (with(&one, json!({ "quantity": 1.00001 })), "INVALID_ARGUMENT", "four decimal places"),
        (with(&one, json!({ "tax_rate": -1 })), "INVALID_ARGUMENT", "tax_rate"),
        (with(&one, json!({ "discount_cents": 101 })), "VALIDATION_ERROR", "discount"),
        (item(1.0, -1, None), "VALIDATION_ERROR", "less than nothing"),
        (item(1.0, MOST + 1, None), "INVALID_ARGUMENT", "unit_price_cents"),
        (item(1e9, MOST, None), "VALIDATION_ERROR", "at most"),
        (item(1.0, MOST, Some(0.0001)), "VALIDATION_ERROR", "at most"),
    ] {
        shop.refused("create_bill", bill_of(&shop, &[item], json!({}))).is(code, words);
    }
}

#[test]
fn lifetime_debits_stop_at_what_json_holds_exactly() {
    let shop = Shop::new();
    let of = |count: usize| {
        let postings = [vec![posting("1200", MOST); count], vec![posting("3000", -MOST); count]].concat();
        json!({ "date": "2026-03-02", "description": "Vast", "line_entries": postings })
    };
    (0..9).for_each(|_| drop(shop.ok("create_journal_entry", of(100))));
    let all = (1_i64 << 53) - 1;
    shop.entry("2026-03-02", "1200", "3000", all - 900 * MOST);
    shop.refused("create_journal_entry", entry("2026-03-02", "1200", "3000", 1))
        .is("VALIDATION_ERROR", "2^53");
    assert_eq!(shop.balances("2026-03-02"), json!({ "1200": all, "3000": -all }));
}

#[test]
fn the_currency_sets_the_decimals_and_is_fixed_by_the_first_posting() {
    let shop = Shop::new();
    let uneven =
        json!({ "description": "Uneven", "line_entries": [posting("6100", 1500), posting("2300", -1)] });
    for (currency, shown) in [("JPY", "¥1,500"), ("USD", "$15.00"), ("KWD", "KWD 1.500")] {
        shop.ok("update_business", json!({ "currency": currency }));
        shop.refused("create_journal_entry", uneven.clone()).is("VALIDATION_ERROR", shown);
    }
    shop.line("2026-03-02", 1);
    shop.refused("update_business", json!({ "currency": "EUR" })).is("INVALID_STATE", "KWD");
}
