//! A file's cells as the values of arguments.

use serde_json::{Value, json};

use super::item::Unread;
use super::subject::{Field, Holds, Subject};
use crate::books::formats::dates::{DateFormat, WrittenDate, read_day};
use crate::books::formats::numbers::{DecimalMark, WrittenNumber, is_unit_of, other_currency, read_amount};
use crate::books::formats::question::Doubt;
use crate::books::formats::table::{Cell, NamedRow};
use crate::books::money::Decimal;
use crate::books::prelude::*;

/// How one file writes its dates and numbers.
pub struct Notation {
    pub currency: Currency,
    pub date_format: Option<DateFormat>,
    pub decimal_mark: Option<DecimalMark>,
    pub is_1904: bool,
}

impl Notation {
    /// Works out from all the rows whatever was not given.
    pub fn settle(&mut self, subject: Subject, rows: &[NamedRow]) -> Result<(), Doubt> {
        let cells = |holds: &'static [Holds]| {
            let fields = subject.fields().filter(move |it| holds.contains(&it.holds));
            fields.flat_map(|field| rows.iter().map(|row| (row.number(), row.cell(field.heading.name))))
        };
        if self.date_format.is_none() {
            let dates = cells(&[Holds::Date])
                .filter_map(|(row, it)| Some((row, it.text, WrittenDate::of(it.text, false)?)));
            self.date_format = DateFormat::of(&dates.collect::<Vec<_>>(), None)?;
        }
        if self.decimal_mark.is_none() {
            self.decimal_mark = DecimalMark::of(&mut cells(&[Holds::Money, Holds::Number]), None)?;
        }
        Ok(())
    }

    fn number(&self, cell: Cell) -> Result<Value, String> {
        let number =
            WrittenNumber::of(cell).filter(|it| matches!(it.unit.as_str(), "" | "%") && it.side.is_none());
        match number.map(|it| it.scaled(self.decimal_mark, 4)) {
            Some(Ok(scaled @ 0..)) => Ok(json!(Decimal::<{ i64::MAX }>(scaled))),
            Some(Ok(_)) => Err("is negative".into()),
            Some(Err(problem)) => Err(problem),
            None => Err("is not a number".into()),
        }
    }

    /// `None` if the cell is empty.
    pub fn value(&self, row: NamedRow, field: &Field) -> Result<Option<Value>, Unread> {
        let name = field.heading.name;
        let Some(text) = row.text(name) else { return Ok(None) };
        let said = |problem: &str| format!("{:?} {problem}.", excerpt(text));
        let longest = if field.is_of_line { 500 } else { 4000 };
        let value = match field.holds {
            _ if length(text) > longest => Err(said(&format!("is longer than {longest} characters"))),
            Holds::Text => Ok(text.into()),
            Holds::Currency if is_unit_of(text, self.currency) == Some(true) => return Ok(None),
            Holds::Currency => Err(format!("It is {}", other_currency(text, self.currency))),
            Holds::Tags => {
                Ok(text.split([',', ';']).map(str::trim).filter(|it| !it.is_empty()).take(100).collect())
            }
            Holds::Date => read_day(text, self.date_format, self.is_1904).map(|day| json!(day)),
            Holds::Money if text == "-" => return Ok(None),
            Holds::Money => read_amount(row.cell(name), self.decimal_mark, self.currency).map(Value::from),
            Holds::Number => self.number(row.cell(name)).map_err(|problem| said(&problem)),
            Holds::Flag => match fold(text).as_str() {
                "true" | "yes" | "y" | "1" => Ok(true.into()),
                "false" | "no" | "n" | "0" => Ok(false.into()),
                _ => Err(said("is neither yes nor no")),
            },
        };
        let reason =
            if field.holds == Holds::Date { Reason::InvalidDateFormat } else { Reason::InvalidArgument };
        value.map(Some).map_err(|why| Unread(reason, format!("Row {}, `{name}`: {why}", row.number())))
    }
}
