//! The editor of a draft changes what was changed in it, and nothing else.

use super::*;

#[test]
fn an_edit_leaves_what_an_agent_did_meanwhile_and_the_terms() {
    let office = Office::new();
    let (shop, owner) = (&office.shop, &office.owner);
    let item = |description: &str, price| json!({ "description": description, "unit_price_cents": price, "tax_rate": 20 });
    let draft = json!({ "customer_id": shop.customer("Acme"), "issue_date": "2027-03-01", "line_items": [item("One\nTwo", 100)] });
    let id = shop.make("create_invoice", draft);
    let (path, invoice) =
        (format!("{}/edit", office.record(&id)), || shop.ok("get_invoice", json!({ "invoice_id": id })));
    let page = owner.get(&path);
    shop.ok(
        "update_invoice",
        json!({ "invoice_id": id, "line_items": [item("Three", 500), item("Four", 1000)] }),
    );
    assert_says(
        &owner.submit(&path, &page, "Save", &[("notes", "Thanks"), ("issue_date", "2027-03-05")]),
        "Saved.",
    );
    assert_has(&invoice(), json!({ "notes": "Thanks", "total_cents": 1800, "due_date": "2027-04-04" }));

    assert_says(&owner.fill(&path, "Save", &[("line_items.quantity", "1.000")]), "thousands or decimals");
    let emptied =
        ["description", "quantity", "unit_price_cents", "tax_rate"].map(|name| format!("line_items.{name}"));
    owner.done(&path, "Save", &emptied.each_ref().map(|name| (name.as_str(), "")));
    assert_eq!(each(&invoice()["line_items"], "description"), json!(["Four"]));
}

#[test]
fn going_on_past_a_duplicate_takes_the_form_as_it_was_corrected() {
    let office = Office::new();
    let (shop, owner, path) = (&office.shop, &office.owner, office.at("bills/new"));
    shop.make(
        "create_bill",
        json!({ "vendor_id": shop.vendor("Paper Co"), "number": "7", "amount_cents": 100 }),
    );
    let typed = [("number", "7"), ("line_items.description", "Ink"), ("line_items.unit_price_cents", "5")];
    let refused = owner.fill(&path, "Save draft", &typed);
    assert_says(
        &owner.submit(&path, &refused, "Go on anyway", &[("line_items.unit_price_cents", "50")]),
        "Total, USD $50.00",
    );
}
