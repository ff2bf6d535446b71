//! The consent page: decided here by a browser that is signed in, or else on another device by code.

use http::StatusCode;
use maud::{Markup, html};

use super::authorize::Authorization;
use super::{DECIDED, admit_stranger};
use crate::access::oauth::connections::{self, Ask, Consent};
use crate::access::oauth::waiting::{Decision, Origin, Ticket, Waiting};
use crate::access::oauth::{Refusal, Scopes};
use crate::calls::catalogue;
use crate::kernel::about::Caution;
use crate::kernel::prelude::*;
use crate::kernel::secret;
use crate::web::console::sign_in::passkey_form;
use crate::web::form::{Form, with_query};
use crate::web::http::{Response, content};
use crate::web::pages::{Visit, layout};

const ASK_FIRST: &str = "ask_first";

pub async fn serve(visit: &Visit<'_>) -> Result<Response> {
    let caller = visit.signed_in().await?;
    if caller.is_none() {
        admit_stranger(visit.host, &visit.request).await?;
    }
    let request = Authorization::of(visit).await?;
    let ask = match request.ask() {
        Ok(ask) => ask,
        Err(Refusal::Refused { code, description }) => return Ok(request.refuse(code, &description)),
        Err(Refusal::Fault(error)) => return Err(error),
    };
    let (gate, title) = (visit.host.gate(), format!("Connect {}?", ask.client_name));
    let wait = secret::hash(visit.here());
    let ticket = ticket(visit, &wait);
    match (&visit.form, caller) {
        (Some(form), _) if form.get("decision") == Some("continue") => match ticket.find(&gate).await? {
            Some(waiting) if waiting.decision.is_some() => Ok(request.grant(waiting.finish(&gate).await?)),
            _ => Ok(visit.redirect(visit.here())),
        },
        (_, Some(caller)) if !caller.api_access => Ok(request.grant(None)),
        (Some(form), Some(caller)) => match granted(&ask, form) {
            consent if consent.scopes.powers().is_empty() => Ok(request.grant(None)),
            consent => Ok(request.grant(connections::grant(&gate, &caller.user_id, &ask, consent).await?)),
        },
        (Some(_), None) => Ok(visit.redirect(visit.here())),
        (None, Some(caller)) => Ok(visit.sheet(
            None,
            &title,
            html! { form method="post" { (visit.csrf()) (question(&ask, &caller)) } },
        )),
        (None, None) => {
            let request = &visit.request;
            let country = request.header("cf-ipcountry").map(|country| cut(country, 2));
            let origin = Origin { address: cut(request.address(), 45), country, device: request.device() };
            Ok(match ticket.begin(&gate, &ask, &origin, &request.network()).await? {
                Some(Waiting { decision: Some(decision), .. }) => {
                    visit.sheet(None, &title, decided(visit, &ask, &decision))
                }
                waiting => {
                    let code = waiting.map(|waiting| ticket.code(waiting.started_at));
                    visit.sheet(None, &title, undecided(visit, &ask, code.as_deref(), &wait))
                }
            })
        }
    }
}

fn ticket(visit: &Visit, wait: &str) -> Ticket {
    Ticket(format!("{} {wait}", visit.browser.secret))
}

/// What a waiting page polls. Once its code has lapsed the poll fails, which ends the polling.
pub async fn is_decided(visit: &Visit<'_>) -> Result<Response> {
    let waiting = ticket(visit, visit.query.get("wait").unwrap_or_default()).find(&visit.host.gate()).await?;
    let waiting = waiting.ok_or_else(|| Error::not_found("Nothing is waiting."))?;
    Ok(content(StatusCode::OK, "text/plain", waiting.decision.is_some().to_string()))
}

/// The boxes that were both shown and left ticked, if the answer was to allow.
pub fn granted(ask: &Ask, form: &Form) -> Consent {
    let scopes = ask.scopes.keeping(|name| {
        form.get("decision") == Some("allow") && form.all("scope").any(|ticked| ticked == name)
    });
    let grave = catalogue::tools().filter(|tool| tool.about.caution == Caution::Grave);
    let asks_before = grave.filter(|_| form.get(ASK_FIRST).is_some()).map(|tool| tool.about.name.into());
    Consent { scopes, asks_before: asks_before.collect() }
}

pub fn meaning(scope: &str) -> &str {
    match scope {
        _ if scope == Scope::PlanRead.as_str() => "See your tasks, projects and their history",
        _ if scope == Scope::PlanWrite.as_str() => {
            "Add, change and trash tasks and projects, which includes seeing them"
        }
        _ if scope == Scope::BooksRead.as_str() => {
            "See your businesses' books, invoices, bills and bank lines"
        }
        _ if scope == Scope::BooksWrite.as_str() => "Keep those books, as far as your role in each allows",
        Scopes::OFFLINE => "Stay connected until you revoke it",
        _ => scope,
    }
}

fn identity(ask: &Ask) -> Markup {
    let publisher = url::Url::parse(&ask.client_id).ok().and_then(|url| url.host_str().map(str::to_owned));
    html! {
        p {
            strong { bdi { (ask.client_name) } } " wants to use your Daybook. "
            @if let Some(publisher) = publisher { "It is published by " strong { (publisher) } ". " }
            @else { "It chose that name itself. " }
            "Access goes to " strong { (ask.redirect.destination()) } "."
        }
        @if ask.redirect.is_on_device() {
            p.notice.warning { "That is an app on the device that asked, not a website. Allow it only if you started this just now." }
        }
    }
}

/// The inside of a form that decides a request.
pub fn question(ask: &Ask, caller: &Caller) -> Markup {
    html! {
        (identity(ask))
        fieldset {
            legend { "It may" }
            @for scope in ask.scopes.names() {
                label.choice { input type="checkbox" name="scope" value=(scope) checked; (meaning(scope)) }
            }
        }
        @if ask.scopes.has(Scope::BooksWrite.as_str()) {
            label.choice { input type="checkbox" name=(ASK_FIRST); "Ask me before it pays, voids or sends" }
        }
        @if ask.scopes.has(Scope::BooksRead.as_str()) && !caller.businesses.is_empty() {
            p.muted {
                "Your businesses: "
                @for (index, business) in caller.businesses.iter().enumerate() {
                    @if index > 0 { ", " }
                    strong { bdi { (business.name) } } " (" (business.role.as_str()) ")"
                }
            }
        }
        p.muted { "Signed in as " strong { (caller.user_name) } ". You can revoke it at any time under Connected apps." }
        div.buttons {
            button.primary name="decision" value="allow" { "Allow" }
            button name="decision" value="deny" { "Deny" }
        }
    }
}

fn undecided(visit: &Visit, ask: &Ask, code: Option<&str>, wait: &str) -> Markup {
    html! {
        (identity(ask))
        (passkey_form(visit, visit.here()))
        @if let Some((first, second)) = code.and_then(|code| code.split_at_checked(4)) {
            h2 { "Or approve it on another device" }
            p { "Where you are signed in, open " strong { (visit.host.config().base_url) "/approve" } " and type:" }
            p.code { (first) "-" (second) }
            p.muted { "The code lasts 10 minutes. " a href=(visit.here()) { "Check again" } }
            (layout::watch(&with_query(DECIDED, [("wait", wait)]), "false"))
        } @else {
            p.muted { "Approval from another device is busy just now. Sign in here, or reload in a few minutes." }
        }
    }
}

fn decided(visit: &Visit, ask: &Ask, decision: &Decision) -> Markup {
    html! {
        @if decision.consent.scopes.powers().is_empty() {
            p.notice.bad role="status" { strong { (decision.user_name) } " denied this request." }
        } @else {
            p.notice.good role="status" { strong { (decision.user_name) } " approved it. Go on only if that is your account." }
            ul.plain { @for scope in decision.consent.scopes.names() { li { (meaning(scope)) } } }
        }
        form method="post" {
            (visit.csrf())
            button.primary name="decision" value="continue" { "Continue to " (ask.redirect.destination()) }
        }
    }
}
