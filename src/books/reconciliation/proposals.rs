//! Which line each row of a statement most likely is. The best pairs are made first, and a line is in one pair.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};

use super::lines::Item;
use super::rows::Row;
use crate::books::likeness::{Wording, are_similar};

pub const WITHIN_DAYS: i64 = 7;

/// An equal amount on the same day, or within two days with similar text.
pub const SURE: i64 = 80;

/// Of the lines of one amount and day, so that a row costs the same however many of those there are.
const MOST_TRIED: usize = 16;

/// The least and the most days apart, and whether the texts must be similar, from the highest score down.
const TIERS: [(i64, i64, bool); 6] = [
    (0, 0, true),
    (1, 2, true),
    (0, 0, false),
    (1, 2, false),
    (3, WITHIN_DAYS, true),
    (3, WITHIN_DAYS, false),
];

/// What speaks for a pair, with its points. Nothing does unless the amounts are equal within a week.
pub fn reasons(row: &Item, line: &Item) -> impl Iterator<Item = (&'static str, i64)> + use<> {
    let days = row.date.days_since(line.date).abs();
    let is_near = row.amount_cents == line.amount_cents && days <= WITHIN_DAYS;
    let is_alike = row.description == line.description || are_similar(&row.description, &line.description);
    let all = [
        (true, "equal amount within 7 days", 50),
        (days == 0, "same day", 30),
        ((1..=2).contains(&days), "within 2 days", 25),
        (is_alike, "similar text", 20),
    ];
    all.into_iter().filter(move |(holds, ..)| is_near && *holds).map(|(_, reason, points)| (reason, points))
}

pub fn score(row: &Item, line: &Item) -> i64 {
    reasons(row, line).map(|(_, points)| points).sum()
}

struct Free<'a> {
    index: usize,
    line: &'a Item,
    wording: OnceCell<Wording>,
}

type Piles<'a, K> = BTreeMap<K, VecDeque<Free<'a>>>;

fn piled<'a, K: Ord>(lines: impl Iterator<Item = Free<'a>>, key: impl Fn(&'a Item) -> K) -> Piles<'a, K> {
    let mut piles = Piles::new();
    // Most piles hold one line, and would otherwise have room for four.
    lines.for_each(|free| {
        piles.entry(key(free.line)).or_insert_with(|| VecDeque::with_capacity(1)).push_back(free)
    });
    piles
}

/// Takes the first that the row was not rejected for, and that is like the wording if there is one.
fn take(pile: Option<&mut VecDeque<Free>>, row: &Row, like: Option<&Wording>) -> Option<usize> {
    let pile = pile?;
    let fits = |free: &Free| {
        let own = || free.wording.get_or_init(|| Wording::of(&free.line.description));
        let is_alike =
            |wording: &Wording| free.line.description == row.item.description || wording.is_similar(own());
        !row.rejected.contains(&free.line.id) && like.is_none_or(is_alike)
    };
    let place = pile.iter().take(MOST_TRIED + row.rejected.len()).position(fits)?;
    pile.remove(place).map(|free| free.index)
}

/// For each row, the index of its line.
pub fn propose<'a>(rows: &'a [Row], lines: impl Iterator<Item = &'a Item>) -> Vec<Option<usize>> {
    let free = lines.enumerate().map(|(index, line)| Free { index, line, wording: OnceCell::new() });
    // Lines that were imported from this very statement.
    let whole = |item: &'a Item| (item.amount_cents, item.date, item.description.as_str());
    let mut copies = piled(free, whole);
    let mut chosen: Vec<_> =
        rows.iter().map(|row| take(copies.get_mut(&whole(&row.item)), row, None)).collect();

    let mut rest: Vec<_> = copies.into_values().flatten().collect();
    rest.sort_by_key(|free| free.index);
    let mut piles = piled(rest.into_iter(), |line| (line.amount_cents, line.date));
    let open = rows.iter().zip(&mut chosen).filter(|(_, line)| line.is_none());
    let mut open: Vec<_> = open.map(|(row, line)| (row, Wording::of(&row.item.description), line)).collect();
    for (least, most, must_be_similar) in TIERS {
        for days in offsets(least, most) {
            open.retain_mut(|(row, wording, line)| {
                let pile =
                    row.item.date.plus(days).and_then(|date| piles.get_mut(&(row.item.amount_cents, date)));
                **line = take(pile, row, must_be_similar.then_some(&*wording));
                line.is_none()
            });
        }
    }
    chosen
}

/// Nearest first. The books tend to know of a payment before the bank does, so the earlier day leads.
fn offsets(least: i64, most: i64) -> impl Iterator<Item = i64> {
    (least..=most).flat_map(|days| [-days].into_iter().chain((days > 0).then_some(days)))
}
