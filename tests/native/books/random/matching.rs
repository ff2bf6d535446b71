//! Random calls on matches, rules, merchants and receipts.

use super::banking::{free_line, on_line, split, unlinked};
use super::chooser::{Call, Chooser, Operation, call};
use super::documents::has_balance;
use super::stored::{FORMS, direction};
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[
    (8, pay),
    (3, trigger),
    (20, decide),
    (3, allocate),
    (2, rule),
    (6, default),
    (6, merchant),
    (4, receipt),
];

/// A line that names its document.
fn pay(c: &mut Chooser) -> Call {
    let document = c.record(&FORMS, has_balance)?;
    let amount = cents(&document["balance_cents"]) * direction(&document["type"]);
    let description = format!("Acme Elm {}", document["number"]);
    let items = json!([{ "date": c.day_from(&document["issue_date"]), "amount_cents": amount, "description": description }]);
    call("create_transactions", json!({ "ledger_id": "1000", "items": items }))
}

fn trigger(c: &mut Chooser) -> Call {
    call("trigger_payment_matching", json!({ "auto_match": c.chance(60) }))
}

fn decide(c: &mut Chooser) -> Call {
    let lines = c.books.all("transaction");
    let line_for = |it: &Value| {
        lines.iter().find(|line| unlinked(line) == cents(&it["balance_cents"]) * direction(&it["type"]))
    };
    let document = c.record(&FORMS, |it| has_balance(it) && line_for(it).is_some())?;
    let (line, pair) = (line_for(document)?, json!({ "document_id": document["id"] }));
    match c.chance(60) {
        true => call("accept_payment_suggestion", on_line(c, line, pair)),
        false => call("reject_payment_suggestion", with(&pair, json!({ "transaction_id": line["id"] }))),
    }
}

fn allocate(c: &mut Chooser) -> Call {
    let (_, mut arguments) = split(c)?;
    if c.chance(50) {
        return call("split_transaction_by_receipt", arguments);
    }
    arguments["allocations"] = arguments["splits"].take();
    call("match_transaction", arguments)
}

fn filing(c: &mut Chooser, more: Value) -> Value {
    let is_income = c.chance(50);
    with(&json!({ "ledger_id": c.category(is_income), "tax_rate": c.rate() }), more)
}

fn rule(c: &mut Chooser) -> Call {
    let conditions =
        json!({ "text": c.words(), "direction": c.one_of(&["in", "out"]), "priority": c.random.u8(..) });
    call("save_bank_rule", filing(c, conditions))
}

fn any_merchant<'a>(c: &mut Chooser<'a>) -> Option<&'a Value> {
    Some(&c.record(&["transaction"], |_| true)?["merchant"]).filter(|merchant| *merchant != "")
}

fn default(c: &mut Chooser) -> Call {
    let merchant = any_merchant(c)?;
    let named = json!({ "counterparty": merchant });
    match (c.books.all("counterparty_default").iter().any(|it| it["counterparty"] == *merchant), c.chance(50))
    {
        (false, true) => call("create_counterparty_default", filing(c, named)),
        (false, false) => call("bulk_create_counterparty_defaults", json!({ "items": [filing(c, named)] })),
        (true, true) => call("update_counterparty_default", filing(c, named)),
        (true, false) => call("delete_counterparty_default", named),
    }
}

fn merchant(c: &mut Chooser) -> Call {
    if let Some(linked) =
        c.record(&["counterparty"], |it| it["contact_id"].is_string()).filter(|_| c.chance(50))
    {
        return call("unlink_counterparty", json!({ "counterparty": linked["counterparty"] }));
    }
    let named = json!({ "counterparty": any_merchant(c)? });
    match c.random.u8(..3) {
        0 => call("recategorize_by_counterparty", filing(c, named)),
        1 => call("bulk_update_counterparty", with(&named, json!({ "name": c.words() }))),
        _ => call(
            "link_counterparty",
            with(&named, json!({ "contact_id": c.record(&["customer", "vendor"], |_| true)?["id"] })),
        ),
    }
}

fn receipt(c: &mut Chooser) -> Call {
    let id = &free_line(c)?["id"];
    match c.random.u8(..3) {
        0 => call(
            "attach_transaction_receipt",
            json!({ "transaction_id": id, "filename": "a.txt", "content": c.words() }),
        ),
        1 => call("set_receipt_exempt", json!({ "transaction_id": id, "reason": c.words() })),
        _ => {
            let line = c.record(&["transaction"], |it| it["receipts"].is_array())?;
            let file = &list(&line["receipts"]).first()?["file_id"];
            call("remove_transaction_receipt", json!({ "transaction_id": line["id"], "file_id": file }))
        }
    }
}
