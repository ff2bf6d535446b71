//! The way around one business.

use super::prelude::*;
use super::{contacts, documents, home, reports};
use crate::books::documents::Party;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Overview,
    Bank,
    Trade(Party),
    Reports,
    Settings,
    Elsewhere,
}

impl Tab {
    /// The path and the words of each of its pages. It opens on the first.
    fn pages(self) -> Vec<(String, &'static str)> {
        let owned = |pages: &[(&str, &'static str)]| {
            pages.iter().map(|(path, words)| ((*path).into(), *words)).collect()
        };
        match self {
            Self::Overview | Self::Elsewhere => Vec::new(),
            Self::Bank => owned(&[
                ("bank", "Lines"),
                ("imports", "Import"),
                ("matches", "Matches"),
                ("rules", "Rules"),
                ("reconcile", "Reconcile"),
                ("anomalies", "Anomalies"),
            ]),
            Self::Trade(party) => owned(&[
                documents::listed(party.debt()),
                documents::listed(party.credit()),
                contacts::listed(party),
            ]),
            Self::Reports => {
                let statements = reports::ALL.iter().map(|(name, words)| (format!("reports/{name}"), *words));
                statements
                    .chain(owned(&[("entries", "Journal"), ("accounts", "Accounts"), ("close", "Month end")]))
                    .collect()
            }
            Self::Settings => owned(&[
                ("settings", "Details"),
                ("people", "People"),
                ("months", "Months"),
                ("audit", "Audit"),
            ]),
        }
    }
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Overview, "Overview"),
    (Tab::Bank, "Bank"),
    (Tab::Trade(Party::Customer), "Sales"),
    (Tab::Trade(Party::Vendor), "Purchases"),
    (Tab::Reports, "Reports"),
    (Tab::Settings, "Settings"),
];

impl Desk<'_> {
    pub fn navigation(&self, current: Tab) -> Markup {
        let here = self.view.visit.request.path();
        let pages: Vec<_> =
            current.pages().into_iter().map(|(path, words)| (self.path(&path), words)).collect();
        let opening =
            |tab: Tab| tab.pages().first().map_or(home(&self.business.id), |(path, _)| self.path(path));
        html! {
            div.masthead.spread {
                p.eyebrow { a href="/books" { "Books" } " / " strong { bdi { (words::shortened(&self.business.name, 60)) } } }
                a.eyebrow href=(self.path("search")) { "Find" }
            }
            nav.tabs aria-label="Books" {
                @for (tab, words) in TABS { a href=(opening(tab)) aria-current=[(tab == current).then_some("true")] { (words) } }
            }
            @if pages.len() > 1 && pages.iter().any(|(path, _)| path == here) {
                nav.chips aria-label="Pages" {
                    @for (path, words) in &pages { a href=(path) aria-current=[(path == here).then_some("page")] { (words) } }
                }
            }
        }
    }
}
