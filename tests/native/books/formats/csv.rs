use super::check;
use crate::support::*;

const TWO: &str = "2027-01-04 -450 Coffee\n2027-01-15 125000 Acme";

fn one(date: &str, amount: &str) -> String {
    format!("Date;Description;Amount\n{date};Shop;{amount}\n")
}

#[test]
fn every_layout_gives_the_same_lines() {
    let files = [
        "Date,Description,Amount\n2027-01-04,Coffee,-4.50\n2027-01-15,Acme,\"1,250.00\"\n",
        "\u{feff}\"Date\",\"Description\",\"Amount\"\r\n2027-01-04,Coffee,-4.50\r\n2027-01-15,Acme,1250",
        "Date\tDescription\tAmount\r2027-01-04\tCoffee\t-4.50\r2027-01-15\tAcme\t1,250.00\r",
        "sep=|\nDate|Description|Amount|\n2027-01-04|Coffee|-4.50|\n2027-01-15|Acme|1250|\n|||\n",
        "Amount, Date, Description\n-4.50, 2027-01-04, \"Coffee\"\n \n\"1,250.00\", 2027-01-15, Acme\n",
        "Fern Bank, N.A.\nPeriod,2027-01-01,2027-01-31\n\nDate,Description,Amount\n2027-01-04,Coffee,-4.50\n2027-01-15,Acme,1250\n",
        "Date,Description,Amount\n2027-01-15,Acme,1250\n2027-01-04,Coffee,-4.50\n",
        "2027-01-04,-4.50,*,,Coffee\n2027-01-15,1250.00,*,1001,Acme\n",
        "04.01.2027;Coffee;-4,50\n15.01.2027;Acme;1250,00\n",
        "Päivä;Mikä;Paljonko\n4.1.2027;Coffee;-4,50\n15.1.2027;Acme;1 250,00\n",
        "Date,Details,Money out,Money in\n04/01/2027,Coffee,4.50,\n15/01/2027,Acme,,1250.00\n",
        "Date,Details,Debit,Credit\n01/04/2027,Coffee,-4.50,0.00\n01/15/2027,Acme,-,1250.00\n",
        "Date,Details,Amount,Type\n2027-01-04,Coffee,4.50,DEBIT\n2027-01-15,Acme,1250,Credit\n",
        "Date,Details,Amount,Type\n2027-01-04,Coffee,-4.50,Card\n2027-01-15,Acme,1250,Credit\n",
        "Date,Details,Amount\n2027-01-04,Coffee,4.50\n2027-01-15,Acme,1250.00 CR\n",
        "Wertstellung;Buchungstag;Verwendungszweck;Umsatz;\n01.01.27;04.01.27;Coffee;4,50;S\n01.01.27;15.01.27;Acme;1.250,00;H\n",
        "Date opération;Libellé;Débit;Crédit\n4 janv. 2027;Coffee;4,50;\n15 janv. 2027;Acme;;1\u{202f}250,00\n",
        "Fecha;Concepto;Importe (USD)\n4 de enero de 2027;Coffee;-4,50\n15-ene-27;Acme;1.250,00\n",
        "Data contabile;Valuta;Descrizione;Uscite;Entrate\n04/01/2027;05/01/2027;Coffee;-4,50;\n15/01/2027;16/01/2027;Acme;;1.250,00\n",
        "Datum,Naam / Omschrijving,Af Bij,Bedrag (USD)\n20270104,Coffee,Af,\"4,50\"\n20270115,Acme,Bij,\"1250,00\"\n",
        "Data;Descrição;Débito;Crédito\n04-01-2027;Coffee;4,50;\n15-01-2027;Acme;;1250\n",
        "Bokföringsdag;Text;Belopp\n2027-01-04;Coffee;-4,50\n2027-01-15;Acme;1 250,00\n",
        "Data księgowania;Tytuł;Kwota\n2027-01-04;Coffee;-4,50\n2027-01-15;Acme;1250,00\n",
    ];
    check(json!({}), &files.map(|file| (file, TWO)));
}

#[test]
fn text_is_decoded() {
    let file = "Datum;Beschreibung;Betrag\n2027-01-04;Bäckerei Müller, Straße für Köln;-4,50\n";
    let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{file}").encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 3] =
        [file.chars().map(|it| it as u8).collect(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)];
    check(json!({}), &files.map(|file| (file, "2027-01-04 -450 Bäckerei Müller, Straße für Köln")));
    for (row, count) in [("Shop,\"£50.00\"", 1), ("Shop,\"£50.00\"", 500), ("Shop fee of £5,£50.00", 500)]
    {
        let file =
            format!("Date,Description,Paid out,Paid in\n{}", format!("2027-01-04,{row},\n").repeat(count));
        let file: Vec<_> = file.chars().map(|it| it as u8).collect();
        check(json!({ "currency": "GBP" }), &[(file, "2027-01-04 -5000 Shop…")]);
    }
    let polish = b"Data;Opis;Kwota\n2027-01-04;Op\xB3ata;-1\n";
    check(json!({ "currency": "PLN" }), &[(polish, "2027-01-04 -100 Opłata")]);
    // Only a part of a long file is sampled, which may end within a letter.
    for start in ["é", "éa"] {
        let file =
            format!("Date,Description,Amount,Other,More\n2027-01-04,{start},-1,{0},{0}", "é".repeat(200));
        check(json!({}), &[(file, &format!("2027-01-04 -100 {start}"))]);
    }
}

#[test]
fn the_habits_of_banks_and_processors_are_known() {
    check(
        json!({}),
        &[
            ("Date,Description,Net,VAT,Amount\n2027-01-04,A,-10,-2,-12", "2027-01-04 -1200 A"),
            ("Date,Description,Net,VAT,Gross\n2027-01-04,A,-10,-2,-12", "asks amount…"),
            ("Date,Description,Net\n2027-01-04,A,-10", "2027-01-04 -1000 A"),
            (
                "id,Amount,Fee,Net,Created (UTC),Available On (UTC),Description\nt1,100,3.20,96.80,2027-01-04 10:00,2027-01-06 00:00,A",
                "2027-01-04 9680 A #t1",
            ),
            (
                "Date,Name,Status,Gross,Fee,Net,Balance,Balance Impact\n2027-01-04,A,Pending,9,0,9,9,Credit\n\
                 2027-01-05,B,Completed,-2,0,-2,9,Memo\n2027-01-06,B,Completed,10,-1,9,18,Credit",
                "2027-01-04 900 A\n3 skipped: Its status is memo.\n2027-01-06 900 B\nclosing 2027-01-06 1800",
            ),
            (
                "Date,Description,Amount,Fee,Balance\n2027-01-04,A,-200,4,796\n2027-01-05,B,-6,0,790",
                "2027-01-04 -20000 A\n2027-01-05 -600 B\nclosing 2027-01-05 79000\nThe file has fees.…",
            ),
            (
                "Date,Description,Amount,Balance\n2027-01-05,B,-6, \n2027-01-04,A,-1,9",
                "2027-01-04 -100 A\n2027-01-05 -600 B\nclosing 2027-01-05 300\nThe newest rows have no balance (1 in all)…",
            ),
            ("Date,Counter Party,Reference,Amount\n2027-01-04,Acme,INV-7,5", "2027-01-04 500 Acme INV-7"),
            ("Dato;Tekst;Beløb;Status\n2027-01-04;A;-1;Venter", "2 skipped: It is pending."),
            (
                "Datum;Avisierungstext;Gutschrift;Lastschrift;Label\n2027-01-04;Coop;;-4.5;",
                "2027-01-04 -450 Coop",
            ),
        ],
    );
}

#[test]
fn amounts_are_read_exactly() {
    let cases = [
        ("(12.50)", -1250),
        ("12.50-", -1250),
        ("12.50 DR", -1250),
        ("12.50CR", 1250),
        ("\u{2212}12.50", -1250),
        ("-$12.50", -1250),
        ("$-12.50", -1250),
        ("($1,234.50)", -123_450),
        ("US$ 5", 500),
        ("12.5 USD", 1250),
        ("1.234,56", 123_456),
        ("1 234,56", 123_456),
        ("1'234.56", 123_456),
        ("1,234,567", 123_456_700),
        ("12,34,567.80", 123_456_780),
        ("-8.95000", -895),
        ("+.5", 50),
        ("12.-", 1200),
        ("1.25E+03", 125_000),
        ("１２.５０", 1250),
        ("0,500", 50),
    ];
    for (amount, cents) in cases {
        check(json!({}), &[(one("2027-01-04", amount), &format!("2027-01-04 {cents} Shop"))]);
    }
    let faults = [
        ("8.9512", "has more than 2 decimal places"),
        ("1,23,4", "is not an amount"),
        ("--5", "is not an amount"),
        ("(5", "is not an amount"),
        ("5 apples", "is not an amount"),
        ("5k", "is not an amount"),
        ("-5 CR", "is not an amount"),
        ("100000000000.01", "is too large"),
        ("1e99", "is too large"),
    ];
    for (amount, why) in faults {
        check(json!({}), &[(one("2027-01-04", amount), &format!("2 failed: {amount:?} {why}."))]);
    }
    check(json!({ "currency": "JPY" }), &[(one("2027-01-04", "¥1,234,000"), "2027-01-04 1234000 Shop")]);
    check(json!({ "currency": "KWD" }), &[(one("2027-01-04", "1,234.567"), "2027-01-04 1234567 Shop")]);
    check(json!({ "currency": "CZK" }), &[(one("2027-01-04", "-12,50 Kč"), "2027-01-04 -1250 Shop")]);
    check(json!({ "currency": "CHF" }), &[(one("2027-01-04", "Fr. 1’200.50"), "2027-01-04 120050 Shop")]);
}

#[test]
fn dates_are_read_without_their_time() {
    let dates = [
        "2027-01-15",
        "2027/1/15",
        "20270115",
        "15012027",
        "15/01/2027",
        "1/15/2027",
        "15 Jan 2027",
        "15JAN27",
        "Fri, January 15th, 2027",
        "15. Januar 2027",
        "2027-01-15T23:30:00-08:00",
        "1/15/2027 11:59 PM",
        "46402",
        "2027年1月15日",
    ];
    check(json!({}), &dates.map(|date| (one(date, "5"), "2027-01-15 500 Shop")));
    check(
        json!({}),
        &[
            (one("05/05/2027", "5"), "2027-05-05 500 Shop"),
            (one("2027-02-30", "5"), "2 failed: \"2027-02-30\" is not a date."),
        ],
    );
}

#[test]
fn every_row_is_accounted_for() {
    let file = "Date,Description,Amount,Status,Transaction ID\n\
        2027-01-04,\"Two\nlines, \"\"quoted\"\"\",-4.50,Posted,A1\n\n\
        2027-01-05,TOTAL,-60.00,,\n\
        2027-01-06,Hotel,-99,Pending,\n\
        2027-01-06,Hotel,-99,Declined,\n\
        2027-01-07,Nothing,0.00,,\n\
        2027-01-08,Shop, Inc,-1,Posted,A2\n\
        ,Lost,-2,,\n\
        2027-01-09,,3,,\n\
        Total,,-61.50,,\n\
        Thank you for banking with us\n";
    let expected = "2027-01-04 -450 Two lines, \"quoted\" #A1\n2027-01-05 -6000 TOTAL\n5 skipped: It is pending.\n\
        6 skipped: Its status is declined.\n7 skipped: Its amount is zero.\n\
        8 failed: It has more cells than there are columns. Put quotes around any cell that has the separator in it.\n\
        9 failed: It has no date.\n2027-01-09 300 (no description)\n11 skipped: It is a total.\n\
        12 skipped: It has neither a date nor an amount.";
    check(
        json!({}),
        &[
            (file, expected),
            ("Date,Description,Amount\n2027-01-04,Shop,-4,50\n", "2 failed: It has more cells…"),
            (
                "Date,Description,Amount\n2027-01-04,A,-1\n2027-01-05,B,-2\n,,-3\n",
                "2027-01-04 -100 A\n2027-01-05 -200 B\n4 skipped: It is a total.",
            ),
            (
                "Date,Description,Debit,Credit\n2027-01-04,A,1,2\n",
                "2 failed: It has both a debit and a credit.",
            ),
            (
                "Date,Description,Debit,Credit\n2027-01-04,A,1,\n2027-01-05,Undone,-1,\n",
                "2027-01-04 -100 A\n2027-01-05 100 Undone",
            ),
            (
                "Date,Payee,Description,Memo,Amount\n2027-01-04,Elm,Rent,May,-1\n",
                "2027-01-04 -100 Elm Rent May",
            ),
            (
                "Date,Description,Amount\n2027-01-04,\"A,-1\n2027-01-05,\"B\",-2\n",
                "refused: Row 2 has a quote that is never closed…",
            ),
            (
                "Date,Description,Amount\n2027-01-04,A,1\n2027-01-05,B,2\n",
                "2027-01-04 100 A\n2027-01-05 200 B\nEvery row is money in.…",
            ),
            (
                "Date,Description,Kind,Amount\n2027-01-04,A,Purchase,1\n2027-01-05,B,Payment,2\n",
                "asks purchases…",
            ),
            ("Name,Email\nAnn,ann@example.com\n", "refused: The file has no transactions…"),
        ],
    );
}

#[test]
fn another_currency_is_refused() {
    let refusal = "refused: The file is in EUR, but these books are in USD.";
    check(
        json!({}),
        &[
            ("Date,Description,Amount,Currency\n2027-01-04,A,-1,EUR\n", refusal),
            ("Date,Description,Amount (EUR)\n2027-01-04,A,-1\n", refusal),
            ("Currency:,EUR\nDate,Description,Amount\n2027-01-04,A,-1\n", refusal),
            ("Date,Description,Amount\n2027-01-04,A,-1 €\n", "refused: The file is in €…"),
            ("Date,Description,Amount\n2027-01-04,A,C$1\n", "refused: The file is in C$…"),
            ("Date,Description,Amount (EUR),Amount (USD)\n2027-01-04,A,-1,-2\n", "2027-01-04 -200 A"),
            (
                "Date,Description,Amount,Currency\n2027-01-04,A,-1,USD\n2027-01-04,B,-1,EUR\n",
                "2027-01-04 -100 A\n3 failed: It is in EUR, but these books are in USD.",
            ),
        ],
    );
}

#[test]
fn balances_are_checked() {
    let file = |rows: &str| format!("Date,Description,Amount,Balance\n{}", rows.replace("D", "2027-01-0"));
    let (lines, asks) = (
        "2027-01-01 -100 A\n2027-01-02 -200 B\n2027-01-02 500 C\nclosing 2027-01-02 1200",
        "asks balance (none): The balances do not add up: ",
    );
    check(
        json!({}),
        &[
            (file("D1,A,-1,9\nD2,B,-2,7\nD2,C,5,12"), lines),
            (file("D2,C,5,12\nD2,B,-2,7\nD1,A,-1,9"), lines),
            (file("D1,A,-1,9\nD2,B,-2,\nD2,C,5,12"), lines),
            (file("D1,A,-1,9\nD2,B,-2,12\nD2,C,5,12"), lines),
            (file("D1,A,-1,9\nD2,B,-2,12\nD2,C,5,14"), lines),
            ("2027-01-01,A,-1,9\n2027-01-02,B,-2,7\n2027-01-02,C,5,12".into(), lines),
            (file("D2,C,5,12\nD2,B,-2,7"), "2027-01-02 -200 B\n2027-01-02 500 C\nclosing 2027-01-02 1200"),
            (
                file("D1,A,-1,9\nD2,B,-2,7\nD3,C,5,11"),
                &format!("{asks}row 4 says $11.00, but its amount leads to $12.00.…"),
            ),
            (
                file("D1,A,-1,9\nD2,B,oops,7\nD3,C,5,12"),
                "2027-01-01 -100 A\n3 failed: \"oops\" is not an amount.\n2027-01-03 500 C\nclosing 2027-01-03 1200",
            ),
            (
                file("D1,Opening balance,,10\nD1,A,-1,9"),
                "2 skipped: It states a balance.\n2027-01-01 -100 A\nclosing 2027-01-01 900",
            ),
            (
                file("D1,Opening balance,,11\nD1,A,-1,9\nD2,B,-2,7"),
                &format!("{asks}the opening balance of $11.00…"),
            ),
            (file("D1,A,-1,9\nD2,B,-2,7\n,Closing balance,,6"), &format!("{asks}the last row leaves $7.00…")),
            (
                "Opening balance,10\nClosing balance,9\nDate,Description,Amount\n2027-01-01,A,-1".into(),
                "2027-01-01 -100 A\nclosing 2027-01-01 900",
            ),
            (
                "Opening balance,10\nClosing balance,8\nDate,Description,Amount\n2027-01-01,A,-1".into(),
                &format!("{asks}the opening balance of $10.00…"),
            ),
            (
                "Date,Description,Amount,Fee,Balance\n2027-01-01,A,-1,0,9\n2027-01-02,B,-2,0.50,6.50".into(),
                "2027-01-01 -100 A\n2027-01-02 -250 B\nclosing 2027-01-02 650",
            ),
        ],
    );
    let unchecked = json!({ "given": { "balance": "none" } });
    check(unchecked, &[(file("D1,A,-1,9\nD2,B,-2,99"), "2027-01-01 -100 A\n2027-01-02 -200 B")]);
    check(json!({ "saved": { "balance": "none" } }), &[(file("D1,A,-1,9\nD2,B,-2,99"), "asks balance…")]);
}
