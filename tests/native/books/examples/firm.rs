use super::DAY_OF;
use crate::books::shop::*;
use crate::support::*;

pub fn furnish(shop: &Shop, ids: &mut Value, mark: &str) {
    shop.ok("save_firm", json!({ "name": format!("{mark} & Co"), "add_client_ids": [shop.id] }));
    let overdue = json!({ "amount_cents": 4321, "ledger_id": "6100", "due_date": "2027-02-20" });
    ids["overdue_bill"] = shop.bill_with(&ids["vendor"], DAY_OF, overdue);
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    Some(match tool {
        "save_firm" => json!({ "user": ids["colleague"], "role": "viewer" }),
        "get_firm_user_activity" => json!({ "limit": 5 }),
        "mark_attention_read" => {
            json!({ "item_ids": [format!("overdue_bill:{}", text(&ids["overdue_bill"]))] })
        }
        "set_plan_proposals" => json!({ "enabled": true }),
        _ => return None,
    })
}
