//! What every HTML page shares: its browser, the defence against forged forms, and its headers.

mod browser;
pub mod layout;
pub mod upload;
pub mod words;

use http::{Method, StatusCode, header};
use maud::{Markup, html};

use super::form::{self, Form};
use super::http::{Request, Response, WithHeader, content, log_fault, see_other, status_of};
use crate::access::Proof;
use crate::calls::{Network, Session};
use crate::kernel::files;
use crate::kernel::prelude::*;
use crate::kernel::secret;
pub use browser::Browser;

/// Room for the longest note and plan, in any script.
const MOST_FORM_BYTES: usize = 1 << 20;

pub const CSRF_FIELD: &str = "csrf";

/// One request for a page.
pub struct Visit<'a> {
    pub host: &'a dyn Network,
    pub request: Request,
    pub browser: Browser,
    pub query: Form,
    /// What was posted, by this browser from one of our pages.
    pub form: Option<Form>,
    /// What came with a form of the books.
    pub file: Option<upload::Chosen>,
    nonce: String,
}

pub async fn serve(
    host: &dyn Network,
    request: Request,
    handle: impl AsyncFnOnce(&Visit) -> Result<Response>,
) -> Response {
    let (browser, query) =
        (Browser::of(&request, host), Form::parse(request.uri.query().unwrap_or_default()));
    let mut visit = Visit {
        host,
        request,
        browser,
        query,
        form: None,
        file: None,
        nonce: secret::generate("", host.random()),
    };
    let outcome = match visit.read_form().await {
        Ok(()) => handle(&visit).await,
        Err(error) => Err(error),
    };
    let response = outcome.unwrap_or_else(|error| visit.failure(&error));
    // No form-action: it would also govern the redirect from the consent form to the client.
    let policy = format!(
        "default-src 'self'; script-src 'nonce-{}'; worker-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
        visit.nonce
    );
    (visit.browser.remember(response))
        .with(header::CONTENT_SECURITY_POLICY, policy)
        .with(header::X_FRAME_OPTIONS, "DENY")
        .with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .with(header::REFERRER_POLICY, "no-referrer")
        .with(header::CACHE_CONTROL, "no-store")
}

impl<'a> Visit<'a> {
    async fn read_form(&mut self) -> Result<()> {
        if matches!(self.request.method, Method::GET | Method::HEAD) {
            return Ok(());
        }
        let forged = || {
            Error::forbidden(
                "This form is out of date, or came from another site. Go back, reload the page and try again.",
            )
        };
        // Our own forms arrive with the Origin "null", because of the referrer policy. The token then decides.
        let is_ours = self
            .request
            .header(header::ORIGIN)
            .is_none_or(|origin| origin == "null" || origin == self.origin())
            && self
                .request
                .header("sec-fetch-site")
                .is_none_or(|site| matches!(site, "same-origin" | "none"));
        // Only these pages take so large a body, and only from someone who is signed in.
        let is_of_books = self.request.path().starts_with("/books/");
        let is_upload = self.request.has_content_type(upload::CONTENT_TYPE)
            && (is_of_books || self.request.path() == "/import")
            && self.signed_in().await?.is_some();
        if !is_ours
            || self.request.method != Method::POST
            || !(is_upload || self.request.has_content_type(form::CONTENT_TYPE))
        {
            return Err(forged());
        }
        let (limit, too_large) = match (is_upload, is_of_books) {
            (true, true) => (upload::MOST_BYTES_WITH_ONE, files::too_large()),
            (true, false) => (upload::MOST_BYTES, upload::too_large()),
            _ => (MOST_FORM_BYTES, Error::invalid("The form must arrive whole, and be at most 1 MB.")),
        };
        let body = self.request.body.read(limit).await.map_err(|_| too_large)?;
        let (mut form, mut chosen) = match self.request.header(header::CONTENT_TYPE).filter(|_| is_upload) {
            Some(content_type) => upload::read(content_type, body).await?,
            None => (Form::parse(body), Vec::new()),
        };
        self.file = chosen.pop_if(|_| is_of_books);
        upload::inline(&mut form, chosen, self.request.header(header::ACCEPT_LANGUAGE).unwrap_or_default())?;
        // Hashes are compared, so that the time taken says nothing of the token.
        if form.get(CSRF_FIELD).map(secret::hash) != Some(secret::hash(&self.browser.csrf())) {
            return Err(forged());
        }
        self.form = Some(form);
        Ok(())
    }

    /// As the browser named it, which locally may be 127.0.0.1.
    fn origin(&self) -> String {
        let base_url = &self.host.config().base_url;
        match (base_url.strip_prefix("http://"), self.request.header(header::HOST)) {
            (Some(_), Some(host)) => format!("http://{host}"),
            _ => base_url.clone(),
        }
    }

    pub fn here(&self) -> &str {
        self.request.uri.path_and_query().map_or("/", |rest| rest.as_str())
    }

    /// Sends the browser to a path of ours, whatever the text is.
    pub fn redirect(&self, path: &str) -> Response {
        let is_path = path.starts_with('/') && path.bytes().all(|byte| byte.is_ascii_graphic());
        see_other(format!("{}{}", self.origin(), if is_path { path } else { "/" }))
    }

    /// Like any session, it is to be trusted only after a call, a read or `confirm`.
    pub async fn session(&self, door: &'static str) -> Result<Session<'a>> {
        let cookie = self.browser.session.as_deref().ok_or_else(Error::unauthenticated)?;
        Session::open(self.host, door, Proof::session(cookie)).await
    }

    /// The caller, if the browser is signed in.
    pub async fn signed_in(&self) -> Result<Option<Caller>> {
        let confirmed = async {
            let mut session = self.session("console").await?;
            session.confirm().await.map(|()| session.caller().clone())
        };
        confirmed
            .await
            .map(Some)
            .or_else(|error| if error.code == Code::Unauthenticated { Ok(None) } else { Err(error) })
    }

    /// The field that every posted form carries.
    pub fn csrf(&self) -> Markup {
        html! { input type="hidden" name=(CSRF_FIELD) value=(self.browser.csrf()); }
    }

    pub fn respond(&self, status: StatusCode, title: &str, body: Markup) -> Response {
        self.respond_styled(status, title, None, body)
    }

    /// With the name of any stylesheet and script that it needs besides the console's.
    pub fn respond_styled(
        &self,
        status: StatusCode,
        title: &str,
        assets: Option<&str>,
        body: Markup,
    ) -> Response {
        content(
            status,
            "text/html; charset=utf-8",
            layout::document(title, &self.nonce, assets, body).into_string(),
        )
    }

    /// A page by itself, without the console around it.
    pub fn sheet(&self, problem: Option<&Error>, title: &str, body: Markup) -> Response {
        self.respond(problem.map_or(StatusCode::OK, status_of), title, layout::sheet(title, problem, body))
    }

    fn failure(&self, error: &Error) -> Response {
        if error.code == Code::Unauthenticated {
            return self.redirect(&form::with_query("/sign-in", [("next", self.here())]));
        }
        log_fault(self.host, "console", error);
        let title = if error.code == Code::NotFound { "Not found" } else { "That did not work" };
        let body = html! { p { (words::plain(&error.message)) } p { a href="/" { "Go to Daybook" } } };
        // A page's address is at fault here, not a form's content.
        let status =
            if error.code == Code::InvalidArgument { StatusCode::BAD_REQUEST } else { status_of(error) };
        self.respond(status, title, layout::sheet(title, None, body))
            .retrying_after(error.retry_after_seconds())
    }
}
