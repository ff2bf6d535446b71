use crate::books::shop::*;
use crate::support::*;

pub fn furnish(shop: &Shop, ids: &mut Value, mark: &str) {
    let account = shop.make("create_bank_account", json!({ "name": format!("{mark} petty cash") }));
    let twin = json!({ "date": "2027-03-02", "amount_cents": -411, "description": format!("{mark} kiosk") });
    shop.ok("create_transactions", json!({ "ledger_id": account, "items": [twin, twin] }));
    let day = json!({ "start_date": "2027-03-02", "end_date": "2027-03-02" });
    let anomaly = shop.ok("list_anomalies", day)["items"][0]["id"].take();
    ids["anomaly"] = shop.make("dismiss_anomaly", json!({ "anomaly_id": anomaly, "reason": "Two visits" }));
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    Some(match tool {
        "dismiss_anomaly" => json!({ "anomaly_id": ids["anomaly"], "reason": "Two people" }),
        _ => return None,
    })
}
