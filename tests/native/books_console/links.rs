//! A payment can be linked to its line from either page, whatever was done first.

use super::*;

#[test]
fn what_was_marked_paid_and_categorized_too_is_offered_on_both_pages() {
    for starts_at_line in [true, false] {
        let office = Office::new();
        let (shop, owner, customer) = (&office.shop, &office.owner, office.shop.customer("Acme"));
        let (invoice, line) =
            (shop.invoice(&customer, "2027-01-05", 80_000), shop.line("2027-01-20", 80_000));
        shop.invoice(&customer, "2027-01-06", 5000);
        shop.file(&line, "4000");
        shop.ok("mark_invoice_paid", json!({ "invoice_id": invoice, "paid_on": "2027-01-20" }));
        shop.ok("close_period", json!({ "period_end": "2027-01-31" }));
        owner.done(
            &office.record(if starts_at_line { &line } else { &invoice }),
            "Link",
            &[("posting_date", "2027-02-01")],
        );
        assert_eq!(shop.balances("2027-02-01"), json!({ "1000": 80_000, "1100": 5000, "4000": -85_000 }));
    }
}

#[test]
fn nothing_unlike_the_line_is_chosen_beforehand() {
    let office = Office::new();
    office.shop.invoice(&office.shop.customer("Acme"), "2027-01-05", 5000);
    let page = office.owner.get(&office.record(&office.shop.line("2027-01-20", 80_000)));
    assert!(form_with(&page, "Link").contains(&("invoice_id".into(), String::new())));
}
