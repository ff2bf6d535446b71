use super::{DOC, Entry, Source};
use crate::books::list::{self, Paging};
use crate::books::prelude::*;
use crate::books::record;

#[derive(Deserialize, JsonSchema)]
pub struct ListEntries {
    ledger_id: Option<LedgerRef>,
    source: Option<Source>,
    /// Text in the description
    search: Option<Words>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListEntries {
    type Output = Listing<Entry>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let span = Span::filter(self.start_date, self.end_date)?;
        let (from, date, id) = match &self.ledger_id {
            None => (sql!("FROM entries WHERE workspace_id = ?", cx.workspace), "date", "id"),
            Some(ledger) => {
                let from = sql!(
                    "FROM postings CROSS JOIN entries ON entries.workspace_id = postings.workspace_id AND id = entry_id
                     WHERE NOT EXISTS (SELECT 1 FROM postings earlier WHERE earlier.position < postings.position AND
                       (earlier.workspace_id, earlier.ledger_id, earlier.date, earlier.entry_id)
                       = (postings.workspace_id, postings.ledger_id, postings.date, postings.entry_id))
                     AND postings.workspace_id = ? AND ledger_id =",
                    cx.workspace
                );
                (from.then(ledger.select(cx.workspace).nested()), "postings.date", "entry_id")
            }
        };
        let filters = [
            span.condition(date),
            // Written out, so that SQLite can use the index of manual entries.
            self.source.map(|source| sql!(format!("source = '{}'", source.as_str()))),
            self.search.as_deref().filter(|text| !text.is_empty()).map(record::mentions),
        ];
        let is_counted = self.ledger_id.is_none() && filters.iter().all(Option::is_none);
        let from = from.and(filters.into_iter().flatten());
        let paging = Paging::<(Day, String)>::new(cx, &from, self.limit, self.cursor.as_ref())?;
        let total = match is_counted {
            true => list::counted(cx.workspace, Kind::JournalEntry.as_str()),
            false => sql!("SELECT count(*)").then(from.clone()),
        };
        let rest =
            paging.after.as_ref().map(|(day, last)| sql!(format!("({date}, {id}) < (?, ?)"), *day, last));
        let rows = sql!(format!("SELECT '[' || json_array({date}, {id}) || ',' || {DOC} || ']'"))
            .then(from.and(rest))
            .then(sql!(format!("ORDER BY {date} DESC, {id} DESC")));
        let (page, chart) = cx.load((paging.query::<Entry>(rows, total), Chart::query(cx.workspace))).await?;
        self.ledger_id.map(|ledger| chart.find(&ledger)).transpose()?;
        Ok(paging.listing(page).map(|entry| entry.labelled(&chart)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetEntry {
    pub journal_entry_id: Id,
}

impl Read for GetEntry {
    type Output = Entry;

    async fn run(self, cx: Context<'_>) -> Result<Entry> {
        let id = &*self.journal_entry_id;
        let entry =
            sql!(format!("SELECT {DOC} FROM entries WHERE workspace_id = ? AND id = ?"), cx.workspace, id);
        let (entry, chart) = cx.load((entry.optional::<Entry>(), Chart::query(cx.workspace))).await?;
        Ok(entry.ok_or_else(|| Kind::JournalEntry.missing(id, None))?.labelled(&chart))
    }
}
