//! A firm: its clients at a glance, and who and what belongs to it.

use super::forms::then;
use super::parts::{paging, spoken};
use super::people::{ROLES, person, role_picker};
use super::prelude::*;
use super::submit::NEW_ID;
use super::{home, notices};
use crate::access::firms::Firm;
use crate::access::members::Member;
use crate::books::firm::overview::{Client, GetOverview, Overview};
use crate::books::reports::snapshots::Count;
use crate::books::tool::Read;
use crate::kernel::business::{Membership, Seat};
use crate::web::console::{Page, View, tool};

pub const SEGMENT: &str = "firms";
const SAVE: &str = "save_firm";

fn path(id: &str) -> String {
    format!("/books/{SEGMENT}/{id}")
}

/// The user's firms, above their businesses.
pub fn list(view: &View) -> Markup {
    let mut firms: Vec<_> = view.cx.caller.firms.iter().collect();
    firms.sort_by_cached_key(|firm| fold(&firm.name));
    html! { @if !firms.is_empty() {
        h2 { "Firms" }
        ul.tasks { @for firm in firms {
            (row(&path(&firm.id), &firm.name, html! { (words::counted(firm.clients.len(), "client")) }, html! { span.tag { (spoken(firm.role.as_str())) } }))
        } }
        h2 { "Businesses" }
    } }
}

pub fn founding(view: &View) -> Markup {
    html! {
        details.card open[view.typed(SAVE).is_some()] {
            summary { "New firm" }
            (view.form(SAVE, &[], |fields| html! {
                (then(&path(NEW_ID)))
                p.muted { "A firm gives its people a role in each of its clients, and shows them all on one page." }
                (fields.input("text", "Firm name", "name", ""))
                button.primary { "Create firm" }
            }))
        }
    }
}

pub async fn page(view: &View<'_>, id: &str) -> Result<Page> {
    let seat = view.cx.caller.firm(Some(id))?;
    let asked = json!({ "firm_id": seat.id, "limit": 100, "cursor": view.visit.query.get("cursor").unwrap_or_default() });
    let Overview { mut firm, clients } = tool::<GetOverview>(asked)?.run(view.cx).await?;
    firm.members.sort_by_cached_key(|member| fold(&member.name));
    let office = Office { view, seat };
    let body = html! {
        div.books {
            div.masthead { p.eyebrow { a href="/books" { "Books" } } }
            (notices::all(view, None))
            h1 { bdi { (firm.name) } }
            @if clients.total == 0 { (empty("No clients yet", html! { "An admin of the firm can add any business of which they are an admin." })) }
            ul.tasks { @for it in &clients.items { (client(it)) } }
            (paging(view.visit, &clients))
            (office.people(&firm))
            div.actions { @if seat.role == Role::Admin { (office.management()) } @else { (office.leaving()) } }
        }
    };
    Page::new(firm.name, body)
}

fn client(Client { business_id, name, currency, figures: it, .. }: &Client) -> Markup {
    let owed = |words: &str, total: Cents, overdue: &Count| {
        html! { @if total != 0 { span {
            (words) " " (currency.format(total))
            @if overdue.count > 0 { " " span.tag.overdue { (currency.format(overdue.total_cents)) " overdue" } }
        } } }
    };
    let facts = html! {
        span { @if let Some(day) = it.closed_through { "Closed through " (date(day)) } @else { "No month closed" } }
        (owed("Is owed", it.receivables_cents, &it.overdue_invoices))
        (owed("Owes", it.payables_cents, &it.overdue_bills))
        @if it.uncategorized_count > 0 { span.tag.warning { (it.uncategorized_count) " to categorize" } }
        @if it.held_row_count > 0 { span.tag.warning { (words::counted(it.held_row_count, "row")) " held" } }
    };
    row(&home(business_id), name, facts, html! { (currency.format(it.cash_cents)) small { "Cash" } })
}

struct Office<'a> {
    view: &'a View<'a>,
    seat: &'a Seat,
}

impl Office<'_> {
    fn form(&self, fixed: &[(&str, &str)], inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        self.view.form(SAVE, &[&[("firm_id", self.seat.id.as_str())], fixed].concat(), inside)
    }

    /// All its forms call one tool, so the one that was refused is known by a field of its own.
    fn action(&self, summary: &str, field: &str, inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        let is_open = self.view.typed(SAVE).is_some_and(|form| form.get(field).is_some());
        html! { details.action open[is_open] { summary { (summary) } (self.form(&[], inside)) } }
    }

    fn people(&self, firm: &Firm) -> Markup {
        let (own, is_admin) = (&self.view.cx.caller.user_id, self.seat.role == Role::Admin);
        let picker = |member: &Member| self.form(&[("user", &member.user_id)], |_| role_picker(member, own));
        html! {
            h2 { "People" }
            p.muted { "Each has their role in every client. An admin also manages the firm." }
            ul.tasks.members { @for member in &firm.members { (person(member, own, html! { @if is_admin { (picker(member)) } })) } }
        }
    }

    fn management(&self) -> Markup {
        let mut businesses: Vec<_> = self.view.cx.caller.businesses.iter().collect();
        businesses.sort_by_cached_key(|business| fold(&business.name));
        let (clients, mut others): (Vec<_>, Vec<_>) =
            businesses.into_iter().partition(|it| self.seat.clients.contains(&it.id));
        others.retain(|business| business.admits_people());
        let choices = |fields: &Fields, name: &str, all: &[&Membership]| html! { @for it in all { (fields.checkbox(&it.name, name, &it.id, false)) } };
        html! {
            (self.action("Add a person", "user", |fields| html! {
                p.muted { "They need an account here first. An invitation to one of the businesses gives them one." }
                div.pairs { (fields.input("text", "Their name or user id", "user", "")) (fields.select("Their role", "role", "member", ROLES)) }
                button.primary { "Add person" }
            }))
            @if !others.is_empty() { (self.action("Add clients", "add_client_ids", |fields| html! {
                p.muted { "The firm has access to each for as long as you are an admin there." }
                (choices(fields, "add_client_ids", &others)) button.primary { "Add clients" }
            })) }
            @if !clients.is_empty() { (self.action("Remove clients", "remove_client_ids", |fields| html! {
                (choices(fields, "remove_client_ids", &clients)) button.danger { "Remove clients" }
            })) }
            (self.action("Rename", "name", |fields| html! { (fields.input("text", "Firm name", "name", &self.seat.name)) button.primary { "Rename" } }))
        }
    }

    fn leaving(&self) -> Markup {
        let leaving = self.form(&[("user", &self.view.cx.caller.user_id), ("role", "none")], |_| {
            html! {
                (then("/books"))
                p.muted { "You and your agents lose the access to its clients that it gives." }
                button.danger { "Yes, leave" }
            }
        });
        html! { details.action { summary { "Leave this firm" } (leaving) } }
    }
}
