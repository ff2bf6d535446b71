//! Checks a running balance against the amounts beside it.

use std::collections::BTreeMap;

use crate::books::formats::statement::Balance;
use crate::books::money::Cents;
use crate::kernel::prelude::*;

#[derive(Clone, Copy)]
pub struct Step {
    pub row: u32,
    /// `None` if the row could not be read, so that nothing is known across it.
    pub change: Option<(Day, Cents)>,
    pub balance: Option<Cents>,
}

/// How the balances and the amounts agree.
#[derive(Default)]
pub struct Agreement {
    /// 1 if the balance rises with the amounts, and -1 if it falls. `None` if there is too little to tell.
    pub sense: Option<i64>,
    /// Whether that is so from the last step to the first.
    pub is_backwards: bool,
    /// As the file signs it.
    pub closing: Option<Balance>,
}

pub struct Break {
    pub row: u32,
    pub expected: Cents,
    pub found: Cents,
    /// How many balances were right before it.
    after: usize,
}

fn follow(steps: &[Step], sense: i64) -> Result<Agreement, Break> {
    let (mut running, mut checked, mut latest) = (None::<Cents>, 0, None);
    for step in steps {
        let expected =
            running.zip(step.change).map(|(before, (_, amount))| before.saturating_add(sense * amount));
        if let Some((expected, found)) = expected.zip(step.balance) {
            if expected != found {
                return Err(Break { row: step.row, expected, found, after: checked });
            }
            checked += 1;
        }
        running = step.balance.or(expected);
        latest = latest.max(step.change.map(|it| it.0));
    }
    let closing = latest.zip(running).map(|(date, amount_cents)| Balance { date, amount_cents });
    Ok(Agreement { sense: (checked > 0).then_some(sense), is_backwards: false, closing })
}

/// Banks may list rows in another order than they applied them. Then every balance but the last is still
/// what some other row started from.
fn in_any_order(steps: &[Step], sense: i64) -> Option<Agreement> {
    let mut unmatched = BTreeMap::<Cents, i32>::new();
    for step in steps {
        let (balance, (_, amount)) = step.balance.zip(step.change)?;
        *unmatched.entry(balance).or_default() += 1;
        *unmatched.entry(balance - sense * amount).or_default() -= 1;
    }
    let date = steps.iter().filter_map(|it| Some(it.change?.0)).max()?;
    let closing = unmatched.iter().find(|it| *it.1 > 0).map(|it| Balance { date, amount_cents: *it.0 });
    let is_one_chain = unmatched.values().map(|it| it.abs()).sum::<i32>() <= 2;
    is_one_chain.then_some(Agreement { sense: Some(sense), is_backwards: false, closing })
}

/// For a file that repeats the day's last balance on each of the day's rows.
fn by_day(steps: &[Step]) -> Option<Vec<Step>> {
    let days: Vec<_> = steps.chunk_by(|a, b| a.change.map(|it| it.0) == b.change.map(|it| it.0)).collect();
    let mut thinned = Vec::new();
    for day in &days {
        let (last, earlier) = day.split_last()?;
        for step in earlier {
            thinned.push((step.balance == last.balance).then_some(Step { balance: None, ..*step })?);
        }
        thinned.push(*last);
    }
    (days.len() > 1).then_some(thinned)
}

/// `steps` are oldest first, as far as their dates tell.
pub fn check(steps: &[Step]) -> Result<Agreement, Break> {
    let is_one_day = steps.iter().filter_map(|it| it.change).map(|it| it.0).is_sorted_by(|a, b| a == b);
    let backwards: Vec<_> = steps.iter().rev().copied().collect();
    let daily = by_day(steps);
    let agrees = |sense| {
        let turned = || follow(&backwards, sense).ok().filter(|_| is_one_day);
        (follow(steps, sense).ok())
            .or_else(|| turned().map(|it| Agreement { is_backwards: true, ..it }))
            .or_else(|| follow(daily.as_ref()?, sense).ok())
    };
    let found = agrees(1)
        .or_else(|| agrees(-1))
        .or_else(|| in_any_order(steps, 1))
        .or_else(|| in_any_order(steps, -1));
    match (found, follow(steps, 1), follow(steps, -1)) {
        (Some(agreement), ..) => Ok(agreement),
        (_, Err(rising), Err(falling)) if falling.after > rising.after => Err(falling),
        (_, rising, _) => rising,
    }
}
