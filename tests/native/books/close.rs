//! The close checklist, the month-end job and its package.

use super::readers::*;
use super::shop::*;
use super::worked_month::worked_month;
use crate::support::*;

const MARCH: &str = "2026-03-31";
const TRIGGER: &str = "trigger_month_end_close";

fn forced(end: &str) -> Value {
    json!({ "period_end": end, "force": true, "reason": "The auditor agrees" })
}

/// The score, and how many things fail each check that fails.
fn standing(shop: &Shop, end: &str) -> (i64, Value) {
    let checklist = shop.ok("get_close_checklist", json!({ "period_end": end }));
    let failing = list(&checklist["items"]).iter().filter(|item| item["passed"] == false);
    (cents(&checklist["score"]), failing.map(|item| (text(&item["name"]), item["count"].clone())).collect())
}

fn closed_through(shop: &Shop) -> Value {
    shop.ok("list_accounting_periods", json!({}))["closed_through"].take()
}

fn break_the_books(shop: &Shop) {
    shop.world.db.connection.execute("UPDATE balances SET accrual = accrual + 1", []).unwrap();
}

#[test]
fn the_worked_month_scores_what_it_passes_and_is_blocked_by_the_rest() {
    let (shop, march) = (worked_month(), json!({ "period_end": MARCH }));
    let failing = json!({ "nothing_uncategorized": 1, "receipts_attached": 2, "accounts_reconciled": 3, "no_high_anomalies": 1 });
    assert_eq!(standing(&shop, MARCH), (40, failing));
    assert_has(
        &shop.ok("get_close_score", march.clone()),
        json!({ "score": 40, "ready": false, "blocker_count": 2 }),
    );
    let problems = ["Uncategorized transactions: 1", "Unreconciled accounts: 3 (Checking, Savings, Card)"];
    assert_eq!(each(&shop.ok("list_close_blockers", march.clone())["items"], "problem"), json!(problems));
    shop.refused(TRIGGER, march.clone()).is("INVALID_STATE", &problems.join(". "));
    shop.refused(TRIGGER, with(&march, json!({ "force": true }))).is("MISSING_REQUIRED_FIELD", "reason");
    shop.refused(TRIGGER, forced("2027-03-31")).is("INVALID_STATE", "not over");
    shop.refused("get_close_score", json!({ "period_end": "2026-03-30" })).is("VALIDATION_ERROR", "last day");
    assert_eq!(shop.ok("list_jobs", json!({}))["total"], 0);
    assert_eq!(shop.ok("get_close_score", json!({}))["period_end"], "2027-02-28");
}

#[test]
fn a_held_row_blocks_its_month_and_later_ones_until_it_is_decided() {
    let shop = Shop::new();
    shop.close("2026-02-28");
    let file = json!({ "ledger_id": "1000", "content": "Date,Description,Amount\n2026-02-20,Tea,-1.50" });
    let started = shop.ok(super::imports::IMPORT, file);
    shop.awaited(&started);
    assert_eq!(standing(&shop, "2026-01-31"), (100, json!({})));
    shop.refused(TRIGGER, json!({ "period_end": MARCH })).is("INVALID_STATE", "Held import rows: 1.");
    shop.ok(
        "resolve_import_rows",
        json!({ "job_id": started["job_id"], "decisions": [{ "row": 2, "action": "drop" }] }),
    );
    assert_eq!(shop.job(TRIGGER, json!({ "period_end": MARCH }))["score"], 100);
}

#[test]
fn a_checklist_covers_every_open_month_up_to_its_own() {
    let shop = Shop::new();
    let customer = shop.customer("Acme");
    for day in ["2026-01-31", "2026-02-01", "2026-03-31", "2026-04-01"] {
        shop.make("create_invoice", json!({ "customer_id": customer, "issue_date": day, "amount_cents": 5 }));
        shop.line_on("1000", day, -7500, day);
    }
    let each_fails = |count: i64| json!({ "nothing_uncategorized": count, "no_drafts": count, "receipts_attached": count, "accounts_reconciled": 1 });
    assert_eq!(standing(&shop, MARCH), (40, each_fails(3)));
    shop.close("2026-01-31");
    assert_eq!(standing(&shop, MARCH), (40, each_fails(2)));
    assert_has(
        &shop.ok("get_close_checklist", json!({ "period_end": MARCH })),
        json!({ "period_start": "2026-02-01", "closed": false }),
    );
    shop.close(MARCH);
    assert_eq!(standing(&shop, "2026-02-28"), (40, each_fails(1)));
}

#[test]
fn a_clearing_ledger_fails_only_for_what_is_old_and_has_not_cleared() {
    let stale = |shop: &Shop| {
        let checklist = shop.ok("get_close_checklist", json!({ "period_end": MARCH }));
        let item = list(&checklist["items"]).iter().find(|item| item["name"] == "clearing_accounts_current");
        item.unwrap()["problem"].as_str().map_or(String::new(), |problem| between(problem, "(", ")"))
    };
    let shop = Shop::new();
    let paid = |day: &str, amount: i64| {
        let invoice = shop.invoice(&shop.customer(day), day, amount);
        shop.mark_paid(&invoice, day, amount);
        invoice
    };
    let recent = paid("2026-03-17", 9000);
    assert_eq!(stale(&shop), "");
    let old = paid("2026-03-16", 5000);
    shop.link(&shop.line("2026-03-20", 9000), &recent, json!({}));
    assert_eq!(stale(&shop), "Undeposited Funds");
    shop.link(&shop.line("2026-04-05", 5000), &old, json!({}));
    assert_eq!(stale(&shop), "");

    // A later transfer that is whole does not hide one that is not.
    for (day, amount) in [("2026-03-02", -1000), ("2026-03-25", -4000), ("2026-03-26", 4000)] {
        shop.file(&shop.line(day, amount), "1090");
    }
    shop.entry("2026-01-05", "6300", "1060", 700);
    assert_eq!(stale(&shop), "Uncleared Payments, Transfers in Transit");
    shop.file(&shop.line("2026-03-27", 1000), "1090");
    shop.entry("2026-03-30", "1060", "6300", 700);
    assert_eq!(stale(&shop), "");
}

#[test]
fn a_close_locks_the_month_and_packs_its_figures() {
    let shop = worked_month();
    let result = shop.job(TRIGGER, forced(MARCH));
    assert_eq!(closed_through(&shop), MARCH);
    shop.refused("create_journal_entry", entry(MARCH, "6800", "1590", 1)).is("PERIOD_CLOSED", MARCH);
    shop.refused(TRIGGER, forced(MARCH)).is("INVALID_STATE", "closed already");
    let package = shop.ok("get_month_end_package", json!({ "package_id": result["package_id"] }));
    assert_has(
        &package,
        json!({ "status": "current", "forced": true, "score": 40, "net_profit_cents": 99_934, "total_assets_cents": 1_190_171, "warning": null }),
    );
    let [pdf, xlsx] = [0, 1].map(|index| shop.download(&package["files"][index]["download_url"]).bytes);
    let lines = pdf_pages(&pdf).concat();
    for line in [
        "Net profit 999.34",
        "Total 13,785.70 13,785.70",
        "Cash at the end 7,346.01",
        "Forced past its blockers: The auditor agrees",
    ] {
        assert!(lines.iter().any(|it| it == line), "no {line:?} in {lines:#?}");
    }
    let book = workbook(&xlsx);
    assert_eq!(book.as_object().unwrap().len(), 9);
    assert_eq!(
        book["Profit and loss, year to date"][2][0],
        "1 Jan 2026 to 31 Mar 2026, on the accrual basis · USD"
    );
    assert_eq!(list(&book["Balance sheet"]).last().unwrap()[2][1], "11901.71");
    let trail = shop.ok("get_entity_audit_trail", json!({ "entity_id": shop.id, "limit": 1 }));
    assert_has(
        &trail["items"][0],
        json!({ "tool": TRIGGER, "overrode_check": true, "reason": "The auditor agrees" }),
    );
}

#[test]
fn the_checks_and_the_figures_are_those_of_the_commit_that_locks() {
    let shop = Shop::new();
    shop.entry("2026-03-05", "6300", "2300", 100);
    assert_eq!(standing(&shop, MARCH), (100, json!({})));
    let started = shop.ok(TRIGGER, json!({ "period_end": MARCH }));
    let line = shop.line("2026-03-06", -50);
    assert!(text(&shop.awaited(&started)["error"]["error"]).contains("Uncategorized transactions: 1"));
    assert_eq!((closed_through(&shop), shop.world.db.count("records WHERE kind = 'file'")), (Value::Null, 0));

    shop.ok("void_transaction", json!({ "transaction_id": line }));
    let both = [(); 2].map(|()| shop.ok(TRIGGER, json!({ "period_end": MARCH })));
    shop.entry("2026-03-07", "6300", "2300", 23);
    assert_eq!(both.map(|started| shop.awaited(&started)["status"].take()), ["completed", "failed"]);
    let packages = shop.ok("list_month_end_packages", json!({}));
    assert_eq!(packages["total"], 1);
    assert_has(&packages["items"][0], json!({ "net_profit_cents": -123, "forced": false, "score": 100 }));
}

#[test]
fn nothing_forces_a_close_past_books_that_fail_their_checks() {
    let shop = Shop::new();
    shop.entry("2026-03-05", "6300", "2300", 100);
    let started = shop.ok(TRIGGER, forced(MARCH));
    break_the_books(&shop);
    assert_eq!(shop.awaited(&started)["error"]["error"], "The books do not pass their checks.");
    shop.refused(TRIGGER, forced(MARCH)).is("INVALID_STATE", "do not pass");
    assert_eq!(
        (standing(&shop, MARCH), closed_through(&shop)),
        ((90, json!({ "books_verified": 1 })), Value::Null)
    );
}

#[test]
fn a_close_whose_commit_is_lost_or_late_ends_with_one_whole_package() {
    for fault in [Fault::Dropped, Fault::ReplyLost, Fault::Delayed] {
        let shop = Shop::new();
        *shop.world.bucket.borrow_mut() = Some(Default::default());
        shop.entry("2026-03-05", "6300", "2300", 100);
        let started = shop.ok(TRIGGER, json!({ "period_end": MARCH }));
        shop.world.db.faults.borrow_mut().push_back(fault);
        shop.world.pass(MINUTE);
        assert!(shop.world.db.faults.borrow().is_empty());
        assert_eq!(shop.awaited(&started)["status"], "completed");
        assert_eq!(shop.ok("list_month_end_packages", json!({}))["total"], 1);
        let package = shop.ok("get_month_end_package", json!({ "period_end": MARCH }));
        assert!(shop.download(&package["files"][0]["download_url"]).bytes.starts_with(b"%PDF"));
    }
}

#[test]
fn reopening_supersedes_the_packages_from_that_month_on_for_good() {
    let shop = Shop::new();
    for end in ["2026-01-31", "2026-02-28", MARCH] {
        shop.job(TRIGGER, json!({ "period_end": end }));
    }
    let statuses = || each(&shop.ok("list_month_end_packages", json!({}))["items"], "status");
    shop.reopen("2026-02-28");
    shop.entry("2026-02-05", "6300", "2300", 100);
    shop.close("2026-02-28");
    assert_eq!(statuses(), json!(["superseded", "superseded", "current"]));
    let latest = || shop.ok("get_month_end_package", json!({ "period_end": MARCH }));
    let old = latest();
    assert!(text(&old["warning"]).contains("reopened"));
    assert!(
        shop.download(&old["files"][0]["download_url"])
            .header("content-disposition")
            .contains("superseded-month-end-2026-03.pdf")
    );
    shop.job(TRIGGER, json!({ "period_end": MARCH }));
    assert_has(&latest(), json!({ "status": "current", "total_liabilities_cents": 100 }));
    shop.refused("get_month_end_package", json!({ "period_end": "2026-04-30" }))
        .is("NOT_FOUND", "2026-04-30");
}

#[test]
fn a_policy_on_close_period_binds_the_month_end_close() {
    let shop = Shop::new();
    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    shop.rule(&agent, "close_period", "deny");
    agent.refused(TRIGGER, json!({ "period_end": MARCH })).is("PERMISSION_DENIED", "policy");
}

#[test]
fn an_import_that_is_still_running_blocks_the_months_of_its_rows() {
    let (shop, march) = (Shop::new(), json!({ "period_end": MARCH }));
    shop.ok("save_bank_rule", json!({ "direction": "out", "ledger_id": "6300" }));
    let content = "Date,Description,Amount\n2026-03-31,Tea,-1.50\n2026-04-01,Jam,-2.00";
    let started = shop.ok(super::imports::IMPORT, json!({ "ledger_id": "1000", "content": content }));
    assert_eq!(standing(&shop, "2026-02-28"), (100, json!({})));
    assert_eq!(standing(&shop, MARCH), (90, json!({ "no_held_import_rows": 1 })));
    for tool in [TRIGGER, "close_period"] {
        shop.refused(tool, march.clone()).is("INVALID_STATE", "still running");
    }
    assert_eq!(shop.awaited(&started)["result"]["imported"], 2);
    shop.ok("close_period", march);
}
