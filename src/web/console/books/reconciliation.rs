//! One reconciliation: its figures, which stay in sight, and what is left to do.

use super::bank::name_of;
use super::forms::then;
use super::prelude::*;
use super::reconcile::{self, START, statement_fields};
use super::ticking::{self, Lists};
use crate::books::reconciliation::Worksheet;
use crate::books::reconciliation::read::{Detail, GetReconciliation, ListTicked};
use crate::books::reconciliation::review::{GetMatches, GetUnmatched};
use crate::web::console::tool;

pub const PDF: &str = "pdf";
const REOPEN: &str = "reopen_reconciliation";

pub async fn page(desk: &Desk<'_>, id: &str) -> Result<Sheet> {
    // Only the list that is shown alone is paged.
    let cursor = |list: &str| if desk.asked("show") == list { desk.asked("cursor") } else { "" };
    let of =
        |list: &str, limit: usize| json!({ "reconciliation_id": id, "limit": limit, "cursor": cursor(list) });
    let (detail, sheet, ticked, chart) = try_join!(
        desk.read::<GetReconciliation>(json!({ "reconciliation_id": id })),
        Worksheet::load(desk.cx, id),
        desk.read::<ListTicked>(of(ticking::TICKED, 50)),
        desk.cx.load(Chart::query(desk.cx.workspace)),
    )?;
    let leftovers = |side: &str, limit: usize| -> Result<_> {
        let arguments =
            json!({ "reconciliation_id": id, "side": side, "limit": limit, "cursor": cursor(side) });
        Ok(tool::<GetUnmatched>(arguments)?.among(desk.cx, &sheet)?.listing.map(|it| it.item))
    };
    let lists = Lists {
        pairs: tool::<GetMatches>(of(ticking::PAIRS, 20))?.proposed(desk.cx, &sheet)?,
        rows: leftovers(ticking::ROWS, 20)?,
        lines: leftovers(ticking::LINES, 100)?,
        ticked,
    };
    let it = &detail.reconciliation;
    let title = format!("{} to {}", name_of(&chart, &it.ledger_id), date(it.end_date));
    let last = chart.with_id(&it.ledger_id)?.account.as_ref().and_then(|account| account.last_statement_date);
    let body = html! {
        header {
            h1.record-title { bdi { (title) } }
            p.facts {
                @if it.is_open() { span.tag.warning { "In progress" } } @else { span.tag.good { "Completed" } }
                @if let Some(name) = &it.completed_by { span { "By " bdi { (name) } } }
                a href={ (reconcile::path(desk, id)) "/" (PDF) } { "PDF" } (desk.history(id))
                a href=(desk.path("reconcile")) { "All accounts" }
            }
        }
        (figures(desk, &detail))
        @if it.is_open() { (next_step(desk, &detail)) }
        @if sheet.is_truncated { p.notice.warning { "So many lines are loose that the latest are not shown yet." } }
        (ticking::lists(desk, &detail, &lists))
        div.actions {
            @if it.is_open() { (corrections(desk, &detail)) } @else if last == Some(it.end_date) {
                (desk.action("Reopen", (REOPEN, &[("reconciliation_id", id)]), |fields| html! {
                    p.muted { "Its ticks can then be changed, and the account is not reconciled to this day until it is completed again." }
                    (fields.input("text", "Reason, if any", "reason", ""))
                    button.danger { "Yes, reopen" }
                }))
            }
        }
    };
    Sheet::new(Tab::Bank, title, body)
}

fn figures(desk: &Desk, detail: &Detail) -> Markup {
    let Detail { reconciliation: it, ticked_cents, difference_cents, .. } = detail;
    html! {
        dl.card.details.tally {
            (fact("Closing", Some(desk.money(it.closing_balance_cents))))
            (fact("Opening", Some(desk.money(it.opening_balance_cents))))
            (fact("Ticked", Some(desk.money(*ticked_cents))))
            (fact("Difference", Some(html! { strong.late[*difference_cents != 0].inflow[*difference_cents == 0] { (desk.money(*difference_cents)) } })))
        }
    }
}

fn next_step(desk: &Desk, detail: &Detail) -> Markup {
    let later = detail.tally.ticked_later_count;
    html! {
        @if detail.difference_cents == 0 {
            (desk.form(("complete_reconciliation", &[("reconciliation_id", &detail.reconciliation.id)]), |_| html! {
                div.buttons { button.primary { "Complete" } }
            }))
        } @else {
            p.muted { "Tick what is on the statement. It can be completed once the difference is nought." }
        }
        @if later > 0 { p.muted { "Ticked lines that are dated after its end, and so do not count: " (later) "." } }
    }
}

fn corrections(desk: &Desk, detail: &Detail) -> Markup {
    let it = &detail.reconciliation;
    let correct = [("ledger_id", it.ledger_id.as_str()), ("replace", "true")];
    html! {
        (desk.fold("Correct the date, the balance or the file", (START, &correct), desk.upload_form((START, &correct), |fields| html! {
            (statement_fields(fields, Some(it.end_date), &desk.plain(it.closing_balance_cents)))
            button.primary { "Save" }
        })))
        (desk.action("Discard", (REOPEN, &[("reconciliation_id", &it.id), ("discard", "true")]), |_| html! {
            p.muted { "This reconciliation and its matches are deleted. Lines that were ticked by hand stay ticked." }
            (then(&desk.path("reconcile")))
            button.danger { "Yes, discard" }
        }))
    }
}
