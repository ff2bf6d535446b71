//! What a file leaves open is asked, and a mapping answers it.

use daybook::books::formats::question::Question;

use super::{check, read};
use crate::support::*;

const OPEN_DATES: &str = "Date,Description,Amount\n03/04/2026,Shop,-1\n";
const OPEN_MARK: &str = "Date;Description;Amount\n2026-04-03;Shop;-1,230\n";
const CARD: &str =
    "Date,Description,Amount,Balance\n2027-01-04,Shop,4.50,104.50\n2027-01-05,Payment,-100,4.50\n";

#[test]
fn an_open_date_order_or_decimal_mark_is_never_guessed() {
    check(
        json!({}),
        &[
            (
                OPEN_DATES,
                "asks date_format (DD/MM/YYYY | MM/DD/YYYY): The order of day and month cannot be told from the file's dates, such as \"03/04/2026\" in row 2.",
            ),
            (
                "Date,Amount\n13/04/2026,-1\n04/13/2026,-1\n",
                "asks date_format (DD/MM/YYYY | MM/DD/YYYY | YYYY-MM-DD): No one order…",
            ),
            ("Date,Amount\n27-01-15,-1\n27-01-20,-1\n", "asks date_format (DD/MM/YYYY | YYYY-MM-DD)…"),
            (
                OPEN_MARK,
                "asks decimal_mark (. | ,): The decimal mark cannot be told from the file's numbers, such as \"-1,230\" in row 2.",
            ),
            (
                "Date;Amount\n2026-04-03;1.50\n2026-04-03;1,50\n",
                "asks decimal_mark (. | ,): The file has two decimal marks…",
            ),
            (&format!("{OPEN_MARK}2026-04-04;Late;0.50\n"), "2026-04-03 -123000 Shop\n2026-04-04 50 Late"),
        ],
    );
    for source in ["given", "saved"] {
        let answered =
            |mapping: Value, file, expected| check(json!({ source: mapping }), &[(file, expected)]);
        answered(json!({ "date_format": "DD/MM/YYYY" }), OPEN_DATES, "2026-04-03 -100 Shop");
        answered(json!({ "date_format": "%m/%d/%Y" }), OPEN_DATES, "2026-03-04 -100 Shop");
        answered(json!({ "decimal_mark": "," }), OPEN_MARK, "2026-04-03 -123 Shop");
        answered(json!({ "decimal_mark": "." }), OPEN_MARK, "2026-04-03 -123000 Shop");
    }
}

#[test]
fn a_saved_mapping_counts_only_where_it_fits() {
    let saved =
        json!({ "date": "Date", "amount": "Amount", "date_format": "DD/MM/YYYY", "decimal_mark": "," });
    check(
        json!({ "saved": saved }),
        &[
            (OPEN_DATES, "2026-04-03 -100 Shop"),
            ("Date,Description,Amount\n04/13/2026,Shop,-1.50\n", "2026-04-13 -150 Shop"),
            ("Posting Date,Description,Amount\n03/04/2026,Shop,-1\n", "asks date_format…"),
        ],
    );
    let given = json!({ "given": { "date_format": "DD/MM/YYYY" } });
    check(
        given,
        &[("Date,Amount\n04/13/2026,-1\n", "2 failed: \"04/13/2026\" is not a date as DD/MM/YYYY.")],
    );
}

#[test]
fn the_sign_is_asked_unless_the_file_proves_it() {
    let read = "2027-01-04 -450 Shop\n2027-01-05 10000 Payment";
    check(
        json!({ "card": true }),
        &[
            (CARD, "asks purchases (negative | positive)…"),
            ("Date,Description,Debit,Credit\n2027-01-04,Shop,4.50,\n2027-01-05,Payment,,-100\n", read),
            (
                "Date,Description,Amount,Type\n2027-01-04,Shop,4.50,Debit\n2027-01-05,Payment,-100,Credit\n",
                read,
            ),
        ],
    );
    let answered = json!({ "card": true, "given": { "purchases": "positive" } });
    check(answered, &[(CARD, &format!("{read}\nclosing 2027-01-05 -450"))]);
    check(json!({}), &[("Date,Amount,Balance\n2027-01-04,1,9\n2027-01-05,2,7\n", "asks purchases…")]);
}

#[test]
fn columns_that_cannot_be_told_are_asked() {
    let file = "2027-01-04,Shop,4.50,,95.50\n2027-01-05,Acme,,10.00,105.50\n";
    check(
        json!({}),
        &[
            (file, "asks amount (1 | 2 | 3 | 4 | 5)…"),
            ("2027-01-04,2027-01-05,Shop,-1\n", "asks date…"),
            (
                "Date,Description,Debit,Other\n2027-01-04,Shop,1,\n",
                "asks credit (Date | Description | Debit | Other | none)…",
            ),
        ],
    );
    let by_position = json!({ "given": { "debit": "3", "credit": "4", "balance": "5" } });
    check(by_position, &[(file, "2027-01-04 -450 Shop\n2027-01-05 1000 Acme\nclosing 2027-01-05 10550")]);
    check(
        json!({ "given": { "date": "when", "amount": "B" } }),
        &[
            ("Title\nWhen,What,A,B\n2027-01-04,Shop,1,-2\n", "2027-01-04 -200 Shop"),
            (OPEN_DATES, "asks date (Date | Description | Amount): The file has no column \"when\"."),
        ],
    );
    let accounts = "Account number,Date,Description,Amount\n11,2027-01-04,A,-1\n22,2027-01-04,B,-2\n";
    check(json!({}), &[(accounts, "asks account (11 | 22)…")]);
    check(
        json!({ "given": { "account": "22" } }),
        &[(accounts, "2 skipped: It is of another account.\n2027-01-04 -200 B")],
    );
}

#[test]
fn a_question_carries_all_that_is_needed_to_put_it() {
    let question = Question::of(&read(OPEN_DATES.as_bytes(), &json!({})).unwrap_err()).unwrap();
    let column = |name, sample| json!({ "name": name, "samples": [sample] });
    assert_eq!(
        json!(question),
        json!({
            "field": "date_format",
            "choices": [
                { "value": "DD/MM/YYYY", "label": "DD/MM/YYYY: 03/04/2026 is 2026-04-03" },
                { "value": "MM/DD/YYYY", "label": "MM/DD/YYYY: 03/04/2026 is 2026-03-04" },
            ],
            "columns": [column("Date", "03/04/2026"), column("Description", "Shop"), column("Amount", "-1")],
            "mapping": { "date": "Date", "description": "Description", "amount": "Amount" },
        })
    );
}
