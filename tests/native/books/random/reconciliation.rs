//! Random reconciliations, and what must hold of the completed ones.

use daybook::kernel::values::Currency;

use super::chooser::{Call, Chooser, Operation, call};
use super::stored::Stored;
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[(4, start), (8, decide), (2, tick), (6, complete), (6, reopen)];

fn lines<'a>(books: &'a Stored, account: &'a Value, frozen_by: &'a Value) -> impl Iterator<Item = &'a Value> {
    let is_wanted = move |it: &&Value| {
        it["ledger_id"] == *account && it["status"] != "void" && it["reconciliation_id"] == *frozen_by
    };
    books.all("transaction").iter().filter(is_wanted)
}

fn sum<'a>(lines: impl Iterator<Item = &'a Value>) -> i64 {
    lines.map(|it| cents(&it["amount_cents"])).sum()
}

fn opening(ledger: &Value) -> i64 {
    let account = &ledger["account"];
    account["last_statement_balance_cents"].as_i64().unwrap_or(cents(&account["opening_balance_cents"]))
}

fn open<'a>(c: &mut Chooser<'a>) -> Option<&'a Value> {
    c.record(&["reconciliation"], |it| it["status"] == "in_progress")
}

/// Its statement has each loose line up to its end, and its balance is of all those or of the ticked ones.
fn start(c: &mut Chooser) -> Call {
    let (books, line) = (c.books, c.record(&["transaction"], |it| it["reconciled"] == false)?);
    let (ledger, end) = (books.ledger(&line["ledger_id"]), c.day_from(&line["date"]));
    let currency: Currency = serde_json::from_value(books.business()["currency"].clone()).unwrap();
    let stated = || lines(books, &ledger["id"], &Value::Null).filter(|it| *text(&it["date"]) <= *end);
    let row =
        |it: &Value| format!("{},Work,{}\n", text(&it["date"]), currency.plain(cents(&it["amount_cents"])));
    let (rows, is_whole) = (stated().map(row).collect::<String>(), c.chance(25));
    let mapping = json!({ "decimal_mark": ".", "purchases": "negative" });
    let is_open = |it: &Value| it["ledger_id"] == ledger["id"] && it["status"] == "in_progress";
    let arguments = json!({
        "ledger_id": ledger["id"], "end_date": end, "replace": books.all("reconciliation").iter().any(is_open),
        "closing_balance_cents": opening(ledger) + sum(stated().filter(|it| is_whole || it["reconciled"] == true)),
    });
    let file = json!({ "content": format!("Date,Description,Amount\n{rows}"), "mapping": mapping });
    call("start_reconciliation", if rows.is_empty() { arguments } else { with(&arguments, file) })
}

fn decide(c: &mut Chooser) -> Call {
    let row = c.random.choice(&c.books.statement_rows)?;
    let tool = c.one_of(&["approve_match", "reject_match", "bulk_approve_matches", "bulk_reject_matches"]);
    let line = c.record(&["transaction"], |it| {
        it["ledger_id"] == row[2]
            && it["amount_cents"] == row[1]
            && (tool.contains("reject") || it["reconciled"] == false)
    })?;
    let pair = json!({ "statement_row_id": row[0], "transaction_ids": [line["id"]] });
    call(tool, if tool.starts_with("bulk") { json!({ "items": [pair] }) } else { pair })
}

fn tick(c: &mut Chooser) -> Call {
    call(
        c.one_of(&["bulk_approve_matches", "mark_transactions_reconciled"]),
        json!({ "reconciliation_id": open(c)?["id"] }),
    )
}

fn complete(c: &mut Chooser) -> Call {
    let it = open(c)?;
    let counts = |line: &&Value| line["reconciled"] == true && text(&line["date"]) <= text(&it["end_date"]);
    let ticked = sum(lines(c.books, &it["ledger_id"], &Value::Null).filter(counts));
    let is_balanced = cents(&it["opening_balance_cents"]) + ticked == it["closing_balance_cents"];
    (is_balanced || c.chance(10))
        .then(|| call("complete_reconciliation", json!({ "reconciliation_id": it["id"] })))?
}

fn reopen(c: &mut Chooser) -> Call {
    let it = c.record(&["reconciliation"], |it| it["status"] == "completed")?;
    let it = open(c).filter(|open| open["ledger_id"] == it["ledger_id"]).unwrap_or(it);
    call(
        "reopen_reconciliation",
        json!({ "reconciliation_id": it["id"], "discard": it["status"] == "in_progress" }),
    )
}

/// Each account's reconciliations form a chain from its opening balance, and each link is the sum of what it froze.
pub fn check(shop: &Shop, books: &Stored) {
    for ledger in books.all("ledger").iter().filter(|it| it["account"].is_object()) {
        let mut chain: Vec<_> =
            books.all("reconciliation").iter().filter(|it| it["ledger_id"] == ledger["id"]).collect();
        chain.sort_by_key(|it| text(&it["end_date"]));
        let mut balance = cents(&ledger["account"]["opening_balance_cents"]);
        for it in chain {
            assert_eq!(it["opening_balance_cents"], balance);
            let frozen = || lines(books, &ledger["id"], &it["id"]);
            assert!(frozen().all(|line| line["reconciled"] == true && it["status"] == "completed"));
            balance += sum(frozen());
            assert!(it["status"] == "in_progress" || it["closing_balance_cents"] == balance, "{it}");
        }
        assert_eq!(opening(ledger), balance);
    }
    let unticked = "statement_matches JOIN records ON id = line_id WHERE NOT doc ->> 'reconciled'";
    assert_eq!(shop.world.db.count(unticked), 0);
}
