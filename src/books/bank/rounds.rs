//! Work on any number of lines, oldest first. The call itself does the first round, and a job any others.

use super::line::Line;
use crate::books::jobs::{Job, Step, Work};
use crate::books::prelude::*;

const LINES_A_ROUND: usize = 200;

pub trait Chore: Sized {
    type Facts: Queries;
    /// What it has done so far.
    type Tally: Serialize + Default;

    /// `FROM` the lines that it is for.
    fn lines(&self, workspace: &str, span: Span) -> Sql;

    /// What else to load for a round. Any line that it is to change must be added to `named`.
    fn needs(&self, workspace: &str, round: &Round, named: &mut Named) -> Self::Facts;

    fn work(
        &self,
        books: &mut Books,
        lines: Vec<Line>,
        facts: <Self::Facts as Queries>::Output,
        tally: &mut Self::Tally,
    ) -> Result<()>;

    /// What it will do to so many lines, in words, and the tools whose work that may be.
    fn plan(&self, books: &Books, lines: usize) -> Result<(String, Vec<&'static str>)>;
}

pub struct Round {
    /// A query for its lines' ids.
    pub ids: Sql,
    /// Of all rounds.
    pub span: Span,
    pub is_first: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>, T::Tally: Deserialize<'de>"))]
pub struct Rounds<T: Chore> {
    chore: T,
    span: (Day, Day),
    /// The date and the id of the last line that was done.
    after: Option<(Day, String)>,
    tally: T::Tally,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Begun<Tally> {
    #[serde(flatten)]
    tally: Tally,
    /// How many lines are left to a job.
    remaining: usize,
    /// For get_job_status, whose result counts all the lines.
    job_id: Option<String>,
}

impl<T: Chore> Rounds<T> {
    pub async fn begin(
        change: &mut Change<'_>,
        named: Named,
        (chore, span): (T, Span),
        as_work: fn(Self) -> Work,
    ) -> Result<Begun<T::Tally>>
    where
        T::Tally: Clone,
    {
        let total =
            sql!("SELECT json_quote(count(*))").then(chore.lines(change.workspace, span)).one::<usize>();
        let mut rounds =
            Self { chore, span: (span.start_date, span.end_date), after: None, tally: Default::default() };
        let (mut books, done, total) = rounds.next(change, named, total).await?;
        let (tally, remaining, mut job_id) = (rounds.tally.clone(), total.saturating_sub(done), None);
        if remaining > 0 {
            let (label, effects) = rounds.chore.plan(&books, remaining)?;
            effects.into_iter().for_each(|tool| books.does_work_of(tool));
            books.warn(format!("{remaining} more transactions follow in the background."));
            job_id = Some(books.start_job(label, remaining, as_work(rounds))?.job_id);
        }
        books.finish()?.save(change)?;
        Ok(Begun { tally, remaining, job_id })
    }

    /// Does a round, and says how many lines it had.
    async fn next<'a, Q: Queries>(
        &mut self,
        change: &'a Change<'_>,
        mut named: Named,
        more: Q,
    ) -> Result<(Books<'a>, usize, Q::Output)> {
        let span = Span { start_date: self.span.0, end_date: self.span.1 };
        let rest = Span { start_date: self.after.as_ref().map_or(span.start_date, |(day, _)| *day), ..span };
        let from = (self.chore.lines(change.workspace, rest))
            .and(self.after.as_ref().map(|(day, id)| sql!("(sort, id) > (?, ?)", *day, id)))
            .then(sql!("ORDER BY sort, id"))
            .limit(LINES_A_ROUND);
        let ids = sql!("SELECT id FROM").then(sql!("SELECT id").then(from.clone()).nested());
        let round = Round { ids, span, is_first: self.after.is_none() };
        let facts = self.chore.needs(change.workspace, &round, &mut named);
        let (mut books, (lines, facts, more)) =
            Books::load(change, named, (sql!("SELECT doc").then(from).all::<Line>(), facts, more)).await?;
        let count = lines.len();
        self.after = lines.last().map(|line| (line.date, line.id.clone())).or(self.after.take());
        self.chore.work(&mut books, lines, facts, &mut self.tally)?;
        Ok((books, count, more))
    }
}

impl<T: Chore> Step for Rounds<T> {
    async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
        let (books, count, ()) = self.next(change, named, ()).await?;
        job.progress.done = job.progress.total.min(job.progress.done + count);
        job.result = Some(serde_json::to_value(&self.tally)?);
        if count < LINES_A_ROUND {
            job.complete(&self.tally)?;
        }
        Ok(books)
    }
}
