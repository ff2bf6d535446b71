//! What surrounds every page of the console: the navigation, and word of what was just done.

use maud::{Markup, html};

use super::actions::button;
use super::pulse::{self, Pulse};
use super::{Page, View, books};
use crate::kernel::prelude::*;
use crate::web::form::with_query;
use crate::web::pages::{Visit, layout};

/// Each is a path, which also names its icon, and its words. A phone's tab bar has the first group.
const GROUPS: [&[(&str, &str)]; 4] = [
    &[
        ("", "Today"),
        ("board", "Board"),
        ("books", "Books"),
        ("inbox", "Inbox"),
        ("agents", "Agents"),
        ("search", "Search"),
    ],
    &[
        ("activity", "Activity"),
        ("health", "Plan health"),
        ("projects", "Projects"),
        ("archive", "Archive"),
        ("trash", "Trash"),
    ],
    &[
        ("connect", "Connect"),
        ("approve", "Enter a code"),
        ("apps", "Connected apps"),
        ("keys", "Keys"),
        ("webhooks", "Webhooks"),
    ],
    &[
        ("import", "Import and export"),
        ("notifications", "Notifications"),
        ("settings", "Settings"),
        ("people", "People"),
    ],
];

/// Our own name for the pages under a path's first segment.
pub fn section(first: &str) -> Option<&'static str> {
    let names = GROUPS.iter().flat_map(|group| group.iter().map(|(name, _)| *name));
    names
        .chain(["tasks", "approvals", "more"])
        .find(|name| *name == first)
        .map(|name| if name.is_empty() { "today" } else { name })
}

pub fn current(visit: &Visit) -> &'static str {
    visit.request.path().split('/').nth(1).and_then(section).unwrap_or_default()
}

fn link(view: &View, (name, words): (&str, &str), waiting: usize) -> Markup {
    let icon = section(name).unwrap_or_default();
    html! {
        @if name != "people" || view.cx.caller.has(Scope::Operate) {
            a href={ "/" (name) } aria-current=[(current(view.visit) == icon).then_some("page")] {
                svg aria-hidden="true" { use href={ "/icons.svg#" (icon) } {} }
                span { (words) }
                @if name == "inbox" && waiting > 0 { span.badge { (waiting) span.unseen { " waiting" } } }
            }
        }
    }
}

pub fn around(view: &View, pulse: &Pulse, body: Markup) -> Markup {
    let watched = with_query(pulse::PATH, books::open_business(view.visit).map(|id| (pulse::BUSINESS, id)));
    html! {
        nav.sidebar aria-label="Console" {
            p.brand { (layout::brand()) }
            @for group in GROUPS { div.group { @for entry in group { (link(view, *entry, pulse.waiting)) } } }
            div.more { (link(view, ("more", "More"), 0)) }
        }
        main.page {
            (paused(view))
            // The books have more to say of both, and say it under their own navigation.
            @if !books::has(view.visit) { (layout::alert(view.problem())) (confirmation(view)) }
            (body)
        }
        // The answer to a form holds what was typed, or a secret, and so must stay.
        @if view.visit.form.is_none() { (layout::watch(&watched, &pulse.to_string())) }
    }
}

fn paused(view: &View) -> Markup {
    html! {
        @if let Some(pause) = &view.cx.caller.pause {
            (view.buttons(html! {
                div.notice.warning.spread {
                    span { strong { "Agents are paused" } @if let Some(reason) = &pause.reason { ": " (reason) } }
                    (button("small", "pause_agents", &[("paused", "false")], html! { "Resume" }))
                }
            }))
        }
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
        Some("accept_proposal") => html! { "Added" (task) " to the plan." },
        Some("reject_proposal") => html! { "Moved" (task) " to the trash." },
        Some("merge_proposal") => html! { "Merged." },
        Some("decide_approval") => html! { "Decided. The agent learns of it when it next checks." },
        Some("undo_change") => html! { "Undid that change to" (task) "." },
        Some("release_task") => html! { "Released" (task) "." },
        Some("add_passkey") => html! { "Your passkey is added. Use it to sign in from now on." },
        Some("update_task" | "update_project" | "update_settings" | "set_name" | "set_tool_policy") => {
            html! { "Saved." }
        }
        _ => return html! {},
    };
    html! { p.notice.good role="status" { (words) } }
}

pub fn menu(view: &View) -> Result<Page> {
    let body = html! {
        h1 { "More" }
        @for group in GROUPS.iter().skip(1) { div.card.menu { @for entry in *group { (link(view, *entry, 0)) } } }
    };
    Page::new("More", body)
}

pub fn empty(title: &str, advice: Markup) -> Markup {
    html! { div.empty { p { strong { (title) } } p { (advice) } } }
}
