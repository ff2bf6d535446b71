//! Reports worked out the slow way: everything through one day, from the documents and the entries. A range is the
//! difference between two days.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::stored::{Stored, direction, is_sale};
use crate::books::shop::*;
use crate::support::*;

/// Amounts by name, without the zeros.
#[derive(Debug, Default, PartialEq)]
pub struct Sums(BTreeMap<String, i64>);

impl Sums {
    pub fn add(&mut self, name: impl Into<String>, amount: i64) {
        let name = name.into();
        let sum = self.0.remove(&name).unwrap_or(0) + amount;
        self.0.extend((sum != 0).then_some((name, sum)));
    }

    pub fn less(mut self, earlier: Self) -> Self {
        earlier.0.into_iter().for_each(|(name, amount)| self.add(name, -amount));
        self
    }
}

/// `amount × part ÷ whole`, half away from zero, for a positive whole.
fn rounded(amount: i64, part: i64, whole: i64) -> i64 {
    let (product, whole) = (i128::from(amount) * i128::from(part), i128::from(whole));
    (product / whole + (product % whole) * 2 / whole) as i64
}

fn ten_thousandths(number: &Value) -> i64 {
    (number.as_f64().unwrap_or(0.0) * 10_000.0).round() as i64
}

fn tax_within(gross: i64, rate: &Value) -> i64 {
    gross - rounded(gross, 1_000_000, 1_000_000 + ten_thousandths(rate))
}

/// The totals follow from the prices, and the items add up to them.
pub fn check_pricing(document: &Value) {
    let (is_inclusive, mut totals) = (document["tax_inclusive"] == true, [0, 0]);
    for line in list(&document["taxes"]) {
        let (rate, net, tax) = (&line["tax_rate"], cents(&line["net_cents"]), cents(&line["tax_cents"]));
        let items = list(&document["line_items"]).iter().filter(|it| it["tax_rate"] == *rate);
        let sum = |of: &dyn Fn(&Value) -> i64| items.clone().map(of).sum::<i64>();
        let listed = sum(&|it| {
            rounded(cents(&it["unit_price_cents"]), ten_thousandths(&it["quantity"]), 10_000)
                - cents(&it["discount_cents"])
        });
        let by_rate = if is_inclusive {
            tax_within(listed, rate)
        } else {
            rounded(listed, ten_thousandths(rate), 1_000_000)
        };
        assert!(tax == by_rate || document["stated_tax_cents"].is_i64(), "{document}");
        assert_eq!(net, if is_inclusive { listed - tax } else { listed }, "{document}");
        assert_eq!(
            [sum(&|it| cents(&it["net_cents"])), sum(&|it| cents(&it["tax_cents"]))],
            [net, tax],
            "{document}"
        );
        totals = [totals[0] + net, totals[1] + tax];
    }
    let tax = document["stated_tax_cents"].as_i64().unwrap_or(totals[1]);
    assert_has(
        document,
        json!({ "subtotal_cents": totals[0], "tax_cents": tax, "total_cents": totals[0] + totals[1] }),
    );
}

fn has_come(date: &Value, day: &str) -> bool {
    date.as_str().is_some_and(|date| date <= day)
}

pub fn settled(document: &Value, day: &str, counts: impl Fn(&str) -> bool) -> i64 {
    let standing = list(&document["settlements"])
        .iter()
        .filter(|it| has_come(&it["date"], day) && !has_come(&it["undone_on"], day));
    standing.filter(|it| counts(text(&it["type"]))).map(|it| cents(&it["amount_cents"])).sum()
}

fn is_in_force(document: &Value, day: &str) -> bool {
    has_come(&document["posted_on"], day) && !has_come(&document["voided_on"], day)
}

fn balance(document: &Value, day: &str) -> i64 {
    i64::from(is_in_force(document, day)) * cents(&document["total_cents"]) - settled(document, day, |_| true)
}

/// The part of an amount in a document that counts on the cash basis.
fn paid_part(document: &Value, day: &str, amount: i64) -> i64 {
    rounded(amount, settled(document, day, |by| by.ends_with("payment")), cents(&document["total_cents"]))
}

fn is_overpayment(document: &Value) -> bool {
    document["transaction_id"].is_string()
}

fn keeps_tax_apart(document: &Value) -> bool {
    is_sale(text(&document["type"])) || document["tax_recoverable"] == true
}

pub fn is_result(ledger: &Value) -> bool {
    ledger["type"] == "revenue" || ledger["type"] == "expense"
}

/// By ledger code, with debits positive.
pub fn cash_profit(books: &Stored, day: &str) -> Sums {
    let mut sums = Sums::default();
    for (entry, ledger, amount) in books.postings(day) {
        let is_dropped = matches!(
            text(&entry["source"]),
            "invoice" | "bill" | "credit_memo" | "vendor_credit" | "write_off"
        );
        if is_result(ledger) && !is_dropped {
            sums.add(text(&ledger["code"]), amount);
        }
    }
    for document in books.posted() {
        let sign = direction(&document["type"]);
        if is_overpayment(document) {
            sums.add(if sign < 0 { "received" } else { "paid" }, sign * balance(document, day));
            continue;
        }
        let mut costs = Sums::default();
        for item in
            list(&document["line_items"]).iter().filter(|it| is_result(books.ledger(&it["ledger_id"])))
        {
            let tax = if keeps_tax_apart(document) { 0 } else { cents(&item["tax_cents"]) };
            costs.add(text(&books.ledger(&item["ledger_id"])["code"]), cents(&item["net_cents"]) + tax);
        }
        costs.0.into_iter().for_each(|(code, cost)| sums.add(code, -sign * paid_part(document, day, cost)));
    }
    sums
}

pub fn tax_name(rate: &Value, field: &str) -> String {
    format!("{:?} {field}", rate.as_f64())
}

pub const TAX_FIELDS: [[&str; 2]; 2] =
    [["net_purchases_cents", "tax_recoverable_cents"], ["net_sales_cents", "tax_charged_cents"]];

pub fn tax(books: &Stored, day: &str, basis: &str) -> Sums {
    let mut sums = Sums::default();
    // The amounts are signed as the money is.
    let mut add = |is_sale: bool, rate: &Value, amounts: [i64; 2]| {
        for (field, amount) in TAX_FIELDS[usize::from(is_sale)].into_iter().zip(amounts) {
            sums.add(tax_name(rate, field), if is_sale { amount } else { -amount });
        }
    };
    for document in books.posted().filter(|it| !is_overpayment(it)) {
        let counted = |amount| match basis {
            "cash" => paid_part(document, day, amount),
            _ => amount * i64::from(is_in_force(document, day) && document["opening"] == false),
        };
        for line in list(&document["taxes"]) {
            let amounts =
                [cents(&line["net_cents"]), cents(&line["tax_cents"]) * i64::from(keeps_tax_apart(document))];
            add(
                is_sale(text(&document["type"])),
                &line["tax_rate"],
                amounts.map(|it| counted(it) * direction(&document["type"])),
            );
        }
    }
    for entry in books.entries.iter().filter(|it| has_come(&it["date"], day)) {
        let Some((allocation, sign, is_recoverable)) = books.allocation_of(entry) else { continue };
        add(false, &Value::Null, [-sign * allocation["fee_cents"].as_i64().unwrap_or(0), 0]);
        if allocation["type"] != "category" {
            continue;
        }
        let (ledger, rate, gross) = (
            books.ledger(&allocation["ledger_id"]),
            &allocation["tax_rate"],
            cents(&allocation["amount_cents"]),
        );
        let is_sale = ledger["type"] == "revenue" || (ledger["type"] == "liability" && gross > 0);
        if is_result(ledger) || !rate.is_null() {
            let tax = tax_within(gross, rate);
            add(is_sale, rate, [sign * (gross - tax), sign * tax * i64::from(is_sale || is_recoverable)]);
        }
    }
    sums
}

pub const BUCKETS: [&str; 6] = [
    "current_cents",
    "days_1_30_cents",
    "days_31_60_cents",
    "days_61_90_cents",
    "days_91_plus_cents",
    "unapplied_cents",
];

pub fn aging(books: &Stored, day: &str, of_customers: bool) -> Sums {
    let (mut sums, parse) = (Sums::default(), |day: &str| day.parse::<NaiveDate>().unwrap());
    for document in books.posted().filter(|it| is_sale(text(&it["type"])) == of_customers) {
        let left = balance(document, day);
        match document["due_date"].as_str() {
            None => sums.add("unapplied_cents", -left),
            Some(_) if left < 0 => sums.add("unapplied_cents", left),
            Some(due) => {
                let late = (parse(day) - parse(due)).num_days();
                sums.add(BUCKETS[[0, 30, 60, 90].iter().filter(|edge| late > **edge).count()], left);
            }
        }
    }
    sums
}
