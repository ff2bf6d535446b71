//! What waits for the owner: requests for approval, and proposed tasks.

use futures_util::try_join;
use maud::{Markup, html};

use super::actions::button;
use super::lists::all_projects;
use super::rows::{Rows, act};
use super::timeline::Teller;
use super::{Page, View, books, frame};
use crate::access::approvals::{self, Approval, Cause, Choice, Previewed, Standing};
use crate::kernel::prelude::*;

use crate::plan::proposals;
use crate::plan::task::Task;
use crate::web::pages::words;

/// Of each kind. The rest move up as these are decided.
const LENGTH: usize = 12;
const CHANGES_AT_A_GLANCE: usize = 3;

pub async fn page(view: &View<'_>) -> Result<Page> {
    let cx = view.cx;

    let (requests, proposals, projects) = try_join!(
        cx.load(approvals::with_previews(cx, approvals::pending(cx.now), LENGTH, CHANGES_AT_A_GLANCE)),
        cx.load(proposals::with_authors(cx, LENGTH)),
        all_projects(view),
    )?;
    let body = html! {
        h1 { "Inbox" }
        @if requests.total + proposals.total == 0 {
            (frame::empty("Nothing waits for you", html! {
                "Agents' questions and proposed tasks appear here. Under " a href="/agents" { "Agents" } ", choose what they must ask for."
            }))
        }
        @if requests.total > 0 {
            h2 { "Approvals " span.count { (requests.total) } }
            @for request in &requests.items { article.card { (question(view, request, false)) (view.buttons(choices(&request.approval))) } }
            @if requests.total > LENGTH { p.muted { "The rest appear as you decide these." } }
        }
        @if proposals.total > 0 {
            h2 { "Proposals " span.count { (proposals.total) } }
            @for (task, author) in &proposals.items { (proposal(&Rows { view, projects: &projects }, task, author.as_deref())) }
            @if proposals.total > LENGTH { p.muted { "The rest appear as you decide these." } }
        }
    };
    Page::new("Inbox", body)
}

pub async fn approval(view: &View<'_>, id: &str) -> Result<Page> {
    let found =
        view.cx.load(approvals::with_previews(view.cx, sql!("approvals.id = ?", id), 1, i32::MAX as usize));
    let mut found = found.await?;
    let request =
        found.items.pop().ok_or_else(|| Error::not_found("There is no such request in this account."))?;
    let approval = request.approval.clone().as_of(view.cx.now);
    let body = html! {
        header { p.eyebrow { a href="/inbox" { "Inbox" } } h1 { "Approval" } }
        article.card {
            (question(view, &request, true))
            @if let Some(decision) = &approval.decision {
                p.notice role="status" {
                    "You chose " strong { (decision.answer.label) } " " (words::when(decision.answer.decided_at, view.cx)) "."
                    @if approval.used { " The call has run." }
                    @if let Some(note) = &decision.answer.note { " Your note: " (note) }
                }
            } @else if approval.status == Standing::Expired {
                p.notice.warning role="status" { "This request has expired." }
            } @else {
                // A note of several lines, because Enter in a one-line field would choose the first option.
                (view.buttons(html! { (view.fields("decide_approval").area("A note for the agent, if any", "note", "")) (choices(&approval)) }))
            }
        }
    };
    Page::new("Approval", body)
}

fn question(view: &View, request: &Previewed, is_whole: bool) -> Markup {
    let Previewed { approval, changes, total, outline } = request;
    let is_previewed = !changes.is_empty() || outline.is_some();
    let (teller, page) =
        (Teller { cx: view.cx, projects: &[], tasks: &[] }, format!("/approvals/{}", approval.id));
    html! {
        p.facts {
            span { bdi { (approval.requested_by.name.as_deref().unwrap_or("You")) } " asks" }
            span { (words::when(approval.created_at, view.cx)) }
            @if !approval.reversible { span.tag.warning { @if approval.source == Cause::Policy { "Destructive" } @else { "Cannot be undone" } } }
        }
        h3 { @if is_whole { (approval.action) } @else { a href=(page) { (approval.action) } } }
        @if let (Some(number), Some(title), true) = (approval.number, &approval.task_title, changes.is_empty()) {
            p { a href={ "/tasks/" (number) } { "#" (number) " " (words::shortened(title, 120)) } }
        }
        // With an outline, the detail is its summary.
        @if let Some(detail) = approval.detail.as_ref().filter(|_| outline.is_none()) {
            p.prose { (words::shortened(detail, if is_whole { usize::MAX } else { 400 })) }
        }
        @if !changes.is_empty() { ol.timeline { @for change in changes { li { (teller.preview(change, is_whole)) } } } }
        @if *total > changes.len() { p { a href=(page) { "And " (words::counted(total - changes.len(), "more change")) } } }
        @if let Some(outline) = outline { (books::outline(outline, (!is_whole).then_some(&page))) }
        @if let Some(arguments) = approval.arguments.as_ref().filter(|_| is_whole || !is_previewed) {
            details open[!is_previewed] {
                summary.muted { "The call" }
                pre.prose { (approval.tool.as_deref().unwrap_or_default()) " " (words::shortened(arguments, if is_whole { usize::MAX } else { 400 })) }
            }
        }
    }
}

fn choices(approval: &Approval) -> Markup {
    let is_explained = approval.options.iter().any(|option| option.consequence.is_some());
    html! {
        div.buttons.stacked[is_explained] {
            @for (index, Choice { id, label, consequence }) in approval.options.iter().enumerate() {
                // An agent's own options are all shown alike, so that it cannot lead the eye.
                @let class = if index == 0 && approval.source == Cause::Policy { "primary" } else { "" };
                (button(class, "decide_approval", &[("approvalId", &approval.id), ("optionId", id)], html! {
                    (label) @if let Some(consequence) = consequence { span.muted { (consequence) } }
                }))
            }
        }
    }
}

fn proposal(rows: &Rows, task: &Task, author: Option<&str>) -> Markup {
    let own = format!("agent: {}", author.unwrap_or_default());
    let is_of_books =
        task.source.as_ref().is_some_and(|source| source.kind == crate::across::matters::SOURCE);
    html! {
        article.card {
            p.facts {
                span { "Proposed by " bdi { (author.unwrap_or(if is_of_books { "the books" } else { "you" })) } }
                @if let Some(who) = task.requested_by.as_ref().filter(|who| **who != own) { span { "on behalf of " bdi { (who) } } }
            }
            h3 { a href={ "/tasks/" (task.number) } { (words::shortened(&task.title, 200)) } }
            @if let Some(note) = &task.note { p.prose { (words::shortened(note, 240)) } }
            (rows.facts(task, 3))
            (verdicts(rows.view, task))
        }
    }
}

pub fn verdicts(view: &View, task: &Task) -> Markup {
    let named = |verb| html! { (verb) span.unseen { " #" (task.number) } };
    let this = format!("#{}", task.number);
    html! {
        (view.buttons(html! { div.buttons {
            (act("primary", task, "accept_proposal", &[], named("Accept")))
            (act("", task, "reject_proposal", &[], named("Reject")))
        } }))
        details {
            summary.muted { "Merge it, or say why not" }
            (view.form("merge_proposal", &[("taskId", &this)], |_| html! { div.quick-add {
                input name="intoTaskId" placeholder="Into task, as #42" aria-label={ "Task to merge " (this) " into" } required;
                button { (named("Merge")) }
            } }))
            (view.form("reject_proposal", &[("taskId", &this)], |_| html! { div.quick-add {
                input name="reason" placeholder="Why not" aria-label={ "Reason to reject " (this) } required;
                button { "Reject" span.unseen { " " (this) " with this reason" } }
            } }))
        }
    }
}
