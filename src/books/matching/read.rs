//! Matches as they stand now. Nothing is stored.

use super::score::{Evidence, Match, Matcher};
use super::suggestion;
use crate::books::bank;
use crate::books::bank::line::{BriefLine, Line};
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::record::Lookup;

/// Of each line, where there are many lines.
pub(super) const MOST_MATCHES: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct Suggested {
    /// Null until trigger_payment_matching has stored it.
    suggestion_id: Option<String>,
    #[serde(flatten)]
    pub matched: Match,
    /// What the line falls short by if it came in, or is over by if it went out. It may be a fee.
    pub possible_fee_cents: Option<Cents>,
}

fn suggested<'a>(matcher: &'a Matcher, line: &'a Line) -> impl Iterator<Item = Suggested> + 'a {
    matcher.matches(line).map(|matched| {
        let stored = matcher.stored(line, &matched.document_id).filter(|it| it.is_fresh(line, &matched));
        let fee = matched.amount_cents * matched.document_type.sign() - line.unlinked();
        let possible_fee_cents = (fee > 0 && matched.reasons.contains(&Evidence::CloseAmount)).then_some(fee);
        Suggested { suggestion_id: stored.map(|it| it.id.clone()), matched, possible_fee_cents }
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct OfLine {
    transaction_id: Id,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for OfLine {
    type Output = Listing<Suggested>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let paging = Paging::new(cx, &("matches", &self.transaction_id), self.limit, self.cursor.as_ref())?;
        let facts = Matcher::queries(cx.workspace, sql!("SELECT ? AS id", &*self.transaction_id));
        let (line, facts) =
            Lookup { kind: Kind::Transaction, id: &self.transaction_id }.load(cx, "doc", facts).await?;
        let all = suggested(&Matcher::new(facts), &line).enumerate().collect();
        Ok(paging.of_all(all, |rank, after| rank > after))
    }
}

pub(super) type LineIds = List<Id, 200, 1>;

/// `FROM` the lines with these ids, or else from all that are uncategorised.
pub(super) fn chosen(workspace: &str, ids: Option<&[String]>, span: Span) -> Sql {
    match ids {
        Some(ids) => {
            with_ids(workspace, sql!("SELECT value AS id FROM json_each(?)", Param::list(ids.to_vec())), span)
        }
        None => bank::uncategorized(workspace, span),
    }
}

fn with_ids(workspace: &str, ids: Sql, span: Span) -> Sql {
    // With `id IN`, SQLite would rather walk an index that has the order.
    let rows = sql!("SELECT records.rowid FROM")
        .then(ids.nested())
        .then(sql!("given CROSS JOIN records ON workspace_id = ? AND records.id = given.id", workspace));
    sql!("FROM records WHERE +kind = 'transaction' AND rowid IN")
        .then(rows.nested())
        .and(span.condition("sort"))
}

#[derive(Deserialize, JsonSchema)]
pub struct OfLines {
    /// Default all that are uncategorized
    transaction_ids: Option<LineIds>,
    /// Only lines with stored suggestions that wait for a decision
    pending: Option<bool>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct LineMatches {
    pub transaction: BriefLine,
    /// The best five.
    pub matches: Vec<Suggested>,
}

impl Read for OfLines {
    type Output = Listing<LineMatches>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (workspace, span) = (cx.workspace, Span::filter(self.start_date, self.end_date)?);
        let ids: Option<Vec<_>> = self.transaction_ids.map(|ids| ids.0.into_iter().map(|id| id.0).collect());
        let from = match (self.pending, &ids) {
            (Some(true), Some(_)) => {
                return Err(Error::invalid("Give `transaction_ids` or `pending`, and not both."));
            }
            (Some(true), None) => with_ids(
                workspace,
                sql!("SELECT parent_id AS id").then(suggestion::pending(workspace, true)),
                span,
            )
            .and([sql!("status = 'uncategorized'")]),
            _ => chosen(workspace, ids.as_deref(), span),
        };
        let paging =
            Paging::<(String, String)>::new(cx, &("matches", &from), self.limit, self.cursor.as_ref())?;
        let rest = (from.clone())
            .and(paging.after.as_ref().map(|(sort, id)| sql!("(sort, id) < (?, ?)", sort, id)))
            .then(sql!("ORDER BY sort DESC, id DESC"));
        let rows = sql!("SELECT '[' || json_array(sort, id) || ',' || doc || ']'").then(rest.clone());
        let known = ids
            .as_deref()
            .map(|ids| sql!("SELECT json_quote(id)").then(chosen(workspace, Some(ids), Span::EVER)));
        let (page, facts, known) = cx
            .load((
                paging.query::<Line>(rows, sql!("SELECT count(*)").then(from)),
                Matcher::queries(workspace, sql!("SELECT id").then(rest).limit(paging.size)),
                known.map(Sql::all::<String>),
            ))
            .await?;
        if let Some(unknown) = ids.iter().flatten().find(|id| !known.iter().flatten().any(|it| it == *id)) {
            return Err(Kind::Transaction.missing(unknown, None));
        }
        let matcher = Matcher::new(facts);
        Ok(paging.listing(page).map(|line| {
            let matches = suggested(&matcher, &line).take(MOST_MATCHES).collect();
            LineMatches { transaction: line.brief(), matches }
        }))
    }
}
