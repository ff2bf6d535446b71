//! Whether a category would count a line's money twice. A person who chooses one is refused or warned, but no one
//! looks at what a rule does, so it leaves such a line alone.

use std::cell::LazyCell;
use std::collections::HashMap;

use crate::books::bank::categorize::is_result;
use crate::books::bank::line::Line;
use crate::books::documents::Form;
use crate::books::documents::payment::{self, Awaited, CLEARS_WITHIN_DAYS, Payment, is_about};
use crate::books::matching::candidates::{MOST_CANDIDATES, with_serials};
use crate::books::matching::score::{sought, spaced};
use crate::books::prelude::*;
use crate::books::record;

pub struct Doubts {
    /// By date.
    awaited: Vec<Awaited>,
    /// The earliest issue date of the open documents that a line of each amount would settle exactly.
    open: HashMap<Cents, Day>,
    /// The open documents that the lines may name: the amount that would settle each, and its number.
    numbered: Vec<(Cents, String)>,
}

type Owed = (Form, Cents, Day);
type Numbered = (Form, Cents, Option<String>);

pub type DoubtQueries = (Query<Vec<Payment>>, Query<Vec<Owed>>, Query<Vec<Numbered>>);

impl Doubts {
    /// For lines dated in the span. `sizes` is a query for their amounts, without signs. `serials` opens a query with a
    /// table of that name, of each run of digits in their texts.
    pub fn queries(workspace: &str, span: Span, sizes: Sql, serials: Sql) -> DoubtQueries {
        let uncleared =
            payment::uncleared_around(workspace, sql!("?", span.start_date), sql!("?", span.end_date));
        let open = record::among(workspace, "records_open", &[Kind::Invoice, Kind::Bill]).and([sql!(
            "open_until = ? AND amount IN",
            Day::LAST
        )
        .then(sizes.nested())]);
        let earliest =
            sql!("SELECT json_array(kind, amount, min(sort))").then(open).then(sql!("GROUP BY kind, amount"));
        let numbered = serials
            .then(sql!("SELECT json_array(kind, amount, doc -> 'number')"))
            .then(with_serials(workspace));
        (sql!("SELECT doc").then(uncleared).all(), earliest.all(), numbered.limit(MOST_CANDIDATES).all())
    }

    pub fn new((payments, open, numbered): <DoubtQueries as Queries>::Output) -> Self {
        let mut awaited: Vec<_> = payments.iter().map(Payment::awaited).collect();
        awaited.sort_by_key(|it| it.date);
        Self {
            awaited,
            open: open.into_iter().map(|(form, amount, issued)| (amount * form.sign(), issued)).collect(),
            numbered: (numbered.into_iter())
                .filter_map(|(form, amount, number)| Some((amount * form.sign(), sought(number.as_deref())?)))
                .collect(),
        }
    }

    pub fn about(&self, line: &Line, ledger: &Ledger) -> Option<&'static str> {
        if !is_result(ledger) {
            return None;
        }
        let is_ahead = |day: Day| day.days_since(line.date) > CLEARS_WITHIN_DAYS;
        let past = self.awaited.partition_point(|it| line.date.days_since(it.date) > CLEARS_WITHIN_DAYS);
        if self.awaited.iter().skip(past).take_while(|it| !is_ahead(it.date)).any(|it| it.is_like(line)) {
            return Some("it looks like a payment that was marked by hand");
        }
        if self.open.get(&line.unlinked()).is_some_and(|issued| !is_ahead(*issued)) {
            return Some("an invoice or a bill is open for this very amount");
        }
        let text = LazyCell::new(|| spaced(&line.description));
        let could_pay = |owed: Cents| {
            is_about(line.unlinked(), owed) || (1..=owed.abs()).contains(&(line.unlinked() * owed.signum()))
        };
        let is_named = |(owed, number): &(Cents, String)| could_pay(*owed) && text.contains(number);
        self.numbered.iter().any(is_named).then_some("it has the number of a document that it could pay")
    }
}
