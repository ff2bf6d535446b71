//! The month-end close: a checklist, and a job that stores the month's reports and locks it.

mod checks;
mod clearing;
mod items;
mod package;
mod read;
mod trigger;

pub use checks::{Checks, Depth, checklist};
pub use items::{Check, Checklist, Item};
pub use package::{ListPackages, Package, PackageStatus, current_packages, outdate_packages};
pub use read::GetChecklist;
pub use trigger::Closing;

use super::prelude::*;

const HERE: Category = Category::Close;

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    read::<GetChecklist>(About::reads(HERE, "get_close_checklist",
        "The month-end close checklist: what is done and what is left to do before a month can be closed, and how to fix each item.")),
    read::<read::GetScore>(About::reads(HERE, "get_close_score",
        "How ready a month is to close, as a score from 0 to 100.")),
    read::<read::ListBlockers>(About::reads(HERE, "list_close_blockers",
        "What blocks closing a month: held import rows, uncategorized transactions, unreconciled accounts, or books that fail their checks.")),
    write::<trigger::Trigger>(About::writes(HERE, "trigger_month_end_close",
        "Does the month-end close, as a job: runs the checklist, stores the month's reports as a package, and locks every month through period_end. Blockers refuse it, unless forced with a reason.")
        .for_admins().by_default()),
    read::<ListPackages>(About::reads(HERE, "list_month_end_packages",
        "The report packs that month-end closes have stored, newest first.")),
    read::<package::GetPackage>(About::reads(HERE, "get_month_end_package",
        "A closed month's report pack: its main figures, its checklist, and 24-hour download links to its statements as PDF and xlsx.")),
];
