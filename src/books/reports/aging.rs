//! What is owed on a day, by how long it is overdue. Only documents that were still open then are read.

use super::Heading;
use crate::books::documents::Party;
use crate::books::prelude::*;
use crate::books::record;

const LARGEST: usize = 10;

/// Far more than a business has, and about as many as one answer can hold.
pub const MOST_CONTACTS: usize = 5000;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Aged {
    pub current_cents: Cents,
    pub days_1_30_cents: Cents,
    pub days_31_60_cents: Cents,
    pub days_61_90_cents: Cents,
    pub days_91_plus_cents: Cents,
    /// Negative for a credit.
    pub unapplied_cents: Cents,
    pub total_cents: Cents,
}

impl Aged {
    pub fn by_age(&self) -> [(&'static str, Cents); 6] {
        [
            ("Not yet due", self.current_cents),
            ("1–30 days late", self.days_1_30_cents),
            ("31–60 days late", self.days_31_60_cents),
            ("61–90 days late", self.days_61_90_cents),
            ("Over 90 days late", self.days_91_plus_cents),
            ("Unused credit", self.unapplied_cents),
        ]
    }

    pub fn overdue(&self) -> Cents {
        self.total_cents - self.current_cents - self.unapplied_cents
    }
}

/// A query for the `id`, `contact_id`, `days_late` and `owed` of each document with a balance on the day. A credit
/// is owed negatively, and so is money that came before its document.
pub fn open_documents(workspace: &str, party: Party, contact: Option<&str>, as_of: Day) -> Sql {
    let (debt, credit) = (party.debt().kind(), party.credit().kind());
    let index = if contact.is_some() { "records_by_contact" } else { "records_open" };
    // The last day stands for never.
    let settled_by = as_of.min(Day::LAST.plus(-1).unwrap_or(as_of));
    let from = record::among(workspace, index, &[debt, credit]).and([sql!("open_until > ?", settled_by)]);
    let all = sql!(
        "SELECT id, contact_id, CAST(julianday(?) - julianday(iif(earlier_dues IS NULL, due,
           coalesce((SELECT value ->> 1 FROM json_each(earlier_dues) WHERE value ->> 0 >= ?), due))) AS INTEGER) AS days_late,
           iif(kind = ?, 1, -1) *
           iif(moves ->> '$[#-1][0]' <= ?, amount, (SELECT sum(value ->> 1) FROM json_each(moves) WHERE value ->> 0 <= ?)) AS owed",
        as_of, as_of, debt.as_str(),
        as_of,
        as_of
    )
    .then(from.and(contact.map(|id| sql!("contact_id = ?", id))));
    // The offset keeps SQLite from copying the expression for `owed` into each place that uses it.
    sql!("SELECT * FROM").then(all.then(sql!("LIMIT -1 OFFSET 0")).nested()).then(sql!("WHERE owed <> 0"))
}

/// SQL for an `Aged`, over rows of `open_documents`.
fn aged() -> String {
    let when = [
        "days_late <= 0",
        "days_late BETWEEN 1 AND 30",
        "days_late BETWEEN 31 AND 60",
        "days_late BETWEEN 61 AND 90",
        "days_late > 90",
    ];
    // A credit has no due date, even while a refund from before it makes it owed to us.
    let rest = ["owed < 0 OR days_late IS NULL".into(), "true".into()];
    let filters = when.map(|when| format!("owed > 0 AND {when}")).into_iter().chain(rest);
    format!(
        "json_array({})",
        filters
            .map(|filter| format!("coalesce(sum(owed) FILTER (WHERE {filter}), 0)"))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

pub fn of_contact(workspace: &str, party: Party, id: &str, as_of: Day) -> Query<Aged> {
    sql!(format!("SELECT {} FROM", aged()))
        .then(open_documents(workspace, party, Some(id), as_of).nested())
        .one()
}

#[derive(Serialize, JsonSchema)]
pub struct Aging {
    #[serde(flatten)]
    heading: Heading,

    pub as_of: Day,
    pub currency: Currency,
    #[serde(flatten)]
    pub totals: Aged,
    pub overdue_cents: Cents,
    /// Of all that have a balance. The largest are listed.
    pub contact_count: usize,
    pub contacts: Vec<AgedContact>,
}

#[derive(Serialize, JsonSchema)]
pub struct AgedContact {
    pub id: String,
    pub name: String,
    #[serde(flatten)]
    pub aged: Aged,
}

impl Aging {
    pub async fn load(cx: Context<'_>, party: Party, as_of: Option<Day>, most: usize) -> Result<Self> {
        let (as_of, aged) = (as_of.unwrap_or(cx.today()), aged());
        let largest = sql!(format!("SELECT contact_id, {aged} AS aged FROM open GROUP BY contact_id ORDER BY sum(owed) DESC, contact_id")).limit(most);
        let query = sql!("WITH open AS MATERIALIZED")
            .then(open_documents(cx.workspace, party, None, as_of).nested())
            .then(sql!(format!("SELECT json_array({aged}, count(DISTINCT contact_id), (SELECT json_group_array(json_array(contact_id,")))
            .then(sql!("json((SELECT doc -> 'name' FROM records WHERE workspace_id = ? AND id = largest.contact_id)), json(aged))) FROM", cx.workspace))
            .then(largest.nested())
            .then(sql!("largest)) FROM open"));
        let (totals, contact_count, contacts) =
            cx.load(query.one::<(Aged, usize, Vec<(String, String, Aged)>)>()).await?;
        let contacts = contacts.into_iter().map(|(id, name, aged)| AgedContact { id, name, aged }).collect();
        Ok(Self {
            heading: Heading::of(cx)?,
            as_of,
            currency: cx.business()?.currency,
            overdue_cents: totals.overdue(),
            totals,
            contact_count,
            contacts,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSnapshot {
    party: Party,
    /// Default today
    as_of: Option<Day>,
}

impl Read for GetSnapshot {
    type Output = Aging;

    async fn run(self, cx: Context<'_>) -> Result<Aging> {
        Aging::load(cx, self.party, self.as_of, LARGEST).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetAging {
    pub party: Party,
    /// Default today
    pub as_of: Option<Day>,
}

impl Read for GetAging {
    type Output = Aging;

    async fn run(self, cx: Context<'_>) -> Result<Aging> {
        Aging::load(cx, self.party, self.as_of, MOST_CONTACTS).await
    }
}
