//! What each turn in a record's life does to its task.

use super::*;

#[test]
fn an_overdue_invoice_is_proposed_with_a_link_and_nothing_of_its_money() {
    let (shop, invoice) = chasing();
    let (task, url) = (shop.task(1), format!("{BASE}/books/{}/records/{}", text(&shop.id), text(&invoice)));
    assert_has(
        &task,
        json!({ "title": "Chase invoice INV-0001 (Fern Studio)", "dueDate": "2027-03-01", "links": [{ "url": url }] }),
    );
    assert_eq!(shop.find(json!({ "proposed": true })), json!([1]));
    accept(&shop, 1);
    shop.mark_paid(&invoice, "2027-03-10", 2000);
    assert_eq!(tasks(&shop), json!(["plan todo"]));
    shop.link(&shop.line("2027-03-10", 3000), &invoice, json!({}));
    assert_eq!(tasks(&shop), json!(["plan done"]));
    assert_eq!(shop.task(1)["proof"]["summary"], "The invoice INV-0001 is paid.");
    let whole = shop.world.owner().on(1, "get_task", json!({}));
    assert!(!["Acme", "$", "cents"].iter().any(|secret| whole.to_string().contains(secret)), "{whole}");
    let mut actions = list(&each(&whole["history"], "action")).to_vec();
    actions.sort_by_key(Value::to_string);
    assert_eq!(actions, ["accept", "complete", "create"]);
}

#[test]
fn documents_fall_due_at_the_businesss_midnight_with_no_call() {
    let shop = Shop::with(json!({ "timezone": "America/New_York" }));
    let due = |day: &str| json!({ "amount_cents": 100, "ledger_id": "6300", "due_date": day });
    shop.invoice_with(&shop.customer("Acme"), "2027-03-01", due("2027-03-11"));
    let bill = shop.bill_with(
        &shop.vendor("Elm"),
        "2027-03-01",
        with(&due("2027-03-20"), json!({ "number": "B-7" })),
    );
    switch(&shop, true);
    for (midnight, before) in [("2027-03-12T05:00:00Z", 0), ("2027-03-13T05:00:00Z", 1)] {
        shop.world.pass(at(midnight) - 1 - shop.world.now.get());
        assert_eq!(shop.world.db.count("tasks"), before);
        shop.world.pass(1);
        assert_eq!(shop.world.db.count("tasks"), before + 1);
    }
    assert_eq!(shop.task(2)["title"], "Pay bill B-7 (Fern Studio)");
    accept(&shop, 2);
    shop.ok("mark_bill_paid", json!({ "bill_id": bill }));
    assert_eq!(tasks(&shop), json!(["inbox todo", "plan done"]));
}

#[test]
fn unlinking_the_payment_brings_the_same_task_back() {
    for (is_accepted, paid, unpaid) in
        [(true, "plan done", "plan todo"), (false, "archive done", "inbox todo")]
    {
        let (shop, invoice) = chasing();
        is_accepted.then(|| accept(&shop, 1));
        let payment = shop.mark_paid(&invoice, "2027-03-10", 5000);
        assert_eq!(tasks(&shop), json!([paid]));
        shop.ok("unlink_payment", json!({ "payment_id": payment }));
        assert_eq!(tasks(&shop), json!([unpaid]));
        shop.mark_paid(&invoice, "2027-03-10", 5000);
        assert_eq!(tasks(&shop), json!([paid]));
        assert_eq!(shop.task(1)["proof"]["summary"], "The invoice INV-0001 is paid.");
    }
}

#[test]
fn voiding_or_writing_off_archives_the_task_and_says_why() {
    for (tool, why) in [("void_invoice", "is void."), ("write_off_invoice", "is written off.")] {
        let (shop, invoice) = chasing();
        accept(&shop, 1);
        shop.ok(tool, json!({ "invoice_id": invoice }));
        assert_eq!(tasks(&shop), json!(["archive todo"]));
        assert!(shop.history(1).to_string().contains(why));
    }
}

#[test]
fn a_later_due_date_moves_a_task_and_withdraws_a_proposal_until_then() {
    for (is_accepted, meanwhile, then) in
        [(true, "plan todo", "plan todo"), (false, "inbox-archive todo", "inbox todo")]
    {
        let (shop, invoice) = chasing();
        is_accepted.then(|| accept(&shop, 1));
        shop.ok("update_invoice", json!({ "invoice_id": invoice, "due_date": "2027-03-20" }));
        assert_eq!((tasks(&shop), &shop.task(1)["dueDate"]), (json!([meanwhile]), &json!("2027-03-20")));
        shop.world.pass(11 * DAY);
        assert_eq!(tasks(&shop), json!([then]));
    }
}

#[test]
fn what_the_user_has_decided_stays_decided() {
    for (tool, stays) in
        [("archive_task", "archive todo"), ("delete_task", "trash todo"), ("complete_task", "plan done")]
    {
        let (shop, invoice) = chasing();
        accept(&shop, 1);
        shop.on(1, "reschedule_task", json!({ "dueDate": "2027-03-15" }));
        shop.on(1, tool, json!({}));
        let payment = shop.mark_paid(&invoice, "2027-03-10", 5000);
        assert_eq!(tasks(&shop), json!([stays]));
        shop.ok("unlink_payment", json!({ "payment_id": payment }));
        shop.ok("update_invoice", json!({ "invoice_id": invoice, "due_date": "2027-03-02" }));
        assert_eq!((tasks(&shop), &shop.task(1)["dueDate"]), (json!([stays]), &json!("2027-03-15")));
    }
}

#[test]
fn a_rejected_proposal_never_comes_back_even_once_it_is_purged() {
    let (shop, invoice) = chasing();
    shop.on(1, "reject_proposal", json!({}));
    shop.world.pass(32 * DAY);
    switch(&shop, false);
    switch(&shop, true);
    let payment = shop.mark_paid(&invoice, "2027-04-01", 5000);
    tasks(&shop);
    shop.ok("unlink_payment", json!({ "payment_id": payment }));
    tasks(&shop);
    assert_eq!(shop.world.db.json("SELECT doc -> 'title' FROM tasks"), ["Close March 2027 (Fern Studio)"]);
}

#[test]
fn a_task_that_a_proposal_was_merged_into_is_only_told() {
    let (shop, invoice) = chasing();
    shop.add(json!({ "title": "Chase everyone" }));
    shop.on(1, "merge_proposal", json!({ "intoTaskId": "#2" }));
    shop.mark_paid(&invoice, "2027-03-10", 5000);
    assert_eq!(tasks(&shop), json!(["trash todo", "plan todo"]));
    assert!(shop.history(2).to_string().contains("INV-0001 is paid."));
}

#[test]
fn months_are_proposed_in_order_and_follow_their_checklists() {
    let shop = Shop::new();
    let line = shop.line("2027-01-12", -900);
    switch(&shop, true);
    assert_eq!(
        (tasks(&shop), &shop.task(1)["title"]),
        (json!(["inbox todo"]), &json!("Close January 2027 (Fern Studio)"))
    );
    let agrees = || {
        let (own, checklist) = (
            shop.task(1)["acceptance"].take(),
            shop.ok("get_close_checklist", json!({ "period_end": "2027-01-31" })),
        );
        assert_eq!(
            [each(&own, "text"), each(&own, "met")],
            [each(&checklist["items"], "words"), each(&checklist["items"], "passed")]
        );
        each(&own, "met")
    };
    let before = agrees();
    accept(&shop, 1);
    shop.file(&line, "6300");
    shop.world.pass(MINUTE);
    assert_ne!(agrees(), before);

    shop.close("2027-01-31");
    assert_eq!(tasks(&shop), json!(["plan done", "inbox todo"]));
    accept(&shop, 2);
    shop.close("2027-02-28");
    assert_eq!(tasks(&shop), json!(["plan done", "plan done"]));
    shop.reopen("2027-01-31");
    assert_eq!(tasks(&shop), json!(["plan todo", "plan todo"]));
}
