//! Which bills to pay first.

use std::collections::HashMap;

use super::{Heading, Position};
use crate::books::money::Unsigned;
use crate::books::prelude::*;
use crate::books::record::{self, CONTACT_NAME};

const MOST_SUGGESTIONS: usize = 200;
const SOON_DAYS: i64 = 7;

#[derive(Deserialize, JsonSchema)]
pub struct GetPriority {
    /// What there is to spend. Default the cash, less reserve_cents
    available_cents: Option<Unsigned>,
    reserve_cents: Option<Unsigned>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Pay,
    Short,
    Wait,
}

#[derive(Serialize, JsonSchema)]
pub struct Priority {
    #[serde(flatten)]
    heading: Heading,

    as_of: Day,
    currency: Currency,
    funds_cents: Cents,
    remaining_cents: Cents,
    /// Of all open bills. The first are listed.
    total: usize,
    suggestions: Vec<Suggestion>,
}

#[derive(Serialize, JsonSchema)]
struct Suggestion {
    #[serde(flatten)]
    bill: OpenBill,
    /// The balance, less the vendor's credits.
    amount_cents: Cents,
    action: Action,
    reason: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct OpenBill {
    bill_id: String,
    number: Option<String>,
    vendor_id: String,
    vendor_name: String,
    due_date: Day,
    balance_cents: Cents,
}

impl Read for GetPriority {
    type Output = Priority;

    async fn run(self, cx: Context<'_>) -> Result<Priority> {
        let open = |kind| {
            record::among(cx.workspace, "records_open", &[kind]).and([sql!("open_until = ?", Day::LAST)])
        };
        let bills = sql!(format!(
            "SELECT json_array(id, doc -> 'number', contact_id, json({CONTACT_NAME}), due, amount)"
        ))
        .then(open(Kind::Bill))
        .then(sql!("ORDER BY due, amount, id"));
        let credits = sql!("SELECT json_array(contact_id, sum(amount))")
            .then(open(Kind::VendorCredit))
            .then(sql!("GROUP BY contact_id"));
        let (position, (bills, credits)) =
            Position::load(cx, None, (bills.all::<OpenBill>(), credits.all::<(String, Cents)>())).await?;
        let mut credits = HashMap::<_, _>::from_iter(credits);
        let net_off = |bill: OpenBill| {
            let credit = credits.entry(bill.vendor_id.clone()).or_default();
            let used = bill.balance_cents.min(*credit);
            *credit -= used;
            (bill.balance_cents - used, bill)
        };
        let mut bills: Vec<_> = bills.into_iter().map(net_off).collect();
        bills.sort_by_cached_key(|(amount, bill)| (bill.due_date, *amount, bill.bill_id.clone()));

        let (as_of, currency, total) = (position.as_of, cx.business()?.currency, bills.len());
        let cash = position.sum(Ledger::is_cash) - self.reserve_cents.map_or(0, Whole::get);
        let funds_cents = self.available_cents.map_or(cash, Whole::get);
        let mut remaining_cents = funds_cents;
        let judge = |(amount_cents, bill): (Cents, OpenBill)| {
            let days = bill.due_date.days_since(as_of);
            let when = match days {
                ..0 => format!("Overdue since {}", bill.due_date),
                0 => "Due today".into(),
                _ => format!("Due on {}", bill.due_date),
            };
            let (action, reason) = match amount_cents {
                _ if days > SOON_DAYS => (Action::Wait, format!("{when}, more than {SOON_DAYS} days away.")),
                0 => (Action::Pay, format!("{when}. Apply the vendor's credit, which covers it.")),
                amount if amount <= remaining_cents => {
                    (Action::Pay, format!("{when}, and the funds cover it."))
                }
                amount => (
                    Action::Short,
                    format!("{when}, and the funds are {} short.", currency.format(amount - remaining_cents)),
                ),
            };
            remaining_cents -= if action == Action::Pay { amount_cents } else { 0 };
            Suggestion { bill, amount_cents, action, reason }
        };
        let mut suggestions: Vec<_> = bills.into_iter().map(judge).collect();
        suggestions.truncate(MOST_SUGGESTIONS);
        Ok(Priority {
            heading: Heading::of(cx)?,
            as_of,
            currency,
            funds_cents,
            remaining_cents,
            total,
            suggestions,
        })
    }
}
