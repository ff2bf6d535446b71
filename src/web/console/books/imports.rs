//! Bank files that have been imported, and their rows that wait for a decision.

use super::bank::{amount, name_of};
use super::files::UPLOAD;
use super::forms::{file_field, then};
use super::jobs;
use super::parts::spoken;
use super::prelude::*;
use super::submit::NEW_ID;
use crate::books::imports::row::{Hold, ImportRow, Outcome};
use crate::books::imports::{ListRows, ListedRow, Summary, TOOL, summary_of};
use crate::books::jobs::{Job, ListJobs};
use crate::books::list::Listing;
use crate::web::console::actions::back_here;

const RESOLVE: &str = "resolve_import_rows";
const ROWS_A_PAGE: usize = 25;
const IMPORTS_SHOWN: usize = 20;

pub struct Rows {
    listing: Listing<ListedRow>,
    chart: Chart,
}

/// The held ones, unless the address asks for others.
pub async fn rows(desk: &Desk<'_>, job: Option<&str>) -> Result<Rows> {
    let outcome =
        Some(desk.asked("rows")).filter(|asked| !asked.is_empty()).unwrap_or(Outcome::Held.as_str());
    let filters = json!({ "job_id": job.unwrap_or_default(), "outcome": outcome, "cursor": desk.asked("cursor"), "limit": ROWS_A_PAGE });
    let (listing, chart) =
        try_join!(desk.read::<ListRows>(filters), desk.cx.load(Chart::query(desk.cx.workspace)))?;
    Ok(Rows { listing, chart })
}

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (imports, held) =
        try_join!(desk.read::<ListJobs>(json!({ "tool": TOOL, "limit": IMPORTS_SHOWN })), rows(desk, None))?;
    let listed = |job: &Job| {
        let it = summary_of(job)?;
        let facts = html! { span { (name_of(&held.chart, &it.ledger_id)) } span { (period(&it)) } span { (it.imported) " new" } };
        Ok(row(&desk.path(&format!("jobs/{}", job.id)), name(&it), facts, jobs::status(job)))
    };
    let imports = imports.items.iter().map(listed).collect::<Result<Vec<_>>>()?;
    let body = html! {
        h1 { "Import a bank file" }
        @if held.chart.0.iter().all(|ledger| ledger.account.is_none()) {
            (empty("No accounts yet", html! { "First " a href=(desk.path("bank")) { "add the account" } " that the file is for." }))
        } @else {
            (desk.upload_form((UPLOAD, &[]), |_| html! {
                (then(&desk.path(&format!("imports/new?file={NEW_ID}"))))
                div.dropzone data-at-once { (file_field("Drop a CSV, Excel, OFX, QFX or CAMT file here", true)) }
                button.primary { "Preview" }
            }))
        }
        @if held.listing.total > 0 { h2 { "Rows to decide" } (list(desk, &held)) }
        @if !imports.is_empty() { h2 { "Latest imports" } ul.tasks { @for item in imports { (item) } } }
    };
    Sheet::new(Tab::Bank, "Import", body)
}

fn name(summary: &Summary) -> &str {
    summary.filename.as_deref().unwrap_or("A statement")
}

pub fn period(summary: &Summary) -> String {
    let days = summary.first_date.zip(summary.last_date);
    days.map(|(first, last)| format!("{} to {}", date(first), date(last))).unwrap_or_default()
}

pub fn counts(summary: &Summary) -> impl Iterator<Item = (Outcome, &'static str, usize)> {
    let all = [
        (Outcome::Imported, "New", summary.imported),
        (Outcome::Duplicate, "Already here", summary.duplicate),
        (Outcome::Held, "Held", summary.held),
        (Outcome::Skipped, "Skipped", summary.skipped),
        (Outcome::Failed, "Unreadable", summary.failed),
    ];
    all.into_iter().filter(|(outcome, _, count)| *count > 0 || *outcome == Outcome::Imported)
}

pub fn page_of(desk: &Desk, job: &Job, rows: Rows) -> Result<Sheet> {
    let (summary, named) = (summary_of(job)?, [("job_id", job.id.as_str())]);
    let shown =
        Outcome::ALL.iter().copied().find(|it| it.as_str() == desk.asked("rows")).unwrap_or(Outcome::Held);
    let lines = with_query(&desk.path("bank"), [("account", summary.ledger_id.as_str())]);
    let body = html! {
        header {
            h1.record-title { bdi { (words::shortened(name(&summary), 80)) } }
            p.facts { (jobs::status(job)) span { (name_of(&rows.chart, &summary.ledger_id)) } span { (period(&summary)) } }
        }
        (jobs::progress(job))
        div.figures { @for (outcome, words, count) in counts(&summary) {
            a.card href=(back_here(desk.view.visit, &[("rows", outcome.as_str()), ("cursor", "")])) { (words) strong { (count) } }
        } }
        @if job.has_ended() {
            p.buttons { a.button.primary href=(lines) { "See the lines" } a.button href=(desk.path("reconcile")) { "Reconcile" } }
        }
        @if rows.listing.total > 0 {
            h2 { @if shown == Outcome::Held { "Rows to decide" } @else { (spoken(shown.as_str())) " rows" } }
            (list(desk, &rows))
        } @else if shown == Outcome::Held && summary.held > 0 { p.muted { "No row is held any longer." } }
        div.actions {
            @if shown == Outcome::Held && rows.listing.total > 1 {
                (desk.action("Decide many at once", (RESOLVE, &named), |fields| html! {
                    div.pairs {
                        (fields.select("Rows", "hold", "", [("", "All held rows".into())].into_iter().chain(options(Hold::ALL.iter().map(|it| it.as_str())))))
                        (fields.select("Decision", "all", "", [("", "Choose"), ("add", "Add as new lines"), ("claim", "Same as the likeliest line"), ("drop", "Leave out")]))
                    }
                    p.muted { "It takes up to 500 rows at a time." }
                    button.primary { "Decide them" }
                }))
            }
            @if job.has_ended() {
                (desk.action("Undo this import", ("undo_import", &named), |fields| html! {
                    p.muted { "Its lines are voided, except those that are linked, reconciled or in a closed month. The file can then be imported afresh." }
                    (fields.input("text", "Reason, if any", "reason", ""))
                    button.danger { "Yes, undo it" }
                }))
            }
        }
    };
    Sheet::new(Tab::Bank, "Import", body)
}

/// A row, with what is said of it.
pub fn described(desk: &Desk, row: &ImportRow, more: Markup) -> Markup {
    let title = row.description.clone().unwrap_or(format!("Row {}", row.row));
    html! {
        div.spread {
            span {
                span.title { bdi { (words::shortened(&title, 120)) } }
                span.facts { @if let Some(day) = row.date { span { (date(day)) } span { "Row " (row.row) } } (more) }
                @if let Some(reason) = &row.reason { span.facts { (words::plain(reason)) } }
            }
            span.trailing { @if let Some(cents) = row.amount_cents { (amount(desk, cents)) } }
        }
    }
}

fn list(desk: &Desk, Rows { listing, chart }: &Rows) -> Markup {
    html! {
        ul.tasks.held { @for listed in &listing.items { li {
            (described(desk, &listed.row, html! {
                span { (name_of(chart, &listed.ledger_id)) }
                @if let Some(id) = &listed.row.transaction_id { a href=(desk.record(id)) { "Its line" } }
            }))
            @if listed.row.outcome == Outcome::Held { (decisions(desk, listed)) }
        } } }
        (desk.paging(listing))
    }
}

fn decisions(desk: &Desk, ListedRow { row, candidates, .. }: &ListedRow) -> Markup {
    let job = row.job_id.as_deref().unwrap_or_default();
    let choice = |action: &str, (field, value): (&str, &str), words: Markup| {
        let decision = json!([{ "row": row.row, "action": action, field: value }]).to_string();
        let button = html! { button.small { (words) span.unseen { ", row " (row.row) } } };
        desk.form((RESOLVE, &[("job_id", job), ("decisions", &decision)]), |_| button)
    };
    let (today, nothing) = (desk.cx.today().to_string(), ("transaction_id", ""));
    html! {
        div.buttons {
            @for line in candidates {
                (choice("claim", ("transaction_id", &line.id), html! { "Same as “" bdi { (words::shortened(&line.description, 30)) } "” of " (date(line.date)) }))
            }
            @if row.hold == Some(Hold::ClosedMonth) { (choice("add", ("posting_date", &today), html! { "Add, dated today if still closed" })) }
            @else { (choice("add", nothing, html! { "Add as new" })) }
            (choice("drop", nothing, html! { "Leave out" }))
        }
    }
}
