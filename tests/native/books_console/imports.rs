//! A bank file, from its drop to the decisions on its held rows.

use super::*;
use crate::books::imports::csv;

/// Gives the address of its preview.
#[track_caller]
fn drop_file(browser: &Browser, page: &str, name: &str, content: &str) -> String {
    let fields = form_with(&browser.get(page), "Preview").into_iter().filter(|(name, _)| name != "file");
    let parts = fields
        .map(|(name, value)| (format!("\"{name}\""), value))
        .chain([(format!("\"file\"; filename=\"{name}\""), content.into())]);
    let parts: String = parts
        .map(|(name, value)| {
            format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n")
        })
        .collect();
    let reply = browser.send(
        "POST",
        page,
        &[("content-type", "multipart/form-data; boundary=cut")],
        parts + "--cut--",
    );
    assert_eq!(reply.status, 303, "{}", words(&reply));
    reply.header("location").trim_start_matches(BASE).into()
}

#[test]
fn a_question_is_put_and_then_the_file_is_previewed_imported_and_undone() {
    let office = Office::new();
    let file = "Date;Details;Amount\n01/02/2027;<b>Rent</b>;-900,00\n02/02/2027;Sale;120,50\n";
    let asking = drop_file(&office.owner, &office.at("imports"), "feb.csv", file);
    let page = office.owner.get(&asking);
    assert_says(&page, "order of day and month");
    assert!(!words(&page).contains("New money"));

    let preview = format!("{asking}&date_format=DD/MM/YYYY");
    let page = office.owner.get(&preview);
    assert_says(&page, "New 2 Covers 1 Feb 2027 to 2 Feb 2027 New money in $120.50 New money out $900.00");
    assert_says(&page, "Description from “Details”");
    assert_says(&office.owner.get(&format!("{preview}&purchases=positive")), "New money in $900.00");
    assert!(!page.text.contains("<b>") && office.shop.lines().is_empty());

    let job = office.owner.done(&preview, "Import", &[]);
    assert_says(&office.owner.get(&job), "0 of 2");
    office.shop.world.pass(0);
    assert_says(&office.owner.get(&job), "feb.csv Done Checking");
    assert_eq!(office.shop.lines(), [json!([1, -90_000, "<b>Rent</b>"]), json!([2, 12_050, "Sale"])]);
    office.owner.done(&job, "Yes, undo it", &[]);
    assert!(office.shop.lines().is_empty());
}

#[test]
fn held_rows_are_decided_one_by_one_or_together() {
    let office = Office::new();
    office.shop.line("2027-01-05", -300);
    let job = office.shop.import_file(csv(&[
        (5, -300, "Tea", ""),
        (6, -300, "Bus", ""),
        (7, -300, "Cake", ""),
        (8, -300, "Pen", ""),
    ]));
    let (imports, page) = (office.at("imports"), office.at(&format!("jobs/{}", text(&job["id"]))));
    assert_says(&office.owner.get(&imports), "Same as “ A line ” of 5 Jan 2027");
    office.owner.done(&imports, "Same as “", &[]);
    office.owner.done(&imports, "Add as new", &[]);
    office.owner.done(&page, "Decide them", &[("all", "drop")]);
    assert_eq!(office.shop.lines(), [json!([5, -300, "A line"]), json!([6, -300, "Bus"])]);
    assert_says(&office.owner.get(&page), "No row is held any longer.");
}

#[test]
fn an_unreadable_file_says_why_and_an_upload_is_a_download_for_members_of_its_business_alone() {
    let office = Office::new();
    let preview = drop_file(&office.owner, &office.at("imports"), "März <x>.html", "%PDF-1.7 <script>");
    assert_says(&office.owner.get(&preview), "PDF");
    let file = office.at(&format!("files/{}", between(&preview, "%2F", "&")));
    let (viewer, stranger) = (office.colleague("Vi", "viewer"), office.colleague("Sam", "none"));
    let served = viewer.get(&file);
    assert_eq!(
        ["content-type", "content-disposition", "x-content-type-options"].map(|name| served.header(name)),
        [
            "application/octet-stream",
            "attachment; filename=\"M_rz _x_.html\"; filename*=UTF-8''M%C3%A4rz%20%3Cx%3E%2Ehtml",
            "nosniff"
        ]
    );
    assert_eq!(served.text, "%PDF-1.7 <script>");
    assert_eq!(
        [viewer.get(&preview).status, stranger.get(&file).status, stranger.get(&preview).status],
        [403, 404, 404]
    );
}
