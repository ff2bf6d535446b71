//! Random calls on bank lines.

use super::chooser::{Call, Chooser, Operation, call};
use super::documents::has_balance;
use super::stored::{FORMS, direction};
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[
    (12, add),
    (8, categorize),
    (3, transfer),
    (8, split),
    (24, link),
    (9, unlink),
    (2, void),
    (4, annotate),
];

const PAYMENTS: [&str; 3] = ["invoice_payment", "bill_payment", "refund"];

/// What of a line is in a category or in none. Nothing, if the line cannot change.
pub fn unlinked(line: &Value) -> i64 {
    let linked = list(&line["allocations"]).iter().filter(|it| it["type"] != "category");
    let rest = cents(&line["amount_cents"]) - linked.map(|it| cents(&it["amount_cents"])).sum::<i64>();
    if line["status"] == "void" { 0 } else { rest }
}

pub fn free_line<'a>(c: &mut Chooser<'a>) -> Option<&'a Value> {
    c.record(&["transaction"], |it| unlinked(it) != 0)
}

pub fn account<'a>(c: &mut Chooser<'a>) -> Option<&'a Value> {
    c.record(&["ledger"], |it| it["account"].is_object()).map(|it| &it["code"])
}

pub fn on_line(c: &mut Chooser, line: &Value, more: Value) -> Value {
    with(&json!({ "transaction_id": line["id"], "posting_date": c.posting_date(line) }), more)
}

/// Often for just what is awaited, or a little less or more.
fn add(c: &mut Chooser) -> Call {
    let line = |c: &mut Chooser| {
        let marked = c.record(&PAYMENTS, |it| it["status"] == "uncleared");
        let marked = marked.map(|it| cents(&it["uncleared_cents"]) * direction(&it["document_type"]));
        let owed =
            c.record(&FORMS, has_balance).map(|it| cents(&it["balance_cents"]) * direction(&it["type"]));
        let any = c.amount() * c.one_of(&[1, -1]);
        let amount =
            c.one_of(&[marked, owed, None]).unwrap_or(any) * c.one_of(&[100, 100, 97, 50, 130]) / 100;
        json!({ "date": c.day(), "amount_cents": amount, "description": c.words() })
    };
    let items: Vec<_> = (0..c.random.u8(1..4)).map(|_| line(c)).collect();
    call(
        "create_transactions",
        json!({ "ledger_id": account(c)?, "items": items, "allow_duplicate": c.chance(90) }),
    )
}

fn categorize(c: &mut Chooser) -> Call {
    let line = free_line(c)?;
    let is_income = (unlinked(line) > 0) == c.chance(85);
    let more =
        json!({ "ledger_id": c.category(is_income), "tax_rate": c.rate(), "allow_duplicate": c.chance(50) });
    call("categorize_transaction", on_line(c, line, more))
}

fn transfer(c: &mut Chooser) -> Call {
    let line = free_line(c)?;
    let other = c.record(&["ledger"], |it| it["account"].is_object() && it["id"] != line["ledger_id"])?;
    let ledger = c.one_of(&[text(&other["code"]), "1090", "2200", "3100", "6999"]);
    call("categorize_transaction", on_line(c, line, json!({ "ledger_id": ledger })))
}

/// Any mix of documents and ledgers, in either direction.
pub fn split(c: &mut Chooser) -> Call {
    let (line, mut splits) = (free_line(c)?, Vec::new());
    for _ in 0..c.random.u8(1..4) {
        let (document, is_income) = (c.record(&FORMS, has_balance).filter(|_| c.chance(60)), c.chance(50));
        splits.push(match document {
            Some(it) => {
                let form = text(&it["type"]);
                let field = if form.contains("credit") { "credit_id".into() } else { format!("{form}_id") };
                json!({ field: it["id"], "amount_cents": c.part_of(cents(&it["balance_cents"]) / 2) * direction(&it["type"]) })
            }
            None => json!({ "ledger_id": c.category(is_income), "tax_rate": c.rate(), "amount_cents": c.amount() * c.one_of(&[1, -1]) }),
        });
    }
    let rest = unlinked(line) - splits.iter().map(|it| cents(&it["amount_cents"])).sum::<i64>();
    splits.push(json!({ "ledger_id": c.one_of(&["6000", "4800", "4999"]), "amount_cents": rest }));
    call("categorize_transaction", on_line(c, line, json!({ "splits": splits })))
}

fn link(c: &mut Chooser) -> Call {
    let marked = c.record(&PAYMENTS, |it| it["status"] == "uncleared").filter(|_| c.chance(35));
    let document =
        c.record(&FORMS, |it| marked.map_or(has_balance(it), |paid| paid["document_id"] == it["id"]))?;
    let line = c.record(&["transaction"], |it| unlinked(it).signum() == direction(&document["type"]))?;
    let owed = cents(marked.map_or(&document["balance_cents"], |it| &it["uncleared_cents"]));
    let most = owed.min(unlinked(line).abs());
    let (form, amount) = (text(&document["type"]), c.maybe(35, |c| c.part_of(most * 9 / 10)));
    if form.contains("credit") {
        let date = c.posting_date(line);
        let refund = json!({ "credit_id": document["id"], "transaction_id": line["id"], "amount_cents": amount, "date": date });
        return call("refund_credit", refund);
    }
    let more = json!({
        format!("{form}_id"): document["id"], "amount_cents": amount,
        "fee_cents": c.maybe(30, |c| c.part_of(amount.unwrap_or(most) / 20)), "overpayment": c.chance(40).then_some("credit"),
        "payment_id": marked.filter(|_| c.chance(40)).map(|it| &it["id"]),
    });
    call(format!("link_{form}_payment"), on_line(c, line, more))
}

fn unlink(c: &mut Chooser) -> Call {
    let payment = c.record(&PAYMENTS, |it| it["status"] != "unlinked")?;
    let named = match c.random.choice(list(&payment["transaction_ids"])).filter(|_| c.chance(60)) {
        Some(line) => json!({ "transaction_id": line, "payment_id": c.chance(30).then_some(&payment["id"]) }),
        None => json!({ "payment_id": payment["id"] }),
    };
    call("unlink_payment", with(&named, json!({ "date": c.undo_date(&payment["date"]) })))
}

fn void(c: &mut Chooser) -> Call {
    let line = c.record(&["transaction"], |it| unlinked(it) == it["amount_cents"])?;
    call("void_transaction", json!({ "transaction_id": line["id"], "date": c.undo_date(&line["date"]) }))
}

fn annotate(c: &mut Chooser) -> Call {
    let id = &c.record(&["transaction"], |it| it["status"] != "void")?["id"];
    match c.one_of(&["update_transaction", "mark_reviewed", "mark_transactions_reconciled"]) {
        tool @ "update_transaction" => call(tool, json!({ "transaction_id": id, "counterparty": c.words() })),
        tool => call(tool, json!({ "transaction_ids": [id], "value": c.chance(60) })),
    }
}
