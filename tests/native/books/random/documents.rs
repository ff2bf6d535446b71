//! Random calls on invoices, bills and credits.

use super::chooser::{Call, Chooser, Operation, call, plus};
use super::stored::{FORMS, contact_field, is_sale};
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[
    (22, create),
    (2, create_many),
    (3, revise),
    (4, revise_many),
    (3, annotate),
    (3, delete),
    (40, advance),
    (8, void),
    (2, write_off),
    (8, mark_paid),
    (3, mark_many_paid),
    (14, apply),
    (8, unapply),
];

fn naming(document: &Value, more: Value) -> Value {
    with(&json!({ format!("{}_id", text(&document["type"])): document["id"] }), more)
}

pub fn has_balance(document: &Value) -> bool {
    cents(&document["balance_cents"]) > 0
}

fn standing(document: &Value) -> impl Iterator<Item = &Value> {
    list(&document["settlements"]).iter().filter(|it| it["undone_on"].is_null())
}

fn contents(c: &mut Chooser, form: &str) -> Value {
    let ledger = c.category(is_sale(form));
    let stated_tax = c.maybe(15, |c| c.random.i64(0..9)).filter(|_| !is_sale(form));
    if c.chance(20) {
        return json!({ "amount_cents": c.amount() + 10, "ledger_id": ledger, "tax_cents": stated_tax });
    }
    let item = |c: &mut Chooser, index| {
        let price = if index > 0 && c.chance(10) { -c.random.i64(1..8) } else { c.amount() + 20 };
        json!({
            "description": c.words(), "unit_price_cents": price, "tax_rate": c.rate(),
            "quantity": c.maybe(50, |c| c.one_of(&[0.5, 0.3333, 2.5, 3.0, 12.0625])),
            "discount_cents": c.maybe(20, |c| c.part_of(price / 4)).filter(|_| price > 0),
            "ledger_id": c.maybe(50, |c| c.category(is_sale(form))),
        })
    };
    let items: Vec<_> = (0..c.random.u8(1..5)).map(|index| item(c, index)).collect();
    json!({ "line_items": items, "ledger_id": ledger, "tax_inclusive": c.chance(30), "tax_cents": stated_tax })
}

fn draft(c: &mut Chooser, form: &str) -> Option<Value> {
    let field = contact_field(form);
    let contact = c.record(&[field.trim_end_matches("_id")], |it| it["active"] == true)?;
    let is_opening = c.chance(12);
    let number = (is_opening || !is_sale(form)).then(|| format!("OLD {}", c.random.u16(..)));
    let head =
        json!({ field: contact["id"], "issue_date": c.day(), "opening": is_opening, "number": number });
    Some(with(&head, contents(c, form)))
}

fn create(c: &mut Chooser) -> Call {
    let form = c.one_of(&["invoice", "invoice", "bill", "bill", "bill", "credit_memo", "vendor_credit"]);
    call(format!("create_{form}"), draft(c, form)?)
}

fn several(c: &mut Chooser, tool: &str, row: fn(&mut Chooser) -> Option<Value>) -> Call {
    call(tool, json!({ "items": [row(c)?, row(c)?] }))
}

fn create_many(c: &mut Chooser) -> Call {
    several(c, "bulk_create_invoices", |c| draft(c, "invoice"))
}

fn revision(c: &mut Chooser, form: &str) -> Option<Value> {
    let document = c.record(&[form], |it| it["status"] == "draft" || it["status"] == "forecasted")?;
    let change = if c.chance(50) { contents(c, form) } else { json!({ "issue_date": c.day() }) };
    Some(naming(document, change))
}

fn revise(c: &mut Chooser) -> Call {
    let form = c.one_of(&["invoice", "bill"]);
    call(format!("update_{form}"), revision(c, form)?)
}

fn revise_many(c: &mut Chooser) -> Call {
    several(c, "bulk_update_invoices", |c| revision(c, "invoice"))
}

fn annotate(c: &mut Chooser) -> Call {
    let document = c.record(&["invoice", "bill"], |it| it["posted_on"].is_string())?;
    // A due date has no history, so a new one would move the document between the buckets of a closed aging.
    let due = plus(text(&document["issue_date"]), c.random.i64(0..60));
    let due = c.is_open(&document["issue_date"]).then_some(due);
    call(
        format!("update_{}", text(&document["type"])),
        naming(document, json!({ "notes": c.words(), "due_date": due })),
    )
}

fn delete(c: &mut Chooser) -> Call {
    call("delete_invoice", naming(c.record(&["invoice"], |it| it["status"] == "draft")?, json!({})))
}

fn advance(c: &mut Chooser) -> Call {
    let closed = c.books.closed_through();
    let is_due = |it: &Value| {
        it["status"] == "forecasted" || (it["status"] == "draft" && text(&it["issue_date"]) > closed)
    };
    let document = c.record(&FORMS, is_due)?;
    let (tool, more) = match text(&document["type"]) {
        "invoice" => ("finalize_invoice", json!({})),
        "bill" if document["status"] == "draft" => ("approve_bill", json!({})),
        "bill" => ("mark_bill_received", json!({ "received_date": c.undo_date(&document["issue_date"]) })),
        "credit_memo" => ("issue_credit_memo", json!({})),
        _ => ("issue_vendor_credit", json!({})),
    };
    call(tool, naming(document, more))
}

fn void(c: &mut Chooser) -> Call {
    let is_free = |it: &Value| {
        it["voided_on"].is_null()
            && it["status"] != "draft"
            && standing(it).all(|it| it["type"] == "write_off")
    };
    let document = c.record(&FORMS, is_free)?;
    let form = text(&document["type"]);
    let tool = if form == "bill" { "cancel_bill".into() } else { format!("void_{form}") };
    call(tool, naming(document, json!({ "date": c.undo_date(&document["posted_on"]) })))
}

fn write_off(c: &mut Chooser) -> Call {
    let invoice = c.record(&["invoice"], has_balance)?;
    call("write_off_invoice", naming(invoice, json!({ "date": c.undo_date(&invoice["posted_on"]) })))
}

fn payment(c: &mut Chooser, form: &str) -> Option<Value> {
    let document = c.record(&[form], has_balance)?;
    let amount = c.maybe(70, |c| c.part_of(cents(&document["balance_cents"])));
    Some(naming(document, json!({ "paid_on": c.maybe(80, Chooser::day), "amount_cents": amount })))
}

fn mark_paid(c: &mut Chooser) -> Call {
    let form = c.one_of(&["invoice", "bill"]);
    call(format!("mark_{form}_paid"), payment(c, form)?)
}

fn mark_many_paid(c: &mut Chooser) -> Call {
    several(c, "bulk_mark_invoices_paid", |c| payment(c, "invoice"))
}

fn apply(c: &mut Chooser) -> Call {
    let credit = c.record(&["credit_memo", "vendor_credit"], has_balance)?;
    let form = text(&credit["type"]);
    let (kind, field) = (if is_sale(form) { "invoice" } else { "bill" }, contact_field(form));
    let debt = c.record(&[kind], |it| has_balance(it) && it[field] == credit[field])?;
    let most = cents(&credit["balance_cents"]).min(cents(&debt["balance_cents"]));
    let later = json!(credit["posted_on"].as_str().max(debt["posted_on"].as_str()));
    let more = json!({ "amount_cents": c.maybe(60, |c| c.part_of(most)), "date": c.undo_date(&later) });
    call(format!("apply_{form}"), naming(credit, naming(debt, more)))
}

fn unapply(c: &mut Chooser) -> Call {
    let is_application = |it: &&Value| it["type"] == "credit";
    let credit =
        c.record(&["credit_memo", "vendor_credit"], |it| standing(it).any(|it| is_application(&it)))?;
    let (form, last) = (text(&credit["type"]), standing(credit).filter(is_application).last()?);
    let more = json!({
        (if is_sale(form) { "invoice_id" } else { "bill_id" }): c.chance(60).then_some(&last["id"]),
        "amount_cents": c.maybe(50, |c| c.part_of(cents(&last["amount_cents"]))), "date": c.undo_date(&last["date"]),
    });
    call(format!("unapply_{form}"), naming(credit, more))
}
