//! MCP addresses: the same server, with more or fewer tools.

use super::catalogue;
use crate::kernel::about::Category::{self, *};
use crate::kernel::prelude::*;

named_enum! {
    pub enum Profile {
        Default = "", All = "all", Plan = "plan", Core = "core", Sales = "ar", Purchases = "ap",
        Reports = "reports", Writes = "writes", OrderToCash = "o2c", Personal = "personal",
    }
}

/// Every profile of the books has these, so that a business can be chosen.
const BUSINESSES: [&str; 3] = ["list_my_businesses", "find_business", "get_business_info"];

/// What it takes to book a document and link its payment.
const BOOKING: [&str; 4] = ["list_ledgers", "list_transactions", "get_transaction", "unlink_payment"];

const JOBS: [&str; 2] = ["get_job_status", "list_jobs"];

impl Profile {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|profile| profile.as_str() == name && !name.is_empty())
    }

    /// The profile served at a path.
    pub fn at(path: &str) -> Option<Self> {
        match path.strip_prefix("/mcp")? {
            "" => Some(Self::Default),
            rest => Self::named(rest.strip_prefix('/')?),
        }
    }

    pub fn names() -> String {
        Self::ALL.iter().skip(1).map(|profile| profile.as_str()).collect::<Vec<_>>().join(", ")
    }

    pub fn path(self) -> String {
        if self == Self::Default { "/mcp".into() } else { format!("/mcp/{}", self.as_str()) }
    }

    pub fn scopes(self) -> &'static [Scope] {
        match self {
            Self::Default | Self::All => {
                &[Scope::PlanRead, Scope::PlanWrite, Scope::BooksRead, Scope::BooksWrite]
            }
            Self::Plan => &[Scope::PlanRead, Scope::PlanWrite],
            Self::Reports | Self::Personal => &[Scope::BooksRead],
            _ => &[Scope::BooksRead, Scope::BooksWrite],
        }
    }

    pub fn serves(self, tool: &Tool) -> bool {
        let About { listed, scope, second_scope, category, is_across, .. } = tool.about;
        match category {
            _ if is_across && self == Self::Core => true,
            _ if !listed || !second_scope.iter().chain([&scope]).all(|it| self.scopes().contains(it)) => {
                false
            }
            Some(category) => BUSINESSES.contains(&tool.about.name) || self.has(category, tool),
            None => true,
        }
    }

    fn has(self, category: Category, tool: &Tool) -> bool {
        let name = tool.about.name;
        let is_shared = |other_side: &[&str]| {
            BOOKING.contains(&name)
                || matches!(category, Contacts | Credits)
                    && !other_side.iter().any(|word| name.contains(word))
        };
        match self {
            Self::Default | Self::All => true,
            Self::Plan | Self::Personal => false,
            Self::Core => matches!(category, Discovery | Snapshots) || JOBS.contains(&name),
            Self::Sales => category == Receivables || is_shared(&["vendor"]),
            Self::Purchases => category == Payables || is_shared(&["customer", "credit_memo"]),
            Self::Reports => {
                matches!(category, Statements | Snapshots | Analytics | Ledger | Banking | Exports)
            }
            Self::Writes => !tool.is_read_only() || JOBS.contains(&name),
            Self::OrderToCash => {
                matches!(name, "list_customers" | "list_invoices" | "get_invoice" | "create_invoice")
            }
        }
    }

    /// The tools that this caller may use here.
    pub fn permitted(self, caller: &Caller) -> impl Iterator<Item = &'static Tool> {
        let allowed =
            |about: &About| about.lacking(caller).is_none() && (caller.actor.is_owner() || !about.owner_only);
        catalogue::tools().filter(move |tool| self.serves(tool) && allowed(&tool.about))
    }

    pub fn listed(self, caller: &Caller) -> impl Iterator<Item = &'static Tool> {
        self.permitted(caller).filter(move |tool| self != Self::Default || tool.about.is_default)
    }
}
