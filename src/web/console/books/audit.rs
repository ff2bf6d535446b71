//! Who changed what, in the whole books or in one record.

use serde_json::Value;

use super::parts::spoken;
use super::prelude::*;
use crate::books::audit::{Activity, AuditEvent, Trail};
use crate::books::record;

pub async fn page(desk: &Desk<'_>) -> Result<Sheet> {
    let (record, cursor) = (desk.asked("record"), desk.asked("cursor"));
    let events = match record {
        "" => desk.read::<Activity>(json!({ "whose": "all", "cursor": cursor })).await,
        _ => desk.read::<Trail>(json!({ "entity_id": record, "cursor": cursor })).await,
    }?;
    let body = html! {
        h1 { "Audit trail" }
        @if !record.is_empty() { p.muted { "Of one record. " a href=(desk.path("audit")) { "Show all changes" } } }
        ol.timeline { @for call in events.items.chunk_by(|left, right| left.change_id == right.change_id) {
            li {
                @if let Some(first) = call.first() { (doer(desk, first)) }
                @for event in call.iter().rev() { (deed(desk, event)) }
            }
        } }
        (desk.paging(&events))
    };
    Sheet::new(Tab::Settings, "Audit trail", body)
}

fn doer(desk: &Desk, event: &AuditEvent) -> Markup {
    let at = chrono::DateTime::parse_from_rfc3339(&event.at).map(|at| at.timestamp_millis());
    html! {
        p { strong { (spoken(&event.tool)) } @if event.overrode_check { " " span.tag.warning { "Overrode a check" } } }
        p.facts {
            span { bdi { (event.user_name) } @if let Some(client) = &event.client { ", through " bdi { (client) } } }
            @if let Ok(at) = at { span { (words::when(at, desk.cx)) } }
        }
        @if let Some(reason) = &event.reason { blockquote.prose { (reason) } }
    }
}

fn deed(desk: &Desk, event: &AuditEvent) -> Markup {
    let told = |name: &str, value: &Value| match value {
        Value::Null => Some("none".into()),
        Value::Number(number) if name.ends_with("_cents") => number.as_i64().map(|amount| desk.money(amount)),
        Value::String(text) => Some(words::shortened(text, 80)),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    };
    let edits = event.before.as_ref().zip(event.after.as_ref());
    let is_deleted = event.before.is_some() && event.after.is_none();
    html! {
        p { @if is_deleted { (event.label) } @else { a href=(record::path(&desk.business.id, event.entity_type, &event.entity_id)) { (event.label) } } }
        @if let Some((before, after)) = edits {
            ul.changes { @for (name, new) in after.iter().filter(|(name, _)| !name.ends_with("_id") || *name == "tax_id") {
                li {
                    (capitalized(&words::field(name))) ": "
                    @match told(name, before.get(name).unwrap_or(&Value::Null)).zip(told(name, new)) {
                        Some((old, new)) => { (old) " → " (new) },
                        None => "changed",
                    }
                }
            } }
        }
    }
}
