//! Entries, invoices and contacts from files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::formats::workbook::{Workbook, rows};
use super::shop::*;
use crate::support::*;

const ENTRIES: &str = "trigger_bulk_je_upload";
const INVOICES: &str = "trigger_bulk_invoice_upload";
const RETRY: &str = "bulk_retry_failed_invoices";

fn counts(result: &Value) -> Value {
    json!([result["saved"], result["duplicate"], result["failed"]])
}

fn failures(result: &Value) -> Vec<String> {
    list(&result["failures"]).iter().map(|it| format!("{} {}", it["rows"], text(&it["error"]))).collect()
}

const JOURNAL: &str = "Reference,Date,Description,Account,Debit,Credit
A,2027-02-01,Rent,Rent,\"1,200.50\",
B,2027-02-02,Software,6200,20,
a,,,6300 Office,10,
,,,2300,,1210.50
B,2027-02-02,,1000,,20
C,2027-02-03,Short,6100,5,
C,,,2300,,4
D,2027-02-03,Odd,6100,5.001,
D,,,2300,,5
E,2027-02-03,Owed,1100,5,
E,,,4000,,5
F,2027-02-03,Two days,6100,5,
F,2027-02-04,,2300,,5
Total,,,,1250.50,1249.50
";

#[test]
fn rows_of_one_reference_are_one_entry_saved_whole_and_once() {
    let shop = Shop::new();
    let file = json!({ "s3_key": shop.upload("journal.csv", JOURNAL) });
    let preview = shop.ok(ENTRIES, with(&file, json!({ "dry_run": true })));
    assert_eq!((counts(&preview), &preview["job_id"]), (json!([2, 0, 4]), &Value::Null));
    assert_eq!(shop.balances("2027-03-01"), json!({}));

    let result = shop.job(ENTRIES, file.clone());
    assert_has(&result, json!({ "saved": 2, "total_cents": 123_050, "failures": preview["failures"] }));
    assert_eq!(
        failures(&result),
        [
            "[7,8] The debits come to $5.00 and the credits to $4.00. They must be equal.",
            "[9,10] Row 9, `debit`: \"5.001\" has more than 2 decimal places.",
            "[11,12] 1100 Accounts Receivable moves only with invoices, bills, credits and their payments.",
            "[13,14] Row 14: Its `date` differs from that of an earlier row of the same record.",
        ]
    );
    let balances = json!({ "1000": -2000, "2300": -121_050, "6100": 120_050, "6200": 2000, "6300": 1000 });
    assert_eq!(shop.balances("2027-03-01"), balances);
    assert_eq!(counts(&shop.job(ENTRIES, file)), json!([0, 2, 4]));
    let other =
        shop.job(ENTRIES, json!({ "content": "ref,date,ledger,amount\nA,2027-02-09,6100,1\nA,,2300,-1" }));
    assert_eq!(other["failures"][0]["reason_code"], "POSSIBLE_DUPLICATE");
    assert_eq!(shop.balances("2027-03-01"), balances);
}

#[test]
fn only_a_total_is_left_out_and_another_currency_fails() {
    let shop = Shop::new();
    shop.customer("Acme");
    let content =
        "ref,customer,description,amount,currency\n1,Acme,Work,5,EUR\n2,Acme,Work,5,usd\n,,Balance,2,\n";
    let result = shop.job(INVOICES, json!({ "content": content }));
    assert_eq!(failures(&result), ["[2] Row 2, `currency`: It is in EUR, but these books are in USD."]);
    assert_eq!(result["total_cents"], 700);
    let preview = shop.ok(
        INVOICES,
        json!({ "content": "customer,description,amount\nAcme,Work,5\n,Total,5", "dry_run": true }),
    );
    assert_has(&preview, json!({ "total_cents": 500, "warnings": ["Row 3 is a total, and is left out."] }));
    assert_eq!(shop.job("bulk_create_vendors", json!({ "content": "name\nTotal" }))["saved"], 1);
}

fn many_entries(count: usize) -> Value {
    let entry = |n| format!("{n};03/02/2027;6100;debit;1,50\n{n};;2300;credit;1,50\n");
    let content = format!(
        "reference;date;ledger_id;debit_credit;amount\n{}",
        (0..count).map(entry).collect::<String>()
    );
    json!({ "content": content, "date_format": "DD/MM/YYYY" })
}

#[test]
fn two_jobs_of_one_file_save_each_entry_once() {
    let shop = Shop::new();
    let started = [0, 1].map(|_| shop.ok(ENTRIES, many_entries(250)));
    let [first, second] = started.map(|it| shop.awaited(&it)["result"].take());
    assert_eq!(["saved", "duplicate"].map(|it| cents(&first[it]) + cents(&second[it])), [250, 250]);
    assert_eq!(shop.balances("2027-02-03"), json!({ "2300": -37_500, "6100": 37_500 }));
    assert_eq!(shop.world.db.count("upload_items"), 0);
}

#[test]
fn a_job_judges_each_record_by_the_books_as_they_then_are() {
    let shop = Shop::new();
    let started = shop.ok(ENTRIES, many_entries(1));
    shop.close("2027-02-28");
    assert_eq!(shop.awaited(&started)["result"]["failures"][0]["reason_code"], "PERIOD_CLOSED");
    assert_eq!(shop.balances("2027-03-01"), json!({}));
}

#[test]
fn a_file_that_cannot_be_read_is_refused_whole() {
    let shop = Shop::new();
    let refusal = |content: &str| shop.refused(ENTRIES, json!({ "content": content }));
    refusal("date,ledger,amount\n2027-02-01,6100,1").is("MISSING_REQUIRED_FIELD", "no column `reference`");
    refusal("reference,date,ledger,amount\n").is("INVALID_ARGUMENT", "no rows");
    assert_eq!(
        refusal("reference,date,ledger,amount\nA,03/02/2027,6100,1").error["data"]["field"],
        "date_format"
    );
    assert_eq!(
        refusal("reference,date,ledger,amount\nA,2027-02-01,6100,1.500").error["data"]["field"],
        "decimal_mark"
    );
    let names: String = (0..5001).map(|n| format!("Name {n}\n")).collect();
    shop.refused("bulk_create_vendors", json!({ "content": format!("name\n{names}") }))
        .is("INVALID_ARGUMENT", "5,000");
}

#[test]
fn a_policy_on_the_single_tool_binds_its_upload_and_an_approval_covers_one_file() {
    let shop = Shop::new();
    let agent = shop.world.keeper(json!({ "name": "A", "kind": "agent" }));
    let file =
        |ledger| json!({ "content": format!("ref,date,ledger,amount\nA,2027-02-01,6100,1\nA,,{ledger},-1") });
    shop.rule(&agent, "create_transactions", "deny");
    agent.refused(ENTRIES, file("1000")).is("PERMISSION_DENIED", "policy");
    shop.rule(&agent, "create_journal_entry", "ask");
    let approval =
        json!({ "approval_id": agent.call(ENTRIES, file("2300")).unwrap_err().error["approval_id"] });
    shop.decide(&approval["approval_id"], "allow");
    assert!(agent.call(ENTRIES, with(&file("2500"), approval.clone())).is_err());
    shop.awaited(&agent.ok(ENTRIES, with(&file("2300"), approval)));
    assert_eq!(shop.balances("2027-03-01"), json!({ "2300": -100, "6100": 100 }));
}

#[test]
fn invoices_are_drafted_and_those_that_fail_are_retried() {
    let shop = Shop::new();
    shop.customer("Acme");
    let sheet = rows(&[
        "Reference|Customer|Issue date|Description|Quantity|Unit price|Discount|Tax rate|Tags|Colour",
        "7|ACME|@46419|Design|2.5|100|10|%0.2|web, rush|red",
        "7|||Hosting||9.999",
        "8|Birch|@46419|Design||50",
        "9|Acme|soon|Design||50",
    ]);
    let file = json!({ "content_base64": STANDARD.encode(Workbook::of(sheet).bytes()) });
    let started = shop.ok(INVOICES, file.clone());
    assert_eq!(started["warnings"][0], "These columns are ignored: Colour.");
    let job = json!({ "job_id": started["job_id"] });
    shop.refused(RETRY, job.clone()).is("INVALID_STATE", "not ended");
    let result = shop.awaited(&started)["result"].take();
    assert_eq!(
        failures(&result),
        [
            "[4] This business has no customer called \"Birch\".",
            "[5] Row 5, `issue_date`: \"soon\" is not a date.",
        ]
    );
    let id = &result["records"][0]["id"];
    assert_has(
        &shop.get("invoice", id),
        json!({
            "status": "draft", "issue_date": "2027-02-01", "subtotal_cents": 25_000, "tax_cents": 4800, "tags": ["web", "rush"],
        }),
    );

    let again = shop.ok(RETRY, job.clone());
    assert_eq!(counts(&shop.awaited(&again)["result"]), json!([0, 0, 1]));
    shop.refused(RETRY, job).is("INVALID_STATE", "no failed invoices");
    shop.customer("Birch");
    assert_has(
        &shop.job(RETRY, json!({ "job_id": again["job_id"] })),
        json!({ "saved": 1, "total_cents": 5000 }),
    );
    assert_eq!(counts(&shop.job(INVOICES, file.clone())), json!([0, 2, 1]));
    shop.ok("delete_invoice", json!({ "invoice_id": id }));
    assert_eq!(counts(&shop.job(INVOICES, file)), json!([1, 1, 1]));
}

#[test]
fn invoices_without_references_keep_their_twins_and_a_shared_name_is_not_guessed() {
    let shop = Shop::new();
    for name in ["Acme", "Smith", "Smith"] {
        shop.customer(name);
    }
    let file = json!({ "content": "customer,amount\nAcme,5\nAcme,5\nSmith,5\n" });
    let result = shop.job(INVOICES, file.clone());
    assert_eq!(
        (counts(&result), failures(&result)),
        (json!([2, 0, 1]), vec!["[4] More than one customer is called \"Smith\".".into()])
    );
    assert_eq!(counts(&shop.job(INVOICES, file)), json!([0, 2, 1]));
}

#[test]
fn an_edit_finds_invoices_by_id_number_or_reference() {
    let shop = Shop::new();
    let customer = shop.customer("Acme");
    let [posted, frozen] = [0, 1].map(|_| shop.invoice(&customer, "2027-02-01", 900));
    let draft = shop.job(INVOICES, json!({ "content": "ref,customer,amount,notes\nR1,Acme,5,Kept" }))["records"][0]["id"].take();
    let content =
        format!("invoice,due_date,unit_price\ninv-0001,2027-06-01,\nr1,,7.25\n{},,1\nR2,,1\n", text(&frozen));
    let result = shop.job("trigger_bulk_invoice_edit", json!({ "content": content }));
    assert_eq!(each(&result["failures"], "reason_code"), json!(["INVALID_STATE", "NOT_FOUND"]));
    assert_eq!(shop.get("invoice", &posted)["due_date"], "2027-06-01");
    assert_has(&shop.get("invoice", &draft), json!({ "total_cents": 725, "notes": "Kept" }));
    assert_eq!(
        counts(&shop.job("trigger_bulk_invoice_edit", json!({ "content": content }))),
        json!([0, 2, 2])
    );
}

#[test]
fn contacts_come_from_a_file_once_or_from_items_at_once() {
    let shop = Shop::new();
    shop.customer("Acme");
    let content = "Name;E-mail;Address;Terms;Active\nacme;;;;\n'=Birch;b@example.com;\"1 Elm St\nLeeds\";14;no\nCedar;nowhere;;;\n";
    assert_eq!(counts(&shop.job("bulk_create_customers", json!({ "content": content }))), json!([1, 1, 1]));
    assert_has(
        &shop.ok("list_customers", json!({}))["items"][0],
        json!({ "name": "=Birch", "email": "b@example.com", "address": "1 Elm St\nLeeds", "terms_days": 14, "active": false }),
    );
    assert_eq!(counts(&shop.job("bulk_create_customers", json!({ "content": content }))), json!([0, 2, 1]));
    assert_eq!(counts(&shop.job("bulk_create_vendors", json!({ "content": content }))), json!([2, 0, 1]));

    let items = json!({ "items": [{ "name": "Oak" }, { "name": "Ash", "email": "no" }] });
    shop.call("bulk_create_vendors", items.clone()).unwrap_err().is("PARTIAL_SUCCESS", "1 of 2");
    assert_eq!(each(&shop.ok("list_vendors", json!({}))["items"], "name"), json!(["=Birch", "acme", "Oak"]));
    shop.refused("bulk_create_vendors", with(&items, json!({ "content": content })))
        .is("INVALID_ARGUMENT", "not both");
}

#[test]
fn spacing_does_not_count_in_a_header() {
    let shop = Shop::new();
    shop.customer("Acme");
    let file = "*ContactName,*InvoiceDate,Quantity,UnitPrice,TaxRate\nAcme,2027-02-01,2,5.00,19\n";
    assert_has(&shop.job(INVOICES, json!({ "content": file })), json!({ "saved": 1, "total_cents": 1190 }));
}
