//! Webhooks, and the log of what each was sent.

use futures_util::try_join;
use maud::{Markup, html};
use serde_json::json;

use super::account::shown_once;
use super::actions::button;
use super::{Page, View, timeline};
use crate::access::webhooks::{GetWebhook, ListDeliveries, ListWebhooks, Logged, USUAL_TOPICS};
use crate::kernel::prelude::*;
use crate::outbox::Progress;
use crate::outbox::webhook::{Topic, Webhook};
use crate::web::pages::words;

pub async fn list(view: &View<'_>) -> Result<Page> {
    let webhooks = view.read::<ListWebhooks>(json!({})).await?.webhooks;
    let typed = view.typed("create_webhook");
    let body = html! {
        h1 { "Webhooks" }
        p.muted { "Daybook posts a signed message to each address when your tasks change." }
        (shown_once("Copy the signing secret now. It is shown only this once.", view.secret("create_webhook", "secret")))
        ul.tasks { @for hook in &webhooks { li { a href={ "/webhooks/" (hook.id) } { span.title { (name(hook)) } (health(hook, view.cx)) } } } }
        section.card {
            h2 { "New webhook" }
            (view.form("create_webhook", &[], |fields| html! {
                (fields.input("url", "Address", "url", ""))
                (fields.input("text", "What it is for", "description", ""))
                fieldset.choices {
                    legend { "Events" }
                    @for (index, topic) in Topic::ALL.iter().map(|topic| topic.as_str()).enumerate() {
                        @let is_ticked = typed.map_or(index < USUAL_TOPICS, |form| form.all("events").any(|ticked| ticked == topic));
                        label.choice { input type="checkbox" name="events" value=(topic) checked[is_ticked]; code { (topic) } }
                    }
                    // So that ticking none is told apart from not being asked.
                    input type="hidden" name="events" value="";
                }
                button.primary { "Add webhook" }
            }))
        }
    };
    Page::new("Webhooks", body)
}

fn name(hook: &Webhook) -> String {
    words::shortened(hook.description.as_ref().unwrap_or(&hook.url), 80)
}

fn health(hook: &Webhook, cx: Context) -> Markup {
    html! { span.facts {
        @if !hook.enabled { span.tag.warning { "Disabled" } }
        @if let Some(at) = hook.last_success_at { span { "Delivered " (words::when(at, cx)) } }
        @if let Some(at) = hook.last_failure_at.filter(|at| Some(*at) > hook.last_success_at) { span.late { "Failed " (words::when(at, cx)) } }
        span { (words::counted(hook.events.len(), "event")) }
    } }
}

pub async fn one(view: &View<'_>, id: &str) -> Result<Page> {
    let (found, log) = try_join!(
        view.read::<GetWebhook>(json!({ "id": id })),
        view.read::<ListDeliveries>(json!({ "id": id, "limit": 30 }))
    )?;
    let (hook, this) = (&found.webhook, [("id", id)]);
    let shown = timeline::as_many_as_fit(log.deliveries.iter().map(|logged| delivery(logged, view.cx)));
    let body = html! {
        header { p.eyebrow { a href="/webhooks" { "Webhooks" } } h1.task-title { (name(hook)) } (health(hook, view.cx)) }
        @if let Some(reason) = &hook.disabled_reason { p.notice.warning { (reason) " Changes made while it is disabled are not sent." } }
        p { code { (hook.url) } }
        p.facts { @for topic in &hook.events { span.tag { (topic.as_str()) } } }
        p.muted { "Its id, for a task's " code { "returnTo" } ": " code { (hook.id) } }
        (view.buttons(html! { div.buttons {
            @if !hook.enabled { (button("primary", "enable_webhook", &this, html! { "Enable" })) }
            (button("", "test_webhook", &this, html! { "Send a test" }))
            (button("quiet", "delete_webhook", &this, html! { "Delete" }))
        } }))
        h2 { "Latest deliveries" }
        @if shown.is_empty() { p.muted { "Nothing has been sent in the last 30 days." } }
        ol.timeline { @for entry in &shown { (entry) } }
    };
    Page::new(name(hook), body)
}

fn delivery(Logged { delivery, payload }: &Logged, cx: Context) -> Markup {
    html! { li { details {
        summary {
            code { (delivery.topic) } " "
            span.tag.good[delivery.status == Progress::Succeeded].warning[delivery.status == Progress::Failed] { (capitalized(delivery.status.as_str())) } " "
            span.muted { (words::when(delivery.created_at, cx)) }
        }
        ul.changes {
            @for attempt in &delivery.attempts {
                li { (capitalized(&words::when(attempt.at, cx))) ", " (attempt.duration_ms) " ms: " (attempt.error.as_deref().unwrap_or("Delivered.")) }
            }
            @if let Some(at) = delivery.next_attempt_at { li { "Next attempt " (words::when(at, cx)) } }
        }
        pre.prose { (words::shortened(payload.json(), 600)) }
    } } }
}
