//! Receipts on bank lines, and which lines lack one.

use super::shop::*;
use crate::support::*;

const ATTACH: &str = "attach_transaction_receipt";
const REMOVE: &str = "remove_transaction_receipt";

#[test]
fn a_receipt_is_kept_until_its_last_line_lets_go_of_it() {
    for has_bucket in [true, false] {
        let shop = Shop::new();
        shop.world.bucket.borrow_mut().take_if(|_| !has_bucket);
        let (key, lines) =
            (shop.upload("till.txt", "Paper"), [-100, -200].map(|amount| shop.line("2027-02-10", amount)));
        let on = |index: usize, more: Value| with(&json!({ "transaction_id": lines[index] }), more);
        [0, 0, 1].into_iter().for_each(|index| drop(shop.ok(ATTACH, on(index, json!({ "s3_key": key })))));
        let both = shop.ok(ATTACH, on(0, json!({ "filename": "scan.pdf", "content_base64": "JVBERg==" })))["receipts"].take();
        assert_eq!(each(&both, "filename"), json!(["till.txt", "scan.pdf"]));
        let link =
            |index: usize| shop.get("transaction", &lines[index])["receipt_links"][0]["download_url"].take();
        let expiring = link(0);
        assert!(shop.download(&expiring).header("content-disposition").starts_with("attachment"));

        shop.refused(REMOVE, on(0, json!({}))).is("MISSING_REQUIRED_FIELD", "several");
        shop.ok(REMOVE, on(0, json!({ "file_id": both[0]["file_id"] })));
        shop.world.pass(3 * DAY);
        assert_eq!([link(0), link(1)].map(|url| shop.download(&url).text), ["%PDF", "Paper"]);
        assert_ne!(shop.download(&expiring).status, 200);

        (0..2).for_each(|index| drop(shop.ok(REMOVE, on(index, json!({})))));
        shop.refused(REMOVE, on(0, json!({}))).is("NOT_FOUND", "no such receipt");
        shop.world.pass(3 * DAY);
        let kept = shop.world.bucket.borrow().as_ref().map_or(0, |bucket| bucket.len());
        assert_eq!((kept, shop.world.db.count("file_parts")), (0, 0));
    }
}

#[test]
fn only_a_file_that_has_arrived_is_attached() {
    let shop = Shop::new();
    let on = |more: Value| with(&json!({ "transaction_id": shop.line("2027-02-10", -100) }), more);
    let never_sent = shop.ok("generate_upload_url", json!({ "filename": "a.pdf" }))["s3_key"].take();
    shop.refused(ATTACH, on(json!({ "s3_key": never_sent }))).is("NOT_FOUND", "never uploaded");
    shop.refused(ATTACH, on(json!({ "content": "Paper" }))).is("MISSING_REQUIRED_FIELD", "filename");
    let void = on(json!({}));
    shop.ok("void_transaction", void.clone());
    shop.refused(ATTACH, with(&void, json!({ "content": "Paper", "filename": "a.txt" })))
        .is("INVALID_STATE", "void");
}

#[test]
fn a_line_is_split_and_given_its_receipt_together_or_not_at_all() {
    let shop = Shop::with(json!({ "tax_recoverable": true }));
    let (line, key) = (shop.line("2027-02-10", -10_000), shop.upload("till.jpg", "Photo"));
    let split = |office: i64| {
        let splits = json!([{ "ledger_id": "6300", "amount_cents": office, "tax_rate": 20 }, { "ledger_id": "6500", "amount_cents": -4000 }]);
        json!({ "transaction_id": line, "s3_key": key, "splits": splits })
    };
    shop.refused("split_transaction_by_receipt", split(-5000)).is("VALIDATION_ERROR", "splits");
    assert!(shop.get("transaction", &line)["receipts"].is_null());
    assert_eq!(shop.ok("split_transaction_by_receipt", split(-6000))["receipts"][0]["filename"], "till.jpg");
    assert_eq!(
        shop.balances("2027-02-10"),
        json!({ "1000": -10_000, "1300": 1000, "6300": 5000, "6500": 4000 })
    );
}

#[test]
fn coverage_counts_spending_of_75_and_no_transfers() {
    for (currency, least) in [("USD", 7500), ("JPY", 75), ("KWD", 75_000)] {
        let shop = Shop::with(json!({ "currency": currency }));
        let coverage = || shop.ok("get_receipt_coverage", json!({}));
        assert_has(&coverage(), json!({ "required": 0, "coverage_percent": null, "threshold_cents": least }));
        shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
        let [bare, attached, exempt, repayment, in_transit, void] =
            [1, 2, 3, 4, 5, 6].map(|day| shop.line(&format!("2027-02-0{day}"), -least));
        let purchase = shop.line_on("2100", "2027-02-11", -2 * least, "Shop");
        [1 - least, least].into_iter().for_each(|amount| drop(shop.line("2027-02-10", amount)));
        shop.line("2026-12-31", -least);
        shop.entry("2027-02-10", "2100", "1000", least);
        shop.file(&repayment, "2100");
        shop.file(&in_transit, "1090");
        shop.file(&purchase, "6300");
        shop.ok("void_transaction", json!({ "transaction_id": void }));
        shop.ok(ATTACH, json!({ "transaction_id": attached, "filename": "a.txt", "content": "Paper" }));
        shop.refused("set_receipt_exempt", json!({ "transaction_id": exempt }))
            .is("MISSING_REQUIRED_FIELD", "reason");
        for line in [&exempt, &attached] {
            shop.ok("set_receipt_exempt", json!({ "transaction_id": line, "reason": "Payroll" }));
        }

        let found = coverage();
        assert_has(
            &found,
            json!({ "required": 4, "with_receipt": 1, "exempt": 1, "coverage_percent": 50.0, "missing_cents": 3 * least }),
        );
        assert_eq!(each(&found["missing"]["items"], "id"), json!([purchase, bare]));
        shop.ok("set_receipt_exempt", json!({ "transaction_id": exempt, "exempt": false }));
        let first = shop.ok("get_receipt_coverage", json!({ "limit": 2 }))["missing"].take();
        let rest =
            shop.ok("get_receipt_coverage", json!({ "cursor": first["next_cursor"] }))["missing"].take();
        assert_eq!((&first["total"], each(&rest["items"], "id")), (&json!(3), json!([bare])));
    }
}

#[test]
fn undoing_an_import_says_which_receipts_it_leaves_behind() {
    let shop = Shop::new();
    let content = "Date,Description,Amount\n2026-03-20,Tea,-1.50\n2026-03-21,Jam,-2.00";
    let started = shop.ok(super::imports::IMPORT, json!({ "ledger_id": "1000", "content": content }));
    shop.awaited(&started);
    let line = shop.ok("list_transactions", json!({}))["items"][0]["id"].take();
    shop.ok(ATTACH, json!({ "transaction_id": line, "filename": "till.txt", "content": "Paper" }));
    let undone = shop.ok("undo_import", json!({ "job_id": started["job_id"] }));
    let told = list(&undone["warnings"]).iter().filter(|it| text(it).contains("receipts"));
    assert_eq!(told.map(|it| text(it).contains(text(&line))).collect::<Vec<_>>(), [true]);
    assert_eq!(
        shop.download(&shop.get("transaction", &line)["receipt_links"][0]["download_url"]).text,
        "Paper"
    );
}
