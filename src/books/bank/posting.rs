//! What a line posts: on arrival, and as parts of it are allocated, taken back or voided.

use super::line::{Allocation, Line, LineStatus, Use};
use crate::books::journal::{Amounts, Entry, Source, merged};
use crate::books::prelude::*;

const MOST_ALLOCATIONS: usize = 300;

impl Books<'_> {
    /// Posts a new line against its holding ledger. It is for the caller to put.
    pub fn receive(&mut self, line: Line) -> Result<Line> {
        let amounts = vec![
            (line.ledger_id.clone(), line.amount_cents),
            (self.chart.id_for(line.holding())?, -line.amount_cents),
        ];
        let entry = self.entry(Source::Transaction, line.date, line.description.clone(), amounts);
        Ok(Line { entry_id: self.post(entry.about(&line.id, None))?, ..line })
    }

    pub fn put_line(&mut self, mut line: Line) -> Result<Line> {
        line.uncategorized_cents = if line.voided_on.is_some() { 0 } else { line.unallocated() };
        line.status = match line {
            Line { voided_on: Some(_), .. } => LineStatus::Void,
            _ if line.uncategorized_cents != 0 => LineStatus::Uncategorized,
            _ if line.is_linked() => LineStatus::Linked,
            _ => LineStatus::Categorized,
        };
        self.put(&line)?;
        Ok(line)
    }

    /// The line's own date or, if that is closed, the one given. It is later if the line was in another use then.
    pub fn posting_date(&mut self, line: &Line, given: Option<Day>) -> Result<Day> {
        let date = given.filter(|_| !self.is_open(line.date)).unwrap_or(line.date);
        self.check_open(date).map_err(|error| {
            error.fix("Pass a posting_date in an open month, or have an admin call reopen_period.")
        })?;
        Ok(self.deferred(date, line.steady_since(), "this transaction had another category or link"))
    }

    /// Posts the move of a part of the line to `targets`. `entry` completes the entry for that.
    pub fn allocate(
        &mut self,
        line: &mut Line,
        allocation: Allocation,
        targets: Amounts,
        entry: impl FnOnce(Entry) -> Entry,
    ) -> Result<()> {
        if line.allocations.len() >= MOST_ALLOCATIONS {
            return Err(Reason::ValidationError
                .error(format!("A transaction is split at most {MOST_ALLOCATIONS} ways.")));
        }
        let source = if allocation.is_category() { Source::Categorization } else { Source::Payment };
        let amounts = merged(
            [(self.chart.id_for(line.holding())?, allocation.amount_cents)].into_iter().chain(targets),
        );
        let plain =
            self.entry(source, allocation.date, line.description.clone(), amounts).about(&line.id, None);
        line.allocations.push(Allocation { entry_id: self.post(entry(plain))?, ..allocation });
        Ok(())
    }

    /// Undoes the allocations that meet a condition, and gives them.
    pub fn unallocate(
        &mut self,
        line: &mut Line,
        date: Day,
        is_undone: impl Fn(&Allocation) -> bool,
    ) -> Result<Vec<Allocation>> {
        let undone: Vec<_> = line.allocations.extract_if(.., |it| is_undone(it)).collect();
        undone.iter().try_for_each(|it| self.reverse(&it.entry_id, date).map(drop))?;
        if undone.iter().any(|it| it.date < date) {
            line.reclassified_on = line.reclassified_on.max(Some(date));
        }
        Ok(undone)
    }

    /// Makes a line for each posting of a manual entry to a bank account or a card. Gives their ids.
    pub fn add_lines_of(&mut self, entry: &Entry) -> Result<Vec<String>> {
        let ledgers = entry
            .line_entries
            .iter()
            .map(|it| self.chart.with_id(&it.ledger_id).cloned())
            .collect::<Result<Vec<_>>>()?;
        let mut ids = Vec::new();
        for (ledger, posting) in
            ledgers.iter().zip(&entry.line_entries).filter(|(ledger, _)| ledger.account.is_some())
        {
            let other = ledgers.iter().find(|other| other.id != ledger.id).filter(|_| ledgers.len() == 2);
            let allocation = Allocation {
                entry_id: entry.id.clone(),
                ledger_id: other.map(|it| it.id.clone()),
                transfer_ledger_id: other.filter(|it| it.account.is_some()).map(|it| it.id.clone()),
                ..Allocation::new(Use::JournalEntry, posting.signed(), entry.date)
            };
            self.does_work_of("create_transactions");
            let line = Line::new(self, &ledger.id, entry.date, posting.signed(), entry.description.clone());
            ids.push(
                self.put_line(Line { allocations: vec![allocation], entry_id: entry.id.clone(), ..line })?.id,
            );
        }
        Ok(ids)
    }

    pub fn void_line(&mut self, mut line: Line, date: Option<Day>) -> Result<Line> {
        line.check_live()?;
        if line.is_linked() {
            return Err(Line::linked());
        }
        let date = self.undo_date(line.steady_since(), date)?;
        self.unallocate(&mut line, date, Allocation::is_category)?;
        self.reverse(&line.entry_id, date)?;
        self.mark_void(line, date)
    }

    /// Its entries are for the caller to reverse.
    pub fn mark_void(&mut self, line: Line, date: Day) -> Result<Line> {
        line.check_unfrozen()?;
        if line.reconciled {
            return Err(Reason::InvalidState
                .error(format!("The transaction of {} is reconciled.", line.date))
                .fix("Clear that with mark_transactions_reconciled, value false."));
        }
        self.does_work_of("void_transaction");
        if !line.receipts.is_empty() {
            self.warn(format!("The receipts of the transaction {} stay on it. A line that replaces it needs them attached again.", line.id));
        }
        self.put_line(Line { voided_on: Some(date), ..line })
    }
}
