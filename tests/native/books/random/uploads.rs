//! Random files of entries, invoices and contacts.

use super::banking::account;
use super::chooser::{Call, Chooser, Operation, call};
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[(2, entries), (2, invoices), (1, edits), (1, contacts), (2, retry)];

fn file(tool: &str, content: String) -> Call {
    call(tool, json!({ "content": content }))
}

/// References recur, and some entries do not balance.
fn entries(c: &mut Chooser) -> Call {
    let mut content = String::from("reference,date,ledger,debit,credit\n");
    for _ in 0..c.random.u8(1..4) {
        let (reference, day, amount) = (c.random.u8(..30), c.day(), c.random.u32(1..5000));
        let other = if c.chance(50) { text(account(c)?) } else { "2300" };
        let credit = amount + u32::from(c.chance(10));
        content += &format!(
            "{reference},{day},{},{amount},\n{reference},,\"{}\",,{credit}\n",
            c.category(false),
            other.replace('"', "\"\"")
        );
    }
    file("trigger_bulk_je_upload", content)
}

/// One row always fails, and is there to retry.
fn invoices(c: &mut Chooser) -> Call {
    let (customer, day, amount) =
        (text(&c.record(&["customer"], |_| true)?["id"]), c.day(), c.random.u32(1..5000));
    file(
        "trigger_bulk_invoice_upload",
        format!("customer,date,amount\n{customer},{day},{amount}\nNobody,{day},1\n"),
    )
}

fn edits(c: &mut Chooser) -> Call {
    let (invoice, amount) = (text(&c.record(&["invoice"], |_| true)?["id"]), c.random.u32(1..5000));
    file("trigger_bulk_invoice_edit", format!("invoice_id,amount\n{invoice},{amount}\n"))
}

fn contacts(c: &mut Chooser) -> Call {
    file(c.one_of(&["bulk_create_customers", "bulk_create_vendors"]), "name\nAcme\nElm\n".into())
}

fn retry(c: &mut Chooser) -> Call {
    let tools = ["trigger_bulk_invoice_upload", "bulk_retry_failed_invoices"];
    let latest = c
        .books
        .all("job")
        .iter()
        .filter(|it| tools.contains(&text(&it["tool"])))
        .max_by_key(|it| text(&it["id"]))?;
    call("bulk_retry_failed_invoices", json!({ "job_id": latest["id"] }))
}
