//! From what was typed in a form of the books to a tool's arguments.
//!
//! A field whose name ends in `_cents` is typed in major units. Fields named `list.field` make a list of rows.

use serde_json::{Map, Value};

use super::numbers;
use crate::kernel::prelude::*;
use crate::web::console::fields::{SHOWN, fingerprint};
use crate::web::form::Form;

/// Its fields are named as a list's are, and make one object.
pub const MAPPING: &str = "mapping";
const LISTS: [&str; 4] = ["line_items", "line_entries", "splits", "items"];

/// Columns that each stand for `amount_cents`: the name, the sign, and any side of an entry.
const AMOUNTS: [(&str, i64, Option<&str>); 6] = [
    ("money_in", 1, None),
    ("money_out", -1, None),
    ("debit", 1, Some("debit")),
    ("credit", 1, Some("credit")),
    ("part_in", 1, None),
    ("part_out", -1, None),
];
/// Any other field says which way the money goes, and a minus in it could mean either.
const SIGNED: [&str; 5] =
    ["unit_price_cents", "opening_balance_cents", "closing_balance_cents", "part_in", "part_out"];

/// The name and the text of each field.
pub type Cells = Vec<(String, String)>;

/// What a document's total is worked out from. An edit sends all of these or none.
const PRICING: [&str; 3] = ["line_items", "tax_inclusive", "tax_cents"];

pub fn pricing(items: &[Cells], tax_inclusive: &str, tax: &str) -> Vec<String> {
    let cells = items
        .iter()
        .flatten()
        .map(|(name, text)| format!("{name}={}", text.trim().replace(['\r', '\n'], " ")));
    let mut cells: Vec<_> = cells.collect();
    // A row's fields may be drawn in any order.
    cells.chunks_mut(items.first().map_or(1, Vec::len)).for_each(<[_]>::sort);
    cells.into_iter().chain([tax_inclusive.into(), tax.into()]).collect()
}

/// The names of the fields that an edit left as they were shown, among those that it always posts.
pub fn untouched(form: &Form) -> &'static [&'static str] {
    let [items, tax_inclusive, tax] = PRICING;
    let typed = pricing(
        &rows(form, items),
        form.get(tax_inclusive).unwrap_or_default(),
        form.get(tax).unwrap_or_default(),
    );
    if form.get(&format!("{SHOWN}{items}")) == Some(&fingerprint(&typed)) { &PRICING } else { &[] }
}

/// Those in which anything was typed. A select cannot be emptied as a field can, so it alone does not count.
pub fn rows(form: &Form, list: &str) -> Vec<Cells> {
    let mut rows: Vec<Cells> = Vec::new();
    for (name, text) in &form.0 {
        let Some(name) = name.strip_prefix(list).and_then(|rest| rest.strip_prefix('.')) else { continue };
        let cell = (name.to_owned(), text.trim().to_owned());
        match rows.last_mut().filter(|row| row.first().is_some_and(|(first, _)| first != name)) {
            Some(row) => row.push(cell),
            None => rows.push(vec![cell]),
        }
    }
    rows.retain(|row| row.iter().any(|(name, text)| !text.is_empty() && name != "ledger_id"));
    rows
}

fn is_amount(name: &str) -> bool {
    name.ends_with("_cents") || AMOUNTS.iter().any(|(column, ..)| *column == name)
}

pub fn has_amounts(form: &Form) -> bool {
    form.0.iter().any(|(name, text)| !text.is_empty() && name.rsplit('.').next().is_some_and(is_amount))
}

/// `plain` holds the fields that are in no list, as text.
pub fn read(form: &Form, plain: Map<String, Value>, currency: Currency) -> Result<Map<String, Value>> {
    let mut arguments = object(plain, currency)?;
    if arguments.get("transaction_ids").and_then(Value::as_array).is_some_and(Vec::is_empty) {
        return Err(Error::invalid("Choose at least one line."));
    }
    for list in LISTS.into_iter().filter(|list| !untouched(form).contains(list)) {
        let row = |cells: Cells| {
            object(cells.into_iter().map(|(name, text)| (name, text.into())), currency).map(Value::Object)
        };
        let rows = rows(form, list).into_iter().map(row).collect::<Result<Vec<_>>>()?;
        if !rows.is_empty() {
            arguments.insert(list.into(), rows.into());
        } else if form.0.iter().any(|(name, _)| name.split_once('.').is_some_and(|(of, _)| of == list)) {
            return Err(Error::invalid("Fill in at least one line."));
        }
    }
    if let Some(cells) = rows(form, MAPPING).pop() {
        arguments.insert(MAPPING.into(), cells.into_iter().filter(|(_, text)| !text.is_empty()).collect());
    }
    Ok(arguments)
}

fn object(
    fields: impl IntoIterator<Item = (String, Value)>,
    currency: Currency,
) -> Result<Map<String, Value>> {
    let mut object = Map::new();
    for (name, value) in fields {
        let is_decimal = matches!(name.as_str(), "quantity" | "tax_rate");
        let Some(text) = value.as_str().filter(|_| is_decimal || is_amount(&name)) else {
            object.insert(name, value);
            continue;
        };
        if text.trim().is_empty() {
            continue;
        }
        if is_decimal {
            object.insert(name, numbers::decimal(text)?.into());
            continue;
        }
        let amount = numbers::amount(text, currency)?;
        if amount < 0 && !SIGNED.contains(&name.as_str()) {
            return Err(Error::invalid(format!(
                "“{}” is negative. Write it here without a sign.",
                excerpt(text)
            )));
        }
        let Some((_, sign, side)) = AMOUNTS.iter().find(|(column, ..)| *column == name) else {
            object.insert(name, amount.into());
            continue;
        };
        // A statement may show nought in the column that is not used.
        if amount != 0 {
            if object.insert("amount_cents".into(), (sign * amount).into()).is_some() {
                return Err(Error::invalid(
                    "A line takes an amount in one of its two columns, and not in both.",
                ));
            }
            object.extend(side.map(|side| ("debit_credit".into(), side.into())));
        }
    }
    Ok(object)
}
