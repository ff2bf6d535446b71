//! Balances brought in from earlier books.

use super::balances::Movements;
use super::manual::PostingArgument;
use super::{Source, merged};
use crate::books::business::Opening;
use crate::books::prelude::*;
use crate::books::reconciliation;

#[derive(Deserialize, JsonSchema)]
pub struct SetOpening {
    /// The last day of the earlier books
    date: Day,
    rows: List<PostingArgument, 500>,
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    date: Day,
    entry_ids: Vec<String>,
    /// Receivables and payables as the rows give them, beside the opening documents. Debits are positive.
    comparisons: Vec<Comparison>,
}

#[derive(Serialize, JsonSchema)]
struct Comparison {
    ledger_id: String,
    code: String,
    stated_cents: Cents,
    documents_cents: Cents,
    difference_cents: Cents,
}

impl Write for SetOpening {
    type Output = Opened;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<Opened> {
        named.queries.push(sql!(
            "SELECT coalesce(doc ->> '$.account.opening_entry_id', doc ->> '$.opening_balances.entry_id')
             FROM records INDEXED BY records_in_order WHERE workspace_id = ? AND kind IN ('business', 'ledger')",
            change.workspace
        ));
        named.queries.push(sql!("SELECT id").then(reconciliation::in_progress(change.workspace)));
        let ever = Movements::query::<[Movements; 1]>(change.workspace, &[Some(Span::EVER)]);
        let (mut books, [ever]) = Books::load(change, named, ever).await?;
        books.check_open(self.date)?;
        let row =
            |given: &PostingArgument| Ok((books.chart.find(&given.ledger_id)?.id.clone(), given.signed()));
        let rows = merged(self.rows.0.iter().map(row).collect::<Result<Vec<_>>>()?);
        let imbalance: Cents = rows.iter().map(|(_, amount)| amount).sum();
        if imbalance != 0 {
            books.warn(format!(
                "The rows are {} out of balance, which stays in Opening Balances.",
                books.money(imbalance.abs())
            ));
        }
        let before = books.chart.clone();
        withdraw(&mut books)?;

        let mut opening = Opening { date: self.date, entry_id: None, bank_ledger_ids: Vec::new() };
        let (mut amounts, mut entry_ids) = (Vec::new(), Vec::new());
        for (id, amount) in rows.iter().cloned() {
            let ledger = books.chart.with_id(&id)?.clone();
            if ledger.account.is_some() {
                opening.bank_ledger_ids.push(id);
                entry_ids.extend(
                    books.open_account(ledger, self.date, amount)?.account.and_then(|it| it.opening_entry_id),
                );
            } else if !ledger.is(&[Purpose::Receivable, Purpose::Payable, Purpose::Opening]) {
                ledger.check_active()?;
                amounts.push((id, amount));
            }
        }
        // Each against Opening Balances apart, so that the entry touches it even if they balance among themselves.
        let counter = books.chart.id_for(Purpose::Opening)?;
        for sign in [1, -1] {
            let side: Cents =
                amounts.iter().filter(|(id, _)| *id != counter).map(|(_, it)| (it * sign).max(0)).sum();
            amounts.push((counter.clone(), -sign * side));
        }
        let entry = books.entry(Source::OpeningBalance, self.date, "Opening balances".into(), amounts);
        opening.entry_id = (!entry.line_entries.is_empty()).then(|| books.post(entry)).transpose()?;
        entry_ids.extend(opening.entry_id.clone());
        books.business.opening_balances = Some(opening);
        books.put_business()?;
        books.follow_openings(&before)?;

        let comparisons = compare(&mut books, &rows, &ever)?;
        books.finish()?.save(change)?;
        Ok(Opened { date: self.date, entry_ids, comparisons })
    }
}

/// Takes back what the last call did, on its own date.
fn withdraw(books: &mut Books) -> Result<()> {
    let Some(Opening { date, entry_id, bank_ledger_ids }) = books.business.opening_balances.take() else {
        return Ok(());
    };
    entry_id.map(|id| books.reverse(&id, date)).transpose()?;
    for id in bank_ledger_ids {
        books.open_account(books.chart.with_id(&id)?.clone(), date, 0)?;
    }
    Ok(())
}

fn compare(books: &mut Books, rows: &[(String, Cents)], ever: &Movements) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for purpose in [Purpose::Receivable, Purpose::Payable] {
        let ledger = books.chart.with_id(&books.chart.id_for(purpose)?)?.clone();
        let stated_cents = rows.iter().find(|(id, _)| *id == ledger.id).map_or(0, |(_, amount)| *amount);
        let documents_cents = ever.of(&ledger.id).opening;
        if stated_cents != documents_cents {
            let [stated, entered] =
                [stated_cents, documents_cents].map(|it| books.money(it * ledger.class.sign()));
            books.warn(format!(
                "{} is {stated} in the rows, and its opening documents come to {entered}. Enter each unpaid one with opening=true.",
                ledger.name
            ));
        }
        let difference_cents = stated_cents - documents_cents;
        comparisons.push(Comparison {
            ledger_id: ledger.id,
            code: ledger.code,
            stated_cents,
            documents_cents,
            difference_cents,
        });
    }
    Ok(comparisons)
}
