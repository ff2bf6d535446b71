//! Records as CSV.

use super::readers::csv_rows;
use super::shop::*;
use super::worked_month::worked_month;
use crate::support::*;

fn exported(shop: &Shop, tool: &str, arguments: Value) -> Vec<Vec<String>> {
    let export = shop.ok(tool, arguments);
    let reply = shop.download(&export["download_url"]);
    assert_eq!(reply.header("content-type"), "text/csv; charset=utf-8");
    let content = reply.text.strip_prefix('\u{feff}').unwrap();
    assert!(export["content"].as_str().is_none_or(|inline| inline == content));
    csv_rows(content.as_bytes())
}

#[test]
fn each_dataset_has_every_record_with_its_figures() {
    let shop = worked_month();
    for (dataset, count, start) in [
        ("transactions", 13, "2026-03-01|1000 Checking|A line|-3600.00|categorized|1500 Equipment|0.00"),
        ("invoices", 5, "INV-0002|Acme|2026-03-02|2026-03-17|paid|1583.33|130.62|1713.95|0.00"),
        ("bills", 2, "|Folio Supplies|2026-03-20|2026-04-19|partially_paid|300.00|0.00|300.00|250.00"),
        ("credit_memos", 2, "CM-0001|Acme|2026-03-16||applied|100.00|8.25|108.25|0.00"),
        ("vendor_credits", 1, "|Folio Supplies|2026-03-21||applied|50.00"),
        ("invoice_payments", 4, "2026-03-09|Birch|INV-0003|800.00|24.00|cleared"),
        ("bill_payments", 1, "2026-03-06|Elm Properties||1200.00|0.00|cleared"),
        (
            "ledgers",
            cents(&shop.ok("list_ledgers", json!({}))["total"]),
            "1500|Equipment|asset||investing|true",
        ),
        ("customers", 4, "Acme||||30|true"),
        ("vendors", 2, "Elm Properties||||30|true"),
    ] {
        let rows = exported(&shop, "export_dataset", json!({ "dataset": dataset }));
        assert_eq!(rows.len() as i64, 1 + count, "{dataset}");
        assert!(rows.iter().any(|row| row.join("|").starts_with(start)), "{rows:?}");
    }
    let postings = exported(&shop, "export_dataset", json!({ "end_date": "2026-03-31" }));
    let minor = |amount: &String| amount.replace('.', "").parse::<i64>().unwrap_or(0);
    let net = |code: Option<&str>| {
        let rows = postings[1..].iter().filter(|row| code.is_none_or(|code| row[2] == code));
        rows.map(|row| minor(&row[4]) - minor(&row[5])).sum::<i64>()
    };
    assert_eq!([net(None), net(Some("1000")), net(Some("1100"))], [0, 534_601, 105_570]);
}

#[test]
fn text_that_a_spreadsheet_would_run_gets_an_apostrophe_and_an_amount_does_not() {
    let shop = Shop::new();
    shop.make(
        "create_vendor",
        json!({ "name": "=1+1", "tax_id": "+44", "address": "-1 \"Elm\", Road\nLeeds" }),
    );
    let vendors = exported(&shop, "export_vendors", json!({}));
    assert_eq!(vendors[0][..4], ["name", "email", "address", "tax_id"]);
    assert_eq!(vendors[1][..4], ["'=1+1", "", "'-1 \"Elm\", Road\nLeeds", "'+44"]);
    assert_eq!(exported(&shop, "export_customers", json!({ "format": "csv" })).len(), 1);
    shop.line_on("1000", "2026-03-02", -1250, "@SUM(A1)");
    assert_eq!(
        exported(&shop, "export_dataset", json!({ "dataset": "transactions" }))[1][2..4],
        ["'@SUM(A1)", "-12.50"]
    );
}

#[test]
fn a_dataset_of_several_pages_has_each_record_of_its_range_once() {
    let shop = Shop::new();
    for day in 1..=14 {
        let line = |amount| json!({ "date": format!("2026-03-{day:02}"), "amount_cents": amount, "description": "é".repeat(500) });
        shop.ok(
            "create_transactions",
            json!({ "ledger_id": "1000", "items": (1..=100).map(line).collect::<Vec<_>>() }),
        );
    }
    let range = json!({ "dataset": "transactions", "start_date": "2026-03-02", "end_date": "2026-03-13" });
    assert_eq!(shop.ok("export_dataset", range.clone())["content"], Value::Null);
    let rows = exported(&shop, "export_dataset", range);
    let lines: std::collections::BTreeSet<_> =
        rows[1..].iter().map(|row| (row[0].as_str(), &row[3])).collect();
    assert_eq!((rows.len(), lines.len()), (1201, 1200));
    assert_eq!([lines.first().unwrap().0, lines.last().unwrap().0], ["2026-03-02", "2026-03-13"]);
}

#[test]
fn an_export_is_refused_what_it_cannot_give_or_a_policy_forbids() {
    let shop = Shop::new();
    shop.refused("export_dataset", json!({ "dataset": "bills", "format": "beancount" }))
        .is("VALIDATION_ERROR", "whole journal");
    shop.refused("export_dataset", json!({ "dataset": "ledgers", "end_date": "2026-03-31" }))
        .is("VALIDATION_ERROR", "no dates");
    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    shop.rule(&agent, "export_customers", "deny");
    agent.refused("export_dataset", json!({ "dataset": "customers" })).is("PERMISSION_DENIED", "policy");
    agent.ok("export_dataset", json!({ "dataset": "vendors" }));
}
