//! Rows that wait for a decision.

use super::*;

const RESOLVE: &str = "resolve_import_rows";

fn deciding(job: &Value, decision: Value) -> Value {
    json!({ "job_id": job["id"], "decisions": [decision] })
}

#[test]
fn a_claim_ties_a_row_to_a_manual_line_and_posts_nothing() {
    let shop = Shop::new();
    let manual =
        shop.ok("create_journal_entry", entry("2027-01-04", "6100", "1000", 90_000))["transaction_ids"][0]
            .take();
    let job = shop.import_file(csv(&[(5, -90_000, "RENT", ""), (6, -90_000, "DEPOSIT", "")]));
    assert_eq!(shop.rows_of(&job, "candidate_ids"), json!([[manual], [manual]]));

    let claimed = shop.ok(RESOLVE, deciding(&job, json!({ "row": 2, "action": "claim" })));
    assert_has(
        &claimed,
        json!({ "items": [{ "row": 2, "outcome": "claimed", "transaction_id": manual }], "still_held": 1 }),
    );
    assert_eq!(shop.balances("2027-01-31"), json!({ "1000": -90_000, "6100": 90_000 }));
    let (elsewhere, other_amount) =
        (shop.make("create_bank_account", json!({ "name": "B" })), shop.line("2027-01-20", -5));
    for (decision, code, words) in [
        (json!({ "row": 2, "action": "add" }), "INVALID_STATE", "not held"),
        (json!({ "row": 3, "action": "claim" }), "INVALID_STATE", "No line is left"),
        (json!({ "row": 3, "action": "claim", "transaction_id": manual }), "VALIDATION_ERROR", "another row"),
        (
            json!({ "row": 3, "action": "claim", "transaction_id": other_amount }),
            "VALIDATION_ERROR",
            "amount",
        ),
        (
            json!({ "row": 3, "action": "claim", "transaction_id": shop.line_on(text(&elsewhere), "2027-01-06", -90_000, "x") }),
            "VALIDATION_ERROR",
            "another account",
        ),
        (
            json!({ "row": 3, "action": "drop", "transaction_id": manual }),
            "INVALID_ARGUMENT",
            "only with claim",
        ),
    ] {
        shop.refused(RESOLVE, deciding(&job, decision)).is(code, words);
    }
    shop.ok(RESOLVE, deciding(&job, json!({ "row": 3, "action": "add" })));
    assert_eq!(shop.balances("2027-01-31")["1000"], -180_005);
    // The manual line now stands for a row of this format, and holds back no other.
    assert_eq!(
        counts(&shop.import_file(csv(&[(2, -90_000, "LOAN", ""), (5, -90_000, "RENT", "")]))),
        [1, 1, 0]
    );
}

#[test]
fn twins_each_claim_a_line_of_their_own() {
    let shop = Shop::new();
    shop.import_file(csv(&[(5, -300, "Tea", ""); 8]));
    let ids: Vec<_> = (0..9).map(|number| number.to_string()).collect();
    let job =
        shop.import_file(ofx(&ids.iter().map(|id| (5, -300, "POS 1 TEA", id.as_str())).collect::<Vec<_>>()));
    let partial = shop.call(RESOLVE, json!({ "job_id": job["id"], "all": "claim" })).unwrap_err();
    partial.is("PARTIAL_SUCCESS", "8 of 9");
    assert_eq!(shop.ok(RESOLVE, json!({ "job_id": job["id"], "all": "add" }))["still_held"], 0);
    assert_eq!(shop.lines().len(), 9);
}

#[test]
fn rows_of_a_closed_month_or_of_the_opening_balance_are_held_and_a_dropped_one_stays_dropped() {
    let shop = Shop::new();
    let opening = json!({ "name": "Opened", "opening_date": "2027-01-05", "opening_balance_cents": 1000 });
    let (account, content) =
        (shop.make("create_bank_account", opening), csv(&[(5, -100, "Old", ""), (6, -200, "Late", "")]));
    shop.close("2027-01-31");
    let import = || shop.awaited(&shop.ok(IMPORT, json!({ "ledger_id": account, "content": content })));
    let job = import();
    assert_eq!(shop.rows_of(&job, "hold"), json!(["before_opening", "closed_month"]));

    shop.ok(RESOLVE, json!({ "job_id": job["id"], "all": "drop", "hold": "before_opening" }));
    shop.refused(RESOLVE, deciding(&job, json!({ "row": 3, "action": "add" })))
        .is("PERIOD_CLOSED", "2027-01-06");
    let added =
        shop.ok(RESOLVE, deciding(&job, json!({ "row": 3, "action": "add", "posting_date": "2027-02-01" })));
    assert_eq!(shop.get("transaction", &added["items"][0]["transaction_id"])["date"], "2027-02-01");
    let again = import();
    assert_eq!(counts(&again), [0, 2, 0]);
    assert!(text(&shop.rows_of(&again, "reason")[0]).contains("dropped"));
    shop.refused(RESOLVE, json!({ "job_id": job["id"], "all": "drop" })).is("INVALID_STATE", "held");
}

#[test]
fn a_month_that_closes_before_its_rows_are_posted_holds_them() {
    let shop = Shop::new();
    let started = shop.ok(IMPORT, into_checking(csv(&[(5, -100, "Tea", "")]) + "2027-02-01,Bus,-2.00\n"));
    shop.close("2027-01-31");
    let job = shop.awaited(&started);
    assert_has(&job["result"], json!({ "imported": 1, "held": 1, "money_out_cents": -200 }));
    assert_eq!(shop.rows_of(&job, "outcome"), json!(["held", "imported"]));
}
