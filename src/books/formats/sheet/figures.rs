//! The dates and amounts of a sheet's transactions, held to the balances that it states.

use super::amounts::Amounts;
use super::balances::{self, Agreement, Break, Step};
use super::layout::is_date;
use super::rows::{Kind, is_sum, stated_balance};
use crate::books::formats::dates::{DateFormat, read_day};
use crate::books::formats::grid::GridRow;
use crate::books::formats::mapping::{NONE, Role, Sign};
use crate::books::formats::question::{Choice, Doubt};
use crate::books::formats::statement::{Balance, Reading, Row, is_newest_first, mismatch};
use crate::books::formats::words::key;
use crate::books::money::Cents;
use crate::kernel::prelude::*;

/// The rows as read with one choice of sign and fees.
pub struct Figures {
    /// Oldest first, as far as the file's order goes.
    pub rows: Vec<Row>,
    steps: Vec<Step>,
}

pub struct Reader<'a> {
    pub amounts: &'a Amounts<'a>,
    pub date_format: Option<DateFormat>,
    pub kinds: &'a [(GridRow<'a>, Kind)],
}

pub fn unbalanced(message: String) -> Doubt {
    let message =
        format!("{message} Rows may be missing or misread: check the columns, or export the file again.");
    Doubt {
        field: "balance",
        message,
        choices: vec![Choice::new(NONE, "Import it without checking its balances")],
    }
}

impl<'a> Reader<'a> {
    pub fn read(&self, sign: Sign, fee: Option<usize>) -> Figures {
        let columns = self.amounts.columns;
        let change = |row: GridRow<'a>| {
            let day =
                read_day(columns.cell(row, Role::Date).text, self.date_format, columns.layout.grid.is_1904);
            let amount = self.amounts.of_row(row).map(|it| if sign == Sign::Positive { -it } else { it });
            (
                day,
                amount
                    .and_then(|it| self.amounts.less_fee(it, fee.map(|it| row.get(it)).unwrap_or_default())),
            )
        };
        let (mut rows, mut steps, mut sum) = (Vec::new(), Vec::new(), 0_i128);
        for (index, (row, kind)) in self.kinds.iter().enumerate() {
            let balance = self.amounts.read(columns.cell(*row, Role::Balance)).ok();
            let mut step = Step { row: row.number, change: None, balance: None };
            let reading = kind.reading(columns.currency).unwrap_or_else(|| match change(*row) {
                (day, Ok(amount))
                    if index + 1 == self.kinds.len() && self.is_total(*row, &day, amount, sum, index) =>
                {
                    Reading::Skipped("It is a total.".into())
                }
                (Ok(day), Ok(amount)) => {
                    (step.change, step.balance, sum) =
                        (Some((day, amount)), balance, sum + i128::from(amount));
                    Reading::of(day, amount, &columns.texts(*row), columns.cell(*row, Role::BankId).text)
                }
                (Ok(day), _)
                    if balance.is_some() && columns.money(*row).next().is_none() && self.is_note(*row) =>
                {
                    (step.change, step.balance) = (Some((day, 0)), balance);
                    Reading::Skipped("It states a balance.".into())
                }
                (Err(why), _) | (_, Err(why)) => Reading::Failed(why),
            });
            steps.extend((step.change.is_some() || matches!(reading, Reading::Failed(_))).then_some(step));
            rows.push(Row { number: row.number, reading });
        }
        if is_newest_first(steps.iter().filter_map(|it| Some(it.change?.0))) {
            rows.reverse();
            steps.reverse();
        }
        Figures { rows, steps }
    }

    fn is_note(&self, row: GridRow<'a>) -> bool {
        self.amounts.columns.texts(row).iter().any(|it| is_sum(&key(it)))
    }

    /// A last row that is the sum of the others, and has no date or calls itself a total.
    fn is_total(
        &self,
        row: GridRow<'a>,
        day: &Result<Day, String>,
        amount: Cents,
        sum: i128,
        others: usize,
    ) -> bool {
        let is_undated = day.is_err() && self.amounts.columns.texts(row) == [""; 3];
        i128::from(amount) == sum && (is_undated || others > 1 && self.is_note(row))
    }

    /// The opening and closing balances that are stated in rows of their own, above the table or in it.
    pub fn stated(&self) -> [Option<Cents>; 2] {
        let columns = self.amounts.columns;
        let last_figure = |row: GridRow| {
            row.cells().filter(|it| !is_date(it.1)).filter_map(|it| self.amounts.read(it.1).ok()).last()
        };
        let above: Vec<_> = columns
            .layout
            .above
            .iter()
            .filter_map(|row| Some((*row, stated_balance(row.texts())?)))
            .collect();
        let figure = |row: GridRow<'a>| {
            self.amounts.read(columns.cell(row, Role::Balance)).ok().or_else(|| last_figure(row))
        };
        [Kind::Opening, Kind::Closing].map(|wanted| {
            let is_wanted = |it: &&(GridRow, Kind)| it.1 == wanted;
            let outside = above
                .iter()
                .filter(is_wanted)
                .filter(|it| it.0.cells().count() <= 4)
                .filter_map(|it| last_figure(it.0));
            let mut all = outside.chain(self.kinds.iter().filter(is_wanted).filter_map(|it| figure(it.0)));
            // Those of several pages or days do not span the file.
            all.next().filter(|first| all.all(|it| it == *first))
        })
    }
}

impl Figures {
    /// Some banks list pending rows with nothing to show it but an empty balance.
    pub fn warn_of_pending(&self) -> Option<String> {
        let settled = self.steps.iter().take_while(|it| it.balance.is_some()).count();
        let rest = self.steps.get(settled..).filter(|it| settled > 0 && !it.is_empty())?;
        rest.iter().all(|it| it.balance.is_none() && it.change.is_some()).then(|| {
            format!(
                "The newest rows have no balance ({} in all), so they may be pending. If so, take them out of the \
                 file: once booked, they may be worded otherwise and be imported again.",
                rest.len()
            )
        })
    }

    pub fn agreement(
        &self,
        [opening, closing]: [Option<Cents>; 2],
        currency: Currency,
    ) -> Result<Agreement, Doubt> {
        let mut agreement =
            balances::check(&self.steps).map_err(|Break { row, expected, found, .. }| {
                let [expected, found] = [expected, found].map(|it| currency.format(it));
                unbalanced(format!(
                    "The balances do not add up: row {row} says {found}, but its amount leads to {expected}."
                ))
            })?;
        let changes: Option<Vec<_>> = self.steps.iter().map(|it| it.change).collect();
        let running = agreement.closing.map(|it| it.amount_cents);
        if let (Some(opening), Some(closing), Some(changes)) = (opening, closing.or(running), &changes) {
            let sum: i128 = changes.iter().map(|it| i128::from(it.1)).sum();
            let problem = |sense: i64| mismatch(opening, i128::from(sense) * sum, closing, currency);
            match (problem(agreement.sense.unwrap_or(1)), agreement.sense) {
                (None, _) if sum == 0 => {}
                (None, sense) => agreement.sense = sense.or(Some(1)),
                (Some(_), None) if problem(-1).is_none() => agreement.sense = Some(-1),
                (Some(problem), _) => return Err(unbalanced(problem)),
            }
        }
        if let (Some(stated), Some(running)) = (closing, running)
            && stated.abs() != running.abs()
        {
            let [stated, running] = [stated, running].map(|it| currency.format(it));
            let problem = format!(
                "The balances do not add up: the last row leaves {running}, but the closing balance is {stated}."
            );
            return Err(unbalanced(problem));
        }
        let latest = self.steps.iter().filter_map(|it| Some(it.change?.0)).max();
        let stated = latest.zip(closing).map(|(date, amount_cents)| Balance { date, amount_cents });
        agreement.closing = agreement.closing.or(stated);
        Ok(agreement)
    }
}
