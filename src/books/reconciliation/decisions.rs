//! Approving and rejecting the matches of a statement's rows.

use std::collections::HashMap;

use serde_json::json;

use super::lines::Lines;
use super::proposals::{SURE, score};
use super::rows::{self, IS_OF_ROW, MATCHES, ROWS, Row, RowId};
use super::{Reconciliation, Worksheet};
use crate::books::bank::line::Line;
use crate::books::bulk::{Batch, Rows};
use crate::books::prelude::*;
use crate::kernel::secret;

const TICKING: &str = "mark_transactions_reconciled";
const MOST_LINES: usize = 1000;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Approved,
    Rejected,
}

#[derive(Deserialize, JsonSchema)]
pub struct Decide {
    verdict: Verdict,
    statement_row_id: RowId,
    transaction_ids: List<Id, 200, 1>,
}

#[derive(Serialize, JsonSchema)]
pub struct Decided {
    statement_row_id: String,
    transaction_ids: Vec<String>,
    status: Verdict,
}

/// The rows that a call names, and the matches of those rows and of its lines, as the call leaves them.
struct Matching {
    rows: HashMap<String, Row>,
    /// For each line, the id of its row.
    matches: HashMap<String, String>,
}

impl Matching {
    async fn load<'a>(change: &'a Change<'_>, named: Named, wanted: &[&Decide]) -> Result<(Books<'a>, Self)> {
        let lines: Vec<_> =
            wanted.iter().flat_map(|it| &it.transaction_ids.0).map(|id| id.0.as_str()).collect();
        if lines.len() > MOST_LINES {
            return Err(Error::invalid(format!("One call takes at most {MOST_LINES} transactions in all.")));
        }
        let ids = || wanted.iter().map(|it| &it.statement_row_id);
        let named_rows = sql!(
            "FROM json_each(?) CROSS JOIN statement_rows stated ON stated.workspace_id = ?
             AND stated.reconciliation_id = value ->> 0 AND stated.position = value ->> 1",
            Param::list(ids().map(|id| json!([id.reconciliation_id, id.position]))),
            change.workspace
        );
        let select = || {
            sql!("SELECT json_array(matched.line_id, matched.reconciliation_id || ':' || matched.position)")
        };
        let of_rows = sql!(format!(
            "CROSS JOIN statement_matches matched INDEXED BY statement_matches_by_row ON {IS_OF_ROW}"
        ));
        let of_lines = sql!(
            "FROM json_each(?) CROSS JOIN statement_matches matched ON workspace_id = ? AND line_id = value",
            Param::list(lines),
            change.workspace
        );
        let matches = Sql::union([select().then(named_rows.clone()).then(of_rows), select().then(of_lines)]);
        let queries = (sql!(format!("SELECT {}", rows::row())).then(named_rows).all::<Row>(), matches.all());
        let named = named.and(ids().map(|id| id.reconciliation_id.clone()));
        let (books, (rows, matches)) = Books::load(change, named, queries).await?;
        let rows = rows.into_iter().map(|row| (row.item.id.clone(), row)).collect();
        Ok((books, Self { rows, matches: Vec::<(String, String)>::into_iter(matches).collect() }))
    }

    /// It changes nothing of its own unless it succeeds.
    fn decide(&mut self, books: &mut Books, given: Decide) -> Result<Decided> {
        let Decide { verdict, statement_row_id: id, transaction_ids } = given;
        let reconciliation = books.open_reconciliation(&id.reconciliation_id)?;
        let row = self.rows.get_mut(&id.to_string()).filter(|row| row.item.date <= reconciliation.end_date);
        let row = row.ok_or_else(|| {
            Error::not_found(format!("This reconciliation's statement has no row {}.", id.position))
                .fix("Give a statement_row_id from get_match_review or get_unmatched.")
        })?;
        let transaction_ids = distinct(transaction_ids.0.into_iter().map(|id| id.0));
        let lines = transaction_ids
            .iter()
            .map(|id| line_in(books, &reconciliation, id))
            .collect::<Result<Vec<_>>>()?;
        let (tool, verb) = match verdict {
            Verdict::Approved => {
                approve(books, &id, row, lines, &mut self.matches)?;
                ("approve_match", "approved")
            }
            Verdict::Rejected => {
                reject(books, &id, row, &transaction_ids, &mut self.matches)?;
                ("reject_match", "rejected")
            }
        };
        let (date, amount) = (row.item.date, books.money(row.item.amount_cents));
        let words = format!("match {verb} for the row of {date}, {}, {amount}", row.item.description);
        let decided = Decided { statement_row_id: id.to_string(), transaction_ids, status: verdict };
        books.note_work(&reconciliation, words, json!(decided))?;
        books.does_work_of(tool);
        Ok(decided)
    }
}

pub(super) fn line_in(books: &Books, reconciliation: &Reconciliation, id: &str) -> Result<Line> {
    let line: Line = books.get(Kind::Transaction, id)?;
    if line.ledger_id != reconciliation.ledger_id {
        let account = &books.chart.with_id(&reconciliation.ledger_id)?.name;
        return Err(
            Reason::ValidationError.error(format!("The transaction of {} is not in {account}.", line.date))
        );
    }
    Ok(line)
}

fn approve(
    books: &mut Books,
    id: &RowId,
    row: &Row,
    lines: Vec<Line>,
    matches: &mut HashMap<String, String>,
) -> Result<()> {
    let taken =
        |what: String| Err(Reason::InvalidState.error(what).fix("Undo that match with reject_match first."));
    if matches.values().any(|matched| *matched == row.item.id) {
        return taken("This statement row is matched already.".into());
    }
    for line in &lines {
        line.check_standing()?;
        line.check_unfrozen()?;
        if let Some(other) = matches.get(&line.id) {
            return taken(format!("The transaction of {} is matched with the row {other}.", line.date));
        }
    }
    let sum: Cents = lines.iter().map(|line| line.amount_cents).sum();
    if sum != row.item.amount_cents {
        let [sum, stated] = [sum, row.item.amount_cents].map(|it| books.money(it));
        return Err(Reason::ValidationError
            .error(format!("The transactions come to {sum}, and the row is {stated}.")));
    }
    books.does_work_of(TICKING);
    for line in lines {
        books.save_row(&MATCHES, (&line.id, &id.reconciliation_id, id.position))?;
        matches.insert(line.id.clone(), row.item.id.clone());
        books.put_line(Line { reconciled: true, ..line })?;
    }
    Ok(())
}

fn reject(
    books: &mut Books,
    id: &RowId,
    row: &mut Row,
    lines: &[String],
    matches: &mut HashMap<String, String>,
) -> Result<()> {
    if lines.iter().any(|line| matches.get(line) == Some(&row.item.id)) {
        let of = Lines { workspace: books.cx.workspace, reconciliation_id: &id.reconciliation_id };
        of.unmatch(books, Some(sql!("position = ?", i64::from(id.position))));
        books.does_work_of(TICKING);
        matches.retain(|_, matched| *matched != row.item.id);
    }
    row.rejected = distinct(row.rejected.iter().chain(lines).cloned());
    let Row { position, item, rejected } = &*row;
    books.save_row(
        &ROWS,
        (&id.reconciliation_id, position, item.date, item.amount_cents, &item.description, rejected),
    )
}

impl Write for Decide {
    type Output = Decided;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Decided> {
        let (mut books, mut matching) = Matching::load(change, named, &[&self]).await?;
        let decided = matching.decide(&mut books, self)?;
        books.finish()?.save(change)?;
        Ok(decided)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct DecideMany {
    /// If given, every row must be of it
    reconciliation_id: Option<Id>,
    items: Rows<Decide>,
}

impl Write for DecideMany {
    type Output = Batch<Decided>;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Self::Output> {
        let spelling = change.about.map(|about| about.spelling).unwrap_or_default();
        let readable: Vec<_> = self.items.0.iter().filter_map(|row| row.peek(spelling)).collect();
        let (mut books, mut matching) = Matching::load(change, named, &Vec::from_iter(&readable)).await?;
        let batch = Batch::run(&mut books, self.items, |books, given: Decide| {
            if self
                .reconciliation_id
                .as_deref()
                .is_some_and(|id| id != given.statement_row_id.reconciliation_id)
            {
                return Err(Reason::ValidationError.error("This statement row is of another reconciliation."));
            }
            matching.decide(books, given)
        })?;
        books.finish()?.save(change)?;
        Ok(batch)
    }

    fn shortfall(batch: &Self::Output) -> Option<Error> {
        batch.shortfall()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ApproveMany {
    /// Without items, approves all its proposals of min_score or more, and answers with only their total
    reconciliation_id: Option<Id>,
    /// Default 80: an equal amount on the same day, or within 2 days with similar text
    min_score: Option<Whole<50, 100>>,
    items: Option<Rows<Decide>>,
}

impl Write for ApproveMany {
    type Output = Batch<Decided>;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Self::Output> {
        match (self.reconciliation_id, self.min_score, self.items) {
            (Some(id), least, None) => {
                approve_proposals(change, named, &id, least.map_or(SURE, Whole::get)).await
            }
            (reconciliation_id, None, Some(items)) => {
                DecideMany { reconciliation_id, items }.run(change, named).await
            }
            (None, _, None) => {
                Err(Reason::MissingRequiredField.error("Give `reconciliation_id` or `items`."))
            }
            _ => Err(Error::invalid("Give `items` or `min_score`, and not both.")),
        }
    }

    fn shortfall(batch: &Self::Output) -> Option<Error> {
        batch.shortfall()
    }
}

async fn approve_proposals(
    change: &mut Change<'_>,
    named: Named,
    id: &str,
    least: i64,
) -> Result<Batch<Decided>> {
    let of = Lines { workspace: change.workspace, reconciliation_id: id };
    let (mut books, loaded) = Books::load(change, named, Worksheet::queries(of)).await?;
    let reconciliation = books.open_reconciliation(id)?;
    let (mut count, mut sum, mut digest) = (0, 0, String::new());
    for (row, line) in Worksheet::of(&reconciliation, loaded).pairs {
        if score(&row.item, &line) >= least {
            books.save_row(&MATCHES, (&line.id, id, row.position))?;
            digest = secret::hash(&format!("{digest} {} {}", row.position, line.id));
            (count, sum) = (count + 1, sum + line.amount_cents);
        }
    }
    if count == 0 {
        books.warn(format!("No proposed match scores {least} or more."));
    } else {
        books.execute(of.tick_matched());
        ["approve_match", TICKING].into_iter().for_each(|tool| books.does_work_of(tool));
        let words = format!("all matches of score {least} or more approved ({count}, {})", books.money(sum));
        books.note_work(
            &reconciliation,
            words,
            json!({ "matches": count, "sum_cents": sum, "digest": digest }),
        )?;
    }
    books.finish()?.save(change)?;
    Ok(Batch::unlisted(count))
}
