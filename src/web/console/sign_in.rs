//! Signing in by passkey or link, and signing out.

use http::StatusCode;
use maud::{Markup, html};

use super::{View, actions, books};
use crate::access::links::{self, Link};
use crate::access::passkeys::{self, Assertion, Passkey};
use crate::access::sessions;
use crate::books::audit;
use crate::kernel::business::Membership;
use crate::kernel::prelude::*;
use crate::web::form::with_query;
use crate::web::http::{Response, content};
use crate::web::pages::Visit;

pub fn challenge(visit: &Visit) -> Response {
    content(StatusCode::OK, "text/plain", passkeys::challenge(&visit.browser.secret, visit.host.now()))
}

/// The script runs the ceremony, and adds its answer to the form.
pub fn passkey_form(visit: &Visit, next: &str) -> Markup {
    html! {
        form method="post" action=(with_query("/sign-in", [("next", next)])) data-passkey="get" {
            (visit.csrf())
            button.primary.wide { "Sign in with a passkey" }
            noscript { p.muted { "A passkey needs JavaScript." } }
        }
    }
}

pub(super) fn add_passkey_form(view: &View, known: &[Passkey]) -> Markup {
    let known = known.iter().map(|passkey| passkey.credential_id.as_str()).collect::<Vec<_>>().join(" ");
    let caller = view.cx.caller;
    html! {
        form.scripted method="post" data-passkey="create" data-user=(caller.user_id) data-name=(caller.user_name) data-known=(known) {
            (view.visit.csrf())
            (actions::purpose("add_passkey", &[]))
            button { "Add a passkey" }
        }
    }
}

/// Any session that the browser had ends, since its cookie is replaced.
async fn enter(visit: &Visit<'_>, cookie: &str, next: &str) -> Result<Response> {
    end_session(visit).await?;
    Ok(visit.browser.sign_in(visit.redirect(next), cookie))
}

async fn end_session(visit: &Visit<'_>) -> Result<()> {
    match &visit.browser.session {
        Some(cookie) => sessions::sign_out(&visit.host.gate(), cookie).await,
        None => Ok(()),
    }
}

pub(super) async fn with_passkey(visit: &Visit<'_>) -> Result<Response> {
    let next = visit.query.get("next").unwrap_or("/");
    let mut problem = None;
    if let Some(form) = &visit.form {
        let signing_in = async {
            let assertion: Assertion =
                form.read(&["credentialId", "clientData", "authenticatorData", "signature"])?;
            let (origin, browser) = (&visit.host.config().base_url, &visit.browser.secret);
            assertion.sign_in(&visit.host.gate(), origin, browser, &visit.request.device()).await
        };
        match signing_in.await {
            Ok(cookie) => return enter(visit, &cookie, next).await,
            Err(error) => problem = Some(error),
        }
    } else if visit.signed_in().await?.is_some() {
        return Ok(visit.redirect(next));
    }
    let body = html! {
        (passkey_form(visit, next))
        h2 { "No passkey on this device?" }
        p.muted {
            "Where you are signed in, choose Settings, then Sign in another device. Or ask whoever runs this Daybook for a link: "
            code { "npm run admin -- sign-in-link" @if visit.host.config().base_url.starts_with("https:") { " --remote" } }
        }
    };
    Ok(visit.sheet(problem.as_ref(), "Sign in", body))
}

pub(super) async fn with_link(visit: &Visit<'_>) -> Result<Response> {
    let (gate, token) = (visit.host.gate(), visit.query.get("token").unwrap_or_default());
    let Link { user_name, invitee, grants, .. } = &links::find(&gate, token).await?;
    let offer = html! {
        strong { bdi { (user_name) } } " has invited you"
        @if let Some(business) = grants { " to the books of " strong { bdi { (business.name) } } ", as " (business.role.as_str()) } "."
    };
    if let Some(business) = grants
        && let Some(user) = visit.signed_in().await?
    {
        return join(visit, token, &user, business, offer).await;
    }
    let home = grants.as_ref().map_or("/".into(), |business| books::home(&business.id));
    let mut problem = None;
    if let Some(form) = &visit.form {
        let spending = async {
            let newcomer = invitee.as_ref().map(|_| form.read(&["name", "timezone"])).transpose()?;
            links::spend(&gate, token, newcomer, &visit.request.device(), audit::joining).await
        };
        match spending.await {
            Ok(cookie) => return enter(visit, &cookie, &home).await,
            Err(error) => problem = Some(error),
        }
    }
    let typed = |name| visit.form.as_ref().and_then(|form| form.all(name).next());
    let body = html! {
        form method="post" {
            (visit.csrf())
            @if let Some(invitee) = invitee {
                p { (offer) " You get a plan of your own, in a new account." }
                label.field { span { "Your name" } input name="name" value=(typed("name").unwrap_or(invitee)) required; }
                label.field { span { "Time zone" } input name="timezone" value=[typed("timezone")] placeholder="UTC" data-timezone; }
                button.primary.wide { "Create my account" }
            } @else {
                p { "This link signs you in as " strong { (user_name) } ". It works once." }
                button.primary.wide { "Sign in" }
            }
        }
        @if grants.is_some() {
            h2 { "Already have an account here?" }
            p.muted { a href=(with_query("/sign-in", [("next", visit.here())])) { "Sign in first" } ", and join with that one." }
        }
    };
    Ok(visit.sheet(problem.as_ref(), if invitee.is_some() { "Join Daybook" } else { "Welcome" }, body))
}

/// An invitation to a business, for someone who is signed in.
async fn join(
    visit: &Visit<'_>,
    token: &str,
    user: &Caller,
    business: &Membership,
    offer: Markup,
) -> Result<Response> {
    let (home, is_member) =
        (books::home(&business.id), user.businesses.iter().any(|known| known.id == business.id));
    if visit.form.is_some() && !is_member {
        links::accept(&visit.host.gate(), token, user, audit::joining).await?;
        return Ok(visit.redirect(&home));
    }
    let body = html! {
        p { (offer) }
        @if is_member {
            p.notice role="status" { "You belong to it already, so this link stays unused. " a href=(home) { "Open the books" } }
        } @else {
            form method="post" { (visit.csrf()) button.primary.wide { "Join as " (user.user_name) } }
        }
    };
    Ok(visit.sheet(None, "Join a business", body))
}

pub(super) async fn sign_out(visit: &Visit<'_>) -> Result<Response> {
    if visit.form.is_none() {
        return Ok(visit.redirect("/settings"));
    }
    end_session(visit).await?;
    Ok(visit.browser.sign_out(visit.redirect("/sign-in")))
}
