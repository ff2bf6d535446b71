//! The books' tasks in the plan.

mod delivery;
mod lives;

use crate::books::shop::*;
use crate::support::*;

const A_MOMENT: i64 = 1000;

fn switch(client: &Client, enabled: bool) {
    client.ok("set_plan_proposals", json!({ "enabled": enabled }));
    client.world.pass(A_MOMENT);
}

/// Due the day that it is issued, 1 March, and so overdue with no month to close.
fn overdue(shop: &Shop) -> Value {
    shop.invoice_with(
        &shop.customer("Acme"),
        "2027-03-01",
        with(&items(5000, None), json!({ "due_date": "2027-03-01" })),
    )
}

/// Task #1 is the proposal for the invoice.
fn chasing() -> (Shop, Value) {
    let shop = Shop::new();
    let invoice = overdue(&shop);
    switch(&shop, true);
    (shop, invoice)
}

/// Where each task is and its status, once the books have been heard.
fn tasks(shop: &Shop) -> Value {
    shop.world.pass(A_MOMENT);
    shop.world
        .db
        .json("SELECT json_quote(place || ' ' || status) FROM tasks ORDER BY workspace_id, ref")
        .into()
}

fn accept(shop: &Shop, number: i64) {
    shop.on(number, "accept_proposal", json!({}));
}

fn colleague(shop: &Shop, name: &str) -> Client {
    let user = shop.world.admin("add-user", json!({ "name": name })).unwrap();
    shop.ok("set_business_member", json!({ "user": name, "role": "viewer" }));
    shop.world.keeper(json!({ "user": user }))
}
