//! The user's own settings and sign-ins, and the operator's page of people.

use futures_util::try_join;
use maud::{Markup, html};
use serde_json::json;

use super::actions::button;
use super::{Page, View, sign_in};
use crate::access::{passkeys, people, sessions};
use crate::kernel::prelude::*;
use crate::plan::settings::GetSettings;
use crate::web::pages::{layout, words};

/// A line of a list of credentials or people, with what can be done about it.
pub fn record(name: &str, facts: Markup, action: Markup) -> Markup {
    html! { li { div { span.title { bdi { (name) } } span.facts { (facts) } } (action) } }
}

/// A button that ends one record, and says which to someone who cannot see the list.
pub fn ending(verb: &str, name: &str, tool: &str, arguments: &[(&str, &str)]) -> Markup {
    button("small", tool, arguments, html! { (verb) span.unseen { " " (name) } })
}

pub fn shown_once(words: &str, secret: Option<&str>) -> Markup {
    html! { @if let Some(secret) = secret { div.notice.good role="status" { p { (words) } (layout::copyable(secret)) } } }
}

pub async fn settings(view: &View<'_>) -> Result<Page> {
    let cx = view.cx;
    let (settings, (passkeys, sessions)) = try_join!(
        view.read::<GetSettings>(json!({})),
        cx.load((passkeys::all(cx.workspace), sessions::all(cx)))
    )?;
    let minutes = settings
        .default_reminder_minutes
        .iter()
        .map(|minutes| minutes.get().to_string())
        .collect::<Vec<_>>()
        .join(", ");
    let cookie = view.visit.browser.session.as_deref().unwrap_or_default();
    let body = html! {
        h1 { "Settings" }
        (shown_once("Open this on the other device within an hour. It works once.", view.secret("create_sign_in_link", "url")))
        section.card {
            h2 { "Your day" }
            (view.editor("update_settings", &[], |fields| html! {
                div.pairs {
                    (fields.zone(settings.timezone))
                    (fields.input("time", "Morning summary", "summaryTime", &settings.summary_time.to_string()))
                }
                (fields.input("text", "Reminders, in minutes before a task", "defaultReminderMinutes", &minutes))
                button.primary { "Save" }
            }))
        }
        section.card {
            h2 { "Your name" }
            (view.form("set_name", &[], |fields| html! { (fields.input("text", "Shown when you connect an app", "name", &cx.caller.user_name)) button { "Save name" } }))
        }
        section.card {
            h2 { "Passkeys" }
            @if passkeys.is_empty() { p.muted { "Without one, signing in again takes a new link." } }
            (view.buttons(html! { ul.tasks { @for key in &passkeys {
                (record(&key.name, html! { span { "Added " (words::when(key.created_at, cx)) } span { "Used " (words::when(key.last_used_at, cx)) } },
                    ending("Remove", &key.name, "remove_passkey", &[("id", &key.id)])))
            } } }))
            (sign_in::add_passkey_form(view, &passkeys))
        }
        section.card {
            h2 { "Signed in" }
            (view.buttons(html! {
                ul.tasks { @for session in &sessions {
                    (record(&session.device, html! { span { "Signed in " (words::when(session.created_at, cx)) } }, html! {
                        @if session.has_cookie(cookie) { span.tag.now { "This one" } }
                        @else { (ending("End", &session.device, "end_session", &[("id", &session.id)])) }
                    }))
                } }
                }))
            (view.form("create_sign_in_link", &[], |_| html! { div.buttons {
                button { "Sign in another device" }
                button.quiet formaction="/sign-out" { "Sign out" }
            } }))
        }
    };
    Page::new("Settings", body)
}

pub async fn people(view: &View<'_>) -> Result<Page> {
    let (users, invitations) = people::all(view.cx).await?;
    let body = html! {
        h1 { "People" }
        p.muted { "Each person has a plan of their own, which nobody else sees here. Turning off API access stops their keys and connected apps." }
        (shown_once("Send this link. It works once, within a week, and is shown only now.", view.secret("invite", "url")))
        (view.buttons(html! { ul.tasks {
            @for user in &users {
                @let (verb, allowed) = if user.api_access { ("Turn off API access", "false") } else { ("Turn on API access", "true") };
                (record(&user.name, html! {
                    span { @if user.is_operator { "Operator" } @else { "Member" } }
                    @if !user.api_access { span.tag.warning { "API access is off" } }
                }, ending(verb, &user.name, "set_api_access", &[("userId", &user.id), ("allowed", allowed)])))
            }
            @for invitation in &invitations {
                (record(&invitation.invitee, html! { span { "Invited until " (words::when(invitation.expires_at, view.cx)) } },
                    ending("Withdraw", &invitation.invitee, "withdraw_invitation", &[("id", &invitation.id)])))
            }
        } }))
        section.card {
            h2 { "Invite someone" }
            (view.form("invite", &[], |fields| html! { (fields.input("text", "Their name", "name", "")) button.primary { "Make a link" } }))
        }
    };
    Page::new("People", body)
}
