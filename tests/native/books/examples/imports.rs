use crate::books::shop::*;
use crate::support::*;

pub fn furnish(shop: &Shop, ids: &mut Value, mark: &str) {
    ids["fed_account"] = shop.make("create_bank_account", json!({ "name": format!("{mark} feed") }));
    shop.line_on(text(&ids["fed_account"]), "2027-02-15", -1234, &format!("{mark} cheque"));
    let file = |day| {
        format!("Date,Description,Amount\n2027-02-{day},{mark} shop,-5.67\n2027-02-16,{mark} rent,-12.34\n")
    };
    let started = shop.ok(
        "trigger_bulk_transaction_upload",
        json!({ "ledger_id": ids["fed_account"], "content": file(20) }),
    );
    ids["import"] = shop.awaited(&started)["id"].take();
    ids["bank_file"] = text(&shop.upload(&format!("{mark}.csv"), file(21))).rsplit('/').next().into();
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    Some(match tool {
        "generate_upload_url" => json!({ "filename": "march.csv" }),
        "get_job_status" | "list_import_rows" | "undo_import" => json!({ "job_id": ids["import"] }),
        "trigger_bulk_transaction_upload" => {
            json!({ "ledger_id": ids["fed_account"], "s3_key": format!("{}/{}", text(&ids["business"]), text(&ids["bank_file"])) })
        }
        "resolve_import_rows" => {
            json!({ "job_id": ids["import"], "decisions": [{ "row": 3, "action": "add" }] })
        }
        "start_background_job" => json!({ "kind": "anomalies" }),
        _ => return None,
    })
}
