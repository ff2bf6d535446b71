use super::check;
use super::workbook::{Workbook, rows, zip};
use crate::support::*;

pub const HEADER: &str = "Date|Description|Amount";

fn one(row: &str) -> Workbook<'static> {
    Workbook::of(rows(&[HEADER, row]))
}

#[test]
fn cells_are_read_by_their_type() {
    let strings = "<si><r><t>Caf</t></r><r><t>é_x000D_ </t></r><r><t>Ann</t></r><rPh><t>no</t></rPh></si>";
    let cases = [
        (one("@46391.999|Shop|-4.5"), "2027-01-04 -450 Shop"),
        (one("46391|Shop|1.234"), "2027-01-04 123 Shop"),
        (one("@46391|Shop|-1.005"), "2027-01-04 -101 Shop"),
        (one("@46391|Shop|2.6749999999999998"), "2027-01-04 268 Shop"),
        (one("@46391|Shop|1.0049"), "2027-01-04 100 Shop"),
        (one("@46391|Shop|1.5E-2"), "2027-01-04 2 Shop"),
        (one("15.01.2027|Shop|'-1.234,50"), "2027-01-15 -123450 Shop"),
        (
            one("<c t=\"d\"><v>2027-01-04T10:00:00</v></c>|Shop|<c><f>1+1</f><v>2</v></c>"),
            "2027-01-04 200 Shop",
        ),
        (Workbook { is_1904: true, ..one("@44929|Shop|1") }, "2027-01-04 100 Shop"),
        (Workbook { is_1904: true, ..one("44929|Shop|1") }, "2027-01-04 100 Shop"),
        (Workbook { strings, ..one("@46391|<c t=\"s\"><v>0</v></c>|1") }, "2027-01-04 100 Café Ann"),
        (one("@46391|<c r=\"C2\"><v>1</v></c>"), "2027-01-04 100 (no description)"),
        (one("@46391|Shop|'1.234"), "asks decimal_mark…"),
        (one("@46391|Shop|<c t=\"e\"><v>#N/A</v></c>"), "2 failed: \"#N/A\" is not an amount."),
        (one("@46391|Shop|<c><f>1+1</f><v/></c>"), "2 failed: \"(a formula that was never calculated)\"…"),
        (
            one("@46391|<c t=\"s\"><v>9</v></c>|1"),
            "refused: The file is damaged or incomplete: a text of row 2 is missing.",
        ),
    ];
    check(json!({}), &cases.map(|(book, expected)| (book.bytes(), expected)));
}

#[test]
fn the_sheet_with_transactions_is_found_or_asked_for() {
    let sheet = |name, amount| (name, rows(&["Statement", HEADER, &format!("@46391|Shop|{amount}")]));
    let notes = || ("name=\"Notes\"", rows(&["Printed|@46391|3"]));
    let book = |sheets| Workbook { sheets, ..Workbook::default() }.bytes();
    let two = book(vec![notes(), sheet("name=\"May\"", 1), sheet("name=\"June\"", 2)]);
    check(
        json!({}),
        &[
            (
                book(vec![notes(), sheet("name=\"Old\" state=\"hidden\"", 1), sheet("name=\"May\"", 2)]),
                "2027-01-04 200 Shop",
            ),
            (two.clone(), "asks sheet (May | June)…"),
        ],
    );
    check(json!({ "given": { "sheet": "june" } }), &[(two, "2027-01-04 200 Shop")]);
}

#[test]
fn another_format_is_named() {
    let whole = one("@46391|Shop|1").bytes();
    check(
        json!({}),
        &[
            (b"%PDF-1.7".to_vec(), "refused: The file is a PDF…"),
            (
                b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec(),
                "refused: The file is an old Excel workbook (.xls)…",
            ),
            (zip(&[("content.xml", "<a/>")]), "refused: The file is an OpenDocument file (.ods)…"),
            (zip(&[("may.csv", "")]), "refused: The file is a zip archive…"),
            (b"<html><table>".to_vec(), "refused: The file is a web page…"),
            (b"!Type:Bank\nD1/4/2027".to_vec(), "refused: The file is in the QIF format…"),
            (b":20:A\n:25:B".to_vec(), "refused: The file is in the MT940 format…"),
            (vec![0; 100], "refused: The file is not text…"),
            (b" \n".to_vec(), "refused: The file is empty."),
            (whole[..whole.len() - 30].to_vec(), "refused: The file is damaged or incomplete…"),
        ],
    );
}
