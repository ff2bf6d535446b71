//! Tells a file's new rows from those that the books have, and holds back the doubtful. Nothing is merged by nearness.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::row::{Hold, ImportRow, Outcome};
use crate::books::formats::statement::Format;
use crate::books::prelude::*;

/// Days from a row to the lines that it may be, nearest first.
const NEAR: [i64; 7] = [0, -1, 1, -2, 2, -3, 3];
const MOST_CANDIDATES: usize = 5;

/// A row of an earlier file that stands for a line at the bank.
#[derive(Deserialize)]
pub struct Seen {
    date: Day,
    amount: Cents,
    description: String,
    bank_id: Option<String>,
    format: Format,
    outcome: Outcome,
    line_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Standing {
    id: String,
    date: Day,
    amount: Cents,
}

/// What the account has that bears on a file.
pub struct Known {
    pub seen: Vec<Seen>,
    pub lines: Vec<Standing>,
    pub closed_through: Option<Day>,
    pub opening_date: Option<Day>,
}

impl Known {
    pub fn queries(
        workspace: &str,
        ledger_id: &str,
        rows: &[ImportRow],
    ) -> (Query<Vec<Seen>>, Query<Vec<Standing>>) {
        let dates: BTreeSet<_> = rows.iter().filter_map(|row| row.date).collect();
        let around = |reach: i64| {
            let days = dates.iter().flat_map(|date| (-reach..=reach).filter_map(|days| date.plus(days)));
            Param::list(days.collect::<BTreeSet<_>>().iter().map(Day::to_string))
        };
        let amounts = Param::list(rows.iter().filter_map(|row| row.amount_cents).collect::<BTreeSet<_>>());
        let seen = |index: &str| {
            sql!(
                format!(
                    "SELECT job_id, position FROM import_rows INDEXED BY {index} WHERE workspace_id = ? AND ledger_id = ? AND is_seen"
                ),
                workspace,
                ledger_id
            )
        };
        let among =
            |column: &str, list: Param| sql!(format!("{column} IN (SELECT value FROM json_each(?))"), list);
        // A row may have claimed a line that is itself three days from one of these.
        let alike =
            seen("import_rows_seen").and([among("date", around(6)), among("amount", amounts.clone())]);
        let numbered = seen("import_rows_by_bank_id").and([
            sql!("bank_id IS NOT NULL"),
            among("bank_id", Param::list(rows.iter().filter_map(|row| row.bank_id.as_deref()))),
        ]);
        let seen =
            sql!("SELECT json_array(date, amount, description, bank_id, format, outcome, line_id) FROM")
                .then(alike.then(sql!("UNION")).then(numbered).nested())
                .then(sql!(
                    "CROSS JOIN import_rows USING (job_id, position) WHERE workspace_id = ?",
                    workspace
                ));
        let lines = sql!("SELECT json_array(id, sort, doc -> 'amount_cents')")
            .then(crate::books::record::among(workspace, "records_by_parent", &[Kind::Transaction]))
            .and([
                sql!("parent_id = ? AND status <> 'void'", ledger_id),
                among("sort", around(3)),
                among("doc ->> 'amount_cents'", amounts),
            ]);
        (seen.all(), lines.all())
    }
}

/// Equal for descriptions that differ only in case and spacing.
fn likeness(date: Day, amount: Cents, description: &str) -> (Day, Cents, String) {
    (date, amount, fold(description).split_whitespace().collect())
}

/// Leaves the new rows pending.
pub fn sift(rows: &mut [ImportRow], format: Format, known: &Known) {
    let mut sieve = Sieve { known, spent: vec![false; known.seen.len()], accounted: HashSet::new() };
    sieve.by_id(rows);
    sieve.by_count(rows);
    sieve.hold_the_doubtful(rows, format);
}

struct Sieve<'a> {
    known: &'a Known,
    /// For each seen row, whether a row of this file is that one.
    spent: Vec<bool>,
    /// The lines that rows of this file are.
    accounted: HashSet<&'a str>,
}

fn pending(rows: &mut [ImportRow]) -> impl Iterator<Item = &mut ImportRow> {
    rows.iter_mut().filter(|row| row.outcome == Outcome::Pending)
}

fn repeats(row: &mut ImportRow, seen: &Seen, how: &str) {
    let fate = match seen.outcome {
        Outcome::Held => ", where it is held for a decision",
        Outcome::Dropped => ", where it was dropped",
        _ => "",
    };
    (row.outcome, row.transaction_id) = (Outcome::Duplicate, seen.line_id.clone());
    row.reason = Some(format!("An earlier file had {how}{fate}."));
}

impl<'a> Sieve<'a> {
    /// False if it, or another row for the same line, is spent already.
    fn spend(&mut self, index: usize, seen: &'a Seen) -> bool {
        let is_first = seen.line_id.as_deref().is_none_or(|line| self.accounted.insert(line));
        self.spent.get_mut(index).is_some_and(|spent| !std::mem::replace(spent, true)) && is_first
    }

    fn by_id(&mut self, rows: &mut [ImportRow]) {
        let mut earlier = HashMap::<_, Vec<_>>::new();
        for (index, seen) in self.known.seen.iter().enumerate() {
            let key = seen.bank_id.clone().map(|id| (id, seen.date, seen.amount));
            key.into_iter().for_each(|key| earlier.entry(key).or_default().push((index, seen)));
        }
        let mut own = HashMap::new();
        for row in pending(rows) {
            let Some((id, (date, amount, description))) = row.bank_id.clone().zip(row.line()) else {
                continue;
            };
            let (key, text) = ((id, date, amount), likeness(date, amount, description));
            if let Some(same) = earlier.get_mut(&key) {
                // The first is kept, for any further row of this id.
                for (index, seen) in same.split_off(1).into_iter().chain(same.first().copied()) {
                    self.spend(index, seen);
                    repeats(row, seen, "its bank id, date and amount");
                }
                continue;
            }
            match own.get(&key) {
                None => drop(own.insert(key, (row.row, text))),
                Some((first, known)) if *known == text => {
                    (row.outcome, row.reason) =
                        (Outcome::Duplicate, Some(format!("It repeats row {first}, bank id and all.")));
                }
                Some(_) => row.hold(Hold::ReusedId, Vec::new()),
            }
        }
    }

    /// With n alike in the file and m seen before, n - m are new. So twins of one day both count.
    fn by_count(&mut self, rows: &mut [ImportRow]) {
        let mut earlier = HashMap::<_, [Vec<_>; 2]>::new();
        for (index, seen) in self.known.seen.iter().enumerate().rev() {
            let [plain, numbered] =
                earlier.entry(likeness(seen.date, seen.amount, &seen.description)).or_default();
            if seen.bank_id.is_some() { numbered } else { plain }.push((index, seen));
        }
        // Whether the file's row has an id, and whether the earlier one has. Two ids that differ are tried last.
        for (has_id, had_id) in [(true, false), (false, false), (false, true), (true, true)] {
            for row in pending(rows).filter(|row| row.bank_id.is_some() == has_id) {
                let alike = row
                    .line()
                    .and_then(|(date, amount, text)| earlier.get_mut(&likeness(date, amount, text)));
                let Some([plain, numbered]) = alike else { continue };
                let pool = if had_id { numbered } else { plain };
                match std::iter::from_fn(|| pool.pop()).find(|&(index, seen)| self.spend(index, seen)) {
                    Some((_, seen)) if has_id && had_id => {
                        row.hold(Hold::Renumbered, seen.line_id.iter().cloned().collect())
                    }
                    Some((_, seen)) => repeats(row, seen, "its date, amount and description"),
                    None => {}
                }
            }
        }
    }

    fn hold_the_doubtful(&self, rows: &mut [ImportRow], format: Format) {
        let Known { seen, closed_through, opening_date, .. } = self.known;
        let numbered: HashMap<_, _> =
            seen.iter().filter_map(|seen| Some((seen.bank_id.as_deref()?, seen))).collect();
        let mut strangers = self.strangers(format);
        for row in pending(rows) {
            let Some((date, amount, _)) = row.line() else { continue };
            let mut candidates = Vec::new();
            for day in NEAR.into_iter().filter_map(|days| date.plus(days)) {
                let Some(lines) = strangers.get_mut(&(day, amount)) else { continue };
                let is_nearest = candidates.is_empty();
                candidates
                    .extend(lines.iter().take(MOST_CANDIDATES - candidates.len()).map(|id| id.to_string()));
                // So that each of several twins has another line as its likeliest.
                lines.rotate_left(usize::from(is_nearest));
            }
            match row.bank_id.as_deref().and_then(|id| numbered.get(id)) {
                Some(seen) => {
                    let same = seen.line_id.clone().filter(|_| seen.amount == amount);
                    row.hold(Hold::ReusedId, distinct(same.into_iter().chain(candidates)));
                }
                None if !candidates.is_empty() => row.hold(Hold::PossibleMatch, candidates),
                None if Some(date) <= *opening_date => row.hold(Hold::BeforeOpening, candidates),
                None if Some(date) <= *closed_through => row.hold(Hold::ClosedMonth, candidates),
                None => {}
            }
        }
    }

    /// The lines that no row of this file is, and no row of its format has been.
    fn strangers(&self, format: Format) -> HashMap<(Day, Cents), VecDeque<&'a str>> {
        let Known { seen, lines, .. } = self.known;
        let kin: HashSet<_> =
            seen.iter().filter(|it| it.format == format).filter_map(|it| it.line_id.as_deref()).collect();
        let coming = seen.iter().filter(|it| it.outcome == Outcome::Pending);
        let coming = coming.filter_map(|it| Some((it.line_id.as_deref()?, it.date, it.amount)));
        let mut strangers = HashMap::<_, VecDeque<_>>::new();
        for (id, date, amount) in lines.iter().map(|it| (it.id.as_str(), it.date, it.amount)).chain(coming) {
            if !kin.contains(id) && !self.accounted.contains(id) {
                strangers.entry((date, amount)).or_default().push_back(id);
            }
        }
        strangers
    }
}
