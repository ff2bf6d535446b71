use crate::books::shop::*;
use crate::support::*;

pub fn furnish(shop: &Shop, ids: &mut Value, mark: &str) {
    ids["report"] =
        shop.job("generate_report", json!({ "report_type": "tax", "format": "csv" }))["report_id"].take();
    shop.reopen("2026-12-31");
    let close = json!({ "period_end": "2026-12-31", "force": true, "reason": mark });
    ids["package"] = shop.job("trigger_month_end_close", close)["package_id"].take();
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    Some(match tool {
        "generate_report" => json!({ "report_type": "customer_statement", "customer_id": ids["customer"] }),
        "get_report" => json!({ "report_id": ids["report"] }),
        "get_month_end_package" => json!({ "package_id": ids["package"] }),
        "trigger_month_end_close" => json!({ "period_end": "2027-01-31", "force": true, "reason": "Filed" }),
        _ => return None,
    })
}
