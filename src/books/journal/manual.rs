use super::{Entry, Side, Source};
use crate::books::bank::line::Line;
use crate::books::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct PostingArgument {
    pub ledger_id: LedgerRef,
    pub debit_credit: Side,
    pub amount_cents: Amount,
}

impl PostingArgument {
    pub fn signed(&self) -> Cents {
        self.amount_cents.get() * self.debit_credit.sign()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    /// Default today
    date: Option<Day>,
    description: Description,
    line_entries: List<PostingArgument, 200, 2>,
}

impl Edit for Create {
    type Output = Entry;

    fn apply(self, books: &mut Books) -> Result<Entry> {
        let posting = |given: &PostingArgument| {
            Ok((books.chart.postable(&given.ledger_id)?.id.clone(), given.signed()))
        };
        let amounts = self.line_entries.0.iter().map(posting).collect::<Result<Vec<_>>>()?;
        let [debits, credits] =
            [1, -1].map(|sign| amounts.iter().map(|(_, it)| (it * sign).max(0)).sum::<Cents>());
        if debits != credits {
            let (debits, credits) = (books.money(debits), books.money(credits));
            return Err(Reason::ValidationError.error(format!(
                "The debits come to {debits} and the credits to {credits}. They must be equal."
            )));
        }
        let mut entry =
            books.entry(Source::Manual, self.date.unwrap_or(books.today()), self.description.0, amounts);
        entry.transaction_ids = books.add_lines_of(&entry)?;
        books.post(entry.clone())?;
        Ok(entry.labelled(&books.chart))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reverse {
    journal_entry_id: Id,
    /// Default the entry's date while that is open, or else today
    date: Option<Day>,
    reason: Option<Description>,
}

impl Edit for Reverse {
    type Output = Entry;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        vec![sql!(
            "SELECT value FROM entries CROSS JOIN json_each(doc, '$.transaction_ids') WHERE workspace_id = ? AND entries.id = ?",
            workspace,
            &*self.journal_entry_id
        )]
    }

    fn apply(self, books: &mut Books) -> Result<Entry> {
        let entry = books.posted(&self.journal_entry_id)?;
        let refuse = |why: &str, fix: &str| Err(Reason::InvalidState.error(why).fix(fix));
        match entry {
            Entry { reverses: Some(_), .. } => {
                return refuse("This entry is itself a reversal.", "Post the original again.");
            }
            Entry { reversed_by: Some(_), .. } => {
                return refuse("This entry has been reversed already.", "Nothing is left to do.");
            }
            Entry { source: Source::Manual, .. } => {}
            Entry { source: Source::OpeningBalance, .. } => {
                return refuse(
                    "This entry holds opening balances.",
                    "Replace them with set_opening_balances.",
                );
            }
            Entry { source, .. } => {
                let why = format!(
                    "This entry is undone only through the record that made it: its source is {}.",
                    source.as_str()
                );
                return refuse(
                    &why,
                    "Void the document, unlink the payment, or categorize or void the transaction.",
                );
            }
        }
        let date = books.undo_date(entry.date, self.date)?;
        for id in &entry.transaction_ids {
            let line: Line = books.get(Kind::Transaction, id)?;
            books.mark_void(line, date)?;
        }
        books.note_reason(self.reason);
        let reversal = books.reverse(&entry.id, date)?;
        Ok(books.posted(&reversal)?.labelled(&books.chart))
    }
}
