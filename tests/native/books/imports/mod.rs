//! Bank files, from their upload to their lines.

mod duplicates;
mod files;
mod held;
mod jobs;
mod undoing;

use super::shop::*;
use crate::support::*;

pub const IMPORT: &str = "trigger_bulk_transaction_upload";

/// A day of January 2027, an amount, a description and a bank id.
pub type Row<'a> = (u8, i64, &'a str, &'a str);

fn major(amount: i64) -> String {
    format!("{}{}.{:02}", if amount < 0 { "-" } else { "" }, amount.abs() / 100, amount.abs() % 100)
}

/// It has no ids. Its first line is row 2.
pub fn csv(rows: &[Row]) -> String {
    let row = |(day, amount, text, _): &Row| format!("2027-01-{day:02},{text},{}\n", major(*amount));
    format!("Date,Description,Amount\n{}", rows.iter().map(row).collect::<String>())
}

pub fn ofx(rows: &[Row]) -> String {
    let row = |(day, amount, text, id): &Row| {
        format!(
            "<STMTTRN><DTPOSTED>202701{day:02}<TRNAMT>{}<FITID>{id}<NAME>{text}</STMTTRN>\n",
            major(*amount)
        )
    };
    format!(
        "OFXHEADER:100\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>1</BANKACCTFROM>
         <BANKTRANLIST>{}</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>",
        rows.iter().map(row).collect::<String>()
    )
}

/// So many different lines, over January.
pub fn long_csv(count: i64) -> String {
    csv(&(0..count).map(|index| (1 + (index * 28 / count) as u8, -1 - index, "Till", "")).collect::<Vec<_>>())
}

pub fn into_checking(content: String) -> Value {
    json!({ "ledger_id": "1000", "content": content })
}

impl Shop {
    /// The job, once it has run.
    #[track_caller]
    pub fn import_file(&self, content: String) -> Value {
        let job = self.awaited(&self.ok(IMPORT, into_checking(content)));
        assert_eq!(job["status"], "completed", "{job} {:?}", self.world.log.borrow());
        job
    }

    /// The day, amount and description of each line that stands, in order.
    pub fn lines(&self) -> Vec<Value> {
        self.world.db.json(
            "SELECT json_array(substr(sort, 9) + 0, doc -> 'amount_cents', doc -> 'description') FROM records
             WHERE kind = 'transaction' AND status <> 'void' ORDER BY sort, doc ->> 'amount_cents', doc ->> 'description'",
        )
    }

    #[track_caller]
    fn rows_of(&self, job: &Value, field: &str) -> Value {
        each(&self.ok("list_import_rows", json!({ "job_id": job["id"] }))["items"], field)
    }
}

/// Imported, duplicate and held.
fn counts(job: &Value) -> [i64; 3] {
    ["imported", "duplicate", "held"].map(|outcome| cents(&job["result"][outcome]))
}

#[test]
fn a_dry_run_shows_what_the_job_then_does_and_every_row_is_accounted_for() {
    let shop = Shop::new();
    let file = "Date,Description,Amount\n2027-01-05,Rent,-900.00\n2027-01-06,Sale,120.50\n2027-01-07,Typo,1.2.3\n2027-01-08,Nothing,0.00\n";
    let expected = json!({
        "format": "csv", "imported": 2, "duplicate": 0, "held": 0, "skipped": 1, "failed": 1,
        "money_in_cents": 12_050, "money_out_cents": -90_000, "first_date": "2027-01-05", "last_date": "2027-01-06",
    });
    let preview = shop.ok(IMPORT, with(&into_checking(file.into()), json!({ "dry_run": true })));
    assert_has(&preview, with(&expected, json!({ "job_id": null })));
    assert_eq!(each(&preview["samples"], "amount_cents"), json!([-90_000, 12_050]));

    let started = shop.ok(IMPORT, into_checking(file.into()));
    assert_has(&started, json!({ "status": "started", "poll_tool": "get_job_status" }));
    let job = shop.awaited(&started);
    assert_has(&job["result"], expected);
    assert_eq!(each(&job["result"]["rows"], "row"), json!([4, 5]));
    assert_eq!(shop.rows_of(&job, "outcome"), json!(["imported", "imported", "failed", "skipped"]));
    assert_has(
        &shop.get("transaction", &shop.rows_of(&job, "transaction_id")[0]),
        json!({ "description": "Rent", "job_id": job["id"] }),
    );
    assert_eq!(shop.balances("2027-01-31"), json!({ "1000": -77_950, "4999": -12_050, "6999": 90_000 }));
}

#[test]
fn an_ambiguous_file_is_asked_about_once_for_each_account() {
    let shop = Shop::new();
    let file = |text: &str| into_checking(format!("Date,Description,Amount\n01/02/2027,{text},-5.00\n"));
    shop.refused(IMPORT, file("First")).is("MISSING_REQUIRED_FIELD", "day and month");
    let first = shop.ok(IMPORT, with(&file("First"), json!({ "mapping": { "date_format": "DD/MM/YYYY" } })));
    assert_eq!([&first["first_date"], &shop.ok(IMPORT, file("Second"))["first_date"]], ["2027-02-01"; 2]);
    let of_another_bank = "Date,Description,Category,Amount\n01/02/2027,Third,Food,-5.00\n";
    shop.refused(IMPORT, into_checking(of_another_bank.into())).is("MISSING_REQUIRED_FIELD", "day and month");
    shop.world.pass(0);
    shop.ok("undo_import", json!({ "job_id": first["job_id"] }));
    shop.refused(IMPORT, file("First")).is("MISSING_REQUIRED_FIELD", "day and month");
}

#[test]
fn the_file_comes_one_way_and_goes_to_an_active_account() {
    let (shop, file) = (Shop::new(), csv(&[(5, -100, "Tea", "")]));
    shop.refused(IMPORT, json!({ "ledger_id": "1000" })).is("MISSING_REQUIRED_FIELD", "content");
    shop.refused(IMPORT, json!({ "ledger_id": "1000", "content": file, "content_base64": "QQ==" }))
        .is("INVALID_ARGUMENT", "only one");
    shop.refused(IMPORT, json!({ "ledger_id": "6100", "content": file }))
        .is("VALIDATION_ERROR", "no bank account");
    let encoded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, file);
    assert_eq!(shop.job(IMPORT, json!({ "ledger_id": "1000", "content_base64": encoded }))["imported"], 1);
}
