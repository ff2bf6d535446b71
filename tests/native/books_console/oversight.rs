//! The owner's hold on agents that keep the books.

use super::*;

#[test]
fn an_approval_shows_the_entries_that_it_would_post() {
    let office = Office::of(Shop::with(json!({ "currency": "KWD" })));
    let agent = office.shop.world.keeper(json!({ "name": "Claude", "kind": "agent" }));
    assert!(
        between(&office.owner.get("/agents").text, "<optgroup label=\"Books\">", "</optgroup>")
            .contains("create_journal_entry")
    );
    office.owner.done("/agents", "Set rule", &[("toolName", "create_journal_entry")]);
    let call = with(&entry("2027-03-01", "6800", "1590", 1500), json!({ "description": "<i>Wear</i>" }));
    let id = agent.call("create_journal_entry", call.clone()).unwrap_err().error["approval_id"].take();
    for path in ["/inbox".into(), format!("/approvals/{}", text(&id))] {
        let page = office.owner.get(&path);
        assert_says(&page, "In Fern Studio:");
        assert_says(
            &page,
            "1 Mar 2027 <i>Wear</i> Account Debit Credit 6800 Depreciation KWD 1.500 1590 Accumulated Depreciation KWD 1.500",
        );
        assert!(!page.text.contains("<i>") && !page.text.contains(": Dr "));
    }
    office.owner.done("/inbox", "Allow once", &[]);
    agent.ok("create_journal_entry", with(&call, json!({ "approval_id": id })));
}

#[test]
fn a_standing_approval_is_listed_and_revoked() {
    let shop = Shop::new();
    let standing =
        "UPDATE users SET stamp = 'new', standing_approvals = '[\"create_bill\",\"create_vendor\"]'";
    shop.world.db.connection.execute(standing, []).unwrap();
    let office = Office::of(shop);
    assert_says(&office.owner.get("/agents"), "Create bill Ask again");
    office.owner.done("/agents", "Ask again", &[]);
    assert_eq!(office.shop.world.db.json("SELECT standing_approvals FROM users"), [json!(["create_vendor"])]);
}

#[test]
fn a_key_reaches_the_areas_that_are_ticked() {
    let office = Office::new();
    let make = |areas: &[(&str, &str)]| {
        office
            .owner
            .post("/keys", &[&[("do", "create_key"), ("name", "Clerk"), ("areas", "")], areas].concat())
    };
    assert_says(&make(&[]), "Areas must be a list of 1 to 2");
    let made = make(&[("areas", "books")]);
    assert_says(&made, "Clerk Agent Read and change Books Made");
    let key = Client { world: office.shop.world.clone(), token: between(&made.text, "<pre>", "</pre>") };
    key.ok("list_invoices", json!({}));
    assert_eq!(key.raw_call("list_today", json!({})).status, 403);
    assert_says(
        &office.owner.fill("/keys", "Make key", &[("name", "Usual")]),
        "Usual Agent Read and change Plan Made",
    );
}
