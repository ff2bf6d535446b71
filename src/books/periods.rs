//! The lock on closed months, and the dates that it leaves open.

use super::bank;
use super::business::Business;
use super::close;
use super::draft::Note;
use super::imports;
use super::journal::verify::Verification;
use super::list::Paging;
use super::prelude::*;

pub const TOOLS: &[Tool] = &[
    read::<ListPeriods>(About::reads(Category::Ledger, "list_accounting_periods", "The months since the first posting, newest first, each open or closed.")),
    write::<Close>(About::writes(Category::Ledger, "close_period", "Locks every month through period_end, so that nothing dated in them can change. Nothing may be uncategorized, unless forced with a reason.").for_admins()),
    write::<Reopen>(About::writes(Category::Ledger, "reopen_period", "Unlocks the month of period_end, and all later ones.").for_admins()),
];

impl Books<'_> {
    pub fn is_open(&self, date: Day) -> bool {
        self.business.closed_through.is_none_or(|closed| date > closed)
    }

    pub fn check_open(&self, date: Day) -> Result<()> {
        match self.business.closed_through {
            Some(closed) if date <= closed => Err(Reason::PeriodClosed
                .error(format!("The books are closed through {closed}, and this is dated {date}."))),
            _ => Ok(()),
        }
    }

    /// The date of something that follows from what is dated `original`. By default that is the same day while
    /// it is open, so that a correction stays in its quarter.
    pub fn undo_date(&self, original: Day, given: Option<Day>) -> Result<Day> {
        let first_open = self.business.closed_through.and_then(|closed| closed.plus(1)).unwrap_or(Day::FIRST);
        let date =
            given.unwrap_or(if self.is_open(original) { original } else { self.today().max(first_open) });
        self.check_open(date)?;
        if date < original {
            return Err(
                Reason::ValidationError.error(format!("The date must be {original} or later; got {date}."))
            );
        }
        Ok(date)
    }

    /// The later of two days. The caller chose `date`, and so is told why it had to wait.
    pub fn deferred(&mut self, date: Day, earliest: Day, why: &str) -> Day {
        if date < earliest {
            self.warn(format!("It is posted on {earliest} and not on {date}, since until then {why}."));
        }
        date.max(earliest)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Lock {
    closed_through: Option<Day>,
}

pub fn check_month_end(day: Day) -> Result<()> {
    let refusal =
        || Reason::ValidationError.error(format!("`period_end` must be the last day of a month; got {day}."));
    (day == day.month_end()).then_some(()).ok_or_else(|| refusal().suggesting([day.month_end().to_string()]))
}

/// A condition on a column of days: those that a close through `end` covers. They start after the last closed month
/// or, if the month of `end` is closed already, with that month.
pub fn in_closing(workspace: &str, column: &str, end: Day) -> Sql {
    sql!(format!("{column} BETWEEN")).then(first_closing(workspace, end)).then(sql!("AND ?", end))
}

/// An expression for the first of those days.
pub fn first_closing(workspace: &str, end: Day) -> Sql {
    let start = Span::month_of(end).start_date;
    sql!("SELECT min(?, coalesce(date(doc ->> 'closed_through', '+1 day'), ?))", start, Day::FIRST)
        .then(super::record::with_id(workspace, workspace))
        .nested()
}

/// How many of their lines have no category.
pub fn uncategorized(workspace: &str, end: Day) -> Query<usize> {
    let lines = bank::uncategorized(workspace, Span::EVER).and([in_closing(workspace, "sort", end)]);
    sql!("SELECT json_quote(count(*))").then(lines).one()
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Close {
    /// The last day of a month
    pub period_end: Day,
    /// Closes although a check fails, unless it is verify_books. Needs a reason
    force: Option<bool>,
    pub reason: Option<Description>,
}

impl Close {
    pub fn check_arguments(&self) -> Result<()> {
        check_month_end(self.period_end)?;
        if self.force == Some(true) && self.reason.is_none() {
            return Err(Reason::MissingRequiredField.error("`reason` is required with `force`."));
        }
        Ok(())
    }

    /// `objection` is what stands in the way, which only `force` passes. Says whether it had to.
    pub fn check(&self, books: &Books, is_verified: bool, objection: Option<Error>) -> Result<bool> {
        let (end, refuse) =
            (self.period_end, |why: String, fix: &str| Err(Reason::InvalidState.error(why).fix(fix)));
        if !books.is_open(end) {
            return refuse(format!("The month ending {end} is closed already."), "Nothing is left to do.");
        }
        if end > books.today() {
            return refuse(
                format!("The month ending {end} is not over."),
                "Close it on its last day or later.",
            );
        }
        if !is_verified {
            return refuse("The books do not pass their checks.".into(), "See what verify_books reports.");
        }
        match objection {
            Some(objection) if self.force != Some(true) => Err(objection),
            overruled => Ok(overruled.is_some()),
        }
    }

    /// Moves the lock, if `check` lets it.
    pub fn lock(&self, books: &mut Books, is_verified: bool, objection: Option<Error>) -> Result<()> {
        if self.check(books, is_verified, objection)? {
            books.note(Note::Override);
        }
        books.note_reason(self.reason.clone());
        books.business.closed_through = Some(self.period_end);
        books.put_business()
    }
}

impl Write for Close {
    type Output = Lock;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Lock> {
        self.check_arguments()?;
        let end = self.period_end;
        let checks = (
            Verification::queries(change.workspace),
            uncategorized(change.workspace, end),
            imports::unposted(change.workspace, end),
        );
        let (mut books, (problems, uncategorized, unposted)) = Books::load(change, named, checks).await?;
        let objection = (uncategorized > 0).then(|| {
            Reason::InvalidState
                .error(format!("Uncategorized transactions dated by {end}: {uncategorized}."))
                .fix("Categorize them (list_transactions with uncategorized true), or pass force and a reason.")
        });
        let importing = (unposted > 0).then(|| {
            Reason::InvalidState
                .error(format!(
                    "An import is still running, and has rows dated by {end} to post: {unposted}."
                ))
                .fix("Wait until list_jobs says that it has ended.")
        });
        self.lock(&mut books, Verification::of(problems).ok, importing.or(objection))?;
        books.finish()?.save(change)?;
        Ok(Lock { closed_through: Some(end) })
    }
}

#[derive(Deserialize, JsonSchema)]
struct Reopen {
    /// The last day of a month
    period_end: Day,
    reason: Description,
}

impl Write for Reopen {
    type Output = Lock;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<Lock> {
        check_month_end(self.period_end)?;
        named.queries.push(close::current_packages(change.workspace, self.period_end));
        let (mut books, ()) = Books::load(change, named, ()).await?;
        if books.is_open(self.period_end) {
            return Err(Reason::InvalidState
                .error(format!("The month ending {} is open.", self.period_end))
                .fix("Nothing is left to do."));
        }
        let closed_through = self.period_end.month_start(0).and_then(|start| start.plus(-1));
        books.business.closed_through = closed_through;
        close::outdate_packages(&mut books)?;
        books.note_reason(Some(self.reason));
        books.put_business()?;
        books.finish()?.save(change)?;
        Ok(Lock { closed_through })
    }
}

pub fn first_posting(workspace: &str) -> Query<Option<Day>> {
    sql!("SELECT json_quote(min(date)) FROM entries WHERE workspace_id = ?", workspace).one()
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PeriodStatus {
    Open,
    Closed,
}

#[derive(Deserialize, JsonSchema)]
pub struct ListPeriods {
    status: Option<PeriodStatus>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Period {
    pub period_start: Day,
    pub period_end: Day,
    pub status: PeriodStatus,
}

#[derive(Serialize, JsonSchema)]
pub struct Periods {
    #[serde(flatten)]
    pub listing: Listing<Period>,
    pub closed_through: Option<Day>,
}

impl Read for ListPeriods {
    type Output = Periods;

    async fn run(self, cx: Context<'_>) -> Result<Periods> {
        let span = Span::filter(self.start_date, self.end_date)?;
        let paging = Paging::new(cx, &(self.status, span), self.limit, self.cursor.as_ref())?;
        let (Business { closed_through, .. }, first) =
            cx.load((Business::query(cx.workspace), first_posting(cx.workspace))).await?;
        let first = first.into_iter().chain(closed_through).fold(cx.today(), Day::min).max(span.start_date);
        let starts = std::iter::successors(cx.today().min(span.end_date).month_start(0), |start| {
            start.month_start(-1)
        });
        let period = |period_start: Day| {
            let status =
                if Some(period_start) <= closed_through { PeriodStatus::Closed } else { PeriodStatus::Open };
            (period_start, Period { period_start, period_end: period_start.month_end(), status })
        };
        let months = starts.take_while(|start| start.month_end() >= first).map(period);
        let wanted = months.filter(|(_, period)| self.status.is_none_or(|status| status == period.status));
        Ok(Periods { listing: paging.of_all(wanted.collect(), Day::lt), closed_through })
    }
}
