//! Groups a file's rows into records, and makes each the arguments of its tool.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::cells::Notation;
use super::item::{Item, Unread, digest};
use super::subject::Subject;
use crate::books::formats::table::NamedRow;
use crate::books::formats::words::direction;
use crate::books::prelude::*;
use crate::kernel::ids;

/// As many as an entry or an invoice may have.
const MOST_LINES: usize = 200;

type Fields = Map<String, Value>;

/// With its row.
type Line = (u32, Fields);

fn unread<T>(row: u32, why: &str) -> Result<T, Unread> {
    Err(Unread(Reason::InvalidArgument, format!("Row {row}: {why}")))
}

fn reference_of(subject: Subject, row: NamedRow<'_>) -> Option<&str> {
    row.text(subject.fields().next()?.heading.name).or(row.text("number"))
}

/// A row that fills none of a record's own columns goes on with the record above it.
fn grouped<'a>(subject: Subject, rows: Vec<NamedRow<'a>>) -> Vec<Vec<NamedRow<'a>>> {
    let (mut groups, mut places, mut last) = (Vec::<Vec<_>>::new(), HashMap::new(), None);

    for row in rows {
        let goes_on = subject.has_lines()
            && subject.fields().all(|it| it.is_of_line || row.text(it.heading.name).is_none());
        let place = match (reference_of(subject, row), last) {
            (Some(reference), _) => *places.entry(fold(reference)).or_insert(groups.len()),
            (None, Some(last)) if goes_on => last,
            (None, _) => groups.len(),
        };
        match groups.get_mut(place) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
        last = Some(place);
    }
    groups
}

/// The record's own fields, and each row's.
fn values(subject: Subject, rows: &[NamedRow], notation: &Notation) -> Result<(Fields, Vec<Line>), Unread> {
    let (mut whole, mut lines) = (Fields::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        if let Some(fault) = row.fault().or((index == MOST_LINES).then_some("A record has at most 200 rows."))
        {
            return unread(row.number(), fault);
        }
        let mut line = Fields::new();
        for field in subject.fields() {
            let (name, Some(value)) = (field.heading.name, notation.value(*row, field)?) else { continue };
            let kept =
                if field.is_of_line { &mut line } else { &mut whole }.entry(name).or_insert(value.clone());
            if fold(&kept.to_string()) != fold(&value.to_string()) {
                return unread(
                    row.number(),
                    &format!("Its `{name}` differs from that of an earlier row of the same record."),
                );
            }
        }
        lines.extend((!line.is_empty()).then_some((row.number(), line)));
    }
    let first = rows.first().map_or(0, |row| row.number());
    match subject
        .fields()
        .find(|it| it.heading.is_required && !it.is_of_line && !whole.contains_key(it.heading.name))
    {
        Some(field) => Err(Unread(
            Reason::MissingRequiredField,
            format!("Row {first}: It has no `{}`.", field.heading.name),
        )),
        None => Ok((whole, lines)),
    }
}

/// `None` for a row of nothing.
fn posting((row, line): &Line) -> Result<Option<Value>, Unread> {
    let [debit, credit, amount] =
        ["debit", "credit", "amount"].map(|it| line.get(it).and_then(Value::as_i64));
    let side = line.get("debit_credit").and_then(Value::as_str).map(direction);
    let signed = match (debit, credit, amount, side) {
        (None, None, None, _) => return unread(*row, "It has no `debit`, `credit` or `amount`."),
        (None, None, Some(amount), None) => amount,
        (None, None, Some(amount @ 0..), Some(Some(side))) => -side * amount,
        (None, None, Some(..0), _) => {
            return unread(*row, "With `debit_credit`, its amount must not be negative.");
        }
        (None, None, ..) => return unread(*row, "Its `debit_credit` is neither debit nor credit."),
        (Some(debit @ 0..), None | Some(0), ..) => debit,
        (None | Some(0), Some(credit @ 0..), ..) => -credit,
        _ => return unread(*row, "It must have a debit or a credit, not both, and not negative."),
    };
    let Some(ledger) = line.get("ledger_id") else { return unread(*row, "It has no `ledger_id`.") };
    let side = if signed > 0 { "debit" } else { "credit" };
    Ok((signed != 0)
        .then(|| json!({ "ledger_id": ledger, "debit_credit": side, "amount_cents": signed.abs() })))
}

fn line_item((row, mut line): Line) -> Result<Value, Unread> {
    let is_one = line.get("quantity").is_none_or(|it| it.as_f64() == Some(1.0));
    let price = match (line.shift_remove("unit_price"), line.shift_remove("amount")) {
        (Some(price), _) => price,
        (None, Some(amount)) if is_one && !line.contains_key("discount") => amount,
        (None, Some(_)) => {
            return unread(row, "With a quantity or a discount, give `unit_price` and not `amount`.");
        }
        (None, None) => return unread(row, "It has no `unit_price` or `amount`."),
    };
    let discount = line.shift_remove("discount").map(|it| ("discount_cents".into(), it));
    line.extend([("unit_price_cents".into(), price)].into_iter().chain(discount));
    line.entry("description").or_insert(Kind::Invoice.title().into());
    Ok(line.into())
}

fn arguments(subject: Subject, mut whole: Fields, lines: Vec<Line>) -> Result<Fields, Unread> {
    let reference = whole.shift_remove("reference");
    match (subject, lines.as_slice()) {
        (Subject::Entries, _) => {
            let said = distinct(lines.iter().filter_map(|it| it.1.get("description")?.as_str()));
            let description =
                unless_blank(Some(marked_cut(&said.join("; "), 500))).map(Value::from).or(reference);
            let postings =
                lines.iter().filter_map(|it| posting(it).transpose()).collect::<Result<Value, _>>()?;
            whole.extend([("description".into(), json!(description)), ("line_entries".into(), postings)]);
        }
        (_, []) => {}
        (Subject::InvoiceEdits, [(_, only)]) if only.keys().eq(["ledger_id"]) => whole.extend(only.clone()),
        _ => {
            _ = whole.insert("line_items".into(), lines.into_iter().map(line_item).collect::<Result<_, _>>()?)
        }
    }
    // Daybook numbers any other invoice itself, so there a number only tells the records apart.
    if whole.get("opening") != Some(&true.into()) {
        whole.shift_remove("number");
    }
    Ok(whole)
}

pub fn items(subject: Subject, rows: Vec<NamedRow>, notation: &Notation) -> Result<Vec<Item>> {
    let mut twins = HashMap::<String, usize>::new();
    let item = |rows: Vec<NamedRow>| {
        let reference = rows.first().and_then(|row| reference_of(subject, *row));
        let read =
            values(subject, &rows, notation).and_then(|(whole, lines)| arguments(subject, whole, lines));
        let named = ["customer_id", "invoice_id", "name"]
            .iter()
            .filter_map(|it| read.as_ref().ok()?.get(*it)?.as_str());
        let names = named.map(|it| ids::parse(it).unwrap_or_else(|| fold(&cut(it, 200)))).collect();
        let arguments = match read {
            Ok(fields) => Ok(serde_json::value::to_raw_value(&fields)?),
            Err(unread) => Err(unread),
        };
        // Without a reference it is known by what it says, and twins by their turn.
        let identity = reference.map_or_else(
            || {
                let said = digest(arguments.as_ref().map_or("", |it| it.get()));
                format!("{said} {}", twins.entry(said.clone()).and_modify(|it| *it += 1).or_default())
            },
            fold,
        );
        let key = digest(&format!("{} {identity}", subject.kind().as_str()));
        let rows = rows.iter().take(MOST_LINES + 1).map(|it| it.number()).collect();
        Ok(Item { subject, rows, reference: reference.map(excerpt), key, names, arguments })
    };
    grouped(subject, rows).into_iter().map(item).collect()
}
