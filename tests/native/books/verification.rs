//! `verify_books` notices each way that the stored rows can disagree.

use super::shop::*;
use super::worked_month::worked_month;
use crate::support::*;

const ENTRIES: &str = "entries_balance";
const REVERSALS: &str = "reversals_mirror_their_entries";
const CONTROLS: &str = "receivables_and_payables_match_documents";
const BANKS: &str = "bank_ledgers_match_lines";
const ALLOCATIONS: &str = "allocations_add_up";
const BALANCES: &str = "balances_match_postings";

#[test]
fn each_corruption_fails_its_check_and_stops_a_close() {
    let shop = worked_month();
    let ledger = |code: &str| format!("(SELECT id FROM records WHERE kind = 'ledger' AND key = '{code}')");
    let manual = "(SELECT id FROM entries WHERE source = 'manual')";
    let reversal = "reverses IS NOT NULL AND source = 'invoice'";
    let corruptions: &[(String, &[&str])] = &[
        (
            format!("UPDATE postings SET amount = amount + 1 WHERE ledger_id = {}", ledger("6800")),
            &[ENTRIES, BALANCES],
        ),
        (format!("UPDATE postings SET amount = 0 WHERE entry_id = {manual}"), &[ENTRIES, BALANCES]),
        (format!("DELETE FROM postings WHERE entry_id = {manual}"), &[ENTRIES, BALANCES]),
        (format!("DELETE FROM entries WHERE id = {manual}"), &[ENTRIES]),
        (
            format!(
                "UPDATE entries SET doc = json_set(doc, '$.line_entries[0].amount_cents', 1) WHERE {reversal}"
            ),
            &[REVERSALS],
        ),
        (format!("UPDATE entries SET date = '2026-03-01' WHERE {reversal}"), &[REVERSALS]),
        (format!("UPDATE entries SET reverses = 'gone' WHERE {reversal}"), &[REVERSALS]),
        ("DELETE FROM records WHERE key = 'inv-0001'".into(), &[CONTROLS]),
        (
            "UPDATE records SET moves = json_set(moves, '$[0][0]', '2025-12-14') WHERE key = 'inv-0001'"
                .into(),
            &[CONTROLS],
        ),
        ("DELETE FROM records WHERE kind = 'vendor_credit'".into(), &[ALLOCATIONS]),
        ("DELETE FROM records WHERE kind = 'bill_payment'".into(), &[ALLOCATIONS]),
        ("DELETE FROM records WHERE kind = 'bill'".into(), &[CONTROLS, ALLOCATIONS]),
        ("DELETE FROM records WHERE kind = 'transaction' AND amount = -1999".into(), &[BANKS]),
        (
            "UPDATE records SET doc = json_set(doc, '$.account.opening_balance_cents', 1) WHERE key = '2100'"
                .into(),
            &[BANKS],
        ),
        (
            "UPDATE records SET doc = json_remove(doc, '$.allocations[0]') WHERE kind = 'transaction'".into(),
            &[ALLOCATIONS],
        ),
        ("UPDATE records SET amount = amount - 1 WHERE key = 'inv-0001'".into(), &[ALLOCATIONS]),
        (
            "UPDATE records SET doc = json_set(doc, '$.total_cents', 1) WHERE key = 'inv-0001'".into(),
            &[ALLOCATIONS],
        ),
        (
            format!("UPDATE balances SET accrual = 1 WHERE period = 'M2026-03' AND key = {}", ledger("6100")),
            &[BALANCES],
        ),
        ("DELETE FROM balances WHERE period = 'D2026-03-31'".into(), &[BALANCES]),
    ];
    let close = json!({ "period_end": "2026-03-31", "force": true, "reason": "In a hurry" });
    for (corruption, expected) in corruptions {
        shop.world.db.connection.execute_batch(&format!("SAVEPOINT sound; {corruption}")).unwrap();
        let verified = shop.ok("verify_books", json!({}));
        let failed = list(&verified["checks"])
            .iter()
            .filter(|it| it["passed"] == false && it["problems"][0].is_string());
        assert_eq!(failed.map(|it| text(&it["name"])).collect::<Vec<_>>(), *expected, "{corruption}");
        assert_eq!(verified["ok"], false);
        shop.refused("close_period", close.clone()).is("INVALID_STATE", "do not pass");
        shop.world.db.connection.execute_batch("ROLLBACK TO sound; RELEASE sound").unwrap();
    }
    shop.ok("close_period", close);
}
