//! What a close checks, what each check weighs, and which block.

use serde_json::json;

use crate::books::prelude::*;

named_enum! {
    pub enum Check {
        HeldRows = "no_held_import_rows", Uncategorized = "nothing_uncategorized", Drafts = "no_drafts",
        Receipts = "receipts_attached", Reconciled = "accounts_reconciled", Clearing = "clearing_accounts_current",
        Adjustments = "adjustments_posted", Anomalies = "no_high_anomalies", Verified = "books_verified",
    }
}

named_enum! {
    pub enum Stage { Capture = "capture", Reconcile = "reconcile", Adjust = "adjust", Review = "review" }
}

impl Check {
    /// What is true once it passes.
    pub fn words(self) -> &'static str {
        match self {
            Self::HeldRows => "No imported row is held for a decision",
            Self::Uncategorized => "Every bank line has a category",
            Self::Drafts => "No invoice, bill or credit is still a draft",
            Self::Receipts => "Larger outflows have their receipts",
            Self::Reconciled => "Every bank account and card is reconciled",
            Self::Clearing => "No payment or transfer has been in transit for over 14 days",
            Self::Adjustments => "Recurring items and depreciation are posted",
            Self::Anomalies => "No high-severity anomaly is open",
            Self::Verified => "The books pass their integrity checks",
        }
    }

    /// They add up to 100.
    pub fn weight(self) -> u32 {
        match self {
            Self::Uncategorized | Self::Reconciled => 25,
            Self::HeldRows | Self::Adjustments | Self::Verified => 10,
            Self::Drafts | Self::Receipts | Self::Clearing | Self::Anomalies => 5,
        }
    }

    pub fn is_blocking(self) -> bool {
        matches!(self, Self::HeldRows | Self::Uncategorized | Self::Reconciled | Self::Verified)
    }

    fn stage(self) -> Stage {
        match self {
            Self::HeldRows | Self::Uncategorized | Self::Drafts | Self::Receipts => Stage::Capture,
            Self::Reconciled | Self::Clearing => Stage::Reconcile,
            Self::Adjustments => Stage::Adjust,
            Self::Anomalies | Self::Verified => Stage::Review,
        }
    }

    /// What fails it, and what to do about those.
    fn failing(self) -> (&'static str, &'static str) {
        match self {
            Self::HeldRows => ("Held import rows", "Add, claim or drop them with resolve_import_rows."),
            Self::Uncategorized => (
                "Uncategorized transactions",
                "Categorize or link them; list_transactions with uncategorized true finds them.",
            ),
            Self::Drafts => ("Drafts", "Finalize, receive or issue them, or else delete or redate them."),
            Self::Receipts => (
                "Outflows without a receipt",
                "See get_receipt_coverage, then call attach_transaction_receipt or set_receipt_exempt.",
            ),
            Self::Reconciled => (
                "Unreconciled accounts",
                "Call start_reconciliation and complete_reconciliation with a statement that reaches the month's end.",
            ),
            Self::Clearing => (
                "Ledgers holding something older than 14 days",
                "Link each payment marked by hand to its bank line, and categorize the other half of each transfer.",
            ),
            Self::Adjustments => ("Items due", "Post them."),
            Self::Anomalies => {
                ("High-severity anomalies", "See list_anomalies, then correct each or call dismiss_anomaly.")
            }
            Self::Verified => ("Failed integrity checks", "See what verify_books reports."),
        }
    }
}

/// Of the things that fail one check.
const MOST_NAMED: usize = 5;
const LONGEST_NAME: usize = 40;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub name: Check,
    pub words: String,
    pub stage: Stage,
    pub weight: u32,
    pub blocking: bool,
    pub passed: bool,
    /// How many things fail it.
    pub count: usize,
    /// These two are null if it has passed.
    pub problem: Option<String>,
    pub how_to_fix: Option<String>,
}

impl Item {
    pub(super) fn counting(check: Check, count: usize) -> Self {
        let failing = (count > 0).then(|| check.failing());
        Self {
            name: check,
            words: check.words().into(),
            stage: check.stage(),
            weight: check.weight(),
            blocking: check.is_blocking(),
            passed: count == 0,
            count,
            problem: failing.map(|(what, _)| format!("{what}: {count}")),
            how_to_fix: failing.map(|(_, fix)| fix.into()),
        }
    }

    /// `Check::HeldRows`, while an import is running.
    pub(super) fn importing(unposted: usize) -> Self {
        Self {
            problem: Some(format!("Rows of an import that is still running: {unposted}")),
            how_to_fix: Some("Wait until list_jobs says that it has ended.".into()),
            ..Self::counting(Check::HeldRows, unposted)
        }
    }

    pub(super) fn naming(check: Check, names: impl IntoIterator<Item = String>) -> Self {
        let names: Vec<_> = names.into_iter().map(|name| marked_cut(&name, LONGEST_NAME)).collect();
        let more = (names.len() > MOST_NAMED).then_some("…");
        let named: Vec<_> = names.iter().take(MOST_NAMED).map(String::as_str).chain(more).collect();
        let item = Self::counting(check, names.len());
        Self { problem: item.problem.map(|problem| format!("{problem} ({})", named.join(", "))), ..item }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Checklist {
    /// The first day that the close covers. Null if no month is closed yet, when it covers all.
    pub period_start: Option<Day>,
    pub period_end: Day,
    pub closed: bool,
    /// The sum of the passed items' weights, out of 100.
    pub score: u32,
    /// Whether nothing blocks.
    pub ready: bool,
    pub items: Vec<Item>,
}

impl Checklist {
    pub fn blockers(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.blocking && !item.passed)
    }

    pub(super) fn is_verified(&self) -> bool {
        self.items.iter().any(|item| item.name == Check::Verified && item.passed)
    }

    /// The blockers in words, if there are any.
    pub(super) fn problems(&self) -> Option<String> {
        let problems: Vec<_> = self.blockers().filter_map(|item| item.problem.as_deref()).collect();
        (!problems.is_empty()).then(|| problems.join(". "))
    }

    pub(super) fn objection(&self) -> Option<Error> {
        let fixes: Vec<_> = self.blockers().filter_map(|item| item.how_to_fix.as_deref()).collect();
        let refusal = Reason::InvalidState
            .error(format!(
                "The books cannot be closed through {} yet. {}.",
                self.period_end,
                self.problems()?
            ))
            .fix(format!("{} Or pass force and a reason.", fixes.join(" ")));
        Some(refusal.with_data(json!({ "blockers": self.blockers().collect::<Vec<_>>() })))
    }
}
