use super::check;
use crate::support::*;

fn amount(signed: &str) -> String {
    let side = if signed.starts_with('-') { "DBIT" } else { "CRDT" };
    format!("<Amt Ccy=\"USD\">{}</Amt><CdtDbtInd>{side}</CdtDbtInd>", signed.trim_start_matches('-'))
}

fn balance(code: &str, signed: &str) -> String {
    format!(
        "<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>{}<Dt><Dt>2027-01-05</Dt></Dt></Bal>",
        amount(signed)
    )
}

pub fn entry(signed: &str, status: &str, more: &str) -> String {
    format!(
        "<Ntry>{}<Sts>{status}</Sts><BookgDt><DtTm>2027-01-04T23:30:00-05:00</DtTm></BookgDt>\
         <ValDt><Dt>2027-01-09</Dt></ValDt>{more}</Ntry>",
        amount(signed)
    )
}

fn statement(account: &str, inside: &str) -> String {
    format!("<Stmt><Acct><Id><IBAN>{account}</IBAN></Id></Acct>{inside}</Stmt>")
}

fn document(statements: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?><Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:camt.053.001.08\">\
         <BkToCstmrStmt>{statements}</BkToCstmrStmt></Document>"
    )
}

pub fn of_entries(entries: &str) -> String {
    document(&statement("DE01", entries))
}

pub fn sample() -> String {
    let parties =
        "<RltdPties><Dbtr><Pty><Nm>Acme</Nm></Pty></Dbtr><Cdtr><Nm>Elm &amp; Co</Nm></Cdtr></RltdPties>";
    let details = format!(
        "<TxDtls>{}{parties}<RmtInf><Ustrd>No.</Ustrd><Ustrd>7</Ustrd></RmtInf></TxDtls>",
        amount("1")
    );
    let one = format!("<NtryDtls>{details}</NtryDtls>");
    of_entries(
        &[
            balance("PRCD", "-10"),
            balance("CLBD", "60.50"),
            balance("CLAV", "1"),
            entry("100.50", "BOOK", &format!("<AcctSvcrRef>R1</AcctSvcrRef>{one}")),
            entry("-5", "<Cd>BOOK</Cd>", &one),
            entry("5", "BOOK", &format!("<RvslInd>true</RvslInd>{one}")),
            entry(
                "-30",
                "BOOK",
                &format!("<NtryDtls>{details}{details}</NtryDtls><AddtlNtryInf>Wages</AddtlNtryInf>"),
            ),
            entry("-7", "<Cd>PDNG</Cd>", ""),
        ]
        .concat(),
    )
}

#[test]
fn each_booked_entry_is_one_line() {
    let lines = "2027-01-04 10050 Acme No. 7 #R1\n2027-01-04 -500 Elm & Co No. 7\n2027-01-04 500 Elm & Co No. 7\n\
                 2027-01-04 -3000 Wages\n5 skipped: It is pending.\nclosing 2027-01-05 6050";
    let prefixed = sample().replace('<', "<c:").replace("<c:/", "</c:").replace("<c:?", "<?");
    check(json!({}), &[(sample(), lines), (prefixed, lines), (sample().replace("PRCD", "OPBD"), lines)]);
}

#[test]
fn a_statement_that_cannot_be_right_is_refused() {
    check(
        json!({}),
        &[
            (
                sample().replace("60.50", "60.51"),
                "refused: The balances do not add up: the opening balance of -$10.00 and transactions of $70.50 make $60.50, but the closing balance is $60.51.",
            ),
            (sample().replace("USD", "EUR"), "refused: The file is in EUR, but these books are in USD."),
            (sample().replacen("USD", "SEK", 1), "refused: The statement mixes currencies…"),
            (
                sample().replace("BkToCstmrStmt", "BkToCstmrAcctRpt"),
                "refused: The file is a CAMT.052 report…",
            ),
            (
                sample().replace("</Document>", ""),
                "refused: The file is damaged or incomplete: it ends too early.",
            ),
            ("<note/>".into(), "refused: The file is XML, but not a CAMT.053 statement…"),
        ],
    );
}

#[test]
fn an_accounts_statements_are_joined_and_another_accounts_are_left() {
    let (first, second) =
        (statement("DE01", &entry("-1", "BOOK", "")), statement("DE01", &entry("2", "BOOK", "")));
    let broken = statement("DE02", &(balance("OPBD", "1") + &balance("CLBD", "2")));
    let file = document(&[first, broken, second].concat());
    check(json!({}), &[(&file, "asks account (DE01 | DE02)…")]);
    let lines = "2027-01-04 -100 (no description)\n2027-01-04 200 (no description)";
    check(json!({ "given": { "account": "de 01" } }), &[(&file, lines)]);
}
