//! The books in the console. All of one business is under `/books/{business_id}`.

mod accounts;
mod anomalies;
mod arguments;
mod audit;
mod bank;
mod businesses;
mod charts;
mod close;
mod contacts;
mod document;
mod document_actions;
mod document_editor;
mod documents;
mod files;
mod firm;
mod forms;
mod import_preview;
mod imports;
mod jobs;
mod journal;
mod line;
mod matches;
mod navigation;
mod notices;
mod numbers;
mod overview;
mod paper;
mod parts;
mod people;
mod receipts;
mod reconcile;
mod reconciliation;
mod records;
mod reports;
mod rules;
mod settings;
mod statements;
mod submit;
mod ticking;

use maud::{Markup, html};
use serde_json::Value;

pub use files::{download, is_download};
pub use journal::outline;
pub use notices::WARNED;
pub use submit::submit;

use super::{Page, View, frame, tool};
use crate::books::record::{self, Kind};
use crate::books::tool::Read;
use crate::kernel::business::{Membership, Role};
use crate::kernel::prelude::*;
use crate::web::pages::{Visit, layout};
use navigation::Tab;

/// The name of its stylesheet and of its script.
pub const ASSETS: &str = "books";

/// What a page of the books needs.
mod prelude {
    pub use futures_util::try_join;
    pub use maud::{Markup, html};
    pub use serde_json::json;

    pub(super) use super::navigation::Tab;
    pub(super) use super::parts::{date, fact, options, row, table};
    pub(super) use super::{Desk, Sheet};
    pub use crate::books::chart::{Chart, Ledger, LedgerType, Purpose};
    pub use crate::books::money::Cents;
    pub use crate::books::record::Kind;
    pub use crate::kernel::business::Role;
    pub use crate::kernel::prelude::*;
    pub use crate::web::console::fields::Fields;
    pub use crate::web::console::frame::empty;
    pub use crate::web::form::with_query;
    pub use crate::web::pages::words;
}

/// A view of one business that the user belongs to.
struct Desk<'a> {
    view: &'a View<'a>,
    /// In the business's workspace.
    cx: Context<'a>,
    business: &'a Membership,
}

/// A page, before the business's navigation is put around it.
struct Sheet {
    tab: Tab,
    title: String,
    body: Markup,
}

impl Sheet {
    fn new(tab: Tab, title: impl Into<String>, body: Markup) -> Result<Self> {
        Ok(Self { tab, title: title.into(), body })
    }
}

pub fn has(visit: &Visit) -> bool {
    frame::current(visit) == "books"
}

/// The id that the address names, which may be anything.
pub fn open_business<'a>(visit: &'a Visit) -> Option<&'a str> {
    visit.request.path().strip_prefix("/books/")?.split('/').next()
}

pub fn home(business: &str) -> String {
    record::path(business, Kind::Business, business)
}

pub async fn page(view: &View<'_>, segments: &[&str]) -> Result<Page> {
    if let [firm::SEGMENT, id] = segments {
        return firm::page(view, id).await;
    }
    let [id, rest @ ..] = segments else { return businesses::page(view) };
    let business = view.cx.caller.business(Some(id), Role::Viewer)?;
    let desk = Desk { view, business, cx: Context { workspace: &business.id, ..view.cx } };
    let Sheet { tab, title, body } = match desk.route(rest).await {
        Err(error) if error.code == Code::InvalidArgument => desk.bad_filter(&error),
        sheet => sheet,
    }?;
    let body = html! { div.books { (desk.navigation(tab)) (notices::all(view, Some(&business.id))) (body) } };
    Page::new(format!("{title} · {}", business.name), body)
}

fn no_such_page() -> Error {
    Error::not_found("There is no such page.")
}

impl Desk<'_> {
    async fn route(&self, segments: &[&str]) -> Result<Sheet> {
        let first = segments.first().copied().unwrap_or_default();
        match (segments, documents::at(first), contacts::at(first)) {
            ([], ..) => overview::page(self).await,
            ([_], Some(form), _) => documents::list(self, form).await,
            ([_, "new"], Some(form), _) => document_editor::new(self, form).await,
            ([_], _, Some(party)) => contacts::list(self, party).await,
            ([_, "new"], _, Some(party)) => contacts::new(self, party),
            (["bank"], ..) => bank::page(self).await,
            (["imports"], ..) => imports::page(self).await,
            (["imports", "new"], ..) => import_preview::page(self).await,
            (["jobs", id], ..) => jobs::page(self, id).await,
            (["matches"], ..) => matches::page(self).await,
            (["rules"], ..) => rules::page(self).await,
            (["reconcile"], ..) => reconcile::page(self).await,
            (["reconcile", id], ..) => reconciliation::page(self, id).await,
            (["anomalies"], ..) => anomalies::page(self).await,
            (["search"], ..) => records::search(self).await,
            (["records", id, rest @ ..], ..) => records::page(self, id, rest).await,
            (["reports", name], ..) => reports::page(self, name).await,
            (["accounts"], ..) => accounts::chart(self).await,
            (["accounts", id], ..) => accounts::ledger(self, id).await,
            (["entries"], ..) => journal::list(self).await,
            (["entries", "new"], ..) => journal::new(self).await,
            (["entries", id], ..) => journal::entry(self, id).await,
            (["settings"], ..) => settings::details(self).await,
            (["close"], ..) => close::page(self).await,
            (["months"], ..) => settings::months(self).await,
            (["people"], ..) => people::page(self).await,
            (["audit"], ..) => audit::page(self).await,
            _ => Err(no_such_page()),
        }
    }

    fn bad_filter(&self, error: &Error) -> Result<Sheet> {
        let body = html! {
            h1 { "That cannot be shown" }
            (layout::alert(Some(error)))
            p { a href=(self.view.visit.request.path()) { "Start again without filters" } }
        };
        Sheet::new(Tab::Elsewhere, "That cannot be shown", body)
    }

    /// Runs a tool that reads. An empty text counts as an argument that is not given.
    async fn read<T: Read>(&self, arguments: Value) -> Result<T::Output> {
        tool::<T>(arguments)?.run(self.cx).await
    }

    /// A parameter of the address, or an empty text.
    fn asked(&self, name: &str) -> &str {
        self.view.visit.query.get(name).unwrap_or_default()
    }

    /// For a page that is nothing but a form.
    fn require(&self, role: Role) -> Result<()> {
        self.cx.caller.business(Some(&self.business.id), role).map(drop)
    }

    fn path(&self, rest: &str) -> String {
        format!("{}/{rest}", home(&self.business.id))
    }

    /// The page of anything but a journal entry.
    fn record(&self, id: &str) -> String {
        self.path(&format!("records/{id}"))
    }

    fn entry(&self, id: &str) -> String {
        record::path(&self.business.id, Kind::JournalEntry, id)
    }
}
