//! The lists of a reconciliation: proposed pairs, what is left on each side, and what is ticked.

use super::bank::amount;
use super::prelude::*;
use super::reconcile;
use crate::books::list::Listing;
use crate::books::reconciliation::read::Detail;
use crate::books::reconciliation::review::{Match, Matches};
use crate::books::reconciliation::{Item, SURE};
use crate::web::console::actions::back_here;

/// Values of `show`, which has one list shown alone.
pub const PAIRS: &str = "pairs";
pub const ROWS: &str = "statement";
pub const LINES: &str = "books";
pub const TICKED: &str = "ticked";

const TICK: &str = "mark_transactions_reconciled";
const IDS: &str = "transaction_ids";

pub struct Lists {
    pub pairs: Matches,
    pub rows: Listing<Item>,
    pub lines: Listing<Item>,
    pub ticked: Listing<Item>,
}

struct Screen<'a> {
    desk: &'a Desk<'a>,
    id: &'a str,
    ledger_id: &'a str,
    is_editable: bool,
}

pub fn lists(desk: &Desk, detail: &Detail, Lists { pairs, rows, lines, ticked }: &Lists) -> Markup {
    let it = &detail.reconciliation;
    let screen =
        Screen { desk, id: &it.id, ledger_id: &it.ledger_id, is_editable: it.is_open() && desk.may(TICK) };
    let loose = match it.statement {
        _ if !it.is_open() => "Outstanding",
        Some(_) => "Only in the books",
        None => "Not ticked",
    };
    html! {
        @if !desk.asked("show").is_empty() { p { a href=(reconcile::path(desk, &it.id)) { "Back to the whole reconciliation" } } }
        (screen.section(PAIRS, "Proposed pairs", &pairs.listing, screen.pairs(pairs)))
        (screen.section(ROWS, "Only on the statement", rows, screen.rows(rows, lines)))
        (screen.section(LINES, loose, lines, screen.lines(lines, true, it.statement.is_none())))
        (screen.section(TICKED, "Ticked", ticked, screen.lines(ticked, false, true)))
    }
}

/// The inside of a line of a list.
fn described(desk: &Desk, item: &Item, facts: Markup) -> Markup {
    html! {
        span { span.title { bdi { (words::shortened(&item.description, 120)) } } span.facts { span { (date(item.date)) } (facts) } }
        span.trailing { (amount(desk, item.amount_cents)) }
    }
}

/// A form that holds these always sends `transaction_ids`, so that choosing none is answered as such.
fn choices<'a>(desk: &Desk, lines: impl Iterator<Item = &'a Item>) -> Markup {
    html! {
        input type="hidden" name=(IDS) value="";
        ul.tasks { @for line in lines {
            li { label.choice { input type="checkbox" name=(IDS) value=(line.id); (described(desk, line, html! {})) } }
        } }
    }
}

impl Screen<'_> {
    fn section<T>(&self, name: &str, heading: &str, listing: &Listing<T>, inside: Markup) -> Markup {
        let (desk, shown) = (self.desk, self.desk.asked("show"));
        html! {
            @if listing.total > 0 && (shown.is_empty() || shown == name) {
                section.card.ticking {
                    h2 { (heading) " " span.muted { (listing.total) } }
                    (inside)
                    @if !shown.is_empty() { (desk.paging(listing)) } @else if listing.next_cursor.is_some() {
                        p { a href=(with_query(&reconcile::path(desk, self.id), [("show", name)])) { "Page through all " (listing.total) } }
                    }
                }
            }
        }
    }

    fn pairs(&self, Matches { listing, sure_count }: &Matches) -> Markup {
        let approve_all = |least: &str, class: &str, words: String| {
            let call = [("reconciliation_id", self.id), ("min_score", least)];
            self.desk.form(("bulk_approve_matches", &call), |_| html! { button class=(class) { (words) } })
        };
        html! {
            div.buttons {
                @if *sure_count > 0 { (approve_all("", "primary", format!("Approve the sure ones ({sure_count})"))) }
                @if *sure_count < listing.total { (approve_all("50", "", format!("Approve all ({})", listing.total))) }
            }
            ul.tasks.lines { @for pair in &listing.items { (self.pair(pair)) } }
        }
    }

    fn pair(&self, pair: &Match) -> Markup {
        let (desk, row) = (self.desk, &pair.statement_row);
        let facts = html! {
            span.tag.good[pair.score >= SURE] title=(pair.reasons.join(", ")) { "Score " (pair.score) }
            @for line in pair.transactions.iter().filter(|line| (line.date, &line.description) != (row.date, &row.description)) {
                a href=(desk.record(&line.id)) { "In the books: " (date(line.date)) ", " bdi { (words::shortened(&line.description, 60)) } }
            }
        };
        let decide = |tool: &str, verb: &str| {
            desk.form((tool, &[("statement_row_id", &row.id)]), |_| {
                html! {
                    @for id in &pair.transaction_ids { input type="hidden" name=(IDS) value=(id); }
                    button.small { (verb) span.unseen { " " (words::shortened(&row.description, 60)) } }
                }
            })
        };
        html! { li { div.spread { (described(desk, row, facts)) } span.buttons { (decide("approve_match", "Approve")) (decide("reject_match", "Reject")) } } }
    }

    fn rows(&self, rows: &Listing<Item>, lines: &Listing<Item>) -> Markup {
        let desk = self.desk;
        let chosen =
            rows.items.iter().find(|row| self.is_editable && row.id == desk.asked("row") && lines.total > 0);
        html! {
            ul.tasks.lines { @for row in &rows.items {
                li {
                    div.spread { (described(desk, row, html! {})) }
                    @if self.is_editable { span.buttons {
                        (self.add(row))
                        @if lines.total > 0 { a.button.small href={ (back_here(desk.view.visit, &[("row", &row.id)])) "#match" } { "Match by hand" } }
                    } }
                }
            } }
            @if let Some(row) = chosen {
                h3 id="match" { "Which lines make up " bdi { (words::shortened(&row.description, 60)) } ", " (desk.money(row.amount_cents)) "?" }
                (desk.form(("approve_match", &[("statement_row_id", &row.id)]), |_| html! {
                    (choices(desk, lines.items.iter()))
                    div.buttons { button.primary { "Match" } }
                }))
            }
        }
    }

    /// Adds the row to the books as a line, which is then proposed for it.
    fn add(&self, row: &Item) -> Markup {
        let column = if row.amount_cents > 0 { "items.money_in" } else { "items.money_out" };
        self.desk.form(("create_transactions", &[("ledger_id", self.ledger_id)]), |_| {
            html! {
                input type="hidden" name="items.date" value=(row.date);
                input type="hidden" name="items.description" value=(row.description);
                input type="hidden" name=(column) value=(self.desk.plain(row.amount_cents.abs()));
                button.small { "Add to the books" }
            }
        })
    }

    /// With forms that set their ticks to the `value`.
    fn lines(&self, lines: &Listing<Item>, value: bool, offers_all: bool) -> Markup {
        let (desk, verb) = (self.desk, if value { "Tick" } else { "Clear" });
        let value = value.to_string();
        html! {
            @if self.is_editable {
                @if offers_all {
                    (desk.form((TICK, &[("reconciliation_id", self.id), ("value", &value)]), |_| html! { button.small { (verb) " all" } }))
                }
                (desk.form((TICK, &[("value", &value)]), |_| html! {
                    (choices(desk, lines.items.iter()))
                    div.buttons { button { (verb) " the chosen" } }
                }))
            } @else {
                ul.tasks { @for line in &lines.items { li { a.spread href=(desk.record(&line.id)) { (described(desk, line, html! {})) } } } }
            }
        }
    }
}
