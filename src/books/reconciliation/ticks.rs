//! Ticking lines by hand.

use serde_json::json;

use super::decisions::line_in;
use super::lines::Lines;
use super::rows;
use crate::books::bank::line::Line;
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Tick {
    transaction_ids: Option<List<Id, 200, 1>>,
    /// Without transaction_ids: all lines up to the end of this reconciliation
    reconciliation_id: Option<Id>,
    /// Default true
    value: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Ticked {
    /// Empty for a whole reconciliation.
    transaction_ids: Vec<String>,
    count: usize,
    value: bool,
}

impl Write for Tick {
    type Output = Ticked;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Ticked> {
        let (value, workspace) = (self.value.unwrap_or(true), change.workspace);
        let whole = self.reconciliation_id.as_deref().map(|id| Lines { workspace, reconciliation_id: id });
        let (mut books, tally) = Books::load(change, named, whole.map(Lines::tally)).await?;
        let ticked = match (self.transaction_ids, whole.zip(tally)) {
            (Some(ids), _) => {
                let ids = distinct(ids.0.into_iter().map(|id| id.0));
                if let Some(of) = whole {
                    let reconciliation = books.open_reconciliation(of.reconciliation_id)?;
                    ids.iter().try_for_each(|id| line_in(&books, &reconciliation, id).map(drop))?;
                }
                tick_each(&mut books, ids, value)?
            }
            (None, Some((of, tally))) => {
                let reconciliation = books.open_reconciliation(of.reconciliation_id)?;
                let (lines, verb, count, sum) = match value {
                    true => (of.outstanding(), "ticked", tally.outstanding_count, tally.outstanding_cents),
                    false => (
                        of.ticked(),
                        "cleared",
                        tally.ticked_count,
                        tally.ticked_in_cents + tally.ticked_out_cents,
                    ),
                };
                books.execute(of.tick(value, sql!("SELECT line.id").then(lines)));
                if !value {
                    of.unmatch(&mut books, None);
                }
                let words = format!("all lines {verb} ({count}, {})", books.money(sum));
                books.note_work(
                    &reconciliation,
                    words,
                    json!({ "reconciled": value, "lines": count, "sum_cents": sum }),
                )?;
                Ticked { transaction_ids: Vec::new(), count, value }
            }
            (None, None) => {
                return Err(
                    Reason::MissingRequiredField.error("Give `transaction_ids` or `reconciliation_id`.")
                );
            }
        };
        books.finish()?.save(change)?;
        Ok(ticked)
    }
}

fn tick_each(books: &mut Books, transaction_ids: Vec<String>, value: bool) -> Result<Ticked> {
    for id in &transaction_ids {
        let line: Line = books.get(Kind::Transaction, id)?;
        if value { line.check_standing() } else { line.check_unfrozen() }?;
        books.put_line(Line { reconciled: value, ..line })?;
    }
    if !value {
        books.execute(rows::dissolve(books.cx.workspace, &transaction_ids));
    }
    Ok(Ticked { count: transaction_ids.len(), transaction_ids, value })
}
