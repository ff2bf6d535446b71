//! March 2026 of a small studio, with every figure worked out beforehand.

use super::shop::*;
use crate::support::*;

pub fn worked_month() -> Shop {
    let shop = Shop::new();
    shop.ok(
        "set_opening_balances",
        json!({ "date": "2026-02-28", "rows": [posting("1000", 1_000_000), posting("3900", -1_000_000)] }),
    );
    shop.ok("create_bank_account", json!({ "name": "Savings" }));
    shop.ok("create_bank_account", json!({ "name": "Card", "kind": "card" }));
    let [acme, birch, cedar, dune] = ["Acme", "Birch", "Cedar", "Dune"].map(|name| shop.customer(name));
    let [landlord, stationer] = ["Elm Properties", "Folio Supplies"].map(|name| shop.vendor(name));
    shop.invoice(&cedar, "2025-12-15", 50_000);

    shop.file(&shop.line("2026-03-01", -360_000), "1500");
    let work = json!([
        { "description": "Design", "quantity": 10, "unit_price_cents": 15_000, "tax_rate": 8.25 },
        { "description": "Support", "quantity": 2.5, "unit_price_cents": 3333, "tax_rate": 8.25 },
    ]);
    let first =
        shop.invoice_with(&acme, "2026-03-02", json!({ "due_date": "2026-03-17", "line_items": work }));
    let rent = shop.bill(&landlord, "2026-03-03", 120_000, "6100");
    shop.ok(
        "link_bill_payment",
        json!({ "bill_id": rent, "transaction_id": shop.line("2026-03-06", -120_000) }),
    );
    let second = shop.invoice(&birch, "2026-03-05", 80_000);
    shop.ok("mark_invoice_paid", json!({ "invoice_id": second, "paid_on": "2026-03-09" }));
    let payout = shop.line("2026-03-11", 77_600);
    shop.refused("categorize_transaction", json!({ "transaction_id": payout, "ledger_id": "4000" }))
        .is("POSSIBLE_DUPLICATE", "Birch");
    shop.link(&payout, &second, json!({ "fee_cents": 2400 }));
    let deposit = shop.line("2026-03-12", 100_000);
    shop.file(&deposit, "4000");
    shop.link(&deposit, &first, json!({}));
    for _ in 0..2 {
        shop.file(&shop.line_on("2100", "2026-03-14", -4500, "CLOUDHOST 4411"), "6200");
    }
    let memo = shop.credit_memo(&acme, "2026-03-16", items(10_000, Some(8.25)));
    shop.ok("apply_credit_memo", json!({ "credit_memo_id": memo, "invoice_id": first }));
    shop.file(&shop.line("2026-03-18", -200_000), "1001");
    shop.file(&shop.line_on("1001", "2026-03-19", 200_000, "From checking"), "1000");
    let paper = shop.bill(&stationer, "2026-03-20", 30_000, "6300");
    let returned = json!({ "vendor_id": stationer, "issue_date": "2026-03-21", "amount_cents": 5000, "ledger_id": "6300" });
    let credit = shop.make(
        "issue_vendor_credit",
        json!({ "vendor_credit_id": shop.make("create_vendor_credit", returned) }),
    );
    shop.ok("apply_vendor_credit", json!({ "vendor_credit_id": credit, "bill_id": paper }));
    let third = shop.invoice(&dune, "2026-03-23", 40_000);
    shop.link(&shop.line("2026-03-25", 45_000), &third, json!({ "overpayment": "credit" }));
    shop.file(&shop.line("2026-03-26", -6000), "1090");
    shop.file(&shop.line_on("2100", "2026-03-26", 6000, "Thank you"), "1090");
    shop.ok(
        "void_invoice",
        json!({ "invoice_id": shop.invoice(&birch, "2026-03-27", 25_000), "date": "2026-03-28" }),
    );
    shop.line_on("1000", "2026-03-30", -1999, "CORNER SHOP #12");
    shop.entry("2026-03-31", "6800", "1590", 10_000);
    assert_has(
        &shop.link(&shop.line("2026-04-02", 60_570), &first, json!({})),
        json!({ "status": "paid", "total_cents": 171_395 }),
    );
    shop
}

fn march(shop: &Shop, tool: &str, more: Value) -> Value {
    shop.report(tool, "2026-03-01", "2026-03-31", more)
}

#[test]
fn the_statements_are_right_to_the_cent() {
    let (shop, end) = (worked_month(), json!({ "as_of": "2026-03-31" }));
    assert_eq!(
        shop.balances("2026-03-31"),
        json!({
            "1000": 534_601, "1001": 200_000, "1100": 105_570, "1500": 360_000, "1590": -10_000, "2000": -25_000,
            "2100": -3000, "2200": -12_237, "3800": -50_000, "3900": -1_000_000, "4000": -278_333, "4900": 10_000,
            "6000": 2400, "6100": 120_000, "6200": 9000, "6300": 25_000, "6800": 10_000, "6999": 1999,
        })
    );
    assert_has(
        &shop.ok("get_trial_balance", end.clone()),
        json!({ "total_debit_cents": 1_378_570, "total_credit_cents": 1_378_570 }),
    );
    assert_has(
        &march(&shop, "get_pnl_report", json!({})),
        json!({ "total_revenue_cents": 268_333, "total_expenses_cents": 168_399, "net_profit_cents": 99_934, "has_uncategorized": true }),
    );
    let cash = march(&shop, "get_pnl_report", json!({ "basis": "cash" }));
    assert_eq!(by_code(&cash["revenue"]), json!({ "4000": 212_379 }));
    assert_has(
        &cash,
        json!({ "unapplied_receipts_cents": 5000, "total_expenses_cents": 143_399, "net_profit_cents": 73_980 }),
    );
    assert_has(
        &shop.ok("get_balance_sheet", end.clone()),
        json!({
            "total_assets_cents": 1_190_171, "total_liabilities_cents": 40_237, "total_equity_cents": 1_149_934,
            "retained_earnings_cents": 50_000, "current_year_profit_cents": 99_934,
        }),
    );
    assert_has(
        &march(&shop, "get_cash_flow", json!({})),
        json!({
            "opening_cash_cents": 1_000_000, "operating_cents": 94_601, "investing_cents": -360_000, "financing_cents": 0,
            "closing_cash_cents": 734_601,
        }),
    );
    let owed = shop.ok("get_ar_snapshot", end.clone());
    assert_has(
        &owed,
        json!({ "days_1_30_cents": 60_570, "days_61_90_cents": 50_000, "unapplied_cents": -5000, "total_cents": 105_570 }),
    );
    assert_eq!(each(&owed["contacts"], "name"), json!(["Acme", "Cedar", "Dune"]));
    assert_has(
        &shop.ok("get_aged_payables", end),
        json!({ "current_cents": 25_000, "total_cents": 25_000, "contact_count": 1 }),
    );
}

#[test]
fn the_tax_report_follows_its_basis() {
    let shop = worked_month();
    let accrual = march(&shop, "get_tax_report", json!({}));
    assert_eq!(each(&accrual["rows"], "label"), json!(["8.25%", "Untaxed"]));
    assert_has(&accrual["rows"][0], json!({ "net_sales_cents": 148_333, "tax_charged_cents": 12_237 }));
    assert_has(
        &accrual,
        json!({ "net_sales_cents": 268_333, "net_purchases_cents": 156_400, "net_due_cents": 12_237 }),
    );
    assert_has(
        &march(&shop, "get_tax_report", json!({ "basis": "cash" })),
        json!({ "net_sales_cents": 212_379, "net_due_cents": 7621 }),
    );
}

#[test]
fn the_snapshots_and_analytics_agree_with_the_statements() {
    let shop = worked_month();
    assert_has(
        &shop.ok("get_daily_brief", json!({ "as_of": "2026-04-12" })),
        json!({
            "cash_cents": 795_171, "overdue_invoices": { "count": 1, "total_cents": 50_000 },
            "bills_due_in_7_days": { "count": 1, "total_cents": 25_000 }, "uncategorized_count": 1,
        }),
    );
    assert_eq!(
        shop.ok("get_uncategorized_summary", json!({}))["merchants"],
        json!([{ "merchant": "CORNER SHOP", "count": 1, "total_cents": -1999 }])
    );
    assert_has(
        &march(&shop, "get_financial_overview", json!({})),
        json!({ "net_profit_cents": 99_934, "margin_percent": 37.24, "cash_cents": 734_601, "receivables_cents": 105_570, "payables_cents": 25_000 }),
    );
    let months =
        shop.ok("get_profit_trends", json!({ "months": 5, "end_date": "2026-04-30" }))["months"].take();
    assert_eq!(each(&months, "net_profit_cents"), json!([50_000, 0, 0, 99_934, 0]));
    assert_eq!(each(&months, "margin_percent"), json!([100.0, null, null, 37.24, null]));
    assert_eq!(each(&months, "closing_cash_cents"), json!([0, 0, 1_000_000, 734_601, 795_171]));
    let compared = shop.report("compare_periods", "2026-01-01", "2026-03-31", json!({}));
    assert_has(
        &compared["previous"],
        json!({ "start_date": "2025-10-01", "end_date": "2025-12-31", "revenue_cents": 50_000 }),
    );
    assert_has(
        &compared["rows"][0],
        json!({ "code": "4000", "change_cents": 228_333, "change_percent": 456.67 }),
    );
    assert_eq!(
        each(&march(&shop, "get_top_expenses", json!({ "limit": 2 }))["items"], "name"),
        json!(["Rent", "Office"])
    );
    let vendors = march(&shop, "get_top_expenses", json!({ "group_by": "vendor" }))["items"].take();
    assert_eq!(
        each(&vendors, "name"),
        json!(["Elm Properties", "Folio Supplies", "No vendor", "CLOUDHOST", "A LINE", "CORNER SHOP"])
    );
    assert_eq!(each(&vendors, "amount_cents"), json!([120_000, 25_000, 10_000, 9000, 2400, 1999]));
    // Repaying the card is money out. Moving it to savings is not.
    assert_has(
        &march(&shop, "get_cash_flow_totals", json!({})),
        json!({ "inflow_cents": 222_600, "outflow_cents": 487_999, "net_cents": -265_399 }),
    );
    let accounts = march(&shop, "get_transaction_summary", json!({ "group_by": "account" }));
    assert_eq!(each(&accounts["groups"], "key"), json!(["1000 Checking", "1001 Savings", "2100 Card"]));
    assert_has(&accounts, json!({ "count": 12, "net_cents": -268_399 }));
}

#[test]
fn a_statement_and_the_general_ledger_carry_their_balances() {
    let shop = worked_month();
    let acme =
        shop.ok("search_entities", json!({ "query": "acme", "types": ["customer"] }))["items"][0]["id"]
            .take();
    let statement =
        shop.report("get_customer_statement", "2026-03-10", "2026-04-30", json!({ "customer_id": acme }));
    assert_has(&statement, json!({ "opening_balance_cents": 171_395, "closing_balance_cents": 0 }));
    assert_eq!(each(&statement["activity"], "balance_cents"), json!([71_395, 60_570, 0]));

    for filter in [json!({ "ledger_id": "1100" }), json!({})] {
        let whole = march(&shop, "get_general_ledger", with(&filter, json!({ "limit": 200 })));
        let (mut paged, mut cursor) = (Vec::new(), json!(""));
        while !cursor.is_null() {
            let mut page =
                march(&shop, "get_general_ledger", with(&filter, json!({ "limit": 3, "cursor": cursor })));
            paged.append(page["items"].as_array_mut().unwrap());
            cursor = page["next_cursor"].take();
        }
        assert_eq!((json!(paged), json!(paged.len())), (whole["items"].clone(), whole["total"].clone()));
        assert_eq!(paged.iter().rfind(|row| row["code"] == "1100").unwrap()["balance_cents"], 105_570);
    }
    assert_has(
        &march(&shop, "get_general_ledger", json!({ "ledger_id": "4000" })),
        json!({ "opening_balance_cents": 0, "closing_balance_cents": 278_333 }),
    );
}
