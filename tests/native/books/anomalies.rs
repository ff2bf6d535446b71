//! The five kinds of finding, their fingerprints and their dismissal.

use super::shop::*;
use super::worked_month::worked_month;
use crate::support::*;

/// Each is a day of 2026, an amount and a description. Gives their ids.
fn add(shop: &Shop, lines: &[(&str, i64, &str)]) -> Value {
    let item = |(day, amount, text): &(&str, i64, &str)| json!({ "date": format!("2026-{day}"), "amount_cents": amount, "description": text });
    let items: Vec<_> = lines.iter().map(item).collect();
    each(&shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": items }))["items"], "id")
}

fn found(shop: &Shop, filters: Value) -> Value {
    shop.ok("list_anomalies", filters)["items"].take()
}

fn told(shop: &Shop) -> Value {
    let brief = |it: &Value| json!([it["type"], it["date"], it["evidence"]["count"]]);
    list(&found(shop, json!({}))).iter().map(brief).collect()
}

#[test]
fn the_worked_month_has_one_duplicate() {
    let anomalies = found(&worked_month(), json!({}));
    assert_eq!(each(&anomalies, "type"), json!(["duplicate_charge"]));
    assert_has(&anomalies[0], json!({ "severity": "high", "date": "2026-03-14" }));
    assert_has(&anomalies[0]["evidence"], json!({ "count": 2, "amount_cents": -4500 }));
}

#[test]
fn charges_repeat_only_if_equal_close_and_outgoing() {
    let one = |kind: &str, day: &str, count: i64| json!([[kind, format!("2026-{day}"), count]]);
    for (lines, expected) in [
        (vec![("03-01", -900, "Gym #12"), ("03-04", -900, "GYM 77")], one("duplicate_charge", "03-04", 2)),
        (vec![("02-27", -900, "Gym"), ("03-02", -900, "Gym")], one("duplicate_charge", "03-02", 2)),
        (vec![("03-01", -900, "Gym"), ("03-05", -900, "Gym")], json!([])),
        (vec![("03-01", -900, "Gym"), ("03-01", -901, "Gym")], json!([])),
        (vec![("03-01", -900, "Gym"), ("03-01", -900, "Spa")], json!([])),
        (vec![("03-01", 900, "Gym"); 3], json!([])),
        (vec![("03-01", -900, "1001"), ("03-01", -900, "1002")], json!([])),
        (
            vec![("03-01", -1, "Cab"), ("03-01", -2, "Cab"), ("03-01", -3, "Cab")],
            one("frequent_charges", "03-01", 3),
        ),
        (vec![("03-01", -1, "Cab"), ("03-01", -2, "Cab"), ("03-02", -3, "Cab")], json!([])),
    ] {
        let shop = Shop::new();
        add(&shop, &lines);
        assert_eq!(told(&shop), expected, "{lines:?}");
    }
}

#[test]
fn a_run_is_one_finding_a_month_with_the_same_id_in_any_range() {
    let shop = Shop::new();
    let days: Vec<_> =
        (20..=31).map(|day| format!("03-{day}")).chain(["04-01".into(), "04-09".into()]).collect();
    let ids = add(&shop, &days.iter().map(|day| (day.as_str(), -300, "Cafe")).collect::<Vec<_>>());
    assert_eq!(
        told(&shop),
        json!([["duplicate_charge", "2026-04-01", 2], ["duplicate_charge", "2026-03-31", 12]])
    );
    let all = found(&shop, json!({}));
    assert_eq!(list(&all[1]["evidence"]["transaction_ids"]), &list(&ids)[..10]);
    let within = |start: &str, end: &str| found(&shop, json!({ "start_date": start, "end_date": end }));
    assert_eq!(within("2026-03-25", "2026-03-25"), json!([all[1]]));
    assert_eq!(within("2026-04-01", "2026-04-30"), json!([all[0]]));
    assert_eq!(within("2026-04-02", "2026-04-30"), json!([]));
}

#[test]
fn an_amount_is_unusual_over_three_medians_of_five_earlier_lines() {
    let days = ["01-05", "01-15", "01-25", "02-05", "02-15", "02-25"];
    for (earlier, amount, median) in [
        (vec![-100, -900, -110, -90, -105], -316, Some(-105)),
        (vec![-100, -900, -110, -90, -105], -315, None),
        (vec![-100, -100, -100, -100], -5000, None),
        (vec![-100, -100, -100, -100, 100], -5000, None),
        (vec![-100, -100, -100, -200, -200, -200], -451, Some(-150)),
        (vec![-100, -100, -100, -200, -200, -200], -450, None),
    ] {
        let shop = Shop::new();
        add(
            &shop,
            &days.iter().zip(&earlier).map(|(day, amount)| (*day, *amount, "Power")).collect::<Vec<_>>(),
        );
        let line = shop.line_on("1000", "2026-09-10", amount, "POWER 0910");
        let evidence = |median| json!({ "count": 1, "transaction_ids": [line], "amount_cents": amount, "median_cents": median });
        let expected: Value = median.into_iter().map(evidence).collect();
        assert_eq!(each(&found(&shop, json!({ "severity": "medium" })), "evidence"), expected, "{earlier:?}");
    }
}

#[test]
fn a_categorized_line_may_count_its_contacts_payment_again() {
    for (date, amount, description, ledger, is_found) in [
        ("2026-03-19", 8000, "TRANSFER FROM BIRCH", "4000", true),
        ("2026-02-27", 8000, "BIRCH", "4000", true),
        ("2026-03-20", 8000, "BIRCH", "4000", false),
        ("2026-03-10", 8001, "BIRCH", "4000", false),
        ("2026-03-10", -8000, "BIRCH", "6100", false),
        ("2026-03-10", 8000, "CEDAR", "4000", false),
        ("2026-03-10", 8000, "BL HOLDINGS 77", "4000", true),
        ("2026-03-10", 8000, "BIRCH", "2500", false),
    ] {
        let shop = Shop::new();
        let birch = shop.customer("Birch Ltd");
        let invoice = shop.invoice(&birch, "2026-03-05", 8000);
        let payment = shop.mark_paid(&invoice, "2026-03-09", 8000);
        let line = shop.line_on("1000", date, amount, description);
        shop.ok("link_counterparty", json!({ "counterparty": "BL Holdings", "contact_id": birch }));
        assert_eq!(told(&shop), json!([]));
        shop.ok(
            "categorize_transaction",
            json!({ "transaction_id": line, "ledger_id": ledger, "allow_duplicate": true }),
        );
        let evidence = json!({ "count": 1, "transaction_ids": [line], "amount_cents": 8000, "payment_id": payment, "document_id": invoice });
        let expected = if is_found { json!([evidence]) } else { json!([]) };
        assert_eq!(
            each(&found(&shop, json!({ "severity": "high" })), "evidence"),
            expected,
            "{date} {description}"
        );
    }
}

#[test]
fn active_vendors_with_one_name_key_or_tax_id_are_found_once() {
    let shop = Shop::new();
    let vendor =
        |name: &str, tax_id: &str| shop.make("create_vendor", json!({ "name": name, "tax_id": tax_id }));
    let pair = |mut ids: [Value; 2]| {
        ids.sort_by_key(Value::to_string);
        ids
    };
    let both = pair([vendor("Elm, Inc.", "1"), vendor("ELM INC", "1")]);
    let taxed = pair([vendor("Oak", "de-123"), vendor("Ash", "DE 123")]);
    vendor("Fir", "2");
    shop.customer("Fir");
    let groups = || {
        list(&found(&shop, json!({})))
            .iter()
            .map(|it| it["evidence"]["vendor_ids"].clone())
            .collect::<Vec<_>>()
    };
    assert!(groups().len() == 2 && groups().contains(&json!(both)) && groups().contains(&json!(taxed)));
    shop.ok("update_vendor", json!({ "vendor_id": both[1], "active": false }));
    assert_eq!(groups(), [json!(taxed)]);
    shop.ok(
        "dismiss_anomaly",
        json!({ "anomaly_id": found(&shop, json!({}))[0]["id"], "reason": "One group" }),
    );
    assert!(groups().is_empty());
}

#[test]
fn a_dismissal_sticks_until_the_finding_changes() {
    let shop = Shop::new();
    let ids = add(&shop, &[("03-01", -900, "Gym"), ("03-02", -900, "Gym")]);
    let dismissal = json!({ "anomaly_id": found(&shop, json!({}))[0]["id"], "reason": "Two members" });
    shop.ok("dismiss_anomaly", dismissal.clone());
    shop.file(&ids[0], "6300");
    add(&shop, &[("03-20", -900, "Gym")]);
    assert_eq!(told(&shop), json!([]));
    assert_eq!(found(&shop, json!({ "status": "dismissed" }))[0]["dismissal"]["reason"], "Two members");

    let undoing = with(&dismissal, json!({ "undo": true }));
    shop.ok("dismiss_anomaly", undoing.clone());
    assert_eq!(told(&shop), json!([["duplicate_charge", "2026-03-02", 2]]));
    shop.refused("dismiss_anomaly", undoing).is("INVALID_STATE", "not dismissed");

    shop.ok("dismiss_anomaly", dismissal.clone());
    let third = add(&shop, &[("03-04", -900, "Gym")]);
    assert_eq!(told(&shop), json!([["duplicate_charge", "2026-03-04", 3]]));
    shop.refused("dismiss_anomaly", dismissal).is("NOT_FOUND", "anomaly");
    shop.ok("void_transaction", json!({ "transaction_id": third[0] }));
    assert_eq!(told(&shop), json!([]));
}

#[test]
fn the_work_follows_the_number_of_lines() {
    let [few, many] = [1, 4].map(|batches| {
        let shop = Shop::new();
        (0..batches).for_each(|_| drop(add(&shop, &[("03-01", -900, "Gym"); 100])));
        assert_eq!(list(&told(&shop)).len(), 2);
        shop.world.log.borrow().last().unwrap()["rowsRead"].as_u64().unwrap()
    });
    assert!(many < few * 5, "{few} {many}");
}
