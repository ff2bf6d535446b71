use std::collections::BTreeMap;

use super::{AuditEvent, COUNTED_AS};
use crate::access::members::{self, Person};
use crate::books::list::{self, Paging};
use crate::books::prelude::*;
use crate::kernel::input::Spelled;

pub const TOOLS: &[Tool] = &[
    read::<Trail>(About::reads(
        Category::Audit,
        "get_entity_audit_trail",
        "Every change to one record, newest first: who, when, before and after.",
    )),
    read::<Activity>(
        About::reads(
            Category::Audit,
            "get_user_activity",
            "What one person and their agents changed, newest first. Without `user`, your own activity.",
        )
        .spelled(&[("whose", Spelled::Fixed("own"))]),
    ),
    read::<Activity>(
        About::reads(Category::Audit, "get_activity_feed", "The latest changes to the books, by anyone.")
            .spelled(&[("whose", Spelled::Fixed("all"))]),
    ),
    read::<Analyze>(About::reads(
        Category::Audit,
        "analyze_audit_log",
        "Counts changes by tool and by person, and the voids, reopened periods and overridden checks among them.",
    )),
];

/// Whether a row of `audit` was written on one of the days.
pub fn during(span: Span, zone: Zone) -> Sql {
    // Past the year 2200, microseconds would no longer be exact in D1.
    let seq = |at: Millis| at.clamp(0, 7_258_118_400_000) * 1000;
    sql!("seq >= ? AND seq < ?", seq(zone.span(span.start_date).0), seq(zone.span(span.end_date).1))
}

/// `FROM audit` within the days, ready for `.and(…)`.
fn within(cx: Context, index: Option<&str>, span: Span) -> Result<Sql> {
    let index = index.map(|index| format!("INDEXED BY {index}")).unwrap_or_default();
    let from = sql!(format!("FROM audit {index} WHERE workspace_id = ?"), cx.workspace);
    Ok(from.and([during(span, cx.business()?.timezone)]))
}

async fn page<Q: Queries>(
    cx: Context<'_>,
    from: Sql,
    total: Option<Sql>,
    (limit, cursor): (Option<Limit>, Option<Cursor>),
    more: Q,
) -> Result<(Listing<AuditEvent>, Q::Output)> {
    let paging = Paging::<i64>::new(cx, &from, limit, cursor.as_ref())?;
    let rows = sql!("SELECT '[' || seq || ',' || doc || ']'")
        .then(from.clone().and(paging.after.map(|seq| sql!("seq < ?", seq))))
        .then(sql!("ORDER BY seq DESC"));
    let (page, more) =
        cx.load((paging.query(rows, total.unwrap_or(sql!("SELECT count(*)").then(from))), more)).await?;
    Ok((paging.listing(page), more))
}

#[derive(Deserialize, JsonSchema)]
pub struct Trail {
    /// The id of any record, or of the business
    entity_id: Id,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for Trail {
    type Output = Listing<AuditEvent>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let from = within(cx, Some("audit_by_entity"), Span::filter(self.start_date, self.end_date)?)?
            .and([sql!("entity_id = ?", &*self.entity_id)]);
        // Most entries, and the ledgers that a business starts with, have no trail of their own.
        let stored = Sql::union(["entries", "records"].map(|table| {
            sql!(
                format!("SELECT 1 FROM {table} WHERE workspace_id = ? AND id = ?"),
                cx.workspace,
                &*self.entity_id
            )
        }));
        let (trail, is_stored) = page(cx, from, None, (self.limit, self.cursor), stored.exists()).await?;
        if trail.total == 0 && !is_stored {
            return Err(Error::not_found("This business has never had a record with that id."));
        }
        Ok(trail)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Whose {
    Own,
    All,
}

#[derive(Deserialize, JsonSchema)]
pub struct Activity {
    whose: Whose,
    /// A member's name or user_id
    user: Option<Id>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for Activity {
    type Output = Listing<AuditEvent>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (span, place) = (Span::filter(self.start_date, self.end_date)?, (self.limit, self.cursor));
        let own = (self.whose == Whose::Own).then_some(cx.caller.user_id.as_str());
        let total = span.condition("seq").is_none().then(|| list::counted(cx.workspace, COUNTED_AS));
        let Some(user) = self.user.as_deref().or(own) else {
            return Ok(page(cx, within(cx, None, span)?, total, place, ()).await?.0);
        };
        let (person, everyone) = (Person(user), members::everyone(cx.workspace));
        let id = person.id_among(everyone.clone());
        let from = within(cx, Some("audit_by_user"), span)?.and([sql!("user_id =").then(id.clone())]);
        let total = total.map(|total| total.and([sql!("status =").then(id)]));
        let members = sql!("SELECT json_array(id, name) FROM users WHERE id IN").then(everyone.nested());
        let (activity, members) = page(cx, from, total, place, members.all::<(String, String)>()).await?;
        if activity.total == 0 && !members.iter().any(|(id, name)| person.is(id, name)) {
            return Err(Error::not_found("This business has no such member.")
                .suggesting(members.into_iter().map(|(_, name)| name)));
        }
        Ok(activity)
    }
}

#[derive(Deserialize, JsonSchema)]
struct Analyze {
    /// Default 30 days before end_date
    start_date: Option<Day>,
    end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
struct Analysis {
    #[serde(flatten)]
    span: Span,
    changes: i64,
    voids: i64,
    reopenings: i64,
    overrides: i64,
    by_tool: BTreeMap<String, i64>,
    by_user: BTreeMap<String, i64>,
}

impl Read for Analyze {
    type Output = Analysis;

    async fn run(self, cx: Context<'_>) -> Result<Analysis> {
        let end = self.end_date.unwrap_or(cx.today());
        let span = Span::filter(self.start_date.or(end.plus(-30)), Some(end))?;
        let calls = sql!(
            "SELECT json_array(doc ->> 'tool', doc ->> 'user_name', sum(seq = doc ->> 'change_id'), sum(seq = doc ->> 'change_id' AND doc ->> 'overrode_check'),
               count(doc ->> '$.after.voided_on'))")
 .then(within(cx, None, span)?)
        .then(sql!("GROUP BY doc ->> 'tool', doc ->> 'user_name'"));
        let (changes, voids, reopenings, overrides, by_tool, by_user) = Default::default();
        let mut analysis = Analysis { span, changes, voids, reopenings, overrides, by_tool, by_user };
        for (tool, user, count, overrides, voids) in
            cx.load(calls.all::<(String, String, i64, i64, i64)>()).await?
        {
            analysis.changes += count;
            analysis.voids += voids;
            analysis.reopenings += if tool == "reopen_period" { count } else { 0 };
            analysis.overrides += overrides;
            *analysis.by_tool.entry(tool).or_default() += count;
            *analysis.by_user.entry(user).or_default() += count;
        }
        Ok(analysis)
    }
}
