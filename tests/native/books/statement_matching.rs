//! Reconciling against a statement's file.

use super::reconciliation::{TICK, assert_stands, start};
use super::shop::*;
use crate::support::*;

/// Each row is a day of 2026, a description and an amount.
fn file(rows: &[&str]) -> Value {
    let rows: String = rows.iter().map(|row| format!("2026-{row}\n")).collect();
    json!({ "content": format!("Date,Description,Amount\n{rows}") })
}

fn pair(this: &Value, row: usize, lines: &[&Value]) -> Value {
    json!({ "statement_row_id": format!("{}:{row}", text(&this["reconciliation_id"])), "transaction_ids": lines })
}

/// Each pair's line and score.
fn proposed(shop: &Shop, this: &Value) -> Value {
    let pairs = shop.ok("get_match_review", this.clone())["items"].take();
    list(&pairs).iter().map(|it| json!([it["transaction_ids"][0], it["score"]])).collect()
}

#[test]
fn a_pair_scores_by_amount_day_and_text() {
    let shop = Shop::new();
    let cases = [
        ("03-10", "ACME 0310 LTD", 100),
        ("03-12", "Acme", 95),
        ("03-10", "Other", 80),
        ("03-08", "Other", 75),
        ("03-17", "Acme", 70),
        ("03-03", "Other", 50),
        ("03-18", "Acme", 0),
    ];
    let lines: Vec<_> = (1..)
        .zip(cases)
        .map(|(n, (day, text, _))| shop.line_on("1000", &format!("2026-{day}"), n * 100, text))
        .collect();
    let rows: Vec<_> = (1..=cases.len()).map(|n| format!("03-10,Acme Ltd,{n}.00")).collect();
    let this = start(&shop, "2026-03-31", 0, file(&rows.iter().map(String::as_str).collect::<Vec<_>>()));
    let expected: Value = lines.iter().zip(cases).take(6).map(|(line, case)| json!([line, case.2])).collect();
    assert_eq!(proposed(&shop, &this), expected);
    let left = shop.ok("get_unmatched", this.clone());
    assert_eq!(
        (each(&left["items"], "side"), &left["items"][1]["id"]),
        (json!(["statement", "books"]), &lines[6])
    );

    assert_eq!(shop.ok("bulk_approve_matches", this.clone())["total"], 3);
    assert_stands(&shop, &this, json!({ "ticked_cents": 600, "unmatched_row_count": 4 }));
    assert_eq!(shop.ok("bulk_approve_matches", with(&this, json!({ "min_score": 70 })))["total"], 2);
    let approved = shop.ok("get_match_review", with(&this, json!({ "status": "approved", "limit": 3 })));
    assert_eq!((each(&approved["items"], "score"), &approved["total"]), (json!([100, 95, 80]), &json!(5)));
    let rest = with(&this, json!({ "status": "approved", "cursor": approved["next_cursor"] }));
    assert_eq!(each(&shop.ok("get_match_review", rest)["items"], "score"), json!([75, 70]));
}

#[test]
fn the_best_pair_comes_first_and_a_rejection_sticks() {
    let shop = Shop::new();
    let (near, far) =
        (shop.line_on("1000", "2026-03-11", -900, "Gym"), shop.line_on("1000", "2026-03-15", -900, "Gym"));
    let this = start(&shop, "2026-03-31", -1800, file(&["03-10,Gym,-9.00", "03-11,Gym,-9.00"]));
    assert_eq!(proposed(&shop, &this), json!([[far, 70], [near, 100]]));
    shop.ok("reject_match", pair(&this, 2, &[&near]));
    assert_eq!(proposed(&shop, &this), json!([[near, 95], [far, 70]]));
    shop.ok("bulk_reject_matches", json!({ "items": [pair(&this, 2, &[&far]), pair(&this, 1, &[&near])] }));
    assert_eq!(proposed(&shop, &this), json!([[far, 70]]));
    let late = shop.line_on("1000", "2026-03-11", -900, "Gym");
    assert_eq!(proposed(&shop, &this), json!([[far, 70], [late, 100]]));
}

#[test]
fn a_row_takes_lines_that_add_up_to_it_and_a_line_takes_one_row() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Savings" }));
    let [first, second, third] = [300, 700, 1000].map(|amount| shop.line("2026-03-09", amount));
    let this = start(&shop, "2026-03-31", 2000, file(&["03-10,Deposit,10.00", "03-20,Deposit,10.00"]));
    let refused = |row, lines: &[&Value]| shop.refused("approve_match", pair(&this, row, lines));
    refused(1, &[&first]).is("VALIDATION_ERROR", "come to $3.00, and the row is $10.00");
    refused(3, &[&third]).is("NOT_FOUND", "no row 3");
    refused(1, &[&shop.line_on("1001", "2026-03-10", 1000, "Deposit")])
        .is("VALIDATION_ERROR", "not in Checking");

    let both = [&first, &second];
    let items = json!([pair(&this, 1, &both), pair(&this, 2, &both), pair(&this, 1, &[&third]), { "statement_row_id": "1" }]);
    shop.call("bulk_approve_matches", json!({ "items": items })).unwrap_err().is("PARTIAL_SUCCESS", "1 of 4");
    refused(2, &both).is("INVALID_STATE", "matched with the row");
    refused(1, &[&third]).is("INVALID_STATE", "matched already");
    assert_stands(&shop, &this, json!({ "ticked_cents": 1000, "unmatched_row_count": 1 }));

    shop.ok("reject_match", pair(&this, 1, &[&first]));
    assert_stands(&shop, &this, json!({ "ticked_cents": 0, "unmatched_row_count": 2 }));
    shop.ok("approve_match", pair(&this, 1, &both));
    shop.ok(TICK, json!({ "transaction_ids": [first], "value": false }));
    assert_stands(&shop, &this, json!({ "ticked_cents": 700, "unmatched_row_count": 2 }));
    shop.ok("bulk_approve_matches", json!({ "items": [pair(&this, 1, &both), pair(&this, 2, &[&third])] }));
    shop.ok("complete_reconciliation", this.clone());
    shop.refused("reject_match", pair(&this, 1, &both)).is("INVALID_STATE", "completed");

    let next = start(&shop, "2026-04-30", 3000, file(&["04-01,Deposit,10.00"]));
    shop.refused("approve_match", pair(&next, 1, &[&third])).is("INVALID_STATE", "completed reconciliation");
}

#[test]
fn a_line_after_the_end_counts_only_through_a_row() {
    let shop = Shop::new();
    let line = shop.line_on("1000", "2026-04-01", -900, "Gym");
    let this = start(&shop, "2026-03-31", -900, file(&["03-31,Gym,-9.00"]));
    assert_eq!(shop.ok(TICK, this.clone())["count"], 0);
    shop.ok("bulk_approve_matches", this.clone());
    shop.ok("complete_reconciliation", this.clone());
    assert_eq!(shop.get("transaction", &line)["reconciliation_id"], this["reconciliation_id"]);
    assert_stands(
        &shop,
        &start(&shop, "2026-04-30", -900, json!({})),
        json!({ "ticked_count": 0, "outstanding_count": 0 }),
    );
}

#[test]
fn the_file_gives_the_balance_of_the_last_day_and_a_correction_undoes_what_no_longer_fits() {
    let shop = Shop::new();
    let [march, april] =
        [("03-10", 500), ("04-20", 200)].map(|(day, amount)| shop.line(&format!("2026-{day}"), amount));
    let by_hand = shop.line("2026-03-01", 1);
    shop.ok(TICK, json!({ "transaction_ids": [by_hand] }));
    let key = shop.upload(
        "april.csv",
        "Date,Description,Amount,Balance\n2026-03-10,A line,5.00,5.00\n2026-04-20,A line,2.00,7.00\n",
    );
    let started = shop
        .ok("start_reconciliation", json!({ "ledger_id": "1000", "end_date": "2026-03-31", "s3_key": key }));
    assert_has(
        &started,
        json!({ "closing_balance_cents": 500, "warnings": ["Rows left out as dated after 2026-03-31: 1."] }),
    );
    let this = json!({ "reconciliation_id": started["id"] });
    assert_eq!(proposed(&shop, &this), json!([[march, 100]]));
    shop.refused("approve_match", pair(&this, 2, &[&april])).is("NOT_FOUND", "no row 2");

    let ticked =
        || each(&shop.ok("list_transactions", json!({ "reconciled": true }))["items"], "amount_cents");
    let replacing = json!({ "replace": true });
    start(&shop, "2026-04-30", 700, replacing.clone());
    shop.ok("bulk_approve_matches", this.clone());
    assert_eq!(ticked(), json!([200, 500, 1]));
    start(&shop, "2026-03-31", 500, replacing.clone());
    assert_eq!(ticked(), json!([500, 1]));
    start(&shop, "2026-04-30", 200, with(&replacing, file(&["04-20,A line,2.00"])));
    assert_eq!((ticked(), proposed(&shop, &this)), (json!([1]), json!([[april, 100]])));
    shop.ok("bulk_approve_matches", this.clone());
    shop.ok("reopen_reconciliation", with(&this, json!({ "discard": true })));
    assert_eq!(ticked(), json!([1]));
    assert_eq!([shop.world.db.count("statement_rows"), shop.world.db.count("statement_matches")], [0, 0]);
}

#[test]
fn an_approval_covers_only_the_pairs_that_were_shown() {
    let shop = Shop::new();
    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    let line = shop.line("2026-03-10", 500);
    let this = start(&shop, "2026-03-31", 500, file(&["03-10,A line,5.00"]));
    shop.rule(&agent, TICK, "deny");
    agent.refused("bulk_approve_matches", this.clone()).is("PERMISSION_DENIED", "policy");
    shop.rule(&agent, TICK, "ask");
    let approval = agent.call("bulk_approve_matches", this.clone()).unwrap_err().error["approval_id"].take();
    shop.decide(&approval, "allow");
    shop.ok("void_transaction", json!({ "transaction_id": line }));
    shop.line("2026-03-10", 500);
    assert!(agent.call("bulk_approve_matches", with(&this, json!({ "approval_id": approval }))).is_err());
    assert_stands(&shop, &this, json!({ "ticked_count": 0 }));
}

#[test]
fn the_work_follows_the_size_of_a_statement_of_equal_rows() {
    let [few, many] = [1, 4].map(|batches: i64| {
        let (shop, count) = (Shop::new(), batches * 100);
        let items = vec![json!({ "date": "2026-03-10", "amount_cents": 100, "description": "Member" }); 100];
        (0..batches).for_each(|_| {
            drop(shop.ok("create_transactions", json!({ "ledger_id": "1000", "items": items })))
        });
        let this = start(&shop, "2026-03-31", count * 100, file(&vec!["03-10,Dues,1.00"; count as usize]));
        [
            "get_match_review",
            "get_unmatched",
            "bulk_approve_matches",
            "complete_reconciliation",
            "reopen_reconciliation",
        ]
        .map(|tool| {
            shop.ok(tool, this.clone());
            shop.world.log.borrow().last().unwrap()["rowsRead"].as_u64().unwrap()
        })
    });
    assert!(few.iter().zip(many).all(|(few, many)| many < few * 5), "{few:?} {many:?}");
}

#[test]
fn naming_the_reconciliation_beside_some_lines_touches_only_those_and_only_its_own() {
    let shop = Shop::new();
    shop.ok("create_bank_account", json!({ "name": "Savings" }));
    let [first, second, _] = [100, 200, 400].map(|amount| shop.line("2026-03-10", amount));
    let this = start(&shop, "2026-03-31", 700, file(&["03-10,A,1.00", "03-10,B,2.00", "03-10,C,4.00"]));
    let other = start(&shop, "2026-03-31", 0, json!({ "ledger_id": "1001" }));
    let pairs = json!({ "items": [pair(&this, 2, &[&second])] });
    for (tool, some, cause, ticked) in [
        (TICK, json!({ "transaction_ids": [first] }), "not in Savings", 100),
        ("bulk_approve_matches", pairs.clone(), "another reconciliation", 300),
        ("bulk_reject_matches", pairs, "another reconciliation", 100),
    ] {
        shop.refused(tool, with(&other, some.clone())).is("VALIDATION_ERROR", cause);
        shop.ok(tool, with(&this, some));
        assert_stands(&shop, &this, json!({ "ticked_cents": ticked }));
    }
}
