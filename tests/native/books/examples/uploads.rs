use crate::books::shop::*;
use crate::support::*;

pub fn furnish(shop: &Shop, ids: &mut Value, _mark: &str) {
    let started = shop.ok("trigger_bulk_invoice_upload", json!({ "content": "customer,amount\nBirch,4\n" }));
    ids["invoice_upload"] = shop.awaited(&started)["id"].take();
    shop.customer("Birch");
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    let content = match tool {
        "trigger_bulk_je_upload" => "reference,date,ledger_id,amount\nA,2027-02-10,6800,5\nA,,1590,-5\n",
        "trigger_bulk_invoice_upload" => "customer,amount\nBirch,5\n",
        "trigger_bulk_invoice_edit" => "number,notes\nINV-0001,Thank you\n",
        "bulk_create_customers" => "name\nCedar\n",
        "bulk_create_vendors" => return Some(json!({ "items": [{ "name": "Birch" }] })),
        "bulk_retry_failed_invoices" => return Some(json!({ "job_id": ids["invoice_upload"] })),
        _ => return None,
    };
    Some(json!({ "content": content }))
}
