use crate::books::examples::DAY_OF;
use crate::books::shop::*;
use crate::support::*;

pub fn furnish(shop: &Shop, ids: &mut Value, mark: &str) {
    let account = shop.make("create_bank_account", json!({ "name": "Matching" }));
    let line = |amount, what: &str| shop.line_on(text(&account), DAY_OF, amount, &format!("{mark} {what}"));
    (ids["matched_line"], ids["receipted_line"]) = (line(9000, "transfer"), line(-8000, "hosting"));
    let found = shop.ok("trigger_payment_matching", json!({ "transaction_ids": [ids["matched_line"]] }));
    ids["suggestion"] = found["suggestions"][0]["id"].clone();
    ids["bank_rule"] =
        shop.make("save_bank_rule", json!({ "text": format!("{mark} fuel"), "ledger_id": "6500" }));
    let default = json!({ "counterparty": format!("{mark} trains"), "ledger_id": "6500" });
    ids["default"] = shop.make("create_counterparty_default", default);
    shop.ok("link_counterparty", json!({ "counterparty": "Courier", "contact_id": ids["vendor"] }));
    shop.ok("update_transaction", json!({ "transaction_id": ids["receipted_line"], "counterparty": "Host" }));
    shop.ok("attach_transaction_receipt", example("attach_transaction_receipt", ids).unwrap());
}

pub fn example(tool: &str, ids: &Value) -> Option<Value> {
    let (matched, receipted) = (&ids["matched_line"], &ids["receipted_line"]);
    let default = json!({ "counterparty": "Bakery", "ledger_id": ids["ledger"] });
    Some(match tool {
        "get_transaction_suggested_matches" => json!({ "transaction_id": matched }),
        "get_bulk_suggested_matches" | "trigger_payment_matching" => json!({ "transaction_ids": [matched] }),
        "accept_payment_suggestion" | "reject_payment_suggestion" => {
            json!({ "suggestion_id": ids["suggestion"] })
        }
        "match_transaction" => {
            json!({ "transaction_id": matched, "allocations": [{ "invoice_id": ids["invoice"], "amount_cents": 9000 }] })
        }
        "search_counterparty_registry" | "export_counterparty_audit" => json!({ "query": "hosting" }),
        "link_counterparty" => json!({ "counterparty": "Host", "contact_id": ids["vendor"] }),
        "unlink_counterparty" => json!({ "counterparty": "Courier" }),
        "bulk_update_counterparty" => json!({ "counterparty": "Host", "name": "Web host" }),
        "recategorize_by_counterparty" => json!({ "counterparty": "Host", "ledger_id": ids["ledger"] }),
        "create_counterparty_default" => default,
        "bulk_create_counterparty_defaults" => json!({ "items": [default] }),
        "update_counterparty_default" => json!({ "default_id": ids["default"], "ledger_id": ids["ledger"] }),
        "delete_counterparty_default" => json!({ "default_id": ids["default"] }),
        "save_bank_rule" => json!({ "rule_id": ids["bank_rule"], "ledger_id": ids["ledger"] }),
        "attach_transaction_receipt" => {
            json!({ "transaction_id": receipted, "filename": "r.pdf", "content_base64": "JVBERg==" })
        }
        "remove_transaction_receipt" => json!({ "transaction_id": receipted }),
        "split_transaction_by_receipt" => {
            json!({ "transaction_id": receipted, "splits": [{ "ledger_id": ids["ledger"], "amount_cents": -8000 }] })
        }
        "set_receipt_exempt" => json!({ "transaction_id": receipted, "reason": "Lost" }),
        _ => return None,
    })
}
