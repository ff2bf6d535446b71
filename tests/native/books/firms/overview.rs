use super::*;
use crate::books::worked_month::worked_month;

/// Round trips and steps of SQLite's machine, once the caller is remembered.
fn cost(client: &Client, tool: &str, arguments: Value) -> (i64, i64) {
    client.id();
    client.ok(tool, arguments);
    let line = client.world.log.borrow().last().unwrap().clone();
    (cents(&line["roundTrips"]), cents(&line["rowsRead"]))
}

fn add_client(owner: &Client, settings: Value) -> Value {
    let id = Shop::of(owner.clone(), settings).id;
    owner.ok("save_firm", json!({ "add_client_ids": [id] }));
    let lines = json!([{ "date": "2027-03-11", "amount_cents": 500, "description": "Till" }]);
    owner.ok("create_transactions", json!({ "business_id": id, "ledger_id": "1000", "items": lines }));
    id
}

#[test]
fn the_overview_gives_the_worked_months_figures() {
    let shop = worked_month();
    shop.ok("save_firm", json!({ "name": "Ours", "add_client_ids": [shop.id] }));
    shop.close("2026-02-28");
    shop.world.now.set(at("2026-03-31T12:00:00Z"));
    assert_has(
        &shop.ok("get_firm_client_overview", json!({}))["items"][0],
        json!({
            "business_id": shop.id, "as_of": "2026-03-31", "cash_cents": 734_601, "receivables_cents": 105_570,
            "payables_cents": 25_000, "overdue_invoices": { "count": 2, "total_cents": 110_570 },
            "overdue_bills": { "count": 0, "total_cents": 0 }, "uncategorized_count": 1, "held_row_count": 0,
            "closed_through": "2026-02-28",
        }),
    );
}

#[test]
fn each_client_is_in_its_own_currency_and_on_its_own_day() {
    let owner = World::new().keeper(json!({}));
    owner.ok("save_firm", json!({ "name": "Ours" }));
    add_client(&owner, json!({ "name": "kiwi", "currency": "JPY", "timezone": "Pacific/Auckland" }));
    add_client(&owner, json!({ "name": "Lima", "timezone": "America/Lima" }));
    Shop::of(owner.clone(), json!({ "name": "No client" }));
    let first = owner.ok("get_firm_client_overview", json!({ "limit": 1 }));
    let second = owner.ok("get_firm_client_overview", json!({ "cursor": first["next_cursor"] }));
    assert_has(
        &first["items"][0],
        json!({ "name": "kiwi", "currency_exponent": 0, "as_of": "2027-03-11", "cash_cents": 500, "closed_through": null }),
    );
    assert_has(
        &second["items"][0],
        json!({ "name": "Lima", "currency": "USD", "as_of": "2027-03-10", "cash_cents": 0 }),
    );
    assert_has(&second, json!({ "total": 2, "next_cursor": null }));
    assert_eq!(
        each(&owner.ok("get_firm_client_overview", json!({}))["items"], "cash_cents"),
        json!([500, 0])
    );
}

#[test]
fn fifty_clients_take_one_round_trip_as_five_do() {
    let owner = World::new().keeper(json!({}));
    owner.ok("save_firm", json!({ "name": "Ours" }));
    let [five, fifty] = [0..5, 5..50].map(|numbers| {
        for number in numbers {
            add_client(&owner, json!({ "name": format!("Client {number}"), "timezone": (["UTC", "Pacific/Auckland"][number % 2]) }));
        }
        assert_eq!(cost(&owner, "get_firm_user_activity", json!({})).0, 1);
        cost(&owner, "get_firm_client_overview", json!({}))
    });
    assert_eq!(list(&owner.ok("get_firm_client_overview", json!({}))["items"]).len(), 50);
    assert!(five.0 == 1 && fifty.0 == 1 && fifty.1 <= 10 * five.1, "{five:?} {fifty:?}");
}

#[test]
fn years_of_settled_months_add_nothing_to_the_overviews_work() {
    let shop = Shop::new();
    shop.ok("save_firm", json!({ "name": "Ours", "add_client_ids": [shop.id] }));
    let customer = shop.customer("Acme");
    let [young, old] = [2026..2027, 2023..2026].map(|years| {
        for day in years.flat_map(|year| (1..=12).map(move |month| format!("{year}-{month:02}-15"))) {
            shop.link(&shop.line(&day, 3000), &shop.invoice(&customer, &day, 3000), json!({}));
        }
        cost(&shop, "get_firm_client_overview", json!({}))
    });
    assert_eq!(young, old);
    assert_eq!(shop.ok("get_firm_client_overview", json!({}))["items"][0]["cash_cents"], 48 * 3000);
}

#[test]
fn signing_in_does_not_read_other_users_businesses() {
    let shop = Shop::new();
    let [few, many] = [1, 10].map(|others| {
        for _ in 0..others {
            let other = Shop::of(person(&shop, "Other"), json!({}));
            other.ok("save_firm", json!({ "name": "Theirs", "add_client_ids": [other.id] }));
        }
        shop.world.keeper(json!({})).ok("list_my_businesses", json!({}));
        cents(&shop.world.log.borrow().last().unwrap()["rowsRead"])
    });
    assert!(many < few + 10, "{few} {many}");
}

#[test]
fn activity_is_one_persons_in_all_clients_newest_first() {
    let shop = Shop::new();
    let bo = person(&shop, "Bo");
    let (second, outside) =
        (Shop::of(shop.clone(), json!({ "name": "Second" })).id, Shop::of(bo.clone(), json!({})).id);
    shop.ok(
        "save_firm",
        json!({ "name": "Ours", "user": "Bo", "role": "member", "add_client_ids": [shop.id, second] }),
    );
    for (name, business, wait) in
        [("A", &shop.id, DAY), ("B", &second, DAY), ("C", &outside, 1), ("D", &shop.id, 1), ("E", &second, 0)]
    {
        shop.world.now.update(|now| now + wait);
        bo.ok("create_customer", json!({ "name": name, "business_id": business }));
    }
    let (mut walked, mut page) = (Vec::new(), json!({ "next_cursor": "" }));
    while let Some(cursor) = page["next_cursor"].as_str() {
        page = shop.ok("get_firm_user_activity", json!({ "user": "bo", "limit": 1, "cursor": cursor }));
        walked.push(format!(
            "{} in {}",
            text(&page["items"][0]["after"]["name"]),
            text(&page["items"][0]["business_name"])
        ));
    }
    // D and E are of the same instant.
    walked[..2].sort();
    assert_eq!(
        (&page["total"], walked.join(", ")),
        (&json!(4), "D in Fern Studio, E in Second, B in Second, A in Fern Studio".into())
    );
    assert_eq!(bo.ok("get_firm_user_activity", json!({ "end_date": "2027-03-11" }))["total"], 1);
    person(&shop, "Cy");
    shop.refused("get_firm_user_activity", json!({ "user": "Cy" })).is("NOT_FOUND", "no such person");
}
