//! Checks an authorization request, and words the answer that goes back to the client.

use std::rc::Rc;

use super::endpoint;
use super::endpoints::{invalid_request, scopes};
use crate::access::oauth::client::Client;
use crate::access::oauth::connections::Ask;
use crate::access::oauth::{Redirect, Refusal, Scopes, documents};
use crate::calls::Profile;
use crate::kernel::prelude::*;
use crate::web::http::{Response, see_other};
use crate::web::pages::Visit;

const MOST_STATE_BYTES: usize = 4096;

/// A request whose client and redirect are known to belong together, so that errors may be sent there.
pub struct Authorization<'a> {
    visit: &'a Visit<'a>,
    client: Rc<Client>,
    redirect: Redirect,
}

impl<'a> Authorization<'a> {
    pub async fn of(visit: &'a Visit<'a>) -> Result<Self> {
        let refuse = |why: &str| {
            Error::invalid(format!(
                "Daybook cannot connect this app: {why}. Remove Daybook from the app, then reconnect."
            ))
        };
        let (host, query) = (visit.host, &visit.query);
        if let Some(name) = query.repeated(&["client_id", "redirect_uri"]) {
            return Err(refuse(&format!("it gave {name} twice")));
        }
        let id = query.get("client_id").unwrap_or_default();
        let client = match Client::registered(id) {
            Some(client) => Rc::new(client),
            None if id.starts_with("https:") => {
                documents::client(host.http(), &host.caches().clients, id, host.now())
                    .await
                    .map_err(|why| refuse(&why))?
            }
            None => return Err(refuse("it is not registered here")),
        };
        let asked = match (query.get("redirect_uri"), client.redirects.as_slice()) {
            (None, [only]) => Some(only.clone()),
            (given, _) => given.and_then(|uri| Redirect::try_from(uri.to_owned()).ok()),
        };
        let redirect =
            asked.filter(|asked| client.redirects.iter().any(|registered| registered.admits(asked)));
        Ok(Self {
            visit,
            client,
            redirect: redirect.ok_or_else(|| refuse("it did not register the address that it returns to"))?,
        })
    }

    pub fn ask(&self) -> Result<Ask, Refusal> {
        let query = &self.visit.query;
        if let Some(name) = query.repeated(&[
            "response_type",
            "code_challenge",
            "code_challenge_method",
            "scope",
            "state",
            "resource",
        ]) {
            return Err(invalid_request(format!("{name} is given more than once.")));
        }
        match query.get("response_type") {
            Some("code") => {}
            Some(_) => return Err(Refusal::new("unsupported_response_type", "response_type must be code.")),
            None => return Err(invalid_request("response_type is required.")),
        }
        let is_hash = |text: &&str| {
            text.len() == 43 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let challenge = query
            .get("code_challenge")
            .filter(is_hash)
            .filter(|_| query.get("code_challenge_method") == Some("S256"));
        let challenge =
            challenge.ok_or_else(|| invalid_request("PKCE is required, with code_challenge_method S256."))?;
        if query.get("state").is_some_and(|state| state.len() > MOST_STATE_BYTES) {
            return Err(invalid_request(format!("state must be at most {MOST_STATE_BYTES} bytes.")));
        }
        let profile = query
            .get("resource")
            .map_or(Ok(Profile::Default), |resource| endpoint(self.visit.host, resource))?;
        Ok(Ask {
            client_id: self.client.id.clone(),
            client_name: self.client.name.clone(),
            redirect: self.redirect.clone(),
            scopes: self.offer(profile)?,
            audience: profile.path(),
            challenge: challenge.into(),
        })
    }

    fn offer(&self, profile: Profile) -> Result<Scopes, Refusal> {
        let reading =
            || Scopes::among([Scope::PlanRead.as_str(), Scope::BooksRead.as_str(), Scopes::OFFLINE]);
        let asked = scopes(&self.visit.query)?.unwrap_or_else(reading);
        let is_registered =
            |scope: &Scope| self.client.scopes.as_ref().is_none_or(|most| most.has(scope.as_str()));
        let is_offered = |scope: &Scope| profile.scopes().contains(scope) && is_registered(scope);
        let powers: Vec<_> = asked.powers().into_iter().filter(is_offered).map(Scope::as_str).collect();
        if powers.is_empty() {
            return Err(Refusal::new(
                "invalid_scope",
                "None of the scopes is one that this client can have here.",
            ));
        }
        // Some clients register for refresh tokens and never ask for one.
        let stays = asked.has(Scopes::OFFLINE) || self.client.refreshes;
        Ok(Scopes::among(powers.into_iter().chain(stays.then_some(Scopes::OFFLINE))))
    }

    pub fn grant(&self, code: Option<String>) -> Response {
        match code {
            Some(code) => self.send_back(&[("code", &code)]),
            None => self
                .refuse("access_denied", "The owner did not allow it, or the account's API access is off."),
        }
    }

    pub fn refuse(&self, code: &str, description: &str) -> Response {
        self.send_back(&[("error", code), ("error_description", description)])
    }

    fn send_back(&self, answer: &[(&str, &str)]) -> Response {
        let state = self.visit.query.get("state").map(|state| ("state", state));
        let issuer = ("iss", self.visit.host.config().base_url.as_str());
        see_other(self.redirect.with(answer.iter().copied().chain(state).chain([issuer])))
    }
}
