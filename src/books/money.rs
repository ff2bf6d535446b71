//! Amounts, quantities and rates, and the two ways that they are rounded. Nothing here computes with floats.

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserializer, Serializer};

use crate::inline_schema;
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

/// Minor units of the business's currency.
pub type Cents = i64;

pub const MOST: Cents = 10_000_000_000_000;

pub type Amount = Whole<1, MOST>;
pub type Unsigned = Whole<0, MOST>;
pub type Signed = Whole<{ -MOST }, MOST>;

pub fn bounded(amount: i128) -> Result<Cents> {
    let within = Cents::try_from(amount).ok().filter(|amount| (-MOST..=MOST).contains(amount));
    within.ok_or_else(|| {
        Reason::ValidationError.error(format!("An amount must be at most {MOST} minor units."))
    })
}

/// `amount × part ÷ whole`, rounded half away from zero. Nothing is a share of nothing.
pub fn share(amount: Cents, part: i64, whole: i64) -> i128 {
    let (product, whole) = (i128::from(amount) * i128::from(part), i128::from(whole));
    let size = (2 * product.abs() + whole.abs()).checked_div(2 * whole.abs()).unwrap_or_default();
    size * product.signum() * whole.signum()
}

/// Divides a total in proportion to the weights, by largest remainder with ties to the first.
pub fn spread(total: Cents, weights: &[Cents]) -> Result<Vec<Cents>> {
    let sum: i128 = weights.iter().copied().map(i128::from).sum();
    if sum == 0 {
        return Ok(weights.iter().enumerate().map(|(index, _)| if index == 0 { total } else { 0 }).collect());
    }
    let exact = |weight: &Cents| i128::from(total.abs()) * i128::from(*weight) * sum.signum();
    let mut parts: Vec<_> =
        weights.iter().map(|it| (exact(it).div_euclid(sum.abs()), exact(it).rem_euclid(sum.abs()))).collect();
    let left = i128::from(total.abs()) - parts.iter().map(|(floor, _)| floor).sum::<i128>();
    let mut by_remainder: Vec<_> = parts.iter_mut().collect();
    by_remainder.sort_by_key(|(_, remainder)| -*remainder);
    by_remainder.into_iter().take(left as usize).for_each(|(floor, _)| *floor += 1);
    parts.into_iter().map(|(part, _)| bounded(part * i128::from(total.signum()))).collect()
}

/// A percentage to two places, for showing. `None` if the whole is zero.
pub fn percent(part: Cents, whole: Cents) -> Option<f64> {
    (whole != 0).then(|| share(part, 10_000, whole) as f64 / 100.0)
}

/// From 0 to `MAX`, with up to four decimal places, held in ten-thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal<const MAX: i64>(pub i64);

pub type Quantity = Decimal<1_000_000_000>;

/// A percentage.
pub type Rate = Decimal<100>;

const SCALE: i64 = 10_000;

impl Quantity {
    pub const ONE: Self = Self(SCALE);

    pub fn times(self, price: Cents) -> i128 {
        share(price, self.0, SCALE)
    }
}

impl Rate {
    const WHOLE: i64 = 100 * SCALE;

    pub fn on_top_of(self, net: Cents) -> Cents {
        share(net, self.0, Self::WHOLE) as Cents
    }

    pub fn within(self, gross: Cents) -> Cents {
        gross - share(gross, Self::WHOLE, Self::WHOLE + self.0) as Cents
    }
}

impl<const MAX: i64> fmt::Display for Decimal<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = format!("{}.{:04}", self.0 / SCALE, self.0 % SCALE);
        f.write_str(digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl<const MAX: i64> Serialize for Decimal<MAX> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Number(self.0 as f64 / SCALE as f64).serialize(serializer)
    }
}

impl<'de, const MAX: i64> Deserialize<'de> for Decimal<MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Self(0))
    }
}

impl<const MAX: i64> Visitor<'_> for Decimal<MAX> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a number from 0 to {MAX} with at most four decimal places")
    }

    // JSON's number has become a double by now, which tells apart any two values of 14 digits.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self, E> {
        let scaled = (value * SCALE as f64).round();
        let is_exact = (0.0..=MAX as f64).contains(&value) && scaled / SCALE as f64 == value;
        is_exact
            .then_some(Self(scaled as i64))
            .ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self, E> {
        self.visit_f64(value as f64)
    }
}

inline_schema!([const MAX: i64] Decimal<MAX>, |_| { "type": "number", "minimum": 0, "maximum": MAX });
