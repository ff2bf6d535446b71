//! What needs attention.

use super::aging::open_documents;
use super::{Heading, Position};
use crate::books::bank;
use crate::books::documents::Party;
use crate::books::prelude::*;

const MOST_MERCHANTS: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct GetBrief {
    /// Default today
    as_of: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Brief {
    #[serde(flatten)]
    heading: Heading,

    pub as_of: Day,
    pub currency: Currency,
    pub cash_cents: Cents,
    pub overdue_invoices: Count,
    pub overdue_bills: Count,
    pub bills_due_in_7_days: Count,
    pub uncategorized_count: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Count {
    pub count: i64,
    pub total_cents: Cents,
}

impl Read for GetBrief {
    type Output = Brief;

    async fn run(self, cx: Context<'_>) -> Result<Brief> {
        let (as_of, business) = (self.as_of.unwrap_or(cx.today()), cx.business()?);
        let count = |when| {
            format!(
                "json_array(count(*) FILTER (WHERE {when}), coalesce(sum(owed) FILTER (WHERE {when}), 0))"
            )
        };
        let due = |party| {
            let counts = sql!(format!(
                "SELECT json_array({}, {}) FROM",
                count("days_late > 0"),
                count("days_late BETWEEN -7 AND 0")
            ));
            counts
                .then(open_documents(cx.workspace, party, None, as_of).nested())
                .then(sql!("WHERE owed > 0"))
                .one::<(Count, Count)>()
        };
        let uncategorized = sql!("SELECT json_quote(count(*))")
            .then(bank::uncategorized(cx.workspace, Span::through(as_of)))
            .one();
        let (position, ((overdue_invoices, _), (overdue_bills, bills_due_in_7_days), uncategorized_count)) =
            Position::load(cx, Some(as_of), (due(Party::Customer), due(Party::Vendor), uncategorized))
                .await?;
        let (heading, currency, cash_cents) =
            (Heading::of(cx)?, business.currency, position.sum(Ledger::is_cash));
        Ok(Brief {
            heading,
            as_of,
            currency,
            cash_cents,
            overdue_invoices,
            overdue_bills,
            bills_due_in_7_days,
            uncategorized_count,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetUncategorized {
    start_date: Option<Day>,
    end_date: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct Uncategorized {
    #[serde(flatten)]
    heading: Heading,

    currency: Currency,
    #[serde(flatten)]
    all: Count,
    /// Those with the most lines.
    merchants: Vec<Merchant>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Merchant {
    merchant: String,
    count: i64,
    total_cents: Cents,
}

impl Read for GetUncategorized {
    type Output = Uncategorized;

    async fn run(self, cx: Context<'_>) -> Result<Uncategorized> {
        let lines = bank::uncategorized(cx.workspace, Span::filter(self.start_date, self.end_date)?);
        let all = sql!("SELECT json_array(count(*), coalesce(sum(amount), 0))").then(lines.clone());
        let merchants = sql!("SELECT json_array(doc ->> 'merchant', count(*), sum(amount))")
            .then(lines)
            .then(sql!("GROUP BY doc ->> 'merchant' ORDER BY count(*) DESC, abs(sum(amount)) DESC"));
        let (all, merchants) = cx.load((all.one(), merchants.limit(MOST_MERCHANTS).all())).await?;
        Ok(Uncategorized { heading: Heading::of(cx)?, currency: cx.business()?.currency, all, merchants })
    }
}
