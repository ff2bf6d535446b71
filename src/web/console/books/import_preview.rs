//! A bank file before it is imported: how it is read, and what it would add. The address holds the user's choices.

use serde_json::Value;

use super::forms::then;
use super::imports::{counts, described, period};
use super::prelude::*;
use super::submit::NEW_ID;
use crate::books::business::Business;
use crate::books::files::{FileKey, StoredFile};
use crate::books::formats::mapping::{Mapping, NONE, Role as Column};
use crate::books::formats::question::Question;
use crate::books::formats::statement::FileColumn;
use crate::books::imports::TOOL;
use crate::books::imports::reading::{BankFile, Judged};
use crate::books::record::Lookup;

/// A name, its words, and its choices with theirs.
type Setting = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

/// The parts of a mapping that are no columns.
pub const SETTINGS: [Setting; 3] = [
    (
        "date_format",
        "Dates",
        &[("DD/MM/YYYY", "Day first"), ("MM/DD/YYYY", "Month first"), ("YYYY-MM-DD", "Year first")],
    ),
    ("decimal_mark", "Decimal mark", &[(".", "Point, as in 1,234.56"), (",", "Comma, as in 1.234,56")]),
    ("purchases", "Money out is", &[("negative", "Negative"), ("positive", "Positive")]),
];
/// These are only ever answers to a question.
const ANSWERS: [&str; 2] = ["account", "sheet"];

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    desk.require(Role::Member)?;
    let (cx, query) = (desk.cx, &desk.view.visit.query);
    let key = FileKey::from_text(desk.asked("file")).ok_or_else(super::no_such_page)?;
    let lookup = Lookup { kind: Kind::File, id: key.id_in(cx.workspace)? };
    let (file, (business, chart)) = lookup
        .load::<StoredFile, _>(cx, "doc", (Business::query(cx.workspace), Chart::query(cx.workspace)))
        .await?;
    let filename = file.reference().filename;
    let accounts: Vec<_> = chart.0.iter().filter(|it| it.account.is_some() && it.active).collect();
    let chosen = accounts.iter().find(|it| accounts.len() == 1 || it.id == desk.asked("ledger"));
    let names = Column::ALL.iter().map(|it| it.as_str()).chain(SETTINGS.map(|it| it.0)).chain(ANSWERS);
    let given: Mapping = query.read(&names.collect::<Vec<_>>())?;
    let judged = match chosen {
        Some(ledger) => {
            let file = BankFile { bytes: key.read(cx).await?, filename: None, mapping: Some(&given) };
            match file.judge(cx, &business, ledger).await {
                Err(fault) if fault.code == Code::Internal => return Err(fault),
                judged => Some(judged),
            }
        }
        None => None,
    };
    let refusal = judged.as_ref().and_then(|judged| judged.as_ref().err());
    let (question, judged) =
        (refusal.and_then(Question::of), judged.as_ref().and_then(|it| it.as_ref().ok()));
    let (mapping, columns) = match (judged, &question) {
        (Some(Judged { preview, .. }), _) => (&preview.mapping, preview.columns.as_slice()),
        (_, Some(question)) => (&question.mapping, question.columns.as_slice()),
        _ => (&given, [].as_slice()),
    };
    let (fields, asked) =
        (Fields { typed: Some(query), is_edit: false }, question.as_ref().map(|it| it.field.as_str()));
    let body = html! {
        h1 { bdi { (words::shortened(&filename, 80)) } }
        form data-at-once {
            (fields.hidden("file", ""))
            (fields.select("Account", "ledger", "", (accounts.len() > 1).then_some(("", "Choose")).into_iter().chain(accounts.iter().map(|it| (it.id.as_str(), it.name.as_str())))))
            @match (refusal, &question) {
                (Some(error), Some(Question { field, choices, .. })) => div.notice.warning {
                    (fields.select(&words::plain(&error.message), field, "", [("", "Choose")].into_iter().chain(choices.iter().map(|it| (it.value.as_str(), it.label.as_str())))))
                },
                (Some(error), None) => p.notice.bad role="alert" { (words::plain(&error.message)) },
                _ => {}
            }
            (choices(&fields, &json!(mapping), columns, asked))
            noscript { button { "Update the preview" } }
        }
        @if let Some((judged, ledger)) = judged.zip(chosen) { (outlook(desk, judged, &ledger.id, &key)) }
        p.buttons {
            a.button.small href=(desk.path("imports")) { "Choose another file" }
            @if given != Mapping::default() { a.button.small href=(with_query(&desk.path("imports/new"), [("file", key.0.as_str()), ("ledger", desk.asked("ledger"))])) { "Forget my choices" } }
        }
    };
    Sheet::new(Tab::Bank, "Preview of an import", body)
}

fn words_for(column: Column) -> String {
    match column {
        Column::Debit => "Money out".into(),
        Column::Credit => "Money in".into(),
        Column::BankId => "Bank's id".into(),
        other => super::parts::spoken(other.as_str()),
    }
}

/// Every part of the mapping but the one that is asked about. A blank leaves it to be worked out.
fn choices(fields: &Fields, mapping: &Value, columns: &[FileColumn], asked: Option<&str>) -> Markup {
    let found = |name: &str| mapping.get(name).and_then(Value::as_str).filter(|it| *it != NONE);
    let select = |label: &str, name: &str, options: Vec<(&str, String)>| {
        let as_found = options
            .iter()
            .find(|(value, _)| Some(*value) == found(name))
            .filter(|_| fields.value(name, "").is_empty());
        let blank = as_found.map_or("Work it out".into(), |(_, words)| format!("{words} (found)"));
        html! { @if asked != Some(name) { (fields.select(label, name, "", [("", blank)].into_iter().chain(options))) } }
    };
    let sampled = |it: &FileColumn| {
        words::shortened(&format!("{}: {}", it.name, it.samples.join(", ")), 40).to_string()
    };
    let of_columns: Vec<_> =
        columns.iter().map(|it| (it.name.as_str(), sampled(it))).chain([(NONE, "None".into())]).collect();
    let read = Column::ALL
        .iter()
        .filter_map(|it| Some(format!("{} from “{}”", words_for(*it), found(it.as_str())?)));
    let kept = ANSWERS.into_iter().chain(SETTINGS.map(|it| it.0).into_iter().filter(|_| columns.is_empty()));
    html! {
        @for name in kept.filter(|name| asked != Some(name) && !fields.value(name, "").is_empty()) { (fields.hidden(name, "")) }
        @if !columns.is_empty() {
            p.muted { (read.collect::<Vec<_>>().join(" · ")) }
            div.actions { details.action {
                summary { "Change how it is read" }
                div.pairs {
                    @for column in Column::ALL { (select(&words_for(*column), column.as_str(), of_columns.clone())) }
                    @for (name, label, options) in SETTINGS { (select(label, name, options.iter().map(|(value, words)| (*value, (*words).into())).collect())) }
                }
            } }
        }
    }
}

fn outlook(desk: &Desk, Judged { preview, warnings, .. }: &Judged, ledger: &str, key: &FileKey) -> Markup {
    let (summary, mapping) = (&preview.summary, json!(preview.mapping).to_string());
    html! {
        @for warning in warnings { p.notice.warning { (words::plain(warning)) } }
        div.figures { @for (_, words, count) in counts(summary) { div.card { (words) strong { (count) } } } }
        dl.details {
            (fact("Covers", Some(period(summary)).filter(|it| !it.is_empty())))
            (fact("New money in", Some(desk.money(summary.money_in_cents))))
            (fact("New money out", Some(desk.money(-summary.money_out_cents))))
            (fact("Closing balance", preview.closing_balance.map(|it| desk.money(it.amount_cents))))
        }
        (desk.form((TOOL, &[("ledger_id", ledger), ("s3_key", &key.0), ("mapping", &mapping)]), |_| html! {
            (then(&desk.path(&format!("jobs/{NEW_ID}"))))
            button.primary { "Import" }
        }))
        @for (heading, rows) in [("First and last lines", &preview.samples), ("Not imported as they are", &summary.rows)] {
            @if !rows.is_empty() { h2 { (heading) } ul.tasks.held { @for row in rows { li { (described(desk, row, html! {})) } } } }
        }
    }
}
