//! Reconciling an account, and reviewing anomalies.

use super::*;

const MARKUP: &str = "<i>x</i>";

/// Posts the first form with this button. An empty file stands for none.
fn upload(browser: &Browser, path: &str, button: &str, typed: &[(&str, &str)], file: &str) -> Reply {
    let filename = if file.is_empty() { "" } else { "january.csv" };
    let part =
        |name: &str, value: &str| format!("--B\r\nContent-Disposition: form-data; {name}\r\n\r\n{value}\r\n");
    let field = |(name, value): &(String, String)| {
        let given = typed.iter().find(|(known, _)| known == name).map(|(_, text)| *text);
        if name == "file" {
            part(&format!("name=\"file\"; filename=\"{filename}\""), file)
        } else {
            part(&format!("name=\"{name}\""), given.unwrap_or(value))
        }
    };
    let body: String = form_with(&browser.get(path), button).iter().map(field).collect();
    browser.send("POST", path, &[("content-type", "multipart/form-data; boundary=B")], body + "--B--\r\n")
}

#[test]
fn an_account_is_reconciled_by_hand_corrected_completed_and_reopened() {
    let office = Office::new();
    let (shop, owner, list) = (&office.shop, &office.owner, office.at("reconcile"));
    let [first, second] = [-1000, -250].map(|amount| shop.line_on("1000", "2027-01-20", amount, MARKUP));
    let typed = [("end_date", "2027-01-31"), ("closing_balance_cents", "-100.00")];
    let screen = led_to(&upload(owner, &list, "Start", &typed, ""));
    assert_says(
        &owner.fill(&screen, "Tick all", &[]),
        "Closing -$100.00 Opening $0.00 Ticked -$12.50 Difference -$87.50",
    );
    led_to(&upload(owner, &screen, "Save", &[("closing_balance_cents", "-10.00")], ""));
    owner.done(&screen, "Clear all", &[]);
    assert_says(&owner.fill(&screen, "Tick the chosen", &[]), "Choose at least one line");
    let page =
        owner.fill(&screen, "Tick the chosen", &[("transaction_ids", ""), ("transaction_ids", text(&first))]);
    assert!(!page.text.contains(MARKUP));
    assert_says(&owner.submit(&screen, &page, "Complete", &[]), "Outstanding 1");
    assert_eq!([&first, &second].map(|id| shop.get("transaction", id)["reconciled"].take()), [true, false]);
    assert_says(&owner.get(&list), "Reconciled to 31 Jan 2027 Statement balance -$10.00");

    let viewer = office.colleague("Vi", "viewer");
    assert!(viewer.get(&format!("{screen}/pdf")).bytes.starts_with(b"%PDF"));
    assert_eq!(office.colleague("No", "none").get(&format!("{screen}/pdf")).status, 404);
    owner.done(&office.record(&id_in(&screen)), "Yes, reopen", &[]);
    assert!(!viewer.get(&screen).text.contains("name=\"do\""));
    assert_eq!(owner.done(&screen, "Yes, discard", &[]), list);
    assert_says(&owner.get(&list), "Reconciled to Never");
}

#[test]
fn a_statement_is_matched_and_its_leftovers_are_settled() {
    let office = Office::new();
    let (shop, owner, list) = (&office.shop, &office.owner, office.at("reconcile"));
    shop.line_on("1000", "2027-01-02", -1000, MARKUP);
    shop.line_on("1000", "2027-01-08", -2000, "Cheque");
    let parts = [300, 400].map(|amount| shop.line("2027-01-05", amount));
    let file = format!(
        "Date,Description,Amount,Balance\n02/01/2027,{MARKUP},-10.00,-10.00\n03/01/2027,Rent,-20.00,-30.00\n\
         05/01/2027,Deposit,7.00,-23.00\n06/01/2027,Fee,-0.50,-23.50\n"
    );
    let end = ("end_date", "2027-01-31");
    assert_says(&upload(owner, &list, "Start", &[end], &file), "date");
    let started = upload(owner, &list, "Start", &[end, ("mapping.date_format", "DD/MM/YYYY")], &file);
    let screen = led_to(&started);
    shop.world.db.round_trips.take();
    let page = owner.get(&screen);
    assert!(shop.world.db.round_trips.get() == 1 && !page.text.contains(MARKUP));
    for expected in ["Closing -$23.50", "Proposed pairs 2", "Only on the statement 2", "Only in the books 2"]
    {
        assert_says(&page, expected);
    }
    owner.done(&screen, "Approve the sure ones (1)", &[]);
    owner.done(&screen, "Approve", &[]);
    let by_hand = format!("{screen}?row={}:3", text(&id_in(&screen)));
    owner.done(&by_hand, "Match", &["", text(&parts[0]), text(&parts[1])].map(|id| ("transaction_ids", id)));
    owner.done(&screen, "Add to the books", &[]);
    owner.done(&screen, "Approve the sure ones (1)", &[]);
    assert_says(&owner.fill(&screen, "Complete", &[]), "Ticked 5");
    assert_eq!(shop.balances("2027-01-31")["1000"], -2350);
}

#[test]
fn an_anomaly_links_to_its_evidence_and_is_dismissed_with_a_reason() {
    let office = Office::new();
    let (owner, path) = (&office.owner, office.at("anomalies"));
    let twins = [(); 2].map(|()| office.shop.line_on("1000", "2027-01-20", -4500, "Cloud host"));
    let page = owner.get(&path);
    assert_says(&page, "2 equal charges by CLOUD HOST");
    assert!(twins.iter().all(|id| page.text.contains(&office.record(id))));
    assert_says(&owner.fill(&path, "Dismiss", &[("reason", MARKUP)]), "None found");
    let dismissed = format!("{path}?status=dismissed");
    assert_says(&owner.get(&dismissed), &format!("Dismissed because {MARKUP}"));
    owner.done(&dismissed, "Report again", &[("reason", "Refund due")]);
    assert_says(&owner.get(&path), "2 equal charges");
}
