//! The readers of bank files, as pure functions: a file goes in, and lines of text come out.

mod camt;
mod csv;
mod limits;
mod mutations;
mod ofx;
mod questions;
pub mod workbook;
mod xlsx;

use daybook::books::formats::question::Question;
use daybook::books::formats::read_statement;
use daybook::books::formats::statement::{Mapping, Reading, Statement, Wanted};
use daybook::kernel::error::Result;
use daybook::kernel::values::{Currency, FromText};

use crate::support::*;

/// `how` may have a `currency`, `card`, and the mappings `given` and `saved`.
fn read(file: &[u8], how: &Value) -> Result<Statement> {
    let mapping = |name: &str| serde_json::from_value::<Option<Mapping>>(how[name].clone()).unwrap();
    let (given, saved) = (mapping("given"), mapping("saved"));
    let currency = Currency::from_text(how["currency"].as_str().unwrap_or("USD")).unwrap();
    read_statement(
        file,
        Wanted {
            currency,
            is_card: how["card"] == true,
            given: given.as_ref(),
            saved: saved.as_ref(),
            saved_headers: Some("date,description,amount"),
        },
    )
}

fn shown(statement: &Statement) -> String {
    let rows = statement.rows.iter().map(|row| match &row.reading {
        Reading::Line(line) => {
            let id = line.bank_id.as_ref().map(|id| format!(" #{id}")).unwrap_or_default();
            format!("{} {} {}{id}", line.date, line.amount_cents, line.description)
        }
        Reading::Skipped(why) => format!("{} skipped: {why}", row.number),
        Reading::Failed(why) => format!("{} failed: {why}", row.number),
    });
    let closing = statement.closing.map(|it| format!("closing {} {}", it.date, it.amount_cents));
    rows.chain(closing).chain(statement.warnings.iter().cloned()).collect::<Vec<_>>().join("\n")
}

/// An accepted file must read the same with the mapping that it gave.
fn outcome(file: &[u8], how: &Value) -> String {
    match read(file, how) {
        Ok(statement) => {
            let again = read(file, &with(how, json!({ "given": statement.mapping })));
            assert_eq!(again.map(|it| shown(&it)).map_err(|it| it.message), Ok(shown(&statement)));
            shown(&statement)
        }
        Err(error) => match Question::of(&error) {
            Some(Question { field, choices, .. }) => {
                let values: Vec<_> = choices.iter().map(|it| it.value.as_str()).collect();
                format!("asks {field} ({}): {}", values.join(" | "), error.message)
            }
            None => format!("refused: {}", error.message),
        },
    }
}

/// Each expected outcome is exact, or a start that ends in `…`.
#[track_caller]
fn check<F: AsRef<[u8]>>(how: Value, cases: &[(F, &str)]) {
    let wrong = cases.iter().filter_map(|(file, expected)| {
        let actual = outcome(file.as_ref(), &how);
        let is_right =
            expected.strip_suffix('…').map_or(actual == *expected, |start| actual.starts_with(start));
        let file = String::from_utf8_lossy(file.as_ref());
        (!is_right).then(|| format!("{file:.300?}\n  wanted {expected:?}\n  got    {actual:.600?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
