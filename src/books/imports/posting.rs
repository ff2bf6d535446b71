//! The job that turns a file's new rows into lines.

use super::row::{Hold, ImportRow, Origin, Outcome};
use super::summary_of;
use crate::books::bank::line::Line;
use crate::books::formats::statement::Format;
use crate::books::jobs::{Job, Step};
use crate::books::money::bounded;
use crate::books::prelude::*;
use crate::books::rules::{Arrival, Filer};

const ROWS_PER_STEP: usize = 500;
const MOST_TOLD: usize = 50;

/// What an import does with its rows. `list_import_rows` has each as it stands now.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub ledger_id: String,
    pub filename: Option<String>,
    pub format: Format,
    pub first_date: Option<Day>,
    pub last_date: Option<Day>,
    pub imported: usize,
    /// How many of those a rule or a default filed. It is known once the job has ended.
    pub categorized: Option<usize>,
    pub duplicate: usize,
    pub held: usize,
    pub skipped: usize,
    pub failed: usize,
    /// Of the imported rows.
    pub money_in_cents: Cents,
    pub money_out_cents: Cents,
    /// The first that failed, were held or were skipped.
    pub rows: Vec<ImportRow>,
}

impl Summary {
    pub fn of(ledger_id: &str, filename: Option<String>, format: Format, rows: &[ImportRow]) -> Result<Self> {
        let those = |outcome| rows.iter().filter(move |row| row.outcome == outcome);
        let (dates, amounts) = (
            rows.iter().filter_map(|row| row.date),
            those(Outcome::Pending).filter_map(|row| row.amount_cents),
        );
        let sum =
            |sign: Cents| bounded(amounts.clone().filter(|it| it.signum() == sign).map(i128::from).sum());
        Ok(Self {
            ledger_id: ledger_id.into(),
            filename,
            format,
            first_date: dates.clone().min(),
            last_date: dates.max(),
            imported: those(Outcome::Pending).count(),
            categorized: None,
            duplicate: those(Outcome::Duplicate).count(),
            held: those(Outcome::Held).count(),
            skipped: those(Outcome::Skipped).count(),
            failed: those(Outcome::Failed).count(),
            money_in_cents: sum(1)?,
            money_out_cents: sum(-1)?,
            rows: [Outcome::Failed, Outcome::Held, Outcome::Skipped]
                .into_iter()
                .flat_map(those)
                .take(MOST_TOLD)
                .cloned()
                .collect(),
        })
    }

    pub fn label(&self, account: &Ledger, currency: Currency) -> String {
        let Self { imported, duplicate, held, failed, .. } = self;
        let (money_in, money_out) =
            (currency.format(self.money_in_cents), currency.format(-self.money_out_cents));
        format!(
            "Import of {} into {}: {imported} new ({money_in} in, {money_out} out), {duplicate} duplicate, {held} held, {failed} failed",
            self.filename.as_deref().unwrap_or("a statement"),
            account.name
        )
    }

    pub fn origin<'a>(&'a self, job_id: &'a str) -> Origin<'a> {
        Origin { job_id, ledger_id: &self.ledger_id, format: self.format }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Posting {
    /// Of the next row to look at.
    position: usize,
    posted: usize,
    categorized: usize,
    money_in: Cents,
    money_out: Cents,
}

impl Posting {
    fn remaining(&self, workspace: &str, job: &Job) -> Sql {
        sql!(
            "WHERE workspace_id = ? AND job_id = ? AND position >= ? AND outcome = 'pending'",
            workspace,
            &job.id,
            self.position
        )
    }

    /// Whatever was to be imported and was not is held.
    fn outcome(&self, planned: Summary) -> Summary {
        let held = planned.held + planned.imported - self.posted;
        let (money_in_cents, money_out_cents, categorized) =
            (self.money_in, self.money_out, Some(self.categorized));
        Summary { imported: self.posted, categorized, held, money_in_cents, money_out_cents, ..planned }
    }
}

impl Step for Posting {
    async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
        let (summary, remaining) = (summary_of(job)?, self.remaining(change.workspace, job));
        let next = sql!(format!("SELECT {} FROM import_rows", ImportRow::DOC)).then(remaining.clone());
        let rows: Vec<ImportRow> =
            change.load(next.then(sql!("ORDER BY position")).limit(ROWS_PER_STEP).all()).await?;
        let (mut books, filer) = Books::load(change, named, filer_for(change.workspace, &rows)).await?;
        books.chart.with_id(&summary.ledger_id)?.check_active()?;
        job.progress.done += rows.len();
        for mut row in rows {
            self.position = row.position + 1;
            let Some((date, amount, _)) = row.line().filter(|(date, ..)| books.is_open(*date)) else {
                row.hold(Hold::ClosedMonth, Vec::new());
                row.save(&mut books, &summary.origin(&job.id))?;
                continue;
            };
            let line = books.add_imported(&row, date, &summary.origin(&job.id), &filer)?;
            self.categorized += usize::from(line.uncategorized_cents == 0);
            books.quietly();
            self.posted += 1;
            *(if amount > 0 { &mut self.money_in } else { &mut self.money_out }) += amount;
        }
        books.execute(
            sql!("UPDATE import_rows SET outcome = 'imported'")
                .then(remaining)
                .and([sql!("position < ?", self.position)]),
        );
        if job.progress.done >= job.progress.total {
            job.complete(self.outcome(summary))?;
        }
        Ok(books)
    }

    // Later files have counted these rows as seen, so they must not be lost.
    fn abandon(&self, books: &mut Books, job: &mut Job) -> Result<()> {
        let (hold, why) = (Hold::Interrupted.as_str(), Hold::Interrupted.why());
        let holding =
            sql!("UPDATE import_rows SET outcome = 'held', line_id = NULL, hold = ?, reason = ?", hold, why);
        books.execute(holding.then(self.remaining(books.cx.workspace, job)));
        job.result = Some(serde_json::to_value(self.outcome(summary_of(job)?))?);
        Ok(())
    }
}

pub(super) fn filer_for(workspace: &str, rows: &[ImportRow]) -> impl Queries<Output = Filer> + use<> {
    let arrival = |(date, amount, description)| Arrival { date, amount, description, counterparty: None };
    Filer::queries(workspace, rows.iter().filter_map(ImportRow::line).map(arrival))
}

impl Books<'_> {
    /// Posts a row as a line, under any id that it has been given.
    pub(super) fn add_imported(
        &mut self,
        row: &ImportRow,
        date: Day,
        origin: &Origin,
        filer: &Filer,
    ) -> Result<Line> {
        let (_, amount, description) = row.line().ok_or_else(|| Error::internal("the row is no line"))?;
        let line = Line::new(self, origin.ledger_id, date, amount, description.into());
        let id = row.transaction_id.clone().unwrap_or(line.id);
        let mut line = self.receive(Line { id, job_id: Some(origin.job_id.into()), ..line })?;
        filer.file(self, &mut line)?;
        self.put_line(line)
    }
}
