//! Merchants that charge about the same amount at even intervals.

use chrono::Months;

use crate::books::bank;
use crate::books::list::Paging;
use crate::books::prelude::*;

const LEAST_CHARGES: usize = 3;
const USUAL_MONTHS: u32 = 12;

/// Its day, and its amount without a sign.
type Charge = (Day, Cents);

#[derive(Deserialize, JsonSchema)]
pub struct ListSubscriptions {
    /// How far back to look. Default 12
    months: Option<Whole<1, 60>>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Subscription {
    /// Its merchant key.
    counterparty: String,
    /// Of the latest charge, without a sign.
    amount_cents: Cents,
    charges: usize,
    total_cents: Cents,
    interval_days: i64,
    last_date: Day,
    next_date: Day,
    /// False once the next charge is well overdue, as after cancelling.
    active: bool,
}

impl Read for ListSubscriptions {
    type Output = Listing<Subscription>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let (today, months) = (cx.today(), self.months.map_or(USUAL_MONTHS, |it| it.get() as u32));
        let paging = Paging::new(cx, &("subscriptions", months), self.limit, self.cursor.as_ref())?;
        let start = today.date().checked_sub_months(Months::new(months)).and_then(Day::new);
        let merchants = sql!("SELECT json_array(doc ->> 'merchant', json_group_array(json_array(sort, -(doc ->> 'amount_cents'))))")
            .then(bank::spending(cx.workspace, Span::filter(start, Some(today))?).and([sql!("doc ->> 'merchant' <> ''")]))
            .then(sql!(format!("GROUP BY doc ->> 'merchant' HAVING count(*) >= {LEAST_CHARGES} ORDER BY doc ->> 'merchant'")));
        let merchants: Vec<(String, Vec<Charge>)> = cx.load(merchants.all()).await?;
        let found = merchants.into_iter().filter_map(|(merchant, mut charges)| {
            charges.sort();
            let series = likely_prices(&charges)
                .into_iter()
                .filter_map(|price| series(&merchant, &charges, price, today));
            Some((merchant.clone(), series.max_by_key(|it| (it.last_date, it.charges))?))
        });
        Ok(paging.of_all(found.collect(), |merchant, after| merchant > after))
    }
}

/// The middle of the range, the median, the commonest and the latest. Trying every amount would find patterns in
/// any shop's takings.
fn likely_prices(charges: &[Charge]) -> Vec<Cents> {
    let mut amounts: Vec<_> = charges.iter().map(|(_, amount)| *amount).collect();
    let latest = amounts.last().copied();
    amounts.sort();
    let middle = amounts.first().zip(amounts.last()).map(|(least, most)| least.midpoint(*most));
    let commonest =
        amounts.chunk_by(|left, right| left == right).max_by_key(|equal| equal.len()).and_then(<[_]>::first);
    distinct(
        [middle, amounts.get(amounts.len() / 2).copied(), commonest.copied(), latest].into_iter().flatten(),
    )
}

/// The charges within 10% of a price, if each gap between them is within a fifth of the median gap.
fn series(merchant: &str, charges: &[Charge], price: Cents, today: Day) -> Option<Subscription> {
    let charges: Vec<_> = charges.iter().filter(|(_, amount)| (amount - price).abs() * 10 <= price).collect();
    let mut gaps: Vec<_> =
        charges.iter().zip(charges.iter().skip(1)).map(|(one, next)| next.0.days_since(one.0)).collect();
    gaps.sort();
    let (&interval_days, &&(last_date, amount_cents)) = gaps.get(gaps.len() / 2).zip(charges.last())?;
    let leeway = interval_days / 5;
    let is_even = interval_days > 0 && gaps.iter().all(|gap| (gap - interval_days).abs() <= leeway);
    // Every four weeks is not monthly.
    let is_by_weeks = gaps.iter().all(|gap| *gap == interval_days && gap % 7 == 0);
    let months = (1..=24).find(|months| !is_by_weeks && (interval_days - months * 365 / 12).abs() <= 3);
    let next_date = match months {
        Some(months) => Day::new(last_date.date().checked_add_months(Months::new(months as u32))?)?,
        None => last_date.plus(interval_days)?,
    };
    (is_even && charges.len() >= LEAST_CHARGES).then(|| Subscription {
        counterparty: merchant.into(),
        amount_cents,
        charges: charges.len(),
        total_cents: charges.iter().map(|(_, amount)| amount).sum(),
        interval_days,
        last_date,
        next_date,
        active: today.days_since(next_date) <= leeway,
    })
}
