//! The user's businesses, and setting up another.

use super::forms::then;
use super::prelude::*;
use super::submit::NEW_ID;
use super::{firm, home, notices, parts, settings};
use crate::web::console::{Page, View};

const CREATE: &str = "create_business";

pub fn page(view: &View) -> Result<Page> {
    let mut businesses: Vec<_> = view.cx.caller.businesses.iter().collect();
    businesses.sort_by_cached_key(|business| fold(&business.name));
    let body = html! {
        div.books {
            h1 { "Books" }
            (notices::all(view, None))
            @if businesses.is_empty() {
                (empty("Keep a business's books", html! { "Invoices, bills, bank lines and statements, for you and your agents to work on together." }))
            }
            (firm::list(view))
            ul.tasks { @for business in &businesses {
                (row(&home(&business.id), &business.name, html! { (business.currency) }, html! { span.tag { (parts::spoken(business.role.as_str())) } }))
            } }
            details.card open[businesses.is_empty() || view.typed(CREATE).is_some()] {
                summary { "New business" }
                (view.form(CREATE, &[], |fields| html! {
                    (then(&home(NEW_ID)))
                    (settings::basics(fields, "", Currency::USD, view.cx.caller.timezone, 1))
                    button.primary { "Create business" }
                }))
            }
            @if !businesses.is_empty() { (firm::founding(view)) }
        }
    };
    Page::new("Books", body)
}
