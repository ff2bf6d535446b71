use crate::books::shop::*;
use crate::support::*;

/// One account is reconciled and another is under way, with a pair proposed and a row left over.
pub fn furnish(shop: &Shop, ids: &mut Value, mark: &str) {
    let account = |name: &str| shop.make("create_bank_account", json!({ "name": format!("{mark} {name}") }));
    let (day, kiosk) = ("2027-03-02", format!("{mark} kiosk"));
    let start = |account: &Value, more: Value| {
        shop.make(
            "start_reconciliation",
            with(&json!({ "ledger_id": account, "end_date": day, "closing_balance_cents": 0 }), more),
        )
    };
    ids["idle_account"] = account("reserve");
    ids["completed_reconciliation"] = start(&ids["idle_account"], json!({}));
    shop.ok("complete_reconciliation", json!({ "reconciliation_id": ids["completed_reconciliation"] }));

    let (petty, twin) =
        (account("petty cash"), json!({ "date": day, "amount_cents": -411, "description": kiosk }));
    let mut twins = shop.ok("create_transactions", json!({ "ledger_id": petty, "items": [twin, twin] }));
    ids["stated_line"] = twins["items"][0]["id"].take();
    let content = format!("Date,Description,Amount\n{day},{kiosk},-4.11\n{day},{mark} interest,4.11\n");
    ids["reconciliation"] = start(&petty, json!({ "content": content }));

    let anomaly =
        shop.ok("list_anomalies", json!({ "start_date": day, "end_date": day }))["items"][0]["id"].take();
    ids["anomaly"] = shop.make("dismiss_anomaly", json!({ "anomaly_id": anomaly, "reason": "Two visits" }));
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    let pair = || json!({ "statement_row_id": format!("{}:1", text(&ids["reconciliation"])), "transaction_ids": [ids["stated_line"]] });
    Some(match tool {
        "dismiss_anomaly" => json!({ "anomaly_id": ids["anomaly"], "reason": "Two people" }),
        "start_reconciliation" => json!({
            "ledger_id": ids["idle_account"], "end_date": "2027-03-09", "closing_balance_cents": 100,
            "content": "Date,Description,Amount\n2027-03-08,Interest,1.00\n",
        }),
        "reopen_reconciliation" => json!({ "reconciliation_id": ids["completed_reconciliation"] }),
        "list_reconciliations" => json!({ "ledger_id": ids["idle_account"] }),
        "approve_match" | "reject_match" => pair(),
        "bulk_reject_matches" => json!({ "items": [pair()] }),
        "complete_reconciliation"
        | "get_reconciliation"
        | "get_match_review"
        | "get_unmatched"
        | "download_reconciliation_pdf"
        | "bulk_approve_matches" => json!({ "reconciliation_id": ids["reconciliation"] }),
        _ => return None,
    })
}
