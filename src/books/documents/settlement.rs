//! How a document's balance and status follow from what has settled it.

use std::collections::BTreeMap;

use super::{Document, Status};
use crate::books::prelude::*;

const MOST_SETTLEMENTS: usize = 500;

named_enum! {
    /// An overpayment is a credit that is money, and so counts on the cash basis when it is applied.
    pub enum Settling { Payment = "payment", Credit = "credit", Overpayment = "overpayment", WriteOff = "write_off" }
}

/// One that is undone stays, so that the balance is known for every past day.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Settlement {
    #[serde(rename = "type")]
    pub by: Settling,
    /// Of the payment, of the other document, or of the write-off's entry.
    pub id: String,
    pub date: Day,
    pub amount_cents: Cents,
    pub undone_on: Option<Day>,
}

impl Settlement {
    pub fn stands(&self) -> bool {
        self.undone_on.is_none()
    }

    /// What it adds to the settled amount, on which days.
    pub fn moves(&self) -> impl Iterator<Item = (Day, Cents)> {
        [(self.date, self.amount_cents)]
            .into_iter()
            .chain(self.undone_on.map(|day| (day, -self.amount_cents)))
    }
}

impl Document {
    /// Each change of its balance, in order. Money that came before it makes that negative for a while.
    pub fn moves(&self) -> Vec<(Day, Cents)> {
        let Some(posted_on) = self.posted_on else { return Vec::new() };
        let own = [(posted_on, self.total_cents)]
            .into_iter()
            .chain(self.voided_on.map(|day| (day, -self.total_cents)));
        by_day(
            own.chain(
                self.settlements.iter().flat_map(Settlement::moves).map(|(day, amount)| (day, -amount)),
            ),
        )
    }

    /// The most that can be settled on a day without its balance falling below nothing, then or later.
    pub fn room_on(&self, date: Day) -> Cents {
        let (mut settled, mut most) = (0, 0);
        for (day, amount) in by_day(self.settlements.iter().flat_map(Settlement::moves)) {
            settled += amount;
            most = if day <= date { settled } else { most.max(settled) };
        }
        self.total_cents - most
    }

    /// The day since which nothing of it has been undone. What was undone on its own day never counted.
    pub fn steady_since(&self) -> Day {
        self.settlements
            .iter()
            .filter_map(|it| it.undone_on.filter(|day| *day > it.date))
            .fold(self.posted_on.unwrap_or(self.issue_date), Day::max)
    }

    pub fn settle(
        &mut self,
        books: &Books,
        by: Settling,
        id: &str,
        date: Day,
        amount_cents: Cents,
    ) -> Result<()> {
        self.check_posted()?;
        books.check_open(date)?;
        let (name, balance, room) = (self.name(), self.standing_balance(), self.room_on(date));
        if balance == 0 {
            return Err(self.wrong_status("Nothing is left of it to settle."));
        }
        if amount_cents > balance {
            let (amount, balance) = (books.money(amount_cents), books.money(balance));
            return Err(Reason::ValidationError
                .error(format!("{amount} is more than the {balance} that is left of {name}.")));
        }
        if amount_cents > room {
            let why = format!(
                "On {date} only {} of {name} was left, since an earlier settlement was undone later.",
                books.money(room)
            );
            return Err(Reason::ValidationError
                .error(why)
                .fix(format!("Use a date from {} on.", self.steady_since())));
        }
        if self.settlements.len() >= MOST_SETTLEMENTS {
            return Err(Reason::ValidationError
                .error(format!("A document takes at most {MOST_SETTLEMENTS} payments and credits.")));
        }
        self.settlements.push(Settlement { by, id: id.into(), date, amount_cents, undone_on: None });
        Ok(())
    }

    pub fn standing_balance(&self) -> Cents {
        self.moves().iter().map(|(_, amount)| amount).sum()
    }

    pub(super) fn derive(&mut self) {
        self.balance_cents = self.standing_balance();
        let [untouched, partly, settled, undone] = self.form.statuses();
        let is_written_off = self.settlements.iter().any(|it| it.by == Settling::WriteOff && it.stands());
        self.status = match self.balance_cents {
            _ if self.voided_on.is_some() => undone,
            _ if self.posted_on.is_none() => self.status,
            0 if is_written_off => Status::Uncollectible,
            0 => settled,
            balance if balance == self.total_cents => untouched,
            _ => partly,
        };
    }
}

/// One sum for each day that has any, in order.
pub fn by_day(moves: impl Iterator<Item = (Day, Cents)>) -> Vec<(Day, Cents)> {
    let mut days = BTreeMap::<_, Cents>::new();
    moves.for_each(|(day, amount)| *days.entry(day).or_default() += amount);
    days.into_iter().collect()
}
