use super::check;
use crate::support::*;

pub const SGML: &str = "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD
<BANKACCTFROM><ACCTID>111</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20270105235900.000[-8:PST]<TRNAMT>-4,50<FITID>b<NAME>B&Q <3 &amp; Co<MEMO>Nails
<BANKACCTTO><ACCTID>999</BANKACCTTO></STMTTRN>
<STMTTRN><TRNTYPE>CHECK<DTPOSTED>20270104<TRNAMT>-8,95000<FITID><CHECKNUM>319
</BANKTRANLIST><LEDGERBAL><BALAMT>100,25<DTASOF>20270106120000</LEDGERBAL>
<AVAILBAL><BALAMT>5<DTASOF>20270107</AVAILBAL></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>";

fn card(account: &str, entries: &str) -> String {
    format!(
        "<CCSTMTRS><CURDEF>USD</CURDEF><CCACCTFROM><ACCTID>{account}</ACCTID></CCACCTFROM>\
         <BANKTRANLIST>{entries}</BANKTRANLIST></CCSTMTRS>"
    )
}

pub fn xml(statements: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<?OFX OFXHEADER=\"200\"?>\n<OFX>{statements}</OFX>")
}

pub fn of_entries(entries: &str) -> String {
    xml(&card("4111", entries))
}

pub fn entry(amount: &str, more: &str) -> String {
    format!(
        "<STMTTRN><DTPOSTED>20270104</DTPOSTED><TRNAMT>{amount}</TRNAMT><NAME>Shop</NAME>{more}</STMTTRN>"
    )
}

#[test]
fn both_versions_are_read() {
    let one = |amount, more| of_entries(&entry(amount, more));
    check(
        json!({ "card": true }),
        &[
            (
                SGML.into(),
                "2027-01-04 -895 CHECK 319\n2027-01-05 -450 B&Q <3 & Co Nails #b\nclosing 2027-01-06 10025",
            ),
            (
                one("-12.500", "<FITID/><!-- <TRNAMT>9 --><MEMO><![CDATA[<b> &amp;]]> &#233;</MEMO>"),
                "2027-01-04 -1250 Shop <b> &amp; é",
            ),
            (one("+1,234.50", "<MEMO>Shop on the corner</MEMO>"), "2027-01-04 123450 Shop on the corner"),
            (one("-1", "<ORIGCURRENCY><CURSYM>EUR</CURSYM></ORIGCURRENCY>"), "2027-01-04 -100 Shop"),
            (
                one("-1", "<CURRENCY><CURSYM>EUR</CURSYM></CURRENCY>"),
                "1 failed: It is in EUR, but these books are in USD.",
            ),
            (one("-1.005", ""), "1 failed: \"-1.005\" has more than 2 decimal places."),
            (one("-1", "").replace("STMTTRN", "STMTTRNP"), "1 skipped: It is pending."),
            (one("-1", "").replace("20270104", "20271304"), "1 failed: \"20271304\" is not a date…"),
            (SGML.replace("USD", "CAD"), "refused: The file is in CAD, but these books are in USD."),
            (
                SGML.chars().take(300).collect(),
                "refused: The file is damaged or incomplete: it ends in the middle of a statement.",
            ),
            (
                xml("<INVSTMTRS></INVSTMTRS>"),
                "refused: The file has no statement of a bank account or a card.",
            ),
        ],
    );
    check(json!({ "given": { "purchases": "positive" } }), &[(one("5", ""), "2027-01-04 -500 Shop")]);
}

#[test]
fn one_of_several_accounts_is_asked_for() {
    let file = xml(&(card("11 A", &entry("-1", "")) + &card("22", &entry("-2", ""))));
    check(
        json!({}),
        &[(&file, "asks account (11 A | 22): The file has 2 accounts, and one is imported at a time.")],
    );
    check(json!({ "given": { "account": "11a" } }), &[(&file, "2027-01-04 -100 Shop")]);
    check(
        json!({ "given": { "account": "33" } }),
        &[(&file, "asks account (11 A | 22): The file has no account \"33\".")],
    );
    check(
        json!({ "saved": { "account": "22" } }),
        &[
            (file, "2027-01-04 -200 Shop"),
            (of_entries(""), "This file is of account 4111, but the last one here was of 22."),
        ],
    );
}
