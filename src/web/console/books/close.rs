//! The month end: its checklist, the close, and the reports that closes have stored.

use super::prelude::*;
use super::{documents, jobs};
use crate::books::close::{Check, Checklist, GetChecklist, Item, ListPackages, Package, PackageStatus};
use crate::books::documents::Form;
use crate::books::jobs::{Job, JobStatus, ListJobs};
use crate::books::periods::ListPeriods;
use crate::books::span::Span;

const TRIGGER: &str = "trigger_month_end_close";

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (checklist, periods, packages, closes) = try_join!(
        desk.read::<GetChecklist>(desk.all_asked(&["period_end"])),
        desk.read::<ListPeriods>(json!({ "limit": 36 })),
        desk.read::<ListPackages>(json!({ "limit": 12, "cursor": desk.asked("cursor") })),
        desk.read::<ListJobs>(json!({ "tool": TRIGGER, "limit": 1 })),
    )?;
    let (end, job) =
        (checklist.period_end, closes.items.first().filter(|job| job.status != JobStatus::Completed));
    let mut months = distinct(periods.listing.items.iter().map(|period| period.period_end).chain([end]));
    months.sort_by(|left, right| right.cmp(left));
    let body = html! {
        h1 { "Month end" }
        (desk.filters(|fields| fields.select("Month", "period_end", &end.to_string(), months.iter().map(|day| (day.to_string(), day.month_in_words())))))
        @if let Some(job) = job { (progress(desk, job)) }
        section.card {
            div.spread { h2 { (end.month_in_words()) } (standing(&checklist)) }
            p.headline { (checklist.score) " " span.muted { "of 100" } }
            progress value=(checklist.score) max="100" aria-label="Score" {}
            @if checklist.period_start != end.month_start(0) && !checklist.closed {
                p.muted { "Months close in order, so this covers " @if let Some(start) = checklist.period_start { "everything from " (date(start)) } @else { "all earlier months too" } "." }
            }
        }
        ul.tasks { @for item in &checklist.items { (line(desk, item, &checklist)) } }
        @if !checklist.closed && job.is_none_or(Job::has_ended) { (closer(desk, &checklist)) }
        @if packages.total > 0 {
            h2 { "Report packs" }
            ul.tasks { @for package in &packages.items { (pack(desk, package)) } }
            (desk.paging(&packages))
        }
    };
    Sheet::new(Tab::Reports, "Month end", body)
}

fn standing(checklist: &Checklist) -> Markup {
    html! {
        @if checklist.closed { span.tag.good { "Closed" } }
        @else if checklist.ready { span.tag.good { "Ready to close" } }
        @else { span.tag.warning { (checklist.blockers().count()) " blocking" } }
    }
}

fn progress(desk: &Desk, job: &Job) -> Markup {
    html! {
        section.card {
            p.spread { a href=(desk.path(&format!("jobs/{}", job.id))) { (job.label) } (jobs::status(job)) }
            (jobs::progress(job))
        }
    }
}

/// The pages where it is put right, and the words for each.
fn remedies(desk: &Desk, check: Check, span: Span) -> Vec<(String, &'static str)> {
    let drafts = |form: &Form| {
        let (path, title) = documents::listed(*form);
        (desk.path(&format!("{path}?show=draft")), title)
    };
    match check {
        Check::HeldRows => vec![(desk.path("imports"), "Decide them")],
        Check::Uncategorized => vec![(desk.path("bank?show=uncategorized"), "Categorize them")],
        Check::Drafts => Form::ALL.iter().map(drafts).collect(),
        Check::Receipts => vec![(desk.path("bank"), "See the bank lines")],
        Check::Reconciled => vec![(desk.path("reconcile"), "Reconcile them")],
        Check::Clearing => vec![(desk.path("accounts"), "See the accounts")],
        Check::Anomalies => vec![(desk.over("anomalies", span), "Review them")],
        Check::Adjustments | Check::Verified => Vec::new(),
    }
}

fn line(desk: &Desk, item: &Item, checklist: &Checklist) -> Markup {
    let span =
        Span { start_date: checklist.period_start.unwrap_or(Day::FIRST), end_date: checklist.period_end };
    html! { li { div.spread {
        span {
            span.title { (item.words) }
            @if let Some(problem) = &item.problem {
                span.facts { bdi { (problem) } @for (path, words) in remedies(desk, item.name, span) { a href=(path) { (words) } } }
            }
        }
        span.trailing {
            @if item.passed { span.tag.good { "Done" } } @else if item.blocking { span.tag.overdue { "Blocks" } } @else { span.tag.warning { "To do" } }
            small { (item.weight) " points" }
        }
    } } }
}

fn closer(desk: &Desk, checklist: &Checklist) -> Markup {
    let (end, month) = (checklist.period_end, checklist.period_end.month_in_words());
    if end > desk.cx.today() {
        return html! { p.muted { (month) " can be closed on its last day or later." } };
    }
    if !desk.may(TRIGGER) {
        return html! { p.muted { "An admin of the business can close it." } };
    }
    desk.form((TRIGGER, &[("period_end", &end.to_string())]), |fields| {
        html! { section.card {
            p.muted { "Closing stores the month's reports, and then nothing dated by " (date(end)) " can change." }
            @if !checklist.ready {
                (fields.checkbox("Close anyway, for this reason", "force", "true", false))
                (fields.input("text", "Reason", "reason", ""))
            }
            button.primary { "Close " (month) }
        } }
    })
}

fn pack(desk: &Desk, package: &Package) -> Markup {
    html! { li { div.spread {
        span {
            span.title { (package.period_end.month_in_words()) }
            span.facts {
                span { "Profit " (desk.money(package.net_profit_cents)) } span { "Score " (package.score) }
                @if package.forced { span.tag.warning { "Forced" } }
                @if package.status == PackageStatus::Superseded { span.tag.overdue { "Out of date: reopened" } }
            }
        }
        span.buttons { @for it in &package.files { a.button.small href=(it.file.path(&desk.business.id)) { (it.format.words()) } } }
    } } }
}
