//! What may act for the user: connected apps, keys, and an app that waits on another device.

use maud::{Markup, html};

use super::account::{ending, record, shown_once};
use super::{Page, View, frame};
use crate::access::keys::{self, Area, KeyScope, Kind};
use crate::access::oauth::connections;
use crate::access::oauth::waiting::{self, Decision, Waiting};
use crate::kernel::prelude::*;
use crate::web::form::Form;
use crate::web::oauth::consent;
use crate::web::pages::{layout, words};

fn switched_off(view: &View) -> Markup {
    html! { @if !view.cx.caller.api_access { p.notice.warning { "The operator has turned off your API access, so none of these works." } } }
}

pub async fn connections(view: &View<'_>) -> Result<Page> {
    let apps = view.cx.load(connections::all(view.cx)).await?;
    let body = html! {
        h1 { "Connected apps" }
        (switched_off(view))
        @if apps.is_empty() {
            (frame::empty("No app is connected", html! { a href="/connect" { "Connect Claude, ChatGPT, Cursor or another" } ", and it appears here." }))
        }
        (view.buttons(html! { ul.tasks { @for (app, last_used_at, _) in &apps {
            (record(&app.name, html! {
                span { (app.destination) }
                span.tag { @if [Scope::PlanWrite, Scope::BooksWrite].iter().any(|scope| app.scopes.has(scope.as_str())) { "Can change" } @else { "Read only" } }
                span { "Connected " (words::when(app.created_at, view.cx)) }
                span { "Last used " (words::when(*last_used_at, view.cx)) }
            }, ending("Revoke", &app.name, "revoke_connection", &[("id", &app.id)])))
        } } }))
        @if !apps.is_empty() {
            details.card {
                summary { "An app hangs when it needs approval" }
                p.muted { "Some apps offer to open an approval's page for you, and then never do. Have them show a link instead." }
                (view.buttons(html! { ul.tasks { @for (app, _, elicits) in &apps {
                    @let (state, verb, allowed) = if *elicits == 1 { ("Opens the page, if it can", "Show a link", "false") } else { ("Shows a link", "Open the page", "true") };
                    (record(&app.name, html! { (state) }, ending(verb, &app.name, "set_elicitation", &[("id", &app.id), ("allowed", allowed)])))
                } } }))
            }
        }
    };
    Page::new("Connected apps", body)
}

const SCOPES: [(KeyScope, &str, &str); 3] = [
    (KeyScope::Write, "write", "Read and change"),
    (KeyScope::Read, "read", "Read only"),
    (KeyScope::Full, "full", "Everything, keys too"),
];

const AREAS: [(Area, &str, &str); 2] = [(Area::Plan, "plan", "Plan"), (Area::Books, "books", "Books")];

pub async fn keys(view: &View<'_>) -> Result<Page> {
    let keys = view.cx.load(keys::all(view.cx.workspace)).await?;
    let live: Vec<_> = keys.iter().rev().filter(|key| key.is_live(view.cx.now)).collect();
    let body = html! {
        h1 { "Keys" }
        p.muted { "For scripts, and for agents that run where no browser can approve them." }
        (switched_off(view))
        (shown_once("Copy the key now. It is shown only this once.", view.secret("create_key", "key")))
        (view.buttons(html! { ul.tasks { @for key in live {
            (record(&key.name, html! {
                span { @if key.kind == Kind::Cli { "Acts as you" } @else { "Agent" } }
                @for (_, _, words) in SCOPES.iter().filter(|(scope, ..)| *scope == key.scope) { span.tag { (words) } }
                @for (_, _, words) in AREAS.iter().filter(|(area, ..)| key.areas.contains(area)) { span.tag { (words) } }
                span { "Made " (words::when(key.created_at, view.cx)) }
                @if let Some(expiry) = key.expires_at { span { "Expires " (words::when(expiry, view.cx)) } }
            }, ending("Revoke", &key.name, "revoke_key", &[("keyId", &key.id)])))
        } } }))
        section.card {
            h2 { "New key" }
            (view.form("create_key", &[], |fields| html! {
                div.pairs {
                    (fields.input("text", "Name, as history will show it", "name", ""))
                    (fields.select("For", "kind", "agent", [("agent", "An agent"), ("cli", "My own scripts")]))
                    (fields.select("It may", "scope", "write", SCOPES.map(|(_, value, words)| (value, words))))
                    (fields.input("date", "Expires on, if ever", "expiresAt", ""))
                }
                fieldset.field {
                    legend { "It reaches" }
                    // With no box ticked this is still sent, and the key is refused.
                    input type="hidden" name="areas";
                    div.choices { @for (area, value, words) in AREAS { (fields.checkbox(words, "areas", value, area == Area::Plan)) } }
                }
                button.primary { "Make key" }
            }))
        }
    };
    Page::new("Keys", body)
}

/// Takes a code, shows its request, and takes the decision. It is no tool's work, since only a person may do it.
pub async fn approve(view: &View<'_>) -> Result<Page> {
    let typed = view.visit.form.as_ref().and_then(|form| Some((form, form.get("code")?)));
    let problem = match typed {
        None => None,
        Some((form, code)) => match answer(view, form, code).await {
            Ok(body) => return Page::new("Approve an app", body),
            Err(error) if error.code == Code::Internal => return Err(error),
            Err(error) => Some(error),
        },
    };
    let body = html! {
        h1 { "Enter a code" }
        (layout::alert(problem.as_ref()))
        p { "When you connect an app on a device where you are not signed in, its page shows a code." }
        (view.buttons(html! {
            div.quick-add {
                input.code name="code" value=[typed.map(|(_, code)| code)] placeholder="ABCD-2345" aria-label="Code" required
                    autocomplete="off" autocapitalize="characters" spellcheck="false";
                button.primary { "Look up" }
            }
        }))
    };
    Page::new("Enter a code", body)
}

async fn answer(view: &View<'_>, form: &Form, code: &str) -> Result<Markup> {
    // Loading anything has the session checked, which must come before any effect.
    view.cx.load(()).await?;
    let (gate, caller) = (view.visit.host.gate(), view.cx.caller);
    let waiting = waiting::by_code(&gate, &caller.user_id, code).await?;
    if form.get("decision").is_none() {
        return Ok(request(view, &waiting, code));
    }
    let consent =
        if caller.api_access { consent::granted(&waiting.asked.0, form) } else { Default::default() };
    let verdict = if consent.scopes.powers().is_empty() { "Denied" } else { "Approved" };
    waiting
        .decide(
            &gate,
            &Decision { user_id: caller.user_id.clone(), user_name: caller.user_name.clone(), consent },
        )
        .await?;
    Ok(
        html! { h1 { (verdict) } (switched_off(view)) p role="status" { "Go back to the other device to finish." } },
    )
}

fn request(view: &View, waiting: &Waiting, code: &str) -> Markup {
    let (ask, origin) = &waiting.asked;
    html! {
        h1 { "Connect " (ask.client_name) "?" }
        p.notice.bad { "Did someone send you this code? Then deny it. Whoever has the page that showed it gets into your Daybook." }
        p {
            "This request began " (words::when(waiting.started_at, view.cx)) " in " strong { (origin.device) } ", at " (origin.address)
            @if let Some(country) = &origin.country { " (" (country) ")" } "."
        }
        (view.buttons(html! { input type="hidden" name="code" value=(code); (consent::question(ask, view.cx.caller)) }))
    }
}
