//! Reports and lists as files, made when they are asked for.

use super::*;
use crate::books::readers::{csv_rows, pdf_pages};
use crate::books::worked_month::worked_month;

/// Follows the link that has these words.
#[track_caller]
pub fn follow(browser: &Browser, page: &Reply, words: &str) -> Reply {
    let link = page.text.split('<').find(|tag| tag.starts_with("a ") && tag.ends_with(&format!(">{words}")));
    browser.get(&attribute(link.unwrap_or_else(|| panic!("no link {words:?}")), "href").unwrap())
}

#[test]
fn a_viewer_downloads_each_report_as_its_page_shows_it() {
    let office = Office::of(worked_month());
    let viewer = office.colleague("Vi", "viewer");
    let id =
        |tool: &str, words: &str| office.shop.ok(tool, json!({ "search": words }))["items"][0]["id"].take();
    let statement = format!("records/{}/statement", text(&id("list_customers", "acme")));
    let ledger = format!("accounts/{}", text(&office.shop.get("ledger", &json!("1000"))["id"]));
    let (audited, march) = (
        office.shop.world.db.count("audit"),
        "start_date=2026-03-01&end_date=2026-03-31&as_of=2026-03-31&basis=cash",
    );
    for (path, last) in [
        ("reports/profit", "739.80"),
        ("reports/balance-sheet", "11901.71"),
        ("reports/cash-flow", "7346.01"),
        ("reports/trial-balance", "13785.70"),
        ("reports/tax", "76.21"),
        ("reports/receivables", "1055.70"),
        ("reports/payables", "250.00"),
        (&statement, "605.70"),
        (&ledger, "5346.01"),
    ] {
        let page = viewer.get(&office.at(&format!("{path}?{march}")));
        assert_eq!(csv_rows(&follow(&viewer, &page, "CSV").bytes).concat().last().unwrap(), last, "{path}");
    }
    let pdf = follow(&viewer, &viewer.get(&office.at(&format!("reports/profit?{march}"))), "PDF");
    assert_eq!(
        pdf.header("content-disposition"),
        "attachment; filename=\"profit-and-loss-cash-basis-2026-03-01-to-2026-03-31.pdf\""
    );
    assert!(pdf_pages(&pdf.bytes)[0].contains(&"Net profit 739.80".into()));
    let vendors = follow(&viewer, &viewer.get(&office.at("vendors")), "Download all vendors as CSV");
    assert_eq!(csv_rows(&vendors.bytes)[2][0], "Folio Supplies");
    assert_eq!(office.shop.world.db.count("audit"), audited);
}

#[test]
fn a_download_that_cannot_be_made_says_why() {
    let office = Office::new();
    let reply =
        office.owner.get(&office.at("export?report_type=tax&start_date=2026-04-01&end_date=2026-03-01"));
    assert!(reply.status == 400 && reply.text.contains("after its end"), "{} {}", reply.status, reply.text);
}
