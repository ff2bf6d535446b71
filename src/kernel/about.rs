//! All that is known of a tool without running it.

use std::borrow::Cow;

use super::business::Role;
use super::caller::{Caller, Scope};
use super::input::{Arguments, Spelling};
use super::values::capitalized;
use crate::named_enum;

named_enum! {
    pub enum Category {
        Discovery = "discovery", Ledger = "ledger", Banking = "banking", Contacts = "contacts",
        Receivables = "ar", Payables = "ap", Credits = "credits", Statements = "statements",
        Snapshots = "snapshots", Analytics = "analytics", Audit = "audit", Exports = "exports", Close = "close",
        Imports = "imports", Matching = "matching", Reconciliation = "reconciliation", Rules = "rules",
        Receipts = "receipts", Firm = "firm",
    }
}

/// How far a person must be in on a change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    None,
    /// A client that can ask its user does so, until they grant a standing approval.
    Confirm,
    /// The same, with no standing approval.
    EveryTime,
    /// It pays, voids or sends. Through a gateway, a client that cannot ask needs a stored approval.
    Grave,
}

#[derive(Clone, Copy)]
pub struct About {
    pub name: &'static str,
    /// If empty, the name in words.
    title: &'static str,
    pub description: &'static str,
    pub scope: Scope,
    /// For a tool of one half that also changes the other.
    pub second_scope: Option<Scope>,
    pub destructive: bool,
    /// Whether a repeat without a `clientId` changes nothing further.
    pub idempotent: bool,
    pub owner_only: bool,
    /// Whether the same arguments from another caller are another call, as with a claim.
    pub personal: fn(&Arguments) -> bool,
    /// Whether it picks what to act on as it runs, so that an approval cannot name that.
    pub open_ended: bool,
    /// The card that a client may show its result in.
    pub card: Option<&'static str>,
    /// Whether its result has `dryRun` when that is false too.
    pub says_if_real: bool,
    /// Whether MCP offers it as a tool.
    pub listed: bool,
    /// Set for the tools of the books, which speak snake_case and give teaching errors.
    pub category: Option<Category>,
    /// The role that it needs. With one it acts in a business, and otherwise in the user's own workspace.
    pub role: Option<Role>,
    /// Whether `/mcp` lists it.
    pub is_default: bool,
    /// Whether it spans the plan and the books, and so needs only one of their scopes.
    pub is_across: bool,
    pub caution: Caution,
    /// Whether an agent always needs the owner's approval for it.
    pub always_asks: bool,
    /// The tool that it is a way of using, whose policy binds it.
    pub broader: &'static str,
    /// What it calls the arguments that it shares with its kin.
    pub spelling: Spelling,
}

impl About {
    pub const fn new(
        scope: Scope,
        name: &'static str,
        title: &'static str,
        description: &'static str,
    ) -> Self {
        Self {
            name,
            title,
            description,
            scope,
            second_scope: None,
            destructive: false,
            idempotent: true,
            owner_only: false,
            personal: |_| false,
            open_ended: false,
            card: None,
            listed: true,
            says_if_real: false,
            category: None,
            role: None,
            is_default: true,
            is_across: false,
            caution: Caution::None,
            always_asks: false,
            broader: name,
            spelling: &[],
        }
    }

    /// A tool that reads one business's books.
    pub const fn reads(category: Category, name: &'static str, description: &'static str) -> Self {
        let plain = Self::new(Scope::BooksRead, name, "", description);
        Self { category: Some(category), role: Some(Role::Viewer), is_default: false, ..plain }
    }

    /// A tool that changes one business's books, once confirmed.
    pub const fn writes(category: Category, name: &'static str, description: &'static str) -> Self {
        let reads = Self::reads(category, name, description);
        Self { scope: Scope::BooksWrite, role: Some(Role::Member), caution: Caution::Confirm, ..reads }
    }

    pub fn title(&self) -> Cow<'static, str> {
        if self.title.is_empty() {
            capitalized(&self.name.replace('_', " ")).into()
        } else {
            self.title.into()
        }
    }

    pub fn is_of_books(&self) -> bool {
        self.category.is_some()
    }

    pub fn takes_business_id(&self) -> bool {
        self.is_of_books() || self.is_across
    }

    /// The scope that stands between this caller and the tool, if any.
    pub fn lacking(&self, caller: &Caller) -> Option<Scope> {
        let is_reached = caller.has(self.scope) || (self.is_across && caller.has(Scope::BooksRead));
        (!is_reached).then_some(self.scope).or(self.second_scope.filter(|scope| !caller.has(*scope)))
    }

    pub const fn by_default(self) -> Self {
        Self { is_default: true, ..self }
    }

    pub const fn also_needing(self, scope: Scope) -> Self {
        Self { second_scope: Some(scope), ..self }
    }

    pub const fn across(self) -> Self {
        Self { is_across: true, ..self }
    }

    pub const fn for_role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    pub const fn for_admins(self) -> Self {
        self.for_role(Role::Admin)
    }

    pub const fn in_no_business(self) -> Self {
        Self { role: None, ..self }
    }

    pub const fn caution(self, caution: Caution) -> Self {
        Self { caution, ..self }
    }

    pub const fn grave(self) -> Self {
        self.caution(Caution::Grave)
    }

    pub const fn always_asks(self) -> Self {
        Self { always_asks: true, ..self }
    }

    pub const fn form_of(self, broader: &'static str) -> Self {
        Self { broader, ..self }
    }

    pub const fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    pub const fn destructive(self) -> Self {
        Self { destructive: true, ..self }
    }

    pub const fn additive(self) -> Self {
        Self { idempotent: false, ..self }
    }

    pub const fn personal(self) -> Self {
        self.personal_if(|_| true)
    }

    pub const fn personal_if(self, personal: fn(&Arguments) -> bool) -> Self {
        Self { personal, ..self }
    }

    pub const fn open_ended(self) -> Self {
        Self { open_ended: true, ..self }
    }

    pub const fn with_card(self, uri: &'static str) -> Self {
        Self { card: Some(uri), ..self }
    }

    pub const fn says_if_real(self) -> Self {
        Self { says_if_real: true, ..self }
    }

    pub const fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }

    pub const fn owner_only(self) -> Self {
        Self { owner_only: true, ..self }
    }
}
