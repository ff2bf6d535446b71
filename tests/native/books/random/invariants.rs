//! What holds after every call.

use std::collections::BTreeMap;

use super::chooser::plus;
use super::oracle::{self, BUCKETS, Sums, TAX_FIELDS, is_result, tax_name};
use super::stored::{FORMS, Stored};
use crate::books::shop::*;
use crate::support::*;

/// Any statement that changes the journal then fails its call.
pub const APPEND_ONLY: &str = "PRAGMA recursive_triggers = ON;
    CREATE TRIGGER a BEFORE UPDATE ON entries BEGIN SELECT raise(ABORT, 'an entry was changed'); END;
    CREATE TRIGGER b BEFORE DELETE ON entries BEGIN SELECT raise(ABORT, 'an entry was deleted'); END;
    CREATE TRIGGER c BEFORE UPDATE ON postings BEGIN SELECT raise(ABORT, 'a posting was changed'); END;
    CREATE TRIGGER d BEFORE DELETE ON postings BEGIN SELECT raise(ABORT, 'a posting was deleted'); END;";

/// Reports are checked for this range, and as of its end.
pub fn check(shop: &Shop, books: &Stored, start: &str, end: &str) {
    let verified = shop.ok("verify_books", json!({}));
    assert_eq!(verified["ok"], true, "{verified}");
    balances_equal_the_postings(shop, books);
    numbers_have_no_gaps(books);
    nothing_is_used_twice_on_any_day(books);
    FORMS.iter().flat_map(|form| books.all(form)).for_each(oracle::check_pricing);
    aging_equals_its_ledger(shop, books, end);
    the_balance_sheet_balances(shop, books, end);
    the_cash_flow_reconciles(shop, books, start, end);
    cash_profit_follows_the_payments(shop, books, start, end);
    tax_follows_its_basis(shop, books, start, end);
}

fn sum(books: &Stored, through: &str, counts: impl Fn(&Value, &Value) -> bool) -> i64 {
    books
        .postings(through)
        .filter(|(entry, ledger, _)| counts(entry, ledger))
        .map(|(.., amount)| amount)
        .sum()
}

fn balances_equal_the_postings(shop: &Shop, books: &Stored) {
    let (mut posted, mut kept) = (Sums::default(), Sums::default());
    for (entry, ledger, amount) in books.postings("9999") {
        let (day, id) = (text(&entry["date"]), text(&ledger["id"]));
        posted.add(format!("D{day} {id}"), amount);
        posted.add(format!("T {id}"), amount);
        posted.add(format!("M{} {id}", day.rsplit_once('-').unwrap().0), amount);
    }
    let rows = "SELECT json_group_array(json_array(period || ' ' || key, accrual)) FROM balances WHERE key IN (SELECT id FROM records)";
    list(&shop.world.db.json(rows)[0]).iter().for_each(|row| kept.add(text(&row[0]), cents(&row[1])));
    assert_eq!(kept.less(posted), Sums::default());
}

fn numbers_have_no_gaps(books: &Stored) {
    for (form, prefix) in [("invoice", "INV"), ("credit_memo", "CM")] {
        let own = books.all(form).iter().filter(|it| it["posted_on"].is_string() && it["opening"] == false);
        let mut numbers: Vec<_> = own.map(|it| text(&it["number"])).collect();
        numbers.sort();
        assert_eq!(numbers, (1..=numbers.len()).map(|n| format!("{prefix}-{n:04}")).collect::<Vec<_>>());
    }
}

fn nothing_is_used_twice_on_any_day(books: &Stored) {
    for document in books.posted() {
        for day in list(&document["settlements"]).iter().map(|it| text(&it["date"])) {
            assert!(
                oracle::settled(document, day, |_| true) <= cents(&document["total_cents"]),
                "{day} {document}"
            );
        }
    }
    let mut moves = BTreeMap::<_, i64>::new();
    for entry in books.entries.iter().filter(|it| it["source"] != "manual") {
        if let Some((allocation, sign, _)) = books.allocation_of(entry) {
            *moves.entry((text(&entry["source_id"]), text(&entry["date"]))).or_default() +=
                sign * cents(&allocation["amount_cents"]);
        }
    }
    for line in books.all("transaction").iter().filter(|it| !books.mixed.contains(text(&it["id"]))) {
        let (id, mut used) = (text(&line["id"]), 0);
        for ((_, day), amount) in moves.range((id, "")..=(id, "9999")) {
            used += amount;
            let is_void = line["voided_on"].as_str().is_some_and(|voided| voided <= *day);
            assert!(
                used.abs() <= if is_void { 0 } else { cents(&line["amount_cents"]).abs() },
                "{day} {line}"
            );
        }
    }
}

fn aging_equals_its_ledger(shop: &Shop, books: &Stored, day: &str) {
    for (tool, code, sign) in [("get_ar_snapshot", "1100", 1), ("get_aged_payables", "2000", -1)] {
        let (aging, mut buckets) = (shop.ok(tool, json!({ "as_of": day })), Sums::default());
        assert_eq!(
            aging["total_cents"],
            sign * sum(books, day, |_, ledger| ledger["code"] == code),
            "{aging}"
        );
        for contact in list(&aging["contacts"]) {
            let owed = sum(books, day, |entry, ledger| {
                ledger["code"] == code && entry["contact_id"] == contact["id"]
            });
            assert_eq!(contact["total_cents"], sign * owed, "{aging}");
        }
        BUCKETS.iter().for_each(|bucket| buckets.add(*bucket, cents(&aging[bucket])));
        assert_eq!(buckets, oracle::aging(books, day, sign > 0), "{aging}");
    }
}

fn the_balance_sheet_balances(shop: &Shop, books: &Stored, day: &str) {
    let month = cents(&books.business()["fiscal_year_start"]);
    let starts = (2020..2040).map(|year| format!("{year}-{month:02}-01"));
    let year_start = starts.take_while(|start| **start <= *day).last().unwrap();
    let [assets, liabilities] =
        ["asset", "liability"].map(|class| sum(books, day, |_, it| it["type"] == class));
    let profit = -sum(books, day, |entry, ledger| is_result(ledger) && *text(&entry["date"]) >= *year_start);
    assert_has(
        &shop.ok("get_balance_sheet", json!({ "as_of": day })),
        json!({
            "total_assets_cents": assets, "total_liabilities_cents": -liabilities, "total_equity_cents": assets + liabilities,
            "current_year_profit_cents": profit,
        }),
    );
}

fn the_cash_flow_reconciles(shop: &Shop, books: &Stored, start: &str, end: &str) {
    let is_cash =
        |it: &Value| it["account"]["kind"] == "bank" || matches!(text(&it["code"]), "1050" | "1060" | "1090");
    let is_opening = |entry: &Value| {
        list(&entry["line_entries"]).iter().any(|it| books.ledger(&it["ledger_id"])["code"] == "3900")
    };
    let opening = sum(books, end, |entry, ledger| {
        is_cash(ledger) && (text(&entry["date"]) < start || is_opening(entry))
    });
    let (closing, flow) =
        (sum(books, end, |_, ledger| is_cash(ledger)), shop.report("get_cash_flow", start, end, json!({})));
    assert_has(
        &flow,
        json!({ "opening_cash_cents": opening, "net_change_cents": closing - opening, "closing_cash_cents": closing }),
    );
    let classes = ["operating_cents", "investing_cents", "financing_cents"];
    assert_eq!(classes.iter().map(|class| cents(&flow[class])).sum::<i64>(), closing - opening, "{flow}");
}

fn cash_profit_follows_the_payments(shop: &Shop, books: &Stored, start: &str, end: &str) {
    let (report, mut sums) =
        (shop.report("get_pnl_report", start, end, json!({ "basis": "cash" })), Sums::default());
    for (section, sign) in [("revenue", -1), ("cost_of_sales", 1), ("expenses", 1)] {
        list(&report[section])
            .iter()
            .for_each(|row| sums.add(text(&row["code"]), sign * cents(&row["amount_cents"])));
    }
    sums.add("received", -cents(&report["unapplied_receipts_cents"]));
    sums.add("paid", cents(&report["unapplied_payments_cents"]));
    assert_eq!(
        sums,
        oracle::cash_profit(books, end).less(oracle::cash_profit(books, &plus(start, -1))),
        "{report}"
    );
}

fn tax_follows_its_basis(shop: &Shop, books: &Stored, start: &str, end: &str) {
    for basis in ["accrual", "cash"] {
        let (report, mut sums) =
            (shop.report("get_tax_report", start, end, json!({ "basis": basis })), Sums::default());
        for row in list(&report["rows"]) {
            TAX_FIELDS
                .as_flattened()
                .iter()
                .for_each(|field| sums.add(tax_name(&row["tax_rate"], field), cents(&row[field])));
        }
        assert_eq!(
            sums,
            oracle::tax(books, end, basis).less(oracle::tax(books, &plus(start, -1), basis)),
            "{report}"
        );
    }
}

/// All that was filed for the two months that end on a day.
pub fn filed_reports(shop: &Shop, end: &str) -> Vec<Value> {
    let days = ["get_trial_balance", "get_ar_snapshot", "get_aged_payables"]
        .map(|tool| shop.ok(tool, json!({ "as_of": end })));
    let (accrual, cash) = (json!({}), json!({ "basis": "cash" }));
    let ranges = [
        ("get_pnl_report", &accrual),
        ("get_pnl_report", &cash),
        ("get_tax_report", &accrual),
        ("get_tax_report", &cash),
        ("get_cash_flow", &accrual),
    ];
    days.into_iter()
        .chain(ranges.map(|(tool, more)| shop.report(tool, &plus(end, -60), end, more.clone())))
        .collect()
}
