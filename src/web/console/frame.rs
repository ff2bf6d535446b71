//! What surrounds every page of the console: the navigation, and word of what was just done.

use maud::{Markup, html};

use super::{Page, View};
use crate::kernel::prelude::*;
use crate::web::pages::{Visit, layout};

/// Each is a path, which also names its icon, and its words. A phone's tab bar has the first group.
const GROUPS: [&[(&str, &str)]; 4] = [
    &[("", "Today"), ("board", "Board"), ("search", "Search")],
    &[("projects", "Projects"), ("archive", "Archive"), ("trash", "Trash")],
    &[("connect", "Connect"), ("approve", "Enter a code"), ("apps", "Connected apps"), ("keys", "Keys")],
    &[("settings", "Settings"), ("people", "People")],
];

/// Our own name for the pages under a path's first segment.
pub fn section(first: &str) -> Option<&'static str> {
    let names = GROUPS.iter().flat_map(|group| group.iter().map(|(name, _)| *name));
    names
        .chain(["tasks", "more"])
        .find(|name| *name == first)
        .map(|name| if name.is_empty() { "today" } else { name })
}

pub fn current(visit: &Visit) -> &'static str {
    visit.request.path().split('/').nth(1).and_then(section).unwrap_or_default()
}

fn link(view: &View, (name, words): (&str, &str)) -> Markup {
    let icon = section(name).unwrap_or_default();
    html! {
        @if name != "people" || view.cx.caller.has(Scope::Operate) {
            a href={ "/" (name) } aria-current=[(current(view.visit) == icon).then_some("page")] {
                svg aria-hidden="true" { use href={ "/icons.svg#" (icon) } {} }
                span { (words) }
            }
        }
    }
}

pub fn around(view: &View, body: Markup) -> Markup {
    html! {
        nav.sidebar aria-label="Console" {
            p.brand { (layout::brand()) }
            @for group in GROUPS { div.group { @for entry in group { (link(view, *entry)) } } }
            div.more { (link(view, ("more", "More"))) }
        }
        main.page { (layout::alert(view.problem())) (confirmation(view)) (body) }
    }
}

/// For the actions whose effect may not be in sight.
fn confirmation(view: &View) -> Markup {
    let query = &view.visit.query;
    let number = query.get("ref").and_then(|number| number.parse::<u64>().ok());
    let task = html! { @if let Some(number) = number { " " a href={ "/tasks/" (number) } { "#" (number) } } };
    let words = match query.get("did").filter(|_| view.posted.is_none()) {
        Some("add_task") => html! { "Added" (task) "." },
        Some("restore_task") => html! { "Restored" (task) "." },
        Some("add_passkey") => html! { "Your passkey is added. Use it to sign in from now on." },
        Some("update_task" | "update_project" | "update_settings" | "set_name") => html! { "Saved." },
        _ => return html! {},
    };
    html! { p.notice.good role="status" { (words) } }
}

pub fn menu(view: &View) -> Result<Page> {
    let body = html! {
        h1 { "More" }
        @for group in GROUPS.iter().skip(1) { div.card.menu { @for entry in *group { (link(view, *entry)) } } }
    };
    Page::new("More", body)
}

pub fn empty(title: &str, advice: Markup) -> Markup {
    html! { div.empty { p { strong { (title) } } p { (advice) } } }
}
