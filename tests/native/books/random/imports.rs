//! Random bank files, and what follows from them.

use super::chooser::{Call, Chooser, Operation, call};
use crate::books::imports::IMPORT;
use crate::books::shop::*;
use crate::support::*;

pub const OPERATIONS: &[Operation] = &[(5, import), (4, resolve), (2, undo)];

/// Some rows are like lines that the account has, and so are held.
fn import(c: &mut Chooser) -> Call {
    let ledger = c.record(&["ledger"], |it| it["account"].is_object())?;
    let currency: daybook::kernel::values::Currency =
        serde_json::from_value(c.books.business()["currency"].clone()).unwrap();
    let row = |c: &mut Chooser| {
        let (date, amount) =
            match c.record(&["transaction"], |it| it["ledger_id"] == ledger["id"]).filter(|_| c.chance(50)) {
                Some(line) => (text(&line["date"]).to_owned(), cents(&line["amount_cents"])),
                None => (c.day(), c.amount() * c.one_of(&[1, -1])),
            };
        let (date, amount) = (date.replace('-', ""), currency.plain(amount));
        format!("<STMTTRN><DTPOSTED>{date}<TRNAMT>{amount}<FITID>{}<NAME>Work</STMTTRN>", c.random.u8(..40))
    };
    let rows: String = (0..c.random.u8(1..5)).map(|_| row(c)).collect();
    let content = format!(
        "OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>{currency}<BANKTRANLIST>{rows}</BANKTRANLIST></STMTRS></OFX>"
    );
    call(IMPORT, json!({ "ledger_id": ledger["id"], "content": content }))
}

fn resolve(c: &mut Chooser) -> Call {
    let job = c.random.choice(&c.books.imports_with_held_rows)?;
    call("resolve_import_rows", json!({ "job_id": job, "all": c.one_of(&["add", "claim", "drop"]) }))
}

fn undo(c: &mut Chooser) -> Call {
    call("undo_import", json!({ "job_id": c.record(&["job"], |it| it["tool"] == IMPORT)?["id"] }))
}
