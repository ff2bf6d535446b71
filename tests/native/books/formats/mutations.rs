//! Damaged files are refused or read, and whatever is read keeps the readers' promises.

use daybook::kernel::error::Code;
use fastrand::Rng;

use super::workbook::{Workbook, rows};
use super::{camt, ofx, read};
use crate::support::*;

const PIECES: [&str; 22] = [
    "\"",
    ",",
    ";",
    "\n",
    "\r",
    "<",
    ">",
    "</",
    "&",
    "&#",
    "-",
    ".",
    "e99",
    "é",
    "€",
    "\0",
    ":",
    "99999999999999999999",
    "<![CDATA[",
    "_x",
    " DR",
    "(",
];

fn mutated(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut file = sample.to_vec();
    for _ in 0..random.u8(1..4) {
        let start = random.usize(..file.len());
        let end = file.len().min(start + random.usize(..12));
        let piece = match random.u8(..4) {
            0 => vec![random.u8(..)],
            1 => sample[random.usize(..sample.len())..].iter().copied().take(random.usize(1..40)).collect(),
            _ => PIECES[random.usize(..PIECES.len())].into(),
        };
        file.splice(start..if random.bool() { start } else { end }, piece);
    }
    file
}

#[test]
fn no_damage_causes_a_panic() {
    let csv = "Opening balance;10\nDate;Description;Amount;Balance\n15/01/27;\"A;\nb\";(1,50);8,50\n16/01/27;B;1.000,00 $;1.008,50\nTotal;;998,50\n";
    let bare = "4 Jan 2027,Shop,4.50,D\n2027-01-05 10:00,Acme,\"1,000.00\",C\n";
    let sheet = rows(&["Date|Description|Debit|Credit", "@46391|A_x000D_|4.5|", "46392|B||1.5E3"]);
    let as_is: fn(Vec<u8>) -> Vec<u8> = |file| file;
    let zipped: fn(Vec<u8>) -> Vec<u8> = |rows| Workbook::of(String::from_utf8_lossy(&rows).into()).bytes();
    let samples = [
        (csv.into(), as_is, 600),
        (bare.into(), as_is, 600),
        (ofx::SGML.into(), as_is, 400),
        (camt::sample().into(), as_is, 200),
        (Workbook::of(sheet.clone()).bytes(), as_is, 300),
        (sheet.into_bytes(), zipped, 150),
    ];
    for (seed, (sample, pack, rounds)) in (0..).zip(samples) {
        let (mut random, mut lines) = (Rng::with_seed(seed), 0);
        for _ in 0..rounds {
            match read(&pack(mutated(&sample, &mut random)), &json!({})) {
                Err(error) => {
                    assert!(error.code == Code::InvalidArgument && error.message.len() < 700, "{error:?}")
                }
                Ok(statement) => {
                    let read: Vec<_> = statement.rows.iter().filter_map(|row| row.reading.line()).collect();
                    assert!(read.is_sorted_by_key(|line| line.date));
                    assert!(read.iter().all(
                        |it| it.amount_cents != 0 && (1..=500).contains(&it.description.chars().count())
                    ));
                    lines += read.len();
                }
            }
        }
        assert!(lines > 0, "every mutation of sample {seed} was refused");
    }
}
