//! Matches, rules and receipts.

use super::*;

#[test]
fn suggestions_are_found_and_then_accepted_or_rejected() {
    let office = Office::new();
    let (shop, owner, page) = (&office.shop, &office.owner, office.at("matches"));
    let acme = shop.customer("Acme <i>");
    let [_, second, _] = [1000, 80_000, 3000].map(|amount| shop.invoice(&acme, "2027-02-01", amount));
    let lines = [(1000, "INV-0001"), (77_600, "Acme"), (3000, "Deposit <b>")]
        .map(|(amount, words)| shop.line_on("1000", "2027-02-10", amount, words));
    assert_says(&owner.get(&page), "No suggestions are waiting");
    let found = owner.fill(&page, "Match payments", &[("auto_match", "true")]);
    assert_says(&found, "Invoice INV-0003 (Acme <i>) Due 3 Mar 2027 Score 60: same amount, date $30.00");
    assert!(!found.text.contains("<i>") && !found.text.contains("<b>"));
    assert!(!office.colleague("Vi", "viewer").get(&page).text.contains("suggestion?"));
    assert_says(&owner.fill(&office.record(&lines[2]), "Reject", &[]), "Rejected.");
    owner.done(&office.record(&lines[1]), "Accept with a fee of $24.00", &[]);
    assert_says(&owner.get(&page), "No suggestions are waiting");
    assert_eq!(shop.standing("invoice", &second), json!(["paid", 0]));
    assert_has(&shop.balances("2027-02-28"), json!({ "1100": 3000, "4999": -3000, "6000": 2400 }));
}

#[test]
fn rules_and_defaults_are_added_edited_and_deleted() {
    let office = Office::new();
    let (shop, owner, page) = (&office.shop, &office.owner, office.at("rules"));
    let only = |tool| shop.ok(tool, json!({}))["items"][0].take();
    assert_says(&owner.fill(&page, "Add rule", &[("ledger_id", "6200")]), "A rule needs a condition");
    owner.done(
        &page,
        "Add rule",
        &[
            ("text", "<i>adobe"),
            ("direction", "out"),
            ("min_amount_cents", "12.50"),
            ("ledger_id", "6200"),
            ("tax_rate", "20"),
        ],
    );
    owner.done(&page, "Add default", &[("counterparty", "Uber 12"), ("ledger_id", "6500")]);
    let listed = owner.get(&page);
    assert_says(
        &listed,
        "<i>adobe Money out From $12.50 Priority 100 Software 20% tax Merchants' defaults UBER Travel",
    );
    assert!(!listed.text.contains("<i>"));
    let [rule, default] =
        ["list_bank_rules", "list_counterparty_defaults"].map(|tool| office.record(&only(tool)["id"]));
    assert_eq!(
        owner.done(&rule, "Save rule", &[("min_amount_cents", ""), ("direction", ""), ("active", "false")]),
        page
    );
    assert_has(
        &only("list_bank_rules"),
        json!({ "text": "<i>adobe", "direction": null, "min_amount_cents": null, "tax_rate": 20, "active": false }),
    );
    owner.done(&default, "Save default", &[("tax_rate", "5")]);
    assert_eq!(only("list_counterparty_defaults")["tax_rate"], 5);
    [rule, default].iter().for_each(|path| assert_eq!(owner.done(path, "Yes, delete", &[]), page));
    assert_says(&owner.get(&page), "No rules yet");
}

#[test]
fn a_receipt_is_attached_downloaded_and_removed_or_waived() {
    let office = Office::new();
    let (owner, page) = (&office.owner, office.record(&office.shop.line("2027-02-10", -9000)));
    assert_says(&owner.fill(&page, "Exempt it", &[("reason", "Lost")]), "None is needed Lost");
    let part = |head: &str, value: &str| {
        format!("--cut\r\ncontent-disposition: form-data; {head}\r\n\r\n{value}\r\n")
    };
    let fields =
        form_with(&owner.get(&page), "Attach").into_iter().map(|(name, value)| match name.as_str() {
            "file" => part("name=\"file\"; filename=\"till.html\"", "<b>Paper"),
            _ => part(&format!("name=\"{name}\""), &value),
        });
    let body = fields.collect::<String>() + "--cut--\r\n";
    assert_eq!(
        owner.send("POST", &page, &[("content-type", "multipart/form-data; boundary=cut")], body).status,
        303
    );
    let link = office.at(&format!("files/{}", between(&owner.get(&page).text, "/files/", "\"")));
    let file = office.colleague("Vi", "viewer").get(&link);
    assert!(file.text == "<b>Paper" && file.header("content-disposition").starts_with("attachment"));
    assert_eq!(office.colleague("Out", "none").get(&link).status, 404);
    owner.done(&page, "Remove", &[]);
    assert!(!words(&owner.fill(&page, "Require one", &[])).contains("Receipts"));
}
