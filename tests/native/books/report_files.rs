//! Reports as files, which other programs read.

use super::readers::*;
use super::shop::*;
use super::worked_month::worked_month;
use crate::support::*;

const NAMES: [&str; 7] = [
    "Łódź Żółć Ștefan Đoković Œuvre Þór İğne",
    "Αφοί Παπαδόπουλοι ΕΠΕ",
    "Ґаздівство Їжак Ђорђе Ќ",
    "Հայաստան",
    "საქართველო",
    "=1+1",
    "<b>&_x0041 \"x\", (y\\",
];

fn file(shop: &Shop, kind: &str, format: &str, more: Value) -> Vec<u8> {
    let march = json!({ "report_type": kind, "format": format, "start_date": "2026-03-01", "end_date": "2026-03-31" });
    let report = shop.get("report", &shop.job("generate_report", with(&march, more))["report_id"]);
    let reply = shop.download(&report["download_url"]);
    assert_eq!(report["size_bytes"], reply.bytes.len());
    reply.bytes
}

fn money(amount: &str) -> Value {
    json!(["n", amount, "#,##0.00"])
}

#[track_caller]
fn assert_has_lines(lines: &[String], expected: &[&str]) {
    expected.iter().for_each(|line| assert!(lines.iter().any(|it| it == line), "no {line:?} in {lines:#?}"));
}

#[test]
fn every_report_has_the_worked_months_figures_as_csv_and_as_pdf() {
    let shop = worked_month();
    let acme = shop.ok("list_customers", json!({ "search": "acme" }))["items"][0]["id"].take();
    let cases: [(&str, Value, &[&str]); 10] = [
        (
            "profit_and_loss",
            json!({}),
            &["4900|Returns|-100.00", "|Total revenue|2,683.33", "|Net profit|999.34"],
        ),
        (
            "profit_and_loss",
            json!({ "basis": "cash" }),
            &["|Overpayments received|50.00", "|Net profit|739.80"],
        ),
        (
            "balance_sheet",
            json!({}),
            &["|Total assets|11,901.71", "|Profit this year|999.34", "|Liabilities and equity|11,901.71"],
        ),
        ("cash_flow", json!({}), &["|Total investing activities|-3,600.00", "|Cash at the end|7,346.01"]),
        (
            "trial_balance",
            json!({}),
            &["1000|Checking|5,346.01|", "2100|Card||30.00", "|Total|13,785.70|13,785.70"],
        ),
        (
            "tax",
            json!({}),
            &["8.25%|1,483.33|122.37|0.00|0.00|122.37", "Total|2,683.33|122.37|1,564.00|0.00|122.37"],
        ),
        (
            "aged_receivables",
            json!({}),
            &["Dune||||||-50.00|-50.00", "Total|0.00|605.70|0.00|500.00|0.00|-50.00|1,055.70"],
        ),
        ("aged_payables", json!({}), &["Folio Supplies|250.00||||||250.00"]),
        (
            "customer_statement",
            json!({ "customer_id": acme }),
            &["2026-03-02|Invoice INV-0002|1,713.95|1,713.95", "|Balance due||605.70"],
        ),
        (
            "general_ledger",
            json!({}),
            &[
                "|Opening balance|||10,000.00",
                "2026-03-30|CORNER SHOP #12||19.99|5,346.01",
                "|Closing balance|2,226.00|6,879.99|5,346.01",
                "|Closing balance|0.00|0.00|10,000.00",
            ],
        ),
    ];
    let kinds = cases.iter().map(|case| case.0).collect::<indexmap::IndexSet<_>>();
    assert_eq!(each(&shop.ok("list_report_types", json!({}))["items"], "report_type"), json!(kinds));
    for (kind, more, expected) in cases {
        let rows: Vec<_> =
            csv_rows(&file(&shop, kind, "csv", more.clone())).iter().map(|row| row.join("|")).collect();
        let lines = pdf_pages(&file(&shop, kind, "pdf", more)).concat();
        for line in expected {
            assert_has_lines(&rows, &[&line.replace(',', "")]);
            assert_has_lines(
                &lines,
                &[&line.split('|').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")],
            );
        }
    }
}

#[test]
fn a_workbook_has_numbers_with_the_currencys_decimals_and_real_dates() {
    let book = workbook(&file(&worked_month(), "trial_balance", "xlsx", json!({})));
    let rows = list(&book["Trial balance"]);
    assert_eq!([&rows[1][0], &rows[2][0]], ["Fern Studio", "At the end of 31 Mar 2026 · USD"]);
    assert_eq!(rows[5], json!(["1000", "Checking", money("5346.01"), null]));
    assert_eq!(rows.last().unwrap(), &json!([null, "Total", money("13785.7"), money("13785.7")]));

    for (currency, amount, format) in [("JPY", "-1501", "#,##0"), ("KWD", "-1.501", "#,##0.000")] {
        let shop = Shop::with(json!({ "currency": currency }));
        let days = ["1900-02-28", "1900-03-01", "2026-03-31"];
        days.iter().for_each(|day| drop(shop.line(day, -1501)));
        let book = workbook(&file(
            &shop,
            "general_ledger",
            "xlsx",
            json!({ "ledger_id": 1000, "start_date": "1900-01-01" }),
        ));
        let rows = list(&book["General ledger"]);
        assert_eq!(rows[7][4], json!(["n", amount, format]));
        for (row, day) in rows[7..].iter().zip(days) {
            assert_eq!(row[0], json!(["d", format!("{day} 00:00:00"), "yyyy-mm-dd"]));
        }
    }
}

#[test]
fn names_stay_text_in_every_alphabet_and_format() {
    let shop = Shop::new();
    for (rank, name) in (1..).zip(NAMES.iter().chain(&["東京\u{1}商事"])) {
        shop.invoice(&shop.customer(name), "2026-03-02", 1000 - rank);
    }
    let aged = |format| file(&shop, "aged_receivables", format, json!({}));
    let book = workbook(&aged("xlsx"));
    let in_xlsx: Vec<_> = list(&book["Aged receivables"])[5..13].iter().map(|row| text(&row[0])).collect();
    assert_eq!(in_xlsx, [&NAMES[..], &["東京 商事"]].concat());
    let in_csv: Vec<_> = csv_rows(&aged("csv")).into_iter().map(|mut row| row.remove(0)).collect();
    assert_eq!(in_csv[1..8], NAMES.map(|name| name.replace('=', "'=")));
    let in_pdf = pdf_pages(&aged("pdf")).concat().join(" ");
    for word in NAMES.iter().flat_map(|name| name.split(' ')).chain(["東京", "商事"]) {
        assert!(in_pdf.contains(word), "no {word} in {in_pdf}");
    }
    let html = String::from_utf8(aged("html")).unwrap();
    assert!(
        html.contains("&lt;b&gt;&amp;")
            && !html.contains("<b>")
            && html.contains(NAMES[1])
            && html.contains(">9.99<")
    );
}

#[test]
fn a_pdf_draws_each_alphabets_own_letters() {
    use daybook::books::exports::sheet::{Format, Sheet, render};
    let picture = |title: &str| {
        let sheet = Sheet::new(title, daybook::kernel::values::Currency::USD, &["Head"]);
        pdf_picture(&render(&sheet, Format::Pdf).unwrap())
    };
    // The last has no glyph, and so shows what any missing letter would.
    let pictures = ["Ł", "ș", "ẞ", "ŵ", "Ώ", "ᾶ", "Ї", "ђ", "Հ", "ქ", "東"].map(picture);
    assert_eq!(pictures.iter().collect::<std::collections::HashSet<_>>().len(), pictures.len());
    assert!(picture("京") == pictures[10] && picture("e\u{301}") == picture("é"));
}

#[test]
fn a_long_pdf_repeats_its_heads_numbers_its_pages_and_loses_no_word() {
    let shop = Shop::new();
    let line = |number: usize| {
        let words: Vec<_> = (0..number % 40).map(|word| format!("w{number}x{word}")).collect();
        json!({ "date": "2026-03-05", "amount_cents": 100, "description": format!("Sale {} {}", words.join(" "), "Ж".repeat(number / 99 * 150)) })
    };
    shop.ok(
        "create_transactions",
        json!({ "ledger_id": "1000", "items": (0..100).map(line).collect::<Vec<_>>() }),
    );
    let pages = pdf_pages(&file(&shop, "general_ledger", "pdf", json!({ "ledger_id": "1000" })));
    assert!(pages.len() > 3);
    for (number, page) in (1..).zip(&pages) {
        assert_has_lines(
            page,
            &[
                "Date Description Debit Credit Balance",
                &format!("General ledger · Fern Studio Page {number} of {}", pages.len()),
            ],
        );
    }
    let whole = pages.concat().join(" ");
    let words: std::collections::HashSet<_> = whole.split(' ').collect();
    assert!(
        (0..100)
            .all(|number| (0..number % 40).all(|word| words.contains(format!("w{number}x{word}").as_str())))
    );
    assert_eq!((whole.matches('Ж').count(), whole.matches("2026-03-05").count()), (150, 100));
}

#[test]
fn a_report_keeps_its_figures_and_its_link_lasts_a_day() {
    let shop = worked_month();
    let id = shop.job(
        "generate_report",
        json!({ "report_type": "trial_balance", "as_of": "2026-03-31", "format": "csv" }),
    )["report_id"]
        .take();
    shop.job("generate_report", json!({ "report_type": "cash_flow" }));
    shop.entry("2026-03-31", "6800", "1590", 1);
    let report = shop.get("report", &id);
    assert_has(
        &report,
        json!({ "title": "Trial balance: At the end of 31 Mar 2026", "filename": "trial-balance-2026-03-31.csv" }),
    );
    shop.world.pass(DAY - MINUTE);
    assert!(shop.download(&report["download_url"]).text.contains(",Total,13785.70,13785.70"));
    shop.world.pass(2 * DAY);
    assert_eq!(shop.download(&report["download_url"]).status, 404);
    assert_eq!(shop.download(&shop.get("report", &id)["download_url"]).status, 200);
    for filter in [
        json!({ "report_type": "trial_balance" }),
        json!({ "end_date": "2026-12-31" }),
        json!({ "search": "TRIAL" }),
    ] {
        assert_eq!(each(&shop.ok("list_reports", filter)["items"], "id"), json!([id]));
    }
}

#[test]
fn arguments_that_a_report_cannot_honour_are_refused() {
    let shop = Shop::new();
    for (arguments, code, words) in [
        (json!({ "report_type": "balance_sheet", "basis": "cash" }), "VALIDATION_ERROR", "takes no `basis`"),
        (
            json!({ "report_type": "profit_and_loss", "ledger_id": "1000" }),
            "VALIDATION_ERROR",
            "takes no `ledger_id`",
        ),
        (json!({ "report_type": "customer_statement" }), "MISSING_REQUIRED_FIELD", "customer_id"),
        (json!({ "report_type": "general_ledger", "ledger_id": "77" }), "NOT_FOUND", "ledger"),
        (
            json!({ "report_type": "tax", "as_of": "2026-03-31", "end_date": "2026-03-30" }),
            "VALIDATION_ERROR",
            "differ",
        ),
        (
            json!({ "report_type": "tax", "start_date": "2026-04-01", "end_date": "2026-03-31" }),
            "VALIDATION_ERROR",
            "range",
        ),
    ] {
        shop.refused("generate_report", arguments).is(code, words);
    }
    assert_eq!(shop.ok("list_jobs", json!({}))["total"], 0);
}

#[test]
fn a_report_with_more_text_than_fits_is_refused() {
    let shop = Shop::new();
    let postings: Vec<_> =
        (0..100).map(|index| posting("6300", if index % 2 == 0 { 1 } else { -1 })).collect();
    let entry = json!({ "date": "2027-03-05", "description": "\"".repeat(500), "line_entries": postings });
    for (entries, cause) in [(40, "The report would be larger than the 10 MB"), (20, "more text than")] {
        (0..entries).for_each(|_| drop(shop.ok("create_journal_entry", entry.clone())));
        let job = shop.awaited(
            &shop.ok("generate_report", json!({ "report_type": "general_ledger", "format": "html" })),
        );
        assert!(text(&job["error"]["error"]).contains(cause), "{job}");
    }
}

#[test]
fn a_general_ledger_is_whole_up_to_its_limit_and_refused_beyond_it() {
    let shop = Shop::new();
    let postings: Vec<_> = (0..100)
        .map(|index| if index % 2 == 0 { posting("6300", 100) } else { posting("2300", -100) })
        .collect();
    let entry = json!({ "date": "2026-03-05", "description": "Accrued", "line_entries": postings });
    (0..200).for_each(|_| drop(shop.ok("create_journal_entry", entry.clone())));
    let rows = csv_rows(&file(&shop, "general_ledger", "csv", json!({})));
    assert_eq!(rows.len(), 1 + 2 * (10_000 + 3));
    assert_eq!(rows[10_003], ["", "Closing balance", "0.00", "10000.00", "10000.00"]);
    assert_eq!(rows[20_006], ["", "Closing balance", "10000.00", "0.00", "10000.00"]);

    shop.entry("2026-03-06", "6300", "2300", 1);
    let job = shop.awaited(
        &shop.ok("generate_report", json!({ "report_type": "general_ledger", "end_date": "2026-03-31" })),
    );
    assert_eq!(
        job["error"]["error"],
        "A general ledger holds at most 20000 postings, and these days have 20002."
    );
    assert_eq!(shop.ok("list_reports", json!({}))["total"], 1);
}
