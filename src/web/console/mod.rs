//! The console: pages that read through the tools, and forms that call them as the actor `app`.

mod account;
mod actions;
mod activity;
mod agents;
mod apps;
mod books;
mod connect;
mod fields;
mod frame;
mod health;
mod inbox;
mod lists;
mod merge;
mod notifications;
mod projects;
mod pulse;
mod rows;
pub mod sign_in;
mod task;
mod task_editor;
mod timeline;
mod transfer;
mod webhooks;

use futures_util::try_join;
use http::StatusCode;
use maud::{Markup, html};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::http::{Response, content, status_of};
use super::pages::Visit;
use crate::access::links;
use crate::calls::Session;
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;
use actions::{Outcome, Posted};
use pulse::Pulse;

/// What a page is drawn from.
pub struct View<'a> {
    visit: &'a Visit<'a>,
    cx: Context<'a>,
    /// The form that was just posted, unless it led elsewhere.
    posted: Option<&'a Posted>,
}

pub struct Page {
    title: String,
    body: Markup,
}

impl Page {
    fn new(title: impl Into<String>, body: Markup) -> Result<Self> {
        Ok(Self { title: title.into(), body })
    }
}

/// Whether a path that begins with this segment is the console's.
pub fn has(first: &str) -> bool {
    matches!(first, "sign-in" | "sign-out" | "pulse" | "export") || frame::section(first).is_some()
}

pub async fn serve(visit: &Visit<'_>) -> Result<Response> {
    let sought = visit.query.get("q").and_then(|words| words.trim().strip_prefix('#')?.parse::<u32>().ok());
    if let Some(number) = sought {
        return Ok(visit.redirect(&format!("/tasks/{number}")));
    }
    match visit.request.path() {
        "/sign-in" => sign_in::with_passkey(visit).await,
        "/sign-in/challenge" => Ok(sign_in::challenge(visit)),
        "/sign-out" => sign_in::sign_out(visit).await,
        links::PATH => sign_in::with_link(visit).await,
        pulse::PATH => {
            let taking = async |cx: Context<'_>| Pulse::take(cx, visit.query.get(pulse::BUSINESS)).await;
            let pulse = visit.session("console").await?.read(taking).await?;
            Ok(content(StatusCode::OK, "text/plain", pulse.to_string()))
        }

        path => match (path.strip_prefix("/export/"), visit.session("console").await?) {
            (Some(format), session) => transfer::download(visit, session, format).await,
            (None, session) if books::is_download(visit) => books::download(visit, session).await,
            (None, session) => signed_in(visit, session).await,
        },
    }
}

async fn signed_in(visit: &Visit<'_>, mut session: Session<'_>) -> Result<Response> {
    let posted = match actions::perform(visit, &mut session).await? {
        Some(Outcome::GoTo(path)) => return Ok(visit.redirect(&path)),
        Some(Outcome::Stay(posted)) => Some(posted),
        None => None,
    };
    let (started, posted) = (visit.host.now(), posted.as_ref());
    let drawn = session.read(async |cx| {
        let view = View { visit, cx, posted };
        let (page, pulse) = try_join!(view.route(), Pulse::take(cx, books::open_business(visit)))?;
        let status = view.problem().map_or(StatusCode::OK, status_of);
        let assets = books::has(visit).then_some(books::ASSETS);
        Ok(visit.respond_styled(status, &page.title, assets, frame::around(&view, &pulse, page.body)))
    });
    let response = drawn.await;
    session.log(frame::current(visit), started, response.as_ref().err());
    response
}

impl View<'_> {
    async fn route(&self) -> Result<Page> {
        let segments: Vec<_> = self.visit.request.path().split('/').skip(1).collect();
        match segments.as_slice() {
            [""] => lists::today(self).await,
            ["board"] => lists::board(self).await,
            ["search"] => lists::search(self).await,
            ["archive"] => lists::archive(self).await,
            ["trash"] => lists::trash(self).await,
            ["tasks", number] => task::page(self, number).await,
            ["inbox"] => inbox::page(self).await,
            ["approvals", id] => inbox::approval(self, id).await,
            ["agents"] => agents::page(self).await,
            ["activity"] => activity::page(self).await,
            ["health"] => health::page(self).await,
            ["projects"] => projects::list(self).await,
            ["projects", id] => projects::one(self, id).await,
            ["connect"] => connect::page(self),
            ["approve"] => apps::approve(self).await,
            ["apps"] => apps::connections(self).await,
            ["keys"] => apps::keys(self).await,
            ["import"] => transfer::page(self).await,
            ["webhooks"] => webhooks::list(self).await,
            ["webhooks", id] => webhooks::one(self, id).await,
            ["notifications"] => notifications::page(self).await,
            ["settings"] => account::settings(self).await,
            ["people"] => account::people(self).await,
            // Boxed, so that the plan's pages do not carry its state.
            ["books", rest @ ..] => Box::pin(books::page(self, rest)).await,
            ["more"] => frame::menu(self),
            _ => Err(Error::not_found("There is no such page.")),
        }
    }

    fn problem(&self) -> Option<&Error> {
        self.posted?.result.as_ref().err()
    }

    /// A text field of what a tool has just returned, for a secret that is shown once.
    fn secret(&self, tool: &str, field: &str) -> Option<&str> {
        self.posted.filter(|posted| posted.tool == tool)?.result.as_ref().ok()?.get(field)?.as_str()
    }

    /// Runs a tool that reads.
    async fn read<T: ReadTool>(&self, arguments: Value) -> Result<T::Output> {
        tool::<T>(arguments)?.run(self.cx).await
    }

    /// A form for buttons that need no fields.
    fn buttons(&self, inside: Markup) -> Markup {
        html! { form method="post" { (self.visit.csrf()) (inside) } }
    }
}

fn tool<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    Arguments::from(serde_json::from_value::<serde_json::Map<_, _>>(arguments)?).read()
}
