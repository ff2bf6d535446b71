//! Files past a limit, and files made to exhaust memory.

use super::workbook::{Workbook, rows};
use super::xlsx::HEADER;
use super::{camt, check, ofx, read};
use crate::support::*;

#[test]
fn twenty_thousand_rows_are_the_most() {
    let csv = |count| format!("Title\nDate,Amount\n{}Total,1\n", "2027-01-04,-1\n".repeat(count));
    assert_eq!(read(csv(20_000).as_bytes(), &json!({})).unwrap().rows.len(), 20_001);
    let files = [
        csv(20_001).into_bytes(),
        ofx::of_entries(&"<STMTTRN>".repeat(20_001)).into(),
        camt::of_entries(&"<Ntry/>".repeat(20_001)).into(),
        Workbook::of(rows(&["1"]).repeat(30_000)).bytes(),
    ];
    check(
        json!({}),
        &files.map(|file| (file, "refused: The file has more than 20,000 rows, which is the limit.")),
    );
    check(json!({}), &[(vec![b'a'; (10 << 20) + 1], "refused: A file must be at most 10 MB.")]);
}

#[test]
fn the_sheets_of_a_workbook_share_its_limits() {
    let sheets = vec![("name=\"A\"", "<row><c><v>1</v></c></row>".repeat(17_000)); 6];
    let file = Workbook { sheets, ..Workbook::default() }.bytes();
    check(json!({}), &[(file, "refused: The file has more than 100,000 rows in all its sheets…")]);
}

/// Sets the unzipped size that the archive's directory gives for its first part.
fn declaring(mut file: Vec<u8>, size: u32) -> Vec<u8> {
    let entry = file.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    file[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    file
}

#[test]
fn a_bomb_is_refused() {
    let padded = Workbook::of(rows(&[HEADER]) + &"<row/>".repeat(100_000)).bytes();
    let long = format!("<si><t>{}</t></si>", "a".repeat(100_000));
    let repeated = rows(&["<c t=\"s\"><v>0</v></c>"]).repeat(200);
    let entities =
        "<!DOCTYPE Document [<!ENTITY a \"aaaa\"><!ENTITY b \"&a;&a;&a;&a;\">]><Document>&b;</Document>";
    let far = rows(&[HEADER]) + "<row r=\"1048576\"><c r=\"XFD1048576\"><v>1</v></c></row>";
    let low = rows(&[HEADER]) + &rows(&["@46391|Shop|oops"]).replace("<row>", "<row r=\"1048576\">");
    let too_much = "refused: The file has more than 12 MB of text…";
    check(
        json!({}),
        &[
            (
                declaring(padded.clone(), (50 << 20) + 1),
                "refused: The file has more than 50 MB when unzipped…",
            ),
            (
                declaring(padded, 100),
                "refused: The file is damaged or incomplete: a part does not unzip to the size…",
            ),
            (Workbook { strings: &long.repeat(130), ..Workbook::of(String::new()) }.bytes(), too_much),
            (Workbook { strings: &long, ..Workbook::of(repeated) }.bytes(), too_much),
            (
                Workbook::of(rows(&[&"a".repeat(200_000)])).bytes(),
                "refused: The file has more than 128 KB in one value…",
            ),
            (Workbook::of(far).bytes(), "refused: The file has more than 256 columns…"),
            (Workbook::of(low).bytes(), "1048576 failed…"),
            (entities.into(), "refused: The file has a DTD…"),
            (
                "<a>".repeat(1000).into(),
                "refused: The file is damaged or incomplete: its XML is nested too deeply.",
            ),
        ],
    );
}
