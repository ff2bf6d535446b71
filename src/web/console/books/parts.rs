//! The markup that the pages of the books have in common.

use super::prelude::*;
use crate::books::list::Listing;
use crate::web::console::actions::back_here;
use crate::web::pages::Visit;

pub fn date(day: Day) -> String {
    day.in_words()
}

/// "partially_paid" as "Partially paid".
pub fn spoken(name: &str) -> String {
    capitalized(&name.replace('_', " "))
}

/// For a select of an enum's names.
pub fn options(
    names: impl IntoIterator<Item = &'static str>,
) -> impl Iterator<Item = (&'static str, String)> {
    names.into_iter().map(|name| (name, spoken(name)))
}

/// A line of a list, which leads to a page.
pub fn row(path: &str, title: &str, facts: Markup, trailing: Markup) -> Markup {
    html! { li { (row_link(path, title, facts, trailing)) } }
}

pub fn row_link(path: &str, title: &str, facts: Markup, trailing: Markup) -> Markup {
    html! {
        a.spread href=(path) {
            span { span.title { bdi { (words::shortened(title, 120)) } } span.facts { (facts) } }
            span.trailing { (trailing) }
        }
    }
}

/// One term of a `dl.details`.
pub fn fact(term: &str, value: Option<impl maud::Render>) -> Markup {
    html! { @if let Some(value) = value { div { dt { (term) } dd.prose { (value) } } } }
}

/// The first column is of words, and the others of figures. One that is too wide scrolls by itself.
pub fn table(label: &str, heads: &[&str], rows: Markup) -> Markup {
    html! {
        div.figures-table role="group" aria-label=(label) tabindex="0" {
            table {
                @if !heads.is_empty() { thead { tr { @for head in heads { th scope="col" { (head) } } } } }
                tbody { (rows) }
            }
        }
    }
}

impl Desk<'_> {
    pub fn money(&self, amount: Cents) -> String {
        self.business.currency.format(amount)
    }

    /// Nought is left blank, as on paper.
    pub fn money_if_any(&self, amount: Cents) -> String {
        if amount == 0 { String::new() } else { self.money(amount) }
    }

    /// As it would be typed.
    pub fn plain(&self, amount: Cents) -> String {
        self.business.currency.plain(amount)
    }

    pub fn figure(&self, path: &str, label: &str, amount: Cents) -> Markup {
        html! { a.card href=(path) { (label) strong { (self.money(amount)) } } }
    }

    pub fn history(&self, id: &str) -> Markup {
        html! { a href=(with_query(&self.path("audit"), [("record", id)])) { "History" } }
    }

    /// A form that narrows the page. Its fields show the address's own parameters.
    pub fn filters(&self, inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        let fields = Fields { typed: Some(&self.view.visit.query), is_edit: false };
        html! { form.filters { (inside(&fields)) button { "Show" } } }
    }

    pub fn paging<T>(&self, listing: &Listing<T>) -> Markup {
        paging(self.view.visit, listing)
    }
}

pub fn paging<T>(visit: &Visit, listing: &Listing<T>) -> Markup {
    let is_later = visit.query.get("cursor").is_some_and(|cursor| !cursor.is_empty());
    html! {
        @if is_later || listing.next_cursor.is_some() {
            nav.paging.spread aria-label="Paging" {
                span.muted { (listing.items.len()) " of " (listing.total) }
                span.buttons {
                    @if is_later { a.button.small href=(back_here(visit, &[("cursor", "")])) { "First page" } }
                    @if let Some(cursor) = &listing.next_cursor { a.button.small href=(back_here(visit, &[("cursor", cursor)])) { "Next page" } }
                }
            }
        }
    }
}

pub fn print_button() -> Markup {
    html! { button.scripted type="button" data-print { "Print" } }
}
