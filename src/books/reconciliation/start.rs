//! Starting a reconciliation, or correcting the one in progress.

use super::lines::Lines;
use super::rows::ROWS;
use super::{Reconciliation, ReconciliationStatus, StatementFile, in_progress};
use crate::books::chart::{Account, AccountKind};
use crate::books::files::{Base64, Content, FileKey, given_bytes};
use crate::books::formats::read_statement;
use crate::books::formats::statement::{Balance, BankLine, Mapping, Reading, Statement, Wanted};
use crate::books::money::bounded;
use crate::books::prelude::*;
use crate::kernel::secret;

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    /// The bank account or card: its id or code
    ledger_id: LedgerRef,
    /// The statement's last day
    end_date: Day,
    /// Money owed on a card is negative. Default the file's
    closing_balance_cents: Option<Signed>,
    s3_key: Option<FileKey>,
    /// The statement as CSV, OFX or CAMT.053, in place of s3_key
    content: Option<Content>,
    content_base64: Option<Base64>,
    /// Default that of the account's last import
    mapping: Option<Mapping>,
    /// Corrects the account's reconciliation in progress. A new file undoes the old one's matches
    replace: Option<bool>,
}

impl Write for Start {
    type Output = Reconciliation;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<Reconciliation> {
        named.queries.push(sql!("SELECT id").then(in_progress(change.workspace)));
        let (mut books, ()) = Books::load(change, named, ()).await?;
        let (ledger, end_date) = (books.chart.account(&self.ledger_id)?.clone(), self.end_date);
        let account = ledger.account.as_ref().ok_or_else(|| Error::internal("the ledger is no account"))?;
        let replaced = books.open_reconciliation_of(&ledger.id)?;
        check_replacing(&ledger, replaced.as_ref(), self.replace == Some(true))?;
        check_end(&mut books, account, end_date)?;

        let has_file = self.s3_key.is_some() || self.content.is_some() || self.content_base64.is_some();
        let file = if has_file {
            self.s3_key.as_ref().map(|key| books.upload(key)).transpose()?;
            let bytes =
                given_bytes(books.cx, self.s3_key.as_ref(), self.content, self.content_base64).await?;
            let (currency, is_card) = (books.business.currency, account.kind == AccountKind::Card);
            let wanted = Wanted {
                currency,
                is_card,
                given: self.mapping.as_ref(),
                saved: account.mapping.as_ref(),
                saved_headers: account.mapped_headers.as_deref(),
            };
            Some(File::of(&mut books, read_statement(&bytes, wanted)?, account, end_date))
        } else if self.mapping.is_some() {
            return Err(Error::invalid("`mapping` is for a file, and none is given."));
        } else {
            None
        };
        let stated = file.as_ref().map(|file| file.balance_on(end_date)).transpose()?.flatten();
        let given = self.closing_balance_cents.map(Whole::get);
        let kept = replaced.as_ref().map(|it| it.closing_balance_cents);
        let closing = given.or(stated).or(kept).ok_or_else(|| {
            Reason::MissingRequiredField
                .error("`closing_balance_cents` is required, unless a file states it.")
        })?;
        if let Some(stated) = stated.filter(|stated| *stated != closing) {
            let [stated, closing] = [stated, closing].map(|it| books.money(it));
            books.warn(format!(
                "The file's balance on {end_date} is {stated}, and the one given is {closing}."
            ));
        }
        if account.kind == AccountKind::Card && closing > 0 {
            books.warn("A positive balance means that the card is in credit. Money owed is negative.".into());
        }

        let begun = replaced.clone().unwrap_or_else(|| Reconciliation {
            id: books.new_id(),
            ledger_id: ledger.id.clone(),
            status: ReconciliationStatus::InProgress,
            previous_end_date: account.last_statement_date,
            end_date,
            opening_balance_cents: account
                .last_statement_balance_cents
                .unwrap_or(account.opening_balance_cents),
            closing_balance_cents: closing,
            statement: None,
            created_at: books.timestamp(),
            completed_at: None,
            completed_by: None,
        });
        let mut reconciliation = Reconciliation { end_date, closing_balance_cents: closing, ..begun };
        let of = Lines { workspace: books.cx.workspace, reconciliation_id: &reconciliation.id };
        match file {
            Some(file) => {
                replaced.iter().for_each(|_| of.forget_statement(&mut books));
                reconciliation.statement = Some(file.save(&mut books, of)?);
            }
            None => replaced.iter().for_each(|_| of.unmatch_after(&mut books, end_date)),
        }
        books.put(&reconciliation)?;
        books.finish()?.save(change)?;
        Ok(reconciliation)
    }
}

fn check_replacing(ledger: &Ledger, open: Option<&Reconciliation>, is_replacing: bool) -> Result<()> {
    match (open, is_replacing) {
        (Some(open), false) => Err(Reason::InvalidState
            .error(format!("{} has a reconciliation in progress, to {}: {}", ledger.name, open.end_date, open.id))
            .fix("Complete it, correct it by passing replace true, or call reopen_reconciliation with discard true.")),
        (None, true) => Err(Reason::InvalidState
            .error(format!("{} has no reconciliation in progress.", ledger.name))
            .fix("Start one without replace, or call reopen_reconciliation.")),
        _ => Ok(()),
    }
}

fn check_end(books: &mut Books, account: &Account, end: Day) -> Result<()> {
    let refuse =
        |rule: String| Err(Reason::ValidationError.error(format!("`end_date` must be {rule}; got {end}.")));
    match (account.last_statement_date, account.opening_date) {
        (Some(last), _) if end <= last => {
            return refuse(format!("after {last}, when the last statement ended"));
        }
        (None, Some(opened)) if end < opened => {
            return refuse(format!("{opened} or later, when the account opens"));
        }
        _ => {}
    }
    if end > books.today() {
        books.warn(format!("The statement ends on {end}, which is in the future."));
    }
    Ok(())
}

/// What could be read of a statement.
struct File {
    lines: Vec<BankLine>,
    closing: Option<Balance>,
}

impl File {
    /// Warns of the rows that will not take part as the user may expect.
    fn of(books: &mut Books, statement: Statement, account: &Account, end: Day) -> Self {
        let (mut lines, mut failures) = (Vec::new(), Vec::new());
        for row in statement.rows {
            match row.reading {
                Reading::Line(line) => lines.push(line),
                Reading::Failed(why) => failures.push((row.number, why)),
                Reading::Skipped(_) => {}
            }
        }
        statement.warnings.into_iter().for_each(|warning| books.warn(warning));
        if let Some((number, why)) = failures.first() {
            books.warn(format!(
                "Rows left out as unreadable: {}. The first is row {number}: {why}",
                failures.len()
            ));
        }
        let later = lines.iter().filter(|line| line.date > end).count();
        if later > 0 {
            books.warn(format!("Rows left out as dated after {end}: {later}."));
        }
        let earlier = lines.iter().filter(|line| Some(line.date) <= account.last_statement_date).count();
        if earlier > 0 {
            books.warn(format!(
                "Rows dated within an earlier statement, which may be reconciled already: {earlier}."
            ));
        }
        Self { lines, closing: statement.closing }
    }

    /// The file's own balance, moved to the day by the rows between.
    fn balance_on(&self, day: Day) -> Result<Option<Cents>> {
        let through = |day: Day| -> i128 {
            self.lines.iter().filter(|line| line.date <= day).map(|line| i128::from(line.amount_cents)).sum()
        };
        self.closing
            .map(|it| bounded(i128::from(it.amount_cents) - through(it.date) + through(day)))
            .transpose()
    }

    fn save(self, books: &mut Books, of: Lines) -> Result<StatementFile> {
        let row = |(position, line): (u32, BankLine)| {
            serde_json::to_string(&(
                of.reconciliation_id,
                position,
                line.date,
                line.amount_cents,
                line.description,
                "[]",
            ))
        };
        let mut digest = String::new();
        let rows = (1..).zip(self.lines).inspect(|(_, line)| {
            digest =
                secret::hash(&format!("{digest} {} {} {}", line.date, line.amount_cents, line.description));
        });
        let rows = rows.map(row).collect::<Result<Vec<_>, _>>()?;
        // As statements, so that they follow the deletion of any earlier file's.
        ROWS.save(of.workspace, &rows).into_iter().for_each(|statement| books.execute(statement));
        Ok(StatementFile { rows: rows.len(), digest })
    }
}
