//! A bank's CSV or xlsx as a statement. What the file cannot prove is asked, and never guessed.

mod amounts;
mod balances;
mod columns;
mod figures;
mod headers;
mod layout;
mod rows;

use amounts::Amounts;
use columns::Columns;
use figures::Reader;
use headers::Header;
use layout::Layout;
use rows::{Kind, MONEY};

use super::accounts::{wanted_account, warn_of_change};
use super::dates::WrittenDate;
use super::grid::{Grid, GridRow};
use super::limits::{MOST_ROWS, too_many_rows};
use super::mapping::{DateFormat, DecimalMark, Mapping, Role, Sign};
use super::question::{Choice, Doubt};
use super::statement::{
    Balance, FileColumn, Format, Reading, Row, Statement, Wanted, in_other_currency, sort_by_date,
};
use super::table::wanted_sheet;
use super::words::{SPENDING, key};
use crate::kernel::prelude::*;

enum Stop {
    Asks(Doubt),
    Refuses(Error),
}

impl From<Doubt> for Stop {
    fn from(doubt: Doubt) -> Self {
        Self::Asks(doubt)
    }
}

pub fn read(format: Format, grids: &[Grid], wanted: &Wanted) -> Result<Statement> {
    let given = wanted.given.cloned().unwrap_or_default();
    let mut layouts: Vec<_> = grids.iter().filter_map(|grid| Layout::of(grid, wanted)).collect();
    if given.sheet.is_none() && layouts.iter().any(|it| it.is_known && !it.rows.is_empty()) {
        layouts.retain(|it| it.is_known && !it.rows.is_empty());
    }
    let names: Vec<_> = layouts.iter().map(|it| it.grid.name.as_str()).collect();
    let chosen =
        wanted_sheet(&names, given.sheet.as_deref(), wanted.saved.and_then(|it| it.sheet.as_deref()))
            .map_err(|doubt| doubt.about_mapping(&given, &[]))?;
    let layout = layouts.get(chosen).ok_or_else(|| {
        Error::invalid("The file has no transactions: no row has both a date and an amount.")
            .fix("Download the account's transactions as CSV, xlsx, OFX, QFX or CAMT.053.")
    })?;
    let mut saved = wanted.saved.filter(|it| layout.fits(it, wanted.currency)).cloned().unwrap_or_default();
    let listed = layout.columns();
    // Many banks have a Date and an Amount, and each writes them in its own way.
    if FileColumn::headers(&listed).as_deref() != wanted.saved_headers {
        (saved.date_format, saved.decimal_mark, saved.purchases) = (None, None, None);
    }
    let sheet = (names.len() > 1).then(|| Trimmed(layout.grid.name.clone()));
    let (mapping, columns) = (Mapping { sheet, ..given }, Columns::new(layout, wanted.currency));
    let mut work = Work { wanted, saved, mapping, columns, warnings: Vec::new() };
    let outcome = work.read();
    let (Work { mut mapping, warnings, columns: chosen, .. }, columns) = (work, listed);
    chosen.note_in(&mut mapping);
    match outcome {
        Ok((rows, closing)) => Ok(Statement { format, mapping, rows, closing, warnings, columns }),
        Err(Stop::Asks(doubt)) => Err(doubt.about_mapping(&mapping, &columns)),
        Err(Stop::Refuses(error)) => Err(error),
    }
}

struct Work<'a> {
    wanted: &'a Wanted<'a>,
    /// Empty unless it fits the file.
    saved: Mapping,
    /// What is given, and what is worked out so far.
    mapping: Mapping,
    columns: Columns<'a>,
    warnings: Vec<String>,
}

type Kinds<'a> = Vec<(GridRow<'a>, Kind)>;

fn ask_sign(message: &str) -> Stop {
    let choices = vec![
        Choice::new(Sign::Negative.as_str(), "Purchases are negative, and money in is positive"),
        Choice::new(Sign::Positive.as_str(), "Purchases are positive, and money in is negative"),
    ];
    Stop::Asks(Doubt { field: "purchases", message: message.into(), choices })
}

impl<'a> Work<'a> {
    fn read(&mut self) -> Result<(Vec<Row>, Option<Balance>), Stop> {
        self.columns.take_given(&self.mapping)?;
        self.columns.take_saved(&self.saved);
        self.columns.infer()?;
        let (layout, width) = (self.columns.layout, self.columns.layout.usual_width());
        let mut kinds: Kinds =
            layout.rows.iter().map(|row| (*row, self.columns.kind_of(*row, width))).collect();
        if kinds.iter().filter(|it| matches!(it.1, Kind::Transaction | Kind::Foreign(_))).count() > MOST_ROWS
        {
            return Err(Stop::Refuses(too_many_rows()));
        }
        self.keep_one_account(&mut kinds)?;
        self.check_currency(&kinds).map_err(Stop::Refuses)?;
        let transactions: Vec<_> =
            kinds.iter().filter(|it| it.1 == Kind::Transaction).map(|it| it.0).collect();
        self.choose_formats(&transactions)?;
        let (mut rows, closing) = self.read_figures(&kinds, &transactions)?;
        sort_by_date(&mut rows);
        Ok((rows, closing))
    }

    fn keep_one_account(&mut self, kinds: &mut Kinds<'a>) -> Result<(), Doubt> {
        let account_of = |row| {
            Some(self.columns.cell(row, Role::AccountNumber).text).filter(|it| (1..=100).contains(&it.len()))
        };
        let named = kinds.iter().filter(|it| matches!(it.1, Kind::Transaction | Kind::Foreign(_)));
        let account = wanted_account(named.filter_map(|it| account_of(it.0)).collect(), self.wanted)
            .map_err(|mut doubt| {
                doubt.message +=
                    " If those are the other parties' accounts, map `account_number` to \"none\" instead.";
                doubt
            })?;
        for (_, kind) in
            kinds.iter_mut().filter(|it| account.zip(account_of(it.0)).is_some_and(|(a, b)| a != b))
        {
            *kind = Kind::Other(Reading::Skipped("It is of another account.".into()));
        }
        self.warnings.extend(warn_of_change(account, self.wanted));
        self.mapping.account = account.map(|it| Trimmed(it.into()));
        Ok(())
    }

    fn check_currency(&self, kinds: &Kinds) -> Result<()> {
        let headers =
            MONEY.iter().filter_map(|role| self.columns.layout.headers.get(self.columns.get(*role)?));
        let in_rows =
            kinds.iter().find_map(|it| if let Kind::Foreign(unit) = &it.1 { Some(unit) } else { None });
        let in_all_rows = in_rows.filter(|_| kinds.iter().all(|it| it.1 != Kind::Transaction));
        let stated = self.columns.layout.foreign_above(self.wanted.currency);
        let foreign = headers.filter_map(|it| it.foreign.as_ref()).chain(in_all_rows).chain(&stated).next();
        foreign.map_or(Ok(()), |unit| Err(in_other_currency(unit, self.wanted.currency)))
    }

    fn choose_formats(&mut self, rows: &[GridRow<'a>]) -> Result<(), Doubt> {
        let columns = &self.columns;
        if self.mapping.date_format.is_none() {
            let texts = rows.iter().map(|row| (row.number, columns.cell(*row, Role::Date).text));
            let dates: Vec<_> =
                texts.filter_map(|(row, text)| Some((row, text, WrittenDate::of(text, false)?))).collect();
            self.mapping.date_format = DateFormat::of(&dates, self.saved.date_format)?;
        }
        if self.mapping.decimal_mark.is_none() {
            let roles = [Role::Amount, Role::Debit, Role::Credit, Role::Fee, Role::Balance];
            let mut cells =
                rows.iter().flat_map(|row| roles.map(|role| (row.number, columns.cell(*row, role))));
            self.mapping.decimal_mark = DecimalMark::of(&mut cells, self.saved.decimal_mark)?;
        }
        Ok(())
    }

    fn read_figures(
        &mut self,
        kinds: &Kinds<'a>,
        rows: &[GridRow<'a>],
    ) -> Result<(Vec<Row>, Option<Balance>), Stop> {
        let (columns, &Wanted { currency, is_card, .. }) = (&self.columns, self.wanted);
        let amounts = Amounts::of(columns, self.mapping.decimal_mark, rows);
        let reader = Reader { amounts: &amounts, date_format: self.mapping.date_format, kinds };
        let told = self.mapping.purchases.or(self.saved.purchases).filter(|_| amounts.is_by_minus());
        // A card's balance proves nothing, since it may be signed either way too.
        if is_card && amounts.is_by_minus() && told.is_none() && !rows.is_empty() {
            return Err(ask_sign(
                "The file does not say whether purchases on this card are positive or negative.",
            ));
        }
        let is_unchecked = columns.is_settled(Role::Balance) && columns.get(Role::Balance).is_none();
        let stated = if is_unchecked { [None; 2] } else { reader.stated() };
        let attempt = |fee| {
            let figures = reader.read(told.unwrap_or(Sign::Negative), fee);
            figures.agreement(stated, currency).map(|agreement| (figures, agreement, fee))
        };
        // Only the balances can say whether a fee is in the amount already.
        let unmapped_fee = columns.headed(Role::Fee).filter(|_| !columns.is_settled(Role::Fee));
        let (figures, agreement, fee) = attempt(columns.get(Role::Fee))
            .or_else(|doubt| unmapped_fee.and_then(|fee| attempt(Some(fee)).ok()).ok_or(doubt))?;
        self.warnings.extend(figures.warn_of_pending());
        let mut read = figures.rows;
        if agreement.is_backwards {
            read.reverse();
        }
        if !is_card && agreement.sense == Some(-1) {
            if amounts.is_by_minus() && told.is_none() {
                return Err(ask_sign("The file's balance falls when its amounts are positive."));
            }
            self.warnings.push("The file's balance falls as money comes in. Check the signs.".into());
        }
        let is_charged =
            |column| columns.layout.cells(column).any(|it| amounts.read(it).is_ok_and(|it| it != 0));
        // No balance comes before the first row, so its fee is not proven either way.
        let is_net = columns
            .get(Role::Amount)
            .and_then(|it| columns.layout.headers.get(it))
            .is_some_and(Header::is_net);
        if fee.is_none() && !is_net && unmapped_fee.is_some_and(is_charged) && attempt(unmapped_fee).is_ok() {
            self.warnings.push("The file has fees. If its amounts are before fees, map `fee`.".into());
        }
        if agreement.sense.is_none() {
            let lines: Vec<_> = read.iter().filter_map(|it| it.reading.line()).collect();
            if amounts.is_by_minus() && lines.len() > 1 && lines.iter().all(|it| it.amount_cents > 0) {
                let mut cells = reader.kinds.iter().flat_map(|(row, _)| row.texts());
                if let Some(word) = cells.find(|it| SPENDING.has(&key(it))).filter(|_| told.is_none()) {
                    return Err(ask_sign(&format!(
                        "Every amount is positive, yet a row says {word:?}. If money goes both ways, give the file \
                         a column that says debit or credit, or else a minus for money out."
                    )));
                }
                self.warnings.push(
                    "Every row is money in. If that is wrong, set `purchases` or map `direction`.".into(),
                );
            }
        }
        let sense = agreement.sense.or((!is_card).then_some(1));
        let closing = agreement
            .closing
            .zip(sense)
            .map(|(it, sense)| Balance { amount_cents: sense * it.amount_cents, ..it });
        self.mapping.purchases = told;
        if fee.is_some() {
            self.columns.set(Role::Fee, fee);
        }
        Ok((read, closing))
    }
}
