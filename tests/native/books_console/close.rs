//! The month-end page.

use super::downloads::follow;
use super::*;
use crate::books::readers::pdf_pages;
use crate::books::worked_month::worked_month;

#[test]
fn a_month_is_checked_closed_and_its_pack_downloaded() {
    let office = Office::of(worked_month());
    let (owner, path, button) = (&office.owner, office.at("close?period_end=2026-03-31"), "Close March 2026");
    let page = owner.get(&path);
    assert_says(&page, "March 2026 2 blocking 40 of 100");
    assert!(page.text.contains(&format!("href=\"{}\"", office.at("reconcile"))));
    assert_says(&office.colleague("Mo", "member").get(&path), "An admin of the business can close it.");
    assert_says(&owner.fill(&path, button, &[]), "Uncategorized transactions: 1. Unreconciled accounts: 3");
    let started = owner.fill(&path, button, &[("force", "true"), ("reason", "Filed")]);
    assert_says(&started, "Close of the books through 31 Mar 2026 Running");
    office.shop.world.pass(0);

    let viewer = office.colleague("Vi", "viewer");
    let page = viewer.get(&path);
    assert_says(&page, "March 2026 Closed");
    assert_says(&page, "Profit $999.34 Score 40 Forced PDF Excel");
    assert!(pdf_pages(&follow(&viewer, &page, "PDF").bytes)[0].contains(&"Net profit 999.34".into()));
    office.shop.reopen("2026-03-31");
    assert_says(&viewer.get(&path), "Out of date: reopened");
}
