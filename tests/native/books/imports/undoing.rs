use super::*;

#[test]
fn it_voids_what_it_may_lists_the_rest_and_lets_the_file_come_again() {
    let shop = Shop::new();
    shop.line("2027-01-20", -777);
    let file = csv(&[
        (5, 5000, "Acme", ""),
        (6, -200, "Ticked", ""),
        (7, -300, "Filed", ""),
        (8, -400, "Plain", ""),
        (20, -777, "Held", ""),
    ]);
    let job = shop.import_file(file.clone());
    let ids = shop.rows_of(&job, "transaction_id");
    shop.link(&ids[0], &shop.invoice(&shop.customer("Acme"), "2027-01-02", 5000), json!({}));
    shop.ok("mark_transactions_reconciled", json!({ "transaction_ids": [ids[1]] }));
    shop.file(&ids[2], "6300");

    let undone = shop.ok("undo_import", json!({ "job_id": job["id"] }));
    assert_has(&undone, json!({ "voided": 2, "kept_total": 2, "job_id": null }));
    assert_eq!(each(&undone["kept"], "transaction_id"), json!([ids[0], ids[1]]));
    assert_eq!(shop.rows_of(&job, "outcome"), json!(["imported", "imported", "undone", "undone", "undone"]));
    assert_eq!(shop.balances("2027-01-31"), json!({ "1000": 4023, "4000": -5000, "6999": 977 }));
    assert_eq!(counts(&shop.import_file(file)), [2, 2, 1]);
}

#[test]
fn lines_of_a_closed_month_stay() {
    let shop = Shop::new();
    let job = shop.import_file(csv(&[(5, -100, "Tea", "")]));
    shop.close("2027-01-31");
    assert_eq!(
        shop.ok("undo_import", json!({ "job_id": job["id"] }))["kept"][0]["reason"],
        "Its month is closed."
    );
    assert_eq!(shop.lines().len(), 1);
}

#[test]
fn a_row_that_claimed_a_voided_line_is_forgotten_too() {
    let (shop, second) = (Shop::new(), ofx(&[(5, -100, "POS TEA", "a")]));
    let first = shop.import_file(csv(&[(5, -100, "Tea", "")]));
    shop.ok(
        "resolve_import_rows",
        json!({ "job_id": shop.import_file(second.clone())["id"], "all": "claim" }),
    );
    shop.ok("undo_import", json!({ "job_id": first["id"] }));
    assert_eq!(counts(&shop.import_file(second)), [1, 0, 0]);
}

#[test]
fn a_large_one_goes_on_as_a_job_once_it_has_ended_itself() {
    let shop = Shop::new();
    let named = json!({ "job_id": shop.ok(IMPORT, into_checking(long_csv(650)))["job_id"] });
    shop.refused("undo_import", named.clone()).is("INVALID_STATE", "still running");
    shop.world.pass(0);
    let undoing = shop.ok("undo_import", named);
    assert_has(&shop.awaited(&undoing)["result"], json!({ "voided": 650, "kept_total": 0 }));
    assert_eq!((shop.lines().len(), shop.balances("2027-01-31")), (0, json!({})));
    shop.refused("undo_import", json!({ "job_id": undoing["job_id"] }))
        .is("VALIDATION_ERROR", "no bank import");
}
