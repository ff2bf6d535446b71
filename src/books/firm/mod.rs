//! A firm: people who keep the books of several businesses, its clients.

mod activity;
pub mod overview;
mod save;

use super::business::people::RemoveFirm;
use super::prelude::*;

const HERE: Category = Category::Firm;

pub const TOOLS: &[Tool] = &[
    read::<overview::GetOverview>(About::reads(HERE, "get_firm_client_overview", "All of an accounting firm's clients at a glance: each one's cash, receivables, payables, what is overdue, and its backlog of work.").in_no_business().by_default()),
    read::<activity::GetActivity>(About::reads(HERE, "get_firm_user_activity", "What one of a firm's staff and their agents changed in all of its clients, newest first. Without `user`, your own activity.").in_no_business()),
    write::<save::Save>(About::writes(HERE, "save_firm", "Creates an accounting firm, or changes its name, staff or clients. Each of its people has their role in every client. It is for the firm's admins, except that anyone may leave. An agent needs the owner's approval.").in_no_business().always_asks()),
    write::<RemoveFirm>(About::writes(HERE, "remove_firm", "Ends an accounting firm's access to this business. It is for the business's own admins.").for_admins()),
];
