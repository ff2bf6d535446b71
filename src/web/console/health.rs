//! `plan_health`, for a person.

use maud::{Markup, html};
use serde_json::json;

use super::{Page, View, frame};
use crate::kernel::prelude::*;
use crate::plan::reports::{PlanHealth, Section, With};
use crate::plan::task::Brief;
use crate::web::pages::words;

pub async fn page(view: &View<'_>) -> Result<Page> {
    let health = view.read::<PlanHealth>(json!({})).await?;
    let (cx, completed) = (view.cx, &health.completed_today);
    let waiting = health.awaiting_approval.pending_approvals + health.proposals.count;
    let figures = [
        (waiting, "waiting for you", "/inbox"),
        (health.overdue.count, "overdue", "/search?show=overdue"),
        (health.due_today.count, "due today", "/"),
        (health.in_progress.count, "in progress", "/board"),
    ];
    let body = html! {
        h1 { "Plan health" }
        div.figures { @for (count, words, path) in figures { a.card href=(path) { strong { (count) } (words) } } }
        @if waiting + health.overdue.count + health.expired_claims.count + health.blocked.count == 0 {
            (frame::empty("Nothing needs you", html! { "No task is overdue, blocked or abandoned." }))
        }
        (section("Waiting for your approval", &health.awaiting_approval.section, |With { task, more }| (task, words::counted(more.approvals, "request"))))
        (section("Overdue", &health.overdue, |task| (task, task.due_date.map(|day| words::day(day, cx.today())).unwrap_or_default())))
        (section("Expired claims", &health.expired_claims, |With { task, more }| {
            (task, format!("{}, {}", more.claimed_by, words::when(more.claim_expires_at, cx)))
        }))
        (section("Blocked", &health.blocked, |With { task, more }| (task, capitalized(&more.reasons.join("; ")))))
        (section("In progress", &health.in_progress, |With { task, more }| {
            (task, more.working_by.as_deref().unwrap_or_default().trim_start_matches("agent: ").into())
        }))
        (section("Done today", &completed.section, |With { task, more }| (task, if more.proof { "With proof" } else { "No proof" }.into())))
        @if let Some(With { task, more }) = health.oldest_open.as_ref().filter(|oldest| oldest.more.age_days > 0) {
            h2 { "Open the longest" }
            ul.tasks { (row(task, &words::counted(more.age_days as usize, "day"))) }
        }
    };
    Page::new("Plan health", body)
}

fn section<T>(heading: &str, section: &Section<T>, tell: impl Fn(&T) -> (&Brief, String)) -> Markup {
    html! {
        @if section.count > 0 {
            h2 { (heading) " " span.count { (section.count) } }
            ul.tasks { @for (task, fact) in section.tasks.iter().map(tell) { (row(task, &fact)) } }
        }
    }
}

fn row(task: &Brief, fact: &str) -> Markup {
    html! {
        li { a href={ "/tasks/" (task.number) } {
            span.title { (words::shortened(&task.title, 80)) }
            span.facts { span { "#" (task.number) } span { (words::shortened(fact, 120)) } }
        } }
    }
}
