//! A firm's page, a client's view of it, and the switch for the books' tasks.

use super::*;

#[test]
fn a_firm_is_founded_staffed_and_given_clients_and_shows_them_in_one_round_trip() {
    let office = Office::of(Shop::with(json!({ "name": "<i>Fern</i>" })));
    let (shop, owner, bo) = (&office.shop, &office.owner, office.colleague("Bo", "none"));
    shop.invoice(&shop.customer("Acme"), "2027-01-05", 5000);
    shop.line("2027-03-01", 700);
    let firm = owner.done("/books", "Create firm", &[("name", "<i>Ours</i>")]);
    assert_says(&owner.get(&firm), "No clients yet");
    assert_eq!(bo.get(&firm).status, 404);
    owner.done(&firm, "Add clients", &[("add_client_ids", text(&shop.id))]);
    assert_says(&owner.fill(&firm, "Add person", &[("user", "Nobody")]), "No user of this Daybook");
    owner.done(&firm, "Add person", &[("user", "Bo"), ("role", "viewer")]);

    assert_says(&bo.get("/books"), "<i>Ours</i> 1 client Viewer");
    shop.world.db.round_trips.take();
    let page = bo.get(&firm);
    assert_says(
        &page,
        "<i>Fern</i> No month closed Is owed $50.00 $50.00 overdue 1 to categorize $7.00 Cash",
    );
    assert!(
        shop.world.db.round_trips.get() == 1 && !page.text.contains("<i>") && !page.text.contains("<select")
    );

    owner.done(&firm, "Remove clients", &[("remove_client_ids", text(&shop.id))]);
    assert_eq!(bo.get(&office.home).status, 404);
    assert_eq!(bo.done(&firm, "Yes, leave", &[]), "/books");
    assert_eq!(bo.get(&firm).status, 404);
}

#[test]
fn only_a_businesss_own_admin_invites_people_or_removes_a_firm() {
    let office = Office::new();
    let (bo, people) = (office.colleague("Bo", "none"), office.at("people"));
    office.shop.ok(
        "save_firm",
        json!({ "name": "Ours", "user": "Bo", "role": "admin", "add_client_ids": [office.shop.id] }),
    );
    let page = bo.get(&people);
    assert_says(&page, "Through the firm Ours");
    assert!(!page.text.contains("name=\"do\""));
    let invitation = format!("invite_member?businessId={}&name=Me&role=admin", text(&office.shop.id));
    assert_eq!(
        (bo.act(&people, &invitation).status, office.shop.world.db.count("links WHERE invitee IS NOT NULL")),
        (403, 0)
    );
    office.owner.done(&people, "Yes, remove", &[]);
    assert_eq!(bo.get(&people).status, 404);
}

#[test]
fn a_viewer_turns_on_the_books_tasks_and_finds_them_in_their_inbox() {
    let office = Office::new();
    let (shop, viewer) = (&office.shop, office.colleague("Vi", "viewer"));
    shop.invoice(&shop.customer("Acme"), "2027-01-05", 5000);
    assert_says(&viewer.fill(&office.at("settings"), "Turn on", &[]), "Tasks in your plan On");
    shop.world.pass(MINUTE);
    assert_says(
        &viewer.get("/inbox"),
        "Proposed by the books on behalf of Fern Studio Chase invoice INV-0001",
    );
    assert_says(&viewer.fill(&office.at("settings"), "Turn off", &[]), "Tasks in your plan Off");
}

#[test]
fn the_overview_tells_of_anomalies_and_of_an_overdue_invoice_once() {
    let office = Office::new();
    office.shop.invoice(&office.shop.customer("Acme"), "2027-01-05", 5000);
    (0..2).for_each(|_| drop(office.shop.line_on("1000", "2027-03-02", -4500, "Cloud Host")));
    let page = office.owner.get(&office.home);
    assert_says(&page, "1 invoice overdue $50.00 1 anomaly to review");
    assert!(!words(&page).contains("INV-0001"));
}
