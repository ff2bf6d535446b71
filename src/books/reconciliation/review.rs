//! The pairs of a reconciliation, and its leftovers.

use super::lines::{self, Item, Lines};
use super::proposals::{SURE, reasons, score};
use super::rows::{self, IS_OF_ROW, Row};
use super::{Reconciliation, Worksheet};
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::record::Lookup;

named_enum! {
    pub enum MatchStatus { Proposed = "proposed", Approved = "approved" }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetMatches {
    reconciliation_id: Id,
    /// Default proposed
    status: Option<MatchStatus>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Match {
    pub statement_row_id: String,
    pub transaction_ids: Vec<String>,
    pub statement_row: Item,
    pub transactions: Vec<Item>,
    /// From 50 to 100. It is 0 for one that only a person would make, such as of several lines.
    pub score: i64,
    pub reasons: Vec<&'static str>,
}

impl Match {
    fn of(statement_row: Item, transactions: Vec<Item>) -> Self {
        let only = transactions.first().filter(|_| transactions.len() == 1);
        let (reasons, points): (_, Vec<_>) =
            only.into_iter().flat_map(|line| reasons(&statement_row, line)).unzip();
        Self {
            statement_row_id: statement_row.id.clone(),
            transaction_ids: transactions.iter().map(|line| line.id.clone()).collect(),
            statement_row,
            transactions,
            score: points.iter().sum(),
            reasons,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Matches {
    #[serde(flatten)]
    pub listing: Listing<Match>,
    /// How many bulk_approve_matches would approve by default.
    pub sure_count: usize,
}

impl GetMatches {
    fn paging(&self, cx: Context) -> Result<Paging<u32>> {
        Paging::new(cx, &(&self.reconciliation_id, self.status), self.limit, self.cursor.as_ref())
    }

    pub fn proposed(&self, cx: Context, sheet: &Worksheet) -> Result<Matches> {
        let keyed = sheet.pairs.iter().map(|pair| (pair.0.position, pair)).collect();
        let page = self.paging(cx)?.of_all(keyed, u32::gt);
        Ok(Matches {
            listing: page.map(|(row, line)| Match::of(row.item.clone(), vec![line.clone()])),
            sure_count: sheet.pairs.iter().filter(|(row, line)| score(&row.item, line) >= SURE).count(),
        })
    }

    async fn approved(&self, cx: Context<'_>) -> Result<Matches> {
        let (paging, id) = (self.paging(cx)?, &*self.reconciliation_id);
        let from = Lines { workspace: cx.workspace, reconciliation_id: id }.matched_rows();
        let rows = sql!(format!(
            "SELECT json_array(stated.position, json_array({}, (
               SELECT json_group_array({}) FROM statement_matches matched INDEXED BY statement_matches_by_row
               CROSS JOIN records line ON line.workspace_id = matched.workspace_id AND line.id = matched.line_id WHERE {IS_OF_ROW})))",
            rows::row(),
            lines::item()
        ))
        .then(from.clone().and(paging.after.map(|position| sql!("stated.position > ?", i64::from(position)))))
        .then(sql!("ORDER BY stated.position"));
        let page = paging.query::<(Row, Vec<Item>)>(rows, sql!("SELECT count(*)").then(from));
        let (_, page) =
            Lookup { kind: Kind::Reconciliation, id }.load::<Reconciliation, _>(cx, "doc", page).await?;
        Ok(Matches {
            listing: paging.listing(page).map(|(row, lines)| Match::of(row.item, lines)),
            sure_count: 0,
        })
    }
}

impl Read for GetMatches {
    type Output = Matches;

    async fn run(self, cx: Context<'_>) -> Result<Matches> {
        match self.status {
            Some(MatchStatus::Approved) => self.approved(cx).await,
            _ => self.proposed(cx, &Worksheet::load(cx, &self.reconciliation_id).await?),
        }
    }
}

named_enum! {
    pub enum Side { Statement = "statement", Books = "books" }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetUnmatched {
    reconciliation_id: Id,
    /// Default both, the statement's first
    side: Option<Side>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

/// Its id is a statement_row_id or a transaction_id.
#[derive(Serialize, JsonSchema)]
pub struct Leftover {
    pub side: Side,
    #[serde(flatten)]
    pub item: Item,
}

#[derive(Serialize, JsonSchema)]
pub struct Leftovers {
    #[serde(flatten)]
    pub listing: Listing<Leftover>,
    pub statement_cents: Cents,
    pub books_cents: Cents,
    /// Whether the latest lines were left out, since over 30,000 are loose.
    pub truncated: bool,
}

impl GetUnmatched {
    pub fn among(&self, cx: Context, sheet: &Worksheet) -> Result<Leftovers> {
        let paging =
            Paging::new(cx, &(&self.reconciliation_id, self.side), self.limit, self.cursor.as_ref())?;
        let rows = sheet.rows.iter().map(|row| (row.position, Side::Statement, &row.item));
        let lines = sheet.lines.iter().map(|line| (u32::MAX, Side::Books, line));
        let wanted = rows.chain(lines).filter(|(_, side, _)| self.side.is_none_or(|wanted| wanted == *side));
        let keyed = wanted.map(|(place, side, item)| ((place, item.date, item.id.clone()), (side, item)));
        let page = paging.of_all(keyed.collect(), PartialOrd::gt);
        Ok(Leftovers {
            listing: page.map(|(side, item)| Leftover { side, item: item.clone() }),
            statement_cents: sheet.rows.iter().map(|row| row.item.amount_cents).sum(),
            books_cents: sheet.lines.iter().map(|line| line.amount_cents).sum(),
            truncated: sheet.is_truncated,
        })
    }
}

impl Read for GetUnmatched {
    type Output = Leftovers;

    async fn run(self, cx: Context<'_>) -> Result<Leftovers> {
        self.among(cx, &Worksheet::load(cx, &self.reconciliation_id).await?)
    }
}
