//! One call of each of the books' tools, for the tests that walk the whole catalogue.

mod exports;
mod firm;
mod imports;
mod matching;
mod reconciliation;
mod uploads;

use daybook::calls::catalogue;
use daybook::kernel::tool::{Handler, Tool};

use super::shop::*;
use crate::support::*;

type Area = (fn(&Shop, &mut Value, &str), fn(&str, &Value) -> Option<Value>);

/// Each adds the records that its examples name.
const AREAS: &[Area] = &[
    (imports::furnish, imports::example),
    (uploads::furnish, uploads::example),
    (exports::furnish, exports::example),
    (matching::furnish, matching::example),
    (reconciliation::furnish, reconciliation::example),
    (firm::furnish, firm::example),
];

/// Every one but the gateways, which only stand for the others.
pub fn served() -> impl Iterator<Item = &'static Tool> {
    catalogue::tools()
        .filter(|tool| tool.about.is_of_books() && !matches!(tool.handler, Handler::Gateway { .. }))
}

/// Books in which each example succeeds, and each that is a change changes something.
pub struct Furnished {
    pub shop: Shop,
    /// The ids of their records, by the names that the examples use.
    pub ids: Value,
}

pub const DAY_OF: &str = "2027-02-10";

impl Furnished {
    pub fn new() -> Self {
        Self::of(World::new().keeper(json!({})), "Secret")
    }

    /// Every name in them holds the `mark`.
    pub fn of(client: Client, mark: &str) -> Self {
        let shop = Shop::of(client, json!({ "name": format!("{mark} Studio") }));
        let (customer, vendor) =
            (shop.customer(&format!("{mark} customer")), shop.vendor(&format!("{mark} vendor")));
        let line = |amount| shop.line_on("1000", DAY_OF, amount, &format!("{mark} line"));
        let mut ids = json!({
            "business": shop.id, "customer": customer, "vendor": vendor,
            "ledger": shop.make("create_ledger", json!({ "code": "6600", "name": format!("{mark} costs"), "type": "expense" })),
            "account": shop.make("create_bank_account", json!({ "name": format!("{mark} savings") })),
            "entry": shop.entry("2027-01-05", "6800", "1590", 500),
            "deposit": line(3000), "withdrawal": line(-3000),
            "invoice": shop.invoice(&customer, DAY_OF, 9000), "bill": shop.bill(&vendor, DAY_OF, 9000, "6100"),
        });
        let draft = |noun: &str, party: &str| {
            let contact = format!("{party}_id");
            let arguments = json!({ contact: if party == "vendor" { &vendor } else { &customer }, "amount_cents": 2000, "ledger_id": "6300", "issue_date": DAY_OF });
            shop.make(&format!("create_{noun}"), arguments)
        };
        for (noun, party) in [
            ("invoice", "customer"),
            ("bill", "vendor"),
            ("credit_memo", "customer"),
            ("vendor_credit", "vendor"),
        ] {
            ids[format!("draft_{noun}")] = draft(noun, party);
        }
        ids["approved_bill"] = shop.make("approve_bill", json!({ "bill_id": draft("bill", "vendor") }));
        let settled = [
            ("invoice", shop.invoice(&customer, DAY_OF, 7000)),
            ("bill", shop.bill(&vendor, DAY_OF, 7000, "6100")),
        ];
        for ((noun, party), (debt, debt_id)) in
            [("credit_memo", "customer"), ("vendor_credit", "vendor")].into_iter().zip(&settled)
        {
            let (own, debt) = (format!("{noun}_id"), format!("{debt}_id"));
            let issue = || shop.make(&format!("issue_{noun}"), json!({ &own: draft(noun, party) }));
            ids[noun] = issue();
            ids[format!("applied_{noun}")] =
                shop.make(&format!("apply_{noun}"), json!({ &own: issue(), debt: debt_id }));
        }
        ids["payment"] = shop
            .ok("mark_invoice_paid", json!({ "invoice_id": settled[0].1, "paid_on": DAY_OF }))["payment_id"]
            .take();
        shop.ok("close_period", json!({ "period_end": "2026-12-31" }));
        ids["colleague"] =
            shop.world.admin("add-user", json!({ "name": format!("{mark} colleague") })).unwrap().into();
        AREAS.iter().for_each(|(furnish, _)| furnish(&shop, &mut ids, mark));
        let standing = r#"UPDATE users SET standing_approvals = '["update_customer"]', stamp = random()"#;
        shop.world.db.connection.execute(standing, []).unwrap();
        Self { shop, ids }
    }

    pub fn example(&self, tool: &str) -> Value {
        example(tool, &self.ids)
    }

    pub fn example_with(&self, tool: &str, more: Value) -> Value {
        with(&self.example(tool), more)
    }
}

pub fn example(tool: &str, ids: &Value) -> Value {
    if let Some(arguments) = AREAS.iter().find_map(|(_, example)| example(tool, ids)) {
        return arguments;
    }
    let on = |argument: &str, record: &str| json!({ format!("{argument}_id"): ids[record] });
    let own = |record: &str| on(record, record);
    let both = |first: Value, second: Value| with(&first, second);
    let new = |party: &str| {
        both(
            own(party),
            json!({ "line_items": [{ "description": "Work", "unit_price_cents": 100, "ledger_id": ids["ledger"] }] }),
        )
    };
    let noted = |record: Value| both(record, json!({ "notes": "A note" }));
    let (verb, noun) = tool.split_once('_').unwrap_or_default();
    match (tool, verb, noun) {
        ("search_tools" | "search_entities", ..) => json!({ "query": "customer" }),
        ("find_business", ..) => json!({ "name": "studio" }),
        ("revoke_auto_approval", ..) => json!({ "tool": "update_customer" }),
        (
            "create_business"
            | "update_business"
            | "create_bank_account"
            | "create_customer"
            | "create_vendor",
            ..,
        ) => json!({ "name": "New" }),
        ("set_business_member", ..) => json!({ "user": ids["colleague"], "role": "viewer" }),
        ("create_ledger", ..) => {
            json!({ "code": "6610", "name": "New", "type": "expense", "parent_id": ids["ledger"] })
        }
        ("get_ledger" | "get_general_ledger" | "list_journal_entries", ..) => own("ledger"),
        ("update_ledger" | "update_customer" | "update_vendor", _, noun) => {
            both(own(noun), json!({ "name": "New" }))
        }
        ("get_journal_entry" | "reverse_journal_entry", ..) => on("journal_entry", "entry"),
        ("create_journal_entry", ..) => entry(DAY_OF, ids["ledger"].as_str().unwrap(), "2300", 100),
        ("set_opening_balances", ..) => {
            json!({ "date": "2027-01-01", "rows": [posting(ids["account"].as_str().unwrap(), 100), posting("3000", -100)] })
        }
        ("close_period", ..) => json!({ "period_end": "2027-01-31" }),
        ("reopen_period", ..) => json!({ "period_end": "2026-12-31", "reason": "A late bill" }),
        ("list_transactions" | "get_bank_balances", ..) => on("ledger", "account"),
        ("create_transactions", ..) => both(
            on("ledger", "account"),
            json!({ "items": [{ "date": DAY_OF, "amount_cents": 5, "description": "New" }] }),
        ),
        ("get_transaction" | "void_transaction", ..) => on("transaction", "deposit"),
        ("update_transaction", ..) => noted(on("transaction", "deposit")),
        ("categorize_transaction", ..) => both(on("transaction", "withdrawal"), own("ledger")),
        ("mark_reviewed" | "mark_transactions_reconciled", ..) => {
            json!({ "transaction_ids": [ids["deposit"]] })
        }
        ("get_customer_balance" | "get_customer_statement" | "list_invoices" | "list_credit_memos", ..) => {
            own("customer")
        }
        ("get_vendor_balance" | "list_bills" | "list_vendor_credits", ..) => own("vendor"),
        ("list_invoice_payments" | "write_off_invoice" | "mark_invoice_paid", ..) => own("invoice"),
        ("list_bill_payments" | "cancel_bill" | "mark_bill_paid", ..) => own("bill"),
        ("create_invoice" | "create_credit_memo", ..) => new("customer"),
        ("create_bill" | "create_vendor_credit", ..) => new("vendor"),
        ("update_invoice" | "update_bill", _, noun) => noted(own(noun)),
        ("mark_bill_received", ..) => on("bill", "approved_bill"),
        ("link_invoice_payment", ..) => both(own("invoice"), on("transaction", "deposit")),
        ("link_bill_payment", ..) => both(own("bill"), on("transaction", "withdrawal")),
        ("unlink_payment", ..) => own("payment"),
        ("refund_credit", ..) => both(on("credit", "credit_memo"), on("transaction", "withdrawal")),
        ("apply_credit_memo", _, noun) => both(own(noun), own("invoice")),
        ("apply_vendor_credit", _, noun) => both(own(noun), own("bill")),
        ("bulk_mark_invoices_paid", ..) => json!({ "items": [example("mark_invoice_paid", ids)] }),
        (_, "bulk", single) => json!({ "items": [example(single.trim_end_matches('s'), ids)] }),
        (_, "unapply", noun) => on(noun, &format!("applied_{noun}")),
        (_, "delete" | "finalize" | "approve" | "issue", noun) => on(noun, &format!("draft_{noun}")),
        (_, "get" | "void", noun) if ids.get(noun).is_some() => own(noun),
        ("compare_periods", ..) => json!({ "start_date": "2027-02-01", "end_date": "2027-02-28" }),
        ("get_entity_audit_trail", ..) => on("entity", "invoice"),
        _ => json!({}),
    }
}
