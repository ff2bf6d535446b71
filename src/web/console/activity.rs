//! The feed of every change to a task, newest first.

use futures_util::try_join;
use maud::html;
use serde_json::json;

use super::actions::button;
use super::lists::all_projects;
use super::rows::LENGTH;
use super::timeline::{self, Teller};
use super::{Page, View, frame, tool};
use crate::calls::controls;
use crate::kernel::prelude::*;
use crate::plan::activity::{EventId, ListEvents};
use crate::plan::undo;
use crate::web::form::with_query;
use crate::web::pages::words;

pub async fn page(view: &View<'_>) -> Result<Page> {
    let (cx, by) = (view.cx, view.visit.query.get("by").unwrap_or_default());
    let mut list: ListEvents = tool(json!({ "by": by, "limit": LENGTH + 1 }))?;
    list.before = view.visit.query.get("before").and_then(EventId::from_text);
    let (activity, projects, holders) =
        try_join!(list.run(cx), all_projects(view), cx.load(controls::all_holders(cx)))?;
    let agents = holders.iter().rev().filter(|holder| !holder.kind.is_owner()).take(LENGTH);
    let agents = distinct(agents.map(|agent| (format!("agent: {}", agent.name), agent.name.as_str())));
    let filters =
        [("", "Everyone"), ("app", "You"), ("agent", "All agents")].map(|(by, words)| (by.to_owned(), words));
    let teller = Teller { cx, projects: &projects, tasks: &[] };
    let events = activity.events.iter().rev().take(LENGTH).map(|event| {
        let task = html! { a href={ "/tasks/" (event.number) } { "#" (event.number) " " (words::shortened(&event.title, 80)) } };
        html! { li.spread {
            div { (teller.entry(&event.entry, task)) }
            @if undo::can_undo(&event.entry) {
                (button("small quiet", "undo_change", &[("eventId", &event.id)], html! { "Undo" span.unseen { " on #" (event.number) } }))
            }
        } }
    });
    let shown = timeline::as_many_as_fit(events);
    let last = activity
        .events
        .iter()
        .rev()
        .take(shown.len())
        .next_back()
        .filter(|_| activity.is_cut || activity.events.len() > shown.len());
    let body = html! {
        h1 { "Activity" }
        nav.chips aria-label="Who" { @for (value, words) in filters.iter().chain(&agents) {
            a href=(with_query("/activity", [("by", value.as_str())])) aria-current=[(value == by).then_some("true")] { (words::shortened(words, 30)) }
        } }
        @if shown.is_empty() { (frame::empty("Nothing yet", html! { "Each change to a task appears here, with a way to undo it." })) }
        (view.buttons(html! { ol.timeline { @for event in &shown { (event) } } }))
        @if let Some(last) = last { p { a.button href=(with_query("/activity", [("by", by), ("before", &last.id)])) { "Earlier" } } }
    };
    Page::new("Activity", body)
}
