//! The documents that bank lines may pay, to accept or reject.

use super::bank::amount;
use super::parts::row_link;
use super::prelude::*;
use crate::books::business::Business;
use crate::books::matching::read::{LineMatches, OfLines, Suggested};
use crate::books::matching::score::Evidence;

const LINES_A_PAGE: usize = 20;

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (pending, business) = try_join!(
        desk.read::<OfLines>(
            json!({ "pending": true, "cursor": desk.asked("cursor"), "limit": LINES_A_PAGE })
        ),
        desk.cx.load(Business::query(desk.cx.workspace)),
    )?;
    let body = html! {
        h1 { "Matches" }
        (desk.form(("trigger_payment_matching", &[]), |fields| html! { section.card {
            p.muted { "Looks for the invoices and bills that the uncategorized lines pay." }
            (fields.checkbox("Link each line that has one sure match", "auto_match", "true", false))
            button.primary { "Match payments" }
        } }))
        @if pending.total == 0 { (empty("No suggestions are waiting", html! { "Match payments after new lines have come in." })) }
        @for LineMatches { transaction: line, matches } in &pending.items {
            section.card {
                ul.tasks { (row(&desk.record(&line.id), &line.description, html! { span { (date(line.date)) } }, amount(desk, line.amount_cents))) }
                (of_line(desk, (&line.id, Some(line.date) <= business.closed_through), matches))
            }
        }
        (desk.paging(&pending))
    };
    Sheet::new(Tab::Bank, "Matches", body)
}

fn in_words(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::ExactAmount => "same amount",
        Evidence::CloseAmount => "nearly the amount",
        Evidence::Number => "number",
        Evidence::Contact => "name",
        Evidence::Date => "date",
    }
}

pub fn of_line(desk: &Desk, line: (&str, bool), matches: &[Suggested]) -> Markup {
    html! { ul.tasks.matches { @for suggested in matches { (one(desk, line, suggested)) } } }
}

fn one(
    desk: &Desk,
    (line_id, is_closed): (&str, bool),
    Suggested { matched, possible_fee_cents, .. }: &Suggested,
) -> Markup {
    let (pair, name) = ([("transaction_id", line_id), ("document_id", &matched.document_id)], matched.name());
    let reasons: Vec<_> = matched.reasons.iter().copied().map(in_words).collect();
    let facts = html! {
        @if matched.payment_id.is_some() { span.tag { "Marked paid" } } @else if let Some(due) = matched.due_date { span { "Due " (date(due)) } }
        span { "Score " (matched.score) ": " (reasons.join(", ")) }
    };
    html! {
        li {
            (row_link(&desk.record(&matched.document_id), &name, facts, html! { (desk.money(matched.amount_cents)) }))
            div.verdicts {
                (desk.form(("accept_payment_suggestion", &pair), |fields| html! {
                    @if is_closed { (fields.day("Its month is closed, so post this on", "posting_date", Some(desk.cx.today()))) }
                    button.small { "Accept" span.unseen { " " (name) } }
                    @if let Some(fee) = possible_fee_cents {
                        button.small name="fee_cents" value=(desk.plain(*fee)) { "Accept with a fee of " (desk.money(*fee)) }
                    }
                }))
                (desk.form(("reject_payment_suggestion", &pair), |_| html! { button.small { "Reject" span.unseen { " " (name) } } }))
            }
        }
    }
}
